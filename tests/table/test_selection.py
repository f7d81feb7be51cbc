"""A tap selects, and makes a move only where nothing else could be meant."""

from random import Random

import pytest

from cardrules.api.match import Game, state_of
from cardrules.bots.reactions import is_race
from cardrules.table.buttons import Buttons
from cardrules.table.players import HUMAN, Player
from cardrules.table.selection import Selection
from cardrules.table.session import Session
from hosted import Hosted, Refused, rulebook
from sweeps import sweep


def stacked(game, stack, *kinds, **options):
    """A table whose first shuffle leaves these cards on top."""
    hosted = Hosted(game, *kinds, **options)
    match = Game(rulebook(game, **options)).start(len(kinds) or None, 1, stack.split())
    hosted.host.table.session = Session(match, hosted.session.players)
    return hosted, hosted.reload(hosted.pages[0])


def zone(page, name, position=None):
    return next(f"zone:{x['zone']}" for x in page.piles(name) if x["position"] == position)


def made_by_tapping(session, move):
    """Taps what the move picks, and presses its button if that has not made it."""
    seat, narrator = session.match.to_move, session.narrator()
    state, eyes = session.state_to_move(seat), session.viewpoint(seat)
    selection = Selection(state, eyes.belief, narrator, True)
    buttons, spots = Buttons(selection, session.scenes(seat).now(eyes, state)), selection.spots
    for spot in dict.fromkeys(spots.of_move(move)):
        choice = buttons.as_json()
        options = [each["spot"] for row in choice["options"] for each in row["values"]]
        # A pick with only one legal value has no row, and needs no tap.
        if spot in choice["targets"] + options:
            assert spot in choice["next"]
            if moves := selection.tap([spot]).moves:
                return moves
    button = next(x for x in buttons.as_json()["buttons"] if x["action"] == move.action)
    if button["amount"]:
        assert button["amount"]["fewest"] <= move.args[-1] <= button["amount"]["most"]
        return [f"{button['moves'][0]} {move.args[-1]}"]
    return button["moves"]


@pytest.mark.parametrize("game", sweep(quick=["gin", "scopa", "golf", "holdem", "klondike"]))
def test_every_legal_move_can_be_made_by_taps(game):
    match, luck = Game(rulebook(game)).start(seed=2), Random(2)
    session = Session(match, [Player(HUMAN)] * match.players)
    for _ in range(25):
        if session.over:
            break
        legal = list(session.state_to_move(session.match.to_move).moves())
        # A race has only buttons.
        for move in luck.sample(
            legal, 0 if is_race(state_of(session.match)) else min(len(legal), 8)
        ):
            assert made_by_tapping(session, move) == [move]
        session.submit(session.match.to_move, luck.choice(legal))


def test_a_card_that_could_knock_is_only_selected_and_knock_says_why_not():
    hosted = Hosted("gin", "here", "guest")
    page = hosted.pages[0]
    page.tap(zone(page, "discards"))
    assert page.button("knock")["refused"] and not page.choice["instant"]
    card = page.hand()[0]
    page.tap(f"card:{card}")
    with pytest.raises(Refused, match=r"That leaves \d+ deadwood"):
        page.press("knock")
    assert hosted.moves() == ["take"]
    page.tap(zone(page, "discards"))
    assert hosted.moves() == ["take", f"discard {card}"]


def test_one_tap_plays_a_card_to_a_trick_and_a_refused_card_gets_the_rules_reason():
    hosted = Hosted("whist", "here", *["guest"] * 3)
    first, second = hosted.pages[:2]
    assert first.choice["buttons"] == []
    cursor, card = first.view["cursor"], first.hand()[0]
    first.tap(f"card:{card}")
    with pytest.raises(Refused, match="moved on"):
        first.do("tap", spots=[f"card:{first.hand()[0]}"], cursor=cursor)
    other = next(each for each in second.hand() if each[-1] != card[-1])
    assert "follow suit" in second.tap(f"card:{other}") and hosted.moves() == [f"play {card}"]


def test_a_pick_that_repeats_is_selected_whole_and_one_undo_takes_it_all_back():
    hosted = Hosted("cheat", "here", "random", "random")
    page = hosted.pages[0]
    hand = page.hand()
    for card in hand[:4]:
        assert page.tap(f"card:{card}") == "" and page.hand() == hand
    assert "4" in page.tap(f"card:{hand[4]}")
    page.tap(f"card:{hand[3]}")
    assert page.button("lay")["label"] == "Lay 3 cards" and hosted.moves() == []
    page.press("lay")
    assert hosted.moves() == [f"lay {card}" for card in hand[:3]]
    page.do("ask", what="undo")
    assert page.hand() == hand


def test_a_half_made_choice_survives_other_peoples_moves():
    hosted = Hosted("hearts", "here", *["guest"] * 3)
    page = hosted.pages[1]
    page.tap(spot := f"card:{page.hand()[5]}")
    for _ in range(3):
        hosted.pages[0].move()
    hosted.reload(hosted.pages[2])
    assert page.choice["chosen"] == [spot] and page.button("pass")["label"] == "Pass 1 of 3"


def test_a_bid_is_never_made_by_one_tap():
    hosted = Hosted("bridge", "here", *["guest"] * 3)
    hosted.pages[0].move("bid 1 spades")
    page = hosted.pages[1]
    page.tap("pick:bid:0:1")
    assert page.button("bid")["label"] == "Bid 1, no trumps" and len(hosted.moves()) == 1
    assert "higher than 1 in spades" in page.tap("pick:bid:1:clubs")
    assert page.choice["chosen"] == ["pick:bid:0:1"]


def test_a_card_goes_to_its_foundation_or_column_and_the_buttons_stay_in_place():
    # The first card of each row of the deal is left face up.
    _, page = stacked("klondike", "AH 2C 3C 4C 5C 6C 7C 9S 8C 9C 10C JC QC 10H", "here")
    actions = [button["action"] for button in page.choice["buttons"]]
    lost, under = (page.piles("up")[n]["cards"][0] for n in (3, 4))
    assert page.tap(f"card:{lost}") == "" and page.button("home")["refused"]
    assert "alternate colours" in page.tap(f"card:{under}")
    page.tap("card:9S")
    assert "alternate colours" in page.tap(zone(page, "down", 1))
    page.tap("card:10H")
    page.tap("card:AH")
    page.tap(zone(page, "foundation", 3))
    assert page.hosted.moves() == ["build 9S 3", "home AH"]
    for _ in range(26):
        page.tap(zone(page, "stock"))
        assert [button["action"] for button in page.choice["buttons"]] == actions
    assert page.button("give_up")["confirm"] and not page.button("draw")["confirm"]


def test_a_card_is_added_to_a_meld_by_tapping_the_meld():
    rest = "4C 4D 4H 5C 5D 5H 6C 6D 6H 7C 7D 7H 8C 8D 8H"
    hand = ["KC", "KD", "KH", "AC", "AD", "2C", "KS"]
    others = iter((rest + " 9C 9D 9H JC JD JH").split())
    stack = " ".join(f"{card} {next(others)} {next(others)} {next(others)}" for card in hand)
    hosted, page = stacked("canasta", stack, "here", *["guest"] * 3)
    page.press("draw")
    for card in hand[:6]:
        page.tap(f"card:{card}")
    page.press("open")
    while not any(button["action"] == "discard" for button in page.choice["buttons"]):
        page.move()
    page.tap("card:KS")
    assert page.button("discard")["moves"] and "KS" in page.hand()
    page.tap("card:KC")
    assert hosted.moves()[-1] == "meld K KS"


def test_a_hint_selects_its_move_and_gives_a_reason_with_no_estimate():
    hosted = Hosted("trumps", "here", "guest")
    page = hosted.pages[0]
    hint = page.hint()
    assert hint["spots"] == page.choice["chosen"] and hint["spots"][0].startswith("category:")
    category, deck = hint["spots"][0].split(":")[1], Game(rulebook("trumps")).cards
    own = deck[hosted.session.match.reveal()["zones"]["pile"][0][0]][category]
    beaten = sum(card[category] < own for card in deck.values())
    assert (
        f"beats {beaten} of the other 47 cards" in hint["text"] and "estimate" not in hint["text"]
    )


def test_a_patience_that_is_won_finishes_itself_and_one_that_is_not_does_not(tmp_path):
    path = tmp_path / "short.cardrules"
    path.write_text(
        'language 1\ngame "Short" extends klondike\nreplace deck standard where number at most 2\n'
        "replace phase deal:\n    shuffle stock\n    move top(stock) to down[1]\n"
        "    move top(stock) to down[1]\n    do turn_up\n"
    )
    hosted, page = stacked(path, "2S AS 2H AH 2D AD 2C AC", "here")
    for _ in range(6):
        page.press("draw")
    assert not hosted.session.over
    page.tap("card:AS")
    page.press("home")
    assert page.view["result"]["winners"] == [0]
    page.do("ask", what="undo")
    assert len(hosted.moves()) == 6
