"""The shuffles of samples."""

from collections import Counter

from cardrules.runtime.chance import SampleSeed, shuffled


def test_a_samples_shuffles_give_every_order_equally_often():
    orders = Counter(
        tuple(shuffled("abcd", SampleSeed(seed), number))
        for seed in range(100)
        for number in range(1, 49)
    )
    # Chi-squared with 23 degrees of freedom is above 49.7 once in a thousand.
    assert len(orders) == 24
    assert sum((count - 200) ** 2 / 200 for count in orders.values()) < 49.7
