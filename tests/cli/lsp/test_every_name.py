"""Every name that a correct file uses can be completed, described and traced to its source."""

from pathlib import Path

import pytest

from cardrules.base import bundled
from cardrules.base.tree import walk
from cardrules.syntax import nodes
from cardrules.syntax.tokens import scan

pytest.importorskip("pygls")

from pygls.workspace import PositionCodec

from cardrules.editing import meanings
from cardrules.editing.completion import completions
from cardrules.editing.draft import Draft
from cardrules_cli.lsp.outline import outline
from cardrules_cli.lsp.places import Places

LANGUAGE = sorted((Path(__file__).parents[2] / "language").glob("*.cardrules"))
GAMES = [*bundled.games().values(), *bundled.libraries().values()]


def declaring(node):
    """The names in this node that are not, or no longer, those of anything else."""
    match node:
        case nodes.Words():
            return node.words
        case nodes.ListedCard():
            return [node.name, *walk(*node.values)]
        case nodes.Roll(target=nodes.Name()):
            return [node.target]
        case nodes.Part() | nodes.Pick() | nodes.Let() | nodes.For() | nodes.EachOf():
            return [node.name, *getattr(node, "parameters", ())]
        case nodes.Addition():
            return [key.value for key in node.keys if key.direction == "named"]
        case nodes.ExampleCard():
            return [node.id]
        case nodes.Translation():
            # Its gaps are copied from the original.
            return walk(node)
        case nodes.Remove(holder=None):
            return [node.name]
        case nodes.Create():
            return [node.card]
        case nodes.Texts():
            return [node.language]
    return []


def uses(draft):
    """The first use of each name after each word."""
    everything = list(walk(draft.tree))
    new = {name.span for node in everything for name in declaring(node)}
    found = {}
    for node in everything:
        if isinstance(node, nodes.Name) and node.span not in new:
            line, column = node.span.line, node.span.column
            words = [each.text for each in scan(draft.source, line) if each.span.column < column]
            found.setdefault((*words[:1], *words[-1:], node.text), node)
    return found.values()


def gaps(path):
    draft = Draft(path.resolve(), {}, None)
    for name in uses(draft):
        span = name.span
        cursor, line = draft.source.at(span.line, span.column, 0), draft.source.lines[span.line - 1]
        offered = {item.label: item for item in completions(draft, cursor)}
        item = offered.get(name.text)
        if item is None:
            yield f"{name.text} is not offered in: {line.strip()}"
        elif item.detail:
            found = meanings.under(draft, cursor)
            if not found or found[1].name != name.text:
                yield f"{name.text} is not described in: {line.strip()}"
            elif found[1].declared and not meanings.origin(draft, cursor):
                yield f"{name.text} has no definition in: {line.strip()}"


@pytest.mark.parametrize("path", LANGUAGE, ids=lambda path: path.stem)
def test_in_the_tests_of_the_language(path):
    assert list(gaps(path)) == []


@pytest.mark.slow
@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_in_the_bundled_games(path):
    assert list(gaps(path)) == []


def test_a_name_that_hides_its_bases_is_described_as_this_file_means_it(tmp_path):
    path = tmp_path / "house.cardrules"
    path.write_text('language 1\ngame "H" extends gin\ndefine dealer = yes\ndefine b = dealer\n')
    draft = Draft(path, {}, None)
    cursor = draft.source.at(4, 12, 0)
    [item] = [each for each in completions(draft, cursor) if each.label == "dealer"]
    assert item.detail == "define: yes or no"
    assert meanings.origin(draft, cursor)[:2] == (draft.source, 3)


def test_the_outline_has_effects_tips_and_what_examples_share(tmp_path):
    path = tmp_path / "new.cardrules"
    path.write_text(
        "deck:\n    2 Coin\nwhen Coin is played:\n    stop\n"
        'tip play "Low."\nexamples:\n    players 2\n'
    )
    symbols = outline(Draft(path, {}, None).tree, Places(PositionCodec()))
    assert [each.name for each in symbols] == ["deck", "when Coin", "tip play", "examples"]
