"""The words on the table: what a result says, and what has lately been said, called and rolled."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, takewhile

from cardrules.facts.lines import scoring_tracks
from cardrules.facts.looks import looks
from cardrules.facts.taps import taps
from cardrules.knowledge import events
from cardrules.knowledge.events import Event
from cardrules.table.account import (
    Teller,
    cards_spoken_of,
    shown_piles,
    speaks_for_itself,
)
from cardrules.table.hosting.requests import Json
from cardrules.table.readings import gains
from cardrules.table.scene import owners_of
from cardrules.table.viewpoints import Moment, Viewpoint
from cardrules.wording.narration import Narrator

# Gives cards' ids, and notes that the viewer will need their faces.
Ids = Callable[[Iterable[int | None]], list[str | None]]
# How far back the words on the table are looked for, in events; how many remarks stay; and how
# many moves they can come from.
LOOK_BACK = 400
MOST_REMARKS = 3
MOST_MOVES = 12


def moment_json(moment: Moment, more: int, teller: Teller, narrator: Narrator, ids: Ids) -> Json:
    """The view's `moment`, and its words. They open with the move that brought it about."""
    code, happened = narrator.code, moment.events()
    # Cards that are all that lies in an open zone need no second place.
    lying = zip(code.zones.places, moment.eyes.belief.zones, strict=False)
    in_the_open = [set(cards) for place, cards in lying if place.slot.visibility.is_public]
    remarks, laid_out, main = list[Json](), set[int](), _main_sayings(moment, narrator)
    for event in happened:
        if isinstance(event, events.Said | events.PointedOut):
            groups = cards_spoken_of(event, laid_out)
            groups = [] if len(groups) == 1 and set(groups[0]) in in_the_open else groups
            is_main = any(event is each for each in main)
            remarks.append(_remark(narrator.event(event), list(map(ids, groups)), is_main))
    if not remarks:
        lines = teller.lines(moment.eyes._replace(logged=moment.end), moment.start)
        remarks = [_remark(line) for line in lines[:MOST_REMARKS]]
    elif isinstance(move := happened[0], events.Moved) and _is_worth_telling(move, narrator):
        remarks.insert(0, _remark(teller.move_line(move, happened[1:])))
    # A hand still needs its own place if it is laid out only among other cards, as in poker.
    piles = shown_piles(happened, narrator)
    every = set(ids(card for pile in piles for card in pile.seen))
    groups_said = (group for remark in remarks for group in remark["groups"])
    apart = {card for group in groups_said if every.issuperset(group) for card in group}
    shown = [
        {"label": pile.label, "groups": [ids(x) for x in (*pile.melds, pile.faces) if x]}
        for pile in piles
        if not apart.issuperset(ids(pile.seen))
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
        "moment": {"id": moment.number, "shown": shown, "changes": changes, "more": more}
        | {"position": _position_settled(moment, narrator)},
        "remarks": remarks,
        "fresh": [],
        "calls": [],
        "rolls": [narrator.value(event.type, event.value) for event in rolled],
    }


def _remark(text: str, groups: Sequence[object] = (), is_main: bool = False) -> Json:
    return {"text": text, "groups": groups, "main": is_main}


def _is_worth_telling(move: events.Moved, narrator: Narrator) -> bool:
    return move.manner != "silent" and not speaks_for_itself(narrator.code.program, move.action)


def _main_sayings(moment: Moment, narrator: Narrator) -> list[events.Said]:
    """Those that tell how it came out.

    That is the last before the cards are cleared, unless it is said of each player in turn. If the
    game's score has changed, the very last is one too.
    """
    said = [event for event in moment.events() if isinstance(event, events.Said)]
    before = [event for event in moment.eyes.events(moment.start) if isinstance(event, events.Said)]
    if not before or sum(event.text is before[-1].text for event in said) > 1:
        return said[-1:]
    scoring = scoring_tracks(narrator.code.program)
    has_scored = any(narrator.code.tracks[each.track].name in scoring for each in moment.changes)
    return before[-1:] + said[-1:] * has_scored


def _position_settled(moment: Moment, narrator: Narrator) -> int | None:
    """If the first cards that it clears lie at one place of a group of rows, that place."""
    later = moment.events()[moment.eyes.logged - moment.start :]
    zone = next((x.sources[0] for x in later if isinstance(x, events.CardsWent)), None)
    places = narrator.code.zones.places
    if zone is None or zone >= len(places) or (position := places[zone].position) is None:
        return None
    return (
        None if looks(narrator.code.program).group_of(places[zone].name) is None else position + 1
    )


def talk_json(eyes: Viewpoint, since: int, teller: Teller, narrator: Narrator) -> Json:
    """`since` is where the last result ended: its words have been read."""
    every = islice(reversed(eyes.log), min(max(eyes.logged - since, 0), LOOK_BACK))
    latest = [x for x in every if not (isinstance(x, events.Moved) and x.manner == "silent")]
    recent = _since_own_move(latest, eyes)
    lines = _secrets_shown(recent, eyes.seat, narrator) + _remarks(recent, eyes, teller, narrator)
    return {
        "moment": None,
        "remarks": list(map(_remark, lines)),
        "fresh": _fresh_cards(recent, eyes, narrator),
        "calls": _calls(latest, narrator),
        "rolls": _rolls(latest, narrator),
    }


def _since_own_move(latest: Sequence[Event], eyes: Viewpoint) -> list[Event]:
    """From the viewer's own last move, and from no more than a round of the table, in order."""
    recent, turns = list[Event](), list[int]()
    for event in latest:
        if isinstance(event, events.Moved):
            if event.seat in turns[:-1] and event.seat != turns[-1]:
                break
            turns.append(event.seat)
        recent.append(event)
        if turns[-1:] == [eyes.seat] or len(turns) > MOST_MOVES:
            break
    return recent[::-1]


def _remarks(recent: list[Event], eyes: Viewpoint, teller: Teller, narrator: Narrator) -> list[str]:
    """What the rules have said, and the others' moves that took or laid down cards."""
    lines, program, mover = list[str](), narrator.code.program, None
    for at, event in enumerate(recent):
        if isinstance(event, events.Said | events.PointedOut):
            lines.append(narrator.event(event))
            mover = None
        elif isinstance(event, events.Moved) and event.seat != eyes.seat:
            action = program.actions.get(event.action)
            if action and taps(program)[action].destinations and _is_worth_telling(event, narrator):
                line, name = teller.move_line(event, recent[at + 1 :]), narrator.player(event.seat)
                # A player's moves in a row share a line.
                is_same = mover == event.seat
                lines.append(
                    f"{lines.pop()}; {line.removeprefix(f'{name}: ')}" if is_same else line
                )
                mover = event.seat
    return lines[-MOST_REMARKS:]


def _fresh_cards(recent: list[Event], eyes: Viewpoint, narrator: Narrator) -> list[str]:
    """Those that have just come into the viewer's hand, other than by a deal."""
    code, fresh, held = narrator.code, list[int](), set[int | None]()
    is_dealing = False
    for went in recent:
        if isinstance(went, events.Shuffled | events.Moved):
            is_dealing = isinstance(went, events.Shuffled)
        if is_dealing or not isinstance(went, events.CardsWent):
            continue
        place, cards = code.zones[went.target], eyes.belief.zones[went.target]
        is_own = eyes.seat in owners_of(place, narrator)
        if is_own and looks(code.program).shapes[place.name] == "hand":
            fresh += [card for card in went.cards if card is not None and card in cards]
            held.update(cards)
    return [code.card_ids[card] for card in fresh] if held - {*fresh} else []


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
