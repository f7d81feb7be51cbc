"""What each deal adds to each measure, and the running sums for one table."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from cardrules.analysis.simulation.intervals import GAP, SHARE, Bounds, Part, Tally
from cardrules.analysis.simulation.playing import HELD, Pick, Played
from cardrules.analysis.simulation.seating import Table

MEANS = ("score", "length", "choices", "per_game")
GAPS = ("advantage", "over_random")


class Measure(NamedTuple):
    """Such as the `win_rate` of the `seat` 0, or the `length` of the `game`."""

    name: str
    of: str = "game"
    which: int | str | None = None

    @property
    def bounds(self) -> Bounds:
        return None if self.name in MEANS else GAP if self.name in GAPS else SHARE


def against(deck: str, other: str) -> Measure:
    return Measure("win_rate", "pairing", f"{deck} {other}")


class Parts(NamedTuple):
    """What one deal added to a table's sums. Cards are by action and id."""

    measures: dict[Measure, Part]
    picks: dict[Pick, Part]
    holder_won: dict[tuple[str, str], Part]
    games: int


def wins(table: Table, game: Played) -> list[bool]:
    """By seat. A game that every side wins is a draw, and a draw is nobody's win."""
    drawn = _is_draw(table, game)
    return [seat in game.winners and not drawn for seat in range(len(table.players))]


def _is_draw(table: Table, game: Played) -> bool:
    sides = len(set(table.sides))
    return sides > 1 and not game.failure and _winning_sides(table, game) in (0, sides)


def _winning_sides(table: Table, game: Played) -> int:
    return len({table.sides[seat] for seat in game.winners})


def _parts(table: Table, game: Played) -> Iterator[tuple[Measure, float, int]]:
    """An unfinished game counts wherever it can: it has no winner, score or length."""
    won, finished = wins(table, game), int(not game.failure)
    for seat, (name, _) in enumerate(table.seated(game.number)):
        rivals = table.rivals[seat]
        who: list[tuple[str, int | str]] = [("seat", seat), ("player", name)]
        if len(table.pairings) > 1:
            decks = table.pairing(game.number).decks
            who.append(("deck", decks[seat]))
            for rival in rivals:
                yield against(decks[seat], decks[rival]), won[seat], 1
        for of, which in who:
            yield Measure("win_rate", of, which), won[seat], 1
            yield Measure("score", of, which), game.scores[seat] if finished else 0, finished
            if rivals:
                theirs = sum(won[rival] for rival in rivals) / len(rivals)
                yield Measure("advantage", of, which), won[seat] - theirs, 1
    yield from _over_random(table, game, won)
    yield Measure("draws"), _is_draw(table, game), 1
    yield Measure("shared_wins"), any(won) and _winning_sides(table, game) > 1, 1
    yield Measure("unfinished"), 1 - finished, 1
    yield Measure("length"), game.moves * finished, finished
    yield Measure("choices"), sum(size * times for size, times in game.choices.items()), game.moves
    yield Measure("forced"), game.choices[1], game.moves
    for ending in table.endings:
        yield Measure("share", "ending", ending), game.outcome == ending, 1
    for action in table.actions:
        yield Measure("per_game", "action", action), game.used[action], 1
        yield Measure("taken", "action", action), game.used[action], game.offered[action]


def _over_random(
    table: Table, game: Played, won: list[bool]
) -> Iterator[tuple[Measure, float, int]]:
    """A player's win, less that of `random`: as a rival, or else in its seat of the same deal."""
    seated = table.seated(game.number)
    if game.control:
        seat, winners = game.control
        gain = _credit(table, game, seat) - _credit(table, replace(game, winners=winners), seat)
        yield Measure("over_random", "player", seated[seat][0]), gain, 1
    for seat, (name, kind) in enumerate(seated):
        theirs = [won[rival] for rival in table.rivals[seat] if seated[rival][1] == "random"]
        if theirs and kind != "random":
            yield Measure("over_random", "player", name), won[seat] - sum(theirs) / len(theirs), 1


def _credit(table: Table, game: Played, seat: int) -> float:
    """A win for all is shared out, or a bot that always draws would seem to gain nothing."""
    sides = len(set(table.sides))
    return 1 / sides if sides > 1 and _winning_sides(table, game) == sides else seat in game.winners


class Sums:
    """All that is kept of the games at one table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._tallies: dict[Measure, Tally] = {}
        # By action and card.
        self.picked: defaultdict[tuple[str, str], Tally] = defaultdict(lambda: Tally(SHARE))
        self.holder_won: defaultdict[tuple[str, str], Tally] = defaultdict(lambda: Tally(SHARE))
        self.worth: defaultdict[tuple[str, str], Tally] = defaultdict(Tally)
        self.picks: defaultdict[Pick, Tally] = defaultdict(lambda: Tally(SHARE))
        # By player, action and pick's name: each value's count, and the deals with any of them.
        self.habits: defaultdict[tuple[str, str, str], Counter[Any]] = defaultdict(Counter)
        self.habit_deals: Counter[tuple[str, str, str]] = Counter()
        self.lengths: Counter[int] = Counter()
        self.most_choices = 0
        self.engines: set[str] = set()
        # By reason and place: how many games, and the first of them.
        self.failures: Counter[tuple[str, str]] = Counter()
        self.first_failed: dict[tuple[str, str], Played] = {}

    def __getitem__(self, measure: Measure) -> Tally:
        if measure not in self._tallies:
            self._tallies[measure] = Tally(measure.bounds)
        return self._tallies[measure]

    @property
    def whole(self) -> Tally:
        """A tally that counts every game."""
        return self[Measure("unfinished")]

    def add(self, deal: list[Played]) -> Parts:
        parts: dict[Measure, Part] = {}
        for game in deal:
            for measure, total, count in _parts(self.table, game):
                so_far = parts.get(measure, (0, 0))
                parts[measure] = so_far[0] + total, so_far[1] + count
            self.most_choices = max([self.most_choices, *game.choices])
            self.engines.add(game.engine)
            for card, worth in game.worth.items():
                self.worth[card].add((worth, 1))
            if game.failure:
                self.failures[game.failure[:2]] += 1
                self.first_failed.setdefault(game.failure[:2], game)
            else:
                self.lengths[game.moves] += 1
        for measure, part in parts.items():
            self[measure].add(part)
        self._add_habits(deal)
        return Parts(parts, self._add_picks(deal), self._add_cards(deal), len(deal))

    def _add_picks(self, deal: list[Played]) -> dict[Pick, Part]:
        picked = sum((game.picked for game in deal), Counter[Pick]())
        pickable = sum((game.pickable for game in deal), Counter[Pick]())
        parts: dict[Pick, Part] = {pick: (picked[pick], times) for pick, times in pickable.items()}
        for pick, part in parts.items():
            self.picks[pick].add(part)
        return parts

    def _add_habits(self, deal: list[Played]) -> None:
        seen = set()
        for game in deal:
            for (player, (action, name, value)), times in game.habits.items():
                self.habits[player, action, name][value] += times
                seen.add((player, action, name))
        self.habit_deals.update(seen)

    def _add_cards(self, deal: list[Played]) -> dict[tuple[str, str], Part]:
        results = defaultdict(list)
        for game in deal:
            won = wins(self.table, game)
            for pick, seat in game.holders.items():
                results[pick].append(won[seat])
        for pick, won in results.items():
            self.picked[pick].add((len(won), len(deal)))
            self.holder_won[pick].add((sum(won), len(won)))
        return {pick: (sum(won), len(won)) for pick, won in results.items()}

    def pick_rate(self, action: str, card: str) -> Tally:
        return self.picked[action, card].among(self.whole)

    @property
    def card_actions(self) -> list[str]:
        """The actions that some card was picked with, or else `HELD` if some card was held."""
        seen = {action for (action, _), tally in self.picked.items() if tally.total}
        return [action for action in (*self.table.card_arguments, HELD) if action in seen]
