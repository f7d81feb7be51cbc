"""Finds, in a game's own rules, what a policy should look at.

In a trick game, `play` moves a card to `my.table`, and a ranking of the players reads that zone
and the tracks `trump` and `led`. So those tracks are the context, and running the ranking's keys on
each card gives its strength in each context. `bid` keeps its pick in `my.contract`, so that track
is compared with the player's other counts. Nothing here knows what any of those names mean.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from cardrules.base.limits import STEPS
from cardrules.base.tree import Placed, walk
from cardrules.bots.policy import LEVELS, CardTable, Feature
from cardrules.compiler.compiled import Compiled
from cardrules.compiler.queries import function_of
from cardrules.engine.state import Origin, State
from cardrules.ir import program as p
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.layout import ALL, NONE

# Contexts times cards that are worth tabulating.
MOST_ENTRIES = 4_000
MOST_FIELDS, MOST_WORDS, MOST_TABLE_FEATURES = 6, 16, 4
# A card's kind is which of two yes-or-no keys it passes, and one of this many grades of worth.
GRADES = 3
KINDS = 4 * GRADES
MEASURES = 5

Context = Mapping[str, Any]


def nodes_under(roots: Iterable[Placed | None]) -> Iterator[Placed]:
    """These nodes and all below them, and those of each define and phase that they use."""
    waiting, seen = [root for root in roots if root], set()
    while waiting:
        for node in walk(waiting.pop(0)):
            yield node
            if isinstance(node, p.Use | p.Do) and node.routine not in seen:
                seen.add(node.routine)
                waiting += node.routine.trees()


def has_bets(code: Compiled) -> bool:
    """Whether some action picks `any` amount."""
    return any(pick.is_amount for action in code.moves for pick in action.picks)


def levels(values: list[Any]) -> list[int]:
    """Each value's place in the order of those that occur, spread from -LEVELS to LEVELS."""
    places = {value: place for place, value in enumerate(sorted(set(values)))}
    top = len(places) - 1
    return [round(LEVELS * (2 * places[value] / top - 1)) if top else 0 for value in values]


class Features:
    def __init__(self, code: Compiled) -> None:
        self.code, self.program = code, code.program
        self.actions = list(code.moves)
        routines = filter(None, [*self.actions, code.program.play, code.program.aim])
        self.nodes = list(nodes_under(tree for routine in routines for tree in routine.trees()))
        self.ranking, self.pile = self._find_ranking()
        self._tables: dict[tuple[Any, ...], CardTable] = {}

    def _find_ranking(self) -> tuple[p.Ranked | None, str]:
        """The first ranking of players that looks at the top card of a zone that each has."""
        for node in self.nodes:
            if isinstance(node, p.Ranked) and node.variable.type.kind == "player":
                for below in nodes_under(node.keys):
                    match below:
                        case p.Operation(name="top", operands=(p.Zone(index=None) as zone,)):
                            if self.program.zones[zone.name].owner == "player":
                                return node, zone.name
        return None, ""

    def _fields(self, kind: str) -> dict[str, list[Any]]:
        """The cards' fields of one kind that the rules read, the most read first."""
        read = Counter(
            node.name for node in self.nodes if isinstance(node, p.Field) and node.type.kind == kind
        )
        columns = {name: self.code.column(name) for name, _ in read.most_common(MOST_FIELDS)}
        return {name: column for name, column in columns.items() if len(set(column)) > 1}

    @cached_property
    def numbers(self) -> list[list[int]]:
        """Each field of numbers as levels, the one with most values first."""
        columns = [[value or 0 for value in each] for each in self._fields("number").values()]
        return sorted(map(levels, columns), key=lambda column: -len(set(column)))

    @cached_property
    def traits(self) -> list[dict[int, float]]:
        """What a card's own score is made of: each number, and each word that it may have."""
        traits = [{card: level / 4 for card, level in enumerate(each)} for each in self.numbers]
        for column in self._fields("word").values():
            words = list(dict.fromkeys(column))
            for word in words if len(words) <= MOST_WORDS else ():
                traits.append({card: 1 for card, has in enumerate(column) if has == word})
        return traits

    @cached_property
    def context_words(self) -> dict[str, list[Any]]:
        """The table's tracks that the ranking reads, each with the words that it can hold.

        With no ranking, it is the track of the category that cards are scored in, if there is one.
        """
        scored = [node.category for node in self.nodes if isinstance(node, p.Score)]
        found: dict[str, list[Any]] = {}
        for node in nodes_under(self.ranking.keys if self.ranking else scored):
            if isinstance(node, p.Track) and self._is_common(node.name):
                words = [None, *self._words(node.type)]
                entries = prod(map(len, [*found.values(), words])) * self.code.deck_size
                if len(words) > 1 and entries <= MOST_ENTRIES:
                    found.setdefault(node.name, words)
        return found

    def _is_common(self, track: str) -> bool:
        slot = self.program.tracks[track]
        return slot.owner == "table" and slot.row is None and slot.visibility.is_public

    def _words(self, type: Any) -> list[Any]:
        deck = self.code.deck
        if type.kind == "category":
            return list(deck.categories)
        if type.kind == "word" and type.name in deck.fields:
            return list(filter(None, dict.fromkeys(self.code.column(type.name))))
        return []

    def context_for(self, actions: Iterable[p.Routine]) -> tuple[list[Feature], list[Context]]:
        """The table features that give the context at a decision, and the context for each reading.

        Where an action would set a track from a turned-up card, that card stands in for the track.
        """
        table_features = {}
        for name, words in self.context_words.items():
            numbers = {word: number for number, word in enumerate(words)}
            table_features[name] = Feature(
                "track", len(words), self.code.tracks.start[name], numbers
            )
            for _, value in self._assignments(actions, name):
                match value:
                    case p.Field(card=p.Operation(name="top", operands=(p.Zone() as zone,))):
                        place = self.code.zones.start[zone.name]
                        if not zone.owner and not zone.index and self.code.sight(0)[place] != NONE:
                            column = enumerate(self.code.column(value.name))
                            by_card = {card: numbers.get(word, 0) for card, word in column}
                            table_features[name] = Feature("top", len(words), place, by_card)
        choices = product(*self.context_words.values())
        return list(table_features.values()), [
            dict(zip(table_features, each, strict=True)) for each in choices
        ]

    def track_named_by(self, action: p.Routine) -> str | None:
        """The track of the context that the action sets to its pick, as in naming a suit."""
        return next((name for name in self.context_words if self._keeps_pick(action, name)), None)

    def _keeps_pick(self, action: p.Routine, track: str) -> bool:
        picked = [pick.variable for pick in action.picks[-1:]]
        values = [value for _, value in self._assignments([action], track)]
        return any(isinstance(value, p.Local) and value.variable in picked for value in values)

    @staticmethod
    def _assignments(actions: Iterable[p.Routine], track: str) -> Iterator[tuple[str, p.Value]]:
        for action in actions:
            for node in walk(*action.body):
                match node:
                    case p.Assign(target=p.Track(name=name)) if name == track:
                        yield action.name, node.value

    def card_table(self, context: Context) -> CardTable:
        key = tuple(context.values())
        if key not in self._tables:
            self._tables[key] = self._card_table(context)
        return self._tables[key]

    def _card_table(self, context: Context) -> CardTable:
        cards, numbers = range(self.code.deck_size), self.numbers
        keys = self._keys(context) or [(numbers[0][card] if numbers else 0,) for card in cards]
        marks = [[each for each in key if isinstance(each, bool)][:2] for key in keys]
        groups = [sum(2**place * mark for place, mark in enumerate(each)) for each in marks]
        level = [0] * len(cards)
        for group in set(groups):
            members = [card for card in cards if groups[card] == group]
            for card, own in zip(members, levels([keys[card] for card in members]), strict=True):
                level[card] = own
        # A field with few values, such as penalty points, sorts the cards into grades.
        few = next((each for each in numbers if len(set(each)) <= GRADES), [0] * len(cards))
        grades = sorted(set(few))
        order = {key: place for place, key in enumerate(sorted(set(keys)))}
        marked, high = [group % 2 for group in groups], [max(0, own - 2) ** 2 for own in level]
        measures = [
            [4] * len(cards),
            [4 * mark for mark in marked],
            [mark * own for mark, own in zip(marked, level, strict=True)],
            [(1 - mark) * own for mark, own in zip(marked, level, strict=True)],
            [(1 - mark) * own for mark, own in zip(marked, high, strict=True)],
        ]
        kind = [4 * (GRADES * groups[card] + grades.index(few[card])) for card in cards]
        return CardTable(kind, level, [order[key] for key in keys], measures)

    def _keys(self, context: Context) -> list[tuple[Any, ...]] | None:
        """The ranking's keys for each card, as the first seat's play, if they can be had."""
        code, ranking = self.code, self.ranking
        if ranking is None:
            scores = code.scores_by_category(True).get(next(iter(context.values()), ""))
            return [(score or 0,) for score in scores] if scores else None
        state = State(code, Origin(0))
        for name, word in context.items():
            state.values[code.tracks.start[name]] = word
        keys = [
            (function_of(code, key.value, ranking.variable), key.direction == "higher")
            for key in ranking.keys
            if key.value
            and key.value.type.kind in ("number", "truth")
            and not self._reads_locals(key.value)
        ]
        found = []
        for card in range(code.deck_size):
            state.zones[code.zones.start[self.pile]], state.fuel = [card], STEPS
            try:
                values = [(key(state, state.zones, state.values, 0), up) for key, up in keys]
                found.append(
                    tuple(0 if value is None else value if up else -value for value, up in values)
                )
            except CAUGHT:
                return None
        return found

    def _reads_locals(self, value: p.Value) -> bool:
        assert self.ranking is not None
        own = self.ranking.variable
        return any(isinstance(node, p.Local) and node.variable != own for node in walk(value))

    @cached_property
    def secret_actions(self) -> set[p.Routine]:
        """Those chosen inside `together`, where nobody may see what the others have just done."""
        blocks = [node for node in self.nodes if isinstance(node, p.Together)]
        choices = [node for node in nodes_under(blocks) if isinstance(node, p.Choose)]
        return {action for choice in choices for action in choice.actions}

    def pile_for(self, seat: int) -> tuple[tuple[int, int], ...]:
        code, sight = self.code, self.code.sight(seat)
        return tuple(
            (zone, 2 if code.team_of[place.owner or 0] == code.team_of[seat] else 1)
            for zone, place in enumerate(code.zones.places)
            if place.name == self.pile and place.owner != seat and sight[zone] != NONE
        )

    def hand_of(self, seat: int) -> tuple[tuple[int, int], ...]:
        """The seat's own zones that it sees and the next seat does not."""
        code = self.code
        mine, theirs = code.sight(seat), code.sight((seat + 1) % code.players)
        return tuple(
            (zone, code.deck_size if mine[zone] == ALL else 1)
            for zone, place in enumerate(code.zones.places)
            if place.owner == seat and place.slot.owner == "player"
            if mine[zone] > theirs[zone]
        )

    @cached_property
    def promises(self) -> dict[str, str]:
        """For each action such as a bid, the player's own track that keeps the number picked."""
        return {
            action.name: name
            for name in self._own_numbers
            for action in self.actions
            if self.tally and len(action.picks) == 1 and self._keeps_pick(action, name)
        }

    @cached_property
    def tally(self) -> str | None:
        """A player's track that is only ever reset or raised by 1: what a promise is about."""
        for name in self._own_numbers:
            changes = [
                (node.verb, node.value.value if isinstance(node.value, p.Constant) else None)
                for node in self.nodes
                if isinstance(node, p.Assign) and getattr(node.target, "name", None) == name
            ]
            if ("add", 1) in changes and set(changes) <= {("add", 1), ("set", 0), ("set", None)}:
                return name
        return None

    @cached_property
    def _own_numbers(self) -> list[str]:
        return [
            name
            for name, slot in self.program.tracks.items()
            if slot.row is None and slot.owner == "player" and slot.type.kind == "number"
            if slot.visibility.is_public
        ]

    def table_features_for(self, seat: int) -> list[Feature]:
        """How the promises stand, and whose side took a part such as the declarer's."""
        code, start, table_features = self.code, self.code.tracks.start, []
        team = [other for other in code.everyone if code.team_of[other] == code.team_of[seat]]
        allies = [other for other in team if other != seat]
        for name in dict.fromkeys(self.promises.values()):
            table_features.append(
                Feature("compare", 4, start[name] + seat, {}, start[self.tally or ""] + seat)
            )
            if len(set(code.team_of)) < code.players:
                table_features += [
                    Feature("compare", 4, start[name] + who) for who in (seat, (allies or team)[0])
                ]
        whose = {other: 1 + (other in allies) + 2 * (other == seat) for other in code.everyone}
        for name, slot in self.program.tracks.items():
            is_part = slot.type.kind == "player" and any(self._assignments(self.actions, name))
            if is_part and self._is_common(name):
                table_features.append(Feature("track", 4, start[name], whose))
        return table_features[:MOST_TABLE_FEATURES]

    def faces(self) -> list[int]:
        """For each card, the first that the rules cannot tell from it."""
        cards = range(self.code.deck_size)
        if self.program.melds or any(isinstance(n, p.NamedCards | p.Score) for n in self.nodes):
            return list(cards)
        read = {node.name for node in self.nodes if isinstance(node, p.Field)}
        columns = [self.code.column(name) for name in sorted(read)]
        firsts: dict[tuple[Any, ...], int] = {}
        return [firsts.setdefault(tuple(each[card] for each in columns), card) for card in cards]

    def has_other_secrets(self) -> bool:
        """Whether anything but the order of the cards is left to chance, or kept from a player."""
        return any(not slot.visibility.is_public for slot in self.program.tracks.values()) or any(
            isinstance(node, p.Roll | p.PointOut)
            or (isinstance(node, p.Shuffle) and not node.target.type.is_zone)
            for node in self.nodes
        )
