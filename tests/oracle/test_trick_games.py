import re
from functools import partial
from pathlib import Path

import pytest

from oracle.lockstep import (
    Disagreement,
    agree,
    card_id,
    deal,
    our_game,
    play_hand,
    run,
    shuffles,
    their_game,
)

NEVER_BROKEN = Path(__file__).with_name("spades-never-broken.cardrules")
OUT_OF_REACH = 10_000

# Our options, and OpenSpiel's parameters for the same rules.
HEARTS_RULES = [
    ({}, {"qs_breaks_hearts": False}),
    ({"queen_breaks_hearts": True}, {}),
    (
        {"clean_first_trick": False, "must_break_hearts": False, "jack_bonus": 10},
        {"no_pts_on_first_trick": False, "must_break_hearts": False, "jd_bonus": True},
    ),
]


def height(move):
    return "234567891JQKA".index(move.split()[1][0])


def hearts(seed, rng, seen, rules=HEARTS_RULES):
    options, parameters = rules[seed % len(rules)]
    game = our_game("hearts", target=OUT_OF_REACH, hand_limit=4, **options)
    stacks = shuffles(game, rng, 4)
    match = game.start(stack=stacks)
    shooter = rng.randrange(8)

    def choose(moves):
        """In half the games one seat goes for the moon, and the others duck."""
        if shooter > 3 or rng.random() < 0.2:
            return rng.choice(moves)
        plays_high = (match.to_move == shooter) == moves[0].startswith("play")
        return (max if plays_high else min)(moves, key=height)

    for hand, direction in enumerate(["Left", "Right", "Across", "No Pass"]):
        state = their_game("hearts", **parameters).new_initial_state()
        state.apply_action(state.string_to_action(direction))
        deal(state, stacks[hand], 4, 13, shift=-hand)
        passes = 0 if direction == "No Pass" else 12

        def our_text(name, made, passes=passes):
            return f"{'pass' if len(made) < passes else 'play'} {card_id(name)}"

        made, scored = play_hand(match, state, our_text, choose)
        agree("scores", scored, [26 - value for value in state.returns()], state)
        seen.update(deals=1, decisions=len(made), moon=sum(scored) > 26)
    assert match.over


def bid_or_play(name, made):
    if name == "Nil":
        return "bid 0"
    return f"bid {name}" if name.isdigit() else f"play {card_id(name)}"


def tricks_taken(state):
    table = str(state).partition("Tricks taken:")[2]
    return [int(count) for count in re.findall(r"\d+", table)[:4]]


def spades(seed, rng, seen, rules=NEVER_BROKEN, nil_tricks_help=True):
    limits = {"target": OUT_OF_REACH, "losing_debt": OUT_OF_REACH, "hand_limit": 8}
    game = our_game(rules, nil_tricks_help=nil_tricks_help, **limits)
    stacks = shuffles(game, rng, 8)
    match = game.start(stack=stacks)
    bags = [0, 0]

    def choose(moves):
        """Most bids are low enough to be made, and whoever bids nil plays low."""
        if moves[0] == "bid 0":
            return rng.choice(moves[:5] if rng.random() < 0.9 else moves)
        if match.reveal()["tracks"]["promised"][match.to_move] == 0:
            return min(moves, key=lambda move: (move.endswith("S"), height(move)))
        return rng.choice(moves)

    for hand, stack in enumerate(stacks):
        # OpenSpiel's player 0 always bids first, and its bags are the last digit of the score.
        state = their_game("spades").new_initial_state()
        carried = [bags[hand % 2], bags[1 - hand % 2]]
        state.set_current_scores(carried)
        deal(state, stack, 4, 13)
        made, scored = play_hand(match, state, bid_or_play, choose, first_seat=hand)
        for side, total in enumerate(state.get_current_scores()):
            team, points = (side + hand) % 2, total - carried[side]
            agree("scores", scored[team::2], [points, points], state)
            bags[team] = total % 10
            bids = [int(move.split()[1]) for move in made[side:4:2]]
            nil_bidders = [n for n in (side, side + 2) if made[n] == "bid 0"]
            took = tricks_taken(state)
            seen.update(
                bag_penalty=carried[side] + took[side] + took[side + 2] - sum(bids) >= 10,
                nil_made=sum(took[n] == 0 for n in nil_bidders),
                nil_failed=sum(took[n] > 0 for n in nil_bidders),
                double_nil=bids == [0, 0],
                contract_missed=took[side] + took[side + 2] < sum(bids),
            )
        seen.update(deals=1, decisions=len(made))
    assert match.over


def oh_hell(seed, rng, seen, hook=True):
    players = 3 + seed % 5
    largest = 51 // players
    game = our_game("oh-hell", largest_hand=17, and_back=False, hook=hook)
    stacks = shuffles(game, rng, largest)
    match = game.start(players, stack=stacks)
    for hand, stack in enumerate(stacks):
        size = largest - hand
        state = their_game("oh_hell", players=players).new_initial_state()
        state.apply_action(size)
        state.apply_action((hand - 1) % players)
        deal(state, stack, players, size, shift=-hand)
        made, scored = play_hand(match, state, bid_or_play, rng.choice)
        agree("scores", scored, state.returns(), state)
        others_bid = sum(int(move.split()[1]) for move in made[: players - 1])
        seen.update(deals=1, decisions=len(made), exact_bid=sum(scored) > size)
        seen.update({"dealer_hooked": others_bid <= size, f"{players}_players": 1})
    assert match.over


def euchre_text(name, made):
    if name in ("Clubs", "Diamonds", "Hearts", "Spades"):
        return "order_up" if len(made) < 4 else f"name {name.lower()}"
    words = {"Pass": "pass", "Alone": "go_alone", "Partner": "with_partner"}
    return words.get(name) or f"{'discard' if made[-1] == 'order_up' else 'play'} {card_id(name)}"


def euchre(seed, rng, seen):
    stick = seed % 2 == 1
    game = our_game("euchre", target=OUT_OF_REACH, hand_limit=4, stick_the_dealer=stick)
    theirs = their_game("euchre", stick_the_dealer=stick)
    stacks = shuffles(game, rng, 4)
    match = game.start(stack=stacks)

    def choose(moves):
        """Players pass often, and make trumps when they hold several."""
        if "pass" not in moves:
            return rng.choice(moves)
        view = match.reveal()["zones"]
        held = [game.cards[card]["suit"] for card in view["hand"][match.to_move]]
        for move in moves:
            suit = game.cards[view["upcard"][0]]["suit"] if move == "order_up" else move[5:]
            if held.count(suit) >= 3:
                return move
        return "pass" if rng.random() < 0.9 else rng.choice(moves)

    for hand, stack in enumerate(stacks):
        state = theirs.new_initial_state()
        state.apply_action((hand - 1) % 4)
        deal(state, stack, 4, 5, shift=-1)
        made, scored = play_hand(match, state, euchre_text, choose)
        # OpenSpiel takes from one team what it gives to the other.
        agree("scores", scored, [max(0, value) for value in state.returns()], state)
        seen.update(deals=1, decisions=len(made), thrown_in=made.count("pass") == 8)
        if any(scored):
            makers = state.returns()[state.declarer()]
            cases = {1: "point", 2: "march", 4: "lone_march", -2: "euchred"}
            seen.update([cases[makers]])
            seen.update(
                alone=bool(state.declarer_go_alone()),
                dealer_stuck=stick and made.count("pass") == 7,
                left_bower=f"play {card_id(state.action_to_string(0, state.left_bower()))}" in made,
            )
    assert match.over


def test_hearts():
    run(hearts, rare=["moon"])


def test_spades():
    run(spades, rare=["bag_penalty", "nil_made", "nil_failed", "double_nil", "contract_missed"])


def test_oh_hell():
    run(oh_hell, rare=["exact_bid", "dealer_hooked", "3_players", "7_players"])


def test_euchre():
    scores = ["point", "march", "lone_march", "euchred"]
    run(euchre, rare=[*scores, "alone", "thrown_in", "dealer_stuck", "left_bower"])


@pytest.mark.parametrize(
    ("play", "caught_in"),
    [
        (partial(hearts, rules=[({}, {})]), "legal moves"),
        (partial(spades, rules="spades"), "legal moves"),
        (partial(spades, nil_tricks_help=False), "scores"),
        (partial(oh_hell, hook=False), "legal moves"),
    ],
    ids=["queen breaks hearts", "spades break", "tricks of a failed nil", "no hook"],
)
def test_a_difference_left_open_is_caught(play, caught_in):
    with pytest.raises(Disagreement, match=caught_in):
        run(play, rare=[])
