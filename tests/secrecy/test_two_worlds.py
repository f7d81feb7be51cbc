"""In two worlds where a seat is shown the same play, it is told just the same."""

import re
from contextlib import suppress
from types import SimpleNamespace
from typing import get_args
from unittest.mock import patch

import pytest

import cardrules
import hosted
from cardrules import IllegalMove, RulesError
from cardrules.api.match import knowledge_of, rulebook_of, state_of
from cardrules.base.tree import walk
from cardrules.check.game import check
from cardrules.facts.openness import Openness
from cardrules.ir import program as p
from cardrules.knowledge import replaying, to_belief, tracker
from cardrules.knowledge.copies import Names
from cardrules.knowledge.doubts import DoubtingMemory, Doubts
from cardrules.knowledge.tracker import TogetherBlock, Tracker
from cardrules.loading.files import Files
from cardrules.table.hosting import table
from cardrules.table.players import HUMAN, Player
from cardrules.table.session import Session
from secret_games import GUARDS, LINES, secret_game
from worlds import two_worlds

MOVES = 16


def refusals(session, number, zones):
    for card in zones["hand"][number] + zones["held"][number]:
        for action in ("first", "second", "drop"):
            try:
                yield session.read(number, f"{action} {card}")
            except IllegalMove as refusal:
                yield str(refusal)


def told(match, number):
    session, seat = Session(match, [Player(HUMAN, "")] * match.players), match.seat(number)
    found = {
        "events": seat.events(),
        "view": seat.view(),
        "moves": list(map(str, seat.legal_moves())),
    }
    found["clues"] = knowledge_of(seat).belief.now.clues
    view = session.view(number)
    found |= {"table": view.scene, "waiting": view.waiting_for}
    if match.to_move == number:
        found["refusals"] = list(refusals(session, number, found["view"]["zones"]))
    return found


def sampled(match, number):
    try:
        state = state_of(match.seat(number).sample(1))
    except RulesError as error:
        return str(error)
    return state.step, state.to_move, state.zones, state.values


def advised(match, number):
    try:
        return cardrules.advise(match.seat(number), "easy")
    except RulesError as error:
        return str(error)


def sent(camera):
    """The views that the seat's browser is sent, from the start."""
    start, game = camera.start, SimpleNamespace(start=lambda *_: camera.start.copy())
    with (
        patch.object(table, "Game", lambda _: game),
        patch.multiple(hosted, rulebook=lambda _: rulebook_of(start), check=lambda *_: None),
        suppress(RulesError),
    ):
        host = hosted.Hosted("", "here", *["guest"] * (start.players - 1))
        page = host.pages[camera.seat]
        for other in host.pages:
            other.leave() if other is not page else page.heard.clear()
        for move in camera.moves:
            host.session.make_again(host.session.match.to_move, move)
            page.do("ping")
            page.read()
    return [re.sub(r'"code": "\w+"', "", message) for message in page.heard]


def is_true(match, number):
    """Whether all that the seat knows of the cards, or has worked out, holds of some alike copy."""
    state, now = state_of(match), knowledge_of(match.seat(number)).belief.now
    copies = state.code.columns.copies or [1 << card for card in range(state.code.deck_size)]
    fit = (
        copies[card] & (1 << place if place >= 0 else now.sets[-place])
        for places, cards in zip(now.places, state.zones, strict=True)
        for place, card in zip(places, cards, strict=True)
    )
    return all(fit) and all(
        sum(bool(mask & copies[state.zones[zone][at]]) for zone, at in spots) >= fewest
        for spots, mask, fewest, _ in now.clues
    )


# With so small a budget, replays often run out.
@patch.object(replaying, "MOST_MOVES", 60)
def differences(path, seed, with_advice=False):
    """What a seat is told differently, by name. Also how many pairs truly differed."""
    game, found, compared = cardrules.load(path), {}, 0
    players = game.player_counts[0]
    for seat in (seed % players, (seed + 1) % players):
        pairs = two_worlds(game, players, seat, seed + seat, MOVES)
        for at, pair in enumerate(pairs):
            one, other = (told(camera.match, seat) for camera in pair)
            if at % 3 == 0 or pair is pairs[-1]:
                one["sample"], other["sample"] = (sampled(x.match, seat) for x in pair)
            if pair is pairs[-1] and seat == seed % players:
                one["browser"], other["browser"] = (sent(x) for x in pair)
            if with_advice and one["moves"] and at % 2:
                one["advice"], other["advice"] = (advised(x.match, seat) for x in pair)
            if not pair[0].is_together:
                one["truth"], other["truth"] = is_true(pair[0].match, seat), True
            for name in one.keys() - found.keys():
                if one[name] != other.get(name):
                    found[name] = seat, pair, one[name], other.get(name)
            compared += (
                len(pair[0].moves) > players and pair[0].match.reveal() != pair[1].match.reveal()
            )
    return found, compared


def written(folder, seed, including=None):
    path = folder / f"game{seed}.cardrules"
    path.write_text(secret_game(seed, including))
    return path


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize("first", [0, *map(slow, range(3, 60, 3))])
def test_a_seat_is_told_the_same_in_both_worlds(tmp_path, first):
    compared = 0
    for seed in range(first, first + 3):
        found, pairs = differences(written(tmp_path, seed), seed, with_advice=seed % 12 == 4)
        for name, (seat, pair, one, other) in found.items():
            assert one == other, f"game {seed}, seat {seat}: {name} {[x.moves for x in pair]}"
        compared += pairs
    assert compared >= 5


@pytest.mark.slow
def test_the_games_use_every_construct_and_most_fail_the_check(tmp_path):
    used, failing = set(), 0
    for seed, line in enumerate(LINES):
        files = Files()
        program, problems = check(files.given(written(tmp_path, seed, line), "game"), files)
        assert not any(problem.stops_play for problem in problems)
        used.update(type(x) for routine in program.routines for x in walk(*routine.trees()))
        failing += bool(problems)
    assert used >= {*get_args(p.Statement), *get_args(p.Value)}
    assert len(LINES) // 2 < failing < len(LINES)


def every_seat_follows_every_line():
    return patch.object(DoubtingMemory, "_can_follow", lambda *_: True)


def the_true_way_if_no_replay_fits():
    real = to_belief.outline_of
    return patch.multiple(
        to_belief,
        outline_of=lambda state, doubts, *rest: real(state, Doubts(), *rest),
        _replay=lambda *_: None,
    )


def shows_are_counted():
    return patch.object(DoubtingMemory, "work_out", lambda *_: [])


# Each leak: what plants it, a line that it needs, and what must then differ.
LEAKS = {
    "a text tells a hand that was partly shown": (
        lambda: patch.object(Tracker, "_may_know", lambda *_: True),
        'show top(1, OWN)\nsay "{me} has {worth(OWN)}."',
        "events",
    ),
    "a text tells a team's secret": (
        lambda: patch.object(Tracker, "_may_know", lambda *_: True),
        'say "{my.plan}" TO',
        "browser",
    ),
    "a refusal tells a secret": (
        lambda: patch.object(
            Openness, "untold", property(lambda _: set(), lambda *_: None), create=True
        ),
        GUARDS[-1],
        "refusals",
    ),
    "a card is followed to a secret place": (
        every_seat_follows_every_line,
        "move top(1, stock) to table\n"
        "if IF:\n    move table to box\nelse:\n    move table to bottom of box",
        "view",
    ),
    "a secret depth is counted": (
        every_seat_follows_every_line,
        "move top(NUMBER, stock) to lifted\nmove table to stock\nmove lifted to stock",
        "events",
    ),
    "the index in a secret row is told": (every_seat_follows_every_line, None, "events"),
    "a sample takes the true branch": (
        the_true_way_if_no_replay_fits,
        "if IF:\n    choose pass\n    BODY\nelse:\n    choose pass\n    BODY",
        "sample",
    ),
    "alike copies have their true ids": (
        lambda: patch.object(tracker, "Names", lambda _: Names()),
        None,
        "events",
    ),
    "who is waited for is told": (
        lambda: patch.object(TogetherBlock, "is_discreet", False),
        "together:\n    if any(my.hand where TEST):\n        choose vow or pass",
        "waiting",
    ),
    "the others count a private show": (
        shows_are_counted,
        "show my.hand where TEST to me",
        "events",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LEAKS)
def test_a_planted_leak_is_found(tmp_path, name):
    plant, line, what = LEAKS[name]
    assert line in (None, *LINES, *GUARDS)
    with plant():
        games = ((written(tmp_path, seed, line), seed) for seed in range(20))
        assert any(what in differences(*game, what == "advice")[0] for game in games)
