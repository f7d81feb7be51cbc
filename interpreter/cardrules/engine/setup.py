"""Works out all that is settled before play: the cards, then the seats, then the places."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from cardrules.base import limits
from cardrules.base.decimals import plain
from cardrules.base.problems import RulesError, refusal
from cardrules.compiler.queries import evaluate, function_of
from cardrules.decks.deck import Deck
from cardrules.decks.standard import standard_deck
from cardrules.ir import program as p
from cardrules.runtime.columns import Columns
from cardrules.runtime.faults import blaming
from cardrules.runtime.layout import Layout, PlaceTable
from cardrules.runtime.values import Meter


def with_cards(program: p.Program, deck: Deck, options: Mapping[str, p.OptionValue]) -> Layout:
    """A layout with its columns filled in, for one player and no places."""
    ids = [card.id for card in deck.cards]
    worked_out: dict[str, list[Any] | RulesError] = {}
    cards = len(ids), ids, {id: number for number, id in enumerate(ids)}
    columns = Columns(program, deck, worked_out)
    places = PlaceTable(0), PlaceTable(1)
    layout = Layout(program, deck, options, *cards, columns, 1, [0], [0], *places, {}, [], [[0]])
    for name, routine in program.columns.items():
        assert routine.value is not None
        meter = Meter(limits.STEPS + 100 * len(ids))
        try:
            with blaming(program, routine.span):
                field = function_of(layout, routine.value, *routine.parameters)
                worked_out[name] = [field(meter, [], [], card) for card in range(len(ids))]
        except RulesError as error:
            worked_out[name] = error
    return layout


def with_seats(layout: Layout, players: int) -> Layout:
    everyone = list(range(players))
    layout = replace(
        layout, players=players, everyone=everyone, team_of=everyone, first_values=[everyone]
    )
    if layout.program.teams is None:
        return layout
    teams = _count_of(layout, layout.program.teams, "teams", 1, players)
    return replace(layout, team_of=[seat % teams for seat in everyone])


def with_places(layout: Layout) -> Layout:
    program, zones, tracks = layout.program, PlaceTable(0), PlaceTable(1)
    owners = {"table": None, "player": layout.players, "team": max(layout.team_of) + 1}
    for table, slots in ((zones, program.zones), (tracks, program.tracks)):
        for name, slot in slots.items():
            row = _count_of(layout, slot.row, "in a row", 0, limits.ROW_SIZE) if slot.row else None
            table.add(name, slot, owners[slot.owner], row)
            if len(table.places) > limits.PLACES:
                message = f"this table has more than {limits.PLACES:,} zones or tracks"
                raise refusal("limit", message, slot.span, "use fewer, or shorter rows")
    starts = {
        name: evaluate(layout, slot.start) for name, slot in program.tracks.items() if slot.start
    }
    values = [
        starts.get(place.name, [] if place.slot.type.kind == "list" else None)
        for place in tracks.places
    ]
    ranks = {
        name: sorted(range(layout.deck_size), key=evaluate(layout, slot.order).__getitem__)
        for name, slot in program.zones.items()
        if slot.order
    }
    cards: list[list[int]] = [[] for _ in zones.places]
    full = next((slot.name for slot in program.zones.values() if slot.starts_full), None)
    if full is None:
        cards.append([])
    cards[zones.start[full] if full else -1] = list(range(layout.deck_size))
    layout = replace(layout, zones=zones, tracks=tracks, ranks=ranks, first_zones=cards)
    layout.sort_zones(cards)
    return replace(layout, first_values=[layout.everyone, *values])


def final_deck(program: p.Program, options: Mapping[str, p.OptionValue]) -> Deck:
    """The deck less what `where` leaves out, then with its copies and its jokers."""
    deck = program.deck
    if not (program.jokers or program.deck_test or program.copies):
        return deck
    layout = with_cards(program, deck, options)
    copies = _count_of(layout, program.copies, "copies", 1, limits.COPIES) if program.copies else 1
    jokers = _count_of(layout, program.jokers, "jokers", 0, limits.JOKERS) if program.jokers else 0
    kept = evaluate(layout, program.deck_test) if program.deck_test else range(layout.deck_size)
    cards, taken = [], set(layout.card_ids)
    for card in (deck.cards[number] for number in kept):
        free = (id for n in count(2) if (id := f"{card.id}-{n}") not in taken)
        cards += [card, *(replace(card, id=next(free)) for _ in range(copies - 1))]
    cards += standard_deck(jokers).cards[52:]
    if not 1 <= len(cards) <= limits.DECK_CARDS:
        span = (program.deck_test or program.copies or program).span
        advice = f"a deck holds 1 to {limits.DECK_CARDS:,}"
        raise refusal("limit", f"this makes a deck of {len(cards):,} cards", span, advice)
    return replace(deck, cards=tuple(cards))


def _count_of(layout: Layout, value: p.Value, what: str, fewest: int, most: int) -> int:
    number = evaluate(layout, value)
    if number is None or number != int(number) or not fewest <= number <= most:
        advice = f"make it a whole number from {fewest} to {most}"
        raise refusal("limit", f"there cannot be {plain(number)} {what}", value.span, advice)
    return int(number)
