"""The entry to this package: checks a whole game, part by part."""

from __future__ import annotations

from typing import Any

from cardrules.base import limits
from cardrules.base.problems import Label, Problem, RulesError, Source, listed
from cardrules.check import turn_order
from cardrules.check.checked import Checked
from cardrules.check.deck_choices import check_other_decks, declare_deck_lists
from cardrules.check.decks import find_deck, is_standard, other_decks, wanted_fields
from cardrules.check.effects import Effects
from cardrules.check.examples import check_examples
from cardrules.check.melds import check_meld, check_wild, declare_meld
from cardrules.check.merging import DECKS_OWN, Rules, merge
from cardrules.check.names import offered, option_type
from cardrules.check.options import allowed, read_option, setting_of, written
from cardrules.check.root_causes import root_causes
from cardrules.check.routines import PartChecker, blank_slot
from cardrules.check.secrecy import secrecy_problems
from cardrules.check.statements import block
from cardrules.check.table_lines import check_table
from cardrules.check.texts import check_texts
from cardrules.check.values import of_type, ranked, text
from cardrules.check.variant_labels import traced
from cardrules.decks.deck import Wanted
from cardrules.decks.standard import standard_deck
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.loading.files import Files
from cardrules.syntax import nodes

_MISSING = {
    "players": "add a line such as `players 2 to 4`",
    "deck": 'add `deck standard`, or `deck "cards.csv"`',
    "play": "add a `play:` block that says what happens",
}


def check(
    source: Source, files: Files, deck: Source | None = None, examples: bool = False
) -> tuple[Checked | None, list[Problem]]:
    """The program, as far as it could be checked. It can be played only if no problem is an error.

    `deck` takes the place of the game's own. `examples` are checked only if asked for.
    """
    program: Checked | None = None
    problems: list[Problem] = []
    try:
        rules, problems = merge(source, files)
        program = Checked(rules, find_deck(rules, files, deck))
        never = p.Constant(program.span, t.TRUTH, False)
        program.other_decks = [] if deck else [(never, each) for each in other_decks(rules, files)]
        checker = PartChecker(program)
        _check_game(checker, examples)
        problems += _in_order(rules, root_causes(rules, list(checker.problems.values())))
        if not any(problem.severity == "error" for problem in problems):
            problems += _in_order(rules, secrecy_problems(program))
    except RulesError as error:
        problems += error.problems
    except RecursionError:
        advice = "make its defines and blocks less deeply nested"
        problems.append(Problem("limit", "these rules are too deeply nested", source.at(), advice))
    if program:
        problems = [traced(program.rules, problem) for problem in problems]
    return program, problems[: limits.PROBLEMS]


def _in_order(rules: Rules, problems: list[Problem]) -> list[Problem]:
    """Errors first, then by place. A declaration that is wrong comes before its failed uses."""

    def place(problem: Problem) -> tuple[bool, bool, bool, int, int]:
        elsewhere = problem.span.source is not rules.source
        whole_game = problem.code == "missing-part"
        return problem.severity != "error", whole_game, elsewhere, problem.line, problem.column

    return sorted(problems, key=place)


def _check_game(checker: PartChecker, examples: bool) -> None:
    program = checker.program
    _declare(checker)
    declare_deck_lists(checker)
    checker.effects = Effects(checker)
    check_wild(checker)
    _check_set_up(checker)
    _check_play(checker)
    checker.effects.check()
    # What follows cannot be reached in play, but its mistakes are still mistakes.
    checker.reached = set(program.reached)
    for part in checker.parts.values():
        _check_part(checker, part)
    for name, old in checker.rules.replaced.items():
        _check_replacement(checker, old, checker.parts[name])
    _check_turn_order(checker)
    check_table(checker)
    check_texts(checker)
    if examples:
        program.examples = check_examples(checker)
    checker.effects.finish()
    tables: list[dict[str, Any]] = [program.zones, program.tracks, program.actions]
    for table in tables:
        for name in (*checker.parts, *[name for name in table if name not in checker.parts]):
            if name in table:
                table[name] = table.pop(name)


def _declare(checker: PartChecker) -> None:
    program = checker.program
    for field in wanted_fields(checker.rules):
        part = checker.parts.get(field.name)
        is_hidden = (
            part and not is_standard(checker.rules) and part.span.source is not field.span.source
        )
        if part and not isinstance(part, nodes.CardField) and not is_hidden:
            message = f"the deck's cards already have a `{field.name}`"
            checker.refuse("duplicate-name", message, part.name.span, f"rename this. {DECKS_OWN}")
        checker.fields[field.name] = _type_of(field)
        if field.words and not isinstance(part, nodes.CardField):
            words = tuple(nodes.Name(field.span, word) for word in field.words)
            listed_at = None if is_standard(checker.rules) else field.span.source
            _declare_words(checker, field.name, nodes.Words(field.span, words, False), listed_at)
    for name, part in checker.parts.items():
        checker.claim(part.name.but(text=p.own_name(name)))
        listing = getattr(part, "words", None) or getattr(part, "kind", None)
        if isinstance(listing, nodes.Words):
            _declare_words(checker, name, listing, listing.span.source)
        if isinstance(part, nodes.Option):
            program.options[name] = setting_of(part)
        if isinstance(part, nodes.Meld):
            program.melds[name] = declare_meld(checker, part)
    if is_standard(checker.rules):
        checker.card_ids |= {card.id for card in standard_deck(limits.JOKERS).cards}
    deck = checker.rules.settings.get("deck")
    if isinstance(deck, nodes.Deck) and deck.copies:
        checker.card_ids |= {
            f"{id}-{n}" for id in checker.card_ids for n in range(2, limits.COPIES + 1)
        }


def _type_of(field: Wanted) -> t.Type:
    if field.words:
        return t.list_of(t.word(field.name)) if field.kind == "words" else t.word(field.name)
    return t.TRUTH if field.kind == "effects" else t.Type(field.kind)


def _declare_words(
    checker: PartChecker, name: str, words: nodes.Words, file: Source | None
) -> None:
    """`file` is None for the standard deck's words, which every file sees."""
    added = checker.rules.added_words.get(name, [])
    names = checker.program.word_names[name] = [*words.words, *added]
    checker.program.words[name] = p.Words(tuple(word.text for word in names), words.ordered)
    for word, home in (
        *((word, file) for word in words.words),
        *((w, w.span.source) for w in added),
    ):
        checker.claim(word)
        sets = checker.word_sets.setdefault(word.text, {})
        part = checker.parts.get(checker.rules.key(word))
        is_value = isinstance(part, nodes.Zone | nodes.Track | nodes.Option | nodes.Define)
        clash = part.name if part and is_value and home in (None, part.span.source) else None
        rivals = [key for key, other in sets.items() if key != name and other in (None, home)]
        if clash or rivals or (word in added and name in sets):
            message = f"`{word.text}` would mean two things: it is also a `{[*rivals, name][0]}`"
            checker.refuse("duplicate-name", message, (clash or word).span, "choose another name")
        sets.setdefault(name, home)


def _check_turn_order(checker: PartChecker) -> None:
    program = checker.program
    for name in program.tracks.keys() & {turn_order.DIRECTION, turn_order.MISSES}:
        is_changed = program.play and name in turn_order.tracks_changed(program.play.body, set())
        if is_changed and not program.has_turn_order:
            message = (
                "`reverse` and `skip` change the order of `turns`, and no `turns` comes to this"
            )
            checker.refuse(
                "misplaced", message, program.tracks[name].span, "take turns with `turns:`"
            )


def _check_set_up(checker: PartChecker) -> None:
    program, rules, settings = checker.program, checker.rules, checker.rules.settings
    span = rules.title.span if rules.title else rules.source.at()
    if not rules.is_library and not rules.unread:
        # A game with no zones has no cards, and needs no deck.
        needed = [name for name in _MISSING if name != "deck" or checker.names_of(nodes.Zone)]
        if missing := [name for name in needed if name not in settings]:
            advice = "; ".join(_MISSING[name] for name in missing)
            checker.refuse("missing-part", f"this game has no {listed(missing)}", span, advice)
        _check_starting_zone(checker)
    if isinstance(players := settings.get("players"), nodes.Players):
        fewest, most = players.fewest.value, players.most.value
        if (
            isinstance(fewest, int)
            and isinstance(most, int)
            and 1 <= fewest <= most <= limits.PLAYERS
        ):
            program.players = range(fewest, most + 1)
        else:
            advice = f"give whole numbers from 1 to {limits.PLAYERS}, the smaller first"
            checker.refuse("bad-players", "no game can have these players", players.span, advice)
    if isinstance(teams := settings.get("teams"), nodes.Formula):
        program.teams = _early_number(checker, teams.value, "players", "deck")
    if isinstance(effects := settings.get("effects"), nodes.Formula):
        depth = effects.value.value if isinstance(effects.value, nodes.Number) else 0
        if depth not in range(1, limits.EFFECT_DEPTH + 1):
            advice = f"give a whole number from 1 to {limits.EFFECT_DEPTH}"
            checker.refuse("limit", "effects cannot go this deep", effects.value.span, advice)
        checker.deepest_effect = min(int(depth), limits.EFFECT_DEPTH)
    if isinstance(deck := settings.get("deck"), nodes.Deck):
        _check_deck(checker, deck)
    for part in checker.parts.values():
        if isinstance(part, nodes.Require):
            scope = checker.early_scope(part.span)
            guard = p.Guard(of_type(scope, part.test, t.TRUTH), text(scope, part.reason))
            checker.before_play(scope, guard.test, "players", "deck", "teams")
            program.requires.append(guard)
            checker.reached.add(part.name.text)


def _check_starting_zone(checker: PartChecker) -> None:
    zones = [part for part in checker.parts.values() if isinstance(part, nodes.Zone)]
    full = [zone for zone in zones if zone.starts_full]
    if not full and "deck" in checker.rules.settings:
        span = zones[0].span if zones else checker.rules.settings["deck"].span
        advice = "end one zone's line with `, starts full`"
        checker.refuse("missing-part", "the cards have nowhere to start", span, advice)
    for zone in full[1:]:
        label = Label(full[0].span, "this zone starts with them")
        message = "only one zone can start with the cards"
        checker.refuse("misplaced", message, zone.span, "drop one `starts full`", label)
    checker.reached.update(zone.name.text for zone in full)


def _early_number(checker: PartChecker, expr: nodes.Expr | None, *known: str) -> p.Value | None:
    if expr is None:
        return None
    scope = checker.scope(expr.span)
    return checker.before_play(scope, of_type(scope, expr, t.NUMBER), *known)


def _check_deck(checker: PartChecker, deck: nodes.Deck) -> None:
    program = checker.program
    program.copies = _early_number(checker, deck.copies, "deck")
    program.spares = _early_number(checker, deck.spares)
    check_other_decks(checker, deck)
    program.jokers = _early_number(checker, deck.jokers)
    if deck.jokers and not is_standard(checker.rules):
        advice = "put them in the deck file, as cards"
        checker.refuse("misplaced", "only the standard deck has jokers", deck.jokers.span, advice)
    if deck.keep:
        scope, card = checker.early_scope(deck.span).looking_at(t.CARD, deck.span)
        test = checker.before_play(scope, of_type(scope, deck.keep, t.TRUTH))
        cards = p.Operation(deck.span, t.CARDS, "deck", ())
        program.deck_test = p.Each(deck.span, t.CARDS, card, cards, None, test)


def _check_play(checker: PartChecker) -> None:
    program, settings = checker.program, checker.rules.settings
    if isinstance(play := settings.get("play"), nodes.Phase):
        scope = checker.scope(play.name.span, "play")
        program.play = scope.routine
        program.play.kind = "play"
        program.play.body = block(scope, play.body) + checker.endings_after(scope, "")
        program.routines.append(program.play)
    for name in ("aim", "scores"):
        if isinstance(formula := settings.get(name), nodes.Formula):
            scope, me = checker.scope(formula.span, name).acting(formula.span)
            routine = scope.routine
            routine.me, routine.parameters, routine.result = me, [me], t.NUMBER
            routine.value = of_type(scope, formula.value, t.NUMBER)
            setattr(program, name, routine)
    for name, part in checker.parts.items():
        if isinstance(part, nodes.Status):
            scope, me = checker.scope(part.span).acting(part.span)
            test = of_type(scope, part.test, t.TRUTH) if part.test else None
            program.statuses.append(p.Status(name, me, test, text(scope, part.text)))
            checker.reached.add(name)
        elif isinstance(part, nodes.Zone) and name in checker.reached:
            checker.slot(part, part.span)


def _check_part(checker: PartChecker, part: nodes.Part) -> None:
    scope, _ = checker.scope(part.span).acting(part.span)
    rules, unused = checker.rules, part.name.text not in checker.reached
    # A base's part that play no longer comes to may go on naming what a variant has removed.
    if rules.removed and part.span.source is not rules.source and part.name.text not in rules.hooks:
        unused = False
    match part:
        case nodes.Zone() | nodes.Track():
            checker.slot(part, part.span)
        case nodes.CardTrack():
            checker.effects.card_tracks.track(part)
        case nodes.Define() | nodes.Phase() if unused:
            checker.routine(part, (t.ANY,) * len(part.parameters), part.span)
        case nodes.Action() if part.name.text in checker.program.actions:
            pass
        case nodes.Action() | nodes.Ending() | nodes.CardDefine():
            checker.routine(part, (), part.span)
        case nodes.Effect() if unused:
            checker.routine(part, (), part.span)
        case nodes.Choice():
            offered(scope, part.offers)
        case nodes.Ranking() if unused:
            ranked(scope, "best", p.Constant(part.span, t.ANY, None), part.keys, part.span)
        case nodes.Meld():
            check_meld(checker, part)
        case nodes.Option():
            _check_option(checker, part)


def _check_option(checker: PartChecker, option: nodes.Option) -> None:
    if option.low and option.high and option.low.value > option.high.value:
        message, span = "this range runs backwards", option.low.span.through(option.high.span)
        checker.refuse("bad-option", message, span, "put the smaller number first")
        return
    try:
        read_option(setting_of(option), written(option.default))
    except ValueError as error:
        # A word that fits nothing leaves the kind of a replaced option to its base.
        old = checker.rules.replaced.get(option.name.text)
        like = old if isinstance(old, nodes.Option) and option_type(option) == t.ANY else option
        advice = f"it must be {allowed(setting_of(like))}"
        checker.refuse("bad-option", str(error), option.default.span, advice)


def _check_replacement(checker: PartChecker, old: nodes.Part, new: nodes.Part) -> None:
    """`replace` keeps a part's shape, so that whatever uses the part still makes sense."""
    if all(isinstance(part, nodes.Option) for part in (old, new)) or hasattr(old, "owner"):
        was, now = _shape(checker, old), _shape(checker, new)
        if was[0] != now[0] or not t.common(was[1], now[1]):
            message = f"`{new.name.text}` was {was[1]}{was[0]}, but this makes it {now[1]}{now[0]}"
            advice = "keep it the same kind of thing, or `remove` it and declare a new one"
            checker.last_change = None
            checker.refuse(
                "bad-override", message, new.name.span, advice, Label(old.name.span, "as it was")
            )


def _shape(checker: PartChecker, part: nodes.Part) -> tuple[str, t.Type]:
    if isinstance(part, nodes.Option):
        return "", option_type(part)
    assert isinstance(part, nodes.Define | nodes.Zone | nodes.Track)
    owner = "" if part.owner == "table" else f" per {part.owner}"
    # The old part may name things that are gone. That is no problem of this game's.
    problems, mentions = dict(checker.problems), len(checker.program.mentions)
    if isinstance(part, nodes.Define):
        type = checker.fresh(part, (t.ANY,) * len(part.parameters)).result
        owner += f" that takes {len(part.parameters)}" if part.parameters else ""
    else:
        checker.fill(slot := blank_slot(part), part)
        type = slot.type
    checker.problems = problems
    del checker.program.mentions[mentions:]
    return owner, type
