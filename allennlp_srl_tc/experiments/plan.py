"""An experiment's file: a config, its variants, seeds and metrics."""

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.common.params import parse_overrides, with_overrides

from srl_tc.files.errors import error_at
from srl_tc.files.paths import PathLike, local_path

# Jsonnet adds each variant's changes to the config, so that they can set its `::` fields.
_EXPANSION = """
local given = import %s;
{ seeds: [1, 2, 3], metrics: ['accuracy'], title: '', x_label: '' } + given + {
  config: null,
  variants: [
    local variant = { changes: {}, x: null } + entry;
    { name: variant.name, x: variant.x, config: given.config + variant.changes }
    for entry in given.variants
  ],
}
"""


@dataclass(frozen=True)
class Variant:
    name: str
    config: dict[str, Any]
    x: float | None

    @property
    def folder_name(self) -> str:
        return re.sub(r"[^\w+]", "-", self.name.lower())[:100]

    def seeded(self, seed: int) -> dict[str, Any]:
        return self.config | dict.fromkeys(["random_seed", "numpy_seed", "pytorch_seed"], seed)


@dataclass(frozen=True)
class Plan:
    """The first variant is the baseline of the others."""

    title: str
    variants: list[Variant]
    seeds: list[int]
    metrics: list[str]
    x_label: str


def read_plan(
    file: PathLike,
    overrides: str = "",
    seeds: list[int] | None = None,
    only: list[str] | None = None,
) -> Plan:
    """`overrides` change every variant's config, as they do in `allennlp train`."""
    with tempfile.TemporaryDirectory() as folder:
        expansion = Path(folder) / "experiment.jsonnet"
        expansion.write_text(_EXPANSION % json.dumps(str(local_path(file).resolve())))
        try:
            given = Params.from_file(expansion).as_dict(quiet=True)
            changes = parse_overrides(overrides)
            variants = [
                Variant(str(entry["name"]), with_overrides(entry["config"], changes), entry["x"])
                for entry in given["variants"]
                if only is None or entry["name"] in only
            ]
        except (RuntimeError, ValueError) as error:
            raise error_at(file, None, str(error).strip()) from None

    seeds = seeds or given["seeds"]
    names = [variant.folder_name for variant in variants]
    if only is not None and len(variants) < len(set(only)):
        cause = f"expected variants among {[entry['name'] for entry in given['variants']]}"
    elif not variants or not all(names) or len(set(names)) < len(names):
        cause = "expected 'variants' whose names differ in more than case and punctuation"
    elif not seeds or not all(type(seed) is int for seed in seeds) or len(set(seeds)) < len(seeds):
        cause = f"expected 'seeds' to be a list of different whole numbers, got {seeds}"
    elif not isinstance(given["metrics"], list) or not given["metrics"]:
        cause = "expected 'metrics' to be a list of names"
    else:
        return Plan(given["title"], variants, seeds, given["metrics"], given["x_label"])
    raise error_at(file, None, cause)
