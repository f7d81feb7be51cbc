"""The WebSocket of a table. A client says hello with its token, and then sends commands."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from cardrules import RulesError
from cardrules.base.languages import translatable
from cardrules.table.hosting.requests import MALFORMED, Refusal
from cardrules_cli.web import limits
from cardrules_cli.web.refusals import Rate
from cardrules_cli.web.room import Room
from cardrules_cli.web.rooms import Rooms
from cardrules_cli.web.viewer import Viewer, encoded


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
            viewer = Viewer(self._rooms.services.site.device(json_object(hello)))
            language = viewer.device.language
            if self._open > limits.CONNECTIONS:
                raise Refusal(translatable("The server is full. Try again later."))
            room = self._rooms.find(socket.path_params["table"])
            try:
                await room.enter(viewer)
                await _converse(socket, room, viewer)
            finally:
                await asyncio.shield(room.leave(viewer))
        except Refusal as refusal:
            await socket.send_text(encoded({"is": "closed", "text": refusal.text(language)}))
            await socket.close()


async def _converse(socket: WebSocket, room: Room, viewer: Viewer) -> None:
    """Until the client leaves, the table closes, or the client stops reading."""
    tasks = [
        asyncio.create_task(each)
        for each in (_listen(socket, room, viewer), _send(socket, viewer), viewer.is_stalled.wait())
    ]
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


async def _listen(socket: WebSocket, room: Room, viewer: Viewer) -> None:
    rate = Rate(*limits.MESSAGES)
    while True:
        text = await _receive(socket)
        # A command that has begun is finished even if the client goes, since it holds the lock.
        await asyncio.shield(_answer(text, rate, room, viewer))


async def _answer(text: str, rate: Rate, room: Room, viewer: Viewer) -> None:
    try:
        rate.spend()
        answer = await room.obey(viewer, json_object(text))
    except Refusal as refusal:
        answer = {"is": "refused", "text": refusal.text(viewer.device.language)}
    except RulesError as error:
        fault = Refusal(translatable("The rules have a fault, so that move cannot be made."))
        is_owner, language = viewer.device.is_owner, viewer.device.language
        reason = error.problems[0].message if is_owner else fault.text(language)
        answer = {"is": "refused", "text": reason}
    if answer:
        viewer.post(encoded(answer))


async def _send(socket: WebSocket, viewer: Viewer) -> None:
    # Starlette raises RuntimeError for a socket that has closed meanwhile.
    with suppress(RuntimeError):
        while (message := await viewer.outbox.get()) is not None:
            await socket.send_text(message)
        await socket.close()
