"""Warns of what is surely a slip in a sheet with effects."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cardrules.base.problems import Problem, closest
from cardrules.check.scope import Checker
from cardrules.decks.deck import Card, Deck
from cardrules.decks.sheet import one_word
from cardrules.syntax import nodes


def slips(checker: Checker) -> Iterator[Problem]:
    yield from _never_carried_out(checker)
    yield from _heard_too_late(checker)
    is_all_in_cells = not any(isinstance(part, nodes.Effect) for part in checker.parts.values())
    if checker.effects.columns and is_all_in_cells:
        for deck in (checker.program.deck, *(deck for _, deck in checker.program.other_decks)):
            yield from _texts_alone(checker, deck)


def _never_carried_out(checker: Checker) -> Iterator[Problem]:
    told = set(checker.effects.playing.columns_run)
    for column, cell in (each for script in checker.effects.scripts for each in script.cells):
        if cell.lines and column not in told:
            told.add(column)
            line = "carry out card" + f".{column}" * bool(column)
            advice = f"write `{line}` where a card is played, or put these lines under a `when`"
            message = "no rule carries out these lines"
            yield Problem("unused", message, cell.lines[0].span, advice, "warning")


def _heard_too_late(checker: Checker) -> Iterator[Problem]:
    """`when destroy if target is this`, where `destroy` has by then moved `target` out of play."""
    triggers = {id(x): x for each in checker.effects.scripts for x in each.abilities(nodes.Trigger)}
    for trigger in triggers.values():
        event = trigger.event
        if not (isinstance(event, nodes.NamedEvent) and event.stage == "ends" and trigger.test):
            continue
        part, name = checker.part(event.name), event.name.text
        body = part.body if isinstance(part, nodes.Phase | nodes.Action) else ()
        goals = {_word(x.cards): _word(x.zone) for x in body if isinstance(x, nodes.Move)}
        in_play = [zone.name for zone in checker.effects.zones.in_play(trigger.zones, event.span)]
        for card in _same_as_this(trigger.test):
            if (goal := goals.get(card)) in checker.program.zones and goal not in in_play:
                message = f"when `{name}` ends, this card lies in `{goal}`, where it hears nothing"
                yield Problem(
                    "unused", message, event.span, f"write `when {name} starts`", "warning"
                )


def _word(expr: nodes.Expr) -> str:
    name = expr.name if isinstance(expr, nodes.Member) else expr
    return name.text if isinstance(name, nodes.Name) else ""


def _same_as_this(test: nodes.Expr) -> list[str]:
    """The names that must be `this` for the test to hold."""
    match test:
        case nodes.Binary(operator="and"):
            return _same_as_this(test.left) + _same_as_this(test.right)
        case nodes.Binary(operator="is", left=nodes.Name() as one, right=nodes.Name() as other):
            return [one.text, other.text] * ("this" in (one.text, other.text))
    return []


def _texts_alone(checker: Checker, deck: Deck) -> Iterator[Problem]:
    """Rules text with no effect, and a gap in it that shows no number."""
    scripted = {card.id for script in checker.effects.scripts for card in script.cards}
    columns = [name for name, each in deck.fields.items() if each.role == "rules"]
    numbers = [name for name, each in deck.fields.items() if each.kind == "number"]
    for card in {card.names[""]: card for card in (*deck.left_out, *deck.cards[::-1])}.values():
        for column in columns:
            text, (cell, span) = str(card.values[column] or ""), deck.cell(card, column)
            where = f"cell {cell} ({card.names['']})" if cell else card.names[""]
            is_translation = bool(deck.fields[column].language)
            if not (card.id in scripted or is_translation or _tells_of_fields(text, card, deck)):
                message = f"{where} has rules text, but the card has no effect"
                advice = f"say what it does under `{checker.effects.columns[0]}`; or if the rule"
                advice += " file does that, write `stop` there"
                yield Problem("unused", message, span, advice, "warning")
            for gap in re.findall(r"\{([^{}]+)\}", text):
                if (name := one_word(gap)) in numbers and card.values[name] is None:
                    message = f"{where} shows `{{{gap}}}`, which is blank for this card"
                    yield Problem("bad-text", message, span, f"fill in its `{name}`", "warning")
                elif name not in deck.fields and (meant := closest(name, numbers)):
                    message = f"{where} shows `{{{gap}}}`, but there is no such column"
                    yield Problem("bad-text", message, span, f"did you mean `{meant}`?", "warning")


def _tells_of_fields(text: str, card: Card, deck: Deck) -> bool:
    """Whether each sentence only explains one of its keywords."""
    known = [name for name, value in card.values.items() if value is True]
    for name, field in deck.fields.items():
        known += str(card.values[name] or "").split() if field.kind in ("word", "words") else []
    sentences = map(one_word, re.split(r"[.;]", re.sub(r"\([^()]*\)", "", text)))
    return all(each.startswith(tuple(map(str.lower, known))) for each in sentences if each)
