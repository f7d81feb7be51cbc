"""Seeded sheets of every shape, and a digest of how each is read."""

import hashlib
import json
import random

HEADINGS = (
    "Animal|Title|id|#|Qty|Count|Speed|Mass ↓|Image|Year||Enw|Number|Text|Notes|Luck (%)|Size (low)"
    "|N (not a category)|about|name (cy)|Cost|Duplication|line1|line2|Code|Weight (kg)|No."
)
NAMES = "Ox Yak Elk Emu Ant Bee Cod Eel"
# The cells of a column come from one of these. `_` is a blank.
CELLS = (
    *(NAMES, NAMES + " Ox! ♀ OX", "1 2 3 0", "1 2 3 4 5", "1.5 7 12kg", "a.png b.jpg -"),
    *("500BC 1066 AD43 null", "- n/a 3 4 ~ null", "0.5 0.25 1", "1.200 3 1.5", "8/10 3+ unk 4"),
    *("x2 3 _", "5kg 7kg _", "a b Total _", "_ _ 1"),
)


def sheets(count):
    """Each one's file name and text."""
    luck = random.Random(1)
    for _ in range(count):
        top = luck.sample(HEADINGS.split("|"), luck.randint(0, 4))
        columns = [luck.choice(CELLS) for _ in top]
        place = luck.choice([0, 0, len(top)])
        top.insert(place, luck.choice(["Name", "Name", "Creature", "Card"]))
        columns.insert(place, luck.choice(CELLS[:2]))
        rows = [[luck.choice(each.split()).strip("_") for each in columns] for _ in range(3)]
        name = luck.choice(["deck.csv", "deck.txt", "deck.json"])
        if name == "deck.json":
            cards = [dict(zip(top, row, strict=True)) for row in rows]
            yield name, json.dumps(cards).replace('"null"', "null")
        else:
            yield name, "\n".join(map(luck.choice(",,;\t ").join, [top, *rows]))


def digest(deck):
    cards = [[card.id, card.names, card.about, card.values, card.picture] for card in deck.cards]
    fields = [[f.name, f.kind, f.unit, f.lower_wins, f.category] for f in deck.fields.values()]
    return hashlib.sha256(json.dumps([cards, fields]).encode()).hexdigest()[:4]
