"""What the gallery and set-up pages ask of the server. static/wire.d.ts has the answers."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from starlette.concurrency import run_in_threadpool

from cardrules import RulesError
from cardrules.api.rulebook import Rulebook
from cardrules.wording.narration import Narrator
from cardrules_cli.web import limits, page_data
from cardrules_cli.web.access import Device
from cardrules_cli.web.gallery import GameRequest, listing_of
from cardrules_cli.web.invitations import invitation
from cardrules_cli.web.refusals import HOST_ONLY, MALFORMED, Rate, Refusal, field
from cardrules_cli.web.rooms import Rooms
from cardrules_cli.web.workers import problems_in

Json = dict[str, Any]


class Api:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._site, self._gallery, self._workers, _ = rooms.services
        self._new_tables = Rate(*limits.NEW_TABLES)
        self._cover_narrator = lru_cache(limits.CACHED_GAMES)(self._read_narrator)
        self._drawing = threading.Lock()

    async def answer(self, name: str, request: Json, device: Device, address: str) -> Json:
        may_start = device.is_owner or self._site.is_open
        if name == "home":
            return await self._home(device, may_start)
        if name == "device":
            return {"isHost": device.is_owner}
        if name == "invitation":
            table = self._rooms.find(field(request, "table", str)).table.booking.id
            asked = field(request, "address", str, ""), field(request, "origin", str, "")
            return await run_in_threadpool(invitation, self._site, table, *asked, device.language)
        if name == "join":
            room = self._rooms.find_by_code(field(request, "code", str), address)
            return {"table": room.table.booking.id}
        if not may_start or (name == "changes" and not device.is_owner):
            raise Refusal(HOST_ONLY, 403)
        wish = _wish(request)
        try:
            match name:
                case "setup":
                    return await run_in_threadpool(self._setup, wish, device)
                case "variant":
                    return await run_in_threadpool(self._variant, wish)
                case "changes":
                    return await self._changes(wish, field(request, "version", str))
                case "start":
                    if not device.is_owner:
                        self._new_tables.spend(address)
                    room = await self._rooms.open(device, wish, request)
                    return {"table": room.table.booking.id}
        except RulesError as error:
            raise Refusal(error.problems[0].message) from None
        raise Refusal(MALFORMED, 404)

    async def _home(self, device: Device, may_start: bool) -> Json:
        games = (
            await run_in_threadpool(self._gallery.listings, device.language) if may_start else []
        )
        tables = [
            {"id": each.id, "title": each.title, "names": each.names, "over": each.is_over}
            for each in self._rooms.bookings_of(device)[:12]
        ]
        return {"mayStart": may_start, "games": games, "tables": tables}

    def _setup(self, wish: GameRequest, device: Device) -> Json:
        """As much as can be told, and the problems that stop the rest."""
        gallery, language = self._gallery, device.language
        path, _ = gallery.paths(wish.game, wish.deck)
        found: Json = {
            "title": listing_of(path).title(language),
            "about": "",
            **{name: [] for name in ("options", "counts", "rules", "problems")},
            "decks": gallery.deck_listings() if wish.deck else [],
            "shared": self._site.is_shared,
            "version": gallery.version(wish.game, wish.deck) if device.is_owner else None,
        }
        try:
            usual = gallery.rulebook(wish._replace(options={}))
            found["options"] = page_data.options_json(usual, usual, _narrator(usual, language))
            if any(each.category for each in usual.deck.fields.values()):
                found["decks"] = gallery.deck_listings()
            known = {name: value for name, value in wish.options.items() if name in usual.options}
            chosen = gallery.rulebook(wish._replace(options=known))
            narrator = _narrator(chosen, language)
            found |= {
                "about": narrator.about("game") or "",
                "options": page_data.options_json(usual, chosen, narrator),
                "counts": chosen.player_counts,
                "rules": page_data.rules_json(chosen, narrator),
            }
        except RulesError as error:
            problems = error.problems
            found["problems"] = [page_data.problem_json(each, device.is_owner) for each in problems]
        return found

    def _variant(self, wish: GameRequest) -> Json:
        gallery = self._gallery
        usual, chosen = gallery.rulebook(wish._replace(options={})), gallery.rulebook(wish)
        return page_data.variant_json(usual, chosen, *gallery.paths(wish.game, wish.deck))

    async def _changes(self, wish: GameRequest, known: str) -> Json:
        version = await run_in_threadpool(self._gallery.version, wish.game, wish.deck)
        if version == known:
            return {"version": version, "problems": []}
        paths = self._gallery.paths(wish.game, wish.deck)
        problems = await self._workers.run(problems_in, *paths, is_slow=True)
        return {"version": version, "problems": problems}

    def cover(self, game: str) -> str:
        gallery = self._gallery
        path, twin = gallery.paths(game, None)[0], gallery.first_with_same_deck(game)
        with self._drawing:
            narrator = self._cover_narrator(twin, gallery.version(twin, None))
            return page_data.cover_svg(narrator, path.name)

    def _read_narrator(self, game: str, _version: str | None) -> Narrator | None:
        try:
            return _narrator(self._gallery.rulebook(GameRequest(game, None, {})), "en")
        except RulesError:
            return None


def _narrator(rulebook: Rulebook, language: str) -> Narrator:
    return Narrator(rulebook.code(rulebook.fewest_players), language)


def _wish(request: Mapping[str, Any]) -> GameRequest:
    options = field(request, "options", dict, {})
    if not all(isinstance(value, str) for value in options.values()):
        raise Refusal(MALFORMED)
    return GameRequest(
        field(request, "game", str), field(request, "deck", str, "") or None, options
    )
