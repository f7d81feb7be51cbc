"""A server on this computer's loopback, and clients that speak to it as the page does."""

import json
import os
import re
import secrets
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import contextmanager
from urllib.error import HTTPError

import psutil
from websockets.sync.client import connect

from cardrules.gallery.gallery import Gallery
from cardrules_cli.web import server
from cardrules_cli.web.access import Site
from cardrules_cli.web.app import make_app
from cardrules_cli.web.room import Services
from cardrules_cli.web.workers import Workers
from pages import Page, Refused

HOST = "0123456789abcdef" * 2
PATIENCE = 60
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextmanager
def running(folder, pace=0.0, **site):
    """Serves `folder`, keeps its tables under it, and yields its address and its rooms."""
    listener = server.listen("127.0.0.1", 0)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    site = Site(site.pop("url", url), folder / ".tables", HOST, **site)
    app = make_app(Services(site, Gallery(folder, site.signature), Workers(), pace))
    uvicorn = server.server_for(app)
    thread = threading.Thread(target=uvicorn.run, args=[[listener]])
    thread.start()
    try:
        yield url, app.state.rooms
    finally:
        uvicorn.should_exit = True
        thread.join()


@contextmanager
def killed_afterwards(folder, port=0):
    """Runs the real command. Yields the address and the host's token that it prints."""
    command = [sys.executable, "-m", "cardrules_cli", "serve", "--no-browser", f"--port={port}"]
    environment = os.environ | {"XDG_DATA_HOME": str(folder / "data")}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            links = (re.search(r"(http://\S+)/#host=(\w+)", line) for line in process.stdout)
            yield next(filter(None, links)).groups()
        finally:
            workers = psutil.Process(process.pid).children()
            process.kill()
    deadline = time.monotonic() + PATIENCE
    while any(map(is_alive, workers)):
        assert time.monotonic() < deadline, "a worker has outlived the server"
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def fetch(url, data=None, **headers):
    """The status, headers and text of the answer."""
    try:
        answer = _direct.open(urllib.request.Request(url, data, headers), timeout=PATIENCE)
    except HTTPError as error:
        answer = error
    with answer:
        return answer.status, answer.headers, answer.read().decode(errors="replace")


class Device(Page):
    """One browser. `heard` holds every message as it came over the wire."""

    def __init__(self, url, host="", language="en"):
        super().__init__()
        self.url = url
        self.identity = {"token": secrets.token_hex(16), "host": host, "language": language}
        self.socket = None
        self.heard = []

    def ask(self, name, /, **request):
        data = json.dumps(self.identity | request).encode()
        status, _, text = fetch(f"{self.url}/api/{name}", data, Origin=self.url)
        if status != 200:
            raise Refused(text)
        return json.loads(text)

    def start(self, game, *kinds, **wish):
        """Opens a table, and comes to it."""
        seats = {"seats": [{"kind": kind} for kind in kinds]} if kinds else {}
        return self.enter(self.ask("start", game=game, **seats, **wish)["table"])

    def enter(self, table):
        self.leave()
        self.table, self.room, self.view = table, None, None
        address = f"{self.url.replace('http', 'ws')}/socket/{table}"
        self.socket = connect(address, origin=self.url, proxy=None, max_size=None, max_queue=None)
        self.socket.__enter__()
        self.socket.send(json.dumps({"do": "hello", **self.identity}))
        self.hear()
        self.catch_up()
        return self

    def leave(self):
        if self.socket:
            self.socket.close()

    def hear(self):
        text = self.socket.recv(PATIENCE)
        message = self.take(json.loads(text))
        self.heard += [text] * (message["is"] != "pong")
        return message

    def catch_up(self):
        """Everything that the server has sent so far."""
        self.socket.send('{"do": "ping"}')
        messages = []
        while (message := self.hear())["is"] != "pong":
            messages.append(message)
        return messages

    def do(self, command, /, **details):
        self.socket.send(json.dumps({"do": command, **details}))
        messages = self.catch_up()
        for message in messages:
            if message["is"] == "refused":
                raise Refused(message["text"])
        return messages

    def hint(self):
        messages = self.do("hint")
        while not (hints := [each for each in messages if each["is"] == "hint"]):
            messages = [self.hear()]
        return hints[0]

    def until(self, test):
        while not test(self):
            self.hear()


def seated(host, game, players, **wish):
    """The host in the first seat, and a new device in each of the others."""
    devices = [host.start(game, "here", *["guest"] * (players - 1), **wish)]
    for seat in range(1, players):
        devices.append(Device(host.url).enter(host.table))
        devices[-1].do("sit", seat=seat, name=f"Guest {seat}")
    for device in devices:
        device.catch_up()
    return devices


def key_of(host, title):
    return next(game["key"] for game in host.ask("home")["games"] if game["title"] == title)
