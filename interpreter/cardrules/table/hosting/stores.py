"""Where tables are kept between moves: in a folder, or only in memory."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field, fields
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol

from cardrules.api.match import rulebook_of
from cardrules.table.save_files import SaveFile, fresh_path, open_saved, session_from
from cardrules.table.session import Session


@dataclass
class TableRecord:
    """All that is kept of a table beside its save. Devices are named by their digests."""

    id: str
    code: str
    creator: str
    # The device in each seat. It is empty for a bot's seat and for a free one.
    holders: list[str]
    # What was asked of the gallery, the version of the files dealt, and their pictures' folder.
    game: str
    deck: str | None
    options: dict[str, Any]
    version: str | None = None
    pictures: str | None = None
    save: str = ""
    # Counts rematches, so that a late tap cannot land in the next game.
    deal: int = 0
    is_started: bool = False
    # For the list of somebody's tables, which opens no save.
    title: str = ""
    names: list[str] = field(default_factory=list)
    is_over: bool = False
    # The devices that have taken it off their lists.
    forgotten_by: list[str] = field(default_factory=list)
    # By device: how many of this deal's results it has read, and the seat that it lost to a bot.
    read: dict[str, int] = field(default_factory=dict)
    lost: dict[str, int] = field(default_factory=dict)


class Store(Protocol):
    def records(self) -> list[tuple[TableRecord, float]]:
        """Each with the time at which it was last written."""

    def load(self, record: TableRecord) -> Session:
        """Raises `RulesError` if the save is gone or damaged."""

    def write(self, record: TableRecord, session: Session | None) -> None:
        """With no session, only the record. Raises `OSError` if it cannot."""

    def remove(self, record: TableRecord) -> None: ...


class MemoryStore:
    def __init__(self) -> None:
        self._kept: dict[str, str] = {}
        self.saves: dict[str, bytes] = {}

    def records(self) -> list[tuple[TableRecord, float]]:
        return [(record_from(json.loads(text)), 0) for text in self._kept.values()]

    def load(self, record: TableRecord) -> Session:
        return session_from(json.loads(self.saves[record.id]))

    def write(self, record: TableRecord, session: Session | None) -> None:
        self._kept[record.id] = json.dumps(vars(record))
        if session:
            self.saves[record.id] = session.saved()

    def remove(self, record: TableRecord) -> None:
        self._kept.pop(record.id, None)
        self.saves.pop(record.id, None)


class FolderStore:
    """Records go in the folder. Saves go with all other saved games, and outlast their tables."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # By table: the deal and the file of its save, and what was last written to each file.
        self._files: dict[str, tuple[int, SaveFile]] = {}
        self._written: dict[str, str] = {}

    def records(self) -> list[tuple[TableRecord, float]]:
        found = []
        for path in self._folder.glob("*.json"):
            with suppress(OSError, ValueError, TypeError):
                found.append((record_from(json.loads(path.read_bytes())), path.stat().st_mtime))
        return found

    def load(self, record: TableRecord) -> Session:
        file = SaveFile(Path(record.save))
        self._files[record.id] = record.deal, file
        return open_saved(file.path)

    def write(self, record: TableRecord, session: Session | None) -> None:
        if session:
            self._write_save(record, session)
        if (text := json.dumps(vars(record))) != self._written.get(record.id):
            write_privately(self._folder / f"{record.id}.json", text)
            self._written[record.id] = text

    def _write_save(self, record: TableRecord, session: Session) -> None:
        deal, file = self._files.get(record.id, (None, None))
        if file is None or deal != record.deal:
            file = self._fresh_file(record, session)
        try:
            file.write(session.saved())
        except FileExistsError:
            # `resume` has played on in that file.
            file = self._fresh_file(record, session)
            file.write(session.saved())
        record.save = str(file.path)

    def _fresh_file(self, record: TableRecord, session: Session) -> SaveFile:
        """Its name is the table's own, since two tables can start in the same second."""
        game = Path(rulebook_of(session.match).files.sources[0].name).name.partition(".")[0]
        file = SaveFile(fresh_path(f"{game[:30]}-{sha256(record.id.encode()).hexdigest()[:6]}"))
        self._files[record.id] = record.deal, file
        return file

    def remove(self, record: TableRecord) -> None:
        self._files.pop(record.id, None)
        self._written.pop(record.id, None)
        with suppress(OSError):
            (self._folder / f"{record.id}.json").unlink()


def record_from(data: Any) -> TableRecord:
    """Raises `TypeError` if a table's file is not what a store writes."""
    record = TableRecord(**data)
    usual = TableRecord("", "", "", [], "", None, {})
    for name in (each.name for each in fields(record)):
        if getattr(usual, name) is not None and type(getattr(record, name)) is not type(
            getattr(usual, name)
        ):
            raise TypeError
    numbers = *record.read.values(), *record.lost.values()
    if not all(type(x) is str for x in record.holders) or not all(type(x) is int for x in numbers):
        raise TypeError
    return record


def write_privately(path: Path, text: str) -> None:
    """All or nothing, and for this user's eyes alone."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    draft = path.with_suffix(".tmp")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    os.replace(draft, path)
