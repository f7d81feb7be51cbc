"""Arranges a hand into frames (see frames.py) so that the cards left over cost least.

The search takes the dearest card that is not wild, and either leaves it over or puts it in a
frame. It only counts the wild cards that the frames need and have room for. At the end, the
dearest wild cards fill that room. For K♠ Q♠ 7♣ 7♦ and a joker:

    K♠ Q♠, which needs 1      7♣ 7♦ would need another, so both are left: 14, the best so far
    K♠ left, 10 paid          Q♠ left makes 20, which cannot beat 14, so this path ends

A path also ends where another has reached the same position and paid no more.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from cardrules.base.masks import cards_in, mask_of
from cardrules.melds.cover import Effort
from cardrules.melds.frames import Frame, Frames


class Piece(NamedTuple):
    """A frame, as the search sees it."""

    # Its dearest card that is not wild, or NO_LEAD.
    lead: int
    mask: int
    fewest: int
    most: int
    # What it costs to use. Only a lay-off has a fee.
    fee: int
    frame: Frame
    shape: Frames


NO_LEAD = -1

# What a choice of pieces costs, the pieces, and the wild cards that are in no frame.
Branch = tuple[int, tuple[Piece, ...], list[int]]


class WildSolver:
    """What `Solver` does when some shape is not plain. Hands are bit masks, and costs whole."""

    def __init__(self, shapes: Sequence[Frames], cost: Sequence[int], most_entries: int) -> None:
        self._shapes = shapes
        self._cost = cost
        self._most_entries = most_entries
        # Each card's turn in the search: the dearest first.
        self._turn = [0] * len(cost)
        for turn, card in enumerate(sorted(range(len(cost)), key=lambda card: -cost[card])):
            self._turn[card] = turn
        # Both caches keep the steps that an answer took, which are spent again at each use.
        self._leftovers: dict[tuple[int, int], tuple[int, int]] = {}
        self._pieces: dict[tuple[Frames, int, int, int], tuple[list[Piece], int]] = {}
        self._pieces_kept = 0

    def leftover(self, hand: int, wild: int, effort: Effort) -> int:
        key = hand, hand & wild
        if known := self._leftovers.get(key):
            effort.spend(known[1])
            return known[0]
        before = effort.steps
        cards = self._in_turn(hand)
        pieces = self._short_pieces(cards, hand, wild, effort)
        least = Search(cards, hand, wild, pieces, self._cost, effort).best()[0]
        if len(self._leftovers) >= self._most_entries:
            self._leftovers.clear()
        self._leftovers[key] = least, effort.steps - before
        return least

    def arrangements(self, hand: int, wild: int, effort: Effort) -> list[list[list[int]]]:
        pieces = [
            self._piece(frame, shape, wild)
            for shape in self._shapes
            for frame in shape.among(hand, wild, effort, shape.sizes)
        ]
        search = Search(self._in_turn(hand), hand, wild, pieces, self._cost, effort)
        melds: dict[int, list[int]] = {}
        found: dict[tuple[int, ...], None] = {}
        for _, chosen, spare in search.every_best():
            for shares in _share_out(chosen, spare, self._cost, effort):
                masks = []
                for piece, share in zip(chosen, shares, strict=True):
                    masks.append(mask := piece.mask | mask_of(share))
                    effort.spend(2 + mask.bit_count() // 4)
                    if mask not in melds:
                        melds[mask] = piece.shape.in_order(piece.frame, share, effort)
                found[tuple(sorted(masks))] = None
        return [[list(melds[mask]) for mask in masks] for masks in found]

    def layoffs(self, hand: int, table: Sequence[int], wild: int, effort: Effort) -> list[int]:
        deck = len(self._cost)
        # A table meld grows in one way only, so its lay-offs all claim one spare bit.
        grown = [
            piece
            for place, laid in enumerate(table)
            for piece in self._extensions(hand & ~laid, laid, 1 << deck + place, wild, effort)
        ]
        if not grown:
            return []
        cards, claims = self._in_turn(hand), (1 << len(table)) - 1 << deck
        # Each card laid off pays 1, and all of them together less than any card that has a cost.
        cost = {card: self._cost[card] * (len(cards) + 1) for card in cards}
        pieces = [*self._short_pieces(cards, hand, wild, effort), *grown]
        _, chosen, spare = Search(cards, hand | claims, wild, pieces, cost, effort).best()
        laid_off = [piece for piece in chosen if piece.fee]
        fillers = spare[: sum(piece.fewest for piece in laid_off)]
        return cards_in(sum(piece.mask for piece in laid_off) & hand | mask_of(fillers))

    def _extensions(
        self, hand: int, laid: int, claim: int, wild: int, effort: Effort
    ) -> Iterator[Piece]:
        """What the hand can add to a meld: a piece for each number of wild cards added."""
        for shape in self._shapes if laid else ():
            sizes = range(max(shape.sizes.start, laid.bit_count() + 1), shape.sizes.stop)
            for frame in shape.among(hand | laid, wild, effort, sizes, laid & ~wild):
                added, there = frame.mask & hand, (laid & ~frame.mask).bit_count()
                lead = self._lead(added & ~wild)
                for more in range(max(frame.fewest - there, 0), frame.most - there + 1):
                    effort.spend(3 + added.bit_count())
                    fee = added.bit_count() + more
                    yield Piece(lead, added | claim, more, more, fee, frame, shape)

    def _short_pieces(self, cards: list[int], hand: int, wild: int, effort: Effort) -> list[Piece]:
        wild &= hand
        wilds = wild.bit_count()
        effort.spend(len(cards) * len(self._shapes))
        pieces: list[Piece] = []
        for shape in self._shapes:
            for group in dict.fromkeys(map(shape.group.__getitem__, cards)):
                key = shape, hand & group, wild & group, wilds
                if known := self._pieces.get(key):
                    effort.spend(known[1])
                    pieces += known[0]
                else:
                    pieces += self._learn_pieces(*key, effort)
        return pieces

    def _learn_pieces(
        self, shape: Frames, part: int, wild: int, wilds: int, effort: Effort
    ) -> list[Piece]:
        before = effort.steps
        frames = shape.in_group(part, wild, wilds, effort, shape.sizes, short=True)
        pieces = [self._piece(frame, shape, wild) for frame in frames]
        effort.spend(4 * len(pieces))
        if self._pieces_kept >= self._most_entries:
            self._pieces_kept = 0
            self._pieces.clear()
        self._pieces_kept += 1 + len(pieces)
        self._pieces[shape, part, wild, wilds] = pieces, effort.steps - before
        return pieces

    def _piece(self, frame: Frame, shape: Frames, wild: int) -> Piece:
        lead = self._lead(frame.mask & ~wild)
        return Piece(lead, frame.mask, frame.fewest, frame.most, 0, frame, shape)

    def _lead(self, mask: int) -> int:
        return min(cards_in(mask), key=self._turn.__getitem__, default=NO_LEAD)

    def _in_turn(self, hand: int) -> list[int]:
        return sorted(cards_in(hand), key=self._turn.__getitem__)


class Search:
    """One search of a hand, whose `cards` are given dearest first."""

    def __init__(
        self,
        cards: list[int],
        hand: int,
        wild: int,
        pieces: Iterable[Piece],
        cost: Sequence[int] | dict[int, int],
        effort: Effort,
    ) -> None:
        self._hand, self._cost, self._effort = hand, cost, effort
        self._led_by: dict[int, list[Piece]] = {}
        core = 0
        # The last is tried first: the piece that needs fewest wild cards for the cards it covers.
        for piece in sorted(pieces, key=lambda piece: piece.mask.bit_count() - piece.fewest):
            self._led_by.setdefault(piece.lead, []).append(piece)
            core |= piece.mask
        self._wilds = [card for card in cards if wild >> card & 1]
        self._wild = mask_of(self._wilds)
        self._cards = [card for card in cards if (core & ~wild) >> card & 1]
        # What the cards that are in no piece cost.
        self._lost = sum([cost[card] for card in cards if not (core | wild) >> card & 1])
        # By position, the least that any path has paid to reach it.
        self._paid: dict[tuple[int, int, int], int] = {}
        effort.spend(10 + len(cards) + sum(map(len, self._led_by.values())))

    def best(self) -> Branch:
        most = self._lost + sum([self._cost[card] for card in self._cards + self._wilds])
        *_, best = self._choices(most + 1, ties=False)
        return best

    def every_best(self) -> Iterator[Branch]:
        return self._choices(self.best()[0] + 1, ties=True)

    def _choices(self, bound: int, ties: bool) -> Iterator[Branch]:
        """Choices that cost less than the bound. Without `ties`, each is better than the last."""
        cards, cost, wild, least_paid = self._cards, self._cost, self._wild, self._paid
        wilds = len(self._wilds)
        # A path is the cards still free, whose turn it is, the wild cards that its pieces need
        # and have room for, what it has paid, and its pieces.
        paths: list[tuple[int, int, int, int, int, tuple[Piece, ...]]]
        paths = [(self._hand, 0, 0, 0, self._lost, ())]
        while paths:
            hand, turn, need, room, paid, chosen = paths.pop()
            position = hand, need, room
            if paid >= bound or paid >= least_paid.get(position, bound) + ties:
                continue
            least_paid[position] = paid
            while turn < len(cards) and not hand >> cards[turn] & 1:
                turn += 1
            if turn < len(cards):
                lead = cards[turn]
                paths.append((hand ^ 1 << lead, turn + 1, need, room, paid + cost[lead], chosen))
            else:
                lead = NO_LEAD
                self._effort.spend(2 + wilds // 4)
                spare = [card for card in self._wilds if hand >> card & 1]
                total = paid + sum([cost[card] for card in spare[room:]])
                if total < bound:
                    yield total, chosen, spare
                    bound = bound if ties else total
                if paid >= bound:
                    continue
            pieces, before = self._led_by.get(lead, ()), len(paths)
            for piece in pieces:
                _, mask, fewest, most, fee, _, _ = piece
                if mask & hand == mask and need + fewest <= ((hand ^ mask) & wild).bit_count():
                    wider, longer = min(room + most, wilds), (*chosen, piece)
                    paths.append((hand ^ mask, turn, need + fewest, wider, paid + fee, longer))
            self._effort.spend(2 + len(pieces) // 3 + (len(paths) - before) * (1 + turn // 64))


def _share_out(
    pieces: Sequence[Piece], spare: list[int], cost: Sequence[int], effort: Effort
) -> Iterator[tuple[tuple[int, ...], ...]]:
    """Each way to give the pieces their wild cards, given dearest first, that leaves least."""
    least = sum(cost[card] for card in spare[sum(piece.most for piece in pieces) :])
    paths: list[tuple[tuple[tuple[int, ...], ...], list[int]]] = [((), spare)]
    while paths:
        shares, rest = paths.pop()
        if len(shares) == len(pieces):
            yield shares
            continue
        piece, *later = pieces[len(shares) :]
        need, room = sum(piece.fewest for piece in later), sum(piece.most for piece in later)
        effort.spend(3 + len(later) // 4)
        for count in range(piece.fewest, min(piece.most, len(rest) - need) + 1):
            for share in combinations(rest, count):
                effort.spend(2 + len(rest) * (1 + count // 16) // 4)
                left = [card for card in rest if card not in share]
                if sum([cost[card] for card in left[room:]]) == least:
                    paths.append(((*shares, share), left))
