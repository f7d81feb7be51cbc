from itertools import combinations
from pathlib import Path

from oracle.lockstep import agree, card_actions, card_id, our_game, run, shuffles, their_game

FIRST_COME = Path(__file__).with_name("skat-first-come.cardrules")
GAMES = ["diamonds", "hearts", "spades", "clubs", "grand", "null"]
NULL_ORDER = "7891JQKA"
# OpenSpiel deals three each, two to the skat, four each and three each.
PACKETS = [*((n, 3) for n in range(3)), (3, 2), *((n, size) for size in (4, 3) for n in range(3))]


def deal(state, stack):
    actions, piles = card_actions(state), [*(stack[seat:30:3] for seat in range(3)), stack[30:]]
    for pile, size in PACKETS:
        for _ in range(size):
            state.apply_action(actions[piles[pile].pop()])


def our_text(name):
    if name in GAMES:
        return f"declare {name}"
    return "pass" if "pass" in name else f"play {card_id(name)}"


def discard(match, state, rng):
    """We put both cards back in one move."""
    actions = {card_id(state.action_to_string(a)): a for a in state.legal_actions()}
    ours = {frozenset(move.args[0]) for move in match.legal_moves()}
    agree("discards", ours, set(map(frozenset, combinations(actions, 2))), state)
    match.apply(move := rng.choice(match.legal_moves()))
    for card in move.args[0]:
        state.apply_action(actions[card])


def skat(seed, rng, seen):
    game, state = our_game(FIRST_COME), their_game("skat").new_initial_state()
    (stack,) = shuffles(game, rng, 1)
    match, declarer, kind = game.start(stack=stack), None, None
    deal(state, stack)
    while not state.is_terminal():
        offered = {our_text(state.action_to_string(a)): a for a in state.legal_actions()}
        agree("to move", match.to_move, state.current_player(), state)
        agree("legal moves", sorted(match.legal_moves()), sorted(offered), state)
        move = "pass" if "pass" in offered and rng.random() < 0.4 else rng.choice(list(offered))
        if kind == "null" and match.to_move == declarer:
            # At random, hardly any null game would be won.
            move = min(offered, key=lambda text: NULL_ORDER.index(text[5]))
        match.apply(move)
        state.apply_action(offered[move])
        seen.update(decisions=1)
        if move.startswith("declare"):
            declarer, kind = match.to_move, move.split()[1]
            discard(match, state, rng)
    assert match.over
    seen.update(["deals", kind or "thrown in"])
    if kind:
        theirs = state.returns()[declarer]
        agree("won", match.scores[declarer] > 0, theirs > 0, state)
        seen.update([f"{'null' if kind == 'null' else 'trumps'} {'won' if theirs > 0 else 'lost'}"])
    if kind not in (None, "null"):
        points = match.reveal()["tracks"]["card_points"][declarer]
        agree("card points", points, round(60 + 120 * theirs), state)


def test_skat():
    run(skat, rare=[*GAMES, "thrown in", "trumps won", "trumps lost", "null won", "null lost"])
