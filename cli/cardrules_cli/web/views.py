"""What one seat knows of a deal, as the page's JSON: see `View` in static/wire.d.ts.

Everything here is made from `Session.view` and `Session.account`, never from the match itself. A
face-down card is null, with no key that could follow it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from cardrules.decks.pictures import Picture
from cardrules.faces import Faces
from cardrules.ir import types as t
from cardrules.knowledge import events
from cardrules.table.session import Result, Session
from cardrules.wording.narration import Narrator
from cardrules_cli.web import limits
from cardrules_cli.web.offers import offers_json
from cardrules_cli.web.piles import Ids, Piles
from cardrules_cli.web.steps import step_of, steps_of

Json = dict[str, Any]


class Views:
    """Those of one deal. `picture_url` gives the address of a card's picture."""

    def __init__(
        self, session: Session, pictures: Path | None, picture_url: Callable[[int], str]
    ) -> None:
        self._session, self._pictures, self._picture_url = session, pictures, picture_url
        self._layout = layout = session.narrator().code
        self._piles = Piles(layout)
        self._faces: dict[str, Faces] = {}
        self._drawn: dict[tuple[str, int], Json] = {}

    def faces(self, language: str) -> Faces:
        if language not in self._faces:
            self._faces[language] = Faces(self._session.narrator(language), self._pictures)
        return self._faces[language]

    def picture(self, card: int) -> Picture | None:
        """Any thread may call this, once the card's face has been drawn."""
        faces = next(iter(self._faces.values()), None)
        return faces.picture(card) if faces else None

    def view(
        self, seat: int | None, cursor: str, language: str, has_faces: set[int], has_statuses: bool
    ) -> tuple[Json, Json]:
        """The table as it stands, and the news since the cursor.

        The news has the face of each card named that is not in `has_faces`, to which it is added.
        """
        session, narrator, named = self._session, self._session.narrator(language), set[int]()

        def ids(cards: Iterable[int | None]) -> list[str | None]:
            listed = list(cards)
            named.update(card for card in listed if card is not None)
            return [None if card is None else self._layout.card_ids[card] for card in listed]

        # Most statuses are worded for a player who is to move.
        view = session.view(seat, language, has_statuses and seat in session.waiting_for())
        sight, is_plain = session.viewpoint(seat).sight, self.faces(language).is_plain
        # Copies lie in one heap, unless several of them may have to be picked.
        heaps_copies = not (is_plain or view.picks)
        yes = narrator.value(t.TRUTH, True)
        areas = [*filter(None, [view.scene.own]), *view.scene.others, view.scene.middle]
        table = {
            "seat": seat,
            "cursor": view.cursor,
            "plain": is_plain,
            "piles": [
                self._piles.as_json(pile, area.seats, sight[pile.zone], heaps_copies, ids)
                for area in areas
                for pile in area.piles
            ],
            "tracks": [
                {
                    "label": track.label,
                    # Something that is so needs only its label.
                    "text": "" if track.text == yes else track.text,
                    "seats": area.seats,
                    "position": _from_one(self._layout.tracks[track.track].position),
                }
                for area in areas
                for track in area.tracks
            ],
            "partners": self._partners(seat),
            "statuses": view.scene.statuses,
            "category": view.category,
            "waiting": view.waiting_for,
            "offers": [] if seat is None else offers_json(view, seat, narrator),
            "result": view.result and _result(view.result, narrator),
        }
        news: Json = {"steps": []}
        if cursor != view.cursor:
            news = self._news(seat, cursor, narrator, ids)
        if fresh := sorted(named - has_faces):
            cards = self._layout.card_ids
            news["faces"] = {cards[card]: self._face(card, narrator) for card in fresh}
            has_faces.update(fresh)
        return table, news

    def _partners(self, seat: int | None) -> list[int]:
        team_of = self._layout.team_of
        own = None if seat is None else team_of[seat]
        return [other for other, team in enumerate(team_of) if team == own and other != seat]

    def _news(self, seat: int | None, cursor: str, narrator: Narrator, ids: Ids) -> Json:
        account = self._session.account(seat, cursor, narrator.language)
        passages = account.passages
        if cursor and not account.restarted:
            steps = [step for each in passages for step in steps_of(each, seat, narrator, ids)]
            return {"steps": steps}
        story = [line for passage in passages for line in passage.lines][-limits.STORY_LINES :]
        happened = [event for passage in passages for event in passage.events]
        # Somebody who comes before the first move sees the cards dealt.
        is_fresh = not any(isinstance(event, events.Moved) for event in happened)
        steps = [step_of(happened, [], narrator, ids)] if is_fresh else []
        return {"steps": steps, "story": story, "back": self.faces(narrator.language).back()}

    def _face(self, card: int, narrator: Narrator) -> Json:
        key = narrator.language, card
        if key not in self._drawn:
            faces = self.faces(narrator.language)
            url = self._picture_url(card) if faces.picture(card) else None
            self._drawn[key] = {
                "name": narrator.card(card),
                "spoken": faces.spoken(card),
                "small": faces.face(card, url, small=True),
                "full": faces.face(card, url),
            }
        return self._drawn[key]


def _from_one(position: int | None) -> int | None:
    return None if position is None else position + 1


def _result(result: Result, narrator: Narrator) -> Json:
    # With no `scores` line they are 1 and 0, which would be taken for points.
    marks = ["★" * (seat in result.winners) for seat in narrator.code.everyone]
    return {
        "winners": result.winners,
        "scores": list(map(narrator.number, result.scores))
        if narrator.code.program.scores
        else marks,
        "text": narrator.event(events.Ended(result.outcome, tuple(result.winners))),
    }
