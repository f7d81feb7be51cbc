"""Guesses what a cell counts as where it is not a plain number. It is still shown as written.

8/10 -> 8       3+ -> 3       ★★★ -> 3       1:30 -> 90       unk -> no score
20 g -> 0.02 and 6 tonnes -> 6000, in a column that is mostly in kg
"""

from __future__ import annotations

import re
from collections import Counter

from cardrules.base import limits
from cardrules.base.decimals import written
from cardrules.decks.columns import NO_SCORE
from cardrules.decks.guessing import fixed
from cardrules.decks.numbers import read_quantity
from cardrules.decks.sheet import Column, Findings, Sheet, shown

UNKNOWN = re.compile(r"unkn?\.?|not known|no data|varies|anhysbys", re.IGNORECASE)
ROUGHLY = re.compile(
    r"(?:[~<>≈≥≤] ?|(?:c|ca|approx)\. ?|(?:about|up to|over|tua) )?(.+?)(?:[+*?](?= |$))?( .+)?",
    re.IGNORECASE,
)
OUT_OF = re.compile(r"([0-9]+(?:\.[0-9]+)?)(?:/| / | out of )([0-9]+)")
STARS = re.compile("((?:[★⭐]\ufe0f?)*)☆*")
TIME = re.compile(r"([0-9]+):([0-5][0-9](?:\.[0-9]+)?)(?::([0-5][0-9](?:\.[0-9]+)?))?")
FEET = re.compile(r"([0-9]+) ?(?:['’′]|ft) ?(?:([0-9]{1,2}) ?(?:[\"”″]|''|in)?)?")
# For each kind of measure, how much each unit is. Plurals and capitals make no difference.
MEASURES: tuple[dict[str, float], ...] = (
    {"mg": 1e-6, "g gram": 1e-3, "kg kilo kilogram": 1, "t tonne ton": 1e3}
    | {"oz ounce": 0.028349523125, "lb pound": 0.45359237, "st stone": 6.35029318},
    {"mm millimetre": 1e-3, "cm centimetre": 0.01, "m metre meter": 1, "km kilometre": 1e3}
    | {"in inch inche": 0.0254, "ft foot feet": 0.3048, "yd yard": 0.9144, "mi mile": 1609.344},
    {"km/h kph kmh": 1, "mph": 1.609344, "m/s": 3.6, "knot": 1.852},
    {"s sec second": 1, "min minute": 60, "h hr hour": 3600, "day": 86400, "week": 604800}
    | {"month": 2629800, "yr year": 31557600},
    {"ml": 1e-3, "cl": 0.01, "l litre liter": 1},
    {"p": 0.01, "£": 1},
    {"": 1, "k thousand": 1e3, "million": 1e6, "bn billion": 1e9},
)
# Each unit's kind of measure, and its size.
UNITS = {
    name: (kind, size)
    for kind, sizes in enumerate(MEASURES)
    for names, size in sizes.items()
    for name in names.split(" ")
}


def is_unit(text: str) -> bool:
    return len(text) > 1 and _singular(text) in UNITS


def guess_scores(sheet: Sheet, findings: Findings) -> None:
    declared = [c for c in sheet.columns if sheet.declared.get(c.heading.name) == "number"]
    for column in [*sheet.scorable, *declared]:
        heading = column.heading
        if column not in declared and (heading.text or heading.category is False):
            continue
        unknown = [row for row, cell in column.cells.items() if UNKNOWN.fullmatch(cell)]
        numbers, scores = _counted(column, "." if sheet.decimal_point else "")
        filled = sum(not NO_SCORE.fullmatch(cell) for cell in column.cells.values()) - len(unknown)
        if not (numbers or unknown) or not scores or 2 * scores < filled:
            continue
        otherwise = ""
        if column not in declared:
            heading.category = True
            column.numbers |= dict.fromkeys(unknown)
            otherwise = f"; or, if it is no score, {sheet.remark('text', 'text: true')}"
        column.numbers |= numbers
        firsts = {column.cells[row]: number for row, number in column.numbers.items()}
        examples = [
            f"{shown(cell)} as {'no score' if number is None else written(number)}"
            for cell, number in list(firsts.items())[:3]
        ]
        if examples:
            message = f"{column.label} counts {', '.join(examples)}" + ", …" * (len(firsts) > 3)
            span = column.locate(min(column.numbers))
            findings.guess(message, span, f"write plain numbers{otherwise}")


def guess_blanks(sheet: Sheet, findings: Findings) -> None:
    """Among cards with rules or costs, one that lacks a number needs no note: it is a spell."""
    if sheet.with_role("rules") or sheet.with_role("cost"):
        for column in filter(fixed.holds_scores, sheet.scorable):
            if column.heading.category is not False and not fixed.is_slip(sheet, column):
                rows = range(len(sheet.cards))
                blanks = (row for row in rows if NO_SCORE.fullmatch(column.cells.get(row, "-")))
                column.numbers |= dict.fromkeys(blanks)


def _counted(column: Column, mark: str) -> tuple[dict[int, float], int]:
    """The numbers of the cells that need a guess, and how many cells have a number at all."""
    cells = Counter(column.cells.values())
    if all(map(str.isdigit, cells)):
        return {}, cells.total()
    own = column.heading.unit
    shares = {cell: found for cell in cells if (found := OUT_OF.fullmatch(cell))}
    # `2/3` among `4/1` and `1/5` is two numbers, such as a creature's attack and defence.
    is_rating = len({share[2] for share in shares.values()}) == 1 and all(
        float(share[1]) <= float(share[2]) for share in shares.values()
    )
    measures = {cell: (float(share[1]), "") for cell, share in shares.items() if is_rating}
    measures |= {cell: pair for cell in cells if (pair := _measure(cell, mark, own))}
    units = Counter(measures[cell][1] for cell in column.cells.values() if cell in measures)
    usual = own or max(units, key=lambda unit: (units[unit], unit in ("", "kg", "m")), default="")
    numbers = {}
    for cell, (number, unit) in measures.items():
        size = 1 if own and not unit else _size(unit, usual)
        is_plain = read_quantity(cell) and unit in (usual, "" if own else usual)
        if size and not is_plain and abs(number * size) <= limits.NUMBER:
            number = float(f"{number * size:.12g}")
            numbers[cell] = int(number) if number.is_integer() else number
    scores = sum(times for cell, times in cells.items() if cell in measures or read_quantity(cell))
    return {row: numbers[cell] for row, cell in column.cells.items() if cell in numbers}, scores


def _measure(cell: str, mark: str, headed_unit: str) -> tuple[float, str] | None:
    """A cell's number and unit."""
    if len(cell) > limits.NAME_LENGTH:
        return None
    if stars := STARS.fullmatch(cell):
        return len(stars[1].replace("\ufe0f", "")), ""
    if time := TIME.fullmatch(cell):
        if time[3] or _size(headed_unit, "h") == 1:
            return 3600 * int(time[1]) + 60 * float(time[2]) + float(time[3] or 0), "s"
        return 60 * int(time[1]) + float(time[2]), "s"
    if not (quantity := read_quantity(cell)):
        if feet := FEET.fullmatch(cell):
            return 12 * int(feet[1]) + int(feet[2] or 0), "in"
        rough = ROUGHLY.fullmatch(cell)
        quantity = read_quantity(rough[1] + (rough[2] or "")) if rough else None
    number = quantity.number("" if "," in cell else mark) if quantity else None
    return None if quantity is None or number is None else (number, quantity.unit)


def _size(unit: str, usual: str) -> float | None:
    """How many of the usual unit this one is, if they measure the same thing."""
    unit, usual = _singular(unit), _singular(usual)
    if unit == usual:
        return 1
    if unit in UNITS and usual in UNITS and UNITS[unit][0] == UNITS[usual][0]:
        return UNITS[unit][1] / UNITS[usual][1]
    return None


def _singular(unit: str) -> str:
    unit = unit.lower().removesuffix(".")
    return unit.removesuffix("s") if len(unit) > 2 and "/" not in unit else unit
