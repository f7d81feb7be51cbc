from pathlib import Path

from oracle.lockstep import (
    agree,
    card_actions,
    compare_moves,
    our_game,
    pyspiel,
    run,
    shuffles,
    their_game,
)

gin = pyspiel.gin_rummy
ONE_HAND = Path(__file__).with_name("gin-one-hand.cardrules")
SOLVER = gin.GinRummyUtils(13, 4, 10)
ACTIONS = card_actions(their_game("gin_rummy").new_initial_state())
CARDS = {action: card for card, action in ACTIONS.items()}
WORDS = {gin.DRAW_UPCARD_ACTION: "take", gin.DRAW_STOCK_ACTION: "draw", gin.PASS_ACTION: "pass"}


def offered_by(state):
    """Our text for each move, and the actions that make it: OpenSpiel knocks and then discards."""
    offered = {}
    for action in state.legal_actions():
        if action == gin.KNOCK_ACTION:
            for card in state.child(action).legal_actions():
                offered[f"knock {CARDS[card]}"] = [action, card]
        else:
            offered[WORDS.get(action) or f"discard {CARDS[action]}"] = [action]
    return offered


def missed_knocks(state):
    """Knocks that OpenSpiel's own solver allows, card by card, but that its game does not offer.

    The game melds all eleven cards once and then drops the highest, which is not always best.
    """
    if state.current_phase() != gin.Phase.DISCARD or gin.KNOCK_ACTION in state.legal_actions():
        return []
    hand = state.hands()[state.current_player()]
    return [f"knock {CARDS[card]}" for card in SOLVER.legal_discards(hand, state.knock_card())]


def deadwood_without(hand, card):
    return SOLVER.min_deadwood([other for other in hand if other != card])


def choose(state, offered, rng, knocks_at):
    """Cuts deadwood, by OpenSpiel's solver, with a move at random now and then."""
    hand = state.hands()[state.current_player()]
    if state.current_phase() != gin.Phase.DISCARD:
        upcard = state.upcard()
        helps = SOLVER.min_deadwood([*hand, upcard]) < SOLVER.min_deadwood(hand) - 4
        wanted = [move for move in offered if (move == "take") == helps]
        return rng.choice(wanted if wanted and rng.random() < 0.9 else list(offered))
    # OpenSpiel ends the hand if the upcard is taken and put back twice running.
    moves = [move for move in offered if offered[move] != [state.prev_upcard()]]
    if rng.random() < 0.05:
        return rng.choice(moves)
    left = {card: deadwood_without(hand, card) for card in hand}
    verb = "knock" if min(left.values()) <= knocks_at else "discard"
    return min(moves, key=lambda move: (not move.startswith(verb), left[offered[move][-1]]))


def ends_of_turn(state):
    """Every different way in which the player to move can lay down cards and then pass."""
    player, found, waiting = state.current_player(), set(), [state]
    while waiting:
        state = waiting.pop()
        for child in map(state.child, state.legal_actions()):
            melds = frozenset(child.layed_melds()[player])
            key = melds, frozenset(child.layoffs()), child.finished_layoffs()
            if child.current_player() != player:
                yield child
            elif key not in found:
                found.add(key)
                waiting.append(child)


def best_showdown(state):
    """The knocker leaves the least deadwood, and then the most for a defender who replies best."""
    knocker = state.current_player()
    spreads = list(ends_of_turn(state))
    least = min(spread.deadwood()[knocker] for spread in spreads)
    replies = [
        min(ends_of_turn(spread), key=lambda end: (end.returns()[knocker], len(end.layoffs())))
        for spread in spreads
        if spread.deadwood()[knocker] == least
    ]
    return max(replies, key=lambda end: end.returns()[knocker])


def scores_after_knock(state, seen):
    knocker = state.current_player()
    end = best_showdown(state)
    ours, theirs = end.deadwood()[knocker], end.deadwood()[1 - knocker]
    scores = [max(0, value) for value in end.returns()]
    # OpenSpiel gives nobody anything for level deadwood. We count it as an undercut.
    level = ours == theirs and ours > 0
    if level:
        assert scores == [0, 0]
        scores[1 - knocker] = gin.DEFAULT_UNDERCUT_BONUS
    seen.update(knock=1, gin=ours == 0, undercut=theirs < ours, level=level)
    seen.update(lay_off=bool(end.layoffs()))
    return scores


def gin_rummy(seed, rng, seen):
    game = our_game(ONE_HAND)
    (stack,) = shuffles(game, rng, 1)
    match, state = game.start(stack=stack), their_game("gin_rummy").new_initial_state()
    # OpenSpiel deals one whole hand and then the other.
    stock = iter(stack[0:20:2] + stack[1:20:2] + stack[20:])
    knocks_at = [rng.choice([10, 10, 5, 0]) for _ in range(2)]
    while state.current_phase() not in (gin.Phase.KNOCK, gin.Phase.WALL):
        if state.is_chance_node():
            state.apply_action(ACTIONS[next(stock)])
            continue
        offered, missed = offered_by(state), missed_knocks(state)
        compare_moves(match, state, [*offered, *missed])
        move = choose(state, offered, rng, knocks_at[match.to_move])
        match.apply(move)
        for action in offered[move]:
            state.apply_action(action)
        seen.update(decisions=1, missed_knock=bool(missed))
    if state.current_phase() == gin.Phase.WALL:
        # OpenSpiel offers a last knock with the final discard. Our hand is already void.
        state.apply_action(gin.PASS_ACTION)
        scores = state.returns()
        seen.update(void=1)
    else:
        scores = scores_after_knock(state, seen)
    assert match.over
    agree("scores", match.scores, scores, state)
    seen.update(deals=1)


def test_gin_rummy():
    run(gin_rummy, rare=["knock", "gin", "undercut", "level", "lay_off", "void"])


def test_a_knock_that_openspiel_misses():
    # Two runs leave 2 + 2 + 1 + 5 without the 7H. Two sets meld as much, but leave 11 at best.
    hand = ["2S", "5S", "6S", "7S", "2C", "5C", "6C", "7C", "AD", "5H"]
    other = [rank + suit for rank in ("9", "J", "K") for suit in "SCD"] + ["QH"]
    state = their_game("gin_rummy").new_initial_state()
    for card in [*hand, *other, "7H"]:
        state.apply_action(ACTIONS[card])
    state.apply_action(gin.DRAW_UPCARD_ACTION)
    dealt = [card for pair in zip(hand, other, strict=True) for card in pair]
    match = our_game(ONE_HAND).start(stack=[*dealt, "7H"])
    match.apply("take")
    knocks = [str(move) for move in match.legal_moves() if move.action == "knock"]
    assert knocks == missed_knocks(state) == ["knock 7H"]
