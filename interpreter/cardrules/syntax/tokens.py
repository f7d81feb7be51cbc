"""Cuts text into tokens, and reads the layout of its lines.

A line that ends in `:` opens a block. Any other line goes on in the lines indented below it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

from cardrules.base import limits
from cardrules.base.problems import Label, Problem, RulesError, Source, Span, refusal

TAB_WIDTH = 4
LAYOUT = ("NEWLINE", "INDENT", "DEDENT")
_MARKS = (
    "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u064b-\u065f\u0900-\u0dff\u0e31-\u0e4e\u3099\u309a"
)
_TOKEN = re.compile(
    rf"""(?P<SPACE>[ \t\u00a0\u202f]+)
    |(?P<COMMENT>\#.*)
    |(?P<NUMBER>[0-9]+(?:\.[0-9]+)?(?!\w))
    |(?P<WORD>[^\W\d][\w{_MARKS}]*)
    |(?P<STRING>"(?:[^"\\]|\\.)*")
    |(?P<SIGN>[()\[\],.]|[-+*/:=](?!=))
    |(?P<STRAY>".*|[0-9]\w+|[-+*/<>!=:]=|&&|\|\||.)""",
    re.VERBOSE,
)
_CLOSERS = {"(": ")", "[": "]"}


class Token(NamedTuple):
    # WORD, NUMBER, STRING, SIGN, COMMENT or STRAY; or of the layout, NEWLINE, INDENT or DEDENT.
    kind: str
    text: str
    span: Span


class Line(NamedTuple):
    indent: int
    tokens: list[Token]


def scan(source: Source, number: int, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of one line, or of a stretch of it, comments included."""
    text = source.lines[number - 1]
    tokens = []
    for found in _TOKEN.finditer(text, start, len(text) if end is None else end):
        kind = found.lastgroup or ""
        if kind != "SPACE":
            word = normalize("NFC", found.group())
            span = Span(source, number, found.start() + 1, number, found.end() + 1)
            tokens.append(Token(kind, word, span))
    return tokens


def declarations(source: Source) -> list[list[Line]]:
    """The lines that hold code, grouped so that each group starts at the left margin."""
    groups: list[list[Line]] = []
    for number, text in enumerate(source.lines, 1):
        tokens = [token for token in scan(source, number) if token.kind != "COMMENT"]
        if not tokens:
            continue
        indent = len(text[: tokens[0].span.column - 1].expandtabs(TAB_WIDTH))
        if not groups or (indent == 0 and tokens[0].text not in _CLOSERS.values()):
            groups.append([])
        groups[-1].append(Line(indent, tokens))
    return groups


def cell_lines(source: Source) -> list[Line]:
    """The lines of a sheet's cell, where `;` also starts a line, and a block can follow its `:`.

    `when dawn: do draw; do heal` gives a heading, and two lines indented under it.
    """
    lines: list[Line] = []
    written = [line for group in declarations(source) for line in group]
    for margin, tokens in written:
        indent = last_if = last_choice = margin = max(margin - written[0].indent, 0)
        line: list[Token] = []
        for token in tokens:
            if token.text == ";":
                line = []
                continue
            if not line:
                if token.text in ("when", "while", "instead"):
                    indent = margin
                elif token.text == "else":
                    indent = last_if
                elif token.text == "if":
                    last_if = indent
                elif token.text == "otherwise":
                    indent = last_choice
                elif token.text in ("choose", "may"):
                    last_choice = indent
                lines.append(Line(indent, line))
            line.append(token)
            if token.text == ":" and line[0].text != "race":
                line, indent = [], indent + TAB_WIDTH
    return lines


def laid_out(lines: list[Line]) -> Iterator[Token]:
    """One declaration's tokens, with NEWLINE, INDENT and DEDENT among them."""
    if lines[0].indent:
        raise refusal(
            "bad-indent",
            "this line is indented, but nothing above it opens a block",
            lines[0].tokens[0].span,
            "start it at the left margin",
        )
    # The first line of each open block.
    blocks = [lines[0]]
    brackets: list[Token] = []
    last: Token | None = None
    length = 0
    for line in lines:
        indent, tokens = line
        closes = bool(brackets) and tokens[0].text in _CLOSERS.values()
        if last and not closes and (last.text == ":" or indent <= blocks[-1].indent):
            yield _end_of_line(last, brackets)
            yield from _reindent(blocks, line)
            length = 0
        length += len(tokens)
        if length > limits.LINE_TOKENS:
            message = f"this line runs to more than {limits.LINE_TOKENS:,} words and signs"
            raise refusal(
                "limit", message, tokens[0].span, "give pieces of it names, with `define`"
            )
        for last in tokens:
            if last.text in _CLOSERS:
                brackets.append(last)
            elif brackets and last.text == _CLOSERS[brackets[-1].text]:
                brackets.pop()
            yield last
    assert last is not None
    end = _end_of_line(last, brackets)
    yield end
    yield from [Token("DEDENT", "", end.span)] * (len(blocks) - 1)


def _end_of_line(last: Token, brackets: list[Token]) -> Token:
    if brackets:
        opener = brackets[-1]
        raise refusal(
            "syntax",
            f"this `{opener.text}` is never closed",
            opener.span,
            f"add a `{_CLOSERS[opener.text]}` where it should end",
        )
    return Token("NEWLINE", "", last.span.source.at(last.span.end_line, last.span.end_column))


def _reindent(blocks: list[Line], line: Line) -> Iterator[Token]:
    span = line.tokens[0].span
    if line.indent > blocks[-1].indent:
        if len(blocks) > limits.BLOCK_DEPTH:
            raise refusal(
                "limit",
                f"blocks are nested more than {limits.BLOCK_DEPTH} deep here",
                span,
                "move the inner lines to a `phase` of their own",
            )
        blocks.append(line)
        yield Token("INDENT", "", span)
    elif all(line.indent != block.indent for block in blocks):
        raise RulesError([_out_of_line(line, blocks)])
    while line.indent < blocks[-1].indent:
        blocks.pop()
        yield Token("DEDENT", "", span)


def _out_of_line(line: Line, blocks: list[Line]) -> Problem:
    """Of two lines that should agree, the one that is off the usual steps is blamed."""
    other = min(blocks[1:], key=lambda block: (abs(block.indent - line.indent), -block.indent))
    if other.indent % TAB_WIDTH and not line.indent % TAB_WIDTH:
        line, other = other, line
    span, spaces = line.tokens[0].span, "space" if line.indent == 1 else "spaces"
    message = f"this line is indented by {line.indent} {spaces}, so it lines up with no block"
    advice = "give all the lines of a block the same indent"
    if any("\t" in span.source.lines[each.tokens[0].span.line - 1] for each in (line, other)):
        advice += f"; a tab reaches the next multiple of {TAB_WIDTH}"
    label = Label(other.tokens[0].span, f"this one is indented by {other.indent}")
    return Problem("bad-indent", message, span, advice, labels=(label,))
