"""What users stored with each release still opens, and means what it meant.

The archives are made by `freezing.py`. Seats' views, wording and the order of moves may change.
"""

import hashlib
import inspect
import json
import re
import shutil
import socket
import tarfile
from functools import cache
from pathlib import PurePosixPath

import click
import pytest
from click.testing import CliRunner

import cardrules
from cardrules.api.match import rulebook_of
from cardrules_cli.main import cardrules as program
from released import parts
from released.freezing import BUNDLED, HERE, SERVER_FOLDER, seen, standing
from served import Device, fetch, killed_afterwards

# An archive is never made again, so its line here never changes.
SEALS = {"0.1": "c460d9684348061a", "0.2": "e80c703da9f1da27"}
# The other bundled games are left to the slow tests.
QUICK = ("gin", "oklahoma-gin", "hearts", "tricks", "trumps", "quick-brwydro")


@cache
def members(release):
    with tarfile.open(HERE / f"{release}.tar.xz") as archive:
        return [PurePosixPath(member.name) for member in archive if member.isfile()]


def each(*patterns):
    """Runs a test for each file that matches, in each release."""
    cases = []
    for release in SEALS:
        bundled = {path.stem for path in members(release) if path.parts[0] == "rules"}
        for path in members(release):
            if any(re.fullmatch(pattern, str(path)) for pattern in patterns):
                marks = [pytest.mark.slow] * (path.stem in bundled and path.stem not in QUICK)
                cases.append(pytest.param(release, path, id=f"{release}-{path}", marks=marks))
    return pytest.mark.parametrize(("release", "path"), cases)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folders = {release: tmp_path_factory.mktemp("stored") for release in SEALS}
    for release, folder in folders.items():
        with tarfile.open(HERE / f"{release}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    return folders


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def assert_runs(*arguments, typed=None):
    result = CliRunner().invoke(program, list(map(str, arguments)), typed)
    assert result.exit_code == 0, result.output
    return result.stdout


def assert_examples_hold(*paths):
    count = sum(line.startswith("example ") for path in paths for line in parts.declarations(path))
    assert assert_runs("test", *paths).count("\n  ok ") == count


def assert_plays_as(game, record):
    match = game.start(record["players"], record["seed"])
    for move in record["moves"]:
        match.apply(move)
    assert standing(match) == record["standing"]


def with_own_bases(folder, copies):
    """Copies a release's rule files so that they name each other, and not today's."""
    files = parts.rule_files(folder / "rules")
    paths = {name: copies / path.name for name, path in files.items()}
    for name, copy in paths.items():
        copy.write_text(parts.self_contained(files[name], paths), encoding="utf-8")
    return paths


@pytest.mark.parametrize("release", SEALS)
def test_no_archive_has_been_changed(release):
    data = (HERE / f"{release}.tar.xz").read_bytes()
    assert hashlib.sha256(data).hexdigest()[:16] == SEALS[release]


@each("records/.*", "saves/.*")
def test_a_record_opens_and_survives_being_saved_again(release, path, stored):
    record = read(stored[release] / path)
    match = cardrules.restore(record)
    again = cardrules.restore(json.loads(json.dumps(match.record())))
    assert standing(match) == standing(again) == record["standing"]
    if "cards" in record:
        game = cardrules.Game(rulebook_of(again))
        assert game.cards == record["cards"]
        offered = game.start(record["players"], record["seed"]).legal_moves()
        assert "." not in path.stem or sorted(offered) == record["offered_first"]


@each("saves/.*")
def test_a_saved_game_goes_on_at_the_terminal(release, path, stored, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    was, copy = read(stored[release] / path), shutil.copy(stored[release] / path, tmp_path)
    move = cardrules.restore(was).legal_moves()[0]
    assert_runs("resume", copy, "--plain", typed=f"{move}\n")
    now = read(tmp_path / path.name)
    assert now["moves"][: len(was["moves"]) + 1] == [*was["moves"], move]
    assert now["table"]["language"] == was["table"]["language"]
    for player, before in zip(now["table"]["players"], was["table"]["players"], strict=True):
        assert player.items() >= before.items()


@each("server/seats.json")
def test_a_server_opens_its_tables_whole(release, path, stored, tmp_path):
    folder = shutil.copytree(stored[release] / path.parent, tmp_path / "server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    [tables] = (folder / "data/cardrules/tables").iterdir()
    for table in tables.rename(tables.with_name(str(port))).glob("*.json"):
        table.write_text(table.read_text().replace(SERVER_FOLDER, folder.as_posix()))
    seats, devices = read(folder / "seats.json"), {}
    with killed_afterwards(folder, port) as (url, token):
        assert token == seats["waiting"][0]["identity"]["host"]
        for name, seat in [(each, n) for each in seats for n in range(len(seats[each]))]:
            device, held = devices.setdefault((name, seat), Device(url)), seats[name][seat]
            device.identity = held["identity"]
            assert [table["id"] for table in device.ask("tables")["tables"]] == [held["table"]]
            device.enter(device.ask("join", code=held["code"])["table"])
            assert seen(device) == held["seen"]
        assert [len(devices["choosing ahead", seat].hand()) for seat in range(4)] == [12, 13] * 2
        picture = re.search(r"pictures/[\w/-]+", "".join(devices["own deck", 0].heard))
        assert "<circle" in fetch(f"{url}/{picture[0]}")[2]
        devices["with a bot", 0].move()
        guest = Device(url).enter(seats["waiting"][0]["table"])
        guest.do("sit", seat=1, name="Nia")
        assert len(guest.hand()) == 10


@each(r"(rules|own)/decks/[^/]*")
def test_a_deck_file_reads_as_it_did(release, path, stored):
    record = read(stored[release] / "records" / f"{path.name}.json")
    game = cardrules.load("trumps", deck=stored[release] / path)
    assert game.cards == record["cards"]
    assert_plays_as(game, record)


@each(r"own/misread/[^/]*(?<!\.cardrules)")
def test_a_deck_file_that_was_misread_still_opens(release, path, stored):
    assert_runs("deck", stored[release] / path)


@each(r"own/[^/]*\.cardrules")
def test_a_users_variant_plays_as_it_did(release, path, stored):
    record = read(stored[release] / "records" / f"{path.stem}.json")
    assert_plays_as(cardrules.load(stored[release] / path), record)


@each(r"rules/(?!lib/).*\.cardrules")
def test_a_copy_of_a_bundled_game_plays_as_it_did(release, path, stored, tmp_path):
    record = read(stored[release] / "records" / f"{path.stem}.json")
    assert_plays_as(cardrules.load(with_own_bases(stored[release], tmp_path)[path.stem]), record)
    # Today's bases and libraries may have had faults mended, so with them it need only start.
    assert cardrules.load(stored[release] / path).start(seed=1).legal_moves()


@each(r"rules/.*\.cardrules")
def test_each_part_keeps_its_name_kind_and_type(release, path, stored, tmp_path):
    promised = read(stored[release] / "parts.json")[path.stem]
    now = parts.headings(path.stem, parts.rule_files(BUNDLED))
    assert {part: now.get(part) for part in promised} == promised
    variant = tmp_path / "restated.cardrules"
    variant.write_text(parts.restated(stored[release] / path), encoding="utf-8")
    if parts.is_library(path):
        assert_runs("check", variant)
    else:
        assert cardrules.load(variant).player_counts


@pytest.mark.parametrize("release", SEALS)
def test_its_tests_of_the_language_hold(release, stored):
    assert_examples_hold(*sorted(stored[release].glob("language/*.cardrules")))


@pytest.mark.slow
def test_the_last_releases_examples_hold(stored, tmp_path):
    assert_examples_hold(*with_own_bases(stored[max(SEALS)], tmp_path).values())


def public_names():
    yield from cardrules.__all__
    for kind in (cardrules.Game, cardrules.Match, cardrules.Seat, cardrules.Move):
        yield from (f"{kind.__name__}.{name}" for name in dir(kind))
    for name in cardrules.__all__:
        if inspect.isfunction(function := getattr(cardrules, name)):
            yield from (f"{name}({each})" for each in inspect.signature(function).parameters)
    context = click.Context(program)
    for name in program.list_commands(context):
        options = program.get_command(context, name).params
        yield from (f"{name} {flag}" for each in options for flag in each.opts if flag[0] == "-")


def test_the_names_and_flags_in_the_manual_of_0_2_still_exist():
    promised = (HERE / "names.txt").read_text(encoding="utf-8").splitlines()
    assert sorted(set(promised) - set(public_names())) == []
