"""The table with several cards in a move, amounts, alike copies, wild cards, facts and dice."""

import json
from pathlib import Path

import pytest

import cardrules
from pseudo_terminal import Terminal

HEAD = 'language 1\ngame "T"\nplayers 2\n'
PLAY = """play:
    deal {count} from stock to each hand
    move top({middle}, stock) to middle
    repeat 2 times:
        each player:
            choose turn
ending done:
    winners seat(1)
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone middle: seen by all
zone won: hidden
"""
# Unshuffled, the first seat holds A♣ 3♣ 5♣ …, and the middle what comes after the hands.
CAPTURE = """deck standard
action capture(card from my.hand, some taken from middle):
    only if sum(taken.number) is card.number + 10 else "Those add up to {sum(taken.number)}."
    move taken + [card] to won
action trail(card from my.hand):
    move card to middle
choice turn: capture or trail
""" + PLAY.format(count=3, middle=10)
DISCARD = """deck standard
action discard(up to 4 cards from my.hand):
    move cards to middle
action raise(any amount from 2 to 500):
    only if amount is not 13 else "Unlucky."
choice turn: discard or raise
""" + PLAY.format(count=20, middle=1)
COPIES = """deck:
    6 Guard: value 1
    4 High_Priest: value 2
action lay(card from my.hand):
    move card to middle
action bury(2 cards from my.hand):
    move cards to won
choice turn: lay or bury
tip lay "Priests go first." if card.value is 2
aim sum(middle.value)
text en:
    about Guard "Stands by."
""" + PLAY.format(count=5, middle=0)


def written(rules):
    Path("t.cardrules").write_text(HEAD + rules, encoding="utf-8")
    return "play t --players Nia,Huw"


@pytest.mark.parametrize(
    ("rules", "typed", "move"),
    [
        (CAPTURE, "capture 5c 7c 8c", "capture 5C 8C 7C"),
        (CAPTURE, "5♣, 8♣ and 7♣", "capture 5C 8C 7C"),
        (CAPTURE, "c 5 7 8", "capture 5C 8C 7C"),
        (CAPTURE, "tr 5", "trail 5C"),
        (DISCARD, "discard kc ac 9c 5h", "discard AC 9C KC 5H"),
        (DISCARD, "d k k", "discard KC KH"),
        (DISCARD, "discard", "discard"),
        (DISCARD, "raise 377", "raise 377"),
        (COPIES, "bury guard guard", "bury Guard Guard-3"),
        (COPIES, "bury high priest and guard", "bury Guard High_Priest"),
        (COPIES, "lay pr", "lay High_Priest"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_move_that_need_not_be_listed_can_be_typed(run, rules, typed, move):
    (made,) = run(f"{written(rules)} --json", typed).result["moves"]
    assert sorted(made.lower().split()) == sorted(move.lower().split())


@pytest.mark.parametrize(
    ("rules", "typed", "answer"),
    [
        (CAPTURE, "capture 5c 7c", "Those add up to 7."),
        (CAPTURE, "capture 5c 7c 8s", "8♠ is not in the middle."),
        (DISCARD, "discard ac 3c 5c 7c 9c", "to 4 cards, each once."),
        (DISCARD, "discard ac ac", "each once."),
        (DISCARD, "discard k", "Which one: K♣, K♥?"),
        (DISCARD, "raise", "(a number from 2 to 500)"),
        (DISCARD, "raise 501", "from 2 to 500."),
        (DISCARD, "raise 13", "Unlucky."),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_one_that_is_wrong_or_unfinished_gets_the_reason(run, rules, typed, answer):
    ran = run(f"{written(rules)} --json", typed)
    assert ran.result["moves"] == [] and answer in ran.output


def test_a_large_choice_is_described_and_picked_by_letters(saves):
    with Terminal(written(DISCARD).replace("Huw", "random")) as terminal:
        assert "discard:  type 0 to 4 cards" in terminal.text and "from 2 to 500" in terminal.text
        terminal.type("b c f")
        terminal.type("250")
    (path,) = saves.iterdir()
    assert json.loads(path.read_text())["moves"][::2] == ["discard AC 3C 7C", "raise 250"]


def test_alike_copies_are_one_entry_and_one_pile(run):
    output = run(written(COPIES)).output
    assert "Guard ×3: value 1. Stands by.\n" in output and output.count("lay Guard") == 1
    assert run(written(COPIES), "help guard").output.partition("> help")[2].count("Stands by.") == 1
    assert "The cards:\n  Guard ×6: Stands by.\n\n" in run("explain t").output


def test_a_hint_gives_the_tips_as_its_reason(run):
    hint = run(written(COPIES), "hint").output.partition("Hint: ")[2]
    assert hint.startswith("lay High Priest\nPriests go first.\n") and "estimate" not in hint


def test_wild_cards_are_drawn_in_their_melds(run):
    Path("t.cardrules").write_text(
        HEAD + "deck standard\ntrack wild_rank = K\ncard wild = rank is wild_rank\n"
        "meld run: 3 or more, same suit, consecutive number, up to 1 wild\naction wait\n"
        "choice turn: wait\n"
        + PLAY.format(count=7, middle=0).replace("sorted", "sorted, grouped by number")
    )
    assert "[9♣ K♣ J♣]" in run("play t").output


def test_what_is_pointed_out_stays_beside_the_hidden_cards(run):
    rules = """deck standard
action tell:
    point out next(me).hand where suit is hearts
choice turn: tell
""" + PLAY.format(count=3, middle=0).replace("seen by owner, sorted", "seen by others")
    play = written(rules.replace("play:\n", "play:\n    shuffle stock\n")) + " --seed 2"
    own, other = cardrules.load("t.cardrules").start(seed=2).reveal()["zones"]["hand"]
    nia = run(play, "FIRST", "FIRST").output.rpartition("Next to play: Nia")[2]
    facts = ["suit hearts" if card[-1] == "H" else "suit not hearts" for card in own]
    assert len(set(facts)) == 2
    assert "".join(f"    {n}: {fact}\n" for n, fact in enumerate(facts, 1)) in nia
    shown = [card.translate(str.maketrans("CDHS", "♣♦♥♠")) in nia for card in own + other]
    assert shown == [False] * 3 + [True] * 3


def test_a_game_of_dice_and_secret_goals_with_no_deck(run):
    rules = """track goal per player: 1 to 6, seen by owner
action pick(n from 1 to 6):
    set my.goal to n
action throw:
    roll die from 7 to 7
play:
    each player:
        choose pick
    each player:
        choose throw
        show my.goal
ending done:
    winners seat(1)
"""
    output = run(written(rules), "pick 4", "pick 5", "throw").output
    _, _, huw, nia, later = output.split("Next to play: ")
    assert "Nia: pick a secret" in huw and "Nia:\n  goal: ?" in huw and "goal: 4" in nia
    assert "Rolled: 7" in later and "goal (Nia): 4" in later
    assert run("explain t").output.startswith("T\nPlayers: 2.\n")
