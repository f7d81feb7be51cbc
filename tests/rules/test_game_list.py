"""The table of games in the docs is true. Run this file as a script to rewrite it."""

import re
import statistics
from pathlib import Path

import pytest

import cardrules
from cardrules.base import bundled

PAGE = Path(__file__).parents[2] / "docs" / "games.md"
HEADING = "| Game | Title | Kind | Players | Lines |\n|---|---|---|---|---|\n"
PRINTED = "trumps", "brwydro", "gin"


def size(text):
    """Lines that are not blank, a comment, or part of a text, a tip or an example."""
    lines = [line for line in text.split("\n") if line.strip() and line.strip()[0] != "#"]
    counted, is_rule = 0, True
    for line in lines:
        if not line[0].isspace():
            is_rule = not line.startswith(("text ", "tip ", "example ", "examples:"))
        counted += is_rule
    return counted


def kind(path):
    by_folder = {"variants": "variant", "classics": "classic"}
    return by_folder.get(path.parent.name, "printed" if path.stem in PRINTED else "mode")


def sizes(*kinds):
    paths = [path for path in bundled.games().values() if kind(path) in kinds]
    return {path.stem: size(path.read_text("utf-8")) for path in paths}


def table():
    rows = []
    for group in ("printed", "variant", "mode", "classic"):
        for name, lines in sizes(group).items():
            text = bundled.games()[name].read_text("utf-8")
            title = re.search(r'(?m)^game "(.*?)"', text)[1]
            fewest, *more = cardrules.load(name).player_counts
            players = f"{fewest} to {more[-1]}" if more else fewest
            rows.append(f"| `{name}` | {title} | {group} | {players} | {lines} |\n")
    median = statistics.median(sizes("classic", "mode").values())
    return (
        f"{HEADING}{''.join(rows)}\nThe median of the classics and the modes is {median:g} lines.\n"
    )


def test_size_leaves_out_blanks_comments_texts_and_examples():
    text = (
        'players 2\n\n# Why.\ntext cy:\n    a "b"\nplay:\n    # Why.\n    stop\nexample "c":\n    d'
    )
    assert size(text) == 3


@pytest.mark.slow
def test_the_docs_list_every_game_with_its_players_and_size():
    assert PAGE.read_text("utf-8").endswith(table()), f"to mend the page, run: python {__file__}"


def test_the_classics_and_modes_are_short():
    assert statistics.median(sizes("classic", "mode").values()) <= 80


def test_a_variant_takes_fifteen_lines_at_most():
    assert [name for name, lines in sizes("variant").items() if lines > 15] == [
        "hollywood-gin",
        "tournament-gin",
    ]


@pytest.mark.parametrize("name", ["joker-gin", "corner-gin"])
def test_a_house_rule_for_melds_takes_five_lines_at_most(name):
    assert sizes("variant")[name] - len(["language", "game"]) <= 5


if __name__ == "__main__":
    prose = PAGE.read_text("utf-8").partition(HEADING)[0]
    PAGE.write_text(prose + table(), "utf-8")
