"""The only door to the disk: opens the files that rule files name, and remembers them."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

from cardrules.base import bundled, limits
from cardrules.base.problems import Problem, RulesError, Source, Span, closest, listed, refusal
from cardrules.loading.decoding import read_with_notes
from cardrules.syntax import nodes
from cardrules.syntax.parser import parse

Kind = Literal["game", "library", "deck"]
Parse = Callable[[Source], tuple[nodes.RuleFile, list[Problem]]]
_Loaded = TypeVar("_Loaded")
_BUNDLED = {"game": bundled.games, "library": bundled.libraries, "deck": bundled.decks}
_ONLY_DECKS = (".csv", ".tsv", ".yaml", ".yml", *bundled.WORKBOOK_SUFFIXES)


class Files:
    """Every file of one game.

    An editor gives its `unsaved` text, by resolved path, and may give a `parse` that remembers.
    """

    def __init__(self, unsaved: Mapping[Path, str] | None = None, parse: Parse = parse) -> None:
        self.parse = parse
        self.sources: list[Source] = []
        self.paths: dict[Source, Path] = {}
        # With those that could not be read.
        self.looked_for: set[Path] = set()
        # What was guessed in turning each file into text.
        self.notes: dict[Source, list[Problem]] = {}
        # These files were saved by version 0.1, and must mean what they meant to it.
        self.from_version_1 = False
        # The guesses made at the columns of any deck.
        self.guesses: dict[Problem, None] = {}
        # Set when the game loads only without those guesses: the error that they led to.
        self.dropped_guesses: Problem | None = None
        self._links: dict[tuple[Source, str], Source] = {}
        self._unsaved = unsaved or {}
        self._sealed = False

    def given(self, name: str | os.PathLike[str], kind: Kind) -> Source:
        """A file that the user named. A name that is no file is looked up among the bundled."""
        name = os.fspath(name)
        path = Path(name)
        self.looked_for.add(path)
        if kind == "game" and name.lower().endswith(_ONLY_DECKS):
            message = f"`{name}` is a deck, and this needs a game"
            advice = f"name the game first, and then `--deck {name}`"
            raise refusal("unreadable-file", message, Source(name, "").at(), advice)
        if not os.path.isfile(path) and Path(os.path.realpath(path)) not in self._unsaved:
            stem = path.stem if kind == "deck" and path.name == name else name
            if found := bundled.find(stem, _BUNDLED[kind]()):
                return self._read(found, _shown(found), kind, None)
            if not os.path.exists(path):
                meant = _neighbour(path, kind) or closest(path.stem, _BUNDLED[kind]())
                advice = f"did you mean `{meant}`?" if meant else "check the name and the folder"
                message = f"there is no file, and no bundled {kind}, called `{name}`"
                raise refusal("unreadable-file", message, Source(name, "").at(), advice)
        return self._read(path, name, kind, None)

    def named(self, reference: nodes.Name | nodes.Quoted, kind: Kind) -> Source:
        """A file that a rule file names: a bundled one by name, any other by its quoted path."""
        written = f'"{reference.text}"' if isinstance(reference, nodes.Quoted) else reference.text
        link = reference.span.source, f"{kind} {written}"
        if link not in self._links:
            if self._sealed:
                message = f"the saved game does not hold {written}"
                raise refusal("unreadable-file", message, reference.span, "use an undamaged copy")
            find = self._beside if isinstance(reference, nodes.Quoted) else self._bundled
            self._links[link] = find(reference.text, kind, reference.span)
        return self._links[link]

    def _bundled(self, name: str, kind: Kind, span: Span) -> Source:
        known = [stem.replace("-", "_") for stem in _BUNDLED[kind]()]
        path = bundled.find(name, _BUNDLED[kind]())
        if path is None:
            meant = closest(name, known + ["standard"] * (kind == "deck"))
            advice = (
                f"did you mean `{meant}`?" if meant else f"the bundled are {listed(known, 'and')}"
            )
            advice += " A file of your own is named in quotes." if meant else ""
            raise refusal(
                "unknown-name", f"there is no bundled {kind} called `{name}`", span, advice
            )
        return self._read(path, _shown(path), kind, span)

    def _beside(self, written: str, kind: Kind, span: Span) -> Source:
        relative = written.replace("\\", "/")
        suffixes = bundled.DECK_SUFFIXES if kind == "deck" else (bundled.SUFFIX,)
        # Windows would fetch //host/share over the network.
        if relative.startswith("//") or not relative.lower().endswith(suffixes):
            advice = f"name a file on this computer that ends in {listed(suffixes)}"
            if written == "standard" or bundled.find(written, _BUNDLED[kind]()):
                advice = f"a bundled {kind} is named without quotes: `{written.replace('-', '_')}`"
            raise refusal("unreadable-file", f"`{written}` is no {kind} file", span, advice)
        name = os.path.normpath(os.path.join(os.path.dirname(span.source.name), relative))
        path = self.paths[span.source].parent / relative
        if os.path.islink(path) and not os.path.realpath(path).lower().endswith(suffixes):
            message = f"`{written}` is a link to something that is no {kind} file"
            raise refusal("unreadable-file", message, span, "name the real file")
        is_there = os.path.exists(path) or Path(os.path.realpath(path)) in self._unsaved
        if not is_there and (meant := _neighbour(path, kind)):
            self.looked_for.add(path)
            advice = f"did you mean `{os.path.basename(meant)}`?"
            raise refusal("unreadable-file", f"there is no file called `{name}`", span, advice)
        return self._read(path, name, kind, span)

    def _read(self, path: Path, name: str, kind: Kind, named_at: Span | None) -> Source:
        self.looked_for.add(path)
        path = Path(os.path.realpath(path))
        for source, known in self.paths.items():
            if known == path:
                return source
        if named_at and len(self.sources) >= limits.RULE_FILES:
            message = f"this game is made of more than {limits.RULE_FILES} files"
            raise refusal("limit", message, named_at, "join some of them")
        most = limits.DECK_FILE_BYTES if kind == "deck" else limits.RULE_FILE_BYTES
        if path in self._unsaved:
            text = self._unsaved[path].lstrip("\ufeff")
            if len(text.encode(errors="replace")) > most:
                message = f"`{name}` is larger than the limit of {most:,} bytes"
                raise refusal("limit", message, named_at or Source(name, "").at(), "shorten it")
            source = Source(name, text.replace("\r\n", "\n").replace("\r", "\n"))
        else:
            source, notes = read_with_notes(path, name, most, named_at, kind == "deck")
            self.notes[source] = notes
        self.sources.append(source)
        self.paths[source] = path
        return source

    def without_guesses_if_need_be(self, load: Callable[[], _Loaded]) -> _Loaded:
        """What `load` gives. If guesses at the deck stop the game loading, they are dropped.

        So a game with `require count(deck) is 30` and 30 rows still loads, whatever `Qty` says.
        """
        try:
            return load()
        except RulesError as error:
            if not self.guesses or self.dropped_guesses:
                raise
            self.dropped_guesses = error.problems[0]
            try:
                return load()
            except RulesError:
                self.dropped_guesses = None
                # A warning about the deck may be why it does not meet a `require`.
                is_unmet = error.problems[0].code == "unmet-requirement"
                causes = [each for each in self.guesses if is_unmet and each.severity == "warning"]
                raise RulesError([*error.problems, *causes]) from None

    def stored(self) -> list[dict[str, Any]]:
        """The files as plain data, with no folder names."""
        return [
            {
                "name": os.path.basename(source.name),
                "text": source.text,
                "names": {
                    written: self.sources.index(target)
                    for (origin, written), target in self._links.items()
                    if origin is source
                },
            }
            for source in self.sources
        ]

    @classmethod
    def from_stored(cls, stored: list[dict[str, Any]], version: int) -> Files:
        """Files that never touch the disk."""
        files = cls()
        files._sealed = True
        files.from_version_1 = version == 1
        files.sources = [Source(entry["name"], entry["text"]) for entry in stored]
        for source, entry in zip(files.sources, stored, strict=True):
            for written, index in entry["names"].items():
                files._links[source, written] = files.sources[index]
        return files


def _neighbour(missing: Path, kind: Kind) -> str | None:
    """A file beside this one that the user may have meant."""
    try:
        names = sorted(os.listdir(missing.parent))
    except (OSError, ValueError):
        return None
    suffixes = bundled.DECK_SUFFIXES if kind == "deck" else bundled.RULE_SUFFIXES
    stems = {name.split(".")[0]: name for name in names if name.lower().endswith(suffixes)}
    stem = missing.name.split(".")[0]
    meant = stem if stem in stems else closest(stem, stems)
    return str(missing.with_name(stems[meant])) if meant else None


def _shown(path: Path) -> str:
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
