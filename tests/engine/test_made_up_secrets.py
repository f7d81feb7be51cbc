"""Games made up at random, from lines that hide, show and move cards in every way.

In a line, `<…>` is a value that may be given brackets, and `$…` a name that may be changed.
"""

import re
from itertools import count
from random import Random

import pytest

import cardrules
from cardrules.api.match import knowledge_of, state_of
from cardrules.base.problems import Source
from cardrules.check.game import check
from cardrules.loading.files import Files
from cardrules.syntax.formatting import formatted
from twins import twins

TABLE = """\
language 1
game "Made up"
players 4
teams 2
deck standard where number at most 8
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone held per player: seen by owner
zone brow per player: seen by others
zone shared per player: seen by team
zone down per player: hidden
zone pile: top seen by all
zone table: seen by all
zone box: hidden
track total per player = 0
track goal per player: 0 to 13, seen by owner
action pass
ending over:
    winners []
play:
    shuffle stock
    deal 2 from stock to each hand
    deal 1 from stock to each held
    deal 2 from stock to each brow
    deal 1 from stock to each down
    repeat 3 times:
        each player:
            choose first or second or pass
"""
OWN = ["my.hand", "my.held", "my.shared"]
ZONES = [*OWN, "my.brow", "my.down", "next(me).hand", "next(me).held", "pile", "table", "box"]
TESTS = ["suit is hearts", "number above 4", "colour is black"]
LINES = [
    "move <$card> to ZONE",
    "move <$card> to ZONE",
    "show <$card>\nmove <$card> to ZONE",
    "show <$card> to next(me)",
    "show <ZONE where TEST>",
    "show <my.hand where TEST>\nmove <my.hand where TEST> to ZONE",
    "move <ZONE where TEST> to ZONE",
    "move <top(1, ZONE)> to ZONE",
    "move <last(1, ZONE)> to ZONE",
    "move <top(1, stock)> to ZONE",
    "move <ZONE> to ZONE",
    'move <"AS 2H"> to ZONE',
    "let $some = <ZONE where TEST>\nif any(<$some>):\n    show <$some>\n    move <$some> to ZONE",
    "let $some = <first(1, ZONE)>\nmove <$some> to ZONE",
    'if any(<ZONE where TEST>):\n    say "Some."\nelse:\n    say "None."',
    'if any(<ZONE where TEST>):\n    move "3C" to box\nelse:\n    move "4D" to box',
    "if any(<top(1, stock) where TEST>):\n    choose pass\nelse:\n    choose pass",
    "if any(box):\n    swap <$card> with <top(box)>",
    "if any(my.down) and any(my.brow):\n    swap <top(my.down)> with <last(my.brow)>",
    "swap ZONE with ZONE",
    "if any(<ZONE where TEST>):\n    choose pass",
    "if any(stock) and none(<ZONE where TEST>):\n    move top(stock) to ZONE",
    "repeat until any(<my.hand where TEST>) or none(stock):\n    move top(stock) to my.hand",
    'each player:\n    if any(<my.hand where TEST>):\n        say "{me} has some."',
    'each player:\n    if any(<my.hand where TEST>):\n        say "Somebody has some."',
    "shuffle box",
    "point out ZONE where TEST",
    "point out ZONE where TEST to next(me)",
    "set my.goal to <$card.number>",
    "roll my.goal from 1 to 2",
    "show my.goal",
    "roll $some from 1 to 2\nset my.total to <$some>",
    "choose pass",
    'say "{<$card>}" to me',
    'set my.total to <sum(<ZONE>.number)>\nsay "{<sum(<my.hand>.number)>}"',
    'let $some = <sum(my.hand.number)>\nset my.total to <$some>\nsay "{<$some>}"',
]
GUARDS = [
    "yes",
    "<$card>.suit is hearts or none(<my.hand where suit is hearts>)",
    "<$card>.number above 3",
    "<$card>.number is max(<my.hand>.number)",
    "count(<my.hand where TEST>) is not 1",
]


def made_up(seed):
    luck, names, text = Random(seed), count(), TABLE
    for action in ("first", "second"):
        lines = [f'only if {luck.choice(GUARDS)} else "No."', *luck.sample(LINES, 3)]
        lines = [line.replace("$some", f"$some{next(names)}") for line in lines]
        body = "\n".join(lines).replace("\n", "\n    ")
        text += f"action {action}($card from <{luck.choice(OWN[:2])}>):\n    {body}\n"
    return re.sub(
        "ZONE|TEST", lambda word: luck.choice(ZONES if word[0] == "ZONE" else TESTS), text
    )


def plainly(text):
    return re.sub("[<>$]", "", text)


def respelt(text, luck):
    """With other names, more brackets and more spaces, each at random."""
    names = {}
    text = re.sub(r"\$\w+", lambda name: names.setdefault(name[0], f"x{len(names)}"), text)
    while "<" in text:
        forms = "{}", "({})", "(  {} )"
        text = re.sub("<([^<>]*)>", lambda value: luck.choice(forms).format(value[1]), text)  # noqa: B023
    return text


def verdict(path, text):
    path.write_text(text)
    files = Files()
    problems = check(files.given(path, "game"), files)[1]
    assert {each.code for each in problems} <= {"hidden-card", "kept-secret"}
    return [(each.line, each.code, each.severity) for each in problems]


def views(path, seed):
    match, luck, seen = cardrules.load(path).start(seed=seed), Random(seed), []
    while not match.over:
        seen += [match.seat(number).view() for number in (0, 1)]
        match.apply(luck.choice(match.legal_moves()))
    return seen, match.seat(0).events(), match.seat(1).events()


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(n, marks=pytest.mark.slow) for n in range(quick, slow))]


@pytest.mark.parametrize("seed", seeds(8, 40))
def test_formatting_brackets_and_names_change_no_verdict_and_no_view(tmp_path, seed):
    text, path = made_up(seed), tmp_path / "game.cardrules"
    wanted = verdict(path, plainly(text))
    loads = all(severity != "error" for *_, severity in wanted)
    seen = loads and views(path, seed)
    other = respelt(text, Random(seed))
    assert verdict(path, other) == wanted
    assert seen == (loads and views(path, seed))
    tidy = verdict(path, formatted(Source("game.cardrules", other)))
    assert [each[1:] for each in tidy] == [each[1:] for each in wanted]
    assert seen == (loads and views(path, seed))


def loading(path, seed):
    """The first game from this seed on that has no problem."""
    for number in count(1000 * seed):
        if not verdict(path, plainly(made_up(number))):
            return cardrules.load(path)


@pytest.mark.parametrize("seed", seeds(8, 50))
def test_a_seat_knows_nothing_false_and_nothing_of_cards_that_it_never_saw(tmp_path, seed):
    game, compared = loading(tmp_path / "game.cardrules", seed), 0
    for deal in range(6):
        for one, other in twins(game, 4, deal, deal % 4, 12):
            seats = one.seat(deal % 4), other.seat(deal % 4)
            assert seats[0].view() == seats[1].view()
            assert seats[0].events() == seats[1].events()
            now, zones = knowledge_of(seats[0]).belief.now, state_of(one).zones
            assert now.clues == knowledge_of(seats[1]).belief.now.clues
            for spots, mask, fewest, _ in now.clues:
                assert sum(mask >> zones[zone][at] & 1 for zone, at in spots) >= fewest
            compared += 1
            if compared % 6 == 0:
                sample = seats[0].sample(deal)
                assert sample.reveal() == seats[1].sample(deal).reveal()
                assert sample.seat(deal % 4).view() == seats[0].view()
    assert compared
