"""The table in a real pseudo-terminal."""

import json
import re
from pathlib import Path

import pytest

import cardrules
from pseudo_terminal import READY, Terminal

GIN = "play gin --seed 1 --players Nia=human,random --set target=100"
SHORT_DRAFT = "play brwydro --seed 1 --set squad_size=1"
RIGHT, LEFT = "\x1b[C", "\x1b[D"
SIGNS = str.maketrans("CDHS", "♣♦♥♠")


def first_move(terminal):
    terminal.press(RIGHT)
    screen = terminal.type()
    return first_move(terminal) if "Pa un?" in screen or "Which one?" in screen else screen


def saved(saves):
    (path,) = saves.iterdir()
    return cardrules.restore(json.loads(path.read_text()))


@pytest.mark.parametrize("language", ["en", pytest.param("cy", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("name", "agreed", "seen"),
    [
        ("gin", ["1"], {"en": "deadwood", "cy": "cnocio"}),
        ("trumps", ["4"], {"en": "takes 2 cards", "cy": "galw"}),
        pytest.param("brwydro", [], {"en": "beats", "cy": "yn curo"}, marks=pytest.mark.slow),
    ],
)
def test_a_whole_game_fits_the_screen(saves, name, agreed, seen, language):
    with Terminal(f"play {name} --seed 4 --players Nia=human,easy --lang {language}") as terminal:
        screens = [terminal.type(answer) for answer in agreed]
        while terminal.status is None:
            assert terminal.lines[0].startswith("── "), "the top of the table has scrolled away"
            screens.append(first_move(terminal) if terminal.prompt == "Nia>" else terminal.type())
            assert len(screens) < 200
    match = saved(saves)
    assert terminal.status == 0 and match.over
    assert any(seen[language] in screen for screen in screens)
    assert f"Nia: {match.scores[0]}" in terminal.text
    assert {"en": "the game.", "cy": "ennill y gêm."}[language] in "".join(screens[-2:])


def test_two_humans_never_have_each_others_cards_on_the_screen_or_in_its_scrollback():
    match = cardrules.load("gin", {"target": 1}).start(seed=6)
    public, names, turns = set(), ["Nia", "Huw"], 0

    def check(terminal, holder):
        zones = match.reveal()["zones"]
        public.update(zones["discards"])
        own = zones["hand"][holder] if holder is not None else []
        text = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", terminal.since_wipe)
        shown = set(re.findall(r"(?:10|[2-9AJQK])[♣♦♥♠]", text))
        assert shown <= {id.translate(SIGNS) for id in (*own, *public)}
        assert shown >= {id.translate(SIGNS) for id in own}

    with Terminal("play gin --seed 6 --set target=1 --players Nia=human,Huw=human") as terminal:
        while not match.over:
            seat = match.to_move
            if terminal.prompt != f"{names[seat]}>":
                assert terminal.prompt == f"{names[seat]}, press Enter when you are ready."
                terminal.type("history")
                terminal.type("q")
                check(terminal, None)
                terminal.type()
                turns += 1
            check(terminal, seat)
            move = cardrules.bot("easy").choose(match.seat(seat))
            terminal.type(move)
            match.apply(move)
        assert turns > 4
        assert "Nia" in terminal.lines[1], "the showdown"
        terminal.type()
    assert terminal.status == 0


def test_the_next_human_cannot_call_up_a_secret_move_nor_skip_the_handover():
    with Terminal(f"{SHORT_DRAFT} --players Nia=human,Huw=human") as terminal:
        # Two picks, the results of the draft and of the category, and the handover.
        for typed in ("1", "1", "", "", ""):
            terminal.type(typed)
        laid = []
        for number in range(5):
            laid.append(re.search(r" 1\)  (.*?)  ", terminal.text)[1])
            terminal.press(f"{laid[-1]}\r" + "\r\r" * (number == 4))
        assert terminal.prompt == "Huw, press Enter when you are ready."
        terminal.type()
        terminal.press("\x10\r")  # Ctrl-P calls up the last line.
        terminal.type("history")
        assert "Nia: pick" in terminal.text
        # The first was drafted in the open.
        assert not [name for name in laid[1:] if name in terminal.since_wipe]


def test_leaving_a_shared_keyboard_wipes_the_cards_and_ctrl_c_is_130(saves):
    with Terminal(GIN.replace("random", "Huw=human")) as terminal:
        terminal.type()
        assert "10♥" in terminal.type("take")
        terminal.press("\x03")
    assert terminal.status == 130
    assert "♥" not in terminal.since_wipe and "cardrules resume" in terminal.text
    assert saved(saves).record()["moves"] == ["take"]


def test_plain_mode_in_a_terminal_draws_nothing_and_still_hands_over():
    with Terminal(
        f"{GIN.replace('random', 'Huw=human')} --plain", ready=r"(ready\.|>) $"
    ) as terminal:
        assert "10♥" in terminal.type()
        assert "♥" not in terminal.type("pass") + terminal.since_wipe
        terminal.press("\x04")
    assert terminal.status == 0
    assert not re.search("[│─▒]|\x1b\\[[0-9;]*m", terminal.written)


def test_the_players_agree_on_an_option_and_can_ask_for_help_first(saves):
    with Terminal("play gin --seed 1") as terminal:
        assert terminal.prompt == "target [100]:"
        assert "At any prompt" in terminal.type("help")
        terminal.type()
        terminal.type("0")
        assert terminal.prompt == "target [100]:"
        terminal.type("25")
        terminal.type("quit")
    assert terminal.status == 0
    assert saved(saves).record()["options"]["target"] == 25


def test_tab_completes_and_suits_have_colour(saves):
    with Terminal(GIN) as terminal:
        colours = {
            cell.data: cell.fg for row in terminal.screen.buffer.values() for cell in row.values()
        }
        assert colours["♦"] != colours["♣"]
        terminal.process.send("tak\t")
        terminal.process.expect("e")
        terminal.type()
    assert saved(saves).record()["moves"] == ["take"]


def test_no_color_and_a_narrow_terminal():
    with Terminal(GIN, columns=44, rows=30, NO_COLOR="1") as terminal:
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}
        assert terminal.lines[0].startswith("── Gin Rummy") and "…" not in terminal.text
        assert len(re.findall(r"│(?:10|[2-9AJQK])[♣♦♥♠]", terminal.text)) == 11


def test_the_draft_is_paged_by_gwerth_with_its_columns_in_line():
    rows = {}
    with Terminal("play brwydro --seed 1") as terminal:
        assert "30" in terminal.text, "the budget"
        for _ in range(4):
            rows |= {int(line[:3]): line for line in terminal.lines if re.match(r" +\d+\)", line)}
            terminal.type()
    assert sorted(rows) == list(range(1, 49))
    gwerth = [int(rows[number].split()[-2]) for number in sorted(rows)]
    assert gwerth == sorted(gwerth, reverse=True)
    assert len(set(map(len, rows.values()))) == 1 and any("ŵ" in row for row in rows.values())


def test_duels_are_turned_over_one_at_a_time_until_skipped():
    with Terminal(f"{SHORT_DRAFT} --players human,random") as terminal:
        while "turns over" not in terminal.text:
            terminal.type("" if "Enter" in terminal.prompt else "1")
        first, second = terminal.text, terminal.type()
        assert first != second
        for screen in (first, second):
            assert screen.count("╭") == 2 and screen.count("beats") == 1
        terminal.type("skip")
        assert terminal.prompt == "Player 1>"


def test_a_file_is_replaced_only_after_a_yes():
    Path("game.json").write_text("precious")
    with Terminal(f"{GIN} --save game.json") as terminal:
        terminal.type()
    assert (terminal.status, Path("game.json").read_text()) == (2, "precious")
    with Terminal(f"{GIN} --save game.json") as terminal:
        terminal.type("yes")
    assert json.loads(Path("game.json").read_text())["seed"] == 1


def test_replay_steps_both_ways(run):
    run(f"{GIN} --save game.json", "take", "discard ks")
    with Terminal("replay game.json --seat 1") as terminal:
        assert "Nia: take" in terminal.type()
        assert "Nia: discard K♠" in terminal.type("2")
        assert "Move 1 of 4" in terminal.type("back")
        terminal.type("quit")
    assert terminal.status == 0


def keys_in(terminal):
    """Each card of the hand with the letter under it, from left to right."""
    row = max(n for n, line in enumerate(terminal.lines) if "╰" in line)
    cards = re.finditer(r"(?:10|[2-9AJQK])[♣♦♥♠]", terminal.lines[row - 2])
    return {card[0]: terminal.lines[row + 1][card.start() + 1] for card in cards}


def test_a_card_is_picked_by_the_letter_under_it_its_rank_or_the_arrows(saves):
    with Terminal(GIN.replace("seed 1", "seed 3")) as terminal:
        terminal.type("take")
        keys = keys_in(terminal)
        assert len(keys) == 11 and list(keys.values()) == sorted(set(keys.values()))
        assert not set("".join(keys.values())) & set("0123456789ajqkt")
        assert "No move has that number" in terminal.type("1")
        assert "Which one?" in terminal.type("9")
        for typed, card in ((keys["9♠"], "9S"), ("6", "6C"), (keys["K♦"], "KD")):
            terminal.type(typed)
            assert saved(saves).record()["moves"][1] == f"discard {card}"
            terminal.type("undo")
        for key in (LEFT, LEFT, RIGHT):
            terminal.press(key)
        assert terminal.prompt == "Nia> discard J♠" and list(keys)[-1] == "J♠"
        terminal.type()
    assert saved(saves).record()["moves"][1] == "discard JS"


def test_three_cards_are_passed_at_once_and_a_finished_trick_is_drawn(saves):
    with Terminal(
        "play hearts --seed 1 --set target=9 --players Nia,random,random,random"
    ) as screen:
        keys = keys_in(screen)
        screen.press(RIGHT)
        screen.type(f" {keys['A♠']} {keys['Q♥']}")
        assert saved(saves).record()["moves"][:3] == ["pass 6C", "pass AS", "pass QH"]
        while screen.prompt != "Nia>":
            screen.type()
        first_move(screen)
        trick = [move.split()[1].translate(SIGNS) for move in saved(saves).record()["moves"][12:]]
        turns = [trick[n:] + trick[:n] for n in range(4)]
        assert re.findall(r"│((?:10|[2-9AJQK])[♣♦♥♠])", screen.text) in turns and len(trick) == 4
        assert screen.prompt == "Press Enter to go on."


def test_a_number_that_is_typed_is_the_bid_itself(game, saves):
    name = game("action bid(n from 0 to 5)\nreplace choice turn: bid\n")
    with Terminal(f"play {name} --players Nia,random") as terminal:
        terminal.type("3")
    assert saved(saves).record()["moves"][0] == "bid 3"


def test_with_no_command_a_menu_starts_a_game_or_goes_on_with_one(saves):
    ready = r"(Game|Players|\]): $|" + READY.removeprefix("(?s)")
    with Terminal("", ready=ready) as terminal:
        assert "Which one" in terminal.type("rumm")
        terminal.type("brwydro")
        assert "did you mean bot?" in terminal.type("Nia, bott")
        terminal.type("Nia, Huw")
        terminal.type("cymraeg")
        assert terminal.prompt == "Nia>" and "dewis" in terminal.text
        terminal.type("1")
    with Terminal("", ready=ready) as terminal:
        assert "1) Go on with Brwydro: Nia and Huw" in terminal.text
        terminal.type("1")
        assert terminal.prompt == "Huw>"
