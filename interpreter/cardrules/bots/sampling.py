"""Chooses the samples for a search, so that they fit what the other players have chosen.

If the next seat bid 6, a sample that gives it six low clubs is possible but not likely. So a pool
of deals is drawn. In each, the bidder's hand is put back as it was, and the policy says how likely
the bid was with it. The search then draws from the pool by those weights.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from math import fsum, sqrt
from random import Random

from cardrules.api.match import Knowledge
from cardrules.base.problems import RulesError
from cardrules.bots.face_down import as_claimed, played_again, unseen_moves
from cardrules.bots.habits import by_record, outcome_of, past_answers
from cardrules.bots.native_playouts import weigh_deals
from cardrules.bots.playouts import FUEL_PER_WORK, LUCK_BITS, Plan, PolicyPlayer
from cardrules.bots.weighing import Evidence, Weighing
from cardrules.engine.state import State
from cardrules.knowledge import events
from cardrules.knowledge.belief import resume
from cardrules.runtime.layout import ALL
from cardrules.runtime.moves import Move

# A pool of fewer deals than this would lose more by being small than it gained by its weights.
SMALLEST_POOL, LARGEST_POOL = 24, 2_000
MOST_CHOICES, RECORD_POOL = 8, 64
ATTEMPTS = 20
SAMPLE_WORK, REPLAYED_MOVE_WORK = 300, 100


class Sampler:
    def __init__(self, known: Knowledge, plan: Plan, luck: Random) -> None:
        self.belief, self._known, self._luck = known.belief, known, luck
        self._player = PolicyPlayer(plan)
        # A plain deal will do for a bot, unless the seat cannot tell where play has got to.
        self._is_replayed = (self.belief.entry or self.belief.now).outline is not None
        self._pool = range(0)
        self._weights: list[float] = []
        # Samples that are drawn from in place of dealing, if there are any.
        self._ready: list[State] = []
        self._ready_weights: list[float] = []

    def _number(self, bits: int) -> int:
        # Only `random()` is promised to give the same numbers on every Python.
        return int(self._luck.random() * 2**bits)

    def draw_lot(self, count: int) -> int:
        """One of so many places, at random."""
        return self._number(32) * count >> 32

    def take_work(self) -> int:
        """The work done since this was last asked."""
        work, self._player.spent = self._player.spent // FUEL_PER_WORK, 0
        return work

    def any_sample(self) -> State | None:
        for _ in range(ATTEMPTS):
            try:
                (seed,), ready = self.draw(1)
                sample = ready[0] if ready else self._player.deal(self.belief, seed)
                sample.moves()
                return sample
            except RulesError:
                continue
        return None

    def usual_aim(self) -> float:
        """The seat's aim as things stand, which may rest on hidden cards."""
        aims = []
        # It draws on none of the search's luck, so that advice is what a bot would do.
        for seed in range(ATTEMPTS):
            with suppress(RulesError):
                aims.append(
                    PolicyPlayer(self._player.plan).aim(self.belief.sample(seed), self.belief.seat)
                )
        return fsum(aims) / max(len(aims), 1)

    def draw(self, count: int) -> tuple[list[int], list[State]]:
        """Seeds for a batch, and the samples too if they cannot be dealt from a seed."""
        if self._is_replayed:
            seeds, replay = [self._number(48) for _ in range(count)], self.belief.replay
            before = replay.moves_made if replay else 0
            samples = list(map(self.belief.sample, seeds))
            moves = replay.moves_made - before if replay else 0
            self._player.spent += (count * SAMPLE_WORK + moves * REPLAYED_MOVE_WORK) * FUEL_PER_WORK
            return seeds, samples
        if self._ready:
            samples = self._luck.choices(self._ready, self._ready_weights, k=count)
            return [self._number(48) for _ in range(count)], samples
        if not self._pool:
            return [self._number(48) for _ in range(count)], []
        deals = self._luck.choices(self._pool, cum_weights=self._weights, k=count)
        return [deal + self._number(LUCK_BITS) for deal in deals], []

    def weigh(self, work: int) -> None:
        """Fills the pool, if there is anything to go by and this work is enough."""
        clues = list(self._clues())[-MOST_CHOICES:]
        if not clues or work < SMALLEST_POOL * 50 * len(clues):
            return
        first_seed = self._number(31) << LUCK_BITS
        given = Weighing(self.belief, clues, first_seed, LARGEST_POOL, work * FUEL_PER_WORK)
        weights = weigh_deals(given, self._player)
        if len(weights) - weights.count(0) >= SMALLEST_POOL:
            self._pool = range(first_seed, given.seed(len(weights)), 1 << LUCK_BITS)
            self._weights = list(accumulate(_tempered(weights)))

    def _keep(self, samples: list[State], weights: list[float]) -> None:
        self._ready, self._ready_weights = samples, weights

    def replay_face_down(self, work: int) -> bool:
        """From now on, the samples have what the others would have played face down, if any."""
        if self._is_replayed or self.belief.entry or not (found := unseen_moves(self._known)):
            return False
        (before, heard), now, player = found, self.belief.now, self._player
        pool, weights, most_fuel = [], [], player.spent + work * FUEL_PER_WORK
        # Half of all players are taken to be honest when they can.
        kinds = as_claimed(self.belief, heard), set[int]()
        while player.spent < most_fuel:
            with suppress(RulesError):
                sample = player.deal(before, self._number(48))
                weight = played_again(sample, heard, kinds[self.draw_lot(2)], player, self._luck)
                if weight and (sample.step, sample.to_move) == (now.step, now.to_move):
                    pool.append(sample)
                    weights.append(weight)
        if len(pool) >= SMALLEST_POOL:
            self._keep(pool, weights)
        return bool(self._ready)

    def allow_for_record(self, move: Move) -> None:
        """From now on, a challenge turns out more as it has before against the same player."""
        if self._is_replayed:
            return
        record = past_answers(self._known, move)
        if not (record or self._ready):
            return
        with suppress(RulesError):
            if not self._ready:
                # Some deals are plain, since the weights may rule out what the record shows.
                pool = [self._player.deal(self.belief, self._number(48)) for _ in range(ATTEMPTS)]
                if len({outcome_of(each, move, self._player)[0] for each in pool}) < 2:
                    return
                pool += [self._player.deal(self.belief, x) for x in self.draw(RECORD_POOL)[0]]
                self._keep(pool, [1.0] * len(pool))
            outcomes = [outcome_of(each, move, self._player) for each in self._ready]
            self._keep(self._ready, by_record(outcomes, self._ready_weights, record))

    def _clues(self) -> Iterator[Evidence]:
        code, known = self.belief.code, self._known
        if self._is_replayed:
            return
        mine = code.sight(self.belief.seat)
        for position, move, logged in self.belief.earlier:
            chooser = position.to_move or 0
            evaluator = self._player.plan.policies[chooser].get(position.step)
            # A greedy choice rested on the whole table as it was then, which cannot be rebuilt.
            if move is None or evaluator is None or evaluator.is_greedy:
                continue
            seen = code.sight(chooser)
            hidden = [zone for zone, ours in enumerate(mine) if seen[zone] > ours]
            since = known.log.since(logged)
            changes = _changes(hidden, since)
            tracks = [x for x in position.unknown if code.sight_of(code.tracks[x], chooser)]
            if changes is None or any(
                isinstance(x, events.Noted) and x.track in tracks for x in since
            ):
                continue
            # Where only the top is seen, the card that the choice rested on may have gone.
            is_gone = any(left and seen[zone] != ALL for zone, (left, _) in changes.items())
            if (changes or tracks) and not is_gone:
                # What neither of us could see plays no part, so any card will do for it.
                zones = [[max(card, 0) for card in zone] for zone in position.places]
                yield Evidence(resume(position, zones, 0), evaluator, move, changes, tracks)


def _tempered(weights: list[float]) -> list[float]:
    """Evened out until the effective number of deals is large enough."""
    while fsum(weights) ** 2 < SMALLEST_POOL / 2 * fsum(each * each for each in weights):
        weights = list(map(sqrt, weights))
    return weights


def _changes(
    zones: list[int], since: list[events.Event]
) -> dict[int, tuple[list[int], set[int]]] | None:
    """The cards that have left each zone and those that have come. None if any did so unseen."""
    changes: dict[int, tuple[list[int], set[int]]] = {zone: ([], set()) for zone in zones}
    for event in since:
        if isinstance(event, events.Shuffled) and event.zone in changes:
            return None
        if not isinstance(event, events.CardsWent):
            continue
        cards = [card for card in event.cards if card is not None]
        for zone in changes.keys() & {event.target, *event.sources}:
            left, come = changes[zone]
            if len(cards) < len(event.cards) or len(event.sources) > 1:
                return None
            if zone == event.target:
                come.update(cards)
            else:
                left += [card for card in cards if card not in come]
    return changes
