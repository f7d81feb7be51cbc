import json
import re

import pytest

import cardrules
from cardrules.analysis.positions import example_match

RULES = """language 1
game "Guess"
players 2
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner
track points per player = 0
action keep(card from my.hand):
    add card.number to my.points
action gamble:
    add top(stock).number to my.points
    show top(stock)
tip keep "Keep a king." if card.rank is K
play:
    shuffle stock
    deal 2 from stock to each hand
    each player:
        choose keep or gamble
ending done:
    winners []
aim my.points
example "a king and a two":
    given seat(1).hand is "KS 2S"
    given seat(2).hand is "AD 2D"
    given top(stock) is "KH"
    moves "keep 2S", "keep AD"
    expect seat(1).points is 2
example "a king alone":
    given seat(1).hand is "KS"
    expect count(seat(1).hand) is 1
"""


@pytest.fixture
def guess(tmp_path):
    (tmp_path / "guess.cardrules").write_text(RULES)
    return "guess.cardrules"


def test_an_example_is_advised_on_with_its_tips(run, guess):
    lines = run(f"advise {guess} --example 'and a two' --after 0 --level easy").output.splitlines()
    assert "Player 1" in lines[0]
    assert lines[1].split() == ["keep", "K♠", "+13.00"] and lines[2].strip() == "Keep a king."
    assert [line.split()[0] for line in lines[3:5]] == ["gamble", "keep"]


def test_alike_copies_are_advised_on_once(run, tmp_path):
    listed = "deck:\n    3 One: number 1\n    3 Two: number 2"
    rules = RULES.partition("example")[0].replace("deck standard", listed)
    rules = rules.replace("card.rank is K", "card.number is 9").replace("deal 2", "deal 3")
    rules = rules.replace("    shuffle stock\n", "").replace("top(stock)", "card")
    rules = rules.replace("gamble:", "gamble(card from my.hand):")
    rules = rules.replace("ending done", '    say "All: {deck where number is 1}."\nending done')
    (tmp_path / "copies.cardrules").write_text(rules)
    told = run("play copies.cardrules --players random,random --save s.json").output
    assert "All: One, One and One." in told
    lines = run("advise s.json --after 0 --level easy").output.splitlines()
    moves = [" ".join(line.split()[:2]) for line in lines if line.startswith("  ")]
    assert sorted(moves) == ["gamble One", "gamble Two", "keep One", "keep Two"]
    hinted = run("play copies.cardrules --seed 1", "hint").output
    named = re.findall(r"(?:Hint|About as good): (\w+ \w+)", hinted)
    assert named and len(set(named)) == len(named)


def test_advice_does_not_use_a_hidden_card_that_the_example_sets(run, guess):
    result = run(f"advise {guess} --example 'and a two' --json").result
    best = result["moves"][0]
    assert (result["seat"], best["move"]) == (1, "gamble") and 3 < best["estimate"] < 11
    assert example_match(guess, "and a two").seat(1).view()["zones"]["hand"][0] == [None, None]


def test_a_saved_game_is_advised_on_at_any_move(run, guess, tmp_path):
    match = cardrules.load(guess).start(stack=["KS", "2D", "2S", "KD"])
    match.apply("gamble")
    match.apply("gamble")
    (tmp_path / "saved.json").write_text(json.dumps(match.record()))
    assert "--after" in run("advise saved.json", status=1).output
    assert "only 2 moves" in run("advise saved.json --after 3", status=2).output
    for after, move in ((0, "keep KS"), (1, "keep KD")):
        ran = run(f"advise saved.json --after {after} --level easy --json")
        assert ran.result["moves"][0]["move"] == move


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--example king", "several examples"),
        ("--example queen", '"a king alone"'),
        ("--example 'and a two' --after 2", "nobody is to move after 2"),
    ],
)
def test_a_position_that_cannot_be_found_is_explained(run, guess, arguments, words):
    assert words in run(f"advise {guess} {arguments}", status=1).output
