"""Says in plain words why a token cannot stand where it does."""

from __future__ import annotations

import re

from cardrules.base.problems import Label, Problem, Span, closest, listed
from cardrules.syntax.tokens import LAYOUT, Token

# These can open a value, so a part with such a name could never be mentioned.
RESERVED = frozenset(
    ["about", "all", "best", "better", "can", "do", "higher", "lower", "not", "sort", "until"]
)

_SIGNS = {
    "==": "is",
    "!=": "is not",
    ">": "above",
    "<": "below",
    ">=": "at least",
    "<=": "at most",
    "&&": "and",
    "&": "and",
    "||": "or",
    "!": "not",
    "–": "-",
    "—": "-",
    "−": "-",
    "×": "*",
}
_OPERATORS = {"+", "-", "*", "/", ".", "[", "(", "and", "or", "not", "is", "is not", "above"}
_OPERATORS |= {"below", "at", "in", "where", "if"}
_KINDS = {"NAME": "a name", "NUMBER": "a number", "STRING": "a text in double quotes"}
_SHAPES = {
    "language": "language 1",
    "game": 'game "Title"`, or `game "Title" extends GAME',
    "gallery": "gallery age 6, level easy, minutes 10, family tricks",
    "players": "players 2 to 4",
    "deck": 'deck standard`, or `deck "cards.csv"',
    "option": 'option NAME = 10, from 1 to 20, "What it does."',
    "require": 'require NAME: CONDITION else "The reason."',
    "card": "card NAME: number`, or `card NAME = VALUE",
    "meld": "meld NAME: 3 or more, same FIELD, consecutive FIELD",
    "zone": "zone NAME per player: seen by owner, sorted",
    "track": "track NAME per player = 0`, or `track NAME: player",
    "define": "define NAME = VALUE",
    "ranking": "ranking NAME: higher VALUE then lower VALUE",
    "action": "action NAME(card from my.ZONE):",
    "choice": "choice NAME: ACTION or ACTION",
    "phase": "phase NAME:",
    "ending": "ending NAME, after PHASE:",
    "replace": "replace option NAME = 5",
    "remove": "remove NAME`, or `remove ACTION from CHOICE",
    "use": 'use NAME`, or `use "file.cardrules"',
    "before": "before NAME:",
    "after": "after NAME:",
    "status": 'status NAME "Text"',
    "face": "face:",
    "table": "table:",
    "result": "result PHASE, PHASE",
    "facing": "facing ZONE",
    "always": "always show TRACK, DEFINE",
    "highlight": "highlight TRACK if CONDITION",
    "confirm": "confirm ACTION",
    "prompt": 'prompt ACTION "What to do." if CONDITION',
    "button": 'button ACTION "Its words" if CONDITION',
    "text": "text en:",
    "example": 'example "What it shows":',
    "move": "move CARDS to ZONE",
    "deal": "deal 5 from ZONE to each ZONE",
    "set": "set TRACK to VALUE",
    "add": "add AMOUNT to NAME",
    "subtract": "subtract AMOUNT from TRACK",
    "let": "let NAME = VALUE",
    "say": 'say "What happened."',
    "only": 'only if CONDITION else "The reason."',
    "if": "if CONDITION:",
    "repeat": "repeat until CONDITION:`, or `repeat 3 times:",
    "for": "for NAME in LIST:",
    "each": "each player:",
    "turns": "turns from PLAYER until CONDITION:",
    "choose": "choose ACTION or ACTION`, `choose ACTION until done` or `choose NAME from LIST",
    "do": "do PHASE",
    "give": "give VALUE",
    "show": "show CARDS`, or `show CARDS to PLAYER",
    "shuffle": "shuffle ZONE",
    "as": "as PLAYER:",
    "among": "among PLAYERS:",
    "when": "when CONDITION`, or at the margin `when CARD is played:`; or for one card, `when my"
    " PHASE starts:`, `when ACTION if CONDITION:` or `when this moves from ZONE to ZONE:",
    "instead": "instead of PHASE if CONDITION:",
    "create": "create 2 CARD in ZONE",
    "others": "others may answer with ACTION",
    "race": "race: ACTION",
    "may": "may choose ACTION",
    "must": 'must have CONDITION if possible else "The reason."',
    "leave": "leave the loop",
    "swap": "swap CARD with CARD",
    "roll": "roll NAME from 1 to 6",
    "point": "point out ZONE where CONDITION",
    "carry": "carry out CARD",
    "skip": "skip PLAYER",
    "effects": "effects work in ZONE`, `effects of CARD:` or `effects 3 deep",
    "tip": 'tip ACTION "Advice." if CONDITION',
    "winners": "winners PLAYERS",
    "expect": "expect CONDITION",
    "refused": 'refused "MOVE" because "words of the reason"',
    "given": 'given ZONE is "CARD CARD"',
    "moves": 'moves "MOVE", "MOVE"',
}


def unexpected(tokens: list[Token], position: int, possible: set[str]) -> Problem:
    token = tokens[min(position, len(tokens) - 1)]
    before = tokens[position - 1] if position else None
    if token.kind == "STRAY":
        return _stray(token)
    if "INDENT" in possible and before:
        return _empty_block(tokens[position - 2], tokens[position:])
    if before and before.kind not in LAYOUT and token.span.line > before.span.end_line:
        if ":" in possible:
            end = before.span.source.at(before.span.end_line, before.span.end_column)
            message = "a line that opens a block must end in `:`"
            return Problem("syntax", message, end, "add `:` at the end of this line", fix=":")
        if "NEWLINE" in possible and not closest(token.text, possible & {"then"}):
            return _too_far_in(token)
    if before is None or before.kind in LAYOUT:
        return _opening(token, possible)
    return _within_line(tokens[:position], token, possible)


def _too_far_in(first: Token) -> Problem:
    message = "this line is indented further than the one above, which opens no block"
    advice = "line it up with the other lines of its block"
    if first.span.column == 2:
        advice = "delete the space before it"
    return Problem("bad-indent", message, first.span, advice)


def _empty_block(colon: Token, rest: list[Token]) -> Problem:
    if following := next((token for token in rest if token.kind not in LAYOUT), None):
        message = "this line is not indented under the `:` above it"
        advice = "indent it further than that line"
        label = Label(colon.span, "this opens a block")
        return Problem("bad-indent", message, following.span, advice, labels=(label,))
    message = "this line ends in `:`, but nothing is indented under it"
    return Problem("bad-indent", message, colon.span, "indent the lines that belong to it")


def _opening(token: Token, possible: set[str]) -> Problem:
    words = sorted(word for word in possible if word.islower() and " " not in word)
    message = f"a line here cannot start with `{token.text[:40]}`"
    rest = token.span.source.lines[token.span.line - 1][token.span.column - 1 :].strip()
    if advice := _likely_aim(token.text, rest, possible):
        return Problem("syntax", message, token.span, advice)
    if token.text in _SHAPES:
        advice = (
            "indent it under the part that it belongs to"
            if token.span.column == 1
            else "check how it is indented: it belongs at the left margin, or in another block"
        )
        return Problem("bad-indent", message, token.span, advice)
    if token.text.lower() in words:
        return _slip(message, token.span, token.text.lower())
    if "NAME" in possible:
        advice = 'a line here reads `NAME "Label"`, `about NAME "Help"` or `"Text" = "Translation"`'
    elif token.text != "while" and (meant := closest(token.text, words)):
        advice = f"did you mean `{meant}`?"
    else:
        advice = f"start it with {listed(words)}; or with `#` if it is a comment"
    return Problem("syntax", message, token.span, advice)


def _likely_aim(word: str, line: str, possible: set[str]) -> str | None:
    """Advice for a line that has no keyword, from what it looks like."""
    if word == "else":
        return "write `else:` or `else if …:`, lined up with its `if`; after `choose`, `otherwise:`"
    if word == "extends":
        return 'put it on the `game` line: `game "Title" extends GAME`'
    if line.startswith(("//", "/*", "--")):
        return "a comment starts with `#`"
    if "zone" not in possible:
        is_bare = "do" in possible and line == word and word.isidentifier()
        return f"to run a phase, write `do {word}`" if is_bare and len(word) > 4 else None
    if setting := re.fullmatch(r"(?:set )?(\w{1,80}) *(?:=|:| to ) *(\w{1,80})(?:,.*)?", line):
        option = "option {} = {}".format(*setting.groups())
        if setting[1] not in possible:
            return f"to change an option write `replace {option}`; to make one, `{option}`"
    if line == f"{word}:" and not closest(word, ["play"]):
        return f"did you mean `{'phase' if word.isidentifier() else 'example'} {word}:`?"
    return None


def _within_line(earlier: list[Token], token: Token, possible: set[str]) -> Problem:
    line = earlier[max((n for n, t in enumerate(earlier, 1) if t.kind in LAYOUT), default=0) :]
    first = next(each for each in [*line, token] if each.span.line == token.span.line)
    # An `if` that is too far in reads as more of the value above it.
    if (first.text, token.text) == ("if", ":") and first is not line[0]:
        return _too_far_in(first)
    written = [each.text for each in line]
    opener = {")": "(", "]": "["}.get(token.text)
    if opener and written.count(opener) == written.count(token.text):
        message = f"this `{token.text}` closes nothing"
        return Problem("syntax", message, token.span, f"delete it, or add its `{opener}`")
    wanted = _wanted(possible)
    message = f"I expected {wanted} here, but found `{token.text[:40]}`"
    if token.kind == "NEWLINE" or token is earlier[-1]:
        message = f"this stops too soon: {wanted} should come next"
    elif "$END" in possible:
        message = f"`{token.text[:40]}` does not belong here"
    elif written == ["replace"]:
        message = "`replace` must be followed by the kind of part, such as `option` or `phase`"
    elif earlier[-1].text == ":" and possible == {"NEWLINE"}:
        message = "nothing may follow this `:` on its line"
        return Problem("syntax", message, token.span, "start a new line here, and indent it")
    if token.text == "=" and "is" in possible and "to" not in possible:
        return _slip(message, token.span, "is")
    opening = line[1] if line[0].text == "replace" and len(line) > 1 else line[0]
    shape = _SHAPES.get(opening.text)
    advice = f"such a line reads `{shape}`" if shape else "look for a missing or extra word"
    if token.kind == "WORD" and (meant := closest(token.text, filter(str.islower, possible))):
        advice = f"did you mean `{meant}`?"
    if (opening.text, token.text) in (("players", "or"), ("players", ",")):
        advice = (
            "write `players 2 to 4`, and rule out any between with a line such as "
            '`require even: count(players) is not 3 else "It is for 2 or 4."`'
        )
    elif (opening.text, token.text) in (("deal", "["), ("deal", ".")):
        advice = "`each` takes a zone's plain name; fill one zone, or a row of them, with `move`"
    elif earlier[-1].text in ("best", "sort") and token.kind == "WORD":
        advice = f"here it needs brackets: `({earlier[-1].text} … by …)`"
    elif "until" in written and opening.text in ("add", "subtract", "set"):
        advice = "it can last `until PHASE ends` or `until PHASE starts`, or `until my PHASE …`"
    elif opening.text == "deal" and possible == {"each"}:
        advice += "; for one player, write `move top(2, ZONE) to ZONE`"
    return Problem("syntax", message, token.span, advice)


def _wanted(possible: set[str]) -> str:
    if {"NAME", "NUMBER", "("} <= possible:
        return "a value"
    if "." in possible:
        possible = possible - _OPERATORS - {"STRING", "for"}
    said = [f"`{word}`" for word in sorted(possible) if not word.isupper()]
    said += [_KINDS[kind] for kind in _KINDS if kind in possible]
    said += ["the end of the line"] * ("NEWLINE" in possible)
    if not said:
        return "nothing more"
    return " or ".join(filter(None, [", ".join(said[:-1]), said[-1]]))


def _slip(message: str, span: Span, meant: str) -> Problem:
    return Problem("syntax", message, span, f"did you mean `{meant}`?", fix=meant)


def _stray(token: Token) -> Problem:
    text, span = token.text, token.span
    if text in "'’" and span.source.lines[span.line - 1][: span.column - 1][-1:].isalpha():
        advice = "to say whose something is, use a dot: `dealer.hand`"
        return Problem("syntax", "an apostrophe belongs only inside a text", span, advice)
    if text in "“”„‘’«»" or (text[0] == '"' and "”" in text):
        advice = 'use straight quotes, "like these"; a word processor curls them as you type'
        return Problem("curly-quote", "rule files cannot use curly quotes", span, advice)
    if text[0] == '"':
        advice = 'end it with `"` on this line; a long text can go on in new quotes on the next'
        return Problem("syntax", "this text has no closing quote", span, advice)
    if text == "'":
        return Problem("syntax", "a text needs double quotes", span, 'write it "like this"')
    if text in _SIGNS:
        return _slip(f"rule files do not use `{text}`", span, _SIGNS[text])
    if text[0].isdigit():
        advice = f'if it is a card, put it in quotes: "{text[:40]}"'
        return Problem("syntax", f"`{text[:40]}` is neither a number nor a name", span, advice)
    shown = f"`{text}`" if text.isprintable() else f"the invisible character U+{ord(text[0]):04X}"
    advice = "delete it, or put `#` before it if it starts a comment"
    return Problem("syntax", f"{shown} has no meaning in a rule file", span, advice)
