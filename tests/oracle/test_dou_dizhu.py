"""OpenSpiel's moves name only ranks, so each stands for all of ours that have those ranks."""

from collections import Counter, defaultdict
from math import comb, prod
from random import Random

from oracle.lockstep import DEALS, agree, our_game, run, shuffles, their_game

# Lowest first, with the two jokers.
RANKS = "3456789TJQKA2br"
# OpenSpiel's actions: the place of the first card that is turned up, and then the cards.
FIRST_CARD = 51


def rank(card):
    return {"JOKER1": "b", "JOKER2": "r"}.get(card) or card[:-1].replace("10", "T")


def ranks(cards):
    return "".join(sorted(cards, key=RANKS.index))


def our_text(name):
    if name == "Pass" or name.startswith("Bid"):
        return name.lower()
    return "play " + ranks(name.replace("(BWJ)", "b").replace("(CJ)", "r").replace("-", ""))


def by_ranks(move):
    return "play " + ranks(map(rank, move.args[0])) if move.action == "play" else str(move)


def deal(state, stack):
    state.apply_action(0)
    for card in stack[:51]:
        place = RANKS.index(rank(card))
        number = 39 + place if place > 12 else 13 * "CDHS".index(card[-1]) + place
        state.apply_action(FIRST_CARD + number)


def reading(state, actions):
    """Where the same cards can be read in several ways: as plain trios, or else as the highest."""
    return max(actions, key=lambda a: ("-" not in state.action_to_string(a), a))


def kind(text):
    sizes = sorted(Counter(text.split()[1]).values(), reverse=True)
    if text == "play br" or sizes[0] == 4:
        return "rocket" if text == "play br" else "bomb"
    name = ["singles", "pairs", "trios"][sizes[0] - 1]
    extras = "" if len(set(sizes)) == 1 else " with extras"
    return ("chain of " if sizes.count(sizes[0]) > 1 else "") + name + extras


def starts_at_a_four(text, held):
    """OpenSpiel offers no plain chain whose lowest rank is one that the player holds all of."""
    return kind(text).startswith("chain") and "extras" not in kind(text) and held[text[5]] == 4


def dou_dizhu(seed, rng, seen):
    game = our_game("dou-dizhu", hands=1, fours_take_extras=False)
    (stack,) = shuffles(game, rng, 1)
    if seed % 2:
        # A poor shuffle leaves the ranks together, which makes long chains of trios.
        stack.sort(key=lambda card: RANKS.index(rank(card)) + rng.gauss(0, 0.7))
        hands = [stack[n : n + 17] for n in (0, 17, 34)] if seed % 4 == 1 else None
        hands = hands or [
            [x for n in range(k * 3, 54, 9) for x in stack[n : n + 3]] for k in range(3)
        ]
        dealt = [hand[n] for n in range(17) for hand in hands]
        stack = dealt + [card for card in stack if card not in dealt]
    match, state = game.start(stack=stack), their_game("dou_dizhu").new_initial_state()
    deal(state, stack)
    while not state.is_terminal():
        theirs, ours = defaultdict(list), defaultdict(list)
        for action in state.legal_actions():
            theirs[our_text(state.action_to_string(action))].append(action)
        for move in (legal := match.legal_moves()):
            ours[by_ranks(move)].append(move)
        agree("to move", match.to_move, state.current_player(), state)
        held = Counter(map(rank, match.reveal()["zones"]["hand"][match.to_move]))
        if match.reveal()["tracks"]["pattern"] == "rocket" and "pass" in theirs:
            # OpenSpiel lets a bomb follow the rocket.
            theirs = {
                text: theirs[text] for text in theirs if text == "pass" or kind(text) != "bomb"
            }
        missing = {text for text in ours.keys() - theirs if not starts_at_a_four(text, held)}
        agree("moves that the other lacks", missing, theirs.keys() - ours, state)
        for text, moves in ours.items() if not legal.is_partial else ():
            taken = Counter(text.split()[1]) if text.startswith("play") else {}
            assert len(moves) == prod(comb(held[each], n) for each, n in taken.items())
        # The kind of move is drawn first, or singles would crowd out the rest.
        kinds = {text: kind(text) if text.startswith("play") else text for text in theirs}
        # Such cards may still be on offer there, but as fewer trios with extras.
        kinds = {x: y for x, y in kinds.items() if x == y or not starts_at_a_four(x, held)}
        wanted = "pass" if seed % 16 == 2 else rng.choice(sorted(set(kinds.values())))
        text = rng.choice([text for text in kinds if kinds[text] == wanted])
        match.apply(rng.choice(ours[text]))
        state.apply_action(reading(state, theirs[text]))
        seen.update(["decisions", wanted])
    assert match.over
    agree("scores", match.scores, state.returns(), state)
    seen.update(deals=1, thrown_in=not any(match.scores))


def test_every_mix_of_high_trios_and_low_singles_is_listed():
    game = our_game("dou-dizhu", hands=1, fours_take_extras=False)
    singles = [f"{each}C" for each in range(3, 11)]
    hand = singles + [each + suit for each in "JQKA" for suit in "CDH"]
    (deck,) = shuffles(game, Random(0), 1)
    rest = [card for card in deck if card not in hand]
    dealt = [card for n in range(17) for card in (hand[n], rest[n], rest[17 + n])]
    match = game.start(stack=dealt + hand[17:])
    match.apply("bid 3")
    legal = match.legal_moves()
    # All four trios, with any four of the eight singles.
    assert sum(len(move.args[0]) == 16 for move in legal) == comb(8, 4)
    assert not legal.is_partial


def test_dou_dizhu():
    plays = ["singles", "pairs", "trios", "trios with extras"]
    rare = [*plays, *(f"chain of {each}" for each in plays), "bomb", "rocket", "thrown_in"]
    run(dou_dizhu, rare, DEALS // 4)
