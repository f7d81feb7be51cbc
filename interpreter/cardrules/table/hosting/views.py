"""A scene as the page's JSON: see `View` in static/wire.d.ts.

Everything here is made from one viewer's `Viewpoint`, never from the match itself. A face-down card
is null, with no key that could follow it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from cardrules.decks.pictures import Picture
from cardrules.faces import Faces
from cardrules.facts.looks import looks
from cardrules.facts.taps import taps
from cardrules.ir import types as t
from cardrules.knowledge import events
from cardrules.runtime.layout import NONE
from cardrules.table.account import why_it_ended
from cardrules.table.faces import fields_of, rules_on
from cardrules.table.hosting.requests import Json
from cardrules.table.hosting.table import Table
from cardrules.table.hosting.talk import Ids
from cardrules.table.marks import kinds_of, mark_words
from cardrules.table.scene import FANNED, Pile, Scene, Track
from cardrules.table.session import Outcome
from cardrules.table.viewpoints import Viewpoint
from cardrules.wording.narration import Narrator

# No more cards than this are worth flying across the table at once.
MOST_FLOWN = 60
# Playing cards look the same at every table, so each is drawn once.
_PLAIN_FACES: dict[tuple[str, str], Json] = {}


class Views:
    """Those of one deal. `picture_url` gives the address of a card's picture."""

    def __init__(self, table: Table, picture_url: Callable[[int], str]) -> None:
        self.session = session = table.session
        self._pictures = Path(table.record.pictures) if table.record.pictures else None
        self._picture_url = picture_url
        self._layout = layout = session.narrator().code
        self._looks, actions = looks(layout.program), taps(layout.program)
        self._track = lru_cache(256)(self._track_json)
        self._faces: dict[str, Faces] = {}
        self._drawn: dict[tuple[str, str], Json] = {}
        rows = {
            x.zone.name for each in actions.values() for x in each.targets if x and not x.is_depth
        }
        self._numbered = rows.union(*(group for group in self._looks.groups if rows & set(group)))
        # Copies lie in one heap, unless several of them may have to be picked.
        self._spread = {
            name
            for action, each in actions.items()
            if each.repeats or any(pick.size for pick in action.picks)
            for name in each.origins
        }
        self._internal = {at for at, x in enumerate(layout.zones.places) if x.slot.is_internal}
        self._category_rows = {
            self._looks.group_of(name): layout.tracks.start[name]
            for name, slot in layout.program.tracks.items()
            if slot.row and slot.type == t.CATEGORY and slot.owner == "table"
        }

    def faces(self, language: str) -> Faces:
        if language not in self._faces:
            self._faces[language] = Faces(self.session.narrator(language), self._pictures)
        return self._faces[language]

    def picture(self, card: int) -> Picture | None:
        """Any thread may call this, once the card's face has been drawn."""
        faces = next(iter(self._faces.values()), None)
        return faces.picture(card) if faces else None

    def tracks(self, scene: Scene, narrator: Narrator) -> list[Json]:
        return [
            self._track(track, area.seats, narrator.language)
            for area in scene.areas
            for track in area.tracks
        ]

    def _track_json(self, track: Track, seats: tuple[int, ...], language: str) -> Json:
        is_true = track.text == self.session.narrator(language).value(t.TRUTH, True)
        return {
            "label": track.label,
            # Something that is so needs only its label.
            "text": "" if is_true else track.text,
            "seats": seats,
            "position": track.position,
            "group": self._looks.group_of(track.name),
            "pinned": track.name in self._looks.pinned,
        }

    def category_of(self, pile: Pile, eyes: Viewpoint) -> str | None:
        """That of its place in the row, if each place is played in a category of its own."""
        if not (self._category_rows and pile.position):
            return None
        group = self._looks.group_of(self._layout.zones[pile.zone].name)
        row = None if group is None else self._category_rows.get(group)
        return None if row is None else eyes.belief.now.values[row + pile.position - 1]

    def pile(self, pile: Pile, seats: Sequence[int], sight: int, language: str, ids: Ids) -> Json:
        is_plain = self.faces(language).is_plain
        slot, found = self._layout.zones[pile.zone].slot, self._looks
        shape = found.shapes[slot.name]
        is_squared = slot.shown_as or slot.visibility.top_only
        if shape == "stack" and not is_squared and any(c is not None for c in pile.cards[1:]):
            # Cards that were turned up where they lie are spread out to be seen.
            shape = "row"
        data: Json = {
            "zone": pile.zone,
            "name": slot.name,
            "label": pile.label,
            "seats": seats,
            "position": pile.position,
            "shape": shape,
            "group": found.group_of(slot.name),
            "main": slot.name == found.main_hand,
            "kept": slot.name in found.kept,
            "sorted": slot.is_sorted,
            "reversed": slot.name not in found.top_first,
            "open": sight != NONE,
            "numbered": slot.name in self._numbered,
            "count": len(pile.cards),
        }
        if pile.is_hand and pile.backs and pile.seen:
            # Otherwise the cards that the viewer remembers would look like a leak.
            seen = self.session.narrator(language).gettext("{zone}, with the cards that you saw")
            data["label"] = seen.format(zone=pile.label)
        heaps_copies = not (is_plain or slot.name in self._spread or pile.backs or slot.grouped_by)
        cards = _top_of(pile) if shape == "stack" else pile.cards
        if heaps_copies and shape in ("row", "grid"):
            heaps, kinds = dict[int, list[int]](), kinds_of(self._layout, dict(pile.marks))
            for card in pile.faces:
                heaps.setdefault(kinds[card], []).append(card)
            cards = [heap[0] for heap in heaps.values()]
            data["copies"] = [
                [self._layout.card_ids[x] for x in heap[1:]] for heap in heaps.values()
            ]
        data["cards"] = ids(cards)
        if pile.marks:
            narrator = self.session.narrator(language)
            data["badges"] = [_badges(pile, card, narrator) for card in cards]
        if pile.note or pile.melds:
            data |= {"melds": list(map(ids, pile.melds)), "note": pile.note}
        if pile.facts:
            data["facts"] = pile.facts
        return data

    def transfers(self, happened: Sequence[events.Event], ids: Ids) -> list[Json]:
        """Cards that the rules make, or do away with, just appear and vanish."""
        went = (event for event in happened if isinstance(event, events.CardsWent))
        moved = [
            event for event in went if self._internal.isdisjoint((*event.sources, event.target))
        ]
        return [
            {"cards": ids(event.cards[:MOST_FLOWN]), "from": event.sources, "to": event.target}
            for event in moved[-MOST_FLOWN:]
        ]

    def fields(self) -> list[str]:
        return [name for name in self._looks.highlighted if name in self._layout.deck.fields]

    def partners(self, seat: int | None) -> list[int]:
        team_of = self._layout.team_of
        own = None if seat is None else team_of[seat]
        return [other for other, team in enumerate(team_of) if team == own and other != seat]

    def face(self, card: int, narrator: Narrator) -> Json:
        faces, name = self.faces(narrator.language), narrator.card(card)
        drawn, key = self._drawn, (narrator.language, self._layout.card_ids[card])
        if faces.is_plain:
            values = self._layout.deck.cards[card].values
            drawn = _PLAIN_FACES
            key = (
                narrator.language,
                f"{values['rank']} {values['suit']} {name} {faces.spoken(card)}",
            )
        if key not in drawn:
            url = self._picture_url(card) if faces.picture(card) else None
            drawn[key] = {
                "name": name,
                "spoken": faces.spoken(card),
                "small": faces.face(card, url, small=True),
                "full": faces.face(card, url),
                "fields": {} if faces.is_plain else _fields(card, narrator),
                "text": rules_on(card, narrator) or "",
            }
        return drawn[key]


def _top_of(pile: Pile) -> list[int | None]:
    if pile.shown_as or not pile.cards or pile.cards[0] is None:
        return list(pile.cards[:1])
    return [card for card in pile.cards[:FANNED] if card is not None]


def _badges(pile: Pile, card: int | None, narrator: Narrator) -> list[Json]:
    marks = [] if card is None else pile.marks.get(card, [])
    return [
        {"text": text, "changed": mark.is_printed}
        for mark in marks
        for text in mark_words([mark], narrator)
    ]


def _fields(card: int, narrator: Narrator) -> dict[str, tuple[str, str]]:
    return {name: (label, text) for name, label, text in fields_of(card, narrator)}


def outcome_json(outcome: Outcome, eyes: Viewpoint, narrator: Narrator) -> Json:
    # With no `scores` line they are 1 and 0, which would be taken for points.
    marks = ["★" * (seat in outcome.winners) for seat in narrator.code.everyone]
    has_scores = narrator.code.program.scores
    return {
        "winners": outcome.winners,
        "scores": list(map(narrator.number, outcome.scores)) if has_scores else marks,
        "text": narrator.event(events.Ended(outcome.outcome, tuple(outcome.winners))),
        "reason": why_it_ended(outcome.outcome, eyes, narrator),
    }
