"""A deck's report, against counting every pair of cards."""

import json
import random
from itertools import combinations

import pytest
from click.testing import CliRunner

from cardrules.analysis.balance import flaws, odds
from cardrules.analysis.balance.report import deck_report
from cardrules_cli.main import cardrules
from sheets import read

HEADINGS = {"a": "a", "b": "b (lower wins)", "c": "c"}


def report_of(rows):
    """`rows` are each card's scores, by id."""
    lines = [",".join(["name", *HEADINGS.values()])]
    lines += [
        ",".join([id, *("" if x is None else str(x) for x in row.values())])
        for id, row in rows.items()
    ]
    return deck_report(read("\n".join(lines)), "d.csv")


def random_rows(seed):
    chance = random.Random(seed)
    most, rows = chance.choice([2, 4, 30]), {}
    for number in range(chance.randint(4, 11)):
        a = chance.randint(0, most)
        b = most - a if seed % 3 == 0 else chance.randint(0, most)
        c = None if number and chance.random() < 0.2 else chance.randint(0, most) / 2
        rows[f"card{number}"] = {"a": a, "b": b, "c": c}
    return rows


def duel(one, other, category):
    """1, 0 or -1, as the first card wins, ties or loses."""
    x, y = one[category], other[category]
    if x is None or y is None:
        return (y is None) - (x is None)
    return ((x > y) - (x < y)) * (-1 if category == "b" else 1)


def results(rows, id):
    return {c: [duel(rows[id], rows[other], c) for other in rows if other != id] for c in HEADINGS}


@pytest.mark.parametrize("seed", range(30))
def test_the_odds_are_those_of_playing_every_pair(seed, monkeypatch):
    monkeypatch.setattr(odds, "BLOCK", 4)
    rows = random_rows(seed)
    report, pairs = report_of(rows), list(combinations(rows.values(), 2))
    calls = dict.fromkeys(HEADINGS, 0)
    for card in report["cards"]:
        found = results(rows, card["id"])
        records = {name: (each.count(1), each.count(0)) for name, each in found.items()}
        best = [name for name in HEADINGS if records[name] == max(records.values())]
        chances = [found[best[0]].count(result) / (len(rows) - 1) for result in (1, 0, -1)]
        assert card["best"] == best
        assert [card[f"{result}_chance"] for result in ("win", "tie", "lose")] == chances
        assert card["cannot_win"] == all(1 not in each for each in found.values())
        assert card["cannot_lose"] == all(-1 not in each for each in found.values())
        calls |= {name: calls[name] + 1 / len(best) / len(rows) for name in best}
    for category in report["categories"]:
        ties = sum(duel(*pair, category["name"]) == 0 for pair in pairs)
        assert category["tie_chance"] == pytest.approx(ties / len(pairs))
        assert category["best_call"] == pytest.approx(calls[category["name"]])
    for row in report["agreements"]:
        verdicts = [{duel(*pair, name) for name in row["categories"]} for pair in pairs]
        decided = [verdict for verdict in verdicts if verdict != {0}]
        assert row["share"] == pytest.approx(sum(len(v) == 1 for v in decided) / len(decided))


def test_the_changes_cure_what_they_say_they_do(monkeypatch):
    monkeypatch.setattr("cardrules.analysis.balance.report.FINDINGS", 99)
    kinds = set()
    # Here `c` is high only on the cards that are higher still in another category.
    idle = {f"card{n}": {"a": n, "b": n, "c": abs(4 * n - 29)} for n in range(16)}
    for rows in (idle, *map(random_rows, range(60))):
        cured = [finding for finding in report_of(rows)["findings"] if "cure" in finding["text"]]
        for change in (change for finding in cured for change in finding["changes"]):
            assert rows[change["card"]][change["category"]] == change["from"]
            rows[change["card"]][change["category"]] = change["to"]
        left = [(f["kind"], f["cards"], f["categories"]) for f in report_of(rows)["findings"]]
        assert not [f for f in cured if (f["kind"], f["cards"], f["categories"]) in left]
        kinds |= {finding["kind"] for finding in cured if finding["changes"]}
    assert kinds == {flaw.kind for flaw in flaws.Flaw.__subclasses__()}


def test_the_smallest_change_is_chosen():
    scores = {"ace": (100, 1, 90), "x": (50, 9, 88), "y": (10, 5, 20), "dud": (8, 50, 1)}
    report = report_of({id: dict(zip("abc", row, strict=True)) for id, row in scores.items()})
    assert [(f["kind"], [c["text"] for c in f["changes"]]) for f in report["findings"]] == [
        ("cannot_lose", ["the C of x from 88 to 91"]),
        ("cannot_win", ["the A of dud from 8 to 11"]),
    ]


SHEET = "Animal,Qty,Speed,Weight (kg ↓)\n<b>Otter,2,9,1\nHeron,1,4,2\nEel,,n/a,3\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deck.csv").write_text(SHEET, "utf-8")
    return lambda *words: CliRunner().invoke(cardrules, ["deck", *words], env={"COLUMNS": "80"})


def test_how_the_report_reads(run, snapshot):
    assert run("deck.csv").stdout == snapshot


def test_json_and_html(run, tmp_path):
    report = json.loads(run("deck.csv", "--json", "--html", "deck.html").stdout)
    assert (report["size"], [card["copies"] for card in report["cards"]]) == (4, [2, 1, 1])
    page = (tmp_path / "deck.html").read_text("utf-8")
    assert "&lt;b&gt;Otter" in page and "<b>" not in page and "number of copies" in page


def test_the_deck_is_never_written_over(run, tmp_path):
    assert run("deck.csv", "--html", "deck.csv").exit_code == 2
    assert (tmp_path / "deck.csv").read_text("utf-8") == SHEET


@pytest.mark.parametrize("text", ["name,a\nA,1"])
def test_a_deck_with_nothing_to_compare_says_so(run, tmp_path, text):
    (tmp_path / "deck.csv").write_text(text)
    assert "nothing to compare" in run("deck.csv").stdout


def test_a_game_says_which_fields_are_declared(run):
    report = json.loads(run("chwedlau", "--game", "brwydro", "--json").stdout)
    assert {field["name"]: field["kind"] for field in report["fields"]}["maint"] == "word"
