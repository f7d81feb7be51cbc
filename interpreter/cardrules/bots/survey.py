"""Plays a game at random, to see what its decisions are like before any of them is learned.

It notes which values the picks take, what hands look like, and whether the `aim` answers to a move
at once. Where it does, as when a discard improves the hand, the policy will try the moves and be
greedy. It never tries one whose gain rests on hidden cards, since that would be peeking.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from math import fsum
from random import Random
from statistics import fmean
from typing import Any

from cardrules.base.problems import RulesError
from cardrules.bots.features import nodes_under
from cardrules.bots.forecasts import Peaks
from cardrules.bots.playouts import FUEL_PER_WORK, Plan, PolicyPlayer
from cardrules.bots.policy import UNIT
from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import Origin, State
from cardrules.ir import program as p
from cardrules.runtime.layout import ALL, NONE
from cardrules.runtime.moves import Move

# The gap in log odds that the usual gap between the best move's gain and the worst's is worth.
GREED = 20
# A gain can be foreseen if other hidden cards change it by less than this share of its spread.
FORESEEN = 0.35
START_WORK = 50
MOST_NOTED = 100
# Games that are played to see which way the scores run, and the most work to spend on them.
ENDINGS, ENDINGS_WORK = 8, 100_000

Actions = tuple[p.Routine, ...]


class Survey:
    """What random play has shown of one decision."""

    def __init__(self) -> None:
        self.values: dict[str, set[Any]] = defaultdict(set)
        # Some of the tables at which it came up: the mover, the zones and the values.
        self.tables: list[tuple[int, list[list[int]], list[Any]]] = []
        # Whether the moves mostly lead straight to different aims.
        self.is_prompt = False
        # By action: its greed if it is tried, or else the score for its usual gain.
        self.greed: dict[str, int] = {}
        self.usual: dict[str, float] = {}


class GamePlayer(PolicyPlayer):
    """Plays whole games from fixed seeds, a stretch at a time, each as far as a playout goes."""

    def __init__(self, plan: Plan, work: int) -> None:
        super().__init__(plan)
        self.most_fuel = work * FUEL_PER_WORK
        # The slots whose peaks are wanted, and the moves of the last stretch played.
        self.tallies: Sequence[int] = ()
        self.made: list[Move] = []

    def stretches(self, code: Compiled) -> Iterator[State]:
        """Yields the state at the start of each. The next starts where `play` last left off."""
        for seed in count():
            if self.spent >= self.most_fuel:
                return
            self.spent += START_WORK * FUEL_PER_WORK
            try:
                state = State(code, Origin(seed))
                state.run(state.step)
                while state.to_move is not None and self.spent < self.most_fuel:
                    self.made = []
                    yield state
                    if not self.made:
                        break
                    for move in self.made:
                        self.make(state, move)
            except RulesError:
                continue

    def play(self, start: State) -> State:
        state, made, self.made = start.copy(), [], []
        state.stops_at_shuffle = self.plan.stops_at_shuffle
        if self.tallies:
            state.values = Peaks(state.values, self.tallies)
        self.start(self.spent)
        for _ in range(self.plan.moves):
            if state.to_move is None or self.spent > self.most_fuel:
                break
            made.append(self.choose(state))
            self.make(state, made[-1])
        self.made = made
        return state


def winners_score_less(code: Compiled) -> bool | None:
    """Whether they nearly always do so in random games. None if no game shows either way."""
    player, leads = GamePlayer(Plan([{}] * code.players, 200, False), ENDINGS_WORK), []
    for start in player.stretches(code):
        with suppress(RulesError):
            end = player.play(start)
            if 0 < len(end.winners) < code.players:
                scores = end.scores()
                lead = fmean(scores[seat] for seat in end.winners) - fmean(scores)
                leads += [lead] if abs(lead) > 1e-9 else []
        if len(leads) == ENDINGS:
            break
    return sum(lead < 0 for lead in leads) > 0.8 * len(leads) if leads else None


def survey(code: Compiled, plan: Plan, work: int) -> dict[Actions, Survey]:
    """For each set of actions that play came to, with more than one move among them."""
    surveyor = _Surveyor(plan, work)
    for state in surveyor.stretches(code):
        try:
            surveyor.play(state)
        except RulesError:
            continue
    for actions, visits in surveyor.gains.items():
        _set_greed(surveyor.surveys[actions], actions, visits, surveyor.twins)
    return dict(surveyor.surveys)


class _Surveyor(GamePlayer):
    def __init__(self, plan: Plan, work: int) -> None:
        super().__init__(plan, work)
        self.surveys: dict[Actions, Survey] = defaultdict(Survey)
        # For each decision, at each visit, the gains of some moves.
        self.gains: dict[Actions, list[list[tuple[str, float]]]] = defaultdict(list)
        # For each action, the gains of one move with two deals of the hidden cards.
        self.twins: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self._visits: Counter[Actions] = Counter()
        self._luck = Random(0)

    def choose(self, state: State) -> Move:
        legal = self.moves(state)
        if len(legal) == 1:
            return legal[0]
        actions = state.code.decisions[state.step].actions
        found = self.surveys[actions]
        self._visits[actions] += 1
        for move in legal[:MOST_NOTED]:
            if move.values and isinstance(move.values[-1], int | str):
                found.values[move.action].add(move.values[-1])
        if len(found.tables) < MOST_NOTED:
            twin = state.copy()
            found.tables.append((state.to_move or 0, twin.zones, twin.values))
        # The more often a decision has been tried, the more of its visits go by untried.
        if state.code.program.aim and self._visits[actions] > len(self.gains[actions]) ** 2 / 16:
            self.gains[actions].append(self._try(state, legal))
        # Each action is as likely as the others, so that a rare one is seen too.
        names = list(dict.fromkeys(move.action for move in legal))
        name = names[int(self._luck.random() * len(names))]
        some = [move for move in legal if move.action == name]
        return some[int(self._luck.random() * len(some))]

    def _try(self, state: State, legal: list[Move]) -> list[tuple[str, float]]:
        one_each = list({move.action: move for move in legal}.values())
        some = list(dict.fromkeys(one_each + legal[:: 1 + len(legal) // 5]))
        gains = self._gains_of(state, some)
        try:
            again = self._gains_of(self._dealt_again(state), one_each)
        except RulesError:
            again = []
        for move, gain, other in zip(one_each, gains, again, strict=False):
            self.twins[move.action].append((gain, other))
        return [(move.action, gain) for move, gain in zip(some, gains, strict=True)]

    def _gains_of(self, state: State, moves: list[Move]) -> list[float]:
        before = self.aim(state, state.to_move or 0)
        return [self.aim_after(state, move) - before for move in moves]

    def _dealt_again(self, state: State) -> State:
        twin, sight = state.copy(), state.code.sight(state.to_move or 0)
        places = [
            (cards, place)
            for cards, seen in zip(twin.zones, sight, strict=False)
            if seen != ALL
            for place in range(seen != NONE, len(cards))
        ]
        hidden = [cards[place] for cards, place in places]
        hidden.sort(key=lambda _: self._luck.random())
        for (cards, place), card in zip(places, hidden, strict=True):
            cards[place] = card
        state.code.sort_zones(twin.zones)
        self.spent += 8 * len(places)
        return twin


def _set_greed(
    found: Survey,
    actions: Actions,
    visits: list[list[tuple[str, float]]],
    twins: dict[str, list[tuple[float, float]]],
) -> None:
    by_action = defaultdict(list)
    for visit in visits:
        for name, gain in visit:
            by_action[name].append(gain)
    gaps = [max(gain for _, gain in visit) - min(gain for _, gain in visit) for visit in visits]
    gaps = sorted(filter(None, gaps))
    found.is_prompt = 3 * len(gaps) > 2 * len(visits)
    tried = [
        action
        for action in actions
        if any(by_action[action.name]) and _is_foreseen(action, twins[action.name])
    ]
    if 12 * len(gaps) < len(visits) or not any(_pays(a, by_action[a.name]) for a in tried):
        return
    greed = max(1, round(GREED * UNIT / gaps[len(gaps) // 2]))
    for action in actions:
        gains = by_action[action.name]
        if action in tried:
            found.greed[action.name] = greed
        elif gains:
            found.usual[action.name] = greed * fsum(gains) / len(gains)


def _is_foreseen(action: p.Routine, twins: list[tuple[float, float]]) -> bool:
    if not twins or any(isinstance(node, p.Show) for node in nodes_under(action.body)):
        return False
    changes = [abs(gain - other) for gain, other in twins]
    middle = sorted(gain for gain, _ in twins)[len(twins) // 2]
    return fsum(changes) <= FORESEEN * fsum(abs(gain - middle) for gain, _ in twins)


def _pays(action: p.Routine, gains: list[float]) -> bool:
    """A pick that mostly lowers the aim, such as a bet, pays off later: greed would avoid it."""
    losses = sum(gain < 0 for gain in gains)
    return max(gains) > 0 and (not action.picks or 2 * losses < len(gains))
