"""Decides, once for a deck, what each field is for and so where on a card it goes.

A line of `face:` comes first, then the role that the sheet gave the column, then these defaults.
"""

from __future__ import annotations

import re

from cardrules.base.colours import COLOURS, colour_in
from cardrules.base.tree import walk
from cardrules.check.checked import Checked
from cardrules.decks.deck import Card, Deck, Field
from cardrules.decks.pictures import ADDRESS
from cardrules.ir import program as p
from cardrules.syntax import nodes
from cardrules.syntax.face_line import PLACES, kinds_in

# A column with longer text than this is set as a paragraph. A shorter one can be a tag.
LONGEST_TAG = 32
KINDS = ("kind", "type", "class", "group", "family", "suit", "colour", "color", "math", "lliw")
STORIES = ("description", "story", "text", "effect", "fact", "disgrifiad", "stori", "ffaith")
COSTS = {"cost", "price", "pris"}
SCRIPT = re.compile(r"\bthis\.[a-z]|^do \w+\(")


class Roles:
    def __init__(self, program: p.Program, deck: Deck) -> None:
        assert isinstance(program, Checked)
        self.deck, self._lines = deck, program.rules.face
        # Only cards that are listed in a rule file have their name as a field.
        self.is_listed = "name" in deck.fields and not deck.has_rules_text
        self.fields = sorted(
            (
                field
                for field in deck.fields.values()
                if field.name != "name" and not field.language
            ),
            key=lambda field: field.column,
        )
        # Each field's different values, in order, without blanks.
        self.values = {
            field.name: list(
                dict.fromkeys(filter(None, (c.values[field.name] for c in deck.cards)))
            )
            for field in self.fields
        }
        used = list(walk(*(tree for routine in program.routines for tree in routine.trees())))
        self.read_by_rules = {node.name for node in used if isinstance(node, p.Field)}
        # Whether its cards are for comparing scores, and so have a row for each.
        self.has_score_rows = any(isinstance(node, p.Score) for node in used) or (
            deck.is_for_calling
            and not self.is_listed
            and not any(line.keyword in ("corner", "foot", "rules") for line in self._lines)
            and not any(field.role in ("cost", "foot") for field in self.fields)
        )
        # A column of effects holds lines of rules. With no game to say so, it is told by its look.
        self._scripts = {
            field.name
            for field in self.fields
            if field.kind == "effects"
            or any(SCRIPT.search(str(x)) for x in self.values[field.name])
        }
        has_rules = any(f.role == "rules" and f.name not in self._scripts for f in self.fields)
        self.about_is_rules = not (self.has_score_rows or has_rules)
        self._roles = {field.name: self._default(field) for field in self.fields}
        kinds = sorted(
            filter(self._could_be_kind, self.fields),
            key=lambda f: (f.role != "type", f.name not in KINDS, f.kind != "word"),
        )
        self.kind = kinds[0] if kinds else None

    def _default(self, field: Field) -> str:
        values = self.values[field.name]
        texts = [value for value in values if isinstance(value, str)]
        if field.category and self.has_score_rows:
            return "score"
        if field.name in self._scripts:
            return "notes"
        if field.role not in ("", "plain"):
            return field.role
        if not field.role and not self.has_score_rows and COSTS.intersection(field.name.split("_")):
            return "cost"
        if field.kind == "words":
            return "keywords"
        if any(map(_is_address, texts)):
            return "notes"
        if texts and all(text.startswith("#") and colour_in(text) for text in texts):
            return "colour"
        is_long = any(len(text) > LONGEST_TAG for text in texts)
        if field.kind == "text" and (is_long or field.name in STORIES):
            return "rules" if self.about_is_rules else "flavour"
        return ""

    def _could_be_kind(self, field: Field) -> bool:
        count, role = len(self.values[field.name]), self.of(None).get(field.name)
        is_few = count <= len(COLOURS) and count < len(self.deck.cards)
        is_words = field.kind in ("word", "text") and role == "" and count > 1
        return role == "type" or (is_words and (is_few or field.name in KINDS))

    def lines_for(self, card: Card | None) -> list[nodes.FaceLine]:
        """Those for every card, and then those for this card's kinds or its name."""
        lines = [line for line in self._lines if not line.kinds]
        if card and len(lines) < len(self._lines):
            own = {
                word for each in (card.names[""], *card.values.values()) for word in kinds_in(each)
            }
            lines += [
                line
                for line in self._lines
                if any(own.intersection(kinds_in(kind.text)[:1]) for kind in line.kinds)
            ]
        return lines

    def of(self, card: Card | None) -> dict[str, str]:
        """Each field's role on this card. `name`, `picture` and `about` are here if hidden."""
        return self._roles | {
            name: PLACES[line.keyword]
            for line in self.lines_for(card)
            if line.keyword in PLACES
            for value in line.values
            for name in (value.text, *kinds_in(value.text)[:1])
        }


def _is_address(text: str) -> bool:
    return "/" in text and " " not in text and bool(ADDRESS.match(text))
