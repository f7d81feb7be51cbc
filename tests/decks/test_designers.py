"""Sheets as designers keep them. The files in `designers/` are invented, each in its own way."""

import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

import cardrules
from cardrules.api.sheets import sheet_rulebook
from cardrules.base.problems import Source
from cardrules.base.stores import Memory
from cardrules.decks.deck import Wanted
from cardrules_cli.main import cardrules as program
from sheets import read

FOLDER = Path(__file__).parent / "designers"
# For each sheet: its number of cards, the first card's name, and the role of each field with one.
EXPECTED = {
    "athletes.csv": (3, "Ada Quick", ""),
    "cars.csv": (2, "Comet", ""),
    "creature-duel.csv": (
        4,
        "Ash Hound",
        "number=numbering mana=cost card_type=type subtype=type rules_text=rules"
        " flavor_text=flavour designer_notes=notes",
    ),
    "deck-builder.csv": (
        8,
        "Ferry",
        "cost=cost primary_ability=rules ally_ability=rules scrap_ability=rules art_notes=notes",
    ),
    "events.tsv": (5, "Thaw", "description=rules status=notes"),
    "for-a-program.csv": (2, "Strike", "energy=cost kind=type text=rules text_cy=rules"),
    "levels.csv": (10, "Potion", "effect=rules"),
    "numbered-cards.csv": (10, "Red 1", ""),
    "party-prompts.csv": (3, "The worst thing to find in your…", "prompt=rules"),
    "resources.csv": (3, "Sawmill", "effect=rules effect_2=rules notes=notes"),
    "roles.csv": (9, "Baker", "what_you_do=rules"),
    "trading-cards.json": (
        3,
        "Reef Scout",
        "mana_cost=cost type_line=type oracle_text=rules keywords=keywords flavor_text=flavour",
    ),
    "typed-by-hand.txt": (2, "Nudge", "cost=cost text=rules"),
}


def printed(text, name="deck.csv"):
    return sheet_rulebook(name, Memory({name: text})).deck


def roles(deck):
    fields = sorted(deck.fields.values(), key=lambda field: field.column)
    return " ".join(f"{field.name}={field.role}" for field in fields if field.role)


def run(*arguments):
    return CliRunner().invoke(program, list(map(str, arguments)))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_designers_sheet_is_read_as_it_was_meant(name):
    deck = sheet_rulebook(str(FOLDER / name)).deck
    assert (len(deck.cards), deck.cards[0].names[""], roles(deck)) == EXPECTED[name]
    assert deck.is_for_calling == (name in ("athletes.csv", "cars.csv"))


@pytest.mark.parametrize(
    ("heading", "cells", "numbers"),
    [
        ("Rating", "9/10|1/10|6.5/10", [9, 1, 6.5]),
        ("Players", "1+|3+|2", [1, 3, 2]),
        ("Age", "unk|~12|c. 40|7*", [None, 12, 40, 7]),
        ("Weight", "190 kg|20 g|6 tonnes", [190, 0.02, 6000]),
        ("Weight (g)", "2 kg|20|1 lb|100+ kg", [2000, 20, 453.59237, 100_000]),
        ("Life", "2 years|6 months|1 year|9 years", [2, 0.5, 1, 9]),
        ("Lap", "1:30|0:59.5|1:00:00", [90, 59.5, 3600]),
        ("Walk (hours)", "1:30|2", [1.5, 2]),
        ("Height (cm)", "5'11|180", [180.34, 180]),
        ("Stars", "★★☆|★★★|☆☆☆", [2, 3, 0]),
        ("Fans", "900|1.2k|3 million", [900, 1200, 3_000_000]),
    ],
)
def test_a_cell_is_compared_rightly_and_shown_as_written(heading, cells, numbers):
    cells = cells.split("|")
    deck = read(f"Name,{heading}\n" + "".join(f"c{n},{cell}\n" for n, cell in enumerate(cells)))
    [field] = deck.fields.values()
    assert field.category and [card.values[field.name] for card in deck.cards] == numbers
    for card, cell in zip(deck.cards, cells, strict=True):
        number = f"{card.values[field.name]}"
        assert card.written.get(field.name) == cell or cell in (number, f"{number} {field.unit}")
    assert [note.code for note in deck.notes] == ["deck-guess"]


@pytest.mark.parametrize("cells", ["2/3|4/1|1/5", "3 kg|4 kg|5 m", "1-2|3|4", "1 // 2|3|4"])
def test_a_cell_that_could_mean_several_things_is_printed_but_not_played(cells):
    text = "Name,Size\n" + "".join(f"c{n},{x}\n" for n, x in enumerate(cells.split("|")))
    with pytest.raises(cardrules.RulesError):
        read(text)
    deck = printed(text)
    unit = deck.fields["size"].unit
    shown = [card.written.get("size") or f"{card.values['size']} {unit}" for card in deck.cards]
    assert [text.strip() for text in shown] == cells.split("|")


def test_a_column_of_ranges_gets_one_message_that_names_its_cells():
    text = 'Title\n\nName,About,Fame,Years\nAsh,"two\nlines",1,1970\n'
    text += "".join(f"c{n},,1,19{n} to 1999\n" for n in range(10, 67))
    with pytest.raises(cardrules.RulesError) as caught:
        read(text)
    [problem] = caught.value.problems
    assert "D5 is `1910 to 1999`, D6" in problem.message and "53 more" in problem.message
    assert "`(text)`" in problem.help


def test_a_declared_number_may_be_rough_and_a_declared_text_is_left_alone():
    span = Source("game.cardrules", "card").at()
    wanted = [Wanted("players", "number", (), span), Wanted("status", "text", (), span)]
    deck = read("Name,Players,Status\nLamp,3+,8/10", wanted=wanted)
    assert (deck.cards[0].values, roles(deck)) == ({"players": 3, "status": "8/10"}, "")


def test_a_second_row_of_headings_is_remarks():
    deck = read("name,speed,age,mass\n-,higher,lower,kg\nHare,9,3,2\nSnail,1,2,1")
    assert [(f.name, f.lower_wins, f.unit) for f in deck.fields.values()] == [
        ("age", True, ""),
        ("mass", False, "kg"),
        ("speed", False, ""),
    ]
    assert [deck.cell(card, "age")[0] for card in deck.cards] == ["C3", "C4"]


def test_a_repeated_id_is_a_card_of_its_own_with_a_warning():
    deck = read("id,name,a\nox,Ox,1\nOX,Yak,2\nox-2,Elk,3")
    assert [card.id for card in deck.cards] == ["ox", "OX-3", "ox-2"]
    assert [(note.severity, note.line) for note in deck.notes] == [("warning", 3)]


def test_lines_are_one_text():
    deck = read("- {name: Toad, hp: 9, line2: must drop a card., line1: Whoever beats it}", "a.yml")
    assert deck.cards[0].values == {"hp": 9, "text": "Whoever beats it must drop a card."}


def test_a_remark_overrules_each_guess():
    text = "Who (as name),Qty (as plain),Stock (as copies),Gold (as cost),Notes (as flavour),"
    deck = read(text + "Version (as notes)\nOx,5,2,300,Strong.,3")
    assert [card.id for card in deck.cards] == ["ox", "ox-2"] and deck.notes == ()
    assert roles(deck) == "gold=cost notes=flavour version=notes"
    assert deck.categories == ("gold", "qty")


@pytest.mark.parametrize("heading", ["Qty", "Duplication"])
def test_copies_never_become_the_score_of_a_deck_that_has_none(heading, tmp_path):
    (path := tmp_path / "roles.csv").write_text(f"Name,{heading},Text\nSeer,1,Look.\nHen,4,Sleep.")
    with pytest.raises(cardrules.RulesError) as caught:
        cardrules.load("trumps", deck=path)
    assert caught.value.problems[0].code == "unmet-requirement"
    assert json.loads(run("deck", path, "--json").stdout)["size"] == 5
    assert len(sheet_rulebook(str(path)).deck.cards) == 5


def test_no_sheet_is_refused_for_printing_by_what_is_in_a_cell():
    luck = random.Random(1)
    headings = ["Name", "id", "Qty", "Cost", "Text", "Speed (lower wins)", "Image", "#", "⚔", "Lap"]
    cells = [
        "",
        "",
        "1",
        "0",
        "7",
        "900",
        "1e99",
        "1 // 2",
        '"1,200"',
        "Total",
        "a b",
        "-",
        "♀",
    ]
    cells += ["x" * 2_100, "a\x1b[2J", "\u202e", "#REF!", "3 kg", "9:99", "o.png", "500 BC", "{x}"]
    for _ in range(150):
        top = luck.sample(headings, luck.randint(2, 5))
        rows = [["Ox", *luck.choices(cells, k=len(top) - 1)]]
        rows += [luck.choices(cells, k=len(top)) for _ in range(3)]
        deck = printed("\n".join(map(",".join, [top, *rows])))
        assert len({card.id.casefold() for card in deck.cards}) == len(deck.cards) > 0
        assert "\\x1b" not in repr(deck.cards)


def test_deck_counts_a_designers_cards_by_kind_and_cost():
    report = json.loads(run("deck", FOLDER / "deck-builder.csv", "--json").stdout)
    counts = {
        count["field"]: [(each["value"], each["cards"]) for each in count["values"]]
        for count in report["counts"]
    }
    assert counts == {
        "faction": [("Guild", 5), ("Raiders", 3)],
        "cost": [("1", 3), ("2", 3), ("4", 2)],
    }
    assert report["counts"][0]["values"][0]["mean_cost"] == (3 * 1 + 2 * 4) / 5
    text = run("deck", FOLDER / "deck-builder.csv").stdout
    assert "By Cost" in text and "best call" not in text and report["findings"] == []


@pytest.mark.parametrize(
    "command",
    [
        "check GAME",
        "test GAME",
        "explain GAME",
        "play GAME --players random,random --json",
        "simulate GAME --players random,random --games 2 --jobs 1",
        "compare GAME --vary round_limit=1,2 --players random,random --games 2 --jobs 1",
        "deck cards.csv",
    ],
)
def test_every_command_tells_its_guess_once(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cards.csv").write_text("Name,Duplication,Speed\nOx,2,1\nYak,1,2\n")
    rules = 'language 1\ngame "Mine" extends trumps\nreplace deck "cards.csv"\n'
    Path("mine.cardrules").write_text(rules + "replace option round_limit = 3\n")
    result = run(*command.replace("GAME", "mine.cardrules").split())
    assert result.output.count("is taken as the number of copies") == 1, result.output
