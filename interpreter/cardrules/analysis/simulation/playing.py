"""Plays one numbered game of a run, and notes what the reports need of it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from hashlib import shake_128
from random import Random
from typing import Any, NamedTuple

from cardrules.analysis.simulation.card_worth import FirstChoice, trained_easy, worth_of
from cardrules.analysis.simulation.seating import PlainPick, Seating, Table
from cardrules.api.match import Match, state_of
from cardrules.base.problems import RulesError, printable
from cardrules.bots.kinds import WORK, Bot, bot, easy_move, searches
from cardrules.knowledge.movers import true_move
from cardrules.native.choice import engine_name
from cardrules.runtime.moves import Move

# Stands for the action in a game where no move names a card, and cards are only held.
HELD = ""
# Stands for a pick's name, where the choice is whether to make the action at all.
WHETHER = ""
# Follows a number's name, where what counts is whether it was the least or the most on offer.
WHICH_END = " end"
# Games that are played again to test the bots: all of the first few, then one in so many.
TESTED_FIRST, TESTED_EVERY, TESTED_UNTIL = 20, 10, 1_000
# Random play may go round in circles, so it has lost once it takes this many times as long.
TEST_LENGTH = 10
# About the microseconds that a move takes: with no thought at all, by the priors alone, with
# somebody's own bot, and in a search, besides its playouts, which are taken to be compiled.
MOVE_WORK, GLANCE_WORK, GUEST_WORK, SEARCH_WORK = 15, 150, 1_000, 4_000
COMPILED_GAIN = 45
# A game's cards are weighed for as long as this many playouts take, but no longer than so many
# microseconds. Each card takes some more.
WEIGHING_PLAYOUTS, MOST_WEIGHING, WEIGHING_WORK = 60, 60_000, 200


class Pick(NamedTuple):
    """A value for something that an action asks for: `call`, `category`, `speed`."""

    action: str
    name: str
    value: Any


class Control(NamedTuple):
    """The winners of the same deal, when `seat` and its partners played at random."""

    seat: int
    winners: list[int]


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
    # The decisions at which an action was made with this pick, and with this pick on offer.
    picked: Counter[Pick] = field(default_factory=Counter)
    pickable: Counter[Pick] = field(default_factory=Counter)
    # By player, what a bundled bot picked when it could have picked something else.
    habits: Counter[tuple[str, Pick]] = field(default_factory=Counter)
    control: Control | None = None
    # By action and card, what its first choice did for the chooser's chance of winning.
    worth: dict[tuple[str, str], float] = field(default_factory=dict)
    # What the bots' playouts ran on, in the process that played this game.
    engine: str = "python"
    work: int = 0

    @property
    def moves(self) -> int:
        return self.used.total()


class _BotFailed(Exception):
    """Its arguments are the kind of bot and what went wrong."""


def _seed(*parts: object) -> int:
    return int.from_bytes(shake_128(repr(parts).encode()).digest(6))


def play(table: Table, seed: int, number: int) -> Played:
    table, kinds = table.pairing(number), {kind for _, kind in table.players}
    # Asking has the game compiled, which is wasted unless some bot makes playouts.
    engine = engine_name(table.code) if kinds & WORK.keys() else "python"
    choices: list[FirstChoice] | None = [] if table.weighs_cards else None
    played = _play(table, table.seated(number), seed, number, table.max_moves, choices)
    played.engine = engine
    if choices and not played.failure:
        _weigh_cards(table, choices, played)
    is_tested = number < TESTED_FIRST or (number < TESTED_UNTIL and number % TESTED_EVERY == 0)
    # A `random` at the table is test enough, and somebody's own bot is not made to play more.
    if table.tests_bots and is_tested and kinds <= WORK.keys() and not played.failure:
        seat = _seed("control", seed, number) % len(table.players)
        seated = tuple(
            ("random", "random") if side == table.sides[seat] else player
            for side, player in zip(table.sides, table.seated(number), strict=True)
        )
        again = _play(table, seated, seed, number, min(table.max_moves, TEST_LENGTH * played.moves))
        played.control = Control(seat, again.winners)
        played.work += again.work
    return played


def _weigh_cards(table: Table, choices: list[FirstChoice], played: Played) -> None:
    """In a random order, for as long as their share of the game's work lasts."""
    wanted = int(WEIGHING_PLAYOUTS * trained_easy(table).playout_work) // COMPILED_GAIN
    left, moves = min(max(wanted, 10 * WEIGHING_WORK), MOST_WEIGHING), 2 * played.moves
    Random(played.seed).shuffle(choices)
    for choice in choices:
        worth, work = worth_of(table, choice, moves, left * COMPILED_GAIN)
        if worth is not None:
            card = table.first_copy[table.code.card_ids[choice.card]]
            played.worth[choice.move.action, card] = worth
        work = work // COMPILED_GAIN + WEIGHING_WORK
        played.work, left = played.work + work, left - work
        if left <= 0:
            break


def _play(
    table: Table,
    seated: Seating,
    seed: int,
    number: int,
    max_moves: int,
    choices: list[FirstChoice] | None = None,
) -> Played:
    """Each card's first choice is added to any `choices`."""
    played = Played(number, _seed("deal", seed, number // table.games_per_deal))
    try:
        match = table.game.start(len(table.players), played.seed)
        first = _seed("players", seed, number)
        players = [
            _Player(*player, match, seat, first + seat) for seat, player in enumerate(seated)
        ]
        _play_out(table, match, players, played, max_moves, choices)
        if match.over:
            played.scores = match.scores
            played.winners, played.outcome = match.winners, match.outcome
        else:
            message = f"still going after {max_moves:,} moves"
            played.failure = Failure("move_limit", "", message)
    except RulesError as error:
        fault = error.problems[0]
        played.failure = Failure("rule_fault", f"{fault.file}:{fault.line}", str(fault))
    except _BotFailed as error:
        kind, message = error.args
        played.failure = Failure("bot_fault", kind, printable(message))
    return played


def _play_out(
    table: Table,
    match: Match,
    players: list[_Player],
    played: Played,
    max_moves: int,
    choices: list[FirstChoice] | None,
) -> None:
    chosen: set[str] = set()
    state, card_arguments = state_of(match), table.card_arguments
    unheld = set() if card_arguments else set(range(table.code.deck_size))
    for _ in range(max_moves):
        seat = state.to_move
        if seat is None:
            return
        if unheld:
            _note_holders(table, state.zones, unheld, played)
        legal, player = state.moves(), players[seat]
        move = player.choose(legal)
        played.work += player.work if len(legal) > 1 else MOVE_WORK
        played.choices[len(legal)] += 1
        played.used[move.action] += 1
        actions = dict.fromkeys([each.action for each in legal])
        for action in actions:
            played.offered[action] += 1
            if player.follows_aim and len(actions) > 1:
                played.habits[player.name, Pick(action, WHETHER, action == move.action)] += 1
        for pick in table.plain_picks[move.action]:
            _note_pick(pick, move, legal, player, played)
        for place in card_arguments.get(move.action, ()):
            picked = move.args[place]
            for card in picked if isinstance(picked, tuple) else [picked]:
                first = table.first_copy[card]
                played.holders.setdefault((move.action, first), seat)
                if choices is not None and first not in chosen and len(legal) > 1:
                    number, luck = table.code.card_numbers[card], _seed(played.seed, first)
                    choices.append(FirstChoice(state.copy(), move, number, luck))
                chosen.add(first)
        state.play(move)


def _note_pick(
    pick: PlainPick, move: Move, legal: list[Move], player: _Player, played: Played
) -> None:
    action, place = move.action, pick.place
    values = dict.fromkeys([each.args[place] for each in (*legal, move) if each.action == action])
    played.pickable.update([Pick(action, pick.name, value) for value in values])
    made = Pick(action, pick.name, move.args[place])
    played.picked[made] += 1
    if player.follows_aim and len(values) > 1:
        played.habits[player.name, made] += 1
        if pick.kind == "number":
            end = {min(values): "least", max(values): "most"}.get(made.value)
            played.habits[player.name, Pick(action, pick.name + WHICH_END, end)] += 1


def _note_holders(table: Table, zones: list[list[int]], unheld: set[int], played: Played) -> None:
    for zone, seat in table.owned_zones:
        for card in unheld.intersection(zones[zone]):
            unheld.remove(card)
            played.holders.setdefault((HELD, table.first_copy[table.code.card_ids[card]]), seat)


def _thought(kind: str, players: int) -> int:
    if kind not in WORK:
        return 0 if kind == "random" else GUEST_WORK
    return SEARCH_WORK + WORK[kind] // COMPILED_GAIN if searches(kind, players) else GLANCE_WORK


class _Player:
    """Random play never asks what the seat knows, which would cost far more than the move."""

    def __init__(self, name: str, kind: str, match: Match, seat: int, seed: int) -> None:
        self.name, self.follows_aim = name, kind in WORK
        self._kind, self._seat, self._luck = kind, match.seat(seat), Random(seed)
        self._match, self._state = match, state_of(match)
        self.work = MOVE_WORK + _thought(kind, match.players)
        try:
            self._bot: Bot | None = None if kind == "random" else bot(kind, seed)
        except (ValueError, SystemExit) as error:
            raise self._failed(error) from error

    def choose(self, legal: list[Move]) -> Move:
        if self._bot is None:
            return legal[int(self._luck.random() * len(legal))]
        if self._kind == "easy" and (move := easy_move(self._match, self._luck)):
            return move
        try:
            # A seat has its own names for alike copies.
            return true_move(self._state, self._bot.choose(self._seat))
        except (ValueError, SystemExit) as error:
            raise self._failed(error) from error

    def _failed(self, error: BaseException) -> _BotFailed:
        quits = isinstance(error, SystemExit)
        return _BotFailed(self._kind, f"{self._kind} tried to quit" if quits else str(error))
