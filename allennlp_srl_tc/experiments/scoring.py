"""A trained run's metrics on a data set, as a whole and in blocks that a bootstrap can draw."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import torch
from allennlp.common.util import lazy_groups_of, sanitize
from allennlp.data import Batch, Instance
from allennlp.models import Model, load_archive
from allennlp.models.archival import CONFIG_NAME
from allennlp.nn.util import move_to_device

from allennlp_srl_tc.experiments.inputs import contents_of
from allennlp_srl_tc.layers.devices import resolve_device
from allennlp_srl_tc.layers.metrics import OUTCOMES
from srl_tc.files.errors import error_at
from srl_tc.files.storage import text_digest, written_whole
from srl_tc.jobs.code_version import package_digest

_BLOCKS = 200
_BATCH_SIZE = 64


class Scores(NamedTuple):
    """Blocks are stretches of the data set, so that examples which share a text stay together.

    `outcomes` says whether each example is right, for the metrics of which the model tells that.
    """

    whole: dict[str, float]
    blocks: list[dict[str, float]]
    sizes: list[int]
    outcomes: dict[str, list[float | None]] | None = None


def score(run: Path, data_path: str | None) -> Scores:
    """On `data_path`, or else the run's validation data. The result is kept in the run's folder."""
    path = data_path or json.loads((run / CONFIG_NAME).read_text()).get("validation_data_path")
    if path is None:
        raise error_at(run, None, "needs a validation_data_path, or --evaluation-data")
    # By contents, so that edited data is scored anew.
    key = text_digest(contents_of(path))
    kept = run / f"scores-{key}-{package_digest()}.json"
    if not kept.exists():
        with written_whole(kept) as scratch:
            scratch.write_text(json.dumps(sanitize(_score(run, path))))
    return Scores(*json.loads(kept.read_text()))


def _score(run: Path, path: Any) -> Scores:
    device = resolve_device()
    archive = load_archive(run, cuda_device=-1 if device.type == "cpu" else device.index)
    model = archive.model.eval()
    instances = list(archive.validation_dataset_reader.read(path))
    numbers = numpy.array_split(numpy.arange(len(instances)), min(_BLOCKS, len(instances)))
    blocks = [_metrics(model, [instances[n] for n in block], device)[0] for block in numbers]
    whole, outcomes = _metrics(model, instances, device)
    names = {name for block in blocks for name in block} & set(whole)
    return Scores({name: whole[name] for name in names}, blocks, [*map(len, numbers)], outcomes)


@torch.no_grad()
def _metrics(
    model: Model, instances: list[Instance], device: torch.device
) -> tuple[dict[str, Any], dict[str, list[float | None]]]:
    outcomes: dict[str, list[float | None]] = defaultdict(list)
    for group in lazy_groups_of(instances, _BATCH_SIZE):
        batch = Batch(group)
        batch.index_instances(model.vocab)
        for key, values in model(**move_to_device(batch.as_tensor_dict(), device)).items():
            if key.endswith(OUTCOMES):
                outcomes[key.removesuffix(OUTCOMES)] += values
    return model.get_metrics(reset=True), outcomes
