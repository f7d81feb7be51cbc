import copy
import hashlib
import json
import pickle
import random

import pytest

import cardrules
from cardrules.runtime.chance import shuffled


@pytest.fixture(scope="module")
def gin():
    return cardrules.load("gin.cardrules", options={"target": 50})


def played(game, moves, seed=7):
    match, luck = game.start(seed=seed), random.Random(seed)
    for _ in range(moves):
        match.apply(luck.choice(match.legal_moves()))
    return match


def test_a_game_tells_its_options_and_cards(gin):
    assert gin.options["target"] == 50
    assert gin.options["may_return_upcard"] is True
    assert len(gin.cards) == 52
    assert gin.cards["10H"]["suit"] == "hearts"
    assert gin.player_counts == [2]


def test_a_move_is_its_text_with_an_action_and_args(gin):
    match = gin.start(stack=["5D"])
    match.apply("take")
    move = next(move for move in match.legal_moves() if str(move) == "discard 5D")
    assert (move.action, move.args) == ("discard", ("5D",))
    assert json.dumps(move) == '"discard 5D"'
    assert pickle.loads(pickle.dumps(move)).args == ("5D",)
    match.apply("  Discard   5d ")
    assert match.reveal()["zones"]["discards"] == ["5D"]


@pytest.mark.parametrize("move", ["draw", "", "take 5D", "discard", "fly", None, 3, "\x1b[2J"])
def test_an_illegal_move_gives_a_reason_and_changes_nothing(gin, move):
    match = gin.start(seed=1)
    before = match.record(), match.reveal(), match.legal_moves()
    with pytest.raises(cardrules.IllegalMove) as refusal:
        match.apply(move)
    assert str(refusal.value).isprintable() and str(refusal.value)
    assert (match.record(), match.reveal(), match.legal_moves()) == before


def test_what_a_caller_is_given_is_theirs_to_change(gin):
    match = gin.start(seed=1)
    match.legal_moves().clear()
    match.seat(0).legal_moves().clear()
    match.seat(0).view()["zones"]["hand"][0].clear()
    match.reveal()["zones"]["stock"].clear()
    assert len(match.legal_moves()) == 2
    assert len(match.seat(0).view()["zones"]["hand"][0]) == 10
    assert len(match.reveal()["zones"]["stock"]) == 31


def test_a_seat_keeps_up_with_its_match(gin):
    match = gin.start(seed=1)
    seat = match.seat(1)
    told = len(seat.events())
    assert seat.legal_moves() == []
    match.apply("pass")
    assert set(seat.legal_moves()) == {"take", "pass"}
    assert [(event["kind"], event["action"]) for event in seat.events(told)] == [("move", "pass")]


def test_the_end_of_a_game():
    match = cardrules.load("trumps", {"round_limit": 1}).start(seed=1)
    match.apply("call ofn")
    assert match.over and match.to_move is None and match.legal_moves() == []
    with pytest.raises(cardrules.IllegalMove):
        match.apply("call ofn")


def test_a_long_match_can_be_copied_pickled_and_restored():
    match = played(cardrules.load("gin", {"target": 10_000}), 5_000)
    stored = json.loads(json.dumps(match.record()))
    for twin in (
        copy.deepcopy(match),
        pickle.loads(pickle.dumps(match)),
        cardrules.restore(stored),
    ):
        assert twin.reveal() == match.reveal()
        assert twin.legal_moves() == match.legal_moves()


def test_a_record_outlives_its_files(tmp_path):
    rules, deck = tmp_path / "mine.cardrules", tmp_path / "cars.csv"
    rules.write_text('language 1\ngame "Mine" extends trumps\nreplace players 3\n')
    deck.write_text("name,speed\n" + "".join(f"Car {n},{n}\n" for n in range(12)))
    match = played(cardrules.load(rules, deck=deck), 2)
    record = match.record()
    rules.unlink()
    deck.unlink()
    assert str(tmp_path) not in json.dumps(record)
    assert cardrules.restore(record).reveal() == match.reveal()


def test_the_bundled_cards_in_a_spreadsheet_give_the_same_game(tmp_path):
    game = cardrules.load("trumps")
    columns = sorted(next(iter(game.cards.values())))
    rows = [columns, *([card[name] for name in columns] for card in game.cards.values())]
    deck = tmp_path / "typed.csv"
    deck.write_text("".join(";".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    typed = played(cardrules.load("trumps", deck=deck), 20)
    assert typed.reveal() == played(game, 20).reveal()
    assert cardrules.restore(typed.record()).legal_moves() == typed.legal_moves()


@pytest.mark.parametrize(
    "field", ["format", "version", "files", "deck", "options", "players", "seed", "stack", "moves"]
)
@pytest.mark.parametrize("junk", ["x", -7.5, [["?"]], [{}], {"x": []}, ...])
def test_a_damaged_record_is_refused(gin, field, junk):
    record = played(gin, 4).record() | {field: junk}
    if junk is ...:
        del record[field]
    with pytest.raises(cardrules.RulesError):
        cardrules.restore(record)


def test_a_record_never_reads_the_disk(gin, tmp_path):
    (tmp_path / "base.cardrules").write_text('language 1\ngame "Base" extends gin\n')
    record = played(gin, 0).record()
    record["files"][0]["text"] = f'language 1\ngame "X" extends "{tmp_path}/base.cardrules"\n'
    with pytest.raises(cardrules.RulesError, match="does not hold"):
        cardrules.restore(record)


def test_a_newer_record_says_so(gin):
    with pytest.raises(cardrules.RulesError, match="newer"):
        cardrules.restore(played(gin, 0).record() | {"version": 99})


def test_stacks_cover_the_shuffles_in_turn():
    game = cardrules.load("gin", {"stall_limit": 1})
    match = game.start(stack=[["AS", "2S"], ["KH", "QH"]])
    assert "AS" in match.reveal()["zones"]["hand"][0] and "2S" in match.reveal()["zones"]["hand"][1]
    match.apply("take")
    match.apply("discard AS")
    assert "KH" in match.reveal()["zones"]["hand"][0] and "QH" in match.reveal()["zones"]["hand"][1]


@pytest.mark.parametrize(
    "wrong", [{"players": 3}, {"stack": ["ZZ"]}, {"stack": ["AS", "AS"]}, {"stack": "AS"}]
)
def test_a_table_that_cannot_be_is_refused(gin, wrong):
    with pytest.raises(ValueError):
        gin.start(**wrong)


def test_the_shuffle_is_the_one_written_down():
    stream = hashlib.shake_128(b"7:1").digest(8 * 52)
    keys = [int.from_bytes(stream[at : at + 8], "little") for at in range(0, len(stream), 8)]
    assert shuffled(range(52), 7, 1) == [
        card for _, card in sorted(zip(keys, range(52), strict=True))
    ]


TENTHS = """language 1
game "Tenths"
players 2
option step = 0.1
track pot = 0
action chip(size from [step, step * 3]):
    add size to pot
play:
    turns until pot at least 1:
        choose chip
ending over:
    winners []
scores pot / 0.1
"""


def test_a_version_1_record_keeps_the_floats_that_it_was_played_with(tmp_path):
    (tmp_path / "tenths.cardrules").write_text(TENTHS)
    record = cardrules.load(tmp_path / "tenths.cardrules").start(seed=1).record()
    record["moves"] = ["chip 0.1"] * 10
    assert cardrules.restore(record).scores == [10, 10]
    # Ten float tenths come to 0.9999999999999999, so that game went on.
    old = cardrules.restore(record | {"dialect": 1})
    assert old.legal_moves() == ["chip 0.1", f"chip {0.1 * 3}"]
    old.apply(cardrules.bot("bot").choose(old.seat(0)))
    assert cardrules.restore(old.record()).over
