"""What the bots learn of a game before they play it. It depends on the rules and the work alone.

A survey shows what each decision is like, its inputs are chosen, and the network then plays itself.
The weights are kept in the cache.
"""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from hashlib import sha256
from importlib.resources import files
from math import sqrt
from operator import add
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cardrules.api.records import rules_record
from cardrules.api.rulebook import Rulebook
from cardrules.base import cache as disk
from cardrules.bots.card_columns import CardColumns, nodes_under
from cardrules.bots.equilibrium import Equilibrium, solve
from cardrules.bots.evaluator import UNIT, ActionInputs, Evaluator, Tip
from cardrules.bots.features import (
    MOST_FOR_PICK,
    MOST_FOR_TABLE,
    Candidates,
    Chooser,
    secret_actions,
    unsettled_names,
)
from cardrules.bots.inputs import Input, Inputs
from cardrules.bots.native_playouts import self_play
from cardrules.bots.network import ONE, UNITS, Network
from cardrules.bots.playouts import FUEL_PER_WORK, Plan, has_bets
from cardrules.bots.self_play import Lesson, Rates
from cardrules.bots.survey import Actions, effort_for, rehearse, survey_of, winners_score_less
from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import Origin, State
from cardrules.ir import program as p

# Moves in a playout.
LONGEST = 120
SURVEY_WORK, SOLVING_WORK = 400_000, 460_000
# What a tip is worth: about twenty to one. Where there is betting it is four hundred to one, since
# a large bet is seldom made against the game's advice.
TIP_SCORE, BETTING_TIP_SCORE = 3 * UNIT, 6 * UNIT
# Over at least this many lessons, each of at most this much work, the rates fall to this share.
LESSONS, LESSON_WORK, LAST_RATE = 24, 50_000_000, 0.3
FIRST_RATES = Rates(prior=0.0015, table=0.006, value=0.007, barrier=0.04)
LAST_BARRIER, MOST_EFFORT, MOST_PACE = 0.008, 1.5, 3.0
# Bets and secret picks that are left free chase each other round, and end far from sound play. The
# network has no memory of what has been pointed out, so there it keeps to the tips and the aim.
PULL, BETTING_PULL, FIRM_PULL = 0.007, 0.3, 3.0
# Neighbouring numbers are alike, so they get nearly the same signs. All cards get their action's.
STRIDES = {"number": 1, "word": 3, "category": 3}
# The most things on offer that one pick's inputs are chosen by.
MOST_CASES = 150
# Results that are kept in memory, and in the cache. What `study` learns is never dropped.
KEPT, CACHED = 32, 1_024


class Trained(NamedTuple):
    """All that has been learned of one game."""

    plan: Plan
    # The usual work of a playout, and of a move.
    playout_work: float
    move_work: float
    effort: float
    # How often each action is made in self-play.
    made: Mapping[str, int]
    bluffs: set[Actions]
    equilibrium: Equilibrium | None
    has_draws: bool


# The latest, by the rules' own text. A game that is loaded again or restored is trained only once.
_trained: dict[tuple[str, int, bool, bool], Trained] = {}
_digests: WeakKeyDictionary[Compiled, str] = WeakKeyDictionary()


@cache
def _source_digest() -> str:
    """Weights that another version learned are of no use."""
    sources = sorted((x for x in files(__package__).iterdir() if x.name.endswith(".py")), key=str)
    return sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()


def _digest(rulebook: Rulebook, code: Compiled) -> str:
    if code not in _digests:
        parts = rules_record(rulebook), list(map(repr, code.entries)), code.deck.cards, code.players
        text = repr((parts, len(code.blank), len(code.lowered.steps), _source_digest()))
        _digests[code] = sha256(text.encode(errors="replace")).hexdigest()
    return _digests[code]


def trained_for(
    rulebook: Rulebook, code: Compiled, work: int, tips: bool = True, studied: bool = False
) -> Trained:
    """With `studied`, it is what `study` learned, if that has been run."""
    key = _digest(rulebook, code), work, tips, studied
    found = _trained.pop(key, None)
    if found is None:
        label = sha256(repr(key[:3]).encode()).digest()
        name = f"learned-{int.from_bytes(label) % CACHED}"
        kept = disk.read(f"studied-{key[0]}") if studied and tips else None
        if not kept and (cached := disk.read(name)) and cached.startswith(label):
            kept = cached[len(label) :]
        trainer = Trainer(code, tips)
        if kept:
            trainer.network.load(zlib.decompress(kept))
        else:
            trainer.learn(work)
            disk.write(name, label + zlib.compress(trainer.network.weights(), 1))
        found = trainer.trained()
    _trained[key] = found
    for oldest in list(_trained)[:-KEPT]:
        _trained.pop(oldest, None)
    return found


def study(rulebook: Rulebook, code: Compiled, work: int, progress: Callable[[float], None]) -> bool:
    """Learns at length, for `trained_for`. Gives whether the cache could keep the result."""
    trainer, name = Trainer(code, True), f"studied-{_digest(rulebook, code)}"
    trainer.learn(work, progress)
    weights = zlib.compress(trainer.network.weights())
    disk.write(name, weights)
    _trained.clear()
    return disk.read(name) == weights


def train(code: Compiled, work: int, tips: bool = True) -> Trained:
    trainer = Trainer(code, tips)
    trainer.learn(work)
    return trainer.trained()


class Trainer:
    def __init__(self, code: Compiled, tips: bool) -> None:
        self.code, self.cards, self.tips = code, CardColumns(code), tips
        self.has_hints = any(isinstance(node, p.PointOut) for node in self.cards.nodes)
        bare = Plan([{}] * code.players, LONGEST, self._stops_at_shuffle(), sign=self._sign())
        self.survey = survey_of(code, bare, SURVEY_WORK)
        self.equilibrium = solve(self.cards, bare, SOLVING_WORK)
        self.chooser, self.network = Chooser(self.cards), Network(b"")
        self._secret, self._unsettled = secret_actions(self.cards), unsettled_names(self.cards)
        offered = dict.fromkeys(each.actions for each in code.decisions.values())
        by_actions = {actions: list(self._evaluators(actions)) for actions in offered}
        self.network.vectors = Network.untrained(self.chooser.size).vectors
        for first, *_ in by_actions.values():
            self.network.vectors[first.table.inputs[0].first] = 16 * ONE
        policies = [
            {step: by_actions[each.actions][seat] for step, each in code.decisions.items()}
            for seat in code.everyone
        ]
        self.plan = bare._replace(policies=policies)

    def _evaluators(self, actions: Actions) -> Iterator[Evaluator]:
        code, chooser, found = self.code, self.chooser, self.survey.decisions[actions]
        unsettled = set() if self._secret.isdisjoint(actions) else self._unsettled
        visits = found.some_visits()
        seats = [Candidates(self.cards, self.survey, x, unsettled) for x in code.everyone]
        # This input is always on. Its vector for None is where `self_play` keeps a running mean.
        always = Input("gap", first=chooser.vectors(2))
        cases = [(visit, None) for visit in visits]
        tables = chooser.choose((x.for_table() for x in seats), cases, MOST_FOR_TABLE)
        to_value = chooser.size - always.first
        chooser.vectors(to_value)
        by_seat: list[dict[str, ActionInputs]] = [{} for _ in seats]
        for action in actions:
            picks = []
            for place, pick in enumerate(action.picks):
                offered = [
                    (visit, one)
                    for visit in visits
                    for move in visit.legal
                    if move.routine is action
                    for one in (move.values[place] if pick.size else [move.values[place]])
                ]
                picked = {x for _, x in offered if isinstance(x, int | str)}
                candidates = (each.for_pick(pick.kind, picked) for each in seats)
                some = offered[:: 1 + len(offered) // MOST_CASES]
                picks.append(chooser.choose(candidates, some, MOST_FOR_PICK))
            score = BETTING_TIP_SCORE if has_bets(code) else TIP_SCORE
            tests = code.tips.get(action, ()) if self.tips else ()
            tips = tuple(Tip(number, test, score) for number, test in enumerate(tests))
            fixed = -round(found.usual.get(action.name, 0)), tips, found.greed.get(action.name, 0)
            stride = STRIDES.get(action.picks[0].kind, 0) if action.picks else 0
            # The rows of a Hadamard matrix, so that what one action learns leaves the others be.
            row, vector = actions.index(action), chooser.vectors(1)
            signs = sum((row & unit).bit_count() % 2 << unit for unit in range(UNITS // 2))
            for seat, own in enumerate(by_seat):
                inputs = [Inputs(each[seat]) for each in picks]
                own[action.name] = ActionInputs(vector, inputs, signs, stride, *fixed)
        common, scale = (chooser.context, self.cards.by_context), self.survey.scale
        # A decision that is rare or dear is met less often, so more is learned from each visit.
        share = len(found.visits) / (1 + sum(len(x.visits) for x in self.survey.decisions.values()))
        pace = min(sqrt(effort_for(self.survey.move_work) / (share or 1)), MOST_PACE)
        pull = BETTING_PULL if has_bets(code) else PULL
        pull = FIRM_PULL if self.has_hints or actions in self.survey.bluffs else pull
        for table, own in zip(tables, by_seat, strict=True):
            yield Evaluator(
                *common, Inputs([always, *table]), own, self.network, to_value, scale, pace, pull
            )

    def learn(self, work: int, progress: Callable[[float], None] | None = None) -> None:
        """It keeps the mean of the later lessons' weights, since bluffs and calls go in cycles."""
        if not self.survey.has_choices:
            return
        work = int(work * min(effort_for(self.survey.move_work), MOST_EFFORT))
        lessons, blank = max(LESSONS, work // LESSON_WORK), State(self.code, Origin(0))
        fuel, totals = work * FUEL_PER_WORK // lessons, [0] * (len(self.network.vectors) * UNITS)
        for number in range(lessons):
            left, (prior, table, value, barrier) = 1 - number / lessons, FIRST_RATES
            rate = LAST_RATE + (1 - LAST_RATE) * left
            barrier = LAST_BARRIER + barrier * left * left
            rates = Rates(prior * rate, table * rate, value * rate * rate, barrier)
            self_play(Lesson(self.plan, blank, number << 32, fuel, rates), self.network)
            if lessons - number <= lessons // 2:
                totals = list(map(add, totals, array("i", self.network.weights())))
            if progress:
                progress((number + 1) / lessons)
        self.network.load(array("i", [total // (lessons // 2) for total in totals]).tobytes())

    def trained(self) -> Trained:
        # The native engine may hold a copy of the network, as it was at some lesson.
        network = Network(self.network.weights())
        policies = [
            {step: replace(each, network=network) for step, each in own.items()}
            for own in self.plan.policies
        ]
        plan = self.plan._replace(
            policies=policies, calm=int(not has_bets(self.code)), uses_value=not self.has_hints
        )
        playout_work, move_work, made = rehearse(self.code, plan)
        # Self-play may keep clear of the dear moves, as when every hand is thrown in.
        works = max(playout_work, self.survey.playout_work), max(move_work, self.survey.move_work)
        survey = self.survey
        return Trained(
            plan,
            *works,
            effort_for(works[1] / 2),
            made,
            survey.bluffs,
            self.equilibrium,
            survey.has_draws,
        )

    def _stops_at_shuffle(self) -> bool:
        """A shuffle or a secret roll usually starts a new deal, unless it is one player's own."""
        targets = [node.target for node in self.cards.nodes if isinstance(node, p.Shuffle)]
        own = any(isinstance(target, p.Zone) and target.owner for target in targets)
        in_actions = nodes_under(line for action in self.code.moves for line in action.body)
        own |= any(isinstance(node, p.Roll) and node.is_secret for node in in_actions)
        return self.code.program.aim is not None and not own

    def _sign(self) -> int:
        """-1 if bots go by `scores`, and low ones win. In a long game, only the endings tell."""
        if self.code.program.aim or not self.code.program.scores:
            return 1
        if (is_low := winners_score_less(self.code)) is not None:
            return -1 if is_low else 1
        winners = nodes_under(x.winners for x in self.cards.nodes if isinstance(x, p.End))
        directions = {node.keys[0].direction for node in winners if isinstance(node, p.Ranked)}
        return -1 if directions == {"lower"} else 1
