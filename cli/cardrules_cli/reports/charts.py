"""A report as charts and sentences, before it is drawn for a terminal or a browser."""

from __future__ import annotations

from typing import NamedTuple

from cardrules.analysis.simulation.intervals import Estimate
from cardrules.analysis.simulation.wording import Style


class Row(NamedTuple):
    label: str
    # One for each of the chart's columns.
    estimates: tuple[Estimate, ...]
    # Words for the chart's `extras`.
    extras: tuple[str, ...] = ()
    # Where the rows have no scale in common, each is written and drawn in its own way.
    style: Style | None = None
    marked: bool = False


class Column(NamedTuple):
    """Shares run from 0 to 1. A `centred` column shows changes, each to its own scale."""

    heading: str
    style: Style
    share: bool = False
    centred: bool = False


class Chart(NamedTuple):
    title: str
    columns: list[Column]
    rows: list[Row]
    extras: tuple[str, ...] = ()
    note: str = ""
    # A terminal shows only both ends of a long chart that has this set.
    long: bool = False

    def placed(self, row: Row, column: int) -> tuple[float, float, float, float] | None:
        """Where zero, the value and the interval's ends lie, from 0 at the left to 1."""
        value, low, high = row.estimates[column]
        if value is None:
            return None
        low, high = value if low is None else low, value if high is None else high
        if self.columns[column].share:
            left, right = 0.0, 1.0
        elif self.columns[column].centred:
            right = max(abs(low), abs(high)) or 1
            left = -right
        else:
            ends = [0.0, *(end or 0 for each in self.rows for end in each.estimates[column])]
            left, right = min(ends), max(ends)
        zero, value, low, high = ((x - left) / (right - left or 1) for x in (0, value, low, high))
        return zero, value, low, high


class Page(NamedTuple):
    title: str
    about: list[str]
    charts: list[Chart]
    findings: list[str]
