"""The built-in values and functions: what each takes and gives."""

from __future__ import annotations

from typing import NamedTuple

from cardrules.check import program as p
from cardrules.check import types as t
from cardrules.check.scope import Scope
from cardrules.problems import Span


class BuiltInValue(NamedTuple):
    type: t.Type
    needs: str
    about: str


CONSTANTS = {"yes": True, "no": False, "nothing": None, "off": None}
VALUES = {
    "players": BuiltInValue(t.PLAYERS, "players", "Those who are playing now, in seat order."),
    "everyone": BuiltInValue(t.PLAYERS, "players", "Every player, even inside `among`."),
    "teams": BuiltInValue(t.list_of(t.TEAM), "teams", "Every team."),
    "deck": BuiltInValue(t.CARDS, "deck", "Every card, wherever it lies."),
    "categories": BuiltInValue(t.list_of(t.CATEGORY), "deck", "The deck's columns of numbers."),
}
EXAMPLE_VALUES = {
    "to_move": BuiltInValue(t.PLAYER, "table", "The player who must choose next, or nothing."),
    "winners": BuiltInValue(t.PLAYERS, "table", "Those who have won."),
    "outcome": BuiltInValue(t.TEXT, "table", "The name of the ending, or nothing."),
    "scores": BuiltInValue(t.NUMBERS, "table", "Each player's score."),
}


class Function(NamedTuple):
    # Each way to call it: its parameters, then its result. ITEM is the item of its LIST.
    forms: list[str]
    about: str


FUNCTIONS = {
    "count": Function(["LIST NUMBER"], "How many there are."),
    "any": Function(["LIST TRUTH"], "Whether there is at least one."),
    "none": Function(["LIST TRUTH"], "Whether it is empty."),
    "sum": Function(["NUMBERS NUMBER"], "The total."),
    "min": Function(["NUMBERS NUMBER", "NUMBER NUMBER NUMBER"], "The smallest."),
    "max": Function(["NUMBERS NUMBER", "NUMBER NUMBER NUMBER"], "The largest."),
    "remainder": Function(["NUMBER NUMBER NUMBER"], "What is left after dividing."),
    "first": Function(["LIST ITEM", "NUMBER LIST LIST"], "The first, or the first few."),
    "last": Function(["LIST ITEM", "NUMBER LIST LIST"], "The last, or the last few."),
    "top": Function(["ZONE CARD", "NUMBER ZONE CARDS"], "A zone's top card, or top few."),
    "the": Function(["LIST ITEM"], "The only one. More or fewer is a fault."),
    "distinct": Function(["LIST LIST"], "The list with no repeats."),
    "subsets": Function(["LIST LISTS"], "Every selection of one or more."),
    "seat": Function(["NUMBER PLAYER"], "The player in that seat, counting from 1."),
    "next": Function(["PLAYER PLAYER", "PLAYER NUMBER PLAYER"], "The next player, or one further."),
    "seats_from": Function(["PLAYER PLAYERS"], "The players in turn, starting there."),
    "melds": Function(["CARDS MELD MELDS"], "Every meld of that kind among the cards."),
    "leftover": Function(["CARDS FIELD NUMBER"], "The least total of the cards left out of melds."),
    "arrangements": Function(["CARDS FIELD LAYOUTS"], "Each set of melds that leaves the least."),
    "layoffs": Function(["CARDS FIELD MELDS CARDS"], "The cards best added to those melds."),
    "reason": Function(["LIST RANKING REASON"], "Why the best by a ranking is best, for a text."),
}
_MELDS = t.list_of(t.CARDS)
_TYPES = {
    "NUMBER": t.NUMBER,
    "NUMBERS": t.NUMBERS,
    "TRUTH": t.TRUTH,
    "CARD": t.CARD,
    "CARDS": t.CARDS,
    "PLAYER": t.PLAYER,
    "PLAYERS": t.PLAYERS,
    "MELDS": _MELDS,
    "LAYOUTS": t.list_of(_MELDS),
}


def form_for(scope: Scope, name: str, given: int, span: Span) -> list[str] | None:
    forms = [form.split() for form in FUNCTIONS[name].forms]
    for form in forms:
        if len(form) == given + 1:
            return form
    ways = " or ".join(f"`{name}({', '.join(form[:-1]).lower()})`" for form in forms)
    message = f"`{name}` cannot take {given} {'value' if given == 1 else 'values'}"
    scope.checker.refuse("wrong-arguments", message, span, f"write {ways}")
    return None


def hint(parameter: str) -> t.Type | None:
    return _TYPES.get(parameter)


def call(scope: Scope, name: str, form: list[str], arguments: list[p.Value], span: Span) -> p.Value:
    subject = t.ANY
    fitted = []
    for parameter, argument in zip(form, arguments, strict=False):
        if parameter == "LIST":
            argument = scope.a_list(argument)
            subject = argument.type.plain
        elif parameter == "ZONE":
            argument = scope.a_zone(argument)
        elif parameter in _TYPES:
            argument = scope.fit(argument, _TYPES[parameter])
        fitted.append(argument)
    if "PLAYER" in form:
        scope.routine.needs.add("players")
    results = _TYPES | {"LIST": subject, "ITEM": subject.element, "LISTS": t.list_of(subject)}
    return p.Operation(span, results[form[-1]], name, tuple(fitted))
