"""The one reading of the rules for secrecy: who can know each value, and who can follow each line.

The engine obeys it: whatever it does not prove a seat to know is worked out from that seat's own
memory, or else hidden. `check` only asks it, and words its `exposures` as problems.
"""

from cardrules.facts.openness.findings import DecisionPoint, Fork, HowTaken, Openness, Watch
from cardrules.facts.openness.reader import openness

__all__ = ["DecisionPoint", "Fork", "HowTaken", "Openness", "Watch", "openness"]
