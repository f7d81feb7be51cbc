"""One seat's knowledge at one moment. It holds nothing else, so nothing made from it can leak."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

from cardrules.base.decimals import plain
from cardrules.base.masks import cards_in
from cardrules.base.problems import RulesError
from cardrules.compiler.compiled import Compiled
from cardrules.compiler.queries import refuser
from cardrules.engine.state import Origin, State
from cardrules.facts.openness import openness
from cardrules.ir import types as t
from cardrules.knowledge import dealing
from cardrules.knowledge.making_up import Outline, made_up
from cardrules.knowledge.stops import values_in_use, with_slots
from cardrules.runtime.chance import SampleSeed, draws
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.layout import Layout
from cardrules.runtime.moves import Move

# A deal can fit all that a seat has seen and still leave the player to move with no legal move.
ATTEMPTS = 50

Spot = tuple[int, int]


class PlacedClue(NamedTuple):
    """A `clues.Clue`, of the cards in these places."""

    spots: tuple[Spot, ...]
    mask: int
    fewest: int
    were_mixed_in: bool


class Position(NamedTuple):
    code: Compiled
    seat: int
    # For each place of each zone, the card, or minus the number of the set that it is one of.
    places: list[list[int]]
    sets: dict[int, int]
    seen: int
    values: list[Any]
    step: int
    to_move: int | None
    outcome: str | None
    winners: list[int]
    clues: tuple[PlacedClue, ...] = ()
    # What each hidden card can be by what has been pointed out, and each secret track can hold.
    pointed: Mapping[Spot, int] = MappingProxyType({})
    unknown: Mapping[int, tuple[Any, ...]] = MappingProxyType({})
    # If the seat is unsure of the step or of some slots, what it does know. They are then made up.
    outline: Outline | None = None

    def at(self, state: State) -> Position:
        """The same knowledge, at the point that a replay of it has come to."""
        values = values_in_use(self.code, state.step, state.values)
        return self._replace(step=state.step, values=values)

    def made_up(self, luck: Iterator[int]) -> Position:
        """The same knowledge, with whatever it lacks of the point of play made up afresh."""
        if self.outline is None:
            return self
        step, slots = made_up(self.code, self.outline, self.to_move, luck)
        return self._replace(step=step, values=with_slots(self.code, self.values, slots))

    @property
    def is_running(self) -> bool:
        """True at the entry to `together`, which lies between two decisions."""
        return self.to_move is None and self.outcome is None


class Pool(NamedTuple):
    """The cards of this mask lie somewhere among these places, each a zone and a position."""

    cards: int
    spots: list[Spot]


def pools_of(position: Position) -> list[Pool]:
    """The tightest come first. With no card seen and lost, no pool tells anything."""
    if not any(mask & position.seen for mask in position.sets.values()):
        return []
    spots: dict[int, list[Spot]] = {}
    for zone, places in enumerate(position.places):
        for index, place in enumerate(places):
            if place < 0:
                spots.setdefault(-place, []).append((zone, index))
    # Cards fall in one pool when they are in just the same sets.
    parts: list[tuple[int, list[Spot]]] = [((1 << position.code.deck_size) - 1, [])]
    for number, here in spots.items():
        mask = position.sets[number]
        split = [
            piece
            for cards, at in parts
            for piece in ((cards & mask, at + here), (cards & ~mask, at))
        ]
        parts = [part for part in split if part[0]]
    pools = [Pool(mask, sorted(at)) for mask, at in parts if at]
    return sorted(pools, key=lambda pool: (len(pool.spots), pool.cards & -pool.cards))


def fields_of(code: Layout, mask: int) -> dict[str, list[Any]]:
    """The values that these cards have, in the fields that the rules point cards out by.

    A field is left out if it follows from the others, as `colour` does from `suit`.
    """
    found, allowed, words = {}, {}, {}
    for name in openness(code.program).pointed_fields:
        column = code.column(name)
        left = dict.fromkeys(value for card, value in enumerate(column) if mask >> card & 1)
        found[name], words[name] = list(left), min(len(left), len(set(column)) - len(left))
        allowed[name] = {card for card, value in enumerate(column) if value in left}
    deck = set(range(code.deck_size))
    for name in sorted(found, key=lambda name: (-words[name], -len(allowed[name]))):
        if deck.intersection(*(allowed[each] for each in found if each != name)) <= allowed[name]:
            del found[name]
    return found


def is_legal(state: State, move: Move) -> bool:
    """Of a large choice, a legal move may not be listed."""
    action = move.routine
    if move in state.moves():
        return True
    if action not in state.code.decisions[state.step].actions:
        return False
    table = state, state.zones, state.values, state.to_move
    try:
        is_open = any(pick.is_open for pick in action.picks)
        values = [list(x) if isinstance(x, tuple) else x for x in move.values]
        return is_open and not refuser(state.code, action)(*table, *values)
    except CAUGHT:
        return False


def resume(
    position: Position, zones: list[list[int]], seed: int, values: list[Any] | None = None
) -> State:
    position = position if values is None else position._replace(values=values)
    state = State(position.code, Origin(seed, (), (position, zones)))
    state.seed = SampleSeed(seed)
    state.zones, state.values = list(map(list.copy, zones)), position.values[:]
    state.step, state.to_move = position.step, position.to_move
    state.outcome, state.winners = position.outcome, position.winners
    return state


def as_json(code: Layout, type: t.Type, value: Any) -> Any:
    if type.item == t.CARD:
        ids = code.card_ids
        return [None if card is None else ids[card] for card in value]
    if type.kind == "list":
        return [as_json(code, type.element, item) for item in value]
    return code.card_ids[value] if type == t.CARD and value is not None else plain(value)


def json_fields(fields: dict[str, list[Any]]) -> dict[str, list[Any]]:
    return {name: list(map(plain, values)) for name, values in fields.items()}


# While a seat makes several moves, or only open cards move, what it does not know stays the same.
_planned = lru_cache(maxsize=8)(dealing.plan)


class Dealer:
    """Deals what a position leaves unknown. `spots`, `plan` and `tracks` are plain data."""

    def __init__(self, position: Position) -> None:
        self.position, places = position, position.places
        self.spots = [
            (zone, index)
            for zone, cards in enumerate(places)
            for index, place in enumerate(cards)
            if place < 0
        ]
        # Each secret track's number, with what it may hold.
        self.tracks = sorted(position.unknown.items())
        number = {spot: number for number, spot in enumerate(self.spots)}
        sets = [position.sets[-places[zone][index]] for zone, index in self.spots]
        masks, needs = sets[:], []
        for spots, mask, fewest, were_mixed_in in position.clues:
            numbers = tuple(number[spot] for spot in spots)
            if fewest < len(spots):
                needs.append(dealing.Need(numbers, mask, fewest, were_mixed_in))
            for place in numbers if fewest >= len(spots) else ():
                masks[place] &= mask
        # The clues of a sample's own seat can be at odds with a deal that nearly met them.
        plan = _planned(tuple(masks), tuple(needs)) or dealing.plan(sets)
        assert plan, "the true deal fits a seat's knowledge, so some deal must"
        self.plan = plan
        code = position.code
        self._orders = [
            (zone, order)
            for zone, place in enumerate(code.zones.places)
            if min(places[zone], default=0) < 0 and (order := code.order(place.slot.type))
        ]

    def deal(self, seed: int) -> tuple[list[list[int]], list[Any]]:
        """The zones and the values."""
        zones, values = list(map(list.copy, self.position.places)), self.position.values[:]
        for (zone, index), card in zip(self.spots, dealing.deal(self.plan, seed), strict=True):
            zones[zone][index] = card
        for zone, order in self._orders:
            zones[zone].sort(key=None if order is int else order)
        if self.tracks:
            luck = draws(seed + 2**63)
            for track, possible in self.tracks:
                values[track] = possible[next(luck) * len(possible) >> 32]
        return zones, values


class PastMove(NamedTuple):
    """Another seat's move, the position just before it, and how many events there had been."""

    position: Position
    # None if it picked a card or a secret: the log has what the seat heard of it.
    move: Move | None
    logged: int


class Replaying(Protocol):
    """See `replaying.py`."""

    moves_made: int

    def draw(self, seed: int) -> State | None: ...


class Past(NamedTuple):
    """What makes those parts of a belief. They are slow, and a view has no need of them."""

    earlier: Callable[[], tuple[PastMove, ...]] = tuple
    replay: Callable[[], Replaying] | None = None


class Belief:
    """Inside `together`, `entry` is the table as the block found it, and `moves` the seat's own."""

    def __init__(
        self,
        now: Position,
        entry: Position | None = None,
        moves: tuple[Move, ...] = (),
        past: Past | None = None,
    ) -> None:
        self.now, self.entry, self.moves, self._past = now, entry, moves, past or Past()
        self.code, self.seat = now.code, now.seat

    @classmethod
    def of_everything(cls, state: State, seen: int = 0) -> Belief:
        """What a referee knows."""
        code, zones = state.code, list(map(list.copy, state.zones))
        progress = state.step, state.to_move, state.outcome, state.winners
        return cls(Position(code, code.players, zones, {}, seen, state.values[:], *progress))

    def detach(self) -> None:
        """Cuts the last tie to the true match, by working the past out now."""
        _, replay = self.earlier, self.replay
        self._past = Past(tuple, (lambda: replay) if replay else None)

    @cached_property
    def replay(self) -> Replaying | None:
        return self._past.replay() if self._past.replay else None

    @cached_property
    def earlier(self) -> tuple[PastMove, ...]:
        """The others' latest moves that picked nothing hidden, and all since the seat's own."""
        return self._past.earlier()

    @cached_property
    def pools(self) -> list[Pool]:
        return pools_of(self.now)

    @cached_property
    def zones(self) -> list[list[int | None]]:
        """Each zone, top first. A sorted one lists the cards known to be in it, then the rest."""
        code, now = self.code, self.now
        zones: list[list[int | None]] = [
            [card if card >= 0 else None for card in zone] for zone in now.places
        ]
        remembered: dict[int, list[int]] = {}
        for cards, spots in self.pools:
            if spots[0][0] == spots[-1][0]:
                remembered.setdefault(spots[0][0], []).extend(cards_in(cards & now.seen))
        for zone, known in remembered.items():
            if zone < len(code.zones.places) and (order := code.order(code.zones[zone].slot.type)):
                known.sort(key=order)
                zones[zone] = [*known, *[None] * (len(zones[zone]) - len(known))]
        return zones

    def view(self) -> dict[str, Any]:
        code, now = self.code, self.now
        tracks = zip(code.tracks.places, now.values[1:], strict=False)
        view = {
            "zones": code.zones.by_name([as_json(code, t.CARDS, zone) for zone in self.zones]),
            "tracks": code.tracks.by_name(
                [as_json(code, place.slot.type, value) for place, value in tracks]
            ),
            "known": [known for pool in self.pools if (known := self._known(pool))],
        }
        if openness(code.program).pointed_fields:
            view["facts"] = [
                code.zones[zone].as_json("zone")
                | {"position": index, "fields": json_fields(fields_of(code, mask))}
                for (zone, index), mask in now.pointed.items()
            ]
        return view

    def _known(self, pool: Pool) -> dict[str, Any] | None:
        """Cards that the seat has never seen are left out: they are wherever there is room."""
        if not (seen := pool.cards & self.now.seen):
            return None
        positions: dict[int, list[int]] = {}
        for zone, index in pool.spots:
            positions.setdefault(zone, []).append(index)
        return {
            "cards": [self.code.card_ids[card] for card in cards_in(seen)],
            "places": [
                self.code.zones[zone].as_json("zone") | {"positions": at}
                for zone, at in positions.items()
            ],
        }

    def facts(self, zone: int) -> list[dict[str, list[Any]]]:
        """For each card of the zone, what its fields can be by what has been pointed out."""
        masks = (self.now.pointed.get((zone, at)) for at in range(len(self.now.places[zone])))
        return [{} if mask is None else fields_of(self.code, mask) for mask in masks]

    @cached_property
    def dealer(self) -> Dealer:
        return Dealer(self.entry or self.now)

    def deal(self, seed: int) -> tuple[list[list[int]], list[Any]]:
        """Zones and values for `entry or now`: a fair sample, unless it `needs_replay`."""
        return self.dealer.deal(seed)

    @property
    def needs_replay(self) -> bool:
        """Whether the seat cannot tell which way play went, or what some phase has kept."""
        return self._past.replay is not None or (self.entry or self.now).outline is not None

    def sample(self, seed: int, attempts: int = ATTEMPTS) -> State:
        for attempt in range(attempts):
            try:
                state = self._sample(seed, seed + attempt * 2**56)
                if self._offered in (None, {move.action for move in state.moves()}):
                    return state
            except RulesError:
                continue
        return self._sample(seed, seed)

    def _sample(self, seed: int, luck: int) -> State:
        position = self.entry or self.now
        if self.replay and (replayed := self.replay.draw(luck)):
            state = resume(position.at(replayed), replayed.zones, seed)
        else:
            zones, values = self.deal(luck)
            position = position._replace(values=values).made_up(draws(luck + 2**61))
            state = resume(position, zones, seed)
        if self.entry:
            self._choose_afresh(state, draws(luck + 2**62))
        return state

    @property
    def _offered(self) -> frozenset[str] | None:
        return self.now.outline.offered if self.now.outline else None

    def _choose_afresh(self, state: State, luck: Iterator[int]) -> None:
        """Plays `together` from its entry up to now, at random for the other seats."""
        state.run(state.step)
        own = list(self.moves)
        while state.to_move is not None:
            legal = state.moves()
            if state.to_move == self.seat and own and is_legal(state, own[0]):
                state.play(own.pop(0))
            elif state.to_move >= (self.now.to_move or 0):
                return
            else:
                state.play(legal[next(luck) * len(legal) >> 32])
