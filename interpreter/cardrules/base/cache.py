"""Keeps what is slow to build in the user's own cache folder. Any of it may be lost at any time."""

from __future__ import annotations

import os
import stat
import sys
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path


def _folder() -> Path:
    named = os.environ.get("XDG_CACHE_HOME", "")
    if os.path.isabs(named):
        return Path(named, "cardrules")
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home(), "cardrules", "cache")
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "cardrules"


def read(name: str) -> bytes | None:
    """What was written under this name. None if it is missing, damaged or open to other users."""
    try:
        with open(_folder() / name, "rb") as file:
            if not (_is_private(os.stat(_folder())) and _is_private(os.fstat(file.fileno()))):
                return None
            checksum, _, data = file.read().partition(b"\n")
    except (OSError, RuntimeError):
        return None
    return data if checksum == _checksum(data) else None


def write(name: str, data: bytes) -> None:
    """Does nothing if there is no folder that only this user can write to."""
    with suppress(OSError, RuntimeError):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        if _is_private(os.stat(_folder())):
            (_folder() / name).unlink(missing_ok=True)
            # A reader that comes upon half a file finds the checksum wrong, and builds its own.
            with open(_folder() / name, "xb", opener=partial(os.open, mode=0o600)) as file:
                file.write(_checksum(data) + b"\n" + data)


def _is_private(status: os.stat_result) -> bool:
    """The cache holds machine code, so whoever could write to it could run theirs as this user."""
    if sys.platform == "win32":
        # There, a user's own folders are private by their access lists.
        return True
    return status.st_uid == os.getuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _checksum(data: bytes) -> bytes:
    return sha256(data).hexdigest().encode()
