"""AllenNLP's ELMo, made repeatable and self-contained."""

from typing import Any

from allennlp.modules import Elmo, TokenEmbedder
from overrides import overrides
from torch import Tensor

from allennlp_srl_tc.archives.carried import carried_file


@TokenEmbedder.register("elmo_words")
class ElmoWords(TokenEmbedder):
    """ELMo for the `elmo_characters` indexer. The archive carries its two files.

    The stock embedder keeps its LSTMs' state from one batch to the next, so that an answer depends
    on what was asked before. This one starts afresh.

    ```jsonnet
    elmo: { type: 'elmo_words', options_file: 'options.json', weight_file: 'weights.hdf5' }
    ```

    Registered as a `TokenEmbedder` with name "elmo_words".

    # Parameters

    second_mix : Whether to learn another mix of ELMo's layers, which `srl_bidaf` joins to the
        output of its first encoder.
    """

    def __init__(
        self,
        options_file: str,
        weight_file: str,
        dropout: float = 0.0,
        second_mix: bool = False,
        serialization_dir: str | None = None,
    ) -> None:
        super().__init__()
        self.second_mix = second_mix
        options, weights = (
            carried_file(name, serialization_dir) for name in (options_file, weight_file)
        )
        self._elmo: Any = Elmo(str(options), str(weights), 1 + second_mix, dropout=dropout)

    @overrides
    def get_output_dim(self) -> int:
        return self._elmo.get_output_dim()

    def mixes(self, elmo_tokens: Tensor) -> list[Tensor]:
        self._elmo._elmo_lstm._elmo_lstm.reset_states()
        return self._elmo(elmo_tokens)["elmo_representations"]

    @overrides(check_signature=False)
    def forward(self, elmo_tokens: Tensor, vectors: Tensor | None = None) -> Tensor:
        """`vectors` are the first of the `mixes`, if the model has already asked for those."""
        return self.mixes(elmo_tokens)[0] if vectors is None else vectors
