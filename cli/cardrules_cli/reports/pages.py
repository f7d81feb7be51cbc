"""Chooses the charts for a simulation's report, and for a comparison's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from cardrules.analysis.simulation.comparison import called, card_heading, measure_of, styles
from cardrules.analysis.simulation.intervals import Estimate
from cardrules.analysis.simulation.summary import Json, spread
from cardrules.analysis.simulation.wording import (
    Style,
    figure,
    interval,
    number,
    percent,
    points,
    signed,
)
from cardrules.base.problems import counted
from cardrules_cli.reports.charts import Chart, Column, Page, Row

STOPPED = {
    "budget": "These games are slow, so the run was kept short. Use --games to play more.",
    "interrupted": "Interrupted: this is the report so far.",
    "workers_failed": "The run broke off: this is the report so far.",
}
VERDICTS = {
    "too_few_games": "That is too few games to tell. Give more with --games.",
    "fair": "No card, seat or deck is clearly unfair, so there is nothing to change.",
    "none_found": "None of the changes that were tried cures this.",
    "not_confirmed": "That seemed to work, but did not hold on fresh deals. Try more --games.",
    "confirmed": "That held on fresh deals. No file has been changed.",
}
WINS = Column("wins", percent, share=True)
GAMES = Column("share of games", percent, share=True)
# A pick with more values than this is shown in ranges, or by its two ends.
MOST_PICKS = 20
CHANGE_EXTRAS = ("before", "after", "real?")


def simulation_page(report: Json) -> Page:
    options = ", ".join(f"{name}={_as_set(value)}" for name, value in report["options"].items())
    played = f"Deck: {_deck(report)}. " * bool(report["deck"]["cards"])
    played += f"Options: {options}." * bool(options)
    charts = [*_standings(report), _endings(report), _length(report), _actions(report)]
    return Page(
        report["game"],
        _about(report, report["players"], played.strip()),
        [chart for chart in [*charts, *_picks(report), *_cards(report)] if chart.rows],
        [finding["text"] for finding in report["findings"]],
    )


def comparison_page(report: Json) -> Page:
    versions = report["versions"]
    charts = [
        Chart(
            f"From {versions[0]['label']} to {versions[version]['label']}",
            [Column("change", signed, centred=True)],
            list(map(_difference, rows)),
            CHANGE_EXTRAS,
            _unmatched(versions[0], versions[version]),
        )
        for version, rows in groupby(report["differences"], lambda row: row["version"])
    ]
    charts += _changes(report)
    decks = dict.fromkeys(_deck(version) for version in versions if version["deck"]["cards"])
    dealt = "Every version played the same deals."
    if len({version["deck"]["cards"] for version in versions}) > 1:
        dealt = "Decks of different sizes cannot be dealt alike, so they need more games."
    method = f"Deck{'s' * (len(decks) > 1)}: {'; '.join(decks)}. " * bool(decks) + (
        f"{dealt} The intervals of the changes are widened so that"
        " all of them hold together. A change in a share is in percentage points."
    )
    return Page(
        " against ".join(dict.fromkeys(version["game"] for version in versions)),
        _about(report, versions[0]["players"], method),
        charts,
        [finding["text"] for finding in report["findings"]],
    )


def tuning_page(report: Json) -> Page:
    before, after = report["before"], report["after"]
    charts = [
        chart._replace(title=f"{chart.title}, {when}")
        for when, each in (("as it is", before), ("with the changes, on fresh deals", after))
        for chart in (_standings(each) if each else ())
    ]
    tried = "; ".join(each["change"] for each in report["tried"])
    said = [fault["text"] for fault in report["faults"]] + list(map(_advised, report["changes"]))
    said += [VERDICTS[report["verdict"]]]
    said += [f"Still: {fault['text']}" for fault in report["remaining"] if after]
    about = _about(before | {"stopped": None}, before["players"], tried and f"Tried: {tried}.")
    return Page(before["game"], about, charts, said)


def _advised(change: Json) -> str:
    what = f"`{change['name']}` of {change['card']}" if change["card"] else f"`{change['name']}`"
    return f"Change {what} from {change['from']} to {change['to']}."


def _deck(report: Json) -> str:
    name, cards = report["deck"]["name"], counted(report["deck"]["cards"], "card")
    return f"{name}, {cards}" if name else cards


def _changes(report: Json) -> Iterator[Chart]:
    """For each version, a chart of each action's picks, and of cards or amounts if any changed."""
    groups: dict[tuple[int, str], list[Json]] = {}
    for row in report["pick_differences"]:
        groups.setdefault(
            (row["version"], f"picks for `{row['action']}` ({row['name']})"), []
        ).append(row)
    for row in report["card_differences"]:
        groups.setdefault((row["version"], card_heading(row)), []).append(row)
    for (version, heading), rows in groups.items():
        known = [row for row in rows if row["change"]["value"] is not None]
        known.sort(key=lambda row: -row["change"]["value"])
        is_brief = 0 < len(known) <= MOST_PICKS and "id" not in known[0]
        if is_brief or any(row["real"] for row in known):
            yield Chart(
                f"With {report['versions'][version]['label']}: {heading}",
                [Column("change", points, centred=True)],
                [_change(row.get("text") or row["name"], row, percent, points) for row in known],
                CHANGE_EXTRAS,
                long=True,
            )


def _as_set(value: object) -> str:
    return (
        "off"
        if value is None
        else "yes"
        if value is True
        else "no"
        if value is False
        else f"{value}"
    )


def _about(report: Json, players: list[Json], more: str) -> list[str]:
    games = counted(report["games"], "game")
    if report["deals"] < report["games"]:
        games += f" on {counted(report['deals'], 'deal')}, with the players changing seats"
    who = ", ".join(_player(player) for player in players)
    first = f"{games}. Players: {who}. Seed {report['seed']}. Ranges are 95% intervals."
    return list(filter(None, [first, more, STOPPED.get(report["stopped"])]))


def _player(player: Json) -> str:
    kind = "" if player["kind"] == player["name"] else f" ({player['kind']})"
    return f"{player['name']}{kind}" + (f" ×{player['seats']}" if player["seats"] > 1 else "")


def _row(label: str, entry: Json, *fields: str) -> Row:
    return Row(label, tuple(Estimate(**entry[field]) for field in fields))


def _standings(report: Json) -> Iterator[Chart]:
    columns, fields = [WINS, Column("mean score", number)], ("win_rate", "score")
    teams = 1 < len({seat["team"] for seat in report["seats"]}) < len(report["seats"])
    rows = [
        _row(f"seat {seat['seat'] + 1}" + f" (team {seat['team'] + 1})" * teams, seat, *fields)
        for seat in report["seats"]
    ]
    shared = report["shared_wins"]["games"]
    note = f"A win was shared in {counted(shared, 'game')}, and counts for each." if shared else ""
    yield Chart("By seat", columns, rows, note=note)
    if len(report["players"]) > 1:
        rows = [_row(_player(player), player, *fields) for player in report["players"]]
        yield Chart("By player", columns, rows)
    if decks := [deck["name"] for deck in report["decks"]]:
        rows = [
            _row(deck["name"], deck, "win_rate")._replace(
                extras=tuple(figure(Estimate(**deck["against"].get(x, {})), percent) for x in decks)
            )
            for deck in report["decks"]
        ]
        note = "The decks took turns in every seat. The last columns are wins against each deck."
        yield Chart("By deck", [WINS], rows, tuple(decks), note)


def _endings(report: Json) -> Chart:
    entries = [(ending["name"], ending) for ending in report["endings"]]
    entries += [("(unfinished)", report["unfinished"]), ("(draws)", report["draws"])]
    rows = [
        _row(name, entry, "share")._replace(extras=(f"{entry['games']:,}",))
        for name, entry in entries
    ]
    note = "A draw is also counted under its ending." if report["draws"]["games"] else ""
    return Chart("How games end", [GAMES], rows, ("games",), note)


def _told(estimate: Estimate) -> str:
    ends = interval(estimate, number)
    return figure(estimate, number) + (f" ({ends})" if ends else "")


def _length(report: Json) -> Chart:
    length = report["length"]
    rows = list(map(_bar, length["histogram"]))
    note = rows and (
        f"Mean {_told(Estimate(**length['mean']))}, median {length['median']:,},"
        f" shortest {length['shortest']:,}, longest {length['longest']:,}."
    )
    return Chart(
        "Moves in a finished game", [Column("games", "{:,}".format)], rows, note=note or ""
    )


def _actions(report: Json) -> Chart:
    choices = report["choices"]
    note = (
        f"Choices a decision: mean {_told(Estimate(**choices['mean']))}, most {choices['most']:,}."
        f" {figure(Estimate(**choices['forced']), percent)} of decisions have only one."
    )
    columns = [Column("uses a game", number), Column("chosen when on offer", percent, share=True)]
    rows = [_row(action["name"], action, "per_game", "taken") for action in report["actions"]]
    return Chart("Actions", columns, rows, note=note if choices["most"] else "")


def _picks(report: Json) -> Iterator[Chart]:
    for (action, name), group in groupby(report["picks"], itemgetter("action", "name")):
        title, picks = f"Picked for `{action}`: {name}", list(group)
        is_long = len(picks) > MOST_PICKS
        if is_long and all(type(pick["value"]) is int for pick in picks):
            yield Chart(title, [Column("times", "{:,}".format)], _in_ranges(picks))
            continue
        rows = [
            _row(pick["text"], pick, "taken")._replace(extras=(f"{pick['used']:,}",))
            for pick in picks
        ]
        column = Column("picked when on offer", percent, share=True)
        yield Chart(title, [column], rows, ("times",), long=is_long)


def _in_ranges(picks: list[Json]) -> list[Row]:
    bars = spread(Counter({pick["value"]: pick["used"] for pick in picks}))["histogram"]
    return list(map(_bar, bars))


def _bar(bar: Json) -> Row:
    label = f"{bar['from']:,}" + f" to {bar['to']:,}" * (bar["to"] > bar["from"])
    return Row(label, (Estimate(bar["games"]),))


def _cards(report: Json) -> Iterator[Chart]:
    for action, cards in groupby(report["cards"], lambda card: card["action"]):
        # How often a card is dealt is only luck, so those that are held go by how they fare.
        ordered = sorted(cards, key=lambda card: -(card["win_rate"]["value"] or 0))
        ordered.sort(key=lambda card: -card["games"] if action else not card["games"])
        weighed = [card for card in ordered if card["worth"]["low"] is not None]
        yield Chart(
            f"What choosing a card for `{action}` is worth",
            [Column("points added to the chance of winning", points)],
            [
                _row(x["name"], x, "worth")
                for x in sorted(weighed, key=lambda x: -x["worth"]["value"])
            ],
            long=True,
        )
        yield Chart(
            f"Cards chosen for `{action}`" if action else "Cards held",
            [GAMES, WINS._replace(heading=f"first {'chooser' if action else 'holder'} wins")],
            [_row(card["name"], card, "pick_rate", "win_rate") for card in ordered],
            long=True,
        )


def _difference(row: Json) -> Row:
    measure = measure_of(row)
    return _change(called(measure), row, *styles(measure))


def _change(label: str, row: Json, style: Style, change_style: Style) -> Row:
    before, after = (figure(Estimate(**row[when]), style) for when in ("before", "after"))
    extras = before, after, "yes" if row["real"] else ""
    return Row(label, (Estimate(**row["change"]),), extras, change_style, row["real"])


def _unmatched(first: Json, other: Json) -> str:
    """The endings and actions that only one of two versions has, and so are not compared."""
    notes = []
    for one, rest in ((first, other), (other, first)):
        parts = [
            f"`{entry['name']}` ({figure(Estimate(**entry[field]), style)} {unit})"
            for kind, field, style, unit in (
                ("endings", "share", percent, "of games"),
                ("actions", "per_game", number, "a game"),
            )
            for entry in one[kind]
            if all(entry["name"] != theirs["name"] for theirs in rest[kind])
        ]
        if parts:
            notes.append(f"Only in {one['label']}: {', '.join(parts)}.")
    return " ".join(notes)
