"""The games and decks on offer: the bundled ones, and the files in the folder served.

A browser knows each by a key, and so never names a path.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from cardrules import RulesError
from cardrules.api.rulebook import Rulebook
from cardrules.base import bundled
from cardrules.base.languages import translatable
from cardrules.loading.files import Files
from cardrules.syntax.heading import heading
from cardrules_cli.game_list import Listing, listing
from cardrules_cli.web import limits
from cardrules_cli.web.refusals import Refusal

_GONE = translatable("That game or deck is no longer here.")


class GameRequest(NamedTuple):
    """A game as somebody wants to play it."""

    game: str
    deck: str | None
    options: Mapping[str, Any]


class Gallery:
    """`served` is a folder, or one rule file. `sign` makes a key that cannot be guessed."""

    def __init__(self, served: Path, sign: Callable[[str], str]) -> None:
        self._served, self._sign = served, sign
        self._folder = served if served.is_dir() else served.parent
        # The files that each game and deck was last read from.
        self._files: dict[tuple[str, str | None], set[Path]] = {}
        self._read = lru_cache(limits.CACHED_GAMES)(self._read_version)
        self._own: dict[str, Path] = {}
        self._first_with: dict[object, str] = {}
        self._search()

    def key_of(self, path: Path) -> str:
        return self._sign(os.path.realpath(path))

    def _search(self) -> None:
        found = [self._served] if self._served.is_file() else []
        suffixes = bundled.DECK_SUFFIXES + (() if found else bundled.RULE_SUFFIXES)
        ours = {*bundled.games().values(), *bundled.decks().values()}
        for parent, folders, names in islice(os.walk(self._folder), limits.FOLDERS):
            is_deep = len(Path(parent).relative_to(self._folder).parts) >= limits.FOLDER_DEPTH
            is_foreign = "pyvenv.cfg" in names and Path(parent) != self._folder
            visible = (name for name in folders if name[0] != "." and name != "node_modules")
            folders[:] = [] if is_deep or is_foreign else sorted(visible)
            paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
            found += [
                path
                for path in paths
                if path.name.lower().endswith(suffixes) and path.absolute() not in ours
            ]
        found.sort(key=lambda path: not _is_rules(path))
        self._own = {self.key_of(path): path for path in found[: limits.FOLDER_FILES]}

    def games(self) -> dict[str, Path]:
        own = {key: path for key, path in self._own.items() if _is_rules(path)}
        return own | bundled.games()

    def decks(self) -> dict[str, Path]:
        own = {key: path for key, path in self._own.items() if not _is_rules(path)}
        return own | bundled.decks()

    def paths(self, game: str, deck: str | None) -> tuple[Path, Path | None]:
        if game not in self.games() or (deck and deck not in self.decks()):
            self._search()
        try:
            return self.games()[game], self.decks()[deck] if deck else None
        except KeyError:
            raise Refusal(_GONE, 404) from None

    def listings(self, language: str) -> list[dict[str, str]]:
        self._search()
        games = {key: listing_of(path) for key, path in self.games().items()}
        return [
            {
                "key": key,
                "title": game.title(language),
                "about": game.about(language),
                "players": "–".join(map(str, game.players)),
                "group": "yours" if key in self._own else "variants" if game.base else "games",
            }
            for key, game in games.items()
            if game.players or not _is_library(self.games()[key])
        ]

    def deck_listings(self) -> list[dict[str, str]]:
        self._search()
        return [
            {"key": key, "label": path.name if key in self._own else key.capitalize()}
            for key, path in self.decks().items()
            # A folder can hold any number of text files that are no decks.
            if path.suffix.lower() != ".txt"
        ]

    def first_with_same_deck(self, game: str) -> str:
        """Bundled games that name their deck alike share one reading of it, for their covers."""
        if game not in bundled.games():
            return game
        found = heading(Files().given(bundled.games()[game], "game"))
        named = found.deck or (*found.uses, found.title and found.title.base)
        return self._first_with.setdefault(named, game) if named != (None,) else game

    def version(self, game: str, deck: str | None) -> str | None:
        """It changes when one of the game's files is saved. None if all are bundled."""
        if game not in self._own and deck not in self._own:
            return None
        paths = self.paths(game, deck)
        if (game, deck) not in self._files:
            self._files[game, deck] = set()
            self._try_reading(game, deck)
        return _stamp({*filter(None, paths), *self._files[game, deck]})

    def _try_reading(self, game: str, deck: str | None) -> Rulebook | RulesError:
        path, deck_path = self.paths(game, deck)
        files = Files()
        try:
            source = files.given(path, "game")
            deck_file = files.given(deck_path, "deck") if deck_path else None
            return Rulebook.read(files, source, deck_file, {})
        except RulesError as error:
            return error
        finally:
            self._files[game, deck] = self._files.get((game, deck), set()) | files.looked_for

    def _read_version(
        self, game: str, deck: str | None, _version: str | None
    ) -> Rulebook | RulesError:
        return self._try_reading(game, deck)

    def rulebook(self, wish: GameRequest) -> Rulebook:
        """One of the caller's own, to use on any thread. Raises `RulesError` or `Refusal`."""
        self.paths(wish.game, wish.deck)
        read = self._read(wish.game, wish.deck, self.version(wish.game, wish.deck))
        if isinstance(read, RulesError):
            raise RulesError(read.problems)
        return Rulebook(read.program, read.files, wish.options, read.deck_file)


def _is_rules(path: Path) -> bool:
    return path.name.lower().endswith(bundled.RULE_SUFFIXES)


def _stamp(paths: Iterable[Path]) -> str:
    stamps = []
    for path in sorted(paths):
        try:
            status = os.stat(path)
        except (OSError, ValueError):
            continue
        stamps.append((status.st_mtime_ns, status.st_size, status.st_ino))
    return sha256(repr(stamps).encode()).hexdigest()[:16]


def listing_of(path: Path) -> Listing:
    """A file whose heading cannot be read is listed by its name, so that it can be mended."""
    return _listing_at(path, _stamp([path]))


@lru_cache(2 * limits.FOLDER_FILES)
def _listing_at(path: Path, _version: str) -> Listing:
    return listing(path.name, path) or Listing(path.name, {"": path.name}, (), None, {}, {})


def _is_library(path: Path) -> bool:
    try:
        title = heading(Files().given(path, "game")).title
    except RulesError:
        return False
    return bool(title and title.library)
