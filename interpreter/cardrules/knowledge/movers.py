"""The moves of a match as its mover names them, and the way back to the true ones."""

from __future__ import annotations

from collections.abc import Mapping

from cardrules.engine.state import State
from cardrules.knowledge.copies import renamed_move, renamed_state
from cardrules.knowledge.tracker import watcher_of
from cardrules.runtime.moves import Move


def movers_names(state: State) -> Mapping[int, int]:
    if state.to_move is None or not state.code.columns.copies or state.code.players == 1:
        return {}
    return watcher_of(state).memories[state.to_move].names.changed


def as_mover_names(state: State) -> State:
    """It still has every hidden card, so ask it only about moves."""
    state.moves()
    return renamed_state(state, movers_names(state))


def true_move(state: State, named: Move) -> Move:
    cards = {name: card for card, name in movers_names(state).items()}
    return renamed_move(state.code, named, cards)
