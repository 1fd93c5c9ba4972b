"""Entailment data with role tags."""

import copy
import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Field, Instance, Token, TokenIndexer, Tokenizer
from allennlp.data.fields import LabelField, TensorField, TextField
from overrides import overrides

from allennlp_srl_tc.alignment.claims import FRAME_MATCHES, Claim, claims_of, frame_matches
from allennlp_srl_tc.entailment import rewrites, swaps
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
from allennlp_srl_tc.tagging.segments import segments
from allennlp_srl_tc.tagging.tagger import RoleTagger
from srl_tc.files.errors import error_at, located, require_any
from srl_tc.files.lines import read_filled_lines
from srl_tc.files.models import CONFIG_NAME
from srl_tc.files.paths import PathLike

Example = tuple[str, str, str]
Words = tuple[str, ...]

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
    rewritten_pairs : How many pairs to add that are rewritten from the training data's sentences,
        by their frames: turned passive, swapped, or taken out of a condition or a belief.
    rewritten_from : Text files whose sentences are rewritten too, since captions have no "if".
    frame_matches : Whether to add the field that the model's option of this name needs.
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
        rewritten_pairs: int = 0,
        rewritten_from: list[str] | None = None,
        frame_matches: bool = False,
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
        if rewritten_pairs and not set(LABELS) <= set(self._labels):
            raise ConfigurationError(
                f"rewritten_pairs have SNLI's labels; set it to 0 for the labels {self._labels}."
            )
        self._rewritten_pairs, self._rewritten_from = rewritten_pairs, rewritten_from or []
        self._frame_matches = frame_matches
        self._combined = combine_input_fields
        if combine_input_fields is None:
            self._combined = _model_type(self.serialization_dir) == "basic_classifier"
        if frame_matches and self._combined:
            raise ConfigurationError("frame_matches needs the two texts in separate fields.")
        self.watch_tokenizers()

    @overrides
    def for_evaluation(self) -> "SrlSnliReader":
        reader = copy.copy(self)
        reader._swapped_pairs = reader._rewritten_pairs = 0
        return reader

    @overrides
    def read_untagged(self, file_path: Any) -> Iterable[Instance]:
        generated = itertools.islice(swaps.swapped_pairs(swaps.TRAINING), self._swapped_pairs)
        examples = itertools.chain(
            self._with_rewritten(
                require_any(self._examples(file_path), file_path, "labeled pairs")
            ),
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

    @overrides
    def tag(self, instances: list[Instance], for_data_set: bool = False) -> list[Instance]:
        super().tag(instances, for_data_set)
        if self._frame_matches:
            rows = self._matches(instances, for_data_set)
            for instance, row in zip(instances, rows, strict=True):
                instance.add_field("frame_matches", TensorField(row))
        return instances

    def _matches(self, instances: list[Instance], for_data_set: bool) -> torch.Tensor:
        """Without roles they are zero, so that a baseline is the same model."""
        if not isinstance(self._tagger, RoleTagger) or not instances:
            return torch.zeros(len(instances), FRAME_MATCHES)
        texts = [self._words(instance[side]) for instance in instances for side in _SIDES]
        claims = self._claims([*dict.fromkeys(texts)], for_data_set)
        pairs = zip(texts[::2], texts[1::2], strict=True)
        return torch.tensor([frame_matches(claims[p], p, claims[h]) for p, h in pairs]).float()

    def _words(self, field: Any) -> Words:
        parts = segments(field.tokens, self._transformer_tokenizer)
        return tuple(word for part in parts for word in part.words)

    def _claims(self, texts: list[Words], for_data_set: bool) -> dict[Words, list[Claim]]:
        found = self.role_tagger.sentences(texts, for_data_set)
        return {
            text: [claim for sentence in sentences for claim in claims_of(*sentence)]
            for text, sentences in zip(texts, found, strict=True)
        }

    def _with_rewritten(self, examples: Iterable[Example]) -> Iterator[Example]:
        """Every worker derives the same pairs, and then takes its share."""
        texts: dict[str, None] = {}
        for example in examples:
            if len(texts) < self._rewritten_pairs:
                texts[example[0]] = None
            yield example
        if self._rewritten_pairs:
            lines = (line for file in self._rewritten_from for _, line in read_filled_lines(file))
            sentences = rewrites.sentences_to_rewrite(texts, lines, self._rewritten_pairs)
            claims = self._claims(sentences, for_data_set=True).values()
            pairs = itertools.chain.from_iterable(map(rewrites.rewritten_pairs, claims))
            yield from (pair[:3] for pair in rewrites.balanced(pairs, self._rewritten_pairs))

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

    def _examples(self, path: PathLike) -> Iterator[Example]:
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
