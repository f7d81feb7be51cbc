"""Makes samples where play has lately gone one way or another, and a seat cannot tell which.

    if top(stock).colour is red:
        choose guess                # Dealing the cards afresh is not enough here: the sample
        …                           # would still be in this branch, whatever its top card is.
    else:
        choose guess

So the cards are dealt as they lay before the fork, and the moves since are played again. The sample
is kept if the seat would have seen just what it did see. To make that likely, each deal and each
shuffle uses hindsight: it puts every card that the seat has seen since where it may have come from.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from cardrules.base.masks import mask_of
from cardrules.base.problems import RulesError
from cardrules.engine.state import State
from cardrules.knowledge import dealing, events
from cardrules.knowledge.belief import Dealer, Position, is_legal, resume
from cardrules.knowledge.copies import renamed_move, renamed_state
from cardrules.knowledge.tracker import Tracker
from cardrules.runtime.chance import draws
from cardrules.runtime.moves import Move
from cardrules.runtime.table import Halt

# Moves replayed in looking for one sample, and for the first few. Each try costs some more.
MOST_MOVES = 1_200
MOVES_A_TRY = 4
FIRST_FEW = 12


class _ReplayWatcher(Tracker):
    """Keeps one seat's memory, and makes each shuffle come out as hindsight allows."""

    def __init__(self, state: State, replay: Replay, luck: Iterator[int]) -> None:
        super().__init__(state, replay.start)
        self.listeners, self._replay, self._luck, self._shuffles = [replay.seat], replay, luck, 0

    def _proofs(self, *_: Any) -> tuple[tuple[()], tuple[()]]:
        return (), ()

    def _keep_moment(self, move: Move | None) -> None:
        pass

    def shuffled(self, zone: list[int]) -> None:
        if zone and self.memories[self._replay.seat].is_shuffle_seen(self._number_of(zone)):
            plan = self._replay.shuffle_plan(self._shuffles, zone)
            if plan is None:
                raise Halt
            zone[:], self._shuffles = dealing.deal(plan, next(self._luck)), self._shuffles + 1
        super().shuffled(zone)


class Replay:
    """It holds only what the seat knows.

    `shuffles` has, for each place of each shuffle since `start`, the cards that it may have held.
    `heard` runs to now, or if `to_move` is None, to the entry of the `together` that is under way.
    """

    def __init__(
        self,
        start: Position,
        shuffles: list[list[int]],
        heard: list[events.Event],
        to_move: int | None,
        legal: list[Move] | None,
    ) -> None:
        self.start, self.seat = start, start.seat
        self.moves_made = 0
        self._shuffles, self._to_move, self._legal = shuffles, to_move, legal
        self._heard = list(map(_as_heard, heard))
        self._moves = [event for event in heard if isinstance(event, events.Moved)]
        self._dealer = Dealer(start)
        self._plans: dict[tuple[int, int], dealing.Plan | None] = {}

    def shuffle_plan(self, number: int, zone: list[int]) -> dealing.Plan | None:
        key = number, mask_of(zone)
        if key not in self._plans:
            masks = self._shuffles[number] if number < len(self._shuffles) else []
            fits = len(masks) == len(zone)
            self._plans[key] = dealing.plan([mask & key[1] for mask in masks]) if fits else None
        return self._plans[key]

    @cached_property
    def first_few(self) -> list[State]:
        """Some samples, to fall back on."""
        found = self._fitting(-1, FIRST_FEW * len(self._moves))
        states = list(islice(found, FIRST_FEW))
        # Only draws are counted, so that their cost is the same whoever asked first.
        self.moves_made = 0
        return states

    def draw(self, seed: int) -> State | None:
        """None if hardly any deal leads to what the seat saw."""
        if not self.first_few:
            return None
        return next(self._fitting(seed), self.first_few[seed % len(self.first_few)])

    def _fitting(self, seed: int, more_moves: int = 0) -> Iterator[State]:
        luck, most = draws(seed), self.moves_made + MOST_MOVES + more_moves
        while self.moves_made < most:
            zones, values = self._dealer.deal(next(luck))
            state = resume(self.start._replace(values=values).made_up(luck), zones, next(luck))
            try:
                fitting = self._play(state, luck)
            except RulesError:
                fitting = None
            self.moves_made += MOVES_A_TRY + len(state.history)
            if fitting:
                yield fitting

    def _play(self, state: State, luck: Iterator[int]) -> State | None:
        state.watcher = watcher = _ReplayWatcher(state, self, luck)
        memory, compared = watcher.memories[self.seat], 0
        if self.start.is_running:
            state.run(state.step)
        # After `together`, a seat has heard the moves in another order than they were made.
        waiting = [deque(m for m in self._moves if m.seat == s) for s in state.code.everyone]
        while state.to_move is not None:
            logged = memory.logged
            if self._to_move is None and watcher.block and not any(waiting):
                logged = watcher.block.logged[self.seat]
            news = memory.events_since(compared)[: logged - compared]
            if list(map(_as_heard, news)) != self._heard[compared:logged]:
                return None
            compared = logged
            if not waiting[state.to_move]:
                is_all = compared == len(self._heard)
                return self._finished(state, watcher) if is_all else None
            moves = _like(state, waiting[state.to_move].popleft())
            if not moves:
                return None
            watcher.play(moves[next(luck) * len(moves) >> 32])
        return None

    def _finished(self, state: State, watcher: Tracker) -> State | None:
        if self._to_move is None:
            return watcher.block and _as_named(watcher.block.entry, watcher, self.seat)
        names = watcher.memories[self.seat].names.changed
        legal = [renamed_move(state.code, move, names) for move in state.moves()]
        is_same = state.to_move == self._to_move and self._legal in (None, legal)
        return _as_named(state, watcher, self.seat) if is_same and not watcher.block else None


def _as_named(state: State, watcher: Tracker, seat: int) -> State:
    """With alike copies exchanged, so that each is the one that the seat calls it."""
    return renamed_state(state, watcher.memories[seat].names.changed)


def _as_heard(event: events.Event) -> object:
    """Two lines that say the same words cannot be told apart."""
    if isinstance(event, events.Said):
        return event.text.wording, event.values
    return type(event), event


def _like(state: State, heard: events.Moved) -> list[Move]:
    """The legal moves that would be heard so."""
    found = [
        move
        for move in state.moves()
        if move.action == heard.action and _matches(state, heard, move)
    ]
    is_whole = not any(x is None or (type(x) is tuple and None in x) for x in heard.values)
    if found or not is_whole:
        return found
    # A large choice is not listed in full.
    offered = [
        each for each in state.code.decisions[state.step].actions if each.name == heard.action
    ]
    moves = [state.code.moves[action][heard.values] for action in offered]
    return [move for move in moves if is_legal(state, move)]


def _matches(state: State, heard: events.Moved, move: Move) -> bool:
    """Any alike copy will do for a card."""
    alike = state.code.alike
    for kind, told, value in zip(heard.kinds, heard.values, move.values, strict=True):
        if told is None:
            continue
        if kind == "cards":
            cards = Counter(alike[card] for card in told if card is not None)
            fits = len(told) == len(value) and cards <= Counter(alike[card] for card in value)
        else:
            fits = alike[told] == alike[value] if kind == "card" else told == value
        if not fits:
            return False
    return True
