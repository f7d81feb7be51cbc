"""Every problem code. A code keeps its meaning for ever, though its messages may be reworded."""

from __future__ import annotations

from typing import NamedTuple


class Meaning(NamedTuple):
    summary: str
    remedy: str


CODES = {
    # Files
    "unreadable-file": Meaning(
        "A file is missing, or is not plain text.",
        "Check its name and folder, and save it as plain text or CSV.",
    ),
    "encoding": Meaning(
        "A file is not all UTF-8, so some of its letters may be misread.",
        'Save it as UTF-8. In a spreadsheet, that is "CSV UTF-8".',
    ),
    "no-rule-files": Meaning(
        "A folder holds no rule files.",
        "Name the right folder. A rule file's name ends in `.cardrules`.",
    ),
    "limit": Meaning(
        "Something is bigger, deeper or longer than cardrules allows.",
        "The message names the limit. Split the thing up, or make it smaller.",
    ),
    "bad-record": Meaning(
        "A saved game is damaged, or comes from a newer cardrules.",
        "Use another copy, or install the newest cardrules.",
    ),
    # Writing
    "syntax": Meaning(
        "A line has a word or a sign missing, misspelt or out of place.",
        "Compare it with the form that the message shows.",
    ),
    "bad-indent": Meaning(
        "A line is indented too much or too little.",
        "Start declarations at the left margin, and line up the lines of each block.",
    ),
    "curly-quote": Meaning(
        "A text is in curly quotes, as a word processor types them.",
        "Use straight double quotes, and a plain text editor.",
    ),
    "bad-text": Meaning(
        "A text has a mistake in its braces, or an invisible character.",
        "Pair each `{` with a `}` around a value.",
    ),
    "bad-heading": Meaning(
        "The `language` or `game` line is missing or wrong.",
        'Start the file with `language 1` and then `game "Title"`.',
    ),
    # Names and kinds
    "unknown-name": Meaning(
        "A name is used that nothing declares.",
        "Spell it as it is declared, or declare it.",
    ),
    "unknown-card": Meaning(
        "A card is named that the deck does not have, or is named twice; or a test"
        " names only one of its copies.",
        "Use the card's id, once. For every copy, test the card's fields.",
    ),
    "duplicate-name": Meaning(
        "One name would mean two things.",
        "Rename one. To change a part of a base game, start the line with `replace`.",
    ),
    "wrong-type": Meaning(
        "A value is of the wrong kind, such as a card where a player belongs.",
        "Give the kind of value that the message asks for.",
    ),
    "wrong-arguments": Meaning(
        "A function, define or phase is given too many or too few values.",
        "Give it one value for each name in its brackets.",
    ),
    "whose": Meaning(
        "It is not clear whose zone, track or field is meant.",
        "Put the owner and a dot before what each has, and nothing before what there is one of.",
    ),
    "nobody-acting": Meaning(
        "`me`, `my` or `choose` is used where it is nobody's turn.",
        "Put the line inside `as PLAYER:`, `each player:` or `turns …:`.",
    ),
    "misplaced": Meaning(
        "A line or a word stands where it can have no meaning.",
        "Move it to where the message says, or delete it.",
    ),
    "missing-part": Meaning(
        "A game, an ending or an example lacks a line that it must have.",
        "Add the line that the message shows.",
    ),
    "circular": Meaning(
        "A part uses itself, or a file extends itself.",
        "Break the circle. To do something again, use `repeat`.",
    ),
    "too-early": Meaning(
        "A value that is settled before play reads something that exists only in play.",
        "Use options and plain numbers there.",
    ),
    # Set-up and variants
    "bad-players": Meaning(
        "The number of players is impossible.",
        "Give whole numbers that the game allows, the smaller first.",
    ),
    "bad-option": Meaning(
        "An option does not exist, or cannot have that value.",
        "Give a name and a value that the message lists.",
    ),
    "bad-override": Meaning(
        "A variant changes a part that is not there, or changes it into another kind of thing.",
        "Spell the name as the base game does, and keep the part's kind.",
    ),
    "unmet-requirement": Meaning(
        "A `require` line refuses these options, this deck or this many players.",
        "Change what its reason names.",
    ),
    "stale-translation": Meaning(
        "A translation is of a text that the rules never say.",
        "Copy the text exactly as the rules have it now, or delete the line.",
    ),
    "outdated-about": Meaning(
        "A variant replaces a part, and keeps its base's `about` for it.",
        "Write a new `about` for the part, in the variant's `text` block.",
    ),
    # Secrets
    "hidden-card": Meaning(
        "The rules tell a player something about a card that they cannot know.",
        "`show` the card first, or read only what that player can see.",
    ),
    "kept-secret": Meaning(
        "A value worked out from hidden cards is kept while somebody chooses.",
        "Keep it in a track, which makes it public, or move the cards to a zone.",
    ),
    "together": Meaning(
        "A line inside `together` would let one player's choice affect another's.",
        "Change only `my` own things there, and do the rest after the block.",
    ),
    # Loose ends
    "unused": Meaning(
        "A part or a `let` is declared, but play never uses it.",
        "Use it, or delete it.",
    ),
    "unreachable": Meaning(
        "A line can never be run.",
        "Move it, delete it, or mend the line that cuts it off.",
    ),
    "hard-guard": Meaning(
        "A guard on several cards cannot steer the search, and there are too many ways to try all.",
        "Add a guard on the cards' count, fields, sum or melds, or offer fewer cards.",
    ),
    "not-reached": Meaning(
        "No playout or example came to an action or an ending. It may just be rare.",
        "Add an `example` that shows it working.",
    ),
    # Decks
    "deck-syntax": Meaning(
        "A deck file is not laid out as a deck.",
        "Give a header and one card a row, or in YAML a list under `cards:`.",
    ),
    "deck-field": Meaning(
        "A deck lacks a field that the rules need, or a field is wrongly described.",
        "Make the deck's headings and the rules' `card` lines agree.",
    ),
    "deck-value": Meaning(
        "A card has a value that is missing, or wrong for its field.",
        "Mend the value in the row that the message names.",
    ),
    "deck-duplicate": Meaning(
        "Two cards have one id, or two fields one name.",
        "Rename one, or delete it.",
    ),
    "deck-guess": Meaning(
        "A deck's headings leave something unsaid, and cardrules has guessed it.",
        "Nothing, if the guess is right. If not, add the remark that the message gives.",
    ),
    "deck-picture": Meaning(
        "A card's picture is missing, too large, or outside the deck's folder.",
        "Put a PNG, JPEG, WebP or SVG file in or under the deck's folder.",
    ),
    # Play
    "example-failed": Meaning(
        "An example did not go as it expects.",
        "Mend the rules, or else the example.",
    ),
    "no-legal-move": Meaning(
        "A player must choose, but has no legal move.",
        "Offer a move that is always possible, or test with `can` first.",
    ),
    "empty-zone": Meaning(
        "More cards are dealt or moved than there are.",
        "Deal fewer, refill the zone, or end the game when it runs out.",
    ),
    "endless-loop": Meaning(
        "Play goes round and round without getting anywhere.",
        "Make sure that each loop ends.",
    ),
    "no-ending": Meaning(
        "The game has no way to end, or runs out with no winner declared.",
        "Add an `ending`.",
    ),
    "unsettled-tie": Meaning(
        "The rules need exactly one, but several can be level.",
        "Settle the tie with another key, such as `then first`.",
    ),
    "no-value": Meaning(
        "`nothing` is used as if it were something.",
        "Test for an empty zone or an unset track first.",
    ),
    "bad-number": Meaning(
        "A number cannot be used so: a division by zero, or a place that does not exist.",
        "Test the number first. Places and seats count from 1.",
    ),
}
