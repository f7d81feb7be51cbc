"""What `cardrules serve` does, for one visitor and with no server. static/worker.js runs it.

    program = Standalone(Path("/games"), Path("/data"))
    program.request("start", body)        {"status": 200, "text": '{"table": "ID"}'}
    program.connect(1, "ID", hello)       {"sent": [(1, '{"is": "room", ...}'), ...]}

A connection to a table is named by a number. An answer also lists the `jobs` that have come up: the
worker calls `think` for each, and then `finish` when its pause is over.
"""

from __future__ import annotations

import json
import os
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from cardrules.gallery.gallery import Gallery
from cardrules.gallery.published import INDEX, PublishedGallery
from cardrules.gallery.requests import Requests
from cardrules.gallery.tables import open_table, renew
from cardrules.table.hosting.host import Hooks, Host, Messages
from cardrules.table.hosting.jobs import Job, Thought
from cardrules.table.hosting.lobby import Lobby
from cardrules.table.hosting.requests import Device, Json, Refusal, field
from cardrules.table.hosting.stores import FolderStore
from cardrules.workshop.requests import add_routes


def _key(path: str) -> str:
    return sha256(path.encode(errors="replace")).hexdigest()[:20]


def _picture_url(host: Host, card: int) -> str:
    picture = host.views.picture(card)
    return f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}" if picture else ""


class Standalone:
    """If `games` holds none, it offers the bundled games and the visitor's own.

    All that it keeps is in `data`, which the worker copies to the browser's storage.
    """

    def __init__(self, games: Path, data: Path) -> None:
        os.environ["XDG_DATA_HOME"] = str(data)
        self._work, self._is_owner = data / "work", not (games / INDEX).exists()
        self._work.mkdir(parents=True, exist_ok=True)
        gallery = Gallery(self._work, _key) if self._is_owner else PublishedGallery(games)
        self._new_jobs: list[Job] = []
        hooks = Hooks(self._new_jobs.append, _picture_url, partial(renew, gallery))
        self._lobby = Lobby(FolderStore(data / "tables"), hooks)
        self._requests = Requests(gallery, is_open=True)
        self._requests.routes |= {
            "tables": lambda _, device: {"tables": self._lobby.tables_of(device)},
            "start": self._start,
            "forget": self._forget,
            "save": self._save,
            "cover": lambda asked, _: {
                "svg": self._requests.tiles.cover(field(asked, "game", str))
            },
        }
        if self._is_owner:
            add_routes(self._requests, self._lobby)
        self._connections: dict[int, Host] = {}
        self._numbers = count()
        self._jobs: dict[int, tuple[Host, Job]] = {}
        self._thoughts: dict[int, Thought] = {}

    def call(self, text: str) -> str:
        """Takes a method's name and its arguments, and gives its answer. Both are JSON."""
        name, *arguments = json.loads(text)
        method: Callable[..., Json] = getattr(self, name)
        answer: Json = method(*arguments) | {"jobs": []}
        while self._new_jobs:
            number, job = next(self._numbers), self._new_jobs.pop(0)
            self._jobs[number] = self._lobby.find(job.table), job
            answer["jobs"].append([number, job.pause])
        return json.dumps(answer)

    def _device(self, asked: Json) -> Device:
        """Every tab is the same visitor, so the tables outlast the page's own token."""
        return Device("visitor", self._is_owner, field(asked, "language", str, "en"))

    # Requests

    def request(self, name: str, body: str) -> Json:
        asked = json.loads(body)
        device = self._device(asked)
        try:
            return {"status": 200, "text": json.dumps(self._requests.answer(name, asked, device))}
        except Refusal as refusal:
            return {"status": refusal.status, "text": refusal.text(device.language)}

    def _start(self, asked: Json, device: Device) -> Json:
        wish = self._requests.wish(asked, device)
        host = open_table(self._requests.gallery, self._lobby, wish, asked, device)
        return {"table": host.table.record.id}

    def _forget(self, asked: Json, device: Device) -> Json:
        """Nobody else is at it, and nothing else could reach its save, so both go."""
        host = self._lobby.find(field(asked, "table", str))
        host.close()
        Path(host.table.record.save).unlink(missing_ok=True)
        return {}

    def _save(self, asked: Json, device: Device) -> Json:
        table = self._lobby.find(field(asked, "table", str)).table
        table.load()
        return {"file": Path(table.record.save).name, "text": table.session.saved().decode()}

    # Tables

    def connect(self, connection: int, table: str, hello: str) -> Json:
        device = self._device(json.loads(hello))
        try:
            host = self._connections[connection] = self._lobby.find(table)
        except Refusal as refusal:
            return _sent([(connection, {"is": "closed", "text": refusal.text(device.language)})])
        return _sent(host.connect(connection, device))

    def send(self, connection: int, text: str) -> Json:
        host = self._connections.get(connection)
        return _sent(host.handle(connection, json.loads(text)) if host else [])

    def close(self, connection: int) -> Json:
        host = self._connections.pop(connection, None)
        return _sent(host.disconnect(connection) if host else [])

    def think(self, job: int) -> Json:
        self._thoughts[job] = self._jobs[job][1].run()
        return {}

    def finish(self, job: int) -> Json:
        host, asked = self._jobs.pop(job)
        return _sent(host.finish(asked, self._thoughts.pop(job)))

    def reread(self, paths: list[str]) -> Json:
        """Another tab has changed these files. Pages at the tables that they hold connect again."""
        stale = self._lobby.reread(
            lambda record: record.save in paths or any(Path(x).stem == record.id for x in paths)
        )
        lost = [connection for connection, host in self._connections.items() if host in stale]
        for connection in lost:
            del self._connections[connection]
        return {"lost": lost}


def _sent(messages: Messages) -> dict[str, Any]:
    return {"sent": [(connection, json.dumps(message)) for connection, message in messages]}
