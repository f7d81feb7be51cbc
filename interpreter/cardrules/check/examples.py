"""Checks `example` blocks, and makes the decks that they bring."""

from __future__ import annotations

from dataclasses import replace

from cardrules.check.checked import Checked
from cardrules.check.options import allowed, read_option, written
from cardrules.check.routines import PartChecker
from cardrules.check.scope import ALL_FIELDS, Scope
from cardrules.check.statements import run
from cardrules.check.values import of_type, value
from cardrules.decks.deck import Card, Deck, Value
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes


def check_examples(checker: PartChecker) -> list[p.Example]:
    """The lines under `examples:` come before each example's own."""
    rules, shared = checker.rules, []
    for line in rules.trees[rules.source].declarations:
        for step in line.steps if isinstance(line, nodes.ExampleTable) else ():
            if isinstance(step, nodes.Setting | nodes.ExamplePlayers):
                shared.append(step)
            else:
                message = "only `option` and `players` lines can serve every example"
                checker.refuse("misplaced", message, step.span, "move it into an `example`")
    return [_example(checker, each.but(steps=(*shared, *each.steps))) for each in rules.examples]


def _example(checker: PartChecker, example: nodes.Example) -> p.Example:
    deck_ids = checker.card_ids
    own = [step.id.text for step in example.steps if isinstance(step, nodes.ExampleCard)]
    checked = p.Example(example.title.text, example.title.span)
    problems = len(checker.problems)
    for step in example.steps:
        scope = checker.scope(step.span)
        scope.in_example = True
        checker.card_ids = set(own) or deck_ids
        match step:
            case nodes.Given():
                checked.steps += _given(scope, step)
            case nodes.Expect():
                checked.steps.append(p.Expect(step.span, of_type(scope, step.test, t.TRUTH)))
            case nodes.Moves():
                checked.steps += [p.Make(move.span, move.text) for move in step.moves]
            case nodes.Refused(_, move, because):
                reason = (because.text, because.span) if because else (None, move.span)
                checked.steps.append(p.Refused(move.span, move.text, *reason))
            case nodes.Run():
                scope.routine.kind = "phase"
                checked.steps.extend(
                    do for do in run(scope, step, False)[0] if isinstance(do, p.Do)
                )
            case nodes.Stack():
                checked.stack.append(
                    scope.named_cards(step.cards.text, step.cards.span, t.CARDS).ids
                )
            case nodes.Rolls():
                checked.rolls += map(written, step.faces)
            case _:
                _set_up(checker, step, own, checked)
    checker.card_ids = deck_ids
    if len(checker.problems) == problems:
        checked.deck = _own_deck(checker.program, example)
    if not any(isinstance(step, nodes.Expect | nodes.Refused) for step in example.steps):
        advice = "add an `expect` or a `refused` line"
        checker.refuse("missing-part", "this example checks nothing", example.title.span, advice)
    return checked


def _given(scope: Scope, step: nodes.Given) -> list[p.Given]:
    target = value(replace(scope, printed=ALL_FIELDS), step.target)
    tracks = scope.checker.effects.card_tracks
    if isinstance(target, p.Use) and target.routine.name in tracks.kept:
        return tracks.given(step.span, target, of_type(scope, step.value, target.type))
    is_top = isinstance(target, p.Operation) and target.name == "top" and target.type == t.CARD
    if not (is_top or target.type.is_zone or isinstance(target, p.Track)):
        advice = "give one zone, `top(ZONE)` or one track at a time"
        target = scope.mismatch(target, "a zone or a track", advice)
    return [p.Given(step.span, target, of_type(scope, step.value, target.type.plain))]


def _set_up(checker: PartChecker, step: nodes.Step, own: list[str], example: p.Example) -> None:
    program = checker.program
    if isinstance(step, nodes.ExamplePlayers) and step.count.value in program.players:
        example.players = int(step.count.value)
    elif isinstance(step, nodes.ExamplePlayers):
        advice = f"it is for {program.players[0]} to {program.players[-1]}"
        message = f"this game cannot have {step.count.value} players"
        checker.refuse("bad-players", message, step.count.span, advice)
    elif isinstance(step, nodes.Setting):
        # No line declares the option for a seat's deck.
        name, is_own = step.name.text, step.name.text in program.options.keys() - checker.parts
        option = None if is_own else checker.find(step.name, "option", nodes.Option)
        try:
            if option or is_own:
                name = option.name.text if option else name
                example.options[name] = read_option(program.options[name], written(step.value))
        except ValueError as error:
            advice = f"it must be {allowed(program.options[name])}"
            checker.refuse("bad-option", str(error), step.value.span, advice)
    elif isinstance(step, nodes.ExampleCard):
        if own.count(step.id.text) > 1:
            message = f"two cards are called `{step.id.text}`"
            checker.refuse("duplicate-name", message, step.id.span, "give each its own id")
        for setting in step.values:
            _card_value(checker, setting)


def _card_value(checker: PartChecker, setting: nodes.Setting) -> None:
    fields, name = checker.program.deck.fields, setting.name.text
    if name not in fields:
        checker.unknown(setting.name, "card field", fields, f"the deck has: {', '.join(fields)}")
    elif fields[name].kind == "number" and not isinstance(setting.value, nodes.Number):
        checker.refuse("wrong-type", f"`{name}` is a number", setting.value.span, "give a number")
    elif name in checker.program.words and name not in checker.word_sets.get(
        str(written(setting.value)), ()
    ):
        words = ", ".join(checker.program.words[name].words)
        checker.refuse(
            "wrong-type", f"this is no `{name}`", setting.value.span, f"give one of: {words}"
        )


def _own_deck(program: Checked, example: nodes.Example) -> Deck | None:
    """An example's cards take the deck's place. A number left out is 0, and a word the first."""
    blank: dict[str, Value] = {}
    for name, field in program.deck.fields.items():
        words = program.words.get(name)
        kinds: dict[str, Value] = {"number": 0, "truth": False, "words": ""}
        blank[name] = kinds.get(field.kind, words.words[0] if words else "")
    cards = []
    for step in example.steps:
        if isinstance(step, nodes.ExampleCard):
            values = dict(blank)
            for setting in step.values:
                given = written(setting.value)
                kinds = {"number": given, "truth": given == "yes"}
                kind = program.deck.fields[setting.name.text].kind
                values[setting.name.text] = kinds.get(kind, str(given))
            cards.append(Card(step.id.text, {"": step.id.text}, {}, values))
    return Deck(tuple(cards), program.deck.fields) if cards else None
