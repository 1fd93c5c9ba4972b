"""An experiment's results as Markdown, CSV and plots."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from allennlp_srl_tc.experiments.plan import Plan, Variant
from allennlp_srl_tc.experiments.scoring import Scores
from allennlp_srl_tc.experiments.statistics import Estimate, difference, mcnemar, mean_of
from srl_tc.files.errors import printable
from srl_tc.files.storage import written_whole

_CSV_COLUMNS = (
    "metric variant seeds mean low high difference difference_low difference_high p_value "
    "relative_error_reduction mcnemar_p_value"
).split()


class Row(NamedTuple):
    variant: Variant
    mean: Estimate
    change: Estimate | None
    error_reduction: float | None
    mcnemar: float | None = None


def write_report(plan: Plan, runs: Mapping[str, Sequence[Scores]], folder: Path) -> str:
    """Writes `results.md`, `results.csv` and a plot of each metric, and returns the Markdown."""
    tables = {metric: _rows(plan, runs, metric) for metric in plan.metrics}
    with (
        written_whole(folder / "results.csv") as scratch,
        scratch.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(_CSV_COLUMNS)
        for metric, rows in tables.items():
            for variant, mean, change, *others in rows:
                names = map(_as_cell, (metric, variant.name))
                writer.writerow(
                    [*names, len(plan.seeds), *mean[:3], *(change or [""] * 4), *others]
                )

    lines = [f"# {_as_markdown(plan.title or 'Results')}", ""]
    lines.append(f"Seeds: {', '.join(map(str, plan.seeds))}. Intervals are 95%.")
    for metric, rows in tables.items():
        plot = re.sub(r"\W", "-", metric) + ".png"
        _plot(plan, metric, rows, folder / plot)
        lines += ["", *_markdown_table(metric, rows), "", f"![{_as_markdown(metric)}]({plot})"]
    markdown = "\n".join(lines) + "\n"
    with written_whole(folder / "results.md") as scratch:
        scratch.write_text(markdown, "utf-8")
    return markdown


def _rows(plan: Plan, runs: Mapping[str, Sequence[Scores]], metric: str) -> list[Row]:
    """Variants that lack the metric are left out, as a model without frames has no recall."""
    variants = [variant for variant in plan.variants if metric in runs[variant.name][0].whole]
    baseline, *others = variants or plan.variants
    rows = [Row(baseline, mean_of(runs[baseline.name], metric), None, None)]
    error = 1 - rows[0].mean.value
    for variant in others:
        change = difference(runs[variant.name], runs[baseline.name], metric)
        reduction = change.value / error if change and error and _is_share(metric, rows) else None
        p_value = mcnemar(runs[variant.name], runs[baseline.name], metric)
        rows.append(Row(variant, mean_of(runs[variant.name], metric), change, reduction, p_value))
    return rows


def _is_share(metric: str, rows: Sequence[Row]) -> bool:
    return 0 <= rows[0].mean.value <= 1 and not re.search("loss|error|perplexity", metric)


def _markdown_table(metric: str, rows: Sequence[Row]) -> list[str]:
    scale, unit = (100, " (%)") if _is_share(metric, rows) else (1, "")

    def shown(estimate: Estimate, sign: str) -> str:
        value, low, high = (f"{scale * number:{sign}.2f}" for number in estimate[:3])
        return f"{value} ({low} to {high})"

    table = [
        ["Variant", _as_markdown(metric) + unit, "Difference", "p", "Error reduction"],
        ["---"] * 5,
    ]
    for variant, mean, change, reduction, p_value in rows:
        compared = [shown(change, "+"), f"{change.p_value:.2g}"] if change else ["", ""]
        if change and p_value is not None:
            compared[1] += f" (McNemar {p_value:.2g})"
        reduced = "" if reduction is None else f"{reduction:.1%}"
        table.append([_as_markdown(variant.name), shown(mean, ""), *compared, reduced])
    return [f"| {' | '.join(cells)} |" for cells in table]


def _plot(plan: Plan, metric: str, rows: Sequence[Row], file: Path) -> None:
    """A curve over the variants that have an `x`, or else a point for each variant."""
    import matplotlib
    from matplotlib.figure import Figure

    swept = [row for row in rows if row.variant.x is not None]
    means = [row.mean for row in swept or rows]
    values = [mean.value for mean in means]
    errors = [[abs(m.value - m.low) for m in means], [abs(m.high - m.value) for m in means]]
    with matplotlib.rc_context({"text.parse_math": False}), written_whole(file) as scratch:
        figure = Figure((6.4, 4 if swept else 1.4 + 0.4 * len(rows)), layout="constrained")
        axes = figure.subplots()
        places = range(len(means))
        if swept:
            axes.errorbar(places, values, yerr=errors, fmt="o-", capsize=3)
            axes.set_xticks(places, [f"{row.variant.x:g}" for row in swept])
            axes.set(xlabel=plan.x_label, ylabel=metric)
            axes.axhline(
                rows[0].mean.value, color="gray", linestyle=":", label=rows[0].variant.name
            )
            axes.legend()
        else:
            axes.errorbar(values, places, xerr=errors, fmt="o", capsize=3)
            axes.set_yticks(places, [row.variant.name for row in rows])
            axes.set(xlabel=metric, ylim=(len(rows) - 0.5, -0.5))
            axes.axvline(rows[0].mean.value, color="gray", linestyle=":")
        axes.set_title(plan.title)
        figure.savefig(scratch, dpi=120)


def _as_cell(text: str) -> str:
    """A spreadsheet would run a cell such as `=1+1` or `+SRL` as a formula."""
    text = printable(text, lines=False)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _as_markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&$~]|\b_|_\b", r"\\\g<0>", printable(" ".join(text.split())))
