"""What a list of games shows of each, read without loading it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from cardrules.base.problems import RulesError, Source
from cardrules.loading.files import Files
from cardrules.syntax import nodes
from cardrules.syntax.heading import heading


class Listing(NamedTuple):
    # What to type for it.
    name: str
    # By language. The file's own heading is under "".
    titles: dict[str, str]
    players: tuple[int, ...]
    base: Listing | None
    # Its `about game` by language, and the defaults of the options that are numbers.
    abouts: dict[str, nodes.Template]
    defaults: dict[str, str]
    # From its `gallery` line, by name. A variant has its base's, but is not featured with it.
    details: dict[str, int | str]
    # Equal for bundled games that have the same cards.
    deck: object = None
    is_library: bool = False

    def title(self, language: str) -> str:
        return self.titles.get(language) or self.titles.get("en") or self.titles[""]

    def about(self, language: str) -> str:
        """The game's own few words, up to the first gap that is not simply an option's number."""
        about = self.abouts.get(language) or self.abouts.get("en")
        words = ""
        for part in about.parts if about else ():
            if isinstance(part, str):
                words += part
            elif not part.forms and part.value.span.text in self.defaults:
                words += self.defaults[part.value.span.text]
            else:
                return words.rstrip() + "…"
        return words


def listing(name: str, path: Path) -> Listing | None:
    """None if the file has no sound heading."""
    files = Files()
    try:
        found = _read(name, files, files.given(path, "game"), ())
    except RulesError:
        return None
    return found if "" in found.titles else None


def _read(name: str, files: Files, source: Source, variants: tuple[Source, ...]) -> Listing:
    own = heading(source)
    title = own.title
    found = Listing(
        name,
        own.titles | ({"": title.title.text} if title else {}),
        own.players,
        None,
        own.abouts,
        own.defaults,
        {detail.name.text: _plain(detail.value) for detail in own.details},
        own.deck or tuple(own.uses),
        bool(title and title.library),
    )
    if not (title and title.base) or source in variants:
        return found
    files.paths[title.span.source] = files.paths[source]
    base = _read("", files, files.named(title.base, "game"), (*variants, source))
    inherited = {name: value for name, value in base.details.items() if name != "featured"}
    return found._replace(
        players=found.players or base.players,
        base=base,
        abouts=found.abouts or base.abouts,
        defaults=base.defaults | found.defaults,
        details=inherited | found.details,
        deck=own.deck or base.deck,
    )


def _plain(value: nodes.Name | nodes.Number | nodes.Quoted) -> int | str:
    return int(value.value) if isinstance(value, nodes.Number) else value.text.strip()
