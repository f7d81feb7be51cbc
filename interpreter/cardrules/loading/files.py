"""Opens the files that rule files name, from a store or a saved game, and remembers them."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from cardrules.base import bundled, limits
from cardrules.base.problems import Problem, RulesError, Source, Span, closest, listed, refusal
from cardrules.base.stores import DISK, Store
from cardrules.decks.deck import Deck, Wanted
from cardrules.decks.stored import check_fields, deck_from, stored_deck
from cardrules.loading import migrations
from cardrules.loading.decoding import WORKBOOKS, decoded, read_bytes
from cardrules.syntax import nodes
from cardrules.syntax.parser import parse

if TYPE_CHECKING:
    from cardrules.decks.reading import Reading

Kind = Literal["game", "library", "deck"]
Parse = Callable[[Source], tuple[nodes.RuleFile, list[Problem]]]
_Loaded = TypeVar("_Loaded")
_BUNDLED = {"game": bundled.games, "library": bundled.libraries, "deck": bundled.decks}
_ONLY_DECKS = (".csv", ".tsv", ".yaml", ".yml", *bundled.WORKBOOK_SUFFIXES)


class Files:
    """Every file of one game. An editor may give a `parse` that remembers.

    Unless they are `for_play`, no deck is refused for what is in a cell.
    """

    def __init__(self, store: Store = DISK, parse: Parse = parse, for_play: bool = True) -> None:
        self.store, self.parse, self.for_play = store, parse, for_play
        self.dialect = migrations.Dialect()
        self.sources: list[Source] = []
        self.paths: dict[Source, Path] = {}
        # With those that could not be read.
        self.looked_for: set[Path] = set()
        # What was guessed in turning each file into text.
        self.notes: dict[Source, list[Problem]] = {}
        # The guesses made at the columns of any deck.
        self.guesses: dict[Problem, None] = {}
        # For each way of reading sheets that has been given up, the error that it led to.
        self.given_up: list[Problem] = []
        self._stores: dict[Source, Store] = {}
        self._links: dict[tuple[Source, str], Source] = {}
        # Of a saved game: its version, and its decks as they were read.
        self._version: int | None = None
        self._decks: dict[Source, Deck] = {}

    def given(self, name: str | os.PathLike[str], kind: Kind) -> Source:
        """A file that the user named. A name that is no file is looked up among the bundled."""
        name = os.fspath(name)
        path = Path(name)
        self.looked_for.add(path)
        if kind == "game" and name.lower().endswith(_ONLY_DECKS):
            message = f"`{name}` is a deck, and this needs a game"
            advice = f"name the game first, and then `--deck {name}`"
            raise refusal("unreadable-file", message, Source(name, "").at(), advice)
        if self.store.size(path) is None:
            stem = path.stem if kind == "deck" and path.name == name else name
            if found := bundled.find(stem, _BUNDLED[kind]()):
                return self._read(found, _shown(found), kind, None, DISK)
            if path.name and path.name not in self.store.names_in(path.parent):
                meant = self._neighbour(path, kind) or closest(path.stem, _BUNDLED[kind]())
                advice = f"did you mean `{meant}`?" if meant else "check the name and the folder"
                message = f"there is no file, and no bundled {kind}, called `{name}`"
                raise refusal("unreadable-file", message, Source(name, "").at(), advice)
        return self._read(path, name, kind, None, self.store)

    def named(self, reference: nodes.Name | nodes.Quoted, kind: Kind) -> Source:
        """A file that a rule file names: a bundled one by name, any other by its quoted path."""
        written = f'"{reference.text}"' if isinstance(reference, nodes.Quoted) else reference.text
        link = reference.span.source, f"{kind} {written}"
        if link not in self._links:
            if self._version:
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
        return self._read(path, _shown(path), kind, span, DISK)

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
        store = self._stores.get(span.source, self.store)
        if not store.resolve(path).name.lower().endswith(suffixes):
            message = f"`{written}` is a link to something that is no {kind} file"
            raise refusal("unreadable-file", message, span, "name the real file")
        if store.size(path) is None and (meant := self._neighbour(path, kind)):
            self.looked_for.add(path)
            advice = f"did you mean `{os.path.basename(meant)}`?"
            raise refusal("unreadable-file", f"there is no file called `{name}`", span, advice)
        return self._read(path, name, kind, span, store)

    def _read(
        self, path: Path, name: str, kind: Kind, named_at: Span | None, store: Store
    ) -> Source:
        self.looked_for.add(path)
        # An editor may hold unsaved changes to a bundled file.
        store = store if self.store.size(path) is None else self.store
        path = store.resolve(path)
        for source, known in self.paths.items():
            if known == path:
                return source
        if named_at and len(self.sources) >= limits.RULE_FILES:
            message = f"this game is made of more than {limits.RULE_FILES} files"
            raise refusal("limit", message, named_at, "join some of them")
        most = limits.DECK_FILE_BYTES if kind == "deck" else limits.RULE_FILE_BYTES
        span = named_at or Source(name, "").at()
        data = read_bytes(store, path, name, most, span)
        if kind == "deck" and data.startswith(WORKBOOKS):
            from cardrules.decks.workbook import read_workbook

            with store.open(path) as file:
                source, notes = read_workbook(file, name, most, span)
        else:
            source, notes = decoded(data, name, most, span)
        self.sources.append(source)
        self.paths[source], self.notes[source], self._stores[source] = path, notes, store
        return source

    def _neighbour(self, missing: Path, kind: Kind) -> str | None:
        """A file beside this one that the user may have meant."""
        suffixes = bundled.DECK_SUFFIXES if kind == "deck" else bundled.RULE_SUFFIXES
        names = self.store.names_in(missing.parent)
        stems = {name.split(".")[0]: name for name in names if name.lower().endswith(suffixes)}
        stem = missing.name.split(".")[0]
        meant = stem if stem in stems else closest(stem, stems)
        return str(missing.with_name(stems[meant])) if meant else None

    def deck(self, source: Source, wanted: Sequence[Wanted]) -> Deck:
        """The deck in one of these files, with the fields that the rules declare."""
        if source in self._decks:
            check_fields(self._decks[source], wanted)
            return self._decks[source]
        from cardrules.decks.reading import read_deck

        folder = self.paths[source].parent if source in self.paths else None
        store, given_up = self._stores.get(source, DISK), list(self.given_up)

        def read() -> Deck:
            return read_deck(
                source, wanted, self._readings[len(given_up)], folder, store, self.for_play
            )

        deck = self.with_fewer_guesses_if_need_be(read, given_up)
        notes = (*map(_guesses_dropped, given_up[:1]), *deck.notes)
        self.guesses |= {note: None for note in notes if note.code == "deck-guess"}
        return replace(deck, notes=(*self.notes.get(source, ()), *notes))

    @property
    def _readings(self) -> Sequence[Reading]:
        return migrations.readings(self._version or migrations.VERSION)

    def with_fewer_guesses_if_need_be(
        self, load: Callable[[], _Loaded], given_up: list[Problem] | None = None
    ) -> _Loaded:
        """What `load` gives. A guess never stops a game from loading, so it is dropped if it would.

        So a game with `require count(deck) is 30` and 30 rows still loads, whatever `Qty` says.
        Guesses are given up for all these files, unless one deck brings its own `given_up`.
        """
        try:
            return load()
        except RulesError as error:
            problems, guesses = error.problems, list(self.guesses)
        if given_up is not None or guesses:
            given_up = self.given_up if given_up is None else given_up
            before = len(given_up)
            for _ in self._readings[before + 1 :]:
                given_up.append(problems[0])
                with suppress(RulesError):
                    return load()
            del given_up[before:]
        # A guess at the deck may be why it does not meet a `require`.
        raise RulesError(problems + guesses * (problems[0].code == "unmet-requirement"))

    def stored(self, decks: Mapping[Source, Deck], deck: Source | None) -> dict[str, Any]:
        """A record's fields for these files, with no folder names. The first file is the game.

        `decks` are those in play, as they were read. `deck` was given in place of the game's own.
        """
        unused = {to for (_, how), to in self._links.items() if how.startswith("deck ")}
        kept = [source for source in self.sources if source in decks or source not in unused]
        files: list[dict[str, Any]] = [{"name": os.path.basename(each.name)} for each in kept]
        for source, entry in zip(kept, files, strict=True):
            links = ((how, to) for (at, how), to in self._links.items() if at is source)
            if source in decks:
                entry["deck"] = stored_deck(decks[source])
            else:
                names = {how: kept.index(to) for how, to in links if to in kept}
                entry |= {"text": source.text, "names": names}
        return {
            "version": migrations.VERSION,
            "dialect": self.dialect.version,
            "files": files,
            "deck": kept.index(deck) if deck else None,
        }

    @classmethod
    def from_stored(cls, record: Mapping[str, Any], pictures: Path | None = None) -> Files:
        """From a record of any version. Raises `ValueError` if a deck in it is damaged.

        `pictures` is a folder for its decks' pictures, which no record holds.
        """
        files, stored = cls(), record["files"]
        files.sources = [Source(entry["name"], entry.get("text", "")) for entry in stored]
        files._version = record["version"]
        files.dialect = migrations.dialect_of(record, files.sources)
        for source, entry in zip(files.sources, stored, strict=True):
            if "deck" in entry:
                files._decks[source] = replace(deck_from(entry["deck"]), folder=pictures)
            for written, index in entry.get("names", {}).items():
                files._links[source, written] = files.sources[index]
        return files


def _guesses_dropped(cause: Problem) -> Problem:
    message = f"the deck is read with fewer guesses at its columns, since with them {cause.message}"
    return Problem("deck-guess", message, cause.span, cause.help, "warning")


def _shown(path: Path) -> str:
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
