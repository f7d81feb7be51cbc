"""The step form: a game as small functions of plain statements. It names no target.

Everything is settled here: slots, jumps, the fuel that work costs and each test for `nothing`. So
any two engines that run it agree. `as_text` prints it; `move top(stock) to my.hand` becomes

    target = zone(+(1, x1))
    card = take_top(zone(0))
    put_on_top(target, card)
    report moved(list(card), target, True, Move)

A value is a whole number, a fraction, yes or no, nothing, a word, or a list. Cards, players and
teams are numbers. A zone is a list that the table verbs change; no other list changes once it is
built. `value(n)` is one of the match's values: 0 holds who is playing, then come the tracks, then
the slots in which phases remember things.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, assert_never

from cardrules.base.problems import Span
from cardrules.base.tree import Placed
from cardrules.ir import program as p


class Const(NamedTuple):
    value: Any


class Var(NamedTuple):
    name: str


class Prim(NamedTuple):
    """A primitive, which each engine supplies. Only `and` and `or` can skip an operand."""

    name: str
    operands: tuple[Expr, ...]
    # Where a fault in it is reported.
    span: Span | None


class Call(NamedTuple):
    function: str
    arguments: tuple[Expr, ...]
    span: Span


class Cond(NamedTuple):
    test: Expr
    then: Expr
    otherwise: Expr


Expr = Const | Var | Prim | Call | Cond


class Set(NamedTuple):
    name: str
    value: Expr


class Store(NamedTuple):  # Changes one of the match's values.
    place: Expr
    value: Expr


class Run(NamedTuple):
    value: Expr


class If(NamedTuple):  # `nothing` counts as no.
    test: Expr
    then: Lines
    otherwise: Lines


class While(NamedTuple):
    test: Expr
    body: Lines


class ForEach(NamedTuple):
    name: str
    items: Expr
    body: Lines


class Break(NamedTuple): ...


class Return(NamedTuple):
    value: Expr


class Spend(NamedTuple):  # Takes from the fuel, and is a fault if that leaves less than none.
    amount: Expr
    span: Span


class Report(NamedTuple):  # Calls a `Watcher`. With none, not even the arguments are worked out.
    method: str
    arguments: tuple[Expr, ...]


Line = Set | Store | Run | If | While | ForEach | Break | Return | Spend | Report
Lines = list[Line]


class Function(NamedTuple):
    parameters: tuple[str, ...]
    body: Lines
    span: Span
    # Whether it can change the table, and so has anything to report.
    acts: bool


class Decision(NamedTuple):
    span: Span
    actions: tuple[p.Routine, ...]
    # As `Choose.manner`.
    manner: str

    def is_declined_by(self, action: p.Routine) -> bool:
        """Whether a move of this action only declines to answer, or says that nobody raced."""
        return self.manner != "turn" and action is self.actions[-1]


class Waiting(NamedTuple):
    """Where play can be left waiting, and which slots remember how it goes on."""

    # By step: the `choose` or `do` that it follows, or the `together` that it begins.
    lines: dict[int, p.Statement]
    # The slot for the step that each phase or action goes back to.
    back_slots: dict[p.Routine, int]
    # By the `id` of a loop or an `among`.
    block_slots: dict[int, tuple[int, ...]]


class Lowered(NamedTuple):
    """A whole game. All that follows `functions` names some of them."""

    functions: dict[str, Function]
    # A step gives the number of the next, or 0 to stop. Step 0 is never run.
    steps: list[str]
    # By the step at which play goes on after the move: given the player, it lists their moves.
    offers: dict[int, str]
    # Given the player and a list of picks, it makes the move and gives the next step.
    performers: dict[p.Routine, str]
    # One for each of the action's tips: given the player and each pick, whether it holds.
    tips: dict[p.Routine, list[str]]
    # Given a player.
    aim: str | None
    scores: str | None


YES, NO, NOTHING = Const(True), Const(False), Const(None)
Operand = Expr | str | int
_HARMLESS = {"above", "below", "at least", "at most", "is", "is not", "same_object", "is_nothing"}
_HARMLESS |= {"not", "and", "or", "any", "none", "count", "value", "zone", "lookup"}


def expr(operand: Operand) -> Expr:
    """A text stands for a variable, and a number for itself."""
    if isinstance(operand, str):
        return Var(operand)
    return Const(operand) if isinstance(operand, int) else operand


def prim(name: str, *operands: Operand, at: Span | None = None) -> Expr:
    """The primitive, or what it comes to if that is plain from constants among its operands."""
    given = tuple(map(expr, operands))
    match name, given:
        case "not", (Const(value),):
            return Const(not value)
        case "not", (Prim("not", (inner,)),) if isinstance(inner, Prim) and inner.name in _TESTS:
            return inner
        case "and", (Const(value), right):
            return right if value else given[0]
        case "or", (Const(value), right):
            return given[0] if value else right
        case "or", (Prim() as test, Const(False)) if test.name in _TESTS:
            return test
        case "some", (Const(value),) if value is not None:
            return given[0]
        case "+", (Const(0), right):
            return right
        case "count", (Const(list() as items),):
            return Const(len(items))
        case "lookup", (Const(table), Const(key)):
            return Const(table[key])
        case _, (Const(left), Const(right)) if name in _FOLDS:
            return Const(_FOLDS[name](left, right))
    return Prim(name, given, at)


_TESTS = ("is", "is not", "is_nothing", "in", "not in", "any", "none", "not")
_FOLDS: dict[str, Callable[[Any, Any], Any]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "is": lambda a, b: a == b,
    "is not": lambda a, b: a != b,
    "above": lambda a, b: a > b,
    "below": lambda a, b: a < b,
    "at least": lambda a, b: a >= b,
    "at most": lambda a, b: a <= b,
    "min": min,
    "max": max,
}


def when(test: Expr, then: Lines, otherwise: Lines | None = None) -> Lines:
    """An `If`, or just the branch that a constant test picks."""
    if isinstance(test, Const):
        return then if test.value else otherwise or []
    return [If(test, then, otherwise or [])]


def is_harmless(value: Expr) -> bool:
    """Whether it is quick, spends no fuel and is never a fault."""
    match value:
        case Prim("in", operands):
            return is_short_list(operands[1]) and all(map(is_harmless, operands))
        case Prim("zone" | "value", (Prim("+", operands),)):
            return all(map(is_harmless, operands))
        case Prim(name, operands):
            return name in _HARMLESS and all(map(is_harmless, operands))
        case Cond():
            return all(map(is_harmless, value))
    return isinstance(value, Const | Var)


def is_short_list(value: Expr) -> bool:
    if isinstance(value, Cond):
        return is_short_list(value.then) and is_short_list(value.otherwise)
    return isinstance(value, Const) and isinstance(value.value, list) and len(value.value) <= 4


def as_text(functions: dict[str, Function]) -> str:
    lines = []
    for name, function in functions.items():
        lines += [f"{name}({', '.join(function.parameters)}):", *_block_text(function.body)]
    return "\n".join(lines)


def _block_text(body: Lines) -> list[str]:
    return ["    " + text for line in body for text in _line_text(line)]


def _line_text(line: Line) -> Iterator[str]:
    match line:
        case Set():
            yield f"{line.name} = {_text(line.value)}"
        case Store():
            yield f"value({_text(line.place)}) = {_text(line.value)}"
        case Run():
            yield _text(line.value)
        case If():
            yield from (f"if {_text(line.test)}:", *_block_text(line.then))
            yield from ("else:", *_block_text(line.otherwise)) if line.otherwise else ()
        case While():
            yield from (f"while {_text(line.test)}:", *_block_text(line.body))
        case ForEach():
            yield from (f"for {line.name} in {_text(line.items)}:", *_block_text(line.body))
        case Break():
            yield "break"
        case Return():
            yield f"return {_text(line.value)}"
        case Spend():
            yield f"spend {_text(line.amount)}"
        case Report():
            yield f"report {line.method}({', '.join(map(_text, line.arguments))})"
        case _:
            assert_never(line)


def _text(value: Expr) -> str:
    match value:
        case Const(Placed() as node):
            return type(node).__name__
        case Const(constant):
            shown = repr(constant)
            return shown if len(shown) < 40 else shown[:36] + "…"
        case Var():
            return value.name
        case Prim(name, operands) | Call(name, operands):
            return f"{name}({', '.join(map(_text, operands))})"
        case Cond():
            return f"({_text(value.then)} if {_text(value.test)} else {_text(value.otherwise)})"
        case _:
            assert_never(value)
