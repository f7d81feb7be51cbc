"""Makes a deck from the cards that a rule file lists under `deck:`."""

from __future__ import annotations

from cardrules.base import limits
from cardrules.base.problems import closest, listed, refusal
from cardrules.check.merging import Rules
from cardrules.decks.deck import Card, Deck, Field, Value, Wanted
from cardrules.syntax import nodes

# The field of words that says which of the listed cards one is a copy of.
NAME = "name"


def listed_fields(deck: nodes.ListedDeck, declared: list[Wanted]) -> list[Wanted]:
    """A field that is not declared is of numbers or of words, as its first value is."""
    names = tuple(dict.fromkeys(card.name.text for card in deck.cards))
    fields = {NAME: Wanted(NAME, "word", names, deck.name.span)}
    fields |= {field.name: field for field in declared if field.name != NAME}
    settings = [setting for card in deck.cards for setting in card.values]
    for setting in settings:
        name, span = setting.name.text, setting.name.span
        if name in fields:
            continue
        given = [each.value for each in settings if each.name.text == name]
        if len(given) == 1 and (meant := closest(name, fields.keys() - {NAME})):
            advice = f"did you mean `{meant}`? If not, declare it: `card {name}: number`"
            raise refusal("deck-field", f"only this card has a `{name}`", span, advice)
        words = tuple(dict.fromkeys(word.text for word in given if isinstance(word, nodes.Name)))
        is_words = isinstance(setting.value, nodes.Name)
        fields[name] = Wanted(name, "word" if is_words else "number", words * is_words, span)
        if len(fields) > limits.DECK_FIELDS:
            raise refusal(
                "limit", f"cards can have {limits.DECK_FIELDS} fields at most", span, "use fewer"
            )
    return list(fields.values())


def listed_deck(deck: nodes.ListedDeck, wanted: list[Wanted], rules: Rules) -> Deck:
    """A number that is left out is 0, and a word `nothing`."""
    fields = {field.name: field for field in wanted}
    cards: list[Card] = []
    for line in deck.cards:
        word, count = line.name.text, line.count.value if line.count else 1
        if not isinstance(count, int) or len(cards) + count > limits.DECK_CARDS:
            advice = f"give a whole number; a deck holds {limits.DECK_CARDS:,} at most"
            raise refusal("limit", "there cannot be this many cards", line.span, advice)
        if any(card.id.casefold() == word.casefold() for card in cards):
            advice = f"list it once, with the number of copies before it: `2 {word}`"
            raise refusal("deck-duplicate", f"`{word}` is listed twice", line.name.span, advice)
        values: dict[str, Value] = {f.name: _left_out(f) for f in wanted}
        for each in line.values:
            old, new = values[each.name.text], _value(each, fields[each.name.text])
            is_added = old and fields[each.name.text].kind == "words"
            values[each.name.text] = f"{old} {new}" if is_added else new
        names, about = _texts(word, rules)
        ids = [word, *(f"{word}-{copy}" for copy in range(2, count + 1))][:count]
        cards += [Card(id, names, about, values | {NAME: word}) for id in ids]
    columns = {f.name: Field(f.name, f.kind, category=f.kind == "number") for f in wanted}
    return Deck(tuple(cards), columns)


def _left_out(field: Wanted) -> Value:
    if field.can_be_blank or field.kind not in ("number", "text"):
        return field.if_blank
    return 0 if field.kind == "number" else None


def _value(setting: nodes.Setting, field: Wanted) -> Value:
    given = setting.value
    word = given.text if isinstance(given, nodes.Name) else str(given.value)
    if field.kind == "number" and isinstance(given, nodes.Number):
        return given.value
    if field.kind == "truth" and word in ("yes", "no"):
        return word == "yes"
    if field.name != NAME and (field.kind == "text" or word in field.words):
        return word
    kinds = {"truth": "`yes` or `no`", "effects": "it a block of its own: `effects of CARD:`"}
    advice = f"give {listed(field.words[:20]) or kinds.get(field.kind, 'a number')}"
    advice = "a card's name stands before the `:`" if field.name == NAME else advice
    raise refusal("deck-value", f"`{field.name}` cannot be `{word}`", given.span, advice)


def _texts(word: str, rules: Rules) -> tuple[dict[str, str], dict[str, str]]:
    """A card's name and its `about` text, by language, from the `text` blocks."""
    names = {"": word.replace("_", " ")}
    about: dict[str, str] = {}
    for texts in rules.texts:
        language = texts.language.text.lower()
        for entry in texts.entries:
            keys = [language, ""] if language == "en" else [language]
            if isinstance(entry, nodes.Label) and entry.name.text == word:
                names |= dict.fromkeys(keys, entry.text.text)
            elif (
                isinstance(entry, nodes.About)
                and entry.name.text == word
                and "{" not in entry.text.text
            ):
                about |= dict.fromkeys(keys, entry.text.text)
    return names, about
