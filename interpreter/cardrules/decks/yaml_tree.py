"""YAML as a tree in which every value is still text and every key is still there.

PyYAML's own loaders guess types, drop repeated keys and recurse, so only its events are used.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import yaml

from cardrules.base import limits
from cardrules.base.problems import RulesError, Source, Span
from cardrules.decks.sheet import Findings, shown

QUOTE_IT = 'put the whole value in "quotes"'
# The fewest bytes that a value, and a list or mapping, count as: this bounds their number.
VALUE_BYTES = 6
GROUP_BYTES = 18
CUT_SHORT = re.compile(r" +#(?:[^\s#]| *[0-9]+ *$)")
LINE_UP = f"line it up with the lines like it, using spaces; if it is text, {QUOTE_IT}"
# `json.dumps` writes an emoji as two escapes, which YAML does not join.
QUOTED = re.compile(r'"(?:[^"\\\n]|\\.)*+"')
ESCAPE = re.compile(r"(\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})|\\.")
# Unlike libyaml, PyYAML's own parser refuses a tab between words, and a `?` inside `{ }`.
INDENT_AND_REST = re.compile(r"^([ \t]*+)(.*)", re.MULTILINE)
QUESTION_MARKS = re.compile(r"(?<=[^\s{\[,:-]) *+\?++")
STAND_IN = "\ufdd0"
# What PyYAML's two parsers say, and what we say instead.
FAULTS = {
    "mapping values": ("this `:` is not expected here", LINE_UP),
    "quoted scalar": (
        "this quoted text is not closed, or has a stray `\\` in it",
        "end it with the quote mark that it starts with, and write a backslash twice",
    ),
    "simple key": (
        "this line has no `:` after a field's name",
        "write it as `field: value`, with a space after the colon",
    ),
    "flow": (
        "this bracket is not closed, or a comma is missing inside it",
        f"close it; if it is text, {QUOTE_IT}",
    ),
    "cannot start any token": ("a value cannot start with this character", QUOTE_IT),
    "": ("this does not fit with what comes before it", LINE_UP),
}


@dataclass(slots=True)
class Node:
    kind: Literal["text", "list", "mapping"]
    source: Source
    line: int
    column: int
    width: int
    text: str = ""
    # A mapping's keys and values alternate.
    items: Sequence[Node] = ()

    @property
    def span(self) -> Span:
        return self.source.at(self.line, self.column, self.width)

    def pairs(self) -> list[tuple[Node, Node]]:
        return list(zip(self.items[::2], self.items[1::2], strict=True))


def read_tree(source: Source, text: str, findings: Findings) -> Node | None:
    builder = _Builder(source, findings)
    try:
        for event in _events(text):
            builder.take(event)
    except yaml.YAMLError as error:
        raise _explain(error, source, findings) from None
    return builder.finish()


def with_emoji_joined(text: str) -> str:
    def joined(escape: re.Match[str]) -> str:
        # The padding keeps the columns that follow right, and `tidy` takes it out again.
        return json.loads(f'"{escape[1]}"').ljust(12, "\u200b") if escape[1] else escape[0]

    if "\\ud" not in text.lower():
        return text
    return QUOTED.sub(lambda quoted: ESCAPE.sub(joined, quoted[0]), text)


def _for_python_parser(text: str) -> str:
    if text.lstrip().startswith(("[", "{")):
        text = text.replace("\t", " ")
    text = INDENT_AND_REST.sub(lambda line: line[1] + line[2].replace("\t", " "), text)
    return QUESTION_MARKS.sub(lambda marks: marks[0].replace("?", STAND_IN), text)


def _events(text: str) -> Iterator[Any]:
    has_libyaml = hasattr(yaml, "CBaseLoader")
    parser: Any = (
        yaml.CBaseLoader(text) if has_libyaml else yaml.BaseLoader(_for_python_parser(text))
    )
    try:
        for event in iter(parser.get_event, None):
            if not has_libyaml and isinstance(event, yaml.ScalarEvent):
                event.value = event.value.replace(STAND_IN, "?")
            yield event
    except (ValueError, OverflowError):
        # The pure Python parser lets these out, as for the escape `\U99999999`.
        mark = parser.get_mark() if isinstance(parser, yaml.BaseLoader) else None
        raise yaml.MarkedYAMLError("quoted scalar", mark) from None


class _Unfinished(NamedTuple):
    """A list or mapping whose end has not been reached."""

    kind: str
    items: list[Node]
    in_brackets: bool = False
    size_before: int = 0
    anchored: tuple[str, Node] | None = None


class _Builder:
    def __init__(self, source: Source, findings: Findings) -> None:
        self.source = source
        self.findings = findings
        self.open = [_Unfinished("list", [])]
        # What each `&anchor` marks, and its size.
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.unused: dict[str, Span] = {}
        self.size = 0

    def take(self, event: Any) -> None:
        if isinstance(event, yaml.ScalarEvent):
            self._scalar(event)
        elif isinstance(event, yaml.CollectionStartEvent):
            self._start(event)
        elif isinstance(event, yaml.CollectionEndEvent):
            finished = self.open.pop()
            if finished.anchored:
                anchor, node = finished.anchored
                self.anchors[anchor] = node, self.size - finished.size_before
        elif isinstance(event, yaml.AliasEvent):
            self._alias(event)

    def finish(self) -> Node | None:
        for anchor, span in self.unused.items():
            message = f"{shown('&' + anchor)} would be left out of this value"
            self.findings.add("deck-syntax", message, span, QUOTE_IT)
        documents = [node for node in self.open[0].items if node.items or node.text]
        if len(documents) > 1:
            message = "a second deck starts here, after `---`"
            help = "take the `---` out, and keep all the cards in one list"
            raise self.findings.fatal("deck-syntax", message, documents[1].span, help)
        return documents[0] if documents else None

    def _node(self, kind: Literal["text", "list", "mapping"], event: Any) -> Node:
        start, end = event.start_mark, event.end_mark
        width = end.column - start.column if end.line == start.line else 1
        # An empty value at the very end is placed on a line that the file does not have.
        line = min(start.line + 1, len(self.source.lines))
        return Node(kind, self.source, line, start.column + 1, width or 1)

    def _add(self, node: Node, size: int) -> None:
        parent = self.open[-1]
        parent.items.append(node)
        if len(parent.items) > limits.DECK_CARDS:
            if parent.kind == "list":
                raise self.findings.too_many("cards", limits.DECK_CARDS, node.span)
            raise self.findings.too_many("fields", limits.DECK_FIELDS, node.span)
        self.size += size
        if self.size > limits.DECK_FILE_BYTES:
            message = f"written out in full, this deck is over {limits.DECK_FILE_BYTES:,} bytes"
            help = "use fewer cards, fields or `*` repeats; CSV holds more"
            raise self.findings.fatal("limit", f"{message}, which is the limit", node.span, help)

    def _scalar(self, event: Any) -> None:
        node = self._node("text", event)
        node.text = event.value
        size = max(len(node.text), VALUE_BYTES)
        if event.anchor:
            self.anchors[event.anchor] = node, size
            self.unused[event.anchor] = node.span
        if event.tag and not event.tag.endswith((":str", ":int", ":float")):
            message = "a word that starts with `!` would be left out of this value"
            self.findings.add("deck-syntax", message, node.span, QUOTE_IT)
        if not event.style and node.text:
            self._check_comment(node, event.end_mark)
        elif not event.style:
            self._check_lone_key()
        self._add(node, size)

    def _check_comment(self, node: Node, end: Any) -> None:
        line = self.source.lines[end.line]
        if CUT_SHORT.match(line, end.column) and not node.text.replace(".", "").isdigit():
            message = f"`#` starts a comment, so this would be just {shown(node.text)}"
            help = f"{QUOTE_IT}; if it is a comment, start it with `# ` and a word"
            self.findings.add("deck-syntax", message, node.span, help)

    def _check_lone_key(self) -> None:
        parent = self.open[-1]
        if parent.kind == "mapping" and parent.in_brackets and len(parent.items) % 2:
            key = parent.items[-1]
            after = key.column + key.width - 1
            if ":" not in self.source.lines[key.line - 1][after : after + 2]:
                message = f"{shown(key.text)} stands alone: inside `{{ }}` a comma ends a value"
                help = f"{QUOTE_IT}, or write `field: value` with a space after the colon"
                self.findings.add("deck-syntax", message, key.span, help)

    def _start(self, event: Any) -> None:
        node = self._node(
            "list" if isinstance(event, yaml.SequenceStartEvent) else "mapping", event
        )
        if len(self.open) > limits.DECK_NESTING:
            message = f"this lies more than {limits.DECK_NESTING} levels deep, which is the limit"
            help = "a deck is a list of cards, each with plain values"
            raise self.findings.fatal("limit", message, node.span, help)
        items: list[Node] = []
        node.items = items
        anchored = (event.anchor, node) if event.anchor else None
        unfinished = _Unfinished(node.kind, items, event.flow_style, self.size, anchored)
        self._add(node, GROUP_BYTES)
        self.open.append(unfinished)

    def _alias(self, event: Any) -> None:
        node = self._node("text", event)
        if event.anchor not in self.anchors:
            message = f"{shown('*' + event.anchor)} repeats something that is not marked above it"
            help = f"mark that with {shown('&' + event.anchor)}; if this is text, {QUOTE_IT}"
            raise self.findings.fatal("deck-syntax", message, node.span, help)
        self.unused.pop(event.anchor, None)
        marked, size = self.anchors[event.anchor]
        node.kind, node.text, node.items = marked.kind, marked.text, marked.items
        self._add(node, size)


def _explain(error: yaml.YAMLError, source: Source, findings: Findings) -> RulesError:
    said = f"{getattr(error, 'context', '')} {getattr(error, 'problem', '')}"
    sign = next(sign for sign in FAULTS if sign in said)
    message, help = FAULTS[sign]
    mark = getattr(error, "problem_mark", None)
    if sign in ("quoted scalar", "simple key", "flow"):
        mark = getattr(error, "context_mark", None) or mark
    line = min(mark.line, len(source.lines) - 1) if mark else 0
    column = mark.column if mark else 0
    if source.lines[line][column : column + 1] == "\t":
        message, help = "YAML does not allow a tab here", "use spaces instead"
    return findings.fatal("deck-syntax", message, source.at(line + 1, column + 1), help)
