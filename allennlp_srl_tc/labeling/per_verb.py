"""Runs allennlp-models' `srl` and `srl_bert`, which read a sentence once for each verb."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import numpy
import torch
from allennlp.common.util import lazy_groups_of
from allennlp.data import Batch, Instance, Token
from allennlp.models.archival import Archive
from allennlp.nn.util import move_to_device

from allennlp_srl_tc.labeling.engines import TorchEngine
from allennlp_srl_tc.layers.spacy_model import ALL_BUT_ENTITIES, annotate, spacy_pipeline
from srl_tc.frames.frame import ADJECTIVE, AUXILIARY, NOUN, VERB, Frame
from srl_tc.labeler.decoding import Decoded, TagSet
from srl_tc.labeler.engine import Label
from srl_tc.labeler.hardware import CPU
from srl_tc.labeler.pipeline import Query
from srl_tc.text.words import plain

_BATCH_SIZE = 32
_BERT_PIECES = 510


class PerVerbEngine(TorchEngine):
    """Takes verbs and lemmas from spaCy, as the stock predictor does. There are no senses.

    The stock models decode over wordpieces, which can leave invalid BIO on words, so their scores
    go through our decoder.
    """

    window_words = 150

    def __init__(self, archive: Archive, device: str | int) -> None:
        super().__init__()
        self.use_device(device)
        spacy_pipeline(ALL_BUT_ENTITIES)  # If it is missing, that is said before any work.
        self._model = archive.model.eval()
        self._reader: Any = archive.validation_dataset_reader
        labels = self._model.vocab.get_token_to_index_vocabulary("labels")
        self.tag_set = TagSet([label[2:] for label in labels if label != "O"])
        self._columns = numpy.array([labels.get(tag, -1) for tag in self.tag_set.tags])

    def _start(self, device: str, threads: int) -> Label:
        model = self._model if device == CPU else copy.deepcopy(self._model).to(device)

        def label(queries: Sequence[Query]) -> list[list[Frame]]:
            frames: list[list[Frame]] = [[] for _ in queries]
            verbs = sorted(self._verbs(queries), key=lambda verb: len(queries[verb[0]].words))
            for batch in lazy_groups_of(verbs, _BATCH_SIZE):
                instances = [self._instance(queries[row].words, f.predicate) for row, f in batch]
                decoded = self._decode(model, instances, torch.device(device))
                for (row, frame), found in zip(batch, decoded, strict=True):
                    frames[row].append(frame._replace(**found._asdict()))
            return frames

        return label

    def _verbs(self, queries: Sequence[Query]) -> Iterator[tuple[int, Frame]]:
        docs = annotate(([word or "-" for word in q.words] for q in queries), ALL_BUT_ENTITIES)
        for row, (query, doc) in enumerate(zip(queries, docs, strict=True)):
            found = [token.i for token in doc if token.pos_ in ("VERB", "AUX")]
            for position in found if query.predicates is None else query.predicates:
                token = doc[position]
                kind = {"NOUN": NOUN, "PROPN": NOUN, "ADJ": ADJECTIVE}.get(token.pos_, VERB)
                kind = AUXILIARY if token.dep_ in ("aux", "auxpass") else kind
                yield row, Frame(position, (), kind, token.lemma_.lower())

    def _instance(self, words: Sequence[str], predicate: int) -> Instance:
        words = [plain(word).strip() or "-" for word in words]
        indicator = [int(position == predicate) for position in range(len(words))]
        instance = self._reader.text_to_instance([Token(word) for word in words], indicator)
        if len(instance["tokens"]) > _BERT_PIECES:
            # A word has no more pieces than characters.
            shortened = [Token(word[: _BERT_PIECES // len(words)]) for word in words]
            instance = self._reader.text_to_instance(shortened, indicator)
        self._reader.apply_token_indexers(instance)
        return instance

    @torch.no_grad()
    def _decode(
        self, model: Any, instances: list[Instance], device: torch.device
    ) -> Iterator[Decoded]:
        batch = Batch(instances)
        batch.index_instances(model.vocab)
        inputs = move_to_device(batch.as_tensor_dict(), device)
        logits = model(**inputs)["logits"].cpu().numpy()
        for scores, metadata in zip(logits, inputs["metadata"], strict=True):
            length = len(metadata["words"])
            by_word = scores[metadata.get("offsets", slice(length))]
            ordered = numpy.where(self._columns < 0, -numpy.inf, by_word[:, self._columns])
            mask, predicate = numpy.ones((1, length), bool), numpy.array([metadata["verb_index"]])
            yield from self.tag_set.decode(ordered[None], mask, predicate)
