"""Starts a model from one trained on another corpus, whose vocabulary may differ."""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from allennlp_srl_tc.fes.indexing import WORDS
from allennlp_srl_tc.fes.network import EventNetwork


@torch.no_grad()
def copy_weights(
    old: EventNetwork, old_vocab: Vocabulary, new: EventNetwork, new_vocab: Vocabulary
) -> None:
    """Matches frames, events and words by name. Those that are new keep their initial weights."""
    old_names, new_names = _row_names(old, old_vocab), _row_names(new, new_vocab)
    old_weights, new_weights = dict(old.named_parameters()), dict(new.named_parameters())
    shapes = [
        {key: weight.shape[key in new_names :] for key, weight in weights.items()}
        for weights in (old_weights, new_weights)
    ]
    if shapes[0] != shapes[1]:
        differing = sorted({key for key, _ in shapes[0].items() ^ shapes[1].items()})
        raise ConfigurationError(f"The pretrained model has other settings: {differing} differ.")
    for key, weight in new_weights.items():
        if key in new_names:
            rows = {name: row for row, name in enumerate(old_names[key])}
            shared = [row for row, name in enumerate(new_names[key]) if name in rows]
            weight[shared] = old_weights[key][[rows[new_names[key][row]] for row in shared]]
        else:
            weight.copy_(old_weights[key])
    new.usual_contexts.copy_(old.usual_contexts)


def _row_names(network: EventNetwork, vocab: Vocabulary) -> dict[str, list[str]]:
    """For each weight whose rows depend on the vocabulary, what each row stands for."""
    space = network.space
    words = [vocab.get_token_from_index(n, WORDS) for n in range(vocab.get_vocab_size(WORDS))]
    return {
        **dict.fromkeys(
            ["inputs.frames", "softmax.targets.frames", "softmax.frame_bias"], space.names
        ),
        **dict.fromkeys(["word_vectors", "word_softmax.weight", "word_softmax.bias"], words),
        "softmax.pair_bias": [repr(space.event(key)) for key in space.pairs.tolist()],
    }
