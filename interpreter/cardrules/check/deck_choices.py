"""Checks the ways in which options choose the cards: among deck files, and a deck for each seat."""

from __future__ import annotations

from dataclasses import replace

from cardrules.base import limits
from cardrules.base.problems import listed
from cardrules.check.decks import deck_lists
from cardrules.check.routines import PartChecker
from cardrules.check.values import of_type
from cardrules.decks.deck import Card, Deck
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

_LISTS = "deck.lists"


def declare_deck_lists(checker: PartChecker) -> None:
    """Hides the columns of copies, and gives each seat an option. Seats take the decks in turn."""
    program, lists = checker.program, deck_lists(checker.rules)
    names = program.deck_lists = tuple(each.name for each in lists)
    players, replaced = checker.rules.settings.get("players"), dict(checker.rules.deck_defaults)
    seats = int(players.most.value) if isinstance(players, nodes.Players) else 2
    for seat in range(min(seats, limits.PLAYERS) if lists else 0):
        option, default = p.deck_option(seat), names[seat % len(names)]
        if (line := replaced.pop(option, None)) and (
            default := line.default.span.text
        ) not in names:
            advice = f"it must be {listed(names)}"
            checker.refuse("bad-option", f"there is no deck `{default}`", line.default.span, advice)
        setting = p.Setting(option, lists[0].span, t.word(_LISTS), default, None, None, names, True)
        program.options.setdefault(option, setting)
    for option, line in replaced.items():
        advice = "each seat has one, if the `deck` line says `each player brings one of […]`"
        checker.refuse("bad-override", f"there is no `{option}` to change", line.name.span, advice)
    if not lists:
        return
    program.words[_LISTS] = p.Words(names)
    if all(name in program.deck.fields for name in names):
        program.change_decks(lambda deck: _without_lists(checker, deck))
    else:
        advice = (
            'give each deck a column of copies in a sheet, and name that: `deck "cards.csv", …`'
        )
        checker.refuse("misplaced", "only a deck file can list decks", lists[0].span, advice)


def _without_lists(checker: PartChecker, deck: Deck) -> Deck:
    names, seats = checker.program.deck_lists, len(checker.program.options)

    def hidden(card: Card) -> Card:
        copies = {name: card.values[name] for name in names}
        for name, count in copies.items():
            if isinstance(count, int) and 0 <= count <= limits.DECK_CARDS:
                most = min(count * seats, limits.SPARES)
                checker.card_ids.update(f"{card.id}-{copy}" for copy in range(2, most + 1))
                continue
            cell, span = deck.cell(card, name)
            message = f"a deck cannot have {count} of a card" + f", as in {cell}" * bool(cell)
            checker.refuse("deck-value", message, span, "give a whole number, or leave it blank")
        return replace(card, derived=card.derived | {f"copies.{n}": x for n, x in copies.items()})

    return deck.changed(hidden, without=names)


def check_other_decks(checker: PartChecker, deck: nodes.Deck) -> None:
    program, tests = checker.program, []
    for other in deck.others:
        scope = checker.early_scope(other.span)
        tests.append(checker.before_play(scope, of_type(scope, other.test, t.TRUTH)))
    decks = [each for _, each in program.other_decks]
    # A deck that is given with `--deck` takes the place of them all.
    program.other_decks = list(zip(tests, decks, strict=False))
