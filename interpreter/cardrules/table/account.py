"""Tells what happened: the events worth hearing, in words, and the cards worth a look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from cardrules.base.tree import walk
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.knowledge import events
from cardrules.knowledge.events import Event
from cardrules.runtime.layout import ALL, NONE
from cardrules.table.menu import cards_picked
from cardrules.table.scene import Pile, fixed_wild, owners_of, pile_of
from cardrules.table.viewpoints import Viewpoint
from cardrules.wording.narration import Narrator

# The most events before a cursor that are read to find who played the cards of a trick.
_LOOK_BACK = 150
_LARGEST_TRICK = 16


class Passage(NamedTuple):
    lines: list[str]
    # If there are any, it is a moment to stop at: a duel, a showdown or a finished trick.
    turned: Sequence[Pile] = ()
    # What the lines tell of, as the viewer saw it.
    events: Sequence[Event] = ()


class Teller:
    def __init__(self, narrator: Narrator) -> None:
        self._narrator, self._code = narrator, narrator.code
        program = narrator.code.program
        self._speaks = any(_does(routine, p.Say) for routine in program.routines)
        self._movers = {each.name for each in program.routines if _does(each, p.Move)}

    def passages(self, eyes: Viewpoint, since: int = 0) -> list[Passage]:
        # Who played each card that lies face up, in the order of play.
        played: dict[int, int] = {}
        happened = eyes.events(since)
        for turn in _turns(self._lead_up(eyes, happened)):
            self._trick(turn, played)
        return [
            passage
            for turn in _turns(happened)
            for passage in self._turn(turn, eyes, self._trick(turn, played))
        ]

    def _lead_up(self, eyes: Viewpoint, happened: list[Event]) -> list[Event]:
        """The turns before these events, back to where any trick that they end may have begun."""
        wanted: set[int | None] = set()
        earlier: list[Event] = []
        for age, event in zip(range(len(happened) + _LOOK_BACK), reversed(eyes.log), strict=False):
            is_new = age < len(happened)
            if not (is_new or wanted or (earlier and not isinstance(earlier[-1], events.Moved))):
                break
            if isinstance(event, events.CardsWent):
                wanted.difference_update(event.cards)
                wanted.update(event.cards if is_new and self._could_be_a_trick(event) else ())
            if not is_new:
                earlier.append(event)
        return earlier[::-1]

    def _could_be_a_trick(self, event: Event) -> bool:
        return (
            isinstance(event, events.CardsWent)
            and 1 < len(event.cards) <= _LARGEST_TRICK
            and all(map(self._is_open, event.sources))
        )

    def _trick(self, turn: list[Event], played: dict[int, int]) -> list[Pile]:
        """Brings `played` up to date, and finds any trick that this turn sweeps off the table.

        A trick is cards that two or more players played face up, and that all leave together.
        Returns a pile for each player's cards, in the order of play.
        """
        move = turn[0] if isinstance(turn[0], events.Moved) else None
        picked, found = set(_cards_picked(move)) if move else set(), list[Pile]()
        for went in (event for event in turn if isinstance(event, events.CardsWent)):
            cards = _known(went.cards)
            swept = [(card, seat) for card, seat in played.items() if card in cards]
            is_trick = len(swept) == len(went.cards) and self._could_be_a_trick(went)
            if is_trick and not found and len({seat for _, seat in swept}) > 1:
                for seat, run in groupby(swept, lambda pair: pair[1]):
                    faces, name = [card for card, _ in run], self._narrator.player(seat)
                    zone = self._zone_of(seat, went.sources)
                    found.append(Pile(name, faces, is_public=True, zone=zone, cards=faces))
            for card in cards:
                played.pop(card, None)
                if move and card in picked and self._is_open(went.target):
                    played[card] = move.seat
                picked.discard(card)
        is_told = not self._speaks or any(isinstance(event, events.Said) for event in turn)
        return found if is_told else []

    def _zone_of(self, seat: int, zones: Sequence[int]) -> int:
        owned = (
            zone for zone in zones if seat in owners_of(self._code.zones[zone], self._narrator)
        )
        return next(owned, zones[0])

    def lines(self, eyes: Viewpoint, since: int = 0) -> list[str]:
        return [line for passage in self.passages(eyes, since) for line in passage.lines]

    def _turn(self, turn: list[Event], eyes: Viewpoint, trick: list[Pile]) -> Iterator[Passage]:
        """One move, and all that follows from it."""
        opening, opened = [], list[Event]()
        if isinstance(move := turn[0], events.Moved):
            told, opened, turn = self._move(move, turn[1:])
            opening = [told]
        for run, turned in self._runs(_merged(turn)):
            spoken = {card for event in opened + run for card in _cards_said(event)}
            lines = [line for event in run if (line := self._line(event, eyes, spoken))]
            is_spoken_of = any(isinstance(event, events.Said) for event in run)
            is_news = not all(_was_in_sight(e, eyes) for e in run if self._turned_by(e)[1])
            is_moment = is_spoken_of and is_news and sum(map(len, turned.values())) > 1
            piles = [self._pile(zone, cards) for zone, cards in turned.items() if is_moment]
            piles, trick = piles or trick, []
            if opened or run:
                yield Passage(opening + lines, piles, opened + run)
            opening, opened = [], []

    def _move(self, move: events.Moved, rest: list[Event]) -> tuple[str, list[Event], list[Event]]:
        """Its line, the events that the line tells, and those that it leaves untold."""
        line = self._narrator.event(move)
        named = _cards_picked(move)
        # Cards that are turned one at a time are told together.
        rest = rest if named else _merged(rest)
        at = next((n for n, event in enumerate(rest) if not isinstance(event, events.Noted)), 0)
        went = rest[at] if rest and move.action in self._movers else None
        if not isinstance(went, events.CardsWent):
            return line, [move], rest
        if named and Counter(went.cards) != Counter(named):
            return line, [move], rest
        if not named and _known(went.cards):
            line += f" ({self._narrator.cards(went.cards)})"
        return line, [move, went], rest[:at] + rest[at + 1 :]

    def _runs(self, happened: list[Event]) -> Iterator[tuple[list[Event], dict[int, list[int]]]]:
        """Cuts at a shuffle, and where a zone has cards turned up in it for a second time."""
        run: list[Event] = []
        turned: dict[int, list[int]] = {}
        has_spoken = False
        for event in happened:
            zone, cards = self._turned_by(event)
            if isinstance(event, events.Shuffled) or (cards and has_spoken and zone in turned):
                yield run, turned
                run, turned, has_spoken = [], {}, False
            run.append(event)
            has_spoken |= bool(turned) and isinstance(event, events.Said)
            if cards:
                turned.setdefault(zone, []).extend(cards)
        yield run, turned

    def _turned_by(self, event: Event) -> tuple[int, list[int]]:
        if isinstance(event, events.Shown):
            return event.zone, _known(event.cards)
        if (
            isinstance(event, events.CardsWent)
            and self._is_open(event.target)
            and not all(map(self._is_open, event.sources))
        ):
            return event.target, _known(event.cards)
        return 0, []

    def _is_open(self, zone: int) -> bool:
        places = self._code.zones.places
        return zone < len(places) and places[zone].slot.visibility.audience == "all"

    def _pile(self, zone: int, cards: list[int]) -> Pile:
        narrator, place = self._narrator, self._code.zones[zone]
        # By now a wild rank may have moved on, with the next deal.
        pile = pile_of(zone, cards, narrator, fixed_wild(self._code))
        owners = owners_of(place, narrator)
        # What is left over is for the rules to say: they may take more away, or count otherwise.
        return pile._replace(
            label=narrator.value(t.PLAYERS, owners) if owners else pile.label, note=""
        )

    def _line(self, event: Event, eyes: Viewpoint, spoken: set[int]) -> str | None:
        narrator = self._narrator
        match event:
            case events.Noted(track, value):
                is_dull = value in (None, []) or narrator.is_unlabelled(
                    self._code.tracks[track].name
                )
                # A game that speaks tells its own scores, but not what a secret is, or was.
                is_public = self._code.tracks[track].slot.visibility.is_public
                is_told = self._speaks and (is_public or value == self._code.first_values[track])
                return None if is_told or is_dull else narrator.event(event)
            case events.Shown(cards) if set(_known(cards)) <= spoken:
                return None
            case events.Shuffled() if self._speaks:
                return None
            case events.CardsWent() if owners := self._receivers(event, eyes):
                order = self._code.order(self._code.zones[event.target].slot.type)
                got = sorted(_known(event.cards), key=order) if order else event.cards
                return narrator.gettext("For {players}: {cards}.").format(
                    players=narrator.value(t.PLAYERS, owners), cards=narrator.cards(got)
                )
            case events.CardsWent() if self._speaks and set(self._turned_by(event)[1]) <= spoken:
                return None
        return narrator.event(event)

    def _receivers(self, went: events.CardsWent, eyes: Viewpoint) -> tuple[int, ...]:
        """Those who get new cards, if the one who is looking sees them in private."""
        owners = owners_of(self._code.zones[went.target], self._narrator)
        givers = {owners_of(self._code.zones[zone], self._narrator) for zone in went.sources}
        is_private = eyes.sight[went.target] == ALL and not self._is_open(went.target)
        is_own = eyes.seat in owners or (eyes.seat is None and NONE not in eyes.sight)
        return owners if is_private and is_own and givers != {owners} else ()


def _was_in_sight(event: Event, eyes: Viewpoint) -> bool:
    """Whether a seat has only laid down cards from its own hand."""
    if not isinstance(event, events.CardsWent) or eyes.seat is None:
        return False
    return all(eyes.sight[zone] == ALL for zone in event.sources)


def _turns(happened: list[Event]) -> list[list[Event]]:
    """Cuts before each move."""
    turns: list[list[Event]] = []
    for event in happened:
        if isinstance(event, events.Moved) or not turns:
            turns.append([])
        turns[-1].append(event)
    return turns


def _cards_picked(move: events.Moved) -> list[int]:
    return cards_picked(move.kinds, move.values)


def without_repeats(lines: list[str]) -> list[str]:
    counted = [(line, len(list(same))) for line, same in groupby(lines)]
    return [line if times == 1 else f"{line} ×{times}" for line, times in counted]


def _merged(happened: list[Event]) -> list[Event]:
    """A deal goes round card by card, but is told hand by hand."""
    merged: list[Event] = []
    for sources, run in groupby(happened, lambda event: getattr(event, "sources", None)):
        packets: dict[int, events.Seen] = {}
        for event in run:
            if isinstance(event, events.CardsWent):
                packets[event.target] = packets.get(event.target, ()) + event.cards
            else:
                merged.append(event)
        merged += [events.CardsWent(cards, sources or (), to) for to, cards in packets.items()]
    return merged


def _does(routine: p.Routine, kind: type[p.Statement]) -> bool:
    return any(isinstance(line, kind) for line in walk(*routine.body))


def _known(cards: events.Seen) -> list[int]:
    return [card for card in cards if card is not None]


def _cards_said(event: Event) -> Iterator[int]:
    if isinstance(event, events.Moved):
        yield from _cards_picked(event)
    if isinstance(event, events.Said):
        for hole, value in zip(event.text.values, event.values, strict=True):
            yield from _cards_in(hole.type, value)


def _cards_in(type: t.Type, value: Any) -> list[int]:
    if type.kind == "list":
        return [card for item in value for card in _cards_in(type.element, item)]
    return [value] if type == t.CARD and value is not None else []
