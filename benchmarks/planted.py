"""Whether a default `simulate` names a card that has been made too strong or too cheap.

    python benchmarks/planted.py [--runs 20] [--seed 0] [--fair]

The runs take the three games in turn. Each changes one card, drawn by its seed, in a copy of the
game's files. With `--fair` nothing is changed, and any card that is named is a false alarm.
"""

import argparse
import csv
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

RULES = Path(__file__).parents[1] / "rules"
PROGRAM = Path(sys.executable).with_name("cardrules")


def gornest(folder, luck, is_cheap):
    """A creature of cost 5 or more costs 4 less, or one of cost 3 or less gets +4 and +3."""
    sheet = folder / "decks" / "gornest.csv"
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8").splitlines(keepends=True)))
    dealt = [x for x in rows if x["Kind"] == "creature" and x["Dyfed"] + x["Annwn"] + x["Gwynedd"]]
    card = luck.choice(
        [x for x in dealt if int(x["Cost"]) in ((5, 6, 7) if is_cheap else (1, 2, 3))]
    )
    for field, more in {"Cost": -4}.items() if is_cheap else {"Attack": 4, "Health": 3}.items():
        card[field] = int(card[field]) + more
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return card["Name"]


def cantref(folder, luck, is_cheap):
    """A card of cost 5 or more costs 2, or one of money or land is worth three times as much."""
    rules = folder / "cantref.cardrules"
    text = rules.read_text(encoding="utf-8")
    wanted = r"cost ([5-8])" if is_cheap else r"(?:coins|acres) ([23]), cost"
    card = luck.choice([*re.finditer(rf"^    \d+ (?P<name>\w+): .*{wanted}", text, re.MULTILINE)])
    number = 2 if is_cheap else 3 * int(card[2])
    rules.write_text(f"{text[: card.start(2)]}{number}{text[card.end(2) :]}", encoding="utf-8")
    return card["name"]


def brwydro(folder, luck, is_cheap):
    """A card of Gwerth 8 or more costs 1, or one of Gwerth 4 or less gets 35 more in each score."""
    sheet = folder / "decks" / "chwedlau.yaml"
    deck = yaml.safe_load(sheet.read_text(encoding="utf-8"))
    card = luck.choice(
        [x for x in deck["cards"] if (x["gwerth"] > 7 if is_cheap else x["gwerth"] < 5)]
    )
    for field in () if is_cheap else ("cryfder", "medr", "swyn", "ofn"):
        card[field] += 35
    card["gwerth"] = 1 if is_cheap else card["gwerth"]
    sheet.write_text(yaml.safe_dump(deck, allow_unicode=True, sort_keys=False), encoding="utf-8")
    return card["name"] if isinstance(card["name"], str) else card["name"]["en"]


DECKS = {gornest: "gornest.csv", brwydro: "chwedlau.yaml"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--fair", action="store_true")
    given, count = parser.parse_args(), 0
    for seed in range(given.seed, given.seed + given.runs):
        plant, is_cheap = (gornest, cantref, brwydro)[seed % 3], seed % 2 == 1
        with tempfile.TemporaryDirectory() as temporary:
            folder = shutil.copytree(RULES, Path(temporary, "rules"))
            card = None if given.fair else plant(folder, random.Random(seed), is_cheap)
            rules = folder / f"{plant.__name__}.cardrules"
            command = [PROGRAM, "simulate", rules, "--json", f"--seed={seed}"]
            command += [f"--deck={folder / 'decks' / DECKS[plant]}"] if plant in DECKS else []
            report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        texts = [x["text"] for x in report["findings"] if x["topic"] == "strong_card"]
        named = [text.partition(" is too strong")[0] for text in texts]
        count += bool(named) if given.fair else named[:1] == [card]
        planted = f"{card}, {'cheap' if is_cheap else 'strong'}" if card else "nothing"
        print(
            f"| {plant.__name__} | {planted} | {report['games']} | {', '.join(named)} |", flush=True
        )
    print(f"{count} of {given.runs} {'blamed a card' if given.fair else 'named it first'}")


if __name__ == "__main__":
    main()
