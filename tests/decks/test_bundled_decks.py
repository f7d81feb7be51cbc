from collections import Counter
from itertools import combinations
from pathlib import Path

from sheets import read_file

DECKS = Path(__file__).parents[2] / "rules" / "decks"
SCORES = ("cryfder", "medr", "swyn", "ofn")


def bundled(name):
    return read_file(DECKS / name)


WELSH = bundled("chwedlau.yaml")
VALUES = [card.values for card in WELSH.cards]


def test_the_welsh_deck_has_48_cards_told_of_in_both_languages():
    assert len(WELSH.cards) == 48
    assert WELSH.cards[0].id == "bendigeidfran"
    assert all(card.id.isascii() and card.about["en"] != card.about["cy"] for card in WELSH.cards)
    assert all({"en", "cy"} <= field.labels.keys() for field in WELSH.fields.values())


def test_its_categories_are_in_the_printed_order():
    assert WELSH.categories == (*SCORES, "gwerth")


def test_its_numbers_are_in_range():
    assert all(card[score] in range(1, 101) for card in VALUES for score in SCORES)
    assert {card["gwerth"] for card in VALUES} == set(range(1, 11))


def test_a_dearer_card_has_higher_scores_together():
    cards = sorted(VALUES, key=lambda card: sum(card[score] for score in SCORES))
    assert [card["gwerth"] for card in cards] == sorted(card["gwerth"] for card in cards)


def test_each_card_has_a_strong_and_a_weak_category():
    for card in VALUES:
        scores = [card[score] for score in SCORES]
        assert max(scores) - min(scores) >= 30


def test_sizes_are_evenly_spread():
    assert Counter(card["maint"] for card in VALUES) == {"M": 16, "C": 16, "B": 16}


def test_no_card_wins_every_category():
    for card in VALUES:
        assert any(other[score] > card[score] for other in VALUES for score in SCORES)


def test_some_scores_tie_and_one_pair_ties_in_size_and_value_too():
    for score in SCORES:
        assert len({card[score] for card in VALUES}) < len(VALUES)
    assert any(
        all(one[field] == other[field] for field in (score, "maint", "gwerth"))
        for one, other in combinations(VALUES, 2)
        for score in SCORES
    )


def test_the_last_of_four_squads_can_be_filled():
    assert sum(sorted(card["gwerth"] for card in VALUES)[18:24]) <= 30


def test_the_dinosaurs_have_decimals_units_and_a_category_where_lower_wins():
    deck = bundled("dinosaurs.csv")
    assert len(deck.cards) == 24
    assert deck.cards[0].values["length"] == 8.5
    assert deck.fields["top_speed"].unit == "km/h"
    assert [name for name in deck.categories if deck.fields[name].lower_wins] == ["year_named"]
