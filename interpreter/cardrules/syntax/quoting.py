"""Reads what stands between quotes: escapes, and the `{holes}` of a text."""

from __future__ import annotations

import re
from collections.abc import Callable
from unicodedata import normalize

from cardrules.base import limits
from cardrules.base.problems import UNPRINTABLE, Span, refusal
from cardrules.base.tree import Placed
from cardrules.syntax import nodes
from cardrules.syntax.tokens import Token, scan

ParseValue = Callable[[list[Token]], Placed]

_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+")
_FORM = re.compile(r"\s*(?:([0-9]{1,9})=)?(.*)")


def unquote(span: Span, strings: list[Token]) -> str:
    """Several texts in a row are one, joined with spaces."""
    text = " ".join(_unescape(string.text[1:-1]) for string in strings)
    if odd := UNPRINTABLE.search(text):
        message = f"this text holds the invisible character U+{ord(odd.group()):04X}"
        raise refusal("bad-text", message, span, "delete it, or type the text afresh")
    if len(text) > limits.TEXT_LENGTH:
        message = f"this text is longer than {limits.TEXT_LENGTH:,} characters"
        raise refusal("limit", message, span, "shorten it")
    return text


def template(span: Span, strings: list[Token], parse_value: ParseValue) -> nodes.Template:
    text = unquote(span, strings)
    parts: list[str | nodes.Hole] = []
    for string in strings:
        source, line, column, _, end = string.span
        parts += [" "] * (string is not strings[0])
        for piece in _PIECE.finditer(source.lines[line - 1], column, end - 2):
            written = piece.group()
            where = source.at(line, piece.start() + 1, len(written))
            if written in ("{", "}"):
                advice = f"close the pair, or write `{written * 2}` to show the sign itself"
                raise refusal("bad-text", f"this `{written}` has no partner", where, advice)
            if written in ("{{", "}}"):
                parts.append(written[0])
            elif written[0] == "{":
                parts.append(_hole(where, written, parse_value))
            else:
                parts.append(_unescape(written))
    return nodes.Template(span, text, tuple(parts))


def _unescape(text: str) -> str:
    return normalize("NFC", re.sub(r'\\(["\\])', r"\1", text.replace("\t", " ")))


def _hole(span: Span, written: str, parse_value: ParseValue) -> nodes.Hole:
    value, colon, wording = written[1:-1].partition(":")
    tokens = scan(span.source, span.line, span.column, span.column + len(value))
    if not tokens:
        raise refusal("bad-text", "there is nothing in these braces", span, "name a value to show")
    forms = []
    for form in wording.split("|") if colon else ():
        count, text = next(_FORM.finditer(form)).groups()
        forms.append(nodes.Form(span, int(count) if count else None, _unescape(text.strip())))
    if forms and [form.count for form in forms].count(None) != 1:
        message = "plural forms need exactly one form with no number, to serve for all the rest"
        raise refusal("bad-text", message, span, "write it like `{n: 1=card|cards}`")
    parsed = parse_value(tokens)
    assert isinstance(parsed, nodes.Expr)
    return nodes.Hole(span, parsed, tuple(forms))
