"""Compiles, on demand, what play itself never needs: one value, or the reason for a refusal."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from cardrules.compiler.lower.compiler import Compiler
from cardrules.compiler.python import Emitter, Function
from cardrules.ir import program as p
from cardrules.runtime.faults import blaming
from cardrules.runtime.layout import Layout
from cardrules.runtime.values import Meter

# Keyed by `id` of the node. The node is stored too, so that its id cannot be reused.
_MADE: WeakKeyDictionary[Layout, dict[int, tuple[object, Function]]] = WeakKeyDictionary()


def function_of(layout: Layout, value: p.Value | p.Text, *parameters: p.Variable) -> Function:
    """A function of the match, its zones, its values and these parameters."""
    if made := _MADE.get(layout, {}).get(id(value)):
        return made[1]
    return _compiled(layout, value, lambda compiler: compiler.query(value, parameters))


def refuser(layout: Layout, action: p.Routine) -> Function:
    """A function of the match, its zones, its values, the player and the picks.

    It gives None for a legal move. Otherwise it gives the number of a pick with what that can be,
    or a guard's text with its values.
    """
    return _compiled(layout, action, lambda compiler: compiler.actions.refuser(action))


def searcher(layout: Layout, action: p.Routine) -> Function:
    """The search for an action's several cards. `Search.function` says what else it takes."""
    return _compiled(layout, action.picks, lambda compiler: compiler.actions.search(action)[0])


def unread_guards(layout: Layout, action: p.Routine) -> list[p.Value]:
    """The parts of an action's guards that cannot steer that search."""
    return Compiler(layout).actions.search(action)[1]


def evaluate(layout: Layout, value: p.Value | p.Text) -> Any:
    """A value that needs no match."""
    if isinstance(value, p.Constant):
        return value.value
    if isinstance(value, p.Option):
        return layout.program.number(layout.options[value.name])
    if isinstance(value, p.Text) and not value.values:
        return []
    with blaming(layout.program, value.span):
        return function_of(layout, value)(Meter(), [], layout.first_values)


def _compiled(layout: Layout, thing: object, lower: Callable[[Compiler], str]) -> Function:
    made = _MADE.setdefault(layout, {})
    if id(thing) not in made:
        compiler = Compiler(layout)
        name = lower(compiler)
        made[id(thing)] = thing, Emitter(layout).emit(compiler.functions)[name]
    return made[id(thing)][1]
