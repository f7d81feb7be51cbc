"""What a card causes, changing its numbers, and looking for a cure."""

from pathlib import Path

import pytest

from small_games import holds, report, run, topics, write

# Each takes two of five cards that are dealt for them alone. Power less cost, and a die, wins.
MARKET = """language 1
game "Market"
players 2
deck "cards.csv"
card power, cost: number
zone stock: hidden, starts full
zone offer per player: seen by owner
zone army per player: seen by all
track luck per player = 0
define total per player = sum(army.power) - sum(army.cost) + luck
action take(card from my.offer):
    move card to my.army
play:
    shuffle stock
    deal 5 from stock to each offer
    repeat 2 times:
        each player:
            choose take
    roll players.luck from 1 to 4
ending counted:
    winners best players by higher total
aim my.total
"""


def market(**planted):
    """Each card's power is its cost."""
    cards = {f"C{n}": (n % 5 + 1, n % 5 + 1) for n in range(14)} | planted
    rows = [f"{name},{power},{cost}" for name, (power, cost) in cards.items()]
    Path("cards.csv").write_text("\n".join(["Name,Power,Cost", *rows]))
    Path("market.cardrules").write_text(MARKET)
    return "market.cardrules"


@pytest.mark.slow
def test_a_planted_card_is_named_first_and_a_fair_deck_has_none():
    found = report(f"simulate {market(Giant=(12, 3))} --games 200")
    assert topics(found)[0] == "strong_card" and len(found["findings"]) <= 5
    assert found["findings"][0]["text"].startswith("Giant is too strong for its cost")
    assert "strong_card" not in topics(report(f"simulate {market()} --games 200"))


def test_a_cards_number_is_varied_without_a_copy_of_the_sheet():
    game = market(**{"Old Giant": (12, 3)})
    found = report(
        f"compare {game} --players random,random --games 300", "--vary", "old giant.Cost=3,30"
    )
    cheap, dear = (
        next(card for card in version["cards"] if card["name"] == "Old Giant")["win_rate"]["value"]
        for version in found["versions"]
    )
    # Either is more than the dice can make up.
    assert (cheap, dear) == (1, 0)
    for wrong, advice in [("Old Gaint.cost=1,2", "Old Giant"), ("C1.size=1,2", "`cost`")]:
        done = run(f"compare {game}", "--vary", wrong)
        assert done.exit_code == 2 and advice in done.output


@pytest.mark.slow
def test_tune_makes_a_strong_card_dearer_and_edits_nothing():
    game = market(Giant=(6, 3))
    sheet = Path("cards.csv").read_text()
    done = run(f"tune {game} --games 200 --html tuned.html")
    assert "Change cost of Giant from 3 to" in done.output.replace("`", "")
    assert "That held on fresh deals" in done.output
    assert "Giant" in Path("tuned.html").read_text("utf-8")
    assert Path("cards.csv").read_text() == sheet


def test_tune_finds_the_option_that_evens_the_seats_or_says_that_none_does():
    asked = f"tune {write()} --players random,random --games 500"
    found = report(f"{asked} --set bonus=2")
    assert found["verdict"] == "confirmed"
    assert [(each["name"], each["to"]) for each in found["changes"]] in (
        [("bonus", 0)],
        [("bonus", 1)],
    )
    assert report(asked)["verdict"] == "fair"
    write("ending rigged:\n    winners seat(1)")
    assert (found := report(asked))["verdict"] == "none_found" and found["changes"] == []


def test_a_decks_strength_is_told_from_its_seats():
    Path("cards.csv").write_text("Name,Power,red,blue,green\nAnt,1,1,,\nBee,2,,1,\nCat,2,,,1\n")
    Path("duel.cardrules").write_text(
        'language 1\ngame "Duel"\nplayers 2\ncard power: number\n'
        'deck "cards.csv", each player brings one of [red, blue, green]\n'
        "zone own per player: seen by all, starts full\naction go\n"
        "play:\n    each player:\n        choose go\n"
        "ending fought:\n    winners best players by higher sum(own.power) then first\n"
    )
    found = report("simulate duel.cardrules --players random,random --games 120")
    # Red always loses. Between the other two, the first seat wins.
    assert [deck["win_rate"]["value"] for deck in found["decks"]] == [0, 0.75, 0.75]
    assert found["decks"][1]["against"]["green"]["value"] == 0.5
    assert holds(found["seats"][0]["win_rate"], 4 / 6)
    assert found["findings"][0]["text"].startswith("The deck `red` is behind")


@pytest.mark.slow
def test_bots_finish_games_in_which_seats_have_their_own_names_for_copies():
    assert report("simulate gornest --games 3 --max-moves 400")["unfinished"]["games"] == 0
