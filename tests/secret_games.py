"""Rule files made up at random, from lines that hide, show, tell and move secrets in every way.

Most of them fail `check`. To try a new construct, add a line to `LINES`. In a line, each word in
capitals is replaced by one of its `PARTS`, `BODY` by more lines, and `$x` by a new name.
"""

import re
from itertools import count
from random import Random

TABLE = """\
language 1
game "Made up"
players {players}
teams 2
deck standard where {deck}
option rounds = 2
meld pair: 2, same colour
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone held per player: seen by owner
zone brow per player: seen by others
zone shared per player: seen by team
zone down per player: hidden
zone chest per team: seen by owner
zone pile: top seen by all
zone table: seen by all
zone box: hidden
zone lifted: hidden
zone slot[2]: hidden
track total per player = 0
track marked: card
track damage per card = 0, while in table
track goal per player: 0 to 3, seen by owner
track plan per player: 0 to 3, seen by team
track mines[2] per player: 0 to 1, seen by owner
define worth(cards) = sum(cards.number)
action pass
action shout
action vow(n from 0 to 3):
    set my.goal to n
action vow_team(n from 0 to 3):
    set my.plan to n
action vow_mine(n from 1 to 2):
    set my.mines[n] to 1
action call(n from 1 to 2, rival from players - me):
    add n to rival.total
action drop(card from my.hand):
    only if card.colour is red else "Not {{card}}."
    move card to table
phase peek:
    if any(top(1, stock) where colour is red):
        give 1
    give 2
phase tell(value):
    say "It is {{value}}."
ending over:
    winners best players by higher total
"""
PLAY = """\
play:
    shuffle stock
    deal 2 from stock to each hand
    deal 1 from stock to each held
    deal 1 from stock to each brow
    deal 1 from stock to each down
    set players.goal to 0
    set players.plan to 0
    each player:
        choose vow or vow_team
    repeat rounds times:
        turns from seat(1) until my.total above 1000:
            choose first or second or vow or vow_mine
            do between
            if me is last(players):
                leave the loop
"""
DECKS = ["number at most 8", "number at most 4, 2 copies"]
PARTS = {
    "OWN": ["my.hand", "my.held"],
    "HIDDEN": ["stock", "box", "my.down", "slot[1]", "next(me).down"],
    "ZONE": [
        "OWN", "OWN", "HIDDEN", "HIDDEN", "my.brow", "my.shared", "my.chest", "next(me).hand",
        "next(me).held", "pile", "table",
    ],
    "TEST": ["suit is hearts", "number above 2", "colour is black"],
    "SOME": ["(ZONE where TEST)", "top(1, ZONE)", "last(1, ZONE)", "top(NUMBER, ZONE)", "ZONE"],
    "NUMBER": [
        "my.goal", "my.goal", "my.plan", "next(me).goal", "count(ZONE where TEST)", "count(ZONE)",
        "remainder(worth(ZONE), 3)", "my.total / 50", "(1 if IF else 2)",
    ],
    "IF": [
        "my.goal above 1", "my.goal above 1", "my.plan is 0", "any(ZONE where TEST)", "can drop",
        "any(top(1, stock) where TEST)", "NUMBER is 1", "any(c.number above 3 for c in ZONE)",
        "any(melds(ZONE, pair))", "my.mines[1] is 1",
    ],
    "VALUE": [
        "NUMBER", "worth(SOME)", "SOME", "top(ZONE)", "(yes if IF else no)", "players.goal",
        "marked", "count(lifted)", "(sort ZONE by higher number)",
        "(best players by higher worth(hand))", "(c[first(categories)] for c in ZONE)",
    ],
    "PLAYER": ["me", "next(me)", "next(me, 2)", "next(me, NUMBER)"],
    "TO": ["", "", " to me", " to next(me)", " to my.team", " to players - me"],
    "END": ["", "bottom of "],
}  # fmt: skip
# They may stand anywhere.
LINES = [
    "move SOME to ZONE",
    "move SOME to END HIDDEN",
    "move top(1, stock) to ZONE",
    "move sort SOME by higher remainder(number + NUMBER, 3) to HIDDEN",
    "move top(1, stock) to slot[1 + remainder(NUMBER, 2)]",
    "move top(1, PLAYER.held) to PLAYER.down",
    "move deck where rank is A and suit is spades to ZONE",
    'move "2H" to ZONE',
    "move top(1, stock) to table\n"
    "if IF:\n    move table to box\nelse:\n    move table to bottom of box",
    "move top(NUMBER, stock) to lifted\nmove table to stock\nmove lifted to stock",
    "repeat NUMBER times:\n    move top(1, stock) to lifted\nBODY0\nmove lifted to stock",
    "if count(stock) above 8:\n    deal remainder(NUMBER, 2) from stock to each down",
    "if any(my.down) and count(stock) above 3:\n    swap top(my.down) with stock[1 + my.goal]",
    "swap ZONE with ZONE",
    "shuffle HIDDEN",
    "show SOME TO",
    "show my.hand where TEST to me",
    'show top(1, OWN)\nsay "{me} has {worth(OWN)}."',
    'show ZONE TO\nsay "{worth(ZONE)}" TO',
    'show players.hand\nBODY0\nsay "{players.hand}"',
    "show my.goal TO",
    "point out ZONE where TEST TO",
    "point out ZONE where number above NUMBER TO",
    'say "{VALUE}" TO',
    'say "{VALUE} and {VALUE}" TO',
    'say "{my.plan}" TO',
    'say "{NUMBER: 1=One|Some}"',
    "do tell(NUMBER)",
    'let $x = do peek\nBODY0\nsay "{$x}"',
    'let $x = NUMBER\nBODY0\nsay "{$x}" TO',
    'let $x = SOME\nshow $x\nBODY0\nsay "{$x}"\nmove $x to ZONE',
    'let $x = 0\nif IF:\n    set $x to 1\nBODY0\nsay "{$x}"',
    'let $x = NUMBER\nsay "{$x}"\nadd $x to my.total',
    'set my.total to worth(OWN)\nBODY0\nsay "{worth(OWN)}"',
    "set marked to top(ZONE)",
    "set my.goal to remainder(NUMBER + 1, 4)",
    "set my.mines[1 + remainder(NUMBER, 2)] to 1",
    "set PLAYER.plan to 1",
    "roll my.goal from 0 to 2",
    "roll $x from 1 to 2\nadd $x to my.total",
    "let $x = [1, 2]\nshuffle $x\nBODY0\nmove top(first($x), stock) to bottom of stock",
    "if IF:\n    BODY",
    "if IF:\n    BODY\nelse:\n    BODY",
    'if IF:\n    say "Yes."\n    BODY\nelse:\n    say "No."\n    BODY',
    "if IF:\n    choose pass\n    BODY\nelse:\n    choose pass\n    BODY",
    "if IF:\n    choose pass\nelse:\n    choose call",
    "if can drop:\n    may choose drop\nchoose pass",
    "repeat until IF or none(stock):\n    move top(stock) to OWN",
    "for $x in SOME:\n    BODY",
    "for $x in 1 to 2:\n    if IF:\n        leave the loop\n    BODY",
    "each player:\n    if IF:\n        BODY",
    'each player in players where any(hand where TEST):\n    say "Somebody has some."',
    "as PLAYER:\n    BODY",
    "among players where goal is not 1 or it is me:\n    BODY",
    "together:\n    choose vow or pass",
    "together:\n    if any(my.hand where TEST):\n        choose vow or pass",
    "choose call or pass",
    "choose vow until done or my.goal is 0",
    "reverse\nreverse",
    "if IF:\n    skip next(me)",
    "move random(1, ZONE) to ZONE",
    "if any(table):\n    move top(table) to anywhere in HIDDEN",
    'may choose $x from OWN where TEST\nBODY0\nsay "{$x}" TO\nmove $x to ZONE',
    "choose $x from OWN where TEST\nmove $x to ZONE\notherwise:\n    BODY",
    "others may answer with drop\nif chose drop:\n    BODY",
    "race: shout",
    "if IF:\n    add 1 to table.damage",
    "set table.damage to NUMBER",
]
# These use the card that an action picks.
PICKED = [
    "move card to ZONE",
    "move card to ZONE",
    "move card to table",
    "show card TO",
    "show card\nmove card to ZONE",
    'say "{card}" TO',
    "move card to END HIDDEN\nmove my.hand to table",
    "if card.number above 2:\n    BODY",
    "if IF:\n    move card to box\nelse:\n    move card to bottom of box",
    "if any(box):\n    swap card with top(box)",
    "set my.goal to remainder(card.number, 4)",
    "choose pass\nmove card to ZONE",
]
GUARDS = [
    'only if card.suit is hearts or none(my.hand where suit is hearts) else "Follow suit."',
    'must have number above 2 if possible else "Not {card}."',
    'only if count(stock) above 1 else "No."',
    'only if card.colour is red else "No: {worth(ZONE)}, {VALUE}."',
]
DECLARATIONS = [
    'status note "{VALUE}"',
    'status note "Look!" if IF',
    'tip first "{VALUE}" if IF',
    "action third(up to 2 cards from my.hand):\n    move cards to ZONE\n"
    "after between:\n    may choose third",
    "when A is played:\n    BODY\nafter first:\n    carry out card",
    "effects work in table\neffects of A:\n    when this moves to table:\n        BODY\n"
    "    when between ends if IF:\n        BODY",
    "effects work in table\neffects of 2:\n    when a card moves from table:\n        BODY",
    "effects work in table\neffects of 3:\n    instead of tell if IF:\n        BODY",
    "effects work in table\neffects of 4:\n    while in table:\n"
    "        add count(box where TEST) to worth",
    'after between:\n    if IF:\n        create "AS" in ZONE',
    "phase early:\n    if IF:\n        stop\n    BODY\nafter between:\n    do early",
]


class _Maker:
    def __init__(self, seed):
        self.luck, self._names = Random(seed), count()

    def filled(self, text, depth=0):
        def part(word):
            choices = PARTS[word[1]]
            # Deep down, only parts that hold no more of their own kind.
            flat = [each for each in choices if not re.search("IF|NUMBER", each)]
            chosen = self.filled(
                self.luck.choice(flat if depth > 2 and flat else choices), depth + 1
            )
            return chosen if word[1] != "END" else chosen.strip()

        text = re.sub(rf"\b({'|'.join(PARTS)})\b", part, text)
        return re.sub(r"(?<=\S) +(?=\S)", " ", text)

    def line(self, template, depth):
        template, lines = self.filled(template.replace("$x", f"x{next(self._names)}")), []
        for line in template.split("\n"):
            indent, word = re.fullmatch("( *)(.*)", line).groups()
            if word in ("BODY", "BODY0"):
                body = self.body(self.luck.randint(word == "BODY", 2 - bool(depth)), depth + 1)
                lines += [indent + each for each in body]
            else:
                lines.append(line.rstrip())
        return lines

    def body(self, size, depth=0):
        choices = LINES if depth < 2 else [each for each in LINES if "BODY" not in each]
        return [x for _ in range(size) for x in self.line(self.luck.choice(choices), depth)]


def secret_game(seed, including=None):
    """`including` is one of the `LINES` or `GUARDS`, which it must have."""
    maker = _Maker(seed)
    luck = maker.luck
    text = TABLE.format(players=luck.choice([2, 4]), deck=luck.choice(DECKS)) + PLAY

    def indented(lines):
        return "".join(f"    {line}\n" for line in lines)

    for action in ("first", "second"):
        guard = maker.filled(including if including in GUARDS else luck.choice(GUARDS))
        lines = [guard, *maker.line(luck.choice(PICKED), 0), *maker.body(luck.randint(0, 1))]
        text += maker.filled(f"action {action}(card from OWN):\n") + indented(lines)
    forced = maker.line(including, 0) if including in LINES else []
    text += "phase between:\n" + indented(forced + maker.body(1 if including else 2))
    return text + "\n".join(maker.line(luck.choice(DECLARATIONS), 0)) + "\n"
