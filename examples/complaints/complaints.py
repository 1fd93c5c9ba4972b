"""This project's own reader, which knows nothing of roles."""

from collections.abc import Iterator
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.data.dataset_readers import TextClassificationJsonReader


@DatasetReader.register("complaints")
class ComplaintsReader(TextClassificationJsonReader):
    """Each line has a label, a tab and a text."""

    def _read(self, file_path: Any) -> Iterator[Instance]:
        with open(file_path, encoding="utf-8") as lines:
            for line in self.shard_iterable(lines):
                label, text = line.rstrip("\n").split("\t")
                yield self.text_to_instance(text, label)
