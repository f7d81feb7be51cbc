"""Reads `--players`: who sits in each seat."""

from __future__ import annotations

import re

import click

import cardrules
from cardrules.api.match import rulebook_of
from cardrules.base.problems import closest, printable
from cardrules.bots.kinds import KINDS
from cardrules.table.players import HUMAN, LONGEST_NAME, Player

# Words that mean a computer player, and so are not taken for somebody's name.
_NOT_NAMES = ("ai", "computer", "cpu", "medium", "normal", "robot")


def read_players(
    text: str, game: cardrules.Game, humans: bool, seats: int | None = None
) -> list[Player]:
    """Where there are `humans`, a bare name is one of them, and a number is one among bots.

    After bare names, bots fill the table up to `seats`, or else to the fewest that can play.
    """
    entries = [entry.strip() for entry in printable(text).split(",")]
    if humans and re.fullmatch("[0-9]{1,3}", text.strip()):
        players = [Player("bot" if seat else HUMAN) for seat in range(int(text))]
    else:
        players = [_player(entry, humans) for entry in entries]
    if all(player.name == entry for player, entry in zip(players, entries, strict=False)):
        fitting = (count for count in game.player_counts if count >= len(players))
        players += [Player("bot")] * ((seats or next(fitting, 0)) - len(players)) * bool(players)
    if seats and len(players) != seats:
        raise _wrong(f"this game has {seats} seats; give one entry for each")
    try:
        rulebook_of(game).code(len(players))
    except ValueError as error:
        raise _wrong(f"{error}; give one entry for each seat") from None
    return players


def _player(entry: str, humans: bool) -> Player:
    name, equals, kind = (part.strip() for part in entry.rpartition("="))
    known = [HUMAN] * humans + list(KINDS)
    if ":" in kind:
        _try_loading(kind)
    elif kind.lower() in known:
        kind = kind.lower()
    else:
        meant = "bot" if kind.lower() in _NOT_NAMES else closest(kind, known)
        could_be_a_name = humans and not equals and any(map(str.isalpha, kind))
        if not could_be_a_name or (meant and _is_slip(kind, meant)):
            advice = (
                f"did you mean {meant}?" if meant else f"use {', '.join(known)} or MODULE:CLASS"
            )
            advice += f" For a person of that name, write {kind}=human" * could_be_a_name
            raise _wrong(f"{kind!r} is no kind of player here; {advice}")
        name, kind = kind, HUMAN
    if len(name) > LONGEST_NAME:
        raise _wrong(f"a name can have {LONGEST_NAME} letters at most")
    return Player(kind, name)


def _is_slip(word: str, kind: str) -> bool:
    """With a capital, a word must be very close to a kind: Bob and Harri are names."""
    from difflib import SequenceMatcher

    is_very_close = SequenceMatcher(None, word.lower(), kind).ratio() >= 0.8
    return word.islower() or word.lower() in _NOT_NAMES or is_very_close


def _try_loading(kind: str) -> None:
    try:
        cardrules.bot(kind)
    except ValueError as error:
        raise _wrong(printable(str(error))) from None


def _wrong(message: str) -> click.BadParameter:
    return click.BadParameter(message, param_hint="--players")
