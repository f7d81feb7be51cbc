"""Reports a mistake once, at its cause, and not at every line that then fails."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace

from cardrules.base.problems import Label, Problem
from cardrules.base.tree import walk
from cardrules.check.merging import Rules
from cardrules.syntax import nodes

_USES_SHOWN = 3


def root_causes(rules: Rules, problems: list[Problem]) -> list[Problem]:
    reshaped = {
        problem.span.text: problem.span for problem in problems if problem.code == "bad-override"
    }
    unknown: dict[str, list[Problem]] = defaultdict(list)
    kept = []
    for problem in problems:
        if problem.code == "unknown-name":
            unknown[problem.span.text].append(problem)
        elif not any(
            span.source is not problem.span.source and name in problem.span.text
            for name, span in reshaped.items()
            if problem.code in ("whose", "wrong-type", "wrong-arguments")
        ):
            kept.append(problem)
    names = _names(rules) if any(len(uses) > 1 for uses in unknown.values()) else []
    counts = Counter(name.text for name in names)
    written_once = {name.text: name for name in names if counts[name.text] == 1}
    for text, uses in unknown.items():
        uses.sort(key=lambda use: (use.file, use.line, use.column))
        declared = written_once.get(uses[0].fix or "")
        if text in rules.removed and len(uses) > 1:
            message = f"{uses[0].message}, and {len(uses)} places use it"
            kept.append(replace(uses[0], message=message))
        elif declared and len(uses) > 1 and declared.span.source is uses[0].span.source:
            kept.append(_misspelt(declared, uses))
        else:
            kept += uses
    return kept


def _names(rules: Rules) -> list[nodes.Name]:
    """Every name in the files, as often as it is written. Built-in names are declared nowhere."""
    lines = [line for tree in rules.trees.values() for line in tree.declarations]
    declared = set(rules.parts)
    names = []
    for node in walk(*lines):
        if isinstance(node, nodes.Name):
            names.append(node)
        elif isinstance(node, nodes.Let | nodes.For | nodes.Pick):
            declared.add(node.name.text)
        elif isinstance(node, nodes.Define | nodes.Phase):
            declared.update(parameter.text for parameter in node.parameters)
        elif isinstance(node, nodes.Words):
            declared.update(word.text for word in node.words)
    return [name for name in names if name.text in declared]


def _misspelt(declared: nodes.Name, uses: list[Problem]) -> Problem:
    """Nothing uses this name, and several lines use one like it."""
    used = uses[0].span.text
    message = f"this declares `{declared.text}`, but {len(uses)} places call it `{used}`"
    labels = tuple(Label(use.span, f"nothing is called `{used}`") for use in uses[:_USES_SHOWN])
    advice = f"did you mean `{used}`?"
    return Problem("unknown-name", message, declared.span, advice, labels=labels, fix=used)
