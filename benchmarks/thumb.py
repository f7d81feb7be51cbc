"""Rule-of-thumb players: what a good casual player does, from the seat's own view alone.

They are the yardstick of `opponents.py`, so they are not tuned to make the bots look good.
"""

from collections import Counter
from itertools import combinations

import thumb_others

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
SAME_COLOUR = {"H": "D", "D": "H", "C": "S", "S": "C"}


def height(card):
    return RANKS.index(card[:-1]) + 2


class Table:
    """A seat's view, with the moves on offer."""

    def __init__(self, seat):
        view = seat.view()
        self.me, self.moves = seat.number, seat.legal_moves()
        self.zones, self.tracks = view["zones"], view["tracks"]
        self.actions = {move.action for move in self.moves}

    @property
    def hand(self):
        return self.zones["hand"][self.me]

    def picks(self, action):
        return [move.args[0] for move in self.moves if move.action == action]

    def bid(self, wanted):
        return f"bid {min(self.picks('bid'), key=lambda number: (abs(number - wanted), number))}"


class Trick(Table):
    """The trick under way: which cards would take it, and who has it so far."""

    def __init__(self, seat):
        super().__init__(seat)
        self.trump, self.led = (self.letter(self.tracks[name]) for name in ("trump", "led"))
        self.down = {who: cards[0] for who, cards in enumerate(self.zones["table"]) if cards}
        self.winner = max(self.down, key=lambda who: self.power(self.down[who]), default=None)
        self.cards = sorted(self.picks("play"), key=self.worth)
        best = self.power(self.down[self.winner]) if self.down else ()
        self.winning = [card for card in self.cards if self.power(card) > best]
        self.losing = [card for card in self.cards if card not in self.winning]
        self.is_last = len(self.down) == len(self.zones["table"]) - 1

    @staticmethod
    def letter(suit):
        return suit and suit[0].upper()

    def suit(self, card):
        return card[-1]

    def worth(self, card):
        return self.suit(card) == self.trump, height(card)

    def power(self, card):
        return self.suit(card) == self.trump, self.suit(card) == self.led, self.worth(card)

    def duck(self):
        """The highest card that loses. If all win, the lowest, or the highest when last."""
        return self.losing[-1] if self.losing else self.cards[-1 if self.is_last else 0]

    def take(self, partner=None):
        if not self.down:
            aces = [card for card in self.cards if height(card) == 14]
            return (aces or self.cards)[0]
        held = partner in self.down and self.winner == partner
        if held and (self.is_last or self.worth(self.down[partner]) >= (False, 12)):
            return self.cards[0]
        if not self.winning:
            return self.cards[0]
        is_ruff = self.suit(self.winning[0]) != self.led
        return self.winning[0 if self.is_last or is_ruff else -1]


def hearts(seat):
    def danger(card):
        return card == "QS", card in ("AS", "KS"), height(card) + 2 * (card[-1] == "H")

    t = Trick(seat)
    if "pass" in t.actions:
        return f"pass {max(t.picks('pass'), key=danger)}"
    safe = [card for card in t.cards if card != "QS"] or t.cards
    if not t.down:
        return f"play {safe[0]}"
    if t.cards[0][-1] != t.led:
        return f"play {max(t.cards, key=danger)}"
    if t.losing:
        return f"play {'QS' if 'QS' in t.losing else t.losing[-1]}"
    return f"play {safe[-1 if t.is_last or len(t.hand) == 13 else 0]}"


def spades(seat):
    t = Trick(seat)
    partner, bids = (t.me + 2) % 4, t.tracks["promised"]
    if "bid" in t.actions:
        length = Counter(card[-1] for card in t.hand)
        aces = sum(height(card) == 14 for card in t.hand)
        kings = sum(height(card) == 13 and length[card[-1]] > 1 for card in t.hand)
        tricks = aces + kings + max(0, length["S"] - 3) + ("QS" in t.hand and length["S"] > 2)
        tricks += length["S"] == 3 and min(length[suit] for suit in "CDH") < 2
        is_low = all(height(card) < (10 if card[-1] == "S" else 13) for card in t.hand)
        return t.bid(0 if not tricks and is_low and bids[partner] != 0 else max(1, tricks))
    if bids[t.me] == 0:
        return f"play {t.duck()}"
    if bids[partner] == 0:
        return f"play {t.winning[-1] if t.winning else t.cards[0]}"
    short = sum(bids[who] - t.tracks["tricks"][who] for who in (t.me, partner))
    return f"play {t.take(partner) if short > 0 else t.duck()}"


def oh_hell(seat):
    t = Trick(seat)
    if "bid" in t.actions:
        side = {14: 0.9, 13: 0.6, 12: 0.3}
        chances = [
            0.3 + height(card) / 20 if card[-1] == t.trump else side.get(height(card), 0)
            for card in t.hand
        ]
        return t.bid(sum(chances) * 3 / len(t.zones["hand"]))
    if t.tracks["tricks"][t.me] == t.tracks["contract"][t.me]:
        return f"play {t.duck()}"
    return f"play {t.take() if t.down else max(t.cards, key=height)}"


class EuchreTrick(Trick):
    def suit(self, card):
        return self.trump if card[0] == "J" and SAME_COLOUR[card[-1]] == self.trump else card[-1]

    def worth(self, card):
        is_trump = self.suit(card) == self.trump
        return is_trump, 15 + (card[-1] == self.trump) if is_trump and card[0] == "J" else height(
            card
        )

    def strength(self, cards, trump):
        """Three for a bower, two for another trump, and one for an ace."""
        self.trump = trump
        worths = map(self.worth, cards)
        return sum(2 + (rank > 14) if is_trump else rank == 14 for is_trump, rank in worths)


def euchre(seat):
    t = EuchreTrick(seat)
    partner = (t.me + 2) % 4
    if "order_up" in t.actions:
        upcard, dealer = t.zones["upcard"][0], t.tracks["dealer"]
        gift = 2 if dealer == t.me else 1 if dealer == partner else -1
        return "order_up" if t.strength(t.hand, upcard[-1]) + gift >= 7 else "pass"
    if "name" in t.actions:
        strength, suit = max((t.strength(t.hand, t.letter(s)), s) for s in t.picks("name"))
        return f"name {suit}" if strength >= 7 or "pass" not in t.actions else "pass"
    if "discard" in t.actions:
        return f"discard {min(t.hand, key=t.worth)}"
    if "go_alone" in t.actions:
        return "go_alone" if t.strength(t.hand, t.trump) >= 11 else "with_partner"
    if not t.down and t.tracks["maker"] in (t.me, partner) and t.worth(t.cards[-1]) > (True, 13):
        return f"play {t.cards[-1]}"
    return f"play {t.take(partner)}"


def number(card):
    return height(card) % 14 or 1


def pips(cards):
    return sum(min(number(card), 10) for card in cards)


def is_run(cards):
    numbers = sorted(map(number, cards))
    return len(cards) > 2 and numbers == list(range(numbers[0], numbers[0] + len(cards)))


def shown(cards):
    groups = [group for size in (2, 3, 4) for group in combinations(cards, size)]
    runs = [len(group) for group in groups if is_run(group)]
    pairs = sum(number(a) == number(b) for a, b in combinations(cards, 2))
    fifteens = sum(pips(group) == 15 for group in groups)
    return 2 * (fifteens + pairs) + sum(run for run in runs if run == max(runs))


def cribbage(seat):
    t = Table(seat)
    if "discard" in t.actions:
        sign = 1 if t.tracks["dealer"] == t.me else -1

        def kept(four):
            rest = [card for card in t.hand if card not in four]
            return shown(four) + sign * (shown(rest) + sum(number(card) == 5 for card in rest))

        keep = max(combinations(t.hand, 4), key=kept)
        return f"discard {next(card for card in t.hand if card not in keep)}"

    def pegged(card):
        series = [card, *t.tracks["series"]]
        starts = [series[:size] for size in range(1, len(series) + 1)]
        alike = max(len(some) for some in starts if len(set(map(number, some))) == 1)
        run = max((len(some) for some in starts if is_run(some)), default=0)
        total = pips(series)
        points = 2 * (total in (15, 31)) + alike * (alike - 1) + run
        return points - (total in (5, 21)), total < 5, number(card)

    return f"play {max(t.picks('play'), key=pegged)}" if "play" in t.actions else "go"


def poker_strength(hand, board):
    """3 to raise with, 2 to bet, 1 to call a fair bet, and 0 to give up."""
    low, high = sorted(map(height, hand))
    if not board:
        if low >= 12 or (low == high and low >= 9):
            return 3
        is_playable = low == high or high >= 12 or low >= 8 or hand[0][-1] == hand[1][-1]
        return 2 if low >= 10 or (high == 14 and low >= 7) else int(is_playable)
    heights = Counter(map(height, hand + board))
    suited = max(sum(card[-1] == own[-1] for card in hand + board) for own in hand)
    row = max(sum(start + step in heights for step in range(5)) for start in range(2, 11))
    paired = [own for own in {low, high} if heights[own] > 1]
    if suited > 4 or row > 4 or len(paired) > 1 or max(heights[low], heights[high]) > 2:
        return 3
    if paired and paired[0] >= max(map(height, board)):
        return 2
    return int(bool(paired) or (len(board) < 5 and 4 in (suited, row)))


def holdem(seat):
    t = Table(seat)
    strength, pot = poker_strength(t.hand, t.zones["board"]), sum(t.tracks["in_pot"])
    owed = t.tracks["high_bet"] - t.tracks["stake"][t.me]
    for action in t.actions & {"bet", "raise"}:
        if strength == 3 or (strength == 2 and owed <= 1):
            amounts, wanted = t.picks(action), t.tracks["high_bet"] + 2 * (pot + owed) // 3
            return f"{action} {min(max(wanted, min(amounts)), max(amounts))}"
    if "check" in t.actions:
        return "check"
    most = [1, (pot - owed) * 3 // 4 + 2, 2 * (pot - owed), pot][strength]
    return "call" if owed <= most else "fold"


def cantref(seat):
    """Always buy money, and land when it can be had or the end is near."""
    t = Table(seat)
    hundreds = sum(card.startswith("Hundred") for card in t.zones["market"])
    wanted = ["Hundred", *["Commote"] * (hundreds <= 2), "Hoard", *["Commote"] * (hundreds <= 4)]
    for name in [*wanted, "Torc"]:
        for card in t.picks("buy"):
            if card.startswith(name):
                return f"buy {card}"
    return t.moves[-1]


PLAYERS = {
    "hearts": hearts,
    "spades": spades,
    "oh-hell": oh_hell,
    "euchre": euchre,
    "cribbage": cribbage,
    "holdem": holdem,
    "cantref": cantref,
    **thumb_others.PLAYERS,
}
