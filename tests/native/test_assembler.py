"""A browser is given our own binary of a game's module, which must do just what its text does."""

import pytest

import cardrules
from cardrules.bots.playouts import Plan
from cardrules.native.assembler import assemble
from cardrules.native.choice import engines_of
from generated_games import generated_game
from lockstep import agree, batches
from sweeps import sweep

pytest.importorskip("wasmtime")

from cardrules.native.wasmtime_host import Host


@pytest.fixture(autouse=True)
def assembled(monkeypatch):
    linked, link = [], Host.link

    def link_binary(host, text, entries):
        linked.append(text)
        link(host, assemble(text), entries)

    engines_of.cache_clear()
    monkeypatch.setattr(Host, "link", link_binary)
    yield
    engines_of.cache_clear()
    assert linked


def run_alike(game):
    players = game.player_counts[0]
    for batch in batches(game, players, Plan([{}] * players, 40, False), seed=1, count=2):
        yield agree(batch)


@pytest.mark.parametrize("name", sweep(quick=("gin", "gornest")))
def test_a_bundled_game_runs_from_the_binary(name):
    assert all(traps == rows.count(None) for rows, traps in run_alike(cardrules.load(name)))


@pytest.mark.parametrize("seed", sweep(range(20), range(1)))
def test_a_generated_game_runs_from_the_binary(tmp_path, seed):
    (tmp_path / "game.cardrules").write_text(generated_game(seed), encoding="utf-8")
    assert any(rows for rows, _ in list(run_alike(cardrules.load(tmp_path / "game.cardrules"))))
