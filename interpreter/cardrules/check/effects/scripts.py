"""Reads each card's effects, from the sheet's cells and from `effects of CARD:` blocks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from cardrules.base.problems import Label, RulesError, Source, closest, listed
from cardrules.base.tree import Placed, walk
from cardrules.check.card_names import as_cards
from cardrules.check.scope import Checker
from cardrules.decks.deck import Card, Deck
from cardrules.syntax import nodes
from cardrules.syntax.parser import parse_cell

# A spreadsheet may turn quotes into these as they are typed.
_QUOTES = str.maketrans("“”„", '"""')
_Kind = TypeVar("_Kind", bound=nodes.Ability)


@dataclass(eq=False)
class Script:
    """All the effects of a card, and every card that has just those."""

    # Each with its column. In a game that declares none, that is "".
    cells: list[tuple[str, nodes.Cell]]
    cards: list[Card] = field(default_factory=list)

    def abilities(self, kind: type[_Kind]) -> list[_Kind]:
        return [x for _, cell in self.cells for x in cell.abilities if isinstance(x, kind)]


def all_cards(checker: Checker) -> list[Card]:
    decks = checker.program.deck, *(deck for _, deck in checker.program.other_decks)
    return [card for deck in decks for card in (*deck.cards, *deck.left_out)]


def every_line(checker: Checker, scripts: list[Script]) -> Iterator[Placed]:
    """All the syntax that can be played."""
    rules = checker.rules
    hooks = [hook for hooks in rules.hooks.values() for hook in hooks]
    parts = [x for x in rules.parts.values() if not isinstance(x, nodes.CardEffects)]
    cells = {id(cell): cell for script in scripts for _, cell in script.cells}
    return walk(*rules.settings.values(), *parts, *hooks, *cells.values())


def read_scripts(checker: Checker) -> tuple[list[str], list[Script]]:
    """The columns of effects, and the scripts. The decks lose those columns, which nobody sees."""
    program, reader = checker.program, _Reader(checker)
    if reader.columns or reader.blocks:
        program.change_decks(reader.read)
    return reader.columns, list(reader.scripts.values())


class _Reader:
    def __init__(self, checker: Checker) -> None:
        self.checker, parts = checker, checker.parts.values()
        self.columns = [
            part.name.text
            for part in parts
            if isinstance(part, nodes.CardField) and getattr(part.kind, "text", "") == "effects"
        ]
        self.blocks = [part for part in parts if isinstance(part, nodes.CardEffects)]
        self.scripts: dict[tuple[tuple[str, int], ...], Script] = {}
        self._parsed: dict[str, nodes.Cell | None] = {}

    def read(self, deck: Deck) -> Deck:
        given: dict[str, list[tuple[str, nodes.Cell]]] = {}
        for block in self.blocks:
            self.checker.reached.add(block.name.text)
            column = self._column_of(block)
            for card in {x.id for subject in block.subjects for x in self._named(subject, deck)}:
                given.setdefault(card, []).append((column, block.cell))

        sharing: dict[object, dict[str, None]] = {}
        for each in (*deck.cards, *deck.left_out):
            for column in self.columns:
                sharing.setdefault(each.values.get(column), {})[each.names[""]] = None

        def with_script(card: Card) -> Card:
            parsed = ((column, self._cell(deck, card, column, sharing)) for column in self.columns)
            cells = [(column, cell) for column, cell in parsed if cell] + given.get(card.id, [])
            # As a field, a column of effects says whether there are lines to carry out.
            derived = {column: True for column, cell in cells if cell.lines}
            card = replace(card, derived={**card.derived, **derived})
            if cells:
                key = tuple((column, id(cell)) for column, cell in cells)
                self.scripts.setdefault(key, Script(cells)).cards.append(card)
            return card

        return deck.changed(with_script, without=self.columns)

    def _column_of(self, block: nodes.CardEffects) -> str:
        if block.column and block.column.text not in self.columns:
            advice = f"declare it: `card {block.column.text}: effects`"
            self.checker.unknown(block.column, "column of effects", self.columns, advice)
        return block.column.text if block.column else [*self.columns, ""][0]

    def _named(self, subject: nodes.Name | nodes.Number | nodes.Quoted, deck: Deck) -> list[Card]:
        """The cards that have this word; or the card of this name, with its copies."""
        text = str(subject.value) if isinstance(subject, nodes.Number) else subject.text
        cards = *deck.cards, *deck.left_out
        if field := next(iter(self.checker.word_sets.get(text, {}).keys() & deck.fields), None):
            return [card for card in cards if card.values[field] == text]
        names = {card.id: card.names for card in cards}
        ids, problems = as_cards(text if text in names else text.replace("_", " "), names, deck)
        for message, advice in problems:
            meant = closest(text, self.checker.word_sets)
            advice = f"did you mean `{meant}`?" if meant else advice
            self.checker.refuse("unknown-card", message, subject.span, advice)
        wanted = [names[id] for id in ids if id in names]
        return [card for card in cards if card.names in wanted]

    def _cell(
        self, deck: Deck, card: Card, column: str, sharing: dict[object, dict[str, None]]
    ) -> nodes.Cell | None:
        """A text that several cards have is read once, so a mistake in it is told once."""
        text = str(card.values.get(column) or "")
        if text and text not in self._parsed:
            name, span = deck.cell(card, column)
            others = [each for each in sharing[card.values[column]] if each != card.names[""]]
            whose = card.names[""] + f"; the same in {listed(others[:3], 'and')}" * bool(others)
            whose += f", and {len(others) - 3:,} more" * (len(others) > 3)
            where = f"cell {name} ({whose})" if name else f"{card.names['']}'s {column}"
            source = Source(f"{span.source.name}, {where}", text.translate(_QUOTES))
            self.checker.rules.add_cell(source, Label(span, where))
            self._parsed[text] = self._parse(source)
        return self._parsed.get(text)

    def _parse(self, source: Source) -> nodes.Cell | None:
        try:
            return parse_cell(source)
        except RulesError as error:
            first = error.problems[0]
            self.checker.refuse(first.code, first.message, first.span, first.help, *first.labels)
            return None
