"""What the bots learn of a game before they play it, once, from fixed seeds.

After a survey, the policy plays itself. Each deal is played several times over, and every choice is
credited with how much better its player went on to do than in the other plays. The result depends
on the rules and the work alone.
"""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import sha256
from math import fsum
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cardrules.api.records import rules_record
from cardrules.api.rulebook import Rulebook
from cardrules.base.problems import RulesError
from cardrules.bots.equilibrium import Equilibrium, solve
from cardrules.bots.features import Features, nodes_under
from cardrules.bots.forecasts import Peaks
from cardrules.bots.learning import Learner, TrainingChoice
from cardrules.bots.playouts import FUEL_PER_WORK, Plan, won
from cardrules.bots.policy import Policy
from cardrules.bots.survey import GamePlayer, Survey, survey, winners_score_less
from cardrules.bots.terms import DecisionTerms
from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.native.choice import engines_of
from cardrules.runtime.moves import Move

# Moves in a playout.
LONGEST = 120
LEAST_SURVEY, MOST_SURVEY = 20_000, 40_000
# Plays of each deal; updates of the policy; and the least work between two updates.
PLAYS, ROUNDS, ROUND_WORK = 4, 16, 15_000
# The discount on a gain in aim, for each of the player's choices that comes before it.
DISCOUNT = 0.95
# The fuel charged to record a choice, to score a move by the hand, and to rebuild the policy.
NOTE_FUEL, HAND_FUEL, REBUILD_FUEL = 240, 60, 16_000
# Each play counts for at least this much work, so a tiny game is not trained for long.
LEAST_PLAY = 100
# If the work would run to fewer plays than this, little could be learned, so training stops.
FEWEST_PLAYS = 60
POLICIES_KEPT = 16

# The number is the mover's aim at the choice, until the play ends. Then it is the gain since.
Noted = tuple[Learner, TrainingChoice, float]


class TrainedPolicy(NamedTuple):
    """All that has been learned of one game."""

    plan: Plan
    # For each seat's short playouts. In these the other seats skip their greedy steps, which cost
    # much work and change little within a few turns.
    short_policies: list[list[Policy]]
    # The steps at which a move changes `aim` at once, and the usual work of a playout and a move.
    prompt_steps: frozenset[int]
    playout_work: float
    move_work: float
    equilibrium: Equilibrium | None


# The latest, by the rules' own text. A game that is loaded again or restored is trained only once.
_trained: dict[tuple[str, int, int, bool], TrainedPolicy] = {}
_digests: WeakKeyDictionary[Compiled, str] = WeakKeyDictionary()


def trained_policy_for(rulebook: Rulebook, code: Compiled, work: int, tips: bool) -> TrainedPolicy:
    if code not in _digests:
        text = repr((rules_record(rulebook), list(map(repr, code.entries)), code.deck.cards))
        _digests[code] = sha256(text.encode(errors="replace")).hexdigest()
    key = _digests[code], code.players, work, tips
    found = _trained.pop(key, None)
    if found is None:
        found = train(code, work, tips)
        # A game that is worth a long training is worth compiling at once.
        engines_of(code).work_in_python += work
    _trained[key] = found
    for oldest in list(_trained)[:-POLICIES_KEPT]:
        _trained.pop(oldest, None)
    return found


def train(code: Compiled, work: int, tips: bool = True) -> TrainedPolicy:
    features = Features(code)
    plan = Plan([{}] * code.players, LONGEST, _stops_at_shuffle(features), sign=_sign(features))
    survey_work = min(max(LEAST_SURVEY, work // 8), MOST_SURVEY)
    surveys = survey(code, plan, survey_work)
    # A decision that the survey never came to can still follow its tips.
    for decision in code.decisions.values():
        if tips and any(action.tips for action in decision.actions):
            surveys.setdefault(decision.actions, Survey())
    learners = {
        actions: Learner(features, DecisionTerms(features, actions, found, tips), found)
        for actions, found in surveys.items()
    }
    at_step = {
        step: learners[decision.actions]
        for step, decision in code.decisions.items()
        if decision.actions in learners
    }
    equilibrium = solve(features, plan, work - survey_work)
    trainer = SelfPlayTrainer(
        plan, ROUND_WORK if equilibrium else work - survey_work, at_step, features
    )
    trainer.learn(code)
    prompt = frozenset(
        step
        for step, learner in at_step.items()
        if learner.survey.is_prompt and not learner.forecasts
    )
    plan, works = trainer.plan, (trainer.playout_work, trainer.move_work)
    return TrainedPolicy(plan, _short_policies(plan.policies), prompt, *works, equilibrium)


def _short_policies(policies: Sequence[Policy]) -> list[list[Policy]]:
    plain: list[Policy] = [
        {step: step_policy for step, step_policy in own.items() if not step_policy.is_greedy}
        for own in policies
    ]
    return [[*plain[:seat], own, *plain[seat + 1 :]] for seat, own in enumerate(policies)]


def _stops_at_shuffle(features: Features) -> bool:
    """A shuffle or a secret roll usually starts a new deal, but not if it is one player's own."""
    targets = [node.target for node in features.nodes if isinstance(node, p.Shuffle)]
    own = any(isinstance(target, p.Zone) and target.owner for target in targets)
    in_actions = nodes_under(line for action in features.actions for line in action.body)
    own |= any(isinstance(node, p.Roll) and node.is_secret for node in in_actions)
    return features.program.aim is not None and not own


def _sign(features: Features) -> int:
    """-1 if bots go by `scores`, and low ones win. In a very long game, only the endings tell."""
    if features.program.aim or not features.program.scores:
        return 1
    if (is_low := winners_score_less(features.code)) is not None:
        return -1 if is_low else 1
    winners = nodes_under(node.winners for node in features.nodes if isinstance(node, p.End))
    directions = {node.keys[0].direction for node in winners if isinstance(node, p.Ranked)}
    return -1 if directions == {"lower"} else 1


class SelfPlayTrainer(GamePlayer):
    def __init__(
        self, plan: Plan, work: int, learners: dict[int, Learner], features: Features
    ) -> None:
        super().__init__(plan, work)
        code, tally = features.code, features.tally if features.promises else None
        self.tallies = [code.tracks.start[tally] + seat for seat in code.everyone] if tally else []
        self.playout_work, self.move_work, self._moves = 0.0, 1.0, 0
        self._at_step, self._learners = learners, list(dict.fromkeys(learners.values()))
        # For each seat, its choices in the play under way.
        self._choices: list[list[Noted]] = []
        self._rebuild_policies()

    def _rebuild_policies(self) -> None:
        step_policies = {learner: learner.step_policies() for learner in self._learners}
        policies = [
            {step: step_policies[learner][seat] for step, learner in self._at_step.items()}
            for seat in range(len(self.plan.policies))
        ]
        self.plan = self.plan._replace(policies=policies)

    def learn(self, code: Compiled) -> None:
        plays = 0
        next_update = share = max(self.most_fuel // ROUNDS, ROUND_WORK * FUEL_PER_WORK)
        for state in self.stretches(code) if self._learners else ():
            try:
                returns = [self._returns(state) for _ in range(PLAYS)]
            except RulesError:
                self.made = []
                continue
            plays += PLAYS
            self.spent = max(self.spent, plays * LEAST_PLAY * FUEL_PER_WORK)
            # A play that was cut short for lack of work is left out: its gains are incomplete.
            if self.spent <= self.most_fuel:
                _credit(returns)
            if plays >= 2 * PLAYS and plays * self.most_fuel < FEWEST_PLAYS * self.spent:
                break
            if self.spent >= next_update:
                self._update(plays)
                next_update = self.spent + share
        self._update(plays)
        self.playout_work = self.spent / FUEL_PER_WORK / max(plays, 1)
        self.move_work = max(1.0, self.spent / FUEL_PER_WORK / max(self._moves, 1))

    def _update(self, plays: int) -> None:
        self.spent += sum(learner.update(plays) for learner in self._learners) * FUEL_PER_WORK
        self.spent += REBUILD_FUEL * len(self._learners)
        self._rebuild_policies()

    def choose(self, state: State) -> Move:
        seat, legal = state.to_move or 0, self.distinct(state, self.moves(state))
        if len(legal) == 1:
            return legal[0]
        step_policy = self.plan.policies[seat].get(state.step)
        if step_policy is None:
            return super().choose(state)
        chosen, reading, features, scores = self.weigh(step_policy, state, legal)
        choice = TrainingChoice(reading, [move.action for move in legal], features, scores, chosen)
        self._choices[seat].append((self._at_step[state.step], choice, self.aim(state, seat)))
        self.spent += NOTE_FUEL + HAND_FUEL * len(legal) * bool(reading.totals)
        return legal[chosen]

    def _returns(self, start: State) -> list[list[Noted]]:
        """Plays once. Gives each seat's choices, each with what the seat went on to gain."""
        self._choices = [[] for _ in self.plan.policies]
        end = self.play(start)
        self._moves += len(self.made)
        returns = []
        for seat, choices in enumerate(self._choices):
            after = self.aim(end, seat) if choices else 0
            prize = max((abs(after - aim) for _, _, aim in choices), default=0) or 1
            gain, found = prize * won(end, seat) / 2, []
            for learner, choice, before in reversed(choices):
                gain, after = after - before + DISCOUNT * gain, before
                found.append((learner, choice, gain))
                forecast = learner.forecasts.get(choice.actions[choice.chosen])
                if forecast and isinstance(end.values, Peaks) and end.to_move is None:
                    forecast.note(choice.reading.totals, end.values.peaks[self.tallies[seat]])
            returns.append(found[::-1])
        return returns


def _credit(plays: list[list[list[Noted]]]) -> None:
    """Credits a seat's nth choice with its gain, less the mean of its nth in the other plays."""
    for seat_plays in zip(*plays, strict=True):
        for place in range(max(map(len, seat_plays))):
            alike = [choices[place] for choices in seat_plays if place < len(choices)]
            mean = fsum(gain for _, _, gain in alike) / len(alike)
            for learner, choice, gain in alike:
                if gain != mean:
                    learner.note(choice, gain - mean)
