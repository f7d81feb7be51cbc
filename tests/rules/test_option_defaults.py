"""A first edit works: copy a bundled file, change an option's default, and `check` still passes."""

import math
import re

import pytest

from cardrules.analysis.review import review
from cardrules.base import bundled

FILES = bundled.games() | bundled.libraries()
DECLARED = r"(?m)^((?:replace )?option {} = )[\w.]+"


def other_values(option):
    """Each other word, the other of yes and no, or some numbers near the default."""
    default = option.default
    if option.words or default in ("yes", "no"):
        return [word for word in option.words or ("yes", "no") if word != default]
    near = [3] if default == "off" else [int(default * 0.7), default * 2, default + 1, default + 2]
    low, high = option.low or 0, option.high or math.inf
    return [number for number in dict.fromkeys(near) if low <= number <= high and number != default]


def edited(name, folder, values):
    """A copy with these defaults. An option of a base or a library is changed with `replace`."""
    text = FILES[name].read_text("utf-8")
    for option, value in values.items():
        text, found = re.subn(DECLARED.format(option), rf"\g<1>{value}", text)
        text += "" if found else f"\nreplace option {option} = {value}\n"
    copy = folder / f"my-{name}.cardrules"
    copy.write_text(text, "utf-8")
    return copy


def errors(path):
    return [problem for problem in review(path).problems if problem.severity == "error"]


@pytest.mark.parametrize(
    "values", [{"gin_bonus": 20}, {"hand_size": 7}, {"knock_limit": 5}], ids=str
)
def test_the_first_edits_of_gin_pass(values, tmp_path):
    assert errors(edited("gin", tmp_path, values)) == []


def is_allowed(name, values, folder):
    problems = review(edited(name, folder, values), play=False).problems
    return not any(problem.code == "unmet-requirement" for problem in problems)


def sensible(name, folder):
    """Another value for each option, inherited ones too, that the game's `require` lines allow.

    An option that has none beside those chosen before it is left for a second edit.
    """
    edits, program = [{}, {}], review(FILES[name], play=False).program
    for key, option in program.options.items():
        tries = ((edit, value) for edit in edits for value in other_values(option))
        edit, value = next(
            (edit, value)
            for edit, value in tries
            if not program.requires or is_allowed(name, edit | {key: value}, folder)
        )
        edit[key] = value
    return filter(None, edits)


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_check_passes_with_every_default_changed(name, tmp_path):
    for values in sensible(name, tmp_path):
        assert errors(edited(name, tmp_path, values)) == [], values
