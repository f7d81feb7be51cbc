"""The keys by which a person at a terminal picks a move.

A menu number beside 6♣ would be taken for a rank, and one beside "bid 3" for the bid. So where the
choices have numbers of their own, the keys are letters, and a number that is typed means itself:

    ╭───╮╭───╮╭───╮
    │6♣ ││9♦ ││J♥ │      `c`, `9d` and `9` all discard 9♦
    ╰───╯╰───╯╰───╯
      b    c    e        `d` is left out, since it is short for `discard`
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count, islice, product
from typing import NamedTuple

from cardrules.runtime.moves import OpenPick
from cardrules.table.faces import has_pips
from cardrules.table.menu import Entry, without_copies
from cardrules.table.scene import Pile, Scene, stacks_of
from cardrules.table.typed_moves import folded
from cardrules.wording.narration import Narrator

# Without the ranks (a, j, k, q, and t for ten), and those that look like digits (l, o).
_LETTERS = "bcdefghimnprsuvwxyz"
_RANKS = "ajkqt"
_FEWEST_LETTERS = 10
_MOST_WAYS_LISTED = 8
_MOST_PAIRS_KEYED = 12


class Option(NamedTuple):
    """One stop of the arrow keys: a card, or a move that starts with no card."""

    # Typing this picks it.
    text: str
    # What the prompt shows for it.
    label: str
    card: int | None
    entry: int | None


class Keys(NamedTuple):
    """With no letters, the keys are the numbers of the menu."""

    is_lettered: bool = False
    # For every card of the piles being chosen from, in the order that they are drawn.
    cards: dict[int, str] = {}  # noqa: RUF012 (never changed)
    # For the other moves, by their numbers in the menu.
    entries: dict[int, str] = {}  # noqa: RUF012
    options: Sequence[Option] = ()

    def of(self, entry: Entry) -> str:
        """Empty for a move that is simply typed, such as a bid."""
        return self.entries.get(entry.number, "") if self.is_lettered else str(entry.number)

    def spelt_out(self, typed: str, menu: Sequence[Entry], narrator: Narrator) -> str:
        """What was typed, with each key replaced by what it stands for."""
        for entry in menu:
            if typed and typed.lower() == self.of(entry):
                return entry.move
        for option in self.options:
            if option.card is not None and typed.lower() == self.cards.get(option.card):
                return option.text
        ids = {key: narrator.code.card_ids[card] for card, key in self.cards.items()}
        words = typed.replace(",", " , ").split()
        # A letter may also be a word of a card's name, so it is a key only among other keys.
        rest = words if words and words[0].lower() in ids else words[1:]
        are_keys = all(word.lower() in (*ids, ",") or word.isdigit() for word in rest)
        if are_keys or has_pips(narrator.code.deck):
            return " ".join(ids.get(word.lower(), word) for word in words) if ids else typed
        return typed


def keys_for(
    legal: Sequence[Entry], picks: Sequence[OpenPick], scene: Scene, narrator: Narrator
) -> Keys:
    menu = without_copies(legal, narrator.kinds)
    offered = cards_on_offer(legal, picks)
    areas = filter(None, (scene.own, scene.middle, *scene.others))
    piles = [pile for area in areas for pile in area.piles if offered.intersection(pile.seen)]
    cards = [card for pile in piles for card in drawn_cards(pile, narrator)]
    others = [entry for entry in spelt_entries(menu, picks) if is_keyed(entry, cards)]
    options = [_option_for(card, legal, picks, narrator) for card in cards if card in offered]
    options += [Option(entry.move, entry.text, None, entry.number) for entry in others]
    has_gaps = len(menu) < len(legal)
    if not (picks or has_gaps or any(_could_be_a_number(entry, narrator) for entry in menu)):
        return Keys(options=options)
    letters = _letters(narrator)
    by_cards = dict(zip(cards, letters, strict=False))
    keyed = [entry.number for entry in others if not entry.picked.isdigit()]
    in_parts = {entry.number for entry in _picked_in_parts(others)}
    keyed = [number for number in keyed if number not in in_parts]
    initials = _initials(menu, narrator)
    entries = {number: initials.get(number) or next(letters) for number in keyed}
    return Keys(True, by_cards, entries, options)


def _initials(menu: Sequence[Entry], narrator: Narrator) -> dict[int, str]:
    """A move with no picks, such as `draw`, keeps its first letter if nothing else can mean it."""
    starts = Counter(folded(verb)[:1] for verb in {entry.verb for entry in menu})
    taken = {*_RANKS, *islice(_letters(narrator), len(_LETTERS))}
    return {
        entry.number: letter
        for entry in menu
        if not entry.move.args
        and starts[letter := folded(entry.verb)[:1]] == 1
        and letter.isalpha()
        and letter not in taken
    }


def _picked_in_parts(menu: Sequence[Entry]) -> list[Entry]:
    """A long list of pairs, such as a level and a suit, is quicker to type than to search."""
    pairs = [entry for entry in menu if len(entry.move.args) > 1 and not entry.cards]
    counts = Counter(entry.verb for entry in pairs)
    return [entry for entry in pairs if counts[entry.verb] > _MOST_PAIRS_KEYED]


def cards_on_offer(menu: Sequence[Entry], picks: Sequence[OpenPick]) -> set[int]:
    unlisted = (pick.items for pick in picks if not pick.is_listed)
    return {card for cards in (*(entry.cards for entry in menu), *unlisted) for card in cards}


def drawn_cards(pile: Pile, narrator: Narrator) -> list[int]:
    """Playing cards are drawn one by one. Of other cards, alike copies are drawn as one."""
    return pile.seen if has_pips(narrator.code.deck) else list(stacks_of(pile.seen, narrator.kinds))


def spelt_entries(menu: Sequence[Entry], picks: Sequence[OpenPick]) -> list[Entry]:
    """Without the moves of an action that has too many ways to list: those are typed."""
    counts = Counter(entry.move.action for entry in menu)
    typed = {
        pick.action.name
        for pick in picks
        if not pick.is_listed or counts[pick.action.name] > _MOST_WAYS_LISTED
    }
    return [entry for entry in menu if entry.move.action not in typed]


def is_keyed(entry: Entry, cards: Collection[int]) -> bool:
    """Whether a move needs a key of its own, since no one card's key will do."""
    return entry.card not in cards or entry.move.routine.picks[-1].size is not None


def narrowed(keys: Keys, menu: Sequence[Entry], narrator: Narrator) -> Keys:
    """For a few of the moves, when it is in doubt which was meant. No key changes its meaning."""
    cards = [entry.card for entry in menu]
    if len(set(cards)) == len(cards) and all(card in keys.cards for card in cards):
        return keys._replace(options=[Option(e.move, e.text, e.card, None) for e in menu])
    taken = {*keys.cards.values(), *keys.entries.values()}
    free = (letter for letter in _letters(narrator) if letter not in taken)
    entries = {entry.number: keys.entries.get(entry.number) or next(free) for entry in menu}
    options = [Option(entry.move, entry.text, None, entry.number) for entry in menu]
    return keys._replace(entries=entries, options=options)


def _option_for(
    card: int, legal: Sequence[Entry], picks: Sequence[OpenPick], narrator: Narrator
) -> Option:
    entries = [entry for entry in legal if card in entry.cards]
    is_open = any(card in (*pick.items, *pick.values[:1]) for pick in picks if not pick.is_listed)
    if len(entries) == 1 and entries[0].cards == [card] and not is_open:
        return Option(entries[0].move, entries[0].text, card, None)
    return Option(narrator.code.card_ids[card], narrator.card(card), card, None)


def _could_be_a_number(entry: Entry, narrator: Narrator) -> bool:
    picked = entry.picked
    for name in narrator.names:
        picked = picked.replace(name, "")
    return bool(re.search("[0-9]", picked) or (entry.cards and has_pips(narrator.code.deck)))


def _letters(narrator: Narrator) -> Iterator[str]:
    """Single letters, then doubled ones, then any. An action's first letter stays short for it."""
    verbs = [folded(narrator.label(action)) for action in narrator.code.program.actions]
    free = [letter for letter in _LETTERS if not any(verb.startswith(letter) for verb in verbs)]
    letters = free if len(free) >= _FEWEST_LETTERS else list(_LETTERS)
    longer = ("".join(some) for size in count(2) for some in product(letters, repeat=size))
    mixed = (key for key in longer if len(set(key)) > 1)
    return chain(letters, (letter * 2 for letter in letters), mixed)
