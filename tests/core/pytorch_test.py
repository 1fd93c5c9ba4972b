import pickle
import runpy

import datasets
import pytest
import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

from srl_tc.frames.frame import bio_tags
from srl_tc.pytorch.embedding import RoleEmbedding
from srl_tc.pytorch.encoding import RoleCollator, RoleEncoder
from srl_tc.pytorch.tags import ROLE_TAGS
from tests import ROOT

TEXT = "Ida painted the fence."


@pytest.fixture
def tokenizer(tiny_bert):
    return transformers.AutoTokenizer.from_pretrained(tiny_bert)


def tags(ids):
    return " ".join(ROLE_TAGS[number] for number in ids)


def test_each_piece_of_a_pair_has_its_words_role(tokenizer):
    encoded = RoleEncoder(tokenizer)(TEXT, "Leo sang", padding="max_length", max_length=12)
    assert encoded.tokens()[:4] == ["[CLS]", "ida", "paint", "##ed"]
    assert tags(encoded["role_ids"]) == "O B-ARG0 B-V I-V B-ARG1 I-ARG1 O O B-ARG0 B-V O [PAD]"


def test_pieces_that_start_with_a_space(tmp_path):
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator([TEXT] * 2, special_tokens=["<s>", "<pad>", "</s>", "<unk>"])
    tokenizer = transformers.GPT2TokenizerFast(*pieces.save_model(str(tmp_path)))
    assert tags(RoleEncoder(tokenizer)(TEXT)["role_ids"]) == "B-ARG0 B-V B-ARG1 I-ARG1 O"


def test_truncation_and_overflow_keep_the_roles_of_the_whole_text(tokenizer):
    options = {"truncation": True, "max_length": 5, "return_overflowing_tokens": True}
    rows = RoleEncoder(tokenizer)(["Leo sang", TEXT], **options)["role_ids"]
    assert [*map(tags, rows)] == ["O B-ARG0 B-V O", "O B-ARG0 B-V I-V O", "O B-ARG1 I-ARG1 O O"]


@pytest.mark.parametrize("side, frames", [("right", 1), ("left", 2)])
def test_mapped_examples_collate_to_what_one_call_gives(tokenizer, side, frames):
    tokenizer.padding_side = side
    encode = RoleEncoder(tokenizer, max_frames=frames)
    texts = [TEXT, "", "The man who sang did not stay."]
    data = datasets.Dataset.from_dict({"text": texts, "label": [0, 1, 0]})
    data = data.map(lambda rows: encode(rows["text"]), batched=True)
    batch = RoleCollator(tokenizer)(list(data))
    whole = encode(texts, padding=True, return_tensors="pt")
    assert torch.equal(batch["role_ids"], whole["role_ids"]) and batch["labels"].tolist() == [
        0,
        1,
        0,
    ]
    assert RoleEmbedding(7, frames)(batch["role_ids"]).shape == (*batch["input_ids"].shape, 7)
    assert len(pickle.dumps(encode)) < 100_000


def test_the_list_of_tags_is_fixed_and_has_those_of_the_labeler(labeler):
    assert set(bio_tags(labeler.engine.roles)) < set(ROLE_TAGS)
    assert (len(ROLE_TAGS), tags([0, 1, 2, 3, -1])) == (190, "[PAD] O B-V B-ARG0 I-OTHER")


def test_the_example_learns_who_did_it(tiny_bert, tmp_path):
    example = runpy.run_path(str(ROOT / "examples" / "fine_tune.py"))
    table = tmp_path / "train.tsv"
    table.write_text("label\ttext\n" + (ROOT / "examples" / "complaints" / "train.tsv").read_text())
    options = ["--model", str(tiny_bert), "--epochs", "40", "--learning-rate", "0.003"]
    assert example["main"]([str(table), str(table), *options]) == 1
