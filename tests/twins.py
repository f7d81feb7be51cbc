"""Makes pairs of matches that differ only in cards that one seat never saw."""

from random import Random

from cardrules.api.match import rulebook_of
from worlds import sees


class Camera:
    """Films one seat's side of the table. It shares nothing with the engine's own memory.

    It takes the watcher's place, and keeps what the declarations let the seat see after each line.
    It hears that something was said, but not the words.
    """

    def __init__(self, game, players, seed, stack, seat):
        self.state = rulebook_of(game).set_out(players, seed, stack)
        self.seat, self.film, self.faces, self.first_shuffle = seat, [], set(), None
        self.state.watcher = self
        self.state.run(self.state.step)

    def _sees(self, place):
        return sees(self.state.code, self.seat, place)

    def _hears(self, to):
        return to is None or self.seat in to

    def _shoot(self, *also):
        state, shot = self.state, []
        for place, cards in zip(state.code.zones.places, state.zones, strict=False):
            faces = cards[: 1 if place.slot.visibility.top_only else None] * self._sees(place)
            self.faces.update(faces)
            shot.append((len(cards), faces))
        self.film.append((shot, also))

    def play(self, move):
        words = [word for word in move.split() if word not in touched(move, self.state.code)]
        self.film.append((self.state.to_move, words))
        self.state.play(move)
        self._shoot(self.state.to_move, self.state.outcome, self.state.winners)

    def moved(self, cards, zone, by_position, line):
        self._shoot(len(cards), [each is zone for each in self.state.zones])

    def swapped(self, one, other, line):
        self._shoot([len({*one, *other} & set(zone)) for zone in self.state.zones])

    def shuffled(self, zone):
        if self.first_shuffle is None:
            self.first_shuffle, self.faces = zone[:], set()
        self._shoot()

    def rolled(self, value, faces, line):
        if not line.is_secret:
            self.film.append(value)

    def shown(self, cards, to, line):
        faces = list(cards) if self._hears(to) else []
        self.faces.update(faces)
        self._shoot(faces, [len(set(cards) & set(zone)) for zone in self.state.zones])

    def pointed_out(self, cards, passing, to, line):
        if self._hears(to):
            self.film.append(([card in passing for card in cards], passing))

    def said(self, text, values, to):
        if self._hears(to):
            self.film.append(text.span)

    def noted(self, track, value, source):
        self.film.append((track, value if self._sees(self.state.code.tracks[track]) else None))

    def track_shown(self, track, to):
        if self._hears(to):
            self.film.append((track, self.state.values[track]))

    def __getattr__(self, other_report):
        return lambda *details: None


def touched(move, code):
    """The ids in a move, unless it picks from the whole deck: such a card is only named, aloud."""
    lists = (pick.items for pick in move.routine.picks)
    names = {getattr(getattr(items, "items", items), "name", "") for items in lists}
    return () if "deck" in names else code.card_numbers


def tables_with_secrets(name, game):
    """Two who hold the whole deck between them can each work out the other's hand."""
    return game.player_counts[name == "old-maid" :]


def has_shuffle(game, players):
    """Whether random play comes to a shuffle of a zone."""
    camera, luck = Camera(game, players, 0, (), 0), Random(0)
    while camera.state.to_move is not None and not camera.first_shuffle:
        camera.play(luck.choice(camera.state.moves()))
    return bool(camera.first_shuffle)


def twins(game, players, seed, seat, length):
    """Pairs of matches, move by move, for as long as the seat's two films are the same."""
    luck, ids = Random(seed), list(game.cards)
    first = Camera(game, players, seed, (), seat)
    moves = []
    while first.state.to_move is not None and (len(moves) < length or not first.first_shuffle):
        moves.append(luck.choice(first.state.moves()))
        first.play(moves[-1])
    unseen = [card for card in first.first_shuffle or () if card not in first.faces]
    if len(unseen) < 2:
        return
    # Cards near the top are the ones that get dealt.
    one = luck.choice(unseen[: max(1, len(unseen) // 3)])
    other = luck.choice([card for card in unseen if card != one])
    swap = {ids[one]: ids[other], ids[other]: ids[one]}
    stack = [ids[card] for card in first.first_shuffle]
    stacks = stack, [swap.get(id, id) for id in stack]
    cameras = [Camera(game, players, seed, [each], seat) for each in stacks]
    matches = [game.start(players, seed, each) for each in stacks]
    for move in [*moves, None]:
        if cameras[0].film != cameras[1].film:
            return
        yield matches
        held = touched(move, first.state.code) if move else ()
        swapped = move and " ".join(swap.get(x, x) if x in held else x for x in move.split())
        mirror = next((each for each in cameras[1].state.moves() if each == swapped), None)
        if mirror is None:
            return
        for camera, match, each in zip(cameras, matches, (move, mirror), strict=True):
            camera.film.clear()
            camera.play(each)
            match.apply(each)
