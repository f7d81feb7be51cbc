"""Plays a checked program. A match is plain data that stops at each decision.

`lower` turns the program into a flat list of steps, and `state` runs them. What each seat knows is
not kept while playing: `watching` works it out from the moves, when somebody asks.
"""
