"""Plays a game at random, to see what its decisions are like before any of them is learned.

It notes which values the picks take, what hands look like, and whether the `aim` answers to a move
at once. Where it does, as when a discard improves the hand, the policy will try the moves and be
greedy. It never tries one whose gain rests on hidden cards, since that would be peeking.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from math import fsum, sqrt
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from cardrules.base.problems import RulesError
from cardrules.bots.card_columns import nodes_under
from cardrules.bots.evaluator import UNIT
from cardrules.bots.playouts import FUEL_PER_WORK, Plan, PolicyPlayer
from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import Origin, State
from cardrules.facts.openness import openness
from cardrules.ir import program as p
from cardrules.runtime.layout import ALL, NONE
from cardrules.runtime.moves import Move

# The gap in log odds that the usual gap between the best move's gain and the worst's is worth.
GREED, MOSTLY = 12, 0.8
# A gain can be foreseen if other hidden cards change it by less than this share of its spread.
FORESEEN = 0.35
START_WORK = 50
SURVEY_MOVES, USUAL_MOVE_WORK, MOST_EFFORT = 600, 20, 8
MOST_VISITS, REHEARSAL_WORK = 60, 20_000
# Games that are played to see which way the scores run, and the most work to spend on them.
ENDINGS, ENDINGS_WORK = 8, 100_000

Actions = tuple[p.Routine, ...]


class Visit(NamedTuple):
    seat: int
    zones: list[list[int]]
    values: list[Any]
    legal: list[Move]


class DecisionSurvey:
    """What random play has shown of one decision."""

    def __init__(self) -> None:
        self.visits: list[Visit] = []
        # By action: its greed if it is tried, and the score for its usual best gain, to take off.
        self.greed: dict[str, int] = {}
        self.usual: dict[str, float] = {}

    def some_visits(self) -> list[Visit]:
        luck = Random(0)
        return sorted(self.visits, key=lambda _: luck.random())[:MOST_VISITS]


class Survey:
    def __init__(self) -> None:
        self.decisions: dict[Actions, DecisionSurvey] = defaultdict(DecisionSurvey)
        # By track, the numbers and words that it held; and the tracks that change within a deal.
        self.held: dict[str, set[Any]] = defaultdict(set)
        self.lively: set[str] = set()
        # How far a player's aim usually moves in a playout, and the work of one and of a move.
        self.scale = self.playout_work = self.move_work = 1.0
        # Whether anybody chooses, and whether unseen cards keep coming into play.
        self.has_choices = self.has_draws = False
        # The decisions that pick a secret for the others to guess.
        self.bluffs: set[Actions] = set()


def effort_for(move_work: float) -> float:
    """Work is multiplied by this where moves are dear, or too few of them would be tried."""
    return min(max(sqrt(move_work / USUAL_MOVE_WORK), 1), MOST_EFFORT)


class GamePlayer(PolicyPlayer):
    """Plays whole games from fixed seeds, a stretch at a time, each as far as a playout goes."""

    def __init__(self, plan: Plan, work: int) -> None:
        super().__init__(plan)
        self.most_fuel = work * FUEL_PER_WORK
        self.made: Counter[str] = Counter()

    def stretches(self, code: Compiled) -> Iterator[tuple[State, State]]:
        """Yields the state at the start of each, and at its end."""
        for seed in count():
            if self.spent >= self.most_fuel:
                return
            self.spent += START_WORK * FUEL_PER_WORK
            with suppress(RulesError):
                state = State(code, Origin(seed))
                state.run(state.step)
                while state.to_move is not None and self.spent < self.most_fuel:
                    end = self._play(state)
                    yield state, end
                    moves, state = end.moves_since(state.history), state.copy()
                    for move in moves:
                        state.play(move)

    def _play(self, start: State) -> State:
        state = start.copy()
        state.stops_at_shuffle = self.plan.stops_at_shuffle
        self.start(self.spent)
        for _ in range(self.plan.moves):
            if state.to_move is None or self.spent >= self.most_fuel:
                break
            move = self.choose(state)
            self.made[move.action] += 1
            self.make(state, move)
        return state


def rehearse(code: Compiled, plan: Plan) -> tuple[float, float, Counter[str]]:
    """The usual work of a playout and of a move, and how often each action is made."""
    player = GamePlayer(plan._replace(calm=0), REHEARSAL_WORK)
    plays, work = sum(1 for _ in player.stretches(code)), player.spent / FUEL_PER_WORK
    return work / max(plays, 1), max(1.0, work / max(player.made.total(), 1)), player.made


def winners_score_less(code: Compiled) -> bool | None:
    """Whether they nearly always do so in random games. None if no game shows either way."""
    player, leads = GamePlayer(Plan([{}] * code.players, 200, False), ENDINGS_WORK), []
    for _, end in player.stretches(code):
        if 0 < len(end.winners) < code.players:
            with suppress(RulesError):
                scores = end.scores()
                lead = fmean(scores[seat] for seat in end.winners) - fmean(scores)
                leads += [lead] if abs(lead) > 1e-9 else []
        if len(leads) == ENDINGS:
            break
    return sum(lead < 0 for lead in leads) > 0.8 * len(leads) if leads else None


def survey_of(code: Compiled, plan: Plan, work: int) -> Survey:
    surveyor, changes = _Surveyor(plan, work), list[float]()
    survey = surveyor.survey
    for start, end in surveyor.stretches(code):
        with suppress(RulesError):
            changes += [surveyor.aim(end, x) - surveyor.aim(start, x) for x in code.everyone]
        if surveyor.made.total() > SURVEY_MOVES and surveyor.spent > surveyor.most_fuel // 8:
            break
    survey.scale = sqrt(fsum(x * x for x in changes) / max(len(changes), 1)) or 1.0
    spent = (surveyor.spent - surveyor.spent_trying) / FUEL_PER_WORK
    survey.move_work = max(1.0, spent / max(surveyor.made.total(), 1))
    survey.playout_work = spent * code.players / max(len(changes), code.players)
    survey.has_draws = 20 * surveyor.draws > surveyor.made.total()
    secrets = openness(code.program).secret_picks
    for actions in survey.decisions:
        if any(pick.variable in secrets for action in actions for pick in action.picks):
            survey.bluffs.add(actions)
    for actions, visits in surveyor.gains.items():
        _set_greed(survey.decisions[actions], actions, visits, surveyor.twins)
    return survey


def dealt_again(state: State, luck: Random) -> State:
    """With the cards that the mover cannot see just now in a new order, whatever the old was."""
    twin, sight = state.copy(), state.code.sight(state.to_move or 0)
    places = [
        (cards, place)
        for cards, seen in zip(twin.zones, sight, strict=False)
        if seen != ALL
        for place in range(seen != NONE, len(cards))
    ]
    hidden = sorted(sorted(cards[place] for cards, place in places), key=lambda _: luck.random())
    for (cards, place), card in zip(places, hidden, strict=True):
        cards[place] = card
    state.code.sort_zones(twin.zones)
    return twin


class _Surveyor(GamePlayer):
    def __init__(self, plan: Plan, work: int) -> None:
        super().__init__(plan, work)
        self.survey, self.spent_trying, self.draws = Survey(), 0, 0
        # For each decision, at each visit, the gains of some moves.
        self.gains: dict[Actions, list[list[tuple[str, float]]]] = defaultdict(list)
        # For each action, the gains of one move with two deals of the hidden cards.
        self.twins: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self._luck = Random(0)

    def choose(self, state: State) -> Move:
        legal = self.moves(state)
        if len(legal) == 1:
            return legal[0]
        actions, twin = state.code.decisions[state.step].actions, state.copy()
        visits = self.survey.decisions[actions].visits
        visits.append(Visit(state.to_move or 0, twin.zones, twin.values, legal))
        self.survey.has_choices = True
        # The more often a decision has been tried, the more of its visits go by untried.
        if state.code.program.aim and len(visits) > len(self.gains[actions]) ** 2 / 16:
            before = self.spent
            self.gains[actions].append(self._try(state, legal))
            self.spent_trying += self.spent - before
        # Each action is as likely as the others, so that a rare one is seen too.
        names = list(dict.fromkeys(move.action for move in legal))
        name = names[int(self._luck.random() * len(names))]
        some = [move for move in legal if move.action == name]
        return some[int(self._luck.random() * len(some))]

    def make(self, state: State, move: Move) -> None:
        before, unseen = state.values[:], self._unseen(state)
        super().make(state, move)
        self.draws += state.to_move is not None and self._unseen(state) < unseen
        for place, old, new in zip(
            state.code.tracks.places, before[1:], state.values[1:], strict=False
        ):
            if isinstance(new, int | str):
                self.survey.held[place.name].add(new)
            if old != new and (state.to_move is not None or not self.plan.stops_at_shuffle):
                self.survey.lively.add(place.name)

    @staticmethod
    def _unseen(state: State) -> int:
        """The cards in zones that not even their owners can look through."""
        code, zones = state.code, zip(state.code.zones.places, state.zones, strict=False)
        return sum(len(x) for place, x in zones if code.sight_of(place, place.owner or 0) != ALL)

    def _try(self, state: State, legal: list[Move]) -> list[tuple[str, float]]:
        one_each = list({move.action: move for move in legal}.values())
        some = list(dict.fromkeys(one_each + legal[:: 1 + len(legal) // 12]))
        gains = self._gains_of(state, some)
        try:
            again = self._gains_of(dealt_again(state, self._luck), one_each)
        except RulesError:
            again = []
        for move, gain, other in zip(one_each, gains, again, strict=False):
            self.twins[move.action].append((gain, other))
        return [(move.action, gain) for move, gain in zip(some, gains, strict=True)]

    def _gains_of(self, state: State, moves: list[Move]) -> list[float]:
        before = self.aim(state, state.to_move or 0)
        return [self.aim_after(state, move) - before for move in moves]


def _set_greed(
    found: DecisionSurvey,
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
    tried = [
        action.name
        for action in actions
        if _varies(action, by_action[action.name]) and _is_foreseen(action, twins[action.name])
    ]
    for name in tried if gaps else ():
        greed = found.greed[name] = max(1, round(GREED * UNIT / gaps[len(gaps) // 2]))
        own = ([gain for other, gain in visit if other == name] for visit in visits)
        found.usual[name] = greed * fmean(map(max, filter(None, own)))


def _is_foreseen(action: p.Routine, twins: list[tuple[float, float]]) -> bool:
    if not twins or any(isinstance(node, p.Show) for node in nodes_under(action.body)):
        return False
    changes = [abs(gain - other) for gain, other in twins]
    middle = sorted(gain for gain, _ in twins)[len(twins) // 2]
    return fsum(changes) <= FORESEEN * fsum(abs(gain - middle) for gain, _ in twins)


def _varies(action: p.Routine, gains: list[float]) -> bool:
    """A gain that is mostly the same can be learned. What a stake costs now is no guide."""
    is_stake = any(pick.is_amount for pick in action.picks) or max(gains, default=0) <= 0
    return not is_stake and max(Counter(gains).values()) < MOSTLY * len(gains)
