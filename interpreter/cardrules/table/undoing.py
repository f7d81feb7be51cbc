"""Takes a match back to the last move that a person made."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cardrules.api.match import Match, knowledge_of, rulebook_of, state_of
from cardrules.knowledge import events
from cardrules.runtime.layout import NONE
from cardrules.table.viewpoints import viewpoint


def retraced(match: Match) -> Iterator[Match]:
    """One new match, as it stands before each move of this one and after the last."""
    state, rulebook = state_of(match), rulebook_of(match)
    stack = [[state.code.card_ids[card] for card in cards] for cards in state.origin.stack]
    again = Match(rulebook, rulebook.start(match.players, state.origin.seed, stack))
    for move in state.move_texts():
        yield again
        again.apply(move)
    yield again


def before_last_move(match: Match, seats: Sequence[int]) -> dict[int, Match]:
    """The match as it was before each of these seats last moved, with the latest of them last."""
    before: dict[int, Match] = {}
    for _, step in zip(state_of(match).move_texts(), retraced(match), strict=False):
        if (seat := step.to_move) is not None and seat in seats:
            before.pop(seat, None)
            before[seat] = step.copy()
    return before


def has_learnt_a_card(seat: int, earlier: Match, later: Match) -> bool:
    before, after = (knowledge_of(match.seat(seat)) for match in (earlier, later))
    if after.belief.now.seen & ~before.belief.now.seen:
        return True
    eyes = viewpoint(later, seat)
    return any(_turns_a_card(event, eyes.sight) for event in eyes.events(before.logged))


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
