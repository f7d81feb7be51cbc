"""Deals the gallery's games at a lobby's tables."""

from __future__ import annotations

from cardrules.api.rulebook import Rulebook
from cardrules.gallery.form import renewed
from cardrules.gallery.gallery import Gallery, GameRequest
from cardrules.table.hosting.host import Host
from cardrules.table.hosting.lobby import Lobby, Source
from cardrules.table.hosting.requests import Device, Json, field
from cardrules.table.hosting.stores import TableRecord


def open_table(
    gallery: Gallery, lobby: Lobby, wish: GameRequest, request: Json, device: Device
) -> Host:
    """Raises `RulesError` if the game cannot be played so."""
    seats = None if request.get("seats") is None else field(request, "seats", list)
    source = Source(*wish, gallery.version(wish.game, wish.deck))
    return lobby.open(
        device, gallery.rulebook(wish), seats, source, field(request, "name", str, "")
    )


def renew(
    gallery: Gallery, record: TableRecord, dealt: Rulebook, language: str
) -> tuple[Rulebook, str]:
    """A host's `renew` hook, once it is given the gallery."""
    version = gallery.version(record.game, record.deck)
    wish = GameRequest(record.game, record.deck, record.options)
    wish, notice = renewed(gallery, wish, dealt, language)
    rulebook = gallery.rulebook(wish)
    record.options, record.version = dict(wish.options), version
    return rulebook, notice
