"""Answers for premises and hypotheses."""

from collections.abc import Iterator

from allennlp.common.util import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor
from allennlp_models.pair_classification.predictors import TextualEntailmentPredictor
from overrides import overrides

from allennlp_srl_tc.entailment.pairs import pair_of, read_rows
from allennlp_srl_tc.runtime.streams import length_batches
from allennlp_srl_tc.tagging.reader import TaggingReader
from allennlp_srl_tc.text.prediction import RecordPredictor

_WORDS_PER_BATCH = 2048


@Predictor.register("srl_esim")
class SrlEsimPredictor(RecordPredictor, TextualEntailmentPredictor):
    """Gives the `label`, the named `probabilities`, and each side's words and role tags.

    Registered as a `Predictor` with name "srl_esim".
    """

    default_batch_size = 1024

    @overrides
    def read_records(self, path: str) -> Iterator[tuple[int, JsonDict]]:
        return read_rows(path)

    @overrides
    def check_record(self, record: JsonDict) -> None:
        pair_of(record)

    @overrides
    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        lengths = [max(len(pair["premise"]), len(pair["hypothesis"])) for pair in instances]
        answers: dict[int, JsonDict] = {}
        for batch in length_batches(lengths, _WORDS_PER_BATCH):
            outputs = super().predict_batch_instance([instances[number] for number in batch])
            answers.update(zip(batch, outputs, strict=True))
        return [answers[number] | _words_and_tags(pair) for number, pair in enumerate(instances)]

    @overrides
    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        return self._batch_json_to_instances([json_dict])[0]

    @overrides
    def _batch_json_to_instances(self, json_dicts: list[JsonDict]) -> list[Instance]:
        reader = self._dataset_reader
        pairs = [pair_of(record) for record in json_dicts]
        if isinstance(reader, TaggingReader):
            return reader.tag([reader.untagged_instance(*pair) for pair in pairs])
        return [reader.text_to_instance(*pair) for pair in pairs]


def _words_and_tags(instance: Instance) -> JsonDict:
    shown = {}
    for side in ("premise", "hypothesis"):
        tokens = instance[side].tokens  # type: ignore[attr-defined]
        shown[f"{side}_tokens"] = [token.text for token in tokens]
        if hasattr(tokens[0], "srl_tag"):
            shown[f"{side}_tags"] = [token.srl_tag for token in tokens]
    return shown
