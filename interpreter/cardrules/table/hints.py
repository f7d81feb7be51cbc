"""A hint: the move that `bot` would make, the rule file's tips for it, and how it fared."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardrules.api.match import Seat, state_of
from cardrules.bots.advice import Advice, advise
from cardrules.runtime.moves import Move
from cardrules.table.menu import entry_for, without_copies
from cardrules.wording.narration import Narrator

# A move that is made at least this often is not worth calling a mix.
_NEARLY_ALWAYS = 0.95
# An estimate from fewer is only luck.
_FEWEST_PLAYOUTS = 4


class Hint(NamedTuple):
    move: Move
    lines: list[str]


def hint_for(seat: Seat, seed: int, narrator: Narrator) -> Hint:
    best, *others = distinct(advise(seat, seed=seed), narrator)
    first = narrator.gettext("Hint: {move}").format(move=entry_for(best.move, narrator).text)
    # A tip reads only what the seat knows, so any sample gives the same.
    tips = (f"“{narrator.text(*tip)}”" for tip in state_of(seat.sample()).tips(best.move))
    evidence = " ".join(_evidence(best, others, narrator))
    return Hint(best.move, [first, *tips, *filter(None, [evidence])])


def distinct(ranked: list[Advice], narrator: Narrator) -> list[Advice]:
    """Of the moves that differ only in which alike copies they pick, the first."""
    entries = without_copies([entry_for(each.move, narrator) for each in ranked], narrator.code)
    moves = {entry.move for entry in entries}
    return [each for each in ranked if each.move in moves]


def _evidence(best: Advice, others: list[Advice], narrator: Narrator) -> Iterator[str]:
    _ = narrator.gettext
    if best.chance is not None and best.chance < _NEARLY_ALWAYS:
        mixes = _("The computer mixes its moves here, and makes this one {percent}% of the time.")
        yield mixes.format(percent=round(100 * best.chance))
    if best.estimate is None or not others or 0 < best.playouts < _FEWEST_PLAYOUTS:
        return
    yield _("Its estimate is {estimate}.").format(estimate=_signed(best.estimate))
    second = others[0]
    if second.estimate is not None:
        move, estimate = entry_for(second.move, narrator).text, _signed(second.estimate)
        yield _("Next best: {move}, at {estimate}.").format(move=move, estimate=estimate)
        if second.margin is not None and best.estimate - second.estimate <= second.margin:
            yield _("It is a close call.")


def _signed(number: float) -> str:
    return f"{number:+z.1f}" if abs(number) >= 1 else f"{number:+z.2f}"
