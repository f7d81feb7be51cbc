"""Every limit of the server. docs/reference/limits.md lists those that a player can meet."""

# Tables that are kept. When there is no room, the one longest unused makes way; its save stays.
TABLES = 500
# A table makes way only if nobody has been at it for this long.
SECONDS_BEFORE_EVICTION = 3600
# A table with nobody at it leaves memory, and is read from its save when somebody comes back.
SECONDS_IN_MEMORY = 120
# The server asks the system for this many open files. Each connection is one.
OPEN_FILES = 4_096
CONNECTIONS = 800
SECONDS_TO_SAY_HELLO = 5
# A device is pinged this often, and is away if it is silent for as long again.
SECONDS_BETWEEN_PINGS = 20.0

# The longest message is a move with several cards. The longest request is a form of house rules.
MESSAGE_BYTES = 4_096
REQUEST_BYTES = 16_384
# The host can send a sheet or a photograph.
HOST_REQUEST_BYTES = 16_000_000
# A client that falls this many messages behind is cut off. It can connect again.
UNSENT_MESSAGES = 100

# Rates, as (at once, each second after that).
MESSAGES = 60, 20.0
REQUESTS = 120, 20.0
NEW_TABLES = 10, 1 / 30
# Wrong short codes, from one address and from all. There are 64 million codes.
WRONG_CODES = 5, 1 / 12
ALL_WRONG_CODES = 60, 1.0
# Addresses whose rates are remembered.
ADDRESSES = 10_000
