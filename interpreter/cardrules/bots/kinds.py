"""The kinds of computer player, by name."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from importlib import import_module
from random import Random
from traceback import walk_tb
from typing import TYPE_CHECKING, Any, Protocol

from cardrules.api.match import (
    Match,
    Seat,
    detached,
    knowledge_of,
    rulebook_of,
    state_of,
    unlisted_move,
)
from cardrules.bots.reactions import first_call
from cardrules.bots.wide_picks import picks_several, unlisted_moves
from cardrules.runtime.chance import shuffled
from cardrules.runtime.moves import IllegalMove, LegalMoves, Move

if TYPE_CHECKING:
    from cardrules.bots.successive_elimination import MoveEstimate

# What each level may spend on one move. A unit of work takes 10 to 30 ns, compiled.
WORK = {"easy": 20_000, "bot": 1_000_000, "hard": 10_000_000}
# What it spends once for each game, on learning to play it. A setting can give it only a share.
_PERCENT = os.environ.get("CARDRULES_TRAINING", "")
_SHARE = int(_PERCENT) if _PERCENT.isdecimal() and len(_PERCENT) < 4 else 100
TRAINING_WORK = {"easy": 1_100_000 * _SHARE, "bot": 1_100_000 * _SHARE, "hard": 2_400_000 * _SHARE}
# The most moves in a circle that `easy_move` looks out for.
CIRCLE = 32
KINDS = ("random", *WORK)


class Bot(Protocol):
    def choose(self, seat: Seat) -> Move:
        """One of `seat.legal_moves()`."""


def bot(kind: str = "bot", seed: int = 0) -> Bot:
    """`random`, `easy`, `bot`, `hard`, or `module:Class` for a bot of your own."""
    if kind in KINDS:
        return _Bundled(kind, seed)
    if ":" in kind:
        return _Guest(kind, seed)
    raise ValueError(f"there is no kind of player called {kind!r}: use {', '.join(KINDS)}")


def _legal(seat: Seat) -> LegalMoves:
    if legal := seat.legal_moves():
        return legal
    raise ValueError(f"seat {seat.number} is not to move")


def without_tips(kind: str, seed: int = 0) -> Bot:
    """The same player as if the rule file had no tips, for measuring."""
    return _Bundled(kind, seed, tips=False)


class _Bundled:
    """Keeps nothing between moves, so a game that is resumed goes on as it would have."""

    def __init__(self, kind: str, seed: int, tips: bool = True) -> None:
        self._kind, self._seed, self._tips = kind, seed, tips

    def choose(self, seat: Seat) -> Move:
        legal = _legal(seat)
        if len(legal) == 1 and not legal.is_partial:
            return legal[0]
        if _is_race(seat):
            return _first_call(seat, self._seed)
        if self._kind == "random":
            return _at_random(seat, legal, _seed_text(seat, self._seed))
        return ranking(seat, self._kind, self._seed, self._tips)[0].move


def _at_random(seat: Seat, legal: LegalMoves, seed: str) -> Move:
    """Of several cards that are not listed in full, any legal way can come up."""
    move = shuffled(legal, seed, 0)[0]
    if legal.is_partial and picks_several(move):
        return [*unlisted_moves(state_of(seat.sample()), Random(seed), 1), move][0]
    return move


def _is_race(seat: Seat) -> bool:
    now = knowledge_of(seat).belief.now
    # Inside `together`, a seat is not told the step.
    decision = now.code.decisions.get(now.step)
    return bool(decision and decision.manner == "race")


def _first_call(seat: Seat, seed: int) -> Move:
    """The seat that is to move in a race only reports it, and may not favour itself."""
    return first_call(state_of(seat.sample()), _seed_text(seat, seed))


def _seed_text(seat: Seat, seed: int) -> str:
    return f"bot {seed}, seat {seat.number}, event {knowledge_of(seat).logged}"


def searches(kind: str, players: int) -> bool:
    """`easy` goes by its priors, but patience cannot be played without looking ahead."""
    return kind != "easy" or players == 1


def ranking(
    seat: Seat, kind: str, seed: int, tips: bool = True, estimates: bool = False
) -> list[MoveEstimate]:
    """Every move on offer, with the one that this kind of player makes first."""
    from cardrules.bots.search import at_a_glance, rank
    from cardrules.bots.successive_elimination import MoveEstimate
    from cardrules.bots.training import trained_for

    legal, known, luck = _legal(seat), knowledge_of(seat), Random(_seed_text(seat, seed))
    code, work = known.belief.code, TRAINING_WORK[kind]
    trained = trained_for(rulebook_of(seat), code, work, tips, studied=kind == "hard")
    if searches(kind, code.players):
        return rank(known, legal, trained, WORK[kind], luck, estimates)
    first = at_a_glance(known, legal, trained, luck)
    found = rank(known, legal, trained, WORK[kind], luck, True) if estimates else []
    return sorted(found, key=lambda each: each.move != first) or [MoveEstimate(first)]


def easy_move(match: Match, luck: Random) -> Move | None:
    """What `easy` would do, where that can be told without working out what its seat knows.

    That is most of the cost of its move, and its priors read only what it can see on the table.
    """
    from cardrules.bots.playouts import has_secret_tracks
    from cardrules.bots.search import favourite
    from cardrules.bots.training import trained_for

    state = state_of(match)
    code, legal = state.code, state.moves()
    if searches("easy", code.players) or code.decisions[state.step].manner == "race":
        return None
    if len(legal) == 1:
        return legal[0]
    trained = trained_for(rulebook_of(match), code, TRAINING_WORK["easy"])
    is_greedy = trained.plan.policies[0][state.step].is_greedy
    if trained.equilibrium or (is_greedy and has_secret_tracks(code)):
        return None
    move = favourite(trained.plan, state, legal, luck)
    # It may be going round in circles, which only its memory can tell.
    is_repeated = (
        move.values and state.history.since(max(len(state.history) - CIRCLE, 0)).count(move) > 3
    )
    return None if is_repeated else move


class _Guest:
    """Somebody's own bot. Its seat has no match behind it, and its faults are told plainly."""

    def __init__(self, kind: str, seed: int) -> None:
        from inspect import signature

        self._kind, self._seed = kind, seed
        module, _, name = kind.partition(":")
        # Last, so that a file in this folder cannot stand in for an installed module.
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        try:
            made = getattr(import_module(module), name)
            self._bot: Any = made(seed=seed) if "seed" in signature(made).parameters else made()
        except Exception as error:
            raise ValueError(
                f"{kind} cannot be loaded{_place_of(error, kind)}: {error!r}"
            ) from error
        if not callable(getattr(self._bot, "choose", None)):
            raise ValueError(f"{kind} needs a method choose(seat)")

    def choose(self, seat: Seat) -> Move:
        legal = _legal(seat)
        if _is_race(seat):
            return _first_call(seat, self._seed)
        try:
            move = self._bot.choose(detached(seat))
        except Exception as error:
            raise ValueError(
                f"{self._kind} failed{_place_of(error, self._kind)}: {error!r}"
            ) from error
        if move in legal:
            return legal[legal.index(move)]
        if legal.is_partial and isinstance(move, str):
            with suppress(IllegalMove):
                return unlisted_move(seat, move)
        raise ValueError(f"{self._kind} chose {move!r}, which is not a legal move")


def _place_of(error: Exception, kind: str) -> str:
    """The last line that ran in the bot's own package."""
    package = kind.partition(":")[0].partition(".")[0]
    places = [
        f" at {os.path.basename(frame.f_code.co_filename)}:{line}"
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == package
    ]
    return places[-1] if places else ""
