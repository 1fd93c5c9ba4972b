"""Sentences per second, raw text to JSON, beside the stock `srl_bert` predictor in one run."""

import argparse
import json
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

import torch
from allennlp.common.util import lazy_groups_of
from allennlp.data import Vocabulary
from allennlp_models.structured_prediction import SemanticRoleLabelerPredictor, SrlBert, SrlReader
from transformers import AutoConfig, BertModel

from allennlp_srl_tc import Labeler
from benchmarks import texts
from srl_tc.frames.frame import bio_tags

Job = Callable[[Sequence[str]], object]

STOCK_BATCH = 32


def stock_predictor(bert: str, labeler: Labeler) -> SemanticRoleLabelerPredictor:
    """Untrained, since its time depends on spaCy's verbs and not on its weights."""
    vocab = Vocabulary()
    vocab.add_tokens_to_namespace(bio_tags(labeler.engine.roles), "labels")
    model = SrlBert(vocab, BertModel(AutoConfig.from_pretrained(bert)))
    reader = SrlReader(bert_model_name=bert)
    return SemanticRoleLabelerPredictor(model.to(labeler.engine.device), reader)


def rate(job: Job, sentences: Sequence[str]) -> float:
    texts.forget_words()
    start = time.perf_counter()
    job(sentences)
    return len(sentences) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--snli", required=True, help="an SNLI file, for its captions")
    parser.add_argument("--squad", required=True, help="a SQuAD file, for its Wikipedia text")
    parser.add_argument("--labeler")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--bert", default="google-bert/bert-base-uncased")
    parser.add_argument("--sentences", type=int, default=3000, help="for our labeler")
    parser.add_argument("--stock-sentences", type=int, default=256, help="a sample of the same")
    parser.add_argument("--single-sentences", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()

    labeler = Labeler.load(args.labeler, args.device)
    stock = stock_predictor(args.bert, labeler)

    def ours(label: Callable[[Sequence[str]], list[Any]]) -> Job:
        def job(sentences: Sequence[str]) -> object:
            return [json.dumps(record) for record in label(sentences)]

        return job

    def stock_batches(sentences: Sequence[str]) -> object:
        inputs = [{"sentence": text} for text in sorted(sentences, key=len)]
        batches = map(stock.predict_batch_json, lazy_groups_of(inputs, STOCK_BATCH))
        return [json.dumps(record) for batch in batches for record in batch]

    modes: dict[str, tuple[Job, int, Job, int]] = {
        "batched": (ours(labeler.label), args.sentences, stock_batches, args.stock_sentences),
        "one at a time": (
            ours(lambda sentences: [labeler.label([text])[0] for text in sentences]),
            args.single_sentences,
            lambda sentences: [json.dumps(stock.predict(text)) for text in sentences],
            args.single_sentences,
        ),
    }
    print(f"{labeler.engine.device}, {torch.get_num_threads()} threads; medians of {args.repeats}")
    print("| Text | Mode | Ours | Stock | Ratio (range) |\n| --- | --- | --- | --- | --- |")
    corpora = {"captions": texts.captions(args.snli), "Wikipedia": texts.wikipedia(args.squad)}
    for name, sentences in corpora.items():
        for mode, (our_job, our_count, stock_job, stock_count) in modes.items():
            our_job(sentences[-8:])
            stock_job(sentences[-8:])
            runs = [
                (rate(our_job, sentences[:our_count]), rate(stock_job, sentences[:stock_count]))
                for _ in range(args.repeats)
            ]
            our_rate, stock_rate = map(statistics.median, zip(*runs, strict=True))
            ratios = [first / second for first, second in runs]
            print(
                f"| {name} | {mode} | {our_rate:,.0f} | {stock_rate:.1f} | "
                f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f}) |",
                flush=True,
            )


if __name__ == "__main__":
    main()
