"""Effects, created cards and races in whole matches. `tests/language/` shows each construct."""

import json
from random import Random

import pytest

import cardrules
from cardrules.api.match import state_of
from cardrules.bots import reactions
from generated_sheets import HEADINGS, write_sheet
from sweeps import sweep


def duel(folder, effect):
    """Gornest, with seven free creatures that all have this effect."""
    rows = [f'Imp {name},creature,0,0,9,,,"{effect}",3,3,3' for name in "ABCDEFG"]
    path = folder / "cards.csv"
    path.write_text("\n".join([HEADINGS, *rows]), encoding="utf-8")
    return cardrules.load("gornest", deck=path)


def play(match, moves, seed=0):
    luck = Random(seed)
    for _ in range(moves):
        if match.to_move is not None:
            match.apply(luck.choice(match.seat(match.to_move).legal_moves()))
    return match


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        ("when heal: do heal(1)\nwhen I cast: do heal(1)", "Imp"),
        ('when turn starts: create 50 ""Imp A"" in my.board', "spares"),
    ],
)
def test_effects_without_end_are_a_fault_that_says_why(tmp_path, effect, words):
    with pytest.raises(cardrules.RulesError, match=words):
        play(duel(tmp_path, effect).start(seed=1), 200)


@pytest.mark.parametrize("seed", sweep(range(8), [0]))
def test_a_match_with_effects_is_restored_without_its_sheet(tmp_path, seed):
    sheet = write_sheet(tmp_path / "cards.csv", seed)
    match = play(cardrules.load("gornest", deck=sheet).start(seed=seed), 40)
    sheet.unlink()
    restored = cardrules.restore(json.loads(json.dumps(match.record())))
    assert play(restored, 40).reveal() == play(match, 40).reveal()


def test_reactions_follow_the_seed_and_either_seat_can_be_first():
    match = cardrules.load("snap").start(2, seed=1)
    state = state_of(match)
    while not (reactions.is_race(state) and any(map(state.tips, state.moves()[:-1]))):
        match.apply(match.seat(match.to_move).legal_moves()[-1])
        state = state_of(match)
    races = [reactions.calls(state, (0, 1), seed) for seed in range(40)]
    assert races == [reactions.calls(state, (0, 1), seed) for seed in range(40)]
    assert {calls[0][1].values[0] for calls in races if calls} == {0, 1}
    assert all(reactions.QUICKEST <= at < reactions.WAIT for calls in races for at, _ in calls)
