"""A name belongs to its file, so a base or a library can gain any name that a user's file has."""

import pytest

import cardrules
from cardrules.analysis.review import review
from cardrules.base import bundled

BASE = """language 1
game "Base"
players 1
deck standard
zone stock: seen by all, starts full
track log = 0
track notes: numbers
action go
phase round:
    as seat(1):
        choose go
    add min(1, 2) to log
play:
    do round
ending over:
    winners []
"""
# For each kind of part called `x`: its declaration, and lines that use it to add N to `log`.
KINDS = {
    "option": ("option x = N", "add x to log"),
    "track": ("track x = N", "add x to log"),
    "own track": ("track x per player = N", "add sum((players where x above 0).x) to log"),
    "define": ("define x(n) = n * N", "add x(1) to log"),
    "field": ("card x = N", "add top(stock).x to log"),
    "zone": ("zone x: seen by all", "move top(N, stock) to x\n    add count(x) to log"),
    "phase": ("phase x:\n    add N to log", "do x"),
    "ranking": ("ranking x: higher it is N", "add the(best [3, 20] by x) to log"),
    "meld": ("meld x: N", "add (N if x(top(N, stock)) else 0) to log"),
    "word": ("track mood_N: one of [x, y_N]", "set mood_N to x\n    add N to log"),
    "let": ("", "let x = N\n    add x to log"),
}


def written(kind, number, hook):
    declaration, use = KINDS[kind]
    return f"{declaration}\n{hook}\n    {use}\n".replace("N", str(number))


def variant(tmp_path, text, base=""):
    (tmp_path / "base.cardrules").write_text(BASE + base)
    path = tmp_path / "house.cardrules"
    path.write_text(f'language 1\ngame "House" extends "base.cardrules"\n{text}')
    return path


def log_of(path):
    match = cardrules.load(path).start()
    match.apply("go")
    return match.reveal()["tracks"]["log"]


@pytest.mark.parametrize("theirs", KINDS)
def test_a_base_can_gain_any_name_that_a_variant_has(tmp_path, theirs):
    for ours in KINDS:
        path = variant(
            tmp_path, written(theirs, 20, "after round:"), written(ours, 3, "before round:")
        )
        assert (ours, log_of(path)) == (ours, 3 + 1 + 20)


def test_the_variant_keeps_the_plain_name_in_views_options_and_moves(tmp_path):
    both = "option size = N\ntrack bonus = size\naction rest\n"
    both += "after round:\n    as seat(1):\n        choose rest\n"
    game = cardrules.load(variant(tmp_path, both.replace("N", "2"), both.replace("N", "1")))
    assert game.options == {"base.size": 1, "size": 2}
    match = game.start()
    for move in ("go", "base.rest", "rest"):
        assert match.legal_moves() == [move]
        match.apply(move)
    assert cardrules.restore(match.record()).reveal()["tracks"] == {
        "log": 1,
        "notes": [],
        "base.bonus": 1,
        "bonus": 2,
    }


def test_a_variant_does_not_capture_a_built_in_from_its_base(tmp_path):
    assert (
        log_of(variant(tmp_path, "define min(a, b) = 50\nafter go:\n    add min(1, 2) to log"))
        == 51
    )


def test_a_part_that_is_removed_and_declared_afresh_serves_the_base(tmp_path):
    assert log_of(variant(tmp_path, "remove log\ntrack log = 7")) == 8


def test_a_users_library_keeps_its_name_when_a_bundled_one_gains_it(tmp_path, monkeypatch):
    for name, level in (("mine", 5), ("ours", 70)):
        text = f'language 1\nlibrary "{name}"\ntrack level = {level}\n'
        (tmp_path / f"{name}.cardrules").write_text(text)
    monkeypatch.setitem(bundled.libraries(), "ours", tmp_path / "ours.cardrules")
    text = 'use "mine.cardrules"\nuse ours\nafter go:\n    add level to log'
    assert log_of(variant(tmp_path, text)) == 6


def test_a_base_can_gain_an_aim_or_scores(tmp_path):
    game = cardrules.load(variant(tmp_path, "aim 1\nscores 7", "aim 2\nscores 3"))
    assert game.start().scores == [7]


def test_a_forgotten_replace_is_pointed_out(tmp_path):
    (problem,) = review(variant(tmp_path, "track log = 5"), play=False).problems
    assert (problem.severity, "`replace`" in problem.help) == ("warning", True)


@pytest.mark.parametrize(
    "word",
    [
        *(
            "chose",
            "with",
            "some",
            "up",
            "may",
            "must",
            "have",
            "possible",
            "done",
            "leave",
            "loop",
        ),
        *("swap", "roll", "rolls", "point", "out", "carry", "reverse", "skip", "tip", "played"),
        *("effects", "deep", "order", "wrapping", "be", "shown", "others", "examples", "groups"),
        *(
            "face",
            "table",
            "result",
            "facing",
            "always",
            "highlight",
            "confirm",
            "prompt",
            "button",
        ),
        "up_next",
    ],
)
def test_a_later_keyword_is_still_a_name(tmp_path, word):
    text = """track W = 2
action take(W_ from [W]):
    set W to W + (W if W is W and W in [W] else W)
    repeat W times:
        add W to log
replace phase round:
    as seat(1):
        choose go
        choose take
""".replace("W", word)
    match = cardrules.load(variant(tmp_path, text)).start()
    match.apply("go")
    match.apply("take 2")
    assert match.reveal()["tracks"]["log"] == 16
    picks = f"action take({word} from 1 to 2)\n"
    picks += "replace phase round:\n    as seat(1):\n        choose take"
    assert cardrules.load(variant(tmp_path, picks)).start().legal_moves() == ["take 1", "take 2"]
