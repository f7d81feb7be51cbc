"""Gets Pyodide, which is Python for browsers. Each file is checked against its digest."""

from __future__ import annotations

from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import click

from cardrules.base import cache
from cardrules.base.problems import printable

VERSION = "314.0.8"
# Its makers' own package, from the network that they distribute it by.
ADDRESS = f"https://cdn.jsdelivr.net/npm/pyodide@{VERSION}/"
DIGESTS = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
# The largest is under 10 MB.
_MOST_BYTES = 20_000_000
_SECONDS_OF_SILENCE = 30
_BY_HAND = f"Or unpack the npm package pyodide@{VERSION}, and give its folder as --runtime."


def runtime_files(folder: Path | None) -> dict[str, bytes]:
    """From the folder. With none, from the user's cache, or else downloaded into it."""
    return {name: _read(folder, name) if folder else _fetched(name) for name in DIGESTS}


def _is_sound(name: str, data: bytes | None) -> bool:
    return data is not None and sha256(data).hexdigest() == DIGESTS[name]


def _read(folder: Path, name: str) -> bytes:
    try:
        with open(folder / name, "rb") as file:
            data = file.read(_MOST_BYTES)
        if _is_sound(name, data):
            return data
        why = f"its {name} is from another version, or is damaged"
    except OSError:
        why = f"it has no {name} that can be read"
    message = f"{folder} is not Pyodide {VERSION}: {why}"
    raise click.BadParameter(printable(message), param_hint="--runtime")


def _fetched(name: str) -> bytes:
    cached = f"pyodide-{VERSION}-{name}"
    if (data := cache.read(cached)) and _is_sound(name, data):
        return data
    click.echo(f"Fetching {ADDRESS}{name}", err=True)
    try:
        with urlopen(ADDRESS + name, timeout=_SECONDS_OF_SILENCE) as answer:
            fetched: bytes = answer.read(_MOST_BYTES)
    except (OSError, HTTPException) as error:
        why = printable(str(getattr(error, "reason", error)))
        message = f"cannot fetch {name}: {why}\nCheck the connection. {_BY_HAND}"
        raise click.ClickException(message) from None
    if not _is_sound(name, fetched):
        message = f"the {name} that came is not Pyodide {VERSION}'s, so it is not used"
        raise click.ClickException(f"{message}\nA filter may have changed it. {_BY_HAND}")
    cache.write(cached, fetched)
    return fetched
