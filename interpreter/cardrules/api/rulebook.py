"""A checked game with its options and deck settled, ready to be compiled for any table."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from cardrules.base.problems import Problem, RulesError, Source, refusal
from cardrules.check.checked import Checked
from cardrules.check.game import check
from cardrules.check.options import settle
from cardrules.compiler.compiled import Compiled, compile_game
from cardrules.compiler.queries import evaluate
from cardrules.decks.changes import CardChange, with_changes
from cardrules.decks.deck import Deck
from cardrules.engine import setup
from cardrules.engine.state import Origin, State
from cardrules.ir import program as p
from cardrules.loading.files import Files
from cardrules.runtime.layout import Layout
from cardrules.wording.narration import Narrator


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading keeps nearly all that it makes, so to look for garbage then only takes time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Rulebook:
    """`cards` are an example's own. They take the deck's place, and no `require` applies.

    `entries` are the `do` lines of examples, each of which is compiled to run by itself.
    `changes` are for simulations: a record does not hold them.
    """

    def __init__(
        self,
        program: Checked,
        files: Files,
        options: Mapping[str, object],
        deck_file: Source | None = None,
        cards: Deck | None = None,
        entries: Sequence[p.Do] = (),
        changes: Sequence[CardChange] = (),
    ) -> None:
        self.program, self.files, self.deck_file = program, files, deck_file
        self.span = program.span
        self.options = settle(program.options, options, self.span)
        deck = cards or setup.final_deck(program, self.options, program.players[-1])
        self.deck = with_changes(deck, changes)
        self._is_brought = bool(program.deck_lists) and not cards
        self._requires, self._entries = [] if cards else program.requires, entries
        self._cards = setup.with_cards(program, self.deck, self.options)
        self._layouts: dict[int, Layout] = {}
        self._codes: dict[int, Compiled] = {}

    @classmethod
    def read(
        cls, files: Files, source: Source, deck_file: Source | None, options: Mapping[str, object]
    ) -> Rulebook:
        with _collector_paused():
            return files.with_fewer_guesses_if_need_be(
                lambda: cls._read(files, source, deck_file, options)
            )

    @classmethod
    def _read(
        cls, files: Files, source: Source, deck_file: Source | None, options: Mapping[str, object]
    ) -> Rulebook:
        program, problems = check(source, files, deck_file)
        errors = [problem for problem in problems if problem.stops_play]
        if errors or program is None:
            raise RulesError(errors)
        if program.rules.is_library:
            advice = "name a game; a game brings a library in with `use`"
            raise refusal(
                "bad-heading", "this is a library, which cannot be played", source.at(), advice
            )
        rulebook = cls(program, files, options, deck_file)
        rulebook.code(rulebook.fewest_players)
        return rulebook

    def _seated(self, players: int) -> Layout:
        if players not in self._layouts:
            cards, program = self._cards, self.program
            if self._is_brought and players < program.players[-1]:
                deck = setup.final_deck(program, self.options, players)
                cards = setup.with_cards(program, deck, self.options)
            self._layouts[players] = setup.with_seats(cards, players)
        return self._layouts[players]

    def unmet(self, players: int) -> list[Problem]:
        """Why so many cannot play with these options and this deck."""
        try:
            layout = self._seated(players)
            for test, reason in self._requires:
                if not evaluate(layout, test):
                    message = Narrator(layout).text(reason, evaluate(layout, reason))
                    advice = f"with {players} playing, change the deck or an option (`--set`)"
                    problem = Problem("unmet-requirement", message, test.span, advice)
                    return [self.program.explained(problem)]
        except RulesError as error:
            return error.problems
        return []

    @cached_property
    def fewest_players(self) -> int:
        counts = self.program.players
        return next((count for count in counts if not self.unmet(count)), counts[0])

    @cached_property
    def player_counts(self) -> list[int]:
        return [count for count in self.program.players if not self.unmet(count)]

    def code(self, players: int) -> Compiled:
        if players not in self._codes:
            counts = self.program.players
            if not isinstance(players, int) or players not in counts:
                allowed = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
                raise ValueError(f"this game is for {allowed} players, not {players}")
            if problems := self.unmet(players):
                raise RulesError(problems)
            layout = setup.with_places(self._seated(players))
            self._codes[players] = compile_game(layout, self._entries)
        return self._codes[players]

    def set_out(self, players: int, seed: int, stack: Sequence[Sequence[str]] = ()) -> State:
        """The table before play starts."""
        code = self.code(players)
        for id in (id for ids in stack for id in ids):
            if id not in code.card_numbers:
                raise ValueError(f"the deck has no card {id!r} to stack")
        numbered = tuple(tuple(code.card_numbers[id] for id in ids) for ids in stack)
        if any(len(set(cards)) < len(cards) for cards in numbered):
            raise ValueError("a stack names a card twice")
        return State(code, Origin(seed, numbered))

    def start(self, players: int, seed: int, stack: Sequence[Sequence[str]] = ()) -> State:
        state = self.set_out(players, seed, stack)
        state.run(state.step)
        return state
