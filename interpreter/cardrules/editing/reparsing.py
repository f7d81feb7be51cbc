"""Parses a file as `parse` does, but only the declarations that have not been seen before."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from cardrules.base import limits
from cardrules.base.problems import Problem, Source, Span
from cardrules.base.tree import Placed
from cardrules.syntax import nodes
from cardrules.syntax.parser import parse

_AT_MARGIN = re.compile(r"[^ \t\u00a0\u202f#)\]]")


def declaration_lines(source: Source) -> list[range]:
    """The line numbers of each declaration, with the comments and blank lines that follow it."""
    starts = [n for n, line in enumerate(source.lines, 1) if n == 1 or _AT_MARGIN.match(line)]
    return list(map(range, starts, [*starts[1:], len(source.lines) + 1]))


def reparse(source: Source) -> tuple[nodes.RuleFile, list[Problem]]:
    stretches = [slice(lines.start - 1, lines.stop - 1) for lines in declaration_lines(source)]
    parsed = [_parsed("\n".join(source.lines[stretch])) for stretch in stretches]
    read: list[nodes.Declaration] = []
    # A faulty declaration is parsed in place, with the one above, from which it may have slipped.
    doubtful = [""] * len(source.lines)
    for stretch, declarations, below in zip(stretches, parsed, [*parsed[1:], ()], strict=True):
        if declarations is None or below is None:
            doubtful[stretch] = source.lines[stretch]
        else:
            read += _moved(declarations, source, stretch.start)
    rest, problems = parse(Source(source.name, "\n".join(doubtful)))
    if len(problems) >= limits.PROBLEMS:
        return parse(source)
    read += _moved(rest.declarations, source, 0)
    read.sort(key=lambda declaration: declaration.span.line)
    tree = nodes.RuleFile(source.at(), tuple(read), rest.unread)
    return tree, [_problem_in(source, problem) for problem in problems]


@lru_cache(limits.REMEMBERED_DECLARATIONS)
def _parsed(text: str) -> tuple[nodes.Declaration, ...] | None:
    tree, problems = parse(Source("", text))
    return None if problems else tree.declarations


def _moved(value: Any, source: Source, down: int) -> Any:
    if isinstance(value, Placed):
        fields = (getattr(value, name) for name in value.__match_args__)
        return type(value)(*[_moved(field, source, down) for field in fields])
    if type(value) is Span:
        return Span(
            source, value.line + down, value.column, value.end_line + down, value.end_column
        )
    if type(value) is tuple:
        return tuple([_moved(item, source, down) for item in value])
    return value


def _problem_in(source: Source, problem: Problem) -> Problem:
    labels = tuple(each._replace(span=each.span._replace(source=source)) for each in problem.labels)
    return replace(problem, span=problem.span._replace(source=source), labels=labels)
