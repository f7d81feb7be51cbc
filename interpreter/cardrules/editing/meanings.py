"""What each name stands for: the one under the cursor, and all that could be typed there."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from cardrules.base.problems import Span
from cardrules.base.tree import walk
from cardrules.check import builtins
from cardrules.check.checked import Checked
from cardrules.check.choosing import DECLINE, DONE, NOBODY, PASS
from cardrules.check.decks import wanted_fields
from cardrules.check.merging import is_setting, kind_of
from cardrules.check.names import option_type
from cardrules.editing.draft import Draft
from cardrules.editing.reparsing import declaration_lines
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes
from cardrules.syntax.tokens import Token, scan

_WITH_PARAMETERS = {"define", "phase", "action"}
_ACTING = t.PLAYER, "The player who is acting."
_PRONOUNS = {
    "me": _ACTING,
    "my": _ACTING,
    "it": (t.ANY, "The thing being looked at."),
    "spares": (t.CARDS, "The zone in which copies wait to be created."),
    "up_next": (t.PLAYER, "Whose turn is next, after any `reverse` or `skip`."),
}
_MOVES = {
    PASS: "The move that `may choose` adds.",
    DONE: "The move that `until done` adds.",
    DECLINE: "The move that gives no answer, where the rules have a `pass` of their own.",
    NOBODY: "The move that ends a race in which nobody called.",
}
_CARD_FIELDS = {
    "name": (t.word("name"), "The same for all of a card's copies."),
    "holder": (t.PLAYER, "The player in whose open zone it lies."),
    "owner": (t.PLAYER, "The player who brought it."),
    "created": (t.TRUTH, "Whether `create` brought it in."),
}
_IN_EFFECTS = {
    "this": (t.CARD, "The card whose effect this is."),
    "actor": (t.PLAYER, "The player who was acting when it happened."),
}


class Meaning(NamedTuple):
    name: str
    # A kind of part, or "variable", "word", "function", "built-in", "built-in move" or
    # "deck column".
    kind: str
    type: t.Type | None = None
    about: str = ""
    declared: Span | None = None
    # "card", "player" or "team", if each has its own.
    owner: str = "table"
    # Whether it is a define that takes values.
    has_brackets: bool = False


def of_game(draft: Draft) -> dict[str, Meaning]:
    """A later meaning hides an earlier one, as in the checker."""
    parts = (_of_part(draft, part) for part in draft.parts.values())
    return {meaning.name: meaning for meaning in (*built_in(), *_of_deck(draft), *parts)}


def built_in() -> Iterator[Meaning]:
    for name, function in builtins.FUNCTIONS.items():
        ways = builtins.ways_to_call(name).replace("`", "")
        yield Meaning(name, "function", builtins.result_of(name), f"{ways}: {function.about}")
    for name, value in (builtins.EXAMPLE_VALUES | builtins.VALUES).items():
        yield Meaning(name, "built-in", builtins.result_of(name), value.about)
    for name, constant in builtins.CONSTANTS.items():
        yield Meaning(name, "built-in", t.NOTHING if constant is None else t.TRUTH)
    for name, (type, about) in _PRONOUNS.items():
        yield Meaning(name, "built-in", type, about)
    for name, about in _MOVES.items():
        yield Meaning(name, "built-in move", None, about)
    for name, (type, about) in _CARD_FIELDS.items():
        yield Meaning(name, "card field", type, about, owner="card")
    yield Meaning("team", "built-in", t.TEAM, "The player's team.", owner="player")
    yield Meaning("members", "built-in", t.PLAYERS, "The team's players.", owner="team")


def _of_deck(draft: Draft) -> Iterator[Meaning]:
    if program := draft.program:
        declared = {field.name for field in wanted_fields(program.rules)}
        for name, field in program.deck.fields.items():
            kind = "card field" if name in declared else "deck column"
            yield Meaning(name, kind, _field_type(program, name), field.unit, owner="card")
        for name in program.options.keys() - program.rules.parts:
            yield Meaning(name, "option", None, "The deck that this seat brings.")
        for name in program.words.keys() - program.word_names - {"name"}:
            yield from (Meaning(word, "word") for word in program.words[name].words)
        for name, words in program.word_names.items():
            for word in words:
                is_written = word.span.text == word.text
                yield Meaning(
                    word.text, "word", t.word(name), "", word.span if is_written else None
                )


def _field_type(program: Checked, name: str) -> t.Type:
    kind = program.deck.fields[name].kind
    return {"word": t.word(name), "words": t.list_of(t.word(name))}.get(kind, t.Type(kind))


def _of_part(draft: Draft, part: nodes.Part) -> Meaning:
    name, kind, program = part.name.text, kind_of(part), draft.program
    is_of_cards = kind == "card field" or isinstance(part, nodes.CardTrack)
    owner = "card" if is_of_cards else getattr(part, "owner", "table")
    about = (program and _description(program, program.rules.key(part.name))) or _comment_above(
        part.span
    )
    type = _type_of(program, part) if program else None
    has_brackets = isinstance(part, nodes.Define) and bool(part.parameters)
    return Meaning(name, kind, type, about, part.name.span, owner, has_brackets)


def _type_of(program: Checked, part: nodes.Part) -> t.Type | None:
    name = program.rules.key(part.name)
    if isinstance(part, nodes.Option):
        return option_type(part)
    if isinstance(part, nodes.CardField) and name in program.deck.fields:
        return _field_type(program, name)
    if slot := program.zones.get(name) or program.tracks.get(name):
        return slot.type.plain
    results = (routine.result for routine in program.routines if routine.name == name)
    return next((result for result in results if result not in (t.ANY, t.NOTHING)), None)


def _description(program: Checked, name: str) -> str:
    wordings = (program.wordings.get(language) for language in ("en", "", *program.wordings))
    texts = (wording.about[name] for wording in wordings if wording and name in wording.about)
    return next((text.original for text in texts), "")


def _comment_above(span: Span) -> str:
    above = (span.source.lines[index] for index in range(span.line - 2, -1, -1))
    comments = list(takewhile(lambda line: line.startswith("#"), above))
    return " ".join(line.lstrip("#").strip() for line in reversed(comments))


def touches(span: Span, cursor: Span) -> bool:
    return span.source is cursor.source and span[1:3] <= cursor[1:3] <= span[3:5]


def lines_around(cursor: Span) -> range:
    return next(lines for lines in declaration_lines(cursor.source) if cursor.line in lines)


def variables(draft: Draft, cursor: Span) -> dict[str, Meaning]:
    """Those in reach, found from tokens, since the declaration being typed seldom parses."""
    lines = _whole_lines(cursor)
    found, unwritten = _hooked(draft, lines[0]), dict[str, tuple[t.Type, str]]()
    depth = lines[-1][0].span.column if lines[-1] else cursor.column
    for tokens in reversed(lines):
        if tokens and tokens[0].kind != "COMMENT" and tokens[0].span.column <= depth:
            # A `let` or a `roll` lasts to the end of its block. A loop's item lasts only inside it.
            is_beside = tokens[0].span.column == depth and tokens is not lines[-1]
            depth = tokens[0].span.column
            for token in _declared(tokens):
                if tokens[0].text in ("let", "roll", "choose", "may") or not is_beside:
                    found.append(token.span)
            words = [token.text for token in tokens]
            if words[0] == "others":
                unwritten["answered"] = t.TRUTH, "Whether an answer stands."
            elif words[0] == "while" and not is_beside:
                found += _told_by_changes(draft, tokens[0].span)
            elif words[0] in ("when", "instead") and not is_beside and depth > 1:
                found += _told_by(draft, words[1:4])
                unwritten |= (
                    {"card": (t.CARD, "The card that has moved.")} if "moves" in words else {}
                )
    if _is_in(lines[0], "when", cursor):
        unwritten["card"] = t.CARD, "The card that is played."
    elif _is_in(lines[0], "effects", cursor):
        unwritten |= _IN_EFFECTS
    named = [Meaning(name, "variable", *about) for name, about in unwritten.items()]
    named += [_variable(draft, span) for span in found]
    return {meaning.name: meaning for meaning in named}


def _whole_lines(cursor: Span) -> list[list[Token]]:
    """The declaration's lines as far as the cursor's. One in open brackets joins the one above."""
    lines: list[list[Token]] = []
    brackets = 0
    for number in range(lines_around(cursor).start, cursor.line + 1):
        tokens = scan(cursor.source, number)
        lines.append([*lines.pop(), *tokens] if brackets > 0 else tokens)
        brackets += sum((x.text in ("(", "[")) - (x.text in (")", "]")) for x in tokens)
    return lines


def _is_in(heading: list[Token], keyword: str, cursor: Span) -> bool:
    words = [token.text for token in heading[:2] if token.text != "replace"]
    return words[:1] == [keyword] and heading[0].span.line < cursor.line


def _variable(draft: Draft, span: Span) -> Meaning:
    name = scan(span.source, span.line, span.column - 1)[0].text
    known = draft.variables.get((name, span.source.lines[span.line - 1]))
    return Meaning(name, "variable", known.type if known else None, "", span)


def _hooked(draft: Draft, heading: list[Token]) -> list[Span]:
    """The parameters or picks of the part that a `before`, an `after` or a `tip` names."""
    match [token.text for token in heading[:2]]:
        case ["before" | "after" | "tip", name]:
            return _told_by(draft, [name])
    return []


def _told_by(draft: Draft, words: list[str]) -> list[Span]:
    """The parameters or picks of the first part among these words."""
    part = next(filter(None, map(draft.parts.get, words)), None)
    picked = [pick.name for pick in getattr(part, "picks", ())]
    return [each.span for each in getattr(part, "parameters", picked)]


def _told_by_changes(draft: Draft, heading: Span) -> Iterator[Span]:
    """The parameters of the defines that the lines under a `while` change."""
    for number in range(heading.line + 1, lines_around(heading).stop):
        tokens = scan(heading.source, number)
        if tokens and tokens[0].span.column <= heading.column:
            return
        for name, after in pairwise([*(token.text for token in tokens), ""]):
            if after != "(" and isinstance(part := draft.parts.get(name), nodes.Define):
                yield from (each.span for each in part.parameters)


def _declared(tokens: list[Token]) -> Iterator[Token]:
    texts = [token.text for token in tokens]
    in_heading = tokens[0].span.column == 1 and not _WITH_PARAMETERS.isdisjoint(texts[:2])
    for before, token, after in zip(texts, tokens[1:], [*texts[2:], ""], strict=False):
        in_heading = in_heading and before not in ("=", ":")
        if "action" in texts[:2]:
            is_parameter = after == "from"
        else:
            is_parameter = before in ("(", ",") and after in (",", ")")
        is_new = (before, after) in (("let", "="), ("for", "in"), ("roll", "from"))
        is_new = is_new or ("choose" in texts[:2] and after == "from")
        if token.kind == "WORD" and (is_new or (in_heading and is_parameter)):
            yield token


def under(draft: Draft, cursor: Span) -> tuple[Span, Meaning] | None:
    """The name at the cursor, and what it stands for."""
    token = _word_at(cursor)
    if token is None:
        return None
    mentions = [each for each in draft.mentions if touches(each.span, token.span)]
    # An effect and its `card` are both declared by its heading, whose words mean something else.
    effects = (node for node in walk(draft.tree) if isinstance(node, nodes.Effect))
    if mentions and not any(touches(effect.name.span, token.span) for effect in effects):
        _, meant, type = max(mentions, key=lambda each: each.type not in (None, t.ANY))
        if isinstance(meant, p.Variable):
            # A trigger's variables are declared by its event.
            found = variables(draft, cursor).get(token.text)
            if found and meant.span.text != token.text:
                return token.span, found._replace(type=type)
            return token.span, Meaning(token.text, "variable", type, "", meant.span)
        meaning = _of_part(draft, meant)
        return token.span, meaning._replace(type=type.plain if type else meaning.type)
    read = next((line for line in draft.tree.declarations if touches(line.span, cursor)), None)
    if read and not _is_name(read, token):
        return None
    in_reach = variables(draft, cursor)
    known = of_game(draft) | {name: x for name, x in in_reach.items() if not (read and x.declared)}
    if read and any(
        isinstance(node, nodes.Call) and node.name.span == token.span for node in walk(read)
    ):
        # A call of a part has a mention, and was dealt with above. So this calls a built-in.
        known |= {each.name: each for each in built_in() if each.kind == "function"}
    return (token.span, known[token.text]) if token.text in known else None


def origin(draft: Draft, cursor: Span) -> Span | None:
    """Where the thing at the cursor comes from. For a `replace`, that is what it replaces."""
    for span, target in draft.links:
        if touches(span, cursor):
            return target.at(width=0) if target else None
    found = under(draft, cursor)
    if found is None:
        return None
    span, meaning = found
    rules = draft.program and draft.program.rules
    replaced = rules and rules.replaced.get(rules.key(nodes.Name(span, meaning.name)))
    return replaced.name.span if replaced and span == meaning.declared else meaning.declared


def _word_at(cursor: Span) -> Token | None:
    source, line = cursor.source, cursor.line
    tokens = [token for token in scan(source, line) if touches(token.span, cursor)]
    for text in [token.span for token in tokens if token.kind == "STRING"]:
        before = source.lines[line - 1][: cursor.column - 1]
        if before.rfind("{") > max(before.rfind("}"), before.rfind('"')):
            tokens = scan(source, line, before.rfind("{") + 1, text.end_column - 2)
    words = (token for token in tokens if token.kind == "WORD")
    return next((word for word in words if touches(word.span, cursor)), None)


def _is_name(declaration: nodes.Declaration, token: Token) -> bool:
    """Not a keyword that happens to be spelt like a part."""
    inside = list(walk(declaration))
    parts = (node for node in inside if isinstance(node, nodes.Part))
    keywords = [part.name.span for part in parts if is_setting(part)]
    names = (node.span for node in inside if isinstance(node, nodes.Name))
    return token.span not in keywords and any(touches(span, token.span) for span in names)
