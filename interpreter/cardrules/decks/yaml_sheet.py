"""Reads a YAML deck: a list of `cards`, and perhaps `fields` that describe their fields."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from cardrules.base import limits
from cardrules.base.problems import Label, Source, Span, closest, listed
from cardrules.decks.nested_values import flattened
from cardrules.decks.sheet import (
    CAPTIONS,
    ROLES,
    Column,
    Findings,
    Heading,
    Sheet,
    give_role,
    language_code,
    one_word,
    read_heading,
    shown,
    tidy,
    with_line_breaks,
)
from cardrules.decks.yaml_tree import QUOTE_IT, Node, read_tree, with_emoji_joined

LAYOUT = "write `cards:`, then start each card on a new line with `- name: ...`"
SETTINGS = ("label", "unit", "lower_wins", "category", "text", "role")
ANSWERS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_yaml(source: Source, text: str, declared: Mapping[str, str], findings: Findings) -> Sheet:
    reader = _Reader(findings)
    root = read_tree(source, with_emoji_joined(text), findings)
    parts = reader.parts(root) if root else {}
    cards = parts.get("cards")
    if cards is None or (cards.kind != "list" and (cards.items or cards.text)):
        span = cards.span if cards else source.at()
        raise findings.fatal("deck-syntax", "this deck has no list of `cards`", span, LAYOUT)
    for card in cards.items:
        reader.add_card(card)
    order = reader.describe_fields(parts["fields"]) if "fields" in parts else []
    return Sheet(list(reader.columns.values()), reader.cards, True, None, declared, order)


def _locate(cards: list[Span], cells: dict[int, Node], card: int) -> Span:
    return cells[card].span if card in cells else cards[card]


class _Reader:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        # The keys whose groups or lists have been flattened, and noted.
        self.nested: set[str] = set()
        self.cards: list[Span] = []
        # By name and language.
        self.columns: dict[tuple[str, str], Column] = {}
        self.nodes: dict[tuple[str, str], dict[int, Node]] = {}
        # Each spelling of a key is read once, however many cards use it.
        self.headings: dict[str, Heading] = {}

    def parts(self, root: Node) -> dict[str, Node]:
        if root.kind != "mapping":
            return {"cards": root}
        parts = {}
        for name, key, value in self._entries(root):
            parts[name] = value
            meant = None if name in ("cards", "fields") else closest(name, ("cards", "fields"))
            if meant:
                message = f"a deck has no part called {shown(key.text)}"
                self.findings.add("deck-syntax", message, key.span, f"did you mean `{meant}`?")
                parts.setdefault(meant, value)
        lists = [pair for pair in root.pairs() if pair[1].kind == "list" and pair[1].items]
        lists = [(key, value) for key, value in lists if value.items[0].kind == "mapping"]
        if "cards" not in parts and len(lists) == 1:
            key, parts["cards"] = lists[0]
            help = "if another list is, call that one `cards`"
            self.findings.guess(f"{shown(key.text)} is taken as the list of cards", key.span, help)
        return parts

    def add_card(self, card: Node) -> None:
        if card.kind != "mapping":
            if card.items or card.text:
                help = "write each of its fields as `field: value`, with a space after the colon"
                self.findings.add("deck-syntax", "this card has no fields", card.span, help)
            return
        self.cards.append(card.items[0].span if card.items else card.span)
        pairs = card.pairs()
        for key, value in pairs:
            if key.text != "<<":
                self._add_value(key, value)
        # `<<: *other` lends a card the fields that it does not give itself.
        lenders = [value for key, value in reversed(pairs) if key.text == "<<"]
        while lenders:
            lender = lenders.pop()
            if lender.kind == "list":
                lenders += reversed(lender.items)
                continue
            for key, value in lender.pairs() if self._is_mapping(lender) else ():
                if key.text == "<<":
                    lenders.append(value)
                else:
                    self._add_value(key, value, lent=True)

    def _add_value(self, key: Node, value: Node, lent: bool = False) -> None:
        heading = self.headings.get(key.text)
        if heading is None:
            heading = self.headings[key.text] = read_heading(tidy(key.text), key.span)
        if value.kind == "mapping" and heading.name in ("name", "about"):
            for language, text in self._by_language(value):
                self._add_cell(heading, language, key, text, lent)
        elif value.kind != "text" and heading.name not in CAPTIONS:
            if heading.name not in self.nested and len(self.nested) < limits.DECK_FIELDS:
                self.nested.add(heading.name)
                message = f"what is inside {shown(key.text)} is taken as the card's own"
                help = f"write each field straight on the card; if this is text, {QUOTE_IT}"
                self.findings.guess(message, key.span, help)
            for inner, text in flattened(key, value):
                self._add_value(inner, text, lent)
        else:
            self._add_cell(heading, heading.language, key, value, lent)

    def _add_cell(self, heading: Heading, language: str, key: Node, cell: Node, lent: bool) -> None:
        which, card = (heading.name, language), len(self.cards) - 1
        if which not in self.columns:
            if len(self.columns) == limits.DECK_FIELDS:
                raise self.findings.too_many("fields", limits.DECK_FIELDS, key.span)
            self.nodes[which] = {}
            locate = partial(_locate, self.cards, self.nodes[which])
            heading = replace(heading, language=language, place=len(self.columns))
            self.columns[which] = Column(heading, {}, locate)
        column, nodes = self.columns[which], self.nodes[which]
        if card in nodes:
            if not lent:
                help = "take one out; if a new card starts here, put `- ` before its first line"
                self._repeated(key, nodes[card].span, help)
            return
        if (heading.unit or heading.lower_wins) and (
            (heading.unit, heading.lower_wins) != (column.heading.unit, column.heading.lower_wins)
        ):
            message = f"{shown(key.text)} has other remarks in its brackets on an earlier card"
            first = Label(column.heading.span, "first written here")
            self.findings.add("deck-field", message, key.span, "write it one way", first)
        nodes[card] = cell
        if text := self._text(cell):
            column.cells[card] = text
        if "\n" in cell.text.strip():
            column.shown[card] = with_line_breaks(cell.text)
        # In quotes it would be wider, and a word.
        if text == "null" and cell.width == 4:
            column.nulls.add(card)

    def describe_fields(self, fields: Node) -> list[str]:
        order = []
        for name, key, settings in self._entries(fields):
            column = self.columns.get((name, ""))
            if column:
                order.append(name)
                self._describe(column.heading, settings)
            elif name not in CAPTIONS and self.cards:
                meant = closest(name, (name for name, _ in self.columns))
                help = f"did you mean `{meant}`?" if meant else "give it to the cards, or drop it"
                self.findings.add("deck-field", f"no card has {shown(key.text)}", key.span, help)
        return order

    def _describe(self, heading: Heading, settings: Node) -> None:
        for name, key, value in self._entries(settings):
            if name == "label" and value.kind == "mapping":
                labels = {code: self._text(text) for code, text in self._by_language(value)}
                heading.labels |= {code: label for code, label in labels.items() if label}
            elif name == "label":
                heading.labels[""] = self._text(value) or heading.labels.get("", "")
            elif name == "unit":
                heading.unit = self._text(value)
            elif name == "role":
                give_role(heading, ROLES.get(f"as {value.text.lower()}", ""))
                if not heading.role:
                    message = f"there is no role called {shown(value.text)}"
                    help = f"use {listed(dict.fromkeys(ROLES.values()))}"
                    self.findings.add("deck-field", message, value.span, help)
            elif name not in SETTINGS:
                meant = closest(name, SETTINGS)
                help = f"did you mean `{meant}`?" if meant else f"use {listed(SETTINGS)}"
                message = f"a field has no setting called {shown(key.text)}"
                self.findings.add("deck-field", message, key.span, help)
            elif value.text.lower() in ANSWERS:
                setattr(heading, name, ANSWERS[value.text.lower()])
                heading.higher_wins |= name == "lower_wins" and not heading.lower_wins
            else:
                message = f"`{name}` is either true or false"
                self.findings.add("deck-value", message, value.span, "write `true` or `false`")

    def _by_language(self, texts: Node) -> Iterator[tuple[str, Node]]:
        for _, key, text in self._entries(texts):
            if language := language_code(key.text):
                yield language, text
            else:
                message = f"{shown(key.text)} is not a language's code"
                help = f"use a code such as `en` or `cy`; if this is text, {QUOTE_IT}"
                self.findings.add("deck-field", message, key.span, help)

    def _entries(self, mapping: Node) -> Iterator[tuple[str, Node, Node]]:
        seen: dict[str, Span] = {}
        for key, value in mapping.pairs() if self._is_mapping(mapping) else ():
            name = one_word(tidy(key.text[: limits.NAME_LENGTH]))
            if name in seen:
                self._repeated(key, seen[name], "take one out, or join the two")
            elif len(seen) == limits.DECK_FIELDS:
                raise self.findings.too_many("fields", limits.DECK_FIELDS, key.span)
            else:
                seen[name] = key.span
                yield name, key, value

    def _is_mapping(self, node: Node) -> bool:
        if node.kind != "mapping" and (node.items or node.text):
            message = "names with their values are expected here"
            help = "write each as `name: value`, on an indented line of its own"
            self.findings.add("deck-syntax", message, node.span, help)
        return node.kind == "mapping"

    def _text(self, node: Node) -> str:
        if node.kind != "text":
            message = f"one value is expected here, not a {node.kind.replace('mapping', 'group')}"
            self.findings.add("deck-value", message, node.span, f"if it is text, {QUOTE_IT}")
        return tidy(node.text)

    def _repeated(self, key: Node, first: Span, help: str) -> None:
        message = f"{shown(key.text)} is given twice"
        self.findings.add("deck-duplicate", message, key.span, help, Label(first, "first here"))
