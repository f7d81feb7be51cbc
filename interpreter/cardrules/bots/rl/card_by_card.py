"""Splits a move of several cards into steps, so that a fixed set of actions can say any of them.

    capture 7D 3C 4S    is    "capture 7D …", "… 3C", "… 4S", "… and no more"

A step is offered only if some legal move goes on from it, so an agent never meets a dead end.
Every other move is one step, and is its own text.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from math import comb
from typing import Any

from cardrules.base import limits
from cardrules.compiler.queries import refuser
from cardrules.engine.state import State
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.moves import Move, OpenPick

MORE = "…"
FINISH = f"{MORE} and no more"
# In a choice too large for the engine to list, the ways of going on that are tried for each card.
WAYS_TRIED = 256


def card_step(id: str) -> str:
    return f"{MORE} {id}"


def steps_of(move: Move) -> list[str]:
    cards = move.args[-1] if move.args else None
    if not isinstance(cards, tuple):
        return [move]
    words = move.split(" ")
    return [" ".join([*words[: len(words) - len(cards)], MORE]), *map(card_step, cards), FINISH]


def joined(steps: Sequence[str]) -> str:
    """The text of the move that these steps, less `FINISH`, come to."""
    return " ".join(word for step in steps for word in step.split(" ") if word != MORE)


def first_steps(state: State, amounts: Mapping[str, Sequence[int]]) -> list[str]:
    """`amounts` are, by action, those to try besides the few that the engine lists."""
    moves = state.moves()[:]
    for pick in state.open_picks():
        if pick.kind == "amount":
            wanted = (n for n in amounts.get(pick.action.name, ()) if pick.fewest <= n <= pick.most)
            made = state.code.moves[pick.action]
            moves += [made[*pick.values, n] for n in wanted if _is_legal(state, pick, n)]
    return list(dict.fromkeys(steps_of(move)[0] for move in moves))


def next_steps(state: State, taken: Sequence[str]) -> list[str]:
    """What can follow the first step of a move, and the cards that have been added to it."""
    ids, listed = state.code.card_ids, [m for m in state.moves() if steps_of(m)[0] == taken[0]]
    start = listed[0].routine, listed[0].values[:-1]
    pick = next(pick for pick in state.open_picks() if (pick.action, pick.values) == start)
    chosen = {card for card in pick.items if card_step(ids[card]) in taken}
    cards = {card for m in listed if chosen.issubset(m.values[-1]) for card in m.values[-1]}
    sizes = range(int(pick.fewest), int(pick.most) + 1)
    if sum(comb(len(pick.items), size) for size in sizes) > limits.LISTED_SELECTIONS:
        for card in pick.items:
            if card not in cards and card not in chosen:
                ways = islice(_ways_with(pick, chosen | {card}), WAYS_TRIED)
                cards.update([card] * any(_is_legal(state, pick, way) for way in ways))
    is_whole = _is_legal(state, pick, [card for card in pick.items if card in chosen])
    return [card_step(ids[card]) for card in sorted(cards - chosen)] + [FINISH] * is_whole


def _ways_with(pick: OpenPick, cards: set[int]) -> Iterator[list[int]]:
    """The selections that hold these cards, smallest first.

    For more cards this gives a part of the same series, so a way that is found within
    `WAYS_TRIED` is found again at the next step.
    """
    others = [card for card in pick.items if card not in cards]
    for size in range(max(int(pick.fewest), len(cards)), int(pick.most) + 1):
        for more in combinations(others, size - len(cards)):
            yield [card for card in pick.items if card in cards or card in more]


def _is_legal(state: State, pick: OpenPick, value: Any) -> bool:
    state.fuel, table = limits.STEPS, (state, state.zones, state.values, state.to_move)
    try:
        return refuser(state.code, pick.action)(*table, *pick.values, value) is None
    except CAUGHT:
        return False
