"""Figures and findings as people read them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cardrules.analysis.simulation.intervals import Estimate

Style = Callable[[float], str]
NAMED_AT_MOST = 6
MOST_FINDINGS = 5
# Nothing is claimed from fewer: the far tails of an interval could not be trusted.
FEWEST_DEALS = 20


class Finding(NamedTuple):
    topic: str
    text: str
    # How much it matters, as about the share of games that it decides.
    size: float = 0
    # The card's id, the seat or the deck, if it is about one.
    subject: int | str | None = None

    def as_json(self) -> dict[str, str]:
        return {"topic": self.topic, "text": self.text}


def largest(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda finding: -finding.size)[:MOST_FINDINGS]


def percent(share: float) -> str:
    return f"{share:.1%}"


def points(gap: float) -> str:
    """A difference between two shares, in percentage points."""
    return f"{100 * gap:+z.1f}"


def number(value: float) -> str:
    size = abs(value)
    return f"{value:z,.{0 if size >= 1000 else 1 if size >= 10 else 2}f}"


def signed(value: float) -> str:
    return number(value) if number(value).startswith("-") else f"+{number(value)}"


def interval(estimate: Estimate, style: Style) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{style(estimate.low)} to {style(estimate.high)}"


def figure(estimate: Estimate, style: Style) -> str:
    return "–" if estimate.value is None else style(estimate.value)


def joined(words: Sequence[str]) -> str:
    if len(words) > NAMED_AT_MOST:
        words = [*words[: NAMED_AT_MOST - 1], f"{len(words) - NAMED_AT_MOST + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
