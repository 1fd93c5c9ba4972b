"""The choice of an answer, and SQuAD's scores for it."""

from collections.abc import Mapping, Sequence

import torch
from allennlp_models.rc.metrics import SquadEmAndF1
from overrides import overrides

from allennlp_srl_tc.reading.squad import answers_of, read_questions
from srl_tc.files.errors import located, require_any
from srl_tc.files.paths import PathLike


def best_spans(
    starts: torch.Tensor, ends: torch.Tensor, max_length: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """In each row, the highest `starts[i] + ends[j]` with `i <= j < i + max_length`, and (i, j)."""
    scores, spans = top_spans(starts, ends, max_length, 1)
    return scores[:, 0], spans[:, 0]


def top_spans(
    starts: torch.Tensor, ends: torch.Tensor, max_length: int, count: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """The best of those sums as (rows, count), and their spans as (rows, count, 2).

    Where a text has fewer spans, the last sums are minus infinity.
    """
    width = min(max_length, starts.size(1))
    following = torch.nn.functional.pad(ends, (0, width - 1), value=-torch.inf).unfold(1, width, 1)
    sums = (starts.unsqueeze(2) + following).flatten(1)
    # Of equal sums, `max` promises the first, which `topk` does not.
    scores, best = sums.max(1, keepdim=True) if count == 1 else sums.topk(min(count, sums.size(1)))
    first = torch.div(best, width, rounding_mode="floor")
    return scores, torch.stack([first, first + best % width], dim=2)


class SquadScorer(SquadEmAndF1):
    """Exact match and F1 by SQuAD 2.0's rules. The empty string answers the unanswerable."""

    @overrides(check_signature=False)
    def __call__(self, predictions: Sequence[str], answers: Sequence[Sequence[str]]) -> None:
        super().__call__(list(predictions), [list(texts) or [""] for texts in answers])


def score_squad(path: PathLike, predictions: Mapping[str, str]) -> dict[str, float]:
    """Percentages for `{id: answer}` against a SQuAD file. A `missing` answer is a wrong one."""
    gold = []
    for line, record in require_any(read_questions(path), path, "questions"):
        with located(path, line):
            gold.append((str(record.get("id")), [answer.text for answer in answers_of(record)]))
    answered = [(predictions[key], texts) for key, texts in gold if key in predictions]
    scorer = SquadScorer()
    scorer([answer for answer, _ in answered], [texts for _, texts in answered])
    exact, f1 = (100 * mean * len(answered) / len(gold) for mean in scorer.get_metric())
    return {"em": exact, "f1": f1, "questions": len(gold), "missing": len(gold) - len(answered)}
