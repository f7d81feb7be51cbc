"""Wraps and sizes text so that it fits a box, since SVG does neither.

    block = fitted("Gwyn ap Nudd, King of Annwn", width=300, height=90, largest=50, smallest=20)
    block.size, block.lines     # 36, ["Gwyn ap Nudd,", "King of Annwn"]

Widths are those of Arial, which Helvetica and Liberation Sans share. A line that another font
might carry past its box is given a `textLength`, which makes the browser hold it to that width.
"""

from __future__ import annotations

import unicodedata
from functools import lru_cache
from html import escape
from typing import NamedTuple

from cardrules.base.problems import printable
from cardrules.faces.svg import tag

SANS = "Arial,Helvetica,Liberation Sans,sans-serif"
SERIF = "Georgia,Times New Roman,Liberation Serif,serif"
LEADING = 1.18


def _by_letter(widths: dict[int, str]) -> dict[str, float]:
    return {letter: width / 100 for width, letters in widths.items() for letter in letters}


# In hundredths of the font's size.
# fmt: off
REGULAR = _by_letter({
    19: "'", 22: 'ijl’‘', 26: '|', 28: ' !,./:;I[\\]ft·', 33: '()-`r{}“”',
    35: '"', 39: '*', 40: '°', 47: '^', 50: 'Jcksvxyz',
    56: '#$0123456789?L_abdeghnopqu–£€', 58: '+<=>~', 61: 'FTZ', 67: '&ABEKPSVXY', 72: 'CDHNRUw',
    78: 'GOQ', 83: 'Mm', 89: '%', 94: 'W', 100: '—…',
    102: '@',
})
BOLD = _by_letter({
    24: "'", 28: ' ,./I\\ijl|’‘·', 33: '!()-:;[]`ft', 39: '*r{}', 40: '°',
    47: '"', 50: 'z“”', 56: '#$0123456789J_aceksvxy–£€', 58: '+<=>^~', 61: '?FLTZbdghnopqu',
    67: 'EPSVXY', 72: '&ABCDHKNRU', 78: 'GOQw', 83: 'M', 89: '%m',
    94: 'W', 98: '@', 100: '—…',
})
# fmt: on


@lru_cache(maxsize=4_096)
def _letter_width(letter: str, bold: bool) -> float:
    if known := (BOLD if bold else REGULAR).get(unicodedata.normalize("NFD", letter)[0]):
        return known
    kind = unicodedata.category(letter)
    if kind in ("Mn", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.25 if kind == "So" else 1
    return (0.74 if kind in ("Lu", "So") else 0.57) + 0.04 * bold


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_letter_width(letter, bold) for letter in text)


class Block(NamedTuple):
    lines: list[str]
    size: float
    bold: bool
    width: float
    # Whether the end of the text had to be left off.
    is_cut: bool = False

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING

    @property
    def widest(self) -> float:
        return max((width_of(line, self.size, self.bold) for line in self.lines), default=0)

    def held(self) -> Block:
        """The block with no room to spare in any font, so that something can stand beside it."""
        return self._replace(width=self.widest)

    def drawn(self, x: float, middle: float, fill: str, anchor: str = "middle", **more: str) -> str:
        """The lines, centred from top to bottom on `middle`."""
        drawn = []
        for number, line in enumerate(self.lines):
            y = middle - self.height / 2 + self.size * (LEADING * (number + 0.5) + 0.35)
            width = width_of(line, self.size, self.bold)
            is_known = all(unicodedata.normalize("NFD", letter)[0] in REGULAR for letter in line)
            is_held = width > self.width * (0.85 if is_known else 0.55)
            held = {"textLength": width, "lengthAdjust": "spacingAndGlyphs"} if is_held else {}
            drawn.append(tag("text", escape(printable(line)), x=x, y=y, **held))
        weight = "bold" if self.bold else None
        look = {"font_size": self.size, "font_weight": weight, "text_anchor": anchor, **more}
        return tag("g", *drawn, fill=fill, **look) if drawn else ""


def fitted(
    text: str, width: float, height: float, largest: float, smallest: float, bold: bool = False
) -> Block:
    """The text at the largest size that fits. At the smallest, words are broken and then cut."""
    size = min(largest, height / LEADING)
    smallest = min(smallest, size)
    words = [(word, width_of(word, 1, bold)) for word in text.split()]
    while size > smallest:
        if all(wide * size <= width or breaks_anywhere(word) for word, wide in words):
            block = Block(_wrapped(words, width / size, bold), size, bold, width)
            if block.height <= height + 0.01:
                return _evened(block, words)
        size *= 0.95
    lines = _wrapped(words, width / smallest, bold)
    most = max(1, int(height / (smallest * LEADING) + 0.01))
    if len(lines) <= most:
        return Block(lines, smallest, bold, width)
    last = lines[most - 1]
    while last and width_of(last + "…", smallest, bold) > width:
        last = last[:-1].rstrip()
    return Block([*lines[: most - 1], last + "…"], smallest, bold, width, is_cut=True)


def _evened(block: Block, words: list[tuple[str, float]]) -> Block:
    """As many lines, but of much the same length, so that no word is left alone on the last."""
    if len(block.lines) < 2:
        return block
    widths = [wide for _, wide in words]
    even = (sum(widths) + REGULAR[" "] * len(words)) / len(block.lines)
    for spare in (1.05, 1.15, 1.25):
        room = min(max(even * spare, *widths), block.width / block.size)
        if len(lines := _wrapped(words, room, block.bold)) == len(block.lines):
            return block._replace(lines=lines)
    return block


def breaks_anywhere(word: str) -> bool:
    """Whether this is in a script, such as Chinese, that may be broken anywhere."""
    return unicodedata.east_asian_width(word[0]) == "W"


def _wrapped(words: list[tuple[str, float]], room: float, bold: bool) -> list[str]:
    """`room` and the words' widths are for a font of size 1."""
    lines: list[str] = []
    used = room
    for word, wide in words:
        if used + REGULAR[" "] + wide <= room:
            lines[-1] += " " + word
            used += REGULAR[" "] + wide
            continue
        lines.append("")
        used = 0
        for letter in word:
            step = _letter_width(letter, bold)
            if used + step > room + 1e-6 and lines[-1]:
                lines.append("")
                used = 0
            lines[-1] += letter
            used += step
    return lines
