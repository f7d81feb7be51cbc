"""Gives each option its value: the user's if there is one, else the rule file's."""

from __future__ import annotations

import re
from collections.abc import Mapping

from cardrules import limits
from cardrules.check import types as t
from cardrules.check.names import option_type
from cardrules.check.program import OptionValue
from cardrules.problems import Problem, RulesError, Span, closest, listed
from cardrules.syntax import nodes

_TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def written(literal: nodes.Name | nodes.Number) -> str | int | float:
    return literal.text if isinstance(literal, nodes.Name) else literal.value


def allowed(option: nodes.Option) -> str:
    """What the option can be, in words."""
    if option.words:
        return listed(word.text for word in option.words.words)
    if option_type(option) == t.TRUTH:
        return "`yes` or `no`"
    if option_type(option) == t.ANY and not option.low:
        return "`yes`, `no`, a number, or a word that is listed after it: `one of [a, b]`"
    number = "a number" if _has_decimals(option) else "a whole number"
    if option.low:
        number += f" from {option.low.value}" + (
            f" to {option.high.value}" if option.high else " up"
        )
    return number + (", or `off`" if written(option.default) == "off" else "")


def _has_decimals(option: nodes.Option) -> bool:
    return any(
        isinstance(n and written(n), float) for n in (option.default, option.low, option.high)
    )


def read_option(option: nodes.Option, given: object) -> OptionValue:
    """Takes a value or its text. Raises `ValueError` if the option cannot be that."""
    text = "off" if given is None else str(given).strip()
    if option.words:
        for word in option.words.words:
            if word.text.casefold() == text.casefold():
                return word.text
    elif option_type(option) == t.TRUTH:
        if given is not None and text.lower() in _TRUTHS:
            return _TRUTHS[text.lower()]
    elif _TRUTHS.get(text.lower()) is False and written(option.default) == "off":
        return None
    elif re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]{1,18})?", text):
        number = float(text) if "." in text else int(text)
        low = option.low.value if option.low else -limits.NUMBER
        high = option.high.value if option.high else limits.NUMBER
        if low <= number <= high and (number == int(number) or _has_decimals(option)):
            return int(number) if number == int(number) else number
    raise ValueError(f"`{option.name.text}` cannot be `{text[:40]}`")


def settle(
    options: Mapping[str, nodes.Option], given: Mapping[str, object], blame: Span
) -> dict[str, OptionValue]:
    """`blame` is where to report a name that is no option."""
    problems = []
    for name in given:
        if name not in options:
            meant = closest(str(name), options)
            advice = f"its options are {listed(options, 'and')}" if options else "it has no options"
            advice = f"did you mean `{meant}`?" if meant else advice
            problems.append(
                Problem("bad-option", f"this game has no option `{name}`", blame, advice)
            )
    values = {}
    for name, option in options.items():
        try:
            values[name] = read_option(option, given.get(name, written(option.default)))
        except ValueError as error:
            advice = f"it must be {allowed(option)}"
            problems.append(Problem("bad-option", str(error), option.name.span, advice))
    if problems:
        raise RulesError(problems)
    return values
