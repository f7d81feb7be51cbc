"""Both engines give the same results, tables and fuel: on our games, and on generated ones."""

import pytest

import cardrules
from cardrules.api.match import state_of
from cardrules.base import bundled
from cardrules.bots.playouts import Plan
from cardrules.bots.study import study
from generated_games import generated_game, generated_melds
from lockstep import agree, batches

pytest.importorskip("wasmtime")

QUICK_GAMES, QUICK_SEEDS = ("hearts", "gin", "brwydro"), 6


def quick_or_slow(cases, quick):
    return [pytest.param(x, marks=() if x in quick else pytest.mark.slow) for x in cases]


def compare(game, players, work, seed):
    """Gives the rows that Python finds at fault, and those that trapped."""
    code = state_of(game.start(players, 0)).code
    plan = study(code, work).plan._replace(moves=60) if work else Plan([{}] * players, 25, False)
    by_turns = plan._replace(turns=3, later=0.7, steady=True, stops_at_shuffle=False)
    faults = traps = 0
    for number, each in enumerate((plan, by_turns)):
        for batch in batches(game, players, each, seed + number, count=3):
            rows, trapped = agree(batch)
            faults, traps = faults + rows.count(None), traps + trapped
    return faults, traps


@pytest.mark.parametrize("name", quick_or_slow(bundled.games(), QUICK_GAMES))
def test_a_bundled_game_runs_natively_and_alike(name):
    game = cardrules.load(name)
    for players in {game.player_counts[0], game.player_counts[-1]}:
        faults, traps = compare(game, players, 50_000, seed=players)
        assert traps == faults


@pytest.mark.parametrize("seed", quick_or_slow(range(50), range(QUICK_SEEDS)))
def test_a_generated_game_runs_alike(tmp_path, seed):
    path = tmp_path / "game.cardrules"
    path.write_text(generated_game(seed), encoding="utf-8")
    game, has_decimals, has_tips = cardrules.load(path), seed % 5 == 0, seed % 3 == 0
    faults, traps = compare(game, game.player_counts[0], 25_000 * has_tips, seed)
    # A tip at fault and a long decimal trap too, though neither is a fault of the row.
    assert traps >= faults if has_decimals or has_tips else traps == faults


@pytest.mark.parametrize("seed", quick_or_slow(range(30), range(3)))
def test_melds_are_found_alike_and_cost_the_same(tmp_path, seed):
    path = tmp_path / "game.cardrules"
    path.write_text(generated_melds(seed), encoding="utf-8")
    for batch in batches(cardrules.load(path), 1, Plan([{}], 6, False), seed, every=1, count=2):
        rows, traps = agree(batch)
        assert traps == rows.count(None)
