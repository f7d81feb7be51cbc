"""Makes one small slip at a time in the bundled rule files, and sees where the checker points.

python benchmarks/mutants.py [COUNT] [SEED] [--misses]
"""

from __future__ import annotations

import faulthandler
import random
import string
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cardrules import Game, Problem, RulesError
from cardrules.analysis.examples import Examples
from cardrules.analysis.review import review_in
from cardrules.api.rulebook import Rulebook
from cardrules.base import bundled
from cardrules.base.problems import Source
from cardrules.base.stores import DISK, Memory
from cardrules.loading.files import Files
from cardrules.syntax.tokens import Token, scan

MOVES = 20
HANG_SECONDS = 60


class Mutant(NamedTuple):
    path: Path
    kind: str
    line: int
    text: str


def dropped(line: str, tokens: list[Token], rng: random.Random) -> str:
    span = rng.choice(tokens).span
    before, after = line[: span.column - 1], line[span.end_column - 1 :]
    return before + (after if before.strip() else after.lstrip())


def swapped(line: str, tokens: list[Token], rng: random.Random) -> str:
    if len(tokens) < 2:
        return line
    at = rng.randrange(len(tokens) - 1)
    one, two = tokens[at].span, tokens[at + 1].span
    return f"{line[: one.column - 1]}{two.text} {one.text} {line[two.end_column - 1 :]}"


def misspelt(line: str, tokens: list[Token], rng: random.Random) -> str:
    words = [token.span for token in tokens if token.kind == "WORD"]
    if not words:
        return line
    word = rng.choice(words)
    at, letter = (
        rng.randrange(word.column - 1, word.end_column - 1),
        rng.choice(string.ascii_lowercase),
    )
    slips = [line[:at] + letter + line[at + 1 :], line[:at] + letter + line[at:]]
    if len(word.text) > 1:
        first = min(at, word.end_column - 3)
        slips += [line[:at] + line[at + 1 :]]
        slips += [line[:first] + line[first + 1] + line[first] + line[first + 2 :]]
    return rng.choice(slips)


def misindented(line: str, tokens: list[Token], rng: random.Random) -> str:
    indent = tokens[0].span.column - 1 + rng.choice([-4, -2, -1, 1, 2, 4])
    return " " * max(indent, 0) + line.lstrip()


SLIPS: dict[str, Callable[[str, list[Token], random.Random], str]] = {
    "drop": dropped,
    "swap": swapped,
    "misspell": misspelt,
    "indent": misindented,
}


def mutants(seed: int) -> Iterator[Mutant]:
    """Each kind of slip is as likely as another, and so is each file, and each line of its code."""
    rng = random.Random(seed)
    paths = [*bundled.games().values(), *bundled.libraries().values()]
    sources = {path: Source(path.name, path.read_text(encoding="utf-8")) for path in paths}
    while True:
        path, kind = rng.choice(paths), rng.choice(list(SLIPS))
        lines = list(sources[path].lines)
        while lines == sources[path].lines:
            number = rng.randrange(len(lines)) + 1
            if tokens := [each for each in scan(sources[path], number) if each.kind != "COMMENT"]:
                lines[number - 1] = SLIPS[kind](lines[number - 1], tokens, rng)
        yield Mutant(path.resolve(), kind, number, "\n".join(lines))


def judge(mutant: Mutant) -> tuple[str, Problem | None]:
    """`near` or `far` if reading refuses it. If not, it is run: `caught` or `accepted`."""
    files = Files(Memory({mutant.path: mutant.text}, DISK))
    program, problems = review_in(files, mutant.path, None, None, play=False)
    if program is None or any(problem.severity == "error" for problem in problems):
        first = problems[0]
        near = first.file == str(mutant.path) and first.line - mutant.line in (0, 1)
        return "near" if near else "far", first
    try:
        for problem in filter(None, map(Examples(program, files).run, program.examples)):
            return "caught", problem
        if not program.rules.is_library:
            match, rng = Game(Rulebook(program, files, {})).start(seed=1), random.Random(1)
            for _ in range(MOVES):
                if not match.over:
                    match.apply(rng.choice(match.legal_moves()))
    except RulesError as error:
        return "caught", error.problems[0]
    return "accepted", None


def main(count: int = 5000, seed: int = 1) -> None:
    tally: Counter[tuple[str, str]] = Counter()
    slowest = 0.0
    for mutant in islice(mutants(seed), count):
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        started, changed = time.process_time(), mutant.text.split("\n")[mutant.line - 1]
        try:
            verdict, problem = judge(mutant)
        except Exception as error:
            verdict, problem = "traceback", None
            print(f"{mutant.path.name}:{mutant.line}: {changed}\n    TRACEBACK {error!r}")
        slowest = max(slowest, time.process_time() - started)
        tally.update([(mutant.kind, verdict), ("all", verdict)])
        if verdict == "far" and "--misses" in sys.argv:
            print(f"{mutant.path.name}:{mutant.line}: {changed}\n    {problem}")
    for kind in [*SLIPS, "all"]:
        near, far = tally[kind, "near"], tally[kind, "far"]
        rest = ", ".join(f"{tally[kind, v]} {v}" for v in ("caught", "accepted", "traceback"))
        print(f"{kind:9}{near} of {near + far} near ({near / max(1, near + far):.1%}); {rest}")
    files = len(bundled.games()) + len(bundled.libraries())
    print(f"{files} files; the slowest mutant took {slowest:.2f} s")


if __name__ == "__main__":
    main(*(int(word) for word in sys.argv[1:] if word != "--misses"))
