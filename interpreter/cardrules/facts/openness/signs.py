"""Finds what would be seen first of some lines, and so whether two ways can be told apart.

    if any(caught):             This way begins with a `show` or with one text,
        show caught
        say "Here you are."
    else:
        say "No luck!"          and this with another. So everybody learns which way the `if` went.

A way that may show nothing takes on the signs of whatever can follow it.
"""

from __future__ import annotations

from typing import NamedTuple, assert_never

from cardrules.ir import program as p
from cardrules.ir import types as t

# With more than this, a phase is only taken to begin with some sign of each kind.
MOST_SIGNS = 50


class Sign(NamedTuple):
    kind: str
    # The zone, the words or the action. An empty one could be any.
    detail: str
    # The `id` of the line, and the player that everybody can see it to be about.
    line: int
    who: p.Variable | None = None

    def looks_like(self, other: Sign) -> bool:
        is_vague = not (self.detail and other.detail)
        return self.kind == other.kind and (is_vague or self.detail == other.detail)


class Signs(NamedTuple):
    first: frozenset[Sign] = frozenset()
    # Whether play may get to the end, or leave by `give` or `leave the loop`, with nothing seen.
    may_pass: bool = True
    may_leave: bool = False

    @property
    def may_ask(self) -> bool:
        return any(sign.kind == "choose" for sign in self.first)

    def then(self, later: Signs) -> Signs:
        if not self.may_pass:
            return self
        return Signs(self.first | later.first, later.may_pass, self.may_leave or later.may_leave)

    def either(self, other: Signs) -> Signs:
        may_pass, may_leave = self.may_pass | other.may_pass, self.may_leave | other.may_leave
        return Signs(self.first | other.first, may_pass, may_leave)


# What is seen where play goes no further.
NOTHING_MORE = Signs(frozenset(), False)


def differ(one: Signs, other: Signs, own: Signs, me: p.Variable | None) -> bool:
    """Whether the first thing seen tells which of two ways was taken.

    The other way may come round to a way's `own` first line, as when a turn is skipped. That is no
    confusion if the test reads no variable but `me`, and the line shows who that is: with nothing
    changed, the same test of the same player would come out the same.
    """
    lines = {sign.line for sign in own.first if me and sign.who is me}
    return not any(
        a.looks_like(b) and not (a.line == b.line and a.line in lines)
        for a in one.first
        for b in other.first
    )


def _variable(value: p.Value | None) -> p.Variable | None:
    return value.variable if isinstance(value, p.Local) else None


class SignReader:
    def __init__(self) -> None:
        self._lines: dict[int, Signs] = {}
        self._phases: dict[p.Routine, Signs] = {}

    def of(self, block: p.Block) -> Signs:
        signs = Signs()
        for line in block:
            if not signs.may_pass:
                break
            if id(line) not in self._lines:
                self._lines[id(line)] = self._line(line)
            signs = signs.then(self._lines[id(line)])
        return signs

    def _line(self, line: p.Statement) -> Signs:
        def sign(kind: str, detail: str, is_sure: bool, who: p.Value | None = None) -> Signs:
            return Signs(frozenset([Sign(kind, detail, id(line), _variable(who))]), not is_sure)

        match line:
            case p.Move():
                owner = line.zone.owner if isinstance(line.zone, p.Zone) else None
                return sign("cards", line.zone.type.name, line.cards.type == t.CARD, owner)
            case p.Deal():
                return sign("cards", line.name, False)
            case p.Swap():
                return sign("cards", "", False)
            case p.Say():
                words = "".join(part for part in line.text.wording if isinstance(part, str))
                named = (value for value in line.text.values if value.type == t.PLAYER)
                return sign("say", words, line.to is None, next(named, None))
            case p.Shuffle() | p.Show() | p.ShowTrack() | p.PointOut():
                return sign(type(line).__name__, "", False)
            case p.Roll(is_secret=True):
                return Signs()
            case p.Roll() | p.End():
                return sign(type(line).__name__, "", True)
            case p.Choose():
                who = _variable(line.player)
                asks = (Sign("choose", action.name, id(line), who) for action in line.actions)
                return Signs(frozenset(asks), False)
            case p.Let() | p.Assign():
                return Signs()
            case p.Give() | p.Break():
                return Signs(frozenset(), False, True)
            case p.Do():
                return self._do(line)
            case p.If():
                return self.of(line.then).either(self.of(line.otherwise))
            case p.Loop() | p.For() | p.Together():
                return self.of(line.body)._replace(may_pass=True)
            case p.Among():
                return self.of(line.body)
            case _:
                assert_never(line)

    def _do(self, line: p.Do) -> Signs:
        routine = line.routine
        if routine not in self._phases:
            self._phases[routine] = self.of(routine.body)
        inside = self._phases[routine]
        given = dict(zip(routine.parameters, map(_variable, line.arguments), strict=True))
        # A phase's line is another line for each `do` of it.
        first = (
            sign._replace(line=hash((id(line), sign.line)), who=sign.who and given.get(sign.who))
            for sign in inside.first
        )
        signs = frozenset(first)
        if len(signs) > MOST_SIGNS:
            signs = frozenset(Sign(sign.kind, "", 0) for sign in signs)
        return Signs(signs, inside.may_pass or inside.may_leave)
