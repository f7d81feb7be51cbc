"""Averages with intervals, where games on one deal are not independent but deals are.

Each measure is a total over a count (wins over games, choices over decisions), and its variance is
taken between deals. Sums are kept, not games, so a run of any length needs the same memory.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from math import cos, log, pi, sin, sqrt, tan
from statistics import NormalDist
from typing import NamedTuple

RISK = 0.05
# What one deal adds to a measure: to its total, and to its count.
Part = tuple[float, int]
# The least and the most that a measure can be, where that is known.
Bounds = tuple[int, int] | None
SHARE, GAP = (0, 1), (-1, 1)


class Estimate(NamedTuple):
    """A value that was never seen is None, and so are the ends of a mean of one deal."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def above(self, mark: float) -> bool:
        return self.low is not None and self.low > mark

    def below(self, mark: float) -> bool:
        return self.high is not None and self.high < mark


@dataclass
class Products:
    """Sums of products between the parts of two measures, or of one with itself."""

    totals: float = 0
    total_by_count: float = 0
    count_by_total: float = 0
    counts: int = 0

    def add(self, one: Part, other: Part) -> None:
        self.totals += one[0] * other[0]
        self.total_by_count += one[0] * other[1]
        self.count_by_total += one[1] * other[0]
        self.counts += one[1] * other[1]

    def covariance(self, one: Tally, other: Tally) -> float:
        # Divided last, so that whole numbers cancel exactly.
        return (
            self.totals * one.count * other.count
            - self.total_by_count * one.count * other.total
            - self.count_by_total * one.total * other.count
            + self.counts * one.total * other.total
        ) / (one.count * other.count) ** 2


class Tally:
    def __init__(self, bounds: Bounds = None) -> None:
        self.bounds = bounds
        self.total: float = 0
        self.count = self.deals = 0
        self.squares = Products()

    def add(self, part: Part) -> None:
        if part[1]:
            self.total += part[0]
            self.count += part[1]
            self.deals += 1
            self.squares.add(part, part)

    def among(self, whole: Tally) -> Tally:
        """As if each deal of `whole` that this was not told of had added a total of 0."""
        filled = Tally(self.bounds)
        filled.total, filled.count, filled.deals = self.total, whole.count, whole.deals
        filled.squares = replace(self.squares, counts=whole.squares.counts)
        return filled

    @property
    def weight(self) -> float:
        """How many deals of equal size these are worth."""
        return self.count**2 / self.squares.counts

    @property
    def variance(self) -> float:
        return self.squares.covariance(self, self)

    def estimate(self, risk: float = RISK) -> Estimate:
        if not self.count:
            return Estimate()
        if self.bounds:
            return _bounded(self.total / self.count, self.variance, self.weight, self.bounds, risk)
        return _unbounded(self.total / self.count, self.variance, self.deals, risk)

    def rules_out(self, share: float, risk: float) -> bool:
        """Whether a share is clearly not this one, by its interval and by the likelihood ratio.

        Far out in the tail of a rare event, the interval alone is too sure of itself.
        """
        estimate, seen = self.estimate(risk), self.total / self.count
        if not (0 < share < 1 and (estimate.above(share) or estimate.below(share))):
            return False
        worth = seen * (1 - seen) / self.variance if self.variance > 0 else self.weight
        sides = ((seen, share), (1 - seen, 1 - share))
        surprise = sum(found * log(found / expected) for found, expected in sides if found)
        return 2 * min(worth, self.count) * surprise > NormalDist().inv_cdf(risk / 2) ** 2


def difference(before: Tally, after: Tally, products: Products, risk: float = RISK) -> Estimate:
    """`after` less `before`, measured on the same deals."""
    if not (before.count and after.count):
        return Estimate()
    gap = after.total / after.count - before.total / before.count
    variance = before.variance + after.variance - 2 * products.covariance(before, after)
    if before.bounds:
        width = before.bounds[1] - before.bounds[0]
        return _bounded(gap, variance, min(before.weight, after.weight), (-width, width), risk)
    return _unbounded(gap, variance, min(before.deals, after.deals), risk)


def _bounded(
    mean: float, variance: float, deals: float, bounds: tuple[int, int], risk: float
) -> Estimate:
    """Wilson's interval, with the variance seen between deals in place of p(1 - p).

    Unlike Student's, it does not shrink to a point when every deal went the same way.
    """
    least, most = bounds
    z = NormalDist().inv_cdf(1 - risk / 2)
    centre = (deals * mean + z * z * (least + most) / 2) / (deals + z * z)
    reach = z * sqrt(deals**2 * max(variance, 0) + (z * (most - least) / 2) ** 2) / (deals + z * z)
    low, high = max(least, centre - reach), min(most, centre + reach)
    return Estimate(mean, min(low, mean), max(high, mean))


def _unbounded(mean: float, variance: float, deals: int, risk: float) -> Estimate:
    if deals < 2:
        return Estimate(mean)
    reach = student(deals - 1, risk) * sqrt(max(variance, 0) * deals / (deals - 1))
    return Estimate(mean, mean - reach, mean + reach)


@lru_cache(maxsize=256)
def student(freedom: int, risk: float) -> float:
    """The t that Student's distribution passes, on either side, with this chance."""
    if freedom > 1_000:
        z = NormalDist().inv_cdf(1 - risk / 2)
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    low, high = 0.0, pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 1 - risk else (low, angle)
    return sqrt(freedom) * tan(low)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| is under sqrt(freedom) * tan(angle), which is a finite series."""
    odd = freedom % 2
    term, series = cos(angle) if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * series) if odd else sin(angle) * series
