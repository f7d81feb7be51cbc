"""What each seat gets when a match ends."""

from __future__ import annotations

from collections.abc import Sequence

from cardrules.check.cooperation import is_cooperative
from cardrules.compiler.compiled import Compiled


def is_shared(code: Compiled) -> bool:
    """Whether the players can only win or lose together."""
    return max(code.team_of) == 0 or is_cooperative(code.program)


def rewards(players: int, winners: Sequence[int], shared: bool) -> list[float]:
    """Between rivals they add up to 0, so that agreeing to draw gains nothing."""
    won = len(set(winners))
    if shared:
        return [1.0 if won else -1.0] * players
    if won in (0, players):
        return [0.0] * players
    return [1.0 if seat in winners else -won / (players - won) for seat in range(players)]
