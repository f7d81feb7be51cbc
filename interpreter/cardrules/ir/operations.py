"""Every operator, built-in value and function: what it takes, what it gives and what it costs.

A form reads "PARAMETERS -> RESULT primitive". The checker takes its types from it, and lowering
calls the primitive, which is by default the operation's own name. An operand that is `nothing`
is a fault, unless its parameter is ANY or TRUTH or ends in `?`. So is an item of NUMBERS, CARDS
or MELDS. A result that ends in `?` can be `nothing`. ITEM, LIST and LISTS follow the LIST given.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple


class Cost(Enum):
    """What lowering charges for an operation, beyond its place in the line."""

    # Nothing: it takes the same time whatever it is given.
    FIXED = auto()
    # The length of each list that it is given.
    LENGTH = auto()
    # All that those lists hold, however deep, since it compares their items.
    CONTENTS = auto()
    # All that its result holds.
    RESULT = auto()
    # The steps that a search for melds takes, which the solver counts.
    SEARCH = auto()


class Form(NamedTuple):
    parameters: tuple[str, ...]
    result: str
    primitive: str


class Operation(NamedTuple):
    forms: tuple[Form, ...]
    cost: Cost
    # For editors. Only what a rule file can name has this.
    about: str
    # What must exist before it can be worked out: "players", "teams", "deck" or "table".
    needs: str
    # Only an example can name it.
    in_examples: bool

    def form(self, operands: int) -> Form | None:
        return next((form for form in self.forms if len(form.parameters) == operands), None)


OPERATIONS: dict[str, Operation] = {}


def _add(
    name: str, forms: str, cost: Cost, about: str = "", needs: str = "", in_examples: bool = False
) -> None:
    read = []
    for form in forms.split(";"):
        parameters, _, rest = form.partition("->")
        result, *primitive = rest.split()
        read.append(Form(tuple(parameters.split()), result, (primitive or [name])[0]))
    OPERATIONS[name] = Operation(tuple(read), cost, about, needs, in_examples)


FIXED, LENGTH, CONTENTS, RESULT, SEARCH = Cost

# Operators, and what the checker writes for itself.
for _name in ("and", "or"):
    _add(_name, "TRUTH TRUTH -> TRUTH", FIXED)
for _name in ("+", "-", "*", "/"):
    _add(_name, "NUMBER NUMBER -> NUMBER", FIXED)
for _name in ("above", "below", "at least", "at most"):
    _add(_name, "NUMBER NUMBER -> TRUTH", FIXED)
for _name in ("is", "is not"):
    _add(_name, "ANY ANY -> TRUTH", CONTENTS)
for _name in ("in", "not in"):
    _add(_name, "ANY LIST -> TRUTH", CONTENTS)
_add("not", "TRUTH -> TRUTH", FIXED)
_add("negative", "NUMBER -> NUMBER", FIXED)
_add("list", "-> LIST", FIXED)  # It takes any number of items.
_add("item", "LIST NUMBER -> ITEM", FIXED)
_add("range", "NUMBER NUMBER -> NUMBERS numbers", RESULT)
_add("joined", "LIST -> ITEM", CONTENTS)
_add("followed_by", "LIST LIST -> LIST", LENGTH)
_add("without", "LIST LIST -> LIST", CONTENTS)
_add("without_one", "LIST ANY -> LIST", CONTENTS)
_add("is_meld", "CARDS MELD -> TRUTH", SEARCH)
_add("team_of", "PLAYER -> TEAM", FIXED)
_add("members", "TEAM -> PLAYERS", FIXED)
_add("somebody", "PLAYER -> PLAYER", FIXED)
_add("playing_from", "PLAYER -> PLAYER", FIXED)
for _name in ("endless_chain", "no_spares"):  # Faults, which name these cards.
    _add(_name, "CARDS -> TRUTH", FIXED)
_add("last_move", "-> TEXT", FIXED)

# Built-in values.
_add("players", "-> PLAYERS", FIXED, "Those who are playing now, in seat order.", "players")
_add("everyone", "-> PLAYERS", FIXED, "Every player, even inside `among`.", "players")
_add("teams", "-> TEAMS", FIXED, "Every team.", "teams")
_add("deck", "-> CARDS", FIXED, "Every card, wherever it lies.", "deck")
_add("categories", "-> CATEGORIES", FIXED, "The deck's columns of numbers.", "deck")
_add("up_next", "-> PLAYER?", FIXED, "The player after `me`, the way that turns now go.", "table")
_add("to_move", "-> PLAYER?", FIXED, "The player who must choose next, or nothing.", "table", True)
_add("winners", "-> PLAYERS", FIXED, "Those who have won.", "table", True)
_add("outcome", "-> TEXT?", FIXED, "The name of the ending, or nothing.", "table", True)
_add("scores", "-> NUMBERS", FIXED, "Each player's score.", "table", True)

# Functions.
_add("count", "LIST -> NUMBER", FIXED, "How many there are.")
_add("any", "LIST? -> TRUTH", FIXED, "Whether there is at least one.")
_add("none", "LIST? -> TRUTH", FIXED, "Whether it is empty.")
_add("sum", "NUMBERS -> NUMBER", LENGTH, "The total.")
_add("min", "NUMBERS -> NUMBER? least; NUMBER NUMBER -> NUMBER", LENGTH, "The smallest.")
_add("max", "NUMBERS -> NUMBER? most; NUMBER NUMBER -> NUMBER", LENGTH, "The largest.")
_add("remainder", "NUMBER NUMBER -> NUMBER", FIXED, "What is left after dividing.")
_add("first", "LIST? -> ITEM?; NUMBER LIST -> LIST first_few", RESULT, "The first, or first few.")
_add("last", "LIST? -> ITEM?; NUMBER LIST -> LIST last_few", RESULT, "The last, or last few.")
_add(
    "top",
    "ZONE -> CARD? first; NUMBER ZONE -> CARDS first_few",
    RESULT,
    "A zone's top card, or top few.",
)
_add("the", "LIST -> ITEM", FIXED, "The only one. More or fewer is a fault.")
_add("random", "LIST -> ITEM?; NUMBER LIST -> LIST", FIXED, "One of them by chance, or so many.")
_add("distinct", "LIST -> LIST", CONTENTS, "The list with no repeats.")
_add(
    "subsets",
    "LIST -> LISTS; NUMBER LIST -> LISTS subsets_of_size",
    RESULT,
    "Every selection of one or more, or of just so many.",
)
_add("groups", "CARDS KIND -> MELDS", LENGTH, "The cards that share a field, largest group first.")
_add(
    "groups_add_up",
    "NUMBERS NUMBER -> TRUTH",
    LENGTH,
    "Whether they can be split into groups that each add up to the total.",
)
_add("seat", "NUMBER -> PLAYER", FIXED, "The player in that seat, counting from 1.", "players")
_add(
    "next",
    "PLAYER -> PLAYER?; PLAYER NUMBER -> PLAYER?",
    FIXED,
    "The next player, or one further.",
    "players",
)
_add("seats_from", "PLAYER -> PLAYERS", FIXED, "The players in turn, starting there.", "players")
_add("melds", "CARDS MELD -> MELDS", SEARCH, "Every meld of that kind among the cards.")
_add("leftover", "CARDS FIELD -> NUMBER", SEARCH, "The least total of the cards left out of melds.")
_add("arrangements", "CARDS FIELD -> LAYOUTS", SEARCH, "Each set of melds that leaves the least.")
_add("layoffs", "CARDS FIELD MELDS -> CARDS", SEARCH, "The cards best added to those melds.")
_add("reason", "LIST RANKING -> REASON", FIXED, "Why the best by a ranking is best, for a text.")

# What a rule file can name.
VALUES = {name: op for name, op in OPERATIONS.items() if op.about and not op.forms[0].parameters}
FUNCTIONS = {name: op for name, op in OPERATIONS.items() if op.about and op.forms[0].parameters}
