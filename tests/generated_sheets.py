"""Sheets of cards for Gornest, whose effects are made up at random from every construct.

To try a new one, add it to `PARTS`. Each word in capitals is replaced by one of its parts.
"""

import csv
import re
from random import Random

HEADINGS = "Name,Kind,Cost,Attack,Health,Power,Keywords,Effect,Dyfed,Annwn,Gwynedd"
PARTS = {
    "AMOUNT": ["1", "2", "this.power", "count(friends)", "count(rival.hand)"],
    "GROUP": ["friends", "foes", "creatures", "(friends - this)", "(foes where cost above 1)"],
    "STAT": ["attack", "health"],
    "KEYWORD": ["guard", "swift", "flying", "venom"],
    "DEED": [
        "do draw(1)",
        "do heal(AMOUNT)",
        "do hurt(rival, AMOUNT)",
        "do hurt_all(GROUP, 1)",
        "add AMOUNT to GROUP.STAT",
        "add AMOUNT to GROUP.STAT until turn ends",
        "add KEYWORD to GROUP.keywords until turn ends",
        "add AMOUNT to GROUP.STAT until my turn starts",
        "create Token in my.board",
        "may choose target from GROUP; do hurt(target, 1); otherwise: do heal(1)",
        "move random(1, rival.hand) to rival.grave",
        "move random(1, my.grave) to my.hand",
        "choose target from creatures or players; do hurt(target, AMOUNT)",
        "may choose target from GROUP; move target to target.owner.hand",
        "may choose target from my.hand; move target to anywhere in my.library",
        "choose up to 2 targets from GROUP; do destroy(targets)",
    ],
    "EVENT": [
        "my turn starts", "turn ends", "I cast", "raid", "this moves from board to grave",
        "a card moves to board", "fight if attacker is this",
    ],
    "LASTING": [
        "add AMOUNT to GROUP.STAT",
        "subtract 1 from foes.attack",
        "add KEYWORD to GROUP.keywords",
        "add 1 to my.discount",
        "if card.kind is spell: subtract 1 from my.price",
    ],
    "ABILITY": [
        "DEED",
        "when EVENT: DEED",
        "when EVENT: DEED",
        "while in board: LASTING",
        "instead of my draw: do draw(number + 1)",
        "instead of hurt if amount above 1: do hurt(target, amount - 1)",
    ],
}  # fmt: skip


def _filled(text, luck):
    parts = rf"\b({'|'.join(PARTS)})\b"
    return re.sub(parts, lambda word: _filled(luck.choice(PARTS[word[0]]), luck), text)


def write_sheet(path, seed):
    luck = Random(seed)
    rows = [HEADINGS.split(","), ["Token", "creature", 1, 1, 1, "", "", "", "", "", ""]]
    for number in range(12):
        kind = luck.choice(["creature"] * 4 + ["treasure", "spell", "reply"])
        effect = _filled("ABILITY" if kind in ("creature", "treasure") else "DEED", luck)
        numbers = [luck.randint(1, 3) for _ in range(4)]
        keyword = _filled(luck.choice(["", "KEYWORD"]), luck)
        rows.append([f"Card {number}", kind, *numbers, keyword, effect, 2, 2, 2])
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path
