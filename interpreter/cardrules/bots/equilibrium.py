"""Solves a game that is small enough, by regret matching, so that its bluffs cannot be read.

The whole tree of one deal is built for every deal. Positions that look the same to the mover share
one `InformationSet`, known by the cards in sight and the moves heard since the shuffle:

    my king, nothing heard                  check or bet
    my queen, the next seat said "bet"      call or fold

Each sweep moves every choice towards what it regrets not having done. The average of those mixes
tends to an equilibrium. This is counterfactual regret minimisation, with early regrets discounted.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from math import fsum
from operator import mul
from typing import Any, NamedTuple

from cardrules.api.match import Knowledge
from cardrules.base.problems import RulesError
from cardrules.bots.card_columns import CardColumns, nodes_under
from cardrules.bots.features import secret_actions
from cardrules.bots.playouts import FUEL_PER_WORK, Plan, PolicyPlayer, has_secret_tracks, won
from cardrules.engine.state import Origin, State
from cardrules.ir import program as p
from cardrules.knowledge import events
from cardrules.runtime.layout import ALL, NONE
from cardrules.runtime.moves import Move

DEEPEST, WIDEST, MOST_DEALS, MOST_SWEEPS = 12, 6, 200, 100
# The work of building a position beyond that of its move, and of visiting it in a sweep.
BUILD_WORK, VISIT_WORK = 6, 2
# Fewer sweeps than this leave a worse player than the search is.
FEWEST_SWEEPS = 15
# All the deals have been met when each has come up this often on average.
MEETINGS = 8

Heard = tuple[tuple[int, str, tuple[Any, ...]], ...]


class _TooLarge(Exception): ...


class InformationSet:
    def __init__(self, moves: int) -> None:
        self.mix = [1 / moves] * moves
        # Over all the sweeps, what each move was worth, and how often play came here.
        self.worths, self.reach = [0.0] * moves, 0.0
        self.regrets, self.total = [0.0] * moves, [0.0] * moves


class TreeNode(NamedTuple):
    """At the end of a deal there is no choice, and `after` holds each side's result."""

    side: int
    choice: InformationSet | None
    after: tuple[Any, ...]


class Equilibrium:
    def __init__(self, cards: CardColumns) -> None:
        code, self.code, secret = cards.code, cards.code, secret_actions(cards)
        self.choices: dict[Hashable, InformationSet] = {}
        self._sights = [code.sight(seat) for seat in code.everyone]
        self._secret = {action.name for action in secret}
        self._picks_card = {
            action.name
            for action in code.moves
            if any(pick.kind in ("card", "cards") for pick in action.picks)
        }
        self.faces = cards.faces
        # Inside `together`, a seat must not look at the zones that the others can change there.
        lines = nodes_under(line for action in secret for line in action.body)
        self._changing = {node.name for node in lines if isinstance(node, p.Zone)}

    def choice_key(self, seat: int, zones: list[list[int]], heard: Heard, legal: list[Move]) -> Any:
        """Seats are counted from the mover, so that it does not matter who dealt."""
        code, faces, is_secret = self.code, self.faces, legal[0].action in self._secret
        seen = []
        for place, cards, sight in zip(code.zones.places, zones, self._sights[seat], strict=False):
            away = ((place.owner or 0) - seat) % code.players if place.owner is not None else -1
            if not (is_secret and away > 0 and place.name in self._changing):
                shown = cards if sight == ALL else cards[: sight != NONE]
                seen.append((place.name, away, len(cards), *(faces[card] for card in shown)))
        told = tuple(
            (
                (who - seat) % code.players,
                name,
                () if who != seat and name in self._picks_card else values,
            )
            for who, name, values in heard
            if who == seat or name not in self._secret
        )
        # Where moves go unheard, the order of play no longer says whose part is which.
        return frozenset(seen), told, tuple(legal), seat if self._secret else None

    def mix(self, known: Knowledge, legal: list[Move]) -> list[tuple[float, float]] | None:
        """How often to make each move, and the gain in aim over the deal that it leads to.

        None where the seat knows more than the solution does.
        """
        now, heard = known.belief.now, []
        for cards, sight in zip(now.places, self._sights[now.seat], strict=False):
            if sight != ALL and any(card >= 0 for card in cards[sight != NONE :]):
                return None
        for event in events.back_to_shuffle(known.log):
            if isinstance(event, events.Moved):
                heard.append((event.seat, event.action, tuple(event.values)))
        choice = self.choices.get(self.choice_key(now.seat, now.places, tuple(heard[::-1]), legal))
        if choice is None:
            return None
        whole = fsum(choice.total)
        shares = [each / whole for each in choice.total] if whole else choice.mix
        worths = [worth / (choice.reach or 1) for worth in choice.worths]
        return list(zip(shares, worths, strict=True))


def solve(cards: CardColumns, plan: Plan, work: int) -> Equilibrium | None:
    """None unless two sides both choose, and the game is small enough to solve with this work."""
    is_open = any(pick.is_open for action in cards.code.moves for pick in action.picks)
    if len(set(cards.code.team_of)) != 2 or is_open or _has_other_secrets(cards):
        return None
    equilibrium = Equilibrium(cards)
    builder = _Builder(plan, equilibrium, work)
    try:
        deals = builder.all_deals()
    except (_TooLarge, RulesError):
        return None
    size = builder.positions * len(deals) // deals.total()
    sweeps = (work - builder.spent // FUEL_PER_WORK) // (2 * VISIT_WORK * size + 1)
    if len(builder.choosers) < 2 or sweeps < FEWEST_SWEEPS:
        return None
    for sweep in range(1, min(sweeps, MOST_SWEEPS) + 1):
        for side in (0, 1):
            for deal, count in deals.items():
                _visit(deal, side, count, float(sweep * sweep))
            _match_regrets(builder.choosers[side], sweep)
    return equilibrium


def _has_other_secrets(cards: CardColumns) -> bool:
    """Whether anything but the order of the cards is left to chance, or kept from a player."""
    return has_secret_tracks(cards.code) or any(
        isinstance(node, p.Roll | p.PointOut)
        or (isinstance(node, p.Shuffle) and not node.target.type.is_zone)
        for node in cards.nodes
    )


class _Builder(PolicyPlayer):
    def __init__(self, plan: Plan, equilibrium: Equilibrium, work: int) -> None:
        super().__init__(plan)
        self.equilibrium, self.positions = equilibrium, 0
        self.most_fuel = work * FUEL_PER_WORK * 2 // 3
        self.choosers: dict[int, list[InformationSet]] = {}

    def all_deals(self) -> Counter[TreeNode]:
        """Deals that differ only in cards that never come into play are counted together."""
        code, faces = self.equilibrium.code, self.equilibrium.faces
        deals: dict[Hashable, State] = {}
        seed = 0
        while seed < MEETINGS * (len(deals) + 1):
            state = State(code, Origin(seed))
            state.run(state.step)
            state.stops_at_shuffle = self.plan.stops_at_shuffle
            key = tuple(tuple(faces[card] for card in zone) for zone in state.zones)
            deals.setdefault(key, state)
            seed, self.spent = seed + 1, self.spent + 20 * FUEL_PER_WORK
            # If no deal has come twice by now, there are surely too many.
            if len(deals) > MOST_DEALS or seed == len(deals) == MOST_DEALS // 4:
                raise _TooLarge
        return Counter(self.build(state, (), state.shuffles) for state in deals.values())

    def build(self, state: State, heard: Heard, shuffles: int) -> TreeNode:
        self.positions += 1
        self.spent += BUILD_WORK * FUEL_PER_WORK
        if self.spent > self.most_fuel or len(heard) > DEEPEST or state.shuffles > shuffles:
            raise _TooLarge
        code, seat = state.code, state.to_move
        if seat is None:
            results = [self.aim(state, side) for side in (0, 1)]
            if not code.program.aim:
                results = [won(state, side) if state.outcome else results[side] for side in (0, 1)]
            return TreeNode(-1, None, tuple(results))
        legal, after = self.moves(state), []
        if len(legal) > WIDEST:
            raise _TooLarge
        for move in legal:
            twin = state.copy()
            self.make(twin, move)
            after.append(self.build(twin, (*heard, (seat, move.action, move.values)), shuffles))
        if len(legal) == 1:
            return after[0]
        key, choices = (
            self.equilibrium.choice_key(seat, state.zones, heard, legal),
            self.equilibrium.choices,
        )
        if key not in choices:
            choices[key] = InformationSet(len(legal))
            self.choosers.setdefault(code.team_of[seat], []).append(choices[key])
        return TreeNode(code.team_of[seat], choices[key], tuple(after))


def _visit(position: TreeNode, side: int, their_reach: float, own_reach: float) -> float:
    """What the position is worth to the side, whose regrets and average mix it adds to."""
    mover, choice, after = position
    if choice is None:
        return float(after[side])
    if mover != side:
        worth = 0.0
        for share, then in zip(choice.mix, after, strict=True):
            if share or own_reach:
                worth += share * _visit(then, side, their_reach * share, own_reach)
        return worth
    pairs = zip(choice.mix, after, strict=True)
    worths = [_visit(then, side, their_reach, own_reach * share) for share, then in pairs]
    worth = fsum(map(mul, choice.mix, worths))
    choice.reach += their_reach
    for move, share in enumerate(choice.mix):
        choice.worths[move] += their_reach * worths[move]
        choice.regrets[move] += their_reach * (worths[move] - worth)
        choice.total[move] += own_reach * share
    return worth


def _match_regrets(choices: Iterable[InformationSet], sweep: int) -> None:
    kept = sweep**1.5 / (sweep**1.5 + 1)
    for choice in choices:
        choice.regrets = [regret * (kept if regret > 0 else 0.5) for regret in choice.regrets]
        wanted = [max(regret, 0.0) for regret in choice.regrets]
        whole = fsum(wanted)
        choice.mix = [each / whole if whole else 1 / len(wanted) for each in wanted]
