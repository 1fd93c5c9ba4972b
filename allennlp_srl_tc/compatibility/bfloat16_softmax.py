"""AllenNLP's masked softmax refuses bfloat16."""

import torch
from allennlp.nn import util

_stock_tiny_value = util.tiny_value_of_dtype


def _tiny_value_of_dtype(dtype: torch.dtype) -> float:
    # bfloat16 has the exponent range of float32.
    return _stock_tiny_value(torch.float32 if dtype == torch.bfloat16 else dtype)


util.tiny_value_of_dtype = _tiny_value_of_dtype
