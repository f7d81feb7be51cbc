"""Reads the cards that a text names: by id, as in "AS 2S", or as they are printed."""

from __future__ import annotations

from collections.abc import Collection

from cardrules.base.problems import closest
from cardrules.decks.deck import Deck


def as_cards(
    text: str, known: Collection[str], deck: Deck
) -> tuple[tuple[str, ...], list[tuple[str, str]]]:
    """The ids, and a message and advice for each mistake. Printed names are parted by commas."""
    ids = tuple(text.replace(",", " ").split())
    problems = []
    if any(id not in known for id in ids):
        printed = {
            name.casefold(): card.id
            for card in reversed(deck.cards)
            for name in card.names.values()
            if card.id in known
        }
        names = [text] if text.casefold() in printed else [name.strip() for name in text.split(",")]
        ids = ()
        for name in names:
            if name.casefold() in printed:
                ids += (printed[name.casefold()],)
            elif (
                " " in name
                and not any(id in known for id in name.split())
                and (meant := closest(name.casefold(), printed))
            ):
                problems.append(
                    (f"the deck has no card `{name}`", f"did you mean `{printed[meant]}`?")
                )
            else:
                ids += tuple(name.split())
    for id in ids:
        if id not in known:
            meant = closest(id, known)
            advice = (
                f"did you mean `{meant}`?"
                if meant
                else f"ids look like `{min(known, default='AS')}`"
            )
            problems.append((f"the deck has no card `{id}`", advice))
    if len(set(ids)) < len(ids):
        problems.append(("a card is named twice here", "drop one"))
    return ids, problems
