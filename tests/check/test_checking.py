from pathlib import Path

import pytest

import cardrules
from cardrules.analysis.review import review
from cardrules.check.game import check
from cardrules.loading.files import Files
from cardrules.syntax.parser import keywords
from chunked import CHUNKS, GAME, chunks, marks, whole, write

BASE = {name: (CHUNKS / name).read_text("utf-8") for name in ("base.cardrules", "duel.cardrules")}
BASE["duel.csv"] = "Name,Attack,Effect\nImp,1,\nFire Bolt,0,\n"
CASES = {
    f"{name}: {title}": files
    for name in ("syntax", "names", "variants", "effects")
    for title, files in chunks(f"{name}.txt").items()
}
# As the reference lists them.
RESERVED = {"about", "all", "best", "better", "can", "do", "higher", "it", "lower", "me", "my"}
RESERVED |= {"no", "not", "nothing", "off", "sort", "until", "yes"}
WORDS = sorted({word for phrase in keywords() for word in phrase.split() if word.isalpha()})


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checked(files):
    write(files)
    opened = Files()
    return check(opened.given(GAME, "game"), opened, examples=True)[1]


@pytest.mark.parametrize("title", CASES)
def test_each_marked_problem_is_found_and_no_other(title):
    files = BASE | CASES[title]
    problems = sorted(checked(files), key=lambda p: (p.file, p.line, p.code, p.message))
    wanted = marks(files)
    assert [(p.file, p.line, p.code) for p in problems] == [mark[:3] for mark in wanted], problems
    for problem, (*_, words) in zip(problems, wanted, strict=True):
        assert words in " ".join([str(problem), *(label.message for label in problem.labels)])
    if not wanted:
        assert [p for p in review(GAME).problems if p.severity == "error"] == []


@pytest.mark.parametrize(
    ("change", "base_line", "label"),
    [
        ("remove bonus", 18, "removed here"),
        ("remove hand", 11, "removed here"),
        ("replace option size = 30", 15, "`size` is replaced here"),
        ("replace phase round(n):\n    stop", 16, "declared here"),
    ],
)
def test_an_error_in_the_base_names_the_variants_line(change, base_line, label):
    write(BASE | {GAME: f'language 1\ngame "V" extends "base.cardrules"\n{change}'})
    [problem] = review(GAME).problems
    assert problem.file == "base.cardrules"
    assert problem.line == base_line
    assert [(s.source.name, s.line, text) for s, text in problem.labels] == [(GAME, 3, label)]


@pytest.mark.parametrize(
    ("change", "code", "line"),
    [
        ("remove over", "no-ending", 3),
        ('remove pass\nbefore draw:\n    only if log is 0 else "No."', "no-legal-move", 5),
        ("before round:\n    move stock to seat(2).hand", "empty-zone", 3),
    ],
)
def test_a_fault_in_the_bases_play_names_the_variants_line(change, code, line):
    write(BASE | {GAME: f'language 1\ngame "V" extends "base.cardrules"\n{change}'})
    [problem] = review(GAME).problems
    assert (problem.file, problem.code) == ("base.cardrules", code)
    assert [span.line for span, _ in problem.labels if span.source.name == GAME] == [line]


def test_a_new_part_that_is_nearly_the_bases_gets_a_hint():
    write(BASE | {GAME: 'language 1\ngame "V" extends "base.cardrules"\noption siez = 3'})
    [problem] = review(GAME).problems
    assert problem.code == "unused" and "to change `size`" in problem.help


def test_a_variant_that_nothing_ended_gets_a_note():
    write({GAME: 'language 1\ngame "V" extends gin\nremove knock'})
    assert [(p.code, p.span.text) for p in review(GAME).problems] == [
        ("not-reached", "target_reached")
    ]


def test_an_error_in_a_library_names_the_use_that_brought_it():
    library = 'language 1\nlibrary "L"\ndefine {} = {}\n'
    files = {"a.cardrules": library.format("a", "1"), "b.cardrules": library.format("b", "lost")}
    [problem] = checked(files | {GAME: whole('use "a.cardrules"\nuse "b.cardrules"\n')})
    assert (problem.file, problem.labels[0].span.text) == ("b.cardrules", '"b.cardrules"')


ROLES = {
    "track": "track {0} = 3\nplay:\n    add {0} to {0}\n    set found to {0}\n",
    "variable": "play:\n    let {0} = 3\n    set {0} to {0} + {0}\n    set found to {0}\n",
    "field": (
        "card {0} = 3\nplay:\n"
        "    set found to top(stock).{0} + count(top(3, stock) where {0} is 3)\n"
    ),
}


@pytest.mark.parametrize("role", ROLES)
def test_every_keyword_can_be_a_name_unless_it_is_reserved(role):
    refused = set()
    for word in {*WORDS, *RESERVED}:
        write({GAME: whole("track found = 0\n" + ROLES[role].format(word))})
        try:
            assert cardrules.load(GAME).start().reveal()["tracks"]["found"] == 6, word
        except cardrules.RulesError:
            refused.add(word)
    # The table that these are tried on names `players` itself.
    assert refused - {"players"} == RESERVED


SAVED = {
    "byte-order mark": lambda text: b"\xef\xbb\xbf" + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "some tabs": lambda text: text.replace("    add", "\tadd").encode(),
    "no-break spaces": lambda text: text.replace("    ", "\u00a0" * 4).encode(),
    "some accents decomposed": lambda text: text.replace("ô", "o\u0302", 1).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "a last comment": lambda text: (text + "  # end").encode(),
    "spaces at line ends": lambda text: text.replace("\n", " \t\n").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_rule_file_means_the_same_however_it_is_saved(way):
    text = whole(
        "track sgôr = 1\nplay:\n    add 2 to sgôr\n    if yes:\n        set sgôr to 2 * sgôr\n"
    )
    Path(GAME).write_bytes(SAVED[way](text))
    assert cardrules.load(GAME).start().reveal()["tracks"] == {"sgôr": 6}
