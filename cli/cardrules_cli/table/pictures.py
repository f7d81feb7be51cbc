"""Pictures of cards. A picture is a list of rows of styled text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import starmap, zip_longest
from math import ceil, sqrt
from textwrap import wrap

from rich.cells import cell_len
from rich.text import Text

from cardrules.base.problems import printable
from cardrules.table.faces import fields_of, has_pips, rules_on, telling_fields
from cardrules.table.scene import Pile, card_words, stacks_of
from cardrules.wording.narration import Narrator

Picture = list[Text]

# Fixed colours, so that a card is white with black or red on it in a dark or a light terminal.
FACE, RED_FACE = "color(16) on color(231)", "bold color(160) on color(231)"
EDGE, BACK = "color(246) on color(231)", "color(153) on color(25)"
CHOSEN_FACE = "bold color(16) on color(222)"
RED, BLACK, QUIET, ACCENT, BACKS = "bold red", "bold", "dim", "cyan", "blue"
SELECTED = "bold reverse"
# A pile with more cards face down than this is drawn as one back.
_FANNED = 2
_LONGEST_NAME = 26
# With less room than this, the start of a card's rules is not worth showing.
_LEAST_TEXT = 16
# Room for a mark, a key and a card: ▶b)10♥
_COLUMN_WIDTH = 7


def inked(text: str, style: str = "") -> Text:
    """All text comes this way, so that markup and escape codes in it stay text."""
    line = Text(printable(text), style)
    line.highlight_regex(r"(?<!\w)(10|[2-9AJQK])[♦♥]", RED)
    line.highlight_regex(r"(?<!\w)(10|[2-9AJQK])[♣♠]", BLACK)
    return line


def fitted(text: Text, width: int) -> Text:
    fit = Text.assemble(text)
    fit.truncate(width, overflow="ellipsis", pad=True)
    return fit


def width_of(picture: Picture) -> int:
    return max((row.cell_len for row in picture), default=0)


def side_by_side(pictures: Sequence[Picture], gap: int) -> Picture:
    widths = list(map(width_of, pictures))
    rows = zip_longest(*pictures, fillvalue=Text())
    return [Text(" " * gap).join(map(fitted, row, widths)) for row in rows]


def flowed(pictures: Iterable[Picture], width: int, gap: int) -> Picture:
    """Side by side, and on to another shelf when one is full."""
    shelves: list[list[Picture]] = []
    used = width
    for picture in pictures:
        used += gap + width_of(picture)
        if used > width:
            shelves.append([])
            used = width_of(picture)
        shelves[-1].append(picture)
    return [row for shelf in shelves for row in side_by_side(shelf, gap)]


class Painter:
    """`category` is picked out wherever it appears on a card. `keys` go under their cards."""

    def __init__(
        self,
        narrator: Narrator,
        width: int,
        category: str | None,
        keys: Mapping[int, str],
        selected: int | None,
    ) -> None:
        self.narrator, self.width, self.category = narrator, width, category
        self.keys, self.selected = keys, selected
        self.has_pips = has_pips(narrator.code.deck)

    def pile(self, pile: Pile) -> Picture:
        """Its cards under its name, each meld a little apart."""
        if pile.row:
            return [inked(pile.name, QUIET), *self._places(pile)]
        groups = [
            list(starmap(self._keyed_face, self._stacks(cards)))
            for cards in (*pile.melds, pile.faces)
            if cards
        ]
        is_stacked = pile.backs > _FANNED or pile.is_public or not self.has_pips
        if pile.backs and not (is_stacked and pile.seen):
            groups.append([_back()] * (1 if is_stacked else pile.backs))
        cards = flowed((flowed(group, self.width, 0) for group in groups), self.width, 2)
        count = f" ({pile.size})" if pile.backs else ""
        title = inked(pile.name + count, QUIET)
        if pile.note:
            title = Text.assemble(title, "  ", inked(pile.note, ACCENT))
        return [title, *cards]

    def in_a_line(self, pile: Pile) -> list[Text]:
        """The same in words, which may be broken over lines between any two."""
        if pile.row:
            words = [inked(f"{pile.name}:", QUIET)]
            for shelf in _shelves(pile):
                words += [Text("/", QUIET)] * (len(words) > 1)
                words += [word for place in shelf for word in self._place_in_a_line(place)]
            return words
        comma = "" if self.has_pips else ","
        stacks = dict(self._stacks(pile.faces))
        once = pile._replace(faces=list(stacks))
        names = card_words(once, lambda card: self._keyed_name(card, stacks.get(card, 1)))
        pieces = [inked(word + comma * (n < len(names))) for n, word in enumerate(names, 1)]
        if pile.backs:
            count = f" {pile.backs}" if pile.backs > 1 else ""
            pieces.append(Text.assemble(("▒" * min(pile.backs, 3), BACKS), count))
        pieces[0] = Text.assemble(inked(f"{pile.name}:", QUIET), " ", pieces[0])
        return [*pieces, inked(pile.note, ACCENT)] if pile.note else pieces

    def listing(
        self, cards: Sequence[int], title: str, numbers: Mapping[int, str], in_full: bool = False
    ) -> Picture:
        """A heading, then a row for each card with its number in the menu, if it has one.

        `in_full` puts the rules under their cards, if they would be cut short beside them.
        """
        stacks = self._stacks(cards)
        cards = [card for card, _ in stacks]
        names = [inked(title, QUIET), *(inked(self._name(*stack), "bold") for stack in stacks)]
        room = min(width_of(names), _LONGEST_NAME + 8)
        columns = [[fitted(name, room) for name in names]]
        if numbers:
            marks = [f"{numbers[card]})" if card in numbers else "" for card in cards]
            size = max(4, *map(len, marks))
            columns.insert(0, [Text(mark.rjust(size), ACCENT) for mark in ("", *marks)])
        rows = [fields_of(card, self.narrator) for card in cards]
        for column in zip(*rows, strict=True):
            name, label, _ = column[0]
            cells = [_short(label), *(value for _, _, value in column)]
            size = max(map(cell_len, cells))
            style = "bold yellow" if name == self.category else ""
            columns.append([inked(" " * (size - cell_len(cell)) + cell, style) for cell in cells])
            columns[-1][0].stylize("underline")
        listing = side_by_side(columns, 2)
        texts, spare = (
            [rules_on(card, self.narrator) for card in cards],
            self.width - width_of(listing) - 2,
        )
        is_under = in_full and max(map(cell_len, texts), default=0) > spare
        if any(texts) and spare >= _LEAST_TEXT and not is_under:
            told = [fitted(inked(text, QUIET), spare) for text in ("", *texts)]
            listing = side_by_side([listing, told], 2)
        for row, card in zip(listing[1:], cards, strict=True):
            if numbers and card not in numbers:
                row.stylize("dim not bold")
            if card == self.selected:
                row.stylize(SELECTED)
        return self._with_rules_under(listing, texts) if is_under else listing

    def _with_rules_under(self, listing: Picture, texts: list[str]) -> Picture:
        rows, indent = listing[:1], " " * 8
        for row, text, following in zip(listing[1:], texts, [*texts[1:], ""], strict=True):
            lines = wrap(text, self.width - len(indent)) if text != following else []
            rows += [row, *(inked(indent + line, QUIET) for line in lines)]
        return rows

    def _places(self, row: Pile) -> Picture:
        if row.shown_as == "column":
            return flowed(map(self._column, row.row), self.width, 1)
        shelves = (flowed(map(self._place, shelf), self.width, 0) for shelf in _shelves(row))
        return [line for shelf in shelves for line in shelf]

    def _column(self, place: Pile) -> Picture:
        """Its number, its backs as one line, and then a line for each card."""
        backs = [Text.assemble(("▒▒▒", BACKS), f" {place.backs}")] * bool(place.backs)
        cards = [inked(self._keyed_name(card)) for card in place.seen]
        return [Text(f"{place.position:─^{_COLUMN_WIDTH}}", QUIET), *backs, *cards]

    def _place(self, place: Pile) -> Picture:
        """One place in a row, with its number in its top edge."""
        blank = [Text(row, QUIET) for row in ("╭───╮", "│   │", "│   │", "╰───╯")]
        edge, *rest = (
            self._keyed_face(place.seen[0]) if place.seen else _back() if place.backs else blank
        )
        return [Text(f"╭{place.position:─^{edge.cell_len - 2}}╮", edge.style), *rest]

    def _place_in_a_line(self, place: Pile) -> list[Text]:
        cards = [inked(self._keyed_name(card)) for card in place.seen]
        if place.backs and (place.shown_as == "column" or not cards):
            cards.insert(0, Text("▒" * min(place.backs, 3), BACKS))
        first, *rest = cards or [Text("·", QUIET)]
        number = Text(f"{place.position}:", QUIET)
        return [
            Text.assemble(number, fitted(first, max(3, first.cell_len + (not self.has_pips)))),
            *rest,
        ]

    def _stacks(self, cards: Sequence[int]) -> list[tuple[int, int]]:
        """Each card to draw, with how many alike copies it stands for."""
        if self.has_pips:
            return [(card, 1) for card in cards]
        return list(stacks_of(cards, self.narrator.kinds).items())

    def _name(self, card: int, copies: int) -> str:
        return self.narrator.card(card) + f" ×{copies}" * (copies > 1)

    def _keyed_face(self, card: int, copies: int = 1) -> Picture:
        face, key = self._face(card, copies), self.keys.get(card, "")
        if card == self.selected:
            return [*face, Text(f"▲{key}▲".center(width_of(face)), SELECTED)]
        return [*face, Text(key.center(width_of(face)), ACCENT)] if key else face

    def _keyed_name(self, card: int, copies: int = 1) -> str:
        key, name = self.keys.get(card), self._name(card, copies)
        return "▶" * (card == self.selected) + (f"{key}){name}" if key else name)

    def _face(self, card: int, copies: int) -> Picture:
        name = printable(self._name(card, copies))
        if not self.has_pips:
            return self._named_face(card, name)
        style = RED_FACE if name[-1:] in "♦♥" else f"bold {FACE}"
        size = max(3, cell_len(name))
        sign = name[-1] if name[-1:] in "♣♦♥♠" else "★"
        return _framed([Text(name, style), Text(sign.rjust(size), style)], size)

    def _named_face(self, card: int, name: str) -> Picture:
        fields = telling_fields(card, self.narrator)
        needs = [cell_len(_short(label) + value) + 2 for _, label, value in fields]
        size = min(max([cell_len(name), 12, *needs]), _LONGEST_NAME)
        rows = [Text(f" {name}", f"bold {FACE}")]
        for field, label, value in fields:
            label = fitted(inked(_short(label)), max(1, size - cell_len(value))).plain
            style = CHOSEN_FACE if field == self.category else FACE
            rows.append(Text(printable(f" {label}{value} "), style))
        return _framed(rows, size + 2)


def _shelves(row: Pile) -> list[Sequence[Pile]]:
    """A grid is as near to square as it can be, and any other row is one line."""
    across = ceil(sqrt(len(row.row))) if row.shown_as == "grid" else len(row.row)
    return [row.row[first : first + across] for first in range(0, len(row.row), across)]


def _short(label: str) -> str:
    """Without an explanation in brackets, for where there is little room."""
    return re.sub(r" \(.*\)", "", label)


def _framed(rows: list[Text], size: int) -> Picture:
    inside = [Text.assemble("│", fitted(row, size), "│", style=EDGE) for row in rows]
    return [Text(f"╭{'─' * size}╮", EDGE), *inside, Text(f"╰{'─' * size}╯", EDGE)]


def _back() -> Picture:
    return [Text(row, BACK) for row in ("╭───╮", "│░░░│", "│░░░│", "╰───╯")]
