"""Notices how the others in this match differ from self-play, by what the seat has heard."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from math import fsum, log, sqrt
from operator import itemgetter

from cardrules.api.match import Knowledge
from cardrules.bots.evaluator import UNIT
from cardrules.bots.playouts import PolicyPlayer, after_move
from cardrules.engine.state import State
from cardrules.knowledge import events
from cardrules.runtime.moves import Move

MOST_EVENTS = 2_000
# A count is a habit once it is this many standard deviations from what self-play would give.
DEVIATIONS = 1.5
# What the samples say of a challenge counts as this many that have been seen.
PRIOR_CHALLENGES = 2
# People bluff less than self-play does, so the worst outcome is taken to have been seen this often.
BENEFIT_OF_DOUBT = 4


def _latest(known: Knowledge) -> list[events.Event]:
    return known.log.since(max(0, known.logged - MOST_EVENTS))


def habits(known: Knowledge, usual: Mapping[str, int]) -> list[dict[str, int]]:
    """For each seat, a score for each action that it makes far more or less often than `usual`."""
    code = known.belief.code
    made = Counter((x.seat, x.action) for x in _latest(known) if isinstance(x, events.Moved))
    found: list[dict[str, int]] = [{} for _ in code.everyone]
    for action in usual:
        others = code.offered_with(action)
        share = usual[action] / sum(usual.get(name, 0) for name in others)
        for seat in set(code.everyone) - {known.belief.seat}:
            count, chances = made[seat, action], sum(made[seat, name] for name in others)
            expected = chances * share
            if abs(count - expected) > DEVIATIONS * sqrt(expected * (1 - share) + 0.5):
                found[seat][action] = round(UNIT * log((count + 0.5) / (expected + 0.5)))
    return found


def past_answers(known: Knowledge, move: Move) -> Counter[Hashable]:
    """What came of this move, each time that it answered the player whom it would answer now."""
    code, answers = known.belief.code, known.belief.code.offered_with(move.action)
    found: list[tuple[int | None, int, Counter[str]]] = []
    values, claimant, is_open = dict[int, object](), None, False
    for event in _latest(known):
        if isinstance(event, events.Moved):
            claimant = claimant if event.action in answers else event.seat
            if is_open := event.action == move.action and claimant not in (None, event.seat):
                found.append((claimant, event.seat, Counter()))
        elif isinstance(event, events.Shuffled):
            is_open = False
        elif isinstance(event, events.Noted):
            before, place = (
                values.get(event.track, code.blank[event.track]),
                code.tracks[event.track],
            )
            values[event.track] = event.value
            is_count = type(before) is int and type(event.value) is int
            if (
                is_open
                and is_count
                and place.owner == found[-1][1]
                and place.slot.visibility.is_public
            ):
                found[-1][2][place.name] += event.value - before
        elif is_open and isinstance(event, events.CardsWent):
            for zone in {event.target, *event.sources} - {len(code.zones.places)}:
                if code.zones[zone].owner == found[-1][1]:
                    sign = (zone == event.target) - (zone in event.sources)
                    found[-1][2][code.zones[zone].name] += sign * len(event.cards)
    return Counter(_signs(changes) for who, _, changes in found if who == claimant)


def _signs(changes: Counter[str]) -> Hashable:
    return frozenset((name, change > 0) for name, change in changes.items() if change)


def outcome_of(sample: State, move: Move, player: PolicyPlayer) -> tuple[Hashable, float]:
    """Which of the mover's own open counts the move raises and lowers, and its gain in aim."""
    after, code, changes = after_move(sample, move), sample.code, Counter[str]()
    for place, old, new in zip(code.zones.places, sample.zones, after.zones, strict=False):
        changes[place.name] += (len(new) - len(old)) * (place.owner == sample.to_move)
    for place, was, now in zip(
        code.tracks.places, sample.values[1:], after.values[1:], strict=False
    ):
        if type(was) is type(now) is int and place.slot.visibility.is_public:
            changes[place.name] += (now - was) * (place.owner == sample.to_move)
    seat = sample.to_move or 0
    return _signs(changes), player.aim(after, seat) - player.aim(sample, seat)


def by_record(
    outcomes: list[tuple[Hashable, float]], weights: list[float], record: Counter[Hashable]
) -> list[float]:
    """New weights for samples with these outcomes, which bring their shares nearer to the record's.

    The record is left aside if it is mostly of other outcomes, and so of other positions.
    """
    totals, whole = defaultdict[Hashable, float](float), fsum(weights)
    for (outcome, _), weight in zip(outcomes, weights, strict=True):
        totals[outcome] += weight
    if 2 * sum(record[each] for each in totals) < record.total():
        record = Counter()
    record[min(outcomes, key=itemgetter(1))[0]] += BENEFIT_OF_DOUBT
    pairs = zip(outcomes, weights, strict=True)
    return [own * (record[x] / totals[x] + PRIOR_CHALLENGES / whole) for (x, _), own in pairs]
