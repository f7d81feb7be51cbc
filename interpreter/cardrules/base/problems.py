"""One record for everything that can be wrong with a rule file or a deck.

Text, JSON, annotations and the editor only draw these records.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

Severity = Literal["error", "warning", "note"]

# Control codes, line separators, direction overrides and lone surrogates can all drive a terminal.
UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """The text on one line, with each character that could drive a terminal replaced."""
    return UNPRINTABLE.sub("\ufffd", text.replace("\t", " "))


@dataclass(frozen=True, eq=False)
class Source:
    """A file's text, with LF line ends, under the name that messages call it."""

    name: str
    text: str = field(repr=False)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def at(self, line: int = 1, column: int = 1, width: int = 1) -> Span:
        return Span(self, line, column, line, column + width)


class Span(NamedTuple):
    """Lines and columns count from 1, in code points. The end column is exclusive."""

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int

    def through(self, last: Span) -> Span:
        return Span(self.source, self.line, self.column, last.end_line, last.end_column)

    @property
    def text(self) -> str:
        """What is written here, on one line."""
        lines = self.source.lines[self.line - 1 : self.end_line]
        if not lines:
            return ""
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return " ".join(line.strip() for line in lines)


class Label(NamedTuple):
    """Another place that bears on a problem, perhaps in another file."""

    span: Span
    message: str


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    span: Span
    help: str
    severity: Severity = "error"
    labels: tuple[Label, ...] = ()
    # Text that mends the problem when it is put in place of `span`.
    fix: str | None = None
    # For a fault found in play: the players, seed and moves that lead to it.
    replay: dict[str, Any] | None = field(default=None, compare=False)
    # An error that the engine makes safe, so that the game can still be played.
    is_playable: bool = False

    @property
    def stops_play(self) -> bool:
        return self.severity == "error" and not self.is_playable

    @property
    def file(self) -> str:
        return self.span.source.name

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}:{self.column}"
        return printable(f"{where}: {self.severity}[{self.code}]: {self.message} ({self.help})")


class RulesError(Exception):
    """The rules or the deck cannot be played. `problems` says why."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def refusal(code: str, message: str, span: Span, help: str) -> RulesError:
    """The error to raise for a single problem that stops all further reading."""
    return RulesError([Problem(code, message, span, help)])


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a slip for."""
    from difflib import get_close_matches

    by_folded = {candidate.casefold(): candidate for candidate in candidates if candidate != word}
    names, folded = sorted(by_folded), word.casefold()
    if len(names) > 200:
        # Comparing is slow, so only those that start or end much as it does are compared.
        at = bisect(names, folded)
        rhymes = [name for name in names if name.endswith(folded[-3:])]
        names = names[max(0, at - 25) : at + 25] + rhymes[:25]
    found = get_close_matches(folded, names, n=1, cutoff=0.66)
    return by_folded[found[0]] if found else None


def listed(words: Iterable[str], joiner: str = "or") -> str:
    """`a`, `b` or `c`"""
    quoted = [f"`{word}`" for word in words]
    if len(quoted) < 2:
        return "".join(quoted)
    return f"{', '.join(quoted[:-1])} {joiner} {quoted[-1]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
