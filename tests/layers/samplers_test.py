import random

from allennlp.data import Instance, Token
from allennlp.data.fields import TextField

from allennlp_srl_tc import JointBucketSampler


def test_each_instance_is_drawn_once_with_little_padding_in_either_text():
    random.seed(0)
    instances = [
        Instance({key: TextField([Token("a")] * random.randint(5, 14)) for key in "ab"})
        for _ in range(1000)
    ]
    sampler = JointBucketSampler(10, ["a", "b"])
    batches = list(sampler.get_batch_indices(instances))
    assert sorted(number for batch in batches for number in batch) == list(range(1000))
    assert sorted(batches) != sorted(sampler.get_batch_indices(instances))
    for key in "ab":
        padded = sum(10 * max(len(instances[n][key]) for n in batch) for batch in batches)
        assert padded < 1.15 * sum(len(instance[key]) for instance in instances)
