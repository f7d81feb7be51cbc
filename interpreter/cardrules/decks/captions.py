"""Gives each row of a sheet its id, its names and its about lines."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cardrules.base import limits
from cardrules.base.problems import Label
from cardrules.decks.sheet import CAPTIONS, Column, Findings, one_word, shown

NOT_IN_AN_ID = re.compile(r"""[\s,"'‘’“”`]""")
LATIN_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
# Words in Unicode's names for symbols that an id can do without: `♀` is FEMALE SIGN.
FILLER = re.compile(r"\b(?:SIGN|MARK|SYMBOL|SUIT)\b")


class Caption(NamedTuple):
    id: str
    names: dict[str, str]
    about: dict[str, str]


def read_captions(
    columns: Sequence[Column], rows: Sequence[int], findings: Findings, guessing: bool
) -> dict[int, Caption]:
    """By row. Two rows with one id are reported, so `rows` must leave repeated rows out."""
    ids, names, abouts = ([c for c in columns if c.heading.name == name] for name in CAPTIONS)
    givers = {r: next((c for c in (*ids, *names) if r in c.cells), (*names, *ids)[0]) for r in rows}
    named = {row: _by_language(names, row) for row in rows}
    unlabelled = {row: named[row].get("", "") for row in rows if givers[row].heading.name != "id"}
    made = {row: _slug(name) for row, name in unlabelled.items()}
    if guessing and (changed := _told_apart(unlabelled, made)):
        row = min(changed)
        message = (
            f"{shown(unlabelled[row])} is a card of its own, with the id {shown(changed[row])}"
        )
        help = "to make it a copy of another, spell both alike; an `id` column chooses its id"
        findings.guess(message, givers[row].locate(row), help)
        made |= changed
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
            help = f"an id is typed in moves, so write it as one word: {shown(_slug(id))}"
            findings.add("deck-value", message, giver.locate(row), help)
        elif earlier != row:
            help = "rename one, or give each an `id` of its own" if row in made else "change one id"
            label = Label(givers[earlier].locate(earlier), "the first is here")
            message = f"two cards are called {shown(id)}"
            findings.add("deck-duplicate", message, giver.locate(row), help, label)
        captions[row] = Caption(id, named[row] or {"": id}, _by_language(abouts, row))
    return captions


def _told_apart(names: dict[int, str], slugs: dict[int, str]) -> dict[int, str]:
    """New ids where different names have one slug, or none: `Wisp♀` becomes `wisp-female`."""
    alike = defaultdict(set)
    for row, slug in slugs.items():
        alike[slug].add(names[row].casefold())
    clashing = [row for row, slug in slugs.items() if len(alike[slug]) > 1 or not slug]
    taken = {slug for slug, spellings in alike.items() if len(spellings) == 1}
    ids: dict[str, str] = {"": ""}
    for name in (names[row].casefold() for row in clashing):
        if name not in ids:
            spelt = _slug("".join(map(_spelt_out, name))) or "card"
            ids[name], number = spelt, 1
            while ids[name] in taken:
                number += 1
                ids[name] = f"{spelt}-{number}"
            taken.add(ids[name])
    return {row: id for row in clashing if (id := ids[names[row].casefold()]) != slugs[row]}


def _spelt_out(letter: str) -> str:
    if unicodedata.category(letter)[0] not in "SP" or letter in "-'’.,()":
        return letter
    return f" {FILLER.sub('', unicodedata.name(letter, ''))} "


def _by_language(columns: list[Column], row: int) -> dict[str, str]:
    texts = {c.heading.language: c.cells[row] for c in columns if row in c.cells}
    if texts and "" not in texts:
        texts[""] = texts.get("en") or texts[min(texts)]
    return texts


def _slug(name: str) -> str:
    """`Siôn's Cat` as `sions-cat`, which any keyboard can type."""
    plain = LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", name[: limits.NAME_LENGTH]))
    return one_word(unicodedata.normalize("NFC", plain), "-")
