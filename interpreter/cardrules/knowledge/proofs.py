"""Works out what a test of the rules proves about hidden cards, once all know how it came out.

    only if card.suit is led or none(my.hand where suit is led)

With `card` the 2♣ and `led` hearts, the first half is plain to see, and false. So the second half
holds: every card of that hand is one of `deck where suit is not led`.

A test is first read by `formulas.py`. Whatever cannot be read proves nothing, so no clue is wrong.
Nor does a part that is at fault or takes too long, and the parts beside it are proved without it.
Only plain values, and the places of cards, are ever taken from the true table.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, assert_never

from cardrules.base.masks import mask_of
from cardrules.facts.formulas import (
    Count,
    Either,
    Formula,
    FormulaReader,
    Formulas,
    Guards,
    Not,
    Plain,
    Some,
)
from cardrules.ir import program as p
from cardrules.ir.substitution import renamed
from cardrules.knowledge.clues import Clue, Clues, all_of

# The proof of a test, or of one guard, is given up once it has worked out this many values.
MOST_VALUES = 5_000

Known = Mapping[p.Variable, Any]
# Works a value out on the true table, given the values of its variables.
Evaluate = Callable[[p.Value, tuple[p.Variable, ...], list[Any]], Any]


class Unprovable(Exception):
    """A value could not be worked out, or the proof took too long."""


class Prover:
    """For one moment of one match."""

    def __init__(self, forms: Formulas, deck_size: int, evaluate: Evaluate) -> None:
        self._forms, self._deck_size, self._evaluate = forms, deck_size, evaluate
        self._values_left = MOST_VALUES
        # The same for each guard, by its `id`.
        self._left_for: dict[int, int] = {}

    def of_move(self, action: p.Routine, known: Known) -> Clues:
        """What follows from the move being legal."""
        form, is_useful = self._move(action, frozenset(known))
        if not is_useful:
            return ()
        # That a picked card was in its zone goes without saying, but more may follow from it.
        try:
            held = tuple(
                Clue(mask_of(self._value(zone, known)), 1 << known[pick], 1)
                for pick, zone in self._forms.zones_picked_from(action)
                if all(variable in known for variable in (pick, *zone.variables))
            )
        except Unprovable:
            held = ()
        return self._prove(form, True, known, held) or ()

    def possible(
        self, action: p.Routine, known: Known, pick: p.Variable, items: Iterable[Any]
    ) -> list[Any] | None:
        """The items that the pick could have been. None if the rules do not narrow it."""
        form, _ = self._move(action, frozenset([*known, pick]))
        if form is None:
            return None
        return [x for x in items if self._prove(form, True, {**known, pick: x}, ()) is not None]

    def _move(self, action: p.Routine, known: frozenset[p.Variable]) -> tuple[Formula, bool]:
        return self._forms.get((action, known), lambda reader: reader.move(action, known))

    def of_test(self, test: p.Value, known: Known, holds: bool) -> Clues:
        form, is_useful = self._forms.get(
            id(test), lambda r: r.read(renamed(test), frozenset(known))
        )
        return (is_useful and self._prove(form, holds, known, ())) or ()

    def of_filter(self, cards: p.Value, known: Known) -> Clues:
        """For `ZONE where TEST`: that the cards which it gives pass, and that the rest do not."""

        def read(reader: FormulaReader) -> Formula:
            base, variable, test = reader.unfiltered(cards, keeps_count=True)
            is_mapped = any(isinstance(n, p.Each) and n.value for n in _filters(cards))
            unused = Plain(cards, ())
            return (
                None if is_mapped else reader.count(base, variable, test, unused, frozenset(known))
            )

        form, _ = self._forms.get(id(cards), read)
        if not (isinstance(form, Count) and isinstance(form.test, Plain)):
            return ()
        try:
            base, mask = (mask_of(self._value(part, known)) for part in (form.cards, form.test))
        except Unprovable:
            return ()
        return all_of(base & mask, mask), all_of(base & ~mask, ~mask)

    def _value(self, plain: Plain, known: Known) -> Any:
        if isinstance(plain.value, p.Constant):
            return plain.value.value
        self._values_left -= 1
        if self._values_left < 0:
            raise Unprovable
        return self._evaluate(plain.value, plain.variables, [known[v] for v in plain.variables])

    def _prove(self, form: Formula, holds: bool, known: Known, proved: Clues) -> Clues | None:
        """What follows if the form `holds`, or does not. None if that cannot be, after `proved`."""
        try:
            match form:
                case None:
                    return ()
                case Plain():
                    return () if bool(self._value(form, known)) == holds else None
                case Not():
                    return self._prove(form.form, not holds, known, proved)
                case Either():
                    return self._any_of(((each, known) for each in form.forms), holds, proved)
                case Some():
                    items = self._value(form.items, known) or ()
                    cases = ((form.test, {**known, form.variable: item}) for item in items)
                    return self._any_of(cases, holds, proved)
                case Count():
                    return self._count(form, holds, known, proved)
                case Guards():
                    return self._guards(form, known, proved) if holds else ()
                case _:
                    assert_never(form)
        except Unprovable:
            return ()

    def _guards(self, guards: Guards, known: Known, proved: Clues) -> Clues | None:
        found: Clues = ()
        for form in guards.forms:
            self._values_left = self._left_for.get(id(form), MOST_VALUES)
            clues = self._prove(form, True, known, proved + found)
            self._left_for[id(form)], self._values_left = self._values_left, MOST_VALUES
            if clues is None:
                return None
            found += clues
        return found

    def _any_of(
        self, cases: Iterable[tuple[Formula, Known]], holds: bool, proved: Clues
    ) -> Clues | None:
        found: Clues = ()
        if not holds:
            for form, known in cases:
                if (clues := self._prove(form, False, known, proved + found)) is None:
                    return None
                found += clues
            return found
        ways = []
        for form, known in cases:
            if (clues := self._prove(form, True, known, proved)) == ():
                return ()
            ways += [clues] if clues else []
        if len(ways) < 2:
            return ways[0] if ways else None
        # One way or another, some card of all these is one of all those.
        cards = mask = 0
        for first, *_ in ways:
            cards, mask = cards | first.cards, mask | first.mask
        return (Clue(cards, mask, 1),)

    def _count(self, form: Count, holds: bool, known: Known, proved: Clues) -> Clues | None:
        listed, bound = self._value(form.cards, known), self._value(form.bound, known)
        if listed is None or bound is None or None in listed or len(set(listed)) < len(listed):
            return ()
        passing = bound // 1 + 1 if form.is_strict else -(-bound // 1)
        cards, fewest = mask_of(listed), int(passing if holds else len(listed) - passing + 1)
        if not 0 < fewest <= len(listed):
            return () if fewest <= 0 else None
        allowed = deck = (1 << self._deck_size) - 1
        for clue in proved:
            if clue.is_of_all and not cards & ~clue.cards:
                allowed &= clue.mask
        if isinstance(form.test, Plain):
            mask = mask_of(self._value(form.test, known)) ^ (0 if holds else deck)
        else:
            mask = self._could(form.test, holds, form.variable, known, proved)
        outside = (c.fewest for c in proved if not (c.cards & ~cards or c.mask & mask))
        if min((mask & allowed).bit_count(), len(listed) - max(outside, default=0)) < fewest:
            return None
        return (Clue(cards, mask, fewest),) if allowed & ~mask else ()

    def _could(
        self, form: Formula, holds: bool, card: p.Variable, known: Known, proved: Clues
    ) -> int:
        """The mask of the cards for which the form could hold, or could fail to."""
        deck = (1 << self._deck_size) - 1
        match form:
            case _ if self._values_left <= 0:
                return deck
            case Not():
                return self._could(form.form, not holds, card, known, proved)
            case Either():
                mask = 0 if holds else deck
                for each in form.forms:
                    if mask != (deck if holds else 0):
                        part = self._could(each, holds, card, known, proved)
                        mask = mask | part if holds else mask & part
                return mask
            case Plain() if card in form.variables:
                try:
                    passing = self._value(self._forms.passing(form, card), known)
                except Unprovable:
                    return deck
                return mask_of(passing) ^ (0 if holds else deck)
            case Some() | Count() if isinstance(form, Some) or card in form.reads:
                cases = ({**known, card: each} for each in range(self._deck_size))
                proofs = [self._prove(form, holds, case, proved) for case in cases]
                return mask_of([each for each, clues in enumerate(proofs) if clues is not None])
        return 0 if self._prove(form, holds, known, proved) is None else deck


def _filters(cards: p.Value) -> Iterator[p.Value]:
    while isinstance(cards, p.Each):
        yield cards
        cards = cards.items
