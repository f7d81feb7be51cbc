"""Ranks the moves on offer, from what one seat knows.

A game that has been solved is looked up. Otherwise the moves that lead somewhere new are raced, on
samples that are weighed by what the other players have chosen.
"""

from __future__ import annotations

from contextlib import suppress
from random import Random

from cardrules.api.match import Knowledge
from cardrules.base.problems import RulesError
from cardrules.bots.lines import Line, lines_to_try, without_copies
from cardrules.bots.playouts import Plan, PolicyPlayer
from cardrules.bots.policy import UNIT, applies
from cardrules.bots.repetition import onward
from cardrules.bots.sampling import Sampler
from cardrules.bots.successive_elimination import MoveEstimate, Race
from cardrules.bots.training import TrainedPolicy
from cardrules.bots.wide_picks import KEPT, RACES, WIDEST, picks_several, shortlist, unlisted_moves
from cardrules.engine.state import State
from cardrules.runtime.moves import LegalMoves, Move

# Lines of two moves are tried only if each can have this many playouts.
LEAST_PLAYOUTS = 6
# A playout that costs more work than this is cut short, if a move's worth shows in `aim` at once.
COSTLY_PLAYOUT = 2_000
# A short playout lasts this many of the seat's turns. Each turn's gain is discounted by this.
TURNS, DISCOUNT = 2, 0.7
# With less work than this, a search is shallow: it plays one batch, and does not weigh its samples.
# If a tip backs the policy's favourite move, it makes that move with no playouts.
SHALLOW_WORK = 20_000
# A shallow search skips a move whose log prior is this far below the best of the same action.
PRIOR_CUTOFF = 1.5
# Learned weights are rough, so beside tips they count for only this much in choosing a move.
LEARNED = 0.2
# Improving the opponents' sampled hands runs in Python, so this limits the work spent on it.
SAMPLING = 20_000
# One playout may use up half the work, but has at least this many moves.
SHORTEST = 6
# In a game for one, each move is a turn.
TURNS_ALONE, DISCOUNT_ALONE = 8, 0.9


def rank(
    known: Knowledge,
    legal: LegalMoves,
    trained: TrainedPolicy,
    work: int,
    luck: Random,
    estimates: bool,
) -> list[MoveEstimate]:
    """Every legal move, with the one to make first. Without `estimates`, the moves are bare."""
    if trained.equilibrium and (mix := trained.equilibrium.mix(known, legal)):
        return _mixed(legal, mix, luck)
    sampler = Sampler(known, trained.plan, luck)
    if (sample := sampler.any_sample()) is None:
        return list(map(MoveEstimate, sorted(legal, key=lambda _: luck.random())))
    if legal.is_partial:
        legal = LegalMoves(dict.fromkeys([*legal, *unlisted_moves(sample, luck)]))
        legal.sort(key=lambda move: move.action)
    moves = sorted(legal, key=lambda _: luck.random())
    copies = without_copies(legal, sample)
    priors = _priors(trained.plan, sample, list(copies))
    moves = sorted((move for move in moves if move in copies), key=lambda move: -priors[move])
    tried, is_shallow = onward(moves, sample, known.log), work < SHALLOW_WORK
    if is_shallow and _has_tip(trained.plan, sample, tried[0]):
        tried = tried[:1]
    elif is_shallow:
        best = {move.action: priors[move] for move in reversed(tried)}
        tried = [move for move in tried if priors[move] >= best[move.action] - PRIOR_CUTOFF]
    else:
        sampler.weigh(work // 4)
        ways, heat = list(filter(picks_several, tried)), work // (RACES + 2)
        playouts = int(work / (trained.playout_work / 2 + 1))
        if len(ways) > WIDEST and playouts > (RACES + 2) * WIDEST:
            work -= RACES * heat
            tried = _after_heats(tried, priors, sample, sampler, trained, heat, luck)
            copies |= {move: [move] for move in tried if move not in copies}
        elif len(ways) > WIDEST:
            # With too few playouts for heats, it is better to try some ways well than all once.
            untried = set(ways[max(playouts // LEAST_PLAYOUTS, KEPT) :])
            tried = [move for move in tried if move not in untried]
    room = work // (LEAST_PLAYOUTS * max(int(trained.playout_work) // 2, 1))
    lines = lines_to_try(tried, sample, room)
    work -= min(sampler.take_work(), work // 2)
    line_priors, plan = {line: priors[line[0]] for line in lines}, _plan_for(trained, sample, work)
    before = sampler.usual_aim() if estimates else None
    may_end = plan.turns and not is_shallow
    enders = [line for line in lines if may_end and _ends_play(sample, line[0], plan)]
    if len(lines) == 1 and not estimates:
        ranked = {line: MoveEstimate(line[0]) for line in lines}
    elif 0 < len(enders) < len(lines):
        whole = trained.plan._replace(moves=plan.moves)
        ranked = _end_or_go_on(line_priors, enders, sampler, plan, whole, work, before)
    else:
        race = Race(line_priors, sampler, plan)
        ranked = (race.run_shallow(work) if is_shallow else race.run(work)).results(before)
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


def _after_heats(
    moves: list[Move],
    priors: dict[Move, float],
    sample: State,
    sampler: Sampler,
    trained: TrainedPolicy,
    work: int,
    luck: Random,
) -> list[Move]:
    """The moves for the last race. Those that are new are added to `priors`."""
    plan = _plan_for(trained, sample, work)

    def race(runners: list[Move]) -> list[Move]:
        lines: dict[Line, float] = {(move,): 0 for move in runners}
        return [line[0] for line in Race(lines, sampler, plan).run(work).order]

    finalists = shortlist(moves, sample, race, luck)
    priors |= _priors(trained.plan, sample, sorted(finalists, key=lambda move: move.action))
    return finalists


def _has_tip(plan: Plan, sample: State, move: Move) -> bool:
    step_policy = plan.policies[sample.to_move or 0].get(sample.step)
    tips = step_policy.actions[move.action].tips if step_policy else ()
    return any(applies(tip, sample, move) for tip in tips)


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
    sampler.improve_hands(max(min(work // 2, 2 * SAMPLING), work // 15))
    sampler.take_work()
    final = Race({line: line_priors[line] for line in (enders[0], best)}, sampler, whole)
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


def _plan_for(trained: TrainedPolicy, sample: State, work: int) -> Plan:
    longest = max(SHORTEST, int(work / 2 / trained.move_work))
    plan = trained.plan._replace(steady=True, moves=min(trained.plan.moves, longest))
    is_greedy = any(step_policy.is_greedy for step_policy in plan.policies[0].values())
    if sample.step in trained.prompt_steps:
        is_short = trained.playout_work > COSTLY_PLAYOUT
    else:
        is_short = trained.playout_work > 2 * COSTLY_PLAYOUT and is_greedy
    if not is_short:
        return plan
    policies = trained.short_policies[sample.to_move or 0]
    turns, discount = (TURNS, DISCOUNT) if len(policies) > 1 else (TURNS_ALONE, DISCOUNT_ALONE)
    return plan._replace(policies=policies, turns=turns, discount=discount)


def _priors(plan: Plan, sample: State, legal: list[Move]) -> dict[Move, float]:
    """Each move's log prior: the policy's score for it, less that of the best move."""
    scores = [0] * len(legal)
    if step_policy := plan.policies[sample.to_move or 0].get(sample.step):
        reading = step_policy.read(sample.zones, sample.values)
        learned = step_policy.scores(reading, legal, step_policy.features(reading, legal))
        # A greedy policy's weights hold the usual gain of each untried move, so they count in full.
        trust = 1 if step_policy.is_greedy else LEARNED
        scores = [round(trust * score) for score in learned]
        with suppress(RulesError):
            PolicyPlayer(plan).add_tips_and_greed(step_policy, sample, legal, scores)
    best = max(scores)
    return {move: (score - best) / UNIT for move, score in zip(legal, scores, strict=True)}
