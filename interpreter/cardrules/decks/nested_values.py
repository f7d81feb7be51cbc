"""Flattens the groups and lists inside a JSON or YAML card into plain fields.

stats: {speed: 9, size: 3}              speed: 9, size: 3
stats: [{name: speed, value: 9}]        speed: 9
speed: {value: 9, unit: km/h}           speed: 9 km/h
wings: {span: 2}                        wings span: 2
image: {file: otter.png}                image file: otter.png
types: [river, coast]                   types (text): river, coast
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from cardrules.decks.sheet import CAPTIONS, one_word
from cardrules.decks.yaml_tree import Node

# Groups whose own name says nothing about the fields in them.
HOLDERS = (
    *("stats", "statistics", "powerstats", "base", "base_stats", "scores", "values", "attributes"),
    *("properties", "categories", "fields", "data", "sgorau", "sgoriau", "ystadegau"),
)
NAME_KEYS = ("name", "label", "stat", "category", "attribute", "trait_type", "key", "title", "enw")
VALUE_KEYS = ("value", "score", "base_stat", "amount", "val", "sgôr", "sgor")


def flattened(key: Node, value: Node) -> Iterator[tuple[Node, Node]]:
    """Keys with values that are all text. The tree's depth is limited, and so is this recursion."""
    if value.kind == "text":
        yield key, value
    elif score := _score(value):
        yield key, score
    elif value.kind == "mapping":
        for inner, held in value.pairs():
            yield from flattened(_within(key, inner), held)
    elif value.items and all(_name(item) and _score(item) for item in value.items):
        for item in value.items:
            yield from flattened(_within(key, _name(item) or key, bare=True), item)
    elif words := [word.text for item in value.items if (word := _name(item) or item).text]:
        joined = replace(value, kind="text", text=", ".join(words), items=())
        yield replace(key, text=f"{key.text} (text)"), joined


def _within(outer: Node, inner: Node, bare: bool = False) -> Node:
    if (bare or one_word(outer.text) in HOLDERS) and one_word(inner.text) not in CAPTIONS:
        return inner
    return replace(inner, text=f"{outer.text} {inner.text}")


def _entry(group: Node, keys: tuple[str, ...]) -> Node | None:
    pairs = group.pairs() if group.kind == "mapping" else []
    entries = {key.text.lower(): value for key, value in pairs}
    return next((entries[key] for key in keys if key in entries), None)


def _name(group: Node) -> Node | None:
    name = _entry(group, NAME_KEYS)
    return name if name is None or name.kind == "text" else _name(name)


def _score(group: Node) -> Node | None:
    """The number of a group that describes one score. `{value: 3, speed: 9}` is two scores."""
    score, unit = _entry(group, VALUE_KEYS), _entry(group, ("unit", "units"))
    if score is None or score.kind != "text" or not (unit or _name(group) or len(group.items) == 2):
        return None
    has_digit = any(letter.isdigit() for letter in score.text)
    return replace(score, text=f"{score.text} {unit.text}") if unit and has_digit else score
