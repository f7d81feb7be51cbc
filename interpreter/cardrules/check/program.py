"""The checked program. Every name is resolved, every value has a type, and sugar is gone.

It is the same for any options, number of players and cards: those are filled in by lowering.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cardrules.cards.deck import Deck
from cardrules.check.merging import Rules
from cardrules.check.types import ANY, NOTHING, Type
from cardrules.problems import Span
from cardrules.syntax import nodes
from cardrules.tree import Placed, walk

OptionValue = int | float | bool | str | None


@dataclass(eq=False, repr=False)
class Variable:
    """A `let`, a parameter, a loop's item, `me` or `it`. One that the checker made has no name."""

    name: str
    type: Type
    span: Span
    first_use: Span | None = None

    def __repr__(self) -> str:
        return self.name or "_"


class Value(Placed):
    type: Type


class Constant(Value):  # A number, a word, a category, a text, yes, no or nothing.
    value: OptionValue


class NamedCards(Value):  # "AS", or as a list "AS 2S"
    ids: tuple[str, ...]


class Option(Value):
    name: str


class Local(Value):
    variable: Variable


class Place(Value):
    """One zone or track. `owner` is a player or a team, as the part was declared."""

    name: str
    owner: Value | None
    index: Value | None


class Zone(Place): ...


class Track(Place): ...


class Field(Value):  # A column of the deck, or a `card` define that play cannot change.
    card: Value
    name: str


class Score(Value):  # card[category]. `signed` turns it over where lower wins.
    card: Value
    category: Value
    signed: bool


class Operation(Value):  # An operator, or a built-in value or function.
    name: str
    operands: tuple[Value, ...]


class Conditional(Value):
    test: Value
    then: Value
    otherwise: Value


class Each(Value):  # `value` for each item that passes `test`; with no value, the item itself.
    variable: Variable
    items: Value
    value: Value | None
    test: Value | None


class Key(Placed):
    # A `better` key is a word, ranked by its `beats`. `first` and `last` have no value.
    direction: Literal["higher", "lower", "better", "first", "last"]
    value: Value | None


class Ranked(Value):
    verb: Literal["best", "sort", "reason"]
    variable: Variable
    items: Value
    keys: tuple[Key, ...]


class Use(Value):  # A define with its arguments, `me` first if it needs one.
    routine: Routine
    arguments: tuple[Value, ...]


class Can(Value):
    actions: tuple[Routine, ...]
    player: Value


class Text(Placed):
    template: nodes.Template
    # One for each hole of the template.
    values: tuple[Value, ...]


class Statement(Placed): ...


Block = tuple[Statement, ...]


class Move(Statement):  # `cards` is a card or a list. `zone` has a zone's type.
    cards: Value
    zone: Value
    under: bool


class Deal(Statement):  # `zones` is a list of zones, in the order dealt to. No count means all.
    count: Value | None
    source: Value
    zones: Value
    name: str


class Shuffle(Statement):  # A zone, or a track or variable that holds a list.
    target: Value


class Show(Statement):  # `to` is a list of players, or everybody.
    cards: Value
    to: Value | None


class Say(Statement):
    text: Text


class Let(Statement):  # The variable lives to the end of the block.
    variable: Variable
    value: Value


class Assign(Statement):
    target: Local | Track
    verb: Literal["set", "add", "subtract"]
    value: Value


class Do(Statement):  # A phase or an ending. `into` is a new variable for what it gives.
    routine: Routine
    arguments: tuple[Value, ...]
    into: Variable | None


class Give(Statement):
    value: Value | None


class Choose(Statement):
    actions: tuple[Routine, ...]
    player: Value


class If(Statement):
    test: Value
    then: Block
    otherwise: Block


class Loop(Statement):  # `until` is tested before each turn.
    until: Value | None
    body: Block


class For(Statement):
    variable: Variable
    items: Value
    body: Block


class Among(Statement):
    players: Value
    body: Block


class Together(Statement):  # The body is run for each of `players` as `variable`.
    variable: Variable
    body: Block


class End(Statement):  # `winners` is a list of players.
    name: str
    winners: Value


class Pick(NamedTuple):
    variable: Variable
    items: Value


class Guard(NamedTuple):
    test: Value
    reason: Text


@dataclass(eq=False, repr=False)
class Routine:
    """A define, phase, action or ending, with its `before` and `after` lines merged in.

    A part with parameters is checked once for each mix of types, and each gives a routine.
    """

    name: str
    kind: Literal["define", "phase", "action", "ending"]
    span: Span
    # `me` comes first, if the routine has a use for it. An action always has.
    parameters: list[Variable] = field(default_factory=list)
    me: Variable | None = None
    result: Type = NOTHING
    value: Value | None = None
    body: Block = ()
    picks: list[Pick] = field(default_factory=list)
    guards: list[Guard] = field(default_factory=list)
    # What it leans on: "table" (zones and tracks), "players", "deck", and "decision".
    needs: set[str] = field(default_factory=set)
    depth: int = 0

    def __repr__(self) -> str:
        return self.name


@dataclass(eq=False)
class Slot:
    """A declared zone or track."""

    part: nodes.Zone | nodes.Track
    type: Type = ANY
    row: Value | None = None
    # A track's starting value, and the order of a zone that is sorted by keys.
    start: Value | None = None
    order: Ranked | None = None


class Status(NamedTuple):
    name: str
    me: Variable
    test: Value | None
    text: Text


class Wording(NamedTuple):
    """The texts of one language."""

    labels: dict[str, str]
    about: dict[str, Text]
    translations: dict[str, nodes.Template]


class Given(Statement):
    target: Value
    value: Value


class Expect(Statement):
    test: Value


class Example(NamedTuple):
    written: nodes.Example
    steps: list[Given | Expect | Do | nodes.Moves | nodes.Refused]


class Mention(NamedTuple):
    """A name where it is used, for editors and for finding unused parts."""

    span: Span
    meaning: nodes.Part | Variable
    type: Type | None


@dataclass(eq=False)
class Program:
    rules: Rules
    # As it was read: before `where`, copies and jokers.
    deck: Deck
    players: range = range(2, 3)
    deck_test: Each | None = None
    copies: Value | None = None
    jokers: Value | None = None
    teams: Value | None = None
    options: dict[str, nodes.Option] = field(default_factory=dict)
    requires: list[Guard] = field(default_factory=list)
    words: dict[str, nodes.Words] = field(default_factory=dict)
    # `card` defines that play cannot change.
    columns: dict[str, Routine] = field(default_factory=dict)
    melds: dict[str, nodes.Meld] = field(default_factory=dict)
    zones: dict[str, Slot] = field(default_factory=dict)
    tracks: dict[str, Slot] = field(default_factory=dict)
    actions: dict[str, Routine] = field(default_factory=dict)
    # Everything that was checked, each after the routines that it uses.
    routines: list[Routine] = field(default_factory=list)
    play: Routine | None = None
    # Defines whose one parameter is the player.
    aim: Routine | None = None
    scores: Routine | None = None
    statuses: list[Status] = field(default_factory=list)
    # By language code; "" holds the descriptions written beside options.
    wordings: dict[str, Wording] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    # The parts that playing the game can come to.
    reached: set[str] = field(default_factory=set)


def may_decide(statement: Statement) -> bool:
    """Whether play can stop inside this statement, to ask somebody."""
    return any(
        isinstance(node, Choose | Together)
        or (isinstance(node, Do) and "decision" in node.routine.needs)
        for node in walk(statement)
    )
