"""Looks for small changes to cards' numbers or to options that make a game fair.

Each fault has a ladder of cures, the smallest first. They are played on the same deals until one
works. Trying many could find one that only looks good there, so the result is confirmed on others.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from statistics import median
from typing import NamedTuple

from cardrules.analysis.simulation.card_worth import all_excesses
from cardrules.analysis.simulation.findings import all_findings
from cardrules.analysis.simulation.measures import Measure, Sums
from cardrules.analysis.simulation.seating import Table
from cardrules.analysis.simulation.summary import Json, summary
from cardrules.analysis.simulation.wording import FEWEST_DEALS, Finding
from cardrules.base.problems import RulesError
from cardrules.check.options import option_text
from cardrules.decks.changes import CardChange
from cardrules.ir.program import deck_option

FAULTS = ("strong_card", "seat_advantage", "deck_advantage")
# Cures that are played, in all.
MOST_TRIES = 6
# Plays a table's games from a seed. It is told what they are for.
Run = Callable[[Table, int, str], Sums]


class Cure(NamedTuple):
    changes: tuple[CardChange, ...] = ()
    options: tuple[tuple[str, object], ...] = ()

    def made(self, table: Table) -> Table:
        changes, options = table.changes + self.changes, table.options + self.options
        return replace(table, changes=changes, options=options)

    def __str__(self) -> str:
        options = (f"{name}={value}" for name, value in self.options)
        return ", ".join([*map(str, self.changes), *options])


def _faults(sums: Sums) -> list[Finding]:
    found = (finding for finding in all_findings(sums) if finding.topic in FAULTS)
    return sorted(found, key=lambda finding: -finding.size)


def _size(sums: Sums, fault: Finding) -> float:
    """How large the fault is in these games, whether or not that is clear."""
    if fault.topic == "strong_card":
        found = all_excesses(sums.table, sums.worth)
        return max((each.size for each in found if each.card == fault.subject), default=0)
    of = fault.topic.removesuffix("_advantage")
    return abs(sums[Measure("advantage", of, fault.subject)].estimate().value or 0) / 2


def _is_cured(sums: Sums, fault: Finding) -> bool:
    """Being unclear is not enough, since in few games anything is."""
    is_found = any((x.topic, x.subject) == (fault.topic, fault.subject) for x in _faults(sums))
    return not is_found and not sums.failures and _size(sums, fault) <= fault.size / 2


def tune(table: Table, seed: int, run: Run) -> Json:
    before = now = run(table, seed, "as it is")
    faults, tried, cured = _faults(before), list[Json](), list[Finding]()
    for fault in faults:
        if now is not before and _is_cured(now, fault):
            continue
        for cure in islice(_playable(now, fault), MOST_TRIES - len(tried)):
            sums = run(cure.made(now.table), seed, f"with {cure}")
            works = _is_cured(sums, fault)
            tried.append({"change": str(cure), "for": fault.topic, "worked": works})
            if works:
                now, cured = sums, [*cured, fault]
                break
    after = run(now.table, seed + 1, "on fresh deals") if cured else None
    is_confirmed = after is not None and all(_is_cured(after, fault) for fault in cured)
    if before.whole.deals < FEWEST_DEALS:
        verdict = "too_few_games"
    else:
        verdict = "confirmed" if is_confirmed else "not_confirmed" if cured else "none_found"
        verdict = verdict if faults else "fair"
    return {
        "verdict": verdict,
        "faults": [fault.as_json() for fault in faults],
        "changes": _changes(table, now.table),
        "tried": tried,
        "remaining": [fault.as_json() for fault in _faults(after or before)],
        "before": summary(before, seed),
        "after": after and summary(after, seed + 1),
    }


def _changes(table: Table, tuned: Table) -> list[Json]:
    cards = {card.names[""]: card.values for card in table.code.program.deck.cards}
    numbers = {change[:2]: change.value for change in tuned.changes}
    return [
        {"card": card, "name": field, "from": cards[card][field], "to": value}
        for (card, field), value in numbers.items()
    ] + [
        {"card": None, "name": name, "from": option_text(table.game.options[name]), "to": value}
        for name, value in dict(tuned.options).items()
    ]


def _playable(sums: Sums, fault: Finding) -> Iterator[Cure]:
    """The fault's cures, but for those that the game's own limits refuse."""
    if fault.topic == "strong_card":
        cures = _weaker_card(sums.table, str(fault.subject))
    else:
        cures = (
            _weaker_deck(sums) if fault.topic == "deck_advantage" else _other_options(sums.table)
        )
    for cure in cures:
        with suppress(RulesError):
            if cure.made(sums.table).code:
                yield cure


def _weaker_card(table: Table, id: str) -> Iterator[Cure]:
    """Dearer, if it has a cost. Otherwise its unusual numbers go part of the way to the usual."""
    name, deck = table.cards[id], table.code.program.deck
    if id in table.costs:
        for rise in (1, 2, 3, 5):
            yield Cure((CardChange(name, table.cost_field, table.costs[id] + rise),))
        return
    own, gaps = next(card.values for card in deck.cards if card.id == id), {}
    for field, value in own.items():
        values = [x for card in deck.cards if isinstance(x := card.values[field], int | float)]
        if isinstance(value, int | float) and (width := max(values) - min(values)):
            gaps[field] = value, median(values) - value, width
    order = sorted(gaps, key=lambda field: -abs(gaps[field][1]) / gaps[field][2])
    for fields, share in ((1, 1 / 4), (1, 1 / 2), (1, 1), (2, 1), (len(order), 1)):
        moved = {x: round(gaps[x][0] + share * gaps[x][1]) for x in order[:fields]}
        if changes := tuple(CardChange(name, x, to) for x, to in moved.items() if to != own[x]):
            yield Cure(changes)


def _weaker_deck(sums: Sums) -> Iterator[Cure]:
    """More and more of the leading deck's best cards are made one step weaker."""
    table, decks = sums.table, sums.table.code.program.deck_lists
    leader = max(decks, key=lambda x: sums[Measure("win_rate", "deck", x)].estimate().value or 0)
    own = {
        card.id for card in table.code.program.deck.cards if card.derived.get(f"copies.{leader}")
    }
    best = dict.fromkeys(x.card for x in all_excesses(table, sums.worth) if x.card in own)
    steps = [cure.changes for id in best for cure in islice(_weaker_card(table, id), 1)]
    return (Cure(sum(steps[:count], ())) for count in (2, 4, 8) if steps[count // 2 :])


def _other_options(table: Table) -> Iterator[Cure]:
    """Each option's near values first, and then its far ones."""
    options = table.code.program.options
    names = [x for x in options if x not in map(deck_option, range(table.code.program.players[-1]))]
    for reach in (0.1, 0.5):
        for name in names:
            value, others = table.game.options[name], list[object]()
            if isinstance(value, bool | str) and reach < 0.5:
                words = options[name].words or ("yes", "no")
                others += [word for word in words if word != option_text(value)]
            elif type(value) is int:
                step = max(round(abs(value) * reach), 1 if reach < 0.5 else 2)
                others += [value - step, value + step]
            yield from (Cure(options=((name, other),)) for other in others)
