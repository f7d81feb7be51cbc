import re
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import cardrules
from cardrules.base import bundled
from cardrules_cli.main import cardrules as program

ROOT = Path(__file__).parents[1]
COMMANDS = program.list_commands(click.Context(program))


def test_the_public_names():
    assert sorted(cardrules.__all__) == [
        *("Game", "IllegalMove", "Match", "Move", "Problem", "RulesError", "Seat"),
        *("advise", "bot", "env", "example_match", "load", "restore"),
    ]


def test_the_manual_has_every_public_name():
    page = (ROOT / "docs/reference/python.md").read_text(encoding="utf-8")
    kinds = cardrules.Game, cardrules.Match, cardrules.Seat, cardrules.Move
    members = {name for kind in kinds for name in vars(kind) if not name.startswith("_")}
    members -= {"routine", "values"}  # The engine's own form of a move.
    assert [name for name in (*cardrules.__all__, *members) if f"`{name}" not in page] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_an_example_and_is_in_the_manual(command):
    assert f"  cardrules {command}" in CliRunner().invoke(program, [command, "--help"]).stdout
    assert f"| `{command}" in (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("list", 0),
        ("check no-such-game", 1),
        ("play no-such-game", 1),
        ("play gin --players human", 2),
        ("play gin --set tagret=1", 2),
        ("fly", 2),
    ],
)
def test_exit_codes(command, code):
    assert CliRunner().invoke(program, command.split()).exit_code == code


def test_no_game_lives_in_python():
    # "Hearts" is also a suit of the standard deck, and "bridge" a size of card.
    games = {name.replace("-", "[ _-]") for name in bundled.games()} - {
        "hearts",
        "spades",
        "bridge",
    }
    terms = ["cryfder", "medr", "swyn", "gwerth", "maint", "deadwood", "knock", "upcard", "squad"]
    telltale = re.compile(rf"\b({'|'.join([*games, *terms])})\b", re.IGNORECASE)
    sources = [*ROOT.glob("interpreter/**/*.py"), *ROOT.glob("cli/**/*.py")]
    assert len(sources) > 50
    found = [
        (path.name, word)
        for path in sources
        for word in telltale.findall(path.read_text(encoding="utf-8"))
    ]
    assert found == []


def test_no_imports_go_in_a_circle():
    grimp = pytest.importorskip("grimp")
    graph = grimp.build_graph("cardrules", cache_dir=None)
    layers = ["api", "wording", "native", "knowledge", "engine", "compiler", "runtime", "facts"]
    engine = {each for layer in layers for each in graph.find_descendants(f"cardrules.{layer}")}
    TopologicalSorter(
        {each: graph.find_modules_directly_imported_by(each) & engine for each in engine}
    ).prepare()
    assert not graph.chain_exists("cardrules.ir.program", "cardrules.syntax.nodes")


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [
        path.parent for top in ("interpreter", "cli") for path in ROOT.glob(f"{top}/**/__init__.py")
    ]
    names = {".".join(folder.relative_to(ROOT).parts[1:]) for folder in folders}
    assert names | {"cardrules_games"} == set(listed)
