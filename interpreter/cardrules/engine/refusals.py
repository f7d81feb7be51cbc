"""Reads a move's text, and says why a move that is not legal is not."""

from __future__ import annotations

import re
from typing import Any
from unicodedata import normalize

from cardrules.check import program as p
from cardrules.check import types as t
from cardrules.engine.faults import CAUGHT
from cardrules.engine.moves import IllegalMove, Move
from cardrules.engine.narration import Narrator
from cardrules.engine.state import State
from cardrules.limits import STEPS
from cardrules.problems import closest, printable

LISTED = 12


def legal_move(state: State, text: str, narrator: Narrator) -> Move:
    """The legal move with this text, in any case and spacing. Otherwise raises `IllegalMove`."""
    _ = narrator.gettext
    legal = state.moves()
    if not legal:
        raise IllegalMove(_("The game is over."))
    words = normalize("NFC", text).casefold().split()
    for move in legal:
        if move.casefold().split() == words:
            return move
    offered = {
        action.name.casefold(): action for action in state.code.flow.decisions[state.step].actions
    }
    action = offered.get(words[0]) if words else None
    if action is None:
        now = ", ".join(dict.fromkeys(narrator.label(move.action) for move in legal))
        word = printable(words[0][:40]) if words else ""
        raise IllegalMove(
            _('"{word}" is not a move now. You can: {moves}.').format(word=word, moves=now)
        )
    if len(words) != len(action.picks) + 1:
        raise IllegalMove(_("Write it as: {shape}").format(shape=shape_of(action, narrator)))
    values = [
        _value(state, pick.variable.type, word, narrator)
        for pick, word in zip(action.picks, words[1:], strict=True)
    ]
    raise IllegalMove(_reason(state, action, values, narrator))


def shape_of(action: p.Routine, narrator: Narrator) -> str:
    """How a move is written: its verb, and in capitals the kind of each thing that it picks."""
    types = [pick.variable.type for pick in action.picks]
    kinds = [narrator.label(type.name or type.kind).upper() for type in types]
    return " ".join([narrator.label(action.name), *kinds])


def _value(state: State, type: t.Type, word: str, narrator: Narrator) -> Any:
    code = state.code
    if type == t.CARD:
        cards = {id.casefold(): number for id, number in code.card_numbers.items()}
        if word in cards:
            return cards[word]
        _ = narrator.gettext
        message = _('There is no card called "{word}".').format(word=printable(word[:40]))
        if meant := closest(word, code.card_ids):
            message += " " + _("Did you mean {card}?").format(card=meant)
        raise IllegalMove(message)
    if type.kind in ("number", "player", "team"):
        return (
            float(word) - (type != t.NUMBER)
            if re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]+)?", word)
            else word
        )
    names = (
        [name.text for name in code.program.words[type.name].words]
        if type.name
        else code.deck.categories
    )
    return next((name for name in names if name.casefold() == word), word)


def _reason(state: State, action: p.Routine, values: list[Any], narrator: Narrator) -> str:
    _ = narrator.gettext
    values = [
        int(value) if isinstance(value, float) and value.is_integer() else value for value in values
    ]
    state.fuel = STEPS
    try:
        found = state.code.actions.refuser(action)(
            state, state.zones, state.values, state.to_move, *values
        )
    except CAUGHT:
        # The reason itself is at fault. That is for `check` to report, and no cause to end a game.
        found = None
    if found is None:
        return _("That move is not allowed now.")
    which, detail = found
    if isinstance(which, p.Text):
        return narrator.text(which, detail)
    variable, items = action.picks[which]
    if items.type.is_zone:
        message = _("{card} is not in the {zone}.")
        return message.format(
            card=narrator.card(values[which]), zone=narrator.label(items.type.name)
        )
    choices = [narrator.value(variable.type, item) for item in dict.fromkeys(detail)]
    if not choices:
        return _("That move is not allowed now.")
    shown = choices if len(choices) <= LISTED else [*choices[: LISTED - 2], "…", choices[-1]]
    return _("That is not one of the choices: {choices}.").format(choices=", ".join(shown))
