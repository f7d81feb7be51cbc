"""Several cards, picked one at a time. The answers are exact whether or not every way is listed.

pick = state.open_picks()[0]                  # lay: some cards from my.hand, as a set
cards_to_add(state, pick, [KC])               # the other kings
is_legal(state, pick, [KC, KD])               # not yet
"""

from __future__ import annotations

from collections.abc import Collection
from random import Random
from typing import Any

from cardrules.base import limits
from cardrules.compiler.queries import refuser, searcher
from cardrules.engine.state import State
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.moves import Move, OpenPick


def is_legal(state: State, pick: OpenPick, chosen: Any) -> bool:
    """Whether these cards, in any order, or this amount, make a legal move as they stand."""
    if pick.kind == "cards":
        if not set(chosen) <= set(pick.items):
            return False
        chosen = [card for card in pick.items if card in chosen]
    state.fuel, table = limits.STEPS, (state, state.zones, state.values, state.to_move)
    try:
        return refuser(state.code, pick.action)(*table, *pick.values, chosen) is None
    except CAUGHT:
        return False


def move_with(state: State, pick: OpenPick, chosen: Collection[int]) -> Move:
    """The move that picks these cards, which must be legal."""
    return state.code.moves[pick.action][*pick.values, tuple(x for x in pick.items if x in chosen)]


def cards_to_add(state: State, pick: OpenPick, chosen: Collection[int]) -> list[int]:
    """The other cards that some legal way holds together with these, in the order on offer.

    Where a guard defeats the search, a card is left in: no legal move is ever out of reach.
    """
    chosen, start = set(chosen), (pick.action, pick.values)
    listed = (
        move.values[-1] for move in state.moves() if (move.routine, move.values[:-1]) == start
    )
    found = {card for way in listed if chosen.issubset(way) for card in way}
    if not pick.is_listed and chosen <= set(pick.items):
        steps = limits.SEARCH_STEPS // len(pick.items)
        for card in pick.items:
            if card not in found and card not in chosen:
                ways, gave_up = _ways_with(state, pick, chosen | {card}, steps)
                found.update([card] * gave_up, *ways)
    return [card for card in pick.items if card in found and card not in chosen]


def random_way(state: State, pick: OpenPick, luck: Random) -> list[int] | None:
    """A legal way to pick the cards. Any can come up, though some more often than others."""
    size, chosen, way = luck.randint(int(pick.fewest), int(pick.most)), set[int](), None
    cards = luck.sample(pick.items, len(pick.items))
    if is_legal(state, pick, cards[:size]):
        return cards[:size]
    for card in cards:
        if len(chosen) >= size and is_legal(state, pick, chosen):
            return list(chosen)
        if way and card in way:
            chosen.add(card)
        elif ways := _ways_with(state, pick, chosen | {card}, limits.PLAYOUT_SEARCH_STEPS)[0]:
            way = ways[0]
            chosen.add(card)
    return way


def _ways_with(
    state: State, pick: OpenPick, cards: set[int], steps: int
) -> tuple[list[list[int]], bool]:
    """One legal way that holds the cards, if any is found, and whether the search gave up."""
    wanted, notes = [card for card in pick.items if card in cards], list[bool]()
    state.fuel, table = limits.STEPS + steps, (state, state.zones, state.values, state.to_move)
    try:
        search = searcher(state.code, pick.action)
        return search(*table, *pick.values, wanted, 0, limits.STEPS, notes), any(notes)
    except CAUGHT:
        return [], True
    finally:
        state.fuel = limits.STEPS
