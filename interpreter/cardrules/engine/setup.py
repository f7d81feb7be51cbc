"""Works out all that is settled before play: the cards, then the seats, then the places."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, count, filterfalse
from typing import Any

from cardrules.base import limits
from cardrules.base.decimals import plain
from cardrules.base.problems import RulesError, refusal
from cardrules.compiler.queries import evaluate, function_of
from cardrules.decks.deck import Card, Deck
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
    is_brought = full and program.zones[full].owner == "player"
    for number, card in enumerate(layout.deck.cards):
        owner: Any = card.derived.get(p.OWNER, 0) if is_brought else 0
        home = zones.start[full] + owner if full else -1
        cards[zones.start[p.SPARES] if p.CREATED in card.derived else home].append(number)
    layout = replace(layout, zones=zones, tracks=tracks, ranks=ranks, first_zones=cards)
    layout.sort_zones(cards)
    return replace(layout, first_values=[layout.everyone, *values])


def final_deck(program: p.Program, options: Mapping[str, p.OptionValue], players: int) -> Deck:
    """The deck that the options choose, less what `where` leaves out, with all that is added to it.

    Where each seat brings its own, the deck for fewer players is the start of that for more.
    """
    deck, is_cut = program.deck, program.jokers or program.deck_test or program.copies
    if program.other_decks:
        layout = with_cards(program, deck, options)
        deck = next((each for test, each in program.other_decks if evaluate(layout, test)), deck)
    if not (is_cut or program.deck_lists or program.created):
        return deck
    layout = with_cards(program, deck, options)
    copies = _count_of(layout, program.copies, "copies", 1, limits.COPIES) if program.copies else 1
    jokers = _count_of(layout, program.jokers, "jokers", 0, limits.JOKERS) if program.jokers else 0
    kept = evaluate(layout, program.deck_test) if program.deck_test else range(layout.deck_size)
    rows, spares = [deck.cards[number] for number in kept], _spares(layout)
    counted = [*((card, copies) for card in rows), *((x, 1) for x in _jokers(jokers)), *spares]
    if program.deck_lists:
        counted = []
        for seat in range(players):
            for card, times in (*_listed(rows, options[p.deck_option(seat)], copies), *spares):
                counted.append((replace(card, derived=card.derived | {p.OWNER: seat}), times))
    if not 1 <= (size := sum(count for _, count in counted)) <= limits.DECK_CARDS:
        span = (program.deck_test or program.copies or program).span
        advice = f"a deck holds 1 to {limits.DECK_CARDS:,}"
        raise refusal("limit", f"this makes a deck of {size:,} cards", span, advice)
    return replace(deck, cards=tuple(_numbered(counted, set(layout.card_ids))))


def _jokers(count: int) -> tuple[Card, ...]:
    return standard_deck(count).cards[52:]


def _spares(layout: Layout) -> list[tuple[Card, int]]:
    program, deck = layout.program, layout.deck
    count = limits.USUAL_SPARES
    if program.spares:
        count = _count_of(layout, program.spares, "spares", 1, limits.SPARES)
    return [
        (replace(card, derived=card.derived | {p.CREATED: True, p.COPY_OF: card.id}), count)
        for card in (*deck.cards, *deck.left_out)
        if card.id in program.created
    ]


def _listed(rows: list[Card], name: object, copies: int) -> list[tuple[Card, int]]:
    """One player's deck. A row that the sheet itself gives copies of counts once."""
    firsts = {(card.names[""], *card.values.values()): card for card in reversed(rows)}
    counts: list[Any] = [card.derived.get(f"copies.{name}", 0) for card in firsts.values()]
    pairs = zip(firsts.values(), counts, strict=True)
    return [(card, count * copies) for card, count in pairs if count][::-1]


def _numbered(counted: list[tuple[Card, int]], taken: set[str]) -> Iterator[Card]:
    """The first `AS` keeps its id. Later ones are `AS-2` and so on, but for ids that are taken."""
    free: dict[str, Iterator[str]] = {}
    for card, copies in counted:
        if card.id not in free:
            later = map(f"{card.id}-".__add__, map(str, count(2)))
            free[card.id] = chain([card.id], filterfalse(taken.__contains__, later))
        yield from (replace(card, id=next(free[card.id])) for _ in range(copies))


def _count_of(layout: Layout, value: p.Value, what: str, fewest: int, most: int) -> int:
    number = evaluate(layout, value)
    if number is None or number != int(number) or not fewest <= number <= most:
        advice = f"make it a whole number from {fewest} to {most}"
        raise refusal("limit", f"there cannot be {plain(number)} {what}", value.span, advice)
    return int(number)
