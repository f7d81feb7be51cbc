"""Spells out `random(…)`, which draws lots just before the line that it stands in."""

from __future__ import annotations

from cardrules.base.problems import Span
from cardrules.check.builder import Builder, reads_hidden_cards
from cardrules.check.scope import Scope
from cardrules.ir import program as p


def at_random(scope: Scope, count: p.Value | None, items: p.Value, span: Span) -> p.Value:
    """Lots from an open list are drawn in an open track, so that everybody knows the result."""
    if scope.preamble is None or scope.items:
        advice = "draw it on a line before this one, with `let NAME = random(…)`"
        return scope.checker.refuse("misplaced", "`random` cannot stand here", span, advice)
    b, type = Builder(scope.checker, span), items.type.plain
    scope.routine.needs.add("table")
    lots = b.variable(type)
    if reads_hidden_cards(scope.checker.program, items):
        scope.preamble += [b.let(lots, items), p.Shuffle(span, lots)]
    else:
        bag = b.track(f"random.{type}", type)
        scope.preamble += [b.set(bag, items), p.Shuffle(span, bag), b.let(lots, bag), b.clear(bag)]
    return b.call("first", type, count, lots) if count else b.first(lots)
