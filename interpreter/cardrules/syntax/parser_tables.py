"""Lark's parser for our grammar.

Working out the LALR tables takes longer than all the rest of start-up, so they are shipped as
JSON. They suit only the Lark that made them, so any other builds its own once, and we cache those.
Lark's own cache would unpickle a file from a folder that every user can write to.
"""

from __future__ import annotations

import io
import json
import pickle
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import lark

GRAMMAR = Path(__file__).with_name("grammar.lark")
TABLES = Path(__file__).with_name("tables.json")


def build(strict: bool = False) -> lark.Lark:
    return lark.Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        start=["declaration", "placeholder", "cell"],
        keep_all_tokens=True,
        strict=strict,
    )


def fingerprint() -> str:
    """What the shipped tables must have been made from."""
    grammar = GRAMMAR.read_text(encoding="utf-8").encode()
    return f"lark {lark.__version__}, grammar {zlib.crc32(grammar):08x}"


@cache
def parser() -> lark.Lark:
    if shipped := _loaded(TABLES.read_bytes()):
        return shipped
    from cardrules.base import cache

    name = f"tables-{zlib.crc32(fingerprint().encode()):08x}.json"
    if cached := _loaded(cache.read(name)):
        return cached
    built = build()
    # A later Lark may save something that JSON cannot hold.
    with suppress(TypeError, ValueError):
        cache.write(name, _as_json(built))
    return built


def _as_json(built: lark.Lark) -> bytes:
    built.save(saved := io.BytesIO())
    tables = {"made_from": fingerprint(), **pickle.loads(saved.getvalue())}
    return json.dumps(tables, separators=(",", ":")).encode() + b"\n"


def _loaded(text: bytes | None) -> lark.Lark | None:
    """The parser in this JSON, if it was made from this grammar by this Lark."""
    if not (text and fingerprint().encode() in text[:100]):
        return None
    # `Lark.load` takes a pickle. This one is made here, and holds only plain data.
    pickled = io.BytesIO(pickle.dumps(json.loads(text, object_hook=_numbered)))
    loaded: lark.Lark = lark.Lark.load(pickled)
    return loaded


def _numbered(mapping: dict[str, Any]) -> dict[Any, Any]:
    """JSON turned the numbers of states and symbols into text."""
    if mapping and next(iter(mapping)).isdigit():
        return dict(zip(map(int, mapping), mapping.values(), strict=True))
    return mapping


if __name__ == "__main__":
    TABLES.write_bytes(_as_json(build(strict=True)))
