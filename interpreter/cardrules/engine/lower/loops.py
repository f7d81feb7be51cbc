"""Lowers the values that look through a list, each to a function of plain loops.

A chain such as `sum((players.hand where suit is led).points)` becomes one nest of loops with no
lists in between. Comprehensions and lambdas would cost a closure each time.
"""

from __future__ import annotations

import ast
from itertools import pairwise
from typing import TYPE_CHECKING

from cardrules.check import program as p
from cardrules.check import types as t
from cardrules.check.values import is_cycle
from cardrules.engine.lower.assembly import Lines
from cardrules.engine.lower.inlining import size
from cardrules.tree import Placed, walk

if TYPE_CHECKING:
    from cardrules.engine.lower.values import Values

# What is done before the loops, for each item, and after them.
FOLDS = {
    "any": ("pass", "return True", "return False"),
    "none": ("pass", "return False", "return True"),
    "count": ("total = 0", "total += 1", "return total"),
    # Python's own `sum` rounds decimals differently from one version to the next.
    "sum": ("total = 0", "total += item", "return total"),
    "list": ("found = []", "found.append(item)", "return found"),
}
# Python nests only so many loops.
DEEPEST = 4
# Looking once through the players, or the zones of a deck this small, is not worth counting.
SMALL_DECK = 128

_STAGE = """
if len(level) > 1:
    ahead = None
    for _0 in level:
        measure = _1
        if ahead is None or measure > best:
            best = measure
            ahead = [_0]
        elif measure == best:
            ahead.append(_0)
    level = ahead
"""
# The same, where the key is a yes or a no.
_PREFERENCE = """
if len(level) > 1:
    ahead = []
    for _0 in level:
        if _1: ahead.append(_0)
    if ahead: level = ahead
"""


def is_loop(value: p.Value) -> bool:
    return isinstance(value, p.Each) or (isinstance(value, p.Operation) and value.name == "joined")


class Loops:
    def __init__(self, value: Values) -> None:
        self.value, self.code, self.out = value, value.code, value.out

    def _called(self, value: p.Value, body: Lines) -> ast.expr:
        """Compiles a function, and calls it with the variables that the value leaves open."""
        nodes = list(walk(value))
        bound = {node.variable for node in nodes if isinstance(node, p.Each | p.Ranked)}
        used = dict.fromkeys(node.variable for node in nodes if isinstance(node, p.Local))
        free = [
            self.code.local_name(v) for v in used if v not in bound and v not in self.code.slots
        ]
        name = self.out.fresh("loop")
        self.out.define(value.span, name, free, body)
        return self.out.call(value.span, name, "m", "z", "v", *free)

    def fold(self, name: str, items: p.Value, copy: bool = True) -> ast.expr:
        out, span = self.out, items.span
        start, step, end = FOLDS[name]
        if copy and name == "list" and items.type.element == t.CARDS:
            step = "found.append(item[:])"
        loops = self._over(items, "item", out.lines(span, step), [], 0)
        if name == "list" and any(
            isinstance(node, p.Operation) and node.name == "joined" for node in walk(items)
        ):
            loops += out.lines(span, "room_for(len(found))")
        return self._called(items, out.lines(span, start) + loops + out.lines(span, end))

    def _over(
        self, items: p.Value, name: str, body: Lines, work: list[Placed], depth: int
    ) -> Lines:
        """`body` for each of the items, as `name`. `work` is what the body works out."""
        out, span, lower = self.out, items.span, self.value.lower
        if depth < DEEPEST and isinstance(items, p.Each):
            own = self.code.local_name(items.variable)
            body = (
                out.lines(span, "_0 = _1", name, lower(items.value) if items.value else own) + body
            )
            body = out.lines(span, "if _0: _1", lower(items.test), body) if items.test else body
            more = [part for part in (items.value, items.test) if part]
            return self._over(items.items, own, body, work + more, depth + 1)
        if depth < DEEPEST and isinstance(items, p.Operation) and items.name == "joined":
            lists, inner = items.operands[0], out.fresh("x")
            of_zones = isinstance(lists, p.Each) and lists.value and lists.value.type.is_zone
            is_short = (
                bool(of_zones) and isinstance(lists, p.Each) and lists.items.type == t.PLAYERS
            )
            body = self._spend(items, inner, work, is_short) + out.lines(
                span, "for _0 in _1: _2", name, inner, body
            )
            return self._over(lists, inner, body, work, depth + 1)
        listed = out.fresh("x")
        spend = self._spend(items, listed, work, _is_short(items))
        return out.lines(
            span, "_0 = _1\n_2\nfor _3 in _0: _4", listed, lower(items), spend, name, body
        )

    def _spend(self, items: p.Value, name: str, work: list[Placed], is_short: bool) -> Lines:
        is_light = not any(
            isinstance(node, p.Each | p.Ranked | p.Use | p.Can) for node in walk(*work)
        )
        if is_short and is_light and self.code.deck_size <= SMALL_DECK:
            return []
        template = "m.fuel -= _0 * len(_1)\nif m.fuel < 0: exhausted()"
        return self.out.lines(items.span, template, 1 + size(*work) // 8, name)

    def ranked(self, value: p.Ranked) -> ast.expr:
        out, span = self.out, value.span
        body = out.lines(span, "level = _0", self.value.lower(value.items))
        body += self._spend(value, "level", list(value.keys), _is_short(value.items))
        if value.verb == "sort":
            # Sorting keeps the order of equals, so the first key goes last.
            for key in reversed(value.keys):
                body += out.lines(
                    span, "level = sorted(level, key=_0, reverse=True)", self._sort_key(value, key)
                )
        elif value.verb == "best":
            for key in value.keys:
                body += self._narrow(value, key)
        else:
            body += out.lines(span, "stages = []")
            for key in value.keys:
                body += self._explained(value, key)
        return self._called(
            value,
            body + out.lines(span, "return stages" if value.verb == "reason" else "return level"),
        )

    def _narrow(self, ranked: p.Ranked, key: p.Key) -> Lines:
        out, span, item = self.out, key.span, self.code.local_name(ranked.variable)
        if key.value is None:
            return out.lines(
                span, "level = level[:1]" if key.direction == "first" else "level = level[-1:]"
            )
        words = self.code.program.words[key.value.type.name] if key.direction == "better" else None
        if words and is_cycle(words):
            beats = out.keep(frozenset(pairwise(word.text for word in words.words)))
            template = "if len(level) > 1: level = unbeaten(level, [_0 for _1 in level], _2)"
            return out.lines(span, template, self.value.lower(key.value), item, beats)
        if key.direction == "higher" and _is_test(key.value):
            return out.lines(span, _PREFERENCE, item, self._measure(key))
        return out.lines(span, _STAGE, item, self._measure(key))

    def _measure(self, key: p.Key) -> ast.expr:
        """Higher for the better."""
        assert key.value is not None
        out, value = self.out, self.value.lower(key.value)
        if key.direction == "better":
            words = self.code.program.words[key.value.type.name].words
            heights = {word.text: -place for place, word in enumerate(words)}
            return out.value(key.span, "_0[_1]", out.keep(heights), value)
        return value if key.direction == "higher" else out.value(key.span, "-_0", value)

    def _sort_key(self, ranked: p.Ranked, key: p.Key) -> ast.expr | str:
        match key.value:
            case p.Field(card=p.Local(variable=ranked.variable), name=name) if (
                key.direction != "better"
            ):
                column = self.code.column(name)
                if None not in column:
                    signed = column if key.direction == "higher" else [-cell for cell in column]
                    return self.out.keep(signed.__getitem__)
        return self.out.lambda_(key.span, self.code.local_name(ranked.variable), self._measure(key))

    def _explained(self, ranked: p.Ranked, key: p.Key) -> Lines:
        out, span = self.out, key.span
        shown = key.value or p.Constant(span, t.NOTHING, None)
        shown = shown.but(signed=False) if isinstance(shown, p.Score) else shown
        field = shown.name if isinstance(shown, p.Field) and shown.type == t.NUMBER else ""
        template = (
            "if len(level) > 1:\n was = level\n _0\n stages += [stage(_1, _2, was, level, _3)]"
        )
        measure = out.lambda_(span, self.code.local_name(ranked.variable), self.value.lower(shown))
        return out.lines(
            span,
            template,
            self._narrow(ranked, key),
            out.constant(span, field),
            out.keep(shown.type),
            measure,
        )


def _is_short(items: p.Value) -> bool:
    is_seats = isinstance(items, p.Operation) and items.name in (
        "players",
        "everyone",
        "seats_from",
    )
    return is_seats or items.type.is_zone


def _is_test(value: p.Value) -> bool:
    """A yes or a no that can never be nothing."""
    return isinstance(value, p.Operation) and value.name in ("is", "is not", "in", "not in", "not")
