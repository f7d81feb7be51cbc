"""Sheets as people keep them: what is guessed, how a guess is overruled, and what never is."""

import json
import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import cardrules
import sheets
from cardrules.analysis.review import review
from cardrules.api.match import state_of
from cardrules.base.problems import RulesError, Source
from cardrules.decks.deck import Wanted
from cardrules.decks.guessing import fixed, reading_with
from cardrules.decks.reading import read_deck

UNGUESSED = reading_with(fixed.take_only_text_as_names, may_be_spaced=False)
OTTER, HERON = ("otter", {"speed": 9}), ("heron", {"speed": 4})
# For each kind of sheet: its text, then each card's id and scores.
SHEETS = {
    "quantities": (
        "Name,Qty,Speed\nOtter,2,9\nHeron,,4\nEel,0,1",
        [OTTER, ("otter-2", {"speed": 9}), HERON],
    ),
    "quantities in Welsh": ("Enw,Nifer,Speed\nOtter,x2,9", [OTTER, ("otter-2", {"speed": 9})]),
    "a copy's id is taken": (
        "Name,Copies,Speed\nOtter,2,9\nOtter 2,1,4",
        [OTTER, ("otter-3", {"speed": 9}), ("otter-2", {"speed": 4})],
    ),
    "row numbers": ("#,Name,Speed\n1,Otter,9\n7,Heron,4", [OTTER, HERON]),
    "row numbers in words": ("Card No.,Name,Speed\n1,Otter,9\n2,Heron,4", [OTTER, HERON]),
    "row numbers with no heading": (",Name,Speed\n0,Otter,9\n1,Heron,4", [OTTER, HERON]),
    "row numbers with a point": ("No,Name,Speed\n1.0,Otter,9\n2.0,Heron,4", [OTTER, HERON]),
    "copied from a chat": ("```csv\n#,Animal,Speed\n1,Otter,9\n2,Heron,4\n```", [OTTER, HERON]),
    "names by heading": ("Home,Title,Speed\nHolt,Otter,9\nNest,Heron,4", [OTTER, HERON]),
    "names by place": ("Animal,Speed,Home\nOtter,9,Holt\nHeron,4,Nest", [OTTER, HERON]),
    "names after a code": ("Code,Animal,Speed\nOT,Otter,9\nHE,Heron,4", [OTTER, HERON]),
    "names after pictures": ("Art,Animal,Speed\no.png,Otter,9\nh.png,Heron,4", [OTTER, HERON]),
    "no score": (
        "Name,Speed\nOtter,9\nA,\nB,-\nC,N/A",
        [OTTER, *((id, {"speed": None}) for id in "abc")],
    ),
    "years": (
        'Name,Built\nA,1820\nB,500 BC\nC,AD 43\nD,"c. 10,000 BCE"',
        [(id, {"built": year}) for id, year in zip("abcd", [1820, -500, 43, -10000], strict=True)],
    ),
    "symbols": (
        "Name,Speed\nWisp♀,9\nWisp♂,4\nWisp,1",
        [("wisp-female", {"speed": 9}), ("wisp-male", {"speed": 4}), ("wisp", {"speed": 1})],
    ),
    "accents": ("Name,Speed\nSian,9\nSiân,4", [("sian", {"speed": 9}), ("sian-2", {"speed": 4})]),
    "a repeated row": (
        "#,Animal,Speed\n1,Otter,9\n2,Heron,4\n3,Otter,9",
        [OTTER, HERON, ("otter-2", {"speed": 9})],
    ),
    "spaces": ("Animal Speed\nOtter 9\nGrey Heron 4", [OTTER, ("grey-heron", {"speed": 4})]),
    "spaces in columns": (
        "River life\n\nAnimal       Top speed (km/h)\nOtter        9,5\nApollo 11    4",
        [("otter", {"top_speed": 9.5}), ("apollo-11", {"top_speed": 4})],
    ),
    "a list of scores": (
        '[{"name": "Otter", "kinds": ["a", "b"], "stats": [{"name": "speed", "value": 9}]}]',
        [OTTER],
    ),
    "a group of scores": (
        '{"animals": [{"name": "Otter", "stats": {"speed": 9, "value": 2}, "tail": {"span": 3}}]}',
        [("otter", {"speed": 9, "tail_span": 3, "value": 2})],
    ),
    "a score with its unit": ('[{"name": "Otter", "speed": {"value": 9, "unit": "mph"}}]', [OTTER]),
}


def read(text, wanted=()):
    return sheets.read(text, "deck.txt", wanted)


def scores(deck):
    return [(card.id, {name: card.values[name] for name in deck.categories}) for card in deck.cards]


def declared(name, kind="number"):
    return [Wanted(name, kind, (), Source("game.cardrules", "card").at())]


@pytest.mark.parametrize(("text", "cards"), SHEETS.values(), ids=SHEETS)
def test_a_sheet_is_read_as_it_is_and_the_guess_is_told(text, cards):
    deck = read(text)
    assert scores(deck) == cards
    told = [note for note in deck.notes if note.code != "deck-picture"]
    assert {(note.code, note.severity) for note in told} == {("deck-guess", "note")}


@pytest.mark.parametrize(
    "text",
    [
        "Name,Count\nA,1200\nB,3",
        "Name,Number\nA,4\nB,9",
        "Name,Amount (g)\nA,4\nB,9",
        "Name,Time (min)\nA,4\nB,9",
        "Name,Engine\nA,500 cc\nB,900 cc",
        "Name,# of legs\nA,1\nB,2",
        "Name,Qty (higher wins)\nA,2\nB,3",
        "Name,# (higher wins)\nA,1\nB,2",
        "Name,Tide (low; higher wins)\nA,1\nB,2",
        "fields: {qty: {category: true}}\ncards: [{name: A, qty: 2}, {name: B, qty: 3}]",
    ],
)
def test_a_score_stays_a_score(text):
    deck = read(text)
    (field,) = deck.fields.values()
    assert (len(deck.cards), field.category, field.lower_wins, deck.notes) == (2, True, False, ())


@pytest.mark.parametrize("heading", ["Mass (kg, low)", "Mass (kg) ↓", "↓ Mass [kg]", "Mass (kg ⬇️)"])
def test_a_hint_makes_the_lowest_win(heading):
    deck = read(f"Name;{heading}\nA;1")
    field = deck.fields["mass"]
    assert (field.lower_wins, field.unit, field.labels) == (True, "kg", {"": "Mass"})
    assert "`(higher wins)`" in deck.notes[0].help


def test_a_year_is_shown_as_written():
    deck = read(SHEETS["years"][0])
    assert [deck.written("built", year) for year in (1820, -500, 43)] == [None, "500 BC", "AD 43"]


def test_null_is_a_blank_in_json():
    text = json.dumps([{"name": "null", "about": None, "speed": 1}, {"name": "B", "speed": None}])
    first, second = sheets.read(text, "deck.json").cards
    assert (first.id, first.about, second.values) == ("null", {}, {"speed": None})


def test_ids_leave_room_for_names():
    assert read("ID,Title,Speed\n7,Otter,9").cards[0].names == {"": "Otter"}


def test_a_footnote_does_not_pass_for_a_card_in_silence():
    notes = read("Name,Speed,Size\nOtter,9,3\nFrom a book,,").notes
    assert [note.line for note in notes if note.severity == "warning"] == [3]


def test_a_field_of_the_rules_is_never_guessed_at():
    deck = read("Name,Qty (low)\nOtter,3", declared("qty"))
    assert (scores(deck), deck.fields["qty"].lower_wins) == ([("otter", {"qty": 3})], False)
    assert "not guessed at" in deck.notes[0].message
    assert read("Name,Image\nOtter,o.png", declared("image", "text")).cards[0].picture == ""
    for cell in ("", "n/a", "500 BC"):
        with pytest.raises(RulesError):
            read(f"Name,Speed\nOtter,9\nHeron,4\nEel,{cell}", declared("speed"))


@pytest.mark.parametrize("quantity", ["1.5", "2000000"])
def test_a_deck_that_loads_only_without_guesses_still_loads(quantity):
    deck = read(f"Name,Qty\nOtter,{quantity}")
    assert scores(deck) == [("otter", {"qty": float(quantity)})]
    assert [note.severity for note in deck.notes] == ["warning"]


def test_any_sheet_is_refused_or_read_and_no_guess_is_silent():
    chance, guessed = random.Random(1), 0
    headings = ["Animal", "Title", "id", "#", "Qty", "Speed", "Mass ↓", "Image", "Year", ""]
    kinds = [
        "1 2 3 0",
        "1.5 7 12kg",
        "Ox Yak Elk Emu Ant Bee Cod Eel Ox! ♀",
        "a.png b.jpg",
        "500BC 1066",
        "- n/a 3 4",
    ]
    for _ in range(1_000):
        top = [chance.choice(["Name", "Animal"]), *chance.sample(headings, chance.randint(0, 3))]
        columns = [kinds[2], *chance.choices(kinds, k=len(top) - 1)]
        rows = [[chance.choice(cells.split()) for cells in columns] for _ in range(3)]
        text = "\n".join(map(chance.choice(",;\t ").join, [top, *rows]))
        with suppress(RulesError):
            deck = read(text)
            if deck != replace(
                read_deck(Source("deck.txt", text), [], UNGUESSED), folder=deck.folder
            ):
                guessed += 1
                assert deck.notes
    assert guessed > 20


@pytest.mark.parametrize("has_libyaml", [True, False])
def test_both_yaml_parsers_take_the_same_text(has_libyaml, monkeypatch):
    if not has_libyaml:
        monkeypatch.delattr(yaml, "CBaseLoader", raising=False)
    texts = {
        "Who?": "cards: [{name: Who?, a: 1}]",
        "Ox": "cards:\n- name:\tOx",
        "A 🐉": json.dumps([{"name": "A 🐉"}], indent="\t"),
    }
    assert [read(text).cards[0].names[""] for text in texts.values()] == list(texts)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cards.csv").write_text("#,Name,Qty,Speed (low)\n1,Otter,3,9\n2,Heron,1,4\n", "utf-8")


def played(match):
    while match.legal_moves():
        match.apply(match.legal_moves()[0])
    return match


@pytest.mark.parametrize("text", [text for text, _ in SHEETS.values()], ids=SHEETS)
def test_every_sheet_plays_and_is_restored(text, folder):
    # Two players need two cards.
    if len(read(text).cards) > 1:
        Path("deck.txt").write_text(text, "utf-8")
        match = played(cardrules.load("trumps", {"round_limit": 20}, "deck.txt").start(seed=1))
        Path("deck.txt").unlink()
        assert cardrules.restore(match.record()).reveal() == match.reveal()


@pytest.mark.parametrize(("heading", "severity"), [("Count", "warning"), ("Copies", "note")])
def test_leaving_a_card_out_on_a_weak_guess_is_a_warning(heading, severity):
    [note] = read(f"Name,{heading}\nOtter,12\nHare,0").notes
    assert note.severity == severity and "leaving out 1" in note.message


@pytest.mark.parametrize("named", ["Spy", '"Spy"', '"spy"'])
def test_an_effect_is_of_every_copy_of_the_card_that_it_names(folder, named):
    Path("cast.csv").write_text("Name,Qty\nSpy,3\nCook,2\n")
    Path("cast.cardrules").write_text(
        'language 1\ngame "Cast"\nplayers 1\ndeck "cast.csv"\ntrack spies = 0\n'
        "zone stock: hidden, starts full\n"
        f"when {named} is played:\n    add 1 to spies\n"
        "play:\n    for each_card in deck:\n        carry out each_card\n"
        "ending over:\n    winners []\nscores spies\n"
    )
    assert cardrules.load("cast.cardrules").start().scores == [3]


def test_rules_that_count_on_the_deck_as_it_is_written_still_load(folder):
    rules = 'language 1\ngame "Two" extends trumps\nreplace deck "cards.csv"\n'
    Path("two.cardrules").write_text(rules + 'require two: count(deck) is 2 else "Two cards."\n')
    match = cardrules.load("two.cardrules").start(seed=1)
    assert len(state_of(cardrules.restore(match.record())).code.deck.cards) == 2
    (problem,) = review("two.cardrules", play=False).problems
    assert (problem.code, problem.severity) == ("deck-guess", "warning")


def test_a_slip_in_a_table_of_spaces_is_named(folder):
    Path("cards.txt").write_text("Animal Speed\nOx 1\nYak  fast\nElk 2")
    with pytest.raises(RulesError) as caught:
        cardrules.load("trumps", deck="cards.txt")
    assert caught.value.problems[-1].span.text == "fast"


def test_check_tells_every_guess(folder):
    problems = review("trumps", deck="cards.csv", play=False).problems
    assert [(problem.code, problem.span.text) for problem in problems] == [
        ("deck-guess", heading) for heading in ("#", "Qty", "Speed (low)")
    ]
