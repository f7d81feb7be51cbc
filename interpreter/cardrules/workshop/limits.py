"""Every limit on what the workshop writes."""

FILE_BYTES = 12_000_000
# Of the files that the workshop could have written, with their earlier versions.
FOLDER_BYTES = 500_000_000
FOLDER_FILES = 5_000
# Folders between the workshop's own and a file.
DEPTH = 3
NAME_LENGTH = 60
# Earlier versions of one file. While somebody types, one is kept for each of these spells.
VERSIONS = 200
TYPING_SECONDS = 60
# The grid of cards.
ROWS = 1_000
# Games that Balance plays, and the moves after which one is unfinished.
BALANCE_GAMES = 1_000
BALANCE_MOVES = 5_000
# A zip that is opened: its files, and their bytes when unpacked.
ZIP_FILES = 1_000
ZIP_BYTES = 50_000_000
# A link that holds a game, in characters. Chat programs cut longer ones short.
LINK_LENGTH = 8_000
