"""Warns of a line of `face:` that names a field or a kind which the deck does not have.

It is no error, since a game may be played with another deck than the one that it was written for.
"""

from __future__ import annotations

from collections.abc import Iterator

from cardrules.base.problems import Problem, closest
from cardrules.check.checked import Checked
from cardrules.syntax.face_line import PLACES, kinds_in


def face_problems(program: Checked) -> Iterator[Problem]:
    deck = program.deck
    for line in program.rules.face:
        if line.span.source is not program.rules.source:
            continue
        fields = {*deck.fields, *["name", "picture", "about"] * (line.keyword == "hide")}
        kinds = {
            word
            for card in (deck.cards if line.kinds else ())
            for value in (card.names[""], *card.values.values())
            for word in kinds_in(value)
        }
        named = [(value, fields, "field") for value in line.values if line.keyword in PLACES]
        for word, known, what in [*named, *((kind, kinds, "kind") for kind in line.kinds)]:
            if known.isdisjoint([word.text, *kinds_in(word.text)[:1]]):
                meant = closest(word.text.lower(), known)
                advice = f"did you mean `{meant}`?" if meant else "it changes nothing: remove it"
                message = f"the deck has no {what} called `{word.text[:40]}`"
                yield Problem("unknown-name", message, word.span, advice, "warning")
