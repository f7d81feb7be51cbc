"""The checked program. Every name is resolved, every value has a type, and sugar is gone.

It holds no syntax, and is the same for any options, players and cards: lowering fills those in.
`Value` and `Statement` are closed unions, so mypy names each pass that misses a new kind.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from cardrules.base.decimals import exact
from cardrules.base.problems import Problem, Span
from cardrules.base.tree import Placed, walk
from cardrules.decks.deck import Deck
from cardrules.ir.types import ANY, NOTHING, Type

OptionValue = int | float | bool | str | None
Owner = Literal["table", "player", "team"]
# Derived columns: who brought a card, whether it is a spare, and of which card. The spares' zone.
OWNER, CREATED, COPY_OF, SPARES = "card.owner", "card.created", "card.copy of", "cards.spares"


@dataclass(eq=False, repr=False)
class Variable:
    """A `let`, a parameter, a loop's item, `me` or `it`. One that the checker made has no name."""

    name: str
    type: Type
    span: Span
    first_use: Span | None = None

    def __repr__(self) -> str:
        return self.name or "_"


class Typed(Placed):
    type: Type


class Constant(Typed):  # A number, a word, a category, a text, yes, no or nothing.
    value: int | Fraction | bool | str | None


class NamedCards(Typed):  # "AS", or as a list "AS 2S"
    ids: tuple[str, ...]
    # Whether the list has every alike copy of them too.
    with_copies: bool


class Option(Typed):
    name: str


class Local(Typed):
    variable: Variable


class Place(Typed):
    """One zone or track. `owner` is a player or a team, as the part was declared."""

    name: str
    owner: Value | None
    index: Value | None


class Zone(Place): ...


class Track(Place): ...


class Field(Typed):  # A column of the deck, or a `card` define that play cannot change.
    card: Value
    name: str


class Score(Typed):  # card[category]. `signed` turns it over where lower wins.
    card: Value
    category: Value
    signed: bool


class Operation(Typed):  # One of `operations.OPERATIONS`.
    name: str
    operands: tuple[Value, ...]


class Conditional(Typed):
    test: Value
    then: Value
    otherwise: Value


class Each(Typed):  # `value` for each item that passes `test`; with no value, the item itself.
    variable: Variable
    items: Value
    value: Value | None
    test: Value | None


class Key(Placed):
    # A `better` key is a word, ranked by its `beats`. `first` and `last` have no value.
    direction: Literal["higher", "lower", "better", "first", "last"]
    value: Value | None


class Ranked(Typed):
    verb: Literal["best", "sort", "reason"]
    variable: Variable
    items: Value
    keys: tuple[Key, ...]


class Use(Typed):  # A define with its arguments, `me` first if it needs one.
    routine: Routine
    arguments: tuple[Value, ...]


class Can(Typed):
    actions: tuple[Routine, ...]
    player: Value


Value = (
    Constant
    | NamedCards
    | Option
    | Local
    | Zone
    | Track
    | Field
    | Score
    | Operation
    | Conditional
    | Each
    | Ranked
    | Use
    | Can
)


class Hole(NamedTuple):
    """A gap in a text, for its value of this number. `forms` are plural forms, by count."""

    number: int
    forms: tuple[tuple[int | None, str], ...]


Wording = tuple[str | Hole, ...]


class Text(Placed):
    # As it was written, by which its translations are found.
    original: str
    wording: Wording
    values: tuple[Value, ...]


class Move(Placed):  # `cards` is a card or a list. `zone` has a zone's type.
    cards: Value
    zone: Value
    under: bool


class Deal(Placed):  # `zones` is a list of zones, in the order dealt to. No count means all.
    count: Value | None
    source: Value
    zones: Value
    name: str


class Swap(Placed):  # Two cards change places, or two zones their cards.
    one: Value
    other: Value


class Shuffle(Placed):  # A zone, or a track or variable that holds a list.
    target: Value


class Roll(Placed):  # The new variable is one of the items, by chance.
    variable: Variable
    items: Value
    # If so, the next line puts it in a secret track. Otherwise everybody sees it.
    is_secret: bool


class Show(Placed):  # `to` is a list of players, or everybody.
    cards: Value
    to: Value | None


class ShowTrack(Placed):  # Tells what a secret track holds now.
    track: Track
    to: Value | None


class PointOut(Placed):  # Tells which of the cards pass the test, as `variable`, and which do not.
    cards: Value
    variable: Variable
    test: Value
    to: Value | None


class Say(Placed):
    text: Text
    to: Value | None


class Let(Placed):  # The variable lives to the end of the block.
    variable: Variable
    value: Value


class Assign(Placed):
    target: Local | Track
    verb: Literal["set", "add", "subtract"]
    value: Value


class Do(Placed):  # A phase or an ending. `into` is a new variable for what it gives.
    routine: Routine
    arguments: tuple[Value, ...]
    into: Variable | None


class Give(Placed):
    value: Value | None


class Break(Placed): ...  # Leaves the innermost `Loop` or `For`.


class Choose(Placed):
    actions: tuple[Routine, ...]
    player: Value
    # A new variable for each of the first few actions, which have one pick and no lines. It holds
    # the pick, or nothing if another action was made, and lives to the end of the block.
    into: tuple[Variable, ...]
    # For tables. Everybody is asked for an answer, so `pass` may be the only move. In a race,
    # `player` only reports who was first: that is each action's first pick.
    manner: Literal["turn", "answer", "race"]


class If(Placed):
    test: Value
    then: Block
    otherwise: Block


class Loop(Placed):  # `until` is tested before each turn.
    until: Value | None
    body: Block


class For(Placed):
    variable: Variable
    items: Value
    body: Block


class Among(Placed):
    players: Value
    body: Block


class Together(Placed):  # The body is run for each of `players` as `variable`.
    variable: Variable
    body: Block


class End(Placed):  # `winners` is a list of players.
    name: str
    winners: Value


Statement = (
    Move
    | Deal
    | Swap
    | Shuffle
    | Roll
    | Show
    | ShowTrack
    | PointOut
    | Say
    | Let
    | Assign
    | Do
    | Give
    | Break
    | Choose
    | If
    | Loop
    | For
    | Among
    | Together
    | End
)
Block = tuple[Statement, ...]


class Pick(NamedTuple):
    """One of the items; or with a `size`, from so many to so many of them, as a list of cards."""

    variable: Variable
    items: Value
    size: tuple[Value, Value] | None = None
    # The items are a range that is typed rather than listed.
    is_amount: bool = False

    @property
    def is_open(self) -> bool:
        """Whether there may be too many ways to make it to list them all."""
        return self.is_amount or self.size is not None

    @property
    def ends(self) -> tuple[Value, ...]:
        """Of an open pick, the fewest and most cards, or the least and greatest amount."""
        return self.size or (self.items.operands if isinstance(self.items, Operation) else ())

    @property
    def kind(self) -> str:
        """What a move holds for it: "cards" for several, or else the kind of its type."""
        return "cards" if self.size else self.variable.type.kind


class Guard(NamedTuple):
    test: Value
    reason: Text


@dataclass(eq=False, repr=False)
class Routine:
    """A define, phase, action or ending, with its `before` and `after` lines merged in.

    A part is checked once for each mix of types that it is given, and for each depth of card
    effects at which it is used. Each gives a routine.
    """

    name: str
    kind: Literal["define", "phase", "action", "ending", "play"]
    span: Span
    # `me` comes first, if the routine has a use for it. An action always has.
    parameters: list[Variable] = field(default_factory=list)
    me: Variable | None = None
    result: Type = NOTHING
    value: Value | None = None
    body: Block = ()
    picks: list[Pick] = field(default_factory=list)
    guards: list[Guard] = field(default_factory=list)
    # So many of the last guards are `must have` lines: "TEST or none(what is left where TEST)".
    musts: int = 0
    # Rules of thumb: each favours the moves that pass its test.
    tips: list[Guard] = field(default_factory=list)
    # What it depends on: "table" (zones and tracks), "players", "teams", "deck" and "decision".
    needs: set[str] = field(default_factory=set)
    depth: int = 0
    # Card effects can be many, and can run at many points. So what reads the program reads such a
    # routine once for all its uses, knowing nothing of what came before or will come after.
    runs_anywhere: bool = False
    # An action that the checker made, such as that of `choose target from …`.
    is_internal: bool = False

    def __repr__(self) -> str:
        return self.name

    def trees(self) -> list[Placed]:
        """Every value, text and statement that it holds at its top level."""
        found: list[Placed] = [self.value] if self.value else []
        for pick in self.picks:
            found += [pick.items, *(pick.size or ())]
        for guard in (*self.guards, *self.tips):
            found += guard
        return [*found, *self.body]


# How much of a zone a seat can see.
NONE, TOP, ALL = range(3)


class Visibility(NamedTuple):
    """Who sees a zone or a track. `team` is the owner's team; `others` is all but the owner."""

    audience: Literal["all", "owner", "team", "others", "nobody"] = "all"
    top_only: bool = False

    @property
    def is_public(self) -> bool:
        return self.audience == "all" and not self.top_only

    def sight(self, is_owner: bool, is_teammate: bool) -> int:
        """NONE, TOP or ALL. Every member of a team owns its zones, and is their own teammate."""
        sees = {"all": True, "owner": is_owner, "team": is_teammate, "others": not is_owner}
        return NONE if not sees.get(self.audience) else TOP if self.top_only else ALL


@dataclass(eq=False)
class Slot:
    """A declared zone or track. `span` is that of its name."""

    name: str
    span: Span
    owner: Owner
    visibility: Visibility
    type: Type = ANY
    row: Value | None = None
    # Of a track: its starting value, and for a secret one, the list of all that it can hold.
    start: Value | None = None
    choices: Value | None = None
    # Of a zone. One that is sorted with no `order` is in the deck's order.
    is_sorted: bool = False
    order: Ranked | None = None
    grouped_by: str | None = None
    starts_full: bool = False
    shown_as: str | None = None
    # The checker made it, to keep something for card effects. No table draws it or tells of it.
    is_internal: bool = False


class Words(NamedTuple):
    """`one of [a, b]`, or if they are `ordered`, `a beats b`. A cycle ends with its first again."""

    words: tuple[str, ...]
    ordered: bool = False

    @property
    def distinct(self) -> list[str]:
        return list(dict.fromkeys(self.words))

    @property
    def is_cycle(self) -> bool:
        return len(self.distinct) < len(self.words)


class Setting(NamedTuple):
    """A declared option. `default` is as it was written: a number, or a word such as "off"."""

    name: str
    span: Span
    type: Type
    default: int | float | str
    low: int | float | None
    high: int | float | None
    words: tuple[str, ...]
    asked: bool


class Meld(NamedTuple):
    span: Span
    least: int
    most: int | None
    same: tuple[str, ...]
    consecutive: str | None
    wraps: bool
    # Pairs of a value and another that it can stand at.
    also: tuple[tuple[int, int], ...]
    # The most wild cards that it can hold, or None for any number.
    wilds: int | None


class Status(NamedTuple):
    """Something that is worked out for a player to see: a `status`, or a line of `table:`.

    A prompt and a button are named for their action. An "always show" and a highlight are named
    for their define or track, which is the text's one value.
    """

    name: str
    me: Variable
    test: Value | None
    text: Text
    kind: str = "status"


class Mark(NamedTuple):
    """A value of a card that play can change. Both routines are defines of a card."""

    name: str
    now: Routine
    usual: Routine
    # Whether it is a field, so that the usual value is printed on the card. If not, it is a track.
    is_printed: bool


class Role(NamedTuple):
    """A line of `table:` that gives some parts a role, such as "result", or denies it to them."""

    keyword: str
    names: tuple[str, ...]
    is_denied: bool


class Language(NamedTuple):
    """The texts of one language."""

    labels: dict[str, str]
    about: dict[str, Text]
    translations: dict[str, Wording]


class Given(Placed):
    target: Value
    value: Value


class Expect(Placed):
    test: Value


class Make(Placed):  # One of an example's `moves`.
    move: str


class Refused(Placed):
    move: str
    because: str | None
    because_span: Span


@dataclass(eq=False)
class Example:
    title: str
    span: Span
    players: int | None = None
    options: dict[str, OptionValue] = field(default_factory=dict)
    # Its own cards, which take the deck's place.
    deck: Deck | None = None
    stack: list[tuple[str, ...]] = field(default_factory=list)
    rolls: list[int | float | str] = field(default_factory=list)
    steps: list[Given | Expect | Do | Make | Refused] = field(default_factory=list)


@dataclass(eq=False)
class Program:
    title: str
    span: Span
    # As it was read: before `where`, copies and jokers.
    deck: Deck
    players: range = range(2, 3)
    deck_test: Each | None = None
    copies: Value | None = None
    jokers: Value | None = None
    # Decks that take its place, each if its test is the first to hold.
    other_decks: list[tuple[Value, Deck]] = field(default_factory=list)
    # If each player brings a deck, the derived columns that say how many of each card one has.
    deck_lists: tuple[str, ...] = ()
    # The ids of the cards that `create` makes, and how many of each are laid out for it.
    created: list[str] = field(default_factory=list)
    spares: Value | None = None
    marks: list[Mark] = field(default_factory=list)
    teams: Value | None = None
    options: dict[str, Setting] = field(default_factory=dict)
    requires: list[Guard] = field(default_factory=list)
    words: dict[str, Words] = field(default_factory=dict)
    # `card` defines that play cannot change, each after those that it reads.
    columns: dict[str, Routine] = field(default_factory=dict)
    melds: dict[str, Meld] = field(default_factory=dict)
    # The cards of the deck that melds take as wild, as a list.
    wild: Each | None = None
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
    # A later one overrules an earlier one. `facts/looks.py` lays them over the defaults.
    roles: list[Role] = field(default_factory=list)
    # By language code; "" holds the descriptions written beside options.
    wordings: dict[str, Language] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)
    # The parts that playing the game can come to.
    reached: set[str] = field(default_factory=set)
    # A number from the rules, an option or the deck, as play holds it.
    number: Callable[[Any], Any] = exact

    def change_decks(self, change: Callable[[Deck], Deck]) -> None:
        self.deck = change(self.deck)
        self.other_decks = [(test, change(deck)) for test, deck in self.other_decks]

    def explained(self, problem: Problem) -> Problem:
        """A fault in play, with whatever more is known of the files that it comes from."""
        return problem


def deck_option(seat: int) -> str:
    """The option that says which deck a seat brings."""
    return f"deck_{seat + 1}"


def own_name(name: str) -> str:
    """A part's name as its file wrote it. One that a later file has too is known as "base.name"."""
    return name.rpartition(".")[2]


def may_decide(statement: Statement) -> bool:
    """Whether play can stop inside this statement, to ask somebody."""
    return any(
        isinstance(node, Choose | Together)
        or (isinstance(node, Do) and "decision" in node.routine.needs)
        for node in walk(statement)
    )
