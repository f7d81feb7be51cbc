"""Makes two worlds in which one seat is shown the same play, though all else may differ.

A `Camera` says what the seat is shown. It goes by the declarations alone, and shares nothing with
the engine's memory or its reading of the rules. It does not see which copy a card is, how cards
move out of sight between two decisions, or the values in a text.
"""

from contextlib import suppress
from copy import copy
from random import Random

from cardrules import RulesError
from cardrules.api.match import Match, rulebook_of
from cardrules.base.tree import walk
from cardrules.ir import program as p
from cardrules.ir import types as t

ATTEMPTS = 4
# The picks of actions whose names begin so go into a secret track.
SECRET = "vow", "place"


def sees(code, seat, place):
    """Whether its declaration lets the seat see the zone or the track."""
    team_of, owner = code.team_of, place.owner
    if place.slot.owner == "team":
        is_mine = is_ours = owner == team_of[seat]
    else:
        is_mine = owner == seat
        is_ours = owner is not None and team_of[owner] == team_of[seat]
    seeing = {"all": True, "owner": is_mine, "team": is_ours, "others": not is_mine}
    return seeing.get(place.slot.visibility.audience, False)


class Camera:
    """Takes the watcher's place."""

    def __init__(self, rulebook, players, seat, seed, stack=(), rolls=()):
        self.state = state = rulebook.set_out(players, seed, stack)
        self.seat, self.film, self.moves = seat, [], []
        # What chance did, and the cards that the seat has seen since the first shuffle.
        self.shuffles, self.rolls, self.seen = [], [], set()
        # Inside `together`: who is acting, and what the seat is shown only at the end.
        self._actor = self._held = None
        self._faces, self._were_in = {}, {}
        state.fix_rolls(rolls)
        self.start = self.match = Match(rulebook, state.copy())
        self.match._state.run(state.step)
        state.watcher = self
        state.run(state.step)
        self._decision()

    def after(self, move):
        """Another camera, a move later."""
        twin = copy(self)
        for name in ("film", "moves", "shuffles", "rolls", "seen", "_held", "_faces"):
            setattr(twin, name, copy(getattr(self, name)))
        twin.state, twin.match = self.state.copy(), self.match.copy()
        twin.state.watcher = twin
        twin._play(move)
        twin.match.apply(move)
        return twin

    @property
    def is_together(self):
        return self._held is not None

    def _in_sight(self, zone):
        place = self.state.code.zones[zone]
        cards = self.state.zones[zone] * sees(self.state.code, self.seat, place)
        return cards[:1] if place.slot.visibility.top_only else cards

    def _kinds(self, cards):
        self.seen.update(cards)
        return [self.state.code.alike[card] for card in cards]

    def _zone_of(self, card):
        return next(number for number, zone in enumerate(self.state.zones) if card in zone)

    def _shoot(self, *shot):
        (self._held if self._actor not in (None, self.seat) else self.film).append(shot)

    def _look(self):
        for zone in range(len(self.state.code.zones.places)):
            if (faces := self._kinds(self._in_sight(zone))) != self._faces.get(zone, []):
                self._faces[zone] = faces
                self._shoot(zone, faces)
        self._were_in = {card: n for n, zone in enumerate(self.state.zones) for card in zone}

    def _picks(self, move, is_own):
        for pick, value in zip(move.routine.picks, move.values, strict=True):
            if pick.kind not in ("card", "cards"):
                yield value if is_own or not move.action.startswith(SECRET) else None
                continue
            for card in value if pick.size else [value]:
                zone = self._zone_of(card)
                is_seen = is_own or card in self._in_sight(zone)
                yield (zone, self._kinds([card])) if is_seen else None

    def _play(self, move):
        mover = self.state.to_move
        self.moves.append(move)
        self.film.append(mover)
        self._shoot(mover, move.action, list(self._picks(move, mover == self.seat)))
        if mover == self.seat:
            self._shoot(self.state.moves().index(move))
        self.state.play(move)
        self._decision()

    def _decision(self):
        state = self.state
        self._look()
        legal = state.moves()
        if self._held is None:
            self.film.append((state.to_move, list(map(len, state.zones))))
        if state.to_move == self.seat:
            self.film.append([(move.action, list(self._picks(move, True))) for move in legal])

    def _hears(self, to):
        return to is None or self.seat in to

    def moved(self, cards, zone, by_position, line):
        target = next(n for n, each in enumerate(self.state.zones) if each is zone)
        place = self.state.code.zones[target]
        sources = sorted({self._were_in.get(card, 0) for card in cards})
        if cards and sees(self.state.code, self.seat, place) and not place.slot.visibility.top_only:
            self._shoot(target, self._kinds(cards), place.slot.visibility.is_public and sources)
        # One can see from where a card is fetched that the rules name outright.
        if isinstance(line, p.Move) and _are_named(line.cards):
            self._shoot(sources)
        self._look()

    def swapped(self, one, other, line):
        for cards in filter(None, (one, other)):
            self.moved(cards, self.state.zones[self._zone_of(cards[0])], True, line)

    def shuffled(self, zone):
        if not self.shuffles:
            self.seen = set()
        self.shuffles.append(zone[:])
        self._look()

    def rolled(self, value, faces, line):
        self.rolls.append((value, faces[:] if line.is_secret else [value]))
        if not line.is_secret:
            self._shoot("roll", value)

    def _place(self, card):
        zone = self._zone_of(card)
        is_sorted = self.state.code.zones[zone].slot.is_sorted
        return zone, None if is_sorted else self.state.zones[zone].index(card)

    def shown(self, cards, to, line):
        if self._hears(to) and (cards := [card for card in cards if card is not None]):
            self._shoot("show", self._kinds(cards), list(map(self._place, cards)))

    def pointed_out(self, cards, passing, to, line):
        is_secret = any(isinstance(node, p.Place | p.Use | p.Can) for node in walk(line.test))
        if self._hears(to) and cards and not is_secret:
            self._shoot(passing, sorted((self._place(x), x in passing) for x in cards))

    def said(self, text, values, to):
        holes = zip(text.values, values, strict=True)
        if self._hears(to):
            named = [value if hole.type == t.PLAYER else hole.span.text for hole, value in holes]
            self._shoot(text.wording, named)

    def noted(self, track, value, source):
        place = self.state.code.tracks[track]
        if place.slot.type == t.CARD:
            self._shoot(track, value is None)
        elif sees(self.state.code, self.seat, place) and value != self.state.values[track]:
            self._shoot(track, value)

    def track_shown(self, track, to):
        if self._hears(to):
            self._shoot(track, self.state.values[track])

    def begin_together(self, step):
        self.film.append(list(map(len, self.state.zones)))
        self._held = []

    def turn_of(self, seat):
        self._actor = seat

    def end_together(self):
        self.film += self._held
        self._actor = self._held = None

    def ended(self, outcome, winners):
        self._shoot(outcome, winners)

    def __getattr__(self, other_report):
        if other_report.startswith("_"):
            raise AttributeError(other_report)
        return lambda *details: None


def _are_named(cards):
    while isinstance(cards, p.Each):
        cards = cards.items
    return isinstance(cards, p.NamedCards) or getattr(cards, "name", "") == "deck"


def _first_world(camera, luck, length):
    cameras = [camera]
    try:
        while camera.state.to_move is not None and len(cameras) <= length:
            cameras.append(camera := camera.after(luck.choice(camera.state.moves())))
    except RulesError:
        pass
    return cameras


def _other_chance(last, luck):
    """The same shuffles and dice, but for a few cards and secret dice that have changed places."""
    code, names = last.state.code, list(range(last.state.code.deck_size))
    unseen = [card for card in names if card not in last.seen]
    for _ in range(luck.choice([0, 1, 2, 20])):
        if len(unseen) > 1:
            one, other = luck.sample(unseen, 2)
            names[one], names[other] = names[other], names[one]
    for card in range(len(names)) if luck.random() < 0.7 else ():
        other = luck.choice([x for x in range(len(names)) if code.alike[x] == code.alike[card]])
        names = [other if name == card else card if name == other else name for name in names]
    stack = [[code.card_ids[names[card]] for card in cards] for cards in last.shuffles]
    return stack, tuple(luck.choice(faces) for _, faces in last.rolls)


def two_worlds(game, players, seat, seed, length):
    """Pairs of cameras whose films are the same. The last pair has played the longest."""
    luck, rulebook = Random(seed), rulebook_of(game)
    first = _first_world(Camera(rulebook, players, seat, seed), luck, length)
    film = first[-1].film

    def following(camera, daring):
        made = first[-1].moves[len(camera.moves) :][:1]
        is_tried_last = luck.random() < daring
        moves = camera.state.moves()
        for move in sorted(moves, key=lambda x: ((x in made) == is_tried_last, luck.random())):
            with suppress(RulesError):
                later = camera.after(move)
                if later.film == film[: len(later.film)]:
                    yield later

    # A secret that differs may come to light later. Then the search backs up, and dares less.
    longest, dead_ends = [], []
    for _ in range(ATTEMPTS):
        try:
            camera = Camera(rulebook, players, seat, seed + 1, *_other_chance(first[-1], luck))
        except RulesError:
            continue
        path, ways = [], [iter([camera] * (camera.film == film[: len(camera.film)]))]
        for tried in range(3 * length):
            if len(longest) >= len(first):
                break
            if (camera := next(ways[-1], None)) is not None:
                path.append(camera)
                ways.append(following(camera, 0.8 if tried < length else 0.2))
                longest = max(longest, path[:], key=len)
            elif path:
                dead_ends.append(path.pop())
                del ways[-1]
    # Just before it comes to light, a secret has done the most, so some of those are kept too.
    ends = sorted({len(x.film): x for x in dead_ends}.values(), key=lambda x: not x.is_together)
    by_length = {len(camera.film): camera for camera in first}
    seconds = (x for x in (*ends[:ATTEMPTS], *longest) if len(x.film) in by_length)
    return [(by_length[len(camera.film)], camera) for camera in seconds]
