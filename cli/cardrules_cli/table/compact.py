"""Fits a scene to a terminal: empty piles go, and a row of zones becomes one thing to draw."""

from __future__ import annotations

from collections.abc import Collection
from itertools import groupby

from cardrules.facts.looks import looks
from cardrules.table.faces import has_pips
from cardrules.table.scene import Area, Pile, Scene
from cardrules.wording.narration import Narrator


def compact(scene: Scene, narrator: Narrator) -> Scene:
    def area(whole: Area) -> Area:
        by_name = groupby(whole.piles, lambda pile: narrator.code.zones[pile.zone].name)
        rows = _overlaid([list(map(_squared_up, row)) for _, row in by_name], narrator)
        piles = [pile for row in rows for pile in _lined_up(row, narrator)]
        return whole._replace(piles=[_by_place(pile, narrator) for pile in piles])

    others = [each for each in map(area, scene.others) if _is_worth_a_line(each)]
    own, prompts = scene.own and area(scene.own), dict.fromkeys(scene.prompts.values())
    statuses = [*scene.statuses, *prompts]
    return scene._replace(others=others, middle=area(scene.middle), own=own, statuses=statuses)


def laid_out(scene: Scene, shown: Collection[int], narrator: Narrator) -> Scene:
    """For a result: cards that face each other, or have been shown, all go in the middle."""
    facing, zones = looks(narrator.code.program).facing, narrator.code.zones
    players = sorted([*scene.others, *filter(None, [scene.own])], key=lambda area: area.seats)

    def is_laid_out(pile: Pile) -> bool:
        return pile.zone in shown or zones[pile.zone].name in facing

    laid = [x._replace(label=area.name) for area in players for x in area.piles if is_laid_out(x)]
    others = [
        area._replace(piles=[x for x in area.piles if x.is_public and not is_laid_out(x)])
        for area in players
    ]
    middle = scene.middle._replace(piles=[pile for pile in scene.middle.piles if pile.seen])
    scene = compact(scene._replace(others=others, middle=middle, own=None), narrator)
    piles = [pile for pile in laid if pile.seen] + scene.middle.piles
    return scene._replace(middle=scene.middle._replace(piles=piles))


def _is_worth_a_line(area: Area) -> bool:
    return bool(len(area.seats) == 1 or area.tracks or area.piles)


def _squared_up(pile: Pile) -> Pile:
    """Of a zone that is `shown as pile`, only the top card shows."""
    if pile.shown_as != "pile" or not pile.seen:
        return pile
    top = [card for card in pile.cards[:1] if card is not None]
    return pile._replace(faces=top, melds=(), backs=pile.size - len(top))


def _by_place(pile: Pile, narrator: Narrator) -> Pile:
    """Its owner knows a hand that is `seen by others` only by its places, so they are numbered."""
    slot = narrator.code.zones[pile.zone].slot
    if slot.visibility.audience != "others" or slot.is_sorted or pile.row or len(pile.seen) < 2:
        return pile
    places = enumerate(pile.cards, 1)
    row = (Pile("", [] if c is None else [c], int(c is None), position=n) for n, c in places)
    return pile._replace(row=tuple(row))


def _overlaid(rows: list[list[Pile]], narrator: Narrator) -> list[list[Pile]]:
    """A face-up row lies on a hidden one that it belongs with, if both are columns or a grid."""

    def kind(row: list[Pile]) -> tuple[object, ...]:
        group = looks(narrator.code.program).group_of(narrator.code.zones[row[0].zone].name)
        return group, row[0].shown_as, len(row)

    for over in [row for row in rows if row[0].is_public and row[0].position]:
        under = next((x for x in rows if kind(x) == kind(over) and not x[0].is_public), None)
        if under and kind(over)[0] is not None and over[0].shown_as in ("column", "grid"):
            over[:] = map(_laid_on, over, under)
            rows.remove(under)
    return rows


def _laid_on(over: Pile, under: Pile) -> Pile:
    return over._replace(
        label=f"{over.label} / {under.label}",
        faces=over.seen + under.seen,
        melds=(),
        backs=over.backs + under.backs,
        cards=[*over.cards, *under.cards],
    )


def _lined_up(piles: list[Pile], narrator: Narrator) -> list[Pile]:
    """Columns, and rows of single cards, keep their empty places, so each stays at its number."""
    shape = piles[0].shown_as
    is_row = shape in ("column", "pile") or max(pile.size for pile in piles) == 1
    if len(piles) < 2 or not is_row or not has_pips(narrator.code.deck):
        return [pile for pile in piles if pile.size]
    if shape == "column":
        # The top card is drawn lowest, as it lies on a table.
        piles = [pile._replace(faces=pile.seen[::-1], melds=()) for pile in piles]
    faces, backs = [card for pile in piles for card in pile.seen], sum(p.backs for p in piles)
    return [Pile(piles[0].label, faces, backs, row=tuple(piles), shown_as=shape)]
