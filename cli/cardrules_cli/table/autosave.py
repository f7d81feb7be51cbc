"""Keeps a game saved while it is played, and tells the players when that goes wrong."""

from __future__ import annotations

import os
from pathlib import Path

from cardrules.table.save_files import SaveFile, fresh_path
from cardrules.table.session import Session
from cardrules.table.typed_moves import folded
from cardrules_cli.shell import command_line
from cardrules_cli.table.screen import Screen


class Autosave:
    def __init__(self, session: Session, file: SaveFile | None, screen: Screen) -> None:
        self._session, self._file, self._screen = session, file, screen
        self._has_failed = False

    def keep(self) -> None:
        """A failure is told once, and saving is tried again at every move."""
        if self._file is None:
            return
        _ = self._screen.narrator.gettext
        trouble = self._write(self._file)
        if isinstance(trouble, FileExistsError):
            taken, self._file = self._file.path, SaveFile(fresh_path(self._file.path.name))
            moved = _("Something else has written to {taken}, so this game now goes to {file}.")
            self._screen.remark(moved.format(taken=taken, file=self._file.path))
            trouble = self._write(self._file)
        if trouble and not self._has_failed:
            self._screen.remark(self._warning(self._file, trouble))
        self._has_failed = trouble is not None

    def save_as(self, name: str) -> None:
        """From now on the game is kept in this file. With no name, in the one that it has."""
        _ = self._screen.narrator.gettext
        file = SaveFile(Path(os.path.expanduser(name.strip("\"'")))) if name else self._file
        if file is None:
            return
        if self._file and os.path.realpath(file.path) == os.path.realpath(self._file.path):
            file = self._file
        elif not may_write(file.path, self._screen):
            self._screen.remark(_("{file} is there already. Give another name.").format(file=name))
            return
        if trouble := self._write(file):
            self._screen.remark(self._warning(file, trouble))
        else:
            if self._file and self._file is not file:
                self._file.leave()
            self._file, self._has_failed = file, False
            self._screen.remark(_("Saved in {file}.").format(file=file.path))

    def parting_words(self) -> list[str]:
        _ = self._screen.narrator.gettext
        if self._file is None:
            return []
        if self._has_failed and self._write(self._file):
            return [_("Warning: the latest moves are not saved.")]
        words = _("To watch it again:") if self._session.over else _("The game is saved. To go on:")
        command = ["cardrules", "replay" if self._session.over else "resume", str(self._file.path)]
        if not self._session.over and any(":" in player.kind for player in self._session.players):
            seats = (f"{name}={kind}" if name else kind for kind, name in self._session.players)
            command += ["--players", ",".join(seats)]
        return [words, command_line(*command)]

    def _write(self, file: SaveFile) -> OSError | ValueError | None:
        try:
            file.write(self._session.saved())
        except (OSError, ValueError) as error:
            return error
        return None

    def _warning(self, file: SaveFile, trouble: Exception) -> str:
        warning = self._screen.narrator.gettext(
            "Warning: cannot save in {file} ({cause}). Play on, or type: save OTHER-FILE"
        )
        return warning.format(file=file.path, cause=getattr(trouble, "strerror", None) or trouble)


def may_write(path: Path, screen: Screen) -> bool:
    """Whether nothing is there, or a person says that the file which is may go."""
    if not os.path.lexists(path):
        return True
    if not (screen.is_live and os.path.isfile(path)):
        return False
    _ = screen.narrator.gettext
    answer = screen.ask(_("{file} is there already. Replace it? (yes/no) ").format(file=path))
    return folded(answer) in ("y", "yes", folded(_("yes")))
