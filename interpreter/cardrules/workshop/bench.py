"""What the workshop's requests work with: the folder, and the games read from it."""

from __future__ import annotations

from pathlib import Path

from cardrules.api.rulebook import Rulebook
from cardrules.base import bundled
from cardrules.base.languages import translatable
from cardrules.base.problems import RulesError, Source
from cardrules.base.stores import DISK, Memory
from cardrules.editing.draft import Draft
from cardrules.editing.reparsing import reparse
from cardrules.gallery.gallery import Gallery, GameRequest
from cardrules.loading.decoding import decoded
from cardrules.loading.files import Files
from cardrules.table.hosting.lobby import Lobby
from cardrules.table.hosting.requests import Json, Refusal, field
from cardrules.workshop import limits
from cardrules.workshop.folder import OUTSIDE, Folder

BROKEN = translatable("The rules have a mistake. Mend it under Rules, or use an earlier version.")


class Bench:
    def __init__(self, gallery: Gallery, lobby: Lobby) -> None:
        self.folder, self.gallery, self.lobby = Folder(gallery.workshop), gallery, lobby
        self._draft: tuple[Path, Draft] | None = None

    def game(self, request: Json) -> str:
        """The name of the rule file that a request is about."""
        name = field(request, "file", str)
        if not self.folder.path(name).name.lower().endswith(bundled.SUFFIX):
            raise Refusal(OUTSIDE)
        return name

    def text(self, name: str) -> str:
        return as_text(self.folder.read(name), name)

    def key(self, name: str) -> str:
        return self.gallery.key_of(self.folder.path(name))

    def rulebook(self, name: str) -> Rulebook:
        """The game as it is saved."""
        try:
            return self.gallery.rulebook(GameRequest(self.key(name), None, {}))
        except RulesError:
            raise Refusal(BROKEN) from None

    def files_with(self, name: str, text: str) -> Files:
        return Files(Memory({self.folder.path(name): text}, DISK), reparse)

    def rulebook_with(self, name: str, text: str) -> Rulebook:
        """The game as it would be with this text. Raises `RulesError`."""
        files = self.files_with(name, text)
        return Rulebook.read(files, files.given(self.folder.path(name), "game"), None, {})

    def draft(self, request: Json, afresh: bool = False) -> Draft:
        """The text being typed. Only `afresh` notices a change in the files that it names."""
        path, text = self.folder.path(self.game(request)), field(request, "text", str)
        earlier = self._draft[1] if self._draft and self._draft[0] == path else None
        if earlier is None or earlier.typed != text or afresh:
            earlier = Draft(path, {path: text}, earlier)
            self._draft = path, earlier
        return earlier


def as_text(content: bytes, name: str) -> str:
    return decoded(content, name, limits.FILE_BYTES, Source(name, "").at())[0].text
