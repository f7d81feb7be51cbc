"""Saved games on disk: a match's record, with who sat where under the key `table`."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from cardrules.api.match import Match, restore
from cardrules.base import limits
from cardrules.base.languages import is_code
from cardrules.base.problems import RulesError, Source, printable, refusal
from cardrules.loading.decoding import read_source
from cardrules.table.players import HUMAN, LONGEST_NAME, Player
from cardrules.table.session import Session


def saves_folder() -> Path:
    named = os.environ.get("XDG_DATA_HOME", "")
    if os.path.isabs(named):
        home = Path(named)
    elif sys.platform == "win32":
        home = Path(os.environ.get("LOCALAPPDATA") or Path.home())
    elif sys.platform == "darwin":
        home = Path.home() / "Library" / "Application Support"
    else:
        home = Path.home() / ".local" / "share"
    return home / "cardrules" / "saves"


def fresh_path(game: str) -> Path:
    stem = re.sub(r"[^\w-]+", "-", Path(game).stem)[:40] + time.strftime("-%Y%m%d-%H%M%S")
    paths = (saves_folder() / f"{stem}{f'-{n}' if n > 1 else ''}.json" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def latest_first() -> list[Path]:
    """Every saved game that is known of, wherever it is."""
    paths = [*saves_folder().glob("*.json"), *_kept_elsewhere()]
    return sorted(paths, key=lambda path: _stamp(path) or (), reverse=True)


def _notes_folder() -> Path:
    """Holds a note of the path of each game that is saved outside the usual folder."""
    return saves_folder().with_name("elsewhere")


def _kept_elsewhere() -> Iterator[Path]:
    for note in _notes_folder().glob("*.txt"):
        with suppress(OSError, ValueError):
            if (path := Path(os.fsdecode(note.read_bytes()))).is_file():
                yield path


def _note(path: Path) -> None:
    name = os.fsencode(path)
    with suppress(OSError):
        _notes_folder().mkdir(parents=True, exist_ok=True)
        (_notes_folder() / f"{sha256(name).hexdigest()[:16]}.txt").write_bytes(name)


def is_finished(path: Path) -> bool:
    try:
        return _object_in(_read(path), "table").get("finished") is True
    except RulesError:
        return False


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_mtime_ns, found.st_ino, found.st_size


def _is_in_saves_folder(resolved: Path) -> bool:
    return resolved.parent == Path(os.path.realpath(saves_folder()))


class SaveFile:
    """Replaces only the file that it found when it was made, or that it last wrote itself."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp = _stamp(path)
        # Where the last write went, if it went well.
        self._written_to: Path | None = None

    def leave(self) -> None:
        """Once the game is kept in another file, `resume` must not find this older copy."""
        path = Path(os.path.realpath(self.path))
        if _is_in_saves_folder(path) and _stamp(path) == self._stamp:
            with suppress(OSError):
                self.path.unlink()

    def write(self, content: bytes) -> None:
        """All or nothing. Raises `FileExistsError` if something else has written there since."""
        path, self._written_to = self._written_to, None
        is_elsewhere = False
        if path is None:
            path = Path(os.path.realpath(self.path))
            is_elsewhere = not _is_in_saves_folder(path)
            if not is_elsewhere:
                path.parent.mkdir(0o700, parents=True, exist_ok=True)
            _remove_old_drafts(path, of_any_game=not is_elsewhere)
        draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
        try:
            # It holds the seed, and so every card: a new one is for its owner's eyes alone.
            with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
                file.write(content)
                file.flush()
                with suppress(OSError):
                    shutil.copymode(path, draft)
                os.fsync(file.fileno())
            if _stamp(path) not in (None, self._stamp):
                raise FileExistsError
            stamp = _stamp(draft)
            os.replace(draft, path)
        except BaseException:
            with suppress(OSError):
                draft.unlink()
            raise
        self._stamp, self._written_to = stamp, path
        if is_elsewhere:
            _note(path)


def _remove_old_drafts(path: Path, of_any_game: bool) -> None:
    """Those that were left when a process was killed in the middle of saving."""
    with suppress(OSError):
        for name in os.listdir(path.parent):
            draft = re.fullmatch(r"\.(.+)\.([0-9]{1,9})\.tmp", name)
            if draft and (draft[1] == path.name or (of_any_game and not _runs(int(draft[2])))):
                with suppress(OSError):
                    path.with_name(name).unlink()


def _runs(process: int) -> bool:
    if sys.platform == "win32":
        # `kill` would end it. Windows does not delete a file that another process has open.
        return process == os.getpid()
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True


def open_saved(path: Path) -> Session:
    """Raises `RulesError` if the file is no sound record."""
    return session_from(_read(path), path)


def session_from(record: Any, path: Path = Path("saved game")) -> Session:
    """From the data that `Session.saved` wrote, or a record with no `table`.

    Its players' kinds are whatever the file says: check them before any bot is asked to move.
    """
    try:
        match = restore(record)
    except RulesError as error:
        here = Source(str(path), "").at()
        raise RulesError(
            replace(problem, span=here) if problem.code == "bad-record" else problem
            for problem in error.problems
        ) from None
    return session_at(match, record, path)


def session_at(match: Match, record: Any, path: Path = Path("saved game")) -> Session:
    """For a record whose match has been restored already."""
    table = _object_in(record, "table")
    seats = table.get("players", [{"kind": HUMAN}] + [{"kind": "bot"}] * (match.players - 1))
    if not (isinstance(seats, list) and len(seats) == match.players and all(map(_is_seat, seats))):
        raise _damaged(path, "its list of players is wrong")
    players = [
        Player(seat["kind"], printable(seat.get("name", ""))[:LONGEST_NAME]) for seat in seats
    ]
    language, undos = table.get("language"), table.get("undos")
    language = str(language) if is_code(language) else ""
    session = Session(match, players, language, undos if type(undos) is int else 0)
    ahead = {seat: _object_in(table, "ahead").get(str(seat)) for seat in range(match.players)}
    session.choose_ahead(
        {seat: list(map(str, moves)) for seat, moves in ahead.items() if isinstance(moves, list)}
    )
    return session


def _is_seat(seat: Any) -> bool:
    return (
        isinstance(seat, dict)
        and isinstance(seat.get("kind"), str)
        and isinstance(seat.get("name", ""), str)
    )


def _object_in(data: Any, key: str) -> dict[str, Any]:
    found = data.get(key) if isinstance(data, dict) else None
    return found if isinstance(found, dict) else {}


def _read(path: Path) -> Any:
    text = read_source(path, str(path), limits.RECORD_BYTES, None).text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise _damaged(path, "it is cut short, or is some other kind of file") from None


def _damaged(path: Path, why: str) -> RulesError:
    where, advice = Source(str(path), "").at(), "use an earlier or an undamaged copy"
    return refusal("bad-record", f"this saved game is damaged: {why}", where, advice)
