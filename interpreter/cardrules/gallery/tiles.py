"""Each game's tile in the gallery: what it is found by, and its picture."""

from __future__ import annotations

import re
import threading
from contextlib import suppress
from functools import lru_cache
from random import Random

from cardrules import RulesError
from cardrules.faces import Faces
from cardrules.gallery.gallery import CACHED_GAMES, Gallery, GameRequest, narrator_of
from cardrules.gallery.listing import Listing
from cardrules.syntax.gallery_line import families
from cardrules.table.hosting.requests import Json

# Higher than any `featured`.
_UNFEATURED = 100
# Whole sentences, until there are enough letters to tell one game from another.
_OPENING = re.compile(r".{35,}?[.!?](?=\s)|.*")


class Tiles:
    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery
        self._first_with: dict[object, str] = {}
        self._faces = lru_cache(CACHED_GAMES)(self._read_faces)
        self._drawing = threading.Lock()

    def all(self, language: str, only_own: bool = False) -> list[Json]:
        """The featured come first, and each variant follows the game that it changes."""

        def place(game: Listing) -> tuple[object, ...]:
            own = int(game.details.get("featured", _UNFEATURED)), game.title(language).casefold()
            return (*place(game.base), *own) if game.base and own[0] == _UNFEATURED else own

        listings = self._gallery.listings(only_own)
        keys = sorted(listings, key=lambda key: place(listings[key]))
        keys.sort(key=lambda key: "featured" not in listings[key].details)
        return [self._tile(key, listings[key], language) for key in keys]

    def _tile(self, key: str, game: Listing, language: str) -> Json:
        family = str(game.details.get("family", ""))
        labels = families().get(family, {"en": family})
        is_own = self._gallery.is_own(key)
        names = [*game.titles.values(), *(game.base.titles.values() if game.base else ())]
        return {
            "key": key,
            "title": game.title(language),
            "about": self._opening(key, game, language),
            "players": game.players,
            **{name: game.details.get(name) for name in ("age", "level", "minutes")},
            "family": labels.get(language, labels["en"]),
            "featured": "featured" in game.details,
            "own": is_own,
            "variant": game.base is not None,
            "names": " ".join(dict.fromkeys([*names, game.name, family, *labels.values()])),
        }

    def _opening(self, key: str, game: Listing, language: str) -> str:
        def first(text: str) -> str:
            return str(_OPENING.findall(text)[0])

        about = first(game.about(language))
        if about.endswith("…") or not game.abouts:
            # Only the loaded rules can tell it.
            with suppress(RulesError):
                rulebook = self._gallery.rulebook(GameRequest(key, None, {}))
                return first(narrator_of(rulebook, language).about("game") or "")
        return about

    def cover(self, key: str) -> str:
        """An SVG of three of the game's cards in a fan. Each game's name picks its own three."""
        game, twin = self._gallery.listing(key), key
        if game.deck and not self._gallery.is_own(key):
            # Bundled games with the same cards share one reading of them.
            twin = self._first_with.setdefault(game.deck, key)
        with self._drawing:
            faces, fan = self._faces(twin, self._gallery.version(twin, None)), []
            if faces:
                cards = len(faces.deck.cards)
                picked = Random(game.name).sample(range(cards), min(cards, 3))
                fan = [faces.face(card) for card in picked] or [faces.back()] * 3
        places = [(-17, 3), (0, 0), (17, 3)][-len(fan) :] if len(fan) > 1 else [(0, 0)]
        drawn = [
            f'<g transform="rotate({turn} 120 250) translate(78 {18 + drop})" '
            'filter="url(#shadow)">'
            f'<svg width="84" height="117">{svg}</svg></g>'
            for svg, (turn, drop) in zip(fan, places, strict=False)
        ]
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 130"><filter id="shadow">'
            '<feDropShadow dx="-1" dy="1" stdDeviation="2" flood-opacity=".5"/></filter>'
            f"{''.join(drawn)}</svg>"
        )

    def prepare(self) -> None:
        """Reads what the first page will ask for, while the browser is still opening."""
        for key, game in self._gallery.listings().items():
            if "featured" in game.details:
                self.cover(key)

    def _read_faces(self, key: str, _version: str | None) -> Faces | None:
        try:
            rulebook = self._gallery.rulebook(GameRequest(key, None, {}))
            return Faces(narrator_of(rulebook, "en"))
        except RulesError:
            return None
