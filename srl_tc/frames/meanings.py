"""What roles mean, in words. The meanings of numbered roles come from PropBank's frame files."""

from collections.abc import Mapping

# For each roleset, what it means and what each of its numbered roles means.
Meanings = Mapping[str, tuple[str, Mapping[str, str]]]

NO_MEANING: tuple[None, Mapping[str, str]] = (None, {})
# These mean the same for every predicate.
MODIFIERS = {
    "ARG1-DSP": "direct speech",
    "ARGA": "secondary agent",
    "ARGM-ADJ": "description of a noun",
    "ARGM-ADV": "circumstance",
    "ARGM-CAU": "cause",
    "ARGM-COM": "companion",
    "ARGM-CXN": "part of a construction",
    "ARGM-DIR": "direction",
    "ARGM-DIS": "discourse marker",
    "ARGM-DSP": "direct speech",
    "ARGM-EXT": "extent",
    "ARGM-GOL": "goal",
    "ARGM-LOC": "place",
    "ARGM-LVB": "light verb",
    "ARGM-MNR": "manner",
    "ARGM-MOD": "modal verb",
    "ARGM-NEG": "negation",
    "ARGM-PNC": "purpose",
    "ARGM-PRD": "secondary predicate",
    "ARGM-PRP": "purpose",
    "ARGM-PRR": "noun of a light verb",
    "ARGM-REC": "reciprocal",
    "ARGM-TMP": "time",
    "ARGM-TOP": "topic",
}


def base_role(role: str) -> str:
    """`ARG1` for `C-ARG1`, which continues it, and for `R-ARG1`, which refers to it."""
    return role[2:] if role.startswith(("C-", "R-")) else role


def role_meaning(role: str, numbered: Mapping[str, str]) -> str | None:
    """`None` for a numbered role that the roleset lacks."""
    role = base_role(role)
    return numbered.get(role) or MODIFIERS.get(role)
