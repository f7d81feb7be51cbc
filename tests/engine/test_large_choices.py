"""A pick of several cards lists every legal way if there are few, and some if there are many."""

import random
from itertools import combinations

import pytest

import cardrules
from cardrules.runtime.choices import selections

GAME = """language 1
game "Large"
players 1
deck standard
meld run: 3 or more, same suit, consecutive number
zone stock: seen by all, starts full
zone hand: seen by all
action take({picks} from hand):
    only if {guard} else "No."
action pass
play:
    move top({cards}, stock) to hand
    as seat(1):
        choose take or pass
ending over:
    winners []
"""


def match_of(tmp_path, picks, guard, cards):
    (path := tmp_path / "large.cardrules").write_text(GAME.format(**locals()))
    return cardrules.load(path).start()


def test_a_small_choice_is_listed_in_full(tmp_path):
    match = match_of(tmp_path, "some cards", "sum(cards.number) is 10", 9)
    ways = (way for size in range(10) for way in combinations(range(1, 10), size) if sum(way) == 10)
    expected = [tuple(f"{'A' if n == 1 else n}C" for n in way) for way in ways]
    assert [move.args[0] for move in match.legal_moves()[:-1]] == expected


def test_a_large_choice_lists_a_few_and_takes_any(tmp_path):
    match, luck = match_of(tmp_path, "4 cards", "yes", 30), random.Random(0)
    assert 24 <= len(match.legal_moves()) <= 100
    for _ in range(20):
        twin, cards = match.copy(), luck.sample(match.reveal()["zones"]["hand"], 4)
        twin.apply(" ".join(["take", *cards]))
        again = cardrules.restore(twin.record())
        assert again.over and sorted(again.seat(0).events()[-2]["args"][0]) == sorted(cards)


def test_the_one_legal_way_of_27405_is_found(tmp_path):
    match = match_of(tmp_path, "4 cards", 'cards is "5C QC 9D 2H"', 30)
    assert match.legal_moves() == ["take 5C QC 9D 2H", "pass"]


def test_melds_are_found_without_trying_every_way(tmp_path):
    # Each of three whole suits has 11 runs of three, 10 of four, and so on.
    match = match_of(tmp_path, "some cards", "run(cards)", 39)
    assert len(match.legal_moves()) == 3 * sum(range(12)) + 1


def test_each_earlier_pick_gets_some_ways_within_the_budget(tmp_path):
    match = match_of(
        tmp_path, "n from 1 to 50, some cards", "count(cards where number above 1) above 2", 10
    )
    assert {move.args[0] for move in match.legal_moves()[:-1]} == set(range(1, 51))


def test_a_search_that_finds_nothing_leaves_the_other_moves(tmp_path):
    assert match_of(tmp_path, "6 cards", "count(cards) is 7", 30).legal_moves() == ["pass"]


def test_can_does_not_guess_after_such_a_search(tmp_path):
    text = GAME.format(picks="6 cards", guard="count(cards) is 7", cards=30)
    (path := tmp_path / "can.cardrules").write_text(
        f'{text}before pass:\n    only if can take else "No."\n'
    )
    with pytest.raises(cardrules.RulesError, match="too many ways"):
        cardrules.load(path).start().legal_moves()


def test_cards_that_add_up_are_all_found_on_a_large_table(tmp_path):
    # Three suits hold three each of A, 2, 3 and 4: 4, 3+1, 2+2 and 2+1+1.
    match = match_of(tmp_path, "some cards", "sum(cards.number) is 4", 39)
    assert len(match.legal_moves()) == 3 + 3 * 3 + 3 + 3 * 3 + 1


def test_the_rounds_come_to_every_way_once():
    cards = list(range(13))
    ways = [tuple(way) for round in range(200) for way in selections(cards, 2, 5, round, True)]
    assert sorted(ways) == sorted(w for size in range(2, 6) for w in combinations(cards, size))
