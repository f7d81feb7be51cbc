"""What is printed on a card."""

from __future__ import annotations

from functools import lru_cache

from cardrules.decks.deck import Deck
from cardrules.decks.standard import WORDS
from cardrules.faces import Faces
from cardrules.wording.narration import Narrator

_LONGEST_PIP_NAME = 5


def has_pips(deck: Deck) -> bool:
    """Whether a card's short name, such as 10♦, says all that there is to know about it."""
    return set(deck.fields) <= {*WORDS, "number"} and all(
        len(card.names[""]) <= _LONGEST_PIP_NAME for card in deck.cards
    )


def fields_of(card: int, narrator: Narrator) -> list[tuple[str, str, str]]:
    """The name, label and value of each score and word on the card."""
    deck = narrator.code.deck
    found = []
    for name, field in deck.fields.items():
        value = deck.cards[card].values[name]
        label = narrator.label(name) + " ↓" * field.lower_wins
        if name == "name" or field.role == "notes":
            continue
        if isinstance(value, bool):
            found.append((name, label, narrator.gettext("yes") if value else "–"))
        elif isinstance(value, int | float):
            found.append((name, label, narrator.number(value, name)))
        elif field.kind == "words":
            found.append((name, label, ", ".join(map(narrator.label, str(value).split())) or "–"))
        elif field.kind != "text":
            found.append((name, label, narrator.label(value) if value else "–"))
    return found


def rules_on(card: int, narrator: Narrator) -> str:
    """A card's rules text in plain words. A story is not rules."""
    return _faces(narrator.unmarked).rules_text(card)


_faces = lru_cache(32)(Faces)


def telling_fields(card: int, narrator: Narrator) -> list[tuple[str, str, str]]:
    """As `fields_of`, but where cards have rules, each leaves out what is 0 or nothing for it."""
    deck = narrator.code.deck
    values, has_rules = deck.cards[card].values, deck.has_rules_text or rules_on(card, narrator)
    return [field for field in fields_of(card, narrator) if values[field[0]] or not has_rules]
