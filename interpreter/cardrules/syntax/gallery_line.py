"""The `gallery` line, which says whom a game suits. It changes nothing in play."""

from __future__ import annotations

import json
from collections.abc import Collection
from functools import cache

from cardrules.base import bundled
from cardrules.base.problems import Span, closest, listed, refusal
from cardrules.syntax import nodes

LEVELS = ("easy", "medium", "hard")
# The details that are whole numbers from 1, with the most that each can be.
_MOST = {"age": 99, "minutes": 1440, "featured": 99}
DETAILS = (*_MOST, "level", "family")
_FAMILY_LENGTH = 40


@cache
def families() -> dict[str, dict[str, str]]:
    """The families of games that have a name, with each one's label by language."""
    labels: dict[str, dict[str, str]] = json.loads((bundled.ROOT / "families.json").read_bytes())
    return labels


def gallery_line(span: Span, *details: nodes.Detail) -> nodes.Gallery:
    """Raises `RulesError` at the first detail that is unknown, repeated or out of range."""
    given: set[str] = set()
    for detail in details:
        name, value = detail.name.text, detail.value
        one_of(detail.name, DETAILS, "a `gallery` line has no detail")
        if name in given:
            raise refusal("syntax", f"`{name}` is given twice", detail.span, "keep only one")
        given.add(name)
        if name == "level":
            one_of(value, LEVELS, "there is no level")
        elif name == "family" and isinstance(value, nodes.Quoted):
            if not 0 < len(value.text.strip()) <= _FAMILY_LENGTH:
                message = f"a family's name has from 1 to {_FAMILY_LENGTH} letters"
                raise refusal("limit", message, value.span, "give it a short name")
        elif name == "family":
            own = '; or put a family of your own in quotes, as in `family "Year 4"`'
            one_of(value, families(), "there is no family", own)
        elif not (isinstance(value, nodes.Number) and value.value in range(1, _MOST[name] + 1)):
            message = f"`{name}` is a whole number from 1 to {_MOST[name]}"
            raise refusal("bad-number", message, value.span, f"write it as in `{name} 10`")
    return nodes.Gallery(span, details)


def one_of(word: nodes.Expr, known: Collection[str], message: str, more: str = "") -> None:
    if not (isinstance(word, nodes.Name) and word.text in known):
        written = word.span.text[:40]
        meant = closest(written, known)
        advice = f"did you mean `{meant}`?" if meant else f"write {listed(list(known))}{more}"
        raise refusal("unknown-name", f"{message} `{written}`", word.span, advice)
