"""The lines of `face:`, which say how cards are drawn. They change nothing in play."""

from __future__ import annotations

import re

from cardrules.base.colours import NAMED, colour_in
from cardrules.base.problems import Span, refusal
from cardrules.syntax import nodes
from cardrules.syntax.gallery_line import one_of

# The lines that name fields, each with the role that it gives them. See `decks.deck.Role`.
PLACES = {
    "corner": "cost",
    "type": "type",
    "keywords": "keywords",
    "rules": "rules",
    "flavour": "flavour",
    "foot": "foot",
    "hide": "notes",
}
_SPELLINGS = {"color": "colour", "flavor": "flavour"}

Word = nodes.Name | nodes.Quoted


def kinds_in(value: object) -> list[str]:
    """The words by which a line can name a value: the whole of it, and then each of its parts.

    `Beast — Sea Lion` gives `beast_sea_lion`, `beast` and `sea_lion`.
    """
    parts = [value, *re.split("[,;/:—–]| - ", value)] if isinstance(value, str) else []
    return ["_".join(words) for part in parts if (words := re.findall(r"[^\W_]+", part.lower()))]


def face_line(
    span: Span, first: nodes.Name, values: tuple[Word, ...], kinds: tuple[Word, ...] | None
) -> nodes.FaceLine:
    """Raises `RulesError` if the line starts wrongly, or names a colour that there is not."""
    one_of(first, [*PLACES, "colour", "back", *_SPELLINGS], "a line of `face:` cannot start with")
    keyword = _SPELLINGS.get(first.text, first.text)
    if keyword == "colour" and values[1:]:
        advice = "give each its own line, as in `colour red for spell`"
        raise refusal("syntax", "a card has one colour", values[1].span, advice)
    for value in values if keyword not in PLACES else ():
        is_colour = keyword == "colour" or isinstance(value, nodes.Name)
        if is_colour and not colour_in(value.text):
            one_of(value, NAMED, "there is no colour", '; or in quotes, such as "#c04000"')
    return nodes.FaceLine(span, keyword, values, kinds or ())
