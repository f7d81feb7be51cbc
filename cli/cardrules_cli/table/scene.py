"""What lies on the table, as one seat sees it."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from cardrules import Match
from cardrules.cards.deck import Deck
from cardrules.cards.melds import TooManyMelds
from cardrules.check import program as p
from cardrules.check import types as t
from cardrules.engine import events
from cardrules.engine.belief import Belief
from cardrules.engine.layout import ALL, TOP, Place
from cardrules.engine.match import state_of
from cardrules.engine.narration import Narrator
from cardrules.engine.watching import watcher_of
from cardrules.syntax import nodes
from cardrules_cli.table.faces import has_pips
from cardrules_cli.table.viewpoints import Viewpoint, viewpoint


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

    @property
    def seen(self) -> list[int]:
        return [*(card for meld in self.melds for card in meld), *self.faces]

    @property
    def size(self) -> int:
        return len(self.seen) + self.backs

    @property
    def name(self) -> str:
        return self.label if self.position is None else f"{self.label} {self.position}"


class Area(NamedTuple):
    """What belongs to one player or team. The middle of the table has no name."""

    name: str
    tracks: list[tuple[str, str]]
    piles: list[Pile]


class Scene(NamedTuple):
    others: list[Area]
    middle: Area
    own: Area | None
    statuses: list[str]


def scene_of(match: Match, seat: int | None, narrator: Narrator) -> Scene:
    """With no seat, every card is open."""
    code = narrator.code
    belief = watcher_of(state_of(match)).belief(code.players if seat is None else seat)
    eyes = viewpoint(match, seat)
    statuses = _statuses(match) if seat is not None and seat == match.to_move else []
    areas: dict[tuple[int, ...], Area]
    areas = {(player,): Area(narrator.player(player), [], []) for player in code.everyone}
    middle = Area("", [], [])

    def area_of(place: Place) -> Area:
        seats = owners_of(place, narrator)
        if seats and seats not in areas:
            areas[seats] = Area(narrator.value(t.PLAYERS, seats), [], [])
        return areas[seats] if seats else middle

    said = {hole.name for text, _ in statuses for hole in text.values if isinstance(hole, p.Track)}
    for place, value in zip(code.tracks.places, belief.now.values[1:], strict=False):
        is_said = place.owner is None and place.name in said
        if _is_telling(place, value) and not (is_said or narrator.is_working(place.name)):
            label = narrator.place(place._replace(owner=None))
            area_of(place).tracks.append((label, narrator.value(place.slot.type, value)))
    turned = _turned_up(eyes)
    piles = [
        (place, pile_of(zone, _faces(belief, zone, eyes.sight[zone], turned), len(cards), narrator))
        for zone, (place, cards) in enumerate(zip(code.zones.places, belief.zones, strict=False))
    ]
    for place, row in groupby(piles, lambda pair: pair[0]._replace(position=None)):
        if shown := _lined_up([pile for _, pile in row], code.deck):
            area_of(place).piles.extend(shown)
    own = None if seat is None else areas.pop((seat,))
    return Scene(list(areas.values()), middle, own, [narrator.text(*each) for each in statuses])


def _is_telling(track: Place, value: object) -> bool:
    """A player's score is worth showing at 0. The table's counters, and rows of them, are not."""
    if track.slot.type == t.NUMBER and value == 0:
        return track.owner is not None and track.position is None
    return not (value is None or value is False or value == [])


def _lined_up(piles: list[Pile], deck: Deck) -> list[Pile]:
    """A row of single cards keeps its empty places, so that each card stays over its number."""
    if len(piles) < 2 or max(pile.size for pile in piles) != 1 or not has_pips(deck):
        return [pile for pile in piles if pile.size]
    faces = [card for pile in piles for card in pile.seen]
    return [Pile(piles[0].label, faces, sum(pile.backs for pile in piles), row=tuple(piles))]


def category_in_play(match: Match) -> str | None:
    """What a track that the whole table shares says, if one holds a category."""
    state = state_of(match)
    shared = (
        value
        for place, value in zip(state.code.tracks.places, state.values[1:], strict=False)
        if place.slot.type == t.CATEGORY and place.owner is None
    )
    return next(shared, None)


def owners_of(place: Place, narrator: Narrator) -> tuple[int, ...]:
    if place.owner is None:
        return ()
    if place.slot.part.owner == "player":
        return (place.owner,)
    return tuple(seat for seat, team in enumerate(narrator.code.team_of) if team == place.owner)


def pile_of(zone: int, faces: list[int], count: int, narrator: Narrator) -> Pile:
    code = narrator.code
    place = code.zones[zone]
    part = place.slot.part
    assert isinstance(part, nodes.Zone)
    pile = Pile(
        narrator.label(place.name),
        faces,
        count - len(faces),
        is_public=part.seen_by == "all",
        position=None if place.position is None else place.position + 1,
    )
    if part.grouped_by is None or pile.backs or not faces:
        return pile
    solver = code.solver(part.grouped_by.text)
    try:
        melds = tuple(solver.arrangements(faces)[0])
        note = f"{_leftover_label(narrator)} {narrator.number(solver.leftover(faces))}"
    except TooManyMelds:
        return pile
    loose = [card for card in faces if not any(card in meld for meld in melds)]
    return pile._replace(faces=loose, melds=melds, note=note)


def card_words(pile: Pile, narrator: Narrator) -> list[str]:
    """Each meld in brackets, and then each other card that shows."""
    melds = [f"[{' '.join(map(narrator.card, meld))}]" for meld in pile.melds]
    return [*melds, *map(narrator.card, pile.faces)]


def _leftover_label(narrator: Narrator) -> str:
    """The rules' own word for it, if they define one."""
    for routine in narrator.code.program.routines:
        if isinstance(routine.value, p.Operation) and routine.value.name == "leftover":
            return narrator.label(routine.name)
    return narrator.gettext("left over")


def _statuses(match: Match) -> list[tuple[p.Text, list[object]]]:
    state, seat = state_of(match), match.to_move or 0
    return [
        (status.text, state.ask(status.text, status.me, seat))
        for status in state.code.program.statuses
        if status.test is None or state.ask(status.test, status.me, seat)
    ]


def _turned_up(eyes: Viewpoint) -> set[int | None]:
    """The cards that were shown where they lie, and have not moved since."""
    turned: set[int | None] = set()
    for event in eyes.events():
        if isinstance(event, events.Shown):
            turned.update(event.cards)
        elif isinstance(event, events.CardsWent):
            turned.difference_update(event.cards)
    return turned


def _faces(belief: Belief, zone: int, sight: int, turned: set[int | None]) -> list[int]:
    """A pile keeps its cards to itself even if the seat remembers them. A hand does not."""
    part = belief.code.zones[zone].slot.part
    is_hand = isinstance(part, nodes.Zone) and part.seen_by == "owner" and not part.top_only
    return [
        card
        for depth, card in enumerate(belief.zones[zone])
        if card is not None
        and (sight == ALL or is_hand or card in turned or (sight == TOP and depth == 0))
    ]
