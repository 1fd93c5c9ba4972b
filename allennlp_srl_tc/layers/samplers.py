"""Batches with little padding in any of their texts."""

from collections.abc import Iterable

from allennlp.data import BatchSampler, Instance
from allennlp.data.samplers import BucketBatchSampler
from allennlp.data.samplers.bucket_batch_sampler import add_noise_to_value
from overrides import overrides


@BatchSampler.register("joint_bucket")
class JointBucketSampler(BucketBatchSampler):
    """AllenNLP's `bucket`, but every one of the `sorting_keys` counts.

    There, noise is added to the first length, so that it never ties and the others never decide.
    Here only the last gets noise.

    ```jsonnet
    { type: 'joint_bucket', batch_size: 32, sorting_keys: ['premise', 'hypothesis'] }
    ```

    Registered as a `BatchSampler` with name "joint_bucket".
    """

    @overrides
    def _argsort_by_padding(
        self, instances: Iterable[Instance]
    ) -> tuple[list[int], list[list[int]]]:
        order, lengths = super()._argsort_by_padding(instances)

        def key(entry: tuple[int, list[int]]) -> tuple[float, ...]:
            *others, last = entry[1]
            # Up for one length and down for the next, so that a batch across both is alike too.
            return *others, (-1) ** sum(others) * add_noise_to_value(last, self.padding_noise)

        entries = sorted(zip(order, lengths, strict=True), key=key)
        return [number for number, _ in entries], [own for _, own in entries]
