"""Short ways to build and take apart checked values."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from cardrules.base.problems import Source
from cardrules.base.tree import Placed
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.substitution import renamed, substituted

# No fault is ever reported in a value that is built here, so it needs no place in a file.
NOWHERE = Source("", "").at()
YES, NO = p.Constant(NOWHERE, t.TRUTH, True), p.Constant(NOWHERE, t.TRUTH, False)
# No tree is built of more parts than this, and defines are written out no deeper.
MOST_PARTS, DEEPEST = 4_000, 60


class TooLarge(Exception):
    """A tree would have more than MOST_PARTS, so its guard is left to be tried as it stands."""


def size(node: Placed) -> int:
    """Found once for each node, since one that stands in many places counts for each."""
    if "_size" not in vars(node):
        vars(node)["_size"] = 1 + sum(map(size, node.children()))
    return int(vars(node)["_size"])


def limited(value: p.Value) -> p.Value:
    if size(value) > MOST_PARTS:
        raise TooLarge
    return value


def free(node: Placed) -> frozenset[p.Variable]:
    """The variables that it uses and does not itself declare. Found once for each node."""
    found: frozenset[p.Variable] | None = vars(node).get("_free")
    if found is None:
        found = frozenset([node.variable] if isinstance(node, p.Local) else ())
        found = found.union(*map(free, node.children()))
        if isinstance(node, p.Each | p.Ranked):
            found -= {node.variable}
        vars(node)["_free"] = found
    return found


def with_children(node: Any, change: Callable[[Any], Any]) -> Any:
    def part(item: Any) -> Any:
        if type(item) is tuple:
            return tuple(map(part, item))
        return change(item) if isinstance(item, Placed) else item

    return type(node)(*(part(vars(node)[name]) for name in node.__match_args__))


def replaced(node: Any, is_wanted: Callable[[Any], bool], new: p.Value) -> Any:
    if is_wanted(node):
        return new
    return with_children(node, lambda child: replaced(child, is_wanted, new))


def written_out(test: p.Value, given: Collection[p.Variable]) -> p.Value:
    """With each define written out, but for those that read only the `given` variables."""
    parts = 0

    def opened(node: Any, depth: int) -> Any:
        nonlocal parts
        is_given = free(node).issubset(given)
        parts += size(node) if is_given else 1
        if parts > MOST_PARTS or depth > DEEPEST:
            raise TooLarge
        if not is_given and isinstance(node, p.Use) and node.routine.value:
            arguments = dict(zip(node.routine.parameters, node.arguments, strict=True))
            return opened(substituted(renamed(node.routine.value), arguments), depth + 1)
        return node if is_given else with_children(node, lambda child: opened(child, depth + 1))

    with suppress(TooLarge):
        test = opened(test, 0)
    return test


def fresh(type: t.Type) -> p.Local:
    return local(p.Variable("", type, NOWHERE))


def local(variable: p.Variable) -> p.Local:
    return p.Local(NOWHERE, variable.type, variable)


def constant(number: int | Fraction) -> p.Value:
    return p.Constant(NOWHERE, t.NUMBER, number)


def _operation(name: str, type: t.Type, operands: Iterable[p.Value | int]) -> p.Value:
    given = (constant(each) if isinstance(each, int) else each for each in operands)
    return p.Operation(NOWHERE, type, name, tuple(given))


def truth(name: str, *operands: p.Value | int) -> p.Value:
    return _operation(name, t.TRUTH, operands)


def number(name: str, *operands: p.Value | int) -> p.Value:
    return _operation(name, t.NUMBER, operands)


def listed(name: str, items: p.Value, *more: p.Value) -> p.Value:
    """An operation whose result is a list like its first operand."""
    return _operation(name, items.type.plain, (items, *more))


def list_of(type: t.Type, *items: p.Value) -> p.Value:
    return _operation("list", t.list_of(type), items)


def joined(lists: p.Value) -> p.Value:
    return _operation("joined", lists.type.element, (lists,))


def first(items: p.Value) -> p.Value:
    return _operation("first", items.type.element, (items,))


def groups(cards: p.Value, field: p.Value) -> p.Value:
    return _operation("groups", t.list_of(t.CARDS), (cards, field))


def sizes_of_groups(value: p.Value) -> p.Value | None:
    """For `(count(group) for group in groups(CARDS, FIELD))`, those cards."""
    match value:
        case p.Each(
            items=p.Operation(name="groups", operands=(cards, _)),
            value=p.Operation(name="count", operands=(p.Local(variable=counted),)),
            variable=group,
            test=None,
        ) if counted is group:
            return cards
    return None


def melds(cards: p.Value, name: str) -> p.Value:
    return _operation("melds", t.list_of(t.CARDS), (cards, p.Constant(NOWHERE, t.TEXT, name)))


def each(items: p.Value, item: p.Local, value: p.Value | None, test: p.Value = YES) -> p.Value:
    value = None if value == item else value
    if value is None and test == YES:
        return items
    type = t.list_of(value.type) if value else items.type.plain
    return p.Each(NOWHERE, type, item.variable, items, value, None if test == YES else test)


def where(items: p.Value, test: Callable[[p.Value], p.Value]) -> p.Value:
    item = fresh(items.type.element)
    return each(items, item, None, test(item))


def mapped(items: p.Value, value: Callable[[p.Value], p.Value]) -> p.Value:
    item = fresh(items.type.element)
    return each(items, item, value(item))


def field(card: p.Value, name: str) -> p.Value:
    return p.Field(NOWHERE, t.NUMBER, card, name)


def fields(cards: p.Value, name: str) -> p.Value:
    return mapped(cards, lambda card: field(card, name))


def count_distinct(items: p.Value) -> p.Value:
    return number("count", listed("distinct", items))


def choice(test: p.Value, then: p.Value, otherwise: p.Value) -> p.Value:
    if test in (YES, NO):
        return then if test == YES else otherwise
    return p.Conditional(NOWHERE, then.type.plain, test, then, otherwise)


def negated(test: p.Value) -> p.Value:
    return NO if test == YES else YES if test == NO else truth("not", test)


def all_of(*tests: p.Value) -> p.Value:
    return _chained("and", tests, YES, NO)


def any_of(*tests: p.Value) -> p.Value:
    return _chained("or", tests, NO, YES)


def _chained(name: str, tests: Iterable[p.Value], idle: p.Value, decisive: p.Value) -> p.Value:
    left = [test for test in tests if test != idle]
    if decisive in left or len(left) < 2:
        return decisive if decisive in left else left[0] if left else idle
    half = len(left) // 2
    return truth(name, *(_chained(name, x, idle, decisive) for x in (left[:half], left[half:])))
