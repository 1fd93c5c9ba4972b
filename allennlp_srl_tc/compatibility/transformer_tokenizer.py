"""AllenNLP builds tokenizers with an argument that transformers refuses."""

from typing import Any

from allennlp.common import cached_transformers

_stock_get_tokenizer = cached_transformers.get_tokenizer


def _get_tokenizer(model_name: str, **kwargs: Any) -> Any:
    # transformers refuses this constructor argument; AllenNLP repeats it on every call anyway.
    kwargs.pop("add_special_tokens", None)
    return _stock_get_tokenizer(model_name, **kwargs)


cached_transformers.get_tokenizer = _get_tokenizer
