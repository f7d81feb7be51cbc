"""What should I play here? The moves ranked as a bot ranks them, with its estimates."""

from __future__ import annotations

from operator import index
from typing import NamedTuple

from cardrules.api.match import Seat, knowledge_of, state_of
from cardrules.bots.kinds import WORK, ranking
from cardrules.runtime.moves import Move
from cardrules.wording.narration import Narrator


class Advice(NamedTuple):
    move: Move
    # The change in the seat's `aim` that is expected, as far as the bot looks. None if not tried.
    estimate: float | None
    # The 95% margin of the gap between this estimate and the first move's.
    margin: float | None
    playouts: int
    # How often the bot makes it, where it mixes its moves on purpose.
    chance: float | None
    tips: tuple[str, ...]


def advise(seat: Seat, kind: str = "bot", seed: int = 0) -> list[Advice]:
    """The seat's moves, best first. The first is the one that `bot(kind, seed)` makes."""
    if kind not in WORK:
        raise ValueError(f"{kind!r} cannot advise: use {', '.join(WORK)}")
    results = ranking(seat, kind, index(seed), estimates=True)
    # A tip reads only what the seat knows, so any sample gives the same.
    sample, narrator = state_of(seat.sample()), Narrator(knowledge_of(seat).belief.code)
    return [
        Advice(*result, tuple(narrator.text(*tip) for tip in sample.tips(result.move)))
        for result in results
    ]
