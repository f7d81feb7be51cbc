"""Picks one of many cases by its number, through a tree of small routines.

A routine pays for all its lines each time that it runs. In a tree, a thousand cases that are not
picked cost only a few more tests.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from cardrules.check.builder import Builder
from cardrules.check.effects.scripts import Script
from cardrules.ir import program as p
from cardrules.ir import types as t

# The cases, or the smaller trees, in one routine.
BRANCHES = 6

_Made = TypeVar("_Made")
# Each is given the routine's parameters.
Lines = Callable[..., Iterable[p.Statement]]
Result = Callable[..., p.Value]


def phase_for(b: Builder, name: str, types: Sequence[t.Type], cases: Sequence[Lines]) -> p.Routine:
    """A phase that takes a case's number, from 1, and then values of these types."""
    return _tree(
        b,
        types,
        list(enumerate(cases, 1)),
        lambda parameters, body: b.phase(name, parameters, body),
        lambda routine, given: [b.do(routine, *given)],
        b.when,
    )


def define_for(
    b: Builder, name: str, types: Sequence[t.Type], cases: Sequence[Result]
) -> p.Routine:
    return _tree(
        b,
        types,
        list(enumerate(cases, 1)),
        lambda parameters, value: b.define(name, parameters, value),
        lambda routine, given: b.use(routine, *given),
        b.either,
    )


def _tree(
    b: Builder,
    types: Sequence[t.Type],
    cases: list[tuple[int, Callable[..., _Made]]],
    make: Callable[[list[p.Local], _Made], p.Routine],
    call: Callable[[p.Routine, list[p.Local]], _Made],
    choose: Callable[[p.Value, Any, Any], _Made],
) -> p.Routine:
    parameters = [b.variable(type) for type in (t.NUMBER, *types)]
    size = 1
    while size * BRANCHES < len(cases):
        size *= BRANCHES

    def branch(some: list[tuple[int, Callable[..., _Made]]]) -> _Made:
        if len(some) == 1:
            return some[0][1](*parameters[1:])
        return call(_tree(b, types, some, make, call, choose), parameters)

    groups = [cases[start : start + size] for start in range(0, len(cases), size)]
    made = [branch(group) for group in groups]
    result = made.pop()
    for group, earlier in reversed(list(zip(groups, made, strict=False))):
        result = choose(b.test("at most", parameters[0], b.number(group[-1][0])), earlier, result)
    return make(parameters, result)


def numbering(b: Builder, name: str, numbers: Mapping[Script, int]) -> Callable[[p.Value], p.Value]:
    """Makes a hidden column of the deck, and gives the way to read it. Other cards have 0."""
    name = f"{name}.{b.checker.new_number()}"
    for script, number in numbers.items():
        for card in script.cards:
            card.derived[name] = number
    return lambda card: p.Field(b.span, t.NUMBER, card, name)


def in_order(scripts: Iterable[Script]) -> dict[Script, int]:
    return {script: number for number, script in enumerate(scripts, 1)}
