import json

import pytest

from cardrules.standalone import Standalone


class Refused(Exception):
    pass


class Shop:
    """The workshop as a page sees it, with no browser and no server."""

    Refused = Refused

    def __init__(self, folder):
        self.program, self.folder = Standalone(folder / "none", folder), folder / "work"

    def ask(self, what, **request):
        answer = self.program.request(f"workshop-{what}", json.dumps(request))
        if answer["status"] != 200:
            raise Refused(answer["text"])
        return json.loads(answer["text"])

    def new(self, game, title="Ours"):
        return self.ask("new", game=game, title=title)["file"]

    def save(self, file, text, **more):
        version = self.ask("read", file=file)["version"]
        assert self.ask("save", file=file, text=text, version=version, **more)["saved"]

    def change(self, file, what="change", **request):
        self.save(file, self.ask(what, file=file, **request)["text"])

    def versions(self, file):
        found = self.ask("versions", file=file)["versions"]
        return [self.ask("read", file=file, earlier=each["id"])["text"] for each in found]


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    return Shop(tmp_path)
