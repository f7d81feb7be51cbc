"""Chooses what goes on a card from a sheet or a rule file, in words. Nothing is drawn here."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

from cardrules.base.colours import COLOURS, NAMED
from cardrules.base.decimals import CURRENCIES, as_score
from cardrules.decks.deck import Card, Field
from cardrules.decks.pictures import ADDRESS
from cardrules.faces.svg import BADGES
from cardrules.wording.narration import Narrator

NO_SCORE = "–"
# A column with longer text than this tells a story. A shorter one is shown as a tag.
LONGEST_TAG = 32
KINDS = ("kind", "type", "class", "group", "family", "suit", "colour", "color", "math", "lliw")
STORIES = ("description", "story", "text", "effect", "fact", "disgrifiad", "stori", "ffaith")
# The initial of `The Lady` is L.
ARTICLE = re.compile(r"^(?:The|An?|Yr?) (?=\w\w)")
# Yellow, brown and grey are kept for kinds, which may need ten colours.
BRIGHT = COLOURS[:7]


class Score(NamedTuple):
    category: str
    label: str
    number: str
    unit: str
    lower_wins: bool
    # The share of the deck's cards that it beats, with a tie as a half. None for a number of
    # a listed card, which may be a cost or a count as well as a score.
    strength: float | None


class Contents(NamedTuple):
    name: str
    # The letter or number on its badge.
    sign: str
    colour: str
    badge: str
    # The first is its kind, if cards have kinds.
    tags: list[str]
    story: str
    scores: list[Score]


class DeckContents:
    def __init__(self, narrator: Narrator) -> None:
        self.narrator = narrator
        self.deck = deck = narrator.code.deck
        # Only cards that are listed in a rule file have their name as a field.
        self._is_listed = "name" in deck.fields
        others = [f for f in deck.fields.values() if not f.category and f.name != "name"]
        self._values = {
            field.name: list(
                dict.fromkeys(filter(None, (c.values[field.name] for c in deck.cards)))
            )
            for field in others
        }
        others = [f for f in others if not any(map(_is_address, self._values[f.name]))]
        self._stories = [field for field in others if self._is_story(field)]
        tags = [field for field in others if field not in self._stories]
        kinds = sorted(
            filter(self._is_kind, tags), key=lambda f: (f.name not in KINDS, f.kind != "word")
        )
        self._kind = kinds[0] if kinds else None
        self._tags = sorted(tags, key=lambda field: (field is not self._kind, field.kind != "word"))
        names = dict.fromkeys(card.names[""] for card in deck.cards)
        self._places = {name: place for place, name in enumerate(names)}
        self._ranked = {
            name: sorted(x for c in deck.cards if (x := _number(c.values[name])) is not None)
            for name in deck.categories
        }

    def _is_story(self, field: Field) -> bool:
        is_long = any(len(str(value)) > LONGEST_TAG for value in self._values[field.name])
        return field.kind == "text" and (is_long or field.name in STORIES)

    def _is_kind(self, field: Field) -> bool:
        count = len(self._values[field.name])
        is_few = count <= len(COLOURS) and count < len(self.deck.cards)
        return field.kind != "number" and count > 1 and (is_few or field.name in KINDS)

    @cached_property
    def longest_story(self) -> str:
        return max(map(self._story, self.deck.cards), key=len)

    def of(self, number: int) -> Contents:
        card, name = self.deck.cards[number], self.narrator.card(number)
        scores = [self._score(card, self.deck.fields[each]) for each in self.deck.categories]
        scores = scores if any(score.number != NO_SCORE for score in scores) else []
        sign = next(
            (letter for letter in ARTICLE.sub("", name) if letter.isalnum()), name[:1]
        ).upper()
        if len(name) <= 2 or (name.isdigit() and len(name) <= 4):
            sign = name
        elif len(scores) == 1 and scores[0].number in name.split():
            sign = scores[0].number
        tags = [tag for field in self._tags if (tag := self._tag(card, field))]
        return Contents(name, sign, *self._look(card), tags, self._story(card), scores)

    def _look(self, card: Card) -> tuple[str, str]:
        """Its colour and badge: those of its kind, or else the next in turn."""
        if self._kind is None:
            lot = self._places[card.names[""]]
            return BRIGHT[lot % len(BRIGHT)], BADGES[lot % len(BADGES)]
        kinds, kind = self._values[self._kind.name], card.values[self._kind.name]
        place = kinds.index(kind) if kind else len(kinds)
        unnamed = [c for c in COLOURS if c not in (NAMED.get(str(k).lower()) for k in kinds)]
        spare = unnamed or COLOURS
        colour = NAMED.get(str(kind).lower(), spare[place % len(spare)])
        return colour, BADGES[(place + place // len(BADGES)) % len(BADGES)]

    def _story(self, card: Card) -> str:
        about = card.about.get(self.narrator.language) or card.about.get("")
        # A text that names an option is known only to the narrator.
        about = (self._is_listed and self.narrator.about(str(card.values["name"]))) or about
        return about or " ".join(str(card.values[f.name] or "") for f in self._stories).strip()

    def _tag(self, card: Card, field: Field) -> str:
        value, label = card.values[field.name], self.narrator.label(field.name)
        if value is None or value == "":
            return ""
        if not isinstance(value, str):
            return f"{label} {self.narrator.number(value, field.name)}"
        value = self.narrator.label(value) if field.kind == "word" else value
        return _capital(value if field.name in KINDS else f"{label}: {value}")

    def _score(self, card: Card, field: Field) -> Score:
        label, value = _capital(self.narrator.label(field.name)), _number(card.values[field.name])
        if value is None:
            return Score(field.name, label, NO_SCORE, "", field.lower_wins, 0)
        ranked = self._ranked[field.name]
        below = (bisect_left(ranked, value) + bisect_right(ranked, value)) / 2 / len(ranked)
        number, unit = as_score(value, field.unit), field.unit
        # Years have four figures, and no comma.
        if abs(value) >= 10_000 and value == int(value):
            number = f"{int(value):,}"
        if unit in CURRENCIES:
            number, unit = unit + number, ""
        if field.name in card.written:
            number, unit = card.written[field.name], ""
        strength = 1 - below if field.lower_wins else below
        return Score(
            field.name, label, number, unit, field.lower_wins, None if self._is_listed else strength
        )


def _number(value: float | str | None) -> float | None:
    return None if isinstance(value, str) else value


def _is_address(value: object) -> bool:
    return (
        isinstance(value, str) and "/" in value and " " not in value and bool(ADDRESS.match(value))
    )


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
