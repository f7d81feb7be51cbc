"""A number in play is an `int` or an exact `Fraction`. Files, JSON and the API have floats."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

Number = int | Fraction
# Units that are written before their number.
CURRENCIES = ("£", "$", "€", "¥")


def exact(value: Any) -> Any:
    """A float as the decimal that it was written as, so that 0.1 + 0.2 is 0.3. Else unchanged."""
    if type(value) is float:
        value = Fraction(repr(value))
    return value.numerator if type(value) is Fraction and value.denominator == 1 else value


def is_decimal(value: Any) -> bool:
    return type(value) in (Fraction, float)


def plain(value: Any) -> Any:
    """A decimal as JSON has it: an `int` if it is whole, or a `float`. Else unchanged."""
    if not is_decimal(value):
        return value
    return int(value) if value % 1 == 0 else float(value)


def written(number: Number | float) -> str:
    """In plain decimals, with every digit: "0.0000001", never "1e-07"."""
    number = exact(number)
    if isinstance(number, int):
        return str(number)
    places = next(n for n in range(400) if 10**n % number.denominator == 0)
    digits = str(abs(number.numerator) * 10**places // number.denominator).zfill(places + 1)
    return f"{'-' * (number < 0)}{digits[:-places]}.{digits[-places:]}"


def as_score(number: float, unit: str) -> str:
    """A card's score, less its unit. A formula's long result is rounded. A price has its pence."""
    if round(number, 6) != number:
        number = round(number, 2 if abs(number) >= 1 else 6)
    if unit in CURRENCIES and round(number, 2) == number != round(number):
        return f"{number:.2f}"
    return f"{number:.6f}".rstrip("0").rstrip(".")
