"""A fault in play names its rule line, and stops the match."""

import pytest

import cardrules
from cardrules.api.match import state_of
from cardrules.compiler.stepform import as_text

TABLE = """language 1
game "Faulty"
players 2
deck standard
zone stock: seen by all, starts full
zone spare: seen by all
zone hand per player: seen by owner
zone row[2]: seen by all
track n = 0
track who: player
track many: numbers
action go
action never:
    only if n is 99 else "Never."
ending done, after never:
    winners players
play:
    as seat(1):
        choose go
"""
FIRST_LINE = TABLE.count("\n") + 1


def game_with(tmp_path, *lines):
    path = tmp_path / "faulty.cardrules"
    path.write_text(TABLE + "".join(f"        {line}\n" for line in lines))
    return cardrules.load(path)


@pytest.mark.parametrize(
    ("code", "line", "lines"),
    [
        ("empty-zone", 0, ["move top(spare) to stock"]),
        ("empty-zone", 0, ["move first(spare) to stock"]),
        ("empty-zone", 0, ["move [first(spare)] to stock"]),
        ("empty-zone", 0, ["deal 27 from stock to each hand"]),
        ("no-value", 0, ["set n to top(spare).number"]),
        ("no-value", 0, ["move stock to who.hand"]),
        ("no-value", 0, ["as who:", "    choose go"]),
        ("no-value", 0, ["set who to the(players where n is 1)"]),
        ("unsettled-tie", 0, ["set who to the(best players by higher n)"]),
        ("bad-number", 0, ["set n to 1 / n"]),
        ("bad-number", 0, ["set n to 1 / (count(deck) - 52)"]),
        ("limit", 0, ["set n to 100000000 * 100000000"]),
        ("limit", 1, ["repeat:", "    add n + 1 to n"]),
        ("limit", 1, ["repeat:", "    subtract 1 - n from n"]),
        ("bad-number", 0, ["move stock to row[3]"]),
        ("bad-number", 0, ["set who to seat(0)"]),
        ("bad-number", 0, ["move top(1.5, stock) to spare"]),
        ("no-legal-move", 0, ["choose never"]),
        ("endless-loop", 0, ["repeat until n is 1:", "    set n to 2"]),
        ("endless-loop", 0, ["repeat:", "    if n is 1:", "        choose go"]),
        (
            "endless-loop",
            1,
            [
                "set n to sum(sum(sum(count(deck where it is a)",
                "    for a in deck) for b in deck) for c in deck)",
            ],
        ),
        ("limit", 1, ["repeat:", "    set n to n + n + 1"]),
        ("limit", 1, ["repeat:", "    set many to many + many + [1]"]),
        ("limit", 0, ["set n to count(subsets(deck))"]),
        ("limit", 0, ["repeat 1000000000 times:", "    set n to 1"]),
    ],
)
def test_a_fault_names_its_line(tmp_path, code, line, lines):
    match = game_with(tmp_path, *lines).start(seed=3)
    with pytest.raises(cardrules.RulesError) as error:
        match.apply("go")
        match.legal_moves()
    (problem,) = error.value.problems
    assert (problem.code, problem.line) == (code, FIRST_LINE + line)
    assert problem.replay == {"players": 2, "seed": 3, "moves": ["go"]}
    with pytest.raises(cardrules.RulesError):
        match.apply("go")


def test_defines_that_double_run_out_of_steps(tmp_path):
    defines = "".join(f"define d{n + 1} = max(d{n}, d{n}) + min(d{n}, d{n})\n" for n in range(20))
    path = tmp_path / "doubling.cardrules"
    path.write_text(f"{TABLE}        set n to d20\ndefine d0 = n\n{defines}")
    with pytest.raises(cardrules.RulesError, match="endless-loop"):
        cardrules.load(path).start().apply("go")


def test_play_that_runs_out_needs_an_ending(tmp_path):
    with pytest.raises(cardrules.RulesError, match="no-ending"):
        game_with(tmp_path).start().apply("go")


def test_the_steps_as_text(tmp_path, snapshot):
    game = game_with(
        tmp_path, "each player:", "    choose go or never", "    move top(stock) to my.hand"
    )
    assert as_text(state_of(game.start()).code.lowered.functions) == snapshot


def test_no_name_in_a_rule_file_reaches_python(tmp_path):
    game = game_with(
        tmp_path,
        "let __import__ = 1",
        "let m = 2",
        "let None = 3",
        "set n to __import__ + m + None",
        "choose go",
    )
    match = game.start()
    match.apply("go")
    assert match.reveal()["tracks"]["n"] == 6
    assert "__import__" not in as_text(state_of(match).code.lowered.functions)
