"""What one seat knows. Everything that a seat is ever told comes from here.

The seat follows each card about the table as a piece of cardboard. It knows either which card that
is, or a set of cards that it could be. Sets are bit masks. Say that a rival holds x and y:

    at first                                x, y: any of the stock's set S
    they take the K♠ from the discards      x, y: S; K♠ known
    they sort it into their hand            x, y, K♠: each any of S + K♠
    they discard y, the 4♦                  x, K♠: each any of S + K♠ - 4♦; 4♦ known

The K♠ is in no other set, so the seat knows that it is still in that hand. What the seat has worked
out beyond this is kept apart, as `clues`, since it narrows samples but is no part of a view.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from cardrules.base.chain import EMPTY
from cardrules.base.masks import cards_in, mask_of
from cardrules.base.problems import Span
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.knowledge import events
from cardrules.knowledge.clues import Clues, after_mixing, after_seeing, all_of, tidied
from cardrules.runtime.layout import ALL, TOP

EXACT = 0

# Some cards were seen, were mixed up, or came out of a shuffle in this order.
Trail = list[tuple[Literal["seen", "mixed", "shuffled"], Sequence[int]]]


class Departure(NamedTuple):
    zone: int
    taken: tuple[int, ...]
    left: tuple[int, ...]
    was_top: int | None


class Transfer(NamedTuple):
    cards: tuple[int, ...]
    mask: int
    sources: tuple[Departure, ...]
    source_zones: tuple[int, ...]
    # Whether onlookers can tell from which places the cards were taken.
    by_place: bool
    # A seat that knows all of this mask can tell which cards were taken. None if no seat can.
    named_by: int | None
    # What follows from the way that the cards were chosen.
    clues: Clues
    target: int
    landed: tuple[int, ...]
    is_sorted: bool


class _OpenMove(NamedTuple):
    """A move is told only at its end, when it is known which of its cards the seat got to see."""

    move: events.Moved
    # Masks: its cards, and those that the seat will be told if they are shown.
    picked: int
    showable: int
    # Those that it could not place when the move began, and may come to see.
    unknown: int
    events: list[events.Event]


class Memory:
    def __init__(self, sight: list[int], cards: int, copies: Sequence[int]) -> None:
        """`copies` has the mask of each card's alike copies. It is empty if the deck has none."""
        self.sight, self._copies = sight, copies
        # For each card, EXACT or the number of its set.
        self.set_of = [1] * cards
        self.sets = {1: (1 << cards) - 1}
        self.last_set = 1
        # The mask of the cards that are not EXACT.
        self.hidden = (1 << cards) - 1
        # Cards whose faces the seat has seen or heard named since the whole deck was shuffled.
        self.seen = 0
        # Cards that it could place, and has lost track of since `together` last began.
        self.lost = 0
        self.clues: Clues = ()
        # Clues that will hold once the next move has been made, and if this one is told in full.
        self.clues_after_move: Clues = ()
        self._clues_if_told: Clues = ()
        # What each hidden card can be, by what has been pointed out. It is replaced, not changed.
        self.pointed: dict[int, int] = {}
        # Tracks that the seat sees otherwise than they are, and what each secret one may hold.
        self.masked: dict[int, Any] = {}
        self.unknown: dict[int, tuple[Any, ...]] = {}
        self.log: events.Log = EMPTY
        # Kept only where samples may need to be replayed, and begun afresh at each move.
        self.trail: Trail | None = None
        # Lines that tried to name a card that this seat has not seen.
        self.leaks: tuple[Span, ...] = ()
        self._move: _OpenMove | None = None
        # The cards that the seat has been told since that move began.
        self._told = 0

    def copy(self) -> Memory:
        """All else that it holds is replaced rather than changed, or begun afresh at a move."""
        twin = Memory.__new__(Memory)
        twin.__dict__ = self.__dict__ | {"set_of": self.set_of[:]}
        return twin

    def see(self, mask: int) -> None:
        if found := mask & self.hidden:
            for card in cards_in(found) if self._copies else ():
                self._take_for_a_copy(card, found)
            self.identify(mask)
        self.seen |= mask

    def _take_for_a_copy(self, card: int, found: int) -> None:
        """A card that turns up could as well be an alike copy, so the best known one is forgotten.

        Say that a rival is known to hold a Guard, and then plays one. It must make no difference
        which Guard that was, or the seat would learn whether they held two.
        """
        if not (others := self._copies[card] & self.sets[self.set_of[card]] & ~found):
            return
        masks = self.sets.values()
        copy = min(
            cards_in(others),
            key=lambda each: (sum(mask >> each & 1 for mask in masks), not self.seen >> each & 1),
        )
        self.sets = {n: mask | (mask >> card & 1) << copy for n, mask in self.sets.items()}
        if not self.seen >> card & 1:
            self.seen &= ~(1 << copy)

    def identify(self, mask: int) -> None:
        """The seat learns which cards these are, perhaps without a sight of them."""
        if not (found := mask & self.hidden):
            return
        self.hidden ^= found
        cards = cards_in(found)
        for card in cards:
            self.set_of[card] = EXACT
        self.sets = {number: mask & ~found for number, mask in self.sets.items()}
        self.clues = self.clues and after_seeing(self.clues, found)
        self.clues_after_move = self.clues_after_move and after_seeing(self.clues_after_move, found)
        self._clues_if_told = self._clues_if_told and after_seeing(self._clues_if_told, found)
        if self.pointed:
            self.pointed = {c: mask for c, mask in self.pointed.items() if not found >> c & 1}
        if self.trail is not None:
            self.trail.append(("seen", cards))

    def mix(self, cards: Sequence[int]) -> None:
        """The seat loses track of which of these is which."""
        if len(cards) < 2:
            return
        set_of = self.set_of
        numbers = set(map(set_of.__getitem__, cards))
        if self.trail is not None:
            self.trail.append(("mixed", cards))
        self._mix_clues(cards, len(numbers - {EXACT}) > 1)
        if len(numbers) == 1 and EXACT not in numbers:
            return
        mask = mask_of(cards) & ~self.hidden
        self.lost |= mask
        self.hidden |= mask
        for number in numbers - {EXACT}:
            mask |= self.sets[number]
        self.last_set += 1
        for card in cards:
            set_of[card] = self.last_set
        live = set(set_of)
        self.sets = {number: mask for number, mask in self.sets.items() if number in live}
        self.sets[self.last_set] = mask

    def _mix_clues(self, cards: Sequence[int], has_several_sets: bool) -> None:
        if len(cards) == len(self.set_of):
            self.clues = self.clues_after_move = self._clues_if_told = ()
            self.pointed = {}
            return
        if self.pointed and not self.pointed.keys().isdisjoint(cards):
            mask, pointed = 0, dict(self.pointed)
            for card in cards:
                mask |= pointed.pop(card, 1 << card if self.set_of[card] == EXACT else -1)
            self.pointed = pointed | (dict.fromkeys(cards, mask) if mask != -1 else {})
        if not (self.clues or self.clues_after_move or self._clues_if_told or has_several_sets):
            return
        group = mask_of(cards)
        if has_several_sets:
            self.clues = after_mixing(self.clues, group, self._own_mask)
        else:
            self.clues = self._mixed(self.clues, group)
        self.clues_after_move = self._mixed(self.clues_after_move, group)
        self._clues_if_told = self._mixed(self._clues_if_told, group)

    def _mixed(self, clues: Clues, group: int) -> Clues:
        for clue in clues:
            if group & clue.cards and group & ~clue.cards:
                return after_mixing(clues, group, self._own_mask)
        return clues

    def _own_mask(self, card: int) -> int:
        return 1 << card if self.set_of[card] == EXACT else self.sets[self.set_of[card]]

    def learn(self, clues: Clues, after_move: bool = False) -> None:
        if not (clues := clues and after_seeing(clues, ~self.hidden)):
            return
        if after_move:
            self.clues_after_move += clues
        else:
            self.clues = tidied(self.clues + clues)

    def look(self, zone: int, cards: Sequence[int]) -> None:
        if sight := self.sight[zone]:
            self.see(mask_of(cards if sight == ALL else cards[:1]))

    def _hide_order(self, cards: Sequence[int]) -> None:
        """Mixes up a sorted zone, whose order would tell of the cards that are not known."""
        if any(map(self.set_of.__getitem__, cards)):
            self.mix(cards)

    @property
    def logged(self) -> int:
        return len(self.log)

    @property
    def heard(self) -> int:
        """As `logged`, but with a move under way and its events, which are logged at its end."""
        return self.logged + (1 + len(self._move.events) if self._move else 0)

    def events_since(self, logged: int = 0) -> list[events.Event]:
        return self.log.since(logged)

    def tell(self, event: events.Event) -> None:
        if self._move:
            self._move.events.append(event)
        else:
            self.log = self.log.plus(event)

    def transfer(self, moved: Transfer) -> None:
        is_deck = len(moved.cards) == len(self.set_of)
        is_named = self._can_name(moved)
        known = self._take(moved, is_named and not is_deck)[1]
        for source in moved.sources:
            if self.sight[source.zone] == TOP and source.zone != moved.target:
                self.see(mask_of(source.left[:1]))
        self._land(moved, known)
        if is_named and is_deck:
            # All know its order now, but have been shown no card that they had not seen.
            self.identify(moved.mask)

    def swap(self, one: Transfer, other: Transfer) -> None:
        """Each lands where the other was taken from, which the seat may not be able to tell."""
        taken = [self._take(each, self._can_name(each)) for each in (one, other)]
        for each, (_, known), (sees_place, _) in zip((one, other), taken, taken[::-1], strict=True):
            self._land(each._replace(is_sorted=each.is_sorted or not sees_place), known)

    def _can_name(self, moved: Transfer) -> bool:
        return moved.named_by is not None and not moved.named_by & self.hidden

    def _take(self, moved: Transfer, is_named: bool) -> tuple[bool, int]:
        """Gives whether the seat can tell which places the cards left, and those that it knows."""
        sees_places = True
        for zone, taken, left, was_top in () if moved.by_place else moved.sources:
            sight = self.sight[zone]
            if sight == ALL or (sight == TOP and taken == (was_top,)):
                continue
            if not is_named or mask_of(taken) & self.hidden:
                self.mix(taken + left)
                sees_places = False
        known = moved.mask if is_named and not moved.by_place else moved.mask & ~self.hidden
        if len(moved.cards) == len(self.set_of):
            known &= self.seen
        elif known:
            self.see(known)
        if not sees_places and not is_named:
            self.mix(moved.cards)
        if moved.clues:
            self.learn(moved.clues)
        return sees_places, known

    def _land(self, moved: Transfer, known: int) -> None:
        if self.sight[moved.target] == ALL:
            known = moved.mask
            self.see(known)
        else:
            self.look(moved.target, moved.landed)
            known |= moved.mask & ~self.hidden & self.seen
            if moved.is_sorted:
                self._hide_order(moved.landed)
                self.look(moved.target, moved.landed)
        self._told |= known
        if moved.cards:
            seen = moved.cards if known == moved.mask else _as_seen(moved.cards, known)
            self.tell(events.CardsWent(seen, moved.source_zones, moved.target))

    def shuffle(self, zone: int, cards: tuple[int, ...]) -> None:
        self.mix(cards)
        if self.trail is not None:
            self.trail.append(("shuffled", cards))
        if len(cards) == len(self.set_of):
            self.seen = 0
        self.look(zone, cards)
        self.tell(events.Shuffled(zone))

    def show(
        self, zone: int, cards: tuple[int, ...], sorted_zone: tuple[int, ...], sees: bool
    ) -> None:
        """`sorted_zone` is the whole zone if it is kept sorted, and otherwise empty."""
        sees = sees or self.sight[zone] == ALL
        if sees:
            self._hide_order(sorted_zone)
            self.see(mask_of(cards))
            self._hide_order(sorted_zone)
            if self._move:
                self._told |= self._move.showable & mask_of(cards)
        self.tell(events.Shown(cards if sees else _as_seen(cards, 0), zone))

    def point_out(
        self, told: events.PointedOut, cards: tuple[int, ...], sorted_zone: tuple[int, ...]
    ) -> None:
        group, deck = mask_of(cards), (1 << len(self.set_of)) - 1
        self.learn((all_of(group & told.mask, told.mask), all_of(group & ~told.mask, ~told.mask)))
        self.pointed = self.pointed | {
            card: self.pointed.get(card, deck)
            & (told.mask if told.mask >> card & 1 else ~told.mask)
            for card in cards
            if self.set_of[card] != EXACT
        }
        self._hide_order(sorted_zone)
        self.tell(told)

    def _censored(self, source: p.Value, type: t.Type, value: Any) -> Any:
        """Hides each card that the seat has not seen. The checker should have refused the line."""
        if type.kind == "list":
            return [self._censored(source, type.element, item) for item in value]
        if type != t.CARD or value is None or self.seen >> value & 1 or self.set_of[value] == EXACT:
            return value
        if source.span not in self.leaks:
            self.leaks += (source.span,)
        return events.HIDDEN

    def hear(self, text: p.Text, values: list[Any], are_named: list[bool]) -> None:
        heard = tuple(
            value if is_named else self._censored(hole, hole.type, value)
            for hole, value, is_named in zip(text.values, values, are_named, strict=True)
        )
        self.tell(events.Said(text, heard))

    def note(self, track: int, type: t.Type, value: Any, source: p.Value | None) -> None:
        """A track holds this value. With a `source`, it may name cards that are not to be told."""
        seen = value if source is None else self._censored(source, type, value)
        if track in self.masked:
            self.masked = {other: was for other, was in self.masked.items() if other != track}
            self.unknown = {other: was for other, was in self.unknown.items() if other != track}
        if seen != value:
            seen = [card for card in seen if card != events.HIDDEN] if type.kind == "list" else None
            self.masked = self.masked | {track: seen}
        self.tell(events.Noted(track, seen))

    def note_secret(self, track: int, possible: tuple[Any, ...]) -> None:
        """A secret track has been set, to one of these."""
        self.masked, self.unknown = self.masked | {track: None}, self.unknown | {track: possible}
        self.tell(events.Noted(track, None, True))

    def begin_move(
        self, move: events.Moved, picked: int, told: int, showable: int, clues_if_told: Clues
    ) -> None:
        """Of the `picked` cards, the seat is `told` some, and the `showable` if they are shown."""
        self._move, self._told = _OpenMove(move, picked, showable, picked & self.hidden, []), told
        if self.clues_after_move:
            self.clues, self.clues_after_move = tidied(self.clues + self.clues_after_move), ()
        self._clues_if_told = clues_if_told and after_seeing(clues_if_told, ~self.hidden)

    def end_move(self) -> None:
        if not self._move:
            return
        (move, picked, _, unknown, during), self._move = self._move, None
        known = self._told | unknown & ~self.hidden
        heard = _as_heard(move, known) if picked & ~known else move
        if self._clues_if_told and heard == move:
            self.clues = tidied(self.clues + self._clues_if_told)
        self._clues_if_told = ()
        for event in (heard, *during):
            self.log = self.log.plus(event)


def _as_heard(move: events.Moved, known: int) -> events.Moved:
    values = []
    for kind, value in zip(move.kinds, move.values, strict=True):
        if value is not None and kind == "cards":
            value = _as_seen(value, known)
        elif value is not None and kind == "card" and not known >> value & 1:
            value = None
        values.append(value)
    return events.Moved(*move[:3], tuple(values))


def _as_seen(cards: Sequence[int], known: int) -> events.Seen:
    """Unless all are known, the order would tell which places the known ones were in."""
    some = cards_in(known & mask_of(cards))
    if len(some) == len(cards):
        return tuple(cards)
    return (*some, *[None] * (len(cards) - len(some)))
