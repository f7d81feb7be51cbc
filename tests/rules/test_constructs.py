"""A construct earns its place in the language by being used in two bundled games."""

import re

import pytest

from cardrules.base import bundled

CONSTRUCTS = {
    "wild cards": r"^(replace )?meld .*(up to \d+|any) wild",
    "wrapping": r"^(replace )?meld .*wrapping",
    "high or low": r"^(replace )?meld .*\d can be \d",
    "some cards": r"action .*\bsome \w+ from",
    "so many cards": r"action .*[(,] ?(up to \w+|\w+ to \w+|\d+|\w+_\w+) \w+ from",
    "any amount": r"action .*\bany \w+ from",
    "may choose": r"^ +may choose",
    "until done": r"^ +choose .* until done",
    "chose": r"\bchose \w",
    "leave the loop": r"^ +leave the loop",
    "must have": r"^ +must have",
    "in order": r"card \w+ in order:",
    "patterns as keys": r"ranking \w+: (?!higher|lower|better)\w+ then",
    "groups": r"\bgroups\(",
    "groups that each add up": r"\bgroups_add_up\(",
    "subsets of a size": r"\bsubsets\(\w+,",
    "a word beside a field's": r"^add \w+ to (suit|rank|colour|kind)$",
    "cards in the rule file": r"^(replace )?deck:",
    "effects": r"^(replace )?when .* is played:",
    "carry out": r"^ +carry out",
    "effects that set off effects": r"^(replace )?effects \d deep",
    "seen by others": r"zone .*seen by others",
    "seen by team": r"(zone|track) .*seen by team",
    "point out": r"^ +point out",
    "say to": r'^ +(say )?"" to ',
    "secret tracks": r"track .*seen by",
    "roll": r"^ +roll \w+ from",
    "reverse": r"^ +reverse$",
    "skip": r"^ +skip \w",
    "up_next": r"\bup_next\b",
    "swap": r"^ +swap .* with ",
    "shown as": r"zone .*shown as",
    "tips": r"^tip ",
}


def rules_of(path):
    """The file and its libraries, less comments and the words of texts. A base does not count."""
    text = re.sub(r'"(?:[^"\\\n]|\\.)*"|#.*', blanked, path.read_text("utf-8"))
    used = (bundled.find(name, bundled.libraries()) for name in re.findall(r"(?m)^use (\w+)", text))
    return "\n".join([text, *map(rules_of, used)])


def blanked(found):
    return "" if found[0].startswith("#") else '""'


GAMES = {name: rules_of(path) for name, path in bundled.games().items()}


@pytest.mark.parametrize("construct", CONSTRUCTS)
def test_two_games_use_it(construct):
    users = [name for name, text in GAMES.items() if re.search(CONSTRUCTS[construct], text, re.M)]
    assert len(users) >= 2, users


def test_two_games_have_no_deck():
    has_cards = re.compile(r"^(deck\b|game .* extends)", re.M)
    assert sum(not has_cards.search(text) for text in GAMES.values()) >= 2
