import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardrules import RulesError
from cardrules.base import bundled
from cardrules.base.problems import Source
from cardrules.syntax import formatting
from cardrules.syntax.parser import parse
from cardrules.syntax.tokens import declarations, laid_out, scan

FILES = bundled.games() | bundled.libraries()


def tidy(text):
    return formatting.formatted(Source("test.cardrules", text))


@pytest.mark.parametrize(
    ("untidy", "expected"),
    [
        ("option  a=-1 ,from - 3 to-1", "option a = -1, from -3 to -1"),
        ("define f ( a,b )=a-b*-( a--1 )", "define f(a, b) = a - b * -(a - -1)"),
        ("define a=b in[1,2]and not(c)", "define a = b in [1, 2] and not (c)"),
        ("define a=top (my . row [1]) [kind]", "define a = top(my.row[1])[kind]"),
        ("define a=(b)-(-1)", "define a = (b) - (-1)"),
        ("aim(a+b)/2", "aim (a + b) / 2"),
        ("scores-my.score", "scores -my.score"),
        ("define a=scores [1]-move (2)", "define a = scores[1] - move(2)"),
        ("zone row [3]per player :hidden", "zone row[3] per player: hidden"),
        ("card kind:one  of[a,b]", "card kind: one of [a, b]"),
        ('game   "a  ,b { c+1 } # d"', 'game "a  ,b { c+1 } # d"'),
        (
            "effects  of Imp :\n when my turn  starts if a :\n  create (2) Imp in b",
            "effects of Imp:\n    when my turn starts if a:\n        create (2) Imp in b",
        ),
        ("define a = 1#no   space  ", "define a = 1  #no   space"),
        ("define\u00a0sgo\u0302r=1.50", "define sgo\u0302r = 1.50"),
        ('example "a":\n card c:speed - 3', 'example "a":\n    card c: speed -3'),
        ("\n\n\nlanguage 1\n \n\t\n\nplayers 2\n\n\n", "language 1\n\nplayers 2"),
        ("play:\n\tif a:\n\t  stop\n\tstop", "play:\n    if a:\n        stop\n    stop"),
        ("define a = b # one\n -c\n         +d", "define a = b  # one\n    - c\n    + d"),
        (
            "define a = [\n  1,\n# two\n  -2\n# end\n  ]",
            "define a = [\n    1,\n    # two\n    -2\n    # end\n]",
        ),
    ],
)
def test_layout(untidy, expected):
    assert tidy(untidy) == expected + "\n"


def test_a_comment_goes_with_the_line_below_unless_it_ends_a_block():
    untidy = "  # a\nplay:\n# b\n if x:\n   stop\n   # c\n # d\n# e\n stop\n # f\n\n# g"
    assert tidy(untidy) == (
        "# a\nplay:\n    # b\n    if x:\n        stop\n        # c\n"
        "    # d\n    # e\n    stop\n    # f\n\n# g\n"
    )


def test_an_empty_file_stays_empty():
    assert tidy("") == tidy("\n \n") == ""


def test_a_file_that_cannot_be_parsed_is_refused():
    with pytest.raises(RulesError) as refused:
        tidy("players 2\ndefine a = (1\n")
    assert [problem.line for problem in refused.value.problems] == [2]


def test_a_layout_that_changed_the_meaning_would_be_caught(monkeypatch):
    monkeypatch.setattr(formatting, "INDENT", "")
    with pytest.raises(AssertionError, match="meaning"):
        tidy("play:\n  stop\n")


def pieces():
    """Every declaration of every bundled file."""
    sources = (Source(name, path.read_text(encoding="utf-8")) for name, path in FILES.items())
    return [group for source in sources for group in declarations(source)]


PIECES = pieces()
COMMENTS = st.sampled_from(["#", "# a: (b", '#"', "# ŵ 🂡 # x", "#\x0c\u2028."])
GAPS = st.sampled_from([" ", "   ", "\t", "\u00a0"])


def scrambled(group, chance, gap, comment):
    """The same tokens, with other indents and gaps, and with comments and breaks thrown in."""
    text, indents, last = "", [""], None
    for token in laid_out(group):
        if token.kind == "NEWLINE":
            text += chance.choice(["\n", f"{gap}\n\n\n", f"{comment}\n", f"\n{gap}{comment}\n"])
            last = None
        elif token.kind == "INDENT":
            indents.append(indents[-1] + chance.choice([" ", "  ", "\t", " " * 7]))
        elif token.kind == "DEDENT":
            indents.pop()
        else:
            gaps = [gap] * 4
            if last and "SIGN" in (last.kind, token.kind):
                gaps += [""] * 4
            if last and last.text != ":":
                gaps += [f"\n{indents[-1]}  ", f"{comment}\n{comment}\n{indents[-1]}\t"]
            text += (chance.choice(gaps) if last else indents[-1]) + token.span.text
            last = token
    return text


def written(text):
    """The tokens and comments of each line that has any."""
    source = Source("", text)
    lines = (scan(source, number + 1) for number in range(len(source.lines)))
    return [[token.text.rstrip(" \t") for token in line] for line in lines if line]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.data(), st.randoms(use_true_random=True), GAPS, COMMENTS)
def test_formatting_keeps_the_tree_the_comments_and_the_breaks(data, chance, gap, comment):
    chosen = data.draw(st.lists(st.integers(0, len(PIECES) - 1), min_size=1, max_size=4))
    untidy = "".join(scrambled(PIECES[index], chance, gap, comment) for index in chosen)
    once = tidy(untidy)
    assert parse(Source("", once)) == parse(Source("", untidy))
    assert written(once) == written(untidy)
    assert tidy(once) == once
    assert "\n\n\n" not in once and once.endswith("\n")
    assert all((len(line) - len(line.lstrip(" "))) % 4 == 0 for line in once.split("\n"))


@pytest.mark.parametrize("name", ["gin", "trumps", "brwydro"])
def test_there_is_one_layout_whatever_the_spacing_was(name):
    text = FILES[name].read_text(encoding="utf-8")
    source = Source(name, text)
    stretched = [
        "\t" * (len(line) - len(line.lstrip()))
        + "  ".join(token.span.text for token in scan(source, number))
        for number, line in enumerate(source.lines, 1)
    ]
    assert tidy("\n".join(stretched)) == tidy(text)
