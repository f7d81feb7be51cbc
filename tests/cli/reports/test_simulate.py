import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from cardrules.analysis.simulation import playing
from cardrules_cli.reports import running
from small_games import HIGHEST, LOUDEST, holds, report, run, topics, write

RANDOM = "--players random,random"


def test_the_odds_of_high_card_are_found():
    found = report(f"simulate {write()} {RANDOM} --games 2000")
    # The second card is level with the first 3 times in 51.
    assert holds(found["draws"]["share"], 3 / 51)
    assert all(holds(seat["win_rate"], 24 / 51) for seat in found["seats"])
    assert all(holds(seat["score"], 1.5) for seat in found["seats"])
    assert sum(seat["wins"] for seat in found["seats"]) + found["draws"]["games"] == 2000
    assert (found["length"]["median"], found["choices"]["mean"]["value"]) == (2, 2)
    assert [(each["name"], each["used"]) for each in found["actions"]] == [("name", 4000)]
    assert [(each["name"], each["games"]) for each in found["endings"]] == [("shown", 2000)]
    cards = {card["id"]: card for card in found["cards"]}
    assert cards["AS"]["action"] is None and cards["AS"]["win_rate"]["value"] == 0
    assert holds(cards["KS"]["win_rate"], 48 / 51)
    assert sum(card["games"] for card in cards.values()) == 4000
    assert "seats_unclear" in topics(found) and "card_results" in topics(found)


def test_a_seats_advantage_is_not_taken_for_a_players():
    found = report(f"simulate {write()} --players A=random,B=random --games 60 --set bonus=13")
    assert [seat["wins"] for seat in found["seats"]] == [60, 0]
    assert [player["wins"] for player in found["players"]] == [30, 30]
    assert topics(found)[:2] == ["seat_advantage", "players_unclear"]


def test_a_players_advantage_is_not_taken_for_a_seats():
    players = "--players small_bots:Chatty,small_bots:Low,small_bots:Low"
    found = report(f"simulate {write(LOUDEST, 3)} {players} --games 90")
    assert (found["games"], found["deals"]) == (90, 30)
    assert [seat["wins"] for seat in found["seats"]] == [30, 30, 30]
    assert [(each["seats"], each["wins"], each["score"]["value"]) for each in found["players"]] == [
        (1, 90, 2),
        (2, 0, 1),
    ]
    assert topics(found)[0] == "player_advantage" and "seats_unclear" in topics(found)


def test_a_shared_win_counts_for_each_and_a_win_for_all_is_a_draw():
    game = write(LOUDEST, 3)
    found = report(
        f"simulate {game} --players small_bots:High,small_bots:High,small_bots:Low --games 6"
    )
    assert [seat["wins"] for seat in found["seats"]] == [4, 4, 4]
    assert (found["shared_wins"]["games"], found["draws"]["games"]) == (6, 0)
    found = report(f"simulate {game} --players {','.join(['small_bots:Low'] * 3)} --games 6")
    assert (found["seats"][0]["wins"], found["draws"]["games"]) == (0, 6)


def test_partners_win_together_and_share_nothing():
    game = write("teams 2\nending heard:\n    winners best teams by higher sum(members.said)", 4)
    found = report(
        f"simulate {game} --players {','.join(['small_bots:High,small_bots:Low'] * 2)} --games 8"
    )
    assert (found["deals"], found["shared_wins"]["games"]) == (4, 0)
    assert [seat["team"] for seat in found["seats"]] == [0, 1, 0, 1]
    assert [each["advantage"]["value"] for each in found["players"]] == [1, -1]


@pytest.mark.parametrize("players", [1, 2])
def test_where_all_win_or_lose_there_are_no_draws_and_no_rivals(players):
    game = write("ending judged:\n    winners everyone if seat(1).said is 2 else []", players)
    found = report(f"simulate {game} --players {','.join(['random'] * players)} --games 200")
    assert found["draws"]["games"] == 0 and topics(found)[0] == "wins"
    assert all(holds(seat["win_rate"], 0.5) for seat in found["seats"])
    assert found["seats"][0]["advantage"]["value"] is None


def test_cards_are_counted_for_each_action_that_names_them():
    rest = """zone spent: seen by all
action spend(card from my.hand):
    move card to spent
action claim(card from spent where number is max(spent.number)):
    move card to my.hand
replace ending shown:
    winners seat(1)
replace play:
    move top(2, stock) to seat(2).hand
    as seat(2):
        choose spend
    as seat(1):
        choose claim
"""
    base = write()
    variant = f'language 1\ngame "V" extends "{base}"\n' + rest
    with open("variant.cardrules", "w") as file:
        file.write(variant)
    found = report(f"simulate variant.cardrules {RANDOM} --games 100")
    for action, wins in (("spend", 0), ("claim", 1)):
        cards = [card for card in found["cards"] if card["action"] == action and card["games"]]
        assert len(cards) == 2 and sum(card["games"] for card in cards) == 100
        assert all(holds(card["pick_rate"], 0.5) for card in cards)
        assert {card["win_rate"]["value"] for card in cards} == {wins}
    # The rules force which two cards are chosen, and who wins.
    assert not {"card_picks", "card_results"} & set(topics(found))


def test_games_past_the_move_limit_are_counted():
    assert report(f"simulate {write()} --games 3 --max-moves 2")["unfinished"]["games"] == 0
    found = report(f"simulate {write()} {RANDOM} --games 3 --max-moves 1")
    assert (found["games"], found["unfinished"]["games"], found["draws"]["games"]) == (3, 3, 0)
    assert found["unfinished"]["causes"][0]["reason"] == "move_limit"
    assert (
        "3 of 3 games did not finish" in run(f"simulate {write()} --games 3 --max-moves 1").output
    )


def test_a_rule_fault_is_counted_and_told_with_its_line():
    game = write("ending shown:\n    winners the(best players by higher said)")
    found = report(f"simulate {game} {RANDOM} --games 100", code=1)
    [cause] = found["unfinished"]["causes"]
    assert cause["reason"] == "rule_fault" and cause["message"].startswith(f"{game}:21:")
    assert holds(found["unfinished"]["share"], 0.5)
    assert sum(seat["wins"] for seat in found["seats"]) + cause["games"] == 100


@pytest.mark.parametrize("bot, games, why", [("Fussy", 5, "ZeroDivision"), ("Quitter", 10, "quit")])
def test_a_failing_bot_is_counted_and_named(bot, games, why):
    found = report(f"simulate {write()} --players small_bots:{bot},random --games 10", code=1)
    [cause] = found["unfinished"]["causes"]
    assert (cause["reason"], cause["games"]) == ("bot_fault", games)
    assert bot in cause["message"] and why in cause["message"]


def test_slow_games_are_cut_short_only_if_no_number_was_asked_for(monkeypatch):
    monkeypatch.setattr(running, "USUAL_WORK", 1)
    short = report(f"simulate {write()} {RANDOM}")
    assert (short["games"], short["stopped"]) == (20, "budget")
    assert report(f"simulate {write()} {RANDOM} --games 20") == short | {"stopped": None}
    assert report(f"simulate {write()} {RANDOM} --games 25")["games"] == 25


def test_another_seed_gives_other_games():
    one, other = (report(f"simulate {write()} {RANDOM} --games 30 --seed {n}") for n in (1, 2))
    assert one["cards"] != other["cards"]


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--games 0", "--games"),
        ("--players human,random", "no kind of player"),
        ("--players random", "one entry for each seat"),
        ("--players A=random,A=easy", "same name"),
        ("--set bonus=lots", "--set"),
        ("--jobs 2 --scheduler ADDRESS", "not both"),
    ],
)
def test_wrong_usage_is_explained(flags, words):
    done = run(f"simulate {write()} {flags}")
    assert done.exit_code == 2 and words in done.stderr


def test_the_report_in_a_terminal(snapshot):
    game = write(HIGHEST)
    done = run(f"simulate {game} --players Nia=random,random --games 400 --set bonus=3")
    assert done.stdout == snapshot


def test_the_deck_is_named_and_each_pick_is_counted():
    found = report(f"simulate {write()} --players small_bots:High,random --games 400")
    assert found["deck"] == {"name": None, "cards": 52}
    low, high = found["picks"]
    assert [(each["action"], each["name"], each["value"]) for each in (low, high)] == [
        ("name", "n", 1),
        ("name", "n", 2),
    ]
    assert low["used"] + high["used"] == low["offered"] == high["offered"] == 800
    assert holds(high["taken"], 3 / 4)
    found = report(f"simulate trumps --deck dinosaurs {RANDOM} --games 2")
    assert found["deck"] == {"name": "dinosaurs.csv", "cards": 24}


def variant(text):
    with open("variant.cardrules", "w") as file:
        file.write(f'language 1\ngame "V" extends "{write(LOUDEST)}"\n{text}\n')
    return "variant.cardrules"


def test_a_pick_counts_only_where_it_was_on_offer():
    game = variant('before name:\n    only if n is 2 or me is seat(1) else "No."')
    low, high = report(f"simulate {game} {RANDOM} --games 200")["picks"]
    assert (low["offered"], high["offered"]) == (200, 400)
    assert holds(low["taken"], 1 / 2) and holds(high["taken"], 3 / 4)


def said(found, topic):
    return [finding["text"] for finding in found["findings"] if finding["topic"] == topic]


@pytest.fixture
def easy_says(monkeypatch):
    """Puts a player of fixed habits in `easy`'s place, as a wrong or a right `aim` would."""

    def set_to(choose):
        monkeypatch.setattr(playing, "bot", lambda kind, seed: SimpleNamespace(choose=choose))

    return set_to


# Whoever says 1 never wins. `random` wins half of its games against that, and draws the rest.
@pytest.mark.parametrize(("players", "gain"), [("easy,easy", -1 / 4), ("easy,random", -1 / 2)])
def test_a_bot_that_always_makes_the_losing_pick_is_found(players, gain, easy_says):
    easy_says(lambda seat: seat.legal_moves()[0])
    found = report(f"simulate {write(LOUDEST)} --players {players} --games 400")
    assert holds(found["players"][0]["over_random"], gain) and found["games"] == 400
    [habit], [weakness] = said(found, "same_pick"), said(found, "no_better_than_random")
    assert "`easy` always picks `1` for `name`" in habit and "worse than `random`" in weakness


def test_a_bot_whose_picks_vary_and_pay_is_left_alone(easy_says):
    game = variant(
        "replace action name(n from 1 to 2):\n    set my.said to 1 if seat(n) is me else 0"
    )
    easy_says(lambda seat: seat.legal_moves()[seat.number])
    found = report(f"simulate {game} --games 400")
    assert holds(found["players"][0]["over_random"], 1 / 4)
    assert said(found, "same_pick") == said(found, "no_better_than_random") == []


def test_a_bot_that_always_takes_one_action_is_found(easy_says):
    game = variant(
        "action rest:\n    set my.said to 0\n"
        "replace play:\n    each player:\n        choose name or rest"
    )
    easy_says(lambda seat: seat.legal_moves()[-1])
    [habit] = said(report(f"simulate {game} --games 20"), "same_pick")
    assert "always chooses `rest` when it can: 40 of the 40" in habit


def test_somebodys_own_bot_is_not_blamed_on_the_aim():
    found = report(f"simulate {write(LOUDEST)} --players small_bots:Low,random --games 40")
    assert said(found, "same_pick") == said(found, "no_better_than_random") == []


WON = "seat(1).said is 2"


@pytest.mark.parametrize(
    ("parts", "ending", "is_shared"),
    [
        (f"define saved = everyone if {WON} else []", "winners saved", True),
        (f"define all_if(who) = who if {WON} else []", "winners all_if(players)", True),
        ("track saved = players\nafter name:\n    set saved to []", "winners saved", True),
        (f"define lit = {WON}", "winners players where lit", True),
        ("", "winners players where said is 2", False),
        ("define loud per player = said is 2", "winners players where loud", False),
        (f"define all_if(who) = who if {WON} else []", "winners all_if([seat(1)])", False),
        ("track saved = players\nafter name:\n    set saved to [me]", "winners saved", False),
    ],
)
def test_a_game_is_co_operative_however_its_winners_are_named(parts, ending, is_shared):
    game = write(f"{parts}\nending judged:\n    {ending}")
    found = report(f"simulate {game} {RANDOM} --games 20")
    assert (topics(found)[0] == "wins") == is_shared
    assert [seat["team"] for seat in found["seats"]] == [0, 0 if is_shared else 1]
    assert not (is_shared and found["draws"]["games"])


def test_each_of_several_cards_is_counted_and_copies_count_as_one():
    Path("deck.csv").write_text("name,qty,number\nCoin,3,1\nGem,1,2\n")
    rules = """card number: number
action spend(2 cards from stock)
ending heard:
    winners seat(1)
"""
    game = write(rules, 1, '"deck.csv"')
    text = Path(game).read_text().replace("deal 1 from stock to each hand", "show stock")
    Path(game).write_text(text.replace("choose name", "choose spend"))
    coin, gem = report(f"simulate {game} --players random --games 200")["cards"]
    assert (coin["name"], coin["games"], gem["name"]) == ("Coin", 200, "Gem")
    # The gem is in three of the six pairs.
    assert holds(gem["pick_rate"], 1 / 2)


def test_the_engine_is_named_and_changes_nothing_else(monkeypatch):
    pytest.importorskip("wasmtime")
    line = "simulate trumps --set round_limit=5 --games 3"
    monkeypatch.delenv("CARDRULES_ENGINE", raising=False)
    usual = report(line)
    assert (usual["engine"], report(f"{line} {RANDOM}")["engine"]) == ("native", "python")
    monkeypatch.setenv("CARDRULES_ENGINE", "python")
    assert report(line) == usual | {"engine": "python"}


BETS = """replace action name(any n from 1 to 100 + top(my.hand).number):
    set my.said to n"""


def test_a_bot_that_always_goes_all_in_is_found(easy_says):
    easy_says(lambda seat: seat.legal_moves()[-1])
    [habit] = said(report(f"simulate {variant(BETS)} --games 20"), "same_pick")
    assert "always picks the most that it can for `name`: 40 of the 40" in habit


def test_amounts_are_drawn_in_ranges():
    drawn = run(f"simulate {variant(BETS)} {RANDOM} --games 50").stdout
    chart = drawn.partition("Picked for `name`: n")[2].partition("\n\n")[0]
    times = re.findall(r"\d+ to \d+ +(\d+)", chart)
    assert len(times) <= 12 and sum(map(int, times)) == 100
