"""Checks the use of a built-in function against its row in `operations.py`."""

from __future__ import annotations

from cardrules.base.problems import Span
from cardrules.check.scope import Scope, local
from cardrules.ir import operations
from cardrules.ir import program as p
from cardrules.ir import types as t

CONSTANTS = {"yes": True, "no": False, "nothing": None, "off": None}
VALUES = {name: value for name, value in operations.VALUES.items() if not value.in_examples}
EXAMPLE_VALUES = {name: value for name, value in operations.VALUES.items() if value.in_examples}
FUNCTIONS = operations.FUNCTIONS
_MELDS = t.list_of(t.CARDS)
_TYPES = {
    "NUMBER": t.NUMBER,
    "NUMBERS": t.NUMBERS,
    "TRUTH": t.TRUTH,
    "CARD": t.CARD,
    "CARDS": t.CARDS,
    "PLAYER": t.PLAYER,
    "PLAYERS": t.PLAYERS,
    "TEAMS": t.list_of(t.TEAM),
    "CATEGORIES": t.list_of(t.CATEGORY),
    "TEXT": t.TEXT,
    "MELDS": _MELDS,
    "LAYOUTS": t.list_of(_MELDS),
}


def ways_to_call(name: str) -> str:
    forms = (", ".join(form.parameters).replace("?", "") for form in FUNCTIONS[name].forms)
    return " or ".join(f"`{name}({form.lower().replace('kind', 'field')})`" for form in forms)


def result_of(name: str) -> t.Type | None:
    """Of a built-in value, or of a function whose result does not depend on what it is given."""
    return hint(operations.OPERATIONS[name].forms[0].result)


def form_for(scope: Scope, name: str, given: int, span: Span) -> list[str] | None:
    """Its parameters, then its result."""
    if form := FUNCTIONS[name].form(given):
        return [kind.removesuffix("?") for kind in (*form.parameters, form.result)]
    ways = ways_to_call(name)
    message = f"`{name}` cannot take {given} {'value' if given == 1 else 'values'}"
    scope.checker.refuse("wrong-arguments", message, span, f"write {ways}")
    return None


def hint(parameter: str) -> t.Type | None:
    return _TYPES.get(parameter.removesuffix("?"))


def call(scope: Scope, name: str, form: list[str], arguments: list[p.Value], span: Span) -> p.Value:
    subject = t.ANY
    fitted = []
    for parameter, argument in zip(form, arguments, strict=False):
        if parameter == "LIST":
            argument = scope.a_list(argument)
            subject = argument.type.plain
            is_answers = name in ("any", "none", "count") and subject.item == t.TRUTH
            if is_answers and scope.checker.rules.dialect.skips_noes(argument):
                argument = _yeses(argument)
        elif parameter == "ZONE":
            argument = scope.a_zone(argument)
        elif parameter in _TYPES:
            argument = scope.fit(argument, _TYPES[parameter])
        fitted.append(argument)
    if needs := FUNCTIONS[name].needs:
        scope.routine.needs.add(needs)
    results = _TYPES | {"LIST": subject, "ITEM": subject.element, "LISTS": t.list_of(subject)}
    return p.Operation(span, results[form[-1]], name, tuple(fitted))


def _yeses(answers: p.Value) -> p.Value:
    """`any(answers)` asks about the answers that are yes, not about the length of the list."""
    span = answers.span
    answer = p.Variable("it", t.TRUTH, span)
    return p.Each(span, answers.type, answer, answers, None, local(answer, span))
