"""A deck's report as plain data: how it was read, how it would play, and what to change."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from cardrules.analysis.balance.counts import counts
from cardrules.analysis.balance.cures import cures_for
from cardrules.analysis.balance.flaws import Change, Flaw, flaws_of
from cardrules.analysis.balance.limits import FINDINGS
from cardrules.analysis.balance.odds import Odds, agreements
from cardrules.decks.deck import Deck, Field

Json = dict[str, Any]
# For each kind of flaw: what is wrong, and what to do about it.
WORDING = {
    "cannot_lose": (
        "{card} cannot lose: no card beats it, whichever category is called.",
        "Give it a weak category.",
    ),
    "cannot_win": (
        "{card} cannot win: it beats no card in any category.",
        "Give it a strong category.",
    ),
    "same_thing": (
        "{category} and {other} say the same thing: they agree on {share:.0%} of pairs of cards.",
        "Replace one with a category in which other cards are strong.",
    ),
    "many_ties": (
        "Two cards tie in {category} {share:.0%} of the time.",
        "Spread its scores over more numbers, such as 1 to 100.",
    ),
    "idle_category": (
        "{category} is the best call for only {share:.0%} of the cards.",
        "Give high scores in it to some cards that are weak in the others.",
    ),
}


def deck_report(deck: Deck, name: str, for_calling: bool = True) -> Json:
    """Any deck is counted by kind and cost. Only one `for_calling` is weighed as duels are."""
    by_look = defaultdict(list)
    for number, card in enumerate(deck.cards):
        by_look[(*card.names.values(), *card.values.values())].append(number)
    kinds = [tuple(cards) for cards in by_look.values()]
    report: Json = {
        "deck": name,
        "size": len(deck.cards),
        "notes": [
            {key: getattr(note, key) for key in ("code", "severity", "line", "message", "help")}
            for note in deck.notes
        ],
        "fields": [_field(field) for field in deck.fields.values()],
        "cards": [_card(deck, cards) for cards in kinds],
        "for_calling": for_calling,
        "counts": counts(deck),
        "categories": [],
        "agreements": [],
        "tie_chance": None,
    }
    if not for_calling:
        return report | {"findings": []}
    if len(deck.cards) < 2 or not deck.categories:
        text = "There is nothing to compare: that takes two cards, and a column of numbers."
        return report | {"findings": [_finding("nothing_to_compare", text)]}
    odds = Odds.of(deck)
    agreement = agreements(odds.categories)
    for row, cards in zip(report["cards"], kinds, strict=True):
        row |= _card_odds(odds, cards[0])
    by_card = {card: cards for cards in kinds for card in cards}
    return report | {
        "categories": [
            {
                "name": category.name,
                "best_call": odds.best_share(place),
                "tie_chance": category.tie_chance,
                "best": category.score(max(category.levels)),
                "worst": next(
                    (s for s in map(category.score, category.levels) if s is not None), None
                ),
                "no_score": sum(category.score(each) is None for each in category.strengths),
            }
            for place, category in enumerate(odds.categories)
        ],
        "agreements": [
            {"categories": [deck.categories[at] for at in pair], "share": share}
            for pair, share in sorted(agreement.items(), key=lambda item: -item[1])
        ],
        "tie_chance": sum(ties for _, ties in odds.best) / odds.size / (odds.size - 1),
        "findings": _findings(deck, odds, [by_card[n] for n in range(odds.size)], agreement),
    }


def _label(field: Field) -> str:
    return field.labels.get("en") or field.labels.get("") or field.name


def _field(field: Field) -> Json:
    described = {
        key: getattr(field, key) for key in ("kind", "category", "unit", "lower_wins", "role")
    }
    return {"name": field.name, "label": _label(field), **described}


def _card(deck: Deck, copies: tuple[int, ...]) -> Json:
    card = deck.cards[copies[0]]
    return {
        "id": card.id,
        "name": card.names[""],
        "copies": len(copies),
        "picture": card.picture or None,
        "values": dict(card.values),
        "written": dict(card.written),
    }


def _card_odds(odds: Odds, card: int) -> Json:
    (wins, ties), rivals = odds.best[card], odds.size - 1
    return {
        "best": [odds.categories[place].name for place in odds.best_calls(card)],
        "win_chance": wins / rivals,
        "tie_chance": ties / rivals,
        "lose_chance": (rivals - wins - ties) / rivals,
        "cannot_win": card in odds.cannot_win,
        "cannot_lose": card in odds.cannot_lose,
    }


def _finding(kind: str, text: str) -> Json:
    return {"kind": kind, "text": text, "cards": [], "categories": [], "changes": []}


def _findings(
    deck: Deck,
    odds: Odds,
    copies: list[tuple[int, ...]],
    agreement: Mapping[tuple[int, int], float],
) -> list[Json]:
    flaws = flaws_of(odds, copies, agreement)
    by_kind = {kind: [flaw for flaw in flaws if flaw.kind == kind] for kind in WORDING}
    told = [flaw for some in by_kind.values() for flaw in some[:FINDINGS]]
    untold = Counter({kind: len(some) - FINDINGS for kind, some in by_kind.items()})
    findings = []
    for flaw, cure in zip(told, cures_for(told, odds, copies), strict=True):
        text = _described(flaw, deck, odds, agreement)
        if untold[flaw.kind] > 0 and flaw is by_kind[flaw.kind][FINDINGS - 1]:
            text += f" There are {untold[flaw.kind]:,} more like this."
        changes = [_change(change, deck, odds) for change in cure or ()]
        if cure == []:
            text += " The changes above cure this too."
        else:
            text += " " + WORDING[flaw.kind][1]
        if changes:
            text += f" The smallest cure found: change {'; '.join(c['text'] for c in changes)}."
        findings.append(
            _finding(flaw.kind, text)
            | {
                "cards": [deck.cards[card].id for card in flaw.cards],
                "categories": [deck.categories[place] for place in flaw.categories],
                "changes": changes,
            }
        )
    return findings


def _described(
    flaw: Flaw, deck: Deck, odds: Odds, agreement: Mapping[tuple[int, int], float]
) -> str:
    wording, places = WORDING[flaw.kind][0], flaw.categories
    if flaw.cards:
        return wording.format(card=deck.cards[flaw.cards[0]].names[""])
    labels = [_label(deck.fields[deck.categories[place]]) for place in places]
    if flaw.kind == "same_thing":
        share = agreement[places[0], places[1]]
    elif flaw.kind == "many_ties":
        share = odds.categories[places[0]].tie_chance
    else:
        share = odds.best_share(places[0])
    return wording.format(category=labels[0], other=labels[-1], share=share)


def _change(change: Change, deck: Deck, odds: Odds) -> Json:
    card, category = deck.cards[change.card], odds.categories[change.category]
    old, new = card.values[category.name], category.score(change.strength)
    was = card.written.get(category.name, "no score" if old is None else old)
    text = f"the {_label(deck.fields[category.name])} of {card.names['']} from {was} to {new}"
    return {"card": card.id, "category": category.name, "from": old, "to": new, "text": text}
