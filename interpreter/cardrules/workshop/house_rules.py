"""Puts a house rule together from two menus, and writes it as rule text.

"When a 7 is played" and "the next player misses a turn" give:

    ## When somebody makes the move “play 7”, the next player misses a turn.
    after play:
        if card.rank is 7:
            say "{up_next} misses a turn."
            skip up_next

The menus come from the game's own actions, zones and tracks. `works` tries a rule in play, so that
only those that work are offered.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from textwrap import indent
from typing import NamedTuple

from cardrules.api.rulebook import Rulebook
from cardrules.base.languages import available, catalogue, translatable
from cardrules.base.problems import printable
from cardrules.base.tree import walk
from cardrules.check.checked import Checked
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.wording.narration import Narrator
from cardrules.workshop.rule_text import quoted

# A menu leaves out a field with more values than this.
MOST_VALUES = 30
# A rule is tried for this many moves in all, in games of at most a quarter of them.
TRIAL_MOVES = 1_600


class Occasion(NamedTuple):
    """An action, or that action with some cards or words only."""

    action: str
    # A test of the action's first pick, or "" for any.
    test: str
    label: str
    # The same test for `it`, and the zone that the card is picked from, if the pick is a card.
    test_of_it: str = ""
    hand: str = ""


class Result(NamedTuple):
    key: str
    label: str
    lines: str
    # What the table says, or for a rule that forbids, the reason that a player is given.
    message: str
    forbids: bool = False


def occasions(narrator: Narrator, program: Checked) -> list[Occasion]:
    found: list[Occasion] = []
    for name, action in program.actions.items():
        if name in program.rules.parts and name == p.own_name(name):
            verb = narrator.label(name)
            some = list(_with_picks(narrator, action, verb))
            always = narrator.gettext("{move} (always)").format(move=verb)
            found += [*some, Occasion(name, "", always if some else verb)]
    # Those about a card come first, since most house rules are.
    return sorted(found, key=lambda each: not each.hand)


def _with_picks(narrator: Narrator, action: p.Routine, verb: str) -> Iterator[Occasion]:
    code, pick = narrator.code, action.picks[0] if action.picks else None
    if pick is None or pick.size:
        return
    picked, type = pick.variable.name, pick.variable.type
    if type == t.CARD:
        hand = pick.items.span.text if pick.items.type.is_zone else ""
        for field in (name for name in code.program.words if name in code.deck.fields):
            words = [word for word in dict.fromkeys(code.column(field)) if word]
            for word in words if 1 < len(words) <= MOST_VALUES else ():
                test, label = f"{field} is {word}", f"{verb} {narrator.label(word)}"
                yield Occasion(action.name, f"{picked}.{test}", label, test, hand)
    elif type.kind == "word":
        for word in code.program.words[type.name].distinct[:MOST_VALUES]:
            yield Occasion(action.name, f"{picked} is {word}", f"{verb} {narrator.label(word)}")


def results(narrator: Narrator, program: Checked, occasion: Occasion) -> list[Result]:
    _ = narrator.gettext
    found = [
        Result(
            "skip",
            _("the next player misses a turn"),
            "skip up_next",
            translatable("{up_next} misses a turn."),
        ),
        Result(
            "reverse",
            _("the order of play turns round"),
            "reverse",
            translatable("The order of play turns round."),
        ),
        Result(
            "again",
            _("they have another turn"),
            "for other in players - me:\n    skip other",
            translatable("{me} has another turn."),
        ),
        *_with_cards(narrator, program),
        *_with_points(narrator, program),
    ]
    if occasion.hand:
        found += [
            Result(
                "last",
                _("it is allowed only if they hold nothing else"),
                f"none({occasion.hand} where not ({occasion.test_of_it}))",
                translatable("You must keep that card until you have no other."),
                forbids=True,
            ),
            Result(
                "not_last",
                _("it is not allowed with their last card"),
                f"count({occasion.hand}) above 1",
                translatable("That cannot be your last card."),
                forbids=True,
            ),
        ]
    return found


def _with_cards(narrator: Narrator, program: Checked) -> Iterator[Result]:
    _, zones = narrator.gettext, program.zones.values()
    owned = [zone for zone in zones if zone.owner == "player" and not zone.row]
    hand = next((zone.name for zone in owned if zone.visibility.audience == "owner"), None)
    if hand is None:
        return
    for stock in (zone.name for zone in zones if zone.starts_full):
        for cards in (1, 2, 4):
            yield Result(
                f"next_draws_{cards}",
                _("the next player draws {cards}").format(cards=narrator.count(cards)),
                f"move top({cards}, {stock}) to up_next.{hand}",
                translatable("{up_next} must draw."),
            )
        yield Result(
            "draws",
            _("they draw {cards}").format(cards=narrator.count(1)),
            f"move top(1, {stock}) to my.{hand}",
            translatable("{me} must draw."),
        )
    yield Result(
        "swap",
        _("they swap cards with the next player"),
        f"swap my.{hand} with up_next.{hand}",
        translatable("{me} swaps cards with {up_next}."),
    )


def _with_points(narrator: Narrator, program: Checked) -> Iterator[Result]:
    """For the first track of numbers that `scores` reads."""
    _, read = narrator.gettext, walk(*(program.scores.trees() if program.scores else ()))
    tracks = (node for node in read if isinstance(node, p.Track) and node.owner and not node.index)
    for name in [track.name for track in tracks if track.type == t.NUMBER][:1]:
        for points in (1, 5, 10):
            words = {"track": narrator.label(name), "points": points}
            yield Result(
                f"gains_{points}",
                _("they gain {points} ({track})").format(**words),
                f"add {points} to my.{name}",
                translatable("A bonus for {me}."),
            )
            yield Result(
                f"loses_{points}",
                _("they lose {points} ({track})").format(**words),
                f"subtract {points} from my.{name}",
                translatable("A penalty for {me}."),
            )


def rule_text(narrator: Narrator, occasion: Occasion, result: Result) -> str:
    sentence = narrator.gettext("When somebody makes the move “{move}”, {result}.")
    comment = printable(sentence.format(move=occasion.label, result=result.label))
    message = quoted(result.message)
    if result.forbids:
        moment, body = (
            "before",
            f"only if not ({occasion.test}) or {result.lines}\n    else {message}",
        )
    else:
        moment, body = "after", f"say {message}\n{result.lines}"
        body = f"if {occasion.test}:\n{indent(body, '    ')}" if occasion.test else body
    lines = [f"## {comment}", f"{moment} {occasion.action}:", indent(body, "    ")]
    for language in available()[1:]:
        translation = quoted(catalogue(language).gettext(result.message))
        lines += [f"text {language}:", f"    {message} = {translation}"]
    return "\n".join(lines)


def works(usual_games: list[object], changed: Rulebook) -> bool:
    """Whether random games go differently with the rule. Raises `RulesError` at a fault."""
    return random_games(changed) != usual_games


def random_games(rulebook: Rulebook) -> list[object]:
    """What the players would notice in some seeded games."""
    counts = rulebook.player_counts
    # With two players, turning the order round would change nothing.
    players = next((count for count in counts if count >= 3), counts[-1])
    seen: list[object] = []
    for seed in range(TRIAL_MOVES):
        state, luck = rulebook.start(players, seed), Random(seed)
        for _ in range(TRIAL_MOVES // 4):
            if state.to_move is None:
                break
            legal = state.moves()
            seen.append((state.to_move, legal, state.scores()))
            state.play(luck.choice(legal))
        seen.append((state.winners, state.scores()))
        if len(seen) >= TRIAL_MOVES:
            break
    return seen
