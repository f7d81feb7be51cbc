"""A program together with the files that it was checked from, for tools that show their text."""

from __future__ import annotations

from typing import NamedTuple

from cardrules.base.problems import Problem, Span
from cardrules.check.merging import Rules
from cardrules.check.variant_labels import traced
from cardrules.decks.deck import Deck
from cardrules.ir import program as p
from cardrules.ir.types import Type
from cardrules.syntax import nodes


class Mention(NamedTuple):
    """A name where it is used, for editors and for finding unused parts."""

    span: Span
    meaning: nodes.Part | p.Variable
    type: Type | None


class Checked(p.Program):
    def __init__(self, rules: Rules, deck: Deck) -> None:
        title = rules.title.title if rules.title else None
        super().__init__(
            title.text if title else "", title.span if title else rules.source.at(), deck
        )
        self.rules, self.number = rules, rules.dialect.number
        self.mentions: list[Mention] = []
        # The `let`s whose text is used as cards, and so leaves no trace in the program.
        self.read_as_cards: set[Span] = set()
        # What `effects/` has noticed that is no error, for the lints.
        self.warnings: list[Problem] = []
        # Whether some `turns` can come to a `reverse` or a `skip`.
        self.has_turn_order = False
        # Where each word is declared.
        self.word_names: dict[str, list[nodes.Name]] = {}

    def explained(self, problem: Problem) -> Problem:
        return traced(self.rules, problem)
