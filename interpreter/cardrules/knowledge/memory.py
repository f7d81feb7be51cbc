"""What one seat knows. Everything that a seat is ever told comes from here.

The seat follows each card about the table as a piece of cardboard. It knows either which card that
is, or a set of cards that it could be. Sets are bit masks. Say that a rival holds x and y:

    at first                                x, y: any of the stock's set S
    they take the K♠ from the discards      x, y: S; K♠ known
    they sort it into their hand            x, y, K♠: each any of S + K♠
    they discard y, the 4♦                  x, K♠: each any of S + K♠ - 4♦; 4♦ known

The K♠ is in no other set, so the seat knows that it is still in that hand. What the seat has worked
out beyond this is kept apart, as `clues`, since it narrows samples but is no part of a view.

It keeps all this by the true cards, and tells it under the seat's own `names` for alike copies.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any, Literal, NamedTuple, Self

from cardrules.base.chain import EMPTY
from cardrules.base.masks import cards_in, mask_of
from cardrules.facts.openness.sources import holds_cards
from cardrules.ir import types as t
from cardrules.knowledge import events
from cardrules.knowledge.clues import Clues, after_mixing, after_seeing, all_of, tidied
from cardrules.knowledge.copies import Names, renamed
from cardrules.knowledge.working_out import items_of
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
    # Whether seeing them tells what the move picked.
    shows_picks: bool
    # Whether the rules name them outright, so that alike copies come in their true order.
    are_from_deck: bool
    # What follows from the way that the cards were chosen.
    clues: Clues
    target: int
    landed: tuple[int, ...]
    is_sorted: bool


class _OpenMove(NamedTuple):
    """A move is told only at its end, when it is known which of its cards the seat got to see."""

    move: events.Moved
    # The mask of its cards, and the seat's name for each that it has been told.
    picked: int
    told: dict[int, int]
    events: list[events.Event]


class Memory:
    def __init__(self, sight: list[int], tracks: Container[int], cards: int, names: Names) -> None:
        self.sight, self.tracks_in_sight, self.names = sight, tracks, names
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
        # The cards that each track holds, with the name of each that the seat has lost track of.
        self.in_tracks: dict[int, dict[int, int | None]] = {}
        self.log: events.Log = EMPTY
        # Kept only where samples may need to be replayed, and begun afresh at each move.
        self.trail: Trail | None = None
        self._move: _OpenMove | None = None

    def copy(self) -> Self:
        """All else that it holds is replaced rather than changed, or begun afresh at a move."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {"set_of": self.set_of[:]}
        return twin

    def see(self, cards: Sequence[int]) -> None:
        """The cards come in an order that the seat can see."""
        mask = mask_of(cards)
        if mask & self.hidden and self.names.copies:
            unnamed = self.hidden
            for card in (card for card in cards if self.hidden >> card & 1):
                self._name_copy(card, self.names.copies[card] & unnamed)
                unnamed &= ~(1 << card)
        self.identify(mask)
        self.seen |= mask

    def _name_copy(self, card: int, alike: int) -> None:
        """A card that turns up could be any of its copies, so it is taken for the best known one.

        Say that a rival is known to hold a Guard, and then plays one. It must make no difference
        which Guard that was, or the seat would learn whether they held two.
        """
        alike &= self.sets[self.set_of[card]]
        if alike == 1 << card:
            return
        masks, name = self.sets.values(), self.names.of
        best = min(
            cards_in(alike),
            key=lambda x: (sum(mask >> x & 1 for mask in masks), not self.seen >> x & 1, name(x)),
        )
        self.names = self.names.having({card: name(best), best: name(card)})
        if (self.seen >> card ^ self.seen >> best) & 1:
            self.seen ^= 1 << card | 1 << best
        # Any of the others may be where the best known one was.
        self.sets = {
            number: mask | alike if mask >> best & 1 else mask | (mask >> card & 1) << best
            for number, mask in self.sets.items()
        }
        self.clues, self.clues_after_move, self._clues_if_told = (
            tuple(x._replace(mask=x.mask | alike) if x.mask & alike else x for x in clues)
            for clues in (self.clues, self.clues_after_move, self._clues_if_told)
        )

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
        if self.in_tracks and mask:
            self._fix_names(mask)
        self.hidden |= mask
        for number in numbers - {EXACT}:
            mask |= self.sets[number]
        self.last_set += 1
        for card in cards:
            set_of[card] = self.last_set
        live = set(set_of)
        self.sets = {number: mask for number, mask in self.sets.items() if number in live}
        self.sets[self.last_set] = mask

    def _fix_names(self, lost: int) -> None:
        """A track goes on naming these as it does now, whichever copies turn up later."""
        self.in_tracks = {
            track: {
                card: self.names.of(card) if name is None and lost >> card & 1 else name
                for card, name in cards.items()
            }
            for track, cards in self.in_tracks.items()
        }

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
            self.see(cards if sight == ALL else cards[:1])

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

    def move_cards(self, transfers: Sequence[Transfer]) -> None:
        """One move of cards, or the two of a swap."""
        if len(transfers) == 1:
            self.transfer(transfers[0])
        else:
            self._swap(*transfers)

    def transfer(self, moved: Transfer) -> None:
        is_deck = len(moved.cards) == len(self.set_of)
        is_named = self._can_name(moved)
        if is_named and is_deck:
            # All know its order now, but have been shown no card that they had not seen.
            seen, self.names = self.names.of_mask(self.seen), self.names.in_order(moved.landed)
            self.seen = mask_of([card for card in moved.cards if seen >> self.names.of(card) & 1])
        known = self._take(moved, is_named and not is_deck)[1]
        for source in moved.sources:
            if self.sight[source.zone] == TOP and source.zone != moved.target:
                self.see(source.left[:1])
        if is_named and is_deck:
            self.identify(moved.mask)
        self._land(moved, known)

    def _swap(self, one: Transfer, other: Transfer) -> None:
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
            self.see([card for card in moved.cards if known >> card & 1])
            if moved.are_from_deck:
                self.names = self.names.in_order(moved.cards)
        if not sees_places and not is_named:
            self.mix(moved.cards)
        if moved.clues:
            self.learn(moved.clues)
        return sees_places, known

    def _land(self, moved: Transfer, known: int) -> None:
        is_in_sight = self.sight[moved.target] == ALL
        if is_in_sight:
            known = moved.mask
            self.see(moved.cards)
        else:
            self.look(moved.target, moved.landed)
            # When the whole deck is gathered up, it is enough to tell what was in sight.
            if len(moved.cards) < len(self.set_of):
                known |= moved.mask & ~self.hidden & self.seen
        if moved.cards:
            self._tell_picks(moved.cards, known if moved.shows_picks else 0)
            seen = self._as_seen(moved.cards, known)
            self.tell(events.CardsWent(seen, moved.source_zones, moved.target))
        if moved.is_sorted and not is_in_sight:
            self._hide_order(moved.landed)
            self.look(moved.target, moved.landed)
        self.look_again(moved)

    def look_again(self, moved: Transfer) -> None:
        """A sorted zone keeps alike copies in their true order, which their names must not tell."""
        if moved.is_sorted and self.names.copies and not mask_of(moved.landed) & self.hidden:
            self.names = self.names.in_order(moved.landed)

    def _as_seen(self, cards: Sequence[int], known: int) -> events.Seen:
        """Unless all are known, the order would tell which places the known ones were in."""
        if not self.names.changed and not mask_of(cards) & ~known:
            return tuple(cards)
        return _in_part([self.names.of(card) for card in cards if known >> card & 1], len(cards))

    def _tell_picks(self, cards: Iterable[int], known: int) -> None:
        if self._move and (known := known & self._move.picked):
            told = {card: self.names.of(card) for card in cards if known >> card & 1}
            self._move = self._move._replace(told=told | self._move.told)

    def shuffle(self, zone: int, cards: tuple[int, ...]) -> None:
        self.mix(cards)
        if self.trail is not None:
            self.trail.append(("shuffled", cards))
        if len(cards) == len(self.set_of):
            self.seen = 0
        self.look(zone, cards)
        self.tell(events.Shuffled(zone))

    def show(
        self, zone: int, cards: tuple[int, ...], sorted_zone: tuple[int, ...], shows_picks: bool
    ) -> None:
        """`sorted_zone` is the whole zone if it is kept sorted, and otherwise empty."""
        self._hide_order(sorted_zone)
        self.see(cards)
        self._tell_picks(cards, -1 if shows_picks else 0)
        self.tell(events.Shown(self._as_seen(cards, -1), zone))
        self._hide_order(sorted_zone)
        if not mask_of(sorted_zone) & self.hidden:
            self.names = self.names.in_order(sorted_zone)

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

    def named(self, type: t.Type, value: Any) -> Any:
        """A value that the seat is told. A copy that it has never seen could be any of them."""
        if not self.names.copies:
            return value
        cards = (
            [card for card in items_of(value) if isinstance(card, int)] if holds_cards(type) else []
        )
        return renamed(type, value, {card: self._name_of(card) for card in cards if card >= 0})

    def _name_of(self, card: int) -> int:
        is_known = self.seen >> card & 1 or not self.hidden >> card & 1
        return self.names.of(card) if is_known else cards_in(self.names.copies[card])[0]

    def names_in(self, track: int) -> dict[int, int]:
        cards = self.in_tracks[track].items()
        return {card: self.names.of(card) if name is None else name for card, name in cards}

    def note(self, track: int, type: t.Type, value: Any, is_whole: bool = True) -> Any:
        """A track holds this value, or more than this. Gives it as the seat would tell it."""
        if track in self.masked:
            self.masked = {other: was for other, was in self.masked.items() if other != track}
            self.unknown = {other: was for other, was in self.unknown.items() if other != track}
        told = self.named(type, value)
        if not is_whole:
            self.masked = self.masked | {track: told}
        if self.names.copies and holds_cards(type):
            cards = (card for card in items_of(value) if card is not None)
            names = {x: self._name_of(x) if self.hidden >> x & 1 else None for x in cards}
            self.in_tracks = self.in_tracks | {track: names}
        return told

    def note_secret(self, track: int, possible: tuple[Any, ...]) -> None:
        """A secret track has been set, to one of these."""
        self.masked, self.unknown = self.masked | {track: None}, self.unknown | {track: possible}
        self.tell(events.Noted(track, None, True))

    def begin_move(self, move: events.Moved, picked: int, told: int, clues_if_told: Clues) -> None:
        """Of the `picked` cards, the seat is `told` some now, and others if it sees them played."""
        names = {card: self.named(t.CARD, card) for card in cards_in(told)}
        self._move = _OpenMove(move, picked, names, [])
        if self.clues_after_move:
            self.clues, self.clues_after_move = tidied(self.clues + self.clues_after_move), ()
        self._clues_if_told = clues_if_told and after_seeing(clues_if_told, ~self.hidden)

    def end_move(self) -> None:
        if not self._move:
            return
        (move, picked, told, during), self._move = self._move, None
        is_whole = len(told) == picked.bit_count()
        if self._clues_if_told and is_whole:
            self.clues = tidied(self.clues + self._clues_if_told)
        self._clues_if_told = ()
        for event in (
            move if is_whole and not self.names.copies else _as_heard(move, told),
            *during,
        ):
            self.log = self.log.plus(event)


def _as_heard(move: events.Moved, told: dict[int, int]) -> events.Moved:
    values = []
    for kind, value in zip(move.kinds, move.values, strict=True):
        if value is not None and kind == "cards":
            value = _in_part([told[card] for card in value if card in told], len(value))
        elif value is not None and kind == "card":
            value = told.get(value)
        values.append(value)
    return move._replace(values=tuple(values))


def _in_part(known: list[int], count: int) -> events.Seen:
    return tuple(known) if len(known) == count else (*sorted(known), *[None] * (count - len(known)))
