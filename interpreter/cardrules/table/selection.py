"""Works out what a tap means. It selects, and makes a move only where nothing else could be meant.

With `discard CARD` and `build CARD COLUMN` on offer:

    tap                  chosen       what follows
    card:7H              card:7H      either action could take it, so it is only selected
    card:8H              card:8H      it takes the other's place
    zone:12 (a column)                the move `build 8H 2`, or else the reason why not
    zone:1 (discards)                 the move `discard 8H`, since that is where it takes the card

`buttons.py` gives each action a button, which commits whatever has been selected.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from cardrules.engine.picking import cards_to_add, is_legal, move_with
from cardrules.engine.state import State
from cardrules.facts.looks import looks
from cardrules.facts.taps import taps
from cardrules.ir import program as p
from cardrules.knowledge.belief import Belief
from cardrules.runtime.moves import Move
from cardrules.table.reasons import why_not
from cardrules.table.rehearsal import Rehearsal
from cardrules.table.scene import owners_of
from cardrules.table.spots import Spot, Spots, Way, is_card, kind_of, ways_of, zone_at
from cardrules.wording.narration import Narrator

# One move, or the same pick made for several cards in a row.
Moves = list[Move]


class Tapped(NamedTuple):
    # Empty if the tap only selects, or is refused.
    moves: Sequence[Move] = ()
    note: str = ""


class Selection:
    """One seat's, at one decision. Cards that are not `plain` are tapped to be read as well."""

    def __init__(self, state: State, belief: Belief, narrator: Narrator, plain: bool) -> None:
        code, self.seat = state.code, state.to_move or 0
        self.state, self.narrator, self.rehearsal = state, narrator, Rehearsal(belief)
        self.actions, self.ways = code.decisions[state.step].actions, ways_of(state)
        self.spots, self.taps, self.looks = (
            Spots(code, self.seat),
            taps(code.program),
            looks(code.program),
        )
        self.chosen: list[Spot] = []
        self._belief, self._is_plain = belief, plain

    # What a selection could become

    @cached_property
    def claims(self) -> dict[p.Routine, set[Spot]]:
        """For each action, legal now or not, the spots that a player could tap and mean it."""
        code = self.state.code
        claims = {action: set[Spot]() for action in self.actions}
        for spot, ways in self._ways_by_spot.items():
            for way in ways:
                claims[way.action].add(spot)
        for place, cards in zip(code.zones.places, self._belief.zones, strict=False):
            claimants = [each for each in self.actions if place.name in self.taps[each].origins]
            if claimants and self.seat in (owners_of(place, self.narrator) or (self.seat,)):
                known = [self.spots.card(card) for card in cards if card is not None]
                for action in claimants:
                    claims[action].update(known)
        return claims

    @cached_property
    def _ways_by_spot(self) -> dict[Spot, list[Way]]:
        found: dict[Spot, list[Way]] = {}
        for way in self.ways:
            for spot in {*way.spots, *map(self.spots.card, way.open.items if way.open else ())}:
                found.setdefault(spot, []).append(way)
        return found

    def cards(self, chosen: Sequence[Spot]) -> list[int]:
        return [card for spot in chosen if (card := self.spots.card_at(spot)) is not None]

    def fitting(self, chosen: Sequence[Spot]) -> list[Way]:
        if not chosen:
            return self.ways
        has_card = any(map(is_card, chosen))
        has_zone = any(zone_at(spot) is not None for spot in chosen)

        def fits(way: Way) -> bool:
            if has_zone and not has_card and any(map(is_card, way.spots)):
                return False
            extra = [spot for spot in chosen if spot not in way.spots]
            items = way.open.items if way.open else ()
            return all(self.spots.card_at(spot) in items for spot in extra)

        return list(filter(fits, self._ways_by_spot.get(chosen[0], ())))

    def _in_a_row(self, action: p.Routine, chosen: Sequence[Spot]) -> bool:
        """Whether the action can be made for each of several cards, one after another."""
        is_several = self.taps[action].repeats and len(self.cards(chosen)) == len(chosen) > 1
        return is_several and self.rehearsal.after(action, self.cards(chosen)) is not None

    def _may_be(self, chosen: Sequence[Spot]) -> bool:
        """Some cards are selected though no move takes them, so that each button can say why not.

        They are those for a pick of several, and one that more than one action could mean.
        """
        if len(chosen) == 1 and is_card(chosen[0]) and self._claimants(chosen[0]) > 1:
            return True
        return bool(self.fitting(chosen)) or any(
            self._in_a_row(action, chosen)
            or (action.picks and action.picks[-1].size and self.claims[action].issuperset(chosen))
            for action in self.actions
        )

    def _claimants(self, spot: Spot) -> int:
        return sum(spot in claims for claims in self.claims.values())

    def ready(self, action: p.Routine, chosen: Sequence[Spot]) -> list[Moves]:
        """All that the action could make of the selection, with no more cards."""
        if self._in_a_row(action, chosen):
            return [[self.state.code.moves[action][(card,)] for card in self.cards(chosen)]]
        found: list[tuple[Way, Move]] = []
        for way in self.fitting(chosen if action.picks else ()):
            has_its_cards = all(spot in chosen for spot in way.spots if is_card(spot))
            if way.action is action and has_its_cards and (move := self._move_of(way, chosen)):
                found.append((way, move))
        whole = [each for each in found if set(each[0].spots) <= set(chosen)]
        in_order = [each for each in whole if list(dict.fromkeys(each[0].spots)) == list(chosen)]
        return [[move] for _, move in in_order or whole or found]

    def _move_of(self, way: Way, chosen: Sequence[Spot]) -> Move | None:
        """For an amount, the move with the least that is listed."""
        if way.open is None:
            return way.move
        if way.open.kind == "amount":
            listed = (x for x in self.state.moves() if x.routine is way.action)
            return next(move for move in listed if move.values[:-1] == way.values)
        cards = self.cards([spot for spot in chosen if spot not in way.spots])
        return (
            move_with(self.state, way.open, cards)
            if is_legal(self.state, way.open, cards)
            else None
        )

    def by_pile(self) -> dict[Spot, list[Moves]]:
        """The moves that a tap on a pile could finish: one that they take from or add to."""
        piles: dict[Spot, list[Moves]] = {}
        for action in self.actions:
            is_open_amount = bool(action.picks) and action.picks[-1].is_amount
            if is_open_amount or action.name in self.looks.confirmed:
                continue
            if action.picks and any(self.taps[action].targets):
                continue
            for moves in self.ready(action, self.chosen) if action.picks or not self.chosen else ():
                zone = self.rehearsal.destination(moves[0])
                places = {self.spots.source(action), None if zone is None else f"zone:{zone}"}
                for spot in filter(None, places):
                    piles.setdefault(spot, []).append(moves)
        return piles

    def following(self) -> list[Spot]:
        """What can be selected to go on towards a legal move."""
        found: list[Spot] = []
        for way in self.fitting(self.chosen):
            cards = [spot for spot in way.spots if is_card(spot)]
            needs_card = cards and not any(map(is_card, self.chosen))
            found += [x for x in way.spots if not (needs_card and zone_at(x) is not None)]
            if way.open and way.open.kind == "cards":
                picked = self.cards([spot for spot in self.chosen if spot not in way.spots])
                found += map(self.spots.card, cards_to_add(self.state, way.open, picked))
        for action in self.actions:
            if self.taps[action].repeats and self.chosen and all(map(is_card, self.chosen)):
                more = self.rehearsal.following(action, self.cards(self.chosen))
                found += map(self.spots.card, more)
        return [spot for spot in dict.fromkeys(found) if spot not in self.chosen]

    # Moving at once

    def is_tapped_out(self, action: p.Routine) -> bool:
        """Whether one tap on a card makes it, so that it needs no button."""
        rivals = (self.claims[each] for each in self.actions if each is not action)
        return (
            self._is_plain
            and [pick.kind for pick in action.picks] == ["card"]
            and not (self.taps[action].repeats or action.name in self.looks.confirmed)
            and not any(self.claims[action] & claims for claims in rivals)
        )

    def instant(self, spot: Spot) -> Move | None:
        """The move that this spot would finish, if nothing else could be meant by it."""
        chosen, zone = [*self.chosen, spot], zone_at(spot)
        fitting = self.fitting(chosen) if is_card(spot) or zone is not None else []
        if len(fitting) != 1 or set(fitting[0].spots) != set(chosen):
            return None
        action, move = fitting[0].action, fitting[0].move
        if zone is None:
            return move if self.is_tapped_out(action) else None
        name = self.state.code.zones[zone].name
        claimants = [each for each in self.actions if name in self._zones_picked(each)]
        is_clear = bool(self.chosen) or claimants == [action]
        return move if is_clear and action.name not in self.looks.confirmed else None

    def _zones_picked(self, action: p.Routine) -> set[str]:
        return {target.zone.name for target in self.taps[action].targets if target}

    # Tapping

    def tap(self, under: Sequence[Spot]) -> Tapped:
        """`under` is all that lies under the finger, innermost first."""
        spots, chosen = list(self._meant_by(under)), self.chosen
        may_move = self._is_plain or not any(map(is_card, under))
        if again := next((spot for spot in spots if spot in chosen), None):
            others = [spot for spot in chosen if spot != again]
            self.chosen = others if self._may_be(others) else chosen[: chosen.index(again)]
            return Tapped()
        for spot in spots:
            if self._may_be([*chosen, spot]):
                # The very place where the selected card goes is meant, whatever lies there.
                is_its_place = bool(chosen) and spot in under and zone_at(spot) is not None
                return self._select(chosen, spot, may_move or is_its_place)
        piles = self.by_pile()
        if ways := next((piles[spot] for spot in spots if spot in piles), None):
            if len(ways) == 1 and may_move:
                return Tapped(ways[0])
            return Tapped(
                note=self.narrator.gettext("Press a button to say what you mean.") * may_move
            )
        return self._start_again(spots, may_move)

    def _select(self, kept: list[Spot], spot: Spot, may_move: bool) -> Tapped:
        self.chosen = kept
        if may_move and (move := self.instant(spot)):
            return Tapped([move])
        self.chosen = [*kept, spot]
        return Tapped()

    def _start_again(self, spots: list[Spot], may_move: bool) -> Tapped:
        """A spot that cannot be added takes the place of one of its kind, or of them all."""
        chosen = self.chosen
        is_a_row = any(self._in_a_row(action, chosen) for action in self.actions)
        is_misplaced = self._is_a_place_for_it(spots) and not any(self.fitting([x]) for x in spots)
        for spot in () if is_a_row or is_misplaced else spots:
            rivals = [each for each in chosen if kind_of(each) == kind_of(spot)]
            others = [each for each in chosen if each not in rivals[-1:]]
            is_apart = not any({*chosen, spot} <= claims for claims in self.claims.values())
            if rivals and self._may_be([*others, spot]):
                return self._select(others, spot, may_move and not others)
            if (rivals or is_apart) and self._may_be([spot]):
                return self._select([], spot, may_move)
        # A card with more to it than a rank and a suit may have been tapped only to be read.
        is_only_read = not may_move and self._all_claims.isdisjoint(x for x in spots if is_card(x))
        return Tapped(note="" if is_only_read else self._why_not(spots, is_a_row))

    def _is_a_place_for_it(self, spots: list[Spot]) -> bool:
        """Whether some action could put the selected card there, if the rules allowed it."""
        places, cards = self.state.code.zones.places, self.cards(self.chosen)
        zones = {zone for zone in map(zone_at, spots) if zone is not None and zone < len(places)}
        if not cards or any(cards[0] in self._belief.zones[zone] for zone in zones):
            return False
        return any(
            places[x].name in self._zones_picked(each) for x in zones for each in self.actions
        )

    def _meant_by(self, under: Sequence[Spot]) -> Iterator[Spot]:
        """Those spots, then the zones that belong with them, and the words that the card bears."""
        code = self.state.code
        yield from under
        for zone in map(zone_at, under):
            if zone is not None and zone < len(code.zones.places):
                yield from (f"zone:{other}" for other in self._beside(zone))
        for card in self.cards(under) if not any(map(is_card, self._all_claims)) else ():
            for action in self.actions:
                for at, pick in enumerate(action.picks):
                    if (name := pick.variable.type.name) in code.deck.fields:
                        yield f"pick:{action.name}:{at}:{code.column(name)[card]}"

    @cached_property
    def _all_claims(self) -> set[Spot]:
        return set().union(*self.claims.values())

    def _beside(self, zone: int) -> Iterator[int]:
        """The zones at the same place of its group, which are the table's or this seat's."""
        places = self.state.code.zones.places
        group, position = self.looks.group_of(places[zone].name), places[zone].position
        for other, place in enumerate(places) if None not in (group, position) else ():
            is_beside = place.position == position and self.looks.group_of(place.name) == group
            if is_beside and self.seat in (owners_of(place, self.narrator) or (self.seat,)):
                yield other

    def _why_not(self, spots: list[Spot], is_a_row: bool) -> str:
        """Empty if no action on offer has anything to do with the spots."""
        places, _ = self.state.code.zones.places, self.narrator.gettext
        zones = {zone for zone in map(zone_at, spots) if zone is not None and zone < len(places)}
        names, has_card = {places[zone].name for zone in zones}, any(map(is_card, self.chosen))
        tries: list[tuple[p.Routine, list[Spot]]] = []
        for action in self.actions:
            is_a_place = names & (self._zones_picked(action) | self.taps[action].destinations)
            is_for_it = has_card and self.claims[action].issuperset(
                x for x in self.chosen if is_card(x)
            )
            if self.spots.source(action) in spots or (is_a_place and is_for_it):
                tries.insert(0, (action, [*self.chosen, *(x for x in spots if not is_card(x))]))
            elif own := [x for x in spots if self._is_pick_of(action, x)]:
                kept = [each for each in self.chosen if kind_of(each) != kind_of(own[0])]
                tries.append((action, [*kept, own[0]]))
        for action, chosen in tries:
            state: State | None = self.state
            if is_a_row and self._in_a_row(action, self.chosen):
                state = self.rehearsal.after(action, self.cards(self.chosen))
                if not self.rehearsal.following(action, self.cards(self.chosen)):
                    return _("That is too many: {cards} at most.").format(
                        cards=self.narrator.count(len(self.chosen))
                    )
            if state and (reason := why_not(state, action, chosen, self.narrator)):
                return reason
        return _("That move is not allowed now.") if tries else ""

    def _is_pick_of(self, action: p.Routine, spot: Spot) -> bool:
        kinds = {"seat": "player", "category": "category"}
        zone, places = zone_at(spot), self.state.code.zones.places
        if zone is not None:
            has_cards = any("card" in pick.kind for pick in action.picks)
            return (
                zone < len(places)
                and not has_cards
                and places[zone].name in self._zones_picked(action)
            )
        return (
            spot in self.claims[action]
            or spot.startswith(f"pick:{action.name}:")
            or any(pick.kind == kinds.get(kind_of(spot)) for pick in action.picks)
        )
