"""A text's events, what may follow them, and the better of some endings."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from allennlp.common.util import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor
from overrides import overrides

from allennlp_srl_tc.events.event import Event, meaning_of
from allennlp_srl_tc.events.stories import to_document
from allennlp_srl_tc.fes.endings import credit
from allennlp_srl_tc.fes.indexing import UNKNOWN_FRAME, Sequences, index_events
from allennlp_srl_tc.fes.model import FesLm
from allennlp_srl_tc.fes.reader import FesReader
from allennlp_srl_tc.layers.prediction import InstancePredictor
from srl_tc.documents.columns import COLUMNS, with_standard_keys
from srl_tc.files.storage import text_digest
from srl_tc.files.tables import read_records
from srl_tc.text.fields import bounded_field

# Each option's default and its limit.
_OPTIONS = {"top": (5, 10_000), "sample": (0, 1_000), "seed": (0, 2**63 - 1)}


@Predictor.register("fes_lm")
class FesLmPredictor(InstancePredictor):
    """For a `text`, gives its `events` and the `top` likeliest `next` ones and `next_frames`.

    With `sample`, also that many events drawn one after another as `continuation` (by `seed`).
    With `endings`, also their `scores`, their `ending_events` and the `answer`, counted from 0.

    ```python
    predictor.predict("Ida lost her key.", ["She found it.", "She sang."])["answer"]
    ```

    Registered as a `Predictor` with name "fes_lm".
    """

    default_batch_size = 256
    _model: FesLm
    _dataset_reader: FesReader

    def predict(self, text: str, endings: Sequence[str] | None = None, **options: int) -> JsonDict:
        given = {} if endings is None else {"endings": list(endings)}
        return self.predict_json({"text": text} | given | options)

    @overrides
    def read_records(self, path: str) -> Iterator[tuple[int | None, JsonDict]]:
        return read_records(path, COLUMNS)

    @overrides
    def check_record(self, record: JsonDict) -> None:
        to_document(record)
        _options(record)

    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        answers = self._answers(self._batch_json_to_instances(inputs), [*map(_options, inputs)])
        return [
            {key: record[key] for key in ("id", "text") if key in record} | answer
            for record, answer in zip(map(with_standard_keys, inputs), answers, strict=True)
        ]

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        return self._answers(instances, [_options({})] * len(instances))

    @overrides
    def _batch_json_to_instances(self, json_dicts: list[JsonDict]) -> list[Instance]:
        reader = self._dataset_reader
        documents = [to_document(record) for record in json_dicts]
        for document in documents:
            reader.check_settings(document)
        return [reader.instance(*entry) for entry in reader.extractor.stream(documents)]

    @torch.no_grad()
    def _answers(self, instances: list[Instance], options: list[dict[str, int]]) -> list[JsonDict]:
        fields: list[Any] = [instance["sequences"] for instance in instances]
        for field in fields:
            field.index(self._model.vocab)
        stories: list[Sequences] = [field.metadata for field in fields if field.endings]
        scores = iter(self._model.endings(self._model.network, stories) if stories else ())
        answers = []
        for field, chosen in zip(fields, options, strict=True):
            events = [event.to_json() for event in field.events]
            answer: JsonDict = {"events": events, "next": [], "next_frames": []}
            if chosen["top"]:
                table = self._table(field.events)
                answer["next"] = self._likeliest(table, chosen["top"])
                answer["next_frames"] = self._likeliest_frames(table, chosen["top"])
            if chosen["sample"]:
                answer["continuation"] = self._sample(
                    field.events, chosen["sample"], chosen["seed"]
                )
            if field.endings:
                own = next(scores)
                answer["scores"], answer["answer"] = own.tolist(), int(credit(own).argmax())
                answer["ending_events"] = [[*map(str, ending)] for ending in field.endings]
            answers.append(answer)
        return answers

    def _table(self, events: Sequence[Event]) -> torch.Tensor:
        """log p(next event) by frame and combination, less the stand-ins for all rare frames.

        It stays on the model's device, since it can have 16 million entries.
        """
        network = self._model.network
        indexed = index_events(events, self._model.vocab)
        table = network.next_log_probabilities(indexed).view(len(network.space.names), -1)
        if len(table) > UNKNOWN_FRAME + 1:
            table[: UNKNOWN_FRAME + 1] = -torch.inf
        return table

    def _likeliest_frames(self, table: torch.Tensor, count: int) -> list[JsonDict]:
        """Each frame's probability is summed over its entities and sentiments."""
        space, meanings = (
            self._model.network.space,
            self._dataset_reader.extractor.labeler.engine.meanings,
        )
        totals = table.logsumexp(dim=1).exp().masked_fill(space.is_marker, 0)
        best = totals.topk(min(count, len(totals)))
        return [
            {
                "frame": space.names[row],
                "meaning": meaning_of(space.names[row], meanings),
                "probability": total,
            }
            for row, total in zip(best.indices.tolist(), best.values.tolist(), strict=True)
            if total > 0
        ]

    def _likeliest(self, table: torch.Tensor, count: int) -> list[JsonDict]:
        frames = table.amax(dim=1).topk(min(count, len(table))).indices
        best = table[frames].flatten().topk(min(count, table.numel()))
        rows, width = frames.tolist(), table.size(1)
        found = (
            self._describe(rows[place // width] * width + place % width, score)[1]
            for place, score in zip(best.indices.tolist(), best.values.tolist(), strict=True)
        )
        return [entry for entry in found if entry["probability"] > 0]

    def _sample(self, events: Sequence[Event], count: int, seed: int) -> list[JsonDict]:
        # With the seed alone, unrelated texts would draw the same common events.
        own_seed = int(text_digest(ascii([seed, *map(str, events)])), 16)
        generator = torch.Generator().manual_seed(own_seed)
        events, drawn = list(events), []
        for _ in range(count):
            table = self._table(events)
            frame = int(table.logsumexp(dim=1).cpu().softmax(0).multinomial(1, generator=generator))
            row = table[frame].cpu()
            column = int(row.softmax(0).multinomial(1, generator=generator))
            event, shown = self._describe(frame * len(row) + column, float(row[column]))
            sentence = events[-1].sentence + (not events[-1].is_marker) if events else 0
            events.append(event._replace(sentence=sentence))
            drawn.append(shown)
        return drawn

    def _describe(self, key: int, log_probability: float) -> tuple[Event, JsonDict]:
        event = self._model.network.space.event(key)
        return event, {"event": str(event), "probability": math.exp(log_probability)}


def _options(record: JsonDict) -> dict[str, int]:
    return {name: bounded_field(record, name, *bounds) for name, bounds in _OPTIONS.items()}
