"""One open file as it stands now, with all that the checker could make of it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cardrules.analysis.review import review_in
from cardrules.base.problems import RulesError, Source, Span
from cardrules.base.stores import DISK, Memory
from cardrules.base.tree import walk
from cardrules.check.checked import Checked, Mention
from cardrules.check.merging import is_setting
from cardrules.editing.reparsing import reparse
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.loading.files import Files, Kind
from cardrules.syntax import nodes


class Link(NamedTuple):
    """Where this file names another."""

    span: Span
    target: Source | None


class Draft:
    """Checks one open file.

    A half-typed declaration cannot be parsed, so the names that it declares are taken from the
    `earlier` draft. Completion and hover then go on working while it is being typed.
    """

    def __init__(self, path: Path, unsaved: Mapping[Path, str], earlier: Draft | None) -> None:
        self.typed = unsaved.get(path)
        self.files = Files(Memory(unsaved, DISK), reparse)
        program, self.problems = review_in(self.files, path, None, None, play=False)
        # A file that is too large is refused unread.
        self.source = self.files.sources[0] if self.files.sources else Source(str(path), "")
        self.tree = program.rules.trees[self.source] if program else reparse(self.source)[0]
        self.paths: dict[Source, Path] = dict(self.files.paths)
        self.mentions = program.mentions if program else []
        self.program: Checked | None = program or (earlier.program if earlier else None)
        self.parts = self._visible_parts(program) if program else self._own_parts()
        self.variables = _variables(self.mentions)
        if earlier and (program is None or program.rules.unread):
            self._remember(earlier, program.rules.unread if program else set(earlier.parts))

    def _visible_parts(self, program: Checked) -> dict[str, nodes.Part]:
        """By the name that this file would write, which leaves out those that its own hide."""
        rules = program.rules
        keys = rules.visible.get(self.source, {})
        return {name: rules.parts[key] for name, key in keys.items() if key in rules.parts}

    def _own_parts(self) -> dict[str, nodes.Part]:
        parts = (node for node in walk(self.tree) if isinstance(node, nodes.Part))
        return {part.name.text: part for part in parts if not is_setting(part)}

    def _remember(self, earlier: Draft, names: set[str]) -> None:
        self.variables = earlier.variables | self.variables
        for name in names & earlier.parts.keys() - self.parts.keys():
            part = self.parts[name] = earlier.parts[name]
            self.paths[part.span.source] = earlier.path_of(part.span.source)

    def path_of(self, source: Source) -> Path:
        return self.paths.get(source) or Path(os.path.realpath(source.name))

    def reads(self, path: Path) -> bool:
        return any(Path(os.path.realpath(each)) == path for each in self.files.looked_for)

    @cached_property
    def links(self) -> list[Link]:
        """Its base first, then its libraries and its deck."""
        return self.links_in(self.tree)

    def links_in(self, tree: nodes.RuleFile) -> list[Link]:
        links: list[Link] = []
        for line in tree.declarations:
            match line.part if isinstance(line, nodes.Replace) else line:
                case nodes.Title(base=nodes.Name() | nodes.Quoted() as reference):
                    links.insert(0, self._link(reference, "game"))
                case nodes.Use(reference=reference):
                    links.append(self._link(reference, "library"))
                case nodes.Deck(reference=reference, others=others):
                    named = [*(other.reference for other in others), reference]
                    links += [self._link(each, "deck") for each in named]
        return links

    def _link(self, reference: nodes.Name | nodes.Quoted, kind: Kind) -> Link:
        try:
            return Link(reference.span, self.files.named(reference, kind))
        except RulesError:
            return Link(reference.span, None)


def _variables(mentions: list[Mention]) -> dict[tuple[str, str], p.Variable]:
    """Each variable, keyed by its name and its line's text, since line numbers shift with edits."""
    variables = [each.meaning for each in mentions if isinstance(each.meaning, p.Variable)]
    found: dict[tuple[str, str], p.Variable] = {}
    mixed = set()
    for variable in sorted(variables, key=lambda variable: variable.type.kind != "any"):
        key = variable.name, variable.span.source.lines[variable.span.line - 1]
        if key in found and {found[key].type, variable.type} == {t.CARD, t.PLAYER}:
            mixed.add(key)
        found[key] = variable
    # A target that can be a card or a player has the parts of both.
    return found | {key: p.Variable(key[0], t.ANY, found[key].span) for key in mixed}
