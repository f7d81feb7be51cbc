"""Lowers the values that look through a list, each to a function of plain loops.

A chain such as `sum((players.hand where suit is led).points)` becomes one nest of loops, with no
lists in between.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from itertools import pairwise

from cardrules.base.tree import Placed, walk
from cardrules.compiler import stepform as s
from cardrules.compiler.lower.nothing import ITEMS, ITSELF
from cardrules.compiler.lower.unit import LIGHT, Unit
from cardrules.compiler.stepform import Const, Expr, Lines, Return, Run, Set, Var, prim, when
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.runtime.columns import NO_SCORE

# Python nests only so many loops.
DEEPEST = 4
_EMPTY = prim("list")
_SEVERAL = prim("above", prim("count", "level"), 1)


def is_loop(value: p.Value) -> bool:
    return isinstance(value, p.Each) or (isinstance(value, p.Operation) and value.name == "joined")


class Loops(ABC):
    """`slots` has the variables that are kept among the match's values. The rest are local."""

    def __init__(self, unit: Unit, slots: Mapping[p.Variable, int]) -> None:
        self.unit, self.layout, self.slots = unit, unit.layout, slots

    @abstractmethod
    def lower(self, value: p.Value) -> Expr: ...

    @abstractmethod
    def need(self, value: p.Value, depths: int = ITSELF) -> Expr: ...

    @abstractmethod
    def kept(self, value: p.Value) -> Expr: ...

    @abstractmethod
    def paid(self, value: p.Value, lowered: Expr, deeply: bool) -> Expr: ...

    @abstractmethod
    def score(self, value: p.Score, blank: int | None = None) -> Expr: ...

    def _called(self, value: p.Value, body: Lines) -> Expr:
        """Makes a function, and calls it with the variables that the value leaves open."""
        nodes = list(walk(value))
        bound = {node.variable for node in nodes if isinstance(node, p.Each | p.Ranked)}
        used = dict.fromkeys(node.variable for node in nodes if isinstance(node, p.Local))
        free = [self.unit.name_of(v) for v in used if v not in bound and v not in self.slots]
        name = self.unit.define("loop", free, body, value.span)
        return s.Call(name, tuple(map(Var, free)), value.span)

    def fold(self, name: str, items: p.Value) -> Expr:
        """`name` is any, none, count, sum or list; or zones, for a list of the zones themselves."""
        start: Lines = []
        step: Lines
        if name in ("any", "none"):
            step, end = [Return(Const(name == "any"))], s.expr(name == "none")
        elif name in ("count", "sum"):
            more: s.Operand = 1 if name == "count" else "item"
            if name == "sum" and self.unit.nothings.of(items) & ITEMS:
                more = prim("some", "item", at=items.span)
            start, end = [Set("total", Const(0))], Var("total")
            step = [Set("total", prim("+", "total", more))]
        else:
            start, end = [Set("found", _EMPTY)], Var("found")
            step = [Run(prim("append", "found", "item"))]
        loops = self._over(items, "item", step, [], 0, copies=name == "list")
        if name == "list" and any(
            isinstance(node, p.Operation) and node.name == "joined" for node in walk(items)
        ):
            loops.append(Run(prim("room_for", prim("count", "found"), at=items.span)))
        return self._called(items, [*start, *loops, Return(end)])

    def _over(
        self, items: p.Value, name: str, body: Lines, work: list[Placed], depth: int, copies: bool
    ) -> Lines:
        """`body` for each of the items, as `name`. `work` is what the body works out.

        With `copies` the items are kept, so one that is a zone must be copied.
        """
        unit = self.unit
        if depth < DEEPEST and isinstance(items, p.Each):
            own = unit.name_of(items.variable)
            lower = self.kept if copies else self.lower
            body = [Set(name, lower(items.value) if items.value else Var(own)), *body]
            body = when(self.lower(items.test), body) if items.test else body
            more = [part for part in (items.value, items.test) if part]
            return self._over(items.items, own, body, work + more, depth + 1, copies)
        if depth < DEEPEST and isinstance(items, p.Operation) and items.name == "joined":
            lists, inner = items.operands[0], unit.fresh("x")
            body = [*self._spend(items, inner, work), s.ForEach(name, Var(inner), body)]
            if unit.nothings.of(lists) & ITEMS:
                body.insert(0, Run(prim("some", inner, at=items.span)))
            return self._over(lists, inner, body, work, depth + 1, False)
        listed = unit.fresh("x")
        spend = self._spend(items, listed, work)
        if not spend:
            return [s.ForEach(name, self.need(items), body)]
        return [Set(listed, self.need(items)), *spend, s.ForEach(name, Var(listed), body)]

    def _spend(self, items: p.Value, name: str, trees: list[Placed]) -> Lines:
        work = self.unit.work(*trees)
        calls = any(isinstance(node, p.Use | p.Can) for node in walk(*trees))
        if work <= LIGHT and not calls and self.unit.is_short(items):
            return []
        count = prim("count", name)
        return [s.Spend(prim("*", 1 + work // 8, count) if work >= 8 else count, items.span)]

    def ranked(self, value: p.Ranked) -> Expr:
        body: Lines = [Set("level", self.need(value.items))]
        body += self._spend(value, "level", list(value.keys))
        if value.verb == "sort":
            # Sorting keeps the order of equals, so the first key goes last.
            for key in reversed(value.keys):
                ordered = prim("sorted_by", "level", "keys", key.direction != "lower")
                measures = self._each("keys", value, self._measure(key))
                body += when(_SEVERAL, [*measures, Set("level", ordered)])
        elif value.verb == "best":
            for key in value.keys:
                body += when(_SEVERAL, self._narrow(value, key))
        else:
            body.append(Set("stages", _EMPTY))
            for key in value.keys:
                body += when(_SEVERAL, self._explained(value, key))
        # A list of one is never narrowed, and must not be given back as the zone itself.
        level = prim("copy", "level") if value.items.type.plain == t.CARDS else Var("level")
        return self._called(
            value, [*body, Return(Var("stages") if value.verb == "reason" else level)]
        )

    def _each(self, name: str, ranked: p.Ranked, measure: Expr) -> Lines:
        """Lists the measure of each item that is still level."""
        item = self.unit.name_of(ranked.variable)
        return [
            Set(name, _EMPTY),
            s.ForEach(item, Var("level"), [Run(prim("append", name, measure))]),
        ]

    def _narrow(self, ranked: p.Ranked, key: p.Key) -> Lines:
        """Keeps in `level` those that are best by this key."""
        item = self.unit.name_of(ranked.variable)
        if key.value is None:
            return [Set("level", prim(f"{key.direction}_few", 1, "level"))]
        words = self.unit.program.words[key.value.type.name] if key.direction == "better" else None
        if words and words.is_cycle:
            pairs = Const([list(pair) for pair in pairwise(words.words)])
            measures = self._each("words", ranked, self.lower(key.value))
            return [*measures, Set("level", prim("unbeaten", "level", "words", pairs))]
        keep: Lines = [Run(prim("append", "ahead", item))]
        if key.value.type == t.TRUTH:
            test = self.need(key.value)
            passes = when(test if key.direction == "higher" else prim("not", test), keep)
            loop = s.ForEach(item, Var("level"), passes)
            narrowed = when(prim("any", "ahead"), [Set("level", Var("ahead"))])
            return [Set("ahead", _EMPTY), loop, *narrowed]
        is_list = key.value.type.kind == "list"
        sides = ("best", "measure") if key.direction == "lower" else ("measure", "best")
        beats = prim("list_above" if is_list else "above", *sides)
        leads: Lines = [Set("best", Var("measure")), Set("ahead", prim("list", item))]
        ties = when(prim("same_lists" if is_list else "is", "measure", "best"), keep)
        compare = when(prim("or", prim("is_nothing", "best"), beats), leads, ties)
        loop = s.ForEach(item, Var("level"), [Set("measure", self._measure(key)), *compare])
        return [Set("best", s.NOTHING), loop, Set("level", Var("ahead"))]

    def _measure(self, key: p.Key) -> Expr:
        assert key.value is not None
        if isinstance(key.value, p.Score):
            return self.score(key.value, -NO_SCORE if key.direction == "lower" else NO_SCORE)
        measure = self.paid(key.value, self.need(key.value, ITSELF | ITEMS), True)
        if key.direction != "better":
            return measure
        words = self.unit.program.words[key.value.type.name].words
        return prim("lookup", Const({word: -place for place, word in enumerate(words)}), measure)

    def _explained(self, ranked: p.Ranked, key: p.Key) -> Lines:
        shown = key.value or p.Constant(key.span, t.NOTHING, None)
        shown = shown.but(signed=False) if isinstance(shown, p.Score) else shown
        field = shown.name if isinstance(shown, p.Field) and shown.type == t.NUMBER else ""
        stage = prim("stage", Const(field), Const(shown.type), "was", "shown", "level")
        return [
            Set("was", Var("level")),
            *self._each("shown", ranked, self.lower(shown)),
            *self._narrow(ranked, key),
            Run(prim("append", "stages", stage)),
        ]
