"""Writes a PDF, or draws cards as PNGs, with Typst. It comes with the extra `print`."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from cardrules.faces import Faces
from cardrules.faces.svg import tag
from cardrules.printing.rulebook import PrintedRules
from cardrules.printing.scaling import DPI, pixels
from cardrules.printing.sheets import Layout, Sheet, Side


def pdf_of(
    faces: Faces, layout: Layout, sheets: Iterable[Sheet], rules: PrintedRules | None
) -> bytes:
    trim = 0 if layout.paper else layout.bleed
    with _document(faces, layout, sheets, rules, trim) as compiler:
        made = compiler.compile(format="pdf", pdf_tags=False)
    assert isinstance(made, bytes)
    return made


def pngs_of(faces: Faces, layout: Layout, sides: Sequence[Side]) -> list[bytes]:
    """Each with its bleed."""
    # A whole number of pixels, so that no row of them is half blank.
    whole = Layout(None, *(pixels(side) * 254 / DPI for side in layout.cell))
    with _document(faces, whole, (Sheet([(side, 0, 0)]) for side in sides), None, 0) as compiler:
        made = compiler.compile(format="png", ppi=DPI)
    return made if isinstance(made, list) else [made or b""]


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


@contextmanager
def _document(
    faces: Faces, layout: Layout, sheets: Iterable[Sheet], rules: PrintedRules | None, trim: float
) -> Iterator[typst.Compiler]:
    """Typst can read only the folder made here, which holds nothing but our own drawings."""
    with TemporaryDirectory() as name:
        folder = Path(name)

        def filed(side: Side) -> str:
            if not (path := folder / f"{side.name}.svg").exists():
                path.write_text(side.drawn(faces), encoding="utf-8")
            return side.name

        pages: list[dict[str, Any]] = []
        for sheet in sheets:
            marks = f"marks{len(pages)}" if sheet.marks else None
            if marks:
                box = "0 0 {} {}".format(*layout.page)
                drawn = tag("svg", sheet.marks, xmlns="http://www.w3.org/2000/svg", viewBox=box)
                (folder / f"{marks}.svg").write_text(drawn, encoding="utf-8")
            cards = [(filed(side), x, y) for side, x, y in sheet.cards]
            pages.append({"cards": cards, "marks": marks})
        language = faces.narrator.language
        book = {
            "title": faces.narrator.title(),
            "language": language if language.isascii() and len(language) in (2, 3) else "en",
            "ink_saving": faces.ink_saving,
            "page": layout.page,
            "cell": layout.cell,
            "trim": trim,
            "sheets": pages,
            "rules": rules and rules._asdict() | {"hand": list(map(filed, rules.hand))},
        }
        (folder / "book.json").write_text(json.dumps(book), encoding="utf-8")
        template = shutil.copy(Path(__file__).with_suffix(".typ"), folder)
        yield typst.Compiler(str(template), root=name, font_paths=_fonts())
