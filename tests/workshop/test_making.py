"""House rules from menus, the editor's answers, cards, and trying a game."""

import io
import json
from base64 import b64encode

import openpyxl
import pytest
from click.testing import CliRunner

import cardrules
from cardrules.analysis.review import review, run_examples
from cardrules_cli.main import cardrules as program


def occasion(shop, file, label):
    found = shop.ask("house-rules", file=file)["occasions"]
    return next(each["id"] for each in found if each["label"] == label)


def offered(shop, file, label):
    keys, asked = [], {"file": file, "occasion": occasion(shop, file, label)}
    for number in range(99):
        answer = shop.ask("result", number=number, **asked)
        keys += [answer["result"]["key"]] if answer["result"] else []
        if not answer["more"]:
            return keys


def test_a_seven_makes_the_next_player_miss_a_turn(shop):
    file = shop.new("crazy-eights")
    before = (shop.folder / file).read_text()
    shop.change(file, occasion=occasion(shop, file, "play 7"), result="skip")
    example = """
example "a seven":
    players 3
    given seat(1).hand is "7H 2C"
    given wanted is hearts
    moves "play 7H"
    expect to_move is seat(3)
"""
    (shop.folder / "tried.cardrules").write_text((shop.folder / file).read_text() + example)
    assert [trial.problem for trial in run_examples(shop.folder / "tried.cardrules")] == [None]
    [rule] = shop.ask("house-rules", file=file)["added"]
    assert "misses a turn" in rule["comment"]
    told = CliRunner().invoke(program, ["explain", str(shop.folder / file)]).output
    assert "“play 7”" in told and "up_next" not in told
    shop.change(file, remove=rule["line"])
    assert (shop.folder / file).read_text() == before


@pytest.mark.slow
def test_only_what_works_is_offered(shop):
    in_eights = offered(shop, shop.new("crazy-eights"), "play 7")
    assert {"skip", "reverse", "again", "next_draws_2", "swap", "gains_5"} <= set(in_eights)
    # Every card is dealt in Hearts, and each player plays once to a trick.
    in_hearts = offered(shop, shop.new("hearts"), "play 7")
    assert "gains_5" in in_hearts
    assert {"skip", "again", "next_draws_2", "draws"} & set(in_hearts) == set()


def test_options_and_the_title_are_changed_in_place(shop):
    file = shop.new("gin")
    shop.change(file, option="target", value="50")
    shop.save(file, (shop.folder / file).read_text().replace("50", "50  # short"))
    shop.change(file, option="target", value="20")
    shop.change(file, title='A "quick" one')
    assert (shop.folder / file).read_text() == (
        'language 1\ngame "A \\"quick\\" one" extends gin\n\nreplace option target = 20  # short\n'
    )
    with pytest.raises(shop.Refused, match="whole number"):
        shop.change(file, option="target", value="lots")


def test_the_editor_is_given_problems_completions_and_help(shop):
    file, text = shop.new("gin"), 'language 1\ngame "🂡" extends gin\nreplace option tagret = 5\n'
    [problem] = shop.ask("check", file=file, text=text)["problems"]
    assert (problem["line"], problem["column"], problem["fix"]) == (3, 16, "target")
    found = shop.ask("complete", file=file, text=text, line=3, column=18)["completions"]
    assert "target" in [each["label"] for each in found]
    text = text.replace("tagret", "target")
    assert shop.ask("help", file=file, text=text, line=3, column=18)["help"].startswith(
        "target, op"
    )
    endless = text + "before draw:\n    repeat:\n        shuffle stock\n"
    assert shop.ask("check", file=file, text=endless, play=True)["problems"][0]["line"] in (5, 6)


def test_a_part_of_the_base_can_be_taken_over(shop):
    file = shop.new("hearts")
    text = (shop.folder / file).read_text()
    found = shop.ask("reference", file=file, text=text)
    assert any("skip up_next" in each["words"] for each in found["phrases"])
    parts = [each["insert"] for each in found["base"] if each["insert"]]
    assert len(parts) > 10
    shop.save(file, "\n\n".join([text, *parts]))
    assert [
        x for x in review(shop.folder / file, play=False).problems if x.severity == "error"
    ] == []


def test_a_workbook_is_copied_and_never_rewritten(shop):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [
        ["Our class"],
        ["Name", "Age (lower wins)", "Copies"],
        ["Siân, B", 9, 2],
        ["Al", 8],
    ]:
        book.active.append(row)
    book.save(saved)
    file = shop.new("trumps")
    shop.change(file, "own-sheet", name="Class.xlsx", content=b64encode(saved.getvalue()).decode())
    sheet = shop.ask("sheet", file=file)
    ours = cardrules.load(shop.folder / file)
    assert ours.cards == cardrules.load("trumps", deck=shop.folder / "class.xlsx").cards
    shop.save(sheet["file"], sheet["text"].replace("Al,", "Ed,"))
    assert "ed" in cardrules.load(shop.folder / file).cards
    assert (shop.folder / "class.xlsx").read_bytes() == saved.getvalue()


@pytest.mark.parametrize("game", ["trumps", "brwydro"])
def test_a_copy_of_a_bundled_deck_has_the_same_cards(shop, game):
    file = shop.new(game)
    assert shop.ask("sheet", file=file)["file"] == ""
    shop.change(file, "own-sheet")
    assert shop.ask("sheet", file=file)["file"] == "ours.csv"
    assert cardrules.load(shop.folder / file).cards == cardrules.load(game).cards


def test_a_face_is_drawn_and_each_column_says_how_it_was_read(shop):
    text = "Name,Speed,Qty,Mess (lower wins)\nCat,4,2,1\n<b>Dog,5,1,3\n"
    found = shop.ask("face", file=shop.new("trumps"), text=text, row=3)
    assert "Dog" in found["face"] and "Cat" not in found["face"] and "<b>" not in found["face"]
    readings = [(each["remark"], bool(each["why"])) for each in found["columns"]]
    assert readings == [
        *[("as name", False), ("higher wins", False), ("as copies", True), ("lower wins", False)]
    ]


def test_a_picture_is_kept_beside_its_sheet(shop):
    content = b64encode(b"\xff\xd8\xff photo").decode()
    found = shop.ask("picture", sheet="a/pets.csv", name="../Tŷ", content=content)
    assert (shop.folder / "a" / found["cell"]).read_bytes() == b"\xff\xd8\xff photo"
    with pytest.raises(shop.Refused, match="not a picture"):
        shop.ask("picture", sheet="pets.csv", name="x", content=b64encode(b"<html>").decode())


def some_moves(game, seed, count):
    match = cardrules.load(game).start(seed=seed)
    for _ in range(count):
        if not match.over:
            match.apply(match.legal_moves()[-1])
    return match.record()["moves"]


@pytest.mark.parametrize(
    ("game", "seed"), [("gin", 4), ("pig", 2), ("trumps", 5), ("twrnamaint", 0), ("cantref", 3)]
)
def test_a_trial_becomes_an_example_that_passes(shop, game, seed):
    file, moves = shop.new(game), some_moves(game, seed, 12)
    table = shop.ask("deal", file=file, seed=seed, moves=moves)["table"]
    assert shop.ask("inspect", file=file, table=table)["moves"] == moves
    shop.change(file, "example", table=table)
    assert [trial.problem for trial in run_examples(shop.folder / file)] == [None]
    assert all(f'"{move}"' in (shop.folder / file).read_text() for move in moves)


def test_which_line_refuses_a_move_and_which_ran_last(shop):
    file = shop.new("gin")
    rules = 'before discard:\n    only if card.colour is red else "Reds only."\n'
    shop.save(file, (shop.folder / file).read_text() + rules + 'after take:\n    say "Taken."\n')
    table = shop.ask("deal", file=file, seed=1, moves=["take"])["table"]
    found = shop.ask("inspect", file=file, table=table)
    [refusal] = [each for each in found["refused"] if each["own"]]
    assert (refusal["line"], refusal["reason"]) == (4, "Reds only.")
    assert {move[-1] for move in refusal["moves"]} == {"C", "S"}
    assert [each["line"] for each in found["ran"] if each["own"]] == [6]


def test_an_ordinary_table_is_not_laid_open(shop):
    started = shop.program.request("start", json.dumps({"game": "gin"}))
    with pytest.raises(shop.Refused, match="no such table"):
        shop.ask("inspect", file=shop.new("gin"), table=json.loads(started["text"])["table"])


def test_balance_says_who_wins_too_often(shop):
    file = shop.new("kuhn-poker")
    (shop.folder / file).write_text(
        'language 1\ngame "Rigged"\nplayers 2\naction go\nplay:\n    as seat(1):\n'
        "        choose go\nending over:\n    winners seat(2)\n"
    )
    while (report := shop.ask("balance", file=file))["done"] < 1:
        pass
    assert [seat["value"] for seat in report["seats"]] == [0, 1]
    assert report["plainly"][0] == "It is not fair: Player 2 wins too often."
