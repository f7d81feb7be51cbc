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
from cardrules.bots.playouts import Plan, Player
from cardrules.bots.policy import UNIT, applies
from cardrules.bots.repetition import onward
from cardrules.bots.sampling import Sampler
from cardrules.bots.study import Study
from cardrules.bots.successive_elimination import Race, Verdict
from cardrules.bots.wide_picks import RACES, WIDEST, picks_several, shortlist, unlisted_moves
from cardrules.engine.state import State
from cardrules.runtime.moves import LegalMoves, Move

# Lines of two moves are tried only if each can have this many playouts.
LEAST_PLAYOUTS = 6
# Where playouts are dear and the aim answers at once, they stop after this many of the seat's
# turns, and a turn's gain counts for so much of the one before.
DEAR, TURNS, LATER = 2_000, 2, 0.7
# With less work than this, a search only glances. It makes the policy's favourite move if a tip
# backs it, and else tries those within this many factors of e of the favourite of each action. It
# reads nothing into the others' choices, and judges a move that ends the deal like any other.
GLANCE, NEARLY = 20_000, 1.5
# Learned weights are rough, so beside tips they count for only this much in choosing a move.
LEARNED = 0.2
# Work on improving hands is never compiled, so beyond this much it grows only slowly.
SAMPLING = 20_000
# One playout may use up half the work, but has at least this many moves.
SHORTEST = 6
# In a game for one, each move is a turn.
TURNS_ALONE, LATER_ALONE = 8, 0.9


def rank(
    known: Knowledge, legal: LegalMoves, study: Study, work: int, luck: Random, estimates: bool
) -> list[Verdict]:
    """Every legal move, with the one to make first. Without `estimates`, the moves are bare."""
    if study.equilibrium and (mix := study.equilibrium.mix(known, legal)):
        return _mixed(legal, mix, luck)
    sampler = Sampler(known, study.plan, luck)
    if (sample := sampler.any_sample()) is None:
        return list(map(Verdict, sorted(legal, key=lambda _: luck.random())))
    if legal.is_partial:
        legal = LegalMoves(dict.fromkeys([*legal, *unlisted_moves(sample, luck)]))
        legal.sort(key=lambda move: move.action)
    moves = sorted(legal, key=lambda _: luck.random())
    copies = without_copies(legal, sample)
    likings = _likings(study.plan, sample, list(copies))
    moves = sorted((move for move in moves if move in copies), key=lambda move: -likings[move])
    tried, is_glance = onward(moves, sample, known.log), work < GLANCE
    if is_glance and _has_tip(study.plan, sample, tried[0]):
        tried = tried[:1]
    elif is_glance:
        best = {move.action: likings[move] for move in reversed(tried)}
        tried = [move for move in tried if likings[move] >= best[move.action] - NEARLY]
    else:
        sampler.weigh(work // 4)
        # Heats are of use only if each can try all of its runners.
        heat = work // (RACES + 2)
        if sum(map(picks_several, tried)) > WIDEST and heat > WIDEST * study.playout_work / 2:
            work -= RACES * heat
            tried = _after_heats(tried, likings, sample, sampler, study, heat, luck)
            copies |= {move: [move] for move in tried if move not in copies}
    room = work // (LEAST_PLAYOUTS * max(int(study.playout_work) // 2, 1))
    lines = lines_to_try(tried, sample, room)
    work -= min(sampler.take_work(), work // 2)
    liked, plan = {line: likings[line[0]] for line in lines}, _plan_for(study, sample, work)
    before = sampler.usual_aim() if estimates else None
    may_end = plan.turns and not is_glance
    enders = [line for line in lines if may_end and _ends_play(sample, line[0], plan)]
    if len(lines) == 1 and not estimates:
        ranked = {line: Verdict(line[0]) for line in lines}
    elif 0 < len(enders) < len(lines):
        whole = study.plan._replace(moves=plan.moves)
        ranked = _end_or_go_on(liked, enders, sampler, plan, whole, work, before)
    else:
        race = Race(liked, sampler, plan)
        ranked = (race.glance(work) if is_glance else race.run(work)).verdicts(before)
    verdicts: dict[Move, Verdict] = {}
    for line, verdict in ranked.items():
        for move in lines[line]:
            verdicts.setdefault(move, Verdict(move, *verdict[1:]))
    found = [*verdicts.values(), *(Verdict(move) for move in moves if move not in verdicts)]
    each: dict[Move, Verdict] = {}
    for verdict in found:
        for move in copies[verdict.move]:
            each.setdefault(move, Verdict(move, *verdict[1:]))
    return list(each.values())


def _after_heats(
    moves: list[Move],
    likings: dict[Move, float],
    sample: State,
    sampler: Sampler,
    study: Study,
    work: int,
    luck: Random,
) -> list[Move]:
    """The moves for the last race. Those that are new are added to `likings`."""
    plan = _plan_for(study, sample, work)

    def race(runners: list[Move]) -> list[Move]:
        lines: dict[Line, float] = {(move,): 0 for move in runners}
        return [line[0] for line in Race(lines, sampler, plan).run(work).order]

    finalists = shortlist(moves, sample, race, luck)
    likings |= _likings(study.plan, sample, sorted(finalists, key=lambda move: move.action))
    return finalists


def _has_tip(plan: Plan, sample: State, move: Move) -> bool:
    habit = plan.policies[sample.to_move or 0].get(sample.step)
    tips = habit.actions[move.action].tips if habit else ()
    return any(applies(tip, sample, move) for tip in tips)


def _ends_play(sample: State, move: Move, plan: Plan) -> bool:
    after = sample.copy()
    after.stops_at_shuffle = plan.stops_at_shuffle
    with suppress(RulesError):
        after.play(move)
    return after.to_move is None


def _end_or_go_on(
    liked: dict[Line, float],
    enders: list[Line],
    sampler: Sampler,
    short: Plan,
    whole: Plan,
    work: int,
    before: float | None,
) -> dict[Line, Verdict]:
    """A short look finds the best way to go on. Only whole playouts can weigh it against ending."""
    others = {line: liking for line, liking in liked.items() if line not in enders}
    onwards = Race(others, sampler, short).run(work // 4).verdicts(before)
    best = next(iter(onwards))
    sampler.improve_hands(max(min(work // 2, 2 * SAMPLING), work // 15))
    sampler.take_work()
    final = Race({line: liked[line] for line in (enders[0], best)}, sampler, whole)
    ranked = final.run(work * 3 // 4).verdicts(before)
    shift = (ranked[best].estimate or 0) - (onwards[best].estimate or 0)
    for line, verdict in onwards.items():
        estimate = None if verdict.estimate is None else verdict.estimate + shift
        ranked.setdefault(line, verdict._replace(estimate=estimate, margin=None))
    return ranked


def _mixed(legal: list[Move], mix: list[tuple[float, float]], luck: Random) -> list[Verdict]:
    """The first is drawn by the shares, and the rest follow in order of them."""
    verdicts = [
        Verdict(move, worth, chance=share) for move, (share, worth) in zip(legal, mix, strict=True)
    ]
    (first,) = luck.choices(verdicts, [share for share, _ in mix])
    return sorted(verdicts, key=lambda verdict: (verdict is not first, -(verdict.chance or 0)))


def _plan_for(study: Study, sample: State, work: int) -> Plan:
    longest = max(SHORTEST, int(work / 2 / study.move_work))
    plan = study.plan._replace(steady=True, moves=min(study.plan.moves, longest))
    is_greedy = any(habit.is_greedy for habit in plan.policies[0].values())
    if sample.step in study.prompt_steps:
        is_short = study.playout_work > DEAR
    else:
        is_short = study.playout_work > 2 * DEAR and is_greedy
    if not is_short:
        return plan
    policies = study.short_policies[sample.to_move or 0]
    turns, later = (TURNS, LATER) if len(policies) > 1 else (TURNS_ALONE, LATER_ALONE)
    return plan._replace(policies=policies, turns=turns, later=later)


def _likings(plan: Plan, sample: State, legal: list[Move]) -> dict[Move, float]:
    """The policy's score for each move, in factors of e below its favourite."""
    scores = [0] * len(legal)
    if habit := plan.policies[sample.to_move or 0].get(sample.step):
        reading = habit.read(sample.zones, sample.values)
        learned = habit.scores(reading, legal, habit.features(reading, legal))
        # Where moves are tried for their gain, the weights hold the usual gain of the others.
        trust = 1 if habit.is_greedy else LEARNED
        scores = [round(trust * score) for score in learned]
        with suppress(RulesError):
            Player(plan).add_tips_and_greed(habit, sample, legal, scores)
    best = max(scores)
    return {move: (score - best) / UNIT for move, score in zip(legal, scores, strict=True)}
