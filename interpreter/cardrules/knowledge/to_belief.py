"""Turns a seat's `Memory`, which follows the true cards, into a `Belief`, which has only places."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from cardrules.base.masks import cards_in, mask_of
from cardrules.engine.state import State
from cardrules.knowledge.belief import (
    Belief,
    Past,
    PastMove,
    PlacedClue,
    Position,
    resume,
    stops_of,
)
from cardrules.knowledge.clues import Clues, all_of
from cardrules.knowledge.memory import EXACT, Memory, Trail
from cardrules.knowledge.replaying import Replay
from cardrules.knowledge.tracker import Moment, TogetherBlock, Tracker

# After a fork, its two ways are taken to have met again, or shown themselves, in this many moves.
FORK_LASTS = 6
# The most of the others' choices that a belief gives.
EARLIER = 12


def belief_of(watcher: Tracker, seat: int) -> Belief:
    """`seat` is a memory's number, so it may be the referee's or the onlooker's."""
    state, memory, block = watcher.state, watcher.memories[seat], watcher.block
    if seat == state.code.players:
        return Belief.of_everything(state, memory.seen)
    # The watcher may go on, so what the past is worked out from is taken now.
    past = Past(partial(_earlier, seat, watcher.choices), _replay(watcher, seat))
    if block is None:
        # A player to move can tell from their own moves what the others will learn from one.
        also = memory.clues_after_move if seat == state.to_move else ()
        return Belief(position_of(state, memory, seat, also), past=past)
    # What the seat has mixed up during the block, it could still place at the entry.
    at_entry = memory.copy()
    at_entry.trail = None
    at_entry.identify(memory.lost)
    return Belief(
        position_of(_own_turn(state, block, seat), memory, seat),
        position_of(block.entry, at_entry, seat),
        tuple(move for mover, move in block.moves if mover == seat),
        past,
    )


def as_seen(state: State) -> State:
    """A copy with no past: each seat knows just what it can see now."""
    seen = resume(Belief.of_everything(state).now, state.zones, state.origin.seed)
    seen.fix_rolls(state.rolls)
    return seen


def _own_turn(state: State, block: TogetherBlock, seat: int) -> State:
    """The table as the block found it, but for the seat's own zones and tracks."""
    mixed, code = block.entry.copy(), state.code
    mixed.step, mixed.to_move = 0, state.to_move
    for table, then, now in (
        (code.zones, mixed.zones, state.zones),
        (code.tracks, mixed.values, state.values),
    ):
        for number, place in enumerate(table.places, table.first):
            if place.owner == seat and place.slot.owner == "player":
                then[number] = now[number]
    return mixed


def position_of(state: State, memory: Memory, seat: int, also: Clues = ()) -> Position:
    set_of, zones = memory.set_of, state.zones
    places = [[card if set_of[card] == EXACT else -set_of[card] for card in zone] for zone in zones]
    step = 0 if state.outcome else state.step
    values = Position.values_in_use(state.code, step, state.values)
    for track, value in memory.masked.items():
        values[track] = value
    progress = step, state.to_move, state.outcome, state.winners
    position = Position(state.code, seat, places, memory.sets, memory.seen, values, *progress)
    if not (memory.clues or also or memory.pointed or memory.unknown):
        return position
    spots = {card: (n, at) for n, zone in enumerate(zones) for at, card in enumerate(zone)}
    clues = tuple(
        PlacedClue(tuple(sorted(spots[card] for card in cards_in(clue.cards))), *clue[1:])
        for clue in memory.clues + also
    )
    pointed = dict(sorted((spots[card], mask) for card, mask in memory.pointed.items()))
    return position._replace(clues=clues, pointed=pointed, unknown=memory.unknown)


def _earlier(seat: int, choices: Sequence[Moment]) -> tuple[PastMove, ...]:
    return tuple(
        PastMove(position_of(state, memories[seat], seat), move, memories[seat].logged)
        for state, memories, move in [x for x in choices if x.state.to_move != seat][-EARLIER:]
        if move
    )


def _replay(watcher: Tracker, seat: int) -> Callable[[], Replay] | None:
    """If play has lately passed a fork, or still keeps a secret value, what makes its replay."""
    state, block, found = watcher.state, watcher.block, watcher.openness
    if not watcher.moments or state.outcome:
        return None
    ages = {line: watcher.clock - clock for line, clock in watcher.last_run.items()}
    stops = stops_of(state.code, (block.entry if block else state).step, state.values)
    causes = {cause for stop, _ in stops for cause in stop.causes if cause in ages}
    causes = {cause for cause in causes if ages[cause] < len(watcher.moments)}
    for line, is_told_by_move in found.forks.items():
        lasts = int(seat != state.to_move) if is_told_by_move else FORK_LASTS
        if ages.get(line, lasts) < lasts:
            causes.add(line)
    if not causes:
        return None
    moments = watcher.moments[-1 - max(ages[line] for line in causes) :]
    memory = watcher.memories[seat]
    heard = memory.events_since(moments[0].memories[seat].logged)
    if block:
        heard = heard[: block.logged[seat] - moments[0].memories[seat].logged]
    trails = [*(each.memories[seat].trail for each in moments[1:]), memory.trail]
    trail = [entry for each in trails for entry in each or ()]
    legal = state.moves() if seat == state.to_move and not block else None
    # That one player cannot tell which way another's turn went is no sign of a mistake.
    blamed = causes if seat == state.to_move else causes - found.forks.keys()
    spans = sorted(
        (found.spans[line] for line in blamed if line in found.spans),
        key=lambda span: (span.source.name, span.line),
    )
    to_move = None if block else state.to_move
    return lambda: Replay(*_with_hindsight(moments[0], seat, trail), heard, to_move, legal, spans)


def _with_hindsight(moment: Moment, seat: int, trail: Trail) -> tuple[Position, list[list[int]]]:
    """The position at that moment, and the cards that each place of each shuffle since allows.

    It goes back along the trail, keeping for each card seen the cardboard that it may have been.
    """
    origins: dict[int, int] = {}
    shuffles: list[list[int]] = []
    for kind, cards in reversed(trail):
        if kind == "seen":
            origins.update((card, 1 << card) for card in cards)
        elif kind == "mixed":
            group = mask_of(cards)
            origins = {card: at | group if at & group else at for card, at in origins.items()}
        else:
            shuffles.insert(0, list(_allowed(cards, origins)))
    state, memory = moment.state, moment.memories[seat]
    hidden = [card for zone in state.zones for card in zone if memory.set_of[card] != EXACT]
    alike: dict[int, list[int]] = {}
    for card, mask in zip(hidden, _allowed(hidden, origins), strict=True):
        alike.setdefault(mask, []).append(card)
    also = tuple(all_of(mask_of(cards), mask) for mask, cards in alike.items())
    return position_of(state, memory, seat, also), shuffles


def _allowed(cardboard: Sequence[int], origins: dict[int, int]) -> Iterator[int]:
    """For each piece, the mask of the cards that it may be."""
    for piece in cardboard:
        yield ~mask_of([card for card, pieces in origins.items() if not pieces >> piece & 1])
