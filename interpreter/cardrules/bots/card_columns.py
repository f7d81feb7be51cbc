"""Describes the cards as columns of whole numbers, from the fields that the rules read.

In a trick game a ranking of the players reads the card that each has played, and the tracks `trump`
and `led`. Those tracks are then the context, and running the ranking's keys on each card gives its
strength in each context. Nothing here knows what any of those names mean.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from math import prod
from typing import Any

from cardrules.base.limits import STEPS
from cardrules.base.tree import Placed, walk
from cardrules.bots.inputs import Columns
from cardrules.compiler.compiled import Compiled
from cardrules.compiler.queries import function_of
from cardrules.engine.state import Origin, State
from cardrules.ir import program as p
from cardrules.runtime.faults import CAUGHT

# Contexts times cards that are worth tabulating.
MOST_ENTRIES = 4_000
MOST_FIELDS, MOST_FACES = 4, 200
# A card's level runs from 0 to this, within its group: which yes-or-no keys it passes.
TOP_LEVEL, GRADES = 14, 3
# The columns that depend on the context. Those of the fields follow them.
STRENGTH, LEVEL, KIND, CLASS, FACE = range(5)


def nodes_under(roots: Iterable[Placed | None]) -> Iterator[Placed]:
    """These nodes and all below them, and those of each define and phase that they use."""
    waiting, seen = [root for root in roots if root], set()
    while waiting:
        for node in walk(waiting.pop(0)):
            yield node
            if isinstance(node, p.Use | p.Do) and node.routine not in seen:
                seen.add(node.routine)
                waiting += node.routine.trees()


def nodes_of(code: Compiled) -> list[Placed]:
    routines = filter(None, [*code.moves, code.program.play, code.program.aim])
    return list(nodes_under(tree for routine in routines for tree in routine.trees()))


def places_in_order(values: list[Any]) -> list[int]:
    places = {value: place for place, value in enumerate(sorted(set(values)))}
    return list(map(places.__getitem__, values))


class CardColumns:
    def __init__(self, code: Compiled) -> None:
        self.code, self.nodes = code, nodes_of(code)
        self.ranking, self.pile = self._find_ranking()
        self.faces = self._faces()
        self._numbers = [[int(x or 0) for x in each] for each in self._fields("number")]
        self._numbers.sort(key=lambda column: -len(set(column)))
        # By column, the numbers in it, or the code of each word.
        self.numbers: dict[int, set[int]] = {}
        self.words: dict[int, dict[Any, int]] = {}
        fixed = [[face % MOST_FACES for face in places_in_order(self.faces)]]
        for column in self._numbers:
            self.numbers[FACE + len(fixed)] = set(column)
            fixed.append(column)
        for words in self._fields("word"):
            codes = {word: number for number, word in enumerate(dict.fromkeys(words))}
            self.words[FACE + len(fixed)] = codes
            fixed.append([codes[word] for word in words])
        self.context = self._find_context()
        self.by_context: list[Columns] = [
            [*self._in_context(dict(zip(self.context, words, strict=True)), fixed[0]), *fixed]
            for words in product(*self.context.values())
        ]

    def _find_ranking(self) -> tuple[p.Ranked | None, str]:
        """The first ranking of players that looks at the top card of a zone that each has."""
        for node in self.nodes:
            if isinstance(node, p.Ranked) and node.variable.type.kind == "player":
                for below in nodes_under(node.keys):
                    match below:
                        case p.Operation(name="top", operands=(p.Zone(index=None) as zone,)):
                            if self.code.program.zones[zone.name].owner == "player":
                                return node, zone.name
        return None, ""

    def _fields(self, kind: str) -> list[list[Any]]:
        """The cards' fields of one kind that the rules read, the most read first."""
        read = Counter(
            node.name for node in self.nodes if isinstance(node, p.Field) and node.type.kind == kind
        )
        columns = (self.code.column(name) for name, _ in read.most_common(MOST_FIELDS))
        return [column for column in columns if len(set(column)) > 1]

    def _faces(self) -> list[int]:
        """For each card, the first that the rules cannot tell from it."""
        code = self.code
        if code.program.melds or any(isinstance(n, p.NamedCards | p.Score) for n in self.nodes):
            return code.alike
        read = {node.name for node in self.nodes if isinstance(node, p.Field)}
        columns, firsts = [code.column(name) for name in sorted(read)], dict[str, int]()
        faces = (repr([each[card] for each in columns]) for card in range(code.deck_size))
        return [firsts.setdefault(face, card) for card, face in enumerate(faces)]

    def _find_context(self) -> dict[str, list[Any]]:
        """The table's tracks that the ranking reads, each with the words that it can hold.

        With no ranking, it is the track of the category that cards are scored in, if there is one.
        """
        code, found = self.code, dict[str, list[Any]]()
        scored = [node.category for node in self.nodes if isinstance(node, p.Score)]
        for node in nodes_under(self.ranking.keys if self.ranking else scored):
            if not isinstance(node, p.Track):
                continue
            slot, words = code.program.tracks[node.name], list[Any]()
            if node.type.kind == "category":
                words = list(code.deck.categories)
            elif node.type.kind == "word" and node.type.name in code.deck.fields:
                words = list(filter(None, dict.fromkeys(code.column(node.type.name))))
            entries = prod(map(len, found.values())) * (1 + len(words)) * code.deck_size
            is_common = slot.owner == "table" and slot.row is None and slot.visibility.is_public
            if words and is_common and entries <= MOST_ENTRIES:
                found.setdefault(node.name, [None, *words])
        return found

    def _in_context(self, context: Mapping[str, Any], faces: list[int]) -> list[list[int]]:
        cards, numbers = range(self.code.deck_size), self._numbers
        ranked = self._keys(context)
        keys = ranked or [(numbers[0][card] if numbers else 0,) for card in cards]
        marks = [[each for each in key if isinstance(each, bool)][:2] for key in keys]
        groups = [sum(2**place * mark for place, mark in enumerate(each)) for each in marks]
        level = [0] * len(cards)
        for group in set(groups):
            members = [card for card in cards if groups[card] == group]
            places = places_in_order([keys[card] for card in members])
            top = max(places)
            for card, place in zip(members, places, strict=True):
                level[card] = TOP_LEVEL - (top - place) * TOP_LEVEL // max(top, TOP_LEVEL)
        # A field with few values, such as penalty points, sorts the cards into grades.
        few = next((each for each in numbers if len(set(each)) <= GRADES), [0] * len(cards))
        kind = [GRADES * a + b for a, b in zip(groups, places_in_order(few), strict=True)]
        classes = [(TOP_LEVEL + 1) * a + b for a, b in zip(kind, level, strict=True)]
        return [places_in_order(keys), level, kind, classes if ranked else faces]

    def _keys(self, context: Mapping[str, Any]) -> list[tuple[Any, ...]] | None:
        """The ranking's keys for each card, as the first seat's play, if they can be had."""
        code, ranking = self.code, self.ranking
        if ranking is None:
            scores = code.scores_by_category(True).get(next(iter(context.values()), ""))
            return [(score or 0,) for score in scores] if scores else None
        state, own = State(code, Origin(0)), ranking.variable
        for name, word in context.items():
            state.values[code.tracks.start[name]] = word
        keys = [
            (function_of(code, key.value, own), key.direction == "higher")
            for key in ranking.keys
            if key.value
            and key.value.type.kind in ("number", "truth")
            and not any(isinstance(x, p.Local) and x.variable != own for x in walk(key.value))
        ]
        found = []
        for card in range(code.deck_size):
            state.zones[code.zones.start[self.pile]], state.fuel = [card], STEPS
            try:
                values = [(key(state, state.zones, state.values, 0), up) for key, up in keys]
            except CAUGHT:
                return None
            found.append(tuple(0 if x is None else x if up else -x for x, up in values))
        return found
