"""Which mentions of a document refer to something already mentioned."""

import importlib
import itertools
from bisect import bisect_right
from collections.abc import Sequence

from allennlp.models.archival import load_archive
from allennlp.predictors import Predictor

from allennlp_srl_tc.archives.checks import opened_archive
from allennlp_srl_tc.events.phrases import Sentence
from srl_tc.files.errors import error_at
from srl_tc.files.paths import PathLike

_SPEAKERS = {
    word: person
    for person in ("i me my mine myself", "we us our ours ourselves", "you your yours yourself")
    for word in person.split()
}
_OTHERS = "he him his himself she her hers herself they them their theirs themselves"
PERSONAL_PRONOUNS = frozenset([*_SPEAKERS, *_OTHERS.split()])

_DEMONSTRATIVES = frozenset(["this", "that", "these", "those"])
_INDEFINITE = "a an another any each every few many more most no other several some such".split()


def light_coreference(document: Sequence[Sentence]) -> list[set[int]]:
    """For each sentence, the words that head a mention of something seen before.

    A third-person pronoun or a demonstrative is old once anything was mentioned. Any other word is
    old once it was seen, unless a common noun is introduced anew, as in "another dog".
    """
    seen: set[str] = set()
    results = []
    for sentence in document:
        old: set[int] = set()
        words, letters = sentence.lowered, sentence.letters
        for start, end in sentence.noun_phrases():
            # A possessor and a name that modifies the head are mentions too.
            keys = {
                n: _SPEAKERS.get(words[n], words[n])
                for n in range(start, end)
                if letters[n] in "pgnc"
            }
            for position, key in keys.items():
                if letters[position] in "pg" and words[position] not in _SPEAKERS:
                    is_old = bool(seen) and not _is_empty_it(sentence, position)
                else:
                    is_name = sentence.tags[position].startswith("NNP")
                    is_common_head = (
                        letters[position] == "n" and position == end - 1 and not is_name
                    )
                    is_old = key in seen and not (is_common_head and _introduces(sentence, start))
                if is_old:
                    old.add(position)
            if words[start] in _DEMONSTRATIVES and seen:
                old.add(end - 1)
            seen.update(keys.values())
        results.append(old)
    return results


def _introduces(sentence: Sentence, start: int) -> bool:
    return sentence.lowered[start] in _INDEFINITE or sentence.letters[start] == "c"


def _is_empty_it(sentence: Sentence, position: int) -> bool:
    """As in "it is hard to say"."""
    following = sentence.letters[position + 1 : position + 7].replace("r", "")
    return sentence.lowered[position] == "it" and following.startswith(("fjt", "fji", "fbj"))


class ArchiveCoreference:
    """An AllenNLP `coref` model in the place of `light_coreference`."""

    def __init__(self, archive: PathLike) -> None:
        importlib.import_module("allennlp_models.coref")
        with opened_archive(archive) as (folder, _):
            loaded = load_archive(folder)
        self._predictor = Predictor.from_archive(loaded)
        if not hasattr(self._predictor, "predict_tokenized"):
            cause = f"expected a coreference model, got {loaded.config['model']['type']}"
            raise error_at(archive, None, cause)

    def __call__(self, document: Sequence[Sentence]) -> list[set[int]]:
        results: list[set[int]] = [set() for _ in document]
        starts = [0, *itertools.accumulate(len(sentence.words) for sentence in document)]
        if starts[-1] < 2:  # The model needs two spans to compare.
            return results
        # The predictor's own methods would split the sentences again, with spaCy's parser.
        reader = self._predictor._dataset_reader
        instance = reader.text_to_instance([list(sentence.words) for sentence in document])
        for cluster in self._predictor.predict_instance(instance)["clusters"]:
            for first, last in sorted(cluster)[1:]:
                number = bisect_right(starts, first) - 1
                offset = starts[number]
                results[number].add(document[number].head(first - offset, last + 1 - offset))
        return results
