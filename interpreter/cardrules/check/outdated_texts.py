"""Notes where a variant replaces a part, and leaves players with its base's account of it."""

from __future__ import annotations

from collections.abc import Iterator

from cardrules.base.problems import Label, Problem
from cardrules.check.checked import Checked
from cardrules.check.merging import is_setting
from cardrules.syntax import nodes


def outdated_texts(program: Checked) -> Iterator[Problem]:
    """A library's texts are meant to be general, and an option's stays true of any value."""
    rules = program.rules
    for line in rules.trees[rules.source].declarations:
        part = line.part if isinstance(line, nodes.Replace) else None
        if not isinstance(part, nodes.Part) or isinstance(part, nodes.Option) or is_setting(part):
            continue
        name = part.name.text
        texts = [each.about[name] for each in program.wordings.values() if name in each.about]
        sources = {text.span.source for text in texts}
        if sources and rules.source not in sources and not sources <= rules.libraries:
            message = f"`{name}` is replaced, but players are still told the old `about {name}`"
            advice = f'under `text en:`, add `about {name} "…"` with the rule as it is now'
            label = Label(texts[0].span, "this may no longer be true")
            yield Problem("outdated-about", message, part.name.span, advice, "note", (label,))
