"""Reads the markup in a card's text. Whatever is not listed here is shown as it is written.

**bold**  __bold__  <b>bold</b>      *italic*  _italic_  <i>italic</i>
a line break, <br> or \\n            :coin:  {coin}  ![](gem.png)
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

_BREAK = re.compile(r"\r?\n|<br ?/?>|\\n", re.IGNORECASE)
# Emphasis starts and ends outside words, so `2*3*4` and `top_speed` are left alone. A stretch is
# of bounded length, so that many stray signs cannot make the search slow.
_EMPHASIS = re.compile(
    r"<(?P<tag>b|strong|i|em)>(?P<tagged>.{0,2000}?)</(?P=tag)>"
    r"|(?<![\w*])(?P<signs>\*{1,3}|_{1,3})(?P<signed>[^\s*_](?:.{0,2000}?[^\s*_])??"
    r"(?:\*{1,2}(?=\*))??)(?P=signs)(?![\w*])",
    re.IGNORECASE | re.DOTALL,
)
_ICON = re.compile(r":([^\W\d][\w-]*):|\{([^\W\d][\w-]*)\}|!\[[^\]\n]{0,80}\]\(([^)\n]{1,200})\)")
_DEEPEST = 4


class Run(NamedTuple):
    """Words in one style, or an icon, which `text` then names."""

    text: str
    bold: bool = False
    italic: bool = False
    is_icon: bool = False


Paragraph = list[Run]


def paragraphs(text: str, is_icon: Callable[[str], bool]) -> list[Paragraph]:
    found: list[Paragraph] = [[]]
    for run in _emphasised(Run(_BREAK.sub("\n", text))):
        for number, line in enumerate(run.text.split("\n")):
            found += [[]] * bool(number)
            found[-1] += _with_icons(run._replace(text=line), is_icon)
    return [runs for runs in found if any(run.text.strip() for run in runs)]


def spoken(text: list[Paragraph]) -> str:
    """On one line, with each icon as its name."""
    runs = (run for runs in text for run in (*runs, Run(" ")))
    said = "".join(f" {PurePosixPath(x.text).stem}\0" if x.is_icon else x.text for x in runs)
    # A space follows an icon's name, unless punctuation does.
    return " ".join(re.sub(r"\0(?=\w)", " ", said).replace("\0", "").split())


def _emphasised(run: Run, depth: int = 0) -> Iterator[Run]:
    done = 0
    for found in _EMPHASIS.finditer(run.text) if depth < _DEEPEST else ():
        yield run._replace(text=run.text[done : found.start()])
        tag, signs = (found["tag"] or "").lower(), len(found["signs"] or "")
        bold, italic = tag in ("b", "strong") or signs > 1, tag in ("i", "em") or signs in (1, 3)
        inside = Run(
            found["tagged"] or found["signed"] or "", run.bold or bold, run.italic or italic
        )
        yield from _emphasised(inside, depth + 1)
        done = found.end()
    yield run._replace(text=run.text[done:])


def _with_icons(run: Run, is_icon: Callable[[str], bool]) -> Iterator[Run]:
    done = 0
    for found in _ICON.finditer(run.text):
        if is_icon(name := found[1] or found[2] or found[3]):
            yield run._replace(text=run.text[done : found.start()])
            yield Run(name, is_icon=True)
            done = found.end()
    yield run._replace(text=run.text[done:])
