"""What self-play should teach, with no aim and no tips, and how it is kept."""

import random
from collections import Counter

import pytest
from click.testing import CliRunner

import cardrules
from cardrules.api.match import knowledge_of, rulebook_of, state_of
from cardrules.bots import kinds, self_play, training
from cardrules.bots.habits import habits
from cardrules.bots.network import UNITS, Network, output, slope
from cardrules.bots.playouts import PolicyPlayer
from cardrules.bots.sampling import Sampler
from cardrules_cli.commands.train import command as train_command
from rule_text import game_from

# Staying wins if the card is red, and leaving wins if it is black.
COLOURS = """language 1
game "Colours"
players 2
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner
track points per player = 0
action stay:
    show my.hand
    add 3 if top(my.hand).colour is red else 0 to my.points
action go:
    show my.hand
    add 1 if top(my.hand).colour is black else 0 to my.points
play:
    shuffle stock
    deal 1 from stock to each hand
    each player:
        choose stay or go
ending done:
    winners players
scores my.points
"""
# Seat 1 says that its card is red, or keeps quiet. Whoever is wrong about a claim pays.
CLAIMS = """language 1
game "Claims"
players 2
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner
track coins per player = 0
action boast
action hush
action accept:
    add 1 to seat(1).coins
action doubt:
    show seat(1).hand
    add 2 if top(seat(1).hand).colour is black else -2 to my.coins
play:
    repeat 30 times:
        move deck to stock
        shuffle stock
        deal 1 from stock to each hand
        as seat(1):
            choose boast or hush
        if chose boast:
            as seat(2):
                choose accept or doubt
ending done:
    winners best players by higher coins
scores my.coins
aim my.coins - next(me).coins
"""
FACE_DOWN = """language 1
game "Face Down"
players 2
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner
zone laid: hidden
action lay(card from my.hand):
    move card to laid
tip lay "Lay a heart." if card.suit is hearts
play:
    shuffle stock
    deal 8 from stock to each hand
    each player:
        choose lay
ending done:
    winners players
"""


def code_of(game):
    return state_of(game.start(seed=0)).code


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(training, "_trained", {})


@pytest.mark.parametrize("bits", [0, 5, 0xFF00, 0xFFFF])
def test_packed_vectors_give_what_lists_of_numbers_would(bits):
    luck = random.Random(bits)
    rows = [[luck.randrange(-(2**22), 2**22) for _ in range(UNITS)] for _ in range(5)]
    weights = b"".join(x.to_bytes(4, "little", signed=True) for row in rows for x in row)
    network, units = Network(weights), list(map(sum, zip(*rows, strict=True)))
    halves = [1 if bits >> n % 16 & 1 == n // 16 else -1 for n in range(UNITS)]
    signs = [half if x >= 0 else -half for half, x in zip(halves, units, strict=True)]
    layer = network.layer(range(5))
    assert network.weights() == weights
    assert output(layer, bits) == sum(map(int.__mul__, signs, units))
    network.add([0], 7 * slope(layer, bits))
    moved = memoryview(network.weights()).cast("i")[:UNITS]
    assert list(moved) == [x + 7 * sign for x, sign in zip(rows[0], signs, strict=True)]


def test_it_learns_a_prior_and_a_value_from_the_scores_alone(tmp_path):
    game = game_from(tmp_path, COLOURS)
    plan = training.train(code_of(game), 4_000_000).plan
    # The second player has the last move, so its value is just what that move scores.
    for card, move, points in (("9H", "stay", 3), ("9S", "go", 1)):
        match = game.start(stack=["2C", card])
        match.apply("go")
        state = state_of(match)
        evaluator, legal = plan.policies[1][state.step], state.moves()
        priors = PolicyPlayer(plan).priors(evaluator, state, legal)
        assert legal[priors.index(max(priors))] == move
        assert evaluator.value(evaluator.observe(state, [])) == pytest.approx(points, abs=0.6)


def test_a_game_that_only_python_can_run_is_learned_from_far_fewer_games(tmp_path, monkeypatch):
    pytest.importorskip("wasmtime")
    code = code_of(game_from(tmp_path, COLOURS.replace("add 3 if", "add 3.0000001 if")))
    played, play = [], self_play._play
    monkeypatch.setattr(self_play, "_play", lambda *given: played.append(1) or play(*given))
    training.train(code, 5_000_000)
    # A game of it is over 100 units of work, and under 250.
    assert 5_000_000 / 250 / 51 < len(played) < 5_000_000 / 100 / 50


def test_how_a_sum_is_spelled_changes_no_input(tmp_path):
    plain = 'language 1\ngame "Plain" extends oh_hell\n'
    spelled = plain + (
        "replace phase take_trick(winner):\n"
        "    set winner.tricks to winner.tricks + 1\n"
        "    move players.table to winner.taken\n"
        "    set leader to winner\n"
        "    set led to nothing\n"
    )
    found = []
    for text in (plain, spelled):
        policy = training.Trainer(code_of(game_from(tmp_path, text)), True).plan.policies[0]
        found.append([[x[:5] for x in each.table.inputs] for each in policy.values()])
    assert found[0] == found[1] and all(len(inputs) > 3 for inputs in found[0])


def test_what_was_learned_is_read_from_the_cache(tmp_path, own_cache, monkeypatch):
    game = game_from(tmp_path, COLOURS)

    def weights():
        training._trained.clear()
        plan = training.trained_for(rulebook_of(game), code_of(game), 300_000).plan
        return next(iter(plan.policies[0].values())).network.weights()

    first = weights()
    monkeypatch.setattr(training.Trainer, "learn", lambda *_: pytest.fail("it learned again"))
    assert weights() == first
    (tmp_path / "game.cardrules").write_text(COLOURS.replace("add 3", "add 4"))
    game = cardrules.load(tmp_path / "game.cardrules")
    with pytest.raises(pytest.fail.Exception):
        weights()


def test_train_gives_hard_its_own_weights_and_leaves_bot_alone(tmp_path, own_cache):
    game = game_from(tmp_path, COLOURS)

    def weights(studied):
        plan = training.trained_for(rulebook_of(game), code_of(game), 300_000, True, studied).plan
        return next(iter(plan.policies[0].values())).network.weights()

    before = weights(True)
    path = str(tmp_path / "game.cardrules")
    result = CliRunner().invoke(train_command, [path, "--minutes", "0.01"])
    assert result.output == "`hard` has studied Colours for 2 players.\n"
    assert weights(False) == before != weights(True)
    refused = CliRunner().invoke(train_command, [path, "--players", "3"])
    assert refused.exit_code == 2 and "use --players 2" in refused.output


def after_claims(game, bluffs, answer):
    """Twelve claims are answered, all false or all true, and then one more is made."""
    match, claims = game.start(seed=1), 0
    while True:
        is_black = match.seat(0).view()["zones"]["hand"][0][0][-1] in "CS"
        match.apply("boast" if is_black == bluffs else "hush")
        if match.to_move == 1 and (claims := claims + 1) > 12:
            return match
        if match.to_move == 1:
            match.apply(answer)


@pytest.mark.parametrize(("bluffs", "move"), [(True, "doubt"), (False, "accept")])
def test_it_adapts_to_somebody_who_always_bluffs_or_never_does(tmp_path, bluffs, move, monkeypatch):
    # A game this small would otherwise be solved, and a solution plays the same against anybody.
    monkeypatch.setattr(training, "solve", lambda *_: None)
    match = after_claims(
        game_from(tmp_path, CLAIMS.replace("30 times", "60 times")), bluffs, "doubt"
    )
    assert {cardrules.bot(seed=seed).choose(match.seat(1)) for seed in range(3)} == {move}


def test_it_notices_somebody_who_never_challenges(tmp_path):
    match = after_claims(
        game_from(tmp_path, CLAIMS.replace("30 times", "60 times")), True, "accept"
    )
    usual = {"boast": 5, "hush": 5, "accept": 3, "doubt": 3}
    own, theirs = habits(knowledge_of(match.seat(0)), usual)
    assert not own and theirs["doubt"] < 0 < theirs["accept"]


def test_cards_laid_face_down_are_taken_to_be_those_that_their_player_would_lay(tmp_path):
    match = game_from(tmp_path, FACE_DOWN).start(seed=3)
    match.apply(match.legal_moves()[0])
    code = state_of(match).code
    sampler = Sampler(knowledge_of(match.seat(1)), training.train(code, 0).plan, random.Random(0))

    def share_of_hearts():
        laid = (sampler.any_sample().zones[code.zones.start["laid"]][0] for _ in range(200))
        return Counter(code.column("suit")[card] for card in laid)["hearts"] / 200

    # A hand of eight has a heart nine times in ten, and the tip makes one the likely choice.
    assert share_of_hearts() == pytest.approx(1 / 4, abs=0.1)
    assert sampler.replay_face_down(40_000) and share_of_hearts() > 0.6


@pytest.mark.parametrize("name", ["gin", "president", "goofspiel"])
def test_a_glance_at_the_true_table_sees_no_more_than_one_at_a_sample(name):
    match, luck = cardrules.load(name).start(seed=2), random.Random(2)
    for number in range(30):
        sample = match.seat(match.to_move).sample(number)
        moves = [kinds.easy_move(each, random.Random(number)) for each in (match, sample)]
        assert moves[0] == moves[1] is not None
        match.apply(luck.choice(match.legal_moves()))
        if match.over:
            break


@pytest.mark.parametrize(
    ("stack", "move"), [("2C 3C 4C 5C", "accept"), ("2C AC 4C 5C", "challenge")]
)
def test_it_challenges_a_large_claim_only_when_its_own_cards_rule_it_out(stack, move):
    """Seat 1 claims four aces. With no tips, self-play has hardly met such a claim."""
    aces_last = ["AC", "AD", "AH", "AS"] if move == "accept" else ["6C", "AD", "AH", "AS"]
    others = ["KC", "KD", "KH", "KS"]
    dealt = [card for lap in zip(aces_last, stack.split(), others, strict=True) for card in lap]
    match = cardrules.load("cheat").start(3, seed=1, stack=dealt)
    for each in [*(f"lay {card}" for card in aces_last), "claim A"]:
        match.apply(each)
    chosen = [kinds.without_tips("hard", seed).choose(match.seat(1)) for seed in range(3)]
    assert Counter(map(str, chosen)).most_common(1)[0][0] == move
