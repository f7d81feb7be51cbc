"""Runs `simulate` a little at a time, so that a page can show its progress and stop it."""

from __future__ import annotations

import time
from collections.abc import Iterator

from cardrules.analysis.simulation.batches import Plan
from cardrules.analysis.simulation.measures import Sums
from cardrules.analysis.simulation.seating import Table
from cardrules.analysis.simulation.summary import summary
from cardrules.api.match import Game
from cardrules.api.rulebook import Rulebook
from cardrules.table.hosting.requests import Json
from cardrules.wording.narration import Narrator
from cardrules.workshop import limits

# Other requests may have to wait for one slice.
SLICE_SECONDS = 0.4


class Balance:
    def __init__(self, rulebook: Rulebook, players: int) -> None:
        table = Table(Game(rulebook), (("easy", "easy"),) * players, limits.BALANCE_MOVES)
        self._plan, self._sums = Plan((table,), 1, limits.BALANCE_GAMES), Sums(table)
        self._deals = iter(range(self._plan.deals))

    def play_some(self, language: str) -> Json:
        """Plays on, and gives the report so far."""
        stop = time.monotonic() + SLICE_SECONDS
        for number in self._deals:
            self._sums.add(self._plan.deal(number)[0])
            if time.monotonic() > stop:
                break
        report, narrator = summary(self._sums, 1), Narrator(self._sums.table.code, language)
        return {
            "games": report["games"],
            "done": report["games"] / self._plan.games,
            "seats": [
                {"label": narrator.player(seat["seat"]), **seat["win_rate"]}
                for seat in report["seats"]
            ],
            "plainly": list(_in_plain_words(report, narrator)),
            "findings": [finding["text"] for finding in report["findings"]],
        }


def _in_plain_words(report: Json, narrator: Narrator) -> Iterator[str]:
    _, topics = narrator.gettext, {finding["topic"] for finding in report["findings"]}
    if "seat_advantage" in topics:
        best = max(report["seats"], key=lambda seat: seat["wins"])["seat"]
        yield _("It is not fair: {player} wins too often.").format(player=narrator.player(best))
    elif "seats_unclear" in topics:
        yield _("It looks fair: no seat is clearly ahead.")
    if report["length"]["median"] is not None:
        yield _("Moves in a usual game: {moves}.").format(moves=report["length"]["median"])
    if unfinished := report["unfinished"]["games"]:
        yield _("Games that did not finish: {games}.").format(games=unfinished)
