"""Chooses what goes on a card from a sheet or a rule file, in words. Nothing is drawn here."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from cardrules.base.colours import COLOURS, colour_in
from cardrules.base.decimals import CURRENCIES, as_score
from cardrules.decks.deck import Card, Field
from cardrules.faces.icons import OURS
from cardrules.faces.roles import KINDS, Roles
from cardrules.faces.svg import BADGES
from cardrules.ir import program as p
from cardrules.syntax.face_line import kinds_in
from cardrules.wording.narration import Narrator

NO_SCORE = "–"
# What a sheet puts in a cell to say that the card has no such thing, and that it has.
NOTHING = {"", "-", "--", "–", "—", "no", "false", "none", "n/a", "na", "nac oes", "dim"}
YES = {"yes", "true", "y", "x", "✓", "✔", "ie", "oes"}
COLOUR = ("colour", "color", "lliw")
# The initial of `The Lady` is L.
ARTICLE = re.compile(r"^(?:The|An?|Yr?) (?=\w\w)")
GAP = re.compile(r"\{([^{}]{1,80})\}")
PICTURE_NAME = re.compile(r".+\.(?:png|jpe?g|webp|svg)", re.IGNORECASE)
# Yellow, brown and grey are kept for kinds, which may need ten colours.
BRIGHT = COLOURS[:7]
# A text such as `X` or `2d6` goes among a card's numbers.
LONGEST_NUMBER = 7
LONGEST_WORD, WORDS_BY_TYPE = 14, 2


class Score(NamedTuple):
    category: str
    label: str
    number: str
    unit: str = ""
    lower_wins: bool = False
    # The share of the deck's cards that it beats, with a tie as a half.
    strength: float | None = None


class Contents(NamedTuple):
    """`tags`, `rules`, `flavour` and the numbers of `costs` may hold markup."""

    # Empty if it is not to be drawn.
    name: str
    # The letter or number on its badge.
    sign: str
    colour: str
    badge: str
    has_art: bool
    costs: list[Score]
    kinds: list[str]
    tags: list[str]
    rules: str
    flavour: str
    # Small print, for sorting cards: the deck that it belongs to, and its number.
    imprint: str
    # Its rows of scores, or the numbers at its foot.
    scores: list[Score]
    # Words that the rules compare, such as a size that settles ties. A small face shows them too.
    compared: list[Score]


class Back(NamedTuple):
    colour: str
    words: str
    picture: str = ""


class DeckContents:
    def __init__(self, narrator: Narrator) -> None:
        self.narrator, self.deck = narrator, narrator.code.deck
        self.roles = Roles(narrator.code.program, self.deck)

    def of(self, number: int) -> Contents:
        card, name = self.deck.cards[number], self.narrator.card(number)
        roles = self.roles.of(card)
        parts: dict[str, list[Field]] = {}
        for field in self.roles.fields:
            if roles[field.name] == "score" or self._is_shown(card, field):
                parts.setdefault(roles[field.name] or self._place(field), []).append(field)
        rows = [self._row(card, field) for field in parts.get("score", ())]
        costs, foot = ([self._score(card, f) for f in parts.get(x, ())] for x in ("cost", "foot"))
        # A deck's only number is put in the corner, where it shows in a fanned hand. One with
        # an icon, such as health, would be taken there for a cost.
        only = foot[0].category if self._has_one_number and foot and not costs else None
        if only and roles[only] != "foot" and only not in OURS:
            costs, foot = foot, []
        kinds = [self._tag(card, field) for field in parts.get("type", ())]
        tags = [self._tag(card, f) for role in ("keywords", "tag") for f in parts.get(role, ())]
        rules, flavour = self._texts(card, parts, roles.get("about") != "notes")
        is_named = roles.get("name") != "notes" and (self.deck.has_names or not rules)
        return Contents(
            name * is_named,
            _sign(name, [*costs, *rows]),
            *self._look(card, roles),
            roles.get("picture") != "notes" and (is_named or bool(card.picture)),
            costs,
            kinds,
            tags,
            rules,
            flavour,
            " · ".join(
                [*self._brought_in(card), *(self.cell(card, f) for f in parts.get("numbering", ()))]
            ),
            (rows if any(row.number != NO_SCORE for row in rows) else []) + foot,
            [
                self._score(card, f)
                for f in self._compared
                if roles[f.name] not in ("foot", "notes")
            ],
        )

    def rules(self, number: int) -> str:
        """The card's rules text, with its markup, whatever kind of face it has."""
        card = self.deck.cards[number]
        fields = [f for f in self.roles.fields if f.role == "rules" and self._is_shown(card, f)]
        return self._texts(card, {"rules": fields}, True)[0]

    def _brought_in(self, card: Card) -> list[str]:
        """Where each player brings a deck, the name of this card's."""
        if (seat := card.derived.get(p.OWNER)) is None:
            return []
        name = self.narrator.code.options[p.deck_option(int(seat))]
        return [_capital(self.narrator.label(str(name)))]

    def _place(self, field: Field) -> str:
        """Where a field with no role goes."""
        if field is self.roles.kind:
            return "type"
        if self.roles.has_score_rows or field.name in self._yes_or_no:
            return "tag"
        if field.name in self._told_in_texts:
            return "notes"
        return (
            "foot"
            if field.name in self._numbers
            else "tag"
            if field in self._short_words
            else "fact"
        )

    @cached_property
    def _short_words(self) -> list[Field]:
        """The first few fields of short words join the type line. The rest get a line each."""
        roles, taken = self.roles.of(None), self._numbers | self._yes_or_no
        return [
            field
            for field in self.roles.fields
            if not (roles[field.name] or field.name in taken or field is self.roles.kind)
            and all(len(str(value)) <= LONGEST_WORD for value in self.roles.values[field.name])
        ][:WORDS_BY_TYPE]

    @cached_property
    def _told_in_texts(self) -> set[str]:
        """The fields that every card which has them shows in its text, as `{power}`."""
        # One with an icon, such as attack, is always worth its place at the foot.
        untold = set(OURS)
        for card in self.deck.cards:
            texts = [*card.about.values(), *(x for x in card.values.values() if isinstance(x, str))]
            gaps = {"".join(kinds_in(gap)[:1]) for text in texts for gap in GAP.findall(text)}
            untold.update(name for name, value in card.values.items() if value and name not in gaps)
        return {name for name, values in self.roles.values.items() if values} - untold

    @cached_property
    def _yes_or_no(self) -> set[str]:
        return {
            name
            for name, values in self.roles.values.items()
            if all(str(value).lower() in YES | NOTHING for value in values)
            and self.deck.fields[name].kind != "number"
        }

    @cached_property
    def _numbers(self) -> set[str]:
        """The fields of numbers, and those of short texts that mostly have a digit."""
        found = set()
        for name, values in self.roles.values.items():
            texts = [text for text in map(str, values) if text.lower() not in NOTHING]
            is_short = all(len(text) <= LONGEST_NUMBER for text in texts)
            has_digits = 2 * sum(bool(re.search("[0-9]", text)) for text in texts) > len(texts)
            if self.deck.fields[name].kind == "number" or (is_short and has_digits):
                found.add(name)
        return found

    @cached_property
    def _has_one_number(self) -> bool:
        roles = self.roles.of(None)
        return sum(roles[name] in ("", "cost", "foot") for name in self._numbers) == 1

    @cached_property
    def _compared(self) -> list[Field]:
        fields = (field for field in self.roles.fields if field.name in self.roles.read_by_rules)
        return [f for f in fields if self.roles.has_score_rows and not f.category]

    def _is_shown(self, card: Card, field: Field) -> bool:
        """A 0 is left out if no card of this kind has more, as with a spell's attack."""
        if self.cell(card, field).strip().lower() in NOTHING:
            return False
        if card.values[field.name] != 0 or field.role == "cost" or self._has_one_number:
            return True
        if self.roles.kind:
            return (self._kind_of(card), field.name) in self._kinds_with_numbers
        return any(
            card.values[name] for name in self._numbers if self.deck.fields[name].role != "cost"
        )

    @cached_property
    def _kinds_with_numbers(self) -> set[tuple[str, str]]:
        cards, names = self.deck.cards, self._numbers
        return {
            (self._kind_of(card), name) for card in cards for name in names if card.values[name]
        }

    def cell(self, card: Card, field: Field) -> str:
        """As the sheet writes it, or in the players' language if the game has a word for it."""
        translation = self.deck.translation(field.name, self.narrator.language)
        field = translation if translation and card.values[translation.name] else field
        value = card.values[field.name]
        if field.kind == "words" and isinstance(value, str):
            return ", ".join(_capital(self.narrator.label(word)) for word in value.split())
        if field.kind == "word" and isinstance(value, str) and value:
            label = self.narrator.label(value)
            return (
                card.written.get(field.name, label) if label == value.replace("_", " ") else label
            )
        if field.name in card.written:
            return card.written[field.name]
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int | float):
            return self.narrator.number(value, field.name)
        return value or ""

    def _label(self, field: Field) -> str:
        return _capital(self.narrator.label(field.name))

    def _tag(self, card: Card, field: Field) -> str:
        text = self.cell(card, field)
        if field.name in self._yes_or_no:
            return self._label(field)
        if field.name in KINDS or self.roles.of(card)[field.name] in ("type", "keywords"):
            return _capital(text)
        return f"{self._label(field)}{':' * (field.kind != 'number')} {text}"

    def _texts(self, card: Card, parts: dict[str, list[Field]], has_about: bool) -> tuple[str, str]:
        """The rules and the flavour. Of several texts, each has its heading."""
        rules = [
            f"<b>{self._label(field)}:</b> " * (field not in self._unlabelled)
            + self.cell(card, field)
            for role in ("fact", "rules")
            for field in parts.get(role, ())
        ]
        flavour = [self.cell(card, field) for field in parts.get("flavour", ())]
        about = card.about.get(self.narrator.language) or card.about.get("")
        name = card.values.get("name")
        # A text that names an option is known only to the narrator.
        told = self.narrator.about(name) if isinstance(name, str) else None
        if has_about and told:
            rules.append(told)
        elif has_about and about:
            (rules if self.roles.about_is_rules else flavour).append(about)
        return self._filled("\n".join(rules), card), self._filled("\n".join(flavour), card)

    @cached_property
    def _unlabelled(self) -> list[Field]:
        """The only column of rules, or of several, one that is simply called the text."""
        roles = self.roles.of(None)
        texts = [field for field in self.roles.fields if roles[field.name] == "rules"]
        plain = ("text", "rules", "rules_text", "card_text", "description", "testun")
        are_alike = len(set(map(self._label, texts))) == 1
        return [field for field in texts if are_alike or field.name in plain]

    def _filled(self, text: str, card: Card) -> str:
        """`{power}` is the card's own `Power`."""

        def value(gap: re.Match[str]) -> str:
            field = self.deck.fields.get("".join(kinds_in(gap[1])[:1]))
            return (field and self.cell(card, field)) or gap[0]

        return GAP.sub(value, text)

    def _score(self, card: Card, field: Field) -> Score:
        value, unit = card.values[field.name], field.unit
        if field.name in card.written or not isinstance(value, int | float):
            number, unit = self.cell(card, field) or NO_SCORE, ""
        # Years have four figures, and no comma.
        elif abs(value) >= 10_000 and value == int(value):
            number = f"{int(value):,}"
        else:
            number = as_score(value, unit)
        if unit in CURRENCIES:
            number, unit = unit + number, ""
        return Score(field.name, self._label(field), number, unit, field.lower_wins)

    def _row(self, card: Card, field: Field) -> Score:
        value, ranked = card.values[field.name], self._ranked[field.name]
        if not isinstance(value, int | float):
            return self._score(card, field)._replace(strength=0)
        below = (bisect_left(ranked, value) + bisect_right(ranked, value)) / 2 / len(ranked)
        return self._score(card, field)._replace(strength=1 - below if field.lower_wins else below)

    @cached_property
    def _ranked(self) -> dict[str, list[float]]:
        columns = {name: [c.values[name] for c in self.deck.cards] for name in self.deck.categories}
        return {
            name: sorted(value for value in column if isinstance(value, int | float))
            for name, column in columns.items()
        }

    def _kind_of(self, card: Card) -> str:
        """`Beast — Otter` is a beast. With no kinds, each card is of its own."""
        if self.roles.kind is None:
            return card.names[""]
        return "".join(kinds_in(str(card.values[self.roles.kind.name] or ""))[1:2])

    @cached_property
    def _looks(self) -> dict[str, tuple[str, str]]:
        """By kind, a colour and a badge. A kind that is called by a colour's name has that."""
        kinds = list(dict.fromkeys(map(self._kind_of, self.deck.cards)))
        named = {kind: colour for kind in kinds if (colour := colour_in(kind))}
        palette = COLOURS if self.roles.kind else BRIGHT
        spare = [colour for colour in palette if colour not in named.values()] or palette
        return {
            kind: (
                named.get(kind, spare[place % len(spare)]),
                BADGES[(place + place // len(BADGES)) % len(BADGES)],
            )
            for place, kind in enumerate(kinds)
        }

    def _look(self, card: Card, roles: dict[str, str]) -> tuple[str, str]:
        colour, badge = self._looks[self._kind_of(card)]
        columns = (name for name in card.values if name in COLOUR or roles.get(name) == "colour")
        said = [*(str(card.values[name]) for name in columns), *self._said(card, "colour")]
        return next(filter(None, map(colour_in, reversed(said))), colour), badge

    def _said(self, card: Card | None, keyword: str) -> Iterator[str]:
        lines = self.roles.lines_for(card)
        return (value.text for line in lines if line.keyword == keyword for value in line.values)

    def back(self, number: int | None, usual: Back) -> Back:
        """Each thing that is said of a back is its colour, its picture, or else its words."""
        card = None if number is None else self.deck.cards[number]
        said: list[str] = []
        for field in (field for field in self.roles.fields if card and field.role == "back"):
            if card and (value := card.values[field.name]):
                place = self.roles.values[field.name].index(value)
                said += [COLOURS[place % len(COLOURS)], self.cell(card, field)]
        for text in (*said, *self._said(card, "back")):
            if colour := colour_in(text):
                usual = usual._replace(colour=colour, picture="")
            elif PICTURE_NAME.fullmatch(text):
                usual = usual._replace(picture=text)
            else:
                usual = usual._replace(words=text, picture="")
        return usual


def _sign(name: str, numbers: list[Score]) -> str:
    if len(name) <= 2 or (name.isdigit() and len(name) <= 4):
        return name
    if len(numbers) == 1 and numbers[0].number in name.split():
        return numbers[0].number
    return next((letter for letter in ARTICLE.sub("", name) if letter.isalnum()), name[:1]).upper()


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
