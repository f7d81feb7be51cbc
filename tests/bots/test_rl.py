import copy
import json
import pickle
import random
import subprocess
import sys
from itertools import combinations

import pytest

import cardrules
from cardrules.api.match import state_of
from cardrules.base import limits
from cardrules.bots import reactions
from sweeps import DOZEN, sweep

pytest.importorskip("pettingzoo")
from pettingzoo.test import api_test, seed_test

from cardrules.bots.rl.card_by_card import FINISH, steps_of

TABLE = """language 1
game "Test"
players 1 to 4
deck standard
option top_bid = 3
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone pile[2]: seen by all
"""
ONE_MOVE = """play:
    shuffle stock
    deal 2 from stock to each hand
    as seat(1):
        choose go
"""
EVERYONE_WINS = "ending done:\n    winners players\n"


@pytest.fixture
def env_of(tmp_path):
    def make(rules, **keywords):
        path = tmp_path / "test.cardrules"
        path.write_text(TABLE + rules, encoding="utf-8")
        env = cardrules.env(path, **keywords)
        env.reset(seed=1)
        return env

    return make


def offered(env):
    return [env.move_of(action) for action in env.last()[0]["action_mask"].nonzero()[0]]


def part(env, agent, *path):
    return env.observe(agent)["observation"][env.observation_layout[path]].tolist()


# PettingZoo warns of any masked observation, unless the game is on a list of its own.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("game", ["gin", "trumps", "brwydro", "hearts"])
def test_pettingzoo_accepts_it(game):
    api_test(cardrules.env(game), num_cycles=100)
    seed_test(lambda: cardrules.env(game), num_cycles=30)


# Enough for the few large amounts that a bet offers.
SPARE = 10


@pytest.mark.parametrize("game", sweep())
def test_the_mask_is_exactly_the_legal_moves(game):
    loaded, chance = cardrules.load(game), random.Random(1)
    players = loaded.player_counts[-1]
    env, match = cardrules.env(game, players=players, spare_actions=SPARE), loaded.start(players, 5)
    env.reset(seed=5)
    for agent in env.agent_iter(60 if game in DOZEN else 30):
        if match.over:
            assert env.terminations[agent]
            break
        assert agent == f"player_{match.to_move}"
        # A seat has its own names for alike copies.
        legal = match.seat(match.to_move).legal_moves()
        listed = {steps_of(move)[0] for move in legal}
        assert listed <= set(offered(env))
        # Amounts are offered beyond the few that are listed.
        for amount in sorted(set(offered(env)) - listed)[::25]:
            match.copy().apply(amount)
        assert env.observation_space(agent).contains(env.last()[0])
        move = chance.choice(legal)
        match.apply(move)
        for action in env.actions_of(move):
            assert env.last()[0]["action_mask"][action]
            env.step(action)
        while reactions.is_race(state_of(match)):
            match.apply(env.match.record()["moves"][len(match.record()["moves"])])
    assert env.match.reveal() == match.reveal()


def test_hidden_cards_do_not_change_an_observation():
    cards = list(cardrules.load("gin").cards)
    swapped = cards[:]
    # Seat 0 is dealt first, so these are a card of seat 1 and the bottom of the stock.
    swapped[1], swapped[-1] = swapped[-1], swapped[1]
    one, other = cardrules.env("gin"), cardrules.env("gin")
    one.reset(seed=1, options={"stack": cards})
    other.reset(seed=2, options={"stack": swapped})
    for move in ["pass", "pass", "draw", f"discard {cards[0]}", "draw"]:
        for env in (one, other):
            env.step(env.action_of(move))
        for key in ("observation", "action_mask"):
            assert (one.observe("player_0")[key] == other.observe("player_0")[key]).all()
        assert part(one, "player_1", "zones", "hand", 1) != part(
            other, "player_1", "zones", "hand", 1
        )
    assert not one.observe("player_0")["action_mask"].any()


def test_a_zone_holds_its_count_its_cards_and_their_order(env_of):
    env = env_of(
        'action go\nplay:\n    move "3S AS" to pile[2]\n    as seat(1):\n        choose go\n'
        + EVERYONE_WINS
    )
    cards = list(cardrules.load("gin").cards)
    count, *planes = part(env, "player_0", "zones", "pile", 1)
    assert count == 2
    assert {cards[n]: mark for n, mark in enumerate(planes[:52]) if mark} == {"3S": 1, "AS": 1}
    assert {cards[n]: mark for n, mark in enumerate(planes[52:]) if mark} == {"3S": 1, "AS": 0.5}


def test_a_remembered_card_is_shared_among_the_zones_that_it_may_be_in(env_of):
    rules = """zone heap: hidden
action go
play:
    move "AS 2S 3S 4S" to pile[1]
    move pile[1] to heap
    shuffle heap
    move top(heap) to seat(2).hand
    as seat(1):
        choose go
"""
    env = env_of(rules + EVERYONE_WINS, players=2)
    ace = 1 + list(cardrules.load("gin").cards).index("AS")
    assert part(env, "player_0", "zones", "heap")[ace] == 0.75
    assert part(env, "player_0", "zones", "hand", 1)[ace] == 0.25
    assert part(env, "player_0", "zones", "stock")[ace] == 0


@pytest.mark.parametrize(
    ("track", "expected"),
    [
        ("= -2.5", [1, -2.5]),
        (": number", [0, 0]),
        ("= yes", [0, 1]),
        ("= last(players)", [0, 1]),
        (": player", [0, 0]),
        ("= red", [1, 0]),
        ('= "high"', [1]),
        ("= last(players) + players", [3, 1, 2, 0.5, 1]),
        ("= [[7], [8, 9]]", [3, 7, 8, 9] + [0] * (limits.OBSERVED_NUMBERS - 3)),
    ],
)
def test_each_kind_of_track_is_observed(env_of, track, expected):
    env = env_of(f"track note {track}\naction go\n" + ONE_MOVE + EVERYONE_WINS, players=2)
    assert part(env, "player_1", "tracks", "note") == expected
    assert part(env, "player_1", "seat") == [0, 1]


@pytest.mark.parametrize(
    ("parts", "size"),
    [
        ("action go(n from -1 to top_bid * 2)", 8),
        ("action go(n from [10, 20, 5000])", 3),
        ("action go(n from 1 to count(my.hand))", 52),
        ("action go(n from my.hand.number)", 13),
        ("action go(n from 0 to max(my.hand.number) / 2)", 7),
        ("action go(n from 0 to sum(count(p.hand) / 26 for p in players))", 7),
        ("action go(n from (remainder(c.number, 4) for c in my.hand))", 4),
        ("action go(c from my.hand, rival from players - me, s from distinct(deck.suit))", 624),
        ("track bid = 0\naction go(n from 0 to 9 - bid):\n    add n to bid", 10),
        ("track bid = 1\naction go(n from 1 to min(bid, 5)):\n    set bid to bid * 2", 5),
        ("track most = 2\naction go(n from 1 to most):\n    set most to 7", 7),
        ("define twice(n) = n + n\naction go(m from 1 to twice(top_bid))", 6),
        (
            "track used = 1\naction go(n from 1 to used):\n"
            "    add 1 to used\n    move my.hand to pile[n]",
            2,
        ),
    ],
)
def test_numbers_are_bounded_from_the_rules(env_of, parts, size):
    env = env_of(f"{parts}\n{ONE_MOVE}{EVERYONE_WINS}", players=3)
    assert env.action_space("player_0").n == size
    assert sorted(offered(env)) == sorted(env.match.legal_moves())


def test_the_bounds_of_any_arithmetic_take_in_every_result(env_of):
    chance = random.Random(3)
    forms = ["({} + {})", "({} - {})", "({} * {})", "min({}, {})", "max({}, {})"]
    forms += ["({} / max(1, {}))", "({} / min(-1, {}))", "remainder({}, min(-2, {}))"]

    def value(depth):
        if depth == 0:
            return chance.choice(["-3", "2", "c.number / 3", "(c.number - 7)", "count(players)"])
        return chance.choice(forms).format(value(depth - 1), value(depth - 1))

    rules = "".join(f"action go{n}(n from ({value(2)} for c in deck))\n" for n in range(80))
    rules += f"choice go: {' or '.join(f'go{n}' for n in range(80))}\n"
    env = env_of(rules + ONE_MOVE + EVERYONE_WINS, players=3, spare_actions=0)
    assert sorted(offered(env)) == sorted(env.match.legal_moves())


GROWING = """track purse = 1
action go(n from purse to purse + 2):
    add 1 to purse
before setup:
    add 5000 to purse
phase setup:
    shuffle stock
play:
    do setup
    as seat(1):
        choose go
"""


@pytest.mark.parametrize(
    "rules",
    [
        GROWING,
        "action go(n from [0.5, 1.5, 2])\n" + ONE_MOVE,
        "action go(a from my.hand, b from my.hand, c from my.hand, d from my.hand)\n" + ONE_MOVE,
    ],
)
def test_a_move_that_cannot_be_listed_takes_a_spare_action(env_of, rules):
    env = env_of(rules + EVERYONE_WINS)
    legal = env.match.legal_moves()
    assert sorted(offered(env)) == sorted(legal)
    env.step(env.action_of(legal[0]))
    assert env.match.record()["moves"] == [legal[0]]
    with pytest.raises(ValueError, match="raise `spare_actions`"):
        env_of(rules + EVERYONE_WINS, spare_actions=1)


@pytest.mark.parametrize(
    ("ending", "players", "expected"),
    [
        ("winners seat(2)", 2, [-1, 1]),
        ("winners seat(1)", 3, [1, -0.5, -0.5]),
        ("winners seat(2).team\nteams 2", 4, [-1, 1, -1, 1]),
        ("winners best players by higher count(hand)", 2, [0, 0]),
        ("winners players where none(hand)", 2, [0, 0]),
        ("winners players where none(hand)", 1, [-1]),
        ("winners players where none(hand)\nteams 1", 2, [-1, -1]),
        ("winners players if any(stock) else []", 3, [1, 1, 1]),
        ("winners players if none(stock) else []", 3, [-1, -1, -1]),
    ],
)
def test_rewards(env_of, ending, players, expected):
    env = env_of(f"action go\n{ONE_MOVE}ending done:\n    {ending}\n", players=players)
    env.step(0)
    earned = {}
    for agent in env.agent_iter():
        _, earned[agent], over, _, info = env.last()
        assert over and info["outcome"] == "done"
        env.step(None)
    assert [earned[agent] for agent in env.possible_agents] == expected


def test_a_long_match_is_cut_short_with_no_reward():
    env = cardrules.env("gin", max_moves=2)
    env.reset(seed=1)
    for _ in range(2):
        env.step(env.action_of("pass"))
    assert env.last()[1:4] == (0, False, True)
    assert len([env.step(None) for _ in env.agent_iter()]) == 2


def test_an_illegal_action_changes_nothing():
    env = cardrules.env("gin")
    env.reset(seed=1)
    before = env.match.record()
    for action in (env.action_of("draw"), -1, 10**6, None):
        with pytest.raises(cardrules.IllegalMove):
            env.step(action)
    assert env.match.record() == before and sorted(offered(env)) == ["pass", "take"]


def test_one_seed_settles_every_later_deal():
    def deals():
        env = cardrules.env("gin", render_mode="ansi")
        return [env.reset(seed=seed) or env.render() for seed in (4, None, None)]

    assert deals() == deals() and len(set(deals())) == 3
    assert json.loads(deals()[0]) == cardrules.load("gin").start(seed=4).seat(0).view()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_by_itself(clone):
    env = cardrules.env("gin")
    env.reset(seed=1)
    twin = clone(env)
    twin.step(twin.action_of("take"))
    assert sorted(offered(env)) == ["pass", "take"] and len(offered(twin)) > 2


def test_the_extra_is_needed_only_by_env():
    script = """import sys, cardrules
print({"numpy", "gymnasium", "pettingzoo"} & set(sys.modules))
sys.modules["pettingzoo"] = None
cardrules.env("gin")"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "set()\n" and "cardrules[rl]" in result.stderr.splitlines()[-1]


def test_pettingzoos_test_of_rendering_passes_and_a_human_is_shown_the_view(capsys):
    from pettingzoo.test import render_test

    render_test(lambda render_mode: cardrules.env("kuhn-poker", render_mode=render_mode))
    capsys.readouterr()
    env = cardrules.env("kuhn-poker", render_mode="human")
    env.reset(seed=1)
    assert json.loads(capsys.readouterr().out) == env.match.seat(env.match.to_move).view()


def laying(cards, pick, test):
    rules = f'action go({pick} from my.hand):\n    only if {test} else "No."\n'
    return rules + ONE_MOVE.replace("deal 2", f"deal {cards}") + EVERYONE_WINS


def finishes(env):
    """Every move that the masks lead to. Any dead end on the way fails."""
    if env.match.over:
        return {frozenset(env.match.record()["moves"][0].split()[1:])}
    found = set()
    assert offered(env)
    for step in offered(env):
        twin = copy.deepcopy(env)
        twin.step(twin.action_of(step))
        found |= finishes(twin)
    return found


def test_the_steps_lead_to_every_legal_selection_and_to_no_other(env_of):
    env = env_of(laying(5, "up to 3 cards", "remainder(sum(cards.number), 3) is 1"))
    hand, cards = env.match.reveal()["zones"]["hand"][0], cardrules.load("gin").cards
    ways = (way for size in (1, 2, 3) for way in combinations(hand, size))
    legal = {frozenset(way) for way in ways if sum(cards[id]["number"] for id in way) % 3 == 1}
    assert finishes(env) == legal and len(legal) > 3
    assert env.action_space("player_0").n == 1 + 52 + 1


def test_any_four_of_thirty_cards_can_be_reached_and_the_agent_sees_its_steps(env_of):
    env = env_of(laying(30, "4 cards", "yes"), players=1)
    hand = env.match.reveal()["zones"]["hand"][0]
    assert len(env.match.legal_moves()) < 27_405
    env.step(env.action_of("go …"))
    for count, card in enumerate(hand[-1:-9:-2]):
        assert len(offered(env)) == 30 - count
        assert sum(part(env, "player_0", "steps")) == 1 + count
        for step in (FINISH, "go …", f"… {env.match.reveal()['zones']['stock'][0]}"):
            with pytest.raises(cardrules.IllegalMove):
                env.step(env.action_of(step))
        env.step(env.action_of(f"… {card}"))
    assert offered(env) == [FINISH]
    env.step(env.action_of(FINISH))
    assert env.match.record()["moves"] == [" ".join(["go", *hand[-7::2]])]


@pytest.mark.slow
def test_random_steps_through_a_large_choice_with_a_guard_meet_no_dead_end(env_of):
    env, chance = env_of(laying(14, "some cards", "sum(cards.number) is 30")), random.Random(2)
    for seed in range(5):
        env.reset(seed=seed)
        while not env.match.over:
            env.step(env.action_of(chance.choice(offered(env))))
        laid = env.match.record()["moves"][0].split()[1:]
        assert sum(cardrules.load("gin").cards[id]["number"] for id in laid) == 30


def test_every_legal_amount_is_offered_though_few_are_listed(env_of):
    rules = 'action go(any n from 2 to 500):\n    only if remainder(n, 5) is 0 else "No."\n'
    env = env_of(rules + ONE_MOVE + EVERYONE_WINS)
    assert offered(env) == [f"go {n}" for n in range(5, 501, 5)]
    env = env_of("action go(any n from 1 to 1000000)\n" + ONE_MOVE + EVERYONE_WINS)
    assert {"go 1", "go 777", "go 1000000"} <= set(offered(env))


def test_a_secret_track_is_observed_only_by_its_owner(env_of):
    rules = """track bid per player: 0 to 9, seen by owner
action go(n from 0 to 9):
    set my.bid to n
play:
    each player:
        choose go
"""
    env = env_of(rules + EVERYONE_WINS, players=2)
    env.step(env.action_of("go 7"))
    assert part(env, "player_0", "tracks", "bid", 0) == [1, 7]
    assert part(env, "player_1", "tracks", "bid", 0) == [0, 0]


def test_a_game_of_dice_has_no_cards_and_its_rolls_are_bounded(tmp_path):
    rules = """language 1
game "Dice"
players 2
track shown = 1
action go(n from 1 to shown)
play:
    roll die from 1 to 6
    set shown to die
    as seat(1):
        choose go
"""
    (tmp_path / "dice.cardrules").write_text(rules + EVERYONE_WINS)
    env = cardrules.env(tmp_path / "dice.cardrules")
    env.reset(seed=1)
    assert env.action_space("player_0").n == 6
    assert part(env, "player_1", "tracks", "shown") == [1, len(offered(env))]


def test_what_was_pointed_out_is_observed_by_a_seat_that_cannot_see_its_cards(env_of):
    rules = """zone fan per player: seen by others
action go
play:
    shuffle stock
    deal 2 from stock to each fan
    point out seat(1).fan where suit is hearts
    as seat(1):
        choose go
"""
    env = env_of(rules + EVERYONE_WINS, players=2)
    env.reset(options={"stack": ["AH", "2S", "3C", "4S"]})
    fan = env.match.reveal()["zones"]["fan"][0]
    facts = part(env, "player_0", "facts", "fan", 0)
    # The suits are clubs, diamonds, hearts and spades, and a 1 rules one out.
    assert dict(zip(fan, [facts[:4], facts[4:8]], strict=True)) == {
        "AH": [1, 1, 0, 1],
        "3C": [0, 0, 1, 0],
    }
    assert not any(facts[8:]) and part(env, "player_0", "zones", "fan", 0) == [2] + [0] * 104
