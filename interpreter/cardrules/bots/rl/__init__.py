"""Any rule file as a PettingZoo environment. Nothing heavy is imported until `env` is called."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING

from cardrules.api.match import PathLike, load
from cardrules.base import limits

if TYPE_CHECKING:
    from cardrules.bots.rl.environment import Environment


def env(
    game: PathLike,
    options: Mapping[str, object] | None = None,
    deck: PathLike | None = None,
    *,
    players: int | None = None,
    max_moves: int | None = None,
    spare_actions: int = limits.MOVES,
    render_mode: str | None = None,
) -> Environment:
    """A PettingZoo AEC environment for a game, which is named as for `load`.

    A match is cut short after `max_moves`. `spare_actions` are used only by a game that can offer
    moves too many or too varied to be listed beforehand.
    """
    if find_spec("pettingzoo") is None:
        message = "cardrules.env needs PettingZoo: install cardrules with its extra, cardrules[rl]"
        if sys.version_info >= (3, 15):
            message += ". If pip finds no PettingZoo for this Python, use Python 3.14"
        raise ModuleNotFoundError(message, name="pettingzoo")
    from cardrules.bots.rl.environment import Environment

    return Environment(load(game, options, deck), players, max_moves, spare_actions, render_mode)
