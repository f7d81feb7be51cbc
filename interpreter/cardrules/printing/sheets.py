"""Lays cards out on sheets, nine to each. A sheet is one SVG, measured in tenths of a mm."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from cardrules.faces import Faces
from cardrules.faces.lettering import SANS, fitted
from cardrules.faces.svg import HEIGHT, WIDTH, path, tag

ACROSS = DOWN = 3
TO_A_SHEET = ACROSS * DOWN
# A cut mark starts this far from the cards, and is this long.
GAP, MARK = 8, 50


class Paper(NamedTuple):
    name: str
    width: int
    height: int

    @property
    def corner(self) -> tuple[float, float]:
        """The cards are in the very middle, so that backs line up with fronts."""
        return (self.width - ACROSS * WIDTH) / 2, (self.height - DOWN * HEIGHT) / 2


PAPERS = {"a4": Paper("A4", 2100, 2970), "letter": Paper("Letter", 2159, 2794)}


def sheet_count(faces: Faces) -> int:
    return ceil(len(faces.deck.cards) / TO_A_SHEET)


def first_copies(faces: Faces) -> list[int]:
    """For each card, the first that looks the same. Only that one is drawn, with its picture."""
    firsts: dict[object, int] = {}
    looks = (
        (card.picture, *card.names.items(), *card.about.items(), *card.values.values())
        for card in faces.deck.cards
    )
    return [firsts.setdefault(look, number) for number, look in enumerate(looks)]


def face_again(first_copy: int) -> str:
    return tag("use", href=f"#card{first_copy}")


def sheets(faces: Faces, paper: Paper, backs: bool) -> Iterator[str]:
    """With `backs`, each sheet of faces is followed by the sheet for its other side."""
    cards, count = faces.deck.cards, sheet_count(faces)
    firsts = first_copies(faces)
    for sheet in range(count):
        numbers = range(len(cards))[sheet * TO_A_SHEET : (sheet + 1) * TO_A_SHEET]
        drawn = []
        for place, number in enumerate(numbers):
            if firsts[number] == number:
                face = tag("g", faces.face(number, _data_url(faces, number)), id=f"card{number}")
            else:
                face = face_again(firsts[number])
            drawn.append(
                _placed(face, paper, place % ACROSS, place // ACROSS, faces.spoken(number))
            )
        caption = f"{faces.narrator.title()} · {sheet + 1}/{count} · 63 × 88 mm"
        rows = ceil(len(numbers) / ACROSS)
        yield _sheet(paper, "faces", *drawn, _cut_marks(paper, rows), _caption(caption, paper))
        if backs:
            drawn = []
            for place, number in enumerate(numbers):
                back = tag("use", href="#back") if number else tag("g", faces.back(), id="back")
                # Turning the sheet over on its long edge swaps left and right.
                drawn.append(_placed(back, paper, ACROSS - 1 - place % ACROSS, place // ACROSS))
            yield _sheet(paper, "backs", *drawn)


def _data_url(faces: Faces, card: int) -> str | None:
    """As an `<image>`, even an SVG picture runs no script and fetches nothing."""
    picture = faces.picture(card)
    return (
        f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}" if picture else None
    )


def _sheet(paper: Paper, side: str, *drawn: str) -> str:
    size = {"width": f"{paper.width / 10}mm", "height": f"{paper.height / 10}mm"}
    box = f"0 0 {paper.width} {paper.height}"
    return tag("section", tag("svg", *drawn, viewBox=box, **size), class_=f"sheet {side}") + "\n"


def _placed(card: str, paper: Paper, column: int, row: int, label: str | None = None) -> str:
    left, top = paper.corner
    box = {"x": left + column * WIDTH, "y": top + row * HEIGHT, "width": WIDTH, "height": HEIGHT}
    return tag("svg", card, class_="card", role=label and "img", aria_label=label, **box)


def _cut_marks(paper: Paper, rows: int) -> str:
    """Marks in the margins for a guillotine, and faint lines between the cards for scissors."""
    left, top = paper.corner
    wide, tall = ACROSS * WIDTH, rows * HEIGHT
    marks = lines = ""
    for x in (left + column * WIDTH for column in range(ACROSS + 1)):
        marks += f"M{x} {top - GAP}v-{MARK}M{x} {top + tall + GAP}v{MARK}"
        lines += f"M{x} {top}v{tall}"
    for y in (top + row * HEIGHT for row in range(rows + 1)):
        marks += f"M{left - GAP} {y}h-{MARK}M{left + wide + GAP} {y}h{MARK}"
        lines += f"M{left} {y}h{wide}"
    faint = path(lines, "none", stroke="#c9c9c9", stroke_width=1)
    return faint + path(marks, "none", stroke="#000", stroke_width=2, class_="marks")


def _caption(text: str, paper: Paper) -> str:
    """Up the left margin, between two cut marks."""
    words = fitted(text, HEIGHT - 80, 30, 24, 16).drawn(0, 0, "#666", font_family=SANS)
    place = f"translate({paper.corner[0] - 28} {paper.height / 2})rotate(-90)"
    return tag("g", words, transform=place)
