"""Chooses the charts for a deck's report."""

from __future__ import annotations

from cardrules.analysis.balance.report import Json
from cardrules.analysis.simulation.intervals import Estimate
from cardrules.analysis.simulation.wording import joined, percent
from cardrules.base.decimals import as_score
from cardrules.base.problems import counted
from cardrules_cli.reports.charts import Chart, Column, Page, Row

CLOSEST_PAIRS = 3
# A terminal lists every card of a deck up to this size, and else the strongest and weakest.
LISTED_CARDS = 60
ROLES = {
    "cost": "Cost",
    "type": "Type",
    "keywords": "Keywords",
    "rules": "Rules text",
    "flavour": "Flavour",
    "": "Other fields",
    "notes": "Not printed",
}


def deck_page(report: Json, with_notes: bool) -> Page:
    fields = {field["name"]: field for field in report["fields"]}
    notes = [
        f"{note['severity'].capitalize()}, line {note['line']}: {note['message']} ({note['help']})."
        for note in report["notes"]
    ]
    charts = [_counts(report, count, fields) for count in report["counts"]]
    if report["categories"]:
        charts = [_categories(report, fields), _agreements(report, fields), _cards(report, fields)]
    all_well = ["Nothing: every card can win and lose, and no category needs changing."]
    return Page(
        report["deck"],
        [*_as_read(report), *notes * with_notes],
        [chart for chart in charts if chart.rows],
        [finding["text"] for finding in report["findings"]] or all_well * report["for_calling"],
    )


def _as_read(report: Json) -> list[str]:
    cards = report["cards"]
    size = counted(report["size"], "card")
    size += f", {len(cards):,} of them different" * (len(cards) < report["size"])
    lines = [f"{size}: {joined([card['name'] for card in cards])}."]
    if pictures := sum(bool(card["picture"]) for card in cards):
        lines.append(f"Pictures are named for {pictures:,} of the {len(cards):,}.")
    if not report["for_calling"]:
        for role, what in ROLES.items():
            labels = [field["label"] for field in report["fields"] if field["role"] == role]
            lines += [f"{what}: {', '.join(dict.fromkeys(labels))}."] * bool(labels)
    elif others := [field["label"] for field in report["fields"] if not field["category"]]:
        lines.append(f"Not categories: {', '.join(others)}.")
    return lines


def _counts(report: Json, count: Json, fields: dict[str, Json]) -> Chart:
    field = fields[count["field"]]
    has_costs = field["role"] != "cost" and any(x["mean_cost"] is not None for x in count["values"])
    rows = []
    for each in count["values"]:
        cost = "" if each["mean_cost"] is None else f"{each['mean_cost']:.1f}"
        extras = percent(each["cards"] / report["size"]), *[cost] * has_costs
        rows.append(Row(each["value"] or "(blank)", (Estimate(each["cards"]),), extras))
    columns = [Column("cards", lambda cards: f"{cards:,.0f}")]
    return Chart(f"By {field['label']}", columns, rows, ("share", *["mean cost"] * has_costs))


def _categories(report: Json, fields: dict[str, Json]) -> Chart:
    rows = []
    for category in report["categories"]:
        name, field = category["name"], fields[category["name"]]
        written = {
            c["values"][name]: c["written"][name] for c in report["cards"] if name in c["written"]
        }
        ends = [category[end] for end in ("worst", "best") if category[end] is not None]
        scores = " to ".join(written.get(x) or as_score(x, field["unit"]) for x in ends) or "none"
        label = field["label"] + f" ({field['unit']})" * bool(field["unit"])
        wins = "lowest" if field["lower_wins"] else "highest"
        extras = wins, scores, percent(category["tie_chance"])
        rows.append(Row(label, (Estimate(category["best_call"]),), extras))
    note = f"When the caller makes the best call, {percent(report['tie_chance'])} of duels tie."
    columns = [Column("best call for", percent, share=True)]
    return Chart("Categories", columns, rows, ("wins", "worst to best", "ties"), note)


def _agreements(report: Json, fields: dict[str, Json]) -> Chart:
    rows = [
        Row(
            " and ".join(fields[n]["label"] for n in pair["categories"]), (Estimate(pair["share"]),)
        )
        for pair in report["agreements"][:CLOSEST_PAIRS]
    ]
    note = "Categories that have nothing to do with each other agree about half the time."
    columns = [Column("same winner", percent, share=True)]
    return Chart("The categories most alike", columns, rows, note=note)


def _cards(report: Json, fields: dict[str, Json]) -> Chart:
    rows = []
    for card in sorted(report["cards"], key=lambda card: -card["win_chance"]):
        best = fields[card["best"][0]]["label"] + f" +{len(card['best']) - 1}" * bool(
            card["best"][1:]
        )
        label = card["name"] + f" ×{card['copies']}" * (card["copies"] > 1)
        extras = "none" if card["cannot_win"] else best, percent(card["tie_chance"])
        is_flawed = card["cannot_win"] or card["cannot_lose"]
        rows.append(Row(label, (Estimate(card["win_chance"]),), extras, marked=is_flawed))
    sure = [card["name"] for card in report["cards"] if not card["lose_chance"]]
    note = f"Each makes its best call against one other card. Never beaten so: {joined(sure)}."
    columns = [Column("wins", percent, share=True)]
    return Chart("Cards", columns, rows, ("best call", "ties"), note, len(rows) > LISTED_CARDS)
