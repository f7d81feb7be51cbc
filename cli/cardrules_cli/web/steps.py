"""What has happened since a seat last looked, to be played out: see `Step` in wire.d.ts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from cardrules.ir import types as t
from cardrules.knowledge import events
from cardrules.table.account import Passage
from cardrules.wording.narration import Narrator
from cardrules_cli.web.piles import Ids

Json = dict[str, Any]


def steps_of(passage: Passage, seat: int | None, narrator: Narrator, ids: Ids) -> Iterator[Json]:
    """A moment is cut in two: its cards arrive and are looked at, and then they are cleared."""
    happened, zones = list(passage.events), {pile.zone for pile in passage.turned}
    arrivals = [
        at
        for at, event in enumerate(happened, 1)
        if (isinstance(event, events.CardsWent) and event.target in zones)
        or (isinstance(event, events.Shown) and event.zone in zones)
    ]
    cut = max(arrivals, default=0) if zones else len(happened)
    step = step_of(happened[:cut], passage.lines, narrator, ids)
    if zones:
        step["remarks"] = step_of(happened, [], narrator, ids)["remarks"]
        step["spoken"] = _cards_spoken_of(passage, narrator, ids)
        step["turned"] = [
            {
                "zone": pile.zone,
                "label": pile.label,
                "groups": list(map(ids, [*pile.melds, pile.faces])),
            }
            for pile in passage.turned
        ]
    step["remarks"][:0] = _secrets_shown(happened, seat, narrator)
    yield step
    if happened[cut:]:
        yield step_of(happened[cut:], [], narrator, ids) | {"remarks": []}


def step_of(
    happened: Sequence[events.Event], lines: list[str], narrator: Narrator, ids: Ids
) -> Json:
    tracks = narrator.code.tracks
    categories = [
        event.value
        for event in happened
        if isinstance(event, events.Noted) and tracks[event.track].slot.type == t.CATEGORY
    ]
    return {
        "lines": lines,
        "transfers": [
            {"cards": ids(event.cards), "from": event.sources, "to": event.target}
            for event in happened
            if isinstance(event, events.CardsWent)
        ],
        "calls": [
            {"seat": event.seat, "text": _announced(event, narrator)}
            for event in happened
            if isinstance(event, events.Moved)
        ],
        "remarks": [
            narrator.event(event)
            for event in happened
            if isinstance(event, events.Said | events.PointedOut)
        ],
        "deals": any(isinstance(event, events.Shuffled) for event in happened),
        "turned": [],
        "rolls": [
            narrator.value(event.type, event.value)
            for event in happened
            if isinstance(event, events.Rolled)
        ],
        "category": categories[-1] if categories else None,
    }


def _secrets_shown(
    happened: Sequence[events.Event], seat: int | None, narrator: Narrator
) -> list[str]:
    """One line for the others' secret tracks, which may be set again before they can be read."""
    code, shown = narrator.code, dict[str, dict[int, str]]()
    for event in happened:
        if not isinstance(event, events.Noted) or event.value == code.first_values[event.track]:
            continue
        place = code.tracks[event.track]
        is_in_sight = (
            place.slot.visibility.is_public if seat is None else code.sight_of(place, seat)
        )
        if not (event.is_secret or is_in_sight):
            row = shown.setdefault(narrator.place(place._replace(position=None)), {})
            row.setdefault(event.track, narrator.value(place.slot.type, event.value))
    rows = [f"{label}: {', '.join(row.values())}" for label, row in shown.items()]
    return [" · ".join(rows)] if rows else []


def _announced(move: events.Moved, narrator: Narrator) -> str:
    """What a player would say aloud, such as "bid 3". A card that is played needs no words."""
    is_silent = "card" in move.kinds or "cards" in move.kinds
    return "" if is_silent else narrator.move(move.action, move.kinds, move.values)


def _cards_spoken_of(passage: Passage, narrator: Narrator, ids: Ids) -> dict[str, Any]:
    """For each sentence that is the first to list some cards, those cards in its own groups.

    That is how a showdown's melds and lay-offs come to lie as the rules chose them.
    """
    spoken, drawn = {}, set[int]()
    for said in (event for event in passage.events if isinstance(event, events.Said)):
        groups, singles = list[list[int]](), list[int]()
        for hole, value in zip(said.text.values, said.values, strict=True):
            if hole.type == t.CARD:
                singles.append(value)
            elif hole.type.kind == "list" and hole.type.element == t.CARD:
                groups.append(value)
            elif hole.type.kind == "list" and hole.type.element.kind == "list":
                groups += value if hole.type.element.element == t.CARD else []
        listed = {card for group in groups for card in group or ()}
        if len(listed - drawn) > len(listed) / 2 and not listed & {None, events.HIDDEN}:
            extra = [card for card in singles if card not in (*listed, None, events.HIDDEN)]
            spoken[narrator.event(said)] = [ids(group) for group in (*groups, extra) if group]
            drawn |= {*listed, *extra}
    return spoken
