"""Rhyfela, Antur and Twrnamaint, in whole games. Their finer points are examples in their files."""

import pytest

import cardrules
from made_up_games import play, play_out, random_moves, said, small_deck, tracks, zones


@pytest.fixture
def load(tmp_path):
    return lambda name, **options: cardrules.load(name, options, small_deck(tmp_path, 48))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_rhyfela_is_won_by_the_gwerth_of_the_prizes_taken(load, players):
    game = load("rhyfela")
    for seed in range(10):
        match = play_out(game.start(players, seed), seed)
        spoils = zones(match)["spoils"]
        assert match.scores == [sum(game.cards[card]["gwerth"] for card in won) for won in spoils]
        assert {match.scores[seat] for seat in match.winners} == {max(match.scores)}
        assert len(zones(match)["stock"]) == 48 - 9 * players - 3 * 3


def test_rhyfela_keeps_a_wave_secret_until_everyone_has_marched(load):
    match = load("rhyfela").start(2, seed=1)
    before, card = match.seat(1).view(), zones(match)["army"][0][0]
    assert play(match, f"march {card} 2", "hold").seat(1).view() == before
    assert play(match, "hold").seat(1).view()["zones"]["front"][0] == [[], [card], []]


def test_rhyfela_for_partners_needs_four_who_win_in_pairs(load):
    game = load("rhyfela", partners=True)
    assert game.player_counts == [4]
    winners = {tuple(play_out(game.start(seed=seed), seed).winners) for seed in range(10)}
    assert winners - {(0, 1, 2, 3)} == {(0, 2), (1, 3)}


@pytest.mark.parametrize(("players", "share"), [(1, 12), (2, 7), (3, 5), (4, 4)])
def test_antur_shares_out_the_heroes_and_all_win_or_lose_together(load, players, share):
    game = load("antur", journey=2, ambush=1)
    assert [len(hand) for hand in zones(game.start(players))["hand"]] == [share] * players
    matches = [play_out(game.start(players, seed), seed) for seed in range(30)]
    assert {(match.outcome, *match.winners) for match in matches} == {
        ("chief_beaten", *range(players)),
        ("party_lost",),
    }
    for match in matches:
        assert tracks(match)["beaten" if match.winners else "defeats"] == 3


@pytest.mark.parametrize(("players", "byes"), [(3, 1), (4, 0), (5, 3), (6, 2), (7, 1), (8, 0)])
def test_twrnamaint_is_a_knockout_with_byes_only_in_the_first_round(load, players, byes):
    match = load("twrnamaint").start(players, seed=players)
    assert sum(match.scores) == byes
    for _ in random_moves(match, players):
        pair = tracks(match)["queue"][:2]
        assert len({match.scores[seat] for seat in pair}) == 1 or match.legal_moves()[-1] == "keep"
    rounds = [2, 1, 0, 0] if players <= 4 else [3, 2, 1, 1, 0, 0, 0, 0]
    assert sorted(match.scores, reverse=True) == rounds[:players]
    assert match.winners == [match.scores.index(rounds[0])]
    assert sum("wins the bout" in line for line in said(match)) == players - 1
