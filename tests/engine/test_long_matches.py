"""Python frees nested objects by recursion. CPython guards against that, but Pyodide dies of it."""

import gc
from types import FunctionType, ModuleType

from hypothesis import given, settings
from hypothesis import strategies as st

import cardrules
from cardrules.base.chain import EMPTY

ENDLESS = """language 1
game "Long"
players 2
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner
action pass_on(card from my.hand):
    move card to next(me).hand
choice turn: pass_on
play:
    shuffle stock
    deal 3 from stock to each hand
    repeat 1000 times:
        each player:
            choose turn
ending done:
    winners seat(1)
"""


def depth(root):
    """How many references lie between the root and the object that is furthest from it."""
    seen, level, levels = {id(root)}, [root], 0
    while level:
        found = {id(each): each for each in gc.get_referents(*level) if id(each) not in seen}
        seen.update(found)
        level = [x for x in found.values() if not isinstance(x, type | ModuleType | FunctionType)]
        levels += 1
    return levels


def test_a_long_match_is_nested_no_deeper_than_a_short_one(tmp_path):
    (tmp_path / "long.cardrules").write_text(ENDLESS, encoding="utf-8")
    match, depths = cardrules.load(tmp_path / "long.cardrules").start(seed=1), []
    for moves in (100, 1_800):
        for _ in range(moves):
            match.apply(match.legal_moves()[0])
        assert len(match.seat(0).events()) > moves
        depths.append(depth(match))
    assert depths[1] == depths[0]


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 100), st.integers(0, 110))
def test_a_chain_is_a_list_that_its_longer_versions_leave_alone(length, start):
    chain, items = EMPTY, list(range(length))
    for item in items:
        chain = chain.plus(item)
    assert chain.plus("more").since(0) == [*items, "more"]
    assert chain.since(start) == items[start:]
    assert (len(chain), list(reversed(chain))) == (length, items[::-1])
