"""Models whose tables are sized by the vocabulary once, and cannot grow with it."""

from collections.abc import Iterable
from typing import Any

from allennlp.models import Model
from overrides import overrides


class FixedVocabularyModel(Model):
    """Forgets what `--extend-vocab` or `from_archive` adds to its namespaces.

    An entry that it was not trained with then counts as unknown, as it does without them.
    """

    _fixed_sizes: dict[str, int]

    def fix_namespaces(self, namespaces: Iterable[str]) -> None:
        self._fixed_sizes = {name: self.vocab.get_vocab_size(name) for name in namespaces}

    @overrides(check_signature=False)
    def extend_embedder_vocab(self, embedding_sources_mapping: Any = None) -> None:
        for namespace, size in self._fixed_sizes.items():
            numbers = self.vocab.get_token_to_index_vocabulary(namespace)
            tokens = self.vocab.get_index_to_token_vocabulary(namespace)
            for number in range(size, len(tokens)):
                del numbers[tokens.pop(number)]
        super().extend_embedder_vocab(embedding_sources_mapping)
