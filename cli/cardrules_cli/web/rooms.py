"""All the server's tables: opening one, finding one by its short code, and making room."""

from __future__ import annotations

import asyncio
import json
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cardrules.base.languages import translatable
from cardrules.bots.kinds import KINDS
from cardrules.gallery.gallery import GameRequest
from cardrules.table.hosting.requests import MALFORMED, NO_TABLE, Device, Refusal, field
from cardrules.table.players import HUMAN, Player
from cardrules_cli.web import limits
from cardrules_cli.web.refusals import TOO_FAST, Rate
from cardrules_cli.web.room import Room, Services
from cardrules_cli.web.table import Table, TableRecord, booking_from, tidy_name

# With no vowels, a code spells no word, and has no letter that looks like a digit.
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
CODE_LENGTH = 6


class Rooms:
    def __init__(self, services: Services) -> None:
        self.services = services
        self._rooms: dict[str, Room] = {}
        self._wrong_codes = Rate(*limits.WRONG_CODES)
        self._all_wrong_codes = Rate(*limits.ALL_WRONG_CODES)
        for path in services.site.folder.glob("*.json"):
            with suppress(OSError, ValueError, TypeError):
                room = self._add(booking_from(json.loads(path.read_bytes())))
                room.last_used = path.stat().st_mtime

    def _add(self, booking: TableRecord) -> Room:
        room = self._rooms[booking.id] = Room(Table(booking, self.services.site), self.services)
        return room

    def _open_rooms(self) -> list[Room]:
        """The most recently used come first."""
        self._rooms = {id: room for id, room in self._rooms.items() if not room.is_closed}
        return sorted(self._rooms.values(), key=lambda room: -room.last_used)

    def find(self, id: str) -> Room:
        if id not in self._rooms or self._rooms[id].is_closed:
            raise Refusal(NO_TABLE, 404)
        return self._rooms[id]

    def find_by_code(self, typed: str, address: str) -> Room:
        """Somebody who has guessed too often is refused before the code is looked at."""
        if min(self._wrong_codes.left(address), self._all_wrong_codes.left()) < 1:
            raise Refusal(TOO_FAST, 429)
        code = "".join(filter(str.isalnum, typed)).upper()
        for room in self._open_rooms():
            if room.table.booking.code == code:
                return room
        self._wrong_codes.spend(address)
        self._all_wrong_codes.spend()
        raise Refusal(translatable("No table has that code."), 404)

    def bookings_of(self, device: Device) -> list[TableRecord]:
        bookings = (room.table.booking for room in self._open_rooms())
        return [each for each in bookings if device.digest in (each.creator, *each.holders)]

    async def open(self, device: Device, wish: GameRequest, request: Mapping[str, Any]) -> Room:
        """Raises `RulesError` if the game cannot be played so."""
        await self._make_room()
        taken = {room.table.booking.code for room in self._rooms.values()}
        while (code := "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))) in taken:
            pass
        id, options = secrets.token_urlsafe(12), dict(wish.options)
        room = self._add(TableRecord(id, code, device.digest, [], wish.game, wish.deck, options))

        def deal() -> None:
            gallery = self.services.gallery
            version, rulebook = gallery.version(wish.game, wish.deck), gallery.rulebook(wish)
            alone = [{"kind": "here", "name": field(request, "name", str, "")}]
            usual = alone + [{"kind": "bot"}] * (rulebook.fewest_players - 1)
            seats = [_seat(seat, device) for seat in field(request, "seats", list, usual)]
            room.table.booking.holders = [holder for _, holder in seats]
            room.table.deal(rulebook, [player for player, _ in seats], device.language, version)

        try:
            await room.change(deal)
        except BaseException:
            room.is_closed = True
            raise
        return room

    async def _make_room(self) -> None:
        rooms = self._open_rooms()
        if len(rooms) < limits.TABLES:
            return
        cutoff = time.time() - limits.SECONDS_BEFORE_EVICTION
        unused = [room for room in rooms if not room.viewers and room.last_used < cutoff]
        if not unused:
            raise Refusal(translatable("The server has no room for another table."), 503)
        await unused[-1].close()

    async def unload_unused(self) -> None:
        """Runs for as long as the server does."""
        while True:
            await asyncio.sleep(limits.SECONDS_IN_MEMORY / 4)
            for room in self._open_rooms():
                await room.unload_if_unused()


def _seat(wanted: Any, device: Device) -> tuple[Player, str]:
    """The player, and the device that holds the seat. Only the bundled bots can be named."""
    if not isinstance(wanted, dict):
        raise Refusal(MALFORMED)
    kind = field(wanted, "kind", str)
    if kind == "here":
        return Player(HUMAN, tidy_name(field(wanted, "name", str, ""))), device.digest
    if kind not in ("guest", *KINDS):
        raise Refusal(MALFORMED)
    return Player(HUMAN if kind == "guest" else kind), ""
