"""Says what stands out in one table's games, and nothing that chance could as well explain.

The 5% risk of a false claim is for the whole report. Seats, players, decks and cards get equal
parts of it, and each part is divided again among the comparisons made there (Bonferroni's rule).
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator

from cardrules.analysis.simulation.aims import aim_findings
from cardrules.analysis.simulation.card_worth import excesses
from cardrules.analysis.simulation.intervals import RISK, Tally
from cardrules.analysis.simulation.measures import Measure, Sums
from cardrules.analysis.simulation.playing import HELD
from cardrules.analysis.simulation.wording import (
    FEWEST_DEALS,
    Finding,
    figure,
    interval,
    joined,
    largest,
    percent,
    points,
)
from cardrules.base.problems import counted

# Nearly every card differs a little from the average. One stands out at this many times it.
POPULAR = 2
# The sizes of findings that decide no share of games. Any unfinished game outranks all else.
_UNFINISHED, _BAD_AIM, _REMARK = 2, 0.04, 0.02


def findings(sums: Sums) -> list[Finding]:
    return largest(all_findings(sums))


def all_findings(sums: Sums) -> list[Finding]:
    found = list(_unfinished(sums))
    if sums.whole.deals < FEWEST_DEALS:
        return [*found, too_few(sums.whole.deals)]
    contested = len(set(sums.table.sides)) > 1
    families: list[Callable[[Sums, float], Iterator[Finding]]] = []
    families += [_seats] * contested
    families += [_players] * (contested and len(set(sums.table.players)) > 1)
    families += [_decks] * (contested and len(sums.table.pairings) > 1)
    families += [_cards] * bool(sums.card_actions)
    if not contested:
        found.append(_one_side(sums))
    for family in families:
        found += family(sums, RISK / len(families))
    found += [finding._replace(size=_BAD_AIM) for finding in aim_findings(sums)]
    return [*found, *_counts(sums), *_never_picked(sums)]


def too_few(deals: int) -> Finding:
    text = f"With only {counted(deals, 'deal')}, it is too early to say what stands out."
    return Finding("sample", f"{text} That takes at least {FEWEST_DEALS}.")


def _share(tally: Tally) -> str:
    estimate = tally.estimate()
    return f"{figure(estimate, percent)} of games ({interval(estimate, percent)})"


def _unfinished(sums: Sums) -> Iterator[Finding]:
    for cause, first in sums.first_failed.items():
        assert first.failure
        games = f"{sums.failures[cause]:,} of {counted(sums.whole.count, 'game')} did not finish"
        example = f"The first was game {first.number + 1:,}, dealt from seed {first.seed}."
        yield Finding("unfinished", f"{games}: {first.failure.message}. {example}", _UNFINISHED)


def _one_side(sums: Sums) -> Finding:
    who = "The player wins" if len(sums.table.players) == 1 else "The players win, together,"
    return Finding("wins", f"{who} {_share(sums[Measure('win_rate', 'seat', 0)])}.", 1)


def _seats(sums: Sums, risk: float) -> Iterator[Finding]:
    sides = sums.table.sides
    names: dict[int | str, str] = {}
    for side in dict.fromkeys(sides):
        seats = [str(seat + 1) for seat, other in enumerate(sides) if other == side]
        name = f"the team in seats {joined(seats)}" if seats[1:] else f"seat {seats[0]}"
        names[sides.index(side)] = name
    return _advantages(sums, "seat", names, risk)


def _players(sums: Sums, risk: float) -> Iterator[Finding]:
    return _advantages(sums, "player", {name: f"`{name}`" for name, _ in sums.table.players}, risk)


def _decks(sums: Sums, risk: float) -> Iterator[Finding]:
    decks = (deck for each in sums.table.pairings for deck in each.decks)
    return _advantages(sums, "deck", {deck: f"the deck `{deck}`" for deck in decks}, risk)


def _advantages(sums: Sums, of: str, names: dict[int | str, str], risk: float) -> Iterator[Finding]:
    tallies = {which: sums[Measure("advantage", of, which)] for which in names}
    seen = (which for which in names if tallies[which].count)
    order = sorted(seen, key=lambda which: -tallies[which].total / tallies[which].count)
    if len(order) == 2:
        # One's gain is the other's loss, so this is a single comparison.
        order.pop()
    gaps = {which: tallies[which].estimate(risk / len(order)) for which in order}
    clear = [which for which, gap in gaps.items() if gap.above(0) or gap.below(0)]
    for which in clear or order[:1]:
        gap = tallies[which].estimate()
        lead = f"{figure(gap, points)} points on its rivals ({interval(gap, points)})"
        facts = f"wins {_share(sums[Measure('win_rate', of, which)])}, {lead}"
        if clear:
            verdict = "is ahead" if gaps[which].above(0) else "is behind"
            name = names[which]
            text = f"{name[0].upper()}{name[1:]} {verdict}: it {facts}."
            # A lead of 10 points is a win in 5 more games in 100.
            yield Finding(f"{of}_advantage", text, abs(gap.value or 0) / 2, which)
        else:
            text = f"No {of} is clearly ahead. The best, {names[which]}, {facts}."
            if gap.above(0):
                text += " With so many things compared, that may be luck; more games would tell."
            yield Finding(f"{of}s_unclear", text)


def _cards(sums: Sums, risk: float) -> Iterator[Finding]:
    nothing = "No card clearly stands out, allowing for how many were compared."
    found = list(_strong_cards(sums, risk)) if sums.worth else outstanding_cards(sums, risk)
    yield from found or [Finding("cards_unclear", nothing)]


def _strong_cards(sums: Sums, risk: float) -> Iterator[Finding]:
    for excess in excesses(sums.table, sums.worth, risk):
        name, has_cost = sums.table.cards[excess.card], excess.card in sums.table.costs
        worth = excess.worth.estimate()
        gain = f"{figure(worth, points)} points ({interval(worth, points)})"
        text = (
            f"{name} is too strong{' for its cost' * has_cost}. Choosing it for `{excess.action}`"
            f" changes the chance of winning by {gain}, against {points(excess.usual)} for an"
            " ordinary card."
        )
        yield Finding("strong_card", text, excess.size, excess.card)


def outstanding_cards(sums: Sums, risk: float, left_out: Container[str] = ()) -> list[Finding]:
    """The cards that are picked, or that win, far more or less often than the average card."""
    cards = sums.table.cards
    named = {id: name for id, name in cards.items() if id not in left_out}
    # Two things are asked of each card, for each action.
    risk /= 2 * len(cards) * len(sums.card_actions) or 1
    found = []
    for action in sums.card_actions:
        held = "held" if action == HELD else f"chosen for `{action}`"
        # The rules may never let a card be chosen for this action.
        rates = {id: sums.pick_rate(action, id) for id in cards if sums.picked[action, id].total}
        usual = _pooled(rates)
        high, low = _outliers(rates, named, usual * POPULAR, usual / POPULAR, risk)
        average = f"than the average card's {percent(usual)}"
        for names, word in ((high, "more"), (low, "fewer")):
            if names:
                text = f"{held[0].upper()}{held[1:]} in far {word} games {average}: {names}."
                found.append(Finding("card_picks", text, _REMARK))
        # Against the action's own average: some actions are only made by players who are winning.
        results = {id: sums.holder_won[action, id] for id in cards}
        usual = _pooled(results)
        high, low = _outliers(results, named, usual, usual, risk)
        whoever = "holds one of these" if action == HELD else f"uses one of these for `{action}`"
        for names, word in ((high, "more"), (low, "less")):
            if names:
                text = f"Whoever {whoever} wins {word} than the usual {percent(usual)}"
                found.append(Finding("card_results", f"{text}: {names}.", _BAD_AIM))
    return found


def _pooled(tallies: dict[str, Tally]) -> float:
    return sum(each.total for each in tallies.values()) / sum(t.count for t in tallies.values())


def _outliers(
    tallies: dict[str, Tally], names: dict[str, str], high: float, low: float, risk: float
) -> tuple[str, str]:
    """The cards that are clearly above `high`, and those clearly below `low`, furthest first."""
    known = (id for id in names if id in tallies and tallies[id].deals >= FEWEST_DEALS)
    shares = {id: tallies[id].total / tallies[id].count for id in known}
    order = sorted(shares, key=shares.__getitem__)
    above = [id for id in order[::-1] if shares[id] > high and tallies[id].rules_out(high, risk)]
    below = [id for id in order if shares[id] < low and tallies[id].rules_out(low, risk)]

    def named(ids: list[str]) -> str:
        return joined([f"{names[id]} ({percent(shares[id])})" for id in ids]) if ids else ""

    return named(above), named(below)


def _counts(sums: Sums) -> Iterator[Finding]:
    """Plain counts, which compare nothing."""
    if (draws := sums[Measure("draws")]).estimate().above(0.1):
        yield Finding("draws", f"Draws are common: {_share(draws)}.", draws.total / draws.count / 2)
    if (forced := sums[Measure("forced")].estimate()).above(0.5):
        share = f"{figure(forced, percent)} ({interval(forced, percent)})"
        yield Finding("forced", f"Most decisions have only one legal move: {share}.", _REMARK)
    games = counted(sums.whole.count, "game")
    endings = [
        name for name in sums.table.endings if not sums[Measure("share", "ending", name)].total
    ]
    uses = {name: sums[Measure("taken", "action", name)] for name in sums.table.actions}
    for topic, names, what in (
        ("endings", endings, "Endings never reached"),
        ("actions", [name for name in uses if not uses[name].count], "Actions never on offer"),
        (
            "actions",
            [name for name, use in uses.items() if use.count and not use.total],
            "Actions on offer but never chosen",
        ),
    ):
        if names:
            yield Finding(
                topic, f"{what} in these {games}: {joined([f'`{n}`' for n in names])}.", _REMARK
            )


def _never_picked(sums: Sums) -> Iterator[Finding]:
    """Of words and categories. Most of a wide range of numbers is bound to go unpicked."""
    never: dict[str, list[str]] = {}
    for (action, _, value), tally in sums.picks.items():
        if isinstance(value, str) and not tally.total and tally.deals >= FEWEST_DEALS:
            never.setdefault(action, []).append(f"`{value}`")
    for action, values in never.items():
        yield Finding(
            "picks", f"On offer for `{action}`, but never picked: {joined(values)}.", _REMARK
        )
