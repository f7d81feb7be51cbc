import json
import ntpath
import os
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

import cardrules
from cardrules.base import bundled
from cardrules.base.problems import Label, Problem, Source
from cardrules_cli import main
from cardrules_cli.problem_formats import as_github
from cardrules_cli.problem_text import as_text
from cardrules_cli.shell import command_line
from chunked import GAME, chunks, whole, write

TRIGGERS = chunks("codes.txt")
VARIANT = 'language 1\ngame "V" extends "game.cardrules"\n'
SIZED = whole("""option size = 2, from 1
zone hand per player: seen by owner
play:
    deal size from stock to each hand
example "two each":
    expect count(stock) is 48
""")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main.cardrules, arguments, catch_exceptions=False)


def found(*arguments):
    return json.loads(run("check", "--format", "json", *arguments).stdout)


@pytest.mark.parametrize(
    ("code", "usual", "strict"), [("syntax", 1, 1), ("unused", 0, 1), ("not-reached", 0, 0)]
)
@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_errors_fail_and_warnings_fail_if_strict_and_notes_never(code, usual, strict, form):
    write(TRIGGERS[code])
    assert run("check", GAME, "--format", form).exit_code == usual
    assert run("check", GAME, "--format", form, "--strict").exit_code == strict


def test_a_sound_game_has_nothing_to_report():
    write({GAME: SIZED})
    assert run("check", GAME).output == "Checked 1 file: no problems.\n"
    assert found(GAME) == []
    assert run("check", GAME, "--format", "github").output == ""


def test_a_folder_is_searched_but_not_its_hidden_folders_or_environments():
    bad = ["a/b/c.cardrules", ".git/x.cardrules", "env/x.cardrules", "env/pyvenv.cfg", "notes.txt"]
    write(dict.fromkeys(bad, "nonsense"))
    assert [problem["file"] for problem in found(".", "a")] == ["a/b/c.cardrules"]


def test_a_problem_in_a_shared_base_is_told_once():
    write(TRIGGERS["unknown-name"] | {"one.cardrules": VARIANT, "two.cardrules": VARIANT})
    assert [problem["file"] for problem in found(".")] == [GAME]


def test_each_variant_that_breaks_a_base_is_told():
    broken = VARIANT + "replace option size = 30\n"
    write({GAME: SIZED, "one.cardrules": broken, "two.cardrules": broken})
    blamed = [problem["labels"][0]["file"] for problem in found(".")]
    assert blamed == ["one.cardrules", "two.cardrules"]


def test_ci_marks_the_variants_line_for_a_problem_in_a_bundled_game():
    write({GAME: 'language 1\ngame "V" extends gin\nremove target_reached\n'})
    assert run("check", "--format", "github", GAME).stdout.startswith(
        f"::error file={GAME},line=3,"
    )
    [result] = json.loads(run("check", "--format", "sarif", GAME).stdout)["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": GAME}


def test_a_file_that_notepad_renamed_is_checked():
    write({GAME: SIZED, "mine.cardrules.txt": "language 1\n"})
    assert [problem["file"] for problem in found(".")] == ["mine.cardrules.txt"]


def test_a_deck_in_place_of_a_game_is_told_once():
    write({"cards.csv": "name,speed\nOx,1\n"})
    [problem] = found("cards.csv")
    assert "--deck cards.csv" in problem["help"]


def test_set_and_deck_bear_on_play_but_not_on_examples():
    write({GAME: SIZED, "cards.csv": "name,rank,suit,colour,number\nAce,A,clubs,black,1\n"})
    assert found(GAME, "--set", "size=3") == []
    assert [p["code"] for p in found(GAME, "--set", "size=27")] == ["empty-zone"]
    assert [p["code"] for p in found(GAME, "--deck", "cards.csv")] == ["empty-zone"]
    assert [p["help"] for p in found(GAME, "--set", "sise=3")] == ["did you mean `size`?"]


def test_a_require_may_rule_out_some_numbers_of_players():
    write({GAME: whole('replace players 2 to 4\nrequire even: count(players) is not 3 else "No."')})
    assert found(GAME) == []


def test_a_librarys_examples_are_run():
    write({GAME: 'language 1\nlibrary "L"\ndefine two = 2\nexample "x":\n    expect two is 3\n'})
    assert [problem["code"] for problem in found(GAME)] == ["example-failed"]


def test_the_replay_in_json_leads_to_the_fault():
    write(TRIGGERS["no-legal-move"])
    [problem] = found(GAME)
    replay = problem["replay"]
    match = cardrules.load(GAME).start(replay["players"], replay["seed"])
    with pytest.raises(cardrules.RulesError) as fault:
        for move in replay["moves"]:
            match.apply(move)
        match.legal_moves()
    assert (replay["moves"], fault.value.problems[0].line) == (["pass", "pass"], problem["line"])


@pytest.mark.parametrize("form", ["json", "github", "sarif"])
def test_each_format(form, snapshot, monkeypatch):
    monkeypatch.setattr("importlib.metadata.version", lambda name: "1.0")
    write({"my game, 2.cardrules": whole("track stock = 0\n")})
    assert run("check", ".", "--format", form).stdout == snapshot


def test_an_annotation_cannot_be_broken_out_of():
    span = Source("a:b,c%.cardrules", "x").at()
    assert as_github([Problem("syntax", "5%\n::error::x", span, "h")]) == (
        "::error file=a%3Ab%2Cc%25.cardrules,line=1,endLine=1,col=1,endColumn=1,title=syntax"
        "::5%25\ufffd::error::x%0Ahelp: h"
    )


def test_the_caret_stands_under_the_word_despite_tabs_and_wide_letters():
    span = Source("f", '\tsay "札o\u0302\x1b" oops').at(1, 13, 4)
    drawn = as_text([Problem("syntax", "m", span, "h", labels=(Label(span, "here"),))])
    assert '\x1b"' not in drawn
    assert " " * (4 + len("say ") + 6 + 1) + "\x1b[31m\x1b[1m^^^^" in drawn


def test_a_very_long_line_is_cut_down_to_the_problem():
    write({GAME: whole(f"define d = [{'1, ' * 200}lost, {'1, ' * 200}1]\n")})
    line, caret = run("check", GAME).output.split("\n")[2:4]
    assert len(line) < 120
    assert line.index("lost") == caret.index("^^^^")


def test_watching_checks_again_when_a_base_appears_or_changes(monkeypatch):
    write({"v.cardrules": VARIANT})
    idle = [lambda: None]
    steps = [lambda: write(TRIGGERS["unknown-name"]), *idle * 4, lambda: write({GAME: SIZED})]
    steps += idle * 4

    def sleep(seconds):
        if not steps:
            raise KeyboardInterrupt
        steps.pop(0)()

    monkeypatch.setattr(time, "sleep", sleep)
    result = run("check", "v.cardrules", "--watch")
    headings = [x.split(":")[0] for x in result.output.split("\n") if x.startswith(("err", "Che"))]
    checked = "Checked 1 file"
    assert headings == ["error[unreadable-file]", checked, "error[unknown-name]", checked, checked]
    assert result.exit_code == 130


def test_test_shows_expected_against_actual(snapshot):
    write({GAME: SIZED + 'example "none dealt":\n    expect count(stock) is 52\n'})
    result = run("test", GAME)
    assert "expected `count(stock)` to be 52, but it is 48" in result.output
    assert (result.exit_code, result.output) == (1, snapshot)


def test_test_passes_only_if_every_file_could_be_run():
    write({GAME: SIZED, "bad.cardrules": "nonsense"})
    assert (run("test", GAME).exit_code, run("test", ".").exit_code) == (0, 1)


def test_list_shows_every_bundled_game_with_its_players():
    rows = {row.split()[0]: row for row in run("list").output.split("\n")[1:-1]}
    assert set(rows) == set(bundled.games())
    assert rows["trumps"].split() == ["trumps", "2", "to", "6", "Trumps"]
    assert rows["three-player-gin"].split()[1] == "3"
    assert rows["straight-gin"].split()[1] == "2"


@pytest.mark.parametrize("name", ["my-game", "my-game.cardrules", 'Sgôr "$5" {x}'])
def test_a_new_game_is_sound_and_plays(name):
    assert run("new", name).exit_code == 0
    [path] = os.listdir()
    assert found(path) == []
    match = cardrules.load(path).start(seed=1)
    while not match.over:
        match.apply(match.legal_moves()[0])
    assert sum(match.scores) == 5


def test_a_new_variants_option_lines_work_once_uncommented():
    os.mkdir("mine")
    write({GAME: SIZED})
    run("new", "mine/v", "--from", GAME)
    path = Path("mine/v.cardrules")
    assert found(str(path)) == []
    path.write_text(
        path.read_text().replace("# replace option size = 2", "replace option size = 9")
    )
    assert cardrules.load(path).options == {"size": 9}


def test_a_new_variant_may_take_the_name_of_its_bundled_base():
    options = cardrules.load("crazy-eights").options
    run("new", "crazy-eights", "--from", "crazy-eights")
    assert cardrules.load("./crazy-eights.cardrules").options == options


@pytest.mark.parametrize("arguments", [["game"], ["v", "--from", "lost"], ["no/such"], [""]])
def test_new_writes_nothing_when_it_refuses(arguments):
    write({GAME: "mine"})
    assert run("new", *arguments).exit_code in (1, 2)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {GAME: "mine"}


@pytest.mark.parametrize(
    ("setting", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
@pytest.mark.parametrize("command", ["check no-such-game", "test kuhn-poker"])
def test_a_terminal_that_wants_no_colour_gets_none(command, setting, coloured):
    runner = CliRunner(env={"NO_COLOR": "", "TERM": "xterm"} | setting)
    assert ("\x1b" in runner.invoke(main.cardrules, command, color=True).output) == coloured


def test_githubs_log_gives_the_total_beside_the_annotations():
    done = run("check", "--format", "github", *(f"missing-{n}" for n in range(11)))
    assert done.stderr == "Checked 11 files: 11 errors.\n"
    assert [line[:8] for line in done.stdout.splitlines()] == ["::error "] * 11


def test_a_command_is_quoted_for_the_shell_that_will_read_it(monkeypatch):
    words = "play", r"C:\Users\Siân\a.cardrules", r"my games\b", "R&D"
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(*words) == r'play C:\Users\Siân\a.cardrules "my games\b" "R&D"'
    monkeypatch.setattr(sys, "platform", "linux")
    assert command_line(*words) == r"play 'C:\Users\Siân\a.cardrules' 'my games\b' 'R&D'"


def test_a_new_variant_may_have_its_base_on_another_drive(monkeypatch):
    run("new", "base")
    with monkeypatch.context() as windows:
        windows.setattr(os.path, "relpath", lambda *_: ntpath.relpath(r"D:\a", r"C:\b"))
        assert run("new", "variant", "--from", "base.cardrules").exit_code == 0
    assert cardrules.load("variant.cardrules").options == cardrules.load("base.cardrules").options


def test_a_game_may_be_named_without_its_suffix():
    run("new", "mine")
    assert run("check", "mine").stdout == "Checked 1 file: no problems.\n"
    assert run("test", "mine").stdout.startswith("mine.cardrules")
    assert run("new", "other", "--from", "mine").exit_code == 0
    assert 'extends "mine.cardrules"' in Path("other.cardrules").read_text()
