"""Every limit on what a rule file or a deck may ask for. All lie well above real use."""

# The largest bundled game is under 20 KB, and a deck of 10,000 cards about 1 MB.
RULE_FILE_BYTES = 250_000
DECK_FILE_BYTES = 2_000_000
RECORD_BYTES = 50_000_000

# Words and signs in one line, with the lines that carry it on.
LINE_TOKENS = 5_000
# Python compiles only 20 nested loops, and a lowered block can need a few of its own.
BLOCK_DEPTH = 12
# Our passes recurse over an expression, so its depth is limited, not just its brackets.
EXPRESSION_DEPTH = 40
# How far a define, phase or action may lean on another that leans on another.
CALL_DEPTH = 24
# A part is checked once for each mix of types that it is given.
USES_OF_ONE_PART = 32
# It is checked again for each card effect under way, and each of those leans on a few parts.
EFFECT_DEPTH = 5
# Targets chosen one after another. Each that can be of two kinds doubles the lines that follow it.
TARGETS = 6
# Effects that follow one another with no line of the rules between. More must be an endless chain.
EFFECTS_IN_A_CHAIN = 300
# Copies of a card that are laid out for `create`: if `deck` does not say, and at most.
USUAL_SPARES = 12
SPARES = 200
# Things after `in order:`, each of which is a level of one expression.
ORDERED = 60
# A part is read for secrecy in this many settings, and then for all the rest together.
TRACED_USES = 64
EXTENDS_DEPTH = 16
RULE_FILES = 64
# After this many, further problems are mostly echoes of the first.
PROBLEMS = 100

PLAYERS = 16
DECK_CARDS = 10_000
JOKERS = 8
COPIES = 8
DECK_FIELDS = 100
DECK_NESTING = 8
# Zones or tracks in one numbered row, such as `zone front[3]`.
ROW_SIZE = 100
# Zones, and likewise tracks, counting each player's and each in a row: a match copies them all.
PLACES = 20_000

# Whole numbers stay exact in JSON up to 2**53.
NUMBER = 10**15
# Decimals are exact, but a product is rounded to this many places.
DECIMAL_PLACES = 30
LIST_ITEMS = 100_000
TEXT_LENGTH = 2_000
NAME_LENGTH = 80
# Things that one action asks for, and moves on offer at one decision.
PICKS = 4
MOVES = 20_000
# A pick of several cards: the cards that it can be from. Of more than MOVES ways, one is listed for
# each mix of the cards that the guards can tell apart, if those are few, and otherwise a spread.
# A playout lists fewer still, since it only needs something fair to choose from.
SELECTED_FROM = 60
LISTED_MIXES = 2_000
SPREAD_MOVES = 64
PLAYOUT_MOVES = 128
# The steps that the search for them may take, in play and in a playout. They are not among those
# between two decisions, beyond the first few: a guard cannot choose how hard its hand is.
SEARCH_STEPS = 16_000_000
PLAYOUT_SEARCH_STEPS = 40_000
SEARCH_STEPS_CHARGED = 100_000
# Up to this, the search works out just which totals the cards that are left can make.
EXACT_TOTAL = 1_000
# Of more amounts than these, some are tried in each round, until one is legal or only these steps
# are left.
LISTED_AMOUNTS = 8
TRIED_IN_A_ROUND = 64
SEARCH_RESERVE = 250_000

# Work between two decisions. An item looked at costs one step, a turn of a loop about ten.
STEPS = 1_000_000
# What the playouts of one check may spend. A unit is about a microsecond on a laptop.
PLAYOUT_WORK = 600_000
# Melds that one hand may hold, and positions that the solver may try for it.
MELDS = 5_000
MELD_SEARCH = 100_000
# Entries in any one cache, which is emptied when it is full.
CACHE_ENTRIES = 50_000

# In a PettingZoo environment: the moves that have fixed numbers, and the stretch of numbers that
# one pick can add to them. Other moves take spare numbers.
LISTED_ACTIONS = 200_000
LISTED_NUMBERS = 1_000
# Of a number with wider bounds or none, only the lowest are listed.
LISTED_LOWEST = 100
# The length of an observation, and how much of a track's list of numbers it holds.
OBSERVATION = 5_000_000
OBSERVED_NUMBERS = 32

# Parsed declarations that the language server keeps, so that an edit parses only what it changed.
REMEMBERED_DECLARATIONS = 4_000
