"""Gives each row of a sheet its id, its names and its about lines."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from cardrules.base import limits
from cardrules.base.problems import Label
from cardrules.decks.sheet import CAPTIONS, Column, Findings, one_word, shown

NOT_IN_AN_ID = re.compile(r"""[\s,"'‘’“”`]""")
LATIN_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")


class Caption(NamedTuple):
    id: str
    names: dict[str, str]
    about: dict[str, str]


def read_captions(
    columns: Sequence[Column], rows: Sequence[int], findings: Findings
) -> dict[int, Caption]:
    """By row. Two rows with one id are reported, so `rows` must leave copies out."""
    ids, names, abouts = ([c for c in columns if c.heading.name == name] for name in CAPTIONS)
    givers = {r: next((c for c in (*ids, *names) if r in c.cells), (*names, *ids)[0]) for r in rows}
    named = {row: by_language(names, row) for row in rows}
    made = {row: slug(named[row].get("", "")) for row in rows if givers[row] not in ids}
    taken: dict[str, int] = {}
    captions = {}
    for row, giver in givers.items():
        id = made[row] if row in made else giver.cells.get(row, "")
        earlier = taken.setdefault(id.casefold(), row)
        if not id:
            message = "no id can be made from this name" if named[row] else "this card has no name"
            help = "give the card an `id`" if named[row] else "give it a `name`, or take it out"
            findings.add("deck-value", message, giver.locate(row), help)
        elif NOT_IN_AN_ID.search(id):
            message = f"the id {shown(id)} has a space, a comma or a quote mark in it"
            help = f"an id is typed in moves, so write it as one word: {shown(slug(id))}"
            findings.add("deck-value", message, giver.locate(row), help)
        elif earlier != row:
            help = "rename one, or give each an `id` of its own" if row in made else "change one id"
            label = Label(givers[earlier].locate(earlier), "the first is here")
            message = f"two cards are called {shown(id)}"
            findings.add("deck-duplicate", message, giver.locate(row), help, label)
        captions[row] = Caption(id, named[row] or {"": id}, by_language(abouts, row))
    return captions


def by_language(columns: list[Column], row: int) -> dict[str, str]:
    texts = {c.heading.language: c.cells[row] for c in columns if row in c.cells}
    if texts and "" not in texts:
        texts[""] = texts.get("en") or texts[min(texts)]
    return texts


def slug(name: str) -> str:
    """`Siôn's Cat` as `sions-cat`, which any keyboard can type."""
    plain = LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", name[: limits.NAME_LENGTH]))
    return one_word(unicodedata.normalize("NFC", plain), "-")
