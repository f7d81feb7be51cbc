"""Reads the lines that hold no others: what each tells, to whom, and what it changes.

A new statement is read here. It must report what it changes with `_changes`, and pass whatever it
tells through `_tells`. If a secret settles *which* places it changes, it is a `_veil` too.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace

from cardrules.base.tree import walk
from cardrules.facts.lines import is_whole_deck, reach
from cardrules.facts.openness.facts import (
    ALL,
    NAMED,
    OWNER,
    PLAIN,
    TRACKED,
    Dependencies,
    Fact,
    Group,
    Secret,
    Secrets,
    Spot,
)
from cardrules.facts.openness.findings import Fork, HowTaken, TogetherTurn, Use
from cardrules.facts.openness.flow import IN_PICKS, Effect, Flow, changed_by
from cardrules.facts.openness.notes import Notes
from cardrules.facts.openness.signs import ANY, Ahead, SignReader, unsteady
from cardrules.facts.openness.sources import Sources, holds_cards
from cardrules.facts.openness.terms import Term
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.substitution import substituted

# A larger `let` is not written out in the lines that use it.
SMALL_LET = 60


@dataclass
class Context:
    """Where a line stands in its routine. Each block has its own copy."""

    routine: p.Routine
    # What may come after this line, and after a `give` or `leave the loop`.
    follow: Ahead
    on_leaving: Ahead
    around: tuple[int, ...] = ()
    # For a `say`, the lines that follow it in its block.
    rest: p.Block = ()
    # The `id` of the innermost loop, and the variables that are used after this line.
    loop: int = 0
    used_later: frozenset[p.Variable] = frozenset()
    # The `way` at which each variable was declared.
    declared: dict[p.Variable, frozenset[tuple[int, Secrets]]] = field(default_factory=dict)
    # `let`s that would still come out the same, as the table has not changed.
    fresh: dict[p.Variable, p.Value] = field(default_factory=dict)


class SimpleLines:
    def __init__(self, program: p.Program, secret_picks: dict[p.Variable, str]) -> None:
        self._program, self._sources, self._signs = program, Sources(program), SignReader(program)
        self._terms, self._notes = self._sources.terms, Notes(self._sources)
        self._found = self._notes.found
        self._found.secret_picks = dict(secret_picks)
        # Each of these gathers the effects of the lines that are read while it is in the list.
        self._effects: list[set[Effect]] = []
        self._turns: dict[Term | None, TogetherTurn] = {}
        # How each value that has been told was written.
        self._spelt: dict[Term | None, p.Value] = {}

    def _has(self, effects: Iterable[Effect]) -> None:
        for gathered in self._effects:
            gathered.update(effects)

    def _changes(
        self, line: p.Statement, effects: set[Effect], flow: Flow, kept: Iterable[Fact] = ()
    ) -> None:
        self._has(effects)
        zones = {each.spot for each in effects if each.kind == "zone"}
        names = changed_by(effects)
        if names & {NAMED, TRACKED}:
            names.update(self._program.zones)
        if (turn := self._turns.get(flow.facts.actor)) and not isinstance(line, p.Shuffle | p.Deal):
            for each in effects:
                is_own = self._sources.is_same(each.spot.owner, turn.actor, flow.facts)
                turn.changes[line.span, each.spot] = is_own
        flow.change(names, kept)
        flow.scatter(zones)

    def _veil(
        self, line: p.Statement, tests: tuple[p.Value, ...], effects: set[Effect], flow: Flow
    ) -> None:
        """Those who cannot work the tests out see nothing of the line but what it leaves."""
        self._notes.fork(line, Fork(tests, id(line), None), effects, flow)
        self._hide_sizes(effects, flow)

    def _hide_sizes(self, effects: Iterable[Effect], flow: Flow) -> None:
        names = {each.spot.name for each in effects if each.kind == "zone"}
        names = set(self._program.zones) if names & {NAMED, TRACKED} else names
        flow.facts = replace(flow.facts, veiled=flow.facts.veiled | names)

    def _tells(
        self, use: Use, value: p.Value, hearers: list[Term | None], flow: Flow
    ) -> Dependencies | None:
        """Gives what the value depends on, if all the hearers know it. One of None is anybody."""
        found = flow.of(value)
        free = ("lots", "actor") if _is_of_players(value.type) else ("lots",)
        for hearer in hearers:
            secrets = (each for each in found.secrets if use != "say" or each.kind not in free)
            if unknown := [x for x in secrets if not self._sources.knows(hearer, x, flow.facts)]:
                self._notes.expose(use, value, unknown, hearer, flow)
                self._found.secret_values.add(id(value))
                return None
        return found

    def _hearers(self, to: p.Value | None, flow: Flow) -> tuple[list[Term | None], list[Group]]:
        """Each player who may hear a line, and those who are sure to."""
        if to is None:
            return [None], [ALL]
        if isinstance(to, p.Operation) and to.name == "list":
            players = [flow.of(each).term for each in to.operands]
            return players, [Group("player", each) for each in players if each]
        listed = flow.of(to).term
        if listed and listed.head == "members":
            return [self._terms.item(listed, "hearer")], [Group("team", listed.parts[0])]
        is_all = listed and (listed.head, flow.facts.is_among) in _EVERYBODY
        groups = [ALL] if is_all else [Group("list", listed)] if listed else []
        return [self._terms.item(listed, "hearer")], groups

    def _reveal(self, value: p.Value, groups: Iterable[Group], flow: Flow) -> None:
        """These players learn the value, and so each part of it."""
        found, groups = flow.of(value), list(groups)
        if not found.secrets:
            return
        self._spelt[found.term] = value
        flow.learn(found.term, groups)
        for spot in found.lies_in if found.is_whole else ():
            flow.learn(self._sources.term_of(spot), groups)
        match value:
            case p.Operation(name="list" | "not") | p.Operation(name="followed_by") if (
                value.name != "followed_by" or not found.size
            ):
                for part in value.operands:
                    self._reveal(part, groups, flow)
            case p.Operation(name="top" | "first", operands=(p.Constant(value=int(n)), items)):
                flow.learn(self._terms.of("first", flow.of(items).term) if n > 0 else None, groups)

    # Variables and tracks

    def _bind(
        self,
        line: p.Statement,
        variable: p.Variable,
        values: tuple[p.Value, ...] | None,
        found: Dependencies,
        flow: Flow,
    ) -> None:
        """The watcher takes a seat to know the variable if it can work out the `values`."""
        self._notes.bind(line, variable, values, found)
        flow.bind(variable, stored(found, values[0] if values else None))

    def _let(self, line: p.Let, at: Context, flow: Flow) -> None:
        found, value = flow.of(line.value), line.value
        if isinstance(value, p.Operation) and value.name in ("somebody", "playing_from"):
            found = as_actor(found)
        self._bind(line, line.variable, (value,), found, flow)
        at.declared[line.variable] = flow.way
        if found.secrets and len(list(walk(value := substituted(value, at.fresh)))) <= SMALL_LET:
            at.fresh[line.variable] = value

    def _set_variable(
        self,
        line: p.Statement,
        variable: p.Variable,
        values: tuple[p.Value, ...] | None,
        found: Dependencies,
        at: Context,
        flow: Flow,
    ) -> None:
        way = flow.way_since(at.declared.get(variable, frozenset()))
        self._has([Effect("variable", variable=variable)])
        found = found.settled_by(way)._replace(term=None) if way.secrets else found
        self._bind(line, variable, values, found, flow)

    def _assign(self, line: p.Assign, at: Context, flow: Flow) -> None:
        found, target = flow.of(line.value), line.target
        if isinstance(target, p.Track):
            return self._set_track(line, target, found, at, flow)
        values = (line.value,) if line.verb == "set" else (line.value, target)
        if line.verb != "set":
            found = found.either(flow.of(target))._replace(term=None)
        return self._set_variable(line, target.variable, values, found, at, flow)

    def _set_track(
        self, line: p.Assign, track: p.Track, found: Dependencies, at: Context, flow: Flow
    ) -> None:
        slot, which = self._program.tracks[track.name], self._which(track, flow)
        spot, place = self._spot(track, flow), flow.of(track)
        effects, kept, is_clear = {Effect("track", spot)}, [], not (flow.way or which.secrets)
        if slot.visibility.is_public:
            is_checked = holds_cards(slot.type) or slot.is_internal
            if is_checked and not self._tells("track", line.value, [None], flow):
                self._notes.ask(line, line.value)
                flow.facts = replace(flow.facts, veiled=flow.facts.veiled | {track.name})
            elif not which.secrets:
                self._reveal(line.value, [ALL], flow)
        else:
            self._set_secret(line, track, found.settled_by(which), at, flow)
            if is_clear:
                self._reveal(line.value, self._sources.viewers(spot), flow)
                found = flow.of(line.value)
            if which.secrets:
                self._veil(line, _which_values(track), effects, flow)
            is_clear = is_clear and not found.secrets and (line.verb == "set" or not place.secrets)
            kept = self._facts_of({track.name}, flow) if is_clear else []
            kept += [Fact(place.term)] if is_clear and place.term else []
        self._changes(line, effects, flow, kept)
        flow.add(kept)
        is_copy = line.verb == "set" and not (
            flow.way or which.secrets or slot.visibility.is_public
        )
        if is_copy and isinstance(line.value, p.Local) and found.secrets and place.term:
            # To show the track is now to show the variable.
            flow.variables = flow.variables | {line.value.variable: found._replace(term=place.term)}
        if track.type in (t.PLAYER, t.TEAM):
            self._sources.compared.add(frozenset([place.term, found.term]))
            if is_clear and found.term and track.name not in found.term.mentions:
                flow.relate("same", place.term, found.term)
            players, is_nobody = self._terms.players, line.value.type == t.NOTHING
            if is_nobody or (found.term and self._sources.is_in(found.term, players, flow.facts)):
                flow.learn(self._terms.of("among", place.term, players))

    def _set_secret(
        self, line: p.Assign, track: p.Track, found: Dependencies, at: Context, flow: Flow
    ) -> None:
        for variable in found.picks | flow.steering:
            self._found.secret_picks.setdefault(variable, track.name)
        if found.secrets:
            self._notes.ask(line, line.value)
        if line.verb != "set":
            self._found.increments.add(id(line.value))
        pick = line.value.variable if isinstance(line.value, p.Local) else None
        is_pick = any(pick is each.variable for each in at.routine.picks)
        is_roll = (
            pick is not None and not pick.name and any(x.kind == "lots" for x in found.secrets)
        )
        is_copied = line.verb == "set" and not flow.way and (is_pick or is_roll)
        self._notes.manner(line.value, HowTaken(pick=pick if is_copied else None))
        if pick and is_copied and is_pick:
            self._found.hidden_picks[pick] = self._program.tracks[track.name].choices

    def _which(self, place: p.Place, flow: Flow) -> Dependencies:
        found = PLAIN
        for value in _which_values(place):
            found = found.settled_by(flow.of(value))
        return found

    def _spot(self, place: p.Place, flow: Flow) -> Spot:
        every = Dependencies(term=self._terms.every)
        parts = (flow.of(each) if each else every for each in (place.owner, place.index))
        return Spot(place.name, *(None if each.secrets else each.term for each in parts))

    def _facts_of(self, names: Container[str], flow: Flow) -> list[Fact]:
        """Those that say who knows the whole of one of these zones or tracks."""
        return [x for x in flow.facts.told if x.term.head == "place" and x.term.detail in names]

    def _roll(self, line: p.Roll, at: Context, flow: Flow) -> None:
        at.declared[line.variable] = flow.way
        self._tells("say", line.items, [None], flow)
        found = _LOTS if line.is_secret else PLAIN
        self._bind(line, line.variable, None if line.is_secret else (), found, flow)

    def _shuffle(self, line: p.Shuffle, at: Context, flow: Flow) -> None:
        target, found = line.target, flow.of(line.target)
        if target.type.is_zone:
            effects = {Effect("zone", spot) for spot in found.lies_in}
            if self._is_scattered(found):
                self._veil(line, (target,), effects, flow)
            self._changes(line, effects, flow)
        elif isinstance(target, p.Local):
            lots = found._replace(secrets=found.secrets | _LOTS.secrets, by_place=False, term=None)
            self._set_variable(line, target.variable, None, lots, at, flow)
        elif isinstance(target, p.Track):
            self._changes(line, {Effect("track", self._spot(target, flow))}, flow)

    # Cards

    def _is_scattered(self, cards: Dependencies) -> bool:
        """Whether a secret settles which zones they lie in."""
        is_in_one = len(cards.lies_in) == 1 and all(map(self._is_one_zone, cards.lies_in))
        return bool(cards.secrets) and not cards.by_place and not is_in_one

    def _is_one_zone(self, spot: Spot) -> bool:
        slot, every = self._program.zones.get(spot.name), self._terms.every
        if not (slot and spot.owner and spot.position) or spot.owner.head == "each":
            return False
        has_one_owner = slot.owner == "table" or spot.owner is not every
        return has_one_owner and (slot.row is None or spot.position is not every)

    def _manner(self, cards: p.Value, at: Context, flow: Flow) -> HowTaken:
        found = flow.of(cards)
        pick = cards.variable if isinstance(cards, p.Local) else None
        is_pick = found.picks == {pick} and all(each.kind == "pick" for each in found.secrets)
        is_pick = is_pick and any(pick is each.variable for each in at.routine.picks)
        are_read_now = all(
            x.stored_at is None and x.name in self._program.zones for x in found.secrets
        )
        manner = HowTaken(
            found.by_place,
            frozenset(each.name for each in found.secrets) if are_read_now else None,
            pick if is_pick else None,
            all(each.kind == "pick" for each in found.secrets) and bool(found.picks),
            found.lies_in == {Spot(NAMED)} and not found.secrets,
        )
        if flow.way or flow.doubt:
            is_sure_enough = not flow.way and flow.doubt == IN_PICKS
            manner = HowTaken(shows_picks=manner.shows_picks and is_sure_enough)
        self._notes.manner(cards, manner)
        return manner

    def _move(self, line: p.Move, at: Context, flow: Flow) -> None:
        cards, zone = flow.of(line.cards), flow.of(line.zone)
        manner = self._manner(line.cards, at, flow)
        is_list, slot = line.cards.type != t.CARD, self._program.zones.get(line.zone.type.name)
        effects = {Effect("zone", spot) for spot in cards.lies_in | zone.lies_in}
        is_veiled = self._is_veiled(line, cards, zone, at, flow)
        if is_veiled:
            strays = {Effect("zone", spot) for spot in cards.strays}
            facts = flow.facts
            self._veil(line, (line.cards, line.zone), effects | strays, flow)
            if self._keeps_sizes_plain(cards, zone, facts.veiled):
                flow.facts = replace(flow.facts, veiled=facts.veiled)
        is_clear = not (is_veiled or flow.way or flow.doubt)
        if is_list and not cards.by_place:
            self._notes.proof(line, substituted(line.cards, at.fresh) if is_clear else None, flow)
        is_on_top = not (is_list or line.under) and slot is not None and not slot.is_sorted
        for spot in zone.lies_in:
            if slot and (is_on_top or not slot.visibility.top_only):
                self._reveal(line.cards, self._sources.viewers(spot), flow)
        if not is_list and all(self._is_public(spot.name) for spot in cards.lies_in | cards.strays):
            self._reveal(line.cards, [ALL], flow)
        unseen = flow.of(line.cards).secrets
        if manner.pick and unseen:
            self._found.hidden_picks[manner.pick] = None
        if flow.way:
            self._has({Effect("zone", spot) for spot in cards.strays})
        self._land(line, effects, unseen | zone.size, zone.lies_in, is_veiled, flow)
        if is_whole_deck(line.cards) and not (flow.way or zone.size):
            self._gather(flow)
        elif is_clear:
            flow.add(
                Fact(x) for x in map(self._sources.term_of, cards.lies_in) if x and cards.is_whole
            )
        if is_on_top and is_clear and not unseen:
            flow.learn(self._terms.of("first", zone.term))
        if is_on_top and all(each.stored_at for each in cards.secrets):
            flow.partly_shown |= {line.zone.type.name}

    def _keeps_sizes_plain(
        self, cards: Dependencies, zone: Dependencies, veiled: frozenset[str]
    ) -> bool:
        """Whether all can tell how many cards leave which zone for which, or none leaves at all."""
        names = {spot.name for spot in cards.lies_in | zone.lies_in}
        if zone.size or cards.strays or self._is_scattered(cards) or names & veiled:
            return False
        return not cards.size or cards.lies_in == zone.lies_in

    def _is_public(self, zone: str) -> bool:
        return zone in self._program.zones and self._program.zones[zone].visibility.is_public

    def _is_veiled(
        self, line: p.Move, cards: Dependencies, zone: Dependencies, at: Context, flow: Flow
    ) -> bool:
        """Whether a secret shapes the move in a way that counting the zones may not tell."""
        target, names = line.zone.type.name, {spot.name for spot in cards.lies_in}
        if is_whole_deck(line.cards) and not zone.size:
            return False
        zones = flow.facts.veiled & self._program.zones.keys()
        if zones and (zones & {target, *names} or names & {NAMED, TRACKED} or cards.strays):
            return True
        is_list, is_scattered = line.cards.type != t.CARD, self._is_scattered(cards)
        if self._is_public(target) or not (
            zone.size or is_scattered or (is_list and cards.secrets)
        ):
            return False
        # Their order may tell of other cards than these.
        if is_list and not cards.by_place and self._reads_other_secrets(cards):
            return True
        if not (zone.size or is_scattered or cards.size):
            return False
        ahead = at.follow.traffic.first
        changing = unsteady({*ahead, *(x for x in self._signs.traffic((line,)).first if x.path)})
        pairs = ((one, two) for one in cards.lies_in for two in zone.lies_in)
        if changing & {target, ANY} or any(self._may_be_one(*pair) for pair in pairs):
            return True
        touched = {sign.detail for sign in ahead}
        return bool((is_scattered and touched & names) or (zone.size and target in touched))

    def _reads_other_secrets(self, cards: Dependencies) -> bool:
        """Whether anything but a pick, or the faces of their own zones, settles which they are."""
        every = self._terms.every
        own = {(spot.name, None if spot.owner is every else spot.owner) for spot in cards.lies_in}
        return any(x.kind != "pick" and (x.name, x.owner) not in own for x in cards.secrets)

    def _may_be_one(self, one: Spot, other: Spot) -> bool:
        if one.name not in (other.name, NAMED, TRACKED):
            return False
        return not (one.owner and other.owner and self._terms.are_apart(one.owner, other.owner))

    def _land(
        self,
        line: p.Statement,
        effects: set[Effect],
        unseen: Secrets,
        targets: Iterable[Spot],
        is_veiled: bool,
        flow: Flow,
    ) -> None:
        """Who knew all of one of the zones still does, if they know which cards have moved."""
        spots, kept = {each.spot for each in effects}, []
        names = {spot.name for spot in spots}
        is_hidden = is_veiled or flow.way or (flow.doubt and unseen)
        everywhere = self._program.zones if names & {NAMED, TRACKED} else names
        for fact in [] if is_hidden else self._facts_of(everywhere, flow):
            here = Spot(str(fact.term.detail), *fact.term.parts)
            touched = [spot for spot in spots if self._may_be_one(spot, here)]
            if fact.group == OWNER:
                is_kept = all(flow.knows(spot.owner, unseen) for spot in touched)
            else:
                is_kept = not touched or all(fact.group in each.known_to for each in unseen)
            kept += [fact] * is_kept
        if dealt := {each.name for each in unseen} & self._notes.dealt - flow.partly_shown:
            self._notes.dealt.update(filled := [spot.name for spot in targets])
            if any(self._program.zones[name].starts_full for name in dealt):
                self._notes.dealt_blind.update(filled)
        self._changes(line, effects, flow, kept)

    def _gather(self, flow: Flow) -> None:
        """The whole deck is in its own order, in one zone."""
        flow.add(self._all_known(self._program.zones))
        flow.facts = replace(flow.facts, veiled=flow.facts.veiled.difference(self._program.zones))
        flow.partly_shown = frozenset()

    def _all_known(self, names: Iterable[str]) -> Iterator[Fact]:
        for name in names:
            slot, every = self._sources.slot(name), self._terms.every
            term = self._sources.term_of(Spot(name, every, every))
            # A stock is meant to be secret, even if nobody has shuffled it.
            if term and not (slot.visibility.is_public or slot.starts_full):
                yield Fact(term)
                yield from [Fact(term, OWNER)] * (slot.owner == "player")

    def _deal(self, line: p.Deal, flow: Flow) -> None:
        source, zones = flow.of(line.source), flow.of(line.zones)
        effects = {Effect("zone", spot) for spot in source.lies_in | zones.lies_in}
        tests = (line.source, line.zones, *filter(None, [line.count]))
        is_veiled = bool(source.size or zones.size or (line.count and flow.of(line.count).secrets))
        if is_veiled:
            self._veil(line, tests, effects, flow)
        self._land(line, effects, source.secrets, zones.lies_in, is_veiled, flow)

    def _swap(self, line: p.Swap, at: Context, flow: Flow) -> None:
        values = line.one, line.other
        one, other = sides = list(map(flow.of, values))
        spots = one.lies_in | other.lies_in | one.strays | other.strays
        effects, names = {Effect("zone", spot) for spot in spots}, {spot.name for spot in spots}
        # A card that is swapped with itself would show nothing.
        may_meet = any(self._may_be_one(a, b) for a in one.lies_in for b in other.lies_in)
        is_veiled = bool(names & flow.facts.veiled) or any(
            self._is_scattered(side) or (may_meet and side.secrets and not side.by_place)
            for side in sides
        )
        if is_veiled:
            self._veil(line, values, effects, flow)
        for value, places in zip(values, (other.lies_in, one.lies_in), strict=True):
            self._manner(value, at, flow)
            if len(places) == 1 and all(self._is_public(spot.name) for spot in places):
                self._reveal(value, [ALL], flow)
        self._land(line, effects, one.secrets | other.secrets, spots, is_veiled, flow)

    # Telling

    def _show(self, line: p.Show, at: Context, flow: Flow) -> None:
        cards, found = line.cards, flow.of(line.cards)
        self._manner(cards, at, flow)
        parts = cards.operands if isinstance(cards, p.Operation) and cards.name == "list" else ()
        may_be_nothing = any(flow.of(part).size for part in parts)
        is_sized = not (found.size or may_be_nothing or self._is_scattered(found))
        if line.to and (not is_sized or self._reads_other_secrets(found)):
            # The others must not learn how many there were, or which.
            self._notes.ask(line, cards)
        flow.partly_shown |= {x.name for x in found.secrets} | {x.name for x in found.lies_in}
        self._reveal(cards, self._hearers(line.to, flow)[1], flow)

    def _show_track(self, line: p.ShowTrack, flow: Flow) -> None:
        flow.partly_shown |= {line.track.name}
        self._reveal(line.track, self._hearers(line.to, flow)[1], flow)

    def _point_out(self, line: p.PointOut, flow: Flow) -> None:
        """Those who are told learn the test itself, and which places it is of."""
        fields = (node.name for node in reach(line.test) if isinstance(node, p.Field))
        self._found.pointed_fields.update(dict.fromkeys(fields))
        hearers, groups = self._hearers(line.to, flow)
        deck = p.Operation(line.test.span, t.CARDS, "deck", ())
        test = self._found.pointed_tests.setdefault(
            id(line), p.Each(line.test.span, t.CARDS, line.variable, deck, None, line.test)
        )
        if self._tells("point", test, hearers, flow) is None:
            self._notes.ask(line, test)
        elif groups == [ALL]:
            passing = p.Each(line.span, t.CARDS, line.variable, line.cards, None, line.test)
            flow.learn(self._terms.of("count", flow.of(passing).term))

    def _publish_ahead(self, lines: p.Block, flow: Flow) -> None:
        """A text may tell what the very next lines put in an open track."""
        changed = set[str]()
        for line in lines:
            match line:
                case p.Assign(target=p.Track() as track) if self._program.tracks[
                    track.name
                ].visibility.is_public:
                    term = flow.of(line.value).term
                    is_plain = not (holds_cards(track.type) or self._which(track, flow).secrets)
                    if is_plain and term and term.mentions.isdisjoint(changed):
                        self._reveal(line.value, [ALL], flow)
                    changed.add(track.name)
                case p.Say():
                    pass
                case _:
                    return

    def _say(self, line: p.Say, at: Context, flow: Flow) -> None:
        self._publish_ahead(at.rest, flow)
        hearers, groups = self._hearers(line.to, flow)
        # To name a player may be what makes the rest of the text known.
        for value in sorted(line.text.values, key=lambda each: not _is_of_players(each.type)):
            if self._tells("say", value, hearers, flow) is None:
                self._notes.ask(line, value)
            elif any(each.kind in ("lots", "actor") for each in flow.of(value).secrets):
                self._reveal(value, groups, flow)


_LOTS = Dependencies(frozenset([Secret("", "lots")]))
_EVERYBODY = {("everyone", False), ("everyone", True), ("players", False)}


def as_actor(found: Dependencies) -> Dependencies:
    """A player who is to act knows it, and the rules may say who it is."""
    found = found._replace(picks=frozenset())
    return found.with_each(kind="actor", known_to=frozenset([Group("player", found.term)]))


def stored(found: Dependencies, value: p.Value | None) -> Dependencies:
    """Marks its secrets as read earlier, by this value: the zones may have changed since."""
    if value is None or all(each.stored_at for each in found.secrets):
        return found

    def marked(secrets: Secrets) -> Secrets:
        return frozenset(each._replace(stored_at=each.stored_at or value.span) for each in secrets)

    return found._replace(secrets=marked(found.secrets), size=marked(found.size))


def _which_values(place: p.Place) -> tuple[p.Value, ...]:
    return tuple(filter(None, [place.owner, place.index]))


def _is_of_players(type: t.Type) -> bool:
    return type in (t.PLAYER, t.TEAM)
