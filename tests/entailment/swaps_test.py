import itertools
import re

import pytest
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader

from allennlp_srl_tc import SrlSnliReader
from benchmarks import role_probe
from tests import CONFIGS, FIXTURES

DEV = FIXTURES / "snli" / "dev.jsonl"


def words_of(text):
    return re.findall(r"[a-z]+", text.lower())


@pytest.mark.parametrize("split", role_probe.SPLITS)
def test_twins_differ_only_in_order_and_label(split):
    pairs = role_probe.pairs(split)
    for entailed, swapped in zip(pairs[::2], pairs[1::2], strict=True):
        assert (entailed["label"], swapped["label"]) == ("entailment", "contradiction")
        assert entailed["premise"] == swapped["premise"]
        first, second = words_of(entailed["hypothesis"]), words_of(swapped["hypothesis"])
        assert first != second and sorted(first) == sorted(second)


@pytest.mark.parametrize("seen, unseen", [*itertools.permutations(role_probe.SPLITS, 2)])
def test_no_split_has_anothers_nouns_verbs_or_templates(seen, unseen):
    grammar = role_probe.SPLITS[unseen]
    texts = [pair[side] for pair in role_probe.pairs(seen) for side in ("premise", "hypothesis")]
    assert not {*grammar.nouns, *itertools.chain(*grammar.verbs)} & {*words_of(" ".join(texts))}
    for template in itertools.chain(grammar.hypotheses, *grammar.premises.values()):
        parts = map(re.escape, re.split(r"\{.*?\}", template))
        pattern = re.compile(r"\w+".join(parts), re.IGNORECASE)
        assert not any(map(pattern.fullmatch, texts))


def test_generated_pairs_join_the_training_data_alone():
    config = Params.from_file(CONFIGS / "snli" / "esim_aligned_baseline.jsonnet")
    own = len(list(SrlSnliReader(srl=False).read(DEV)))
    reader = DatasetReader.from_params(config["dataset_reader"])
    sizes = [len(list(each.read(DEV))) for each in (reader, reader.for_evaluation())]
    assert sizes == [own + 900, own]


def test_generated_pairs_need_their_labels():
    with pytest.raises(ConfigurationError, match="set it to 0"):
        SrlSnliReader(srl=False, labels=["yes", "no"], swapped_pairs=2)
