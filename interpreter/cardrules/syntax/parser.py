"""Feeds tokens to Lark, telling keywords from names by what may come next."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from functools import cache
from typing import TYPE_CHECKING

import lark

from cardrules.base import limits
from cardrules.base.problems import Label, Problem, RulesError, Source
from cardrules.base.tree import Placed
from cardrules.syntax import nodes, parser_tables
from cardrules.syntax.building import Builder
from cardrules.syntax.mistakes import unexpected
from cardrules.syntax.tokens import LAYOUT, Line, Token, cell_lines, declarations, laid_out, scan

if TYPE_CHECKING:
    from lark.parsers.lalr_interactive_parser import InteractiveParser

# Looking past a mistake means reading its declaration again, and guessing at a cure costs more.
_MISTAKES_IN_A_DECLARATION = 5
_LINES_READ_AGAIN = 300
_GUESSES_IN_A_FILE = 20
# Keywords that came later to places where a name can stand. Each is a name wherever it can be read
# as one, so that no older file changes its meaning.
_NAMES_FIRST = ("chose", "with", "of", "starts", "ends", "spares")


def parse(source: Source) -> tuple[nodes.RuleFile, list[Problem]]:
    """The declarations that can be read, and the problems of those that cannot."""
    read: list[nodes.Declaration] = []
    problems: list[Problem] = []
    unread: set[str] = set()
    for lines, stray in _with_strays(declarations(source)):
        guess = len(problems) < _GUESSES_IN_A_FILE
        try:
            read.append(_declaration(lines, guess, cut_short=stray))
        except RulesError as error:
            problems += _all_mistakes(lines, error.problems[0], guess)
            unread.update(_declared(lines, error.problems[0]))
            if len(problems) >= limits.PROBLEMS:
                break
    return nodes.RuleFile(source.at(), tuple(read), frozenset(unread)), problems


def parse_cell(source: Source) -> nodes.Cell | None:
    """A card's effects as a sheet holds them; None if there are none. Raises `RulesError`."""
    lines = cell_lines(source)
    if not lines:
        return None
    cell = _parse(list(laid_out(lines)), "cell", True)
    assert isinstance(cell, nodes.Cell)
    return cell


@cache
def keywords() -> dict[str, str]:
    """Every keyword and sign, with Lark's name for it."""
    return {terminal.pattern.value: terminal.name for terminal in parser_tables.parser().terminals}


def expected(tokens: list[Token]) -> set[str]:
    """What may follow the start of a declaration. Nothing can, if that start is already wrong."""
    parsing = _parsing("declaration")
    return _open_to(parsing) if _takes(parsing, tokens) else set()


@cache
def _openers(*before: str) -> set[str]:
    """The words that can start a line after these."""
    span = Source("", "").at()
    return expected([Token(word if word in LAYOUT else "WORD", word, span) for word in before])


def _with_strays(groups: list[list[Line]]) -> Iterator[tuple[list[Line], Line | None]]:
    """Each declaration, with the first line of its block that has slipped to the margin."""
    position = 0
    while position < len(groups):
        lines, strays = groups[position], 0
        position += 1
        has_block = any(line.tokens[-1].text == ":" for line in lines)
        while has_block and position < len(groups) and _is_stray(groups[position], lines):
            position, strays = position + 1, strays + 1
        yield lines, groups[position - strays][0] if strays else None


def _is_stray(lines: list[Line], above: list[Line]) -> bool:
    word = lines[0].tokens[0]
    # At the margin, `when` opens a card's effect. Otherwise it has slipped out of an ending.
    words = (token.text for line in lines for token in line.tokens)
    if word.text in _openers() and (word.text != "when" or "played" in words):
        return False
    # Below an empty line, it is more likely a declaration that starts wrongly.
    is_next = bool(word.span.source.lines[word.span.line - 2].strip())
    inside = _openers("play", ":", "NEWLINE", "INDENT") | {"else", "given", "moves", "expect"}
    is_entry = above[0].tokens[0].text in ("text", "example", "table", "face")
    return is_next and (word.text in inside or is_entry)


def _declaration(
    lines: list[Line], guess: bool, cut_short: Line | None = None
) -> nodes.Declaration:
    """A mistake in the words is told before a later one in the layout, which it may have caused."""
    tokens: list[Token] = []
    try:
        # What is taken before a refusal stays in the list.
        tokens.extend(laid_out(lines))
        if cut_short:
            while tokens[-1].kind == "DEDENT":
                tokens.pop()
            raise RulesError([_unindented(cut_short, lines[0])])
    except RulesError:
        _feed(tokens, "declaration", guess)
        raise
    declaration = _parse(tokens, "declaration", guess)
    assert isinstance(declaration, nodes.Declaration)
    return declaration


def _unindented(line: Line, heading: Line) -> Problem:
    message = "this line belongs in a block, but it is at the left margin"
    label = Label(heading.tokens[0].span.through(heading.tokens[-1].span), "the block above")
    advice = "indent it: put four spaces before it for each block that it is in"
    return Problem("bad-indent", message, line.tokens[0].span, advice, labels=(label,))


def _all_mistakes(lines: list[Line], first: Problem, guess: bool) -> list[Problem]:
    """Puts a harmless line in place of each bad one, to see what else is wrong."""
    problems = [first]
    if len(lines) > _LINES_READ_AGAIN:
        return problems
    while len(problems) < _MISTAKES_IN_A_DECLARATION and (lines := _patched(lines, problems[-1])):
        try:
            _declaration(lines, guess)
            break
        except RulesError as error:
            if error.problems[0].line <= problems[-1].line:
                break
            problems += error.problems
    return problems


def _patched(lines: list[Line], problem: Problem) -> list[Line]:
    """Nothing, unless the bad line plainly stands by itself inside a block."""
    at = next((n for n, line in enumerate(lines) if line.tokens[0].span.line == problem.line), 0)
    if not at or at == len(lines) - 1 or problem.code in ("bad-indent", "limit"):
        return []
    above, (indent, tokens), below = lines[at - 1 : at + 2]
    opens = tokens[-1].text == ":"
    if (above.indent < indent) != (above.tokens[-1].text == ":") or (
        below.indent > indent
    ) != opens:
        return []
    harmless = {"text": 'a "b"', "example": "expect yes"}.get(lines[0].tokens[0].text, "stop")
    if opens:
        harmless = "else if yes:" if tokens[0].text in ("else", "elif") else "if yes:"
    stand_ins = [token._replace(span=tokens[0].span) for token in scan(Source("", harmless), 1)]
    return [*lines[:at], Line(indent, stand_ins), *lines[at + 1 :]]


def _declared(lines: list[Line], problem: Problem) -> Iterator[str]:
    """The words that a broken declaration may have been meant to declare."""
    for line in lines:
        slipped = problem.code == "bad-indent" and line.tokens[0].text in _openers()
        if line is lines[0] or slipped:
            yield from (token.text for token in line.tokens)
    yield from (token.text for token in scan(Source("", problem.fix or ""), 1))


def _parsing(start: str) -> InteractiveParser:
    return parser_tables.parser().parse_interactive("", start=start)


def _parse(tokens: list[Token], start: str, guess: bool) -> Placed:
    parsing, fed = _feed(tokens, start, guess)
    try:
        tree = parsing.feed_token(lark.Token("$END", ""))
    except lark.UnexpectedToken:
        raise RulesError([_mistake(tokens, len(tokens), start, guess)]) from None
    return Builder(fed, lambda inside: _parse(inside, "placeholder", False)).build(tree)


def _feed(tokens: list[Token], start: str, guess: bool) -> tuple[InteractiveParser, list[Token]]:
    parsing = _parsing(start)
    fed: list[Token] = []
    position = 0
    while position < len(tokens):
        terminal, token, taken = _classify(tokens, position, parsing)
        try:
            parsing.feed_token(lark.Token(terminal, token.text, len(fed)))
        except lark.UnexpectedToken:
            raise RulesError([_mistake(tokens, position, start, guess)]) from None
        fed.append(Token(terminal, token.text, token.span))
        position += taken
    return parsing, fed


def _classify(
    tokens: list[Token], position: int, parsing: InteractiveParser
) -> tuple[str, Token, int]:
    """The next terminal, its token, and how many tokens it takes up."""
    token = tokens[position]
    if token.kind == "SIGN":
        return keywords()[token.text], token, 1
    if token.kind != "WORD":
        return token.kind, token, 1
    open_to = parsing.choices()
    if token.text in _NAMES_FIRST and "NAME" in open_to:
        as_name = [token._replace(kind="NAME"), *tokens[position + 1 : position + 2]]
        if _takes(_trial(parsing), as_name):
            return "NAME", token, 1
    for second in tokens[position + 1 : position + 2]:
        phrase = f"{token.text} {second.text}"
        if keywords().get(phrase) in open_to:
            return keywords()[phrase], Token("WORD", phrase, token.span.through(second.span)), 2
    terminal = keywords().get(token.text, "NAME")
    return terminal if terminal in open_to else "NAME", token, 1


def _trial(parsing: InteractiveParser) -> InteractiveParser:
    """A copy that builds no tree: Lark would add to lists that the two of them share."""
    trial: InteractiveParser = parsing.copy(deepcopy_values=False)
    trial.parser_state.parse_conf = copy(trial.parser_state.parse_conf)
    trial.parser_state.parse_conf.callbacks = {}
    return trial


def _takes(parsing: InteractiveParser, tokens: list[Token]) -> bool:
    position = 0
    while position < len(tokens):
        terminal, token, taken = _classify(tokens, position, parsing)
        try:
            parsing.feed_token(lark.Token(terminal, token.text))
        except lark.UnexpectedToken:
            return False
        position += taken
    return True


def _open_to(parsing: InteractiveParser) -> set[str]:
    spelling = {name: text for text, name in keywords().items()}
    return {spelling.get(terminal, terminal) for terminal in parsing.accepts()}


def _mistake(tokens: list[Token], position: int, start: str, guess: bool) -> Problem:
    """Parses again up to the mistake, since a failed Lark parser has lost what it expected."""
    first = next((n + 1 for n in reversed(range(position)) if tokens[n].kind in LAYOUT), 0)
    last = next((n for n in range(position, len(tokens)) if tokens[n].kind in LAYOUT), position)
    line_start = _parsing(start)
    _takes(line_start, tokens[:first])
    parsing = line_start.copy(deepcopy_values=False)
    _takes(parsing, tokens[first:position])
    possible = _open_to(parsing)
    problem = unexpected(tokens, position, possible)
    line = [token for token in tokens[first:last] if token.span.line == tokens[first].span.line]
    if not (guess and line and last < len(tokens)) or problem.code != "syntax" or problem.fix:
        return problem
    if problem.line != line[0].span.line:
        return problem

    def parses(words: list[Token]) -> bool:
        # Under a `:`, the lines that seemed to carry this one on become its block.
        rest = (
            tokens[last : last + 1]
            if words[-1].text == ":"
            else tokens[first + len(line) : last + 1]
        )
        return _takes(line_start.copy(deepcopy_values=False), words + rest)

    from cardrules.syntax.mending import mended

    return mended(problem, line, possible, keywords(), parses)
