"""Reads a move's text, and says why a move that is not legal is not."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any
from unicodedata import normalize

from cardrules.base.decimals import exact
from cardrules.base.limits import STEPS
from cardrules.base.problems import closest, printable
from cardrules.compiler.queries import function_of, refuser
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.moves import IllegalMove, Move
from cardrules.wording.narration import Narrator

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
    actions = state.code.decisions[state.step].actions
    # An action that is known as "base.name" answers to its own name, if no other on offer has it.
    offered = {p.own_name(action.name).casefold(): action for action in actions}
    offered |= {action.name.casefold(): action for action in actions}
    action = offered.get(words[0]) if words else None
    if action is None:
        now = ", ".join(dict.fromkeys(narrator.label(move.action) for move in legal))
        word = printable(words[0][:40]) if words else ""
        raise IllegalMove(
            _('"{word}" is not a move now. You can: {moves}.').format(word=word, moves=now)
        )
    picks = action.picks[:-1] if action.picks and action.picks[-1].size else action.picks
    several = words[len(picks) + 1 :]
    if len(words) <= len(picks) or (several and picks is action.picks):
        raise IllegalMove(_("Write it as: {shape}").format(shape=shape_of(action, narrator)))
    values = [
        _value(state, pick.variable.type, word, narrator)
        for pick, word in zip(picks, words[1:], strict=False)
    ]
    if picks is not action.picks:
        values.append([_value(state, t.CARD, word, narrator) for word in several])
    return move_of(state, action, values, narrator)


def move_of(state: State, action: p.Routine, values: list[Any], narrator: Narrator) -> Move:
    """The move of an action on offer with these picks, listed or not, or else `IllegalMove`."""
    last = action.picks[-1] if action.picks else None
    if last and last.is_amount and isinstance(values[-1], str):
        shape = shape_of(action, narrator)
        raise IllegalMove(narrator.gettext("Write it as: {shape}").format(shape=shape))
    for move in state.moves():
        if move.routine is action and list(move.values) == values:
            return move
    state.fuel, table = STEPS, (state, state.zones, state.values, state.to_move)
    try:
        if last and last.size:
            # The guards see the cards in the order on offer, however they were named.
            listed = function_of(state.code, last.items, *action.parameters[:-1])
            places = {card: n for n, card in enumerate(dict.fromkeys(listed(*table, *values[:-1])))}
            values = [*values[:-1], sorted(values[-1], key=lambda card: places.get(card, -1))]
        found = refuser(state.code, action)(*table, *values)
    except CAUGHT:
        # The reason itself is at fault. That is for `check` to report, and no cause to end a game.
        raise IllegalMove(narrator.gettext("That move is not allowed now.")) from None
    if found or not (last and last.is_open):
        raise IllegalMove(_reason(action, values, found, narrator))
    if last.size:
        values[-1] = tuple(values[-1])
    return state.code.moves[action][tuple(values)]


def shape_of(action: p.Routine, narrator: Narrator) -> str:
    """How a move is written: its verb, and in capitals the kind of each thing that it picks."""
    kinds = [
        narrator.label("card").upper() + "…"
        if pick.size
        else narrator.label(pick.variable.type.name or pick.kind).upper()
        for pick in action.picks
    ]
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
        is_number = re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]{1,40})?", word)
        return exact(Fraction(word) - (type != t.NUMBER)) if is_number else word
    names = code.program.words[type.name].words if type.name else code.deck.categories
    return next((name for name in names if name.casefold() == word), word)


def _reason(action: p.Routine, values: list[Any], found: Any, narrator: Narrator) -> str:
    """Words what `refuser` found."""
    _ = narrator.gettext
    if found is None:
        return _("That move is not allowed now.")
    which, detail = found
    if isinstance(which, p.Text):
        return narrator.text(which, detail)
    pick, picked = action.picks[which], values[which]
    if pick.is_amount:
        low, high = map(narrator.number, detail)
        return _("Give a whole number from {low} to {high}.").format(low=low, high=high)
    if pick.size:
        detail, fewest, most = detail
        strays = [card for card in picked if card not in detail]
        if not strays:
            return _count_wanted(max(fewest, 0), min(most, len(detail)), narrator)
        picked = strays[0]
    if pick.items.type.is_zone:
        message = _("{card} is not in the {zone}.")
        return message.format(card=narrator.card(picked), zone=narrator.label(pick.items.type.name))
    choices = [narrator.value(pick.items.type.element, item) for item in dict.fromkeys(detail)]
    if not choices:
        return _("That move is not allowed now.")
    shown = choices if len(choices) <= LISTED else [*choices[: LISTED - 2], "…", choices[-1]]
    return _("That is not one of the choices: {choices}.").format(choices=", ".join(shown))


def _count_wanted(fewest: int, most: int, narrator: Narrator) -> str:
    _ = narrator.gettext
    if fewest >= most:
        return _("Choose {cards}, each once.").format(cards=narrator.count(fewest))
    return _("Choose from {fewest} to {cards}, each once.").format(
        fewest=fewest, cards=narrator.count(most)
    )
