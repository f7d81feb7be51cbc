"""What `set`, `add` and `subtract` make of a number, or of a list."""

from __future__ import annotations

from cardrules.check.builder import Builder
from cardrules.check.scope import Scope
from cardrules.ir import program as p
from cardrules.ir import types as t


def amount(scope: Scope, verb: str, given: p.Value, type: t.Type) -> p.Value:
    """What is given, as a value of the target's type. A list can be given one thing or several."""
    if verb != "set" and type.kind not in ("number", "list", "any"):
        message = f"only a number or a list can be added to, and this is {type}"
        return scope.checker.refuse("wrong-type", message, given.span, "change it with `set`")
    if verb != "set" and type.kind == "list" and given.type.kind != "list":
        one = scope.fit(given, type.element)
        given = Builder(scope.checker, given.span).items(type.element, one)
    return scope.fit(given, type.plain)


def combined(b: Builder, verb: str, old: p.Value, given: p.Value) -> p.Value:
    if old.type.kind != "list":
        return b.call("+" if verb == "add" else "-", t.NUMBER, old, given)
    return b.call("followed_by" if verb == "add" else "without", old.type.plain, old, given)


def changed_by(scope: Scope, verb: str, old: p.Value, given: p.Value) -> p.Value:
    given = amount(scope, verb, given, old.type)
    return (
        given if verb == "set" else combined(Builder(scope.checker, given.span), verb, old, given)
    )
