"""Every operation, on the longest lists and on `nothing`: an answer or a fault on its line."""

import resource
import subprocess
import sys

import pytest

import cardrules
from cardrules.base.tree import walk
from cardrules.check import builtins
from cardrules.check.game import check
from cardrules.ir.operations import OPERATIONS
from cardrules.loading.files import Files

TABLE = """language 1
game "Operations"
players 2
deck standard, 2 copies
meld set: 3 or more, same rank
zone stock: seen by all, starts full
zone spare: seen by all, sorted
zone hand per player: seen by all
track n: number
track who: player
track side: team
track one: card
track kept: numbers
ranking high: higher it.number
action go:
    only if none(stock where it in deck and it.number above 13) else "Never."
ending done:
    winners []
play:
"""
LONGEST = """    let ways = subsets(first(16, deck))
    let many = (x for x in 1 to 100000)
    let heap = (deck[1 + remainder(x, 104)] for x in 1 to 20000)
"""
# L is the longest list of numbers, H a long one of cards, and W the longest of lists.
HEAVY = [
    *("100000 in L", "0 not in L", "last(W) in W", "L is L + []", "W is not first(70000, W)"),
    *(
        "L - L",
        "L - 5",
        "W - W",
        "W - last(W)",
        "H - W",
        "H - first(H)",
        "first(5, L) + last(99990, L)",
    ),
    *("count(L)", "any(L)", "none(L)", "sum(L)", "min(L)", "max(L)", "first(L)", "last(L)"),
    *("first(60000, W)", "last(100000, L)", "top(100, stock)", "distinct(L)", "distinct(W)"),
    *("subsets(first(16, L))", "subsets(99999, L)", "subsets(2, first(440, L))", "groups(H, rank)"),
    *("melds(H, set)", "set(H)", "leftover(H, number)", "leftover(first(30, deck), number)"),
    *("arrangements(first(12, deck), number)", "layoffs(first(12, deck), number, first(50, W))"),
    *("sort L by lower it", "best W by higher it.number", "reason(H, high)", "H.number", "[H, H]"),
    *("(x for x in 1 to 100000)", "(H for x in L)", "[W] is [first(70000, W)]", "spare is H"),
    *("deck where it in deck", "(x * 1.000001 for x in L)", "can go", "W.number", "players.hand"),
    "groups_add_up((2 * x + 1000 for x in 1 to 59) + 15631, 19545)",
]
LIGHT = [
    *("n + 1", "n - 1", "n * 2", "n / 2", "-n", "remainder(n, 2)", "min(n, 1)", "max(1, n)"),
    *("n above 1", "n below 1", "n at least 1", "n at most 1", "sum([n])", "max([n, 1])"),
    *("first(n, deck)", "last(n, deck)", "top(n, stock)", "deck[n]", "seat(n)", "next(seat(1), n)"),
    *("(x for x in n to 3)", "subsets(n, deck)", "next(who)", "seats_from(who)", "who.team"),
    *("side.members", "who.hand", "one.suit", "one[number]", "top(spare).rank", "[one].number"),
    *("set([one])", "melds([one], set)", "leftover([one], number)", "arrangements([one], number)"),
    *("layoffs(deck, number, [[one]])", "groups([one], rank)", "best [n, 1] by higher it"),
    *("sort [n, 1] by lower it", "count(first([[1]] where no))", "the([[n]])[1] + 1"),
    *("1 in first([[1]] where no)", "groups_add_up([n], 1)", "groups_add_up([1], n)"),
]
STATEMENTS = [
    "each player in [who]:\n        choose go",
    "as who:\n        choose go",
    "turns from who:\n        choose go",
    "among [who]:\n        set n to 1",
    "repeat n times:\n        set n to 1",
    "deal n from stock to each hand",
    "add 1 to n",
    "swap one with top(stock)",
    "skip who\n    turns:\n        choose go\n        skip me",
]
# Whatever they are given, these take no time and need nothing.
TRIVIAL = {"and", "or", "not", "last_move", "up_next", "teams", "categories", "everyone"}
# The checker spells these out, as other operations.
TRIVIAL |= {"random"}
# These only stop the game.
TRIVIAL |= {"endless_chain", "no_spares"}


def heavy_game(value):
    for short, name in {"L": "many", "H": "heap", "W": "ways"}.items():
        value = value.replace(short, name)
    lines = f"    as seat(1):\n        let hoard = (({value}) for y in 1 to 100000)\n"
    return TABLE + LONGEST + lines


def test_every_operation_is_tried(tmp_path):
    tried = set()
    lines = [f"let x{n} = {value}" for n, value in enumerate(LIGHT)] + STATEMENTS
    everything = ", ".join(f"[{value}] is []" for value in HEAVY)
    for text in (TABLE + "".join(f"    {line}\n" for line in lines), heavy_game(f"[{everything}]")):
        (path := tmp_path / "all.cardrules").write_text(text)
        program, _ = check((files := Files()).given(path, "game"), files)
        tried |= {
            getattr(node, "name", getattr(node, "verb", "")) for node in walk(*program.play.body)
        }
    assert set(OPERATIONS) - tried - TRIVIAL - set(builtins.EXAMPLE_VALUES) == set()


@pytest.mark.parametrize("line", [*(f"let x = {value}" for value in LIGHT), *STATEMENTS])
def test_nothing_is_a_fault_on_its_line(tmp_path, line):
    (path := tmp_path / "nothing.cardrules").write_text(f"{TABLE}    {line}\n")
    with pytest.raises(cardrules.RulesError) as error:
        cardrules.load(path).start()
    (problem,) = error.value.problems
    assert problem.code == "no-value"
    assert problem.line == TABLE.count("\n") + 1 + line.startswith("each player")


def test_an_error_of_ours_is_never_blamed_on_the_rules(tmp_path, monkeypatch):
    (path := tmp_path / "sound.cardrules").write_text(f"{TABLE}    shuffle stock\n")
    monkeypatch.setattr("cardrules.runtime.table.shuffled", lambda *given: None + 1)
    with pytest.raises(TypeError):
        cardrules.load(path).start()


CAPPED = """
import cardrules, signal, sys
signal.setitimer(signal.ITIMER_PROF, 2)
try:
    cardrules.load(sys.argv[1]).start()
except cardrules.RulesError as error:
    assert error.problems[0].code in ("endless-loop", "limit"), error
"""


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (300 * 2**20,) * 2)


@pytest.mark.slow
@pytest.mark.parametrize("value", HEAVY)
def test_the_longest_lists_get_an_answer_or_a_refusal_within_the_cap(tmp_path, value):
    """The cap is 2 s of processor time and 300 MB. Each value is worked out 100,000 times."""
    (path := tmp_path / "heavy.cardrules").write_text(heavy_game(value))
    done = subprocess.run([sys.executable, "-c", CAPPED, path], preexec_fn=cap, capture_output=True)
    assert (done.returncode, done.stderr.decode()[-300:]) == (0, "")
