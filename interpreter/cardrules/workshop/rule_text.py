"""Changes a rule file's text where a menu or a form has changed its meaning. The rest stays."""

from __future__ import annotations

import re
from typing import NamedTuple

from cardrules.base.problems import Source, Span, printable
from cardrules.editing.reparsing import reparse
from cardrules.syntax import nodes


class AddedRule(NamedTuple):
    """A `before` or `after`, with the comment above it and any translations just below it."""

    comment: str
    first_line: int
    last_line: int


def quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", printable(text)) + '"'


def appended(text: str, block: str) -> str:
    return f"{text.rstrip()}\n\n{block.strip()}\n"


def replaced(span: Span, new: str) -> str:
    lines = span.source.lines
    before, after = lines[: span.line], lines[span.end_line - 1 :]
    before[-1], after[0] = before[-1][: span.column - 1], after[0][span.end_column - 1 :]
    return "\n".join(before) + new + "\n".join(after)


def without_lines(text: str, first: int, last: int) -> str:
    lines = text.split("\n")
    before, after = "\n".join(lines[: first - 1]), "\n".join(lines[last:])
    return f"{before.rstrip()}\n\n{after.strip()}".strip() + "\n"


def _declarations(text: str) -> tuple[nodes.Declaration, ...]:
    return reparse(Source("", text))[0].declarations


def _parts(text: str) -> list[nodes.Declaration]:
    lines = _declarations(text)
    return [line.part if isinstance(line, nodes.Replace) else line for line in lines]


def with_option(text: str, name: str, value: str) -> str:
    for part in _parts(text):
        if isinstance(part, nodes.Option) and part.name.text == name:
            return replaced(part.default.span, value)
    return appended(text, f"replace option {name} = {value}")


def with_deck(text: str, file: str) -> str:
    """The text with this file as its deck."""
    for part in _parts(text):
        if isinstance(part, nodes.Deck):
            return replaced(part.reference.span, quoted(file))
    return appended(text, f"replace deck {quoted(file)}")


def with_title(text: str, title: str) -> str:
    titles = (line.title for line in _declarations(text) if isinstance(line, nodes.Title))
    return next((replaced(each.span, quoted(title)) for each in titles), text)


def added_rules(text: str) -> list[AddedRule]:
    lines, declarations = text.split("\n"), _declarations(text)
    found = []
    for hook, below in zip(declarations, [*declarations[1:], None], strict=True):
        comment = lines[hook.span.line - 2]
        if isinstance(hook, nodes.Hook) and comment.startswith("#"):
            is_joined = isinstance(below, nodes.Texts) and below.span.line == hook.span.end_line + 1
            last = below if below and is_joined else hook
            found.append(AddedRule(comment.lstrip("# "), hook.span.line - 1, last.span.end_line))
    return found
