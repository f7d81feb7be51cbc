"""The dealer, against a list of every deal that fits."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest

from cardrules.knowledge import dealing
from cardrules.knowledge.dealing import Need, deal, plan


def puzzle(seed):
    luck = Random(seed)
    masks = [luck.getrandbits(5) | luck.getrandbits(5) for _ in range(3)]
    needs = [
        Need(tuple(luck.sample(range(5), 3)), luck.getrandbits(5), luck.randint(1, 2), False)
        for _ in range(seed % 3)
    ]
    return [luck.choice(masks) for _ in range(5)], needs


def fitting(masks, needs):
    return {
        cards
        for cards in permutations(range(len(masks)))
        if all(mask >> card & 1 for mask, card in zip(masks, cards, strict=True))
        and all(sum(n.mask >> cards[at] & 1 for at in n.places) >= n.fewest for n in needs)
    }


def spread(counts):
    """Chi-squared for each degree of freedom: about 1 if all are equally likely."""
    mean = counts.total() / len(counts)
    return sum((n - mean) ** 2 / mean for n in counts.values()) / max(len(counts) - 1, 4)


def test_every_deal_that_fits_is_equally_likely_and_no_other_is_made():
    solved = 0
    for seed in range(60):
        masks, needs = puzzle(seed)
        ready, wanted = plan(masks, needs), fitting(masks, needs)
        assert (ready is None) == (not wanted)
        if ready:
            counts = Counter(tuple(deal(ready, n)) for n in range(30 * len(wanted)))
            assert set(counts) == wanted and spread(counts) < 3
            solved += 1
    assert 20 < solved < 60


@pytest.fixture
def walking(monkeypatch):
    monkeypatch.setattr(dealing, "MOST_NODES", 0)


def test_a_walk_makes_just_the_deals_that_fit(walking):
    for seed in range(24):
        masks, needs = puzzle(seed)
        if wanted := fitting(masks, needs):
            ready = plan(masks, needs)
            assert isinstance(ready, dealing.Walk)
            assert {tuple(deal(ready, n)) for n in range(20 * len(wanted))} == wanted


def test_a_walk_finds_a_deal_that_no_swap_leads_to(walking):
    ready = plan([0b011, 0b110, 0b101])
    assert {tuple(deal(ready, n)) for n in range(20)} == {(0, 1, 2), (1, 2, 0)}
    assert plan([0b001, 0b001, 0b110]) is None


def test_a_card_drawn_into_a_hand_with_no_hearts_is_a_heart_no_more_often_than_any_other():
    # Three of eight cards are hearts. Two that are not were mixed with one of the other six.
    ready = plan([0xFF] * 8, [Need((0, 1, 2), 0xF8, 2, True)])
    hearts = Counter(sum(card < 3 for card in deal(ready, n)[:3]) for n in range(2000))
    assert set(hearts) == {0, 1} and hearts[1] / 2000 == pytest.approx(3 / 6, abs=0.04)


def test_a_large_deck_with_many_known_pairs_is_counted_and_not_walked():
    pairs = [0b11 << 2 * (place // 2) for place in range(1_000)]
    masks = pairs + [2**8_000 - 2**1_000] * 7_000
    ready = plan(masks)
    assert isinstance(ready, dealing.Graph)
    dealt = deal(ready, 1)
    assert len(set(dealt)) == 8_000 and dealt != sorted(dealt)
    assert all(mask >> card & 1 for mask, card in zip(masks, dealt, strict=True))
