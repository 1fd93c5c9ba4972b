"""Answers to questions about passages."""

from collections.abc import Iterator
from contextlib import nullcontext

from allennlp.common.util import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor
from allennlp_models.rc.predictors import ReadingComprehensionPredictor
from overrides import overrides

from allennlp_srl_tc.layers.prediction import ids_of
from allennlp_srl_tc.reading.model import SrlBidaf
from allennlp_srl_tc.reading.squad import flatten, question_and_passage, read_questions
from allennlp_srl_tc.tagging.predictor import TaggedPredictor
from srl_tc.files.errors import InputError, located
from srl_tc.jobs.streams import chunks
from srl_tc.text.fields import bounded_field

_MOST_ANSWERS = 1000


@Predictor.register("srl_bidaf")
class SrlBidafPredictor(TaggedPredictor, ReadingComprehensionPredictor):
    """Gives `best_span_str`, its `best_span_offsets` and probability, and the question's `id`.

    With `top` in the input, it also gives that many `answers`, best first.

    ```python
    predictor.predict("Who sold it?", "Ida sold the boat.")["best_span_str"]  # Ida
    ```

    Registered as a `Predictor` with name "srl_bidaf".
    """

    default_batch_size = 256
    _model: SrlBidaf

    @overrides
    def read_records(self, path: str) -> Iterator[tuple[int | None, JsonDict]]:
        return read_questions(path)

    @overrides
    def texts_of(self, record: JsonDict) -> tuple[str, ...]:
        with located(f"question {record['id']}") if "id" in record else nullcontext():
            bounded_field(record, "top", 0, _MOST_ANSWERS)
            return question_and_passage(record)

    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        answers = super().predict_batch_json(inputs)
        for record, answer in zip(inputs, answers, strict=True):
            if record.get("top"):
                passage = question_and_passage(record)[1]
                answer["answers"] = self._model.top_answers(answer, passage, record["top"])
        return answers

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        answers = super().predict_batch_instance(instances)
        metadata = (instance["metadata"].metadata for instance in instances)  # type: ignore[attr-defined]
        return [ids_of(entry) | answer for entry, answer in zip(metadata, answers, strict=True)]


@Predictor.register("squad_official")
class OfficialSquadPredictor(SrlBidafPredictor):
    """Answers a whole SQuAD file with one object, `{id: answer}`, as the official scripts read it.

    ```sh
    srl-tc predict model.tar.gz dev-v1.1.json --predictor squad_official
    ```

    Registered as a `Predictor` with name "squad_official".
    """

    @overrides
    def read_records(self, path: str) -> Iterator[tuple[int | None, JsonDict]]:
        yield None, {"questions": [record for _, record in read_questions(path)]}

    @overrides
    def check_record(self, record: JsonDict) -> None:
        seen = set()
        for question in _questions(record):
            self.texts_of(question)
            if "id" not in question or str(question["id"]) in seen:
                cause = f"got {question.get('id')!r} for {question_and_passage(question)[0]!r:.60}"
                raise InputError(f"expected each question to have an id of its own, {cause}")
            seen.add(str(question["id"]))

    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        answer_all = super().predict_batch_json
        for record in inputs:
            self.check_record(record)
        return [
            {
                str(answer["id"]): answer["best_span_str"]
                for batch in chunks(_questions(record), self.default_batch_size)
                for answer in answer_all(batch)
            }
            for record in inputs
        ]


def _questions(record: JsonDict) -> list[JsonDict]:
    return record["questions"] if "questions" in record else flatten(record)
