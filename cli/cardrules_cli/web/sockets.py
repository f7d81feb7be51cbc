"""The WebSocket of a table. A client says hello with its token, and then sends commands."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from cardrules.base.languages import translatable
from cardrules.table.hosting.host import only_looks
from cardrules.table.hosting.requests import MALFORMED, Refusal
from cardrules_cli.web import limits
from cardrules_cli.web.refusals import Rate
from cardrules_cli.web.room import Outbox, Room, encoded
from cardrules_cli.web.rooms import Rooms


def json_object(text: str | bytes) -> dict[str, Any]:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        raise Refusal(MALFORMED) from None
    if not isinstance(found, dict):
        raise Refusal(MALFORMED)
    return found


class Sockets:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._open = 0

    async def serve(self, socket: WebSocket) -> None:
        self._open += 1
        try:
            await socket.accept()
            await self._greet(socket)
        except (WebSocketDisconnect, TimeoutError):
            pass
        finally:
            self._open -= 1

    async def _greet(self, socket: WebSocket) -> None:
        language = "en"
        try:
            hello = await asyncio.wait_for(_receive(socket), limits.SECONDS_TO_SAY_HELLO)
            device, outbox = self._rooms.services.site.device(json_object(hello)), Outbox()
            language = device.language
            if self._open > limits.CONNECTIONS:
                raise Refusal(translatable("The server is full. Try again later."))
            room = self._rooms.find(socket.path_params["table"])
            try:
                await asyncio.shield(room.call(room.host.connect, outbox, device))
                await _converse(socket, room, outbox, language)
            finally:
                await asyncio.shield(room.call(room.host.disconnect, outbox))
        except Refusal as refusal:
            await socket.send_text(encoded({"is": "closed", "text": refusal.text(language)}))
            await socket.close()


async def _converse(socket: WebSocket, room: Room, outbox: Outbox, language: str) -> None:
    """Until the client leaves, the table closes, or the client stops reading."""
    waits = _listen(socket, room, outbox, language), _send(socket, outbox), outbox.is_stalled.wait()
    tasks = [asyncio.create_task(each) for each in waits]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()


async def _receive(socket: WebSocket) -> str:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or ""


async def _listen(socket: WebSocket, room: Room, outbox: Outbox, language: str) -> None:
    rate = Rate(*limits.MESSAGES)
    while True:
        text = await _receive(socket)
        try:
            rate.spend()
            # A command that has begun is finished even if the client goes, since it holds the lock.
            command = json_object(text)
            call = room.call(room.host.handle, outbox, command, is_light=only_looks(command))
            await asyncio.shield(call)
        except Refusal as refusal:
            outbox.post(encoded({"is": "refused", "text": refusal.text(language)}))


async def _send(socket: WebSocket, outbox: Outbox) -> None:
    # Starlette raises RuntimeError for a socket that has closed meanwhile.
    with suppress(RuntimeError):
        while (message := await outbox.queue.get()) is not None:
            await socket.send_text(message)
        await socket.close()
