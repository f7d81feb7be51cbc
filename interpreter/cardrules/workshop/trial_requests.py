"""Requests that try a game: at a table beside its rules, or many times over by bots."""

from __future__ import annotations

import os
from functools import lru_cache

from cardrules.analysis.examples import Examples
from cardrules.api.match import rulebook_of, state_of
from cardrules.base.languages import catalogue, translatable
from cardrules.base.problems import Span
from cardrules.check.game import check
from cardrules.table.hosting.requests import MALFORMED, NO_TABLE, Device, Json, Refusal, field
from cardrules.workshop import rule_text
from cardrules.workshop.balance import Balance
from cardrules.workshop.bench import BROKEN, Bench
from cardrules.workshop.trial import Trial

_LOTS = translatable("An example cannot draw the same lots. Go back to deal 1, and try it there.")


def _players(counts: list[int], request: Json) -> int:
    wanted = field(request, "players", int, 0)
    return wanted if wanted in counts else counts[0]


def answer_deal(bench: Bench, request: Json, device: Device) -> Json:
    """Opens a trial table, at which the `moves` have been made as far as they are legal."""
    rulebook, moves = bench.rulebook(bench.game(request)), field(request, "moves", list, [])
    if not all(isinstance(move, str) for move in moves):
        raise Refusal(MALFORMED)
    players = _players(rulebook.player_counts, request)
    others = "easy" if field(request, "bots", bool, False) else "here"
    seats = [{"kind": "here"}, *[{"kind": others}] * (players - 1)]
    host = bench.lobby.open_trial(device, rulebook, seats, field(request, "seed", int), moves)
    return {"table": host.table.record.id, "players": players, "counts": rulebook.player_counts}


def _trial(bench: Bench, request: Json) -> tuple[Trial, str]:
    """The game at a trial table, and the last move that was refused there."""
    host = bench.lobby.find(field(request, "table", str))
    if not host.table.is_trial:
        raise Refusal(NO_TABLE, 404)
    match = host.table.session.match
    state = state_of(match)
    trial = Trial(rulebook_of(match), match.players, state.origin.seed, state.move_texts())
    return trial, host.last_refused


def answer_inspect(bench: Bench, request: Json, device: Device) -> Json:
    """The moves so far and who made them, the lines that ran last, and those that refuse a move."""
    (trial, refused), own = _trial(bench, request), bench.folder.path(bench.game(request))

    def line(span: Span) -> Json:
        path = trial.rulebook.files.paths.get(span.source)
        text = "\n".join(each.strip() for each in span.source.lines[span.line - 1 : span.end_line])
        file = os.path.basename(span.source.name)
        return {"file": file, "line": span.line, "text": text, "own": path == own}

    return {
        "moves": trial.state.move_texts(),
        "movers": trial.movers,
        "ran": list(map(line, trial.lines_run())),
        "refused": [
            line(span) | {"reason": reason, "moves": moves}
            for span, reason, moves in trial.refusals(device.language, refused)
        ],
    }


def answer_example(bench: Bench, request: Json, device: Device) -> Json:
    """The file's text, with the trial's deal and moves as an example that passes."""
    name, (trial, refused) = bench.game(request), _trial(bench, request)
    text, title = (
        bench.text(name),
        catalogue(device.language).gettext("tried at the table {number}"),
    )
    titles = (title.format(number=number) for number in range(1, len(text)))
    title = next(each for each in titles if rule_text.quoted(each) not in text)
    changed = rule_text.appended(text, trial.example(title, refused))
    files = bench.files_with(name, changed)
    program, problems = check(files.given(bench.folder.path(name), "game"), files, examples=True)
    if program is None or any(problem.severity == "error" for problem in problems):
        raise Refusal(BROKEN)
    if Examples(program, files).run(program.examples[-1]):
        raise Refusal(_LOTS)
    return {"text": changed, "line": text.rstrip().count("\n") + 3}


def answer_balance(bench: Bench, request: Json, device: Device) -> Json:
    """Plays on for a moment. The page asks again for as long as it wants more."""
    name = bench.game(request)
    version = bench.gallery.version(bench.key(name), None)
    run = _run(bench, name, version, field(request, "players", int, 0))
    return run.play_some(device.language)


@lru_cache(2)
def _run(bench: Bench, name: str, _version: str | None, players: int) -> Balance:
    rulebook = bench.rulebook(name)
    return Balance(rulebook, _players(rulebook.player_counts, {"players": players}))
