"""The French-suited deck of 52, which `deck standard` names."""

from __future__ import annotations

from cardrules.decks.deck import Card, Deck, Field

SUIT_SIGNS = {"clubs": "♣", "diamonds": "♦", "hearts": "♥", "spades": "♠"}
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
WORDS = {"rank": (*RANKS, "joker"), "suit": tuple(SUIT_SIGNS), "colour": ("red", "black")}


def standard_deck(jokers: int = 0) -> Deck:
    cards = [_card(suit, number) for suit in SUIT_SIGNS for number in range(1, 14)]
    joker = {"rank": "joker", "suit": None, "colour": None, "number": 0}
    cards += [Card(f"JOKER{n}", {"": "Joker"}, {}, joker) for n in range(1, jokers + 1)]
    fields = {name: Field(name, "word") for name in WORDS}
    return Deck(tuple(cards), fields | {"number": Field("number", "number", category=True)})


def _card(suit: str, number: int) -> Card:
    rank = RANKS[number - 1]
    colour = "red" if suit in ("diamonds", "hearts") else "black"
    return Card(
        id=rank + suit[0].upper(),
        names={"": rank + SUIT_SIGNS[suit]},
        about={},
        values={"rank": rank, "suit": suit, "colour": colour, "number": number},
    )
