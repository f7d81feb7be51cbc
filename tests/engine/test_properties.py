"""What must hold for every game under rules/, at every number of players."""

import hashlib
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from random import Random

import pytest

import cardrules
from cardrules.analysis.findings import WorkCounter
from cardrules.analysis.playouts import guided_move
from cardrules.api.match import knowledge_of, rulebook_of, state_of
from cardrules.bots import kinds
from cardrules.ir.program import OWNER
from cardrules.knowledge.tracker import watcher_of
from sweeps import DOZEN
from twins import has_shuffle, tables_with_secrets, twins

RULES = Path(__file__).parents[2] / "rules"
GAMES = {
    path.stem: path
    for path in sorted(RULES.rglob("*.cardrules"))
    if not any(line.startswith("library ") for line in path.read_text("utf-8").splitlines())
}
LONGEST_GAME = 30_000

# The quick run takes a dozen games at their smallest table. The slow one does the rest.
SLOW = [pytest.mark.slow]
every_game = pytest.mark.parametrize(
    ("name", "which"),
    [
        pytest.param(name, which, marks=SLOW * (which != "smallest" or name not in DOZEN))
        for name in GAMES
        for which in ("smallest", "larger")
    ],
)


@cache
def game_of(name):
    return cardrules.load(GAMES[name])


def tables(name, which):
    counts = tables_with_secrets(name, game_of(name))
    if which == "larger" and len(counts) == 1:
        pytest.skip("it has only one number of players")
    return [(game_of(name), n) for n in (counts[:1] if which == "smallest" else counts[1:])]


def play_on(match, moves, luck):
    made = []
    while len(made) < moves and not match.over:
        made.append(str(luck.choice(match.legal_moves())))
        match.apply(made[-1])
    return made


def told(seat):
    return seat.view(), seat.events(), seat.legal_moves()


def everything(match):
    seats = [told(match.seat(seat)) for seat in range(match.players)]
    return match.reveal(), match.to_move, match.outcome, match.winners, seats


def cards_in(nested):
    return [card for each in nested for card in (cards_in(each) if type(each) is list else [each])]


def ids_at(game, players):
    """Where each seat brings a deck, `game.cards` also has those of the seats that are empty."""
    cards = rulebook_of(game).deck.cards
    return sorted(card.id for card in cards if card.derived.get(OWNER, 0) < players)


def test_the_games_are_found():
    assert {"gin", "trumps", "brwydro"} < GAMES.keys() and "duels" not in GAMES


@every_game
def test_a_game_ends_and_no_card_is_made_or_lost(name, which):
    for game, players in tables(name, which):
        match, luck, meter = game.start(players, seed=players), Random(players), WorkCounter()
        state, deck = state_of(match), list(range(len(ids_at(game, players))))
        for _ in range(LONGEST_GAME):
            assert sorted(card for zone in state.zones for card in zone) == deck
            if match.over:
                break
            by_aim = luck.random() < 0.8
            match.apply(guided_move(state, luck, meter) if by_aim else luck.choice(state.moves()))
        assert match.over and match.to_move is None and match.legal_moves() == []
        assert sorted(cards_in(match.reveal()["zones"].values())) == ids_at(game, players)
        assert len(match.scores) == players


@every_game
@pytest.mark.slow
def test_a_copy_and_a_restored_record_go_their_own_way(name, which):
    for game, players in tables(name, which):
        match = game.start(players, seed=2)
        moves = play_on(match, 12, Random(2))
        before = everything(match)
        twin = match.copy()
        ahead = play_on(twin, 12, Random(3))
        after = everything(twin)
        assert everything(match) == before
        assert after != before or not ahead
        fresh = game.start(players, seed=2)
        for move in moves + ahead:
            fresh.apply(move)
        assert everything(fresh) == after
    restored = cardrules.restore(json.loads(json.dumps(match.record())))
    assert everything(restored) == before
    assert play_on(restored, 12, Random(3)) == ahead
    assert everything(restored) == after


def digest(name, players, moves):
    match = game_of(name).start(players, seed=4)
    for move in moves:
        match.apply(move)
    seat = match.seat(match.to_move or 0)
    # A bot first trains for each table, which is slow, so it is asked in only some games.
    is_asked = list(GAMES).index(name) % 8 == 0 and not match.over
    move = is_asked and cardrules.bot("easy", seed=1).choose(seat)
    facts = match.reveal(), told(seat), seat.sample(1).reveal(), move
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


@pytest.mark.slow
def test_a_seed_and_its_moves_replay_the_same_in_another_process():
    records = [
        (name, players, play_on(game.start(players, seed=4), 60, Random(4)))
        for name in GAMES
        for game, players in tables(name, "smallest")
    ]
    script = (
        "import json, runpy, sys; digest = runpy.run_path(sys.argv[1])['digest']\n"
        "print(json.dumps([digest(*record) for record in json.load(sys.stdin)]))"
    )
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    other = subprocess.run(
        [sys.executable, "-c", script, __file__],
        input=json.dumps(records),
        env=os.environ
        | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": str(Path(__file__).parents[1])},
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(other.stdout) == [digest(*record) for record in records]


@every_game
def test_cards_that_a_seat_never_saw_change_nothing_that_it_is_told_or_does(
    name, which, monkeypatch
):
    monkeypatch.setitem(kinds.TRAINING_WORK, "easy", 60_000)
    for game, players in tables(name, which):
        if not has_shuffle(game, players):
            continue
        compared = bot_moves = 0
        for seed in range(60):
            seat, has_chosen, heard = seed % players, False, 0
            for one, other in twins(game, players, seed, seat, (40, 12, 3, 0, 3)[seed % 5]):
                if one.reveal() == other.reveal():
                    continue
                seats = one.seat(seat), other.seat(seat)
                assert seats[0].view() == seats[1].view()
                assert seats[0].legal_moves() == seats[1].legal_moves()
                news = seats[0].events(heard)
                assert news == seats[1].events(heard)
                compared, heard = compared + 1, heard + len(news)
                if one.to_move == seat and not has_chosen:
                    assert seats[0].sample(seed).reveal() == seats[1].sample(seed).reveal()
                    # A bot first trains for each table, which is slow, so it plays at one a game.
                    bot = cardrules.bot("easy" if which == "smallest" else "random", seed)
                    assert bot.choose(seats[0]) == bot.choose(seats[1])
                    bot_moves, has_chosen = bot_moves + 1, True
            if compared >= 40 and bot_moves >= 2:
                break
        assert compared >= 10 and bot_moves >= 1, f"too few differing matches for {players}"


@every_game
def test_moves_that_sound_the_same_to_a_seat_leave_it_the_same_view_and_samples(name, which):
    for game, players in tables(name, which):
        match, luck = game.start(players, seed=6), Random(6)
        for _ in range(6 * (players > 1)):
            if match.over:
                break
            number, known = (match.to_move + 1) % players, {}
            heard, legal = len(match.seat(number).events()), match.legal_moves()
            for move in luck.sample(legal, min(3, len(legal))):
                after = match.copy()
                after.apply(move)
                seat = after.seat(number)
                knows = seat.view(), seat.sample(1).reveal()
                assert known.setdefault(repr((seat.events(heard), after.to_move)), knows) == knows
            play_on(match, 2, luck)


def fits(belief, state):
    """Whether all that the seat has worked out is true."""
    name = watcher_of(state).memories[belief.seat].names.of
    return belief.entry or all(
        sum(clue.mask >> name(state.zones[zone][at]) & 1 for zone, at in clue.spots) >= clue.fewest
        for clue in belief.now.clues
    )


@every_game
def test_a_sample_keeps_what_the_seat_knows_and_deals_the_rest_afresh(name, which):
    for game, players in tables(name, which):
        match, luck, differed = game.start(players, seed=5), Random(5), False
        for number in range(14):
            for seat in map(match.seat, {match.to_move or 0, number % players}):
                sample = seat.sample(number)
                assert fits(knowledge_of(seat).belief, state_of(match))
                assert sample.seat(seat.number).view() == seat.view()
                assert sample.seat(seat.number).legal_moves() == seat.legal_moves()
                assert (sample.to_move, sample.outcome) == (match.to_move, match.outcome)
                assert sorted(cards_in(sample.reveal()["zones"].values())) == ids_at(game, players)
                assert seat.sample(number).reveal() == sample.reveal()
                differed |= sample.reveal() != match.reveal()
            play_on(match, 1 + number, luck)
        assert differed or not has_shuffle(game, players)
