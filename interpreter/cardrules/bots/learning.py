"""Finds the values of one decision's terms, from the evidence of self-play.

Each term adds up its policy gradient and the squares of that. Its value is their z-score, less a
threshold. So a term that has not shown itself to matter stays at 0, and the scale of the game's
`aim` drops out. A term has a value that always holds, and another for each reading of each
feature of the table.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from math import copysign, exp, fsum, sqrt
from operator import add, mul
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from cardrules.bots.features import MEASURES, Features
from cardrules.bots.forecasts import Forecast, scores_for
from cardrules.bots.policy import PILE_READINGS, UNIT, Observation, StepPolicy
from cardrules.bots.survey import Survey
from cardrules.bots.terms import DecisionTerms, Term, Terms

THRESHOLD = 0.6
# The choices of one play share its luck, so z-scores are too high until there are this many plays.
ENOUGH_PLAYS = 150


class TrainingChoice(NamedTuple):
    """One choice in self-play."""

    reading: Observation
    actions: list[str]
    features: list[tuple[int, int, int]]
    scores: list[int]
    chosen: int


class Gradient:
    """The gradient for each of some weights, and its squares, since the last update."""

    def __init__(self, size: int) -> None:
        self.sums, self.squares = [0.0] * size, [0.0] * size


class Learner:
    def __init__(self, features: Features, terms: DecisionTerms, survey: Survey) -> None:
        self.features, self.terms, self.survey = features, terms, survey
        self.forecasts = {name: Forecast(MEASURES) for name in terms.bids}
        # By table and term. A table is "always", "hand", "trait", or a feature with a reading.
        self.evidence: dict[tuple[Hashable, Term], list[float]] = defaultdict(lambda: [0.0, 0.0])
        self.values: dict[tuple[Hashable, Term], float] = {}
        self._noted, self._squares = 0, 0.0
        self._rows: dict[tuple[int, ...], Gradient] = {}
        self._cards: dict[str, Gradient] = {}
        self._hands: dict[int, Gradient] = {}
        # Each measure of a hand is taken from its mean in the survey, and divided by its spread.
        self.centres = self.scales = [0.0] * terms.measures
        if terms.hand and survey.tables:
            step_policies = self.step_policies()
            hands = [
                step_policies[seat].read(zones, values) for seat, zones, values in survey.tables
            ]
            columns = list(zip(*(hand.totals for hand in hands), strict=True))
            self.centres = list(map(fmean, columns))
            self.scales = [1 / spread if spread else 0 for spread in map(pstdev, columns)]

    def note(self, choice: TrainingChoice, advantage: float) -> None:
        """Counts a choice that did this much better than others did on the same cards."""
        reading, actions, features, scores, chosen = choice
        best = max(scores)
        odds = [exp((score - best) / UNIT) for score in scores]
        share = advantage / fsum(odds)
        self._noted, self._squares = self._noted + 1, self._squares + advantage * advantage
        row = self._tally(self._rows, reading.table_features, len(self.terms.row))
        sums, squares, hand = row.sums, row.squares, []
        if self.terms.hand:
            shapes = zip(reading.totals, self.centres, self.scales, strict=True)
            hand = [(total - centre) * scale for total, centre, scale in shapes]
        for place, (slot, level, card) in enumerate(features):
            push = advantage * (place == chosen) - share * odds[place]
            sums[slot] += push
            sums[slot + 1] += push * level
            squares[slot] += push * push
            squares[slot + 1] += (push * level) ** 2
            if card >= 0:
                tally = self._tally(self._cards, actions[place], self.features.code.deck_size)
                tally.sums[card] += push
                tally.squares[card] += push * push
            elif hand:
                tally = self._tally(self._hands, slot, len(hand))
                for measure, size in enumerate(hand):
                    tally.sums[measure] += push * size
                    tally.squares[measure] += (push * size) ** 2

    @staticmethod
    def _tally(tallies: dict[Any, Gradient], key: Hashable, size: int) -> Gradient:
        return tallies.get(key) or tallies.setdefault(key, Gradient(size))

    def update(self, plays: int) -> int:
        """Takes in what has been noted. Gives the number of terms that it went through."""
        done = 0
        for readings, tally in self._rows.items():
            rows = ["always", *enumerate(readings)]
            done += self._take_in(
                rows if self.terms.piles[0] else rows[:1] + rows[2:], self.terms.row, tally
            )
        for slot, tally in self._hands.items():
            done += self._take_in(["hand"], self.terms.hand[slot], tally)
        for name, tally in self._cards.items():
            for number, trait in enumerate(self.features.traits):
                evidence = self.evidence["trait", (name, number)]
                evidence[0] += fsum(tally.sums[card] * size for card, size in trait.items())
                evidence[1] += fsum(tally.squares[card] * size**2 for card, size in trait.items())
                done += len(trait) // 4
        self._rows, self._cards, self._hands = {}, {}, {}
        self.values, rate = {}, min(1, plays / ENOUGH_PLAYS)
        # Each term starts with the noise of one choice, or a move that is hardly ever made would
        # seem to have strong evidence.
        doubt = self._squares / max(self._noted, 1)
        for key, (total, squares) in self.evidence.items():
            if total and (score := abs(total) / sqrt(squares + doubt)) > THRESHOLD:
                self.values[key] = copysign(rate * (score - THRESHOLD), total)
        return done + len(self.evidence)

    def _take_in(self, rows: list[Any], terms: list[Terms], tally: Gradient) -> int:
        done = 0
        for some, total, square in zip(terms, tally.sums, tally.squares, strict=True):
            for key, size in some if total else ():
                for row in rows:
                    evidence = self.evidence[row, key]
                    evidence[0] += total * size
                    evidence[1] += square * size * size
                done += len(rows)
        return done

    def _weights(self, row: Hashable, terms: list[Terms]) -> list[float]:
        values = self.values
        return [
            UNIT * fsum(values.get((row, key), 0) * size for key, size in some) for some in terms
        ]

    def step_policies(self) -> list[StepPolicy]:
        """How each seat would play now."""
        terms, always = self.terms, self._weights("always", self.terms.row)
        weights = self._hand_weights(always)
        actions = {}
        for name, action in terms.actions.items():
            cards = self._card_scores(name) if action.card_pick >= 0 else []
            actions[name] = action._replace(cards=cards)
            for slot in terms.slots[name]:
                always[slot] += terms.given.get(name, 0)
        context, cards_by_context, rows = (
            tuple(terms.context),
            terms.card_tables,
            self._table(always),
        )
        return [
            StepPolicy(
                actions, context, cards_by_context, pile, table_features, rows, hand, weights
            )
            for pile, table_features, hand in zip(
                terms.piles, terms.table_features, terms.hands, strict=True
            )
        ]

    def _hand_weights(self, always: list[float]) -> dict[int, list[int]]:
        """With the forecasts. What is the same for every hand is added to `always`."""
        weights = {}
        for slot, terms in self.terms.hand.items():
            weights[slot] = list(map(round, map(mul, self._weights("hand", terms), self.scales)))
            always[slot] -= fsum(map(mul, weights[slot], self.centres))
        for name, forecast in self.forecasts.items():
            line = forecast.line()
            for bid, slot in self.terms.actions[name].slots.items() if forecast.count else ():
                constant, slopes = scores_for(line, bid)
                always[slot] += UNIT * constant
                for measure, slope in enumerate(slopes if weights else ()):
                    weights[slot][measure] += round(UNIT * slope)
        return weights

    def _table(self, always: list[float]) -> list[list[list[int]]]:
        """A step policy's `rows`. What always holds is added to those of the pile."""
        used, blank = {table for table, _ in self.values}, [0.0] * len(always)

        def row(feature: int, reading: int) -> list[int]:
            is_used = (feature, reading) in used
            own = self._weights((feature, reading), self.terms.row) if is_used else blank
            return list(map(round, own if feature else map(add, always, own)))

        sizes = [PILE_READINGS, *(feature.size for feature in self.terms.table_features[0])]
        return [[row(feature, each) for each in range(size)] for feature, size in enumerate(sizes)]

    def _card_scores(self, name: str) -> list[int]:
        scores = [0.0] * self.features.code.deck_size
        for number, trait in enumerate(self.features.traits):
            if value := self.values.get(("trait", (name, number))):
                for card, size in trait.items():
                    scores[card] += UNIT * value * size
        return list(map(round, scores))
