"""Words as problems what `facts/openness` finds: rules that would tell what a player cannot know.

The engine hides such a value, so most of these errors leave the game playable. It cannot hide which
moves are legal, or keep apart turns that disturb each other. Those stop a game from loading if they
are blatant, as they always have.
"""

from cardrules.base.problems import Problem
from cardrules.check.secrecy.leaks import leak_problems
from cardrules.check.secrecy.together import together_problems
from cardrules.facts.openness import openness
from cardrules.ir import program as p


def secrecy_problems(program: p.Program) -> list[Problem]:
    found = openness(program)
    return leak_problems(program, found) + together_problems(found)
