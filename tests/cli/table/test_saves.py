"""Saving, `cardrules resume` and `cardrules replay`."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import cardrules
from cardrules import load

FIXTURES = Path(__file__).parents[2] / "fixtures" / "saves"
GIN = "play gin --seed 1 --players human,random"


def moves_in(path):
    return json.loads(Path(path).read_text())["moves"]


def started(arguments, **more):
    command = [sys.executable, "-m", "cardrules_cli", *arguments.split()]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, encoding="utf-8", **pipes, **more)


@pytest.mark.slow
def test_a_game_killed_again_and_again_comes_to_the_same_end(run):
    play = "play gin --seed 5 --set target=120 --players human,easy"
    whole = run(f"{play} --json", *["FIRST"] * 500).result
    assert whole["outcome"]
    match, own = load("gin", {"target": 120}).start(seed=5), []
    for at, move in enumerate(whole["moves"]):
        own += [(at, f"{move}\n")] * (match.to_move == 0)
        match.apply(move)
    chance, arguments, stops = Random(1), f"{play} --save game.json", set()
    for _ in range(12):
        with started(arguments) as process:
            # More is typed than is waited for, so that the kill falls in the middle of some work.
            answered = chance.randint(1, 2)
            earlier = len(moves_in("game.json")) if stops else 0
            process.stdin.write(
                "".join([move for at, move in own if at >= earlier][: answered + 1])
            )
            process.stdin.flush()
            while answered:
                line = process.stdout.readline()
                assert line
                answered -= line.startswith("Player 1: ")
            process.kill()
        saved = moves_in("game.json")
        assert saved == whole["moves"][: len(saved)] and len(saved) >= earlier
        stops.add(len(saved))
        arguments = "resume game.json"
    assert len(stops) >= 4
    assert run("resume game.json --json", *["FIRST"] * 500).result == whole


@pytest.mark.slow
def test_a_game_resumed_after_every_move_comes_to_the_same_end(run):
    short = "--set rounds_to_win=1 --set squad_size=2"
    play = f"play brwydro --seed 2 {short} --players human,random,random --json"
    whole = run(play, *["FIRST"] * 50).result
    result = run(f"{play} --save game.json").result
    while not result["outcome"]:
        result = run("resume game.json --json", "FIRST", "quit").result
    assert result == whole


def test_resume_finds_the_latest_unfinished_game_with_its_names_and_language(run, saves):
    assert "there is no saved game" in run("resume", status=1).output
    run("play gin --seed 7", "pass")
    run("play gin --seed 1 --players Siân=human,random --lang cy", "take")
    run("play trumps --set round_limit=1", "FIRST")
    for age, path in enumerate(sorted(saves.iterdir(), key=lambda path: path.stat().st_ctime_ns)):
        os.utime(path, (age, age))
    ran = run("resume --json")
    assert (ran.result["seed"], ran.result["moves"]) == (1, ["take"])
    assert "Siân> " in ran.output and "taflu" in ran.output
    assert len(list(saves.iterdir())) == 3


def test_a_game_with_no_humans_is_saved_only_when_asked(run, saves):
    play = "play trumps --players random,random --set round_limit=2 --json"
    run(play)
    assert not saves.exists()
    assert run(f"{play} --save game.json").result["moves"] == moves_in("game.json")


def test_a_save_outlives_its_rule_file(run, game):
    run(f"play {game()} --players human,human --save game.json", "FIRST")
    Path("game.cardrules").unlink()
    assert run("resume game.json --json", "FIRST", "FIRST", "FIRST").result["outcome"] == "done"


def test_an_existing_file_is_never_overwritten(run):
    Path("notes.json").write_text("precious")
    assert "is there already" in run(f"{GIN} --save notes.json", "yes", status=2).output
    assert "is there already" in run(GIN, "save notes.json", "yes", "take").output
    assert Path("notes.json").read_text() == "precious"


def test_save_with_a_name_keeps_the_game_there_from_then_on(run):
    run(GIN, "save my game.json", "take")
    assert moves_in("my game.json") == ["take"]


def test_a_file_that_something_else_has_written_is_left_alone(saves):
    with started(f"{GIN} --save game.json") as process:
        while "Moves:" not in process.stdout.readline():
            assert process.poll() is None
        Path("game.json").write_text("another game")
        output, _ = process.communicate("take\n")
    assert Path("game.json").read_text() == "another game"
    (moved,) = saves.iterdir()
    assert moves_in(moved) == ["take"] and str(moved) in output


def test_a_full_disk_gives_one_warning_and_harms_nothing(run):
    resource = pytest.importorskip("resource")
    run(f"{GIN} --save game.json", "take")
    earlier = Path("game.json").read_bytes()

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(earlier) // 2,) * 2)

    moves = run(f"{GIN} --json", "take", "FIRST", "draw", "FIRST").result["moves"]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    with started("resume game.json --json", preexec_fn=little_room, env=environment) as process:
        output, _ = process.communicate(f"{moves[1]}\ndraw\n{moves[5]}\n")
    assert process.returncode == 0
    assert output.count("Warning: cannot save") == 1 and "moves are not saved" in output
    assert json.loads(output.split("\n")[-2])["moves"] == moves and len(moves) == 8
    assert Path("game.json").read_bytes() == earlier
    assert sorted(os.listdir()) == ["data", "game.json"]


def test_saving_goes_on_once_there_is_room_again(run, monkeypatch):
    failures = [OSError(errno.ENOSPC, "No space left on device")] * 2

    def fsync(_):
        if failures:
            raise failures.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    ran = run(f"{GIN} --save game.json --json", "take", "FIRST")
    assert "No space left" in ran.output and "The game is saved." in ran.output
    assert moves_in("game.json") == ran.result["moves"]


def test_a_saved_game_never_chooses_what_python_is_run(run, monkeypatch, tmp_path):
    Path("planted.py").write_text("open('ran', 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    run(f"{GIN} --save game.json", "take")
    text = Path("game.json").read_text().replace('"kind": "random"', '"kind": "planted:Bot"')
    Path("game.json").write_text(text)
    assert "--players" in run("resume game.json", status=2).output
    run("replay game.json")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "cut short"),
        (lambda text: "[" * 100_000, "cut short"),
        (lambda text: "[]", "not a saved game"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "a newer cardrules"),
        (lambda text: text.replace('"moves": ["', '"moves": ["fly", "'), "move 1, `fly`"),
        (lambda text: text.replace('"kind": "human"', '"kind": 3'), "list of players"),
    ],
)
@pytest.mark.parametrize("command", ["resume", "replay"])
def test_a_damaged_save_gets_a_clear_message(run, command, damage, message):
    text = damage((FIXTURES / "gin-v1.json").read_text())
    Path("game.json").write_text(text)
    output = run(f"{command} game.json", status=1).output
    assert message in output and "game.json:1:1" in output
    assert Path("game.json").read_text() == text


def test_a_record_from_the_api_can_be_resumed(run):
    Path("game.json").write_text(json.dumps(cardrules.load("gin").start(seed=1).record()))
    assert run("resume game.json --json", "take").result["moves"] == ["take"]


@pytest.mark.parametrize("name", ["gin", "brwydro"])
def test_saves_of_the_first_format_still_lead_to_the_same_table(run, name):
    shutil.copy(FIXTURES / f"{name}-v1.json", "game.json")
    expected = json.loads((FIXTURES / f"{name}-v1.table.json").read_text())
    assert cardrules.restore(json.loads(Path("game.json").read_text())).reveal() == expected
    assert run("resume game.json --json").result["tracks"] == expected["tracks"]


def test_replay_shows_what_one_seat_saw_or_every_card(run):
    run(f"{GIN} --save game.json", "take")

    def shown(flag):
        return set(re.findall(r"(?:10|[2-9AJQK])[♣♦♥♠]", run(f"replay game.json {flag}").output))

    first, second = shown("--seat 1"), shown("--seat 2")
    assert (len(first), len(second), len(shown(""))) == (11, 11, 52)
    assert first & second == {"A♠"}
    assert "the seats are 1 to 2" in run("replay game.json --seat 3", status=2).output


def test_resume_follows_a_game_to_the_file_it_was_moved_to(run, saves):
    moves = run(f"{GIN} --json", "take", "save mine.json", "discard ks").result["moves"]
    assert list(saves.glob("*.json")) == []
    assert run("resume --json").result["moves"] == moves


def test_moving_a_game_leaves_a_file_that_the_user_named(run):
    run(f"{GIN} --save first.json", "take", "save second.json", "discard ks")
    assert moves_in("first.json") == ["take"]


def test_resume_passes_over_a_file_that_has_gone(run):
    run(GIN, "take")
    run(f"{GIN} --save gone.json", "pass")
    os.remove("gone.json")
    assert run("resume --json").result["moves"] == ["take"]


def test_the_printed_command_resumes_a_game_with_a_guest_bot(run, monkeypatch):
    Path("first_mover.py").write_text(
        "class Bot:\n    def choose(self, seat):\n        return seat.legal_moves()[0]\n"
    )
    monkeypatch.syspath_prepend(".")
    output = run("play gin --seed 1 --players Nia=human,first_mover:Bot", "take").output
    command = output.splitlines()[-1].removeprefix("cardrules ")
    assert run(f"{command} --json").result["moves"] == ["take"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_new_save_is_private_and_an_old_one_keeps_its_mode(run):
    run(f"{GIN} --save game.json", "take")
    assert os.stat("game.json").st_mode & 0o777 == 0o600
    os.chmod("game.json", 0o664)
    run("resume game.json", "discard ks")
    assert os.stat("game.json").st_mode & 0o777 == 0o664 and len(moves_in("game.json")) > 1


def test_drafts_left_by_a_crash_go_at_the_next_save(run, saves):
    saves.mkdir(parents=True)
    dead, mine = saves / ".old.json.999999999.tmp", Path(".game.json.1.tmp")
    kept = [saves / f".busy.json.{os.getpid()}.tmp", Path(".notes.txt.999999999.tmp")]
    for path in (dead, mine, *kept):
        path.touch()
    run(GIN)
    run(f"{GIN} --save game.json")
    assert [path for path in (dead, mine, *kept) if path.exists()] == kept


@pytest.mark.parametrize("command", ["resume", "replay"])
def test_a_damaged_save_is_passed_over_with_a_word(run, saves, command):
    run(GIN, "take")
    (sound,) = saves.iterdir()
    os.utime(sound, (1, 1))
    (saves / "cut.json").write_text(sound.read_text()[:500])
    output = run(command).output
    assert "cut.json: this saved game is damaged" in output and "Player 1: take" in output
    sound.unlink()
    assert "cut short" in run(command, status=1).output
