"""Finds the rule files and decks that come with cardrules."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path

SUFFIX = ".cardrules"
# Notepad adds `.txt` unasked.
RULE_SUFFIXES = (SUFFIX, SUFFIX + ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".ods", ".xls")
DECK_SUFFIXES = (".yaml", ".yml", ".json", ".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)
ROOT = Path(import_module("cardrules_games").__path__[0])


@cache
def games() -> dict[str, Path]:
    folders = (ROOT, ROOT / "variants", ROOT / "classics")
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*" + SUFFIX))}


@cache
def libraries() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ROOT / "lib").glob("*" + SUFFIX))}


@cache
def decks() -> dict[str, Path]:
    paths = sorted((ROOT / "decks").iterdir())
    return {path.stem: path for path in paths if path.suffix in DECK_SUFFIXES}


def find(name: str, among: dict[str, Path]) -> Path | None:
    """A name in a rule file cannot hold `-`, so `_` stands for it."""
    return among.get(name.removesuffix(SUFFIX).replace("_", "-").lower())
