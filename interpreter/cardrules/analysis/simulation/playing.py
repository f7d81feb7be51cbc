"""Plays one numbered game of a run, and notes what the reports need of it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from hashlib import shake_128
from random import Random
from typing import NamedTuple

from cardrules.analysis.simulation.tables import Table
from cardrules.bots.kinds import KINDS, WORK, Bot, bot
from cardrules.engine.match import Match, state_of
from cardrules.engine.moves import Move
from cardrules.problems import RulesError, printable

# Stands for the action in a game where no move names a card, and cards are only held.
HELD = ""
# In the bots' units: what a move costs with no thought at all, and with somebody's own bot.
MOVE_WORK, GUEST_WORK = 15, 1_000


class Failure(NamedTuple):
    """`reason` is `move_limit`, `rule_fault` or `bot_fault`. `place` tells like faults apart."""

    reason: str
    place: str
    message: str


@dataclass
class Played:
    number: int
    seed: int
    winners: list[int] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    outcome: str | None = None
    failure: Failure | None = None
    # Decisions by how many legal moves they had.
    choices: Counter[int] = field(default_factory=Counter)
    used: Counter[str] = field(default_factory=Counter)
    offered: Counter[str] = field(default_factory=Counter)
    # By action and card, the seat that picked it first.
    holders: dict[tuple[str, str], int] = field(default_factory=dict)
    work: int = 0

    @property
    def moves(self) -> int:
        return self.used.total()


class _BotFailed(Exception):
    """Its arguments are the kind of bot and what went wrong."""


def _seed(*parts: object) -> int:
    return int.from_bytes(shake_128(repr(parts).encode()).digest(6))


def play(table: Table, seed: int, number: int) -> Played:
    played = Played(number, _seed("deal", seed, number // table.games_per_deal))
    try:
        match = table.game.start(len(table.players), played.seed)
        _play_out(table, match, played, _seed("players", seed, number))
        if match.over:
            played.scores = match.scores
            played.winners, played.outcome = match.winners, match.outcome
        else:
            message = f"still going after {table.max_moves:,} moves"
            played.failure = Failure("move_limit", "", message)
    except RulesError as error:
        fault = error.problems[0]
        played.failure = Failure("rule_fault", f"{fault.file}:{fault.line}", str(fault))
    except _BotFailed as error:
        kind, message = error.args
        played.failure = Failure("bot_fault", kind, printable(message))
    return played


def _play_out(table: Table, match: Match, played: Played, seed: int) -> None:
    kinds = [kind for _, kind in table.seated(played.number)]
    players = [_Player(kind, match, seat, seed + seat) for seat, kind in enumerate(kinds)]
    state, card_arguments = state_of(match), table.card_arguments
    unheld = set() if card_arguments else set(range(table.code.deck_size))
    for _ in range(table.max_moves):
        seat = state.to_move
        if seat is None:
            return
        if unheld:
            _note_holders(table, state.zones, unheld, played)
        legal = state.moves()
        move = players[seat].choose(legal)
        played.work += players[seat].work if len(legal) > 1 else MOVE_WORK
        played.choices[len(legal)] += 1
        played.used[move.action] += 1
        for action in {each.action for each in legal}:
            played.offered[action] += 1
        for place in card_arguments.get(move.action, ()):
            played.holders.setdefault((move.action, move.args[place]), seat)
        state.play(move)


def _note_holders(table: Table, zones: list[list[int]], unheld: set[int], played: Played) -> None:
    for zone, seat in table.owned_zones:
        for card in unheld.intersection(zones[zone]):
            unheld.remove(card)
            played.holders[HELD, table.code.card_ids[card]] = seat


class _Player:
    """Random play never asks what the seat knows, which would cost far more than the move."""

    def __init__(self, kind: str, match: Match, seat: int, seed: int) -> None:
        self._kind, self._seat, self._luck = kind, match.seat(seat), Random(seed).random
        self.work = MOVE_WORK + (WORK.get(kind, 0) if kind in KINDS else GUEST_WORK)
        try:
            self._bot: Bot | None = None if kind == "random" else bot(kind, seed)
        except (ValueError, SystemExit) as error:
            raise self._failed(error) from error

    def choose(self, legal: list[Move]) -> Move:
        if self._bot is None:
            return legal[int(self._luck() * len(legal))]
        try:
            return self._bot.choose(self._seat)
        except (ValueError, SystemExit) as error:
            raise self._failed(error) from error

    def _failed(self, error: BaseException) -> _BotFailed:
        quits = isinstance(error, SystemExit)
        return _BotFailed(self._kind, f"{self._kind} tried to quit" if quits else str(error))
