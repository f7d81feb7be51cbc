"""Finds where in the open file to show each problem."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardrules.base.bundled import SUFFIX
from cardrules.base.problems import Label, Problem, Source, Span, printable
from cardrules.editing.draft import Draft, Link
from cardrules.editing.reparsing import reparse


class ShownProblem(NamedTuple):
    problem: Problem
    span: Span
    message: str
    labels: tuple[Label, ...]


def shown_problems(draft: Draft) -> Iterator[ShownProblem]:
    """A problem in another file is shown at the line of this one that brings it in."""
    ways_in: dict[Source, Span] = {}
    for problem in draft.problems:
        span, labels = problem.span, problem.labels
        message = printable(problem.message)
        if span.source is not draft.source:
            if span.source not in ways_in:
                ways_in[span.source] = _way_in(draft, span.source)
            message = f"{printable(draft.path_of(span.source).name)}:{span.line}: {message}"
            span = _cause(draft, problem) or ways_in[span.source]
            others = (label for label in labels if label.span.source is not draft.source)
            labels = (Label(problem.span, problem.message), *others)
        yield ShownProblem(problem, span, message, labels)


def _cause(draft: Draft, problem: Problem) -> Span | None:
    """The line of this file, such as a `remove`, that upsets another file."""
    if not _is_rule_file(problem.span.source):
        return None
    links = [link.span for link in draft.links]
    spans = (label.span for label in problem.labels if label.span not in links)
    return next((span for span in spans if span.source is draft.source), None)


def _is_rule_file(source: Source) -> bool:
    return source.name.lower().endswith(SUFFIX)


def _way_in(draft: Draft, wanted: Source) -> Span:
    # Nearest first: each entry is a line of this file, and a file that it leads to.
    waiting, seen = list(draft.links), {draft.source}
    for span, target in waiting:
        if target is wanted:
            return span
        if target and target not in seen and _is_rule_file(target):
            seen.add(target)
            waiting += [Link(span, link.target) for link in draft.links_in(reparse(target)[0])]
    return draft.source.at()
