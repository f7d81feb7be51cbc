import csv
import re
from pathlib import Path

import pytest

from small_games import HIGHEST, LOUDEST, holds, report, run, topics, write

RANDOM = "--players random,random"


def test_an_option_that_does_nothing_changes_nothing_at_all():
    found = report(f"compare {write()} --vary unused=0,1 {RANDOM} --games 100")
    for rows in ("differences", "pick_differences", "card_differences"):
        assert {row["change"]["value"] for row in found[rows]} - {None} == {0}
    assert topics(found) == ["differences_unclear"]


def test_a_sweep_finds_the_true_change_and_no_other():
    found = report(f"compare {write()} --vary bonus=0,1,13 {RANDOM} --games 600")
    assert [each["label"] for each in found["versions"]] == ["bonus=0", "bonus=1", "bonus=13"]
    real = {
        (row["version"], row["measure"], row["which"]): row["change"]
        for row in found["differences"]
        if row["real"]
    }
    # A bonus of 1 turns each draw into a win. Unpaired, 600 games could not show so small a change.
    assert holds(real[1, "win_rate", 0], 3 / 51)
    assert holds(real[2, "win_rate", 0], 27 / 51) and holds(real[2, "win_rate", 1], -24 / 51)
    assert {measure for _, measure, _ in real} == {"win_rate", "draws"}


def test_each_version_is_what_simulate_reports():
    games = write(HIGHEST, name="a.cardrules"), write(LOUDEST, name="b.cardrules")
    flags = "--players A=random,B=random --games 41 --seed 9"
    found = report(f"compare {' '.join(games)} {flags} --csv rows.csv")
    for game, version in zip(games, found["versions"], strict=True):
        assert version | {"stopped": None} == report(f"simulate {game} {flags}") | {"label": game}
    with open("rows.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    seeds = [[row["seed"] for row in rows if row["version"] == game] for game in games]
    assert seeds[0] == seeds[1] and len(seeds[0]) == 41


def test_a_few_deals_prove_nothing():
    found = report(f"compare {write()} --vary bonus=0,13 {RANDOM} --games 19")
    assert not any(row["real"] for row in found["differences"]) and topics(found) == ["sample"]


@pytest.mark.parametrize(
    "flags, words",
    [
        ("", "second game"),
        ("--vary bonus=1", "two or more"),
        ("--vary bonus=1,1", "two or more"),
        ("--vary bonus", "two or more"),
        ("--vary bonus=1,lots", "--vary"),
        ("--vary bonsu=1,2", "bonus"),
        ("--vary bonus=1,2 --vary bonus=3,4", "twice"),
        ("--vary bonus=1,2 --set bonus=3", "both"),
        ("three.cardrules", "number of players"),
    ],
)
def test_wrong_usage_is_explained(flags, words):
    write(players=3, name="three.cardrules")
    done = run(f"compare {write()} {flags}")
    assert done.exit_code == 2 and words in done.stderr


def test_the_comparison_in_a_terminal(snapshot):
    games = write(HIGHEST, name="a.cardrules"), write(LOUDEST, name="b.cardrules")
    assert run(f"compare {' '.join(games)} {RANDOM} --games 200").stdout == snapshot


def decks(**numbers):
    for name, cards in numbers.items():
        rows = "".join(f"{card},{number}\n" for card, number in cards.items())
        Path(f"{name}.csv").write_text(f"name,number\n{rows}")
    return write(f"card number: number\n{HIGHEST}", deck='"old.csv"')


EVEN = {"Ant": 1, "Bee": 2, "Cat": 3, "Dog": 4}


def test_decks_are_compared_card_by_card():
    game = decks(old=EVEN, new=EVEN | {"Ant": 9})
    found = report(f"compare {game} --deck old.csv --deck new.csv {RANDOM} --games 600")
    assert [each["deck"]["name"] for each in found["versions"]] == ["old.csv", "new.csv"]
    # The ant beat none of the other three, and now beats them all.
    for row in found["card_differences"]:
        assert row["real"] and holds(row["change"], 1 if row["name"] == "Ant" else -1 / 3)
    assert len(found["card_differences"]) == 4 and topics(found) == ["card_difference"]
    assert "Ant up from 0.0% to 100.0%" in found["findings"][0]["text"]


def test_one_deck_is_set_against_the_games_own_and_a_new_card_against_its_deck():
    level = dict.fromkeys(EVEN, 1)
    game = decks(old=level, new=level | {"Dragon": 9})
    found = report(f"compare {game} --deck new.csv {RANDOM} --games 200")
    assert [each["label"] for each in found["versions"]] == ["its own deck", "new.csv"]
    text = found["findings"][-1]["text"]
    assert text.startswith("Only in new.csv: ") and text.endswith("Dragon (100.0%).")


@pytest.mark.parametrize(("change", "are_alike"), [({"Ant": 9}, True), ({"Dragon": 9}, False)])
def test_only_decks_of_one_size_are_said_to_be_dealt_alike(change, are_alike):
    game = decks(old=EVEN, new=EVEN | change)
    told = run(f"compare {game} --deck new.csv {RANDOM} --games 4").output
    assert ("played the same deals" in " ".join(told.split())) == are_alike


def test_a_change_in_what_is_picked_is_found():
    base = write(f"{LOUDEST}\naim my.said if bonus is 0 else 0 - my.said")
    rules = Path(base).read_text()
    Path(base).write_text(rules.replace("by higher said", "by higher 0"))
    found = report(f"compare {base} --vary bonus=0,1 --games 30")
    changes = {row["value"]: row["change"]["value"] for row in found["pick_differences"]}
    assert changes == {1: 1, 2: -1} and "pick_difference" in topics(found)


@pytest.mark.slow
def test_the_tutorials_comparison_shows_a_real_difference():
    page = (Path(__file__).parents[3] / "docs/guide/tutorial.md").read_text(encoding="utf-8")
    line = re.search(r"^\$ cardrules (compare .*)", page, re.MULTILINE)[1]
    for name in line.split()[1:3]:
        rules = re.search(rf"`{name}`.*?```cardrules\n(.*?)```", page, re.DOTALL)[1]
        Path(name).write_text(rules, encoding="utf-8")
    assert "length" in [row["measure"] for row in report(line)["differences"] if row["real"]]
