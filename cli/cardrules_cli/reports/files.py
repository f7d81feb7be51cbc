"""The files that a run leaves. An earlier one is replaced only when the new one is whole."""

from __future__ import annotations

import csv
import os
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

import click

from cardrules.analysis.simulation.batches import Deal, Plan
from cardrules.analysis.simulation.measures import wins
from cardrules.analysis.simulation.playing import Played
from cardrules.analysis.simulation.seating import Table
from cardrules.api.match import rulebook_of
from cardrules.base.problems import printable


def check_writable(paths: dict[str, str | None], plan: Plan) -> None:
    """`paths` are by flag. Finding out after an hour's play would be too late."""
    taken = {
        os.path.realpath(source.name): "one of the game's own files"
        for table in plan.tables
        for source in rulebook_of(table.game).files.sources
    }
    for flag, name in paths.items():
        if name is None:
            continue
        path = os.path.realpath(name)
        why = f"it is {taken[path]}" if path in taken else _obstacle(Path(name))
        if why:
            raise click.BadParameter(printable(f"cannot write {name}: {why}"), param_hint=flag)
        taken[path] = f"also the file for {flag}"


def _obstacle(path: Path) -> str | None:
    try:
        if path.is_dir():
            return "it is a folder"
        if path.exists() and not path.is_file():
            return None if os.access(path, os.W_OK) else "permission denied"
        if path.exists():
            path.open("a").close()
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except FileNotFoundError:
        return "there is no such folder"
    except OSError as error:
        return (error.strerror or str(error)).lower()
    return None


def write(name: str, lines: Iterable[str]) -> None:
    write_bytes(name, map(str.encode, lines))


def write_bytes(name: str, pieces: Iterable[bytes]) -> None:
    path = Path(name)
    if path.exists() and not path.is_file():
        # A pipe or a device cannot be replaced.
        with path.open("wb") as stream:
            stream.writelines(pieces)
        return
    path = path.resolve()
    draft = path.with_name(f".cardrules-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as file:
            file.writelines(pieces)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Rows:
    """A row for each game, kept in `spool` until the run is over. `labels` name the tables."""

    def __init__(self, spool: IO[str], tables: Sequence[Table], labels: Sequence[str]) -> None:
        self._spool, self._tables, self._labels = spool, tables, labels
        self._actions = list(dict.fromkeys(name for table in tables for name in table.actions))
        self._writer = csv.writer(spool)
        seats = range(1, len(tables[0].players) + 1)
        self._writer.writerow(
            [
                *["version"] * bool(labels),
                *["game", "deal", "seed", "outcome", "unfinished", "moves"],
                *(f"seat_{seat}_{what}" for seat in seats for what in ("player", "won", "score")),
                *(f"used_{action}" for action in self._actions),
            ]
        )

    def add(self, deal: Deal) -> None:
        for version, (table, games) in enumerate(zip(self._tables, deal, strict=True)):
            for game in games:
                cells = [*self._labels[version : version + 1], *self._cells(table, game)]
                self._writer.writerow(map(_inert, cells))

    def _cells(self, table: Table, game: Played) -> Iterable[object]:
        yield from (game.number + 1, game.number // table.games_per_deal + 1, game.seed)
        yield from (game.outcome, game.failure and game.failure.reason, game.moves)
        for seat, won in enumerate(wins(table, game)):
            name, _ = table.seated(game.number)[seat]
            yield from (name, int(won), None if game.failure else game.scores[seat])
        yield from (game.used[action] for action in self._actions)

    def save(self, name: str) -> None:
        # Excel reads a file as Windows-1252 unless it starts with UTF-8's mark. Other programs
        # may take the mark for part of a heading, so it is left out where it makes no difference.
        self._spool.seek(0)
        mark = "" if all(line.isascii() for line in self._spool) else "\ufeff"
        self._spool.seek(0)
        write(name, chain([mark], self._spool))


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula, or that it splits at a `;`."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell).replace(";", ",")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
