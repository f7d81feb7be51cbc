"""The moves that are listed, with shortcuts, are those that pass each guard as it is written."""

import random

import pytest

import cardrules
from cardrules.api.match import state_of
from cardrules.base import bundled
from cardrules.compiler.queries import function_of, refuser

DECISIONS = 80


def plainly_legal(state):
    """Tries every pick against the function that explains refusals, which takes no shortcuts."""
    table = state, state.zones, state.values, state.to_move
    for action in state.code.decisions[state.step].actions:
        if action.picks and action.picks[-1].is_open:
            continue
        picks = [()]
        for place, pick in enumerate(action.picks):
            earlier = [action.parameters[0], *(each.variable for each in action.picks[:place])]
            offered = function_of(state.code, pick.items, *earlier)
            picks = [
                (*made, item) for made in picks for item in dict.fromkeys(offered(*table, *made))
            ]
        for values in picks:
            state.fuel = 10**6
            if refuser(state.code, action)(*table, *values) is None:
                yield action.name, values


@pytest.mark.parametrize(
    ("name", "options"), [*((name, {}) for name in bundled.games()), ("gin", {"knock_limit": 55})]
)
@pytest.mark.slow
def test_listed_moves_are_just_those_that_pass_the_guards(name, options):
    game, luck = cardrules.load(name, options), random.Random(0)
    state = state_of(game.start(seed=0))
    for seed in range(1, DECISIONS):
        listed = []
        for move in state.moves():
            if move.values and move.routine.picks[-1].is_open:
                # Only some of these are listed: `test_large_choices.py` says which.
                state.fuel, table = 10**6, (state, state.zones, state.values, state.to_move)
                values = [list(each) if type(each) is tuple else each for each in move.values]
                assert refuser(state.code, move.routine)(*table, *values) is None
            else:
                listed.append((move.action, move.values))
        assert listed == list(plainly_legal(state))
        state.play(luck.choice(state.moves()))
        if state.outcome:
            state = state_of(game.start(seed=seed))
