"""Chains from an AllenNLP coreference model."""

import importlib
import itertools
from bisect import bisect_right
from collections.abc import Sequence

from allennlp.models.archival import load_archive
from allennlp.predictors import Predictor

from allennlp_srl_tc.archives.checks import opened_archive
from allennlp_srl_tc.events.chains import Chain
from allennlp_srl_tc.events.mentions import find_mentions
from allennlp_srl_tc.events.sentence import Sentence
from srl_tc.files.errors import error_at
from srl_tc.files.paths import PathLike


class ArchiveCoreference:
    """An AllenNLP `coref` model in the place of `link_mentions`."""

    def __init__(self, archive: PathLike) -> None:
        importlib.import_module("allennlp_models.coref")
        with opened_archive(archive) as (folder, _):
            loaded = load_archive(folder)
        self._predictor = Predictor.from_archive(loaded)
        if not hasattr(self._predictor, "predict_tokenized"):
            cause = f"expected a coreference model, got {loaded.config['model']['type']}"
            raise error_at(archive, None, cause)

    def __call__(self, document: Sequence[Sentence]) -> list[dict[int, Chain]]:
        shared = self._chains_of_heads(document)
        results = []
        for number, sentence in enumerate(document):
            mentions = find_mentions(sentence)
            chains = {own.head: shared.get((number, own.head)) or Chain() for own in mentions}
            for mention in mentions:
                chains[mention.head].add(mention)
            results.append(chains)
        return results

    def _chains_of_heads(self, document: Sequence[Sentence]) -> dict[tuple[int, int], Chain]:
        starts = [0, *itertools.accumulate(len(sentence.words) for sentence in document)]
        if starts[-1] < 2:  # The model needs two spans to compare.
            return {}
        # The predictor's own methods would split the sentences again, with spaCy's parser.
        reader = self._predictor._dataset_reader
        instance = reader.text_to_instance([list(sentence.words) for sentence in document])
        chains = {}
        for cluster in self._predictor.predict_instance(instance)["clusters"]:
            chain = Chain()
            for first, last in cluster:
                number = bisect_right(starts, first) - 1
                start, end = starts[number : number + 2]
                head = document[number].heads.of(first - start, min(last + 1, end) - start)
                chains[number, head] = chain
        return chains
