"""Sets text that has bold, italics and icons in it. `lettering.py` does so for a plain label.

Each stretch of one style is placed by itself and held to its width, so that stretches and icons
meet exactly in whatever font the reader has.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from cardrules.faces.icons import Icons
from cardrules.faces.lettering import Block, breaks_anywhere, width_of
from cardrules.faces.markup import Paragraph, Run

# In units of the font's size.
LEADING, PARAGRAPH_GAP, ICON = 1.22, 0.35, 1.15

Line = list[Run]


class Text(NamedTuple):
    # For each paragraph, its lines.
    lines: list[list[Line]]
    size: float
    width: float
    # Whether the end of the text had to be left off.
    is_cut: bool = False

    @property
    def line_count(self) -> int:
        return sum(map(len, self.lines))

    @property
    def height(self) -> float:
        return self.size * (LEADING * self.line_count + PARAGRAPH_GAP * len(self.lines[1:]))

    @property
    def widest(self) -> float:
        widths = (_width(line) for lines in self.lines for line in lines)
        return self.size * max(widths, default=0)

    def drawn(self, left: float, top: float, fill: str, icons: Icons, centred: bool = True) -> str:
        drawn: list[str] = []
        for lines in self.lines:
            for line in lines:
                x = left + centred * (self.width - self.size * _width(line)) / 2
                drawn += self._line(line, x, top + self.size * LEADING / 2, fill, icons)
                top += self.size * LEADING
            top += self.size * PARAGRAPH_GAP
        return "".join(drawn)

    def _line(self, line: Line, x: float, y: float, fill: str, icons: Icons) -> Iterator[str]:
        for run in _joined(line):
            width, words = self.size * _width([run]), run.text.strip(" ")
            if run.is_icon:
                yield icons.drawn(run.text, x + width / 2, y, self.size * (ICON - 0.1))
            elif words:
                space = width_of(" ", self.size) * run.text.startswith(" ")
                slant = {"font_style": "italic"} if run.italic else {}
                block = Block([words], self.size, run.bold, 0).held()
                yield block.drawn(x + space, y, fill, "start", **slant)
            x += width


def typeset(text: list[Paragraph], width: float, size: float) -> Text:
    wrap = _wrapped if text[1:] else _evened
    return Text([wrap(_words(runs), width / size) for runs in text], size, width)


def fitted_text(
    text: list[Paragraph], width: float, height: float, largest: float, smallest: float
) -> Text:
    """At the largest size that fits. At the smallest, it is cut short."""
    size = min(largest, height / LEADING)
    longest = max((_width(word) for runs in text for word in _words(runs)), default=0)
    size = max(min(size, width / (longest or 1)), min(smallest, size))
    while (found := typeset(text, width, size)).height > height + 0.01 and size > smallest:
        size = max(size * 0.95, smallest)
    while found.height > height + 0.01 and found.line_count > 1:
        *kept, last = found.lines
        found = Text([*kept, last[:-1]] if last[1:] else kept, size, width, is_cut=True)
    if found.is_cut:
        last_line = found.lines[-1][-1]
        while last_line and _width([*last_line, Run("…")]) * size > width:
            last_line.pop()
        last_line.append(Run("…"))
    return found


def _width(runs: list[Run]) -> float:
    return sum(ICON if run.is_icon else width_of(run.text, 1, run.bold) for run in runs)


def _joined(line: Line) -> Iterator[Run]:
    for style, alike in groupby(line, lambda run: run._replace(text="")):
        runs = list(alike)
        yield from runs if style.is_icon else [style._replace(text="".join(x.text for x in runs))]


def _words(paragraph: Paragraph) -> list[list[Run]]:
    """The pieces between which a line may break. One that follows a space starts with it."""
    words: list[list[Run]] = [[]]
    for run in paragraph:
        for piece in [run.text] if run.is_icon else re.findall(r"[^\S\xa0]+|[\S\xa0]+", run.text):
            if piece.isspace() and "\xa0" not in piece:
                if words[-1] and words[-1][-1].text != " ":
                    words.append([run._replace(text=" ")])
            elif run.is_icon and words[1:] and words[-2][-1].text.isdigit() and not words[-1][1:]:
                # A number stays on the same line as the icon that it counts.
                words[-2:] = [[*words[-2], *words[-1], run]]
            elif not run.is_icon and breaks_anywhere(piece):
                words += [[run._replace(text=letter)] for letter in piece]
            else:
                words[-1].append(run._replace(text=piece))
    return [word for word in words if any(run.text != " " for run in word)]


def _wrapped(words: list[list[Run]], room: float) -> list[Line]:
    """`room` is for a font of size 1. A word that is wider than it is broken."""
    lines: list[Line] = []
    used = room
    for word in words:
        if used + (wide := _width(word)) <= room:
            lines[-1] += word
            used += wide
            continue
        lines.append([])
        used = 0
        for run in word[word[0].text == " " :]:
            for part in [run] if run.is_icon else (run._replace(text=each) for each in run.text):
                if used + (wide := _width([part])) > room + 1e-6 and lines[-1]:
                    lines.append([])
                    used = 0
                lines[-1].append(part)
                used += wide
    return lines


def _evened(words: list[list[Run]], room: float) -> list[Line]:
    """A few lines are given much the same length, so that no word is left alone on the last."""
    lines = _wrapped(words, room)
    if 2 <= len(lines) <= 4:
        widths = list(map(_width, words))
        for spare in (1.05, 1.15, 1.25):
            narrower = min(max(sum(widths) / len(lines) * spare, *widths), room)
            if len(even := _wrapped(words, narrower)) == len(lines):
                return even
    return lines
