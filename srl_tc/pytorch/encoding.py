"""Role ids beside the pieces of a Hugging Face tokenizer, and batches of them."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from srl_tc.files.errors import InputError
from srl_tc.files.models import fingerprint_of
from srl_tc.files.paths import DEFAULT_LABELER, PathLike, local_path
from srl_tc.frames.frame import VERB, Frame, check_kinds, choose_layers, project, spans_to_tags
from srl_tc.frames.requests import whole_text
from srl_tc.jobs.code_version import package_digest
from srl_tc.jobs.memo import Memo
from srl_tc.labeler.labeler import Labeler
from srl_tc.pytorch.tags import OTHER_ROLE, PADDING_ID, ROLE_TAGS, ROLES

ROLE_IDS = "role_ids"
_TAG_IDS = {tag: number for number, tag in enumerate(ROLE_TAGS)}
_KNOWN_ROLES = frozenset(ROLES)
# Kept out of the encoder, which `datasets` pickles to find its cache and to start its workers.
_labelers: Memo[tuple[Any, Any], Labeler] = Memo(lambda names: Labeler.load(*names), limit=4)


class RoleEncoder:
    """Calls a fast tokenizer, and adds `role_ids`: each piece's tag, as a place in `ROLE_TAGS`.

    A word's first piece has its `B-` tag and the others `I-`. Special tokens have `O`, and padding
    has 0. The whole text is labeled, so truncation changes no piece's role.

    ```python
    encode = RoleEncoder(AutoTokenizer.from_pretrained("bert-base-uncased"))
    data = data.map(lambda rows: encode(rows["premise"], rows["hypothesis"]), batched=True)
    ```

    # Parameters

    labeler, device : As in `Labeler.load`.
    kinds : The kinds of predicate whose frames compete.
    max_frames : How many frames of each sentence to keep, longest first. Above 1, each piece has
        a list of that many ids.
    """

    def __init__(
        self,
        tokenizer: Any,
        labeler: PathLike | None = None,
        device: str | int = "auto",
        kinds: Iterable[str] = (VERB,),
        max_frames: int = 1,
    ) -> None:
        if not getattr(tokenizer, "is_fast", False):
            raise InputError("expected a fast tokenizer, since only those give offsets")
        if max_frames < 1:
            raise InputError(f"expected max_frames to be at least 1, got {max_frames}")
        self._tokenizer, self._names = tokenizer, (labeler, device)
        self._kinds, self._max_frames = sorted(check_kinds(kinds)), max_frames
        # With this in its pickle, `datasets` reuses no ids of another labeler or release.
        self.version = fingerprint_of(local_path(labeler or DEFAULT_LABELER)), package_digest()

    def __call__(self, text: Any, text_pair: Any = None, **options: Any) -> Any:
        """Takes a string or a list of them, and the tokenizer's options, such as `truncation`."""
        if options.get("is_split_into_words"):
            raise InputError("expected whole texts; join the words with spaces")
        tensor_type = options.pop("return_tensors", None)
        is_single = isinstance(text, str)
        sides = [
            [side] if is_single else list(side) for side in (text, text_pair) if side is not None
        ]
        encoded = self._tokenizer(*sides, **options)
        found = [self._frames(side) for side in sides]
        # With overflowing tokens, a text has several rows.
        owners = encoded.get("overflow_to_sample_mapping", range(len(sides[0])))
        encoded[ROLE_IDS] = [
            self._ids(pieces, [side[owner] for side in found])
            for pieces, owner in zip(encoded.encodings, owners, strict=True)
        ]
        if is_single and tensor_type is None and not options.get("return_overflowing_tokens"):
            encoded.data = {key: rows[0] for key, rows in encoded.items()}
        return encoded.convert_to_tensors(tensor_type)

    def _frames(self, texts: Sequence[str]) -> list[tuple[list[int], list[list[Frame]]]]:
        """For each text, where its words end, and its layers of frames."""
        requests = [whole_text(text) for text in texts]
        return [
            (
                [end for _, end in request.offsets],
                choose_layers(frames, request.sentences, self._kinds, self._max_frames),
            )
            for request, frames in zip(
                requests, _labelers[self._names].frames(requests), strict=True
            )
        ]

    def _ids(self, pieces: Any, sides: Sequence[tuple[list[int], list[list[Frame]]]]) -> list[Any]:
        plain = [_TAG_IDS["O"] if real else PADDING_ID for real in pieces.attention_mask]
        columns = [list(plain) for _ in range(self._max_frames)]
        # Older releases of `tokenizers` do not move the sequence ids when they pad on the left.
        in_text = [place for place, special in enumerate(pieces.special_tokens_mask) if not special]
        offsets, numbers = pieces.offsets, [n for n in pieces.sequence_ids if n is not None]
        for side, (word_ends, layers) in enumerate(sides):
            places = [place for place, n in zip(in_text, numbers, strict=True) if n == side]
            # A piece may start with the space before its word.
            owners = [bisect_right(word_ends, offsets[place][0]) for place in places]
            for column, frames in zip(columns, layers, strict=True):
                spans = project((span for frame in frames for span in frame.spans), owners)
                known = [(r if r in _KNOWN_ROLES else OTHER_ROLE, a, b) for r, a, b in spans]
                for place, tag in zip(places, spans_to_tags(known, len(places)), strict=True):
                    column[place] = _TAG_IDS[tag]
        return columns[0] if self._max_frames == 1 else [*map(list, zip(*columns, strict=True))]


class RoleCollator:
    """Pads a list of encoded examples into a batch of tensors, `role_ids` included.

    As in Hugging Face's own collator, `label` becomes `labels`. Columns of strings are left out.

    ```python
    DataLoader(data, batch_size=32, collate_fn=RoleCollator(tokenizer))
    ```
    """

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer

    def __call__(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, Tensor]:
        others = [
            {
                "labels" if key == "label" else key: value
                for key, value in example.items()
                if key != ROLE_IDS and not isinstance(value, str)
            }
            for example in examples
        ]
        batch = dict(self._tokenizer.pad(others, return_tensors="pt"))
        rows = [torch.as_tensor(example[ROLE_IDS], dtype=torch.long) for example in examples]
        width = batch["input_ids"].size(1)
        batch[ROLE_IDS] = torch.full((len(rows), width, *rows[0].shape[1:]), PADDING_ID)
        for padded, row in zip(batch[ROLE_IDS], rows, strict=True):
            start = width - len(row) if self._tokenizer.padding_side == "left" else 0
            padded[start : start + len(row)] = row
        return batch
