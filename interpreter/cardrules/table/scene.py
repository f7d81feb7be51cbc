"""What lies on the table, as one seat sees it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from itertools import takewhile
from types import MappingProxyType
from typing import NamedTuple

from cardrules.base.tree import walk
from cardrules.check.turn_order import DIRECTION, MISSES
from cardrules.compiler.queries import evaluate
from cardrules.engine.marks import Mark
from cardrules.engine.state import State
from cardrules.facts.looks import looks
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.knowledge import events
from cardrules.melds.solver import TooManyMelds
from cardrules.runtime.layout import ALL, NONE, TOP, Layout, Place
from cardrules.table.marks import marks_of
from cardrules.table.readings import Readings, gains, members_of
from cardrules.table.viewpoints import Moment, Viewpoint
from cardrules.wording.narration import Narrator

# The most cards that are spread out on a pile, when they have been turned onto it together.
FANNED = 3
# In place of the value of another player's secret track.
_UNKNOWN = object()


class Pile(NamedTuple):
    label: str
    # The cards whose faces show, melds apart, and how many more lie face down.
    faces: list[int]
    backs: int = 0
    melds: tuple[list[int], ...] = ()
    # What the cards in no meld add up to, in words.
    note: str = ""
    is_public: bool = False
    # Its place in a row of zones, from 1.
    position: int | None = None
    # For a whole row of zones with at most one card in each: the places, in order.
    row: tuple[Pile, ...] = ()
    # Its number in the layout's zones.
    zone: int = 0
    # Every card, top first, with None for one that lies face down.
    cards: Sequence[int | None] = ()
    # Whether it is held: some players see all of it, and the rest none.
    is_hand: bool = False
    # If anything has been pointed out: for each of `cards`, that in words.
    facts: Sequence[str] = ()
    # The rules' hint for drawing it: "pile", "row", "column" or "grid".
    shown_as: str | None = None
    # What play has changed on those of its cards that show, by card.
    marks: Mapping[int, list[Mark]] = MappingProxyType({})

    @property
    def seen(self) -> list[int]:
        return [*(card for meld in self.melds for card in meld), *self.faces]

    @property
    def size(self) -> int:
        return len(self.seen) + self.backs

    @property
    def name(self) -> str:
        return self.label if self.position is None else f"{self.label} {self.position}"


class Track(NamedTuple):
    """A track, or a define that the rules always show."""

    label: str
    text: str
    name: str
    # Its place in a row, from 1.
    position: int | None = None


class Area(NamedTuple):
    """What belongs to one player or team. The middle of the table has no name and no seats."""

    name: str
    seats: tuple[int, ...]
    tracks: list[Track]
    # One for each zone, even if it is empty.
    piles: list[Pile]


class Scene(NamedTuple):
    others: list[Area]
    middle: Area
    own: Area | None
    statuses: list[str]
    # The category being played in, to pick out on the cards.
    category: str | None = None
    # For the player to move: by action, what to do for it, and the words for its button.
    prompts: Mapping[str, str] = MappingProxyType({})
    buttons: Mapping[str, str] = MappingProxyType({})

    @property
    def areas(self) -> list[Area]:
        return [*self.others, self.middle, *filter(None, [self.own])]


class Scenes:
    """One viewer's scenes of one match, as it goes on. Each redoes only what has changed."""

    def __init__(self, narrator: Narrator) -> None:
        code = narrator.code
        self._narrator, self._wild, self._looks = narrator, fixed_wild(code), looks(code.program)
        self._tracks = [
            (track, place, owners_of(place, narrator))
            for track, place in enumerate(code.tracks.places, code.tracks.first)
            if not narrator.is_unlabelled(place.name)
        ]
        self._zones = [(owners_of(place, narrator), _is_hand(place)) for place in code.zones.places]
        owners = [(), *((seat,) for seat in code.everyone)]
        owners += [*(seats for *_, seats in self._tracks), *(seats for seats, _ in self._zones)]
        owners += [members_of(team, code) for team in code.team_of]
        self._names = {seats: narrator.value(t.PLAYERS, seats) if seats else "" for seats in owners}
        # Each track's value when it was last drawn, and how it was drawn, if at all.
        self._last: dict[int, tuple[object, Track | None]] = {}
        self._piles: dict[int, Pile] = {}
        self._piles_wild = self._wild
        # The cards that were shown where they lie and have not moved, each with its event's number.
        self._shown: dict[int | None, int] = {}
        # For a pile whose top alone is seen, the cards that were last turned onto it in one move.
        self._turned: dict[int, list[int | None]] = {}
        self._events_read = 0

    def now(self, eyes: Viewpoint, decision: State | None = None, since: int = 0) -> Scene:
        """`decision` is given for the player to move. Only its seat and its actions are read.

        For that player, a fault in a status raises `RulesError`. Cards that were shown in a pile
        before the event `since`, as in a result that has been read, are face down again.
        """
        narrator, known = self._narrator, eyes.belief.now
        readings = Readings(eyes, decision)
        statuses = readings.statuses()
        areas = {seats: Area(name, seats, [], []) for seats, name in self._names.items()}
        holes = (hole for text, _ in statuses for hole in text.values)
        said = {hole.name for hole in holes if isinstance(hole, p.Track)}
        if not (category := readings.category()):
            # Last round's category would be taken for this round's.
            said.update(self._looks.highlighted)
        for track, place, seats in self._tracks:
            value = _UNKNOWN if track in known.unknown else known.values[track]
            last = self._last.get(track)
            if last is None or last[0] != value:
                last = self._last[track] = copy(value), self._track(place, value)
            if last[1] and (seats or place.name not in said or place.name in self._looks.pinned):
                areas[seats].tracks.append(last[1])
        for name, seats, position, type, value in readings.numbers():
            label, text = narrator.label(name), narrator.value(type, value)
            areas[seats].tracks.append(Track(label, text, name, position))
        wild = readings.wild() if self._wild is None else self._wild
        for (seats, _), pile in zip(self._zones, self._piles_now(eyes, wild, since), strict=True):
            if not narrator.code.zones[pile.zone].slot.is_internal:
                areas[seats].piles.append(pile)
        middle, own = areas.pop(()), None if eyes.seat is None else areas.pop((eyes.seat,))
        prompts, buttons = (
            {action: narrator.text(*words) for action, words in readings.for_actions(kind).items()}
            for kind in ("prompt", "button")
        )
        texts = [narrator.text(*each) for each in statuses]
        return Scene(list(areas.values()), middle, own, texts, category, prompts, buttons)

    def _track(self, place: Place, value: object) -> Track | None:
        narrator, is_pinned = self._narrator, place.name in self._looks.pinned
        if value is _UNKNOWN:
            text = "?"
        elif not (_is_telling(place, value) or (is_pinned and value is not None)):
            return None
        elif place.name == DIRECTION:
            text = narrator.gettext("reversed")
        else:
            text = narrator.value(place.slot.type, value)
        position = None if place.position is None else place.position + 1
        return Track(narrator.place(place._replace(owner=None)), text, place.name, position)

    def at_result(self, moment: Moment) -> Scene:
        """Its numbers agree with its words: it counts what is won, and nothing left over."""
        won = {(now.name, now.seats): self._narrator.number(now.value) for _, now in gains(moment)}

        def plain(area: Area) -> Area:
            piles = [x._replace(note="") if x.note else x for x in area.piles]
            tracks = [x._replace(text=won.get((x.name, area.seats), x.text)) for x in area.tracks]
            return area._replace(piles=piles, tracks=tracks)

        scene = self.now(moment.eyes, since=moment.start)
        others, own = list(map(plain, scene.others)), scene.own and plain(scene.own)
        return scene._replace(others=others, middle=plain(scene.middle), own=own)

    def _piles_now(self, eyes: Viewpoint, wild: int, since: int) -> Iterator[Pile]:
        """Cards that the viewer only remembers lie face down in a pile, and face up in a hand."""
        belief, marks = eyes.belief, marks_of(eyes.belief)
        shown = {card for card, at in self._shown_cards(eyes).items() if at >= since}
        if wild != self._piles_wild:
            self._piles, self._piles_wild = {}, wild
        for zone, (_, is_hand) in enumerate(self._zones):
            sight, cards = eyes.sight[zone], belief.zones[zone]
            if cards and sight != ALL and not is_hand:
                turned = takewhile(self._turned.get(zone, []).__contains__, cards[:FANNED])
                top = ([*turned] or cards[:1]) if sight == TOP else []
                cards = top + [card if card in shown else None for card in cards[len(top) :]]
            pile = self._piles.get(zone)
            if pile is None or pile.cards != cards:
                pile = self._piles[zone] = pile_of(zone, cards, self._narrator, wild)
            if pile.note and belief.now.outcome is not None:
                # The last words may have counted it otherwise.
                pile = pile._replace(note="")
            if belief.now.pointed and any(facts := belief.facts(zone)):
                pile = pile._replace(facts=list(map(self._narrator.facts, facts)))
            if marks and (own := {card: marks[card] for card in pile.seen if card in marks}):
                pile = pile._replace(marks=own)
            yield pile

    def _shown_cards(self, eyes: Viewpoint) -> dict[int | None, int]:
        if eyes.logged < self._events_read:
            self._shown, self._turned, self._events_read = {}, {}, 0
        last: events.Event | None = None
        for at, event in enumerate(eyes.events(self._events_read), self._events_read):
            if isinstance(event, events.Shown):
                self._shown.update(dict.fromkeys(event.cards, at))
            elif isinstance(event, events.CardsWent):
                for card in event.cards if self._shown else ():
                    self._shown.pop(card, None)
                if eyes.sight[event.target] == TOP:
                    is_turned = all(eyes.sight[zone] == NONE for zone in event.sources)
                    goes_on = isinstance(last, events.CardsWent) and last[1:] == event[1:]
                    earlier = self._turned.get(event.target, []) if goes_on else []
                    is_one = is_turned and len(event.cards) == 1
                    self._turned[event.target] = [*earlier[-FANNED:], *event.cards] * is_one
            last = event
        self._events_read = eyes.logged
        return self._shown


def _is_telling(track: Place, value: object) -> bool:
    """A player's score is worth showing at 0. The table's counters, and rows of them, are not."""
    if track.name in (DIRECTION, MISSES):
        return value != (1 if track.name == DIRECTION else 0)
    if track.slot.type == t.NUMBER and value == 0:
        return track.owner is not None and track.position is None
    return not (value is None or value is False or value == [])


def owners_of(place: Place, narrator: Narrator) -> tuple[int, ...]:
    if place.owner is None:
        return ()
    if place.slot.owner == "player":
        return (place.owner,)
    return members_of(place.owner, narrator.code)


def pile_of(zone: int, cards: Sequence[int | None], narrator: Narrator, wild: int | None) -> Pile:
    """`wild` is the mask of the wild cards. If that is not known, no melds are picked out."""
    code, faces = narrator.code, [card for card in cards if card is not None]
    place = code.zones[zone]
    part = place.slot
    pile = Pile(
        narrator.label(place.name),
        faces,
        len(cards) - len(faces),
        is_public=part.visibility.audience == "all",
        position=None if place.position is None else place.position + 1,
        zone=zone,
        cards=cards,
        is_hand=_is_hand(place),
        shown_as=part.shown_as,
    )
    if part.grouped_by is None or pile.backs or not faces or wild is None:
        return pile
    solver = code.solver(part.grouped_by)
    try:
        melds = tuple(solver.arrangements(faces, wild)[0])
        note = f"{_leftover_label(narrator)} {narrator.number(solver.leftover(faces, wild))}"
    except TooManyMelds:
        return pile
    loose = [card for card in faces if not any(card in meld for meld in melds)]
    return pile._replace(faces=loose, melds=melds, note=note)


def fixed_wild(code: Layout) -> int | None:
    """The mask of the cards that melds take as wild, or None if play can change it."""
    wild = code.program.wild
    if wild is None:
        return 0
    if any(
        isinstance(node, p.Place) or (isinstance(node, p.Use) and "table" in node.routine.needs)
        for node in walk(wild)
    ):
        return None
    return sum(1 << card for card in evaluate(code, wild))


def stacks_of(cards: Sequence[int], kinds: Sequence[int]) -> dict[int, int]:
    """Alike copies as one: the first of each kind, and how many there are."""
    first: dict[int, int] = {}
    return dict(Counter(first.setdefault(kinds[card], card) for card in cards))


def card_words(pile: Pile, name: Callable[[int], str]) -> list[str]:
    """Each meld in brackets, and then each other card that shows."""
    melds = [f"[{' '.join(map(name, meld))}]" for meld in pile.melds]
    return [*melds, *map(name, pile.faces)]


def _leftover_label(narrator: Narrator) -> str:
    """The rules' own word for it, if they define one."""
    for routine in narrator.code.program.routines:
        if isinstance(routine.value, p.Operation) and routine.value.name == "leftover":
            return narrator.label(routine.name)
    return narrator.gettext("left over")


def _is_hand(place: Place) -> bool:
    audience, top_only = place.slot.visibility
    return audience in ("owner", "team", "others") and not top_only
