"""Means over seeds, with intervals and a paired test that count both seeds and examples."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy
import scipy.stats

from allennlp_srl_tc.experiments.scoring import Scores
from srl_tc.files.errors import InputError

_RESAMPLES = 9_999


class Estimate(NamedTuple):
    """With its 95% interval, and the two-sided p-value of its being zero."""

    value: float
    low: float
    high: float
    p_value: float


def mean_of(runs: Sequence[Scores], metric: str) -> Estimate:
    return _estimate(*_table(runs, metric), runs[0].sizes)


def difference(runs: Sequence[Scores], baseline: Sequence[Scores], metric: str) -> Estimate | None:
    """Pairs runs by seed and examples by block. Runs on different examples have no pairing."""
    if runs[0].sizes != baseline[0].sizes:
        return None
    (wholes, blocks), (other_wholes, other_blocks) = _table(runs, metric), _table(baseline, metric)
    return _estimate(wholes - other_wholes, blocks - other_blocks, runs[0].sizes)


def mcnemar(runs: Sequence[Scores], baseline: Sequence[Scores], metric: str) -> float | None:
    """The largest exact p-value of the seeds, from the examples that just one model gets right."""
    p_values = []
    for run, other in zip(runs, baseline, strict=True):
        own, theirs = ((scores.outcomes or {}).get(metric) for scores in (run, other))
        if own is None or theirs is None or len(own) != len(theirs):
            return None
        pairs = Counter(zip(own, theirs, strict=True))
        gained, lost = pairs[1, 0], pairs[0, 1]
        p_values.append(scipy.stats.binomtest(gained, gained + lost).pvalue if gained + lost else 1)
    return float(max(p_values))


def _table(runs: Sequence[Scores], metric: str) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Of shape (seeds) and (seeds, blocks). A block may have no example that the metric covers."""
    if metric not in runs[0].whole:
        raise InputError(f"expected metrics among {sorted(runs[0].whole)}, got {metric!r}")
    wholes = numpy.array([run.whole[metric] for run in runs])
    blocks = numpy.array([[block.get(metric, numpy.nan) for block in run.blocks] for run in runs])
    if "perplexity" in metric:
        # It is a geometric mean, so a block moves it in proportion to the block's logarithm.
        blocks = wholes[:, None] * numpy.log(blocks)
    return wholes, blocks


def _estimate(wholes: numpy.ndarray, blocks: numpy.ndarray, sizes: Sequence[int]) -> Estimate:
    """A bootstrap gives the error due to the examples, and Student's t that due to the seeds."""
    covered = ~numpy.isnan(blocks).any(axis=0)
    means, weights = blocks.mean(axis=0)[covered], numpy.array(sizes)[covered]
    value, random = float(wholes.mean()), numpy.random.default_rng(0)
    if len(means) < 2:
        return Estimate(value, numpy.nan, numpy.nan, numpy.nan)
    drawn = scipy.stats.bootstrap(
        (means, weights),
        lambda values, weights, axis: numpy.average(values, axis, weights),
        paired=True,
        n_resamples=_RESAMPLES,
        method="percentile",
        random_state=random,
    ).bootstrap_distribution
    errors = drawn - numpy.average(means, weights=weights)
    if len(wholes) > 1:
        errors += scipy.stats.sem(wholes) * random.standard_t(len(wholes) - 1, _RESAMPLES)
    low, high = value - numpy.quantile(errors, [0.975, 0.025])
    p_value = (1 + numpy.sum(numpy.abs(errors) >= abs(value))) / (1 + _RESAMPLES)
    return Estimate(value, float(low), float(high), float(p_value))
