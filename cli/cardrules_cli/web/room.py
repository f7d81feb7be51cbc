"""Runs one table for those connected to it.

Each command runs on a thread while the room's lock is held, so the event loop stays free and no
table waits for another. Bots think in other processes, with the lock released.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from cardrules import RulesError
from cardrules.api.match import rulebook_of
from cardrules.base.languages import translatable
from cardrules.gallery.form import renewed
from cardrules.gallery.gallery import Gallery, GameRequest
from cardrules.table.hosting.requests import HOST_ONLY, MALFORMED, NO_TABLE, Refusal, field
from cardrules.table.hosting.texts import rules_json
from cardrules_cli.web import limits
from cardrules_cli.web.access import Site
from cardrules_cli.web.table import NOT_SEATED, Table
from cardrules_cli.web.viewer import Viewer, encoded
from cardrules_cli.web.workers import Workers, bot_move, hint

T = TypeVar("T")
Json = dict[str, Any]
# How long a bot leaves people to see a move, and a moment such as a finished trick.
SECONDS_FOR_A_MOVE = 0.7
SECONDS_FOR_A_MOMENT = 2.0


class Services(NamedTuple):
    """What all the rooms share. `pace` scales the bots' pauses."""

    site: Site
    gallery: Gallery
    workers: Workers
    pace: float = 1.0


class Turn(NamedTuple):
    """A decision to be thought about elsewhere, and how to tell that it is still open."""

    seat: int
    kind: str
    cursor: str
    deal: int
    saved: bytes

    def is_same_as(self, other: Turn | None) -> bool:
        """The saves may differ, since others can choose meanwhile in `together`."""
        return other is not None and self._replace(saved=b"") == other._replace(saved=b"")


class Room:
    def __init__(self, table: Table, services: Services) -> None:
        self.table, self._services = table, services
        self.viewers: list[Viewer] = []
        self.last_used = time.time()
        self.is_closed = False
        self._lock = asyncio.Lock()
        self._bots: asyncio.Task[None] | None = None
        self._bot_turn: Turn | None = None
        self._quiet_until = 0.0

    def _present(self) -> set[str]:
        return {viewer.device.digest for viewer in self.viewers}

    async def _read(self, look: Callable[[], T]) -> T:
        async with self._lock:
            return await asyncio.to_thread(look)

    async def change(self, change: Callable[[], object]) -> None:
        """Makes a change, and sends everybody its results. They are sent even if it is refused."""
        messages: list[tuple[Viewer, str]] = []

        def run() -> None:
            try:
                change()
            finally:
                if self.table.is_loaded:
                    messages.extend(self._updates())

        async with self._lock:
            if self.is_closed:
                raise Refusal(NO_TABLE, 404)
            try:
                await asyncio.to_thread(run)
            finally:
                self.last_used = time.time()
                for viewer, message in messages:
                    viewer.post(message)
                if self._bot_turn and (self._bots is None or self._bots.done()):
                    self._bots = asyncio.create_task(self._play_bots())

    def _updates(self) -> list[tuple[Viewer, str]]:
        table, present, site = self.table, self._present(), self._services.site
        found = [(v, message) for v in self.viewers for message in v.updates(table, site, present)]
        if shown := [message["steps"] for _, message in found if message.get("steps")]:
            moments = max(sum(bool(step["turned"]) for step in steps) for steps in shown)
            seconds = SECONDS_FOR_A_MOVE + SECONDS_FOR_A_MOMENT * moments
            self._quiet_until = time.monotonic() + seconds * self._services.pace
        # With nobody there to see it, a game between bots would only burn the processor.
        seat = table.bot_to_move() if self.viewers else None
        self._bot_turn = None if seat is None else self._turn(seat)
        return [(viewer, encoded(message)) for viewer, message in found]

    # Coming and going

    async def enter(self, viewer: Viewer) -> None:
        def enter() -> None:
            if len(self.viewers) >= limits.CONNECTIONS_AT_A_TABLE:
                # Onlookers cannot keep a player or the host out.
                device = viewer.device
                belongs = self.table.seats_of(device) or self.table.is_host(device)
                if not belongs or device.digest in self._present():
                    raise Refusal(translatable("This table has no room for another screen."))
            try:
                self.table.load()
            except RulesError:
                raise Refusal(translatable("This table's saved game is gone or damaged.")) from None
            self.viewers.append(viewer)

        await self.change(enter)

    async def leave(self, viewer: Viewer) -> None:
        if viewer in self.viewers:
            with suppress(Refusal):
                await self.change(lambda: self.viewers.remove(viewer))

    async def unload_if_unused(self) -> None:
        async with self._lock:
            if not self.viewers and time.time() - self.last_used > limits.SECONDS_IN_MEMORY:
                self.table.unload()

    async def close(self) -> None:
        """The table is gone for good. Its save stays."""
        async with self._lock:
            self.is_closed, self._bot_turn = True, None
            with suppress(OSError):
                self.table.path.unlink()
            for viewer in self.viewers:
                text = Refusal(NO_TABLE).text(viewer.device.language)
                viewer.post(encoded({"is": "closed", "text": text}))
                viewer.post(None)

    # Commands

    async def obey(self, viewer: Viewer, message: Mapping[str, Any]) -> Json | None:
        """Returns the answer for this viewer alone, if there is one. Raises `Refusal`."""
        table, device = self.table, viewer.device

        def text(name: str) -> str:
            return field(message, name, str)

        def number(name: str) -> int:
            return field(message, name, int)

        match text("do"):
            case "ping":
                return {"is": "pong"}
            case "rules":
                return await self._read(lambda: self._rules(viewer))
            case "why":
                card, tried = text("card"), field(message, "move", str, "")
                return await self._read(lambda: self._why(viewer, card, tried))
            case "hint":
                return await self._hint(viewer)
            case "move":
                move = text("move"), text("cursor"), number("deal"), device.language
                await self.change(lambda: table.move(self._seat_of(viewer), *move))
            case "look":
                await self.change(lambda: self._look(viewer, number("seat")))
            case "sit":
                await self.change(lambda: table.sit(device, number("seat"), text("name")))
            case "give":
                seat, to = number("seat"), text("to")
                await self.change(lambda: table.give(device, seat, to, self._present()))
            case "ask":
                what = text("what")
                await self.change(lambda: table.ask(device, viewer.seat, what, self._present()))
            case "answer":
                await self._answer(viewer, field(message, "agrees", bool))
            case "redeal" if device.is_owner:
                await self.change(self._redeal)
            case "close" if table.is_host(device):
                await self.close()
            case "redeal" | "close":
                raise Refusal(HOST_ONLY)
            case _:
                raise Refusal(MALFORMED)
        return None

    def _seat_of(self, viewer: Viewer) -> int:
        seat = viewer.seat
        if seat is None or seat not in self.table.seats_of(viewer.device):
            raise Refusal(NOT_SEATED)
        if not self.table.booking.is_started:
            raise Refusal(translatable("The cards are dealt when every seat is taken."))
        return seat

    def _look(self, viewer: Viewer, seat: int) -> None:
        if seat not in self.table.seats_of(viewer.device):
            raise Refusal(NOT_SEATED)
        viewer.seat = seat

    async def _answer(self, viewer: Viewer, agrees: bool) -> None:
        question = self.table.question
        await self.change(lambda: self.table.answer(viewer.device, agrees))
        for asker in self.viewers if question and not agrees else ():
            if question and asker is not viewer and asker.seat == question.seat:
                text = Refusal(translatable("The answer is no.")).text(asker.device.language)
                asker.post(encoded({"is": "notice", "text": text}))

    def _rules(self, viewer: Viewer) -> Json:
        session = self.table.session
        narrator = session.narrator(viewer.device.language)
        return {"is": "rules", "sections": rules_json(rulebook_of(session.match), narrator)}

    def _why(self, viewer: Viewer, card: str, move: str) -> Json | None:
        """Why a card cannot be picked, or if a move is given, why not as a part of that."""
        session, seat, language = self.table.session, self._seat_of(viewer), viewer.device.language
        numbers = session.narrator().code.card_numbers
        if card not in numbers:
            raise Refusal(MALFORMED)
        text = (
            session.refusal(seat, move, language)
            if move
            else session.why_not(seat, numbers[card], language)
        )
        return {"is": "notice", "text": text} if text else None

    def _redeal(self) -> None:
        """A new game from the files as they are now, with the house rules that still apply."""
        table, gallery = self.table, self._services.gallery
        booking, session = table.booking, table.session
        version = gallery.version(booking.game, booking.deck)
        wish = GameRequest(booking.game, booking.deck, booking.options)
        wish, _ = renewed(gallery, wish, rulebook_of(session.match), session.language)
        rulebook, booking.options = gallery.rulebook(wish), dict(wish.options)
        table.deal(rulebook, session.players, session.language, version)

    # Thinking

    def _turn(self, seat: int) -> Turn:
        session = self.table.session
        kind, deal = session.players[seat].kind, self.table.booking.deal
        return Turn(seat, kind, session.cursor(seat), deal, session.saved())

    async def _hint(self, viewer: Viewer) -> Json | None:
        def turn_now() -> Turn:
            if (seat := self._seat_of(viewer)) not in self.table.session.waiting_for():
                raise Refusal(translatable("It is not your move."))
            return self._turn(seat)

        turn, language = await self._read(turn_now), viewer.device.language
        found = await self._services.workers.run(
            hint, turn.saved, turn.seat, language, is_slow=False
        )
        return found if turn.is_same_as(await self._read(turn_now)) else None

    async def _play_bots(self) -> None:
        while turn := self._bot_turn:
            with suppress(Refusal):
                await self._play_bot(turn)

    async def _play_bot(self, turn: Turn) -> None:
        def move() -> None:
            # The table may have changed while the bot was thinking.
            if turn.is_same_as(self._bot_turn):
                self.table.bot_move(turn.seat, thought)

        thought: str | RulesError
        try:
            thought = await self._services.workers.run(
                bot_move, turn.saved, is_slow=turn.kind == "hard"
            )
        except RulesError as error:
            thought = error
        await asyncio.sleep(self._quiet_until - time.monotonic())
        await self.change(move)
