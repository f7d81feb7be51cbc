"""Spells out the choices that need no action of their own: a target, and a place in a zone.

    choose target from rival.board        set choose.cards to rival.board
    do hurt(target, 3)                    if any(choose.cards):
                                              choose `choose`, into target
                                              do hurt(target, 3)

An action cannot see the lines around it, so what it offers is carried to it in an open track.
Hidden cards cannot be: their list gets an action of its own, and only its variables are carried.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from cardrules.base import limits
from cardrules.base.languages import translatable
from cardrules.check import choosing
from cardrules.check.builder import Builder, reads_hidden_cards
from cardrules.check.names import OWN_WORDS
from cardrules.check.picks import check_pick
from cardrules.check.scope import Scope, local
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.equivalence import free_variables, shape
from cardrules.ir.substitution import substituted
from cardrules.syntax import nodes

_VERBS = {
    "card": translatable("choose"),
    "cards": translatable("choose cards"),
    "player": translatable("choose player"),
    "number": translatable("choose number"),
    "word": translatable("choose word"),
    "team": translatable("choose team"),
    "category": translatable("choose category"),
}
_PLACE = translatable("place")
_DEPTH = "place.depth"


class _Offer(NamedTuple):
    action: p.Routine
    # Each track that carries something to the action, with what it carries.
    carried: list[tuple[p.Track, p.Value]]
    # Whether there is anything to pick, and whether everybody can tell that.
    is_possible: p.Value
    is_plain: bool


def choose_target(
    scope: Scope, line: nodes.ChooseTarget, rest: Callable[[Scope], p.Block]
) -> list[p.Statement]:
    """`rest` checks the lines that follow. They run only if something is chosen.

    They are checked once for each kind of thing that it can be.
    """
    b, checker = Builder(scope.checker, line.span), scope.checker
    if scope.targets >= limits.TARGETS:
        message = f"no more than {limits.TARGETS} things can be chosen one after another"
        checker.refuse("limit", message, line.span, "move some of them to a `phase`")
        return []
    picks = _picks(scope, line.pick)
    if any(pick.kind not in _VERBS for pick, _ in picks):
        rest(picks[0][1])
        return []
    checker.has_mixed_targets |= len(picks) > 1
    offers = [_offer(scope, b, pick) for pick, _ in picks]
    actions = tuple(offer.action for offer in offers)
    carried = [pair for offer in offers for pair in offer.carried]
    way_out = (choosing.decline(scope, line.span),) if line.is_optional else ()
    into = tuple(pick.variable for pick, _ in picks)
    scope.routine.needs |= {"decision", "table"}
    lines: list[p.Statement] = [b.set(track, value) for track, value in carried]
    lines.append(p.Choose(line.span, actions + way_out, scope.actor(line.span), into, "turn"))
    lines += [b.clear(track) for track, _ in carried]
    for action, (_, inner) in zip(actions, picks, strict=True):
        was_made = choosing.was_made(b, action) if way_out or actions[1:] else b.truth(True)
        if actions[1:]:
            # The lines for one kind may make a move, so which was made is noted first.
            noted = b.variable(t.TRUTH)
            lines.insert(len(carried) + 1, b.let(noted, was_made))
            was_made = noted
        lines += b.when(was_made, rest(inner))
    # Not to be asked would show that one's hidden cards hold nothing to choose.
    if line.is_optional and not all(offer.is_plain for offer in offers):
        return lines
    return b.when(b.any_of(offer.is_possible for offer in offers), lines)


def _picks(scope: Scope, written: nodes.Pick) -> list[tuple[p.Pick, Scope]]:
    """One for each kind of thing among `A or B or C`, with the scope in which it has its name."""
    picks: dict[str, tuple[p.Pick, Scope]] = {}
    for source in _sources(written.items):
        inner = replace(scope.inner(), targets=scope.targets + 1)
        pick = check_pick(inner, written.but(items=source), _own_words(scope, source))
        if earlier := picks.get(pick.kind):
            pick, inner, more = *earlier, scope.fit(pick.items, earlier[0].items.type.plain)
            pick = pick._replace(items=Builder(scope.checker, more.span).together(pick.items, more))
        picks[pick.kind] = pick, inner
    return list(picks.values())


def _sources(items: nodes.Expr) -> list[nodes.Expr]:
    if isinstance(items, nodes.Binary) and items.operator == "or":
        return [*_sources(items.left), *_sources(items.right)]
    return [items]


def _own_words(scope: Scope, source: nodes.Expr) -> p.Value | None:
    """In `[coins, cards]`, names that are no variables and no declared words are just words."""
    checker, given = scope.checker, source.items if isinstance(source, nodes.Items) else ()
    names = [each for each in given if isinstance(each, nodes.Name)]
    if not names or len(names) < len(given) or all(map(checker.word_set, names)):
        return None
    if any(name.text in ("me", "yes", "no", *scope.variables) for name in names):
        return None
    known = checker.program.words.get(OWN_WORDS, p.Words(())).words
    checker.program.words[OWN_WORDS] = p.Words(
        tuple(dict.fromkeys((*known, *(n.text for n in names))))
    )
    b = Builder(checker, source.span)
    return b.items(t.word(OWN_WORDS), *(b.constant(t.word(OWN_WORDS), name.text) for name in names))


def _offer(scope: Scope, b: Builder, pick: p.Pick) -> _Offer:
    me, items = b.variable(t.PLAYER, "me"), pick.items
    carried: list[tuple[p.Track, p.Value]] = []

    def carry(value: p.Value) -> p.Value:
        name = f"choose.{value.type.plain} {len(carried) + 1} for {pick.kind}"
        carried.append((b.track(name, value.type.plain), value))
        return carried[-1][0]

    is_hidden = reads_hidden_cards(scope.checker.program, items)
    if pick.is_amount and isinstance(items, p.Operation):
        offered: p.Value = items.but(operands=tuple(map(carry, items.operands)))
    elif is_hidden:
        given = {
            variable: me if variable is scope.me else carry(local(variable, b.span))
            for variable in free_variables(items)
        }
        offered = substituted(items, given)
    else:
        offered = carry(items)
    size = None
    if pick.size:
        # With too few to choose from, one takes them all.
        fewest = b.call("min", t.NUMBER, carry(pick.size[0]), b.count(offered))
        size = fewest, carry(pick.size[1])
    key = pick.kind, pick.variable.type, pick.is_amount, shape(offered, lambda _: "me")
    actions = scope.checker.own_actions
    if key not in actions:
        own = p.Pick(b.variable(pick.variable.type, "it").variable, offered, size, pick.is_amount)
        actions[key] = b.action(_VERBS[pick.kind].replace(" ", "_"), me, own)
        actions[key].needs |= {"table", "players"}
    return _Offer(actions[key], carried, b.test("any", items), not is_hidden or items.type.is_zone)


def move_anywhere(scope: Scope, zone: p.Value, line: nodes.MoveAnywhere) -> p.Block:
    """What follows the card's move to the top: `me` says in secret how many cards go over it."""
    b, checker = Builder(scope.checker, line.span), scope.checker
    slot = checker.program.zones.get(zone.type.name)
    if slot and slot.is_sorted:
        advice = "drop `anywhere in`, or drop `sorted` from the zone"
        checker.refuse("wrong-type", "a sorted zone has no places to choose", zone.span, advice)
    size = b.track("place.count", t.NUMBER)
    if _PLACE not in checker.own_actions:
        checker.own_actions[_PLACE] = _place_action(b, size)
    me = scope.actor(line.span)
    depth = p.Track(line.span, t.NUMBER, _DEPTH, me, None)
    above = b.call("-", t.NUMBER, depth, b.number(1))
    cards = b.call("last", t.CARDS, above, b.call("top", t.CARDS, depth, zone))
    scope.routine.needs |= {"decision", "table"}
    return (
        b.set(size, b.count(zone)),
        p.Choose(line.span, (checker.own_actions[_PLACE],), me, (), "turn"),
        p.Move(line.span, cards, zone, False),
        b.clear(depth),
    )


def _place_action(b: Builder, size: p.Track) -> p.Routine:
    program = b.checker.program
    places = b.call("range", t.NUMBERS, b.number(1), b.count(b.call("deck", t.CARDS)))
    secret = p.Visibility("owner")
    program.tracks[_DEPTH] = p.Slot(_DEPTH, b.span, "player", secret, t.NUMBER, choices=places)
    b.checker.unlabelled.add(_DEPTH)
    me, place = b.variable(t.PLAYER, "me"), b.variable(t.NUMBER, _PLACE)
    pick = p.Pick(place.variable, b.call("range", t.NUMBERS, b.number(1), size))
    action = b.action(_PLACE, me, pick)
    action.body = (b.set(p.Track(b.span, t.NUMBER, _DEPTH, me, None), place),)
    action.needs.add("table")
    return action
