"""Role tags for the instances of any dataset reader."""

import copy
from collections.abc import Iterable
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.data.dataset_readers.dataset_reader import DistributedInfo, WorkerInfo
from overrides import overrides

from allennlp_srl_tc.tagging.reader import TaggingReader


@DatasetReader.register("srl_tagged")
class SrlTaggedReader(TaggingReader):
    """Tags what `base_reader` reads. Its other options are those of `TaggingReader`.

    The base reader tokenizes and shards, and its `token_indexers` should include `srl_tags`.

    ```jsonnet
    dataset_reader: { type: 'srl_tagged', base_reader: { type: 'text_classification_json' } }
    ```

    Registered as a `DatasetReader` with name "srl_tagged".
    """

    def __init__(self, base_reader: DatasetReader, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.base_reader = base_reader
        self.watch_tokenizers()

    def __getattr__(self, name: str) -> Any:
        """Stock predictors reach into their reader, for its `_tokenizer` and more."""
        if name == "base_reader" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.base_reader, name)

    @overrides
    def for_evaluation(self) -> "SrlTaggedReader":
        reader = copy.copy(self)
        if isinstance(self.base_reader, TaggingReader):
            reader.base_reader = self.base_reader.for_evaluation()
        return reader

    @overrides
    def read_untagged(self, file_path: Any) -> Iterable[Instance]:
        return self.base_reader.read(file_path)

    @overrides
    def untagged_instance(self, *args: Any, **kwargs: Any) -> Instance:
        return self.base_reader.text_to_instance(*args, **kwargs)

    @overrides
    def apply_token_indexers(self, instance: Instance) -> None:
        self.base_reader.apply_token_indexers(instance)

    @overrides
    def _set_worker_info(self, info: WorkerInfo | None) -> None:
        super()._set_worker_info(info)
        self.base_reader._set_worker_info(info)

    @overrides
    def _set_distributed_info(self, info: DistributedInfo | None) -> None:
        super()._set_distributed_info(info)
        self.base_reader._set_distributed_info(info)
