from dataclasses import replace

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from allennlp_srl_tc import PropBankReader
from allennlp_srl_tc.labeling.model import open_class_loss
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import KINDS, Annotated, Frame
from tests import CONFIGS, CONLL, train, write_json_lines

WORDS = "Ida is sure that Leo sang when her decision to leave the town came".split()


def record(*predicates, **keys):
    def verb(index, kind="verb"):
        tags = ["B-V" if n == index else "O" for n in range(len(WORDS))]
        return {"index": index, "kind": kind, "tags": tags}

    return {"words": WORDS, "verbs": [verb(*entry) for entry in predicates]} | keys


@pytest.mark.parametrize(
    "line, kinds, unannotated",
    [
        (record([5]), [], []),
        (record([5], [10], [13]), ["verb"], [1]),
        (record([1], [5], [13], unannotated_verbs=[10]), ["verb"], [10]),
        (record([1], [2, "adjective"], [8, "noun"]), ["verb", "noun", "adjective"], []),
        (record([5], annotated_kinds=["verb"]), ["verb"], []),
        (record([1], [5], predicates=[1, 5]), [], []),
    ],
)
def test_a_corpus_shows_or_says_what_it_annotates(tmp_path, line, kinds, unannotated):
    first, *_ = read_corpus(write_json_lines(tmp_path / "a.jsonl", [line] * 100))
    assert (first.annotated_kinds, first.unannotated) == (set(kinds), set(unannotated))


def test_the_reader_takes_several_corpora_and_can_be_told_their_coverage(tmp_path):
    chosen = str(write_json_lines(tmp_path / "a.jsonl", [record([5])] * 10))

    def coverage(**options):
        instances = PropBankReader(**options).read([str(CONLL), chosen])
        return [len(each["sentences"].metadata.annotated_kinds) for each in instances]

    assert coverage() == [4] * 8 + [0] * 10
    assert coverage(annotated_kinds=["verb"]) == [1] * 18


def test_a_predicate_that_nobody_annotated_is_not_learned_as_none(tiny_labeler):
    model = load_archive(tiny_labeler).model
    sentence = Annotated(["a", "b", "c"], [Frame(0, (("V", 0, 1),))])

    def gradient(**coverage):
        scores = torch.zeros(1, 3, 1 + len(KINDS), requires_grad=True)
        closed = model.make_batch.closed_kinds([replace(sentence, **coverage)], 3)
        open_class_loss(scores, closed).backward()
        return scores.grad[0].sign().tolist()

    verb, none, free = [1, -1, 1, 1, 1], [-1, 1, 1, 1, 1], [0] * 5
    assert gradient() == [verb, none, none]
    assert gradient(annotated_kinds=frozenset()) == [verb, free, free]
    no_verb = [-1, 1, -1, -1, -1]
    assert gradient(annotated_kinds={"verb"}, unannotated={2}) == [verb, no_verb, free]


def test_chosen_predicates_alone_cannot_teach_which_words_are_none(
    tmp_path, tiny_labeler_overrides
):
    chosen = str(write_json_lines(tmp_path / "a.jsonl", [record([5])] * 10))
    with pytest.raises(ConfigurationError, match="only chosen predicates"):
        train(
            CONFIGS / "srl" / "teacher.jsonnet",
            tmp_path / "run",
            tiny_labeler_overrides | {"train_data_path": chosen},
        )
