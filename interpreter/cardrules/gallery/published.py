"""The games of a published site. Each is stored as a saved game stores its rules and deck.

The folder has `games.json`, and the pictures that its decks name.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from cardrules.api.records import rulebook_from
from cardrules.api.rulebook import Rulebook
from cardrules.gallery.gallery import Gallery
from cardrules.gallery.listing import Listing

INDEX = "games.json"


class PublishedGallery(Gallery):
    """Its games never change, and each has only its own deck."""

    def __init__(self, folder: Path) -> None:
        self._stored: dict[str, dict[str, Any]] = json.loads((folder / INDEX).read_bytes())
        super().__init__(folder, str)

    def _search(self) -> None:
        self._own = {key: self._folder / game["name"] for key, game in self._stored.items()}

    def games(self) -> dict[str, Path]:
        return self._own

    def decks(self) -> dict[str, Path]:
        return {}

    def listing(self, game: str) -> Listing:
        self.paths(game, None)
        name, titles, players, details = map(
            self._stored[game].__getitem__, ("name", "titles", "players", "details")
        )
        return Listing(name, titles, tuple(players), None, {}, {}, details)

    def version(self, game: str, deck: str | None) -> None:
        return None

    def _try_reading(self, game: str, deck: str | None) -> Rulebook:
        return rulebook_from(self._stored[game]["rules"], self._folder)
