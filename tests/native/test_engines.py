"""When each engine is used, what happens at the limits, and that a bot cannot tell them apart."""

import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest

import cardrules
from cardrules import native
from cardrules.api.match import knowledge_of, state_of
from cardrules.base import cache, limits
from cardrules.bots import (
    evaluator,
    inputs,
    kinds,
    native_playouts,
    playouts,
    sampling,
    self_play,
    weighing,
)
from cardrules.bots.playouts import Batch, Plan, PolicyPlayer
from cardrules.knowledge import belief, dealing
from cardrules.melds import cover, solver
from cardrules.native import choice
from cardrules.native.choice import SETTING, engine_name, engines_of
from cardrules.runtime import chance
from lockstep import agree, batches, machine_of

pytest.importorskip("wasmtime")

from cardrules.native import machine, wasmtime_host

RULES = """language 1
game "Test"
players 2
deck standard{deck}
zone stock: hidden, starts full
track total = 0
track notes: numbers
track goal per player: 1 to 6, seen by owner
{more}
action wait
action aim_for(n from 1 to 6):
    set my.goal to n
action go:
{lines}
play:
    shuffle stock
    each player:
        choose aim_for
    repeat 3 times:
        each player:
            choose go or wait
ending over:
    winners players
aim total + sum(players.goal) + top(stock).number
"""


@pytest.fixture(autouse=True)
def no_setting(monkeypatch):
    monkeypatch.delenv(SETTING, raising=False)


@pytest.fixture
def batch_of(tmp_path):
    """Tries `go` and `wait` in a game where `go` has these lines."""

    def batch(*lines, deck="", more="", seeds=3):
        body = "\n".join(f"    {line}" for line in lines)
        (tmp_path / "g.cardrules").write_text(RULES.format(lines=body, deck=deck, more=more))
        match = cardrules.load(tmp_path / "g.cardrules").start(seed=0)
        match.apply("aim_for 1")
        match.apply("aim_for 2")
        tried = [(move,) for move in match.legal_moves()]
        belief, plan = knowledge_of(match.seat(0)).belief, Plan([{}, {}], 0, False)
        return Batch(belief, [n << playouts.LUCK_BITS for n in range(seeds)], tried, plan, 10**9)

    return batch


def test_the_runtime_has_the_same_constants():
    sources = "".join(p.read_text() for p in Path(native.__file__).parent.glob("runtime/*.rs"))
    copies = re.findall(r"const (\w+): \w+ = (-?[\d_.]+);", sources)
    modules = limits, chance, playouts, evaluator, inputs, self_play, weighing, cover, solver
    originals = {name: value for module in modules for name, value in vars(module).items()}
    shared = {name: float(value) for name, value in copies if name in originals}
    assert shared == {name: float(originals[name]) for name in shared}
    assert {name for name, _ in copies} - set(shared) == {
        *("FEW", "CACHE_BITS", "MILLION", "DECK_ORDER", "NO_LEAD", "NOBODY"),
        *("SAVED_REGISTERS", "PARTS"),
    }


def test_secret_tracks_are_dealt_alike(batch_of):
    rows, traps = agree(batch_of("add 1 to total", seeds=40))
    assert (traps, len({row[0].aim for row in rows}) > 6) == (0, True)


def test_a_deal_by_walking_is_alike(monkeypatch):
    monkeypatch.setattr(dealing, "MOST_NODES", 0)
    monkeypatch.setattr(belief, "_planned", dealing.plan)
    plan, needs = Plan([{}] * 3, 5, False), 0
    for batch in batches(cardrules.load("go-fish"), 3, plan, seed=1, every=4):
        assert agree(batch._replace(samples=()))[1] == 0
        if isinstance(ready := batch.belief.dealer.plan, dealing.Walk):
            needs += len(ready.needs)
        else:
            # Known groups of cards are dealt with no counting, so they never need a walk.
            assert not ready.free and all(len(edges) <= 1 for edges in ready.nodes)
    assert needs


def test_work_runs_out_in_the_same_playout(batch_of):
    rows, _ = agree(batch_of("add 1 to total")._replace(most_work=1_550))
    assert list(map(len, rows)) == [2, 1]


@pytest.mark.parametrize(
    "lines",
    [
        ["repeat until total is 1:", "    add 2 to total"],
        ["repeat 60 times:", "    set total to 2 * total + 1"],
        ["set notes to [1]", "repeat 17 times:", "    set notes to notes + notes"],
        ["set total to 1 / total"],
        ["set total to the(notes)"],
    ],
    ids=["steps", "a number", "a list", "division", "no value"],
)
def test_a_fault_traps_and_the_next_row_goes_on(batch_of, lines):
    assert agree(batch_of(*lines, seeds=2)) == ([None, None], 2)


def test_only_the_rows_that_trap_are_played_in_python(batch_of):
    lines = "move top(stock) to bottom of stock", "set total to 1 / (top(stock).number / 7)"
    rows, traps = agree(batch_of(*lines, seeds=12))
    assert 0 < traps == rows.count(None) < 12


def test_a_playout_that_fills_the_memory_is_played_in_python(batch_of):
    lines = ["set notes to (n for n in 1 to 30000)", *["set total to count(notes + [1])"] * 110]
    batch = batch_of(*lines)
    go = batch.lines[0]
    batch = batch._replace(lines=[go], seeds=range(4), plan=Plan([{}, {}], 5, False))
    rows, traps = agree(batch)
    assert None not in rows
    assert traps


def test_numbers_too_long_for_the_runtime_stay_exact(batch_of):
    big = "[total + 999999999999999]"
    lines = f"let big = {big} + {big} + {big}", "set total to sum(big + big) - sum(big + big) + 5"
    rows, traps = agree(batch_of(*lines))
    assert (None not in rows, traps) == (True, 3)


def test_decimals_run_natively(batch_of):
    rows, traps = agree(batch_of("set total to (0.1 + 0.2) * 2.5 - remainder(-1.5, 0.4)"))
    assert (traps, round(rows[0][0].aim - rows[0][1].aim, 9)) == (0, 0.65)


@pytest.mark.parametrize(
    ("line", "parts", "reason"),
    [
        ("add 0.0000001 to total", {}, "too many digits"),
        (
            "set total to leftover(first(5, deck), number)",
            {"deck": ", 3 copies", "more": "meld set: 3, same rank"},
            "more than 128 cards",
        ),
    ],
)
def test_what_cannot_run_natively_runs_in_python(batch_of, line, parts, reason):
    batch = batch_of(line, **parts)
    assert engine_name(batch.belief.code) == "python"
    assert reason in engines_of(batch.belief.code).refusal
    assert native_playouts.play_out(batch) == playouts.play_out(batch)


def test_a_decimal_given_to_a_game_of_whole_numbers_is_played_in_python(batch_of):
    batch = batch_of("add 1 to total", seeds=1)
    machine_of(batch.belief.code)
    sample = batch.belief.sample(0)
    sample.values[batch.belief.code.tracks.start["total"]] = Fraction(1, 2)
    batch = batch._replace(samples=[sample])
    assert native_playouts.play_out(batch) == playouts.play_out(batch)


def test_the_setting_forces_python(batch_of, monkeypatch):
    code = batch_of("add 1 to total").belief.code
    assert engine_name(code) == "native"
    monkeypatch.setenv(SETTING, "python")
    assert engine_name(code) == "python"


def test_a_game_is_compiled_only_once_that_is_worth_while(batch_of, monkeypatch):
    monkeypatch.setattr(choice, "WORTH_COMPILING", 200)
    batch = batch_of("add 1 to total")
    engines = engines_of(batch.belief.code)
    first = native_playouts.play_out(batch)
    assert (first.work < 200, engines.machine()) == (True, None)
    assert [native_playouts.play_out(batch) for _ in range(2)] == [first] * 2
    assert engines.machine()


def test_wasmtime_is_not_needed_to_start_or_to_play():
    script = """import sys, cardrules
from cardrules.api.match import state_of
from cardrules.native.choice import engine_name
match = cardrules.load("hearts").start(seed=0)
match.seat(0).view()
assert "wasmtime" not in sys.modules
sys.modules["wasmtime"] = None
assert engine_name(state_of(match).code) == "python"
cardrules.bot("easy").choose(match.seat(0))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
def test_a_damaged_cache_is_rebuilt(batch_of, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(wasmtime_host, "_runtime", wasmtime_host._runtime.__wrapped__)
    wasmtime_host._runtime()
    (path,) = (tmp_path / "cache" / "cardrules").glob("runtime-*")
    whole = cache.read(path.name)
    for damage in (
        lambda: path.write_bytes(path.read_bytes()[:-100]),
        lambda: cache.write(path.name, whole[:32] + b"made by another wasmtime"),
        lambda: cache.write(path.name, bytes(32) + whole[32:]),
    ):
        damage()
        assert agree(batch_of("add 1 to total"))[1] == 0
        assert cache.read(path.name) == whole


def test_threads_share_a_game_and_what_it_keeps_is_bounded(batch_of, monkeypatch):
    monkeypatch.setattr(machine, "MOST_KEPT", 5_000)
    batch = batch_of("add 1 to total")
    shared = machine_of(batch.belief.code)
    plans = [Plan([{}, {}], n % 5, False) for n in range(200)]
    many = [batch._replace(seeds=[n << 16], plan=plan) for n, plan in enumerate(plans)]
    start = shared.memory.top
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(native_playouts.play_out, many)) == list(map(playouts.play_out, many))
    assert shared.memory.top - start < 6_000


@pytest.mark.parametrize(
    "name",
    ["oh-hell", "spoof", *(pytest.param(n, marks=pytest.mark.slow) for n in ("euchre", "holdem"))],
)
def test_deals_are_weighed_alike(name, monkeypatch):
    weighed = []

    def both(given, player):
        twin = PolicyPlayer(player.plan)
        twin.spent = player.spent
        weights = native_playouts.weighed_on(machine_of(given.belief.code), given, player)
        assert (weights, player.spent) == (weighing.weigh_deals(given, twin), twin.spent)
        weighed.extend(weights)
        return weights

    monkeypatch.setattr(sampling, "weigh_deals", both)
    monkeypatch.setitem(kinds.WORK, "bot", 40_000)
    match, bot = cardrules.load(name).start(4, seed=2), cardrules.bot()
    machine_of(state_of(match).code)
    for _ in range(8 if name == "spoof" else 5):
        match.apply(bot.choose(match.seat(match.to_move)))
    assert len(set(weighed)) > 10
    assert machine_of(state_of(match).code).traps == 0


@pytest.mark.parametrize(
    "name", ["gin", *(pytest.param(n, marks=pytest.mark.slow) for n in ("hearts", "brwydro"))]
)
def test_a_bot_makes_the_same_moves_on_either_engine(name, monkeypatch):
    monkeypatch.setitem(kinds.WORK, "bot", 12_000)
    match, bot, luck = cardrules.load(name).start(seed=3), cardrules.bot(), random.Random(0)
    machine_of(state_of(match).code)
    for _ in range(16):
        moves = []
        for engine in ("python", "native"):
            monkeypatch.setenv(SETTING, engine)
            moves.append(bot.choose(match.seat(match.to_move)))
        assert moves[0] == moves[1]
        match.apply(luck.choice([moves[0], *match.legal_moves()[:1]]))
