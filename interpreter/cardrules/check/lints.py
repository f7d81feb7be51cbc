"""Finds what is surely a slip in a game that is otherwise well formed. Nothing here plays it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from cardrules.base import limits
from cardrules.base.problems import Label, Problem, Span, closest
from cardrules.base.tree import Placed, walk
from cardrules.check.checked import Checked
from cardrules.check.face_lines import face_problems
from cardrules.check.merging import kind_of
from cardrules.check.outdated_texts import outdated_texts
from cardrules.check.reach import reach_problems
from cardrules.check.ties import tie_problems
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

_TO_USE = {
    "action": "offer it with `choose`, or `add` it to a choice",
    "choice": "offer it with `choose`",
    "phase": "run it with `do`",
    "effect": "set it off with `carry out CARD`",
    "ending": "name a phase or action that is played after its `after`",
}
_VALUES = nodes.Option | nodes.Track | nodes.Define
_TESTS_OF_A_CARD = ("is", "is not", "in", "not in")


def lints(program: Checked, options: Mapping[str, p.OptionValue] | None = None) -> list[Problem]:
    """`program` must have no errors. `options` are those in force, if not the file's own."""
    problems = [*_unused_lets(program), *tie_problems(program)]
    if not program.rules.is_library:
        problems += [*_unused_parts(program), *reach_problems(program), *outdated_texts(program)]
        problems += [*_short_deals(program, options or {}), *_idle_jokers(program, options or {})]
        problems += [*_lone_copies(program, options or {}), *face_problems(program)]
        problems += [*program.warnings, *_texts_on_no_card(program)]
    return sorted(problems, key=lambda problem: (problem.severity != "error", problem.line))


def _unused_parts(program: Checked) -> Iterator[Problem]:
    """Only this file's own: a variant or a game may well leave some of what it was given."""
    used = program.reached | _used_beside_play(program)
    columns = (x.kind for x in program.rules.parts.values() if isinstance(x, nodes.CardField))
    unused, has_effects = 0, any(getattr(kind, "text", "") == "effects" for kind in columns)
    for name, part in program.rules.parts.items():
        # A declared column is a demand on the deck, whether or not the rules name it.
        is_own = part.span.source is program.rules.source and not isinstance(part, nodes.CardField)
        hidden = _hidden_by(program, part) if is_own else None
        if hidden and name in used:
            message = (
                f"this is a new {kind_of(part)}: the other file's own `{name}` stays as it was"
            )
            advice = _to_change(hidden, part)
            label = Label(hidden.name.span, "the other")
            yield Problem("duplicate-name", message, part.name.span, advice, "note", (label,))
        if is_own and name not in used:
            kind = kind_of(part)
            advice = f"{_TO_USE.get(kind, 'use it')}, or delete it"
            unused += 1
            if hidden:
                advice = _to_change(hidden, part)
            elif unused <= limits.PROBLEMS and (meant := _meant_to_replace(program, part)):
                advice = f"to change `{meant}`, spell it so and start the line with `replace`"
            elif has_effects and isinstance(part, nodes.Define | nodes.Phase):
                message = f"no rule and no card uses the {kind} `{name}` yet"
                yield Problem("unused", message, part.name.span, "it can wait for a card", "note")
                continue
            message = f"play never uses the {kind} `{name}`"
            yield Problem("unused", message, part.name.span, advice, "warning")


def _hidden_by(program: Checked, part: nodes.Part) -> nodes.Part | None:
    """A part of the same name in a base or a library, which this one could be taken for."""
    for key in program.rules.hidden.get(part.name.text, ()):
        other = program.rules.parts.get(key)
        if type(other) is type(part) or (isinstance(other, _VALUES) and isinstance(part, _VALUES)):
            return other
    return None


def _to_change(hidden: nodes.Part, own: nodes.Part) -> str:
    if type(hidden) is type(own):
        return f"to change the other file's `{own.name.text}`, start this line with `replace`"
    return f"to have the other file use this {kind_of(own)}, `replace` each part there that should"


def _lone_copies(program: Checked, options: Mapping[str, p.OptionValue]) -> Iterator[Problem]:
    """`card is "QS"` holds for only one queen of two decks."""
    is_multiplied = program.copies and (_number(program.copies, program, options) or 1) > 1
    names = {card.id: card.names for card in program.deck.cards}
    every = list(walk(*(tree for routine in program.routines for tree in routine.trees())))
    named = {id for node in every if isinstance(node, p.NamedCards) for id in node.ids}
    tests = (x for x in every if isinstance(x, p.Operation) and x.name in _TESTS_OF_A_CARD)
    for cards in (operand for test in tests for operand in test.operands):
        for id in cards.ids if isinstance(cards, p.NamedCards) and not cards.with_copies else ():
            has_copy = id in names and (is_multiplied or names.get(f"{id}-2") == names[id])
            if has_copy and f"{id}-2" not in named:
                message = f"this names only one copy of `{id}`; the next is `{id}-2`"
                advice = "to take in every copy, test the card's fields instead, or name each"
                yield Problem("unknown-card", message, cards.span, advice, "warning")
                break


def _texts_on_no_card(program: Checked) -> Iterator[Problem]:
    """`card.school is "Fier"` can never hold."""
    decks = program.deck, *(deck for _, deck in program.other_decks)
    cards = [card for deck in decks for card in (*deck.cards, *deck.left_out)]
    for node in walk(*(tree for routine in program.routines for tree in routine.trees())):
        is_test = isinstance(node, p.Operation) and node.name in _TESTS_OF_A_CARD
        sides = node.children() if is_test else []
        for field in (x for x in sides if isinstance(x, p.Field) and x.type == t.TEXT):
            texts = {str(card.values[field.name]) for card in cards if field.name in card.values}
            given = (x for side in sides if texts for x in _with_items(side))
            for text in (x for x in given if isinstance(x, p.Constant) and x.type == t.TEXT):
                if (written := str(text.value)) not in {"", *texts}:
                    meant = closest(written, texts)
                    advice = f'did you mean "{meant}"?' if meant else "copy it from the deck"
                    message = f'no card has the `{field.name}` "{written}"'
                    yield Problem("unknown-card", message, text.span, advice, "warning")


def _with_items(value: Placed) -> list[Placed]:
    return value.children() if isinstance(value, p.Operation) and value.name == "list" else [value]


def _idle_jokers(program: Checked, options: Mapping[str, p.OptionValue]) -> Iterator[Problem]:
    if program.jokers is None or not _number(program.jokers, program, options):
        return
    trees = [tree for routine in program.routines for tree in routine.trees()]
    for node in walk(*trees):
        names = node.ids if isinstance(node, p.NamedCards) else ()
        if any(id.startswith("JOKER") for id in names) or (
            isinstance(node, p.Constant) and node.value == "joker"
        ):
            return
    advice = "say what they do: `card wild = rank is joker`, with `up to 1 wild` on each meld"
    advice = advice if program.melds else "say what they do, with a test of `rank is joker`"
    message = "no rule gives the jokers a part: they are cards of number 0 with no suit"
    yield Problem("unused", message, program.jokers.span, advice, "warning")


def _meant_to_replace(program: Checked, part: nodes.Part) -> str | None:
    rules = program.rules
    given = (
        name
        for name, other in rules.parts.items()
        if type(other) is type(part) and other.span.source is not rules.source
    )
    return closest(part.name.text, given)


def _used_beside_play(program: Checked) -> set[str]:
    """Defines that serve the examples or the help."""
    waiting: list[Placed] = [step for example in program.examples for step in example.steps]
    waiting += [text for wording in program.wordings.values() for text in wording.about.values()]
    used: set[str] = set()
    while waiting:
        for node in walk(waiting.pop()):
            if isinstance(node, p.Use) and node.routine.value and node.routine.name not in used:
                used.add(node.routine.name)
                waiting.append(node.routine.value)
    return used


def _unused_lets(program: Checked) -> Iterator[Problem]:
    declared: dict[Span, str] = {}
    read = set(program.read_as_cards)
    for routine in program.routines:
        if routine is not program.play and routine.name not in program.reached:
            continue
        written = set()
        for node in walk(*routine.body):
            if isinstance(node, p.Let) and node.variable.name not in ("", "me"):
                declared[node.variable.span] = node.variable.name
            elif isinstance(node, p.Assign):
                written.add(id(node.target))
            elif isinstance(node, p.Local) and id(node) not in written:
                read.add(node.variable.span)
    for span, name in declared.items():
        if span not in read and span.source is program.rules.source:
            advice = "use it, or delete the `let`"
            yield Problem("unused", f"nothing reads `{name}`", span, advice, "warning")


def _short_deals(program: Checked, options: Mapping[str, p.OptionValue]) -> Iterator[Problem]:
    """A `require` may rule a table out, and a changed deck must be built. Playouts cover those."""
    is_changed = program.copies or program.jokers or program.deck_lists or program.other_decks
    if program.requires or is_changed or program.play is None:
        return
    cards = len(program.deck.cards)
    for deal in _opening_deals(program.play.body):
        each = _number(deal.count, program, options)
        if players := next((count for count in program.players if count * each > cards), None):
            message = (
                f"with {players} playing, this deals {players * each} cards, "
                f"but the whole deck has {'at most ' if program.deck_test else ''}{cards}"
            )
            advice = "deal fewer, use more cards, or allow fewer players"
            yield Problem("empty-zone", message, deal.span, advice)


def _opening_deals(block: p.Block) -> Iterator[p.Deal]:
    """Those that every game starts with, to the whole table."""
    waiting, entered = list(reversed(block)), set()
    while waiting:
        match line := waiting.pop():
            case p.Deal():
                yield line
            case p.Do() if line.routine not in entered:
                entered.add(line.routine)
                waiting += reversed(line.routine.body)
            case p.Loop(until=None):
                waiting += reversed(line.body)
            case p.Move() | p.Shuffle() | p.Show() | p.Say() | p.Let() | p.Assign():
                pass
            case _ if any(isinstance(node, p.Give | p.End | p.Do) for node in walk(line)):
                return


def _number(value: p.Value | None, program: Checked, options: Mapping[str, object]) -> int:
    """0 unless it is a plain whole number."""
    number: object = value.value if isinstance(value, p.Constant) else None
    if isinstance(value, p.Option):
        default = program.options[value.name].default
        number = options.get(value.name, default)
    return number if isinstance(number, int) else 0
