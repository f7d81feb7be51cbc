"""Measures what a card causes, by playing on from the same position with it and without it.

    Seat 2 first plays the Giant at move 31. From the true table just before that:
        with it      that move, then quick playouts to the end        wins 13 of 16
        without it   the Giant is taken out, and the next best move   wins 7 of 16

So there the Giant was worth 6 in 16. Counting the games that its players won would also credit a
dear card with the lead that let them afford it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from statistics import linear_regression, median
from typing import NamedTuple

from cardrules.analysis.simulation.intervals import Tally
from cardrules.analysis.simulation.seating import Table
from cardrules.api.match import rulebook_of
from cardrules.base.problems import RulesError
from cardrules.bots.kinds import TRAINING_WORK
from cardrules.bots.native_playouts import play_out
from cardrules.bots.playouts import Batch, Plan, PolicyPlayer
from cardrules.bots.training import trained_for
from cardrules.engine.state import State
from cardrules.knowledge.belief import Belief
from cardrules.runtime.moves import Move

PLAYOUTS = 8
# A card is judged once it has been measured in so many deals, and beside so many other cards.
FEWEST_DEALS, FEWEST_CARDS = 8, 6
# One stands out if it is this many standard deviations of the others above them, and this much.
DEVIATIONS, LEAST_EXCESS = 3.0, 0.06
# A normal distribution's standard deviation, in median absolute deviations.
_SPREAD = 1.4826


class FirstChoice(NamedTuple):
    """The true table just before a card was first chosen, and what its chooser knew."""

    state: State
    belief: Belief
    move: Move
    card: int


class Excess(NamedTuple):
    """How much more a card is worth than is usual for its action and its cost."""

    action: str
    card: str
    usual: float
    # The standard deviation of the cards' worths, about what is usual for each.
    spread: float
    worth: Tally

    @property
    def size(self) -> float:
        return self.worth.total / self.worth.count - self.usual


def worth_of(table: Table, choice: FirstChoice, moves: int, work: int) -> tuple[float | None, int]:
    """The gain in the chooser's chance of winning, and the work spent on it.

    There is none if the rules leave no other move, or go wrong without the card.
    """
    code = table.code
    trained = trained_for(rulebook_of(table.game), code, TRAINING_WORK["easy"], True)
    plan = trained.plan._replace(moves=moves, stops_at_shuffle=False)
    without = choice.state.copy()
    for zone in without.zones:
        if choice.card in zone:
            zone.remove(choice.card)
    without.legal = None
    try:
        other = _next_best(plan, without, code.always_alike[choice.card])
    except RulesError:
        return None, 0
    if other is None:
        return None, 0
    chances, spent = [], 0
    for state, move in ((choice.state, choice.move), (without, other)):
        samples = [state.copy() for _ in range(PLAYOUTS)]
        for number, sample in enumerate(samples):
            sample.seed = f"{state.seed} {choice.card} {number}"
        seeds = range(choice.card * PLAYOUTS, (choice.card + 1) * PLAYOUTS)
        found = play_out(Batch(choice.belief, seeds, [(move,)], plan, work, samples))
        chances.append([(row[0].won + 1) / 2 if row else None for row in found.rows])
        spent += found.work
    gains = [a - b for a, b in zip(*chances, strict=False) if a is not None and b is not None]
    return (sum(gains) / len(gains) if gains else None), spent


def _next_best(plan: Plan, state: State, kind: int) -> Move | None:
    """What the playouts' policy would do, of the moves that name no copy of that kind of card."""
    code, player = state.code, PolicyPlayer(plan)
    copies = {id for id, each in zip(code.card_ids, code.always_alike, strict=True) if each == kind}
    legal = [move for move in player.moves(state) if copies.isdisjoint(move.split()[1:])]
    policy = plan.policies[state.to_move or 0].get(state.step)
    if len(legal) < 2 or policy is None:
        return next(iter(legal), None)
    return legal[player.highest(player.priors(policy, state, legal))]


def excesses(table: Table, worth: Mapping[tuple[str, str], Tally], risk: float) -> list[Excess]:
    """The cards that are clearly worth more than the rest."""
    found = all_excesses(table, worth)
    return [
        each
        for each in found
        if each.size > max(DEVIATIONS * each.spread, LEAST_EXCESS)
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
    return sorted(found, key=lambda excess: -excess.size)


def _for_action(
    action: str, tallies: dict[str, Tally], costs: Mapping[str, float]
) -> Iterator[Excess]:
    values = {card: tally.total / tally.count for card, tally in tallies.items()}
    prices = [costs.get(card, 0) for card in values]
    # A dear card should be worth more. If cheap ones are, that is a fault and no excuse.
    has_line = len(set(prices)) > 2
    slope = max(linear_regression(prices, list(values.values()))[0], 0) if has_line else 0
    rests = {card: value - slope * costs.get(card, 0) for card, value in values.items()}
    middle = median(rests.values())
    spread = _SPREAD * median(abs(rest - middle) for rest in rests.values())
    for card, rest in rests.items():
        yield Excess(action, card, values[card] - rest + middle, spread, tallies[card])
