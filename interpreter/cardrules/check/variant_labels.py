"""A problem in a cell names that cell. One in a base or a library names the user's lines too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from cardrules.base.problems import Label, Problem
from cardrules.check.merging import Rules, parts_of
from cardrules.syntax import nodes

# A sound base has none of these, so they come of something that the variant did.
_OF_PLAY = {
    "bad-number",
    "empty-zone",
    "endless-loop",
    "no-ending",
    "no-legal-move",
    "no-value",
    "unmet-requirement",
    "unsettled-tie",
}
# With more changes than this, pointing at them all says nothing.
_FEW_CHANGES = 4


def traced(rules: Rules, problem: Problem) -> Problem:
    if place := rules.cells.get(problem.span.source):
        # Editors and CI know the sheet, not the cell. The cell's own text goes with it.
        inside = (Label(problem.span, "here"), *problem.labels)
        message = f"in {place.message}: {problem.message}"
        return replace(problem, span=place.span, message=message, labels=inside, fix=None)
    if rules.linked(problem) is problem:
        return problem
    changes = list(_changes(rules))
    words = set(re.findall(r"\w+", problem.span.text)) & rules.replaced.keys()
    is_of_the_table = problem.code in ("empty-zone", "unmet-requirement")
    if is_of_the_table and problem.span.source not in rules.libraries:
        words |= {"players", "deck"}
    labels = [label for name, label in changes if name in words]
    if not labels and problem.code in _OF_PLAY and rules.title and rules.title.base:
        labels = [label for _, label in changes] if len(changes) <= _FEW_CHANGES else []
    return rules.linked(replace(problem, labels=(*problem.labels, *labels)))


def _changes(rules: Rules) -> Iterator[tuple[str, Label]]:
    """Each line that changes another file's part, with that part's name."""
    for line in rules.trees[rules.source].declarations:
        match line:
            case nodes.Replace():
                changed = [(part.name, "replaced") for part in parts_of(line.part)]
            case nodes.Remove():
                changed = [(line.name, "removed")]
            case nodes.Addition():
                changed = [(line.holder, "added to")]
            case nodes.Hook():
                changed = [(line.name, "added to")]
            case _:
                changed = []
        for name, how in changed:
            yield name.text, Label(name.span, f"`{name.text}` is {how} here")
