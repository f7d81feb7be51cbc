"""What a variant changes: in its own words where it has any, and else in its own rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile

from cardrules.api.rulebook import Rulebook
from cardrules.base.problems import RulesError, Source
from cardrules.check.merging import Rules, is_setting
from cardrules.syntax import nodes
from cardrules.wording.narration import Narrator

# The parts that a player meets by name.
_MET = nodes.Action | nodes.Zone | nodes.Ending


def base_of(rulebook: Rulebook) -> Rulebook | None:
    title, files = rulebook.program.rules.title, rulebook.files
    if title is None or title.base is None:
        return None
    with suppress(RulesError):
        return Rulebook.read(files, files.named(title.base, "game"), None, {})
    # A saved game holds only the deck that it was played with.
    with suppress(RulesError):
        if isinstance(deck := rulebook.program.rules.settings.get("deck"), nodes.Deck):
            own = rulebook.deck_file or files.named(deck.reference, "deck")
            return Rulebook.read(files, files.named(title.base, "game"), own, {})
    # A base need not be playable without its variant.
    return None


def is_outdated(name: str, rules: Rules, narrator: Narrator) -> bool:
    """Whether a later file than the one which wrote this part's `about` has changed the part."""
    written_in, files = about_source(name, narrator), list(rules.trees)
    if written_in is None or written_in in rules.libraries or name in narrator.code.options:
        return False
    later = files[files.index(written_in) + 1 :]
    return any(
        _changed_by(line) == name for file in later for line in rules.trees[file].declarations
    )


def about_source(name: str, narrator: Narrator) -> Source | None:
    """The file that wrote the `about` which this narrator tells."""
    wordings = narrator.code.program.wordings
    told = (
        wordings[key].about.get(name) for key in (narrator.language, "en", "") if key in wordings
    )
    return next((text.span.source for text in told if text), None)


def changed_rules(
    new: Rules, old: Rules, narrator: Narrator, described: Callable[[str], str]
) -> Iterator[tuple[str, str]]:
    """An entry for each change but those to options.

    A variant that explains itself is taken at its word for all but the parts that a player meets.
    """
    _ = narrator.gettext
    retold = {
        name
        for name in ("game", *new.parts)
        if about_source(name, narrator) is new.source and narrator.about(name)
    } - narrator.code.options.keys()
    for name in new.parts:
        if name in retold:
            yield _("Changed") if name in old.parts else _("New"), described(name)
    for line in new.trees[new.source].declarations:
        part = line.part if isinstance(line, nodes.Replace) else line
        changed = _changed_by(line)
        name = changed or (part.name.text if isinstance(part, nodes.Part) else "")
        # An action may be called `play`, as the main block is.
        is_part = not (isinstance(part, nodes.Part) and is_setting(part))
        if not name or isinstance(part, nodes.Option) or (is_part and name in retold):
            continue
        if not retold or (is_part and isinstance(new.parts.get(name), _MET)):
            is_plain = isinstance(part, nodes.Zone) and retold
            words = described(name) if is_plain else _as_written(line)
            yield _("Changed") if changed else _("New"), words
    gone = [name for name in old.parts if name not in new.parts]
    if retold:
        met = (name for name in gone if isinstance(old.parts[name], _MET | nodes.Option))
        gone = list(map(narrator.label, met))
    if gone:
        yield _("Gone"), ", ".join(gone)


def _changed_by(line: nodes.Declaration) -> str | None:
    """The name of the part that this line changes, if it changes one."""
    match line:
        case nodes.Replace(part=nodes.Part() as part):
            return part.name.text
        case nodes.Hook():
            return line.name.text
        case nodes.Addition() | nodes.Remove() if line.holder:
            return line.holder.text
    return None


def _as_written(line: nodes.Declaration) -> str:
    """The comment over it, run together, and under that its own lines.

    A comment that starts with `##` is written for the players, and stands alone.
    """
    above = reversed(line.span.source.lines[: line.span.line - 1])
    marked = list(takewhile(lambda text: text[:1] == "#", above))
    comment = [text.lstrip("# ").rstrip() for text in marked]
    if any(comment) and all(text.startswith("## ") for text in marked):
        return " ".join(reversed(comment))
    own = line.span.source.lines[line.span.line - 1 : line.span.end_line]
    lines = [text.rstrip() for text in own if text.strip()]
    return "\n".join([" ".join(reversed(comment)), *lines])
