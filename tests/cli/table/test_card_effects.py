"""Marks, rules text, answers and races at the terminal."""

import pytest

from pseudo_terminal import Terminal

DUEL = """language 1
game "Duel"
players 2
deck "cards.csv"
card health: number
card effect: effects
effects work in board
zone stock: hidden, starts full
zone board per player: seen by all
zone hand per player: seen by owner
track damage per card = 0
action hit(card from players.board):
    add 1 to card.damage
    others may answer with parry
action parry(card from my.hand):
    move card to stock
play:
    move top(3, stock) to seat(1).board
    move top(1, stock) to seat(2).board
    as seat(1):
        repeat 2 times:
            choose hit
ending over:
    winners players where sum(board.damage) is 2
"""
CARDS = "Name,Copies,Health,Text,Effect\nOx,4,2,Others have +{health}.,"
CARDS += "while in board: add 0 to this.health\n"


@pytest.fixture
def duel(tmp_path):
    (tmp_path / "cards.csv").write_text(CARDS)
    (tmp_path / "duel.cardrules").write_text(DUEL)
    return "play duel.cardrules --players "


def menus(output):
    return [part.split(">")[0] for part in output.split("Moves:")[1:]]


def test_copies_are_told_apart_by_their_marks_and_their_zones(run, duel):
    output = run(duel + "human,random", "FIRST").output
    before, after = menus(output)
    assert before.count("hit Ox") == 2 and after.count("hit Ox") == 3
    assert "hit Ox [damage 1]" in after
    assert "Ox ×2: Health 2. Others have +2." in output


def test_a_name_that_fits_copies_which_differ_is_asked_about(run, duel):
    assert "Which one" in run(duel + "human,random", "FIRST", "hit Ox").output


def test_a_person_with_no_answer_is_not_asked(run, duel):
    ran = run(duel + "random,human --json")
    assert "Moves:" not in ran.output and ": pass" not in ran.output
    assert ran.result["outcome"] == "over"


def test_people_who_share_a_screen_are_always_asked(run, duel):
    assert "pass" in menus(run(duel + "human,human", "FIRST").output)[1]


def test_in_a_pipe_a_line_calls_and_an_empty_one_does_not(run):
    called = run("play snap --players Nia,random --seed 3", "flip", "x").output
    waited = run("play snap --players Nia,random --seed 3", "flip", "").output
    assert "Nia: snap!" in called and "Nia: snap!" not in waited


@pytest.mark.slow
def test_a_race_ends_by_itself_if_no_key_is_pressed(tmp_path):
    with Terminal("play snap --players Nia,random --seed 3") as terminal:
        terminal.type("flip")
        assert terminal.written.count("Press any key") == 2 and "Nia>" in terminal.prompt
