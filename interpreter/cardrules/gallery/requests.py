"""What the gallery and set-up pages ask, with no transport. static/requests.d.ts has the answers.

requests = Requests(Gallery(folder, sign))
requests.answer("setup", {"game": key, "players": 3}, device)
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from cardrules import RulesError
from cardrules.faces import Faces
from cardrules.gallery import form
from cardrules.gallery.gallery import CACHED_GAMES, Gallery, GameRequest, narrator_of
from cardrules.gallery.tiles import Tiles
from cardrules.table.hosting.requests import HOST_ONLY, MALFORMED, Device, Json, Refusal, field
from cardrules.table.hosting.texts import problem_json

Route = Callable[[Json, Device], Json]


def problems_in(game: Path, deck: Path | None) -> list[Json]:
    """What `cardrules check` finds."""
    from cardrules.analysis.review import review

    return [problem_json(problem, True) for problem in review(game, None, deck).problems]


class Requests:
    """If it `is_open`, guests may start tables. A server runs `check` in another process."""

    def __init__(
        self,
        gallery: Gallery,
        is_open: bool = False,
        check: Callable[[Path, Path | None], list[Json]] = problems_in,
    ) -> None:
        self.gallery, self.tiles, self._is_open = gallery, Tiles(gallery), is_open
        self._checked = lru_cache(CACHED_GAMES)(lambda paths, _version: check(*paths))
        # Others may add to these. Each refuses whoever may not ask it.
        self.routes: dict[str, Route] = {
            "device": lambda _, device: {"isHost": device.is_owner},
            "home": self._home,
            "setup": self._setup,
            "deck": self._deck,
            "variant": self._variant,
            "print": self._print,
            "changes": self._changes,
        }

    def answer(self, name: str, request: Json, device: Device) -> Json:
        """Raises `Refusal`."""
        if name not in self.routes:
            raise Refusal(MALFORMED, 404)
        try:
            return self.routes[name](request, device)
        except RulesError as error:
            raise Refusal(error.problems[0].message) from None

    def wish(self, request: Mapping[str, Any], device: Device) -> GameRequest:
        """The game that a request names. Refuses a device that may not start tables."""
        if not (device.is_owner or self._is_open):
            raise Refusal(HOST_ONLY, 403)
        options = field(request, "options", dict, {})
        if not all(isinstance(value, str) for value in options.values()):
            raise Refusal(MALFORMED)
        deck = field(request, "deck", str, "") or None
        return GameRequest(field(request, "game", str), deck, options)

    def _home(self, request: Json, device: Device) -> Json:
        may_start = device.is_owner or self._is_open
        only_own = field(request, "own", bool, False)
        games = self.tiles.all(device.language, only_own) if may_start else []
        return {"mayStart": may_start, "isHost": device.is_owner, "games": games}

    def _setup(self, request: Json, device: Device) -> Json:
        wish, players = self.wish(request, device), field(request, "players", int, 0)
        return form.setup_json(self.gallery, wish, players, device)

    def _deck(self, request: Json, device: Device) -> Json:
        return {"fits": self.gallery.fits(self.wish(request, device))}

    def _variant(self, request: Json, device: Device) -> Json:
        return form.variant_json(self.gallery, self.wish(request, device))

    def _print(self, request: Json, device: Device) -> Json:
        from cardrules.printing.page import printed_game
        from cardrules.printing.scaling import scaler_for
        from cardrules.printing.sheets import PAPERS, Layout

        wish, paper = self.wish(request, device), field(request, "paper", str)
        if paper not in PAPERS:
            raise Refusal(MALFORMED)
        rulebook = self.gallery.rulebook(wish)
        narrator, layout = narrator_of(rulebook, device.language), Layout(PAPERS[paper])
        faces = Faces(narrator, ink_saving="inkSaving" in request, scaler=scaler_for(layout))
        page = printed_game(rulebook, faces, layout, "backs" in request, True)
        name = self.gallery.listing(wish.game).name.partition(".")[0]
        return {"file": f"{name}.html", "html": "".join(page)}

    def _changes(self, request: Json, device: Device) -> Json:
        """The files' version, and unless the page knows that one, their problems."""
        if not device.is_owner:
            raise Refusal(HOST_ONLY, 403)
        game, deck, _ = self.wish(request, device)
        version = self.gallery.version(game, deck)
        if version == field(request, "version", str):
            return {"version": version, "problems": []}
        return {
            "version": version,
            "problems": self._checked(self.gallery.paths(game, deck), version),
        }
