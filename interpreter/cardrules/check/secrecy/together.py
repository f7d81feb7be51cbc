"""The rules of `together`: no player's turn inside it may depend on, or disturb, another's."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import assert_never

from cardrules.base.problems import Label, Problem, Source, Span
from cardrules.check.secrecy.tracing import ANYWHERE, Frame, Tracer
from cardrules.ir import program as p

_AFTERWARDS = "do it before or after the `together` block"
_OWN = "use a zone or track that is `per player`, as `my.…`, and gather them after the block"


@dataclass
class Block:
    span: Span
    variables: set[p.Variable] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)


class TogetherRules:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        # By the identity of the block's acting player.
        self._blocks: dict[int, Block] = {}
        self._problems: dict[tuple[Source, int], Problem] = {}

    def enter(self, actor: int, span: Span) -> None:
        self._blocks.setdefault(actor, Block(span))

    def refuse(self, actor: int, span: Span, what: str, advice: str = _AFTERWARDS) -> None:
        label = Label(self._blocks[actor].span, "the players act at the same time here")
        problem = Problem("together", f"inside `together`, {what}", span, advice, labels=(label,))
        self._problems.setdefault((span.source, span.line), problem)

    def check(self, line: p.Statement, frame: Frame, actor: int) -> None:
        trace, block = self._tracer.trace, self._blocks[actor]
        match line:
            case p.Move(cards=one, zone=other) | p.Swap(one=one, other=other):
                places = trace(one, frame).cards | trace(other, frame).cards
                for place in sorted(places, key=lambda read: read.zone):
                    self._change(actor, line.span, place.zone, place.owner)
            case p.Assign(target=p.Track() as track):
                owner = trace(track.owner, frame).identity if track.owner else None
                self._change(actor, line.span, track.name, owner)
            case p.Assign(target=p.Local() as local) if local.variable not in block.variables:
                what = f"`{local.variable.name}` is shared by all the players, so cannot be changed"
                self.refuse(actor, line.span, what, _OWN)
            case p.Let() | p.For():
                block.variables.add(line.variable)
            case p.Do(routine=p.Routine(kind="ending") as ending):
                what = f"the game cannot end, but `{ending.name}` is tested there"
                self.refuse(
                    actor, line.span, what, "test it `after` the phase that holds the block"
                )
            case p.Do():
                block.variables.update(line.routine.parameters)
            case p.Choose() if not self._tracer.is_same(trace(line.player, frame).identity, actor):
                self.refuse(actor, line.span, "one player's turn cannot ask another to choose")
            case p.Choose():
                block.variables.update(v for action in line.actions for v in action.parameters)
            case p.Shuffle() | p.Deal():
                self.refuse(actor, line.span, "nothing can be shuffled or dealt")
            case p.Together():
                self.refuse(actor, line.span, "there cannot be another `together`", "drop this one")
            case p.Roll():
                self.refuse(actor, line.span, "nothing can be rolled")
            case p.Show() | p.ShowTrack() | p.PointOut() | p.Say() | p.Assign() | p.End():
                pass
            case p.If() | p.Loop() | p.Among() | p.Give() | p.Break():
                pass
            case _:
                assert_never(line)

    def _change(self, actor: int, span: Span, name: str, owner: int | None) -> None:
        if name == ANYWHERE:
            what = "a player can move only their own cards, and these could be anywhere"
            self.refuse(actor, span, what, "take them from one of `my` zones, with `where`")
        elif self._tracer.is_same(owner, actor):
            self._blocks[actor].changed.add(name)
        else:
            what = f"a player can change only their own things, and this `{name}` is not theirs"
            self.refuse(actor, span, what, _OWN)

    def problems(self) -> list[Problem]:
        for actor, block in self._blocks.items():
            for span, name in self._tracer.reads_of_others.get(actor, {}).items():
                if name in block.changed:
                    what = f"this reads another player's `{name}`, which they change there"
                    advice = "read it after the block, or keep what you need in a track before it"
                    self.refuse(actor, span, what, advice)
        return list(self._problems.values())
