"""Each limit is tried exactly at its value, and one past it."""

import pytest

import cardrules
from cardrules.analysis.review import review
from cardrules.base import limits
from chunked import GAME, whole, write


def lines(pattern, count):
    return "".join(pattern.format(n=n, next=n + 1) + "\n" for n in range(count))


def game(text, **others):
    return {GAME: whole(text + "\n"), **{name.replace("_", "."): t for name, t in others.items()}}


def padded(text, size):
    return text + " " * (size - len(text))


def extending(depth):
    heading = 'language 1\ngame "V" extends "{}.cardrules"\n'
    files = {f"{n}.cardrules": heading.format(n + 1) for n in range(1, depth)}
    return {GAME: heading.format(1), **files, f"{depth}.cardrules": whole("")}


def using(files):
    libraries = {f"{n}.cardrules": 'language 1\nlibrary "L"\n' for n in range(files - 1)}
    return game(lines('use "{n}.cardrules"', files - 1)) | libraries


def mixes(count):
    kinds = ["1", "yes", "seat(1)", "players", "deck", "hearts", "red"]
    pairs = [f"{a}, {b}" for a in kinds for b in kinds][:count]
    says = "".join(f'    say "{{one({pair})}}"\n' for pair in pairs)
    return game(f"define one(a, b) = 1\nplay:\n{says}")


def long_line(tokens):
    pairs, odd = divmod(tokens - len(["define", "d", "=", "[", "1", "]"]), 2)
    return game(f"define d = [{'-' * odd}{'1,' * pairs}1]")


def places(count):
    rows, rest = divmod(count, 100)
    return game(lines("track row{n}[100] = 0", rows) + lines("track one{n} = 0", rest))


def asking(picks):
    return game(f"action ask({picks})\nplay:\n    as seat(1):\n        choose ask")


SIZED = {
    "RULE_FILE_BYTES": lambda n: {GAME: padded(whole(""), n)},
    "DECK_FILE_BYTES": lambda n: game(
        'replace deck "d.yaml"', d_yaml=padded("cards:\n  - name: A\n", n)
    ),
    "LINE_TOKENS": long_line,
    "BLOCK_DEPTH": lambda n: game(
        "play:\n"
        + "".join(f"{' ' * k}repeat 1 times:\n" for k in range(1, n))
        + f"{' ' * n}shuffle stock"
    ),
    "EXPRESSION_DEPTH": lambda n: game(f"track t = 0\nplay:\n    set t to {'+'.join('t' * n)}"),
    "CALL_DEPTH": lambda n: game(
        "play:\n    do p0\n" + lines("phase p{n}:\n    do p{next}", n) + f"phase p{n}:\n    stop"
    ),
    "USES_OF_ONE_PART": mixes,
    "EXTENDS_DEPTH": extending,
    "RULE_FILES": using,
    "PLAYERS": lambda n: game(f"replace players {n}"),
    "DECK_CARDS": lambda n: game('replace deck "d.csv"', d_csv="name\n" + lines("c{n}", n)),
    "DECK_FIELDS": lambda n: game(
        'replace deck "d.csv"',
        d_csv="name" + "".join(f",f{k}" for k in range(n - 1)) + "\nA" + ",1" * (n - 1),
    ),
    "JOKERS": lambda n: game(f"replace deck standard, {n} jokers"),
    "COPIES": lambda n: game(f"replace deck standard, {n} copies"),
    "ROW_SIZE": lambda n: game(f"zone row[{n}]: hidden"),
    "NUMBER": lambda n: game(f"track t = {n}"),
    "LIST_ITEMS": lambda n: game(f"track t = 0\nplay:\n    set t to count(k for k in 1 to {n})"),
    "TEXT_LENGTH": lambda n: game(f'status s "{"a" * n}"'),
    "NAME_LENGTH": lambda n: game(f"track {'a' * n} = 0"),
    "PICKS": lambda n: asking(", ".join(f"p{k} from players" for k in range(n))),
    "MOVES": lambda n: asking(f"k from 1 to {n}"),
    "PLACES": places,
}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def first_moves(files):
    write(files)
    return cardrules.load(GAME).start().legal_moves()


@pytest.mark.parametrize("name", SIZED)
def test_a_limit_may_be_reached_but_not_passed(name):
    limit = getattr(limits, name)
    first_moves(SIZED[name](limit))
    with pytest.raises(cardrules.RulesError) as refusal:
        first_moves(SIZED[name](limit + 1))
    problem = refusal.value.problems[0]
    assert problem.code == ("bad-players" if name == "PLAYERS" else "limit")
    assert f"{limit:,}" in str(problem)


def test_a_long_loop_runs_but_an_endless_one_is_stopped_at_its_line():
    loop = "track t = 0\nplay:\n    repeat until t is {}:\n        add 1 to t"
    assert first_moves(game(loop.format(limits.STEPS // 100))) == []
    with pytest.raises(cardrules.RulesError) as refusal:
        first_moves(game(loop.format(-1)))
    [problem] = refusal.value.problems
    assert (problem.code, problem.span.text) == ("endless-loop", "repeat until t is -1:")


@pytest.mark.parametrize("line", ["define d{n} = lost{n}", "define d{n} ="])
def test_only_so_many_problems_are_told(line):
    write(game(lines(line, limits.PROBLEMS + 1)))
    assert len(review(GAME).problems) == limits.PROBLEMS
