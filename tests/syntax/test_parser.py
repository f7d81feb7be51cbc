from pathlib import Path

import pytest

from cardrules.base.problems import Source
from cardrules.base.tree import Node
from cardrules.syntax import parser_tables
from cardrules.syntax.parser import parse

DECLARATIONS = {
    "heading": 'language 1\ngame "A" extends "b.cardrules"\nuse duels\nplayers 2 to 4\nteams 2',
    "cards": (
        "deck standard where number above 6, 2 copies, 1 jokers\ncard a, b: number\n"
        "card size: M beats C\ncard high = number + 1\n"
        "meld run: 3 or more, same suit, consecutive high"
    ),
    "table": (
        'option n = -1, from -2 to 3, asked, "About {n}."\nrequire r: n above 0 else "No."\n'
        "zone row[3] per team: top seen by owner\n"
        "zone hand: hidden, sorted by lower n, starts full\n"
        "track t per player: one of [a, b]\nranking r: higher a then better b then first"
    ),
    "play": (
        'action a(c from my.hand, n from 1 to 3):\n    only if c is not x\n        else "No."\n'
        "    move c to bottom of stock\nchoice turn: a or b\nphase p(x):\n"
        "    turns from x until done:\n        choose turn\n    if a:\n        give 1\n"
        "    else if b:\n        stop\n    else:\n        let y = do q(1)\n"
        "ending e, after p or a:\n    when yes\n    winners []"
    ),
    "changes": (
        "replace define d = 1\nremove a from turn\nadd lower n to r\nbefore p:\n"
        "    deal all from stock to each hand starting with dealer"
    ),
    "texts": 'text cy:\n    hand "llaw"\n    "{n}" = "{n: 1=un|llawer}"',
    "example": 'example "x":\n    given t is 1\n    refused "a" because "b"\n    expect t in [1]',
}
MENDED = {
    "if count(stock) is at least 3:": "if count(stock) at least 3:",
    "if a greater than 3:": "if a above 3:",
    "if a >= 3:": "if a at least 3:",
    "if a = 3:": "if a is 3:",
    "if a is 3 then": "if a is 3:",
    "if a is 3": "if a is 3:",
    "if count stock is 0:": "if count(stock) is 0:",
    "while any(stock):": "repeat until not (any(stock)):",
    "for each player:": "each player:",
    "repeat 5:": "repeat 5 times:",
    "Move card to my.hand": "move card to my.hand",
    "move the card to my hand": "move card to my.hand",
    "move card from stock to spent": "move card to spent",
    "move card to the top of stock": "move card to stock",
    "move card to the bottom of stock": "move card to bottom of stock",
    "put card on spent": "move card to spent",
    "move card to dealer's hand": "move card to dealer.hand",
    "move card to spent.": "move card to spent",
    "move card spent": "move card to spent",
    "my.score += 2": "add 2 to my.score",
    "set score = 2": "set score to 2",
    "add 1 point to score": "add 1 to score",
    "set a to bset players by higher score": "set a to best players by higher score",
    "set a to best players by highest score": "set a to best players by higher score",
    "choose draw, take": "choose draw or take",
    "say Well played": 'say "Well played"',
    'show "AS 2S" too me': 'show "AS 2S" to me',
}


def tree(text):
    parsed, problems = parse(Source("test", text))
    assert problems == []
    return parsed.declarations


def drawn(node, depth=0):
    """A node on one line if it fits, or else with a line for each of its fields."""
    indent = "  " * depth
    if len(repr(node)) <= 80 or not isinstance(node, Node | tuple):
        return f"{indent}{node!r}\n"
    fields = (
        node if isinstance(node, tuple) else [getattr(node, n) for n in node.__match_args__[1:]]
    )
    return f"{indent}{type(node).__name__}\n" + "".join(drawn(each, depth + 1) for each in fields)


def test_the_grammar_has_no_conflicts():
    assert parser_tables.build(strict=True).rules


def test_the_shipped_tables_were_made_from_this_grammar():
    _, grammar = parser_tables.fingerprint().split(", ")
    assert f'{grammar}"' in Path(parser_tables.TABLES).read_text("utf-8")[:100]


@pytest.mark.parametrize("name", DECLARATIONS)
def test_the_tree(name, snapshot):
    assert "".join(map(drawn, tree(DECLARATIONS[name]))) == snapshot


@pytest.mark.parametrize(
    ("bare", "bracketed"),
    [
        ("1 - 2 - 3", "(1 - 2) - 3"),
        ("1 + 2 * -a.b", "1 + (2 * (-(a.b)))"),
        ("a or b and not c is d + 1", "a or (b and (not (c is (d + 1))))"),
        ("best a where b or c by higher d", "best (a where (b or c)) by higher d"),
        ("a if b else c if d else e", "a if b else (c if d else e)"),
    ],
)
def test_values_group_as_the_reference_says(bare, bracketed):
    assert tree(f"define x = {bare}") == tree(f"define x = {bracketed}")


def test_a_keyword_does_not_match_the_start_of_a_word():
    _, [problem] = parse(Source("test", "play:\n    move x today"))
    assert problem.line == 2


def test_a_span_counts_code_points_and_ends_at_the_last_token():
    [phase] = tree('phase p:\n    show "🂡" to sgôr  # note\n\n# more\n')
    assert phase.span[1:] == (1, 1, 2, 21)
    assert phase.body[0].to.span[1:] == (2, 17, 2, 21)


@pytest.mark.parametrize("written", MENDED)
def test_the_fix_gives_the_line_that_was_meant(written):
    body = "\n        stop" * MENDED[written].endswith(":")
    _, [problem] = parse(Source("test", f"play:\n    {written}{body}"))
    line, span = f"    {written}", problem.span
    assert span.line == 2
    mended = line[: span.column - 1] + problem.fix + line[span.end_column - 1 :]
    assert mended.strip() == MENDED[written]
