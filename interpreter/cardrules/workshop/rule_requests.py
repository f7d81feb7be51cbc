"""Requests about a game's rules: from the editor, and from the menus of house rules."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeVar

from cardrules.analysis.review import review_in
from cardrules.api.rulebook import Rulebook
from cardrules.base.languages import translatable
from cardrules.base.problems import RulesError, Span
from cardrules.check.options import option_text, read_option
from cardrules.editing import meanings
from cardrules.editing.completion import completions
from cardrules.editing.draft import Draft
from cardrules.editing.hover import summary
from cardrules.editing.problem_places import shown_problems
from cardrules.gallery import form
from cardrules.gallery.gallery import narrator_of
from cardrules.table.hosting.requests import MALFORMED, Device, Json, Refusal, field
from cardrules.workshop import house_rules, reference, rule_text
from cardrules.workshop.bench import Bench
from cardrules.workshop.file_requests import NO_NAME

T = TypeVar("T")
_SPOILS = translatable("That would spoil this game, so it has not been changed.")


def answer_check(bench: Bench, request: Json, _device: Device) -> Json:
    """With `play`, the examples are run and games are played too, as `cardrules check` does."""
    name, play = bench.game(request), field(request, "play", bool, False)
    draft = bench.draft(request, afresh=True)
    if play:
        draft.problems = review_in(draft.files, bench.folder.path(name), None, None).problems
    problems = [
        {"severity": problem.severity, "message": message, "help": problem.help}
        | {"line": span.line, "column": span.column}
        | {"endLine": span.end_line, "endColumn": span.end_column}
        | {"fix": problem.fix if problem.span is span else None}
        for problem, span, message, _ in shown_problems(draft)
    ]
    titles = draft.program and draft.program.title
    return {"problems": problems, "title": titles or name}


def _cursor(draft: Draft, request: Json) -> Span:
    line, lines = field(request, "line", int), draft.source.lines
    if not 1 <= line <= len(lines):
        raise Refusal(MALFORMED)
    column = min(max(field(request, "column", int), 1), len(lines[line - 1]) + 1)
    return draft.source.at(line, column, 0)


def answer_complete(bench: Bench, request: Json, _device: Device) -> Json:
    draft = bench.draft(request)
    return {"completions": [x._asdict() for x in completions(draft, _cursor(draft, request))]}


def answer_help(bench: Bench, request: Json, _device: Device) -> Json:
    draft = bench.draft(request)
    if found := meanings.under(draft, _cursor(draft, request)):
        _, meaning = found
        return {"help": f"{meaning.name}, {summary(meaning)}. {meaning.about}".strip()}
    return {"help": ""}


def answer_reference(bench: Bench, request: Json, device: Device) -> Json:
    draft, language = bench.draft(request), device.language
    base = list(reference.base_parts(draft.program, language)) if draft.program else []
    return {"base": base, "phrases": reference.phrases(language)}


def answer_house_rules(bench: Bench, request: Json, device: Device) -> Json:
    name = bench.game(request)
    rules = rule_text.added_rules(bench.text(name))
    added = [{"comment": rule.comment, "line": rule.first_line} for rule in rules]
    try:
        rulebook = bench.rulebook(name)
    except Refusal as refusal:
        problem = refusal.text(device.language)
        return {"options": [], "occasions": [], "added": added, "problem": problem}
    narrator = narrator_of(rulebook, device.language)
    occasions = house_rules.occasions(narrator, rulebook.program)
    return {
        "options": form.options_json(rulebook, {}, narrator),
        "occasions": [{"id": n, "label": each.label} for n, each in enumerate(occasions)],
        "added": added,
        "problem": "",
    }


def _one_of(items: list[T], request: Json, name: str) -> T:
    if not 0 <= (number := field(request, name, int)) < len(items):
        raise Refusal(MALFORMED)
    return items[number]


def _rules_for(rulebook: Rulebook, request: Json, language: str) -> list[Json]:
    """Each result that the second menu could offer, with the rule that it makes."""
    narrator, program = narrator_of(rulebook, language), rulebook.program
    occasion = _one_of(house_rules.occasions(narrator, program), request, "occasion")
    return [
        {"key": x.key, "label": x.label, "text": house_rules.rule_text(narrator, occasion, x)}
        for x in house_rules.results(narrator, program, occasion)
    ]


def answer_result(bench: Bench, request: Json, device: Device) -> Json:
    """One result for the second menu, if it works."""
    name = bench.game(request)
    rules = _rules_for(bench.rulebook(name), request, device.language)
    rule = _one_of(rules, request, "number")
    version = bench.gallery.version(bench.key(name), None)
    works = _works(bench, name, version, rule["text"])
    return {"result": rule if works else None, "more": rule is not rules[-1]}


@lru_cache(1_000)
def _works(bench: Bench, name: str, _version: str | None, rule: str) -> bool:
    try:
        changed = bench.rulebook_with(name, rule_text.appended(bench.text(name), rule))
        return house_rules.works(_usual_games(bench, name, _version), changed)
    except RulesError:
        return False


@lru_cache(1)
def _usual_games(bench: Bench, name: str, _version: str | None) -> list[object]:
    return house_rules.random_games(bench.rulebook(name))


def answer_change(bench: Bench, request: Json, device: Device) -> Json:
    """The file's text with one change from a form. The page saves it, as it does any edit."""
    name = bench.game(request)
    text = bench.text(name)
    if "title" in request:
        if not (title := " ".join(field(request, "title", str).split())):
            raise Refusal(NO_NAME)
        return {"text": rule_text.with_title(text, title)}
    if "remove" in request:
        rules = [x for x in rule_text.added_rules(text) if x.first_line == request["remove"]]
        return {"text": rule_text.without_lines(text, *rules[0][1:]) if rules else text}
    rulebook = bench.rulebook(name)
    if "option" in request:
        changed = rule_text.with_option(text, *_option(rulebook, request, device.language))
    else:
        rules_now = _rules_for(rulebook, request, device.language)
        chosen = [rule["text"] for rule in rules_now if rule["key"] == request.get("result")]
        changed = rule_text.appended(text, "".join(chosen))
    errors = _errors(bench, name, changed)
    if new := errors and [each for each in errors if each not in _errors(bench, name, text)]:
        raise Refusal(f"{Refusal(_SPOILS).text(device.language)}\n{new[0].replace('`', '')}")
    return {"text": changed}


def _option(rulebook: Rulebook, request: Json, language: str) -> tuple[str, str]:
    if (option := rulebook.program.options.get(field(request, "option", str))) is None:
        raise Refusal(MALFORMED)
    try:
        return option.name, option_text(read_option(option, field(request, "value", str)))
    except ValueError:
        raise Refusal(form.advice(option, narrator_of(rulebook, language))) from None


def _errors(bench: Bench, name: str, text: str) -> list[str]:
    """What `check` finds, but for examples, which may well fail once a rule is changed."""
    problems = review_in(bench.files_with(name, text), bench.folder.path(name), None, None).problems
    return [x.message for x in problems if x.severity == "error" and x.code != "example-failed"]
