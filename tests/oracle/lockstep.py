"""Plays a cardrules match and an OpenSpiel state side by side. See docs/contributors/oracle.md."""

import os
import random
from collections import Counter
from functools import cache

import pytest

import cardrules

pyspiel = pytest.importorskip("pyspiel")

DEALS = int(os.environ.get("ORACLE_DEALS", "200"))


class Disagreement(AssertionError):
    pass


@cache
def our_game(name, **options):
    return cardrules.load(name, options)


@cache
def their_game(name, **parameters):
    return pyspiel.load_game(name, parameters)


def agree(what, ours, theirs, state):
    if ours != theirs:
        raise Disagreement(f"{what}: cardrules has {ours}, OpenSpiel has {theirs}\n{state}")


def card_id(name):
    """OpenSpiel writes the ten of hearts as TH, HT or Th."""
    rank, suit = sorted(name.upper(), key="CDHS".__contains__)
    return rank.replace("T", "10") + suit


def card_actions(state):
    """The action for each card, read from a state that is about to deal its first."""
    names = {action: state.action_to_string(action) for action in state.legal_actions()}
    return {card_id(name[-2:]): action for action, name in names.items()}


def shuffles(game, rng, count):
    return [rng.sample(sorted(game.cards), len(game.cards)) for _ in range(count)]


def deal(state, stack, players, each, shift=0):
    """Deals `stack` round the table, so that OpenSpiel's nth card is our (n + shift)th of a round.

    If the state wants one more, to turn up, it gets the next.
    """
    actions = card_actions(state)
    for n in range(players * each):
        state.apply_action(actions[stack[n - n % players + (n + shift) % players]])
    if state.is_chance_node():
        state.apply_action(actions[stack[players * each]])


def compare_moves(match, state, offered, first_seat=0):
    """`first_seat` is our seat for OpenSpiel's player 0."""
    seat = (state.current_player() + first_seat) % match.players
    agree("to move", match.to_move, seat, state)
    agree("legal moves", sorted(map(str, match.legal_moves())), sorted(offered), state)


def play_hand(match, state, our_text, choose, first_seat=0):
    """Plays until OpenSpiel's hand is over, and gives the moves and what each seat scored."""
    before, made = match.scores, []
    while not state.is_terminal():
        offered = {our_text(state.action_to_string(a), made): a for a in state.legal_actions()}
        compare_moves(match, state, offered, first_seat)
        move = choose(list(offered))
        match.apply(move)
        state.apply_action(offered[move])
        made.append(move)
    return made, [now - then for now, then in zip(match.scores, before, strict=True)]


def run(play, rare, deals=DEALS):
    """Calls `play(seed, rng, seen)` until it has counted enough deals and checks what it met."""
    seen, seed = Counter(), 0
    while seen["deals"] < deals:
        try:
            play(seed, random.Random(seed), seen)
        except Disagreement as error:
            error.add_note(f"seed {seed}")
            raise
        seed += 1
    print(dict(seen))
    assert [case for case in rare if not seen[case]] == [], "these cases never came up"
