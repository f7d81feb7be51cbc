"""Cards with rules text: what is drawn and where, the markup, and a designer's own choices."""

import base64
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardrules
from cardrules.analysis.review import review
from cardrules.api.match import rulebook_of
from cardrules.api.sheets import sheet_rulebook
from cardrules.base import colours
from cardrules.faces import Faces
from cardrules.faces.icons import NAMES
from cardrules.faces.markup import paragraphs
from cardrules.faces.svg import HEIGHT, WIDTH
from cardrules.faces.typesetting import fitted_text
from cardrules.table.faces import rules_on
from cardrules.wording.narration import Narrator

SVG = "{http://www.w3.org/2000/svg}"
SHEET = """Name,Type,Cost,Health,Attack,Flying,Keywords,Text,Flavour,Notes
Wall,Creature,1,4,0,no,Guard,Stand still.,It waits.,secret
Crow,Creature,3,2,5,yes,-,Deal {attack} damage.,,secret
Bolt,Spell,2,0,0,no,,Gain :coin: and :ember:.,,secret
"""
GAME = """language 1
game "Keep"
players 2
deck "cards.csv"
zone stock: hidden, starts full
play:
    shuffle stock
ending over:
    winners players
"""
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/></svg>'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def faces_for(rulebook, language="en"):
    return Faces(Narrator(rulebook.code(rulebook.fewest_players), language))


def from_sheet(text=SHEET):
    Path("cards.csv").write_text(text, "utf-8")
    return faces_for(sheet_rulebook("cards.csv"))


def write_game(*lines):
    Path("cards.csv").write_text(SHEET, "utf-8")
    Path("game.cardrules").write_text(GAME + "face:\n" + "".join(f"    {x}\n" for x in lines))
    return "game.cardrules"


def with_lines(*lines):
    return faces_for(rulebook_of(cardrules.load(write_game(*lines))))


def texts(svg):
    """Each text, with its place and how it looks."""
    return {
        text.text: group.attrib | {"x": float(text.get("x", 0)), "y": float(text.get("y"))}
        for group in ElementTree.fromstring(svg).iter(SVG + "g")
        for text in group.findall(SVG + "text")
    }


def test_each_part_is_in_its_place():
    on = texts(from_sheet().face(0))
    assert on["1"]["x"] < WIDTH / 5 and on["1"]["y"] < HEIGHT / 5
    order = ["Wall", "Creature · Guard", "Stand still.", "It waits.", "Health"]
    assert sorted(order, key=lambda text: on[text]["y"]) == order
    assert on["Health"]["x"] < on["Attack"]["x"], "as in the sheet"
    assert (on["It waits."]["font-style"], on["Stand still."].get("font-style")) == ("italic", None)
    assert float(on["Stand still."]["font-size"]) > float(on["It waits."]["font-size"])


def test_blanks_dashes_noes_and_notes_are_left_out():
    faces = from_sheet()
    assert faces.spoken(0) == "Wall: Creature, Guard, Cost 1, Health 4, Attack 0. Stand still."
    assert faces.spoken(1) == "Crow: Creature, Flying, Cost 3, Health 2, Attack 5. Deal 5 damage."
    assert faces.spoken(2) == "Bolt: Spell, Cost 2. Gain coin and :ember:."
    drawn = [faces.face(card, small=small) for card in range(3) for small in (False, True)]
    assert not any("secret" in face for face in drawn) and "Attack" not in drawn[4]


def test_several_texts_keep_their_headings_and_a_text_with_no_name_stands_alone():
    sheet = "Name,Cost,Trade (as rules),Fight (as rules)\nOwl,1,Give one.,Flee.\nDog,2,-,Bite.\n"
    assert from_sheet(sheet).rules_text(0) == "Trade: Give one. Fight: Flee."
    assert from_sheet(sheet).rules_text(1) == "Fight: Bite."
    asking = from_sheet("Text\nName three things that are yellow and round.\nSing.\n")
    assert list(texts(asking.face(1))) == ["Sing."] and asking.spoken(1) == "Sing."
    assert "Owl" in texts(from_sheet(sheet.replace("Owl", "**Owl**")).face(0))


def marked(text):
    def run(each):
        return f"[{each.text}]" if each.is_icon else "B" * each.bold + "I" * each.italic + each.text

    found = paragraphs(text, NAMES.__contains__)
    return " / ".join("|".join(run(each) for each in runs if each.text) for runs in found)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("a **b** *c* __d__ _e_", "a |Bb| |Ic| |Bd| |Ie"),
        ("<b>a <I>b</I></b>, ***c*** **d *e***", "Ba |BIb|, |BIc| |Bd |BIe"),
        ("a\nb<br>c\\nd\n\n**e\nf**", "a / b / c / d / Be / Bf"),
        ("2:coin:{star} **Go:** :coin::coin:", "2|[coin]|[star]| |BGo:| |[coin]|[coin]"),
        *((text, text) for text in ("2*3*4 a_b_c * d *", "<u>a</u> <b>b", ":no: {1} ____ # `a`")),
    ],
)
def test_markup(text, read):
    assert marked(text) == read


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from([*"*_ \n龍", "**", "<b>", "</b>", ":coin:", "word ", "W" * 30])))
def test_any_text_fits_its_box_and_is_whole_unless_it_says_not(pieces):
    text = paragraphs("".join(pieces), NAMES.__contains__)
    block = fitted_text(text, 300, 120, 40, 17)
    assert block.height <= 120.01 and block.widest <= 300.01
    given, kept = (
        "".join(run.text for runs in each for run in runs).replace(" ", "")
        for each in (text, [line for lines in block.lines for line in lines])
    )
    assert (kept != given) == block.is_cut


def test_a_designers_own_icons_come_first_and_only_from_the_decks_folder():
    Path("deck/icons").mkdir(parents=True)
    for name in ("deck/icons/ember.svg", "deck/icons/coin.svg", "outside.svg"):
        Path(name).write_text(PICTURE)
    Path("deck/cards.csv").write_text(SHEET.replace("Stand still.", "![](../outside.svg)"))
    faces = faces_for(sheet_rulebook("deck/cards.csv"))
    assert faces.face(2).count(base64.b64encode(PICTURE.encode()).decode()) == 2
    assert "<image" not in faces.face(0)


def test_remarks_on_headings_place_hide_and_colour():
    faces = from_sheet(
        "Name,Cost (as foot),Level (as corner),Range (hidden),Ink (as colour),Pile (as back),Text\n"
        "Owl,7,3,far,#123456,Night,Flee.\nDog,8,4,near,green,Day,Bite.\n"
    )
    on = texts(faces.face(0))
    assert on["3"]["y"] < HEIGHT / 5 < HEIGHT * 0.8 < on["7"]["y"] and "far" not in faces.face(0)
    assert '"#123456"' in faces.face(0) and colours.GREEN in faces.face(1)
    assert [list(texts(faces.back(card))) for card in (0, 1, None)] == [
        ["Night"],
        ["Day"],
        ["Cards"],
    ]


def test_lines_in_a_rule_file_do_so_by_kind_too():
    faces = with_lines(
        "colour teal for spell",
        'colour "#123456"',
        "corner health",
        "foot cost",
        "hide keywords, flavour for Wall",
        'back "Ours"',
        'back red, "Magic" for spell',
    )
    on = texts(faces.face(0))
    assert on["4"]["y"] < HEIGHT / 5 < HEIGHT * 0.8 < on["1"]["y"]
    assert "Creature" in on and "It waits." not in on
    assert '"#123456"' in faces.face(0) and colours.TEAL in faces.face(2)
    assert faces.back_of(2)[:2] == (colours.RED, "Magic")
    assert faces.back_of(0) == faces.back_of(None) and faces.back_of(0).words == "Ours"


@pytest.mark.parametrize(
    ("line", "severity", "words"),
    [
        ("fot attack", "error", "did you mean `foot`?"),
        ("colour gren", "error", "did you mean `green`?"),
        ('colour "#12"', "error", "there is no colour"),
        ("colour red, blue", "error", "a card has one colour"),
        ("hide atack", "warning", "did you mean `attack`?"),
        ("colour red for spel", "warning", "did you mean `spell`?"),
    ],
)
def test_a_mistaken_line_is_told(line, severity, words):
    problems = review(Path(write_game(line)), play=False).problems
    (problem,) = (each for each in problems if each.severity != "note")
    assert (problem.severity, problem.line) == (severity, 11)
    assert words in problem.message + problem.help


def test_a_small_face_shows_the_word_that_settles_ties_only_where_the_rules_read_it():
    brwydro, trumps = (faces_for(rulebook_of(cardrules.load(x))) for x in ("brwydro", "trumps"))
    assert {"Cryfder", "96", "Maint", "M"} <= texts(brwydro.face(0, small=True)).keys()
    assert texts(trumps.face(0, small=True)).keys().isdisjoint({"Maint", "M", "B"})


def test_a_games_card_shows_its_own_numbers_in_its_text_in_either_language():
    rulebook = rulebook_of(cardrules.load("gornest"))
    english, welsh = (faces_for(rulebook, language) for language in ("en", "cy"))
    for number, card in enumerate(english.deck.cards):
        for faces, column in ((english, "text"), (welsh, "text_cy")):
            written = card.values[column].format(**card.values)
            assert rules_on(number, faces.narrator) == written
    assert not any("Power" in english.spoken(card) for card in range(len(english.deck.cards)))
