"""A hint: the move that `bot` would make, and why, in words that a family would use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardrules.api.match import Seat, knowledge_of, state_of
from cardrules.bots.advice import Advice, advise
from cardrules.runtime.layout import TOP
from cardrules.runtime.moves import Move
from cardrules.table.menu import entry_for, without_copies
from cardrules.wording.narration import Narrator

# A move that is made at least this often is not worth calling a mix.
_NEARLY_ALWAYS = 0.95
# An estimate from fewer is only luck.
_FEWEST_PLAYOUTS = 4


class Hint(NamedTuple):
    move: Move
    lines: list[str]


def hint_for(seat: Seat, seed: int, narrator: Narrator) -> Hint:
    best, *others = distinct(advise(seat, seed=seed), narrator)
    first = narrator.gettext("Hint: {move}").format(move=entry_for(best.move, narrator).text)
    # A tip reads only what the seat knows, so any sample gives the same.
    tips = [narrator.text(*tip) for tip in state_of(seat.sample()).tips(best.move)]
    reasons = tips or list(_best_category(seat, best.move, narrator))
    evidence = " ".join(_evidence(best, others, narrator, bool(reasons)))
    return Hint(best.move, [first, *reasons, *filter(None, [evidence])])


def distinct(ranked: list[Advice], narrator: Narrator) -> list[Advice]:
    """Of the moves that differ only in which alike copies they pick, the first."""
    entries = without_copies([entry_for(each.move, narrator) for each in ranked], narrator.kinds)
    moves = {entry.move for entry in entries}
    return [each for each in ranked if each.move in moves]


def _best_category(seat: Seat, move: Move, narrator: Narrator) -> Iterator[str]:
    """If the move names a category, and the seat sees just one card: how that card compares."""
    belief, code = knowledge_of(seat).belief, narrator.code
    sight = zip(belief.zones, code.sight(seat.number), code.zones.places, strict=False)
    own = [
        cards[0]
        for cards, sees, place in sight
        if cards and sees == TOP and place.owner is not None
    ]
    if [pick.kind for pick in move.routine.picks] != ["category"] or len(own) != 1:
        return
    [category], [card] = move.values, own
    scores = code.scores_by_category(True)[category]
    if card is not None and scores[card] is not None:
        beaten = sum(other is None or other < scores[card] for other in scores)
        said = narrator.gettext("In {category}, {card} beats {some} of the other {all} cards.")
        names = {"category": narrator.label(category), "card": narrator.card(card)}
        yield said.format(**names, some=beaten, all=code.deck_size - 1)


def _evidence(
    best: Advice, others: list[Advice], narrator: Narrator, is_explained: bool
) -> Iterator[str]:
    _ = narrator.gettext
    if not others:
        yield _("It is your only move.")
        return
    if best.chance is not None and best.chance < _NEARLY_ALWAYS:
        mixes = _("The computer mixes its moves here, and makes this one {percent}% of the time.")
        yield mixes.format(percent=round(100 * best.chance))
        return
    second, is_tried = others[0], not 0 < best.playouts < _FEWEST_PLAYOUTS
    if not is_tried or best.estimate is None or second.estimate is None:
        yield from [] if is_explained else [_("It is what the computer would do in your place.")]
    elif best.estimate - second.estimate <= (second.margin or 0):
        yield _("About as good: {move}.").format(move=entry_for(second.move, narrator).text)
    elif not is_explained:
        yield _("The computer imagined how play could go on, and this move worked out best.")
