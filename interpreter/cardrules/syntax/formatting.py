"""Gives a rule file its one layout. The author's line breaks, comments and texts stay."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cardrules.base.problems import RulesError, Source
from cardrules.base.tree import walk
from cardrules.syntax import nodes
from cardrules.syntax.parser import parse
from cardrules.syntax.tokens import TAB_WIDTH, Token, declarations, laid_out, scan

INDENT = " " * 4
_CLOSERS = (")", "]")


def formatted(source: Source) -> str:
    """The text laid out afresh. Raises `RulesError` if any of it cannot be parsed."""
    tree, problems = parse(source)
    if problems:
        raise RulesError(problems)
    spacing, levels = _Spacing(tree), _levels(source)
    lines: list[str] = []
    for number in range(1, len(source.lines) + 1):
        if tokens := scan(source, number):
            lines.append(INDENT * levels[number] + spacing.line(tokens))
        elif lines and lines[-1]:
            lines.append("")
    text = "\n".join(lines).rstrip("\n") + "\n" if lines else ""
    if parse(Source(source.name, text)) != (tree, []):
        raise AssertionError(f"formatting would change the meaning of {source.name}")
    return text


class _CodeLine(NamedTuple):
    number: int
    level: int
    # The level for a comment just above, which inside brackets is not that of the closing one.
    comment_level: int
    # How far the author indented each block that is open here.
    blocks: tuple[int, ...]


def _code_lines(source: Source) -> Iterator[_CodeLine]:
    for group in declarations(source):
        indents = {line.tokens[0].span: line.indent for line in group}
        blocks: tuple[int, ...] = ()
        starts = True
        for token in laid_out(group):
            if token.kind == "NEWLINE":
                starts = True
            elif token.kind == "INDENT":
                blocks += (indents[token.span],)
            elif token.kind == "DEDENT":
                blocks = blocks[:-1]
            elif token.span in indents:
                inside = len(blocks) + (not starts)
                level = len(blocks) if token.text in _CLOSERS else inside
                yield _CodeLine(token.span.line, level, inside, blocks)
                starts = False


def _levels(source: Source) -> dict[int, int]:
    """A comment goes with the line below, unless it was indented to end a block above."""
    start, end = _CodeLine(0, 0, 0, ()), _CodeLine(len(source.lines) + 1, 0, 0, ())
    levels = {}
    for above, below in pairwise([start, *_code_lines(source), end]):
        levels[below.number] = below.level
        for number in range(above.number + 1, below.number):
            indent = len(source.lines[number - 1].partition("#")[0].expandtabs(TAB_WIDTH))
            levels[number] = max(below.comment_level, sum(each <= indent for each in above.blocks))
    return levels


class _Spacing:
    """Only the tree can tell `count(x)` from `in (x)`, and `a - 1` from `to -1`."""

    def __init__(self, tree: nodes.RuleFile) -> None:
        everything = list(walk(tree))
        keywords = {node.name.span for node in everything if isinstance(node, nodes.Formula)}
        self._names = {node.span for node in everything if isinstance(node, nodes.Name)} - keywords
        self._left_ends = {
            (node.left.span.end_line, node.left.span.end_column)
            for node in everything
            if isinstance(node, nodes.Binary)
        }
        self._last_end = (0, 0)

    def line(self, tokens: list[Token]) -> str:
        """Lines must come in order, since one that starts with `-` leans on the one before."""
        text = ""
        for token, following in pairwise([*tokens, None]):
            assert token is not None
            text += _as_typed(token) + (self._gap(token, following) if following else "")
            if token.kind != "COMMENT":
                self._last_end = token.span.end_line, token.span.end_column
        return text

    def _gap(self, left: Token, right: Token) -> str:
        if right.kind == "COMMENT":
            return "  "
        if left.text in ("(", "[", ".") or right.text in (*_CLOSERS, ",", ".", ":"):
            return ""
        if left.text == "-":
            return " " if self._last_end in self._left_ends else ""
        is_value = (
            left.span in self._names or left.kind in ("NUMBER", "STRING") or left.text in _CLOSERS
        )
        return "" if is_value and right.text in ("(", "[") else " "


def _as_typed(token: Token) -> str:
    """A token's own text has its accents composed, which is not the formatter's to do."""
    source, line, column, _, end = token.span
    return source.lines[line - 1][column - 1 : end - 1].rstrip(" \t")
