"""Gives each option its value: the user's if there is one, else the rule file's."""

from __future__ import annotations

import re
from collections.abc import Mapping
from math import isfinite

from cardrules.base import decimals, limits
from cardrules.base.problems import Problem, RulesError, Span, closest, listed
from cardrules.check.names import option_type
from cardrules.ir import types as t
from cardrules.ir.program import OptionValue, Setting
from cardrules.syntax import nodes

_TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def written(literal: nodes.Name | nodes.Number) -> str | int | float:
    return literal.text if isinstance(literal, nodes.Name) else literal.value


def option_text(value: object) -> str:
    """A value as a rule file spells it, and as `read_option` takes it: never as `5e-05`."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and isfinite(value):
        return decimals.written(float(value))
    return "off" if value is None else str(value)


def setting_of(option: nodes.Option) -> Setting:
    low, high = (end.value if end else None for end in (option.low, option.high))
    words = tuple(word.text for word in option.words.words) if option.words else ()
    name, default = option.name, written(option.default)
    return Setting(
        name.text, name.span, option_type(option), default, low, high, words, option.asked
    )


def allowed(option: Setting) -> str:
    """What the option can be, in words."""
    if option.words:
        return listed(option.words)
    if option.type == t.TRUTH:
        return "`yes` or `no`"
    if option.type == t.ANY and option.low is None:
        return "`yes`, `no`, a number, or a word that is listed after it: `one of [a, b]`"
    number = "a number" if has_decimals(option) else "a whole number"
    if option.low is not None:
        number += f" from {option_text(option.low)}" + (
            f" to {option_text(option.high)}" if option.high is not None else " up"
        )
    return number + (", or `off`" if option.default == "off" else "")


def has_decimals(option: Setting) -> bool:
    return any(isinstance(n, float) for n in (option.default, option.low, option.high))


def read_option(option: Setting, given: object) -> OptionValue:
    """Takes a value or its text. Raises `ValueError` if the option cannot be that."""
    text = option_text(given).strip()
    if option.words:
        for word in option.words:
            if word.casefold() == text.casefold():
                return word
    elif option.type == t.TRUTH:
        if given is not None and text.lower() in _TRUTHS:
            return _TRUTHS[text.lower()]
    elif _TRUTHS.get(text.lower()) is False and option.default == "off":
        return None
    elif re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]{1,27})?", text):
        number = float(text) if "." in text else int(text)
        low = option.low if option.low is not None else -limits.NUMBER
        high = option.high if option.high is not None else limits.NUMBER
        if low <= number <= high and (number == int(number) or has_decimals(option)):
            return int(number) if number == int(number) else number
    raise ValueError(f"`{option.name}` cannot be `{text[:40]}`")


def settle(
    options: Mapping[str, Setting], given: Mapping[str, object], blame: Span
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
            values[name] = read_option(option, given.get(name, option.default))
        except ValueError as error:
            advice = f"it must be {allowed(option)}"
            problems.append(Problem("bad-option", str(error), option.span, advice))
    if problems:
        raise RulesError(problems)
    return values
