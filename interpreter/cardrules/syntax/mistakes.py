"""Says in plain words why a token cannot stand where it does."""

from __future__ import annotations

from itertools import pairwise

from cardrules.problems import Problem, Span, closest, listed
from cardrules.syntax.tokens import Token

# These can open a value, so a part with such a name could never be mentioned.
RESERVED = frozenset(
    ["about", "all", "best", "better", "can", "do", "higher", "lower", "not", "sort", "until"]
)

_SIGNS = {
    "==": "is",
    "!=": "is not",
    ">": "above",
    "<": "below",
    ">=": "at least",
    "<=": "at most",
    "&&": "and",
    "&": "and",
    "||": "or",
    "!": "not",
    "–": "-",
    "—": "-",
    "−": "-",
    "×": "*",
}
_OPERATORS = {"+", "-", "*", "/", ".", "[", "(", "and", "or", "not", "is", "is not", "above"}
_OPERATORS |= {"below", "at", "in", "where", "if"}
_KINDS = {"NAME": "a name", "NUMBER": "a number", "STRING": "a text in double quotes"}
_SHAPES = {
    "language": "language 1",
    "game": 'game "Title"',
    "players": "players 2 to 4",
    "deck": 'deck standard`, or `deck "cards.csv"',
    "option": 'option NAME = 10, from 1 to 20, "What it does."',
    "require": 'require NAME: CONDITION else "The reason."',
    "card": "card NAME: number`, or `card NAME = VALUE",
    "meld": "meld NAME: 3 or more, same FIELD, consecutive FIELD",
    "zone": "zone NAME per player: seen by owner, sorted",
    "track": "track NAME per player = 0`, or `track NAME: player",
    "define": "define NAME = VALUE",
    "ranking": "ranking NAME: higher VALUE then lower VALUE",
    "action": "action NAME(card from my.ZONE):",
    "choice": "choice NAME: ACTION or ACTION",
    "phase": "phase NAME:",
    "ending": "ending NAME, after PHASE:",
    "replace": "replace option NAME = 5",
    "move": "move CARDS to ZONE",
    "deal": "deal 5 from ZONE to each ZONE",
    "set": "set TRACK to VALUE",
    "add": "add AMOUNT to NAME",
    "subtract": "subtract AMOUNT from TRACK",
    "let": "let NAME = VALUE",
    "say": 'say "What happened."',
    "only": 'only if CONDITION else "The reason."',
    "if": "if CONDITION:",
    "repeat": "repeat until CONDITION:`, or `repeat 3 times:",
    "for": "for NAME in LIST:",
    "each": "each player:",
    "turns": "turns from PLAYER until CONDITION:",
    "choose": "choose ACTION or ACTION",
    "given": 'given ZONE is "CARD CARD"',
    "moves": 'moves "MOVE", "MOVE"',
}


def unexpected(tokens: list[Token], position: int, possible: set[str]) -> Problem:
    token = tokens[min(position, len(tokens) - 1)]
    before = tokens[position - 1] if position else None
    if token.kind == "STRAY":
        return _stray(token)
    if "INDENT" in possible and before:
        message = "this line ends in `:`, but nothing is indented under it"
        return Problem("bad-indent", message, before.span, "indent the lines that belong to it")
    if before and token.kind == "WORD" and before.kind != "NEWLINE":
        wraps = token.span.line > before.span.end_line
        if wraps and ":" in possible:
            end = before.span.source.at(before.span.end_line, before.span.end_column)
            message = "a line that opens a block must end in `:`"
            return Problem("syntax", message, end, "add `:` at the end of this line", fix=":")
        if wraps and "NEWLINE" in possible and not closest(token.text, possible & {"then"}):
            message = "this line is indented further than the one above, which opens no block"
            advice = "line it up with the other lines of its block"
            return Problem("bad-indent", message, token.span, advice)
    if before is None or before.kind in ("NEWLINE", "INDENT", "DEDENT"):
        return _opening(token, possible)
    return _within_line(tokens[:position], token, possible)


def _opening(token: Token, possible: set[str]) -> Problem:
    words = sorted(word for word in possible if word.islower() and " " not in word)
    message = f"a line here cannot start with `{token.text}`"
    if token.text in ("else", "elif"):
        advice = "write `else:` or `else if …:`, lined up with the `if` that it belongs to"
        return Problem("syntax", message, token.span, advice)
    if token.text in _SHAPES or token.text in ("do", "give", "expect", "show", "shuffle"):
        advice = (
            "indent it under the part that it belongs to"
            if token.span.column == 1
            else "check how it is indented: it belongs at the left margin, or in another block"
        )
        return Problem("bad-indent", message, token.span, advice)
    if meant := closest(token.text, words):
        return _slip(message, token.span, meant)
    advice = f"start it with {listed(words)}; or with `#` if it is a comment"
    return Problem("syntax", message, token.span, advice)


def _within_line(earlier: list[Token], token: Token, possible: set[str]) -> Problem:
    wanted = _wanted(possible)
    if token.kind == "NEWLINE" or "$END" in possible or token is earlier[-1]:
        message = f"this stops too soon: {wanted} should come next"
        if token is not earlier[-1] and token.kind != "NEWLINE":
            message = f"`{token.text}` does not belong here"
    else:
        message = f"I expected {wanted} here, but found `{token.text[:40]}`"
    words = [word for word in possible if word.islower()]
    if token.kind == "WORD" and (meant := closest(token.text, words)):
        return _slip(message, token.span, meant)
    if token.text == "=" and "is" in possible:
        return _slip(message, token.span, "to" if "to" in possible else "is")
    if earlier[-1].kind == "WORD" and (meant := closest(earlier[-1].text, RESERVED)):
        if token.kind == "WORD" and earlier[-1].text not in RESERVED:
            return _slip(message, earlier[-1].span, meant)
    opening = earlier[0]
    for previous, following in pairwise(earlier):
        if previous.kind in ("NEWLINE", "INDENT", "DEDENT"):
            opening = following
    shape = _SHAPES.get(opening.text)
    advice = f"such a line reads `{shape}`" if shape else "look for a missing or extra word"
    return Problem("syntax", message, token.span, advice)


def _wanted(possible: set[str]) -> str:
    if {"NAME", "NUMBER", "("} <= possible:
        return "a value"
    if "." in possible:
        possible = possible - _OPERATORS - {"STRING", "for"}
    said = [f"`{word}`" for word in sorted(possible) if not word.isupper()]
    said += [_KINDS[kind] for kind in _KINDS if kind in possible]
    said += ["the end of the line"] * ("NEWLINE" in possible)
    if not said:
        return "nothing more"
    return " or ".join(filter(None, [", ".join(said[:-1]), said[-1]]))


def _slip(message: str, span: Span, meant: str) -> Problem:
    return Problem("syntax", message, span, f"did you mean `{meant}`?", fix=meant)


def _stray(token: Token) -> Problem:
    text, span = token.text, token.span
    if text in "“”„‘’«»" or (text == '"' and "”" in span.source.lines[span.line - 1]):
        advice = 'use straight quotes, "like these"; a word processor curls them as you type'
        return Problem("curly-quote", "rule files cannot use curly quotes", span, advice)
    if text == '"':
        advice = 'end it with `"` on this line; a long text can go on in new quotes on the next'
        return Problem("syntax", "this text has no closing quote", span, advice)
    if text == "'":
        return Problem("syntax", "a text needs double quotes", span, 'write it "like this"')
    if text in _SIGNS:
        return _slip(f"rule files do not use `{text}`", span, _SIGNS[text])
    if text[0].isdigit():
        advice = f'if it is a card, put it in quotes: "{text[:40]}"'
        return Problem("syntax", f"`{text[:40]}` is neither a number nor a name", span, advice)
    shown = f"`{text}`" if text.isprintable() else f"the invisible character U+{ord(text[0]):04X}"
    advice = "delete it, or put `#` before it if it starts a comment"
    return Problem("syntax", f"{shown} has no meaning in a rule file", span, advice)
