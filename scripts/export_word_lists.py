"""Writes the word lists that events use. It needs NLTK's `wordnet`, `omw-1.4` and `names`."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from nltk.corpus import names, wordnet
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from allennlp_srl_tc.events.word_lists import FOLDER
from allennlp_srl_tc.labeling.frame_files import read_rolesets

Row = Sequence[str]

# The first kind that has one of a sense's ancestors is that sense's.
_KINDS = {
    "place": """region.n.03 building.n.01 establishment.n.04 housing.n.01 room.n.01 facility.n.01
        building_complex.n.01 road.n.01 body_of_water.n.01 geological_formation.n.01 land.n.04
        geographic_point.n.01 topographic_point.n.01 stadium.n.01 political_unit.n.01""",
    "people": "people.n.01 family.n.01 family.n.02 couple.n.01 crowd.n.01 audience.n.01",
    "organization": "organization.n.01 assembly.n.04 college.n.01",
    "person": "person.n.01",
    "animal": "animal.n.01",
}
_GENDERS = {
    "female": "woman girl female wife mother sister daughter",
    "male": "man boy male husband father brother son",
}
_BROADER_STEPS = 3
_POLAR_SENSES = {
    -1: """ill_health.n.01 symptom.n.01 pain.n.02 damage.n.01 damage.n.02 misfortune.n.01
        crime.n.01 criminal.n.01 mistake.n.01 failure.n.01 failure.n.02 defect.n.03 sadness.n.01
        anger.n.01 fear.n.01 injure.v.01 damage.v.01 destroy.v.01 destroy.v.02 kill.v.01 steal.v.01
        cheat.v.01 complain.v.01 call_on_the_carpet.v.01""",
    1: """award.n.02 prize.n.01 success.n.01 celebration.n.01 happiness.n.02
        accomplishment.n.01 pleasure.n.01 praise.v.01 succeed.v.01""",
}
_CLEARLY_POLAR, _USUAL_SENSE_SHARE = 1.2, 0.7


def plain_words(part_of_speech: str | None = None) -> list[str]:
    return sorted({w for w in wordnet.all_lemma_names(part_of_speech) if re.fullmatch("[a-z]+", w)})


@cache
def ancestors(sense: Any) -> frozenset[Any]:
    """With the sense itself."""
    return frozenset([sense, *sense.closure(lambda node: node.hypernyms())])


@cache
def named_senses(names: str) -> list[Any]:
    return [*map(wordnet.synset, names.split())]


def descends(sense: Any, names: str) -> bool:
    return not ancestors(sense).isdisjoint(named_senses(names))


def kind_of(sense: Any) -> str:
    return next((kind for kind, own in _KINDS.items() if descends(sense, own)), "")


def gender_of(word: str, sense: Any) -> str:
    """By the words that it is a kind of, or that open its definition, as "a female sibling"."""
    broader = [name for node in sense.hypernyms() for name in node.lemma_names()]
    evidence = {word, *broader, *re.findall(r"[a-z]+", sense.definition())[:3]}
    found = [name for name, cues in _GENDERS.items() if evidence & {*cues.split()}]
    return found[0] if len(found) == 1 else ""


def noun_rows() -> Iterator[Row]:
    """A noun's kind by its commoner senses, its gender, and other words for such a thing."""
    for word in plain_words("n"):
        lemmas = [lemma for lemma in wordnet.lemmas(word, "n") if lemma.name() == word]
        votes: Counter[str] = Counter()
        for rank, lemma in enumerate(lemmas, 1):
            votes[kind_of(lemma.synset())] += lemma.count() + 1 / rank**2
        if votes:
            [(kind, _)] = votes.most_common(1)
            sense = next(own.synset() for own in lemmas if kind_of(own.synset()) == kind)
            broader = [sense, *sense.closure(lambda node: node.hypernyms(), _BROADER_STEPS)]
            others = {
                lemma.name()
                for node in broader
                for lemma in node.lemmas()
                if lemma.count() and lemma.name().isalpha() and lemma.name().islower()
            }
            gender = gender_of(word, sense) if kind == "person" else ""
            if kind or any(lemma.count() for lemma in lemmas):
                yield word, kind, gender, " ".join(sorted(others - {word}))


def name_rows() -> Iterator[Row]:
    """Whether a name is a first name (`female`, `male` or `either`), and whether a place's."""
    female, male = ({*names.words(f"{gender}.txt")} for gender in _GENDERS)
    places = {
        lemma.name().replace("_", " ")
        for sense in wordnet.all_synsets("n")
        if sense.lexname() == "noun.location" and sense.instance_hypernyms()
        for lemma in sense.lemmas()
        if wordnet.synsets(lemma.name(), "n")[0] == sense
    }
    genders = dict.fromkeys(female, "female") | dict.fromkeys(male, "male")
    genders |= dict.fromkeys(female & male, "either")
    rows = {
        name.strip().lower(): (genders.get(name, ""), "place" * (name in places))
        for name in sorted({*genders, *places})
    }
    return ((name, *cells) for name, cells in rows.items())


def polarity_rows() -> Iterator[Row]:
    """Words that VADER lacks, whose usual sense is a harm, a boon, or that of a VADER word."""
    vader = SentimentIntensityAnalyzer().lexicon
    senses: dict[str, Any] = {}
    for word in plain_words():
        lemmas = [lemma for lemma in wordnet.lemmas(word) if lemma.name() == word]
        # One use in WordNet's corpus is no evidence.
        counts = [lemma.count() // 2 for lemma in lemmas]
        if lemmas and max(counts) >= _USUAL_SENSE_SHARE * sum(counts):
            senses[word] = lemmas[counts.index(max(counts))].synset()
    for word, sense in senses.items():
        synonyms = [vader.get(own, 0) for own in sense.lemma_names() if senses.get(own) == sense]
        signs = {1 if score > 0 else -1 for score in synonyms if abs(score) >= _CLEARLY_POLAR}
        signs |= {sign for sign, own in _POLAR_SENSES.items() if descends(sense, own)}
        if word not in vader and len(signs) == 1:
            yield word, str(*signs)


def framenet_rows(frame_files: Path) -> Iterator[Row]:
    """Of several frames, a roleset gets the one that most of its roles, then rolesets, link to."""
    # The copula's one link, to Performers_and_roles, fits only "she was Hamlet".
    rolesets = [r for r in read_rolesets(str(frame_files)) if r.framenet and r.sense != "be.01"]
    support = Counter(frame for roleset in rolesets for frame in roleset.framenet)
    for sense, *_, links in rolesets:
        yield sense, min(links, key=lambda frame: (-links[frame], -support[frame], frame))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frame_files", type=Path, help="PropBank's, of release 3.4")
    for name, rows in {
        "nouns": noun_rows(),
        "names": name_rows(),
        "polarities": polarity_rows(),
        "framenet": framenet_rows(parser.parse_args().frame_files),
    }.items():
        lines = sorted("\t".join(row) + "\n" for row in rows)
        (FOLDER / f"{name}.tsv").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
