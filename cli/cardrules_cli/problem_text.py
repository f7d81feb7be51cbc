"""Draws problems for a person to read: the cause, the line with a caret, and what to do."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any
from unicodedata import combining, east_asian_width

import click

from cardrules.base.problems import Problem, Span, counted, printable
from cardrules.syntax.tokens import TAB_WIDTH

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_MARGIN_COLOUR = "blue"
# A longer line is cut down to the stretch around the problem.
_LINE_WIDTH = 120
_LAST_MOVES = 8


def as_text(problems: Iterable[Problem]) -> str:
    """With colours, which `click.echo` drops when it is not writing to a terminal."""
    return as_wanted("\n\n".join("\n".join(_drawn(problem)) for problem in problems))


def as_wanted(styled: str) -> str:
    """Drops the colours under `NO_COLOR` or `TERM=dumb`, neither of which click heeds."""
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return click.unstyle(styled) if is_plain else styled


def replay_in_brief(replay: dict[str, Any]) -> str:
    moves = replay.get("moves", [])
    table = f"{counted(replay['players'], 'player')}, seed {replay['seed']}"
    if not moves:
        return f"{table}, before the first move"
    last = ", ".join(moves[-_LAST_MOVES:])
    more = "…, " if len(moves) > _LAST_MOVES else ""
    return f"{table}, after {counted(len(moves), 'move')}: {more}{last}"


def _drawn(problem: Problem) -> list[str]:
    colour = _COLOURS[problem.severity]
    spans = [problem.span, *(label.span for label in problem.labels)]
    margin = max(len(str(span.line)) for span in spans)
    heading = click.style(f"{problem.severity}[{problem.code}]", fg=colour, bold=True)
    lines = [f"{heading}: {click.style(printable(problem.message), bold=True)}"]
    lines += _excerpt(problem.span, margin, "^", "", colour)
    for span, message in problem.labels:
        lines += _excerpt(span, margin, "-", message, _MARGIN_COLOUR)
    if problem.replay:
        lines.append(_remark("seen with", replay_in_brief(problem.replay)))
    return [*lines, _remark("help", problem.help)]


def _remark(heading: str, text: str) -> str:
    return f"{click.style(heading + ':', bold=True)} {printable(text)}"


def _excerpt(span: Span, margin: int, mark: str, message: str, colour: str) -> list[str]:
    def edge(left: object, rule: str) -> str:
        return click.style(f"{left:>{margin}} {rule}", fg=_MARGIN_COLOUR)

    place = f"{edge('', '┌─')} {printable(span.source.name)}:{span.line}:{span.column}"
    if not span.source.text or span.line > len(span.source.lines):
        return [place]
    before, marked, after = _cut(span)
    underline = f"{mark * max(1, _width(marked))} {printable(message)}".rstrip()
    return [
        place,
        f"{edge(span.line, '│')} {before}{marked}{after}".rstrip(),
        f"{edge('', '│')} {' ' * _width(before)}{click.style(underline, fg=colour, bold=True)}",
    ]


def _cut(span: Span) -> tuple[str, str, str]:
    """The span's first line as it is shown: what is before the span, in it, and after it."""
    line = span.source.lines[span.line - 1]
    end = span.end_column - 1 if span.end_line == span.line else len(line.rstrip())
    start, end = (len(line[:at].expandtabs(TAB_WIDTH)) for at in (span.column - 1, end))
    line = line.expandtabs(TAB_WIDTH)
    before, marked, after = line[:start], line[start:end], line[max(start, end) :]
    if len(line) > _LINE_WIDTH:
        third = _LINE_WIDTH // 3
        before = before if len(before) <= third else "…" + before[-third:]
        if len(marked) > 2 * third:
            marked, after = marked[: 2 * third], "…"
        after = after if len(after) <= third else after[:third] + "…"
    return printable(before), printable(marked), printable(after)


def _width(text: str) -> int:
    """In a terminal's cells."""
    return sum(0 if combining(sign) else 1 + (east_asian_width(sign) in "WF") for sign in text)
