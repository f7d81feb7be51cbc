"""A match as JSON data: the rules, deck, options, seed and moves, and nothing that can go stale."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cardrules.api.rulebook import Rulebook
from cardrules.base import limits
from cardrules.base.problems import RulesError, Source, printable, refusal
from cardrules.engine.state import State
from cardrules.loading.files import Files
from cardrules.loading.migrations import VERSION
from cardrules.runtime.moves import IllegalMove
from cardrules.wording.move_text import legal_move
from cardrules.wording.narration import Narrator

FORMAT = "cardrules-record"
# Those that `rulebook_from` reads.
RULES_FIELDS = ("version", "dialect", "files", "deck", "options")


def rules_record(rulebook: Rulebook) -> dict[str, Any]:
    stored = rulebook.files.stored(rulebook.program.rules.decks, rulebook.deck_file)
    return stored | {"options": dict(rulebook.options)}


def rulebook_from(stored: Mapping[str, Any], pictures: Path | None = None) -> Rulebook:
    try:
        files = Files.from_stored(stored, pictures)
    except ValueError:
        raise _damaged("this saved game is damaged: a deck in it is wrong") from None
    deck = None if stored["deck"] is None else files.sources[stored["deck"]]
    return Rulebook.read(files, files.sources[0], deck, stored["options"])


def record(rulebook: Rulebook, state: State) -> dict[str, Any]:
    origin = state.origin
    return {
        "format": FORMAT,
        **rules_record(rulebook),
        "players": state.code.players,
        # A sample does not start from a seed, so it cannot be played again from one.
        "seed": None if origin.dealt or origin.rolls else origin.seed,
        "stack": [[state.code.card_ids[card] for card in cards] for cards in origin.stack],
        "moves": state.move_texts(),
    }


def _damaged(why: str, advice: str = "use an earlier or an undamaged copy") -> RulesError:
    return refusal("bad-record", why, Source("saved game", "").at(), advice)


def _all(items: Any, kind: type) -> bool:
    return isinstance(items, list) and all(type(item) is kind for item in items)


def _is_file(entry: dict[str, Any], files: int) -> bool:
    bare = {"text": "", "names": {}} if "deck" in entry else {}
    text, names = (bare | entry).get("text"), (bare | entry).get("names")
    if not (
        isinstance(entry.get("name"), str) and isinstance(text, str) and isinstance(names, dict)
    ):
        return False
    is_rules = entry["name"].endswith(".cardrules")
    fits = len(text) <= (limits.RULE_FILE_BYTES if is_rules else limits.DECK_FILE_BYTES)
    return fits and all(type(number) is int and 0 <= number < files for number in names.values())


def _validate(record: Any) -> None:
    if not isinstance(record, Mapping) or record.get("format") != FORMAT:
        raise _damaged("this is not a saved game of cardrules", "check that it is the right file")
    version = record.get("version")
    if type(version) is int and version > VERSION:
        message = f"this game was saved by a newer cardrules, in format {version}"
        raise _damaged(message, "install the newest cardrules to open it")
    if "seed" in record and record["seed"] is None:
        raise _damaged(
            "this is the record of a sample, which has no start", "record the real match"
        )
    files = record["files"] if _all(record.get("files"), dict) else []
    sound = {
        "version": type(version) is int and version >= 1,
        "dialect": record.get("dialect", 1) in range(1, VERSION + 1),
        "files": 0 < len(files) <= limits.RULE_FILES + 1
        and all(_is_file(entry, len(files)) for entry in files),
        "deck": "deck" in record
        and (
            record["deck"] is None
            or (type(record["deck"]) is int and record["deck"] in range(len(files)))
        ),
        "options": isinstance(record.get("options"), dict),
        "players": type(record.get("players")) is int,
        "seed": type(record.get("seed")) is int,
        "stack": _all(record.get("stack"), list) and all(_all(ids, str) for ids in record["stack"]),
        "moves": isinstance(record.get("moves"), list)
        and all(isinstance(move, str) for move in record["moves"]),
    }
    for field, is_sound in sound.items():
        if not is_sound:
            raise _damaged(f"this saved game is damaged: its `{field}` is missing or wrong")


def replayed(record: Mapping[str, Any]) -> tuple[Rulebook, State]:
    _validate(record)
    rulebook = rulebook_from(record)
    try:
        state = rulebook.start(record["players"], record["seed"], record["stack"])
    except ValueError as error:
        raise _damaged(f"this saved game is damaged: {error}") from None
    narrator = Narrator(state.code)
    for number, text in enumerate(record["moves"], 1):
        legal = state.moves()
        try:
            state.play(
                legal[legal.index(text)] if text in legal else legal_move(state, text, narrator)
            )
        except IllegalMove as error:
            message = f"move {number}, `{printable(text[:60])}`, cannot be made. {error}"
            raise _damaged(f"this saved game is damaged: {message}") from None
    return rulebook, state
