"""What a list of games shows of a rule file, read without parsing its rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from cardrules.base.problems import Source
from cardrules.syntax import nodes
from cardrules.syntax.parser import parse

# The first words of the declarations that are read, and of the entries read in a `text` block.
_DECLARATIONS = ("game", "library", "gallery", "players", "option", "deck", "use", "text")
_ENTRIES = (["game"], ["about", "game"])


@dataclass
class FileHeading:
    """What the file itself says. Whatever is missing or has a mistake is left empty."""

    title: nodes.Title | None = None
    # The fewest, and then the most if that differs.
    players: tuple[int, ...] = ()
    # By language: the game's title, and its `about game`.
    titles: dict[str, str] = field(default_factory=dict)
    abouts: dict[str, nodes.Template] = field(default_factory=dict)
    # The defaults of the options that are numbers, as written.
    defaults: dict[str, str] = field(default_factory=dict)
    details: tuple[nodes.Detail, ...] = ()
    deck: nodes.Deck | nodes.ListedDeck | None = None
    uses: list[nodes.Use] = field(default_factory=list)


def heading(source: Source) -> FileHeading:
    """Its spans lie in a copy of the source, in which the other lines are blank."""
    found = FileHeading()
    for line in parse(Source(source.name, "\n".join(_heading_lines(source))))[0].declarations:
        match line.part if isinstance(line, nodes.Replace) else line:
            case nodes.Title() as title:
                found.title = title
            case nodes.Players(fewest=fewest, most=most):
                found.players = tuple(sorted({int(fewest.value), int(most.value)}))
            case nodes.Texts(language=language, entries=entries):
                for entry in entries:
                    if isinstance(entry, nodes.Label):
                        found.titles[language.text.lower()] = entry.text.text
                    elif isinstance(entry, nodes.About):
                        found.abouts[language.text.lower()] = entry.text
            case nodes.Option(name=name, default=nodes.Number() as default):
                found.defaults[name.text] = default.span.text
            case nodes.Gallery(details=details):
                found.details = details
            case nodes.Deck() | nodes.ListedDeck() as deck:
                found.deck = deck
            case nodes.Use() as use:
                found.uses.append(use)
    return found


def _heading_lines(source: Source) -> Iterator[str]:
    opener, is_kept, entry_indent = "", False, 0
    for line in source.lines:
        words, indent = line.split(maxsplit=2), len(line) - len(line.lstrip())
        if not words or words[0].startswith("#"):
            pass
        elif not indent:
            opener = words[1] if words[0] == "replace" and words[1:] else words[0]
            is_kept, entry_indent = opener.rstrip(":") in _DECLARATIONS, 0
        elif opener == "text" and indent <= (entry_indent or indent):
            is_kept, entry_indent = words[:1] in _ENTRIES or words[:2] in _ENTRIES, indent
        if opener == "option":
            # Only the default is wanted, and the texts after it are slow to parse.
            line = "" if indent else line.partition(",")[0]
        yield line if is_kept else ""
