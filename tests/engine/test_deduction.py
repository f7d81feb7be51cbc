"""Samples against a list of every way that a small game can go.

Six cards are shuffled in every order, and played in every way. The ways that look the same to the
last seat, who holds no cards, are just the ones that its samples should give.
"""

from collections import Counter, defaultdict
from itertools import permutations
from random import Random
from textwrap import dedent

import pytest

import cardrules
from cardrules.api.match import knowledge_of

TABLE = """\
language 1
game "Small"
players 3
deck standard where rank in [A, 2] and suit is not diamonds
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone held per player: seen by owner
zone table: seen by all
zone box: hidden
track led: suit
define rivals = [seat(1), seat(2)]
action pass
play:
    shuffle stock
    among rivals:
        do main
    as seat(3):
        choose pass
ending over:
    winners []
"""
GAMES = {
    "following suit": """
        action play(card from my.hand):
            only if card.suit is led or none(my.hand where suit is led) else "Follow."
            move card to table
        phase main:
            deal 2 from stock to each hand
            set led to hearts
            each player:
                choose play
    """,
    "a list of legal cards, from a hand that is not sorted": """
        define following(cards) = cards where suit is hearts
        action play(card from following(my.held) if any(following(my.held)) else my.held):
            move card to table
        phase main:
            deal 2 from stock to each held
            each player:
                choose play
    """,
    "following suit, or else trumping": """
        define follows(card) = card.suit is hearts or none(my.hand where suit is hearts)
        action play(card from my.hand):
            only if follows(card) else "Follow."
            only if card.suit is spades or none(my.hand where follows(it) and suit is spades)
                else "Trump."
            move card to table
        phase main:
            deal 2 from stock to each hand
            each player:
                choose play
    """,
    "the same, said with `must have`": """
        action play(card from my.hand):
            must have suit is hearts if possible else "Follow."
            must have suit is spades if possible else "Trump."
            must have rank is 2 if possible else "Play high."
            move card to table
        phase main:
            deal 2 from stock to each hand
            each player:
                choose play
    """,
    "drawing only with no card to play": """
        action play(card from my.hand):
            only if card.suit is hearts else "Play a heart."
            move card to table
        action draw:
            only if not can play else "You can play."
            move top(stock) to my.hand
        phase main:
            deal 1 from stock to each hand
            as seat(1):
                repeat 3 times:
                    choose play or draw
    """,
    "being asked to draw": """
        action play(card from my.hand):
            only if card.suit is hearts else "Play a heart."
            move card to table
        action draw:
            move top(stock) to my.hand
        phase main:
            deal 1 from stock to each hand
            each player:
                if can play:
                    choose play
                else:
                    choose draw
    """,
    "missing a turn, or drawing until a card can be played": """
        action play(card from my.hand):
            only if card.suit is hearts else "Play a heart."
            move card to table
        phase main:
            deal 1 from stock to each hand
            each player:
                if can play:
                    choose play
            as seat(1):
                repeat until can play or count(stock) is 2:
                    move top(stock) to my.hand
    """,
    "playing one's highest card": """
        action play(card from my.hand):
            only if card.number is max(my.hand.number) else "Play your highest."
            move card to table
        phase main:
            deal 3 from stock to each hand
            as seat(1):
                choose play
    """,
    "asking for a suit that one holds": """
        action ask(wanted from distinct(my.hand.suit)):
            let caught = next(me).hand where suit is wanted
            if any(caught):
                show caught
                say "Here."
                move caught to my.hand
            else:
                say "Go fish."
        phase main:
            deal 2 from stock to each hand
            as seat(1):
                choose ask
    """,
    "a card laid face down, which must be black": """
        action bury(card from my.hand):
            only if card.colour is black else "Bury a black card."
            move card to box
        phase main:
            deal 3 from stock to each hand
            as seat(1):
                choose bury
    """,
    "a claim that must be true": """
        action claim(n from 0 to 3):
            only if count(my.hand where rank is A) is n else "Count your aces."
        phase main:
            deal 2 from stock to each hand
            each player:
                choose claim
    """,
    "a card drawn after showing out, and one laid face down": """
        action draw:
            only if none(my.hand where suit is hearts) else "You have a heart."
            move top(stock) to my.hand
        action bury(card from my.hand):
            move card to box
        phase main:
            deal 1 from stock to each hand
            as seat(1):
                choose draw or pass
                choose bury
    """,
    "a pack that is sifted": """
        phase main:
            move top(2, stock) to seat(1).hand
            move stock where rank is A to box
    """,
}


def hidden(match):
    """The stock's order follows from chance alone, and would only add noise."""
    zones = match.reveal()["zones"]
    return repr([sorted(zones["stock"]), zones["hand"], zones["held"], zones["box"]])


def endings(match, chance=1.0):
    if match.to_move == 2:
        yield match, chance
        return
    for move in (legal := match.legal_moves()):
        after = match.copy()
        after.apply(move)
        yield from endings(after, chance / len(legal))


def every_way(game):
    """For each thing that the last seat can see, a seat that saw it and the deals that give it."""
    seats, deals = {}, defaultdict(Counter)
    for stack in permutations(game.cards):
        for match, chance in endings(game.start(3, 0, stack)):
            seen = repr(match.seat(2).events())
            seats.setdefault(seen, match.seat(2))
            deals[seen][hidden(match)] += chance
    return [(seats[seen], deals[seen]) for seen in seats]


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] * (n % 4 > 0)) for n, name in enumerate(GAMES)],
)
def test_samples_are_just_the_deals_that_could_be_and_about_as_likely(tmp_path, name):
    (tmp_path / "game.cardrules").write_text(TABLE + dedent(GAMES[name]))
    ways = every_way(cardrules.load(tmp_path / "game.cardrules"))
    for seat, deals in Random(0).sample(ways, min(len(ways), 10)):
        count = 60 * len(deals)
        samples = Counter(hidden(seat.sample(seed)) for seed in range(count))
        assert not knowledge_of(seat).belief.needs_replay
        assert set(samples) == set(deals), seat.events()
        distance = sum(abs(samples[each] / count - deals[each] / deals.total()) for each in deals)
        assert distance / 2 < 0.25


def test_no_sample_of_hearts_gives_a_player_a_suit_that_they_have_shown_out_of():
    game, luck, voids, tried = cardrules.load("hearts"), Random(3), set(), 0
    match = game.start(seed=3)
    for _ in range(12 + 44):
        move, led = luck.choice(match.legal_moves()), match.reveal()["tracks"]["led"]
        if led and game.cards[move.args[0]]["suit"] != led:
            voids.add((match.to_move, led))
        match.apply(move)
        for seed in range(5):
            hands = match.seat(match.to_move).sample(seed).reveal()["zones"]["hand"]
            assert not voids & {(n, game.cards[c]["suit"]) for n in range(4) for c in hands[n]}
            tried += len(voids)
    assert tried > 200


TRUMPING = """\
language 1
game "Trumping" extends whist
define best_trump = max((players.table where suit is trump).height)
define higher_trump(card) = card.suit is trump and card.height above best_trump
define may_play(card) = card.suit is led or none(my.hand where suit is led)
replace action play(card from my.hand):
    {}
    only if led is nothing or may_play(card) else "Follow suit."
    {}
    move card to my.table
    if led is nothing:
        set led to card.suit
"""
HARD_GUARDS = {
    # With no trump on the table there is no best one, and only a hand's true cards are safe to try.
    "at fault": "only if none(my.hand where (it not in my.hand and higher_trump(it)))",
    "too long to prove": 'must have led is nothing or suit is led if possible else "No."\n'
    '    must have led is not nothing and suit is trump if possible else "No."\n'
    "    must have any(players.table where suit is trump) and higher_trump(it) if possible"
    ' else "No."\n'
    "    must have none(my.hand where suit is card.suit and height below 0) and winning(it)"
    " if possible",
    "nested": "only if none(my.hand where any(c in my.hand and any(d.height + c.height is 50"
    " for d in my.hand) for c in deck))",
}


@pytest.mark.parametrize("is_first", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", HARD_GUARDS)
def test_a_hard_guard_does_not_cost_what_the_others_prove(tmp_path, kind, is_first):
    lines = [f'{HARD_GUARDS[kind]} else "No."', ""][:: 1 if is_first else -1]
    (path := tmp_path / "game.cardrules").write_text(TRUMPING.format(*lines))
    game, luck, voids, tried = cardrules.load(path), Random(1), set(), 0
    match = game.start(seed=1)
    for number in range(40):
        move, led = luck.choice(match.legal_moves()), match.reveal()["tracks"]["led"]
        if led and game.cards[move.args[0]]["suit"] != led:
            voids.add((match.to_move, led))
        match.apply(move)
        for seed in range(3 * (number % 4 == 3)):
            hands = match.seat(match.to_move).sample(seed).reveal()["zones"]["hand"]
            assert not voids & {(n, game.cards[c]["suit"]) for n in range(4) for c in hands[n]}
            tried += len(voids)
    assert tried > 15
