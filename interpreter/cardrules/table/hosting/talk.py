"""The words on the table: what a result says, and what has lately been said, called and rolled."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, takewhile

from cardrules.knowledge import events
from cardrules.knowledge.events import Event
from cardrules.table.account import Teller, cards_spoken_of, moves_cards, shown_piles
from cardrules.table.hosting.requests import Json
from cardrules.table.readings import gains
from cardrules.table.scene import owners_of
from cardrules.table.viewpoints import Moment, Viewpoint
from cardrules.wording.narration import Narrator

# Gives cards' ids, and notes that the viewer will need their faces.
Ids = Callable[[Iterable[int | None]], list[str | None]]
# How far back the words on the table are looked for, in events, and how many remarks stay.
LOOK_BACK = 400
MOST_REMARKS = 3


def moment_json(moment: Moment, more: int, narrator: Narrator, ids: Ids) -> Json:
    """The view's `moment`, and its words."""
    code, happened = narrator.code, moment.events()
    # Cards that are all that lies in an open zone need no second place.
    lying = zip(code.zones.places, moment.eyes.belief.zones, strict=False)
    in_the_open = [set(cards) for place, cards in lying if place.slot.visibility.is_public]
    remarks, laid_out = [], set[int]()
    for event in happened:
        if isinstance(event, events.Said | events.PointedOut):
            groups = cards_spoken_of(event, laid_out)
            is_in_sight = all(set(group) in in_the_open for group in groups)
            groups = [] if is_in_sight and len(groups) == 1 else groups
            remarks.append({"text": narrator.event(event), "groups": list(map(ids, groups))})
    if not remarks:
        lines = Teller(narrator).lines(moment.eyes._replace(logged=moment.end), moment.start)
        remarks = [{"text": line, "groups": []} for line in lines[:MOST_REMARKS]]
    shown = [
        {"label": pile.label, "groups": [ids(x) for x in (*pile.melds, pile.faces) if x]}
        for pile in shown_piles(happened, narrator)
        if not laid_out.issuperset(pile.seen)
    ]
    changes = [
        {
            "label": narrator.place(place._replace(owner=None)),
            "seats": owners_of(place, narrator),
            "from": narrator.value(place.slot.type, change.before),
            "to": narrator.value(place.slot.type, change.after),
        }
        for change in moment.changes
        if not narrator.is_unlabelled((place := code.tracks[change.track]).name)
        and change.before != change.after
    ]
    changes += [
        {"label": narrator.label(now.name), "seats": now.seats}
        | {"from": narrator.number(was), "to": narrator.number(now.value)}
        for was, now in gains(moment)
    ]
    rolled = [event for event in happened if isinstance(event, events.Rolled)]
    return {
        "moment": {"id": moment.number, "shown": shown, "changes": changes, "more": more},
        "remarks": remarks,
        "calls": [],
        "rolls": [narrator.value(event.type, event.value) for event in rolled],
    }


def talk_json(eyes: Viewpoint, since: int, narrator: Narrator) -> Json:
    """`since` is where the last result ended: its words have been read."""
    every = islice(reversed(eyes.log), min(max(eyes.logged - since, 0), LOOK_BACK))
    latest = [x for x in every if not (isinstance(x, events.Moved) and x.manner == "silent")]
    return {
        "moment": None,
        "remarks": [{"text": text, "groups": []} for text in _remarks(latest, eyes, narrator)],
        "calls": _calls(latest, narrator),
        "rolls": _rolls(latest, narrator),
    }


def _remarks(latest: Sequence[Event], eyes: Viewpoint, narrator: Narrator) -> list[str]:
    """Those since the viewer's own last move, and from no more than one round of the table."""
    recent, moves = list[Event](), 0
    for event in latest:
        if isinstance(event, events.Moved):
            moves += 1
            if event.seat == eyes.seat or moves > narrator.code.players:
                break
        recent.append(event)
    said = [event for event in recent if isinstance(event, events.Said | events.PointedOut)]
    lines = map(narrator.event, said[:MOST_REMARKS][::-1])
    return [*_secrets_shown(recent[::-1], eyes.seat, narrator), *lines]


def _secrets_shown(happened: Sequence[Event], seat: int | None, narrator: Narrator) -> list[str]:
    """One line for the others' secret tracks, which may be set again before they can be read."""
    code, shown = narrator.code, dict[str, dict[int, str]]()
    for event in happened:
        if not isinstance(event, events.Noted) or event.value == code.first_values[event.track]:
            continue
        place = code.tracks[event.track]
        is_own = seat is not None and code.sight_of(place, seat)
        if not (event.is_secret or place.slot.visibility.is_public or is_own):
            row = shown.setdefault(narrator.place(place._replace(position=None)), {})
            row.setdefault(event.track, narrator.value(place.slot.type, event.value))
    rows = [f"{label}: {', '.join(row.values())}" for label, row in shown.items()]
    return [" · ".join(rows)] if rows else []


def _calls(latest: Sequence[Event], narrator: Narrator) -> list[Json]:
    """What players would say aloud, since cards last moved. Playing a card needs no words."""
    still = takewhile(lambda event: not isinstance(event, events.CardsWent | events.Rolled), latest)
    moves = [event for event in still if isinstance(event, events.Moved)]
    if not moves:
        # A move such as "draw" is still worth hearing, though it has moved a card itself.
        last = islice((event for event in latest if isinstance(event, events.Moved)), 1)
        moves = [move for move in last if moves_cards(narrator.code.program, move.action)]
    return [
        {"seat": move.seat, "text": narrator.move(move.action, move.kinds, move.values)}
        for move in (each.as_made for each in reversed(moves))
        if not any("card" in kind for kind in move.kinds)
    ]


def _rolls(latest: Sequence[Event], narrator: Narrator) -> list[str]:
    """Those of the last move that rolled any."""
    rolled: list[events.Rolled] = []
    for event in latest:
        if isinstance(event, events.Rolled):
            rolled.append(event)
        elif isinstance(event, events.Shuffled) or (rolled and isinstance(event, events.Moved)):
            break
    return [narrator.value(event.type, event.value) for event in reversed(rolled)]
