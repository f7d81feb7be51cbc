"""Splits a move of several cards into steps, so that a fixed set of actions can say any of them.

    capture 7D 3C 4S    is    "capture 7D …", "… 3C", "… 4S", "… and no more"

A step is offered only if some legal move goes on from it, so an agent never meets a dead end.
Every other move is one step, and is its own text.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from cardrules.engine.picking import cards_to_add, is_legal
from cardrules.engine.state import State
from cardrules.runtime.moves import Move

MORE = "…"
FINISH = f"{MORE} and no more"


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
            moves += [made[*pick.values, n] for n in wanted if is_legal(state, pick, n)]
    return list(dict.fromkeys(steps_of(move)[0] for move in moves))


def next_steps(state: State, taken: Sequence[str]) -> list[str]:
    """What can follow the first step of a move, and the cards that have been added to it."""
    ids, move = state.code.card_ids, next(m for m in state.moves() if steps_of(m)[0] == taken[0])
    start = move.routine, move.values[:-1]
    pick = next(pick for pick in state.open_picks() if (pick.action, pick.values) == start)
    chosen = [card for card in pick.items if card_step(ids[card]) in taken]
    cards = sorted(cards_to_add(state, pick, chosen))
    return [card_step(ids[card]) for card in cards] + [FINISH] * is_legal(state, pick, chosen)
