"""Numbers as people write them: `1,5`, `1 200`, `£3.50`, `12 kg`."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from cardrules.base import limits
from cardrules.decks.sheet import NARROW

QUANTITY = re.compile(
    r"(?P<sign>[-+−–]?)(?P<before>[$£€¥]?) ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?)(?P<power>[eE][-+]?[0-9]+)?"
    r" ?(?P<after>(?:[^\W\d_]|[%°$£€¥])(?:[^\W\d]|[/.°])*(?: [^\W\d_]+)?)?"
)
# For each decimal mark: whole digits, perhaps grouped in thousands, then a fraction.
DIGITS = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}([{other}'’ ])[0-9]{{3}}(?:\2[0-9]{{3}})*)(?:[{mark}]([0-9]+))?"
    )
    for mark, other in (".,", ",.")
}
COPIES = re.compile(r"[x×]? ?([0-9]{1,9})(?:[.,]0{1,2})? ?[x×]?", re.IGNORECASE)
# `CC` and `OC` are the Welsh for `BC` and `AD`.
_ERA = r"B\.?C\.?(?:E\.?)?|C\.?C\.?|A\.?D\.?|C\.?E\.?|O\.?C\.?"
YEAR = re.compile(
    r"(?:c\.? ?|ca\.? ?|circa |about |tua )?"
    rf"(?:({_ERA}) ?)?([0-9]{{1,3}}(?:[, ][0-9]{{3}})+|[0-9]{{1,9}}) ?({_ERA})?",
    re.IGNORECASE,
)


class Quantity(NamedTuple):
    # The number by each decimal mark that makes sense of it: `1,200` has two, `1,5` one.
    readings: dict[str, float]
    unit: str

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1

    def number(self, mark: str = "") -> float | None:
        """With this decimal mark, if it has that reading. None if the mark is needed and is ""."""
        if self.ambiguous and not mark:
            return None
        return self.readings.get(mark, next(iter(self.readings.values())))


def read_copies(text: str) -> int | None:
    found = COPIES.fullmatch(text)
    return int(found[1]) if found else None


def read_year(text: str) -> tuple[int, str] | None:
    """The year and its era as written: `500 BC` is -500 and `BC`, and `1066` has no era."""
    found = YEAR.fullmatch(text)
    if not found:
        return None
    era, year = found[1] or found[3] or "", int(re.sub("[, ]", "", found[2]))
    is_before = era.upper().replace(".", "") in ("BC", "BCE", "CC")
    return -year if is_before else year, era


@lru_cache(limits.CACHE_ENTRIES)
def read_quantity(text: str) -> Quantity | None:
    if text.isascii() and text.isdigit():
        return Quantity(dict.fromkeys(DIGITS, float(text)), "")
    found = QUANTITY.fullmatch(text.translate(NARROW)) if len(text) <= limits.NAME_LENGTH else None
    if not found:
        return None
    sign = "-" if found["sign"] not in ("", "+") or found["late_sign"] else ""
    readings = {}
    for mark, pattern in DIGITS.items():
        if digits := pattern.fullmatch(found["digits"]):
            whole = digits[1].replace(digits[2] or " ", "")
            readings[mark] = float(f"{sign}0{whole}.{digits[3] or 0}{found['power'] or ''}")
    return Quantity(readings, found["before"] + (found["after"] or "")) if readings else None
