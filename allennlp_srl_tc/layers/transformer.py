"""A pretrained transformer's vector for each word, of one text or of two read together."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

import numpy
import torch
from allennlp.data import TextFieldTensors
from allennlp.modules import TokenEmbedder
from overrides import overrides
from torch import Tensor

from allennlp_srl_tc.layers.adapters import Adapters
from allennlp_srl_tc.layers.backbone import Backbone
from allennlp_srl_tc.layers.pair_embedding import Embedders, PairEmbedder
from allennlp_srl_tc.layers.precision import bfloat16_if
from allennlp_srl_tc.layers.published_encoder import PublishedEncoder
from srl_tc.jobs.streams import length_batches
from srl_tc.labeler.wordpieces import pad
from srl_tc.text.sentences import Window, windows

# Small batches of like lengths waste little on padding, and stay in a core's cache.
_PIECES_PER_BATCH = {"cpu": 1024, "cuda": 32768}


class _Sequence(NamedTuple):
    """One input of the transformer: a window of each text of a row, and where each begins."""

    row: int
    windows: Sequence[Window]
    starts: list[int]
    ids: list[int]
    types: list[int]


@TokenEmbedder.register("transformer_words")
class TransformerWords(PairEmbedder):
    """The last layer's vector of each word's first piece. Long texts go in overlapping windows.

    The archive carries the transformer, so it loads without a network. A model can have one.

    ```jsonnet
    tokens: { type: 'transformer_words', pretrained_file: 'bert-base-uncased' }
    ```

    Registered as a `TokenEmbedder` with name "transformer_words".

    # Parameters

    pretrained_file : The transformer's name on the hub, or its folder.
    changes : Settings of the transformer to replace, such as its dropout.
    together : Whether `srl_esim` and `srl_bidaf` give it their two texts as one input.
    adapters, published : As for a labeler's `Backbone`.
    """

    def __init__(
        self,
        pretrained_file: str | None = None,
        changes: dict[str, Any] | None = None,
        together: bool = True,
        serialization_dir: str | None = None,
        adapters: Optional[Adapters] = None,
        published: Optional[PublishedEncoder] = None,
    ) -> None:
        super().__init__()
        backbone = Backbone(
            pretrained_file,
            changes,
            True,
            serialization_dir,
            "sdpa",
            adapters=adapters,
            published=published,
        )
        self.transformer = backbone.transformer
        self.together = together
        self._max_pieces = backbone.max_pieces
        self._templates = {count: backbone.wordpieces.template(count) for count in (1, 2)}

    @overrides
    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    @overrides(check_signature=False)
    def forward(
        self, piece_ids: Tensor, word_ends: Tensor, mask: Tensor, vectors: Tensor | None = None
    ) -> Tensor:
        """`vectors` are those that `embed_pair` has already worked out."""
        if vectors is not None:
            return vectors
        return self.encode([{"piece_ids": piece_ids, "word_ends": word_ends, "mask": mask}])[0]

    @overrides
    def encode_pair(
        self, name: str, texts: Sequence[TextFieldTensors], embedders: Embedders
    ) -> list[Tensor] | None:
        return self.encode([text[name] for text in texts]) if self.together else None

    def encode(self, texts: Sequence[dict[str, Tensor]]) -> list[Tensor]:
        """For each of one or two indexed texts, vectors of shape (rows, words, width)."""
        ends = [text["word_ends"].cpu().numpy() for text in texts]
        ids = [text["piece_ids"].tolist() for text in texts]
        sequences = [
            sequence
            for row in range(len(ends[0]))
            for sequence in self._sequences(
                row, [i[row][: e[row].max(initial=0)] for i, e in zip(ids, ends, strict=True)]
            )
        ]
        device = texts[0]["piece_ids"].device
        # Where each piece's vector lies among all outputs. The spare column serves the padding.
        places = [numpy.zeros((len(rows), len(rows[0]) + 1), numpy.int64) for rows in ids]
        outputs = []
        done = 0
        for batch in length_batches(
            [len(s.ids) for s in sequences], _PIECES_PER_BATCH[device.type]
        ):
            output = self._run([sequences[number] for number in batch], device)
            for row, chosen, starts, _, _ in (sequences[number] for number in batch):
                for place, (first, _, owned), start in zip(places, chosen, starts, strict=True):
                    place[row, owned.start : owned.stop] = numpy.add(owned, done + start - first)
                done += output.size(1)
            outputs.append(output.flatten(0, 1))
        pieces = torch.cat(outputs)
        vectors = []
        for text, place, word_ends in zip(texts, places, ends, strict=True):
            first_pieces = numpy.pad(word_ends, ((0, 0), (1, 0)))[:, :-1]
            picked = torch.as_tensor(numpy.take_along_axis(place, first_pieces, 1), device=device)
            vectors.append(torch.nn.functional.embedding(picked, pieces) * text["mask"][:, :, None])
        return vectors

    def _sequences(self, row: int, texts: list[list[int]]) -> list[_Sequence]:
        template = self._templates[len(texts)]
        room = self._max_pieces - (len(template) - len(texts))
        sequences = []
        for chosen in _window_sets([len(text) for text in texts], room):
            sequence = _Sequence(row, chosen, [], [], [])
            parts = (text[w.start : w.end] for text, w in zip(texts, chosen, strict=True))
            for special, type_id in template:
                if special is None:
                    sequence.starts.append(len(sequence.ids))
                part = next(parts) if special is None else [special]
                sequence.ids.extend(part)
                sequence.types.extend([type_id] * len(part))
            sequences.append(sequence)
        return sequences

    def _run(self, sequences: list[_Sequence], device: torch.device) -> Tensor:
        ids, mask = pad([sequence.ids for sequence in sequences])
        arrays = {"input_ids": ids, "attention_mask": mask.astype(numpy.int64)}
        if getattr(self.transformer.config, "type_vocab_size", 0) > 1:
            arrays["token_type_ids"] = pad([sequence.types for sequence in sequences])[0]
        inputs = {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}
        # On a CPU, the model's `mixed_precision` decides.
        with bfloat16_if(self.training and device.type == "cuda", device):
            return self.transformer(**inputs)[0].float()


def _window_sets(lengths: list[int], room: int) -> list[list[Window]]:
    """Each window of each text, beside the other text's first, so that cost grows linearly."""
    if len(lengths) == 1:
        return [[window] for window in windows(lengths[0], room)]
    first_size = min(lengths[0], max(room // 2, room - lengths[1]))
    first, second = windows(lengths[0], first_size), windows(lengths[1], room - first_size)
    first_beside, second_beside = (w[0]._replace(owned=range(0)) for w in (first, second))
    return [
        [first[0], second[0]],
        *map(list, itertools.product([first_beside], second[1:])),
        *map(list, itertools.product(first[1:], [second_beside])),
    ]
