"""Measures what a card causes, by playing on from the same position with it and without it.

    Seat 2 first plays the Giant at move 31. From the true table just before that:
        with it      that move, then quick playouts to the end        wins 13 of 16
        without it   seat 2 may never choose it, or a copy beside it   wins 7 of 16

So there the Giant was worth 6 in 16. Counting the games that its players won would also credit a
dear card with the lead that let them afford it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import log, sqrt
from statistics import median
from typing import NamedTuple

from cardrules.analysis.simulation.intervals import Tally
from cardrules.analysis.simulation.seating import Table
from cardrules.api.match import rulebook_of
from cardrules.bots.kinds import TRAINING_WORK
from cardrules.bots.native_playouts import play_out
from cardrules.bots.playouts import Batch, first_cards
from cardrules.bots.training import Trained, trained_for
from cardrules.engine.state import State
from cardrules.knowledge.belief import Belief
from cardrules.runtime.moves import Move

PLAYOUTS = 3
# A card is judged once it has been measured in so many deals, and beside so many other cards.
FEWEST_DEALS, FEWEST_CARDS, STANDARD_DEALS = 8, 2, 30
# Fewer cards than this show nothing of how much fair cards differ.
SPREAD_CARDS, UNKNOWN = 8, -1.0
# One stands out only if it adds this much more than is usual to the chance of winning.
LEAST_EXCESS = 0.1
# A normal distribution's standard deviation, in median absolute deviations.
_SPREAD = 1.4826


class FirstChoice(NamedTuple):
    """The true table just before a card was first chosen."""

    state: State
    move: Move
    card: int
    # The first seed of its playouts.
    luck: int


class Excess(NamedTuple):
    """How much more a card is worth than is usual for its action and its cost."""

    action: str
    card: str
    usual: float
    # The standard deviation of the cards' worths, about what is usual for each.
    spread: float
    # How many of those the best of so many fair cards is usually above the rest.
    luckiest: float
    worth: Tally

    @property
    def size(self) -> float:
        """Shrunk towards 0 by its noise, so that a few lucky games do not lead the list."""
        trust = LEAST_EXCESS**2 / (LEAST_EXCESS**2 + self.worth.variance)
        return trust * (self.worth.total / self.worth.count - self.usual)


def trained_easy(table: Table) -> Trained:
    return trained_for(rulebook_of(table.game), table.code, TRAINING_WORK["easy"])


def worth_of(table: Table, choice: FirstChoice, moves: int, work: int) -> tuple[float | None, int]:
    """The gain in the chooser's chance of winning, and the work spent on it.

    There is none if the rules leave no other move.
    """
    code, plan = table.code, trained_easy(table).plan._replace(moves=moves, stops_at_shuffle=False)
    state, seat, alike = choice.state, choice.state.to_move or 0, code.alike
    zone, beside = next(each for each in enumerate(state.zones) if choice.card in each[1])
    copies = frozenset(card for card in beside if alike[card] == alike[choice.card])
    if not any(copies.isdisjoint(first_cards(move)) for move in state.moves()):
        return None, 0
    belief = Belief(Belief.of_everything(state).now._replace(seat=seat))
    seeds, lines = range(choice.luck, choice.luck + PLAYOUTS), [(choice.move,), ()]
    plan = plan._replace(barred=copies)
    rows, spent = play_out(Batch(belief, seeds, lines, plan, work, [state] * PLAYOUTS))
    gains = [(row[0].won - row[1].won) / 2 for row in rows if row and len(row) == len(lines)]
    # A player's own copies were barred together, so they share the worth.
    shares = len(gains) * (1 if code.zones[zone].owner is None else len(copies))
    return (sum(gains) / shares if gains else None), spent


def excesses(table: Table, worth: Mapping[tuple[str, str], Tally], risk: float) -> list[Excess]:
    """The cards that are clearly worth more than the rest."""
    found = all_excesses(table, worth)
    return [
        each
        for each in found
        if each.size > max(each.luckiest * each.spread, LEAST_EXCESS)
        and each.worth.estimate(risk / len(found)).above(each.usual + each.spread)
    ]


def all_excesses(table: Table, worth: Mapping[tuple[str, str], Tally]) -> list[Excess]:
    """Of every card that has been measured enough, the largest first."""
    known = {key: tally for key, tally in sorted(worth.items()) if tally.deals >= FEWEST_DEALS}
    found: list[Excess] = []
    for action in dict.fromkeys(action for action, _ in known):
        tallies = {card: tally for (other, card), tally in known.items() if other == action}
        if len(tallies) >= FEWEST_CARDS:
            found += _for_action(action, tallies, table.costs)
    # An action with too few cards to have a spread of its own is held to that of the others.
    widest = max([0.0, *(each.spread for each in found)])
    luckiest = max((each.luckiest for each in found), default=0.0)
    found = [
        x._replace(spread=widest, luckiest=luckiest) if x.spread == UNKNOWN else x for x in found
    ]
    return sorted(found, key=lambda excess: -excess.size)


def _for_action(
    action: str, tallies: dict[str, Tally], costs: Mapping[str, float]
) -> Iterator[Excess]:
    values = {card: tally.total / tally.count for card, tally in tallies.items()}
    # A dear card should be worth more, and even a free one costs a place in the hand.
    prices = {card: max(costs.get(card, 0), 0) + 1 for card in values}
    # Cards that were seldom chosen are mostly noise, so the others set the standard.
    enough = min(median(tally.deals for tally in tallies.values()), STANDARD_DEALS)
    known = [card for card in values if tallies[card].deals >= enough]
    rate = median(values[card] / prices[card] for card in known)
    usual = {card: rate * price if rate > 0 else rate for card, price in prices.items()}
    seen = _SPREAD * median(abs(values[card] - usual[card]) for card in known)
    spread = sqrt(max(seen**2 - median(tallies[card].variance for card in known), 0))
    spread = spread if len(known) >= SPREAD_CARDS else UNKNOWN
    for card, tally in tallies.items():
        yield Excess(action, card, usual[card], spread, sqrt(2 * log(len(tallies))), tally)
