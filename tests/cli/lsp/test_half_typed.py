"""Bundled games, damaged as typing damages them."""

import random

import pytest

from cardrules.base import bundled
from cardrules.base.problems import Source
from cardrules.base.tree import walk
from cardrules.editing.reparsing import reparse
from cardrules.syntax.parser import parse
from sweeps import sweep

pytest.importorskip("pygls")
from lsprotocol.types import Position
from pygls.workspace import PositionCodec

from cardrules.editing import meanings
from cardrules.editing.completion import completions
from cardrules.editing.draft import Draft
from cardrules.editing.hover import described
from cardrules_cli.lsp.diagnostics import diagnostics
from cardrules_cli.lsp.outline import outline
from cardrules_cli.lsp.places import Places

SLIPS = [
    "",
    "",
    "\n",
    "\n)",
    " ",
    "(",
    "]",
    '"',
    "{",
    ".",
    "#",
    ":",
    "🂡",
    "\n\t",
    "1",
    "\x0c",
    "\\",
]
each_game = pytest.mark.parametrize("name", sweep())


def damaged(path, chance):
    text = path.read_text(encoding="utf-8")
    start = chance.randrange(len(text))
    end = chance.choice([start, start + 3, text.find("\n", start), len(text)])
    before = text[:start] + chance.choice(SLIPS)
    return before + text[end:], Position(before.count("\n"), len(before.rpartition("\n")[2]))


@each_game
def test_reusing_declarations_gives_just_what_parsing_does(name):
    chance = random.Random(name)
    for _ in range(2):
        source = Source(name, damaged(bundled.games()[name], chance)[0])
        reused, parsed = reparse(source), parse(source)
        assert reused == parsed
        assert [node.span for node in walk(reused[0])] == [node.span for node in walk(parsed[0])]


@each_game
def test_every_request_is_answered_with_places_inside_the_file(name):
    path, chance = bundled.games()[name].resolve(), random.Random(name)
    places, draft = Places(PositionCodec()), None
    for _ in range(3):
        text, position = damaged(path, chance)
        draft = Draft(path, {path: text}, draft)
        cursor = places.cursor(draft.source, position)
        labels = [item.label for item in completions(draft, cursor)]
        assert len(set(labels)) == len(labels)
        if found := meanings.under(draft, cursor):
            assert found[0].text == found[1].name and described(found[1])
        if origin := meanings.origin(draft, cursor):
            assert draft.path_of(origin.source).is_file()
        shown = [each for _, each in diagnostics(draft, places, places.range)]
        for each in (*shown, *outline(draft.tree, places)):
            assert each.range.start <= each.range.end
            assert each.range.end.line <= text.count("\n")
