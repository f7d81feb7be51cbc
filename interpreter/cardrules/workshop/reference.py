"""What a designer can look up beside the editor: the base game's parts, and the phrase book."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from cardrules.base import bundled
from cardrules.base.languages import catalogue
from cardrules.check.checked import Checked
from cardrules.check.merging import is_setting
from cardrules.syntax import nodes
from cardrules.table.hosting.requests import Json

PHRASE_BOOK = bundled.ROOT / "how-do-i-say.md"


@cache
def phrase_book() -> list[tuple[str, str]]:
    """Each row of its tables: what a rulebook says, and what to write."""
    text = re.sub(r"(?m)^.*\n\|---.*$", "", PHRASE_BOOK.read_text(encoding="utf-8"))
    return re.findall(r"(?m)^\| (.*?) \| (.*?) \|", text)


def phrases(language: str) -> list[Json]:
    """In another language than English, what to write is given with no words between."""
    return [
        {
            "heading": catalogue(language).gettext(said),
            "words": how if is_worded else "",
            "code": "" if is_worded else "\n".join(code),
            "insert": "",
        }
        for said, how in phrase_book()
        for code in [re.findall("`(.*?)`", how)]
        for is_worded in [language == "en" or not code]
    ]


def base_parts(program: Checked, language: str) -> Iterator[Json]:
    """Each part that the open file takes from another, as it is written there."""
    rules = program.rules
    wordings = [program.wordings[key] for key in (language, "en", "") if key in program.wordings]
    for key, part in rules.parts.items():
        span = part.span
        if span.source is rules.source or key not in rules.visible[rules.source].values():
            continue
        first = span.line
        while span.source.lines[first - 2].startswith("#"):
            first -= 1
        written = "\n".join(span.source.lines[span.line - 1 : span.end_line])
        label = next((each.labels[key] for each in wordings if each.labels.get(key)), None)
        is_whole = not isinstance(part, nodes.CardField) and not is_setting(part)
        yield {
            "heading": label or part.name.text.replace("_", " "),
            "words": next((each.about[key].original for each in wordings if key in each.about), ""),
            "code": "\n".join([*span.source.lines[first - 1 : span.line - 1], written]),
            "insert": f"replace {written.removeprefix('replace ')}" if is_whole else "",
        }
