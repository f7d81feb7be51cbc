"""A `Host` with no server, and pages that speak to it directly."""

import json
from functools import cache
from itertools import count
from unittest.mock import patch

import cardrules
from cardrules.api.match import rulebook_of
from cardrules.table.hosting import table
from cardrules.table.hosting.host import Hooks
from cardrules.table.hosting.lobby import Lobby
from cardrules.table.hosting.requests import Device
from cardrules.table.hosting.stores import MemoryStore
from pages import Page, Refused
from wire_types import check

_names = count()


@cache
def rulebook(game, **options):
    return rulebook_of(cardrules.load(game, options))


class Hosted:
    """One table. Its `pages` are the opener's, and then one for each "guest", who sits down."""

    def __init__(self, game, *kinds, seed=3, store=None, language="en", **options):
        self.jobs, self.screens = [], []
        self.lobby = Lobby(store or MemoryStore(), Hooks(self.jobs.append))
        opener = Device("opener", True, language)
        seats = [{"kind": kind} for kind in kinds] or None
        with patch.object(table, "new_seed", lambda: seed):
            self.host = self.lobby.open(opener, rulebook(game, **options), seats)
        self.pages = [self.come(opener)]
        for seat in (seat for seat, kind in enumerate(kinds) if kind == "guest"):
            self.pages.append(self.come())
            self.pages[-1].do("sit", seat=seat, name=f"Guest {seat}")

    @property
    def session(self):
        return self.host.table.session

    def moves(self):
        return self.session.match.record()["moves"]

    def make_any(self, luck):
        """A legal move at random, even one that no page would be asked for."""
        seat = self.session.match.to_move
        self.session.submit(seat, luck.choice(self.session.state_to_move(seat).moves()))
        for page in self.screens:
            page.do("ping")

    def read(self):
        """Everybody reads the results that wait. Returns the first page's views of them."""
        views, *_ = [page.read() for page in self.pages]
        return views

    def come(self, device=None):
        page = HostedPage(self, device or Device(f"device {next(_names)}", False, "en"))
        self.screens.append(page)
        self.deliver(self.host.connect(page, page.device))
        return page

    def reload(self, page):
        page.leave()
        return self.come(page.device)

    def deliver(self, messages):
        for page, message in messages:
            page.heard.append(json.dumps(message))
            check(page.take(json.loads(page.heard[-1])), "Message")
        return messages

    def think(self):
        """Does the jobs, and those that follow from them."""
        while self.jobs:
            job = self.jobs.pop(0)
            self.deliver(self.host.finish(job, job.run()))


class HostedPage(Page):
    def __init__(self, hosted, device):
        super().__init__()
        self.hosted, self.device, self.heard = hosted, device, []

    def do(self, command, /, **details):
        messages = self.hosted.deliver(self.hosted.host.handle(self, {"do": command, **details}))
        own = [message for page, message in messages if page is self]
        for message in own:
            if message["is"] == "refused":
                raise Refused(message["text"])
        return own

    def hint(self):
        self.do("hint")
        self.hosted.think()
        return json.loads(self.heard[-1])

    def leave(self):
        self.hosted.deliver(self.hosted.host.disconnect(self))
