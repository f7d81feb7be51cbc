"""Tells what happened: the events worth hearing, in words, and the cards that they speak of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import Any

from cardrules.base.tree import walk
from cardrules.facts.looks import looks
from cardrules.facts.taps import taps
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.knowledge import events
from cardrules.knowledge.events import Event
from cardrules.runtime.layout import ALL, NONE
from cardrules.runtime.watcher import UNTOLD
from cardrules.table.menu import cards_picked
from cardrules.table.scene import Pile, fixed_wild, owners_of, pile_of
from cardrules.table.viewpoints import Viewpoint
from cardrules.wording.narration import Narrator


class Teller:
    def __init__(self, narrator: Narrator) -> None:
        self._narrator, self._code = narrator, narrator.code
        program = narrator.code.program
        self._speaks = any(_does(routine, p.Say) for routine in program.routines)
        # The events last told, with their lines. The next viewer has mostly seen just the same.
        self._last: tuple[list[Event], list[str]] = [], []

    def lines(self, eyes: Viewpoint, since: int = 0) -> list[str]:
        happened = eyes.events(since)
        is_private = any(
            isinstance(x, events.CardsWent) and self._receivers(x, eyes) for x in happened
        )
        if not is_private and happened == self._last[0]:
            return self._last[1][:]
        lines = [line for turn in _turns(happened) for line in self._turn(turn, eyes)]
        self._last = self._last if is_private else (happened, lines[:])
        return lines

    def move_line(self, move: events.Moved, rest: list[Event]) -> str:
        """The line for a move, with any card that the viewer saw it take in what followed."""
        return self._move(move, list(takewhile(lambda x: not isinstance(x, events.Moved), rest)))[0]

    def _turn(self, turn: list[Event], eyes: Viewpoint) -> Iterator[str]:
        """One move, and all that follows from it."""
        opened: list[Event] = []
        if isinstance(move := turn[0], events.Moved):
            told, opened, turn = self._move(move, turn[1:])
            yield from [] if move.manner == "silent" else [told]
        for run in _deals(_merged(turn)):
            spoken = {card for event in opened + run for card in _cards_said(event)}
            yield from filter(None, (self._line(event, eyes, spoken) for event in run))
            opened = []

    def _move(self, move: events.Moved, rest: list[Event]) -> tuple[str, list[Event], list[Event]]:
        """Its line, the events that the line tells, and those that it leaves untold."""
        line = self._narrator.event(move)
        named = _cards_picked(move)
        # Cards that are turned one at a time are told together.
        rest = rest if named else _merged(rest)
        at = next((n for n, event in enumerate(rest) if not isinstance(event, events.Noted)), 0)
        went = rest[at] if rest and moves_cards(self._code.program, move.action) else None
        if not isinstance(went, events.CardsWent):
            return line, [move], rest
        if named and Counter(went.cards) != Counter(named):
            return line, [move], rest
        if not named and _known(went.cards):
            line += f" ({self._narrator.cards(went.cards)})"
        return line, [move, went], rest[:at] + rest[at + 1 :]

    def _turned_up(self, went: events.CardsWent) -> list[int]:
        is_turned = self._is_open(went.target) and not all(map(self._is_open, went.sources))
        return _known(went.cards) if is_turned else []

    def _is_internal(self, zone: int) -> bool:
        places = self._code.zones.places
        return zone < len(places) and places[zone].slot.is_internal

    def _is_open(self, zone: int) -> bool:
        places = self._code.zones.places
        return zone < len(places) and places[zone].slot.visibility.audience == "all"

    def _line(self, event: Event, eyes: Viewpoint, spoken: set[int]) -> str | None:
        narrator = self._narrator
        match event:
            case events.CardsWent(_, sources, target) if any(
                map(self._is_internal, (*sources, target))
            ):
                return None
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
            case events.CardsWent() if self._speaks and set(self._turned_up(event)) <= spoken:
                return None
        return narrator.event(event)

    def _receivers(self, went: events.CardsWent, eyes: Viewpoint) -> tuple[int, ...]:
        """Those who get new cards, if the one who is looking sees them in private."""
        if eyes.sight[went.target] != ALL or self._is_open(went.target):
            return ()
        owners = owners_of(self._code.zones[went.target], self._narrator)
        givers = {owners_of(self._code.zones[zone], self._narrator) for zone in went.sources}
        is_own = eyes.seat in owners or (eyes.seat is None and NONE not in eyes.sight)
        return owners if is_own and givers != {owners} else ()


def why_it_ended(outcome: str, eyes: Viewpoint, narrator: Narrator) -> str:
    """What the ending itself said; or else its rule, or its name."""
    endings = (
        x for x in narrator.code.program.routines if x.kind == "ending" and x.name == outcome
    )
    own = {id(x.text) for each in endings for x in walk(*each.body) if isinstance(x, p.Say)}
    last = takewhile(lambda event: not isinstance(event, events.Moved), reversed(eyes.log))
    said = [narrator.event(x) for x in last if isinstance(x, events.Said) and id(x.text) in own]
    return " ".join(said[::-1]) or narrator.about(outcome) or narrator.label(outcome).capitalize()


def moves_cards(program: p.Program, action: str) -> bool:
    """Whether the action's own lines do."""
    return action in program.actions and taps(program)[program.actions[action]].moves_cards


def speaks_for_itself(program: p.Program, action: str) -> bool:
    """Whether it lays a card where it faces the others', for all to see."""
    laid = taps(program)[program.actions[action]].destinations if action in program.actions else ()
    return any(name in laid for name in looks(program).facing)


def shown_piles(happened: Sequence[Event], narrator: Narrator) -> list[Pile]:
    """The cards that were shown where they lie, by zone, each under its owner's name."""
    shown: dict[int, dict[int, None]] = {}
    for event in happened:
        if isinstance(event, events.Shown) and (cards := _known(event.cards)):
            shown.setdefault(event.zone, {}).update(dict.fromkeys(cards))
    piles = []
    for zone, faces in shown.items():
        pile = pile_of(zone, list(faces), narrator, fixed_wild(narrator.code))
        owners = owners_of(narrator.code.zones[zone], narrator)
        piles.append(pile._replace(label=narrator.value(t.PLAYERS, owners)) if owners else pile)
    return piles


def cards_spoken_of(event: Event, laid_out: set[int]) -> list[list[int]]:
    """If a sentence is the first to list some cards, those in its own groups.

    That is how a showdown's melds come to lie as the rules chose them. It adds to `laid_out`.
    """
    groups, singles = list[list[int]](), list[int]()
    holes = (
        zip(event.text.values, event.values, strict=True) if isinstance(event, events.Said) else ()
    )
    for hole, value in holes:
        if value is UNTOLD:
            continue
        if hole.type == t.CARD:
            singles.append(value)
        elif hole.type.kind == "list" and hole.type.element == t.CARD:
            groups.append(value)
        elif hole.type.kind == "list" and hole.type.element.kind == "list":
            groups += value if hole.type.element.element == t.CARD else []
    listed = {card for group in groups for card in group or ()}
    if listed <= laid_out or listed & {None, events.HIDDEN}:
        return []
    extra = [card for card in singles if card not in (*listed, None, events.HIDDEN)]
    laid_out |= {*listed, *extra}
    return [group for group in (*groups, extra) if group]


def _deals(happened: list[Event]) -> list[list[Event]]:
    """Cuts at each shuffle."""
    runs: list[list[Event]] = [[]]
    for event in happened:
        runs += [[]] if isinstance(event, events.Shuffled) else []
        runs[-1].append(event)
    return runs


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
    if value is UNTOLD:
        return []
    if type.kind == "list":
        return [card for item in value for card in _cards_in(type.element, item)]
    return [value] if type == t.CARD and value is not None else []
