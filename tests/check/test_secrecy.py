"""Each case is a few lines of rules. A line that must be refused ends in `# CODE`, and no other."""

import re
from pathlib import Path
from textwrap import dedent

import pytest

from cardrules.check.game import check
from cardrules.loading.files import Files

RULES = Path(__file__).parents[2] / "rules"
TABLE = """\
language 1
game "Secrets"
players 4
teams 2
deck standard
zone stock: hidden, starts full
zone discards: top seen by all
zone hand per player: seen by owner, sorted
zone pile per player: top seen by owner
zone bid per player: seen by owner
zone won per player: hidden
zone chest per team: seen by owner
zone table: seen by all
track dealer = seat(1)
track marked: card
track total = 0
track score per player = 0
action pass
ending over:
    winners []
play:
    shuffle stock
    deal 3 from stock to each hand
    deal 3 from stock to each pile
    move top(2, stock) to seat(1).chest
    do main
"""
ASKS = "phase main:\n    each player:\n        choose act\n"

CASES = {
    "guards": """
        action act(card from my.hand):
            only if card.suit is top(stock).suit else "No."  # hidden-card
            only if "QS" in next(me).hand else "No."  # hidden-card
            only if any(players.hand where suit is hearts) else "No."  # hidden-card
            only if last(my.pile).number above 3 else "No."  # hidden-card
            only if any(next(me).chest where suit is hearts) else "No."  # hidden-card
            only if count(stock) above 3 else "It is {top(stock)}."  # hidden-card
            only if card.suit in my.hand.suit else "You hold {my.hand}, not {card}."
            only if top(my.pile).number above top(discards).number else "No."
            only if any(my.chest where suit is hearts) else "No."
            only if count(players.hand) + count(stock + next(me).hand) above 2 else "No."
            only if top(stock) is not nothing and any(players where none(hand)) else "No."
            only if count(top(2, stock)) is 2 and count(next(me).hand.suit) is 3 else "No."
    """,
    "pick lists": """
        action act(rival from players - me,
                card from rival.hand,  # hidden-card
                n from 1 to top(stock).number,  # hidden-card
                wanted from distinct(my.hand.rank)):
            say "{me} asks {rival} for {wanted}."
    """,
    "defines are followed with their arguments": """
        define worth(cards) = sum(cards.number)
        define strength per player = worth(hand)
        action act:
            only if worth(my.hand) + my.strength above 3 else "No."
            only if worth(stock) above 3 else "No."  # hidden-card
            only if next(me).strength above 3 else "No."  # hidden-card
    """,
    "another name for the acting player": """
        action act(card from dealer.hand)
        phase main:
            as dealer:
                choose act
            each player:
                if me is dealer:
                    choose act
    """,
    "the dealer's hand is not everybody's": """
        action act(card from dealer.hand)  # hidden-card
    """,
    "statuses": """
        status mine "You hold {my.hand}; {count(stock)} are left."
        status theirs "{next(me).hand}"  # hidden-card
        status hint "Draw!" if top(stock).rank is A  # hidden-card
        action act
    """,
    "a picked card is secret until it is face up": """
        action act(card from my.hand, other from my.hand):
            say "{card.suit}"  # hidden-card
            set marked to card  # hidden-card
            move card to table
            say "{card}"
            set marked to card
            say "{other}"  # hidden-card
            move other to discards
            say "{other}"
    """,
    "a passed card is not known to all": """
        action act(card from my.hand):
            move card to next(me).hand
            say "{card}"  # hidden-card
    """,
    "showing lasts until the cards are gathered": """
        phase main:
            say "{players.hand}"  # hidden-card
            show players.hand
            do tell
            move deck to stock
            shuffle stock
            deal 3 from stock to each hand
            say "{dealer.hand}"  # hidden-card
        phase tell:
            say "{players.hand}"
    """,
    "showing the top card does not show the next": """
        phase main:
            show top(stock)
            say "{top(stock)}"
            let turned = top(stock)
            move turned to table
            say "{turned}"
            say "{top(stock)}"  # hidden-card
    """,
    "showing to one player": """
        phase main:
            show top(stock) to dealer
            say "{top(stock)}"  # hidden-card
    """,
    "a card shown in one branch": """
        phase main:
            let card = top(stock)
            if total is 0:
                show card
            if total is 0:
                say "{card}"
    """,
    "what is shown only sometimes": """
        action act(card from my.hand):
            only if card.suit in next(me).hand.suit else "No."  # hidden-card
            if total is 8:
                show top(stock)
            say "{top(stock).number}"  # hidden-card
        before main:
            if count(players) is 2:
                show players.hand
    """,
    "a card kept from the deal, after another from its zone was turned up": """
        phase main:
            let bottom = last(stock)
            move top(stock) to table
            as dealer:
                choose pass
            move bottom to table  # kept-secret
    """,
    "part of a zone, or one player's track, does not tell the rest": """
        track goal per player: 0 to 9, seen by team
        action act(n from 0 to 9):
            show top(my.hand)
            say "{top(my.hand)}"
            say "{sum(my.hand.number)}"  # hidden-card
            set my.goal to n
            say "{my.goal}, that is {n}" to my.team
            say "{my.goal}" to next(me, 2)
            say "{my.goal}" to next(me)  # hidden-card
            show my.goal to next(me)
            say "{my.goal}" to next(me)
            say "{my.goal}" to next(me, 3)  # hidden-card
            show next(me).goal
            say "{my.goal}"  # hidden-card
    """,
    "what a secret branch has set, and sizes that a secret has settled": """
        zone lifted: hidden
        phase main:
            let lucky = no
            if top(stock).rank is A:
                set lucky to yes
            say "{lucky}"  # hidden-card
            move stock where suit is hearts to lifted
            say "{count(lifted)}"  # hidden-card
            move lifted to stock
            as dealer:
                choose pass
            move stock where suit is hearts to lifted
            say "{count(lifted)}"
    """,
    "cards that all saw go face down": """
        phase main:
            move top(4, stock) to table
            move table to dealer.won
            say "{dealer} has {sum(dealer.won.number)}."
    """,
    "cards laid in secret from a hand that all know": """
        action act(card from my.won):
            move card to my.bid
        phase main:
            each player:
                move deck where suit is hearts to my.won
                choose act
                say "{my.bid}"  # hidden-card
    """,
    "players remember what they put face down themselves": """
        action act(card from my.hand):
            only if card.suit not in my.won.suit else "You have laid {my.won}."
            only if card.suit not in next(me).won.suit else "No."  # hidden-card
            move card to my.won
    """,
    "but not what they were dealt face down": """
        action act(card from my.hand):
            only if card.suit not in my.won.suit else "No."  # hidden-card
            move card to my.won
            move top(stock) to my.won
    """,
    "the rules may make things public": """
        phase main:
            let worth = sum(dealer.hand.number)
            say "{dealer} scores {worth}."
            add worth to dealer.score
            if top(stock).suit is hearts:
                say "A heart is next."
            each player in players where "2C" in hand:
                say "{me} has the two."
            as the(best players by higher sum(hand.number) then first):
                choose pass
                say "{me} passed."
        scores sum(players.hand.number)
        aim sum(stock.number)
    """,
    "lets kept across a choice": """
        phase main:
            let peek = top(stock).number
            let size = count(stock)
            let early = sum(stock.number)
            if early above 3:
                do ask
            if peek above size:  # kept-secret
                say "High."
        phase ask:
            as dealer:
                choose pass
    """,
    "a let that a later time round would use": """
        phase main:
            let peek = top(stock)
            let fresh = top(stock)
            each player:
                move peek to my.hand  # kept-secret
                set fresh to top(stock)
                move fresh to my.hand
                choose pass
    """,
    "a let that is shown, or used in another branch": """
        phase main:
            let turned = top(stock)
            do turn_up(turned)
            let peek = top(stock)
            as dealer:
                if total is 0:
                    choose pass
                else:
                    move peek to my.hand
                move turned to my.hand
        phase turn_up(card):
            move card to table
    """,
    "loops and arguments kept across a choice": """
        phase main:
            each player in players where any(hand where suit is hearts):  # kept-secret
                choose pass
            each player in players where any(hand):
                choose pass
            for card in dealer.hand:
                move card to table
            do offer(top(stock))
        phase offer(card):
            as dealer:
                choose pass
                move card to my.hand  # kept-secret
    """,
    "what a phase gives": """
        phase main:
            let card = do peek
            say "{card}"  # hidden-card
        phase peek:
            give top(stock)
    """,
    "zones that others or partners see": """
        zone brow per player: seen by others
        zone shared per player: seen by team
        action act(card from my.brow,  # hidden-card
                other from next(me).brow,
                third from next(me, 2).shared):
            say "{next(me).brow}"  # hidden-card
            say "{next(me).brow}" to me
        before main:
            deal 1 from stock to each brow
    """,
    "saying to some, and pointing out": """
        action act(hue from [red, black]):
            say "{my.hand}" to me
            say "{my.hand}" to next(me)  # hidden-card
            point out my.hand where colour is top(stock).colour  # hidden-card
            point out my.hand where colour is hue
            say "{count(my.hand where colour is hue)}"
            say "{my.hand where colour is hue}"  # hidden-card
            move top(stock) to my.hand
            say "{count(my.hand where colour is hue)}"  # hidden-card
    """,
    "secret tracks": """
        track goal per player: 0 to 9, seen by owner
        action act(n from 0 to 9):
            only if n is not my.goal else "No."
            only if n is not next(me).goal else "No."  # hidden-card
            set my.goal to n
            say "{n}"  # hidden-card
            say "{my.goal}"  # hidden-card
            show my.goal
            say "{my.goal}, that is {n}."
            set my.goal to top(my.hand).number / 2
            say "{top(my.hand).number / 2}"  # hidden-card
            say "{my.goal}"  # hidden-card
    """,
    "swaps, rolls, tips and actions that ask": """
        action act(card from my.hand, up to 2 others from my.hand):
            choose pass
            say "{others}"  # hidden-card
            roll die from 1 to top(stock).number  # hidden-card
            swap card with top(table)
            say "{card}"
        tip act "Look." if top(stock).rank is A  # hidden-card
    """,
    "a track tells of one card, not of all that are read alike": """
        action act(card from my.hand):
            set total to card.number
            say "{card.number}"
            say "{sum(my.hand.number)}"  # hidden-card
    """,
    "leaving a loop": """
        phase main:
            let peek = 0
            each player:
                set peek to top(stock).number
                choose pass
                leave the loop
            set total to peek + 1  # kept-secret
    """,
    "together: own things only": """
        action act(card from my.hand):
            only if count(next(me).pile) above 0 else "No."
            only if none(next(me).bid) else "No."  # together
            move card to my.bid
            add 1 to my.score
            say "{me} is ready."
            add 1 to total  # together
            add 1 to dealer.score  # together
            move top(stock) to my.hand  # together
            move top(my.hand) to table  # together
            move top(my.hand) to my.chest  # together
            move "AS" to my.hand  # together
        phase main:
            let outer = 0
            together:
                let inner = 0
                add 1 to inner
                add 1 to outer  # together
                choose act
                do tidy
                as next(me):
                    choose pass  # together
                if any(players where score is 1):  # together
                    stop  # together
        phase tidy:
            shuffle my.pile  # together
            together:  # together
                choose pass
            stop
    """,
    "together: no ending": """
        action act
        ending early, after act:  # together
            when total is 1
            winners []
        phase main:
            together:
                choose act
    """,
}


def problems_in(tmp_path, text):
    (tmp_path / "game.cardrules").write_text(text)
    files = Files()
    return check(files.given(tmp_path / "game.cardrules", "game"), files)[1]


@pytest.mark.parametrize("name", CASES)
def test_just_the_marked_lines_are_refused(tmp_path, name):
    case = dedent(CASES[name])
    text = TABLE + case + ("" if "phase main" in case else ASKS)
    marked = [
        (number, found[1])
        for number, line in enumerate(text.split("\n"), 1)
        if (found := re.search(r"# ([a-z-]+)$", line))
    ]
    assert sorted((each.line, each.code) for each in problems_in(tmp_path, text)) == marked


def test_the_message_names_the_zone_and_points_to_it(tmp_path):
    [problem] = problems_in(tmp_path, TABLE + 'phase main:\n    say "Next is {top(stock)}."\n')
    assert "`stock`" in problem.message and "`show`" in problem.help
    assert problem.span.text == "top(stock)"
    assert problem.labels[0].span.line == 6


def test_the_message_points_to_the_line_that_made_the_value_secret(tmp_path):
    lines = ["let card = top(stock)", "let size = card.number + 1", 'say "{size}"']
    [problem] = problems_in(tmp_path, TABLE + "\n    ".join(["phase main:", *lines]))
    assert problem.labels[1].span.text == "top(stock)"
    assert "point out" in problem.help and "`show`" not in problem.help


def playable_errors(tmp_path, *lines):
    problems = problems_in(tmp_path, TABLE + "\n    ".join(["phase main:", *lines]))
    assert all(each.severity == "error" and each.is_playable for each in problems)
    return [each.code for each in problems]


SETS, SAYS = "    set my.score to sum(my.hand.number)", '    say "{sum( my.hand.number )}"'


@pytest.mark.parametrize(
    "lines",
    [
        ["as seat(1):", SETS, "as seat(2):", SAYS],
        ["each player:", SETS, "    move top(stock) to my.hand", SAYS],
        ['say "{any(c.number above 3 for c in stock)}"'],
    ],
)
def test_a_text_that_tells_a_secret_is_an_error_that_leaves_the_game_playable(tmp_path, lines):
    assert playable_errors(tmp_path, *lines) == ["hidden-card"]


@pytest.mark.parametrize("second", ["as seat(1):", "as seat(2):", "each player:"])
def test_a_value_that_is_in_a_track_may_be_said_however_it_is_spelt(tmp_path, second):
    first = second if second == "as seat(1):" else "each player:"
    assert playable_errors(tmp_path, first, SETS, second, SAYS) == []


def test_a_variant_that_peeks_at_the_other_hand_is_refused(tmp_path):
    text = 'language 1\ngame "Peek" extends gin\nbefore knock:\n'
    text += '    only if deadwood(next(me).hand) above 5 else "Not yet."\n'
    assert [(each.line, each.code) for each in problems_in(tmp_path, text)] == [(4, "hidden-card")]


def test_phases_that_each_use_the_next_twice_are_not_followed_a_million_times(tmp_path):
    text = TABLE + "phase main:\n    do step0(dealer)\n"
    for n in range(20):
        text += f"phase step{n}(who):\n    do step{n + 1}(next(who))\n"
        text += f"    do step{n + 1}(next(who, 2))\n"
    text += 'phase step20(who):\n    say "{who.hand}"\n'
    assert [each.code for each in problems_in(tmp_path, text)] == ["hidden-card"]


@pytest.mark.parametrize("path", sorted(RULES.rglob("*.cardrules")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_no_bundled_file_is_accused(path):
    files = Files()
    assert check(files.given(path, "game"), files)[1] == []
