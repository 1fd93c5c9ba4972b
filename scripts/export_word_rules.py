"""Writes spaCy's English rules for splitting words to the file that the core reads."""

import json

import spacy

from srl_tc.text.affixes import RULES_FILE


def main() -> None:
    tokenizer = spacy.blank("en").tokenizer
    searches = {
        "prefix": tokenizer.prefix_search,
        "suffix": tokenizer.suffix_search,
        "infix": tokenizer.infix_finditer,
        "url": tokenizer.url_match,
    }
    rules = {name: search.__self__.pattern for name, search in searches.items()}
    rules["exceptions"] = {
        run: [word[spacy.attrs.ORTH] for word in words]
        for run, words in sorted(tokenizer.rules.items())
        if run.strip()
    }
    RULES_FILE.write_text(json.dumps(rules, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
