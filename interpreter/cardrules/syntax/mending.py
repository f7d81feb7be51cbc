"""Guesses what a line that cannot be read was meant to say. A guess counts only if it parses."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice, takewhile
from operator import eq

from cardrules.base.problems import Problem, Source
from cardrules.syntax.tokens import Token, scan

_LONGEST_LINE = 200
_MOST_GUESSES = 60
# Help quotes the whole of a mended line that is no longer than this.
_QUOTED_LINE = 70

_NAME = r"[^\W\d]\w*"
_TARGET = rf"{_NAME}(?:[.\[][\w.\]]+)?"
_NAMING = "option|zone|track|define|action|phase|ending|before|after|do|choose|remove"
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
# Phrases that people bring from English or from programming, with ours for each.
_HABITS = [
    (r"\bis (above|below|at least|at most|in|not in)\b", r"\1"),
    (r"\b(?:is )?(?:(?:greater|more|higher|bigger) than|over)\b", "above"),
    (r"\b(?:is )?(?:(?:less|fewer|lower|smaller) than|under)\b", "below"),
    (r"\b(?:equals|is equal to)\b", "is"),
    (r"\b(?:isn't|isnt|not is)\b", "is not"),
    (r"\b(?:highest|most|biggest)\b", "higher"),
    (r"\b(?:lowest|fewest|least|smallest)\b", "lower"),
    (r"\b(?:to|on) (?:the )?top of\b", "to"),
    (r"\bto (?:the )?bot\w* of\b", "to bottom of"),
    (r"\b(?:the|a|an) (?=\w)", ""),
    (r"\b(count|any|none|sum|top|first|last|next|seat) (?:of )?([\w.]+)", r"\1(\2)"),
    (r"\bplayer ([0-9]+)", r"seat(\1)"),
    (r"\bmy (?=\w)", "my."),
    (r"(?<=\w)['’]s (?=\w)", "."),
    (r"\b(?:into|onto|on)\b", "to"),
    (r"^(?:put|place)\b", "move"),
    (r"^(move .+) from \S+ to\b", r"\1 to"),
    (r"^(?:print|announce|tell)\b", "say"),
    (r"^return\b", "give"),
    (r"^(?:break|(?:leave|exit|stop|end) (?:the )?loop|leave)$", "leave the loop"),
    (r"^(?:you )?(?:may|can|optionally) (?!choose )", "may choose "),
    (r"^(must have .+ if possible)$", r'\1 else "You must, if you can."'),
    (r"^must (?!have )", "must have "),
    (r"^roll (\w+)$", r"roll \1 from 1 to 6"),
    (r"^(swap .+) (?:and|for) ", r"\1 with "),
    (r"^(?:elif|elseif|elsif)\b", "else if"),
    (r"^otherwise\b", "else"),
    (r"^while (.+):$", r"repeat until not (\1):"),
    (r"^repeat (\w+):$", r"repeat \1 times:"),
    (r"^for (?:each|every) player\b", "each player"),
    (r"^for (?:each|every) ", "for "),
    (r" then:?$", ":"),
    (r"(?<=[0-9]) (?:cards?|points?)\b", ""),
    (rf"^({_TARGET}) *\+= *(.+)", r"add \2 to \1"),
    (rf"^({_TARGET}) *-= *(.+)", r"subtract \2 from \1"),
    (rf"^({_TARGET}) *= *(?!=)(.+)", r"set \1 to \2"),
    (r"^(set \S+) *= *", r"\1 to "),
    (r"^remove (?:action|phase|zone|track|define|option|ending|meld) (?=\w+$)", "remove "),
    (r"\b(?:for each|for every|each|per each) (?=player|team)", "per "),
    (r"\bface down\b", "hidden"),
    (r"\b(?:face up|public|seen by every(?:one|body))\b", "seen by all"),
    (r"\b(?:visible|shown) to\b", "seen by"),
    (r"\bseen by (?:player|me)\b", "seen by owner"),
    (r"(?<=[0-9]) *(?:[-–]|\.\.) *(?=[0-9])", " to "),
    (r"(?<=[0-9])\+(?=,|$)", " or more"),
    (r"(?<=[0-9]),(?=[0-9]{3}\b)", ""),
    (r'"([0-9]+|yes|no)"', r"\1"),
    (r"(?<=^deck standard) (?:with|and|plus)\b", ","),
    (r"\b(deck|extends|use) ([\w./\\-]+\.\w+)", r'\1 "\2"'),
    (r"^(game|library|say) ([^\W\d][^\"]*?)( extends .*)?$", r'\1 "\2"\3'),
    (r"^example ([^\W\d][^\"]*):$", r'example "\1":'),
    (rf"^((?:replace )?(?:{_NAMING}) \w+)[ -](?!per\b)(?=\w)", r"\1_"),
    (r"\b((?:extends|use) \w+)-", r"\1_"),
    (r"^(cho(?:ose|ice) .*), *", r"\1 or "),
    *((rf"^players {word}\b", f"players {n}") for n, word in enumerate(_NUMBERS, 1)),
]


def mended(
    problem: Problem,
    line: list[Token],
    possible: set[str],
    keywords: Iterable[str],
    parses: Callable[[list[Token]], bool],
) -> Problem:
    """The problem, with the smallest likely change that makes its line parse, if there is one.

    `line` lies on one line of the file, and `possible` could have stood where the problem is.
    """
    whole = line[0].span.through(line[-1].span)
    text = whole.text
    if len(text) > _LONGEST_LINE:
        return problem
    at = next(
        (n for n, token in enumerate(line) if token.span.end_column > problem.column), len(line)
    )
    for guess in islice(_guesses(text, line, at, possible, keywords), _MOST_GUESSES):
        tokens = scan(Source("", guess), 1)
        if tokens and parses(tokens):
            return _with_fix(problem, line, guess, tokens)
    return problem


def _guesses(
    text: str, line: list[Token], at: int, possible: set[str], keywords: Iterable[str]
) -> Iterator[str]:
    """The likeliest first. `at` is the token that could not be read."""
    places = [(t.span.column - line[0].span.column, len(t.span.text)) for t in line]

    def put(number: int, word: str, width: int = 1) -> str:
        return text[: places[number][0]] + word + text[sum(places[number + width - 1]) :]

    usual = list(_by_habit(text))
    yield from usual
    words = [word for word in keywords if word.isalpha()]
    last = min(at, len(line) - 1)
    for number in range(last, max(-1, at - 3), -1):
        among = possible.intersection(words) if number == at else words
        if line[number].text not in among:
            for meant in get_close_matches(line[number].text.lower(), among, cutoff=0.66):
                yield put(number, meant)
    for number in (at - 1, at):
        if 0 <= number < len(line) - 1:
            yield put(number, f"{line[number + 1].span.text} {line[number].span.text}", 2)
    if at:
        gap = "" if at == len(line) or text.startswith(" ", sum(places[at - 1])) else " "
        for missing in sorted(possible & {",", ":", "=", ")", "]", "to", "by", "else"}):
            joint = " " if missing.isalpha() or missing == "=" else ""
            yield put(at - 1, line[at - 1].span.text + joint + missing + gap)
    if line[last].text in ":=,.;":
        start, width = places[last]
        yield f"{text[:start].rstrip()} {text[start + width :].lstrip()}".strip()
    for guess in usual:
        yield from _by_habit(guess)


def _by_habit(text: str) -> Iterator[str]:
    for pattern, replacement in _HABITS:
        for found in re.finditer(pattern, text):
            if text.count('"', 0, found.start()) % 2 == 0:
                yield text[: found.start()] + found.expand(replacement) + text[found.end() :]


def _with_fix(problem: Problem, line: list[Token], guess: str, tokens: list[Token]) -> Problem:
    old, new = [token.text for token in line], [token.text for token in tokens]
    head, tail = _shared_ends(old, new)
    gone, added = line[head : len(old) - tail], " ".join(new[head : len(new) - tail])
    whole = line[0].span.through(line[-1].span)
    before, after = _shared_ends(whole.text, guess)
    start, end = whole.column + before, whole.end_column - after
    # The change is widened to whole tokens. With none of its own, it takes the one before.
    touched = [t.span for t in line if t.span.end_column > start and t.span.column < end]
    touched += [token.span for token in gone]
    touched = touched or [line[max(0, head - 1)].span]
    start = min(start, *(span.column for span in touched))
    end = max(end, *(span.end_column for span in touched))
    fix = guess[start - whole.column : len(guess) - (whole.end_column - end)]
    span, message = whole.source.at(whole.line, start, end - start), problem.message
    if not gone:
        message = f"`{added}` is missing " + (f"after `{old[head - 1]}`" if head else "here")
    elif not added:
        message = f"`{gone[0].span.through(gone[-1].span).text}` does not belong here"
    elif added == " ".join(token.text for token in reversed(gone)):
        message = "these two are the wrong way round"
    elif start != problem.column:
        message = f"`{span.text}` is not how a rule file says this"
    if added == "_".join(token.text for token in gone if token.text != "-") and len(gone) > 1:
        message = "a name is one word; join its parts with `_`"
    is_one_word = fix.isalpha() and len(old) == len(new) == head + tail + 1
    shown = fix if is_one_word or (len(guess) > _QUOTED_LINE and fix) else guess
    return replace(problem, message=message, span=span, help=f"did you mean `{shown}`?", fix=fix)


def _shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How much the two have in common at the start, and then at the end."""
    head = _shared_start(old, new)
    return head, _shared_start(old[head:][::-1], new[head:][::-1])


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    return len(list(takewhile(bool, map(eq, old, new))))
