"""A record holds its deck as it was read. Old records are tested in `tests/released/`."""

import copy
import json
import pickle
import random
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import cardrules
from cardrules.api.match import rulebook_of
from cardrules.api.rulebook import Rulebook
from cardrules.base.stores import Memory
from cardrules.decks.guessing import fixed
from cardrules.decks.pictures import read_picture
from cardrules.gallery.form import variant_text
from cardrules.loading.files import Files

SHEET = 'Name,Qty,Stock,Built,Photo,Text\nOtter,2,3,500 BC,o.svg,"Two\nlines"\nHeron,1,4,AD 9,,\n'
VARIANT = 'language 1\ngame "Mine" extends trumps\nreplace deck "cards/river.csv"\n'
FILES = {"my/game.cardrules": VARIANT, "my/cards/river.csv": SHEET, "my/cards/o.svg": "<svg />"}


def load(files, options=None):
    files = Files(Memory(files))
    source = files.given("my/game.cardrules", "game")
    return cardrules.Game(Rulebook.read(files, source, None, options or {}))


def through_json(match):
    return json.loads(json.dumps(match.record()))


def test_a_game_loads_from_memory_with_its_pictures():
    deck = rulebook_of(load(FILES)).deck
    assert [note for note in deck.notes if note.severity != "note"] == []
    assert read_picture(deck.folder, deck.cards[0].picture, store=deck.store).data == b"<svg />"


def test_a_game_in_memory_cannot_name_a_file_on_disk(tmp_path):
    (tmp_path / "river.csv").write_text(SHEET)
    with pytest.raises(cardrules.RulesError, match="there is no file"):
        load({"my/game.cardrules": VARIANT.replace("cards/", f"{tmp_path.as_posix()}/")})


def test_a_changed_guess_does_not_change_a_saved_game(monkeypatch):
    game = load(FILES)
    record = through_json(game.start(seed=1))
    monkeypatch.setattr(fixed, "QUANTITY", re.compile("stock"))
    assert len(load(FILES).cards) == 7
    deck, was = rulebook_of(cardrules.restore(record)).deck, rulebook_of(game).deck
    assert (deck.cards, deck.fields) == (was.cards, was.fields)
    assert [deck.cell(card, "built")[0] for card in deck.cards] == ["D2", "D2", "D3"]
    assert (deck.cards[0].picture, deck.cards[0].written["text"]) == ("o.svg", "Two\nlines")


def test_a_damaged_deck_in_a_record_is_refused_or_plays():
    record, luck, refused = through_json(load(FILES).start(seed=1)), random.Random(1), 0
    for _ in range(60):
        damaged = copy.deepcopy(record)
        holder, key = next(each for each in damaged["files"] if "deck" in each), "deck"
        while isinstance(holder[key], dict | list) and holder[key] and luck.random() < 0.85:
            holder = holder[key]
            key = luck.choice([*holder] if isinstance(holder, dict) else range(len(holder)))
        holder[key] = luck.choice([None, 7, "\x1b[2J", [], {}, 1e300, {"a": 1}])
        try:
            match = cardrules.restore(damaged)
        except cardrules.RulesError:
            refused += 1
        else:
            match.apply(match.legal_moves()[0])
            assert "\x1b" not in "".join(event["text"] for event in match.seat(0).events())
    assert refused > 30


OPTIONS = """language 1
game "Options"
players 1
option rate = 0.00001
option size = 3, from -5 to 1000000
option cap = off, from 0.5
option quick = yes
option mode = slow, one of [slow, 2, Fast]
track n = 0
action go:
    add 1 to n
play:
    each player:
        choose go
ending over:
    winners players
"""
DECIMALS = st.from_regex(r"-?[0-9]{1,15}\.0{0,17}[0-9]{1,10}", fullmatch=True)
VALUES = {
    "rate": st.floats(-1e15, 1e15) | DECIMALS | st.integers(-(10**15), 10**15),
    "size": st.integers(-5, 10**6) | st.sampled_from([4.0, "007"]),
    "cap": st.floats(0.5, 1e15) | st.sampled_from([None, "off", False]),
    "quick": st.sampled_from([True, False, "off", "TRUE"]),
    "mode": st.sampled_from(["SLOW", 2, "fast"]),
}


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.fixed_dictionaries({}, optional=VALUES))
@example({"rate": "0.00005"})
def test_every_value_of_an_option_survives_a_save_a_worker_and_a_variant(options):
    files = {"my/game.cardrules": OPTIONS}
    try:
        game = load(files, options)
    except cardrules.RulesError:
        # Only a float with more decimal places than a rule file can hold is refused.
        assert isinstance(options["rate"], float) and abs(options["rate"]) < 1e-10
        return
    saved = cardrules.Game(rulebook_of(cardrules.restore(through_json(game.start()))))
    text = variant_text(rulebook_of(load(files)), rulebook_of(game), '"base.cardrules"', None)
    variant = load({"my/game.cardrules": text, "my/base.cardrules": OPTIONS})
    for other in (saved, pickle.loads(pickle.dumps(game)), variant):
        assert json.dumps(other.options) == json.dumps(game.options)
