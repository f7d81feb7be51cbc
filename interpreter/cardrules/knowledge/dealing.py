"""Deals cards to places at random, where each place allows only some cards.

It knows nothing of games: cards and places are numbers, and a set of cards is a bit mask.

    # Place 0 holds card 0 or 1. Places 1 and 2 hold anything, but one of them holds card 1.
    ready = plan([0b011, 0b111, 0b111], [Need((1, 2), 0b010, 1, False)])
    deal(ready, seed=7)  # [0, 1, 2] or [0, 2, 1], equally often

`plan` does the hard work once. It counts the deals that fit, card by card, and keeps the counts as
a graph. Each deal is then one path through it, so all are equally likely. If the graph would be too
large, a deal is a random walk from one that fits, which is slower and only nearly even.

`deal` uses plain data and 64-bit whole numbers, so that a native engine can give the same deals.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import groupby
from math import prod
from typing import NamedTuple

from cardrules.base.masks import cards_in, mask_of
from cardrules.runtime.chance import draws

# A graph of this many nodes takes about as long to build as 30 walks take.
MOST_NODES = 4_000
# Changes tried in a walk, for each place. A fair shuffle of 52 cards needs about 3.
WALK_STEPS = 8


class Need(NamedTuple):
    """At least `fewest` of these places hold a card of `mask`."""

    places: tuple[int, ...]
    mask: int
    fewest: int
    # Whether so many such cards were mixed in with others. A deal with more of them is then as
    # much likelier as there are more ways to say which those were.
    were_mixed_in: bool


class Graph(NamedTuple):
    # Places that allow the same cards, and count towards the same needs.
    groups: tuple[tuple[int, ...], ...]
    # These are dealt in turn, starting at node 0. The `free` cards then fill the places left.
    cards: tuple[int, ...]
    free: tuple[int, ...]
    # A node's edges are (limit, group, next node). A draw takes the first limit that is above it.
    nodes: tuple[tuple[tuple[int, int, int], ...], ...]


class Walk(NamedTuple):
    start: tuple[int, ...]
    masks: tuple[int, ...]
    needs: tuple[Need, ...]
    steps: int


Plan = Graph | Walk


def deal(ready: Plan, seed: int) -> list[int]:
    """The card for each place."""
    if isinstance(ready, Walk):
        return _walk(ready, seed)
    luck, node = draws(seed), 0
    empty = list(map(list, ready.groups))
    dealt = [0] * (len(ready.cards) + len(ready.free))
    for card in ready.cards:
        draw = next(luck)
        for limit, group, node in ready.nodes[node]:  # noqa: B007, B020
            if draw < limit:
                break
        places = empty[group]
        dealt[_take(places, next(luck))] = card
    places = [place for left in empty for place in left]
    for card, draw in zip(ready.free, luck, strict=False):
        dealt[_take(places, draw)] = card
    return dealt


def _take(places: list[int], draw: int) -> int:
    at = draw * len(places) >> 32
    places[at], places[-1] = places[-1], places[at]
    return places.pop()


def _walk(walk: Walk, seed: int) -> list[int]:
    """Tries to swap two cards, then to pass three round, and so on. Swaps alone miss some deals.

    A change is kept if the places allow it, and it leaves the needs no more cards short in all.
    """
    dealt, masks, luck = list(walk.start), walk.masks, draws(seed)
    count, spare = len(dealt), _spare(dealt, walk.needs)
    # A bit for each need that a place, or a card, counts towards.
    of_place, of_card = _needs_of(walk.needs, masks)
    for step in range(walk.steps):
        a, b = next(luck) * count >> 32, next(luck) * count >> 32
        c = next(luck) * count >> 32 if step & 1 else b
        x, y, z = dealt[a], dealt[b], dealt[c]
        if a in (b, c) or not masks[a] >> z & masks[b] >> x & 1:
            continue
        if b != c and not masks[c] >> y & 1:
            continue
        after, worse = spare[:], 0
        for place, old, new in ((a, x, z), (b, y, x), (c, z, y))[: 2 + (b != c)]:
            changed = of_place[place] & (of_card[old] ^ of_card[new])
            while changed:
                need = changed.bit_length() - 1
                changed ^= 1 << need
                if of_card[new] >> need & 1:
                    worse -= after[need] < 0
                    after[need] += 1
                else:
                    after[need] -= 1
                    worse += after[need] < 0
        if worse <= 0:
            dealt[c], dealt[b], dealt[a], spare = y, x, z, after
    return dealt


@lru_cache(maxsize=4)
def _needs_of(needs: tuple[Need, ...], masks: tuple[int, ...]) -> tuple[list[int], list[int]]:
    numbered, cards = list(enumerate(needs)), max(masks).bit_length()
    return (
        [mask_of([n for n, need in numbered if at in need.places]) for at in range(len(masks))],
        [mask_of([n for n, need in numbered if need.mask >> card & 1]) for card in range(cards)],
    )


def _spare(dealt: Sequence[int], needs: Sequence[Need]) -> list[int]:
    """For each need, how many more cards it has than it must."""
    return [
        sum(mask >> dealt[at] & 1 for at in places) - fewest for places, mask, fewest, _ in needs
    ]


def plan(masks: Sequence[int], needs: Sequence[Need] = ()) -> Plan | None:
    """`masks` has the cards that each place allows. None if there is no way to deal them all."""
    everything = 0
    for mask, _ in groupby(masks):
        everything |= mask
    if everything.bit_count() != len(masks):
        return None
    # A need that too few other cards could spoil would only make the graph larger.
    needs = [
        need
        for need in needs
        if need.were_mixed_in
        or (everything & ~need.mask).bit_count() > len(need.places) - need.fewest
    ]
    try:
        return _graph(everything, masks, needs)
    except _TooLarge:
        start = _any_deal(cards_in(everything), masks)
    if start is None:
        return None
    walk = Walk(tuple(start), tuple(masks), tuple(needs), WALK_STEPS * len(masks))
    # A walk never moves away from the needs, so a few of them come to a deal that meets all.
    for seed in range(1, 21):
        walk = walk._replace(start=tuple(_walk(walk, -seed)))
        if seed > 1 and min(_spare(walk.start, needs), default=0) >= 0:
            break
    return walk


class _TooLarge(Exception):
    pass


# While a graph is built: the room left in each group, and the cards that each need still lacks.
_Node = tuple[tuple[int, ...], tuple[int, ...]]


def _graph(deck: int, masks: Sequence[int], needs: Sequence[Need]) -> Graph | None:
    needs = sorted(needs, key=lambda need: need.mask.bit_count())
    groups: dict[tuple[int, tuple[int, ...]], list[int]] = {}
    # Neighbours mostly share a mask, and a large deck's masks are slow to hash.
    for mask, run in groupby(range(len(masks)), masks.__getitem__):
        for counted, places in groupby(run, partial(_needs_at, needs)) if needs else [((), run)]:
            groups.setdefault((mask, counted), []).extend(places)
    # A group that allows only as many cards as it has places takes them all, with no counting.
    closed: dict[int, list[int]] = {}
    for (mask, counted), members in list(groups.items()):
        if not counted and mask.bit_count() == len(members):
            if mask & ~deck:
                return None
            deck ^= mask
            closed[mask] = groups.pop((mask, counted))
    rest = _counted_graph(deck, groups, needs)
    if rest is None:
        return None
    forced = [
        (card, group)
        for group, mask in enumerate(closed, len(rest.groups))
        for card in cards_in(mask)
    ]
    # Their nodes come first, each with one edge that every draw takes.
    nodes: list[tuple[tuple[int, int, int], ...]]
    nodes = [((2**32, group, node),) for node, (_, group) in enumerate(forced, 1)]
    nodes += [tuple((a, b, node + len(forced)) for a, b, node in edges) for edges in rest.nodes]
    every_group = *rest.groups, *map(tuple, closed.values())
    return Graph(every_group, (*(card for card, _ in forced), *rest.cards), rest.free, tuple(nodes))


def _needs_at(needs: Sequence[Need], place: int) -> tuple[int, ...]:
    return tuple(n for n, need in enumerate(needs) if place in need.places)


def _counted_graph(
    deck: int, groups: dict[tuple[int, tuple[int, ...]], list[int]], needs: Sequence[Need]
) -> Graph | None:
    """`groups` has the places that allow each mask and count towards the same needs."""
    cards = cards_in(deck)
    if len(groups) * len(cards) > 16 * MOST_NODES:
        raise _TooLarge
    # For each card, the groups that it can go to, each with the needs that it would help to meet.
    ways: dict[int, list[tuple[int, list[int]]]] = {}
    for alike in _alike(deck, {*(mask for mask, _ in groups), *(need.mask for need in needs)}):
        found = [
            (group, [n for n in counted if needs[n].mask & alike])
            for group, (mask, counted) in enumerate(groups)
            if mask & alike
        ]
        ways.update(dict.fromkeys(cards_in(alike), found))
    anywhere: list[tuple[int, list[int]]] = [(group, []) for group in range(len(groups))]
    free = [card for card in cards if ways[card] == anywhere]
    bound = [card for card in cards if ways[card] != anywhere]
    # Alike cards are dealt together, the hardest to place first, which keeps the graph narrow.
    bound.sort(key=lambda card: (len(ways[card]), ways[card]))
    first = tuple(map(len, groups.values())), tuple(need.fewest for need in needs)
    # The nodes that there could be. Far fewer are reached, but not this many times fewer.
    could_be = prod(n + 1 for n in (*sorted(first[0])[:-1], *first[1]))
    if needs and len(bound) > 16 and could_be * len(bound) > 6 * MOST_NODES:
        raise _TooLarge
    layers: list[dict[_Node, list[tuple[int, _Node]]]] = [{first: []}]
    size, to_come = 0, mask_of(bound)
    for card in bound:
        to_come &= ~(1 << card)
        most = [(need.mask & to_come).bit_count() for need in needs]
        layers.append({})
        for (room, lacking), edges in layers[-2].items():
            for group, helped in ways[card]:
                if not room[group]:
                    continue
                less = (*room[:group], room[group] - 1, *room[group + 1 :])
                for left in _lacking_after(lacking, helped, needs) if helped else [lacking]:
                    if not needs or all(map(int.__le__, left, most)):
                        edges.append((group, (less, left)))
                        layers[-1][less, left] = []
        size += len(layers[-1])
        if size > MOST_NODES:
            raise _TooLarge
    nodes = _weighed(layers)
    if nodes is None:
        return None
    return Graph(tuple(map(tuple, groups.values())), tuple(bound), tuple(free), nodes)


def _alike(cards: int, masks: set[int]) -> list[int]:
    """Splits the cards into those that are in just the same masks."""
    parts = [cards]
    for mask in masks:
        parts = [piece for part in parts for piece in (part & mask, part & ~mask) if piece]
    return parts


def _lacking_after(
    lacking: tuple[int, ...], helped: list[int], needs: Sequence[Need]
) -> list[tuple[int, ...]]:
    """Each way to count a card. It may not be one that was mixed in, for the narrowest masks."""
    left = list(lacking)
    for n in helped:
        left[n] -= left[n] > 0
    found = [tuple(left)]
    for n in helped:
        if needs[n].were_mixed_in and left[n] != lacking[n]:
            left[n] = lacking[n]
            found.append(tuple(left))
    return found


def _weighed(
    layers: list[dict[_Node, list[tuple[int, _Node]]]],
) -> tuple[tuple[tuple[int, int, int], ...], ...] | None:
    """Numbers the nodes, and gives each edge its share of the deals that can follow."""
    numbers = {node: n for n, node in enumerate(node for layer in layers for node in layer)}
    deals = {node: int(not any(node[1])) for node in layers[-1]}
    nodes: list[tuple[tuple[int, int, int], ...]] = [()] * len(numbers)
    for layer in reversed(layers[:-1]):
        for node, edges in layer.items():
            total, sums = 0, []
            for group, after in edges:
                if deals[after]:
                    total += node[0][group] * deals[after]
                    sums.append((total, group, numbers[after]))
            deals[node] = total
            nodes[numbers[node]] = tuple(((part << 32) // total, *edge) for part, *edge in sums)  # type: ignore[misc]
    return tuple(nodes) if deals[next(iter(layers[0]))] else None


def _any_deal(cards: list[int], masks: Sequence[int]) -> list[int] | None:
    """Places each card in turn, shifting the fewest others along to make room for it."""
    dealt = [-1] * len(masks)
    for card in cards:
        # For each place reached: the card that would move there, and the place that it would leave.
        reached: dict[int, tuple[int, int]] = {}
        waiting, unreached = [(card, -1)], list(range(len(masks)))
        for mover, home in waiting:
            fitting = [place for place in unreached if masks[place] >> mover & 1]
            reached.update(dict.fromkeys(fitting, (mover, home)))
            place = next((place for place in fitting if dealt[place] < 0), -1)
            if place >= 0:
                break
            unreached = [place for place in unreached if place not in reached]
            waiting += [(dealt[place], place) for place in fitting]
        else:
            return None
        while place >= 0:
            dealt[place], place = reached[place]
    return dealt
