"""Sets each table against the first, deal by deal, so that the luck of the cards cancels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cardrules.analysis.simulation.batches import Deal
from cardrules.analysis.simulation.findings import outstanding_cards, too_few
from cardrules.analysis.simulation.intervals import RISK, Estimate, Products, Tally, difference
from cardrules.analysis.simulation.measures import Measure, Parts, Sums
from cardrules.analysis.simulation.playing import HELD, Pick
from cardrules.analysis.simulation.seating import Table
from cardrules.analysis.simulation.summary import Json, as_json, pick_json, picks_in_order, summary
from cardrules.analysis.simulation.wording import (
    FEWEST_DEALS,
    Finding,
    Style,
    figure,
    interval,
    joined,
    largest,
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


class _Row(NamedTuple):
    """One thing that is measured at two tables. `fields` say what it is."""

    fields: Json
    before: Tally
    after: Tally
    products: Products

    def judged(self, risk: float) -> Json:
        # Judged as it is printed, so that the last bit of a float is never a real difference.
        change = Estimate(**as_json(difference(self.before, self.after, self.products, risk)))
        enough = min(self.before.deals, self.after.deals) >= FEWEST_DEALS
        return self.fields | {
            "before": as_json(self.before.estimate()),
            "after": as_json(self.after.estimate()),
            "change": change._asdict(),
            "real": enough and (change.above(0) or change.below(0)),
        }


class _Pair:
    """The first table and one other, with the sums of products that say how they vary together."""

    def __init__(self, first: Sums, other: Sums) -> None:
        self.first, self.other = first, other
        self._measures = {measure: Products() for measure in _in_both(first.table, other.table)}
        self._picks: defaultdict[Pick, Products] = defaultdict(Products)
        self._picked: defaultdict[tuple[str, str], Products] = defaultdict(Products)
        self._holder_won: defaultdict[tuple[str, str], Products] = defaultdict(Products)

    def add(self, first: Parts, other: Parts) -> None:
        for measure, products in self._measures.items():
            products.add(first.measures[measure], other.measures[measure])
        for pick in first.picks.keys() & other.picks.keys():
            self._picks[pick].add(first.picks[pick], other.picks[pick])
        for card in first.holder_won.keys() | other.holder_won.keys():
            one, two = (parts.holder_won.get(card, (0, 0)) for parts in (first, other))
            self._holder_won[card].add(one, two)
            self._picked[card].add((one[1], first.games), (two[1], other.games))

    def measures(self) -> Iterator[_Row]:
        for measure, products in self._measures.items():
            fields = {"measure": measure.name, "of": measure.of, "which": measure.which}
            yield _Row(fields, self.first[measure], self.other[measure], products)

    def picks(self) -> Iterator[_Row]:
        first, other = self.first, self.other
        for pick in picks_in_order(first):
            if pick in other.picks:
                fields = pick_json(first.table, pick)
                yield _Row(fields, first.picks[pick], other.picks[pick], self._picks[pick])

    def cards(self) -> Iterator[_Row]:
        first, other = self.first, self.other
        for action in filter(other.card_actions.__contains__, first.card_actions):
            for id in filter(other.table.cards.__contains__, first.table.cards):
                fields = {"id": id, "name": other.table.cards[id], "action": action or None}
                card = action, id
                won = first.holder_won[card], other.holder_won[card], self._holder_won[card]
                yield _Row(fields | {"measure": "win_rate"}, *won)
                # Whether a card is held is only the luck of the deal.
                if action != HELD:
                    # The deals in which neither table picked the card were not added.
                    products = replace(self._picked[card], counts=first.whole.squares.counts)
                    picked = first.pick_rate(*card), other.pick_rate(*card), products
                    yield _Row(fields | {"measure": "pick_rate"}, *picked)

    def unshared_cards(self, labels: tuple[str, str], risk: float) -> Iterator[Finding]:
        """A card that is in only one deck can be set only against the rest of that deck."""
        both = self.first, self.other
        for label, one, rest in zip(labels, both, both[::-1], strict=True):
            for topic, text, size, _ in outstanding_cards(one, risk / 2, left_out=rest.table.cards):
                yield Finding(topic, f"Only in {label}: {text[0].lower()}{text[1:]}", size)


class Comparison:
    def __init__(self, tables: Sequence[Table]) -> None:
        self.sums = [Sums(table) for table in tables]
        self._pairs = [_Pair(self.sums[0], other) for other in self.sums[1:]]

    def add(self, deal: Deal) -> None:
        first, *others = (sums.add(games) for sums, games in zip(self.sums, deal, strict=True))
        for pair, parts in zip(self._pairs, others, strict=True):
            pair.add(first, parts)

    def report(self, labels: Sequence[str], seed: int) -> Json:
        whole = self.sums[0].whole
        versions = [
            {"label": label, **summary(sums, seed)}
            for label, sums in zip(labels, self.sums, strict=True)
        ]
        # The risk of any false claim is shared among the three kinds of row and the unshared cards.
        rows = {
            "differences": self._judged(_Pair.measures, RISK / 2),
            "pick_differences": self._judged(_Pair.picks, RISK / 6),
            "card_differences": self._judged(_Pair.cards, RISK / 6),
        }
        found = [too_few(whole.deals)] * (whole.deals < FEWEST_DEALS)
        for version, pair in enumerate(self._pairs if whole.deals >= FEWEST_DEALS else (), 1):
            first, label = labels[0], labels[version]
            measures, picks, cards = (
                [row for row in each if row["real"] and row["version"] == version]
                for each in rows.values()
            )
            clear = [
                *_measure_findings(label, measures),
                *_listed_findings(label, picks, cards),
                *pair.unshared_cards((first, label), RISK / 6 / len(self._pairs)),
            ]
            text = f"No difference between {first} and {label} is clear. More games may show one."
            found += clear or [Finding("differences_unclear", text)]
        found += [
            Finding(finding["topic"], f"With {each['label']}, {finding['text']}", 2)
            for each in versions
            for finding in each["findings"]
            if finding["topic"] == "unfinished"
        ]
        return {
            "seed": seed,
            "games": whole.count,
            "deals": whole.deals,
            "versions": versions,
            **rows,
            "findings": [finding.as_json() for finding in largest(found)],
        }

    def _judged(self, rows_of: Callable[[_Pair], Iterator[_Row]], risk: float) -> list[Json]:
        rows = [(n, row) for n, pair in enumerate(self._pairs, 1) for row in rows_of(pair)]
        return [{"version": version, **row.judged(risk / len(rows))} for version, row in rows]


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


def _measure_findings(label: str, real: list[Json]) -> Iterator[Finding]:
    for row in real:
        measure = measure_of(row)
        style, change_style = styles(measure)
        before, after, change = (Estimate(**row[key]) for key in ("before", "after", "change"))
        way = "up" if change.above(0) else "down"
        moved = f"{way} from {figure(before, style)} to {figure(after, style)}"
        size = interval(change, change_style) + " points" * bool(measure.bounds)
        text = f"With {label}, {called(measure)}: {moved}, a change of {size}."
        # A share's change counts whole, and any other as a share of the larger value.
        scale = 1 if measure.bounds else max(abs(before.value or 0), abs(after.value or 0)) or 1
        yield Finding("difference", text, min(abs(change.value or 0) / scale, 1))


def card_heading(row: Json) -> str:
    action = row["action"]
    if row["measure"] == "pick_rate":
        return f"games in which a card is chosen for `{action}`"
    return "wins of whoever " + (f"uses a card for `{action}`" if action else "holds a card")


def _listed_findings(label: str, picks: list[Json], cards: list[Json]) -> Iterator[Finding]:
    """One sentence for each action's real changes, the largest first."""
    groups: dict[tuple[str, str], list[str]] = {}
    sizes: dict[tuple[str, str], float] = {}
    for row in sorted([*picks, *cards], key=lambda row: -abs(row["change"]["value"])):
        if "id" in row:
            group, name = ("card_difference", card_heading(row)), row["name"]
        else:
            group, name = ("pick_difference", f"picks for `{row['action']}`"), f"`{row['text']}`"
        before, after = (percent(row[when]["value"]) for when in ("before", "after"))
        way = "up" if row["change"]["value"] > 0 else "down"
        sizes.setdefault(group, abs(row["change"]["value"]))
        groups.setdefault(group, []).append(f"{name} {way} from {before} to {after}")
    for (topic, heading), changes in groups.items():
        yield Finding(topic, f"With {label}, {heading}: {joined(changes)}.", sizes[topic, heading])
