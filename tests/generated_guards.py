"""Seeded guards on a pick of several cards, and a game to try each in."""

import random

GAME = """language 1
game "Picks"
players 1
deck standard where {deck}, {copies} copies, 2 jokers
card height = 15 if rank is 2 else 14 if rank is A else number
card value = number - 5
card wild = rank is joker or rank is wild_rank
meld set: 3 to 4, same rank
meld flush: 3 to 5, same suit
meld run: 3 or more, same suit, consecutive number
meld straight: 3 to 5, consecutive number, 1 can be 14
meld corner: 3 or more, same suit, consecutive number, wrapping, up to 1 wild
meld book: 3 or more, same rank, any wild
zone stock: hidden, starts full
zone hand per player: seen by owner{sorted}
zone pile: seen by all
zone laid: seen by all
track wild_rank: rank
track unset: number
define shape(some) = (count(group) for group in groups(some, rank))
define reds(some) = some where colour is red
define kind(some) = 1 if count(some) is 1 else 2 if shape(some) is [2]
    else 3 if straight(some) else 4 if shape(some) is [2, 1] else 0
action lay({pick}):
    only if {guard} else "No."
    move cards to laid
action pass:
    move top(1, my.hand) to laid
action could:
    only if can lay else "No."
play:
    shuffle stock
    set wild_rank to 3
    move top({pile}, stock) to pile
    deal {hand} from stock to each hand
    as seat(1):
        repeat 4 times:
            choose lay or could or pass
ending over:
    winners players
aim count(laid) + sum(laid.height)
"""
PICKS = [
    "some cards from my.hand",
    "1 to 5 cards from my.hand",
    "up to 4 cards from my.hand",
    "3 cards from my.hand + pile",
    "some cards from my.hand where number below 9",
    "n from 1 to 2, some cards from my.hand",
]
SIGNS = ["is", "is", "is not", "above", "below", "at least", "at most"]


class Guards:
    def __init__(self, seed):
        self.luck = random.Random(seed)

    def one_of(self, *ways):
        way = self.luck.choice(ways)
        return way() if callable(way) else way

    def of_card(self):
        return self.one_of(
            *("colour is red", "height above 5", "wild", "not wild", "it in pile", "rank is 4"),
            *("suit is top(pile).suit", "rank is not first(cards).rank", "it is not last(cards)"),
            *("suit is first(cards).suit", "number above count(cards)", "rank in pile.rank"),
        )

    def cards(self):
        return self.one_of(
            *["cards"] * 9,
            *("(my.hand - cards)", "(cards + pile)", "reds(cards)", "first(2, cards)"),
            *("(sort cards by higher height)", "(best cards by higher height)", "(cards - pile)"),
            "(cards if count(cards) above 2 else pile)",
            "(cards - (groups(cards, rank) where count(it) is 1))",
            lambda: f"({self.cards()} where {self.of_card()})",
            lambda: f"({self.cards()} where {self.of_card()})",
        )

    def field(self):
        return self.one_of("rank", "rank", "suit", "colour", "height")

    def small(self):
        return self.one_of("0", "1", "1", "2", "2", "3", "4", "count(pile)", self.count)

    def count(self):
        cards, field = self.cards(), self.field()
        return self.one_of(
            *[f"count({cards})", f"count(distinct({cards}.{field}))"] * 3,
            *(f"count(groups({cards}, {field}))", f"count(first(groups({cards}, {field})))"),
            *(f"count(last(groups({cards}, {field})))", f"kind({cards})", f"count({cards}) / 2"),
            f"count(groups({cards}, {field}) where count(it) {self.one_of(*SIGNS)} 2)",
            f"sum(count(g) - 1 for g in groups({cards}, {field}))",
            f"count({cards}) - 2 * count({self.cards()})",
            f"min(count({cards}), 3)",
            f"remainder(count({cards}), 2)",
            f"count(melds({cards}, set))",
        )

    def amount(self):
        cards, field = self.cards(), self.one_of("height", "number", "value")
        return self.one_of(
            *[f"sum({cards}.{field})", f"max({cards}.{field})", f"min({cards}.{field})"] * 2,
            *(f"first({cards}).{field}", f"leftover({cards}, number)", f"-sum({cards}.{field})"),
            f"first(first(groups({cards}, rank))).{field}",
            f"sum(c.{field} * count({cards}) for c in {self.cards()})",
            f"sum(first(g).{field} * count(g) for g in groups({cards}, {self.field()}))",
            f"max(first(g).{field} for g in groups({cards}, rank) where count(it) is 2)",
            f"max({cards}.{field}) - min({cards}.{field})",
        )

    def simple(self):
        cards, sign, field = self.cards(), self.one_of(*SIGNS), self.field()
        meld = self.one_of("set", "flush", "run", "straight", "corner", "book")
        limit = self.one_of(
            "0", "4", "7", "12", "top(pile).height", "max(pile.height)", self.amount
        )
        size = self.one_of(f"count({cards})", f"count(distinct({cards}.rank))")
        return self.one_of(
            *[f"{self.count()} {sign} {self.small()}", f"{self.amount()} {sign} {limit}"] * 3,
            *[f"{meld}({cards})"] * 3,
            *(f"any({cards})", f"none({cards})", "none(pile)", f"top(my.hand) in {cards}"),
            *(f"shape({cards}) is [2, 1]", f"shape({cards}) in [[2], [1, 1, 1]]"),
            *(f"shape({cards}) is shape(pile)", f"kind({cards}) is kind(pile)"),
            *(f"{self.count()} in [1, 3]", f"{cards} is first(2, my.hand)"),
            *(f"max({cards}.height) is unset", f"min({cards}.height) is nothing"),
            *(f"count(distinct({cards}.{field})) is count({cards})", f"hearts in {cards}.suit"),
            f"max({cards}.height) - min({cards}.height) {sign} {size} - 1",
            f"none(groups({cards}, {field}) where count(it) {sign} 2)",
            f"none(groups({cards}, rank) where remainder(count(it), 2) is 1)",
            f"any(melds({cards}, run) where set({cards} - it))",
            f"any(reds({cards})) is any({self.cards()})",
            f"{cards}.suit is [clubs, hearts]",
            *(f"groups_add_up({cards}.number, 5)", f"leftover({cards}, number) is 0"),
            *(f"sum({cards}.number) is 7", f"min({cards}.number) is max({cards}.number)"),
            f"none({cards} where {field} is not first(cards).{field})",
            f"count({cards}) {sign} 2 * count(distinct({cards}.{field}))",
            f"count({cards}) {sign} 3 * count(groups({cards}, {field}) where count(it) is 2)",
            f"count(groups({cards}, {field}) where count(it) {sign} 2) at least 2",
        )

    def test(self, depth=2):
        if not depth:
            return self.simple()
        one, other = self.test(depth - 1), self.test(depth - 1)
        return self.one_of(
            *[f"({one} and {other})"] * 3,
            *(f"({one} or {other})", f"({one} or {other})", f"not ({one})", one, one),
            f"({one} if {self.simple()} else {other})",
        )


def generated_picks(seed, hand=8):
    guards = Guards(seed)
    return GAME.format(
        deck=guards.one_of("number below 6", "number below 5 or number above 11"),
        copies=guards.one_of(1, 2),
        sorted=guards.one_of("", ", sorted", ", sorted by lower height"),
        pick=guards.one_of(*PICKS),
        guard=guards.test(guards.one_of(0, 1, 1, 2)),
        pile=guards.one_of(0, 1, 2, 3),
        hand=hand,
    )
