"""Both engines give the same results, tables and fuel: on our games, and on generated ones."""

import pytest

import cardrules
from cardrules.api.match import state_of
from cardrules.bots.playouts import Plan
from cardrules.bots.training import Trainer, train
from cardrules.native.choice import SETTING
from generated_games import generated_game, generated_melds
from generated_sheets import write_sheet
from lockstep import agree, batches, machine_of
from sweeps import sweep

pytest.importorskip("wasmtime")

RISKY = """language 1
game "Risky"
players 1
track total = 0
action add_on(n from 1 to 3):
    roll die from 0 to 40
    add 40 * n / die to total
play:
    as seat(1):
        repeat 4 times:
            choose add_on
ending over:
    winners players
scores total
"""


def compare(game, players, work, seed):
    """Counts the rows that Python finds sound and at fault, and those that trapped."""
    code = state_of(game.start(players, 0)).code
    plan = train(code, work).plan._replace(moves=60) if work else Plan([{}] * players, 25, False)
    habits = [dict.fromkeys(list(code.program.actions)[:1], 700)] * players
    barred = frozenset(range(0, code.deck_size, 3))
    other = plan._replace(moves=9, trace=0.7, stops_at_shuffle=False, habits=habits, barred=barred)
    sound = faults = traps = 0
    for number, each in enumerate((plan, other)):
        for batch in batches(game, players, each, seed + number, count=3):
            rows, trapped = agree(batch)
            faults, traps = faults + rows.count(None), traps + trapped
            sound += len(rows) - rows.count(None)
    return sound, faults, traps


@pytest.mark.parametrize("name", sweep(quick=("hearts", "gin", "brwydro")))
def test_a_bundled_game_runs_natively_and_alike(name):
    game = cardrules.load(name)
    for players in {game.player_counts[0], game.player_counts[-1]}:
        sound, faults, traps = compare(game, players, 50_000, seed=players)
        assert sound and traps == faults


def learned_alike(code, monkeypatch):
    machine, weights = machine_of(code), []
    trainer = Trainer(code, tips=True)
    first = trainer.network.weights()
    for engine in ("python", "native"):
        monkeypatch.setenv(SETTING, engine)
        trainer.network.load(first)
        trainer.learn(40_000)
        weights.append(trainer.network.weights())
    assert weights[0] == weights[1] != first
    return machine.traps


@pytest.mark.parametrize("name", sweep(quick=("oh-hell", "twyll", "dou-dizhu")))
def test_both_engines_learn_the_same_weights(name, monkeypatch):
    code = state_of(cardrules.load(name).start(seed=0)).code
    if not Trainer(code, tips=True).survey.has_choices:
        pytest.skip("it has no choices")
    learned_alike(code, monkeypatch)


@pytest.mark.parametrize("tip", ["", 'tip add_on "Faulty at first." if 6 / total above n\n'])
def test_a_game_that_goes_wrong_now_and_then_is_learned_alike(tmp_path, tip, monkeypatch):
    (tmp_path / "game.cardrules").write_text(RISKY + tip)
    code = state_of(cardrules.load(tmp_path / "game.cardrules").start(seed=0)).code
    assert learned_alike(code, monkeypatch) > 0


@pytest.mark.parametrize("seed", sweep(range(50), range(6)))
def test_a_generated_game_runs_alike(tmp_path, seed):
    path = tmp_path / "game.cardrules"
    path.write_text(generated_game(seed), encoding="utf-8")
    game, has_decimals, has_tips = cardrules.load(path), seed % 5 == 0, seed % 3 == 0
    sound, faults, traps = compare(game, game.player_counts[0], 25_000 * has_tips, seed)
    # A tip at fault and a long decimal trap too, though neither is a fault of the row. Such a row
    # is played again in Python, and so proves nothing: most must not trap.
    assert faults <= traps <= faults + (sound // 3 if has_decimals or has_tips else 0)


@pytest.mark.parametrize("seed", sweep(range(30), range(2)))
def test_generated_card_effects_run_alike(tmp_path, seed):
    game = cardrules.load("gornest", deck=write_sheet(tmp_path / "cards.csv", seed))
    sound, faults, traps = compare(game, 2, 0, seed)
    assert sound and traps == faults


@pytest.mark.parametrize("seed", sweep(range(30), range(3)))
def test_melds_are_found_alike_and_cost_the_same(tmp_path, seed):
    path = tmp_path / "game.cardrules"
    path.write_text(generated_melds(seed), encoding="utf-8")
    for batch in batches(cardrules.load(path), 1, Plan([{}], 6, False), seed, every=1, count=2):
        rows, traps = agree(batch)
        assert traps == rows.count(None)


def test_a_large_deck_is_dealt_alike(tmp_path):
    rows = (f"Card {n},{n * 7 % 100},{n * 11 % 90}" for n in range(600))
    (tmp_path / "large.csv").write_text("\n".join(["Name,A,B", *rows]), encoding="utf-8")
    sound, faults, traps = compare(cardrules.load("trumps", deck=tmp_path / "large.csv"), 2, 0, 1)
    assert sound and faults == traps == 0
