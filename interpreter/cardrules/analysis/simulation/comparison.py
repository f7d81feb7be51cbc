"""Sets each table against the first, deal by deal, so that the luck of the cards cancels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cardrules.analysis.simulation.batches import Deal
from cardrules.analysis.simulation.findings import FEWEST_DEALS, Finding, too_few
from cardrules.analysis.simulation.intervals import RISK, Estimate, Products, difference
from cardrules.analysis.simulation.measures import Measure, Sums
from cardrules.analysis.simulation.summary import Json, as_json, summary
from cardrules.analysis.simulation.tables import Table
from cardrules.analysis.simulation.wording import (
    Style,
    figure,
    interval,
    number,
    percent,
    points,
    signed,
)

CALLED = {
    "win_rate": "win rate of {}",
    "score": "score of {}",
    "draws": "draws",
    "shared_wins": "shared wins",
    "unfinished": "unfinished games",
    "length": "moves a game",
    "choices": "choices a decision",
    "share": "ends in {}",
    "per_game": "{} moves a game",
}


def called(measure: Measure) -> str:
    which = measure.which
    return CALLED[measure.name].format(
        f"seat {which + 1}" if isinstance(which, int) else f"`{which}`"
    )


def styles(measure: Measure) -> tuple[Style, Style]:
    """How to write the measure, and how a change in it."""
    return (percent, points) if measure.bounds else (number, signed)


class Comparison:
    def __init__(self, tables: Sequence[Table]) -> None:
        self.sums = [Sums(table) for table in tables]
        self._measures = [list(_in_both(tables[0], table)) for table in tables[1:]]
        self._products: defaultdict[tuple[int, Measure], Products] = defaultdict(Products)

    def add(self, deal: Deal) -> None:
        first, *others = (sums.add(games) for sums, games in zip(self.sums, deal, strict=True))
        for version, (measures, parts) in enumerate(zip(self._measures, others, strict=True), 1):
            for measure in measures:
                self._products[version, measure].add(first[measure], parts[measure])

    def report(self, labels: Sequence[str], seed: int) -> Json:
        whole = self.sums[0].whole
        versions = [
            {"label": label, **summary(sums, seed)}
            for label, sums in zip(labels, self.sums, strict=True)
        ]
        # The risk of calling any difference real by mistake is shared among them all.
        risk = RISK / sum(map(len, self._measures))
        differences: list[Json] = []
        found = [too_few(whole.deals)] * (whole.deals < FEWEST_DEALS)
        for version, measures in enumerate(self._measures, 1):
            rows = [self._difference(version, measure, risk) for measure in measures]
            differences += rows
            if whole.deals >= FEWEST_DEALS:
                found += _findings(labels[0], labels[version], rows)
        found += [
            Finding("unfinished", f"With {each['label']}, {finding['text']}")
            for each in versions
            for finding in each["findings"]
            if finding["topic"] == "unfinished"
        ]
        return {
            "seed": seed,
            "games": whole.count,
            "deals": whole.deals,
            "versions": versions,
            "differences": differences,
            "findings": [finding._asdict() for finding in found],
        }

    def _difference(self, version: int, measure: Measure, risk: float) -> Json:
        before, after = self.sums[0][measure], self.sums[version][measure]
        change = difference(before, after, self._products[version, measure], risk)
        # Judged as it is printed, so that the last bit of a float is never a real difference.
        change = Estimate(**as_json(change))
        enough = min(before.deals, after.deals) >= FEWEST_DEALS
        return {
            "version": version,
            "measure": measure.name,
            "of": measure.of,
            "which": measure.which,
            "before": as_json(before.estimate()),
            "after": as_json(after.estimate()),
            "change": change._asdict(),
            "real": enough and (change.above(0) or change.below(0)),
        }


def _in_both(first: Table, other: Table) -> Iterator[Measure]:
    players = dict(first.players)
    for name in ("win_rate", "score"):
        yield from (Measure(name, "seat", seat) for seat in range(len(first.players)))
        if len(players) > 1:
            yield from (Measure(name, "player", player) for player in players)
    yield from map(Measure, ["draws", "unfinished", "length", "choices"])
    if len(first.players) > 2:
        yield Measure("shared_wins")
    yield from (Measure("share", "ending", name) for name in first.endings if name in other.endings)
    for name in first.actions:
        if name in other.actions:
            yield Measure("per_game", "action", name)


def measure_of(row: Json) -> Measure:
    return Measure(row["measure"], row["of"], row["which"])


def _findings(first: str, label: str, rows: list[Json]) -> Iterator[Finding]:
    real = [row for row in rows if row["real"]]
    for row in real:
        measure = measure_of(row)
        style, change_style = styles(measure)
        before, after, change = (Estimate(**row[key]) for key in ("before", "after", "change"))
        way = "up" if change.above(0) else "down"
        moved = f"{way} from {figure(before, style)} to {figure(after, style)}"
        size = interval(change, change_style) + " points" * bool(measure.bounds)
        yield Finding(
            "difference", f"With {label}, {called(measure)}: {moved}, a change of {size}."
        )
    if not real:
        text = f"No difference between {first} and {label} is clear. More games may show one."
        yield Finding("differences_unclear", text)
