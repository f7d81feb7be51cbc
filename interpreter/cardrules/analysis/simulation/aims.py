"""Looks for signs that a game's `aim` misleads the bundled bots, on whom every figure rests.

An `aim` that counts a bid of 0 as already made gives a bot that always bids 0. One that points the
wrong way gives a bot that wins no more than `random`.
"""

from __future__ import annotations

from collections.abc import Iterator

from cardrules.analysis.simulation.measures import Measure, Sums
from cardrules.analysis.simulation.playing import WHETHER, WHICH_END
from cardrules.analysis.simulation.wording import FEWEST_DEALS, Finding, figure, interval, points
from cardrules.base.problems import counted
from cardrules.bots.kinds import WORK

# A search is noisy, so even a bot that is misled does something else now and then.
NEARLY_ALWAYS = 0.98
# A larger lead over `random` is left alone, even where the games are too few to be sure of it.
SMALL_LEAD = 0.1


def aim_findings(sums: Sums) -> Iterator[Finding]:
    advice = "see that `aim` rewards good play" if sums.table.has_aim else "give the game an `aim`"
    for text in _habits(sums):
        yield Finding("same_pick", f"{text} If people would not, {advice}.")
    for text in _weak_players(sums):
        yield Finding("no_better_than_random", f"{text} Unless luck decides this game, {advice}.")


def _habits(sums: Sums) -> Iterator[str]:
    found = set()
    for (player, action, name), values in sums.habits.items():
        [(value, times)] = values.most_common(1)
        enough = sums.habit_deals[player, action, name] >= FEWEST_DEALS
        if not enough or times < NEARLY_ALWAYS * values.total():
            continue
        if name == WHETHER:
            habit = value and f"chooses `{action}` when it can"
        elif name.endswith(WHICH_END):
            # "Always the least" would add nothing to "always 0".
            is_new = (player, action, name.removesuffix(WHICH_END)) not in found
            habit = is_new and value and f"picks the {value} that it can for `{action}`"
        else:
            habit = f"picks `{sums.table.written(action, name, value)}` for `{action}`"
        found.add((player, action, name))
        if habit:
            always = "always" if times == values.total() else "nearly always"
            often = f"{times:,} of the {values.total():,} times that it had a choice"
            yield f"`{player}` {always} {habit}: {often}."


def _weak_players(sums: Sums) -> Iterator[str]:
    if sums.most_choices < 2:
        return
    for player, kind in dict(sums.table.players).items():
        tally = sums[Measure("over_random", "player", player)]
        gain = tally.estimate()
        is_weak = not gain.above(0) and tally.total < SMALL_LEAD * tally.count
        if is_weak and kind in WORK and tally.deals >= FEWEST_DEALS:
            verdict = "does worse than" if gain.below(0) else "is not clearly better than"
            size = f"{figure(gain, points)} points ({interval(gain, points)})"
            games = counted(tally.count, "game")
            yield f"`{player}` {verdict} `random`: its win rate differs by {size} in {games}."
