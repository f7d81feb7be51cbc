"""The drawing of any game's table."""

import re
from io import StringIO
from pathlib import Path
from random import Random

import pytest
from rich.console import Console

import cardrules
from cardrules.api.match import state_of
from cardrules.table.account import Teller
from cardrules.table.menu import menu_of, without_copies
from cardrules.table.scene import Scenes
from cardrules.table.typed_moves import MoveReader
from cardrules.table.viewpoints import viewpoint
from cardrules.wording.narration import Narrator
from cardrules_cli.table.compact import compact
from cardrules_cli.table.drawing import Drawer
from cardrules_cli.table.keys import keys_for
from cardrules_cli.table.screen import Display
from sweeps import sweep


def scene(match, seat, narrator):
    return compact(Scenes(narrator).now(viewpoint(match, seat)), narrator)


def drawn(match, narrator, since=0, width=80):
    seat = match.to_move
    news = Teller(narrator).lines(viewpoint(match, seat), since)
    table, legal = scene(match, seat, narrator), menu_of(match.legal_moves(), narrator)
    picks = state_of(match).open_picks()
    keys, menu = keys_for(legal, picks, table, narrator), without_copies(legal, narrator.kinds)
    view = Display(news, table, menu, picks=picks, keys=keys)
    console = Console(file=StringIO(), width=width, height=24)
    return Drawer(view, narrator, console).drawing([], None).rows


@pytest.mark.parametrize("name", sweep())
def test_every_bundled_game_fits_and_its_menu_can_be_typed(name):
    game, chance = cardrules.load(name), Random(1)
    match = game.start(min(game.player_counts[-1], 4), seed=1)
    narrator = Narrator(state_of(match).code, "cy")
    reader = MoveReader(narrator)
    for number in range(60):
        if match.over:
            break
        legal = match.legal_moves()
        if number % 6 == 0:
            rows = drawn(match, narrator, viewpoint(match, match.to_move).logged - 12)
            assert len(rows) <= 23
            assert max(len(row.plain.rstrip()) for row in rows) <= 80
        entry = chance.choice(menu_of(legal, narrator))
        move = reader.read(state_of(match), entry.text)
        assert menu_of([move], narrator)[0].text == entry.text
        match.apply(move)


def test_markup_and_escape_codes_in_names_stay_text(game):
    Path("cards.csv").write_text("name,size\n[bold]a[/x],1\n:smile:,2\n[red]c,3\n{d},4\n")
    match = cardrules.load(game(deck='"cards.csv"')).start(seed=1)
    narrator = Narrator(state_of(match).code, "en", ["[/i]\x1b[2J", "{0}"])
    text = ""
    for _ in range(2):
        text += "\n".join(row.plain for row in drawn(match, narrator))
        match.apply(match.legal_moves()[0])
    for name in ("[bold]a[/x]", ":smile:", "[red]c", "{d}", "[/i]", "{0}"):
        assert name in text
    assert "\x1b" not in text


def test_a_pile_shows_only_its_top_though_the_seat_remembers_more():
    match = cardrules.load("gin").start(seed=1)
    for move in ("pass", "pass", "draw", "discard KS"):
        match.apply(move)
    narrator = Narrator(state_of(match).code)
    assert match.seat(1).view()["zones"]["discards"] == ["KS", "AS"]
    stock, discards = scene(match, 1, narrator).middle.piles
    assert (list(map(narrator.card, discards.seen)), discards.backs) == (["K♠"], 1)
    assert (stock.seen, stock.backs) == ([], 30)


def test_a_card_shown_in_a_hidden_zone_lies_face_up(game):
    match = cardrules.load(game("after lay:\n    show top(stock)\n")).start(seed=1)
    match.apply(match.legal_moves()[0])
    narrator = Narrator(state_of(match).code)
    stock = scene(match, 1, narrator).middle.piles[0]
    assert [narrator.code.card_ids[card] for card in stock.seen] == match.reveal()["zones"][
        "stock"
    ][:1]


def test_melds_are_grouped_with_the_deadwood():
    hand = ["6D", "7D", "8D", "9D", "10D", "JD", "JC", "JS", "8S", "8H"]
    rest = [id for id in cardrules.load("gin").cards if id not in hand]
    stack = [id for pair in zip(hand, rest, strict=False) for id in pair]
    match = cardrules.load("gin").start(stack=stack, seed=1)
    text = "\n".join(row.plain for row in drawn(match, Narrator(state_of(match).code)))
    assert "deadwood 16" in text
    faces = next(line for line in text.split("\n") if "│6♦" in line)
    groups = [set(re.findall(r"\w+[♣♦♥♠]", group)) for group in faces.split("│  │")]
    assert sorted(groups[:2], key=len) == [{"J♣", "J♦", "J♠"}, {"6♦", "7♦", "8♦", "9♦", "10♦"}]
    assert groups[2:] == [{"8♥", "8♠"}]


def test_a_row_of_single_cards_is_drawn_with_its_numbers(game):
    name = game("zone grid[3]: hidden\nafter lay:\n    move card to grid[2]\n")
    match = cardrules.load(name).start(seed=1)
    match.apply(match.legal_moves()[0])
    text = "\n".join(row.plain for row in drawn(match, Narrator(state_of(match).code), since=99))
    assert "╭─1─╮╭─2─╮╭─3─╮" in text and "│   ││░░░││   │" in text


def test_a_listed_card_carries_its_key(game):
    Path("cards.csv").write_text("name,size\nAnt,1\nBee,2\nCat,3\nDog,4\n")
    more = "action put(card from my.hand, n from 1 to 3)\nreplace choice turn: put\n"
    match = cardrules.load(game(more, deck='"cards.csv"')).start(
        seed=1, stack=["ant", "bee", "cat"]
    )
    text = "\n".join(row.plain for row in drawn(match, Narrator(state_of(match).code)))
    assert match.legal_moves()[3:] == ["put cat 1", "put cat 2", "put cat 3"]
    assert "c)  Cat" in text and "put:" in text


def test_no_score_is_cut_off_a_card_that_has_many(game):
    header = ",".join(f"quality_{number}" for number in range(20))
    rows = [",".join([name, *(str(900 + number) for number in range(20))]) for name in "abcd"]
    Path("cards.csv").write_text("\n".join([f"name,{header}", *rows]))
    match = cardrules.load(game(deck='"cards.csv"')).start(seed=1)
    text = "\n".join(row.plain[:80] for row in drawn(match, Narrator(state_of(match).code)))
    assert [text.count(str(900 + number)) for number in range(20)] == [2] * 20


def test_each_move_has_its_own_line():
    match = cardrules.load("cribbage").start(seed=1)
    narrator = Narrator(state_of(match).code)
    news = [f"Item {n}." for n in range(8)]
    view = Display(news, scene(match, match.to_move, narrator))
    drawing = Drawer(view, narrator, Console(file=StringIO(), width=80, height=24)).drawing([], 0)
    assert drawing.has_all_the_news and [row.plain for row in drawing.rows[-8:]] == news


@pytest.mark.parametrize(
    ("shape", "top"), [("grid", "╭─1─╮╭─2─╮\n"), ("column", "───1─── ───2─── ───3─── ───4───\n")]
)
def test_a_face_up_row_lies_on_a_hidden_one_of_its_shape(game, shape, top):
    more = (
        f"zone down[4]: hidden, shown as {shape}\nzone up[4]: seen by all, shown as {shape}\n"
        "after lay:\n    move top(stock) to down[1]\n    move card to up[2]\n"
    )
    match = cardrules.load(game(more)).start(seed=1, stack=["AS"])
    match.apply("lay AS")
    rows = drawn(match, Narrator(state_of(match).code), since=99)
    text = "".join(row.plain.partition("   laid")[0].rstrip() + "\n" for row in rows)
    assert text.count("up / down") == 1 and text.count(top) == 1
    assert re.search(r"(│░░░││|▒▒▒ 1 +)A♠", text)
