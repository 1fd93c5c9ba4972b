"""Discourse relations as features."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch
from allennlp.data import DatasetReader, Field, Instance, Token, TokenIndexer
from allennlp.data.fields import MetadataField, TensorField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer
from overrides import overrides

from allennlp_srl_tc.discourse.features import FesFeatures, base_features
from allennlp_srl_tc.discourse.relations import (
    EXPLICIT,
    Relation,
    read_relations,
    relation_of,
    senses_of,
)
from allennlp_srl_tc.labeling.loading import carry_model
from srl_tc.files.errors import located, require_any
from srl_tc.jobs.streams import chunks

logger = logging.getLogger(__name__)

FEATURES = "discourse_features"


class SensesField(MetadataField):
    """The right senses by name, so that one which training lacked is a miss and not an error."""

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for sense in self.metadata:
            counter["labels"][sense] += 1


@DatasetReader.register("discourse_senses")
class DiscourseSensesReader(DatasetReader):
    """Reads a CoNLL-2016 folder, DISRPT `.rels` files or a folder of them, or JSON Lines.

    ```jsonnet
    dataset_reader: { type: 'discourse_senses', fes_lm: 'runs/news/model.tar.gz' }
    ```

    Registered as a `DatasetReader` with name "discourse_senses".

    # Parameters

    fes_lm : The archive of an FES-LM, whose features are added. The trained archive gets a copy.
    fes_weight : What those features are multiplied by.
    """

    def __init__(self, fes_lm: str | None = None, fes_weight: float = 0.2, **kwargs: Any) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        self._fes = fes_lm and FesFeatures(carry_model(fes_lm, self.serialization_dir))
        self._fes_weight = fes_weight
        self._indexers: dict[str, TokenIndexer] = {"names": SingleIdTokenIndexer(FEATURES)}

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        examples = require_any(self._examples(file_path), file_path, "relations")
        chosen = itertools.islice(self.shard_iterable(examples), self.max_instances)
        for chunk in chunks(chosen, 4096):
            instances = self.instances([relation for relation, _ in chunk], for_data_set=True)
            for instance, (_, senses) in zip(instances, chunk, strict=True):
                instance.add_field("senses", SensesField(senses))
                yield instance

    @overrides(check_signature=False)
    def text_to_instance(self, arg1: str, arg2: str, connective: str = "") -> Instance:
        return self.instances(
            [relation_of({"arg1": arg1, "arg2": arg2, "connective": connective})]
        )[0]

    def instances(
        self, relations: Sequence[Relation], for_data_set: bool = False
    ) -> list[Instance]:
        added = self._fes(relations, for_data_set) if self._fes else [{}] * len(relations)
        instances = []
        for relation, own in zip(relations, added, strict=True):
            features = base_features(relation) | {k: v * self._fes_weight for k, v in own.items()}
            fields: dict[str, Field] = {
                "names": TextField([Token(name) for name in features]),
                "values": TensorField(torch.tensor([*features.values()])),
                "explicit": MetadataField(relation.kind == EXPLICIT),
            }
            instances.append(Instance(fields))
        return instances

    @overrides
    def apply_token_indexers(self, instance: Instance) -> None:
        instance["names"].token_indexers = self._indexers  # type: ignore[attr-defined]

    def _examples(self, paths: Any) -> Iterator[tuple[Relation, list[str]]]:
        ignored = 0
        for file, number, record in read_relations(paths):
            with located(file, number):
                relation, senses = relation_of(record), senses_of(record)
            ignored += not senses
            if senses:
                yield relation, senses
        if ignored:
            logger.warning(
                "%s: left out %d relations with senses that are not scored", paths, ignored
            )
