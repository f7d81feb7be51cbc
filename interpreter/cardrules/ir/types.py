"""The kinds of value, and which fit where."""

from __future__ import annotations

from typing import NamedTuple


class Type(NamedTuple):
    kind: str
    # For a word, the part that lists the words. For a list of cards that is a zone, the zone.
    name: str = ""
    item: Type | None = None
    # A list of answers that `where` chose. `count(answers where not it)` counts them all.
    is_filtered: bool = False

    @property
    def is_zone(self) -> bool:
        return self.kind == "list" and bool(self.name)

    @property
    def plain(self) -> Type:
        """The type of a copy: a zone's cards are not the zone."""
        return self._replace(name="") if self.is_zone else self

    @property
    def filtered(self) -> Type:
        """The type of what `where` leaves of this list."""
        return self.plain._replace(is_filtered=self.item == TRUTH)

    @property
    def element(self) -> Type:
        return self.item or ANY

    def __str__(self) -> str:
        if self.is_zone:
            return "a zone"
        if self.kind == "list":
            return f"a list of {_plural(self.element)}"
        return _NOUNS.get(self.kind) or f"a {self.name or self.kind}"


NUMBER = Type("number")
TRUTH = Type("truth")
CARD = Type("card")
PLAYER = Type("player")
TEAM = Type("team")
CATEGORY = Type("category")
TEXT = Type("text")
# What `reason(…)` gives, which can only be shown.
REASON = Type("reason")
NOTHING = Type("nothing")
ANY = Type("any")

_NOUNS = {"truth": "yes or no", "nothing": "nothing", "any": "a value"}


def _plural(item: Type) -> str:
    if item.kind == "list":
        return f"lists of {_plural(item.element)}"
    irregular = {"category": "categories", "truth": "answers", "any": "things", "nothing": "things"}
    return irregular.get(item.kind) or f"{item.name or item.kind}s"


def list_of(item: Type) -> Type:
    return Type("list", "", item.plain)


def word(name: str) -> Type:
    return Type("word", name)


def zone(name: str) -> Type:
    return Type("list", name, CARD)


CARDS = list_of(CARD)
PLAYERS = list_of(PLAYER)
NUMBERS = list_of(NUMBER)


def of_kind(kind: str) -> Type:
    """The type of what a move picks, from its `Pick.kind`."""
    return CARDS if kind == "cards" else Type(kind)


def common(one: Type, other: Type) -> Type | None:
    """The type that covers both, if there is one."""
    if one == other:
        return one
    if ANY in (one, other):
        return ANY
    if NOTHING in (one, other):
        rest = other if one == NOTHING else one
        return None if rest.kind in ("list", "truth") else rest
    if one.kind == other.kind == "list":
        # The items of `[]` are nothing, and it fits a list of anything.
        if NOTHING in (one.item, other.item):
            return (other if one.item == NOTHING else one).plain
        item = common(one.element, other.element)
        return item and list_of(item)
    return None
