"""Lark's parser for our grammar.

Working out the LALR tables takes longer than all the rest of start-up, so they are shipped as
JSON. Lark's own cache would unpickle a file from a folder that every user can write to.
"""

from __future__ import annotations

import json
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import lark
from lark.grammar import Rule
from lark.lexer import TerminalDef

GRAMMAR = Path(__file__).with_name("grammar.lark")
TABLES = Path(__file__).with_name("tables.json")


def build(strict: bool = False) -> lark.Lark:
    return lark.Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        start=["declaration", "placeholder"],
        keep_all_tokens=True,
        strict=strict,
    )


def fingerprint() -> str:
    """What the shipped tables must have been made from."""
    grammar = GRAMMAR.read_text(encoding="utf-8").encode()
    return f"lark {lark.__version__}, grammar {zlib.crc32(grammar):08x}"


@cache
def parser() -> lark.Lark:
    shipped = json.loads(TABLES.read_text(encoding="utf-8"), object_hook=_numbered)
    if shipped["made_from"] != fingerprint():
        return build()
    loaded: lark.Lark = lark.Lark.load(shipped)
    return loaded


def _numbered(mapping: dict[str, Any]) -> dict[Any, Any]:
    """JSON turned the numbers of states and symbols into text."""
    if mapping and next(iter(mapping)).isdigit():
        return dict(zip(map(int, mapping), mapping.values(), strict=True))
    return mapping


if __name__ == "__main__":
    data, memo = build(strict=True).memo_serialize([TerminalDef, Rule])
    tables = {"made_from": fingerprint(), "data": data, "memo": memo}
    TABLES.write_text(json.dumps(tables, separators=(",", ":")) + "\n", encoding="utf-8")
