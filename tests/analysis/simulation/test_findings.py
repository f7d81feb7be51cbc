from random import Random

import pytest

import cardrules
from cardrules.analysis.simulation.comparison import Comparison
from cardrules.analysis.simulation.findings import findings
from cardrules.analysis.simulation.measures import Sums
from cardrules.analysis.simulation.playing import HELD, Played
from cardrules.analysis.simulation.seating import Table
from small_games import write

CLAIMS = {"seat_advantage", "player_advantage", "card_picks", "card_results"}


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Table(cardrules.load(write()), (("a", "random"), ("b", "random")), 10)


def claims(table, luck, deals, winner):
    """Half of the cards are dealt out, and are held alike in both games of a deal."""
    sums, ids = Sums(table), list(table.game.cards)
    for deal in range(deals):
        holders = {(HELD, id): place % 2 for place, id in enumerate(luck.sample(ids, 26))}
        seats = [winner(holders)] * 2 if deal % 2 else [winner(holders), winner(holders)]
        sums.add(
            [
                Played(2 * deal + game, 0, [seat], [0, 0], "shown", holders=holders)
                for game, seat in enumerate(seats)
            ]
        )
    return [finding for finding in findings(sums) if finding.topic in CLAIMS]


def test_a_game_of_pure_luck_seldom_draws_any_claim_though_52_cards_are_compared(table):
    luck = Random(4)
    assert sum(bool(claims(table, luck, 60, lambda _: luck.randrange(2))) for _ in range(100)) <= 5


def test_the_one_card_that_wins_games_is_named_and_no_other(table):
    luck = Random(5)
    [finding] = claims(table, luck, 200, lambda held: held.get((HELD, "QS"), luck.randrange(2)))
    assert finding.topic == "card_results"
    assert finding.text.endswith(f": {table.game.cards['QS']['name']} (100.0%).")


def test_nothing_is_claimed_from_a_few_deals(table):
    assert claims(table, Random(6), 19, lambda _: 0) == []
    assert [each.topic for each in claims(table, Random(6), 20, lambda _: 0)] == ["seat_advantage"]


def test_a_lead_that_only_just_clears_its_plain_interval_is_called_doubtful(table):
    sums = Sums(table)
    # 61 wins in 100 is 2.2 standard errors: past 1.96, but not the 2.24 that two comparisons need.
    for deal in range(100):
        sums.add([Played(2 * deal + game, 0, [int(deal >= 61)], [0, 0]) for game in (0, 1)])
    [seats] = [finding for finding in findings(sums) if finding.topic.startswith("seat")]
    assert seats.topic == "seats_unclear" and "may be luck" in seats.text


@pytest.mark.slow
def test_two_versions_that_differ_only_by_luck_are_seldom_said_to_differ(table):
    luck, ids = Random(7), list(table.game.cards)

    def deal(number):
        holders = {(HELD, id): place % 2 for place, id in enumerate(luck.sample(ids, 26))}
        seat = luck.randrange(2)
        return [Played(2 * number + n, 0, [seat], [0, 0], "shown", holders=holders) for n in (0, 1)]

    def is_claimed():
        comparison = Comparison([table, table])
        for number in range(60):
            comparison.add([deal(number), deal(number)])
        return comparison.report("ab", 0)["findings"][0]["topic"] != "differences_unclear"

    assert sum(is_claimed() for _ in range(100)) <= 5
