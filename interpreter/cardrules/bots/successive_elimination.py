"""Races some lines of play against each other, on the same samples with the same luck.

A line that is clearly behind drops out, so the work goes to the close calls. The policy's own
prior for a line counts as a few samples, so it decides where the playouts are few, or cannot tell
the lines apart.
"""

from __future__ import annotations

from contextlib import suppress
from math import ceil, fsum, sqrt
from operator import mul, sub
from typing import NamedTuple

from cardrules.base.problems import RulesError
from cardrules.bots.lines import Line
from cardrules.bots.native_playouts import play_out
from cardrules.bots.playouts import Batch, Outcome, Plan, has_bets
from cardrules.bots.sampling import Sampler
from cardrules.runtime.moves import Move

MOST_SAMPLES = 2_000
# The work is spent in about this many batches, of at least so much. A batch has at most this many
# times the samples of all those before it.
BATCHES, LEAST_BATCH, GROWTH = 8, 12_000, 3
# How many standard errors behind the leader a move must be to drop out, and on how many samples.
DROP_Z, FEWEST_SAMPLES = 2.8, 8
# Moves with equal results on this many samples are tied.
TIED_AFTER = 24
# One unit of log prior counts as this many samples that the move wins by the usual gap. No more
# than so many units count.
PRIOR_SAMPLES, MOST_PRIOR = 1.5, 4
# Standard errors taken off each line, or the wildest gamble would too often lead by luck.
CAUTION = 0.7
# What a bet gains rests on how the others answer it, which no number of samples can tell. So where
# there is betting, a line loses this share of its standard deviation for each unit that its log
# prior is below the best.
BET_RISK_PENALTY = 0.1


class MoveEstimate(NamedTuple):
    """`advice.Advice` says what each field means."""

    move: Move
    estimate: float | None = None
    margin: float | None = None
    playouts: int = 0
    chance: float | None = None


class Race:
    def __init__(self, priors: dict[Line, float], sampler: Sampler, plan: Plan) -> None:
        self.priors, self.sampler, self.plan = priors, sampler, plan
        self.outcomes: dict[Line, list[Outcome]] = {line: [] for line in priors}
        # The best first. Those after the first `running` have dropped out.
        self.order, self.running = list(priors), len(priors)
        self._spent = self._playouts = self._samples = 0
        self._has_bets = has_bets(sampler.belief.code)
        self._bet_penalties = {
            line: -BET_RISK_PENALTY * self._has_bets * each for line, each in priors.items()
        }

    def run(self, work: int) -> Race:
        while self._spent < work and self._samples < MOST_SAMPLES:
            left, samples = work - self._spent, self._samples
            allowance = min(max(work // BATCHES, LEAST_BATCH), left)
            rows_wanted = round(allowance * self._playouts / (self._spent * self.running or 1))
            if samples and not rows_wanted and allowance == left:
                break
            rows = max(1, min(rows_wanted, GROWTH * samples + FEWEST_SAMPLES))
            # The first row must be whole if it can be, and its lines are in order of prior.
            self._play(rows, left + (work // 4 if samples else work))
            room = max(2, ceil(len(self.order) ** min(1.0, 1.2 - 1.3 * self._spent / work)))
            if self._samples and not self._sort_and_cut(room):
                break
            if self._samples > 1 and work - self._spent < work // (2 * BATCHES):
                break
        if self._samples >= TIED_AFTER and self.plan.trace == 1:
            self._draw_lots()
        return self

    def _draw_lots(self) -> None:
        """Among the lines that are level with the first, or those of them that have a tip.

        Otherwise a quirk of the learned weights would pick the same one in every game, and a
        balance report would take that for a finding.
        """
        first = self.outcomes[self.order[0]]
        level = [line for line in self.order[: self.running] if self.outcomes[line] == first]
        if len(level) > 1 and (sample := self.sampler.any_sample()):
            with suppress(RulesError):
                tipped = [line for line in level if sample.tips(line[0])]
                level = tipped or level
        drawn = level[self.sampler.draw_lot(len(level))]
        self.order.sort(key=lambda line: line != drawn)

    def _play(self, count: int, most_work: int) -> None:
        lines, (seeds, ready) = self.order[: self.running], self.sampler.draw(count)
        rows, cost = play_out(Batch(self.sampler.belief, seeds, lines, self.plan, most_work, ready))
        self._spent += cost + 1 + self.sampler.take_work()
        for row in filter(None, rows):
            self._playouts += len(row)
            if len(row) == len(lines) or not self._samples:
                self._samples, self.running = self._samples + 1, len(row)
                for line, outcome in zip(lines, row, strict=False):
                    self.outcomes[line].append(outcome)

    def _sort_and_cut(self, room: int) -> bool:
        """Whether the race is still worth running."""
        lines, samples = self.order[: self.running], self._samples
        aims = [aim for line in lines for aim, _ in self.outcomes[line]]
        # Winning the game is worth as much as the whole spread of the aim, whatever its scale is.
        prize = max(aims) - min(aims) or 1
        worths = {line: _worths(self.outcomes[line], prize) for line in lines}
        # Unlike `sum`, `fsum` rounds alike on every Python.
        totals = {line: fsum(worths[line]) for line in lines}
        first = worths[max(lines, key=totals.__getitem__)]
        spreads = {line: _spread(list(map(sub, first, worths[line]))) for line in lines}
        usual = fsum(spreads.values()) / max(1, len(lines) - 1)
        if samples == 1:
            usual = (max(totals.values()) - min(totals.values())) / 2
        line_priors = {
            line: totals[line]
            + PRIOR_SAMPLES * usual * max(self.priors[line], -MOST_PRIOR)
            - _spread(worths[line])
            * (CAUTION * sqrt(samples) + self._bet_penalties[line] * samples)
            for line in lines
        }
        lines.sort(key=lambda line: (-line_priors[line], -self.priors[line]))
        lead, noise = totals[lines[0]], DROP_Z * sqrt(samples)
        close = [
            line
            for line in lines
            if samples < FEWEST_SAMPLES
            or lead - totals[line] <= noise * max(spreads[line], usual / 2)
        ][:room]
        if self._has_bets:
            # A bluff can win many times running, so the policy's own choice must stay in.
            close += {max(lines, key=self.priors.__getitem__)}.difference(close)
        self.order[: self.running] = close + [line for line in lines if line not in close]
        self.running = len(close)
        return len(close) > 1 and (samples < TIED_AFTER or any(map(spreads.get, close)))

    def results(self, before: float | None) -> dict[Line, MoveEstimate]:
        """The best first. They have estimates if the aim `before` is given."""
        if before is None:
            return {line: MoveEstimate(line[0]) for line in self.order}
        return {line: self._verdict(line, before) for line in self.order}

    def _verdict(self, line: Line, before: float) -> MoveEstimate:
        """A line that dropped out is judged by its gap to the first, unless that is the noisier."""
        move = line[0]
        best, own = ([aim for aim, _ in self.outcomes[each]] for each in (self.order[0], line))
        if not own:
            return MoveEstimate(move)
        gaps = list(map(sub, best, own))
        margin = 1.96 * _spread(gaps) / sqrt(len(gaps)) if len(gaps) >= FEWEST_SAMPLES else None
        aim = fsum(best) / len(best) - fsum(gaps) / len(gaps)
        if _spread(own) <= _spread(gaps):
            aim = fsum(own) / len(own)
        return MoveEstimate(move, aim - before, margin, len(own))


def _worths(outcomes: list[Outcome], prize: float) -> list[float]:
    """The prize shrinks for a line that seldom ends the game.

    Otherwise a gamble that can win the game, but only nearly lose it, would always look good.
    """
    aims, wins = zip(*outcomes, strict=True)
    prize *= (1 - wins.count(0) / len(wins)) ** 2
    return [aim + prize * won for aim, won in outcomes] if prize else list(aims)


def _spread(gaps: list[float]) -> float:
    """The standard deviation."""
    if len(gaps) == 1:
        return 0.0
    squares = fsum(map(mul, gaps, gaps)) - fsum(gaps) ** 2 / len(gaps)
    return sqrt(max(squares, 0) / (len(gaps) - 1))
