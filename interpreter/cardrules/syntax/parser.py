"""Feeds tokens to Lark, telling keywords from names by what may come next."""

from __future__ import annotations

from functools import cache

import lark

from cardrules import limits
from cardrules.problems import Problem, RulesError, Source
from cardrules.syntax import nodes, tables
from cardrules.syntax.building import Builder
from cardrules.syntax.mistakes import unexpected
from cardrules.syntax.tokens import Token, declarations, laid_out
from cardrules.tree import Placed


def parse(source: Source) -> tuple[nodes.RuleFile, list[Problem]]:
    """The declarations that can be read, and a problem for each one that cannot."""
    read: list[nodes.Declaration] = []
    problems: list[Problem] = []
    unread: set[str] = set()
    for lines in declarations(source):
        try:
            declaration = _parse(list(laid_out(lines)), "declaration")
            assert isinstance(declaration, nodes.Declaration)
            read.append(declaration)
        except RulesError as error:
            problems += error.problems
            unread.update(token.text for token in lines[0].tokens)
            if len(problems) >= limits.PROBLEMS:
                break
    return nodes.RuleFile(source.at(), tuple(read), frozenset(unread)), problems


@cache
def keywords() -> dict[str, str]:
    """Every keyword and sign, with Lark's name for it."""
    return {terminal.pattern.value: terminal.name for terminal in tables.parser().terminals}


def _parse(tokens: list[Token], start: str) -> Placed:
    parsing = tables.parser().parse_interactive("", start=start)
    fed: list[Token] = []
    position = 0
    while True:
        terminal, token, taken = _classify(tokens, position, parsing.choices())
        try:
            tree = parsing.feed_token(lark.Token(terminal, token.text, len(fed)))
        except lark.UnexpectedToken:
            raise RulesError([unexpected(tokens, position, _possible(fed, start))]) from None
        if terminal == "$END":
            return Builder(fed, lambda inside: _parse(inside, "placeholder")).build(tree)
        fed.append(token._replace(kind=terminal))
        position += taken


def _classify(
    tokens: list[Token], position: int, open_to: dict[str, object]
) -> tuple[str, Token, int]:
    """The next terminal, its token, and how many tokens it takes up."""
    if position == len(tokens):
        return "$END", tokens[-1], 0
    token = tokens[position]
    if token.kind == "SIGN":
        return keywords()[token.text], token, 1
    if token.kind != "WORD":
        return token.kind, token, 1
    for second in tokens[position + 1 : position + 2]:
        phrase = f"{token.text} {second.text}"
        if keywords().get(phrase) in open_to:
            return keywords()[phrase], Token("WORD", phrase, token.span.through(second.span)), 2
    terminal = keywords().get(token.text, "NAME")
    return terminal if terminal in open_to else "NAME", token, 1


def _possible(fed: list[Token], start: str) -> set[str]:
    """What could really have come next. Lark has reduced too far to tell once it has failed."""
    spelling = {name: text for text, name in keywords().items()}
    parsing = tables.parser().parse_interactive("", start=start)
    for token in fed:
        parsing.feed_token(lark.Token(token.kind, token.text))
    return {spelling.get(terminal, terminal) for terminal in parsing.accepts()}
