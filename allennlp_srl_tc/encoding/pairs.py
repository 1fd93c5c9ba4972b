"""Word vectors that depend on both texts of a pair."""

from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors
from allennlp.modules import TextFieldEmbedder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from torch import Tensor

from allennlp_srl_tc.alignment.embedder import WordAlignment
from allennlp_srl_tc.encoding.transformer import TransformerWords


def embed_pair(
    embedder: TextFieldEmbedder, first: TextFieldTensors, second: TextFieldTensors
) -> tuple[TextFieldTensors, TextFieldTensors]:
    """The two texts, with the `vectors` of the token embedders that read them together."""
    texts = dict(first), dict(second)
    modules = getattr(embedder, "_token_embedders", {})

    def keep(name: str, encoded: list[Tensor]) -> None:
        for text, vectors in zip(texts, encoded, strict=True):
            text[name] = text[name] | {"vectors": vectors}

    for name, module in modules.items():
        if isinstance(module, TransformerWords) and module.together:
            keep(name, module.encode([text[name] for text in texts]))
    for name, module in modules.items():
        if isinstance(module, WordAlignment):
            if module.words not in modules:
                raise ConfigurationError(f"Expected word_alignment's words among {[*modules]}.")
            words = BasicTextFieldEmbedder({module.words: modules[module.words]})
            vectors = [words({module.words: text[module.words]}) for text in texts]
            keep(name, module.encode([text[name]["keys"] for text in texts], vectors))
    return texts
