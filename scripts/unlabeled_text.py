"""Text for the teacher to label: training text of SNLI and SQuAD, and GPT-2's continuations."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from allennlp_srl_tc.entailment.pairs import pair_of, read_rows
from allennlp_srl_tc.labeling.corpus import read_corpus
from allennlp_srl_tc.runtime.devices import resolve_device

GENERATOR = "openai-community/gpt2"
_PROMPT_PIECES = 28
_NEW_PIECES = 80
_BATCH_SIZE = {"cpu": 32, "cuda": 3072}
_UP_TO_LAST_SENTENCE = re.compile(r".*(?:[.!?][\"”]?(?=\s)|\n)", re.DOTALL)


def snli_sentences(files: Sequence[str]) -> list[str]:
    texts = (text for file in files for _, row in read_rows(file) for text in pair_of(row))
    return list(dict.fromkeys(texts))


def squad_texts(files: Sequence[str]) -> tuple[list[str], list[str]]:
    """Passages and questions."""
    articles = [
        article for file in files for article in json.loads(Path(file).read_bytes())["data"]
    ]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    return (
        [paragraph["context"] for paragraph in paragraphs],
        [entry["question"] for paragraph in paragraphs for entry in paragraph["qas"]],
    )


def prompts(gold: str, passages: list[str], captions: list[str], count: int) -> list[str]:
    """Openings that lead GPT-2 into web text, encyclopedia prose, captions and further genres."""
    draw = random.Random(0)
    web = [
        re.sub(r" (?=[.,!?;:)%]|n't|'[a-z]{1,2}\b)|(?<=[($]) ", "", " ".join(sentence.words))
        for sentence in read_corpus(gold)
    ]
    genres = Path(__file__).with_name("prompts.txt").read_text().splitlines()
    sources = [
        [f"{first} {second}" for first, second in zip(web, web[1:], strict=False)],
        [prompt.replace("\\n", "\n") for prompt in genres],
        passages,
        [" ".join(draw.sample(captions, 2)) for _ in captions],
    ]
    chosen = draw.choices(sources, weights=[45, 32, 20, 3], k=count)
    return [draw.choice(source)[-200:] for source in chosen]


def continuations(openings: Sequence[str]) -> Iterator[str]:
    """Samples what follows each opening, up to its last whole sentence."""
    device = resolve_device()
    tokenizer = AutoTokenizer.from_pretrained(
        GENERATOR, padding_side="left", truncation_side="left"
    )
    tokenizer.pad_token = tokenizer.eos_token
    model = AutoModelForCausalLM.from_pretrained(GENERATOR, attn_implementation="eager").to(device)
    if device.type == "cuda":
        model.half()
    torch.manual_seed(0)
    for start in range(0, len(openings), _BATCH_SIZE[device.type]):
        batch = list(openings[start : start + _BATCH_SIZE[device.type]])
        inputs = tokenizer(
            batch, padding=True, truncation=True, max_length=_PROMPT_PIECES, return_tensors="pt"
        ).to(device)
        sampled = model.generate(
            **inputs,
            do_sample=True,
            top_k=100,
            temperature=0.9,
            max_new_tokens=_NEW_PIECES,
            pad_token_id=tokenizer.eos_token_id,
        )
        new_pieces = sampled[:, inputs["input_ids"].size(1) :].tolist()
        for text in tokenizer.backend_tokenizer.decode_batch(new_pieces):
            if whole := _UP_TO_LAST_SENTENCE.match(text):
                yield whole[0]
