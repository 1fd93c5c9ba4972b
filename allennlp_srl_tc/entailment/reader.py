"""Entailment data with role tags."""

import copy
import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Field, Instance, Token, TokenIndexer, Tokenizer
from allennlp.data.fields import LabelField, TextField
from overrides import overrides

from allennlp_srl_tc.entailment import swaps
from allennlp_srl_tc.entailment.pairs import (
    LABELS,
    NO_CONSENSUS,
    NUMBERED_LABELS,
    has_numbered_label,
    label_of,
    pair_of,
    read_rows,
)
from allennlp_srl_tc.layers.tokenizer import ParagraphToken, WordTokenizer, token_values
from allennlp_srl_tc.tagging.reader import TaggingReader
from srl_tc.files.errors import error_at, located, require_any
from srl_tc.files.models import CONFIG_NAME
from srl_tc.files.paths import PathLike

_SIDES = ("premise", "hypothesis")
_ENOUGH_PAIRS = 30


class _ChoiceField(LabelField):
    """A label, which puts all that it could have been into the vocabulary."""

    __slots__ = ["_choices"]

    def __init__(self, label: str, choices: list[str]) -> None:
        super().__init__(label)
        self._choices = choices

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for label in (self.label, *self._choices):
            counter["labels"][str(label)] += 1


@DatasetReader.register("srl_snli")
class SrlSnliReader(TaggingReader):
    """Reads SNLI and MultiNLI as JSON Lines, TSV or CSV, and skips pairs labeled `-`.

    Instances have the fields `premise`, `hypothesis` and `label`. Besides those below, it takes
    the options of `TaggingReader`.

    ```jsonnet
    dataset_reader: { type: 'srl_snli', labels: ['yes', 'no'] }
    ```

    Registered as a `DatasetReader` with name "srl_snli".

    # Parameters

    tokenizer : By default `srl_words`.
    token_indexers : By default lower-cased words as `tokens`, and `srl_tags` as `srl`.
    labels : The labels that may occur; by default SNLI's three.
    swapped_pairs : How many generated pairs with swapped arguments follow the training data.
    combine_input_fields : Whether both texts go into one field, `tokens`, with the tokenizer's
        special tokens. By default they do if the model is a `basic_classifier`, which needs that.
    """

    def __init__(
        self,
        tokenizer: Optional[Tokenizer] = None,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        labels: list[str] | None = None,
        swapped_pairs: int = 0,
        combine_input_fields: bool | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._tokenizer = tokenizer or WordTokenizer()
        self._token_indexers = token_indexers or self.default_indexers()
        self._labels = [str(label) for label in labels or LABELS]
        self._swapped_pairs = swapped_pairs
        if swapped_pairs and not {swaps.ENTAILED, swaps.SWAPPED} <= set(self._labels):
            raise ConfigurationError(
                f"swapped_pairs are labeled {swaps.ENTAILED} and {swaps.SWAPPED}; "
                f"set it to 0 for the labels {self._labels}."
            )
        self._combined = combine_input_fields
        if combine_input_fields is None:
            self._combined = _model_type(self.serialization_dir) == "basic_classifier"
        self.watch_tokenizers()

    @overrides
    def for_evaluation(self) -> "SrlSnliReader":
        reader = copy.copy(self)
        reader._swapped_pairs = 0
        return reader

    @overrides
    def read_untagged(self, file_path: Any) -> Iterable[Instance]:
        generated = itertools.islice(swaps.swapped_pairs(swaps.TRAINING), self._swapped_pairs)
        examples = itertools.chain(
            require_any(self._examples(file_path), file_path, "labeled pairs"),
            ((pair["premise"], pair["hypothesis"], pair["label"]) for pair in generated),
        )
        for premise, group in itertools.groupby(self.shard_iterable(examples), lambda e: e[0]):
            # Hypotheses that follow one another share their premise's field, tagged once.
            shared = self._field(premise)
            yield from (self._instance(shared, *example[1:]) for example in group)

    @overrides(check_signature=False)
    def untagged_instance(
        self, premise: str, hypothesis: str, label: str | None = None
    ) -> Instance:
        return self._instance(self._field(premise), hypothesis, label)

    def _field(self, text: str) -> TextField:
        return TextField(self._tokenizer.tokenize(text))

    def _instance(self, premise: TextField, hypothesis: str, label: str | None) -> Instance:
        second = self._field(hypothesis)
        fields: dict[str, Field] = {"premise": premise, "hypothesis": second}
        if self._combined:
            fields = {"tokens": TextField(self._joined(premise.tokens, second.tokens))}
        if label is not None:
            fields["label"] = _ChoiceField(label, self._labels)
        return Instance(fields)

    def _joined(self, *texts: list[Token]) -> list[Token]:
        # A transformer's tokenizer may have added special tokens to each, which have no offsets.
        first, second = (
            [token for token in text if token.idx is not None or token.text_id is None]
            for text in texts
        )
        second[:1] = [ParagraphToken(*token_values(token)) for token in second[:1]]
        return self._tokenizer.add_special_tokens(first, second)

    @overrides
    def apply_token_indexers(self, instance: Instance) -> None:
        for side in ("tokens",) if self._combined else _SIDES:
            instance[side].token_indexers = self._token_indexers  # type: ignore[attr-defined]

    def _examples(self, path: PathLike) -> Iterator[tuple[str, str, str]]:
        numbered: Counter[str] = Counter()
        for number, row in read_rows(path):
            with located(path, number):
                label = label_of(row, self._labels)
                if label == NO_CONSENSUS:
                    continue
                premise, hypothesis = pair_of(row)
            numbered[label] += label in LABELS and has_numbered_label(row)
            yield premise, hypothesis, label
        if numbered.total() >= _ENOUGH_PAIRS and not numbered[NUMBERED_LABELS[2]]:
            cause = "its labels are 0 and 1 alone, and so not SNLI's; set the reader's 'labels'"
            raise error_at(path, None, cause)


def _model_type(serialization_dir: str | None) -> Any:
    """That of the run or the archive that a reader was built for."""
    config = Path(serialization_dir or "") / CONFIG_NAME
    model = (
        json.loads(config.read_bytes())["model"] if serialization_dir and config.exists() else {}
    )
    return model.get("type") if isinstance(model, dict) else model
