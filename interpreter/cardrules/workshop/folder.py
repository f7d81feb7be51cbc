"""The one folder that the workshop may write in, with the earlier versions of each file.

A file is never replaced until both its old and its new content are among its versions. So a second
tab, or an edit from outside, can lose nothing.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from hashlib import sha256
from itertools import count, islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from cardrules.base import bundled
from cardrules.base.languages import translatable
from cardrules.base.problems import printable
from cardrules.table.hosting.requests import Refusal
from cardrules.workshop import limits

HISTORY = ".cardrules-history"
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".svg")
SUFFIXES = (bundled.SUFFIX, *bundled.DECK_SUFFIXES, *PICTURE_SUFFIXES)
# A workbook holds more than we can write back, and a picture has no versions.
_EDITABLE = (bundled.SUFFIX, ".csv")
# Windows keeps these names for devices, whatever their ending.
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
OUTSIDE = translatable("That file is not in the workshop's folder.")
GONE = translatable("That file is no longer here.")
TOO_LARGE = translatable("That file is too large.")
_FULL = translatable("The workshop's folder is full. Move some files out of it.")


class Version(NamedTuple):
    path: Path
    seconds: float
    # Made by typing in the workshop, so the next keystrokes may take its place.
    is_typed: bool


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def stem_for(title: str) -> str:
    """`our-game` for "Our Game!"."""
    words = re.findall(r"[^\W_]+", normalize("NFC", title).lower().replace("'", ""))
    stem = "-".join(words)[: limits.NAME_LENGTH].rstrip("-")
    return f"my-{stem or 'game'}" if not stem or _DEVICE.match(stem) else stem


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))

    def path(self, name: str) -> Path:
        """Refuses any name that is not of a rule file, deck or picture inside the folder."""
        parts = PurePosixPath(name).parts
        is_plain = printable(name) == name and not re.search(r"[\\:]", name)
        if not is_plain or not 0 < len(parts) <= limits.DEPTH + 1 or len(name.encode()) > 240:
            raise Refusal(OUTSIDE)
        if any(part[0] in "./" or _DEVICE.match(part) for part in parts):
            raise Refusal(OUTSIDE)
        path = self._inside(self.root / name)
        if not path.name.lower().endswith(SUFFIXES):
            raise Refusal(OUTSIDE)
        return path

    def _inside(self, path: Path) -> Path:
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self.root):
            raise Refusal(OUTSIDE)
        return real

    def name_of(self, path: Path) -> str | None:
        real = Path(os.path.realpath(path))
        return real.relative_to(self.root).as_posix() if real.is_relative_to(self.root) else None

    def read(self, name: str) -> bytes:
        path = self.path(name)
        if not path.is_file():
            raise Refusal(GONE, 404)
        if path.stat().st_size > limits.FILE_BYTES:
            raise Refusal(TOO_LARGE)
        return path.read_bytes()

    def free_name(self, stem: str, *suffixes: str) -> str:
        """The stem, with a number if need be, such that it is free with each of the suffixes."""
        stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(
            each for each in stems if not any(self.path(each + end).exists() for end in suffixes)
        )

    def create(self, stem: str, suffix: str, content: bytes) -> str:
        """Writes a new file, never over another, and gives its name."""
        name = self.free_name(stem, suffix) + suffix
        self.make_room(1, len(content))
        self.add(name, content)
        return name

    def add(self, name: str, content: bytes) -> None:
        """Writes the file, unless there is one of that name."""
        if not self.path(name).exists():
            _write(self.path(name), content)

    def names(self) -> list[str]:
        """Every rule file, deck and picture."""
        found = (self.name_of(path) for path in self._walk() if HISTORY not in path.parts)
        return sorted(filter(None, found))

    def save(self, name: str, content: bytes, based_on: str, is_typed: bool = True) -> bool:
        """Replaces the file, if it still has the digest `based_on`.

        If not, the content is only kept among its versions, and the answer is False.
        """
        path = self.path(name)
        if not path.name.lower().endswith(_EDITABLE):
            raise Refusal(OUTSIDE)
        if len(content) > limits.FILE_BYTES:
            raise Refusal(TOO_LARGE)
        old = self.read(name) if path.exists() else None
        if old == content:
            return True
        if old is not None and digest(old) != based_on:
            self.keep(name, old)
            self.keep(name, content)
            return False
        if old is None:
            self.make_room(1, len(content))
        else:
            self.keep(name, old)
        self.keep(name, content, is_typed)
        _write(path, content)
        return True

    def versions(self, name: str) -> list[Version]:
        """Newest first."""
        found = []
        for path in self._history(name).glob("*"):
            if parts := re.fullmatch(r"(\d+)(-typed)?", path.name):
                found.append(Version(path, int(parts[1]) / 1e6, bool(parts[2])))
        return sorted(found, key=lambda version: -version.seconds)

    def _history(self, name: str) -> Path:
        # The ending keeps `check` and the gallery from taking the folder for a rule file.
        relative = self.path(name).relative_to(self.root)
        return self._inside(self.root / HISTORY / f"{relative}.versions")

    def keep(self, name: str, content: bytes, is_typed: bool = False) -> None:
        """Makes it the newest of the file's versions."""
        versions, now = self.versions(name), time.time()
        if versions and versions[0].path.read_bytes() == content:
            return
        if not versions:
            _write(self._inside(self.root / HISTORY / ".gitignore"), b"*\n")
        stamp = int(max([now, *(each.seconds + 1e-3 for each in versions[:1])]) * 1e6)
        _write(self._history(name) / f"{stamp}{'-typed' * is_typed}", content)
        is_recent = versions[1:] and now - versions[1].seconds < limits.TYPING_SECONDS
        replaced = versions[:1] if is_typed and is_recent and versions[0].is_typed else []
        for version in replaced or versions[limits.VERSIONS - 1 :]:
            version.path.unlink()

    def make_room(self, files: int, size: int) -> None:
        """Refuses if so many more files, of so many bytes in all, would pass a limit."""
        for path in self._walk():
            files += HISTORY not in path.parts
            size += path.lstat().st_size
        if files > limits.FOLDER_FILES or size > limits.FOLDER_BYTES:
            raise Refusal(_FULL)

    def _walk(self) -> Iterator[Path]:
        """The files that the workshop could have written, earlier versions included."""
        for parent, folders, names in islice(os.walk(self.root), limits.FOLDER_FILES):
            parts = Path(parent).relative_to(self.root).parts
            if HISTORY not in parts:
                is_closed = len(parts) >= limits.DEPTH or "pyvenv.cfg" in names
                inner = (each for each in folders if each[0] != "." or each == HISTORY)
                folders[:] = [] if is_closed else sorted(set(inner) - {"node_modules"})
                names = [x for x in names if x[0] != "." and x.lower().endswith(SUFFIXES)]
            yield from (Path(parent, name) for name in names)


def _write(path: Path, content: bytes) -> None:
    """All or nothing, even if the computer stops."""
    if len(content) > limits.FILE_BYTES:
        raise Refusal(TOO_LARGE)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
