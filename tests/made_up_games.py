"""Decks and players for the tests of the bundled games, which must not lean on a bundled deck."""

import random

HEADINGS = "id,cryfder,medr,swyn,ofn,gwerth,maint"


def write_deck(folder, rows, headings=HEADINGS):
    path = folder / "deck.csv"
    lines = [headings, *(",".join(map(str, row)) for row in rows)]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def small_deck(folder, size):
    """Scores come from a short range, so that ties are common."""
    luck = random.Random(size).random
    rows = [
        (f"card{n}", *(10 + 10 * int(luck() * 5) for _ in range(4)), 1 + n % 5, "MCB"[n % 3])
        for n in range(1, size + 1)
    ]
    return write_deck(folder, rows)


def play(match, *moves):
    for move in moves:
        match.apply(move)
    return match


def random_moves(match, seed):
    """Plays to the end, and yields after each move."""
    luck = random.Random(seed).random
    while not match.over:
        legal = match.legal_moves()
        move = legal[int(luck() * len(legal))]
        match.apply(move)
        yield move


def play_out(match, seed):
    list(random_moves(match, seed))
    return match


def zones(match):
    return match.reveal()["zones"]


def tracks(match):
    return match.reveal()["tracks"]


def legal(match):
    return [str(move) for move in match.legal_moves()]


def said(match, seat=0):
    return [event["text"] for event in match.seat(seat).events() if event["kind"] == "say"]


def transcript(match):
    """The moves and the narration, as the first seat had them."""
    events = match.seat(0).events()
    return "\n".join(event["text"] for event in events if event["kind"] in ("move", "say", "end"))
