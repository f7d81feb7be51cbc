"""The requests that need the server: for its tables and its address. The library has the rest."""

from __future__ import annotations

from base64 import b64encode
from functools import partial
from pathlib import Path

import click
from anyio import from_thread
from starlette.concurrency import run_in_threadpool

from cardrules import RulesError
from cardrules.gallery.requests import Requests, problems_in
from cardrules.table.hosting.requests import HOST_ONLY, Device, Json, Refusal, field
from cardrules.workshop.requests import add_routes
from cardrules_cli.web import limits
from cardrules_cli.web.invitations import invitation
from cardrules_cli.web.refusals import Rate
from cardrules_cli.web.rooms import Rooms


class Api:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._site = rooms, rooms.services.site
        self._new_tables = Rate(*limits.NEW_TABLES)
        self.requests = Requests(rooms.services.gallery, self._site.is_open, self._check)
        self.requests.routes |= {"invitation": self._invitation, "site": self._published}
        add_routes(self.requests, rooms.lobby)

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

    def _published(self, request: Json, device: Device) -> Json:
        """What `cardrules publish` writes for one game, as a zip."""
        from cardrules.workshop.sharing import zipped
        from cardrules_cli.publishing.games import stored_games
        from cardrules_cli.publishing.runtime import runtime_files
        from cardrules_cli.publishing.site import site_files

        if not device.is_owner:
            raise Refusal(HOST_ONLY, 403)
        gallery, game = self.requests.gallery, field(request, "game", str)
        games = stored_games([str(gallery.paths(game, None)[0])])
        try:
            files = site_files(gallery.listing(game).title(""), games, runtime_files(None))
        except click.ClickException as error:
            raise Refusal(error.message, 502) from None
        return {"zip": b64encode(zipped(files)).decode()}

    def _check(self, game: Path, deck: Path | None) -> list[Json]:
        run = partial(self._rooms.services.workers.run, problems_in, game, deck, is_slow=True)
        return from_thread.run(run)
