"""YAML as a tree in which every value is still text and every key is still there.

PyYAML's own loaders guess types, drop repeated keys and recurse, so only its events are used.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from cardrules import limits
from cardrules.cards.sheet import Findings, shown
from cardrules.problems import RulesError, Source, Span

QUOTE_IT = 'put the whole value in "quotes"'
# The fewest bytes that a value counts as, which bounds how many there can be.
VALUE_BYTES = 6
CUT_SHORT = re.compile(r" +#(?:[^\s#]| *[0-9]+ *$)")
LINE_UP = "line it up with the lines like it, using spaces"
# What PyYAML's two parsers say, and what we say instead.
FAULTS = (
    ("mapping values", "this `:` is not expected here", f"{LINE_UP}; if it is text, {QUOTE_IT}"),
    ("quoted scalar", "this quoted text is not closed, or has a stray `\\`", "end it with the "
     "quote mark that it starts with, and write a backslash twice"),
    ("simple key", "this line has no `:` after a field's name", "write it as `field: value`"),
    ("flow", "this bracket is not closed, or a comma is missing inside it", "close it; if it is "
     f"text, {QUOTE_IT}"),
    ("", "this does not fit with what comes before it", f"{LINE_UP}; if it is text, {QUOTE_IT}"),
)  # fmt: skip


@dataclass(slots=True)
class Node:
    kind: Literal["text", "list", "mapping"]
    span: Span
    text: str = ""
    # A mapping's keys and values alternate.
    items: list[Node] = field(default_factory=list)

    def pairs(self) -> list[tuple[Node, Node]]:
        return list(zip(self.items[::2], self.items[1::2], strict=True))


def read_tree(source: Source, text: str, findings: Findings) -> Node | None:
    builder = _Builder(source, findings)
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            builder.take(event)
    except yaml.YAMLError as error:
        raise _explain(error, source, findings) from None
    return builder.finish()


class _Builder:
    def __init__(self, source: Source, findings: Findings) -> None:
        self.source = source
        self.findings = findings
        self.documents = Node("list", source.at())
        # Each unfinished list or mapping, its opening event, and the size before it.
        self.open: list[tuple[Node, Any, int]] = [(self.documents, None, 0)]
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.unused: dict[str, Span] = {}
        self.size = 0

    def take(self, event: Any) -> None:
        if isinstance(event, yaml.ScalarEvent):
            self._scalar(event)
        elif isinstance(event, yaml.CollectionStartEvent):
            self._start(event)
        elif isinstance(event, yaml.CollectionEndEvent):
            node, opening, size = self.open.pop()
            if opening.anchor:
                self.anchors[opening.anchor] = node, self.size - size
        elif isinstance(event, yaml.AliasEvent):
            self._alias(event)

    def finish(self) -> Node | None:
        for anchor, span in self.unused.items():
            message = f"{shown('&' + anchor)} would be left out of this value"
            self.findings.add("deck-syntax", message, span, QUOTE_IT)
        documents = [node for node in self.documents.items if node.items or node.text]
        if len(documents) > 1:
            message = "a second deck starts here, after `---`"
            help = "take the `---` out, and keep all the cards in one list"
            raise self.findings.fatal("deck-syntax", message, documents[1].span, help)
        return documents[0] if documents else None

    def _span(self, event: Any) -> Span:
        start, end = event.start_mark, event.end_mark
        width = end.column - start.column if end.line == start.line else 1
        return self.source.at(start.line + 1, start.column + 1, width or 1)

    def _add(self, node: Node, size: int) -> None:
        self.open[-1][0].items.append(node)
        self.size += size
        if self.size > limits.DECK_FILE_BYTES:
            message = (
                "with each `*alias` written out, this deck is larger than "
                f"the limit of {limits.DECK_FILE_BYTES:,} bytes"
            )
            raise self.findings.fatal("limit", message, node.span, "use fewer cards or fields")

    def _scalar(self, event: Any) -> None:
        node = Node("text", self._span(event), event.value)
        size = max(len(node.text), VALUE_BYTES)
        if event.anchor:
            self.anchors[event.anchor] = node, size
            self.unused[event.anchor] = node.span
        if event.tag and not event.tag.endswith((":str", ":int", ":float")):
            message = "a word that starts with `!` would be left out of this value"
            self.findings.add("deck-syntax", message, node.span, QUOTE_IT)
        if not event.style:
            self._check_unquoted(node, event.end_mark)
        self._add(node, size)

    def _check_unquoted(self, node: Node, end: Any) -> None:
        parent, opening, _ = self.open[-1]
        if node.text:
            line = self.source.lines[end.line]
            if CUT_SHORT.match(line, end.column) and not node.text.replace(".", "").isdigit():
                message = f"`#` starts a comment, so this would be just {shown(node.text)}"
                help = f"{QUOTE_IT}; if it is a comment, start it with `# ` and a word"
                self.findings.add("deck-syntax", message, node.span, help)
        elif parent.kind == "mapping" and opening.flow_style and len(parent.items) % 2:
            key = parent.items[-1]
            after = key.span.end_column - 1
            if ":" not in self.source.lines[key.span.line - 1][after : after + 2]:
                message = f"{shown(key.text)} stands alone: inside `{{ }}` a comma ends a value"
                help = f"{QUOTE_IT}, or write `field: value` with a space after the colon"
                self.findings.add("deck-syntax", message, key.span, help)

    def _start(self, event: Any) -> None:
        is_list = isinstance(event, yaml.SequenceStartEvent)
        node = Node("list" if is_list else "mapping", self._span(event))
        if len(self.open) > limits.DECK_NESTING:
            message = f"this lies more than {limits.DECK_NESTING} levels deep, which is the limit"
            help = "a deck is a list of cards, each with plain values"
            raise self.findings.fatal("limit", message, node.span, help)
        self._add(node, VALUE_BYTES)
        self.open.append((node, event, self.size - VALUE_BYTES))

    def _alias(self, event: Any) -> None:
        if event.anchor not in self.anchors:
            message = f"{shown('*' + event.anchor)} repeats something that is not marked above it"
            help = f"mark that with {shown('&' + event.anchor)}; if this is text, {QUOTE_IT}"
            raise self.findings.fatal("deck-syntax", message, self._span(event), help)
        self.unused.pop(event.anchor, None)
        node, size = self.anchors[event.anchor]
        self._add(Node(node.kind, self._span(event), node.text, node.items), size)


def _explain(error: yaml.YAMLError, source: Source, findings: Findings) -> RulesError:
    said = f"{getattr(error, 'context', '')} {getattr(error, 'problem', '')}"
    sign, message, help = next(fault for fault in FAULTS if fault[0] in said)
    mark = getattr(error, "problem_mark", None)
    if sign in ("quoted scalar", "simple key", "flow"):
        mark = getattr(error, "context_mark", None) or mark
    line = min(mark.line, len(source.lines) - 1) if mark else 0
    column = mark.column if mark else 0
    if source.lines[line][column : column + 1] == "\t":
        message, help = "YAML does not allow a tab here", "use spaces instead"
    return findings.fatal("deck-syntax", message, source.at(line + 1, column + 1), help)
