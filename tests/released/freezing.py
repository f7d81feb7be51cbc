"""What a release promises, worked out from the product as it is now.

    python tests/released/freezing.py 0.2

writes a new folder beside this file. The tests then hold every later version to each such folder.
"""

import hashlib
import inspect
import json
import random
import shutil
import sys
from pathlib import Path

import click
from click.testing import CliRunner

import cardrules
from cardrules import bundled
from cardrules_cli.main import cardrules as program

HERE = Path(__file__).parent
DECISIONS = 400
RECORDED = ("gin", "trumps", "brwydro", "oklahoma-gin", "rhyfela", "hearts")
QUICK = "trumps --set round_limit=3 --seed 1 --json"
JSON_COMMANDS = {
    "play": f"play {QUICK} --players random,random",
    "check": "check no-such-game --format json",
    "simulate": f"simulate {QUICK} --players random,random --games 20 --jobs 1",
    "compare": "compare trumps --vary round_limit=1,9 --games 20 --jobs 1 --json",
}


def played(game, players):
    """A seeded match, and a digest of every list of moves that it offered."""
    match, luck, offered = game.start(players, seed=1), random.Random(1), hashlib.sha256()
    for _ in range(DECISIONS):
        if match.over:
            break
        moves = match.legal_moves()
        offered.update(json.dumps([match.to_move, moves]).encode())
        match.apply(moves[int(luck.random() * len(moves))])
    return match, offered.hexdigest()[:16]


def standing(match):
    table = match.reveal()
    digest = hashlib.sha256(json.dumps([table["zones"], table["tracks"]]).encode()).hexdigest()
    return [match.scores, match.winners, match.outcome, digest[:16]]


def results(rules):
    """For each game under a folder, and each deck there, what the fewest and most players get."""
    games = {
        path.stem: cardrules.load(path)
        for path in sorted(rules.rglob("*.cardrules"))
        if path.parent.name != "lib"
    }
    for deck in sorted((rules / "decks").iterdir()):
        games[deck.name] = cardrules.load(rules / "trumps.cardrules", deck=deck)
    found = {}
    for name, game in games.items():
        for players in sorted({game.player_counts[0], game.player_counts[-1]}):
            match, offered = played(game, players)
            found[f"{name} for {players}"] = [offered, *standing(match)]
    return found


def _fields(data, path):
    if isinstance(data, list):
        for item in data:
            yield from _fields(item, path + "[]")
    elif isinstance(data, dict):
        for key, value in data.items():
            yield f"{path}.{key}"
            # The keys of these are a game's own names.
            if key not in ("options", "tracks", "zones", "names"):
                yield from _fields(value, f"{path}.{key}")


def _callable(name, function):
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        yield f"{name}({where}: {parameter.name}{default})"


def _python():
    for name in cardrules.__all__:
        thing = getattr(cardrules, name)
        yield from _callable(name, thing) if inspect.isfunction(thing) else [name]
    for kind in (cardrules.Game, cardrules.Match, cardrules.Seat, cardrules.Move):
        for name, member in vars(kind).items():
            if not name.startswith("_"):
                full = f"{kind.__name__}.{name}"
                yield from _callable(full, member) if inspect.isfunction(member) else [full]


def _commands():
    context = click.Context(program)
    for name in program.list_commands(context):
        yield f"cardrules {name}"
        for parameter in program.get_command(context, name).params:
            if isinstance(parameter, click.Option):
                yield from (f"cardrules {name} {flag}" for flag in parameter.opts)


def _json():
    for name, command in JSON_COMMANDS.items():
        output = CliRunner().invoke(program, command.split()).stdout
        data = json.loads(output.splitlines()[-1] if name == "play" else output)
        yield from _fields(data, f"{name} JSON")
    match, _ = played(cardrules.load("brwydro"), 2)
    yield from _fields(match.record(), "record")
    yield from _fields(match.seat(0).view(), "view")
    for event in match.seat(0).events():
        yield from _fields(event, f"{event['kind']} event")


def surface():
    """Every public name, argument, command, flag and JSON field, one to a line."""
    return sorted({*_python(), *_commands(), *_json()})


def _write(path, data):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in data.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def freeze(folder):
    rules = folder / "rules"
    shutil.copytree(bundled.ROOT, rules, ignore=shutil.ignore_patterns("__*"))
    (folder / "surface.txt").write_text("\n".join(surface()) + "\n", encoding="utf-8")
    _write(folder / "results.json", results(rules))
    (folder / "records").mkdir()
    for name in RECORDED:
        game = cardrules.load(name)
        match, _ = played(game, game.player_counts[-1])
        _write(folder / "records" / f"{name}.json", match.record() | {"standing": standing(match)})


if __name__ == "__main__":
    freeze(HERE / sys.argv[1])
