"""Guesses what each column is on a card's face: its cost, type, rules text and so on.

    Name,Mana,Class,line1,line2,Quote,To do
    Imp,2,Demon,When it dies,draw a card.,"Heh.",redraw

`Mana` is the cost, `Class` the type and `Quote` the flavour. The lines are one rules text, and
`To do` is not printed. A deck with neither rules text nor a cost has no role but notes.
"""

from __future__ import annotations

import re

from cardrules.decks.deck import Role
from cardrules.decks.guessing import fixed
from cardrules.decks.numbers import read_quantity
from cardrules.decks.sheet import CAPTIONS, Column, Findings, Sheet, give_role

HEADINGS: dict[Role, re.Pattern[str]] = {
    "notes": re.compile(
        r"(?:\w+_)?(?:notes?|comments?|remarks|feedback|to_?do|changes|changelog)|(?:notes?|comments?)_\w+"
        r"|art_(?:brief|description|desc|direction|ideas?|prompt|status)|(?:image_)?prompt_for_\w+"
        r"|status|done|printed|(?:play)?tested|playtest\w*|nodiadau|nodyn|sylwadau"
    ),
    "flavour": re.compile(r"flavou?r(?:_?text)?|fluff|quote|lore|story|stori|blas|dyfyniad"),
    "rules": re.compile(
        r"(?:card_?|game_?)?(?:rules?|effects?|abilit(?:y|ies)|text|body)(?:_?text)?(?:_?[0-9])?"
        r"|\w+_(?:effect|ability|rules?)|special|power|action|instructions?|oracle_text"
        r"|prompt|question|task|challenge"
        r"|rheol(?:au)?|effaith|gallu|testun"
    ),
    "cost": re.compile(r"(?:\w+_)?cost|mana|energy|price|pris"),
    "type": re.compile(r"(?:card_?|sub_?|super_?)?types?|type_line|kind|class|category|math"),
    "back": re.compile(r"(?:card_?)?back|cefn"),
    "keywords": re.compile(r"key_?words?|tags?|traits?|tribes?|allweddeiriau"),
}
WHAT: dict[Role, str] = {
    "notes": "private notes, and is not printed",
    "flavour": "flavour text",
    "rules": "rules text",
    "cost": "the cards' cost",
    "type": "the cards' type",
    "keywords": "keywords",
    "back": "the cards' backs",
}
# These headings say what they are, so taking them so is no guess.
PLAIN = re.compile(
    r"(?:card_)?(?:cost|type|kind|keywords|rules|text|effect|ability|flavou?r)(?:_text)?|subtype"
)
FACTS = re.compile(r"\w*(?:desc|fact|info|bio|disgrifiad|ffaith)\w*")
DESCRIPTION = re.compile(r"desc(?:ription)?|disgrifiad")
LINE = re.compile(r"(?:(?:text|rules?|effect|desc)_?)?(?:line|llinell)_?([0-9])")
# What rules say, and facts about animals or cars do not.
GAME_WORDS = re.compile(
    r"\b(?:draws? (?:an?|one|two|three|[0-9])|discards?|opponents?|(?:each|any|another) player"
    r"|your (?:hand|turn|deck)|(?:this|next|each|per|a) turn"
    r"|each (?:night|round)|(?:gain|deal|lose|pay|heal)s? [0-9]"
    r"|(?:a|one|two|this|[0-9]) cards?|[0-9] damage|target|you may|cerdyn|eich (?:llaw|tro))\b",
    re.IGNORECASE,
)
# A dearer "cost" is a score, as for cars. A deck with this many scores is likely to be for calling.
HIGHEST_COST = 20
CALLED_SCORES = 3
SENTENCE_WORDS = 4


def guess_lines(sheet: Sheet, findings: Findings) -> None:
    """`line1` to `line4` are one text, broken for some other program's sake."""
    numbered = ((LINE.fullmatch(column.heading.name), column) for column in sheet.spare)
    lines = [c for _, c in sorted(((n[1], c) for n, c in numbered if n), key=lambda pair: pair[0])]
    if len(lines) < 2 or any(map(fixed.holds_scores, lines)):
        return
    first = lines[0]
    message = f"{first.label} to {lines[-1].label} are taken as one rules text"
    help = f"to keep one apart, {sheet.remark('as rules', 'role: rules')}"
    findings.guess(message, first.heading.span, help)
    rows = sorted({row for column in lines for row in column.cells})
    first.cells = {row: " ".join(c.cells[row] for c in lines if row in c.cells) for row in rows}
    first.shown = {}
    if not sheet.column("text"):
        first.heading.name = "text"
    first.heading.labels = {"": "Text"}
    give_role(first.heading, "rules")
    sheet.columns = [column for column in sheet.columns if column not in lines[1:]]


def guess_long_texts(sheet: Sheet, findings: Findings) -> None:
    """Before the names are guessed, so that no rule or note is taken for them."""
    _give_roles(sheet, findings, only_long=True)


def guess_roles(sheet: Sheet, findings: Findings) -> None:
    _give_roles(sheet, findings, only_long=False)
    for column in sheet.columns:
        if column.heading.language and column.heading.name not in CAPTIONS:
            original = sheet.column(column.heading.name.rpartition("_")[0])
            column.heading.role = original.heading.role if original else column.heading.role


def _give_roles(sheet: Sheet, findings: Findings, only_long: bool) -> None:
    columns = [c for c in sheet.columns if not c.heading.role and c.heading.name not in CAPTIONS]
    columns = [c for c in columns if sheet.declared.get(c.heading.name) not in ("effects", "truth")]
    texts = [column for column in columns if not _holds_numbers(sheet, column)]
    roles = {column: role for column in texts if (role := _role_by_heading(column))}
    # What the rules read is no note.
    roles = {c: r for c, r in roles.items() if r != "notes" or c.heading.name not in sheet.declared}
    costs = [c for c in columns if HEADINGS["cost"].fullmatch(c.heading.name) and c.cells]
    costs = sorted(filter(_is_cost, costs), key=lambda c: "cost" not in c.heading.name)[:1]
    scores = len(columns) - len(texts)

    def is_rules(column: Column) -> bool:
        if roles.get(column) == "rules":
            is_expected = bool(column.cells and (costs or scores < CALLED_SCORES))
        else:
            is_fact = scores and FACTS.fullmatch(column.heading.name)
            is_expected = not only_long and scores < 2 and _is_long(column) and not is_fact
        return roles.get(column, "rules") == "rules" and (is_expected or _reads_as_rules(column))

    has_rules = bool(sheet.with_role("rules")) or any(map(is_rules, texts))
    # Without rules text, `Price` or `Energy` is as likely to be a score.
    costs = [c for c in costs if has_rules or c.heading.name.endswith(("cost", "mana"))]
    roles = {column: role for column, role in roles.items() if role != "cost"}
    roles |= dict.fromkeys(costs if not sheet.with_role("cost") else (), "cost")
    if not (has_rules or costs or sheet.with_role("cost")):
        roles = {column: role for column, role in roles.items() if role in ("notes", "back")}
    else:
        is_told = bool(sheet.with_role("rules")) or "rules" in roles.values()
        for column in (column for column in texts if column not in roles):
            is_description = DESCRIPTION.fullmatch(column.heading.name)
            if (is_description or not only_long) and (_is_long(column) or _reads_as_rules(column)):
                is_story = is_description and is_told and not _reads_as_rules(column)
                roles[column] = "flavour" if is_story else "rules"
    for column, role in roles.items():
        if (
            not only_long
            or role in ("notes", "back")
            or (role in ("rules", "flavour") and _is_long(column, 3))
        ):
            _take(sheet, column, role, findings)


def _take(sheet: Sheet, column: Column, role: Role, findings: Findings) -> None:
    give_role(column.heading, role)
    is_declared = role == "keywords" and sheet.declared.get(column.heading.name) == "words"
    if column.cells and not (is_declared or PLAIN.fullmatch(column.heading.name)):
        other = "flavour" if role in ("notes", "rules") else "plain"
        help = f"if not, say what it is: {sheet.remark(f'as {other}', f'role: {other}')}"
        findings.guess(f"{column.label} is taken as {WHAT[role]}", column.heading.span, help)


def _holds_numbers(sheet: Sheet, column: Column) -> bool:
    kind = sheet.declared.get(column.heading.name)
    return kind == "number" if kind else fixed.holds_scores(column)


def _role_by_heading(column: Column) -> Role:
    return next((r for r, words in HEADINGS.items() if words.fullmatch(column.heading.name)), "")


def _is_cost(column: Column) -> bool:
    heading, quantities = column.heading, filter(None, map(read_quantity, column.cells.values()))
    is_dear = any(min(each.readings.values()) > HIGHEST_COST for each in quantities)
    is_score = heading.lower_wins or heading.higher_wins or (is_dear and heading.name != "mana")
    return not is_score and not _is_long(column)


def _is_long(column: Column, words: int = SENTENCE_WORDS) -> bool:
    cells = column.cells.values()
    return sum(cell.count(" ") + 1 for cell in cells) >= words * len(cells) > 0


def _reads_as_rules(column: Column) -> bool:
    cells = column.cells.values()
    return 2 * sum(bool(GAME_WORDS.search(cell)) for cell in cells) >= len(cells) > 0
