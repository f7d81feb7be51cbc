"""The server's shell round the `Lobby`: its limits, and the care of tables that nobody is at."""

from __future__ import annotations

import asyncio
import time
from functools import partial

from cardrules.base.languages import translatable
from cardrules.gallery.gallery import GameRequest
from cardrules.gallery.tables import open_table, renew
from cardrules.table.hosting.host import Hooks, Host
from cardrules.table.hosting.jobs import Job
from cardrules.table.hosting.lobby import Lobby
from cardrules.table.hosting.requests import Device, Json, Refusal
from cardrules.table.hosting.stores import FolderStore
from cardrules_cli.web import limits
from cardrules_cli.web.refusals import TOO_FAST, Rate
from cardrules_cli.web.room import Room, Services

# How often tables that could not be saved are tried again, and idle ones are looked for.
SECONDS_BETWEEN_ROUNDS = 2


class Rooms:
    def __init__(self, services: Services) -> None:
        self.services = services
        hooks = Hooks(self._queue, self.picture_url, partial(renew, services.gallery))
        self.lobby = Lobby(FolderStore(services.site.folder), hooks)
        self._rooms: dict[str, Room] = {}
        self._wrong_codes = Rate(*limits.WRONG_CODES)
        self._all_wrong_codes = Rate(*limits.ALL_WRONG_CODES)

    def find(self, id: str) -> Room:
        host = self.lobby.find(id)
        return self._rooms.get(id) or self._rooms.setdefault(id, Room(host, self.services))

    def find_by_code(self, typed: str, address: str) -> Host:
        """Somebody who has guessed too often is refused before the code is looked at."""
        if min(self._wrong_codes.left(address), self._all_wrong_codes.left()) < 1:
            raise Refusal(TOO_FAST, 429)
        if host := self.lobby.find_by_code(typed):
            return host
        self._wrong_codes.spend(address)
        self._all_wrong_codes.spend()
        raise Refusal(translatable("No table has that code."), 404)

    async def open(self, device: Device, wish: GameRequest, request: Json) -> Host:
        """Raises `RulesError` if the game cannot be played so."""
        await self._make_room()
        gallery = self.services.gallery
        return await asyncio.to_thread(open_table, gallery, self.lobby, wish, request, device)

    async def _make_room(self) -> None:
        hosts = self.lobby.hosts()
        if len(hosts) < limits.TABLES:
            return
        if not (
            unused := [host for host in hosts if _is_idle(host, limits.SECONDS_BEFORE_EVICTION)]
        ):
            raise Refusal(translatable("The server has no room for another table."), 503)
        await self.find(unused[-1].table.record.id).call(unused[-1].close)

    async def look_after(self) -> None:
        """Runs for as long as the server does."""
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_ROUNDS)
            for id, room in list(self._rooms.items()):
                if room.host.is_closed:
                    del self._rooms[id]
                elif room.table.is_unsaved:
                    await room.call(room.host.save_again)
                elif room.table.is_loaded and _is_idle(room.host, limits.SECONDS_IN_MEMORY):
                    await room.call(room.host.unload)

    # What the hosts need

    def _queue(self, job: Job) -> None:
        self._rooms[job.table].jobs.append(job)

    def picture_url(self, host: Host, card: int) -> str:
        """It is signed, so only somebody who has been shown the card has it."""
        address = f"pictures/{host.table.record.id}/{host.table.record.deal}-{card}"
        return f"{address}-{self.services.site.signature(address)}"


def _is_idle(host: Host, seconds: float) -> bool:
    return not host.screens and time.time() - host.table.last_used > seconds
