"""The requests that need the server: for its tables and its address. The library has the rest."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from anyio import from_thread
from starlette.concurrency import run_in_threadpool

from cardrules import RulesError
from cardrules.gallery.requests import Requests, problems_in
from cardrules.table.hosting.requests import Device, Json, Refusal, field
from cardrules_cli.web import limits
from cardrules_cli.web.invitations import invitation
from cardrules_cli.web.refusals import Rate
from cardrules_cli.web.rooms import Rooms


class Api:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._site = rooms, rooms.services.site
        self._new_tables = Rate(*limits.NEW_TABLES)
        self.requests = Requests(rooms.services.gallery, self._site.is_open, self._check)
        self.requests.routes["invitation"] = self._invitation

    async def answer(self, name: str, request: Json, device: Device, address: str) -> Json:
        match name:
            case "tables":
                return {"tables": self._rooms.lobby.tables_of(device)}
            case "forget":
                room = self._rooms.find(field(request, "table", str))
                await room.call(room.host.forget, device)
                return {}
            case "join":
                host = self._rooms.find_by_code(field(request, "code", str), address)
                return {"table": host.table.record.id}
            case "start":
                wish = self.requests.wish(request, device)
                if not device.is_owner:
                    self._new_tables.spend(address)
                try:
                    host = await self._rooms.open(device, wish, request)
                except RulesError as error:
                    raise Refusal(error.problems[0].message) from None
                return {"table": host.table.record.id}
        answer = await run_in_threadpool(self.requests.answer, name, request, device)
        return answer | {"shared": self._site.is_shared} if name == "setup" else answer

    def _invitation(self, request: Json, device: Device) -> Json:
        table = self._rooms.find(field(request, "table", str)).table.record.id
        asked = field(request, "address", str, ""), field(request, "origin", str, "")
        return invitation(self._site, table, *asked, device.language)

    def _check(self, game: Path, deck: Path | None) -> list[Json]:
        run = partial(self._rooms.services.workers.run, problems_in, game, deck, is_slow=True)
        return from_thread.run(run)
