"""What the secrecy check knows at one line: which names hold secrets, and what has been shown."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from cardrules.base import limits
from cardrules.base.problems import Span
from cardrules.check.secrecy.published import LookAlikes
from cardrules.check.secrecy.tracing import PUBLIC, Frame, Read, Reads, Trace, either, secret
from cardrules.ir import program as p


@dataclass
class Flow(Frame):
    # Each branch has its own of these. `variables` holds the rest, with no secrets in them.
    held: dict[p.Variable, Trace] = field(default_factory=dict)
    # The secrets that a name held when somebody was last asked to choose.
    kept: dict[p.Variable, Reads] = field(default_factory=dict)
    # For the routine's caller: whether anybody has been asked, and what was shown before that.
    decided: bool = False
    revealed: frozenset[tuple[Reads, int]] = frozenset()
    result: Trace | None = None
    is_over: bool = False
    is_action: bool = False
    # The `id` of the last line that may have moved cards, and the lists pointed out since.
    last_move: int = 0
    pointed: frozenset[Hashable] = frozenset()
    # All branches share these. `used` has each name's first use in the innermost loop, or
    # None if the loop sets it first.
    used: dict[p.Variable, Span | None] = field(default_factory=dict)
    exits: list[Flow] = field(default_factory=list)
    # How things stand at each `leave the loop` of the innermost loop.
    breaks: list[Flow] = field(default_factory=list)
    published: LookAlikes | None = None

    def branch(self) -> Flow:
        return replace(self, held=dict(self.held), kept=dict(self.kept))

    def bind(self, variable: p.Variable, trace: Trace) -> None:
        self.forget(variable)
        cards = frozenset(read._replace(known=PUBLIC) for read in trace.cards)
        self.variables[variable] = Trace(trace.identity, cards=cards)
        if trace.secrets and len(self.held) + len(self.kept) < limits.TRACED_SECRETS:
            self.held[variable] = trace._replace(top=None)

    def forget(self, variable: p.Variable) -> None:
        self.held.pop(variable, None)
        self.kept.pop(variable, None)

    def close(self, zone: str) -> None:
        self.opened = frozenset(each for each in self.opened if each.zone != zone)

    def reveal(self, cards: Reads, known: int) -> None:
        """Marks as `known` every held secret from these cards' zones: it may be these cards."""

        def learnt(reads: Reads) -> Reads:
            return frozenset(
                read._replace(known=max(known, read.known)) if _is_among(read, cards) else read
                for read in reads
            )

        if cards and not self.decided:
            self.revealed |= {(cards, known)}
        for variable, was in self.held.items() if cards else ():
            secrets, size = secret(learnt(was.secrets)), secret(learnt(was.size))
            self.held[variable] = Trace(was.identity, secrets, size, learnt(was.cards))

    def decide(self) -> None:
        """Somebody is asked to choose. An action that asks may keep its own picks."""
        held, self.held, self.decided = self.held, {}, True
        for name, trace in held.items():
            if all(read.pick for read in trace.secrets) and self.is_action:
                self.held[name] = trace
            elif trace.secrets:
                self.kept[name] = trace.secrets

    def note_move(self, line: p.Statement) -> None:
        self.last_move, self.pointed = id(line), frozenset()

    def leave(self, result: Trace | None) -> None:
        self.exits.append(replace(self, held={}, kept={}, result=result))
        self.is_over = True

    def catch_up(self, after: Flow) -> None:
        """Takes in what a phase did."""
        for cards, known in after.revealed:
            self.reveal(cards, known)
        if after.decided:
            self.decide()
        self.opened = after.opened


def _is_among(read: Read, cards: Reads) -> bool:
    return any(card.zone == read.zone and card.pick in (None, read.pick) for card in cards)


def joined(before: Flow, branches: list[Flow]) -> Flow:
    """Where the branches meet again. What one of them showed counts as shown."""
    live = [branch for branch in branches if not branch.is_over]
    if not live:
        return replace(before, is_over=True)
    flow = replace(before, held={}, kept={}, is_over=False)
    flow.opened = frozenset().union(*(branch.opened for branch in live))
    flow.revealed = frozenset().union(*(branch.revealed for branch in live))
    flow.decided = any(branch.decided for branch in live)
    flow.pointed = frozenset().union(*(branch.pointed for branch in live))
    flow.last_move = hash(frozenset(branch.last_move for branch in live))
    if all(branch.last_move == live[0].last_move for branch in live):
        flow.last_move = live[0].last_move
    for branch in live:
        flow.kept |= branch.kept
        if branch.result:
            flow.result = either(flow.result or branch.result, branch.result)
        for variable, trace in branch.held.items():
            if trace != before.held.get(variable):
                flow.held[variable] = either(flow.held.get(variable, trace), trace)
    for variable, trace in before.held.items():
        if all(variable in branch.held or variable in branch.kept for branch in live):
            flow.held.setdefault(variable, trace)
    return flow
