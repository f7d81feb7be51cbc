"""How a game's table looks: worked out once from the rules, and then overruled by `table:`.

    zone played per player: seen by all             facing played
    zone down[7]: hidden                            together down, up
    zone up[7]: seen by all
    track score per player = 0                      always show score
    track category: category                        highlight category
    action resign:                                  confirm resign
        set resigned to yes

`written` gives the outcome as such lines, for a designer to read and change.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from cardrules.base.tree import Placed, walk
from cardrules.facts.lines import (
    reach,
    reads_no_secret,
    scoring_tracks,
    tracks_changed,
    whole_zones,
)
from cardrules.facts.results import usual_results
from cardrules.ir import program as p
from cardrules.ir import types as t

_FOUND: WeakKeyDictionary[p.Program, Looks] = WeakKeyDictionary()


def looks(program: p.Program) -> Looks:
    if program not in _FOUND:
        _FOUND[program] = Looks(program)
    return _FOUND[program]


class Looks:
    """Each part is given by its name."""

    def __init__(self, program: p.Program) -> None:
        nodes = list(walk(*(tree for routine in program.routines for tree in routine.trees())))
        moves = [node for node in nodes if isinstance(node, p.Move)]
        self.facing = _overruled(program, "facing", _usual_facing(program, moves))
        self.results = _overruled(program, "result", usual_results(program, self.facing))
        # Those that `table:` names are shown even if they clear cards away without a word.
        self.named_results = _overruled(program, "result", ())
        self.pinned = _overruled(program, "always show", _usual_pins(program))
        self.confirmed = _overruled(program, "confirm", _resignations(program, nodes))
        self.highlighted = _overruled(program, "highlight", _usual_highlights(program, nodes))
        self.groups = _groups(program)
        self._group_numbers = {name: at for at, group in enumerate(self.groups) for name in group}
        # By identity, the value of each `add` line: a result tells of what it adds.
        self.amounts_added = {
            id(x.value) for x in nodes if isinstance(x, p.Assign) and x.verb == "add"
        }
        # The tracks that each action sets.
        self.sets = {name: tracks_changed(action) for name, action in program.actions.items()}
        self.statuses: dict[str, list[p.Status]] = {}
        for each in program.statuses:
            self.statuses.setdefault(each.kind, []).append(each)
        # By identity, the texts of those that read nothing that is kept from anybody.
        self.public_texts = {
            id(each.text)
            for each in program.statuses
            if all(reads_no_secret(program, part) for part in (each.text, each.test) if part)
        }
        self.shapes = {name: self._shape(slot) for name, slot in program.zones.items()}
        self.main_hand = _main_hand(program, self.shapes)
        # Columns stay in their places, so the piles above them must too.
        has_columns = "column" in self.shapes.values()
        # Zones whose places are drawn even when they are empty.
        self.kept = {
            name
            for name, slot in program.zones.items()
            if (slot.shown_as and slot.row)
            or self.group_of(name) is not None
            or (slot.owner == "table" and (has_columns or slot.visibility == ("all", True)))
        }
        # Zones that are read from the top down: sorted, or only ever added to at the bottom.
        on_top = {move.zone.type.name for move in moves if not move.under}
        on_top |= {node.name for node in nodes if isinstance(node, p.Deal)}
        self.top_first = {
            name for name, slot in program.zones.items() if slot.is_sorted or name not in on_top
        }

    def group_of(self, name: str) -> int | None:
        return self._group_numbers.get(name)

    def _shape(self, slot: p.Slot) -> str:
        seen = slot.visibility
        if slot.name in self.facing:
            return "front"
        if slot.shown_as:
            return "stack" if slot.shown_as == "pile" else slot.shown_as
        if seen.top_only or seen.audience == "nobody":
            return "stack"
        return "row" if seen.is_public else "hand"


def written(program: p.Program) -> list[str]:
    """The lines of a `table:` that says all of it."""
    found = looks(program)
    lines = [
        ("result", found.results),
        ("facing", found.facing),
        *(("together", group) for group in found.groups),
        ("always show", found.pinned),
        ("highlight", found.highlighted),
        ("confirm", found.confirmed),
    ]
    roles = [f"{word} {', '.join(map(p.own_name, names))}" for word, names in lines if names]
    texts = (each.me.span.text for each in program.statuses if each.kind in ("prompt", "button"))
    return roles + [" ".join(text.split()) for text in texts]


def _overruled(program: p.Program, keyword: str, usual: Iterable[str]) -> list[str]:
    holds = dict.fromkeys(usual, True)
    for role in program.roles:
        if role.keyword == keyword:
            holds |= dict.fromkeys(role.names, not role.is_denied)
    return [name for name in holds if holds[name]]


def _usual_facing(program: p.Program, moves: list[p.Move]) -> list[str]:
    """The first open zone of each player's that cards are turned up in, and then swept from."""
    swept = {name for move in moves for name in whole_zones(move.cards)}

    def is_public(name: str) -> bool:
        return name in program.zones and program.zones[name].visibility.is_public

    def comes_from_open_zones(move: p.Move) -> bool:
        sources = [node.name for node in walk(move.cards) if isinstance(node, p.Zone)]
        return bool(sources) and all(map(is_public, sources))

    played_to = {move.zone.type.name for move in moves if not comes_from_open_zones(move)}
    return [
        name
        for name, slot in program.zones.items()
        if slot.owner == "player" and is_public(name) and name in swept and name in played_to
        if not (slot.is_sorted or slot.row or slot.shown_as)
    ][:1]


def _groups(program: p.Program) -> list[list[str]]:
    """Rows of one length belong together if they are shown alike, or are indexed alike."""
    slots = program.zones | program.tracks
    sharing: dict[tuple[object, p.Value | None], list[str]] = {}
    for name, slot in program.zones.items():
        if slot.row and slot.shown_as in ("column", "grid"):
            sharing.setdefault(((slot.shown_as, slot.owner), slot.row), []).append(name)
    for node in walk(*(tree for routine in program.routines for tree in routine.trees())):
        if isinstance(node, p.Place) and isinstance(node.index, p.Local) and node.name in slots:
            sharing.setdefault((node.index.variable, slots[node.name].row), []).append(node.name)
    groups: list[list[str]] = []
    for names in sharing.values():
        joined = {*names, *(name for group in groups if set(names) & set(group) for name in group)}
        groups = [group for group in groups if not joined & set(group)]
        groups.append([name for name in slots if name in joined])
    groups = [group for group in groups if group[0] in program.zones]
    for role in program.roles:
        if role.keyword == "together":
            groups = [[name for name in group if name not in role.names] for group in groups]
            groups += [] if role.is_denied else [list(role.names)]
    return [group for group in groups if len(group) > 1]


def _usual_pins(program: p.Program) -> list[str]:
    """The scores, and the statuses that report on the game and do not address the player."""
    reports = [
        each.name
        for each in program.statuses
        if each.kind == "status" and each.text.values and not each.me.first_use
        if reads_no_secret(program, each.text)
        and not re.search(r"(?i)\byour?\b", each.text.original)
    ]
    return [*scoring_tracks(program), *reports]


def _usual_highlights(program: p.Program, nodes: list[Placed]) -> list[str]:
    """A category that the table shares, and the fields that settle a tie in a category."""
    tracks = [
        name
        for name, slot in program.tracks.items()
        if slot.type == t.CATEGORY and slot.owner == "table" and not slot.row
    ]
    rankings = (list(walk(*node.keys)) for node in nodes if isinstance(node, p.Ranked))
    by_category = (keys for keys in rankings if any(isinstance(key, p.Score) for key in keys))
    fields = [key.name for keys in by_category for key in keys if isinstance(key, p.Field)]
    return [*tracks[:1], *(name for name in fields if name in program.deck.fields)]


def _resignations(program: p.Program, nodes: list[Placed]) -> list[str]:
    """Actions that do nothing but set a track that an ending tests, and that nothing else sets."""
    tested = {
        node.name
        for routine in program.routines
        if routine.kind == "ending"
        for line in walk(*routine.body)
        if isinstance(line, p.If) and isinstance(line.then[-1] if line.then else None, p.End)
        for node in reach(line.test)
        if isinstance(node, p.Track)
    }
    changes = [
        x.target.name for x in nodes if isinstance(x, p.Assign) and isinstance(x.target, p.Track)
    ]
    found = []
    for name, action in program.actions.items():
        match [line for line in action.body if not isinstance(line, p.Say | p.Do)]:
            case [p.Assign(target=p.Track(name=track), verb="set")] if not action.picks:
                found += [name] * (track in tested and changes.count(track) == 1)
            case [] if any(map(_ends_at_once, action.body)):
                found.append(name)
    return found


def _ends_at_once(line: p.Statement) -> bool:
    match line:
        case p.Do(routine=p.Routine(kind="ending", body=(p.Among(body=(p.If(test=test),)),))):
            return isinstance(test, p.Constant)
    return False


def _main_hand(program: p.Program, shapes: dict[str, str]) -> str | None:
    """Of the zones that a player holds, the first that actions pick from. It is drawn nearest."""
    picks = (pick.items for action in program.actions.values() for pick in action.picks)
    picked = {node.name for node in walk(*picks) if isinstance(node, p.Zone)}
    hands = [
        name for name, shape in shapes.items() if shape == "hand" and not program.zones[name].row
    ]
    return min(hands, key=lambda name: name not in picked, default=None)
