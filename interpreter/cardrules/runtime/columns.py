"""A deck's fields as lists by card, and the tables and meld solvers that are made from them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

from cardrules.base import limits
from cardrules.base.decimals import is_decimal
from cardrules.base.problems import RulesError, refusal
from cardrules.base.tree import walk
from cardrules.decks.deck import Deck
from cardrules.ir import program as p
from cardrules.melds.solver import Melds, Shape, Solver

# In a ranking, a card with no score counts as this, and so loses to any score.
NO_SCORE = -2 * limits.NUMBER


class Columns:
    """A worked-out field that is at fault holds its error, which is raised only if it is used."""

    def __init__(
        self, program: p.Program, deck: Deck, worked_out: Mapping[str, list[Any] | RulesError]
    ) -> None:
        self._program, self._deck, self._worked_out = program, deck, worked_out
        self._own: dict[str, list[Any]] = {}
        for name, field in deck.fields.items():
            held: Any = str.split if field.kind == "words" else program.number
            self._own[name] = list(map(held, (card.values[name] for card in deck.cards)))
        self.with_blanks = frozenset(name for name, cells in self._own.items() if None in cells)
        self.have_decimals = any(any(map(is_decimal, cells)) for cells in self._own.values())
        self._scores: dict[object, dict[str, list[Any]]] = {}
        self._solvers: dict[str, Solver] = {}

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self._worked_out and name not in self._own:
            self._own[name] = [card.derived.get(name, 0) for card in self._deck.cards]
        column = self._worked_out[name] if name in self._worked_out else self._own[name]
        if isinstance(column, RulesError):
            raise column
        return column

    def scores(self, signed: bool, blank: int | None = None) -> dict[str, list[Any]]:
        """By category. `signed` turns over those where lower wins; `blank` stands for no score."""
        blank = NO_SCORE if signed and blank is None else blank
        if (signed, blank) not in self._scores:
            scores = self._scores[signed, blank] = {}
            for name in self._deck.categories:
                sign = -1 if signed and self._deck.fields[name].lower_wins else 1
                scores[name] = [blank if cell is None else sign * cell for cell in self._own[name]]
        return self._scores[signed, blank]

    @cached_property
    def alike(self) -> list[int]:
        """A copy that the rules single out by its id, as with a big joker, is like no other."""
        cards = self._deck.cards
        firsts = _firsts(
            (card.names[""], *card.values.values(), *card.derived.items()) for card in cards
        )
        if len(set(firsts)) == len(firsts):
            return firsts
        trees = (tree for routine in self._program.routines for tree in routine.trees())
        named = [node for node in walk(*trees) if isinstance(node, p.NamedCards)]
        originals = {cards[first].id for first in firsts}
        singled = {
            id for each in named for id in each.ids if not (each.with_copies and id in originals)
        }
        return _firsts(
            card.id if card.id in singled else first
            for card, first in zip(cards, firsts, strict=True)
        )

    @cached_property
    def copies(self) -> list[int]:
        """For each card, the mask of all that are alike. Empty if no two are."""
        masks = dict.fromkeys(self.alike, 0)
        for card, first in enumerate(self.alike):
            masks[first] |= 1 << card
        return [masks[first] for first in self.alike] if len(masks) < len(self.alike) else []

    @cached_property
    def melds(self) -> Melds:
        shapes = list(map(self._shape, self._program.melds.values()))
        return Melds(shapes, len(self._deck.cards))

    def _shape(self, meld: p.Meld) -> Shape:
        same = [self[name] for name in meld.same]
        if not (meld.wraps or meld.also or meld.wilds != 0):
            steps = self._numbers(meld.consecutive, -limits.NUMBER) if meld.consecutive else None
            return Shape(meld.least, meld.most, same, steps)
        steps = None
        if meld.consecutive:
            # A joker's number is 0, but it has no place of its own in a run.
            pairs = zip(self._deck.cards, self[meld.consecutive], strict=True)
            steps = [None if card.values.get("rank") == "joker" else n for card, n in pairs]
        return Shape(meld.least, meld.most, same, steps, meld.wraps, meld.also, meld.wilds)

    def solver(self, cost: str) -> Solver:
        if cost not in self._solvers:
            self._solvers[cost] = Solver(self.melds, self._numbers(cost, 0))
        return self._solvers[cost]

    def _numbers(self, name: str, least: int) -> list[Any]:
        column = self[name]
        for card, number in zip(self._deck.cards, column, strict=True):
            if number is None or number < least:
                shown = "nothing" if number is None else number
                field = self._program.columns.get(name)
                span = field.span if field else self._program.span
                message = f"melds cannot use `{name}`: for `{card.id}` it is {shown}"
                advice = "give every card a number, and no cost below 0"
                raise refusal("bad-number", message, span, advice)
        return column


def _firsts(keys: Iterable[Hashable]) -> list[int]:
    """For each key, the place of the first that equals it."""
    first: dict[Hashable, int] = {}
    return [first.setdefault(key, place) for place, key in enumerate(keys)]
