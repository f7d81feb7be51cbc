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
)
from cardrules.knowledge.clues import Clues, all_of
from cardrules.knowledge.copies import renamed, renamed_move
from cardrules.knowledge.doubts import DoubtingMemory, Doubts
from cardrules.knowledge.making_up import outline_of
from cardrules.knowledge.memory import EXACT, Trail
from cardrules.knowledge.replaying import Replay
from cardrules.knowledge.stops import with_slots
from cardrules.knowledge.tracker import Moment, TogetherBlock, Tracker
from cardrules.runtime.chance import draws

# After a line has been veiled, samples are replayed for this many moves, to fit it better.
VEIL_LASTS = 6
# The most of the others' choices that a belief gives.
EARLIER = 12


def belief_of(watcher: Tracker, seat: int) -> Belief:
    """`seat` is a memory's number, so it may be the referee's or the onlooker's."""
    state, memory, block = watcher.state, watcher.memories[seat], watcher.block
    if seat == state.code.players:
        return Belief.of_everything(state, memory.seen)
    if block is None:
        # A player to move can tell from their own moves what the others will learn from one.
        also = memory.clues_after_move if seat == state.to_move else ()
        now = position_of(state, memory, seat, also)
        return Belief(now, past=_past(watcher, now, memory.doubts))
    # What the seat has mixed up during the block, it could still place at the entry.
    at_entry = memory.copy()
    at_entry.trail, at_entry.doubts = None, block.doubts[seat]
    at_entry.identify(memory.lost)
    entry = position_of(block.entry, at_entry, seat)
    moves = tuple(move for mover, move in block.moves if mover == seat)
    return Belief(
        position_of(_own_turn(state, block, seat), memory, seat),
        entry,
        tuple(renamed_move(state.code, move, memory.names.changed) for move in moves),
        _past(watcher, entry, at_entry.doubts),
    )


def _past(watcher: Tracker, position: Position, doubts: Doubts) -> Past:
    """The watcher may go on, so what the past is worked out from is taken now."""
    since = position.outline.since if position.outline else None
    if doubts.veiled_at is not None and watcher.clock - doubts.veiled_at < VEIL_LASTS:
        since = min(doubts.veiled_at, since or doubts.veiled_at)
    replay = None if since is None else _replay(watcher, position, watcher.clock - since)
    return Past(partial(_earlier, position.seat, watcher.choices, watcher.others), replay)


def as_seen(state: State) -> State:
    """A copy with no past: each seat knows just what it can see now."""
    seen = resume(Belief.of_everything(state).now, state.zones, state.origin.seed)
    seen.fix_rolls(state.rolls)
    return seen


def _own_turn(state: State, block: TogetherBlock, seat: int) -> State:
    """The table as the block found it, but for the seat's own zones and tracks."""
    mixed, code = block.entry.copy(), state.code
    mixed.step, mixed.to_move = 0, state.to_move
    if block.is_discreet and seat != state.to_move:
        mixed.to_move = (seat + 1) % code.players
    for table, then, now in (
        (code.zones, mixed.zones, state.zones),
        (code.tracks, mixed.values, state.values),
    ):
        for number, place in enumerate(table.places, table.first):
            if place.owner == seat and place.slot.owner == "player":
                then[number] = now[number]
    return mixed


def position_of(state: State, memory: DoubtingMemory, seat: int, also: Clues = ()) -> Position:
    """With alike copies under the seat's own names."""
    code, set_of, zones, names = state.code, memory.set_of, state.zones, memory.names
    places = [[card if set_of[card] == EXACT else -set_of[card] for card in zone] for zone in zones]
    sets, outline = memory.sets, outline_of(state, memory.doubts, seat, names.changed)
    if names.changed:
        places = [[names.changed.get(card, card) for card in zone] for zone in places]
        sets = {number: names.of_mask(mask) for number, mask in sets.items()}
    values = with_slots(code, state.values, outline.slots)
    for track in memory.in_tracks:
        values[track] = renamed(code.tracks[track].slot.type, values[track], memory.names_in(track))
    for track, value in memory.masked.items():
        values[track] = value
    progress = outline.steps[0], state.to_move, state.outcome, state.winners
    position = Position(code, seat, places, sets, names.of_mask(memory.seen), values, *progress)
    if outline.since is not None:
        position = position._replace(outline=outline).made_up(draws(0))
    if not (memory.clues or also or memory.pointed or memory.unknown):
        return position
    spots = {card: (n, at) for n, zone in enumerate(zones) for at, card in enumerate(zone)}
    clues = tuple(
        PlacedClue(tuple(sorted(spots[x] for x in cards_in(cards))), names.of_mask(mask), n, mixed)
        for cards, mask, n, mixed in memory.clues + also
    )
    pointed = dict(sorted((spots[x], names.of_mask(mask)) for x, mask in memory.pointed.items()))
    return position._replace(clues=clues, pointed=pointed, unknown=memory.unknown)


def _earlier(
    seat: int, choices: Sequence[Moment], others: Sequence[Moment]
) -> tuple[PastMove, ...]:
    def logged(moment: Moment) -> int:
        return moment.memories[seat].logged

    own = max((logged(x) for x in (*choices, *others) if x.state.to_move == seat), default=-1)
    latest = [x for x in choices if x.state.to_move != seat][-EARLIER:]
    latest += [x._replace(move=None) for x in others if logged(x) > own]
    moves = (
        PastMove(position_of(x.state, x.memories[seat], seat), x.move, logged(x))
        for x in sorted(latest, key=logged)
    )
    return tuple(each for each in moves if each.position.outline is None)


def _replay(watcher: Tracker, now: Position, age: int) -> Callable[[], Replay] | None:
    """What makes a replay from so many moves ago, if that is not too long."""
    state, block, seat = watcher.state, watcher.block, now.seat
    if age >= len(watcher.moments) or state.outcome:
        return None
    moments, memory = watcher.moments[-1 - age :], watcher.memories[seat]
    heard = memory.events_since(moments[0].memories[seat].logged)
    if block:
        heard = heard[: block.logged[seat] - moments[0].memories[seat].logged]
    trails = [*(each.memories[seat].trail for each in moments[1:]), memory.trail]
    trail = [entry for each in trails for entry in each or ()]
    legal = None
    if seat == state.to_move and not block:
        legal = [renamed_move(state.code, move, memory.names.changed) for move in state.moves()]
    return lambda: Replay(*_with_hindsight(moments[0], seat, trail), heard, now.to_move, legal)


def _with_hindsight(moment: Moment, seat: int, trail: Trail) -> tuple[Position, list[list[int]]]:
    """The position at that moment, and the cards that each place of each shuffle since allows.

    It goes back along the trail, keeping for each card seen the cardboard that it may have been.
    """
    origins: dict[int, int] = {}
    shuffles: list[list[int]] = []
    copies = moment.state.code.columns.copies
    for kind, cards in reversed(trail):
        if kind == "seen":
            # Any of a card's copies may have been the one that was seen.
            origins.update((x, 1 << x) for x in cards if not copies or copies[x] == 1 << x)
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
