"""Checks the `text` blocks, and gathers them by language."""

from __future__ import annotations

from cardrules.base.problems import Problem, closest
from cardrules.base.tree import walk
from cardrules.check.routines import PartChecker
from cardrules.check.values import holes, text, wording
from cardrules.ir import program as p
from cardrules.syntax import nodes


def check_texts(checker: PartChecker) -> None:
    wordings, rules = checker.program.wordings, checker.rules
    described = wordings[""] = p.Language({}, {}, {})
    for name, option in checker.parts.items():
        if isinstance(option, nodes.Option) and option.about:
            described.about[name] = _about(checker, option.about)
    if not rules.texts:
        return
    # Replaced parts count too: a variant need not tidy up its base's translations.
    lines = [line for tree in rules.trees.values() for line in tree.declarations]
    untranslated = [line for line in lines if not isinstance(line, nodes.Texts | nodes.Example)]
    cells = [cell for script in checker.effects.scripts for _, cell in script.cells]
    originals = {
        node.text for node in walk(*untranslated, *cells) if isinstance(node, nodes.Template)
    }
    names = {"game", "players", *checker.parts, *checker.word_sets, *checker.fields, *rules.removed}
    names |= {word for words in checker.program.words.values() for word in words.words}
    names |= {
        *checker.program.options,
        *checker.program.actions,
        *checker.program.tracks,
        "pass",
        "done",
    }
    for texts in rules.texts:
        language = texts.language.text.lower()
        known = wordings.setdefault(language, p.Language({}, {}, {}))
        for entry in texts.entries:
            if not isinstance(entry, nodes.Translation):
                entry = entry.but(name=entry.name.but(text=rules.key(entry.name)))
            if isinstance(entry, nodes.Translation):
                if _can_translate(checker, entry, originals):
                    known.translations[entry.original.text] = wording(entry.text, entry.original)
            elif entry.name.text not in names:
                checker.unknown(entry.name, "part", names, "texts are for the game's own parts")
            elif entry.name.text == "game" and entry.span.source is not rules.source:
                # A variant has its own title, but is still the game that its base describes.
                if isinstance(entry, nodes.About) and entry.span.source not in rules.libraries:
                    known.about["game"] = _about(checker, entry.text)
            elif isinstance(entry, nodes.Label):
                known.labels[entry.name.text] = entry.text.text
            elif entry.name.text not in rules.removed:
                known.about[entry.name.text] = _about(checker, entry.text)


def _about(checker: PartChecker, template: nodes.Template) -> p.Text:
    scope = checker.scope(template.span)
    # A description must not stop a variant from removing an option that it mentions.
    if any(
        isinstance(node, nodes.Name) and checker.rules.key(node) in checker.rules.removed
        for node in walk(template)
    ):
        return p.Text(template.span, "", (), ())
    checked = text(scope, template)
    for value in checked.values:
        checker.before_play(scope, value, "players", "deck", "teams")
    return checked


def _can_translate(checker: PartChecker, entry: nodes.Translation, originals: set[str]) -> bool:
    original = entry.original
    if original.text not in originals and not checker.rules.unread:
        meant = closest(original.text, originals) if len(checker.problems) < 5 else None
        advice = f'did you mean "{meant}"?' if meant else "copy the text exactly, or delete this"
        message = "the rules never say this text, so it has nothing to translate"
        problem = Problem("stale-translation", message, original.span, advice, "warning")
        checker.problems[problem.code, problem.span] = problem
    for hole in holes(entry.text):
        if hole not in holes(original):
            advice = "a translation can only show what the original shows; copy its braces exactly"
            checker.refuse(
                "bad-text", f"the original has no `{{{hole.span.text}}}`", hole.span, advice
            )
    return all(hole in holes(original) for hole in holes(entry.text))
