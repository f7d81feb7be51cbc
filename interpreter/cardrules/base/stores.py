"""Where a game's files are kept: on disk, or in memory as in an editor or a browser."""

from __future__ import annotations

import errno
import io
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Protocol


class Store(Protocol):
    def resolve(self, path: Path) -> Path:
        """The one path by which the store knows this file, with any links followed."""

    def size(self, path: Path) -> int | None:
        """None if there is no such file."""

    def names_in(self, folder: Path) -> list[str]: ...

    def open(self, path: Path) -> IO[bytes]:
        """Raises `OSError`, or `ValueError` for an impossible name."""


class Disk:
    def resolve(self, path: Path) -> Path:
        return path if "\0" in str(path) else Path(os.path.realpath(path))

    def size(self, path: Path) -> int | None:
        return os.path.getsize(path) if os.path.isfile(path) else None

    def names_in(self, folder: Path) -> list[str]:
        try:
            return sorted(os.listdir(folder))
        except (OSError, ValueError):
            return []

    def open(self, path: Path) -> IO[bytes]:
        if not stat.S_ISREG(mode := path.stat().st_mode):
            what = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device"
            raise OSError(errno.EINVAL, f"it is {what}, not a file")
        # Some of the system's own files look regular, yet wait for ever when they are read.
        no_wait = getattr(os, "O_NONBLOCK", 0)
        return open(path, "rb", opener=lambda path, flags: os.open(path, flags | no_wait))


DISK = Disk()


class Memory:
    """Files by their paths. Any other is looked for in `under`, as an editor wants, or nowhere."""

    def __init__(
        self,
        files: Mapping[Path, str | bytes] | Mapping[str, str | bytes],
        under: Store | None = None,
    ) -> None:
        self._under = under
        self._files: dict[Path, bytes] = {}
        for path, held in files.items():
            data = held.encode(errors="replace") if isinstance(held, str) else held
            self._files[self.resolve(Path(path))] = data

    def resolve(self, path: Path) -> Path:
        return self._under.resolve(path) if self._under else Path(os.path.normpath("/" / path))

    def size(self, path: Path) -> int | None:
        if (held := self._files.get(self.resolve(path))) is not None:
            return len(held)
        return self._under.size(path) if self._under else None

    def names_in(self, folder: Path) -> list[str]:
        own = [path.name for path in self._files if path.parent == self.resolve(folder)]
        return sorted({*own, *(self._under.names_in(folder) if self._under else ())})

    def open(self, path: Path) -> IO[bytes]:
        held = self._files.get(self.resolve(path))
        if held is not None:
            return io.BytesIO(held)
        if self._under is None:
            raise FileNotFoundError
        return self._under.open(path)
