"""Mends for what would crash or corrupt in AllenNLP 2.10.1, one to a file.

Importing this folder applies them. The installed package stays as it is.
"""

from allennlp_srl_tc.compatibility import (  # noqa: F401
    bfloat16_softmax,
    boolean_buffers,
    checkpointer,
    frozen_weights,
    moving_average,
    numpy_scalars,
    plateau_scheduler,
    transformer_tokenizer,
    worker_signals,
)
