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
from cardrules.gallery.listing import Listing, listing
from cardrules.loading.files import Files
from cardrules.table.hosting.requests import Refusal
from cardrules.wording.narration import Narrator

# How far the served folder is searched, since it may be somebody's whole home folder.
FOLDER_DEPTH = 2
FOLDERS = 200
FOLDER_FILES = 200
# Checked games that are kept in memory.
CACHED_GAMES = 16

# Excel keeps a lock file that starts with `~$` beside a workbook that it has open.
_HIDDEN = ".", "~$"
_GONE = translatable("That game or deck is not here. Its address may have been cut short.")


class GameRequest(NamedTuple):
    """A game as somebody wants to play it."""

    game: str
    deck: str | None
    options: Mapping[str, Any]


class Gallery:
    """`served` is a folder, or one rule file. `sign` makes a key that cannot be guessed.

    It also lists the `workshop`'s folder, which by default is the one served.
    """

    def __init__(
        self, served: Path, sign: Callable[[str], str], workshop: Path | None = None
    ) -> None:
        self._served, self._sign = served, sign
        self._folder = served if served.is_dir() else served.parent
        self.workshop = workshop or served
        # The files that each game and deck was last read from.
        self._files: dict[tuple[str, str | None], set[Path]] = {}
        self._read = lru_cache(CACHED_GAMES)(self._read_version)
        self._own: dict[str, Path] = {}
        self._fits = lru_cache(CACHED_GAMES * FOLDER_FILES)(self._fits_version)
        self._search()

    def key_of(self, path: Path) -> str:
        return self._sign(os.path.realpath(path))

    def _search(self) -> None:
        found = _files_in(self._served)
        if self.workshop != self._served and self.workshop.is_dir():
            found += _files_in(self.workshop)
        found.sort(key=lambda path: not _is_rules(path))
        self._own = {self.key_of(path): path for path in found[:FOLDER_FILES]}
        self._rules_stamp = _stamp(filter(_is_rules, self._own.values()))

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

    def is_own(self, key: str) -> bool:
        return key in self._own

    def listing(self, game: str) -> Listing:
        """A file whose heading cannot be read is listed by its name, so that it can be mended."""
        path, _ = self.paths(game, None)
        # A variant's listing changes with its base, which may be any of the folder's files.
        return _listing_at(path, self._rules_stamp if self.is_own(game) else "")

    def listings(self, only_own: bool = False) -> dict[str, Listing]:
        self._search()
        found = {key: self.listing(key) for key in self.games() if self.is_own(key) or not only_own}
        return {key: game for key, game in found.items() if not game.is_library}

    def deck_listings(self) -> list[dict[str, Any]]:
        self._search()
        return [
            {"key": key, "label": path.name if own else key.capitalize(), "own": own}
            for key, path in self.decks().items()
            for own in [self.is_own(key)]
            # A folder can hold any number of text files that are no decks.
            if path.suffix.lower() != ".txt"
        ]

    def fits(self, wish: GameRequest) -> bool:
        """Whether the game can be played with this deck, and it is not the game's own."""
        paths = self.paths(wish.game, wish.deck)
        return self._fits(wish.game, wish.deck, (self._rules_stamp, _stamp(filter(None, paths))))

    def _fits_version(self, game: str, deck: str | None, _version: object) -> bool:
        usual = self._read(game, None, self.version(game, None))
        if isinstance(usual, Rulebook) and self.decks().get(deck or "") in usual.files.looked_for:
            return False
        return isinstance(self._try_reading(game, deck), Rulebook)

    def version(self, game: str, deck: str | None) -> str | None:
        """It changes when one of the game's files is saved. None if all are bundled."""
        paths = self.paths(game, deck)
        if game not in self._own and deck not in self._own:
            return None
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


def narrator_of(rulebook: Rulebook, language: str, players: int = 0) -> Narrator:
    """For so many players if they can play, and otherwise for the fewest."""
    is_allowed = players and players in rulebook.player_counts
    return Narrator(rulebook.code(players if is_allowed else rulebook.fewest_players), language)


def _files_in(served: Path) -> list[Path]:
    """The rule files and decks in a folder, or one rule file and the decks near it."""
    folder = served if served.is_dir() else served.parent
    found = [served] if served.is_file() else []
    suffixes = bundled.DECK_SUFFIXES + (() if found else bundled.RULE_SUFFIXES)
    ours = {*bundled.games().values(), *bundled.decks().values()}
    for parent, folders, names in islice(os.walk(folder), FOLDERS):
        is_deep = len(Path(parent).relative_to(folder).parts) >= FOLDER_DEPTH
        is_foreign = "pyvenv.cfg" in names and Path(parent) != folder
        visible = (name for name in folders if name[0] != "." and name != "node_modules")
        folders[:] = [] if is_deep or is_foreign else sorted(visible)
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith(_HIDDEN))
        found += [
            path
            for path in paths
            if path.name.lower().endswith(suffixes) and path.absolute() not in ours
        ]
    return found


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


@lru_cache(2 * FOLDER_FILES)
def _listing_at(path: Path, _version: str) -> Listing:
    return listing(path.name, path) or Listing(path.name, {"": path.name}, (), None, {}, {}, {})
