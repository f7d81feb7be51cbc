"""Spells out the rules that cards carry, as tracks, phases and defines like any others.

    Brân | when this moves from board to grave: do draw(1)

becomes a hidden column of the deck that numbers the cards with such a trigger, a look at it after
each `move` that can take a card from `board`, an entry in a queue, and a phase for the lines.
So both engines, and all that reads a program, need to know nothing of effects.

| Module | Its job |
|---|---|
| `scripts` | Reads each card's cells |
| `queue` | Runs effects one at a time |
| `events`, `moves` | `when` and `instead of`; noticing cards come and go |
| `card_tracks`, `lasting` | `track … per card`; `while in` and `until … ends` |
| `playing` | `carry out` |
| `slips` | Warnings |
| `cards` | `create`, and a card's `name`, `owner` and `holder` |
"""

from __future__ import annotations

from collections.abc import Iterator

from cardrules.base.tree import walk
from cardrules.check.effects.card_tracks import CardTracks
from cardrules.check.effects.cards import Cards
from cardrules.check.effects.events import Events
from cardrules.check.effects.lasting import LastingEffects
from cardrules.check.effects.moves import MoveWatch
from cardrules.check.effects.playing import Playing
from cardrules.check.effects.queue import Queue
from cardrules.check.effects.scripts import read_scripts
from cardrules.check.effects.slips import slips
from cardrules.check.effects.zones import Zones
from cardrules.check.scope import Checker
from cardrules.ir import program as p


class Effects:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self.columns, self.scripts = read_scripts(checker)
        checker.has_mixed_targets = bool(self.scripts)
        self.zones, self.queue = Zones(checker), Queue(checker)
        self.cards = Cards(checker, self.scripts)
        self.card_tracks = CardTracks(checker)
        self.lasting = LastingEffects(checker, self.scripts)
        self.events = Events(checker, self.scripts)
        self.moves, self.playing = MoveWatch(checker), Playing(checker)

    def check(self) -> None:
        """Once play has been checked: all that it can come to through a card."""
        self.playing.check_cards()
        self.lasting.check_all()
        self.queue.check_hooks()
        self._check_listeners()

    def finish(self) -> None:
        """Once every part has been checked, so that no effect can be added to the queue."""
        self._check_listeners()
        self.queue.finish()
        self.cards.finish()
        program = self._checker.program
        program.warnings += slips(self._checker)
        own = [name for name, track in program.tracks.items() if track.is_internal]
        program.wordings[""].labels.update(dict.fromkeys([*own, *self._checker.unlabelled], ""))
        if self.scripts or self.card_tracks.kept or self.lasting.routines:
            _put_in_order(self._checker.program)

    def _check_listeners(self) -> None:
        """A trigger is checked for each mix of types that its event has, and may raise others."""
        routines, pending = self._checker.program.routines, self.events.pending
        done, waiting = 0, list[p.Routine]()
        while pending and (waiting or done < len(routines)):
            waiting, done = [*routines[done:], *waiting], len(routines)
            for used in _used_by(waiting.pop()):
                if fill := pending.pop(used, None):
                    fill()
                    waiting.append(used)


def _used_by(routine: p.Routine) -> Iterator[p.Routine]:
    for node in walk(*routine.trees()):
        if isinstance(node, p.Do | p.Use):
            yield node.routine
        elif isinstance(node, p.Choose | p.Can):
            yield from node.actions


def _put_in_order(program: p.Program) -> None:
    """Puts each routine after those that it uses, and notes which can now stop to ask.

    A line that runs the queue is checked before anybody knows what the queue can hold.
    """
    seen: set[p.Routine] = set()
    ordered: list[p.Routine] = []

    def visit(routine: p.Routine) -> None:
        seen.add(routine)
        for used in _used_by(routine):
            if used not in seen:
                visit(used)
        ordered.append(routine)

    for routine in program.routines:
        if routine not in seen:
            visit(routine)
    program.routines[:] = ordered
    # A `can` may have put a routine before one that it does, so this goes on until none changes.
    silent = [each for each in ordered if each.body and "decision" not in each.needs]
    while True:
        before = len(silent)
        for routine in silent:
            if any(map(p.may_decide, routine.body)):
                routine.needs.add("decision")
        silent = [each for each in silent if "decision" not in each.needs]
        if len(silent) == before:
            return
