"""One table's report, as the plain data that `--json` prints and the charts are drawn from."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from itertools import accumulate
from typing import Any

from cardrules.analysis.simulation.findings import findings
from cardrules.analysis.simulation.intervals import Estimate, Tally
from cardrules.analysis.simulation.measures import Measure, Sums, against
from cardrules.analysis.simulation.playing import Pick
from cardrules.analysis.simulation.seating import Table

Json = dict[str, Any]
HISTOGRAM_BARS = 12


def as_json(estimate: Estimate) -> Json:
    """Rounded, since the last digits of a float can differ between computers."""
    ends = estimate._asdict().items()
    return {name: None if end is None else round(end, 6) + 0.0 for name, end in ends}


def summary(sums: Sums, seed: int) -> Json:
    table = sums.table
    decks = table.code.program.deck_lists if len(table.pairings) > 1 else ()

    def measured(of: str, which: int | str | None, *names: str) -> Json:
        figures = {name: as_json(sums[Measure(name, of, which)].estimate()) for name in names}
        # Student's interval for a rare move can dip below none at all.
        if (uses := figures.get("per_game")) and uses["low"] is not None:
            uses["low"] = max(uses["low"], 0.0)
        return figures

    def standing(of: str, which: int | str) -> Json:
        won = sums[Measure("win_rate", of, which)].total
        return {"wins": won, **measured(of, which, "win_rate", "advantage", "score")}

    def counted(measure: Measure) -> Json:
        return {"games": sums[measure].total, "share": as_json(sums[measure].estimate())}

    return {
        "game": table.title,
        "deck": {"name": table.deck_name, "cards": len(table.game.cards)},
        "options": table.game.options,
        "seed": seed,
        "engine": "mixed" if len(sums.engines) > 1 else min(sums.engines, default=None),
        "games": sums.whole.count,
        "deals": sums.whole.deals,
        "seats": [
            {"seat": seat, "team": team, **standing("seat", seat)}
            for seat, team in enumerate(table.sides)
        ],
        "players": [
            {
                "name": name,
                "kind": kind,
                "seats": seats,
                **standing("player", name),
                **measured("player", name, "over_random"),
            }
            for (name, kind), seats in Counter(table.players).items()
        ],
        "decks": [
            {
                "name": deck,
                **standing("deck", deck),
                "against": {
                    x: as_json(sums[against(deck, x)].estimate()) for x in decks if x != deck
                },
            }
            for deck in decks
        ],
        "draws": counted(Measure("draws")),
        "shared_wins": counted(Measure("shared_wins")),
        "unfinished": counted(Measure("unfinished")) | {"causes": _causes(sums)},
        "length": {"mean": as_json(sums[Measure("length")].estimate()), **spread(sums.lengths)},
        "choices": {
            "mean": as_json(sums[Measure("choices")].estimate()),
            "most": sums.most_choices,
            **measured("game", None, "forced"),
        },
        "endings": [
            {"name": name, **counted(Measure("share", "ending", name))} for name in table.endings
        ],
        "actions": [
            {
                "name": name,
                "used": sums[Measure("taken", "action", name)].total,
                "offered": sums[Measure("taken", "action", name)].count,
                **measured("action", name, "per_game", "taken"),
            }
            for name in table.actions
        ],
        "picks": [
            {
                **pick_json(table, pick),
                "used": sums.picks[pick].total,
                "offered": sums.picks[pick].count,
                "taken": as_json(sums.picks[pick].estimate()),
            }
            for pick in picks_in_order(sums)
        ],
        "cards": _cards(sums),
        "findings": [finding.as_json() for finding in findings(sums)],
    }


def picks_in_order(sums: Sums) -> list[Pick]:
    """By action and then by name, as declared. Numbers rise, and words go by how often picked."""
    plain_picks = sums.table.plain_picks.items()
    declared = [(action, pick.name) for action, picks in plain_picks for pick in picks]

    def place(pick: Pick) -> tuple[int, float]:
        is_word = isinstance(pick.value, str)
        return declared.index(pick[:2]), -sums.picks[pick].total if is_word else pick.value

    return sorted(sums.picks, key=place)


def pick_json(table: Table, pick: Pick) -> Json:
    return pick._asdict() | {"text": table.written(*pick)}


def _causes(sums: Sums) -> list[Json]:
    return [
        {
            "reason": first.failure.reason,
            "games": sums.failures[cause],
            "message": first.failure.message,
            "first_game": first.number + 1,
            "seed": first.seed,
        }
        for cause, first in sums.first_failed.items()
        if first.failure
    ]


def spread(lengths: Counter[int]) -> Json:
    if not lengths:
        return {"shortest": None, "median": None, "longest": None, "histogram": []}
    ordered = sorted(lengths)
    running = list(accumulate(lengths[length] for length in ordered))
    shortest, longest = ordered[0], ordered[-1]
    widths = (step * 10**power for power in range(16) for step in (1, 2, 5))
    width = next(each for each in widths if longest // each - shortest // each < HISTOGRAM_BARS)
    bars: Counter[int] = Counter()
    for length, games in lengths.items():
        bars[length // width] += games
    return {
        "shortest": shortest,
        "median": ordered[bisect_left(running, running[-1] / 2)],
        "longest": longest,
        "histogram": [
            {"from": bar * width, "to": (bar + 1) * width - 1, "games": bars[bar]}
            for bar in range(shortest // width, longest // width + 1)
        ],
    }


def _cards(sums: Sums) -> list[Json]:
    return [
        {
            "id": id,
            "name": name,
            "action": action or None,
            "games": sums.picked[action, id].total,
            "pick_rate": as_json(sums.pick_rate(action, id).estimate()),
            "win_rate": as_json(sums.holder_won[action, id].estimate()),
            "worth": as_json(sums.worth.get((action, id), Tally()).estimate()),
        }
        for action in sums.card_actions
        for id, name in sums.table.cards.items()
    ]
