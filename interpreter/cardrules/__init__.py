"""Card games from rule files. `load` a game, `start` a match, and `apply` moves."""

from cardrules.analysis.positions import example_match
from cardrules.api.match import Game, Match, Seat, load, restore
from cardrules.base.problems import Problem, RulesError
from cardrules.bots.advice import advise
from cardrules.bots.kinds import bot
from cardrules.bots.rl import env
from cardrules.runtime.moves import IllegalMove, Move

__all__ = [
    "Game",
    "IllegalMove",
    "Match",
    "Move",
    "Problem",
    "RulesError",
    "Seat",
    "advise",
    "bot",
    "env",
    "example_match",
    "load",
    "restore",
]
