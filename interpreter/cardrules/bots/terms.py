"""Lays out the weights of one decision, each as a sum of terms, so that like moves learn together.

    raise 4     (raise) × 0.2  +  (raise, step) × how far 4 is above the usual  +  (raise, 4)
    play QS     (play, off suit, loses)  +  (play, loses) × 0.5  +  (play, costly, loses)

`learning.py` finds a value for each term, and adds them up into the tables of a `StepPolicy`.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import log
from statistics import fmean, pstdev
from typing import Any

from cardrules.base import limits
from cardrules.bots.features import GRADES, KINDS, MEASURES, Context, Features, has_bets
from cardrules.bots.policy import UNIT, ActionScores, Feature, Tip
from cardrules.bots.survey import Survey
from cardrules.ir import program as p

# The weight of a whole action is scaled down by this. Otherwise training would give the action up
# before it had found the hands that suit it.
ACTION = 0.2
# A term's share of a weight that is multiplied by a level.
PER_LEVEL = 0.25
# What a tip is worth: about twenty to one. Where there is betting it is four hundred to one, since
# a large bet is seldom made against the game's advice.
TIP_SCORE, BETTING_TIP_SCORE = 3 * UNIT, 6 * UNIT
# Values of one pick that get weights of their own.
MOST_VALUES = 32

Term = tuple[Any, ...]
Terms = list[tuple[Term, float]]


class DecisionTerms:
    def __init__(
        self, features: Features, actions: Sequence[p.Routine], survey: Survey, tips: bool
    ) -> None:
        self._features, self._survey, self._is_one_action = features, survey, len(actions) == 1
        # The track that a move here can set to a word, and those words.
        self._named = next(filter(None, map(features.track_named_by, actions)), "")
        self._words = features.context_words[self._named][1:] if self._named else []
        self.measures = MEASURES * (1 + len(self._words))
        self.context, contexts = features.context_for(actions)
        self.card_tables = [
            features.card_table(context)._replace(measures=self._measures(context))
            for context in contexts
        ]
        # The terms of each weight of a row; and by slot, those of each weight of the hand.
        self.row: list[Terms] = []
        self.hand: dict[int, list[Terms]] = {}
        # By action, what a policy needs of it, and its slots. Some actions bid on a tally.
        self.actions: dict[str, ActionScores] = {}
        self.slots: dict[str, range] = {}
        self.bids: list[str] = []
        # By action, a score that is not learned.
        self.given = dict(survey.usual)
        for action in actions:
            self._add(action, tips)
        seats = features.code.everyone
        self.hands = [features.hand_of(seat) for seat in seats]
        if not any(self.hands):
            self.hand = {}
        self.table_features: list[tuple[Feature, ...]] = [() for _ in seats]
        self.piles: list[tuple[tuple[int, int], ...]] = [() for _ in seats]
        if features.secret_actions.isdisjoint(actions):
            self._watch_the_table()

    def _watch_the_table(self) -> None:
        """Takes up the pile and each feature, if the survey saw it change at this decision."""
        seats, tables = self._features.code.everyone, self._survey.tables
        table_features = [self._features.table_features_for(seat) for seat in seats]
        for alike in zip(*table_features, strict=True):
            if len({alike[seat].read(zones, values) for seat, zones, values in tables}) > 1:
                self.table_features = [
                    (*own, new) for own, new in zip(self.table_features, alike, strict=True)
                ]
        piles = [self._features.pile_for(seat) for seat in seats]
        if any(zones[zone] for seat, zones, _ in tables for zone, _ in piles[seat]):
            self.piles = piles

    def _measures(self, context: Context) -> list[list[int]]:
        """Those of the context, and then those for each word that a move could name."""
        contexts = [context, *({**context, self._named: word} for word in self._words)]
        return [each for one in contexts for each in self._features.card_table(one).measures]

    def _add(self, action: p.Routine, tips: bool) -> None:
        name, first = action.name, len(self.row)
        kinds = [pick.kind for pick in action.picks]
        whole: Terms = [] if self._is_one_action else [((name,), ACTION)]
        if "card" in kinds:
            self._add_card_slots(name, whole)
            slots, card_pick = {}, kinds.index("card")
        else:
            slots, card_pick = self._add_plain_slots(action, whole), -1
        tests = self._features.code.tips.get(action, ()) if tips else ()
        score = BETTING_TIP_SCORE if has_bets(self._features.code) else TIP_SCORE
        tested = tuple(Tip(number, test, score) for number, test in enumerate(tests))
        greed = self._survey.greed.get(name, 0)
        self.actions[name] = ActionScores(first, slots, card_pick, [], tested, greed)
        self.slots[name] = range(first, len(self.row), 2)

    def _add_card_slots(self, name: str, whole: Terms) -> None:
        for kind in range(KINDS):
            marks, grade = divmod(kind, GRADES)
            for beats in (False, True):
                terms: Terms = [((name, marks, beats), 1), ((name, "beats", beats), 0.5)]
                by_grade: Terms = [((name, "grade", grade, beats), 1)] if grade else []
                by_level = [(("level", *term), PER_LEVEL * share) for term, share in terms]
                self.row += [whole + terms + by_grade, by_level]

    def _add_plain_slots(self, action: p.Routine, whole: Terms) -> dict[Any, int]:
        """One slot for the action, and one for each value of its last pick, if those are few."""
        name, last = action.name, action.picks[-1] if action.picks else None
        values = sorted(self._survey.values[name], key=str)
        if last is None or last.is_open or last.kind == "player" or len(values) > MOST_VALUES:
            values = []
        if last is not None and last.is_amount:
            # Its listed amounts share the odds of one move, or every hand would seem likely to bet.
            self.given[name] = self.given.get(name, 0) - UNIT * log(limits.LISTED_AMOUNTS)
        is_number = last is not None and last.kind == "number"
        by_place: Terms = [((name, "along"), PER_LEVEL)] if is_number and not values else []
        self._add_slot(action, None, whole, [], by_place)
        is_bid = is_number and bool(values) and name in self._features.promises
        self.bids += [name] if is_bid else []
        middle, spread = (fmean(values), pstdev(values) or 1) if is_number and values else (0, 1)
        slots = {}
        for value in values:
            shared = whole
            own: Terms = [((name, value), 1.0)]
            if is_bid:
                # The forecast does most of the work. Bidding none is often a bet of its own kind.
                own = [((name, "step"), 0.3 * value), *(own if value == 0 else [])]
            elif is_number:
                step = (value - middle) / spread
                shared = [*whole, ((name, "step"), 2 * step)]
                own.append(((name, "square"), step * step))
            slots[value] = self._add_slot(action, value, shared, own, [])
        return slots

    def _add_slot(
        self, action: p.Routine, value: Any, shared: Terms, own: Terms, by_place: Terms
    ) -> int:
        """Each shared term also weighs each measure of the hand.

        A move that names a word goes by the hand as it would be with that word.
        """
        slot, first = len(self.row), 0
        self.row += [shared + own, by_place]
        if value in self._words and self._features.track_named_by(action):
            first, shared = MEASURES * (1 + self._words.index(value)), [((action.name,), ACTION)]
        self.hand[slot] = [[] for _ in range(self.measures)]
        for measure in range(MEASURES):
            self.hand[slot][first + measure] = [
                ((measure, term), 1.0 if term == (action.name,) else share)
                for term, share in shared
            ]
        return slot
