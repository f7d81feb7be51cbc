"""Reads from the rules what everybody at the table can work out, and what only some can.

The watcher asks it how cards move, and samples ask it where play may have gone another way. Unlike
the secrecy check, it never gives the benefit of the doubt, and it reports nothing to the designer.
"""

from cardrules.facts.openness.reader import DecisionPoint, HowTaken, Openness, openness

__all__ = ["DecisionPoint", "HowTaken", "Openness", "openness"]
