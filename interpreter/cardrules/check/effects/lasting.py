"""Spells out changes that last: `while in board:`, and `until turn ends`.

Nothing is ever changed and changed back. If any line can change `attack`, then each `card.attack`
in the rules is a define that works it out afresh:

    the printed number, unless some effect sets it
    + what each card in play adds to this card        # a tree of tests, as for triggers
    + what has been added to this card until later    # a list of pairs, as for a card's track
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

from cardrules.base.problems import Span
from cardrules.base.tree import Placed, walk
from cardrules.check import names
from cardrules.check.amounts import amount, changed_by, combined
from cardrules.check.builder import Builder, reads_hidden_cards
from cardrules.check.effects.card_tracks import Pairs
from cardrules.check.effects.dispatch import define_for, in_order, numbering
from cardrules.check.effects.events import moment
from cardrules.check.effects.queue import IN_EFFECT, card_scope, context
from cardrules.check.effects.scripts import Script, every_line
from cardrules.check.effects.zones import cards_in, cards_of
from cardrules.check.scope import ALL_FIELDS, Checker, Scope
from cardrules.check.values import of_type, value
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.substitution import substituted
from cardrules.syntax import nodes

_OWNERS = {"card": t.CARD, "player": t.PLAYER, "team": t.TEAM}


class _Until(NamedTuple):
    part: str
    stage: str
    is_mine: bool


class _Reading(NamedTuple):
    """One reading of something that can be changed."""

    key: str
    type: t.Type
    # The card, player or team whose it is. For a define with brackets, the player who is acting.
    subject: p.Value
    # What such a define has in its brackets.
    given: dict[str, p.Local]


@dataclass
class _Changeable:
    """A card's field or track, or a define, that some line changes for a time."""

    name: nodes.Name
    # The `while in` blocks that change it.
    blocks: list[tuple[Script, nodes.Lasting]] = field(default_factory=list)
    # The verb of each other line that does, and what ends it.
    ways: dict[tuple[str, _Until | None], None] = field(default_factory=dict)


class LastingEffects:
    def __init__(self, checker: Checker, scripts: list[Script]) -> None:
        self._checker, self._scripts = checker, scripts
        self.routines: dict[str, p.Routine] = {}
        self._printed: dict[str, p.Routine] = {}
        self._pairs: dict[tuple[str, str, _Until | None], Pairs] = {}
        self._calls: dict[tuple[str, tuple[t.Type, ...]], p.Routine] = {}

    @cached_property
    def _changeable(self) -> dict[str, _Changeable]:
        checker, found = self._checker, dict[str, _Changeable]()

        def entry(line: nodes.Change) -> _Changeable | None:
            name = _name_in(line.target)
            key = self._key(name) if name else None
            return found.setdefault(key, _Changeable(name)) if name and key else None

        inside: set[int] = set()
        for script in self._scripts:
            for block in script.abilities(nodes.Lasting):
                lines = [x for x in walk(block) if isinstance(x, nodes.Change)]
                inside.update(map(id, lines))
                for each in {id(x): x for x in map(entry, lines) if x}.values():
                    each.blocks.append((script, block))
        for line in every_line(checker, self._scripts):
            if isinstance(line, nodes.Change) and id(line) not in inside:
                target = line.target
                is_field = isinstance(target, nodes.Member) and self._is_field(target.name)
                is_kept = (line.until or is_field) and not self._has_brackets(_name_in(target))
                if is_kept and (changed := entry(line)):
                    changed.ways[line.verb, self._until(line)] = None
        return found

    def _until(self, line: nodes.Change) -> _Until | None:
        if not (event := line.until):
            return None
        return _Until(self._checker.rules.key(event.name), event.stage, event.is_mine)

    def _has_brackets(self, name: nodes.Name | None) -> bool:
        part = self._checker.part(name) if name else None
        return isinstance(part, nodes.Define) and bool(part.parameters)

    def _is_field(self, name: nodes.Name) -> bool:
        part, checker = self._checker.part(name), self._checker
        is_column = name.text in checker.fields and name.text not in checker.effects.columns
        return isinstance(part, nodes.CardDefine) or (
            is_column and isinstance(part, nodes.CardField | None)
        )

    def _key(self, name: nodes.Name) -> str | None:
        part = self._checker.part(name)
        if isinstance(part, nodes.CardTrack | nodes.Define):
            return part.name.text
        return (part.name.text if part else name.text) if self._is_field(name) else None

    def current(self, scope: Scope, key: str, printed: p.Value, *subject: p.Value) -> p.Value:
        """A field, a card's track or a define, with all that is changing it now."""
        if not self._is_changed(scope, key) or self._has_brackets(self._changeable[key].name):
            return printed
        scope.routine.needs.add("table")
        routine = self._routine(key, printed.span)
        return p.Use(printed.span, printed.type.plain, routine, subject) if routine else printed

    def called(self, scope: Scope, part: nodes.Define, printed: p.Value) -> p.Value:
        """The same for a define with brackets. It is changed for whoever is acting."""
        checker, key, b = self._checker, part.name.text, Builder(self._checker, printed.span)
        if not (self._is_changed(scope, key) and isinstance(printed, p.Use)):
            return printed
        given = printed.arguments[-len(part.parameters) :]
        types = tuple(each.type.plain for each in (printed, *given))
        if (key, types) not in self._calls and checker.enter(f"{key} now", b.span):
            actor, old, *told = map(b.variable, (t.PLAYER, *types))
            named = {name.text: each for name, each in zip(part.parameters, told, strict=True)}
            with context(checker, IN_EFFECT):
                result = self._changed(b, _Reading(key, types[0], actor, named), old)
            self._calls[key, types] = b.define(key, [actor, old, *told], result)
            checker.leave()
        if (key, types) not in self._calls:
            return printed
        scope.routine.needs.add("table")
        lines = (x for _, block in self._changeable[key].blocks for x in self._about(key, block))
        is_personal = any(isinstance(line.target, nodes.Member) for line in lines)
        acting = scope.actor(b.span) if is_personal else b.blank(t.PLAYER)
        return b.use(self._calls[key, types], acting, printed, *given)

    def _is_changed(self, scope: Scope, key: str) -> bool:
        return key in self._changeable and scope.printed not in (key, ALL_FIELDS)

    def _subject_type(self, key: str) -> t.Type | None:
        part = self._checker.parts.get(key)
        return _OWNERS.get(part.owner) if isinstance(part, nodes.Define) else t.CARD

    def _as_printed(self, key: str) -> p.Routine:
        if key not in self._printed:
            name, type = self._changeable[key].name, self._subject_type(key)
            b = Builder(self._checker, name.span)
            scope, subject = replace(card_scope(b, None), printed=key), b.variable(type or t.NUMBER)
            printed = names.member(scope, subject, name, b.span) if type else value(scope, name)
            self._printed[key] = b.define(f"{key} as printed", [subject] if type else [], printed)
        return self._printed[key]

    def _routine(self, key: str, at: Span) -> p.Routine | None:
        checker = self._checker
        if key not in self.routines and checker.enter(f"{key} now", at):
            with context(checker, IN_EFFECT):
                self.routines[key] = self._worked_out(key)
            checker.leave()
        return self.routines.get(key)

    def _worked_out(self, key: str) -> p.Routine:
        printed, b = self._as_printed(key), Builder(self._checker, self._changeable[key].name.span)
        parameters = [b.variable(each.type) for each in printed.parameters]
        reading = _Reading(key, printed.result, parameters[0] if parameters else b.number(0), {})
        return b.define(key, parameters, self._changed(b, reading, b.use(printed, *parameters)))

    def _changed(self, b: Builder, reading: _Reading, result: p.Value) -> p.Value:
        key, type, subject, _ = reading
        for verb in ("set", "add", "subtract"):
            for amounts in self._from_cards(b, reading, verb):
                # Of the cards that set it, the one that came last lies on top.
                newest = b.call("first", amounts.type, b.number(1), amounts)
                result = _applied(b, verb, result, newest if verb == "set" else amounts)
            for way in self._changeable[key].ways:
                if way[0] == verb:
                    pairs = self._pairs_for(key, *way)
                    amounts = b.either(pairs.has(subject), pairs.of(subject), b.items(type))
                    result = _applied(b, verb, result, amounts)
        return result

    def _from_cards(self, b: Builder, reading: _Reading, verb: str) -> Iterator[p.Value]:
        """For each zone, a list of the amounts that its cards give the subject."""
        by_zone: dict[p.Slot, dict[Script, list[nodes.Lasting]]] = {}
        for script, block in self._changeable[reading.key].blocks:
            if any(line.verb == verb for line in self._about(reading.key, block)):
                for zone in self._checker.effects.zones.in_play(block.zones, block.span):
                    by_zone.setdefault(zone, {}).setdefault(script, []).append(block)
        for zone, scripts in by_zone.items():
            yield self._from_zone(b, reading, verb, zone, scripts)

    def _about(self, key: str, tree: Placed) -> Iterator[nodes.Change]:
        for line in walk(tree):
            if isinstance(line, nodes.Change) and (name := _name_in(line.target)):
                yield from [line] * (self._key(name) == key)

    def _from_zone(
        self,
        b: Builder,
        reading: _Reading,
        verb: str,
        zone: p.Slot,
        scripts: dict[Script, list[nodes.Lasting]],
    ) -> p.Value:
        is_held, key = zone.owner == "player", reading.key
        read = reading.subject, *reading.given.values()

        def case(blocks: list[nodes.Lasting], this: p.Local, me: p.Local, *its: p.Local) -> p.Value:
            named = dict(zip(reading.given, its[1:], strict=True)) | {"this": this}
            scope = replace(card_scope(b, me if is_held else None, **named), printed=key)
            lines = sum(map(_lines_of, blocks), ())
            return self._amounts(scope, reading._replace(subject=its[0]), verb, lines)

        cases = [partial(case, blocks) for blocks in scripts.values()]
        tree = define_for(
            b, f"{key} from cards", (t.CARD, t.PLAYER, *(x.type for x in read)), cases
        )
        number_of = numbering(b, "changes", in_order(scripts))

        def of_cards(cards: p.Value, me: p.Value) -> p.Value:
            return b.joined(
                b.each(
                    cards,
                    lambda card: b.use(tree, number_of(card), card, me, *read),
                    lambda card: b.test("above", number_of(card), b.number(0)),
                )
            )

        if not is_held:
            return of_cards(cards_in(b, zone), b.constant(t.PLAYER, None))
        return b.joined(b.each(b.everyone, lambda me: of_cards(cards_of(b, zone, me), me)))

    def _amounts(self, scope: Scope, reading: _Reading, verb: str, body: nodes.Block) -> p.Value:
        """A list of what these lines give the subject."""
        (key, type, it, _), found = reading, []
        b = Builder(self._checker, body[0].span if body else it.span)
        for line in body:
            if not any(each.verb == verb for each in self._about(key, line)):
                continue
            if isinstance(line, nodes.If):
                amounts = self._amounts(scope, reading, verb, line.otherwise)
                for branch in reversed(line.branches):
                    then = self._amounts(scope, reading, verb, branch.body)
                    amounts = b.either(of_type(scope, branch.test, t.TRUTH), then, amounts)
                found.append(amounts)
            elif isinstance(line, nodes.Change):
                given = amount(scope, line.verb, value(scope, line.value, _hint(verb, type)), type)
                is_meant = self._is_meant(scope, b, line.target, it)
                found.append(b.either(is_meant, b.items(type, given), b.items(type)))
        return b.together(*found) if found else b.items(type)

    def _is_meant(self, scope: Scope, b: Builder, target: nodes.Expr, it: p.Value) -> p.Value:
        name = _name_in(target)
        has_brackets = self._has_brackets(name)
        if name and has_brackets:
            self._checker.find(name, "define", nodes.Define)
        else:
            value(scope, target)
        if not isinstance(target, nodes.Member):
            return b.truth(True)
        meant = value(scope, target.subject, t.CARD)
        if has_brackets:
            meant = scope.fit(meant, t.PLAYERS if meant.type.kind == "list" else t.PLAYER)
        if it.type == t.TEAM and t.PLAYER in (meant.type, meant.type.item):
            meant = names.member(scope, meant, target.name.but(text="team"), meant.span)
        test = _is_among(b, it, meant) if meant.type.kind == "list" else b.test("is", it, meant)
        if it.type == t.CARD and reads_hidden_cards(self._checker.program, test):
            advice = (
                "have the rules use `define price(card) = card.cost`, and change that:"
                " `while in ZONE if card.cost above 3: subtract 1 from my.price`"
            )
            message = "a lasting effect cannot pick out cards that not everybody sees"
            return self._checker.refuse("misplaced", message, meant.span, advice)
        return test

    def _pairs_for(self, key: str, verb: str, until: _Until | None) -> Pairs:
        if (key, verb, until) not in self._pairs:
            checker, span = self._checker, self._changeable[key].name.span
            of, type = self._subject_type(key) or t.NUMBER, self._as_printed(key).result
            zones = checker.effects.zones.in_play((), span) if of == t.CARD else []
            name, is_mine = f"{key}.{verb}", bool(until and until.is_mine)
            name += f" until {'my ' * is_mine}{until.part} {until.stage}" if until else ""
            b = Builder(checker, span)
            self._pairs[key, verb, until] = Pairs(b, name, of, type, zones, is_mine)
        return self._pairs[key, verb, until]

    def _all_pairs(self) -> Iterator[tuple[_Until | None, Pairs]]:
        for key, changed in self._changeable.items():
            for verb, until in changed.ways:
                yield until, self._pairs_for(key, verb, until)

    def kept_by_cards(self) -> list[Pairs]:
        return [pairs for _, pairs in self._all_pairs() if pairs.zones]

    def expiring(self, scope: Scope, part: nodes.Part, stage: str) -> list[p.Statement]:
        """The first or last lines of a phase or action, which end what was to last until then."""
        b, lines = Builder(self._checker, part.name.span), list[p.Statement]()
        for until, pairs in self._all_pairs():
            if until == (part.name.text, stage, True):
                lines += pairs.keep(lambda x: b.test("is not", x, scope.actor(b.span)), column=2)
            elif until == (part.name.text, stage, False):
                lines += map(b.clear, pairs.lists)
        scope.routine.needs.update(["table"] if lines else [])
        return lines

    def change(
        self, scope: Scope, line: nodes.Change, target: p.Value, given: p.Value
    ) -> list[p.Statement] | None:
        """A `set`, `add` or `subtract` for one card, player or define. None for a track."""
        checker, b = self._checker, Builder(self._checker, line.span)
        key = target.routine.name if isinstance(target, p.Use) else ""
        until = self._until(line)
        if line.until:
            moment(checker, line.until.name, "phase or action", nodes.Phase, nodes.Action)
        if line.until and (key not in self.routines or not isinstance(target, p.Use)):
            _refuse(scope, target)
        if not isinstance(target, p.Use):
            return None
        subject = target.arguments[-1] if target.arguments else b.number(0)
        if key in self.routines and (line.verb, until) in self._changeable[key].ways:
            given = amount(scope, line.verb, given, target.type)
            by = [scope.actor(b.span)] if until and until.is_mine else []
            return self._pairs_for(key, line.verb, until).add(subject, given, *by)
        if track := checker.effects.card_tracks.kept.get(key):
            new = changed_by(scope, line.verb, b.use(track.reader, subject), given)
            return [b.do(track.writer, subject, new)]
        return None

    def check_all(self) -> None:
        """Every `while in` block, and the marks that a table draws on a card."""
        checker = self._checker
        for block in (x for script in self._scripts for x in script.abilities(nodes.Lasting)):
            self._check_lines(block.body)
        tracks = [x for x in checker.parts.values() if isinstance(x, nodes.CardTrack)]
        plain = (key for key, x in self._changeable.items() if not self._has_brackets(x.name))
        for key in dict.fromkeys([*plain, *(part.name.text for part in tracks)]):
            now = (
                self._routine(key, self._changeable[key].name.span)
                if key in self._changeable
                else None
            )
            if isinstance(part := checker.parts.get(key), nodes.CardTrack):
                track = checker.effects.card_tracks.track(part)
                b = Builder(checker, part.name.span)
                start = b.define(f"{key} at first", [b.variable(t.CARD)], track.start)
                checker.program.marks.append(p.Mark(key, now or track.reader, start, False))
            elif now and self._subject_type(key) == t.CARD:
                checker.program.marks.append(p.Mark(key, now, self._printed[key], True))

    def _check_lines(self, body: nodes.Block) -> None:
        checker = self._checker
        for line in body:
            if isinstance(line, nodes.If):
                for lines in (*(branch.body for branch in line.branches), line.otherwise):
                    self._check_lines(lines)
            elif not isinstance(line, nodes.Change) or line.until:
                advice = (
                    "it holds only `add`, `subtract`, `set` and `if`, with no `until`; for"
                    " something that happens, write `when … while in ZONE:`"
                )
                checker.refuse("misplaced", "`while in` cannot hold this line", line.span, advice)
            elif not ((name := _name_in(line.target)) and self._key(name)):
                b = Builder(checker, line.span)
                scope = card_scope(b, b.variable(t.PLAYER), this=b.variable(t.CARD))
                _refuse(scope, value(scope, line.target))


def _refuse(scope: Scope, target: p.Value) -> None:
    advice = "a track changes for good; declare it with `define`, as in `define draws = 1`"
    scope.mismatch(target, "a card's field or a define, which can change for a time", advice)


def _lines_of(block: nodes.Lasting) -> nodes.Block:
    if block.test is None:
        return block.body
    return (nodes.If(block.span, (nodes.Branch(block.span, block.test, block.body),), ()),)


def _name_in(target: nodes.Expr) -> nodes.Name | None:
    name = target.name if isinstance(target, nodes.Member) else target
    return name if isinstance(name, nodes.Name) else None


def _hint(verb: str, type: t.Type) -> t.Type:
    return type if verb == "set" else type.item or type


def _applied(b: Builder, verb: str, old: p.Value, amounts: p.Value) -> p.Value:
    """Of several that set it, the last counts. A blank number stays blank."""
    if verb == "set":
        return b.latest(b.together(b.items(old.type.plain, old), amounts))
    if old.type.kind == "list":
        return combined(b, verb, old, b.joined(amounts))
    total = combined(b, verb, old, b.call("sum", t.NUMBER, amounts))
    return b.either(b.test("is", old, b.blank(t.NUMBER)), b.blank(t.NUMBER), total)


def _is_among(b: Builder, it: p.Value, items: p.Value) -> p.Value:
    """`it in items`, without making the list: only `it` is put to the list's tests."""
    match items:
        case p.Each(value=None, test=test) if test:
            passes = substituted(test, {items.variable: it})
            return b.all_of([_is_among(b, it, items.items), passes])
        case p.Operation(name="without_one", operands=(some, one)):
            return b.all_of([b.test("is not", it, one), _is_among(b, it, some)])
        case p.Operation(name="deck" | "everyone"):
            return b.truth(True)
    return b.test("in", it, items)
