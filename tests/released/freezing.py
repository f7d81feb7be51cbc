"""Stores what users can have made with a release, as one archive. The release's own code makes it.

From `tests/`, with the release installed:

    python -m released.freezing 0.3 FOLDER

FOLDER holds files such as users write. Start from `own/` in the last archive, and add a deck for
each new guess. The archive holds:

    rules/, language/   the bundled rule files and decks, and the tests of the language
    own/                FOLDER. Later releases may read what is in `own/misread/` better.
    parts.json          what a variant of each bundled file can name
    records/            a seeded match of each game and each deck, with how it stood
    saves/              games left at the terminal
    server/             a server's data folder, and in `seats.json` what each browser held
"""

import hashlib
import json
import os
import random
import shutil
import sys
import tarfile
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path

from click.testing import CliRunner

import cardrules
from cardrules_cli.main import cardrules as program
from released import parts

HERE = Path(__file__).parent
BUNDLED = Path(import_module("cardrules_games").__path__[0])
DECISIONS = 100
# Each is left after a few moves, as a player would leave it.
SAVED = {
    "own-deck": "hand-trumps --deck dinosaurs --players human,easy,random",
    "in-welsh": "brwydro --lang cy --players human,random",
    "while-passing": "hearts --set cards_passed=5 --players random,human,random,random",
}
# Stands for the server's folder in the stored tables, which name files by their whole paths.
SERVER_FOLDER = "SERVER_FOLDER"


def standing(match):
    """How a match stands, with a digest of where every card is and of every track."""
    table = match.reveal()
    digest = hashlib.sha256(json.dumps([table["zones"], table["tracks"]]).encode()).hexdigest()
    return [match.scores, match.winners, match.outcome, digest[:16]]


def _write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data, ensure_ascii=False), encoding="utf-8")


def _played(game):
    match, luck = game.start(seed=1), random.Random(1)
    offered = sorted(match.legal_moves())
    for _ in range(DECISIONS):
        if not match.over:
            match.apply(luck.choice(match.legal_moves()))
    facts = {"standing": standing(match), "cards": game.cards, "offered_first": offered}
    return match.record() | facts


def _save_games(folder):
    for name, arguments in SAVED.items():
        command = f"play {arguments} --seed 3 --plain --save {name}.json".split()
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            CliRunner(env={"XDG_DATA_HOME": scratch}).invoke(program, command, "1\n1\n")
            saved = json.loads(Path(f"{name}.json").read_bytes())
        _write(folder / f"{name}.json", saved | {"standing": standing(cardrules.restore(saved))})


def _serve(folder, own):
    from served import Device, killed_afterwards, seated

    shutil.copytree(own, folder)
    with killed_afterwards(folder) as (url, token):
        offered = Device(url, token).ask("setup", game="trumps")["decks"]
        decks = {deck["label"]: deck["key"] for deck in offered}
        tables = {
            "choosing ahead": seated(Device(url, token), "hearts", 4, options={"target": "50"}),
            "own deck": seated(Device(url, token), "trumps", 2, deck=decks["pictures.csv"]),
            "waiting": [Device(url, token).start("gin", "here", "guest")],
            "with a bot": [Device(url, token, "cy").start("gin", "here", "random")],
        }
        for seat in (0, 2):
            tables["choosing ahead"][seat].move()
        for device in [*tables["own deck"], *tables["with a bot"]]:
            device.catch_up()
            if device.view["choice"]:
                device.move()
        tables["with a bot"][0].until(lambda device: device.view["choice"])
        seats = {name: list(map(_held, devices)) for name, devices in tables.items()}
    for path in folder.glob("data/cardrules/tables/*/*.json"):
        path.write_text(path.read_text().replace(str(folder), SERVER_FOLDER))
    _write(folder / "seats.json", seats)


def _held(device):
    device.catch_up()
    device.leave()
    kept = {"identity": device.identity, "table": device.table, "code": device.room["code"]}
    return kept | {"seen": seen(device)}


def seen(device):
    """A browser's seat and its moves. There is no view until every seat is taken."""
    view = device.view
    return view and [view["seat"], sorted(device.offered())]


def freeze(folder, own):
    not_python = shutil.ignore_patterns("*.py", "__pycache__")
    shutil.copytree(BUNDLED, folder / "rules", ignore=not_python)
    shutil.copytree(HERE.parent / "language", folder / "language", ignore=not_python)
    shutil.copytree(own, folder / "own")
    files = parts.rule_files(BUNDLED)
    _write(folder / "parts.json", {name: parts.headings(name, files) for name in files})
    for name, path in (files | parts.rule_files(own)).items():
        if not parts.is_library(path):
            _write(folder / "records" / f"{name}.json", _played(cardrules.load(path)))
    for path in [*BUNDLED.glob("decks/*.*"), *own.glob("decks/*.*"), *own.glob("misread/*.*")]:
        if path.suffix != ".cardrules":
            game = cardrules.load("trumps", deck=path)
            _write(folder / "records" / f"{path.name}.json", _played(game))
    _save_games(folder / "saves")
    _serve(folder / "server", own)


def pack(folder, archive):
    def ownerless(member):
        member.uname = member.gname = ""
        member.mode |= 0o600
        return member

    with tarfile.open(archive, "x:xz") as packed:
        for name in sorted(os.listdir(folder)):
            packed.add(folder / name, name, filter=ownerless)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        freeze(Path(scratch).resolve(), Path(sys.argv[2]).resolve())
        pack(Path(scratch), HERE / f"{sys.argv[1]}.tar.xz")
