"""A first edit that goes wrong is told the way forward."""

import pytest

from cardrules.analysis.review import review, run_examples
from cardrules.base import bundled


def problems_of(tmp_path, base, text):
    (path := tmp_path / "mine.cardrules").write_text(f'language 1\ngame "M" extends {base}\n{text}')
    return review(path, play=False).problems


@pytest.mark.parametrize(
    ("base", "text", "advice"),
    [
        ("brwydro", "add gwerth to fought_in", "`replace define fought_in"),
        ("gin", "replace option aces_high = yes", "does nothing until a rule reads it"),
        ("gin", 'after settle:\n    say "{prize}"', "can use `ours` and `theirs`"),
        ("gin", "replace deck standard, 2 jokers", "`card wild = rank is joker`"),
        ("gin", "after settle:\n    repeat:\n        break", "`leave the loop`"),
        ("gin", "after knock:\n    repeat:\n        stop", "`leave the loop`"),
        ("gin", "after settle:\n    may knock", "`may choose knock`"),
        ("gin", "scores 1 if all(n above 1 for n in [1]) else 0", "`none(LIST where not TEST)`"),
        ("trumps", 'scores count(deck where it is "Y Ddraig Gogh")', "did you mean `"),
    ],
)
def test_the_help_leads_to_the_right_form(tmp_path, base, text, advice):
    (problem,) = problems_of(tmp_path, base, text)
    assert advice in problem.help


def test_a_card_can_be_named_as_it_is_printed(tmp_path):
    assert problems_of(tmp_path, "trumps", 'scores count(deck where it is "Y Ddraig Goch")') == []


def failures(tmp_path, *edits):
    text = bundled.games()["gin"].read_text(encoding="utf-8")
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (path := tmp_path / "edited.cardrules").write_text(text, encoding="utf-8")
    return [problem.help for _, problem in run_examples(path) if problem]


def test_a_broken_example_names_the_rule_that_was_changed(tmp_path):
    assert "`points`" in failures(tmp_path, ("min(number, 10)", "min(number, 9)"))[0]


def test_a_broken_example_names_an_option_that_it_does_not_fix(tmp_path):
    unfixed = "    option gin_bonus = 25\n", ""
    helps = failures(tmp_path, unfixed, ("gin_bonus = 25", "gin_bonus = 20"))
    assert helps and all("`gin_bonus`" in each for each in helps)
