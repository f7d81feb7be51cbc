"""The author's games, with only what play needs: no other sheet, private note or camera's data."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from copy import deepcopy
from hashlib import sha256
from typing import Any

import click

from cardrules import RulesError
from cardrules.api.records import rulebook_from, rules_record
from cardrules.api.rulebook import Rulebook
from cardrules.base.problems import printable
from cardrules.decks.deck import Deck
from cardrules.decks.pictures import UnusablePicture, read_picture
from cardrules.gallery.listing import listing
from cardrules.gallery.published import INDEX
from cardrules.loading.files import Files
from cardrules.syntax.heading import heading
from cardrules_cli.publishing.metadata import without_metadata


def stored_games(names: Sequence[str]) -> dict[str, bytes]:
    """The files of a `PublishedGallery`. Libraries are passed over. Raises `RulesError`."""
    games: dict[str, Any] = {}
    pictures: dict[str, bytes] = {}
    problems = []
    for name in names:
        try:
            files = Files()
            source = files.given(name, "game")
            if len(names) > 1 and (title := heading(source).title) and title.library:
                continue
            rules = _public_rules(Rulebook.read(files, source, None, {}), pictures)
        except RulesError as error:
            problems += error.problems
            continue
        listed = listing(os.path.basename(source.name), files.paths[source])
        assert listed
        key = re.sub(r"[^a-z0-9]+", "-", listed.name.lower().partition(".")[0]).strip("-") or "game"
        while key in games:
            key += "-2"
        facts = {each: getattr(listed, each) for each in ("name", "titles", "players", "details")}
        games[key] = facts | {"rules": rules}
    if problems:
        raise RulesError(dict.fromkeys(problems))
    return {INDEX: json.dumps(games).encode()} | pictures


def _public_rules(rulebook: Rulebook, pictures: dict[str, bytes]) -> dict[str, Any]:
    """Adds its cards' pictures to `pictures`."""
    record, decks = rules_record(rulebook), rulebook.program.rules.decks
    stored = (file for file in record["files"] if "deck" in file)
    read = (decks[source] for source in rulebook.files.sources if source in decks)
    for file, deck in zip(stored, read, strict=True):
        for card in file["deck"]["cards"]:
            if "picture" in card:
                card["picture"] = _keep_picture(deck, card["picture"], pictures)
        for name in (name for name, field in deck.fields.items() if field.role == "notes"):
            whole, file["deck"] = file["deck"], _without_field(file["deck"], name)
            try:
                rulebook_from(record)
            except RulesError:
                file["deck"] = whole
                note = (
                    f"note: the column `{name}` of {file['name']} is public, as the rules read it"
                )
                click.echo(printable(note), err=True)
    return record


def _without_field(deck: dict[str, Any], name: str) -> dict[str, Any]:
    deck = deepcopy(deck)
    place = [field["name"] for field in deck["fields"]].index(name)
    del deck["fields"][place]
    for card in (card for card in deck["cards"] if "values" in card):
        del card["values"][place]
        card.get("written", {}).pop(name, None)
    return deck


def _keep_picture(deck: Deck, written: str, pictures: dict[str, bytes]) -> str:
    """Its new name, which tells nothing of the old. Empty if it cannot be used."""
    if not deck.folder:
        return ""
    try:
        data = without_metadata(read_picture(deck.folder, written, store=deck.store))
    except UnusablePicture:
        return ""
    name = f"pictures/{sha256(data).hexdigest()[:16]}"
    pictures[name] = data
    return name
