"""One connection to a table: which seat it looks through, and what it has yet to be sent."""

from __future__ import annotations

import asyncio
import json
from typing import Any

from cardrules import RulesError
from cardrules.table.hosting.requests import Device
from cardrules.table.hosting.texts import problem_json
from cardrules.table.players import HUMAN
from cardrules_cli.web import limits
from cardrules_cli.web.access import Site
from cardrules_cli.web.table import Table

Json = dict[str, Any]


def encoded(message: Json) -> str:
    return json.dumps(message, separators=(",", ":"))


class Viewer:
    def __init__(self, device: Device) -> None:
        self.device = device
        # A device with several seats looks through one at a time, and at first through none.
        self.seat: int | None = None
        # None is the last thing in it: it ends the connection.
        self.outbox: asyncio.Queue[str | None] = asyncio.Queue()
        self.is_stalled = asyncio.Event()
        self._deal = 0
        self._cursors: dict[int | None, str] = {}
        self._has_faces: set[int] = set()
        self._room: Json = {}
        self._table: Json = {}

    def post(self, message: str | None) -> None:
        """Never waits, so a client that has stopped reading holds up nobody."""
        if self.outbox.qsize() >= limits.UNSENT_MESSAGES:
            self.is_stalled.set()
        else:
            self.outbox.put_nowait(message)

    def updates(self, table: Table, site: Site, present: set[str]) -> list[Json]:
        """Only what has changed for this viewer: any message at all could tell of a secret pick."""
        booking, own = table.booking, table.seats_of(self.device)
        if booking.deal != self._deal:
            self._deal, self._cursors, self._has_faces = booking.deal, {}, set()
            self.seat = None
        if self.seat not in own:
            self.seat = own[0] if len(own) == 1 else None
        views = []
        # A fault in a status must not hide the table. One in the scores leaves it as it was.
        for has_statuses in (True, False) if booking.is_started else ():
            try:
                views = self._new_view(table, own, has_statuses)
                break
            except RulesError as error:
                table.fault = error.problems
        room, before = self._room_json(table, site, present), self._room
        self._room = room
        return [room] * (room != before) + views

    def _new_view(self, table: Table, own: list[int], has_statuses: bool) -> list[Json]:
        cursor, language = self._cursors.get(self.seat, ""), self.device.language
        now, news = table.views.view(self.seat, cursor, language, self._has_faces, has_statuses)
        secretive = [seat for seat in own if len(own) > 1 and table.session.has_secrets(seat)]
        now |= {"is": "view", "deal": self._deal, "secretive": secretive}
        before = self._table
        if now == before:
            return []
        self._table, self._cursors[self.seat] = now, now["cursor"]
        if "story" not in news and before["seat"] == self.seat:
            pairs = zip(now["piles"], before["piles"], strict=True)
            news["piles"] = [None if pile == was else pile for pile, was in pairs]
        return [now | news]

    def _room_json(self, table: Table, site: Site, present: set[str]) -> Json:
        device, booking, question = self.device, table.booking, table.question
        narrator = table.session.narrator(device.language)

        def seat_json(seat: int, holder: str) -> Json:
            kind = "you" if holder == device.digest else "other" if holder else "nobody"
            kind = kind if table.session.players[seat].kind == HUMAN else "bot"
            return {"name": narrator.player(seat), "holder": kind, "present": holder in present}

        source = {"game": booking.game, "deck": booking.deck, "version": booking.version}
        return {
            "is": "room",
            "title": narrator.title(),
            "seats": [seat_json(seat, holder) for seat, holder in enumerate(booking.holders)],
            "started": booking.is_started,
            "host": table.is_host(device),
            "code": booking.code,
            "link": f"{site.url}/table/{booking.id}",
            "shared": site.is_shared,
            "asking": question
            and {
                "what": question.what,
                "by": narrator.player(question.seat),
                "you": device.digest in question.unanswered,
            },
            "unsaved": table.is_unsaved,
            # A fault's words can name a hidden card, so only the owner of the files reads them.
            "fault": [problem_json(each, True) for each in table.fault if device.is_owner]
            if table.fault
            else None,
            "source": source if device.is_owner and booking.version else None,
        }
