import csv

import pytest

from small_games import HIGHEST, LOUDEST, holds, report, run, topics, write

RANDOM = "--players random,random"


def test_an_option_that_does_nothing_changes_nothing_at_all():
    found = report(f"compare {write()} --vary unused=0,1 {RANDOM} --games 100")
    assert {row["change"]["value"] for row in found["differences"]} == {0}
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
