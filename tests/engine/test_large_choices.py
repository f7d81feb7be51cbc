"""A pick of several cards is exact. The oracle is brute force: the guards, on every selection."""

import random
from contextlib import suppress
from itertools import combinations
from math import comb

import pytest

import cardrules
from cardrules.analysis.review import review
from cardrules.api.match import detached, state_of
from cardrules.base.limits import STEPS
from cardrules.bots.playouts import Plan
from cardrules.compiler.queries import function_of, refuser
from cardrules.engine.picking import cards_to_add
from cardrules.runtime.faults import CAUGHT
from generated_guards import generated_picks


def loaded(tmp_path, text):
    (path := tmp_path / "picks.cardrules").write_text(text, encoding="utf-8")
    return cardrules.load(path)


def by_brute_force(state, action):
    """The legal picks, and whether the guards were at fault on any other."""
    code, table = state.code, (state, state.zones, state.values, 0)
    legal, has_fault = [], False
    for earlier in [(1,), (2,)] if action.picks[1:] else [()]:
        offered = function_of(code, action.picks[-1].items, *action.parameters[:-1])
        cards = offered(*table, *earlier)
        for way in (way for size in range(len(cards) + 1) for way in combinations(cards, size)):
            state.fuel = STEPS
            try:
                if refuser(code, action)(*table, *earlier, list(way)) is None:
                    legal.append((*earlier, way))
            except CAUGHT:
                has_fault = True
    return legal, has_fault


@pytest.mark.parametrize(
    "seeds",
    [
        pytest.param(range(n, n + 20), marks=pytest.mark.slow if n else ())
        for n in range(0, 240, 20)
    ],
)
def test_generated_guards_list_what_brute_force_finds(tmp_path, seeds):
    compared = 0
    for seed in seeds:
        game = loaded(tmp_path, text := generated_picks(seed))
        for deal in range(3):
            match = game.start(1, deal)
            state = state_of(match)
            legal, has_fault = by_brute_force(state.copy(), state.code.program.actions["lay"])
            try:
                moves = match.legal_moves()
            except cardrules.RulesError:
                assert has_fault, text
                continue
            assert [move.values for move in moves if move.action == "lay"] == legal, text
            assert ("could" in moves) == bool(legal), text
            compared += 1
            for pick in state.open_picks()[:1] if not has_fault else ():
                ways = [set(way[-1]) for way in legal if way[:-1] == pick.values]
                chosen = set(random.Random(deal).sample(pick.items, min(deal, len(pick.items))))
                wanted = {card for way in ways if chosen <= way for card in way} - chosen
                # With no moves listed, each answer has to come from the search.
                state.legal = [moves[-1]]
                assert set(cards_to_add(state, pick._replace(is_listed=False), chosen)) == wanted, (
                    text
                )
    assert compared > len(seeds)


@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(4, 40), marks=pytest.mark.slow)])
def test_both_engines_search_alike(tmp_path, seeds):
    pytest.importorskip("wasmtime")
    from lockstep import agree, batches

    traps = []
    for seed in seeds:
        game = loaded(tmp_path, generated_picks(seed, hand=12))
        # Some guards are at fault on the first deal.
        with suppress(cardrules.RulesError):
            traps += [agree(x)[1] for x in batches(game, 1, Plan([{}], 4, False), seed, 1, 2)]
    # A row that traps is played again in Python, and so shows nothing.
    assert traps.count(0) > len(seeds)


GAME = """language 1
game "Large"
players 1
deck standard
meld set: 3 or more, same rank
meld run: 3 or more, same suit, consecutive number
zone stock: seen by all, starts full
zone hand: seen by all
zone taken: seen by all
action take({picks} from hand):
    only if {guard} else "No."
    move cards to taken
action pass
play:
    move top({cards}, stock) to hand
    as seat(1):
        choose {offer}
ending over:
    winners []
aim sum(c.number - 7 for c in taken)
"""
ASK = 'before pass:\n    only if not can take else "You can."\n'


def game_of(tmp_path, picks, guard, cards=26, offer="take or pass", more=""):
    """The hand is the clubs from the ace up, then the diamonds, and so on."""
    return loaded(tmp_path, GAME.format(**locals()) + more)


ONE_RANK = "count(distinct(cards.rank)) is 1"
NO_REPEATS = "count(distinct(cards.rank)) is count(cards)"
NO_GAPS = "max(cards.number) - min(cards.number) is count(cards) - 1"
PAIRS = "none(groups(cards, rank) where count(it) is not 2)"
SHAPE = "(count(group) for group in groups(cards, rank))"


@pytest.mark.parametrize(
    ("picks", "guard", "cards", "ways"),
    [
        ("some cards", f"count(cards) is 4 and {ONE_RANK}", 40, 1),
        ("some cards", "none(cards where rank is not first(cards).rank)", 26, 13 * 3),
        ("4 cards", 'cards is "5C QC 9D 2H"', 30, 1),
        ("4 cards", NO_REPEATS, 26, comb(13, 4) * 2**4),
        ("5 cards", f"{NO_REPEATS} and {NO_GAPS}", 26, 9 * 2**5),
        ("some cards", f"count(cards) above 22 and {PAIRS}", 26, 13 + 1),
        ("1 to 5 cards", f"{SHAPE} is [3, 2]", 27, 12),
        ("8 cards", "count(groups(cards, rank) where count(it) is 3) is 2", 28, comb(22, 2)),
        # Each of three whole suits has 11 runs of three, 10 of four, and so on.
        ("some cards", "run(cards) or set(cards)", 39, 3 * sum(range(12)) + 13),
        # A run of six, or two of three with a gap between or in different suits.
        ("6 cards", "leftover(cards, number) is 0", 26, 2 * (8 + comb(8, 2)) + 11 * 11),
        # Three suits hold three each of A, 2, 3 and 4: 4, 3+1, 2+2 and 2+1+1.
        ("some cards", "sum(cards.number) is 4", 39, 3 + 3 * 3 + 3 + 3 * 3),
        ("some cards", "sum(cards.number) at least 181", 26, 1 + 2),
        ("some cards", "sum(2 * c.number for c in cards) is 121", 26, 0),
        ("some cards", "set(cards)", 26, 0),
        ("6 cards", "count(cards) is 7", 30, 0),
    ],
)
def test_a_large_hand_is_listed_in_full_and_can_is_exact(tmp_path, picks, guard, cards, ways):
    moves = game_of(tmp_path, picks, guard, cards, more=ASK).start().legal_moves()
    assert not moves.is_partial
    assert [move.action for move in moves] == (["take"] * ways or ["pass"])


def test_too_many_ways_are_marked_and_each_is_reached_card_by_card(tmp_path):
    match = game_of(tmp_path, "some cards", "sum(cards.number) at most 60").start()
    seat, moves = match.seat(0), match.legal_moves()
    assert moves.is_partial and len(moves) < 100
    text = "take KC KD QC QD"
    for holder in seat, detached(seat):
        assert holder.legal_moves().is_partial
        assert holder.cards_to_add(text + " 8D") == ["AC", "2C", "AD", "2D"]
        assert holder.is_legal(text + " 10D") and not holder.is_legal(text + " JD")
    match.apply(text + " 10D")
    assert sorted(cardrules.restore(match.record()).reveal()["zones"]["taken"]) == sorted(
        ["KC", "KD", "QC", "QD", "10D"]
    )


def test_an_amount_is_marked_if_only_some_are_listed(tmp_path):
    for most, is_partial in (5, False), (500, True):
        more = f"action bet(any amount from 1 to {most})\n"
        match = game_of(tmp_path, "some cards", "yes", offer="bet", more=more).start()
        assert match.legal_moves().is_partial == is_partial


@pytest.mark.slow
def test_bots_reach_ways_that_are_not_listed(tmp_path):
    match = game_of(tmp_path, "some cards", "yes", cards=20).start()
    seat, listed = match.seat(0), match.legal_moves()
    assert sum(cardrules.bot("random", n).choose(seat) not in listed for n in range(20)) > 10
    # The best is the six clubs from the eight up, for 21. Sevens make no difference.
    worth = {card: fields["number"] - 7 for card, fields in cardrules.load("gin").cards.items()}
    best_listed = max(sum(map(worth.get, move.args[0])) for move in listed[:-1])
    chosen = cardrules.bot("bot").choose(seat)
    assert sum(map(worth.get, chosen.args[0])) > best_listed and seat.is_legal(chosen)


def test_each_earlier_pick_gets_some_ways(tmp_path):
    picks, guard = "n from 1 to 50, some cards", "count(cards where number above 1) above 2"
    moves = game_of(tmp_path, picks, guard, 10).start().legal_moves()
    assert moves.is_partial and {move.args[0] for move in moves[:-1]} == set(range(1, 51))


HARD = "remainder(sum(cards.number), 500) is 499"


def test_a_guard_that_defeats_the_search_is_never_guessed_at(tmp_path):
    moves = game_of(tmp_path, "some cards", HARD).start().legal_moves()
    assert moves == ["pass"] and moves.is_partial
    for offer, more in ("take", ""), ("pass", ASK):
        with pytest.raises(cardrules.RulesError, match="too many ways"):
            game_of(tmp_path, "some cards", HARD, offer=offer, more=more).start().legal_moves()


def test_a_search_that_gives_up_still_finds_ways_that_are_common(tmp_path):
    # The search starts among the millions of ways that hold the ace of clubs, and none is legal.
    guard = 'remainder(count(cards where it is "AC"), 2) is 0'
    guard += " and remainder(count(distinct(cards.suit)) + sum(cards.number), 5) is 0"
    moves = game_of(tmp_path, "some cards", guard, offer="take").start().legal_moves()
    assert moves.is_partial and moves and not any("AC" in move for move in moves)


@pytest.mark.parametrize(
    ("guard", "cards", "is_hard"),
    [
        (HARD, 26, True),
        ("remainder(sum(cards.number), 2) is 0", 26, True),
        (HARD, 12, False),
        (f"{HARD} and count(cards) below 4", 26, False),
        pytest.param("sum(cards.number) above 5", 26, False, marks=pytest.mark.slow),
    ],
)
def test_check_says_beforehand_if_a_guard_defeats_the_search(tmp_path, guard, cards, is_hard):
    game_of(tmp_path, "some cards", guard, cards)
    found = [x for x in review(tmp_path / "picks.cardrules").problems if x.code == "hard-guard"]
    assert [x.line for x in found] == [11] * is_hard


@pytest.mark.parametrize(
    ("first", "step"),
    [
        ("count(x)", "{}(x + x)"),
        ("sum(x.number)", "{}(x where it in x)"),
        ("count(x)", "1 if {0}(x) above 0 else 0"),
        ("count(x)", "count(x) if any(x where number is 5) else 1 + {}(x)"),
    ],
)
def test_defines_that_double_when_written_out_still_load(tmp_path, first, step):
    lines = [f"define f0(x) = {first}"]
    lines += [f"define f{n}(x) = {step.format(f'f{n - 1}')}" for n in range(1, 16)]
    game = game_of(tmp_path, "1 cards", "f15(cards) above 0", 3, more="\n".join(lines) + "\n")
    assert game.start().legal_moves() == ["take AC", "take 2C", "take 3C", "pass"]
