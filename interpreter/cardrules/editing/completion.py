"""What could be typed at the cursor: the keywords that the grammar allows, and fitting names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from cardrules.base import bundled
from cardrules.base.problems import RulesError, Source, Span, printable
from cardrules.check import builtins
from cardrules.check.routines import KINDS, SHAPES
from cardrules.editing import meanings
from cardrules.editing.draft import Draft
from cardrules.editing.hover import summary
from cardrules.editing.meanings import Meaning
from cardrules.ir import types as t
from cardrules.syntax.gallery_line import DETAILS, LEVELS, families
from cardrules.syntax.parser import expected, keywords
from cardrules.syntax.tokens import Token, declarations, laid_out, scan

_OFFERS = ("action", "choice")
_VALUE_PARTS = ("zone", "track", "option", "define", "card field", "meld")
_VALUES = (*_VALUE_PARTS, "variable", "word", "function", "built-in")
_NAMED_AT_THE_TABLE = {
    "result": ("phase", "action"),
    "facing": ("zone",),
    "together": ("zone", "track", "define"),
    "always": ("track", "define", "status"),
    "highlight": ("card field", "track", "define"),
    **dict.fromkeys(("confirm", "prompt", "button"), ("action", "built-in move")),
}
_PARTS = (*_VALUE_PARTS, *_OFFERS, "ranking", "phase", "ending", "status", "require")
# The closed texts and the code before the cursor, and then any text or comment that is still open.
_OPEN_END = re.compile(r'(?:[^"#]|"(?:[^"\\]|\\.)*")*+(.*)')


class Completion(NamedTuple):
    label: str
    # A `Meaning`'s kind, or "keyword" or "file".
    kind: str
    detail: str = ""
    about: str = ""
    # A line number, and text to put in above that line if this is chosen.
    insertion: tuple[int, str] | None = None


def completions(draft: Draft, cursor: Span) -> list[Completion]:
    typed = cursor.source.lines[cursor.line - 1][: cursor.column - 1]
    still_open = _OPEN_END.sub(r"\1", typed, count=1)
    known = meanings.of_game(draft) | meanings.variables(draft, cursor)
    if not still_open:
        before = _tokens_before(cursor, _without_last_word(typed))
        line = _last_line(before)
        # After an earlier mistake the grammar cannot say, so nothing is ruled out.
        allowed = expected(before) or {"NAME", *keywords()}
        # Until a name follows it, the parser takes `chose` for a name, and expects no other.
        allowed = {"NAME"} if line[-1:] == ["chose"] and "chose" not in known else allowed
    elif hole := re.search(r'\{([^{}":]*)$', still_open.replace("{{", "")):
        inside = Source("", _without_last_word(hole[1]))
        line, allowed = ["{", *(token.text for token in scan(inside, 1))], {"NAME"}
    elif re.fullmatch(r'"\w*', still_open) and typed.split()[0] in ("moves", "refused"):
        return [_item(meaning) for meaning in known.values() if meaning.kind == "action"]
    else:
        return []
    heading = meanings.lines_around(cursor).start
    block = "".join(cursor.source.lines[heading - 1].split()[:1]).removesuffix(":")
    items = list(_names(line, known, block, heading)) if "NAME" in allowed else []
    words = {word for word in allowed if word[0].islower()} - {item.label for item in items}
    if line[-1:] == ["."]:
        return items
    return items + list(_words(sorted(words)))


def _without_last_word(typed: str) -> str:
    for token in scan(Source("", typed), 1)[-1:]:
        if token.kind == "WORD" and token.span.end_column > len(typed):
            return typed[: token.span.column - 1]
    return typed


def _tokens_before(cursor: Span, typed: str) -> list[Token]:
    """Those of this declaration. A stand-in for the word being typed shows how it is indented."""
    above = cursor.source.lines[meanings.lines_around(cursor).start - 1 : cursor.line - 1]
    lines = declarations(Source("", "\n".join([*above, typed + "x"])))[-1]
    stand_in = lines[-1].tokens[-1]
    tokens: list[Token] = []
    with suppress(RulesError):
        for token in laid_out(lines):
            if token is stand_in:
                return tokens
            tokens.append(token)
    return lines[-1].tokens[:-1]


def _last_line(tokens: list[Token]) -> list[str]:
    """Layout tokens have no text."""
    texts = [token.text for token in tokens]
    return texts[len(texts) - texts[::-1].index("") :] if "" in texts else texts


def _names(
    line: list[str], known: dict[str, Meaning], block: str, heading: int
) -> Iterator[Completion]:
    match line[1:] if line[:1] == ["replace"] and line[2:] else line:
        case ["game", _, "extends"]:
            yield from _bundled(bundled.games())
        case ["use"]:
            yield from _bundled(bundled.libraries())
        case ["deck"] | ["replace", "deck"]:
            yield from _bundled(["standard", *bundled.decks()])
        case ["deck", *_, "else"]:
            yield from _bundled(bundled.decks())
        case ["track", *_, ":" | "of"]:
            fields = (each for each in known.values() if each.type == t.word(each.name))
            yield from map(_item, fields)
            yield from _words(KINDS)
            yield from (_item(each) for each in known.values() if each.kind == "option")
        case ["card", *_, ":"] if block == "card" and "order" not in line:
            yield from _words(["number", "text", "effects", "yes"])
        case ["card", *_, ":", "yes", "or"]:
            yield from _words(["no"])
        case ["gallery", *_, "level"]:
            yield from _words(LEVELS)
        case ["gallery", *_, "family"]:
            yield from _words(families())
        case ["gallery", *given]:
            is_next = given[-1:] in ([], [","])
            yield from _words(word for word in DETAILS if is_next and word not in given)
        case [*_, "shown", "as"]:
            yield from _words(SHAPES)
        case ["meld", *_, "any"] | ["meld", *_, "up", "to", _]:
            yield from (_item(each) for each in known.values() if each.kind == "card field")
        case [*subject, "."]:
            owners = _owners(subject, known)
            members = [each for each in known.values() if each.owner in owners]
            if "player" in owners and block == "effects":
                # A card can change a define with brackets for some players alone.
                members += [each for each in known.values() if each.has_brackets]
            members += [known["deck"]] * ("player" in owners and "deck_1" in known)
            yield from (_item(each, declare_above=heading) for each in members)
        case _:
            kinds = _kinds(line, block)
            yield from _words(
                word
                for word in _soft_words(line, block)
                if word not in known or known[word].kind not in kinds
            )
            hidden = () if block.startswith("example") else builtins.EXAMPLE_VALUES
            for meaning in known.values():
                if meaning.kind in kinds and not (
                    meaning.kind == "built-in" and meaning.name in hidden
                ):
                    yield _item(meaning)


def _soft_words(line: list[str], block: str) -> tuple[str, ...]:
    """Words with a meaning here that the grammar reads as names."""
    match line:
        case [*_, "(" | ","] if "action" in line[:2] and line.count("(") == line.count(")") + 1:
            return "some", "any", "up"
        case [*_, "by" | "then"] | ["ranking", _, ":"]:
            return "first", "last"
        case ["choose"] | ["may", "choose"]:
            return "some", "any", "up"
        case ["after"]:
            return ("effects",)
        case [] | ["about"] if block == "text":
            return ("game", "players") if line else ("game",)
    return ()


def _kinds(line: list[str], block: str) -> tuple[str, ...]:
    """The kinds of name that can come after these words."""
    if block == "table" and "if" not in line and (kinds := _NAMED_AT_THE_TABLE.keys() & line[:2]):
        return _NAMED_AT_THE_TABLE[next(word for word in line if word in kinds)]
    match line:
        case [*_, "do"]:
            return ("phase",)
        case [*_, "can"]:
            return _OFFERS
        case ["choose", *_] | ["may", "choose", *_] if not {"until", "from", "("} & set(line):
            return _OFFERS
        case ["others" | "race", *_]:
            return _OFFERS
        case ["when" | "instead", *_] if block == "effects" and "if" not in line:
            return ("zone",) if {"moves", "while"} & set(line) else ("phase", "action")
        case ["add" | "subtract" | "set", *_] if "until" in line[-2:]:
            return "phase", "action"
        case [*_, "while" | "work", "in"]:
            return ("zone",)
        case ["effects"]:
            return ("card field",)
        case ["choice", _, *_] | ["replace", "choice", _, *_]:
            return _OFFERS
        case [*_, "chose"]:
            return *_OFFERS, "built-in move"
        case ["tip"]:
            return ("action",)
        case ["when", *_] | ["replace", "when", *_] if block == line[0]:
            return ("word",)
        case ["before" | "after"]:
            return "phase", "action", "ending"
        case ["ending", _, *_] | ["replace", "ending", _, *_]:
            return "phase", "action"
        case ["add"] | ["add", *_, "to"] | ["remove", _, "from"] if block == line[0]:
            return *_OFFERS, "ranking", "card field", "meld", "define"
        case ["replace", kind] if kind in ("card", *_PARTS):
            return ("card field" if kind == "card" else kind,)
        case [] | ["about"] if block == "text":
            return *_PARTS, "word", "built-in move"
        case ["remove"] | []:
            return _PARTS
        case ["option"] if block.startswith("example"):
            return ("option",)
        case ["card", _, *_, ":" | ","] | ["card", _, ":"] if block.startswith("example"):
            return "card field", "deck column"
        case ["card"] | ["card", *_, ","] if block == "card" and not {"=", ":"} & set(line):
            return ("deck column",)
        case [first] if first in (*_PARTS, "let", "for", "roll", "card", "text"):
            return ()
        case [*_, "reason", "(", _, ","]:
            return ("ranking",)
        case [*_, "same" | "consecutive"] | [*_, "grouped", "by"]:
            return ("card field",)
        case [*_, "by" | "then"] | ["ranking", _, ":"]:
            return "ranking", "meld", "define", "card field"
        case ["deal", *_, "each"]:
            return ("zone",)
    return _VALUES


def _owners(subject: list[str], known: dict[str, Meaning]) -> tuple[str, ...]:
    """Whose parts can follow the dot, going by the name or the call before it."""
    depth, name = 0, ""
    for name in reversed(subject):
        if depth == 0 and name not in (")", "]"):
            break
        depth += (name in (")", "]")) - (name in ("(", "["))
    type = known[name].type if name in known else None
    # A bracket after a keyword or a sign may hold anything.
    kind = type and (type.item or type).kind
    return {"card": ("card",), "player": ("player", "team"), "team": ("team",)}.get(
        kind or "", ("card", "player", "team")
    )


def _words(words: Iterable[str]) -> Iterator[Completion]:
    return (Completion(word, "keyword") for word in words)


def _bundled(names: Iterable[str]) -> Iterator[Completion]:
    return (Completion(name.replace("-", "_"), "file") for name in names)


def _item(meaning: Meaning, declare_above: int | None = None) -> Completion:
    item = Completion(meaning.name, meaning.kind, summary(meaning), printable(meaning.about))
    if meaning.kind == "deck column" and declare_above:
        # The rules can name a column only once they have declared it.
        declaration = f"card {meaning.name}: {'number' if meaning.type == t.NUMBER else 'text'}\n\n"
        return item._replace(insertion=(declare_above, declaration))
    return item
