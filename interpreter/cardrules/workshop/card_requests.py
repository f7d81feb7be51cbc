"""Requests about a game's cards: its sheet, how that is read, a card's face, and pictures."""

from __future__ import annotations

import os
from base64 import b64encode
from pathlib import Path, PurePosixPath

from cardrules.api.rulebook import Rulebook
from cardrules.api.sheets import sheet_rulebook
from cardrules.base import bundled
from cardrules.base.languages import translatable
from cardrules.base.limits import EXTENDS_DEPTH
from cardrules.base.problems import Problem, RulesError, Source
from cardrules.base.stores import DISK, Memory
from cardrules.check.decks import wanted_fields
from cardrules.check.game import check
from cardrules.decks.deck import Deck
from cardrules.decks.pictures import OPENINGS
from cardrules.decks.sheet import Column
from cardrules.editing.reparsing import reparse
from cardrules.faces import Faces
from cardrules.gallery.gallery import narrator_of
from cardrules.loading.files import Files
from cardrules.syntax import nodes
from cardrules.syntax.heading import heading
from cardrules.table.hosting.requests import Device, Json, Refusal, field
from cardrules.workshop import limits, rule_text, sheets
from cardrules.workshop.bench import Bench
from cardrules.workshop.file_requests import answer_read, given_bytes
from cardrules.workshop.folder import stem_for

_NO_SHEET = translatable("This game's cards do not come from a sheet.")
_NO_DECK = translatable("That is not a spreadsheet. Use .xlsx, .ods or .csv, or paste the cells.")
_NO_PICTURE = translatable("That is not a picture that a card can show.")
_TOO_MANY = translatable("That is too many cards for this grid. Edit them in a spreadsheet.")
_PICTURE_SUFFIXES = {"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp"}


def _named_deck(files: Files, source: Source, depth: int = 0) -> nodes.Name | nodes.Quoted | None:
    """Where a game, or else its base or a library, names a deck file. Their rules may be broken."""
    own = heading(source)
    if own.deck or depth > EXTENDS_DEPTH:
        reference = own.deck.reference if isinstance(own.deck, nodes.Deck) else None
        if reference is None or reference.text == "standard":
            return None
        files.paths[reference.span.source] = files.paths[source]
        return reference
    links = [(use.reference, False) for use in own.uses]
    links += [(own.title.base, True)] if own.title and own.title.base else []
    for link, is_base in links:
        files.paths[link.span.source] = files.paths[source]
        other = files.named(link, "game" if is_base else "library")
        if found := _named_deck(files, other, depth + 1):
            return found
    return None


def _deck_path(game: Path) -> Path | None:
    files = Files()
    reference = _named_deck(files, files.given(game, "game"))
    return files.paths[files.named(reference, "deck")] if reference else None


def answer_card_games(bench: Bench, _request: Json, device: Device) -> Json:
    """The bundled games that play with a sheet of cards, the featured ones first."""
    listings = {key: bench.gallery.listing(key) for key in bundled.games()}
    keys = [key for key, x in listings.items() if not x.base and _deck_path(bundled.games()[key])]
    keys.sort(key=lambda key: str(listings[key].details.get("featured", "last")))
    return {
        "games": [
            {"key": key, "title": x.title(device.language), "about": x.about(device.language)}
            for key in keys
            for x in [listings[key]]
        ]
    }


def answer_sheet(bench: Bench, request: Json, device: Device) -> Json:
    """The game's cards as CSV. Only if the answer names a `file` can they be typed in."""
    path = _deck_path(bench.folder.path(bench.game(request)))
    if path is None:
        return {"file": "", "text": "", "version": ""}
    name = bench.folder.name_of(path)
    try:
        deck = sheet_rulebook(str(path)).program.deck
    except RulesError:
        # A sheet that has been emptied in the grid must still open there.
        if name and name.lower().endswith(".csv"):
            return {"file": name} | answer_read(bench, {"file": name}, device)
        raise
    if deck.sheet is None or len(deck.sheet.cards) > limits.ROWS:
        raise Refusal(_TOO_MANY)
    if name and sheets.is_plain(deck.sheet):
        return {"file": name} | answer_read(bench, {"file": name}, device)
    return {"file": "", "text": sheets.as_csv(sheets.rows_of(deck)), "version": ""}


def answer_own_sheet(bench: Bench, request: Json, device: Device) -> Json:
    """Writes a new sheet for the game, and gives the rules' text with that as its deck.

    It is made from the file that is given, or else from the game's own cards. If those are to be
    `fresh`, and the rules would take any, it is a few to type over.
    """
    name = bench.game(request)
    path = _deck_path(bench.folder.path(name))
    if path is None:
        raise Refusal(_NO_SHEET)
    starter = Path(__file__).with_name(f"starter-{device.language}.csv")
    if "content" in request:
        path = _keep_given(bench, name, request)
    elif request.get("fresh") and not wanted_fields(bench.rulebook(name).program.rules):
        path = starter if starter.is_file() else starter.with_name("starter-en.csv")
    deck = sheet_rulebook(str(path)).program.deck
    is_ours = bench.folder.name_of(path)
    # A copy lies beside its original, since the names of its pictures start from there.
    stem = is_ours.rpartition(".")[0] if is_ours else name.removesuffix(bundled.SUFFIX)
    if is_ours and "content" in request and deck.sheet and sheets.is_plain(deck.sheet):
        made = is_ours
    else:
        content = sheets.as_csv(sheets.rows_of(deck)).encode("utf-8-sig")
        made = bench.folder.create(stem, ".csv", content)
    way = os.path.relpath(bench.folder.path(made), bench.folder.path(name).parent)
    return {"text": rule_text.with_deck(bench.text(name), Path(way).as_posix())}


def _keep_given(bench: Bench, game: str, request: Json) -> Path:
    """Keeps a dropped sheet as it came, beside the game, if it can be read."""
    given, content = PurePosixPath(field(request, "name", str)), given_bytes(request)
    suffix = given.suffix.lower()
    if suffix not in bundled.DECK_SUFFIXES:
        raise Refusal(_NO_DECK)
    stem = str(PurePosixPath(game).with_name(stem_for(given.stem)))
    sheet_rulebook(f"cards{suffix}", Memory({f"cards{suffix}": content}))
    return bench.folder.path(bench.folder.create(stem, suffix, content))


def answer_face(bench: Bench, request: Json, device: Device) -> Json:
    """How the sheet that is being typed is read, and the face of the card in one of its rows."""
    game = bench.folder.path(bench.game(request))
    own = field(request, "sheet", str, "")
    path = bench.folder.path(own) if own else game.with_name("cards.csv")
    store = Memory({path: field(request, "text", str)}, DISK)
    try:
        problems = _problems_in_play(Files(store, reparse), game, path)
        rulebook = sheet_rulebook(str(path), store)
    except RulesError as error:
        return {"columns": [], "face": "", "problems": list(map(_told, error.problems[:3]))}
    deck, row = rulebook.program.deck, field(request, "row", int)
    faces = Faces(narrator_of(rulebook, device.language))
    number = next((n for n, card in enumerate(faces.deck.cards) if card.row == row), None)
    picture = None if number is None else faces.picture(number)
    address = picture and f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}"
    warnings = [note for note in deck.notes if note.severity == "warning"]
    return {
        "columns": [_reading(deck, column) for column in deck.sheet.columns] if deck.sheet else [],
        "face": "" if number is None else faces.face(number, address),
        "problems": list(dict.fromkeys(map(_told, problems or warnings)))[:3],
    }


def _problems_in_play(files: Files, game: Path, sheet: Path) -> list[Problem]:
    deck_file = files.given(sheet, "deck")
    try:
        program, problems = check(files.given(game, "game"), files, deck_file)
        problems = [problem for problem in problems if problem.severity == "error"]
        if program and not problems:
            rulebook = Rulebook(program, files, {}, deck_file)
            problems = rulebook.unmet(rulebook.fewest_players)
    except RulesError as error:
        problems = error.problems
    return problems


def _told(problem: Problem) -> str:
    is_in_sheet = not problem.file.lower().endswith(bundled.SUFFIX)
    return problem.message.rstrip(".") + f": {problem.help}" * is_in_sheet


def _reading(deck: Deck, column: Column) -> Json:
    """`remark` is what would say outright how the column has been read."""
    heading, read = column.heading, deck.fields.get(column.heading.name)
    if heading.name in ("name", "about"):
        remark = "as name" if heading.name == "name" else "as flavour"
    elif heading.role not in ("", "plain"):
        remark = f"as {heading.role}"
    elif read and read.category:
        remark = "lower wins" if read.lower_wins else "higher wins"
    else:
        remark = "not a category" if read and read.kind == "number" else "text"
    places = {heading.span, *map(column.locate, column.cells)}
    guesses = [note.message for note in deck.notes if note.span in places]
    return {"place": heading.place, "remark": remark, "why": "; ".join(guesses[:3])}


def answer_picture(bench: Bench, request: Json, _device: Device) -> Json:
    """Keeps a picture beside a sheet, and gives what to write in its cell."""
    sheet, content = PurePosixPath(field(request, "sheet", str)), given_bytes(request)
    suffixes = (end for kind, end in _PICTURE_SUFFIXES.items() if OPENINGS[kind].match(content))
    if (suffix := next(suffixes, None)) is None:
        raise Refusal(_NO_PICTURE)
    stem = sheet.parent / "pictures" / stem_for(field(request, "name", str))
    made = bench.folder.create(str(stem), suffix, content)
    return {"cell": str(PurePosixPath(made).relative_to(sheet.parent))}
