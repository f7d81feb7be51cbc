"""A deck as it is written, before any cell has a meaning. YAML and CSV both arrive here."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import get_args

from cardrules.base import limits
from cardrules.base.problems import Label, Problem, RulesError, Span
from cardrules.decks.deck import Role, cell_name

# Columns that say which card this is, and so are no fields.
CAPTIONS = ("id", "name", "about")
# The remark `(as cost)` gives a column its role.
ROLES: dict[str, Role] = {f"as {role}": role for role in get_args(Role) if role}
ROLES |= {"hidden": "notes", "as corner": "cost", "as color": "colour", "as flavor": "flavour"}
LANGUAGE = re.compile(r"[a-z]{2,3}(?:[-_][a-z0-9]{2,4})?")
CAPTION_IN_LANGUAGE = re.compile(r"(name|about)_([a-z]{2}(?:_[a-z]{2})?)")
BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
LOWER_WINS = re.compile(
    r"\b(?:low(?:er|est)?|small(?:er|est)|less|least|fewe(?:r|st))[ _-]"
    r"(?:wins?|(?:is )?(?:better|best))\b"
    r"|\b(?:yr? )?(?:isaf|lleiaf) (?:yn|sy['’]n) ennill\b",
    re.IGNORECASE,
)
HIGHER_WINS = re.compile(
    r"(?:high(?:er|est)?|bigge(?:r|st)|large(?:r|st)|more|most)[ _-]"
    r"(?:wins?|(?:is )?(?:better|best))"
    r"|(?:yr? )?(?:uchaf|mwyaf) (?:yn|sy['’]n) ennill"
)
NO_CATEGORY = re.compile(r"not?[ _-](?:a[ _-])?category")
# Text pasted from a web page brings these along unseen.
INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# Chinese and Japanese keyboards type wide digits and brackets.
NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}


class Findings:
    """The problems found so far. Reading stops when there are too many to be of use."""

    def __init__(self, for_play: bool = True) -> None:
        # To be printed or looked at, a deck need only be laid out as one. All else is a warning.
        self.for_play = for_play
        self.problems: list[Problem] = []
        # Guesses and warnings, which do not stop the deck from being played.
        self.notes: list[Problem] = []

    def add(self, code: str, message: str, span: Span, help: str, *labels: Label) -> None:
        if self.for_play or code == "deck-syntax":
            self.problems.append(Problem(code, message, span, help, labels=labels))
        elif len(self.notes) < limits.PROBLEMS:
            self.notes.append(Problem(code, message, span, help, "warning", labels))
        if len(self.problems) >= limits.PROBLEMS:
            raise self.error()

    def guess(self, message: str, span: Span, help: str) -> None:
        """`help` says how to overrule the guess."""
        self.notes.append(Problem("deck-guess", message, span, help, "note"))

    def warn(self, message: str, span: Span, help: str) -> None:
        self.notes.append(Problem("deck-guess", message, span, help, "warning"))

    def fatal(self, code: str, message: str, span: Span, help: str) -> RulesError:
        self.problems.append(Problem(code, message, span, help))
        return self.error()

    def too_many(self, things: str, limit: int, span: Span) -> RulesError:
        message = f"this deck has more than {limit:,} {things}, which is the limit"
        return self.fatal("limit", message, span, f"take some {things} out")

    def error(self) -> RulesError:
        return RulesError(sorted(self.problems, key=lambda found: (found.line, found.column)))


@dataclass
class Heading:
    name: str
    span: Span
    # Of a name or an about line.
    language: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    unit: str = ""
    lower_wins: bool = False
    # Whether the heading says so. The highest also wins where it says nothing.
    higher_wins: bool = False
    # None leaves it to the cells: numbers make a category.
    category: bool | None = None
    text: bool = False
    role: Role = ""
    # Its place in the sheet, from 0.
    place: int = 0
    is_hidden: bool = False


@dataclass(eq=False)
class Column:
    heading: Heading
    # By the card's place in the deck, each on one line. A blank cell has no entry.
    cells: dict[int, str]
    locate: Callable[[int], Span]
    # What a cell counts as, where its text does not simply say: None is no score.
    numbers: dict[int, float | None] = field(default_factory=dict)
    # How a cell looks, where that is not as in `cells`: with line breaks, for one.
    shown: dict[int, str] = field(default_factory=dict)
    # The cells that hold a bare `null`.
    nulls: set[int] = field(default_factory=set)

    @property
    def label(self) -> str:
        """As a message quotes it."""
        return shown(self.heading.labels.get("") or self.heading.name)


@dataclass
class Sheet:
    columns: list[Column]
    cards: list[Span]
    # Whether this kind of file, left to itself, means a decimal by `1.234`.
    decimal_point: bool
    # The number of each card's row, if this is a spreadsheet.
    rows: list[int] | None
    # The kind of each field that the rules declare.
    declared: Mapping[str, str]
    # Fields that the file puts in an order on purpose.
    order: list[str] = field(default_factory=list)
    # For a card that is a copy of an earlier one, the place of that one.
    originals: dict[int, int] = field(default_factory=dict)
    # In a workbook: the cards whose rows are hidden, and the picture that lies in each card's row.
    hidden: set[int] = field(default_factory=set)
    pictures: dict[int, str] = field(default_factory=dict)
    # False if the names were made from the cards' other cells.
    has_names: bool = True

    @property
    def spreadsheet(self) -> bool:
        return self.rows is not None

    @property
    def different(self) -> list[int]:
        """The places of the cards that are no copies."""
        return [card for card in range(len(self.cards)) if card not in self.originals]

    @property
    def scorable(self) -> list[Column]:
        """The columns that may be categories, and that the rules do not declare."""
        return [
            column
            for column in self.columns
            if column.heading.name not in ("", *CAPTIONS, *self.declared)
            and column.heading.role in ("", "plain", "cost", "foot")
        ]

    @property
    def spare(self) -> list[Column]:
        """Those of them that have no role yet."""
        return [column for column in self.scorable if not column.heading.role]

    def leave_out(self, cards: Collection[int]) -> None:
        """Later cards move up. No cell may yet have been given a number, nor any card a copy."""
        kept = [card for card in range(len(self.cards)) if card not in cards]

        def moved(texts: dict[int, str]) -> dict[int, str]:
            return {place: texts[card] for place, card in enumerate(kept) if card in texts}

        def relocated(locate: Callable[[int], Span]) -> Callable[[int], Span]:
            return lambda card: locate(kept[card])

        for column in self.columns:
            column.cells, column.shown = moved(column.cells), moved(column.shown)
            column.locate = relocated(column.locate)
        self.cards, self.pictures = [self.cards[card] for card in kept], moved(self.pictures)
        self.rows = self.rows and [self.rows[card] for card in kept]

    def column(self, name: str) -> Column | None:
        name = one_word(name)
        return next((column for column in self.columns if column.heading.name == name), None)

    def with_role(self, role: Role) -> list[Column]:
        return [column for column in self.columns if column.heading.role == role]

    def cell_name(self, column: Column, card: int) -> str:
        if self.rows is None:
            return f"line {column.locate(card).line}"
        return cell_name(column.heading.place, self.rows[card])

    def remark(self, in_brackets: str, setting: str) -> str:
        """How to say something about a column in this kind of file."""
        if self.spreadsheet:
            return f"put `({in_brackets})` after its heading"
        return f"give it `{setting}` under `fields`"


def tidy(text: str) -> str:
    """A cell on one line, with single spaces and composed accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
    return " ".join(text.split())


def with_line_breaks(text: str) -> str:
    """As `tidy`, but each line stays a line, and keeps its indent."""
    lines = (line.expandtabs(4) for line in text.split("\n"))
    kept = (" " * (len(line) - len(line.lstrip(" "))) + tidy(line) for line in lines)
    return "\n".join(line.rstrip() for line in kept).strip()


def shown(text: str) -> str:
    """A cell as a message quotes it."""
    return f"`{text}`" if len(text) <= 40 else f"`{text[:39]}…`"


def and_more(found: Collection[object]) -> str:
    """Ends a message about the first of these."""
    return f" (and {len(found) - 1:,} more like it)" * (len(found) > 1)


def one_word(text: str, joiner: str = "_") -> str:
    """`Top Speed` as `top_speed`."""
    kept = (
        letter if letter.isalnum() or unicodedata.category(letter)[0] == "M" else " "
        for letter in text.lower()
        if letter not in "'’"
    )
    return joiner.join("".join(kept).split())


def language_code(text: str) -> str | None:
    return text.lower().replace("_", "-") if LANGUAGE.fullmatch(text.lower()) else None


def read_heading(text: str, span: Span) -> Heading:
    """`Weight (kg, lower wins)`: a label, then remarks in brackets."""
    text = text[: limits.TEXT_LENGTH].translate(NARROW)
    label = tidy(LOWER_WINS.sub(" ", BRACKETS.sub(" ", text))).strip(" ,:;-")
    name = "number" if label in ("#", "№") else one_word(label[: limits.NAME_LENGTH])
    remarks = [part for inside in BRACKETS.findall(text) for part in re.split("[,;]", inside)]
    if caption := CAPTION_IN_LANGUAGE.fullmatch(name):
        return Heading(caption[1], span, caption[2].replace("_", "-"))
    if name in CAPTIONS:
        language = language_code(remarks[0].strip()) if remarks and name != "id" else None
        return Heading(name, span, language or "")
    label = label.replace("_", " ")
    heading = Heading(name, span, labels={"": label.capitalize() if label.islower() else label})
    heading.lower_wins = bool(LOWER_WINS.search(text))
    for remark in remarks:
        take_remark(heading, remark)
    return heading


def give_role(heading: Heading, role: Role) -> None:
    heading.role = role
    heading.text |= role not in ("", "plain", "cost", "foot", "copies", "numbering")
    if role == "numbering":
        heading.category = False


def take_remark(heading: Heading, remark: str) -> None:
    heading.lower_wins |= bool(LOWER_WINS.search(remark))
    remark = tidy(LOWER_WINS.sub(" ", remark)).strip(" -–:")
    code, colon, label = remark.partition(":")
    if NO_CATEGORY.fullmatch(remark.lower()):
        heading.category = False
    elif role := ROLES.get(remark.lower()):
        give_role(heading, role)
    elif remark.lower() == "text":
        heading.text = True
    elif colon and label.startswith(" ") and (language := language_code(code)):
        heading.labels[language] = label.strip()
    elif HIGHER_WINS.fullmatch(remark.lower()):
        heading.higher_wins = True
    elif remark:
        heading.unit = f"{heading.unit}, {remark}" if heading.unit else remark
