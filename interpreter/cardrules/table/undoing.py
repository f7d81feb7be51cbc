"""Takes a match back to the last move that a person made."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from cardrules.api.match import Match, rulebook_of, state_of
from cardrules.base.chain import EMPTY
from cardrules.knowledge import events
from cardrules.runtime.layout import NONE
from cardrules.table.viewpoints import Viewpoint, viewpoint


def retraced(match: Match) -> Iterator[Match]:
    """One new match, as it stands before each move of this one and after the last."""
    state, rulebook = state_of(match), rulebook_of(match)
    stack = [[state.code.card_ids[card] for card in cards] for cards in state.origin.stack]
    again = Match(rulebook, rulebook.start(match.players, state.origin.seed, stack))
    for move in state.move_texts():
        yield again
        again.apply(move)
    yield again


def movers(match: Match) -> list[int | None]:
    """Who made each move. A race is nobody's, and nor is a pass that the table may have made."""
    found: list[int | None] = []
    for move, step in zip(state_of(match).moves_since(EMPTY), retraced(match), strict=False):
        decision = state_of(step).code.decisions[state_of(step).step]
        is_a_pass = decision.manner == "answer" and move.routine is decision.actions[-1]
        found.append(None if is_a_pass or decision.manner == "race" else step.to_move)
    return found


def after_moves(match: Match, moves: int) -> Match:
    """The match as it was when it had had so many."""
    return next(islice(retraced(match), moves, None))


def has_learnt_a_card(seat: int, earlier: Match, later: Match) -> bool:
    before, after = viewpoint(earlier, seat), viewpoint(later, seat)
    if after.belief.now.seen & ~before.belief.now.seen:
        return True
    return any(_turns_a_card(event, after.sight) for event in after.events(before.logged))


def has_learnt_a_secret(eyes: Viewpoint, since: int) -> bool:
    """Whether a card has come to the viewer's own sight, from a place that they cannot see."""
    places = eyes.belief.code.zones.places
    return any(
        isinstance(event, events.CardsWent)
        and _turns_a_card(event, eyes.sight)
        and places[event.target].slot.visibility.audience != "all"
        for event in eyes.events(since)
    )


def has_heard_news(seat: int, earlier: Match, later: Match) -> bool:
    """Whether anything but its own move has happened that might change the seat's mind."""
    heard = viewpoint(later, seat).events(viewpoint(earlier, seat).logged)[1:]
    is_told = any(isinstance(event, events.Said | events.Moved) for event in heard)
    return is_told or has_learnt_a_card(seat, earlier, later)


def _turns_a_card(event: events.Event, sight: list[int]) -> bool:
    """A card can be one that the seat has seen before, and still be news where it turns up."""
    match event:
        case events.Shown(cards):
            return any(card is not None for card in cards)
        case events.CardsWent(cards, sources):
            is_seen = any(card is not None for card in cards)
            return is_seen and any(sight[zone] == NONE for zone in sources)
    return isinstance(event, events.Shuffled)
