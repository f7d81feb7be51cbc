"""Ranks the moves on offer, from what one seat knows.

A game that has been solved is looked up. Otherwise the moves that lead somewhere new are raced, on
samples that are weighed by what the other players have chosen.
"""

from __future__ import annotations

from contextlib import suppress
from random import Random

from cardrules.api.match import Knowledge
from cardrules.base.problems import RulesError
from cardrules.bots.evaluator import UNIT
from cardrules.bots.habits import habits
from cardrules.bots.lines import Line, lines_to_try, puzzle_moves, without_copies
from cardrules.bots.playouts import Plan, PolicyPlayer, has_bets
from cardrules.bots.repetition import onward
from cardrules.bots.sampling import Sampler
from cardrules.bots.successive_elimination import MoveEstimate, Race
from cardrules.bots.survey import dealt_again
from cardrules.bots.training import Trained
from cardrules.bots.wide_picks import RACES, WIDEST, picks_several, shortlist, unlisted_moves
from cardrules.engine.state import State
from cardrules.runtime.moves import LegalMoves, Move

# The special parts. `benchmarks/opponents.py --without` takes some out, to see what they are worth.
PARTS = {"solving", "habits", "face down", "weighing", "record", "repetition", "heats", "lines"}
PARTS |= {"short playouts", "ending", "mixing", "puzzles"}
# `easy` keeps this close to its priors: see `Plan.calm`.
GLANCE_CALM = 3
# A line is tried only if it can have this many playouts.
LEAST_PLAYOUTS = 6
# A line that can have fewer whole playouts than this leans on the value, or on the aim alone.
ENOUGH_PLAYOUTS, ENOUGH_BY_AIM = 20, 1_000
# Moves that were made face down are made again in Python, so this limits the work spent on it.
REPLAY_WORK = 50_000
# About the fewest moves in a playout that is cut short.
SHORTEST = 6


def rank(
    known: Knowledge,
    legal: LegalMoves,
    trained: Trained,
    work: int,
    luck: Random,
    estimates: bool,
) -> list[MoveEstimate]:
    """Every legal move, with the one to make first. Without `estimates`, the moves are bare."""
    equilibrium = trained.equilibrium if "solving" in PARTS else None
    if equilibrium and (mix := equilibrium.mix(known, legal)):
        return _mixed(legal, mix, luck)
    if "habits" in PARTS:
        trained = trained._replace(plan=trained.plan._replace(habits=habits(known, trained.made)))
    if known.belief.entry:
        # What the others choose in secret is a guess, so it should not be too sure a one.
        trained = trained._replace(plan=trained.plan._replace(calm=0))
    sampler, work = Sampler(known, trained.plan, luck), int(work * trained.effort)
    if (sample := sampler.any_sample()) is None:
        return list(map(MoveEstimate, sorted(legal, key=lambda _: luck.random())))
    if is_partial := legal.is_partial:
        legal = LegalMoves(dict.fromkeys([*legal, *unlisted_moves(sample, luck)]))
        legal.sort(key=lambda move: move.action)
    moves = sorted(legal, key=lambda _: luck.random())
    copies = without_copies(legal, sample)
    priors = _priors(trained.plan, sample, list(copies))
    moves = sorted((move for move in moves if move in copies), key=lambda move: -priors[move])
    tried = onward(moves, sample, known.log) if "repetition" in PARTS else moves
    if "mixing" in PARTS and sample.code.decisions[sample.step].actions in trained.bluffs:
        # A search would find the one best answer to its model of the others, and be read at once.
        tried = [favourite(trained.plan, sample, tried, luck, calm=0)]
    if sample.code.players == 1 and len(tried) > 1 and "puzzles" in PARTS:
        with suppress(RulesError):
            tried = puzzle_moves(tried, sample, known.belief, trained.plan, work)
    if len(tried) > 1:
        _read_the_others(sampler, tried, work)
    # It is better to try the likeliest moves well than all of them once.
    shortest = min(trained.move_work * SHORTEST, trained.playout_work + 1) * LEAST_PLAYOUTS
    tried = tried[: max(2, int(work / shortest))]
    ways, heat = list(filter(picks_several, tried)), work // (RACES + 2)
    playouts = int(work / (trained.playout_work / 2 + 1))
    if is_partial and min(len(ways), playouts / (RACES + 2)) > WIDEST and "heats" in PARTS:
        work -= RACES * heat
        tried = _after_heats(tried, priors, sample, sampler, trained, heat, luck)
        copies |= {move: [move] for move in tried if move not in copies}
    room = int(work / shortest / LEAST_PLAYOUTS)
    lines = lines_to_try(tried, sample, room * ("lines" in PARTS), bool(known.belief.entry))
    work -= min(sampler.take_work(), work // 2)
    line_priors = {line: priors[line[0]] for line in lines}
    plan = _plan_for(trained, sample, work // len(lines))
    before = sampler.usual_aim() if estimates else None
    may_end = plan.trace < 1 and "ending" in PARTS
    enders = [line for line in lines if may_end and _ends_play(sample, line[0], plan)]
    if len(lines) == 1 and not estimates:
        ranked = {line: MoveEstimate(line[0]) for line in lines}
    elif 0 < len(enders) < len(lines):
        ranked = _end_or_go_on(line_priors, enders, sampler, plan, trained.plan, work, before)
    else:
        ranked = Race(line_priors, sampler, plan).run(work).results(before)
    results: dict[Move, MoveEstimate] = {}
    for line, result in ranked.items():
        for move in lines[line]:
            results.setdefault(move, MoveEstimate(move, *result[1:]))
    found = [*results.values(), *(MoveEstimate(move) for move in moves if move not in results)]
    each: dict[Move, MoveEstimate] = {}
    for result in found:
        for move in copies[result.move]:
            each.setdefault(move, MoveEstimate(move, *result[1:]))
    return list(each.values())


def at_a_glance(known: Knowledge, legal: LegalMoves, trained: Trained, luck: Random) -> Move:
    """A move by the priors alone, with no playouts."""
    if trained.equilibrium and (mix := trained.equilibrium.mix(known, legal)):
        return _mixed(legal, mix, luck)[0].move
    if (sample := Sampler(known, trained.plan, luck).any_sample()) is None:
        return luck.choices(legal)[0]
    return favourite(trained.plan, sample, onward(legal, sample, known.log), luck)


def favourite(
    plan: Plan, state: State, legal: list[Move], luck: Random, calm: int = GLANCE_CALM
) -> Move:
    """It goes only by what the mover can see just now, so `state` may be the true table."""
    player = PolicyPlayer(plan._replace(calm=calm))
    evaluator = plan.policies[state.to_move or 0][state.step]
    player.start(int(luck.random() * 2**48))
    legal = player.distinct(state, legal)
    try:
        table = dealt_again(state, luck) if evaluator.is_greedy else state
        return legal[player.highest(player.priors(evaluator, table, legal))]
    except RulesError:
        return luck.choices(legal)[0]


def _after_heats(
    moves: list[Move],
    priors: dict[Move, float],
    sample: State,
    sampler: Sampler,
    trained: Trained,
    work: int,
    luck: Random,
) -> list[Move]:
    """The moves for the last race. Those that are new are added to `priors`."""
    plan = _plan_for(trained, sample, work // WIDEST)

    def race(runners: list[Move]) -> list[Move]:
        lines: dict[Line, float] = {(move,): 0 for move in runners}
        return [line[0] for line in Race(lines, sampler, plan).run(work).order]

    finalists = shortlist(moves, sample, race, luck)
    priors |= _priors(trained.plan, sample, sorted(finalists, key=lambda move: move.action))
    return finalists


def _read_the_others(sampler: Sampler, moves: list[Move], work: int) -> None:
    is_replayed = "face down" in PARTS and sampler.replay_face_down(min(work // 4, REPLAY_WORK))
    if not is_replayed and "weighing" in PARTS:
        sampler.weigh(work // 4)
    if "record" in PARTS and not any(move.values for move in moves):
        for move in moves:
            sampler.allow_for_record(move)


def _ends_play(sample: State, move: Move, plan: Plan) -> bool:
    after = sample.copy()
    after.stops_at_shuffle = plan.stops_at_shuffle
    with suppress(RulesError):
        after.play(move)
    return after.to_move is None


def _end_or_go_on(
    line_priors: dict[Line, float],
    enders: list[Line],
    sampler: Sampler,
    short: Plan,
    whole: Plan,
    work: int,
    before: float | None,
) -> dict[Line, MoveEstimate]:
    """Finds the best move that goes on by short playouts, then races it against ending the deal."""
    others = {line: prior for line, prior in line_priors.items() if line not in enders}
    onwards = Race(others, sampler, short).run(work // 4).results(before)
    best = next(iter(onwards))
    final = Race({line: line_priors[line] for line in (*enders, best)}, sampler, whole)
    ranked = final.run(work * 3 // 4).results(before)
    shift = (ranked[best].estimate or 0) - (onwards[best].estimate or 0)
    for line, result in onwards.items():
        estimate = None if result.estimate is None else result.estimate + shift
        ranked.setdefault(line, result._replace(estimate=estimate, margin=None))
    return ranked


def _mixed(legal: list[Move], mix: list[tuple[float, float]], luck: Random) -> list[MoveEstimate]:
    """The first is drawn by the shares, and the rest follow in order of them."""
    results = [
        MoveEstimate(move, worth, chance=share)
        for move, (share, worth) in zip(legal, mix, strict=True)
    ]
    (first,) = luck.choices(results, [share for share, _ in mix])
    return sorted(results, key=lambda result: (result is not first, -(result.chance or 0)))


def _plan_for(trained: Trained, sample: State, work: int) -> Plan:
    """For a line that has this much work."""
    longest = int(work / LEAST_PLAYOUTS / trained.move_work)
    plan = trained.plan._replace(moves=min(trained.plan.moves, longest))
    # Where luck keeps coming and the aim tells the moves apart at once, the aim is the best guide.
    by_aim = trained.has_draws and plan.policies[sample.to_move or 0][sample.step].is_greedy
    by_aim |= not plan.uses_value
    playouts = work / trained.playout_work
    # The value of a stake is too rough to tell one bet from another.
    enough = 0 if has_bets(sample.code) else ENOUGH_BY_AIM if by_aim else ENOUGH_PLAYOUTS
    if playouts < enough and "short playouts" in PARTS:
        trace = min(playouts / (playouts + ENOUGH_PLAYOUTS), 0.5)
        return plan._replace(trace=trace, uses_value=not by_aim)
    return plan


def _priors(plan: Plan, sample: State, legal: list[Move]) -> dict[Move, float]:
    """Each move's log prior: the policy's score for it, less that of the best move."""
    player, scores = PolicyPlayer(plan), [0] * len(legal)
    evaluator = plan.policies[sample.to_move or 0][sample.step]
    with suppress(RulesError):
        scores = player.priors(evaluator, sample, legal)
    best = max(scores)
    return {move: (score - best) / UNIT for move, score in zip(legal, scores, strict=True)}
