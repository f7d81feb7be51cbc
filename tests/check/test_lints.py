"""Each case is a few lines of rules. Each line that must be reported ends in `# CODE`."""

import re
from pathlib import Path
from textwrap import dedent

import pytest

from cardrules.check.game import check
from cardrules.check.lints import lints
from cardrules.loading.files import Files

RULES = Path(__file__).parents[2] / "rules"
TABLE = """\
language 1
game "Slips"
players 2 to 6
deck standard
zone stock: hidden, starts full
"""
ENDS = "ending over:\n    winners []\n"

CASES = {
    "unused parts": """
        option spare = 3  # unused
        zone attic: hidden  # unused
        track shown = 0
        track never = 0  # unused
        define half = whole / 2  # unused
        define whole = 4  # unused
        define for_tests = 4
        ranking order: higher number  # unused
        meld pair: 2, same rank  # unused
        action rest  # unused
        phase aside:  # unused
            say "Aside."
        ending aside_over, after aside:  # unused
            winners []
        play:
            set shown to 1
        example "four":
            expect for_tests is 4
    """,
    "a trigger that comes after its card has left play": """
        zone board: seen by all
        effects work in board
        phase destroy(target):
            move target to stock
        effects of A:
            when destroy starts if target is this:
                say "In time."
            when destroy if target is this:  # unused
                say "Too late."
        play:
            move stock to board
            as seat(1):
                do destroy(top(board))
    """,
    "unused lets": """
        play:
            let read = 1
            let idle = read  # unused
            let written = 0  # unused
            set written to 2
            as seat(1):
                say "Nobody is named."
    """,
    "after give and stop": """
        play:
            do one
            say "Back."
        phase one:
            turns from seat(1) until count(stock) is 0:
                stop
            if count(stock) is 1:
                stop
            else:
                stop
            say "Never."  # unreachable
            say "Told once only."
        after one:
            say "Still run."
    """,
    "after an endless repeat": """
        action pass
        play:
            repeat:
                as seat(1):
                    choose pass
            say "Never."  # unreachable
        ending passed, after pass:
            winners []
    """,
    "an ending behind one that always holds": """
        play:
            say "Hello."
        ending always:
            winners []
        ending second:  # unreachable
            winners []
    """,
    "no ending at all": """
        play:  # no-ending
            say "Hello."
        # ending: none
    """,
    "an ending that play never runs out to": """
        action pass
        play:  # no-ending
            repeat:
                each player:
                    choose pass
    """,
    "cards that can be level": """
        card height = 14 if rank is A else number
        zone table per player: seen by all
        play:
            move the(best stock by higher height) to seat(1).table  # unsettled-tie
            move the(best stock by higher height then first) to seat(1).table
            move the(best (stock where suit is hearts) by higher number) to seat(1).table
            say "{the(best players by higher top(table).number)}"  # unsettled-tie
            if count(best players by lower top(table).number) is 1:
                say "{the(best players by lower top(table).number)}"
    """,
    "keys that no two cards share": """
        card order = number + (13 if suit is hearts else 26 if suit is clubs else 0)
        zone table: seen by all
        play:
            move the(best stock by higher order) to table
    """,
    "too few cards": """
        option hand_size = 9
        zone hand per player: seen by owner
        play:
            deal 8 from stock to each hand
            deal hand_size from stock to each hand  # empty-zone
            if count(players) is 2:
                deal 10 from stock to each hand
    """,
}


def program_of(tmp_path, text):
    (tmp_path / "game.cardrules").write_text(text)
    files = Files()
    program, problems = check(files.given(tmp_path / "game.cardrules", "game"), files, None, True)
    assert problems == []
    return program


def whole(name):
    case = dedent(CASES[name])
    return TABLE + case + ("" if re.search("ending (passed|always)|ending: none", case) else ENDS)


@pytest.mark.parametrize("name", CASES)
def test_just_the_marked_lines_are_reported(tmp_path, name):
    marked = [
        (number, found[1])
        for number, line in enumerate(whole(name).split("\n"), 1)
        if (found := re.search(r"# ([a-z-]+)$", line))
    ]
    problems = lints(program_of(tmp_path, whole(name)))
    assert sorted((each.line, each.code) for each in problems) == marked
    for each in problems:
        assert each.severity == ("error" if each.code in ("no-ending", "empty-zone") else "warning")


def test_a_short_deal_names_the_smallest_table_that_fails_with_the_options_in_force(tmp_path):
    program = program_of(tmp_path, whole("too few cards"))
    assert "with 6 playing, this deals 54 cards" in lints(program)[0].message
    assert "with 5 playing, this deals 55 cards" in lints(program, {"hand_size": 11})[0].message
    assert lints(program, {"hand_size": 1}) == []


def test_a_variant_may_stop_using_parts_of_its_base(tmp_path):
    text = 'language 1\ngame "No Limit" extends gin\nreplace define limit = 0\n'
    assert lints(program_of(tmp_path, text)) == []


def test_a_track_with_the_name_of_its_bases_option_is_noted(tmp_path):
    text = 'language 1\ngame "Rising" extends gin\ntrack gin_bonus = 25\n'
    [note] = lints(program_of(tmp_path, text + "after discard:\n    add 1 to gin_bonus\n"))
    assert (note.code, note.severity, note.line) == ("duplicate-name", "note", 3)


@pytest.mark.parametrize(
    ("copies", "test", "warnings"),
    [(2, 'card is "QS"', 1), (1, 'card is "QS"', 0), (2, 'card in "QS QS-2"', 0)],
)
def test_a_test_for_one_of_two_copies_is_a_warning(tmp_path, copies, test, warnings):
    text = 'language 1\ngame "Two" extends crazy_eights\n'
    text += (
        f'replace deck standard, {copies} copies\nafter play:\n    if {test}:\n        say "!"\n'
    )
    assert [each.line for each in lints(program_of(tmp_path, text))] == [5] * warnings


def test_a_library_uses_none_of_its_parts(tmp_path):
    assert lints(program_of(tmp_path, 'language 1\nlibrary "Sums"\ndefine two = 2\n')) == []


@pytest.mark.parametrize("path", sorted(RULES.rglob("*.cardrules")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_no_bundled_file_has_a_slip(path):
    files = Files()
    assert lints(check(files.given(path, "game"), files, None, True)[0]) == []


def test_slips_in_a_sheet_of_effects(tmp_path):
    (tmp_path / "cards.csv").write_text(
        "Name,Attack,Text,Effect\nImp,1,Draw a card.,\nElf,1,Gain {atack} life.,stop\n"
    )
    rules = TABLE.replace("standard", '"cards.csv"') + "card effect: effects\ndefine spare = 1\n"
    play = "play:\n    as seat(1):\n        shuffle stock\n"
    found = lints(program_of(tmp_path, rules + play + ENDS))
    assert sorted((each.severity, each.message) for each in found) == [
        ("note", "no rule and no card uses the define `spare` yet"),
        ("warning", "cell C2 (Imp) has rules text, but the card has no effect"),
        ("warning", "cell C3 (Elf) shows `{atack}`, but there is no such column"),
        ("warning", "no rule carries out these lines"),
    ]
