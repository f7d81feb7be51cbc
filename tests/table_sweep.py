"""Plays a game in a real browser, and checks everything that the page draws on the way.

At each look:

- the cards, counts and numbers drawn are those that the host sent, and between results they are
  those of the library's own `Seat.view`
- on a shared device with no cover lifted, every seat knows all that is drawn
- nothing is covered, off the screen or too small (inspecting.js measures that)
- every legal move can be made from what a finger can hit, and a tap that selects moves nothing

The test moves for the computer's seats itself, so that nothing happens between its looks.
"""

import json
import re
from collections import Counter
from copy import copy
from functools import wraps
from itertools import chain
from math import dist
from pathlib import Path
from random import Random
from threading import RLock

from cardrules.api.match import state_of
from cardrules.facts.looks import looks
from cardrules.table.results import result_tracker

INSPECTING = Path(__file__).with_name("inspecting.js").read_text(encoding="utf-8")
# Of a longer list of legal moves, so many are tried for each action.
MOST_TRIED = 60
LONGEST_GAME = 4000
# One thread at a time may use a host, and the page's pings reach it on the server's threads.
ONE_AT_A_TIME = RLock()


def alone(function):
    @wraps(function)
    def locked(*given):
        with ONE_AT_A_TIME:
            return function(*given)

    return locked


class Sweep:
    """`page` is Playwright's or a `firefox.Tab`, with inspecting.js running and `host` open."""

    def __init__(self, page, host, seed):
        self.page, self.host, self.luck = page, host, Random(seed)
        self.session, self.code = host.table.session, host.table.session.narrator().code
        self.own = self.session.humans
        self.tapped_actions, self.looks = Counter(), Counter()
        self.seen = None
        # For each seat: how many of its events have been read, and the cards that it has seen.
        self._told, self._shown = Counter(), [set() for _ in self.code.everyone]
        self._alike = dict(zip(self.code.card_ids, map(str, self.code.alike), strict=True))

    # Playing

    def play(self, decisions=LONGEST_GAME, results=LONGEST_GAME):
        """Makes so many moves by taps. After so many results in a row, it skips the rest."""
        read = 0
        self.look()
        while decisions:
            view = self.seen["view"]
            if view["moment"]:
                read += 1
                skips = read >= results and view["moment"]["more"] > 1
                self.press("[data-do=skip]" if skips else "[data-do=read]")
            elif view["cover"] is not None:
                self.press("[data-do=lift]")
            elif self.seen["choice"] and self.host.table.is_racing():
                before = self.session.cursor(None)
                self.press("[data-do=commit]")
                self.page.evaluate("inspector.look(false)")
                assert self.session.cursor(None) != before, "the call was not heard"
                self.tapped_actions["race"] += 1
                decisions, read = decisions - 1, 0
            elif self.seen["choice"]:
                self.tap_a_move()
                decisions, read = decisions - 1, 0
            elif view["lifted"]:
                self.press("[data-do=hide]")
            elif view["result"]:
                return
            else:
                self.jump(1)
            self.look()

    @alone
    def jump(self, moves):
        """Makes at least so many moves behind the page's back, and stops at this device's turn."""
        session = self.session
        while not session.over and (moves > 0 or not {*session.waiting_for()} & {*self.own}):
            seat = session.waiting_for()[0]
            legal = session.state_to_move(seat).moves()
            # Giving up would end a patience before there was anything to see.
            lasting = [move for move in legal if not self._asks_first(move)] or legal
            session.submit(seat, str(self.luck.choice(lasting)))
            moves -= 1

    def _asks_first(self, move):
        return move.routine.name in looks(self.code.program).confirmed

    def press(self, selector):
        point = self.page.evaluate(f"inspector.pointAt({json.dumps(selector)})")
        assert point, f"cannot be hit: {selector}"
        self.page.mouse.click(*point)

    def tap_a_move(self):
        """It tries every legal move on a copy of the selection, and then one on the page."""
        [screen] = self.host.screens.values()
        selection, made = screen.buttons.selection, []
        with ONE_AT_A_TIME:
            plans = {move: self._plan(selection, move) for move in self._moves_to_try(selection)}
        spots = sorted({spot for plan in plans.values() for spot in plan})
        reachable = self.page.evaluate(f"inspector.reachable({json.dumps(spots)})")
        # A pick with only one value needs no tap.
        plans = {move: [x for x in plan if x in reachable] for move, plan in plans.items()}
        for move, plan in plans.items():
            taps = [reachable[spot] for spot in plan]
            assert self._leads_to(copy(selection), taps, move), f"no taps make `{move}`: {taps}"
        rarest = min(self.tapped_actions[move.routine.name] for move in plans)
        fresh = [x for x in plans if self.tapped_actions[x.routine.name] == rarest]
        move = self.luck.choice([x for x in fresh if not self._asks_first(x)] or [*plans][:1])
        self.tapped_actions[move.routine.name] += 1
        table, make = self.host.table, self.host.table.move
        table.move = lambda seat, moves, *more: (made.extend(moves), make(seat, moves, *more))
        try:
            self._tap_out(move, plans[move], made)
        finally:
            del table.move
        assert [sorted(each.split()) for each in made] == [sorted(move.split())]

    def _moves_to_try(self, selection):
        by_action = {}
        for move in selection.state.moves():
            by_action.setdefault(move.routine, []).append(move)
        for moves in by_action.values():
            yield from self.luck.sample(moves, min(len(moves), MOST_TRIED))

    def _plan(self, selection, move):
        spots = selection.spots.of(move.routine, move.values[: _closed_picks(move)])
        several = move.values[-1] if move.values and move.routine.picks[-1].size else ()
        return list(dict.fromkeys([*spots, *map(selection.spots.card, several)]))

    @alone
    def _leads_to(self, selection, taps, move):
        selection.chosen = []
        for spots in taps:
            if moves := selection.tap(spots).moves:
                return self._is_alike(moves, move)
        buttons = [button["action"] for button in self.seen["choice"]["buttons"]]
        ready = selection.ready(move.routine, selection.chosen)
        return move.routine.name in buttons and len(ready) == 1 and self._is_alike(ready[0], move)

    def _is_alike(self, moves, move):
        length = -1 if move.values and move.routine.picks[-1].is_amount else None
        words = [
            sorted(self._alike.get(x, x) for x in each.split()[:length]) for each in (*moves, move)
        ]
        return words[:-1] == words[-1:]

    def _tap_out(self, move, plan, made):
        for spot in plan:
            self.page.mouse.click(*self.page.evaluate(f"inspector.pointFor({json.dumps(spot)})"))
            places = self.page.evaluate("inspector.look(false)")["places"]
            if made:
                return
            pairs = zip(self.seen["places"], places, strict=True)
            moved = [pair for pair in pairs if dist(*pair) > 1]
            assert not moved, f"a tap on {spot} moved something: {moved}"
        action = json.dumps(move.routine.name)
        if _closed_picks(move) < len(move.values) and move.routine.picks[-1].is_amount:
            self.page.evaluate(f"inspector.type({action}, {json.dumps(move.split()[-1])})")
        self.press(f"[data-action={action}]")
        self.page.evaluate("inspector.look(false)")
        if self._asks_first(move):
            assert not made, "it did not ask first"
            self.press("dialog .primary")
            self.page.evaluate("inspector.look(false)")

    # Looking

    def look(self):
        self.seen = seen = self.page.evaluate("inspector.look(true)")
        view, drawn = seen["view"], seen["drawn"]
        self.looks["moment" if view["moment"] else "result" if view["result"] else "table"] += 1
        check_drawn_as_sent(view, seen["choice"], drawn)
        is_public = len(self.own) > 1 and not view["lifted"]
        viewers = self.code.everyone if is_public else [view["seat"]]
        if is_public:
            self._check_nothing_private(drawn)
        # Moves that were chosen ahead of their turn are not in the match yet.
        if not (view["moment"] or self.session.chosen_ahead()):
            for seat in viewers:
                self._check_true(view, seat, not is_public)
        assert not seen["faults"], "; ".join(seen["faults"])

    @alone
    def _check_true(self, view, seat, is_whole):
        """With `is_whole`, every card that the seat can see must be drawn as well."""
        truth = self.session.match.seat(seat).view()
        # While all choose at once, a seat has seen its own picks, and the table has not.
        is_ahead = not is_whole and result_tracker(state_of(self.session.match)).block
        for pile in view["piles"]:
            if is_ahead and seat in (pile["seats"] or [seat]):
                continue
            place = self.code.zones[pile["zone"]]
            cards = _at(truth["zones"], place)
            sent, known = (
                self._kinds(chain(pile["cards"], *pile.get("copies", []))),
                self._kinds(cards),
            )
            assert pile["count"] == len(cards), f"{place.name} holds {len(cards)} cards"
            assert sent <= known, f"private or untrue cards in {place.name}: {pile['cards']}"
            if is_whole and pile["shape"] != "stack":
                assert sent == known, f"{place.name} lacks a card"
            # A card that was seen to go face down is remembered, but may be drawn face down.
            elif is_whole and pile["open"]:
                assert self._kinds(pile["cards"][:1]) == self._kinds(cards[:1]), (
                    f"{place.name}'s top"
                )
        narrator = self.session.narrator()
        for place in () if is_ahead else self.code.tracks.places:
            value = _at(truth["tracks"], place) if place.name in truth["tracks"] else None
            for track in view["tracks"] if type(value) is int and place.position is None else ():
                is_it = track["label"] == narrator.label(place.name) and track["text"].isdigit()
                if is_it and place.slot.type.name == "number" and self._owns(track, place):
                    assert int(track["text"]) == value, f"{place.name} is {value}"

    def _kinds(self, cards):
        """Copies of a card are alike, and each seat may have its own names for them."""
        return Counter(self._alike[card] for card in cards if card)

    def _owns(self, track, place):
        seat = track["seats"][0] if track["seats"] else None
        owner = self.code.team_of[seat] if place.slot.owner == "team" and seat else seat
        return (owner or 0) == (place.owner or 0)

    @alone
    def _check_nothing_private(self, drawn):
        """No card is drawn or named anywhere on the page unless every seat has been shown it."""
        match, ids, narrator = self.session.match, self.code.card_ids, self.session.narrator()
        for seat in map(match.seat, self.code.everyone):
            events = seat.events(self._told[seat.number])
            self._told[seat.number] += len(events)
            words = re.findall(r'"([^"]*)"', json.dumps([seat.view(), events]))
            self._shown[seat.number].update(map(self._alike.get, words))
        common = set.intersection(*self._shown)
        assert {*self._kinds(drawn["cards"])} <= common, "private cards are drawn"
        known = " ".join(
            narrator.card(n) for n, card in enumerate(ids) if self._alike[card] in common
        )
        for name in {narrator.card(n) for n in range(len(ids))}:
            if name in drawn["everyWord"] and name not in known:
                whole = rf"(?<!\w){re.escape(name)}(?!\w)"
                assert not re.search(whole, drawn["everyWord"]), f"private: {name} is named"


def check_drawn_as_sent(view, choice, drawn):
    assert "?" not in drawn["cards"], "a card has another's face"
    piles = {pile["zone"]: pile for pile in view["piles"]}
    told = (
        [each["groups"] for each in (*view["remarks"], *view["moment"]["shown"])]
        if view["moment"]
        else []
    )
    assert sorted(drawn["told"]) == sorted(card for groups in told for x in groups for card in x)
    zones = [zone for place in drawn["piles"] for zone in place["zones"]]
    for zone, count in drawn["folded"]:
        assert count == piles[zone]["count"], f"{piles[zone]['name']}'s count is wrong"
        zones.append(zone)
    assert len(zones) == len({*zones}), "a pile is drawn twice"
    assert {zone for zone, pile in piles.items() if pile["count"]} <= {*zones}, "a pile is missing"
    for place in drawn["piles"]:
        layers = [piles[zone] for zone in place["zones"]]
        name, faces = layers[-1]["name"], [card for card in place["cards"] if card]
        assert place["count"] == sum(pile["count"] for pile in layers), f"{name}'s count is wrong"
        sent = [card for pile in layers for card in pile["cards"] if card]
        if layers[-1]["shape"] == "grid" and len(layers) > 1:
            sent = [card for pile in layers for card in pile["cards"][:1]][-1:]
        # A pile whose cards are laid out beside the words may show only its count.
        is_told = not faces and {*sent} <= {*drawn["told"]}
        assert is_told or sorted(faces) == sorted(filter(None, sent)), f"{name} is drawn wrongly"
        assert {*place["marked"]} <= {layers[-1].get("category", view["category"])}
    for number, track in enumerate(view["tracks"]):
        texts = {text for each, text in drawn["tracks"] if each == number}
        assert texts == {track["text"] or track["label"]}, f"{track['label']} is drawn as {texts}"
    remarks = [] if view["result"] else [remark["text"] for remark in view["remarks"]]
    # A crowded table has room for only the latest of what is merely said.
    remarks = remarks if view["moment"] else remarks[-2:]
    labels = [button["label"] for button in choice["buttons"]] if choice else []
    for text in (*view["statuses"], *remarks, *labels):
        assert _squeezed(text) in _squeezed(drawn["words"]), f"not drawn: {text}"


def _squeezed(text):
    return "".join(text.lower().split())


def _closed_picks(move):
    return len(move.values) - bool(move.values and move.routine.picks[-1].is_open)


def _at(named, place):
    """What a seat's view has for one zone or track."""
    value = named[place.name]
    value = value if place.slot.owner == "table" else value[place.owner]
    return value if place.position is None else value[place.position]
