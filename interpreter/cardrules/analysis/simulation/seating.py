"""A game with its players: who sits where, who is on whose side, and what can be counted."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import cycle, islice, permutations
from typing import Any, NamedTuple

from cardrules.api.match import Game, rulebook_of
from cardrules.api.rulebook import Rulebook
from cardrules.base.bundled import RULE_SUFFIXES
from cardrules.bots.card_columns import nodes_under
from cardrules.bots.kinds import WORK
from cardrules.check.cooperation import is_cooperative
from cardrules.check.decks import is_standard
from cardrules.compiler.compiled import Compiled
from cardrules.decks.changes import CardChange
from cardrules.ir.program import Field, deck_option
from cardrules.ir.types import NUMBER

# Each pairing of decks is compiled and studied by itself.
MOST_PAIRINGS = 30

# For each seat, a name and a kind of bot. One name is one player.
Seating = tuple[tuple[str, str], ...]


class PlainPick(NamedTuple):
    """Such as the `category` of `call(category from categories)`, which is argument 0."""

    place: int
    name: str
    kind: str


@dataclass(frozen=True)
class Table:
    loaded: Game
    # As they sit in the first game.
    players: Seating
    max_moves: int
    # Whether some games are played again with `random` in a bot's place, to test the bot.
    tests_bots: bool = False
    # What differs from the game as it was loaded.
    changes: tuple[CardChange, ...] = ()
    options: tuple[tuple[str, object], ...] = ()
    # Where each seat brings a deck: whether the deals go through every pairing of the decks.
    turns_decks: bool = False

    def __reduce__(self) -> tuple[object, ...]:
        # Leaves the cached properties behind.
        return Table, tuple(getattr(self, each.name) for each in fields(self))

    @cached_property
    def game(self) -> Game:
        if not (self.changes or self.options):
            return self.loaded
        rules = rulebook_of(self.loaded)
        options = {**rules.options, **dict(self.options)}
        return Game(
            Rulebook(rules.program, rules.files, options, rules.deck_file, changes=self.changes)
        )

    @cached_property
    def pairings(self) -> list[Table]:
        """This table with each way of giving different decks to the seats, or else just itself."""
        names = self.code.program.deck_lists
        if not self.turns_decks or len(names) < 2:
            return [self]
        seats = list(map(deck_option, range(len(self.players))))
        ways = (zip(seats, cycle(way)) for way in permutations(names, min(len(names), len(seats))))
        return [
            replace(self, options=(*self.options, *way), turns_decks=False)
            for way in islice(ways, MOST_PAIRINGS)
        ]

    def pairing(self, number: int) -> Table:
        return self.pairings[number // self.games_per_deal % len(self.pairings)]

    @cached_property
    def decks(self) -> tuple[str, ...]:
        """By seat, if each brings one."""
        seats = range(len(self.players) if self.code.program.deck_lists else 0)
        return tuple(str(self.game.options[deck_option(seat)]) for seat in seats)

    @cached_property
    def cost_field(self) -> str:
        """The column of costs. If none is marked, it is the one number that guards read."""
        fields = self.code.program.deck.fields
        marked = [name for name, each in fields.items() if "cost" in (each.role, name)]
        tests = (guard.test for action in self.code.moves for guard in action.guards)
        read = {x.name for x in nodes_under(tests) if isinstance(x, Field) and x.type == NUMBER}
        guarded = [] if len(read) > 1 or self._is_standard else [*read & fields.keys()]
        return [*marked, *guarded, ""][0]

    @property
    def _is_standard(self) -> bool:
        return is_standard(rulebook_of(self.game).program.rules)

    @cached_property
    def costs(self) -> dict[str, int | float]:
        """By id, if the deck has a column of costs."""
        deck, field = self.code.program.deck, self.cost_field
        costs = {card.id: card.values.get(field) for card in deck.cards}
        costs |= {
            card.id: change.value
            for change in self.changes
            for card in deck.cards
            if change[:2] == (card.names[""], field)
        }
        return {id: cost for id, cost in costs.items() if isinstance(cost, int | float)}

    @cached_property
    def weighs_cards(self) -> bool:
        """Whether to measure what each card is worth. Nobody changes the ace of spades."""
        are_bots = all(kind in WORK for _, kind in self.players)
        return self.tests_bots and are_bots and not self._is_standard

    @cached_property
    def code(self) -> Compiled:
        return rulebook_of(self.game).code(len(self.players))

    @property
    def title(self) -> str:
        return self.code.program.title

    @cached_property
    def games_per_deal(self) -> int:
        """A deal is played again, with everyone one seat on, until the seating repeats."""
        turns = range(1, len(self.players) + 1)
        return next(turn for turn in turns if self._turned(turn) == self.players)

    def _turned(self, turn: int) -> Seating:
        return self.players[-turn:] + self.players[:-turn]

    def seated(self, number: int) -> Seating:
        return self._turned(number % self.games_per_deal)

    @cached_property
    def sides(self) -> list[int]:
        """Each seat's team. Where the rules can only let all win or all lose, there is one."""
        return [0] * len(self.players) if is_cooperative(self.code.program) else self.code.team_of

    @cached_property
    def rivals(self) -> list[list[int]]:
        return [
            [seat for seat, other in enumerate(self.sides) if other != side] for side in self.sides
        ]

    @cached_property
    def endings(self) -> list[str]:
        routines = self.code.program.routines
        return list(dict.fromkeys(each.name for each in routines if each.kind == "ending"))

    @cached_property
    def actions(self) -> list[str]:
        """Those that some `choose` offers."""
        decisions = self.code.decisions.values()
        offered = {action.name for decision in decisions for action in decision.actions}
        return [name for name in self.code.program.actions if name in offered]

    @cached_property
    def card_arguments(self) -> dict[str, list[int]]:
        """For each action that takes cards, their places among a move's arguments."""
        actions = self.code.program.actions
        places = {
            name: [
                place
                for place, pick in enumerate(actions[name].picks)
                if pick.kind in ("card", "cards")
            ]
            for name in self.actions
        }
        return {name: found for name, found in places.items() if found}

    @cached_property
    def plain_picks(self) -> dict[str, list[PlainPick]]:
        """For each action, what it asks for besides cards."""
        actions = self.code.program.actions
        return {
            name: [
                PlainPick(place, pick.variable.name, pick.kind)
                for place, pick in enumerate(actions[name].picks)
                if pick.kind not in ("card", "cards")
            ]
            for name in self.actions
        }

    def written(self, action: str, name: str, value: Any) -> str:
        """A pick's value as a person would name it."""
        kind = next(pick.kind for pick in self.plain_picks[action] if pick.name == name)
        if kind in ("player", "team"):
            return f"{'seat' if kind == 'player' else kind} {value + 1}"
        return ("yes" if value else "no") if kind == "truth" else str(value)

    @cached_property
    def cards(self) -> dict[str, str]:
        """Each card's name, by its id. The first of a card's copies stands for them all."""
        names = {
            card.id: card.names[""]
            for card in (*self.code.program.deck.cards, *self.code.deck.cards)
        }
        return {id: names[id] for each in self.pairings for id in each.first_copy.values()}

    @cached_property
    def first_copy(self) -> dict[str, str]:
        """By id. Cards added by `copies` and `jokers` stand alone: programs look up their rows."""
        ids, own = self.code.card_ids, {card.id for card in self.code.program.deck.cards}
        if self.decks:
            # The ids of copies depend on which decks are brought.
            rows = {card.names[""]: card.id for card in reversed(self.code.program.deck.cards)}
            return {card.id: rows.get(card.names[""], card.id) for card in self.code.deck.cards}
        firsts = zip(ids, self.code.alike, strict=True)
        return {id: ids[first] if id in own else id for id, first in firsts}

    @property
    def deck_name(self) -> str | None:
        """The deck's file, without its folder. None if the cards come from no file."""
        rulebook = rulebook_of(self.game)
        names = [
            source.name for source in [rulebook.deck_file, *rulebook.files.sources[1:]] if source
        ]
        decks = (name for name in names if not name.lower().endswith(RULE_SUFFIXES))
        return next(map(os.path.basename, decks), None)

    @property
    def has_aim(self) -> bool:
        return self.code.program.aim is not None

    @cached_property
    def owned_zones(self) -> list[tuple[int, int]]:
        """Each zone that has an owner, with its seat. A team's number is its first seat."""
        places = enumerate(self.code.zones.places)
        return [(zone, place.owner) for zone, place in places if place.owner is not None]
