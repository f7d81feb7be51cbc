"""`cardrules play` with piped input."""

import json
import re
from pathlib import Path

import pytest

import cardrules

SHORT = {"gin": "target=1", "trumps": "round_limit=3", "brwydro": "rounds_to_win=1"}
GIN = "play gin --seed 1 --players human,random --json"
TWO = "play gin --seed 1 --players Nia=human,Huw=human --json"


def name_of(id):
    return id[:-1] + {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}[id[-1]]


def cards_in(text):
    return set(re.findall(r"(?:10|[2-9AJQK])[♣♦♥♠]", text))


@pytest.mark.parametrize("name", SHORT)
def test_the_result_is_what_the_moves_give_through_the_api(run, name):
    result = run(
        f"play {name} --seed 3 --set {SHORT[name]} --players human,easy --json", *["FIRST"] * 200
    ).result
    match = cardrules.load(name, dict([SHORT[name].split("=")])).start(seed=3)
    for move in result["moves"]:
        assert match.to_move == 1 or move == match.legal_moves()[0]
        match.apply(move)
    assert match.over
    assert result == {
        "winners": match.winners,
        "scores": match.scores,
        "outcome": match.outcome,
        "moves": result["moves"],
        "seed": 3,
        "tracks": match.reveal()["tracks"],
    }


@pytest.mark.parametrize("language", ["en", "cy"])
@pytest.mark.parametrize("name", SHORT)
def test_transcript(run, snapshot, name, language):
    options = f"--seed 3 --set {SHORT[name]} --lang {language}"
    # So that players who choose at random knock in the first hand.
    options += " --set knock_limit=55" * (name == "gin")
    assert run(f"play {name} --players random,random {options}").output == snapshot


def test_a_turn_in_plain_words(run, snapshot):
    assert run(f"{GIN} --save game.json", "take").output == snapshot


def test_a_refused_move_gets_the_reason_and_changes_nothing(run):
    ran = run(GIN, "take", "knock ks", "discard qh", "draw", "12", "0", "discard zz", "discard 3")
    assert ran.result["moves"] == ["take"]
    for reason in (
        "That leaves 25 deadwood",
        "Q♥ is not in the hand.",
        '"draw" is not a move now. You can: discard.',
        "No move has that number.",
        'There is no card called "zz".',
        "Which one? Or press Enter to go back.",
    ):
        assert reason in ran.output


@pytest.mark.parametrize(
    "typed",
    ["discard 10H", "DISCARD  10h", "discard 10♥", "10♥", "10h", "di 10", "taflu 10h", "10"],
)
def test_ways_to_type_a_move(run, typed):
    assert run(GIN, "codi", typed).result["moves"][:2] == ["take", "discard 10H"]


def test_a_pipe_takes_the_keys_shown_and_a_number_is_a_rank(run):
    key = re.search(r"(\w+)\) discard K♠", run(GIN, "take").output)[1]
    assert key.isalpha() and run(GIN, "take", key).result["moves"][1] == "discard KS"
    for number in range(1, 12):
        moves = run(GIN, "take", number).result["moves"][1:2]
        assert all(move.startswith(f"discard {number}") for move in moves)


@pytest.mark.parametrize("typed", ["pick Cŵn Annwn", "cwn annwn", "dewis cwn", "annwn", "p CWN"])
def test_ways_to_type_a_name(run, typed):
    game = cardrules.load("brwydro")
    (move,) = run("play brwydro --players human,human --json", typed).result["moves"]
    assert game.cards[move.split()[1]]["name"] == "Cŵn Annwn"


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("hint please", "Did you mean hint?"),
        ("hlep", "Did you mean help?"),
        ("exit", "Did you mean quit?"),
        ("q", "or quit to stop"),
        ("ks 10h", "too many: 1 card at most"),
        ("discard ks 10h", "too many: 1 card at most"),
        ("b c e", "too many: 1 card at most"),
        ("ks ks", "Name each card once"),
        ("discard 11", "No move has that number"),
        ("discard ks please", "Write it as: discard CARD"),
    ],
)
def test_a_habit_gets_an_answer_and_makes_no_move(run, typed, answer):
    ran = run(GIN, "take", typed)
    assert ran.result["moves"] == ["take"] and answer in ran.output


def test_a_whole_name_is_never_taken_for_part_of_another(run):
    ran = run("play brwydro --players human,human --json", "rhiannon", "rhiannon")
    assert ran.result["moves"] == ["pick rhiannon"]
    assert "Rhiannon is not in the" in ran.output


def test_picks_of_players_numbers_and_words(run, game):
    name = game(
        "action bet(rival from players - me, n from -1 to 12, kind from distinct(deck.suit))\n"
        "add bet to turn\n"
    )
    typed = ["bet huw 1 hea", "b 1 -1 rhawiau", "bet Huw, 12, clubs"]
    moves = run(f"play {name} --players Nia=human,Huw=human --json", *typed).result["moves"]
    assert moves == ["bet 2 1 hearts", "bet 1 -1 spades", "bet 2 12 clubs"]


def test_a_row_of_single_cards_keeps_its_empty_places(run, game):
    name = game("zone grid[3]: top seen by all\nafter lay:\n    move card to grid[2]\n")
    ran = run(f"play {name} --players human,human --json", "FIRST")
    laid = name_of(ran.result["moves"][0].split()[1])
    assert f"  grid: 1: nothing, 2: {laid}, 3: nothing\n" in ran.output


def test_a_move_beats_a_request_of_the_same_name(run, game):
    name = game("action save\nadd save to turn\n")
    ran = run(f"play {name} --players human,human --json", "/save", "save")
    assert ran.result["moves"] == ["save"]
    assert "Saved in" in ran.output


def test_requests_leave_the_game_alone(run):
    asked = ["help", "rules", "why pass", "why draw", "history", "table", "help 5d", "hint", "quit"]
    ran = run(GIN, *asked, "take")
    assert ran.result["moves"] == []
    for answer in ("At any prompt:", "Moves:", "That is allowed: pass.", '"draw" is not a move'):
        assert answer in ran.output
    assert "Hint: take" in ran.output, "the upcard makes a run"
    assert ran.output.count("turns up A♠") == 2


def test_undo_goes_back_past_the_bots_and_past_a_drawn_card(run):
    before = run(GIN, "take", "discard ks").result["moves"]
    assert run(GIN, "take", "discard ks", "draw", "undo").result["moves"] == before
    assert run(GIN, "take", "discard ks", "draw", "undo", "undo").result["moves"] == ["take"]
    assert "There is no move to take back." in run(GIN, "undo").output


def test_with_two_humans_undo_stops_at_a_revealed_card(run):
    assert run(TWO, "pass", "undo").result["moves"] == []
    for moves in (["pass", "pass", "draw"], ["take", "discard KS"]):
        ran = run(TWO, *moves, "undo")
        assert ran.result["moves"] == moves
        assert "so it stands" in ran.output


def test_a_human_is_shown_their_own_cards_and_the_upcard_only(run):
    zones = cardrules.load("gin").start(seed=1).reveal()["zones"]
    shown = cards_in(run(GIN, "history", "table", "hint", "why take").output)
    assert shown == set(map(name_of, zones["hand"][0] + zones["discards"]))


def test_with_no_humans_only_what_is_public_is_told(run, game):
    ran = run(f"play {game()} --players random,random --seed 1 --json")
    assert cards_in(ran.output) == {name_of(move.split()[1]) for move in ran.result["moves"]}
    for line in ran.output.split("\n"):
        assert not cards_in(line) or ": lay " in line


def test_a_file_that_says_nothing_still_gets_an_account(run, game, snapshot):
    typed = f"play {game()} --players human,random --seed 1 --save game.json"
    assert run(typed, "FIRST", "FIRST").output == snapshot


def test_a_track_with_an_empty_label_is_not_shown(run, game):
    assert "laid" in run(f"play {game()}", "FIRST").output
    name = game('text en:\n    laid ""\n')
    assert "laid" not in run(f"play {name}", "FIRST").output


def test_a_fault_in_the_rules_names_its_line_and_keeps_the_save(run, game):
    name = game("before lay:\n    add 1 / (1 - my.laid) - 1 to my.laid\n")
    ran = run(
        f"play {name} --players human,human --save game.json", "FIRST", "FIRST", "FIRST", status=1
    )
    assert "game.cardrules:22:" in ran.output and "divides by zero" in ran.output
    assert len(run("resume game.json --json").result["moves"]) == 2


def test_a_bot_that_breaks_is_reported_and_the_save_stays(run, monkeypatch, tmp_path):
    Path("clumsy.py").write_text("class Bot:\n    def choose(self, seat):\n        return 'fly'\n")
    monkeypatch.syspath_prepend(tmp_path)
    ran = run("play gin --players human,clumsy:Bot --save game.json", "pass", status=1)
    assert "clumsy:Bot chose 'fly'" in ran.output
    assert run("resume game.json --players human,human --json").result["moves"] == ["pass"]


@pytest.mark.parametrize(
    "wrong",
    ["--lang xx", "--set target=0", "--seed x"]
    + [
        f"--players {seats}"
        for seats in ("human", "human,robot", "Nia,bott", "Nia,Humen", "3", "0", "Nia,,")
    ],
)
def test_wrong_usage(run, wrong, saves):
    run(f"play gin {wrong}", status=2)
    assert not saves.exists()


@pytest.mark.parametrize(
    ("locale", "flag", "word"),
    [("cy_GB.UTF-8", "", "tynnu"), ("cy_GB", "--lang en", "draw"), ("fr_FR", "", "draw")],
)
def test_the_language_is_the_flag_or_else_the_locale(run, monkeypatch, locale, flag, word):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", locale)
    assert f"1) {word}" in run(f"{TWO} {flag}", "pass", "pass").output


def test_a_rule_file_can_bring_a_language_of_its_own(run, game):
    name = game('text fr:\n    lay "poser"\n')
    ran = run(f"play {name} --lang fr --seed 1 --players human,human --json", "FIRST", "poser")
    assert "b) poser" in ran.output and "Which one?" in ran.output


@pytest.mark.parametrize("typed", ["b c d", "6c 7c 8c", "pass 6♣, 7♣, 8♣", "pasio 6c 7 8c"])
def test_several_cards_go_on_one_line(run, typed):
    moves = run("play hearts --seed 1 --players Ann,Bob,Cai,Dai --json", typed).result["moves"]
    assert moves == ["pass 6C", "pass 7C", "pass 8C"]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("b c d e", "3 cards at most"),
        ("6c 7c ac", "A♣ is not in the hand"),
        ("6c 7c xx", 'no card called "xx"'),
    ],
)
def test_a_line_of_cards_is_played_whole_or_not_at_all(run, typed, answer):
    ran = run("play hearts --seed 1 --json", typed)
    assert ran.result["moves"] == [] and answer in ran.output


@pytest.mark.parametrize(
    ("order", "moves"),
    [('"JOKER1", "JOKER2"', ["lay Joker 1", "lay Joker 2"]), ("joker, A", ["lay Joker"])],
)
def test_jokers_are_one_move_unless_the_rules_tell_them_apart(run, order, moves):
    Path("jokers.cardrules").write_text(
        'language 1\ngame "Jokers"\nplayers 1\ndeck standard where suit is hearts, 2 jokers\n'
        f"card power in order: {order}\nzone stock: seen by all, starts full\ntrack total = 0\n"
        "action lay(card from stock where rank is joker):\n    add card.power to total\n"
        "play:\n    as seat(1):\n        choose lay\nending over:\n    winners []\n"
    )
    assert (
        re.findall(r"\w\) (lay Joker(?: \d(?!\)))?)", run("play jokers.cardrules").output) == moves
    )


def test_cards_that_one_move_turns_are_told_together(run):
    told = run("play klondike --set draw_three=yes --seed 1", "draw").output
    assert "Player 1: draw (7♣ 9♥ 10♠)" in told


def test_a_line_of_cards_with_long_names(run):
    play = "play brwydro --seed 1 --players Nia,Huw --json"
    draft = ["y ddraig goch", "cai", "cwn annwn", "arawn", "bwbach"] + ["FIRST"] * 5
    ran = run(f"{play} --set squad_size=5", *draft, "y ddraig goch cwn annwn, bwbach")
    assert ran.result["moves"][10:] == [
        "lay draig-goch",
        "lay cwn-annwn",
        "lay bwbach",
    ]


def test_nobody_looks_away_from_an_open_draft(run):
    play = "play brwydro --seed 1 --players Nia,Huw --set squad_size=2"
    assert "look away" not in run(play, "FIRST", "FIRST", "FIRST").output
    assert run(play, *["FIRST"] * 4).output.count("look away") == 1


@pytest.mark.parametrize(
    ("game", "seats", "seated"),
    [
        ("gin", "Nia,Huw", "Nia=human Huw=human"),
        ("gin", "Bob,Harri", "Bob=human Harri=human"),
        ("gin", "siân,hard", "siân=human =hard"),
        ("trumps", "3", "=human =bot =bot"),
        ("hearts", "'Nia, Huw'", "Nia=human Huw=human =bot =bot"),
    ],
)
def test_players_by_name_or_number(run, game, seats, seated):
    run(f"play {game} --players {seats} --save game.json")
    players = json.loads(Path("game.json").read_text())["table"]["players"]
    assert [f"{player['name']}={player['kind']}" for player in players] == seated.split()


def test_a_game_is_found_by_its_title_or_without_its_suffix(run):
    Path("family-gin.cardrules").write_text('language 1\ngame "Our Gin" extends gin\n')
    for name, title in {"family-gin": "Our", "'our gin'": "Our", "gin-rummy": "Gin Rummy"}.items():
        assert run(f"explain {name}").output.startswith(title)
    Path("family-gin.cardrules").rename("gin.cardrules")
    ran = run("explain gin")
    assert ran.stdout.startswith("Gin Rummy") and "type `gin.cardrules`" in ran.stderr


def test_a_game_that_lacks_the_language_says_so_once(run, game):
    assert run(f"play {game()} --lang cy", "FIRST", "FIRST").output.count("eiriau Cymraeg") == 1
    assert "eiriau Cymraeg" not in run("play gin --lang cy").output


def test_the_list_of_games_in_welsh(run):
    lines = run("list --lang cy").output.splitlines()
    assert lines[0].split() == ["ENW", "CHWARAEWYR", "TEITL"]
    (line,) = (line for line in lines if line.startswith("lowest-wins-trumps "))
    assert line.split(maxsplit=1)[1] == "2 i 6       Trympiau Isaf (amrywiad ar Trympiau)"


def test_the_guesses_made_about_a_deck_are_told_before_play(run):
    Path("d.csv").write_bytes("name,size\nSiân,1\nHuw,2\n".encode("cp1252"))
    output = run("play trumps --deck d.csv").output
    (note,) = (line for line in output.split("\n") if "read as" in line)
    assert note.startswith("note: ")
    # Several encodings read these bytes alike, and any of them may be named.
    assert Path("d.csv").read_text(note.split()[-1]) == "name,size\nSiân,1\nHuw,2\n"
