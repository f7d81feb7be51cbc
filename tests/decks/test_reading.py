import json
import random
import re
from pathlib import Path

import pytest
import yaml

from cardrules.base import limits
from cardrules.base.problems import RulesError, Source
from cardrules.decks.deck import Wanted
from sheets import read

DECLARED = Source("game.cardrules", "card size").at()
SIZE = Wanted("size", "word", ("M", "C", "B"), DECLARED)
CLEAN = """\
name,size,speed (mph),weight (lower wins)
Siôn’s Cart,M,12.5,1200
"Big, Red",B,-3,7
"""
YAML = """\
fields:
  speed: {unit: mph}
  weight: {lower wins: yes}
cards:
  - name: Siôn’s Cart
    size: M
    speed: 12.5
    weight: 1200
  - {name: "Big, Red", size: b, speed: -3, weight: 07}
"""
HEADER = "name,size,speed (mph),weight (lower wins)"
SPREADSHEETS = {
    "clean": CLEAN,
    "no last line end": CLEAN.rstrip(),
    "semicolons": HEADER.replace(",", ";") + "\nSiôn’s Cart;M;12,5;1.200\nBig, Red;B;-3;7\n",
    "tabs": HEADER.replace(",", "\t") + "\nSiôn’s Cart\tM\t12,5\t1 200\nBig, Red\tB\t−3\t7,0\n",
    "quoted commas": CLEAN.replace("12.5", '"12,5"'),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "units in cells": CLEAN.replace(" (mph)", "").replace(".5", ".5 mph").replace("-3", "-3mph"),
    "case": CLEAN.replace("name,size,speed", "NAME,Size,SPEED").replace(",M,", ",m,"),
    "order": "weight [Lower is better],speed (mph),size,name\n"
    '1200,12.5,M,Siôn’s Cart\n7,-3,B,"Big, Red"',
    "spaces": CLEAN.replace(",", " ,\xa0").replace("Big ,", "Big,").replace("\n", " \n "),
    "empty rows and columns": "\n,,\n," + CLEAN.replace("\n", ",,\n,,,,,\n\n,"),
    "title": 'My "best" cars, 2nd edition,,,\nName:,Class 4\n\n' + CLEAN,
    "Welsh remarks": CLEAN.replace("lower wins", "isaf sy'n ennill").replace(
        "mph", "mph; uchaf yn ennill"
    ),
    "separator hint": "sep=,\n" + CLEAN,
    "heading on two lines": CLEAN.replace("speed (mph)", '"speed\n(mph)"'),
    "repeated headings": CLEAN.replace("1200\n", f"1200\n{HEADER}\n"),
    "another name for name": "Cars\n" + CLEAN.replace("name", "Car"),
    "decomposed accent": CLEAN.replace("ô", "o\u0302"),
    "pasted marks": CLEAN.replace("12.5", "\u200e12.5"),
    "wide characters": CLEAN.replace("(mph)", "（mph）").replace("12.5", "１２．５"),
}


def problems(text, name="deck.csv", wanted=()):
    with pytest.raises(RulesError) as caught:
        read(text, name, wanted)
    return caught.value.problems


def assert_is_the_clean_deck(deck):
    assert [(card.id, card.names[""], card.values) for card in deck.cards] == [
        ("sions-cart", "Siôn’s Cart", {"size": "M", "speed": 12.5, "weight": 1200}),
        ("big-red", "Big, Red", {"size": "B", "speed": -3, "weight": 7}),
    ]
    assert [type(card.values["weight"]) for card in deck.cards] == [int, int]
    assert [(f.name, f.kind, f.unit, f.lower_wins) for f in deck.fields.values()] == [
        ("size", "word", "", False),
        ("speed", "number", "mph", False),
        ("weight", "number", "", True),
    ]
    assert deck.categories == ("speed", "weight")


@pytest.fixture(params=["C", "Python"])
def either_yaml_parser(request, monkeypatch):
    if request.param == "Python":
        monkeypatch.delattr(yaml, "CBaseLoader", raising=False)


@pytest.mark.parametrize("text", SPREADSHEETS.values(), ids=SPREADSHEETS)
def test_every_spreadsheet_gives_the_clean_deck(text):
    assert_is_the_clean_deck(read(text, wanted=[SIZE]))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("deck.yaml", YAML),
        ("DECK.YML", "---\ntitle: Cars\n" + YAML.replace(": ", ":\xa0") + "---\n"),
        ("deck.txt", YAML),
        ("deck", CLEAN),
        ("deck.json", json.dumps(yaml.safe_load(YAML))),
    ],
)
def test_the_format_is_told_by_ending_or_content(name, text, either_yaml_parser):
    assert_is_the_clean_deck(read(text, name, [SIZE]))


def test_yaml_guesses_no_types():
    text = "cards:\n- {id: 010, name: No, a: 010, b: 1e3, c: 1.10, day: 2024-13-01, d: ~}"
    (card,) = read(text, "deck.yaml").cards
    assert (card.id, card.names[""]) == ("010", "No")
    assert card.values == {"a": 10, "b": 1000, "c": 1.1, "d": "~", "day": "2024-13-01"}


def test_a_card_may_borrow_from_another():
    text = "cards:\n- &ox {name: Ox, a: &n 5, b: 1}\n- {<<: *ox, name: Yak, b: *n}"
    assert read(text, "deck.yaml").cards[1].values == {"a": 5, "b": 5}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("d.csv", "ID,Name (en),name_cy,About (CY),Speed (cy: Cyflymder)\nOx1,Ox,Ych,Cryf,1"),
        (
            "d.yaml",
            "fields: {speed: {label: {cy: Cyflymder}}}\n"
            "cards: [{id: Ox1, name: {en: Ox, cy: Ych}, about_cy: Cryf, speed: 1}]",
        ),
    ],
)
def test_names_about_lines_and_labels_come_in_languages(name, text):
    deck = read(text, name)
    (card,) = deck.cards
    assert (card.id, card.names) == ("Ox1", {"": "Ox", "en": "Ox", "cy": "Ych"})
    assert (card.about["cy"], card.values) == ("Cryf", {"speed": 1})
    assert deck.fields["speed"].labels == {"": "Speed", "cy": "Cyflymder"}


def test_a_unit_stands_apart_from_a_remark():
    deck = read("enw,lap (s - lower wins),form (wins),stori\nA,1,2,x")
    assert [card.id for card in deck.cards] == ["a"]
    assert [(deck.fields[n].unit, deck.fields[n].lower_wins) for n in ("lap", "form")] == [
        ("s", True),
        ("wins", False),
    ]


def test_a_wrong_word_is_told_once():
    with pytest.raises(RulesError) as error:
        read("name,size\nA,Mawr\nB,Mawr\nC,M", wanted=[SIZE])
    assert [p.message for p in error.value.problems] == [
        "`size` cannot be `Mawr`, which 2 cards have"
    ]


def test_headings_say_what_is_no_category():
    deck = read("name,Top Speed,Year (not a category),Lap (text),Notes\nA,£5,1990,1:30,\nB,£6,,2,x")
    assert deck.categories == ("top_speed",)
    assert deck.fields["top_speed"].unit == "£"
    assert deck.cards[0].values == {"top_speed": 5, "year": 1990, "lap": "1:30", "notes": ""}


def test_fields_come_as_declared_then_as_described_then_by_name():
    text = "fields: {z: , y: }\ncards: [{name: A, b: 1, a: 1, y: 1, z: 1, size: M}]"
    assert list(read(text, "deck.yaml", [SIZE]).fields) == ["size", "z", "y", "a", "b"]


CSV_FAULTS = [
    ("", "deck-syntax", 1, 1, "no cards"),
    ("name,a\nA,1\nB,fast\nC,3", "deck-value", 3, 3, "needs a number"),
    ("name,qty\nA,1\nB,lots\nC,3", "deck-value", 3, 3, "no number of copies"),
    ("name,a\nA,1\nB,1_0\nC,٣\nD,2", "deck-value", 3, 3, "needs a number"),
    ("name,a\nA,1-3\nB,1-4", "deck-value", 2, 3, "needs a number"),
    ("name,a\nA,1 m\nB,2 m\nC,30 kg", "deck-value", 4, 3, "is in `m`"),
    ('name,a\nA,"1,200"', "deck-value", 2, 3, "in only one way"),
    ("name;a\nA;1.200", "deck-value", 2, 3, "in only one way"),
    ('name,about,a\nA,"two\nlines", x\nB,,1', "deck-value", 3, 9, "needs a number"),
    ("name,a\nA,1,5", "deck-syntax", 2, 5, "no heading"),
    ("name,a,about\nA,1,5,\nB,2,x\nC,2,y", "deck-syntax", 2, 1, "more cells"),
    ('name,a\n"A,1\nB,2', "deck-syntax", 2, 1, "never closed"),
    ("name,a\nA\x1b[2J,1", "deck-value", 2, 2, "U+001B"),
    ("name,a (youngest wins)\nA,1", "deck-field", 1, 6, "`youngest wins` does not say"),
    ("name,a (1 is best)\nA,1", "deck-field", 1, 6, "`1 is best` does not say"),
    ("name,a (lowr wins)\nA,1", "deck-field", 1, 6, "a unit"),
    ("Ox,1,2\nYak,3,4", "deck-field", 1, 1, "no `name`"),
    ("name,a\nA,1e16", "limit", 2, 3, "no larger"),
    ("name,a\n" + "A" * 81 + ",1", "limit", 2, 1, "81 characters"),
]
YAML_FAULTS = [
    ("", "deck-syntax", 1, 1, "no list"),
    ("cards:\n- name: A\n  a: 1\n  A: 2", "deck-duplicate", 4, 3, "twice"),
    ("cards:\n- name: A\ncards:\n- name: B", "deck-duplicate", 3, 1, "twice"),
    ("cards:\n- name: A\n  a: 1-30", "deck-value", 3, 6, "needs a number"),
    ("cards:\n- name: Llew #2", "deck-syntax", 2, 9, "comment"),
    ("cards:\n- {name: Big, red}", "deck-syntax", 2, 15, "comma"),
    ("cards:\n- name: !Kung bow", "deck-syntax", 2, 9, "`!`"),
    ("cards:\n- name: &Co Ltd", "deck-syntax", 2, 9, "`&Co`"),
    ("cards: &all [*all]", "deck-syntax", 1, 14, "not marked"),
    ("cards:\n- name: A: B", "deck-syntax", 2, 10, "`:`"),
    ("cards:\n- name: @home", "deck-syntax", 2, 9, "cannot start"),
    ('cards:\n- name: "A\n- name: B', "deck-syntax", 2, 9, "not closed"),
    ("cards:\n- {name: A\n- {name: B}", "deck-syntax", 2, 3, "not closed"),
    ("cards:\n- name: A\n  a 1\n  b: 2", "deck-syntax", 3, 3, "no `:`"),
    ("cards:\n\t- name: A", "deck-syntax", 2, 1, "tab"),
    ("cards:\n- name: A\n---\ncards: []", "deck-syntax", 4, 1, "second deck"),
    ("cards:\n- Ox", "deck-syntax", 2, 3, "no fields"),
    ("cards:\n- name: [A]", "deck-value", 2, 9, "one value"),
    ('cards:\n- name: "A\\e"', "deck-value", 2, 9, "U+001B"),
    ("cards:\n- name: {welsh: A}\n  id: a", "deck-field", 2, 10, "language"),
    ("feilds: {}\ncards:\n- name: A", "deck-syntax", 1, 1, "no part"),
    ("fields: {b: {}}\ncards:\n- name: A", "deck-field", 1, 10, "no card has"),
    ("fields: {a: {lower: yes}}\ncards: [{name: A, a: 1}]", "deck-field", 1, 14, "no setting"),
    ("fields: {a: {text: 2}}\ncards: [{name: A, a: 1}]", "deck-value", 1, 20, "true or false"),
    ("[" * 600 + "]" * 600, "limit", 1, 9, "levels deep"),
]


def assert_first_problem(found, code, line, column, words):
    assert (found[0].code, found[0].line, found[0].column) == (code, line, column)
    assert words in found[0].message


@pytest.mark.parametrize("fault", CSV_FAULTS, ids=lambda fault: fault[-1])
def test_a_fault_in_a_spreadsheet_is_named_and_placed(fault):
    assert_first_problem(problems(fault[0]), *fault[1:])


@pytest.mark.parametrize("fault", YAML_FAULTS, ids=lambda fault: fault[-1])
def test_a_fault_in_yaml_is_named_and_placed(fault, either_yaml_parser):
    assert_first_problem(problems(fault[0], "deck.yaml"), *fault[1:])


def test_every_problem_is_reported_with_the_rule_that_asks():
    power = Wanted("power", "number", (), DECLARED)
    found = problems("name,size,pwer\nA,X,1\nB,,2\nC,m,3", wanted=[SIZE, power])
    assert [(p.code, p.line, p.column) for p in found] == [
        ("deck-field", 1, 11),
        ("deck-value", 2, 3),
        ("deck-value", 3, 3),
    ]
    assert "`pwer`" in found[0].help
    assert all(problem.labels[0].span == DECLARED for problem in found)


def test_a_misspelt_key_is_no_new_category():
    text = "- {name: A, speed: 1}\n- {name: B, speed: 2}\n- {name: C, sped: 3}"
    found = problems(text, "deck.yaml")
    assert [(p.line, p.help) for p in found] == [(3, "did you mean `speed`?")]


def test_problems_stop_at_the_limit():
    text = "name,size\n" + "".join(f"c{n},X{n}\n" for n in range(500))
    assert len(problems(text, wanted=[SIZE])) == limits.PROBLEMS


@pytest.mark.parametrize(
    ("name", "top", "row"), [("deck.csv", "name\n", "c{}\n"), ("deck.yaml", "", "- name: c{}\n")]
)
def test_the_limit_on_cards_is_exact(name, top, row):
    text = top + "".join(map(row.format, range(limits.DECK_CARDS)))
    assert len(read(text, name).cards) == limits.DECK_CARDS
    assert [p.code for p in problems(text + row.format("x"), name)] == ["limit"]


def test_too_many_fields_are_refused():
    keys = ["name", *(f"f{n}" for n in range(limits.DECK_FIELDS))]
    assert problems(",".join(keys) + "\nA")[0].code == "limit"
    assert problems(json.dumps([dict.fromkeys(keys, 1)]), "deck.yaml")[0].code == "limit"


def test_aliases_cannot_grow_without_limit():
    doubling = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    assert problems("a0: &a0 [x]\n" + doubling, "deck.yaml")[0].code == "limit"


@pytest.mark.parametrize(("name", "clean"), [("deck.csv", CLEAN), ("deck.yaml", YAML)])
def test_a_damaged_deck_loads_or_has_problems_inside_the_file(name, clean, either_yaml_parser):
    chance = random.Random(1)
    scraps = [*"\n\t ,;:\"'#&*!|>?%-[]{}()\\.e0\ufeff", "<<: ", "\\U99999999", "name", "", ""]
    refused = 0
    for _ in range(400):
        text = clean
        for _ in range(chance.randint(1, 4)):
            cut = chance.randrange(len(text) + 1)
            text = text[:cut] + chance.choice(scraps) + text[cut + chance.choice([0, 1, 9]) :]
        try:
            read(text, name, [SIZE])
        except RulesError as error:
            refused += 1
            assert all(1 <= p.line <= text.count("\n") + 1 and p.help for p in error.problems)
    assert 100 < refused < 400


def test_the_decks_in_the_manual_load():
    manual = (Path(__file__).parents[2] / "docs/reference/decks.md").read_text(encoding="utf-8")
    decks = re.findall(r"```(csv|yaml)\n(.*?)```", manual, re.DOTALL)
    assert [read(text, f"deck.{ending}").categories for ending, text in decks] == [
        ("length", "top_speed", "year_named"),
        ("length", "year_named"),
    ]
