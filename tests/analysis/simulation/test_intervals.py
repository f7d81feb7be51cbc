from random import Random

import pytest

from cardrules.analysis.simulation.intervals import SHARE, Products, Tally, difference, student


def tally(parts, bounds=None):
    made = Tally(bounds)
    for part in parts:
        made.add(part)
    return made


def gap(before, after, bounds=None):
    products = Products()
    for one, other in zip(before, after, strict=True):
        products.add(one, other)
    return difference(tally(before, bounds), tally(after, bounds), products)


@pytest.fixture
def stats():
    return pytest.importorskip("scipy.stats")


@pytest.mark.parametrize("risk", [0.05, 0.0001])
@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 19, 200, 1000, 1001, 10**6])
def test_students_t_is_scipys(stats, freedom, risk):
    assert student(freedom, risk) == pytest.approx(stats.t.isf(risk / 2, freedom), rel=1e-6)


@pytest.mark.parametrize("wins, games", [(0, 10), (1, 1), (3, 20), (500, 1000), (99, 100)])
def test_with_a_game_a_deal_a_share_has_wilsons_interval(stats, wins, games):
    found = tally([(game < wins, 1) for game in range(games)], SHARE).estimate()
    assert found[1:] == pytest.approx(stats.binomtest(wins, games).proportion_ci(method="wilson"))


def test_a_mean_and_a_paired_difference_have_students_intervals(stats):
    luck = Random(1)
    before = [luck.gauss(50, 20) for _ in range(15)]
    after = [value + luck.gauss(1, 2) for value in before]
    parts = [[(value, 1) for value in values] for values in (before, after)]
    expected = stats.ttest_1samp(before, 0).confidence_interval()
    assert tally(parts[0]).estimate()[1:] == pytest.approx(expected)
    assert gap(*parts)[1:] == pytest.approx(stats.ttest_rel(after, before).confidence_interval())


def test_playing_each_deal_twice_to_the_same_end_adds_no_certainty():
    once = [(deal % 3 == 0, 1) for deal in range(30)]
    twice = [(2 * wins, 2) for wins, _ in once]
    assert tally(twice, SHARE).estimate() == pytest.approx(tally(once, SHARE).estimate())


def test_deals_that_all_went_alike_still_leave_doubt():
    assert tally([(1, 2)] * 10, SHARE).estimate().high > 0.6
    assert not gap([(0, 1)] * 3, [(1, 1)] * 3, SHARE).above(0)


def test_too_little_gives_no_figure_rather_than_a_false_one():
    assert tally([(0, 0)]).estimate() == (None, None, None)
    assert tally([(7, 2)]).estimate() == (3.5, None, None)


def test_deals_left_out_count_as_nothing_in_the_whole():
    parts = [(1, 2), (0, 2), (2, 2), (0, 1)]
    sparse = tally([part for part in parts if part[0]], SHARE)
    assert sparse.among(tally(parts)).estimate() == tally(parts, SHARE).estimate()


@pytest.mark.parametrize("games, share", [(20, 0.25), (500, 0.01), (100, 0.5), (40, 0.95)])
def test_a_true_share_is_ruled_out_about_as_seldom_as_asked_even_if_it_is_rare(stats, games, share):
    wrongly = 0
    for wins in range(min(games, 100) + 1):
        if tally([(game < wins, 1) for game in range(games)], SHARE).rules_out(share, 0.0002):
            wrongly += stats.binom.pmf(wins, games, share)
    assert 0.00002 < wrongly < 0.0003


def cards_decide(luck):
    first_seat_wins = luck.random() < 0.7
    return sum(first_seat_wins if luck.random() < 0.8 else luck.random() < 0.7 for _ in "ab"), 2


def swap_cancels_luck(luck):
    return (2 if luck.random() < 0.2 else 1), 2


def counts_differ(luck):
    count, chance = luck.randint(1, 4), luck.choice([0.1, 0.5])
    return sum(luck.random() < chance for _ in range(count)), count


@pytest.mark.parametrize(
    "deal, truth", [(cards_decide, 0.7), (swap_cancels_luck, 0.6), (counts_differ, 0.3)]
)
def test_an_interval_holds_the_truth_about_19_times_in_20(deal, truth):
    luck = Random(2)
    found = [tally([deal(luck) for _ in range(60)], SHARE).estimate() for _ in range(1000)]
    assert 930 <= sum(each.low <= truth <= each.high for each in found) <= 990


def test_so_does_that_of_a_difference_between_shares():
    luck, held = Random(3), 0
    for _ in range(1000):
        cards = [luck.random() for _ in range(60)]
        before = [(card < 0.4, 1) for card in cards]
        after = [((card if luck.random() < 0.5 else luck.random()) < 0.5, 1) for card in cards]
        found = gap(before, after, SHARE)
        held += found.low <= 0.1 <= found.high
    assert 930 <= held <= 990
