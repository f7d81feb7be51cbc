"""The tree of a rule file as it is written. Each comment shows the syntax that it stands for."""

from __future__ import annotations

from typing import Literal

from cardrules.base.tree import Placed

Owner = Literal["table", "player", "team"]
Audience = Literal["all", "owner", "team", "others", "nobody"]


class Expr(Placed): ...


class Name(Expr):  # hand
    text: str


class Number(Expr):  # 10
    value: int | float


class Quoted(Expr):  # "AS 2S"
    text: str


class Items(Expr):  # [a, b]
    items: tuple[Expr, ...]


class Member(Expr):  # my.hand
    subject: Expr
    name: Name


class Index(Expr):  # card[category]
    subject: Expr
    index: Expr


class Call(Expr):  # count(cards)
    name: Name
    arguments: tuple[Expr, ...]


class Can(Expr):  # can pick
    name: Name


class Chose(Expr):  # chose draw
    name: Name


class IsA(Expr):  # target is a player
    subject: Expr
    kind: Literal["card", "player"]


class InOrder(Expr):  # What follows `card NAME in order:`
    items: tuple[Expr, ...]


class Unary(Expr):  # not a
    operator: str
    operand: Expr


class Binary(Expr):  # a at least b
    operator: str
    left: Expr
    right: Expr


class Conditional(Expr):  # a if test else b
    then: Expr
    test: Expr
    otherwise: Expr


class Where(Expr):  # cards where test
    items: Expr
    test: Expr


class Key(Placed):  # higher score; or a name: `first`, `last` or a ranking
    direction: Literal["higher", "lower", "better", "named"]
    value: Expr


class Ranked(Expr):  # best cards by keys
    verb: Literal["best", "sort"]
    items: Expr
    keys: tuple[Key, ...]


class EachOf(Expr):  # value for name in items
    value: Expr
    name: Name
    items: Expr


class Range(Expr):  # 1 to 10
    low: Expr
    high: Expr


class Run(Expr):  # do phase(arguments), which is also a statement
    name: Name
    arguments: tuple[Expr, ...]


class Form(Placed):  # 1=card, or with no count, the form for every other number
    count: int | None
    text: str


class Hole(Placed):  # {value} or {value: 1=card|cards}
    value: Expr
    forms: tuple[Form, ...]


class Template(Placed):  # "You need {limit} or less."
    text: str
    parts: tuple[str | Hole, ...]


class Statement(Placed): ...


Block = tuple[Statement | Run, ...]


class Move(Statement):  # move cards to [bottom of] zone
    cards: Expr
    zone: Expr
    under: bool


class MoveAnywhere(Statement):  # move card to anywhere in zone
    card: Expr
    zone: Expr


class Create(Statement):  # create [count] card in zone
    count: Expr | None
    card: Name | Number | Quoted
    zone: Expr


class Deal(Statement):  # deal count|all from source to each zone [starting with first]
    count: Expr | None
    source: Expr
    zone: Name
    first: Expr | None


class Shuffle(Statement):  # shuffle zone
    target: Expr


class Show(Statement):  # show cards [to players]
    cards: Expr
    to: Expr | None


class Swap(Statement):  # swap one with other
    one: Expr
    other: Expr


class Roll(Statement):  # roll target from items
    target: Expr
    items: Expr


class PointOut(Statement):  # point out cards where test [to players]
    cards: Expr
    to: Expr | None


class Say(Statement):  # say "text" [to players]
    text: Template
    to: Expr | None


class Change(Statement):  # set target to value; add value to target; subtract value from target
    verb: Literal["set", "add", "subtract"]
    target: Expr
    value: Expr
    # until [my] phase starts|ends
    until: NamedEvent | None


class Let(Statement):  # let name = value
    name: Name
    value: Expr


class Give(Statement):  # give value; stop
    value: Expr | None


class Leave(Statement): ...  # leave the loop


class Choose(Statement):  # [may] choose a or b [until done [or test]]
    offers: tuple[Name, ...]
    how: Literal["once", "may", "until done"]
    until: Expr | None


class Otherwise(Statement):  # otherwise:
    body: Block


class ChooseTarget(Statement):  # [may] choose target from cards or players
    pick: Pick
    is_optional: bool


class Answer(Statement):  # others may answer with a or b[, and so on]
    offers: tuple[Name, ...]
    goes_on: bool


class Race(Statement):  # race: a or b
    offers: tuple[Name, ...]


class CarryOut(Statement):  # carry out card
    card: Expr


class Reverse(Statement): ...  # reverse


class Skip(Statement):  # skip player
    player: Expr


class Must(Statement):  # must have test if possible else "reason"
    test: Expr
    reason: Template


class Guard(Statement):  # only if test else "reason"
    test: Expr
    reason: Template


class When(Statement):  # when test
    test: Expr


class Winners(Statement):  # winners players
    players: Expr


class Branch(Placed):  # [else] if test:
    test: Expr
    body: Block


class If(Statement):  # if …: else if …: else:
    branches: tuple[Branch, ...]
    otherwise: Block


class Repeat(Statement):  # repeat [until test]:
    until: Expr | None
    body: Block


class Times(Statement):  # repeat count times:
    count: Expr
    body: Block


class For(Statement):  # for name in items:
    name: Name
    items: Expr
    body: Block


class EachPlayer(Statement):  # each player [in players]:
    players: Expr | None
    body: Block


class Turns(Statement):  # turns [from first] [until test]:
    first: Expr | None
    until: Expr | None
    body: Block


class As(Statement):  # as player:
    player: Expr
    body: Block


class Among(Statement):  # among players:
    players: Expr
    body: Block


class Together(Statement):  # together:
    body: Block


class NamedEvent(Placed):  # [my] phase [starts|ends]
    is_mine: bool
    name: Name
    stage: Literal["starts", "ends"]


class Spot(Placed):  # [my.]zone
    is_mine: bool
    zone: Name


class MoveEvent(Placed):  # this|a card|another card moves [from spot] [to spot]
    mover: Literal["this", "a card", "another card"]
    origin: Spot | None
    goal: Spot | None


class Ability(Placed):
    """A heading among a card's effects, with its lines. It counts while the card is in `zones`."""

    zones: tuple[Name, ...]
    test: Expr | None
    body: Block


class Trigger(Ability):  # when event [while in zones] [if test]:
    event: NamedEvent | MoveEvent


class Replacement(Ability):  # instead of event [while in zones] [if test]:
    event: NamedEvent | MoveEvent


class Lasting(Ability): ...  # while in zones [if test]:


class Cell(Placed):
    """What one card does. `carry out` runs the lines that stand under no heading."""

    lines: Block
    abilities: tuple[Ability, ...]


class Declaration(Placed): ...


class Part(Declaration):
    """A declaration that a variant can replace. A game's one `deck` or `aim` is named just that."""

    name: Name


class Players(Part):  # players 2 to 4
    fewest: Number
    most: Number


class Formula(Part):  # teams count; aim value; scores value; effects 3 deep
    value: Expr


class OtherDeck(Placed):  # "file" if test else
    reference: Name | Quoted
    test: Expr


class Deck(Part):  # deck standard|"file" [where test][, 2 copies][, 2 jokers][, 9 spares]
    reference: Name | Quoted
    keep: Expr | None
    copies: Expr | None
    jokers: Expr | None
    spares: Expr | None
    # each player brings one of [a, b]
    lists: Words | None
    # Those that stand before `reference`, which serves if none of their tests holds.
    others: tuple[OtherDeck, ...]


class ListedCard(Placed):  # [count] name[: field value, field value]
    count: Number | None
    name: Name
    values: tuple[Setting, ...]


class ListedDeck(Part):  # deck:
    cards: tuple[ListedCard, ...]


class Words(Placed):  # one of [a, b]; a beats b beats c
    words: tuple[Name, ...]
    ordered: bool

    @property
    def distinct(self) -> list[str]:
        """Each word once: a cycle ends with its first again."""
        return list(dict.fromkeys(word.text for word in self.words))


class WordList(Words): ...  # list of [a, b]


class ListOf(Placed):  # list of suit
    name: Name


class Option(Part):  # option name = default[, from 1 to 9][, one of [a, b]][, asked][, "about"]
    default: Name | Number
    low: Number | None
    high: Number | None
    words: Words | None
    asked: bool
    about: Template | None


class Require(Part):  # require name: test else "reason"
    test: Expr
    reason: Template


class CardField(Part):  # card name: kind [or blank]
    kind: Name | Words
    blank: Name | Number | None


class CardDefine(Part):  # card name = value
    value: Expr


class Also(Placed):  # 1 can be 14
    value: Number
    other: Number


class Meld(Part):  # meld name: 3 or more, same suit, consecutive number
    least: Number
    most: Number | None
    same: tuple[Name, ...]
    consecutive: Name | None
    wraps: bool
    also: tuple[Also, ...]
    # up to 1 wild; or with no number, any wild
    wild: Name | None
    wilds: Number | None


class Zone(Part):  # zone name[row] per player: top seen by owner, sorted, starts full
    row: Expr | None
    owner: Owner
    seen_by: Audience
    top_only: bool
    order: tuple[Key, ...] | None
    grouped_by: Name | None
    starts_full: bool
    shown_as: Name | None


class Track(Part):  # track name[row] per player = start; track name: kind[, seen by owner]
    row: Expr | None
    owner: Owner
    start: Expr | None
    kind: Name | Words | ListOf | Range | None
    seen_by: Audience


class CardTrack(Part):  # track name per card = start[, while in zones]; track name per card: kind
    start: Expr | None
    kind: Name | Words | ListOf | Range | None
    zones: tuple[Name, ...]


class Define(Part):  # define name(parameters) per player = value
    parameters: tuple[Name, ...]
    owner: Owner
    value: Expr


class Ranking(Part):  # ranking name: keys
    keys: tuple[Key, ...]


class Pick(Placed):  # card from my.hand; 3 cards from…; 1 to 3 cards from…; some cards from…
    name: Name
    items: Expr
    # What stands before the name: nothing, one size, or the two around `to`.
    size: tuple[Expr, ...]


class Tip(Declaration):  # tip action "text" [if test]
    action: Name
    text: Template
    test: Expr | None


class Action(Part):  # action name(picks):
    picks: tuple[Pick, ...]
    body: Block


class Choice(Part):  # choice name: a or b
    offers: tuple[Name, ...]


class Phase(Part):  # phase name(parameters):
    parameters: tuple[Name, ...]
    body: Block


class Play(Phase): ...  # play:


class Effect(Part):  # when a or b is played:   Its name is "when a or b".
    subjects: tuple[Name | Number | Quoted, ...]
    body: Block


class CardEffects(Part):  # effects [column] of a or b:   Its name is that heading.
    column: Name | None
    subjects: tuple[Name | Number | Quoted, ...]
    cell: Cell


class InPlay(Part):  # effects work in a or b   Its name is "effects work".
    zones: tuple[Name, ...]


class Ending(Part):  # ending name[, after a or b]:
    after: tuple[Name, ...]
    body: Block


class Status(Part):  # status name "text" [if test]
    text: Template
    test: Expr | None


class CardFields(Declaration):  # card a, b: kind
    fields: tuple[CardField, ...]


class Language(Declaration):  # language 1
    version: Number


class Title(Declaration):  # game "title" [extends base]; library "title"
    title: Quoted
    library: bool
    base: Name | Quoted | None


class Use(Declaration):  # use library
    reference: Name | Quoted


class Replace(Declaration):  # replace part
    part: Part | CardFields


class Detail(Placed):  # age 6
    name: Name
    value: Name | Number | Quoted


class Gallery(Declaration):  # gallery age 6, level easy, minutes 10, family tricks
    details: tuple[Detail, ...]


class Remove(Declaration):  # remove name [from holder]
    name: Name
    holder: Name | None


class Addition(Declaration):  # add action to choice; add keys to ranking
    keys: tuple[Key, ...]
    holder: Name


class Hook(Declaration):  # before name:   after name:
    moment: Literal["before", "after"]
    name: Name
    body: Block


class Label(Placed):  # name "label"
    name: Name
    text: Quoted


class About(Placed):  # about name "text"
    name: Name
    text: Template


class Translation(Placed):  # "text" = "the same in this language"
    original: Template
    text: Template


class Texts(Declaration):  # text cy:
    language: Name
    entries: tuple[Label | About | Translation, ...]


class FaceLine(Placed):  # foot attack, health;   colour red [for spell, trap]
    keyword: str
    values: tuple[Name | Quoted, ...]
    kinds: tuple[Name | Quoted, ...]


class Face(Declaration):  # face:
    lines: tuple[FaceLine, ...]


class TableLine(Placed):  # [no] result a, b;   prompt action "text" [if test]
    keyword: str
    names: tuple[Name, ...]
    is_denied: bool
    text: Template | None
    test: Expr | None


class Table(Declaration):  # table:
    lines: tuple[TableLine, ...]


class Step(Placed): ...


class ExamplePlayers(Step):  # players 3
    count: Number


class Setting(Step):  # option name = value; and each `field value` of an example's card
    name: Name
    value: Name | Number


class ExampleCard(Step):  # card id: field value, field value
    id: Name
    values: tuple[Setting, ...]


class Stack(Step):  # stack "AS 2S"
    cards: Quoted


class Rolls(Step):  # rolls 3, 6
    faces: tuple[Name | Number, ...]


class Given(Step):  # given target is value
    target: Expr
    value: Expr


class Moves(Step):  # moves "pass", "play KC"
    moves: tuple[Quoted, ...]


class Refused(Step):  # refused "play 9H" [because "words of the reason"]
    move: Quoted
    because: Quoted | None


class Expect(Step):  # expect test
    test: Expr


class Example(Declaration):  # example "title":
    title: Quoted
    steps: tuple[Step | Run, ...]


class ExampleTable(Declaration):  # examples:
    steps: tuple[Step | Run, ...]


class RuleFile(Placed):
    declarations: tuple[Declaration, ...]
    # The words that open each declaration that could not be read, so that uses of it stay quiet.
    unread: frozenset[str]
