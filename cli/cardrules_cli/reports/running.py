"""The options of a run, and the run itself, with its progress bar and its answer to Ctrl-C."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any, NamedTuple

import click

import cardrules
from cardrules.analysis.simulation.batches import Deal, Plan, WorkersFailed, shared_out
from cardrules.analysis.simulation.processes import Processes
from cardrules.analysis.simulation.seating import Table
from cardrules.analysis.simulation.wording import FEWEST_DEALS
from cardrules.base.pool import cores
from cardrules.base.problems import printable
from cardrules.ir.program import deck_option
from cardrules_cli.arguments import set_option
from cardrules_cli.players import read_players

USUAL_GAMES = 1_000
USUAL_PLAYER = "easy"
# With no --games, a run ends early after this much of the bots' work, so it is the same everywhere.
USUAL_WORK = 70_000_000
USUAL_MAX_MOVES = 100_000
MOST_JOBS = 1_024


@dataclass(frozen=True)
class Request:
    """The values of `run_options`."""

    games: int | None
    players: str | None
    seed: int
    settings: dict[str, str]
    max_moves: int
    jobs: int | None
    scheduler: str | None
    as_json: bool
    csv: str | None
    html: str | None

    def plan(self, games: Sequence[cardrules.Game]) -> Plan:
        if self.jobs and self.scheduler is not None:
            raise click.UsageError(
                "give --jobs or --scheduler, not both: a cluster has its own size"
            )
        counts = set.intersection(*(set(game.player_counts) for game in games))
        if not counts:
            raise click.UsageError("no one number of players can play all of these games")
        text = ",".join([USUAL_PLAYER] * min(counts)) if self.players is None else self.players
        is_alone = len(games) == 1
        turns_decks = is_alone and self.settings.keys().isdisjoint(
            map(deck_option, range(max(counts)))
        )
        tables = tuple(
            Table(game, _named(text, game), self.max_moves, is_alone, turns_decks=turns_decks)
            for game in games
        )
        return Plan(tables, self.seed, self.games or USUAL_GAMES)


def _named(text: str, game: cardrules.Game) -> tuple[tuple[str, str], ...]:
    # Somebody's own bot is imported here, and may print.
    with redirect_stdout(sys.stderr):
        players = tuple((name or kind, kind) for kind, name in read_players(text, game, False))
    if len(dict(players)) < len(set(players)):
        message = "two different kinds of player have the same name"
        raise click.BadParameter(message, param_hint="--players")
    return players


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    def count(name: str, help: str, most: int | None = None, **more: Any) -> Any:
        return click.option(name, type=click.IntRange(1, most), metavar="N", help=help, **more)

    options = [
        count(
            "--games", f"How many to play. By default {USUAL_GAMES:,}, or fewer if they are slow."
        ),
        click.option(
            "--players",
            metavar="LIST",
            help="One for each seat: random, easy, bot, hard or MODULE:CLASS, each with an optional"
            f" NAME= in front. By default {USUAL_PLAYER}, in the fewest seats.",
        ),
        click.option(
            "--seed", default=1, metavar="N", help="The same seed gives the same report. Default 1."
        ),
        set_option,
        count(
            "--max-moves",
            f"A game still going after this many is unfinished. Default {USUAL_MAX_MOVES:,}.",
            default=USUAL_MAX_MOVES,
        ),
        count("--jobs", "Games to play at once. By default, one for each core.", MOST_JOBS),
        click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster."),
        click.option("--json", "as_json", is_flag=True, help="Print the report as JSON."),
        click.option("--csv", metavar="FILE", help="Also write a row for each game."),
        click.option("--html", metavar="FILE", help="Also write the report as a web page."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


class Ending(NamedTuple):
    """Why a run stopped short, if it did: `budget`, `interrupted` or `workers_failed`."""

    stopped: str | None = None
    error: str = ""


class _CtrlC:
    """Stops the run once, and never while a deal is half counted or the workers half stopped."""

    def __init__(self) -> None:
        self.pressed = self.must_wait = False

    def __call__(self, *_: object) -> None:
        self.pressed = True
        if not self.must_wait:
            self.must_wait = True
            raise KeyboardInterrupt


def run(plan: Plan, request: Request, count: Callable[[Deal], object]) -> Ending:
    """Hands `count` the deals in order, so a run that is cut short is just a shorter run."""
    ctrl_c = _CtrlC()
    with ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, ctrl_c))
        # What somebody's bot prints must not land in the report.
        stack.enter_context(redirect_stdout(sys.stderr))
        try:
            deals = _deals(plan, request, stack)
            show = stack.enter_context(progress_bar())
            games = work = 0
            for number, deal in enumerate(deals, 1):
                ctrl_c.must_wait = True
                count(deal)
                games += len(deal[0])
                work += 0 if request.games else sum(game.work for each in deal for game in each)
                done = max(games / plan.games, min(work / USUAL_WORK, number / FEWEST_DEALS))
                show(done, f"{games:,} played; Ctrl-C reports on those")
                if done >= 1:
                    break
                ctrl_c.must_wait = False
                if ctrl_c.pressed:
                    raise KeyboardInterrupt
            return Ending("budget" if games < plan.games else None)
        except KeyboardInterrupt:
            return Ending("interrupted")
        except WorkersFailed as error:
            return Ending("workers_failed", printable(str(error)))
        finally:
            ctrl_c.must_wait = True


def _deals(plan: Plan, request: Request, stack: ExitStack) -> Iterator[Deal]:
    if request.scheduler is not None:
        from cardrules.analysis.simulation.cluster import Cluster

        return shared_out(plan, stack.enter_context(closing(Cluster(request.scheduler))))
    jobs = min(request.jobs or cores(), plan.deals)
    if jobs == 1:
        return map(plan.deal, range(plan.deals))
    return shared_out(plan, stack.enter_context(closing(Processes(jobs))))


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    if not sys.stderr.isatty():
        yield lambda done, words: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), "{task.description}"
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=1)
        yield lambda done, words: bar.update(task, completed=done, description=words)
