"""Each case passes the static checks. The line at fault ends in `# CODE`."""

import re
from textwrap import dedent

import pytest

import cardrules
from cardrules.analysis.playouts import playouts
from cardrules.api.match import rulebook_of
from cardrules.base import limits

TABLE = """\
language 1
game "Faults"
players 2 to 3
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone table: seen by all
track turns = 0
track chosen: card
action play(card from my.hand):
    move card to table
    add 1 to turns
action pass
play:
    shuffle stock
    deal 4 from stock to each hand
    do main
ending over:
    winners []
"""
ROUNDS = "phase main:\n    repeat 4 times:\n        each player:\n            choose play\n"

# Faults that stop play itself.
FAULTS = {
    "no legal move": """
        phase main:
            repeat 5 times:
                each player:
                    choose play  # no-legal-move
    """,
    "only at the larger table": """
        after main:
            deal 20 from stock to each hand  # empty-zone
    """,
    "an endless loop": """
        after play:
            repeat until turns is not 3:  # endless-loop
                set chosen to nothing
    """,
    "a tie": """
        after main:
            set chosen to the(best (table where number above 1) by higher number)  # unsettled-tie
    """,
}
FINDINGS = {
    "in a saying": """
        after play:
            say "{chosen.number}"  # no-value
    """,
    "in a status": 'status last "{top(table).number}"  # no-value\n',
    "in scores": "scores 1 / count(my.hand)  # bad-number\n",
    "in the aim": "aim max(my.hand.number) + 1  # no-value\n",
    "in a refusal": """
        before play:
            only if card is first(my.hand) else "Beat {chosen.number}."  # no-value
    """,
    "round and round for ever": """
        phase main:
            as seat(1):
                choose play
            repeat until turns is 2:
                as seat(2):
                    choose pass  # endless-loop
    """,
}

# Samples keep these secret, so they are only warnings.
KEPT = {
    "a secret that an if has put in a name": """
        phase main:
            let lucky = no
            if top(stock).number above 6:  # kept-secret
                set lucky to yes
            each player:
                choose play
            set turns to 1 if lucky else 2
    """,
    "a branch on a hidden card": """
        phase main:
            as seat(1):
                if top(stock).colour is red:  # kept-secret
                    choose play
                    add 1 to turns
                else:
                    choose play
    """,
}


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr(limits, "PLAYOUT_WORK", 100_000)


def load(tmp_path, case):
    text = TABLE + dedent(case) + ("" if "phase main" in case else ROUNDS)
    (tmp_path / "game.cardrules").write_text(text)
    marks = (re.search(r"# ([a-z-]+)$", line) for line in text.split("\n"))
    marked = [(number, mark[1]) for number, mark in enumerate(marks, 1) if mark]
    return cardrules.load(tmp_path / "game.cardrules"), marked


def replay(game, record):
    match = game.start(record["players"], record["seed"])
    for move in record["moves"]:
        match.apply(move)
    match.legal_moves()
    return match


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_comes_with_moves_that_meet_it_again(tmp_path, name):
    game, marked = load(tmp_path, FAULTS[name])
    [problem] = playouts(rulebook_of(game), set())
    assert [(problem.line, problem.code)] == marked
    with pytest.raises(cardrules.RulesError) as again:
        replay(game, problem.replay)
    assert again.value.problems == [problem]


@pytest.mark.parametrize("name", FINDINGS | KEPT)
def test_a_finding_names_its_line_and_has_legal_moves_that_lead_there(tmp_path, name):
    game, marked = load(tmp_path, (FINDINGS | KEPT)[name])
    [problem] = playouts(rulebook_of(game), set())
    assert [(problem.line, problem.code)] == marked
    assert problem.severity == ("warning" if name in KEPT else "error")
    assert replay(game, problem.replay).players == problem.replay["players"]


def test_the_shortest_replay_is_kept(tmp_path):
    game, _ = load(tmp_path, FAULTS["no legal move"])
    [problem] = playouts(rulebook_of(game), set())
    assert (problem.replay["players"], len(problem.replay["moves"])) == (2, 8)


def test_the_replay_of_an_endless_game_stops_where_it_is_trapped(tmp_path):
    game, _ = load(tmp_path, FINDINGS["round and round for ever"])
    assert len(playouts(rulebook_of(game), set())[0].replay["moves"]) == 1


def test_a_game_that_players_could_drag_out_is_not_endless(tmp_path):
    case = """
        action wait(n from 1 to 150)
        phase main:
            repeat until turns is 8:
                as seat(1 + turns / 4):
                    choose wait or play
    """
    assert playouts(rulebook_of(load(tmp_path, case)[0]), {"over"}) == []


@pytest.mark.parametrize(
    "lines",
    [
        "let card = top(stock)|show card|each player:|    choose play|move card to table",
        # It is used only on the way that showed it.
        "let card = top(stock)|if turns is 1:|    show card|    each player:|        choose play"
        "|    move card to table|else:|    each player:|        choose play",
        # Everybody saw it before the shuffle.
        "show top(stock)|let size = top(stock).number|move deck to stock|shuffle stock"
        "|deal 4 from stock to each hand|each player:|    choose play|add size to turns",
        # Each player knows their own hand, and the others learn from the move.
        "each player:|    if any(my.hand where suit is hearts):|        choose play"
        "|    else:|        choose pass",
        "each player:|    if any(my.hand where suit is hearts):|        choose play",
    ],
)
def test_a_value_that_tells_nothing_new_may_be_kept(tmp_path, lines):
    case = "phase main:\n" + "".join(f"    {line}\n" for line in lines.split("|"))
    assert playouts(rulebook_of(load(tmp_path, case)[0]), {"over", "play", "pass"}) == []


def test_what_was_not_seen_is_a_note_unless_an_example_reached_it(tmp_path):
    case = """
        action claim:
            only if count(my.hand where rank is A) is 5 else "You need five aces."
        ending claimed, after claim:
            winners []
        phase main:
            each player:
                choose play or claim
    """
    rulebook = rulebook_of(load(tmp_path, case)[0])
    notes = playouts(rulebook, set())
    assert [(note.severity, note.code, note.span.text) for note in notes] == [
        ("note", "not-reached", "claim"),
        ("note", "not-reached", "claimed"),
    ]
    assert playouts(rulebook, {"claim", "claimed"}) == []


def test_the_aim_leads_to_an_ending_that_chance_would_never_find(tmp_path):
    case = """
        action guess(n from 1 to 20):
            set turns to turns + 1 if n is 7 else 0
        phase main:
            repeat until turns is 10:
                as seat(1):
                    choose guess
    """
    assert playouts(rulebook_of(load(tmp_path, case + "    aim turns\n")[0]), set()) == []
    [note] = playouts(rulebook_of(load(tmp_path, case)[0]), set())
    assert note.span.text == "over"


def test_every_run_finds_the_same(tmp_path):
    runs = [playouts(rulebook_of(load(tmp_path, FAULTS["a tie"])[0]), set()) for _ in range(2)]
    assert [(str(each), each.replay) for each in runs[0]] == [
        (str(each), each.replay) for each in runs[1]
    ]
    assert runs[0]
