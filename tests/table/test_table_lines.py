"""How a table looks: what is worked out from the rules, and the lines that overrule it."""

import pytest
from click.testing import CliRunner

import cardrules
from cardrules.facts.looks import written
from cardrules_cli.main import cardrules as program
from hosted import Hosted, rulebook

# Everything is written in `play`, and scored after the cards are swept, as a beginner would.
BEGINNERS = """language 1
game "Beginners"
players 2
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner
zone played per player: seen by all
zone pets per player: seen by all
zone won per player: hidden
track wins per player = 0
track resigned = no
define lead per player = wins - min(players.wins)
action lay(card from my.hand):
    move card to my.played
action keep(card from my.hand):
    move card to my.pets
action resign:
    set resigned to yes
play:
    shuffle stock
    deal 3 from stock to each hand
    repeat 2 times:
        each player:
            choose lay or keep or resign
        let winner = first(best players by higher sum(played.number))
        move players.played to winner.won
        add 1 to winner.wins
        say "{winner} has {winner.wins}."
ending given_up, after resign:
    when resigned
    winners []
ending over:
    winners best players by higher wins
status told "{count(stock)} cards are left."
status advised "You may keep {count(players)}."
scores my.lead
"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="game"):
        (path := tmp_path / f"{name}.cardrules").write_text(text)
        return path

    return write


def test_the_defaults_are_found_and_can_be_pasted_back(write):
    path = write(BEGINNERS)
    lines = ["result play", "facing played", "always show wins, told, lead", "confirm resign"]
    assert written(rulebook(path).program) == lines
    printed = CliRunner().invoke(program, ["explain", str(path), "--table"]).output
    assert written(rulebook(write(BEGINNERS + printed, "again")).program) == lines


def test_a_trick_that_is_swept_before_it_is_scored_is_still_shown_whole(write):
    hosted = Hosted(write(BEGINNERS), "here", "guest")
    assert hosted.pages[1].view["statuses"] == ["46 cards are left."]
    for page in hosted.pages:
        page.move(f"lay {page.hand()[0]}")
    [view] = hosted.read()
    assert [pile["count"] for pile in view["piles"] if pile["shape"] == "front"] == [1, 1]
    assert sorted(each["text"] for each in view["tracks"] if each["label"] == "wins") == ["0", "1"]
    assert view["remarks"][0]["text"].endswith("has 1.")
    assert {pile["shape"] for pile in hosted.pages[0].piles("pets")} == {"row"}


def test_each_default_can_be_overruled_and_prompts_and_buttons_worded(write):
    lines = """table:
    no result play
    no facing played
    facing pets
    no always show told, lead
    no confirm resign
    confirm keep
    prompt lay "Lay one of {count(my.hand)}."
    button resign "Give in" if my.wins is 0
"""
    hosted = Hosted(write(BEGINNERS + lines), "here", "guest")
    page = hosted.pages[0]
    assert page.choice["prompt"] == "Lay one of 3." and page.button("keep")["confirm"]
    assert [page.button("resign")[key] for key in ("label", "confirm")] == ["Give in", ""]
    assert [page.piles(name)[0]["shape"] for name in ("played", "pets")] == ["row", "front"]
    assert hosted.pages[1].view["statuses"] == []
    for page in hosted.pages:
        page.move(f"lay {page.hand()[0]}")
    assert hosted.read() == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("result stock", "`stock` is no phase or action"),
        ("facing stock", "only a zone `per player`"),
        ("always show winz", "no track, define or status called `winz`"),
        ("highlight wins", "needs a category"),
    ],
)
def test_a_line_that_makes_no_sense_is_explained(write, line, message):
    with pytest.raises(cardrules.RulesError, match=message):
        cardrules.load(write(f"{BEGINNERS}table:\n    {line}\n"))


def test_a_variant_need_not_mend_its_bases_table_lines(write):
    write(BEGINNERS + 'track spare = 3\ntable:\n    prompt lay "{spare} spare."\n', "base")
    path = write('language 1\ngame "V" extends "base.cardrules"\nremove spare\n')
    assert "spare" not in Hosted(path).pages[0].choice["prompt"]
