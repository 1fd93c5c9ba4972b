"""Trains other role heads and losses over the bundled labeler's word vectors, which stay fixed."""

import argparse
import random
import time

import torch
from allennlp.common import Params
from allennlp.models import load_archive
from allennlp.modules import Seq2SeqEncoder
from allennlp.modules.conditional_random_field import ConditionalRandomField
from allennlp.modules.seq2seq_encoders import PytorchTransformer
from torch.nn.functional import cross_entropy, one_hot

from allennlp_srl_tc.labeling.corpus import read_corpus
from allennlp_srl_tc.labeling.frames import AUXILIARY, Frame
from allennlp_srl_tc.labeling.loading import BUNDLED_ARCHIVE
from allennlp_srl_tc.labeling.network import RoleStage
from allennlp_srl_tc.labeling.wordpieces import collate
from allennlp_srl_tc.runtime.streams import length_batches
from benchmarks.labeler_accuracy import score


def lstm(layers=2, hidden=96):
    params = {"input_size": 128, "hidden_size": hidden, "num_layers": layers, "bidirectional": True}
    return Seq2SeqEncoder.from_params(Params(params | {"type": "padded_lstm"}))


HEADS = {
    "bundled shape": lstm,
    "crf": lstm,
    "one layer": lambda: lstm(layers=1),
    "wide": lambda: lstm(hidden=192),
    "attention": lambda: PytorchTransformer(128, 2, 256, 4),
}


@torch.no_grad()
def encoded_batches(model, path):
    """The role stage's inputs, with the gold frames and their tags."""
    sentences = list(read_corpus(path))
    for numbers in length_batches([len(sentence.words) for sentence in sentences], 256):
        batch = [sentences[number] for number in numbers]
        found = [(row, f) for row, s in enumerate(batch) for f in s.frames if f.kind != AUXILIARY]
        if found:
            inputs = collate([model.wordpieces.split(sentence.words) for sentence in batch])
            states, mask = model.pipeline().words(*inputs)[0], torch.as_tensor(inputs.word_mask)
            rows, frames = zip(*found, strict=True)
            located = torch.tensor(rows), torch.tensor([frame.predicate for frame in frames])
            tags = model.tag_set.encode([frame.spans for frame in frames], mask.size(1))
            yield (states, mask, *located), mask[located[0]], torch.as_tensor(tags), frames


def train(head, crf, batches, epochs):
    parameters = [*head.parameters(), *(crf.parameters() if crf else ())]
    optimizer = torch.optim.AdamW(parameters, fused=True)
    steps = [batch for _ in range(epochs) for batch in random.sample(batches, len(batches))]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, len(steps), pct_start=0.05)
    for inputs, mask, tags, _ in steps:
        [scores] = head(*inputs)
        if crf:
            loss = -crf(scores, tags, mask)
        else:
            loss = cross_entropy(scores[mask], tags[mask], reduction="sum")
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 2)
        optimizer.step()
        schedule.step()


def span_f1(head, crf, batches, tag_set):
    """Through the labeler's decoder, which gets a CRF's marginals."""
    predicted, gold = [], []
    for inputs, mask, tags, frames in batches:
        scores = head.eval()(*inputs)[0].detach().requires_grad_()
        if crf:
            # The log-likelihood's gradient is the given tags less the marginals.
            [gradient] = torch.autograd.grad(crf(scores, tags, mask), scores)
            scores = (one_hot(tags, scores.size(2)) - gradient).clamp_min(1e-7).log()
        predicates = inputs[3].numpy()
        spans = tag_set.decode(scores.detach().numpy(), mask.numpy(), predicates)
        predicted += [[Frame(*frame)] for frame in zip(predicates.tolist(), spans, strict=True)]
        gold += [[frame] for frame in frames]
    return score(predicted, gold)["span_f1"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("dev")
    parser.add_argument("--heads", nargs="+", choices=HEADS, default=HEADS)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    model = load_archive(BUNDLED_ARCHIVE).model.eval()
    training, dev = (list(encoded_batches(model, path)) for path in (args.train, args.dev))
    tags = model.tag_set.tags
    print("as bundled", span_f1(model.roles, None, dev, model.tag_set), flush=True)
    for name in args.heads:
        random.seed(args.seed)
        torch.manual_seed(args.seed)
        head = RoleStage(model.words.width, HEADS[name](), len(tags), dropout=0.1)
        crf = ConditionalRandomField(len(tags)) if name == "crf" else None
        start = time.process_time()
        train(head, crf, training, args.epochs)
        seconds = round(time.process_time() - start)
        print(name, span_f1(head, crf, dev, model.tag_set), f"{seconds} CPU seconds", flush=True)


if __name__ == "__main__":
    main()
