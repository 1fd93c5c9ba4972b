"""What the predictors of models with tags share."""

from collections.abc import Iterable, Iterator, Sequence

from allennlp.common.util import JsonDict
from allennlp.data import Instance
from allennlp.data.fields import TextField
from overrides import overrides

from allennlp_srl_tc.layers.prediction import InstancePredictor, ids_of, to_json
from allennlp_srl_tc.tagging.indexer import TaggedToken
from allennlp_srl_tc.tagging.reader import TaggingReader
from srl_tc.jobs.streams import chunks, length_batches, paused_collector

_WORDS_PER_BATCH = {"cpu": 4096, "cuda": 32768}
_CHARACTERS_AT_ONCE = 500_000


class TaggedPredictor(InstancePredictor):
    """Tags all records at once, runs the model on like lengths, and shows words and tags."""

    default_batch_size = 1024
    _most_rows: int | None = None

    def texts_of(self, record: JsonDict) -> tuple[str, ...]:
        """The arguments of the reader's `text_to_instance`, or an `InputError`."""
        raise NotImplementedError

    @overrides
    def batches(self, records: Iterable[JsonDict], size: int) -> Iterator[list[JsonDict]]:
        """`size` limits the model's batches alone, since few records have few like lengths."""
        self._most_rows = size
        return chunks(records, _CHARACTERS_AT_ONCE, lambda record: len(str(record)))

    @overrides
    def check_record(self, record: JsonDict) -> None:
        self.texts_of(record)

    @paused_collector()
    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        answers = zip(inputs, super().predict_batch_json(inputs), strict=True)
        return [ids_of(record) | answer for record, answer in answers]

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        for instance in instances:
            self._dataset_reader.apply_token_indexers(instance)
        lengths = [[*map(len, _texts(instance).values())] for instance in instances]
        budget = _WORDS_PER_BATCH["cpu" if self.cuda_device < 0 else "cuda"]
        answers: dict[int, JsonDict] = {}
        for alike in like_lengths(lengths, budget):
            for batch in chunks(alike, self._most_rows or len(alike)):
                outputs = self._model.forward_on_instances([instances[n] for n in batch])
                answers.update(zip(batch, map(to_json, outputs), strict=True))
        return [answers[n] | _words_and_tags(instance) for n, instance in enumerate(instances)]

    @overrides
    def _batch_json_to_instances(self, json_dicts: list[JsonDict]) -> list[Instance]:
        reader = self._dataset_reader
        inputs = [self.texts_of(record) for record in json_dicts]
        if isinstance(reader, TaggingReader):
            return reader.tag([reader.untagged_instance(*texts) for texts in inputs])
        return [reader.text_to_instance(*texts) for texts in inputs]


def like_lengths(lengths: Sequence[Sequence[int]], budget: int) -> Iterator[list[int]]:
    """Batches of rows that are alike in the longest of their texts, and then in the others."""
    longest = max(zip(*lengths, strict=True), key=sum, default=())
    for group in length_batches(longest, 2 * budget):
        padded = [longest[group[0]] + sum(lengths[row]) - longest[row] for row in group]
        yield from ([group[n] for n in batch] for batch in length_batches(padded, budget))


def _texts(instance: Instance) -> dict[str, TextField]:
    return {name: field for name, field in instance.fields.items() if isinstance(field, TextField)}


def _words_and_tags(instance: Instance) -> JsonDict:
    shown: JsonDict = {}
    for name, field in _texts(instance).items():
        shown[f"{name}_tokens"] = [token.text for token in field.tokens]
        if tags := [token.srl_tag for token in field.tokens if isinstance(token, TaggedToken)]:
            shown[f"{name}_tags"] = tags
    return shown
