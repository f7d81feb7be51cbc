"""Resolves a bare name, or one after a dot."""

from __future__ import annotations

from itertools import islice, product

from cardrules.base import limits
from cardrules.base.problems import Label, Span, closest, listed
from cardrules.base.tree import walk
from cardrules.check import builtins, turn_order
from cardrules.check.checked import Mention
from cardrules.check.merging import kind_of
from cardrules.check.scope import HOW_TO_USE, Scope, choice_of, local
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

# Words from English or from other languages, and what stands for them here.
# The set of the words that lines such as `choose way from [coins, cards]` make up for themselves.
OWN_WORDS = "choose.word"
_OTHER_WORDS = {
    "true": "write `yes`",
    "false": "write `no`",
    "none": "write `nothing`",
    "null": "write `nothing`",
    "empty": "to ask whether a zone is empty, write `none(ZONE)`",
    "player": "the player who is acting is `me`",
    "you": "the player who is acting is `me`",
}


def bare(scope: Scope, name: nodes.Name, hint: t.Type | None, index: p.Value | None) -> p.Value:
    checker, text, span = scope.checker, name.text, name.span
    if text in ("me", "my"):
        return scope.actor(span)
    if text == "it":
        if scope.items:
            return local(scope.items[-1], span)
        advice = "`it` is the thing being looked at, after `where` or `by`"
        return checker.refuse("unknown-name", "there is no `it` here", span, advice)
    if text in builtins.CONSTANTS:
        value = builtins.CONSTANTS[text]
        return p.Constant(span, t.NOTHING if value is None else t.TRUTH, value)
    is_own_word = hint == t.word(OWN_WORDS) and text in checker.program.words[OWN_WORDS].words
    if is_own_word and text not in scope.variables:
        return p.Constant(span, t.word(OWN_WORDS), text)
    item, part = _item_with(scope, name), checker.part(name)
    if variable := scope.variables.get(text):
        is_seen = checker.rules.can_see(name) if part else text not in checker.effects.cards.fields
        if item and is_seen and variable.span.source is span.source:
            advice = f"write `it.{text}` for the item's, and give the other another name"
            label = Label(variable.span, "it also means this")
            return checker.refuse(
                "duplicate-name", f"`{text}` could mean two things", span, advice, label
            )
        checker.program.mentions.append(Mention(span, variable, variable.type))
        return local(variable, span)
    is_category = _is_column(scope, name) and text in checker.program.deck.categories
    if is_category and (hint == t.CATEGORY or not item):
        if part:
            checker.mention(name, part, t.CATEGORY)
        return p.Constant(span, t.CATEGORY, text)
    if item:
        return member(scope, local(item, span), name, span, index)
    return _global(scope, name, hint, index)


def _global(scope: Scope, name: nodes.Name, hint: t.Type | None, index: p.Value | None) -> p.Value:
    checker, text, span = scope.checker, name.text, name.span
    part = checker.part(name)
    values = builtins.VALUES | (builtins.EXAMPLE_VALUES if scope.in_example else {})
    if owner := _owner(scope, name):
        example = f"card.{text}" if owner == "card" else f"my.{text}"
        advice = f"say whose, as in `{example}`"
        if checker.fields.get(text) == t.NUMBER and text not in checker.program.deck.categories:
            advice += "; it cannot stand for a category, since the deck says that it is none"
        return checker.refuse("whose", f"each {owner} has its own `{text}`", span, advice)
    if isinstance(part, nodes.Option):
        checker.mention(name, part, option_type(part))
        return p.Option(span, option_type(part), part.name.text)
    if isinstance(part, nodes.Zone | nodes.Track):
        return _place(scope, part, name, None, index, span)
    if isinstance(part, nodes.Define):
        defined = use(scope, part, name, (), span)
        return checker.effects.lasting.current(scope, part.name.text, defined)
    if words := checker.word_set(name, hint):
        return p.Constant(span, t.word(words), text)
    if text == "up_next":
        return turn_order.up_next(scope, span)
    if text == "spares" and not part:
        scope.routine.needs.add("table")
        return checker.effects.cards.spares(span)
    if text in values:
        scope.routine.needs.add(values[text].needs)
        if text == "deck":
            return checker.effects.cards.deck(span)
        return p.Operation(span, builtins.result_of(text) or t.ANY, text, ())
    return _no_value(scope, name, hint, list(values))


def _no_value(scope: Scope, name: nodes.Name, hint: t.Type | None, built_in: list[str]) -> p.Value:
    checker, text, span = scope.checker, name.text, name.span
    if text in checker.rules.unread:
        return p.Constant(span, t.ANY, None)
    part = checker.part(name)
    wanted = hint.item or hint if hint else t.ANY
    if hint and hint.is_zone and closest(text, checker.names_of(nodes.Zone)):
        return checker.unknown(name, "zone", checker.names_of(nodes.Zone), "")
    if part or text in builtins.FUNCTIONS:
        kind = kind_of(part) if part else "function"
        advice = HOW_TO_USE.get(kind, f"write `{text}(…)`" if not part else "name a value")
        return checker.refuse("wrong-type", f"the {kind} `{text}` is not a value", span, advice)
    if wanted == t.word("name") and "name" in checker.effects.cards.fields:
        return checker.effects.cards.name(text, span)
    if wanted == t.CARD and text in checker.card_ids:
        message = f"the card `{text}` must be in quotes"
        return checker.refuse("unknown-name", message, span, f'write "{text}"', fix=f'"{text}"')
    if column := checker.program.deck.fields.get(text):
        advice = f"the deck has such a column; declare it: `card {text}: {column.kind}`"
        return checker.unknown(name, "", [], advice)
    if text.lower() in _OTHER_WORDS:
        return checker.unknown(name, "", [], _OTHER_WORDS[text.lower()])
    known = checker.names_of(nodes.Zone, nodes.Track, nodes.Option, nodes.Define, nodes.CardDefine)
    known = [*known, *checker.names_of(nodes.CardTrack)]
    known = [*known, *scope.variables, *built_in, *checker.fields, *checker.word_sets]
    what, advice = "zone" if hint and hint.is_zone else "", "check the spelling, or declare it"
    if scope.hooked:
        advice = _in_reach(scope, scope.hooked, text)
    if wanted.kind == "word" and (words := checker.program.words.get(wanted.name)):
        own, advice = words.distinct, choice_of(wanted, words)
        # Another list's words, such as `black` for `jack`, could not be meant.
        known = [other for other in known if other in own or other not in checker.word_sets]
    return checker.unknown(name, what, [*known, *builtins.CONSTANTS, "me", "my"], advice)


def _in_reach(scope: Scope, hooked: nodes.Part, text: str) -> str:
    """What lines that are added to a part can name."""
    own = list(scope.variables)
    kinds = nodes.Zone, nodes.Track, nodes.Define, nodes.Option
    parts = listed(scope.checker.names_of(*kinds)[:40], "and")
    advice = f"these lines can use {listed(own, 'and') + ', and also ' if own else ''}{parts}"
    if any(isinstance(node, nodes.Let) and node.name.text == text for node in walk(hooked)):
        return f"`{text}` is a `let` that ends with `{hooked.name.text}` itself; {advice}"
    return advice


def option_type(option: nodes.Option) -> t.Type:
    if option.words:
        return t.word(option.name.text)
    if isinstance(option.default, nodes.Number) or option.default.text == "off":
        return t.NUMBER
    # Any other word is refused where the option is declared.
    return t.TRUTH if option.default.text in ("yes", "no") else t.ANY


def _is_column(scope: Scope, name: nodes.Name) -> bool:
    part = scope.checker.part(name)
    return name.text in scope.checker.fields and (not part or isinstance(part, nodes.CardField))


def _owner(scope: Scope, name: nodes.Name) -> str | None:
    """What kind of thing has something of this name."""
    part = scope.checker.part(name)
    if _is_column(scope, name) or isinstance(part, nodes.CardDefine | nodes.CardTrack):
        return "card"
    if name.text in scope.checker.effects.cards.fields:
        return "card"
    if isinstance(part, nodes.Zone | nodes.Track | nodes.Define) and part.owner != "table":
        return part.owner
    return None


def _item_with(scope: Scope, name: nodes.Name) -> p.Variable | None:
    owner = _owner(scope, name)
    if scope.checker.part(name) is None:
        owner = owner or {"team": "player", "members": "team"}.get(name.text)
    kinds = ("any", owner, "player" if owner == "team" else None) if owner else ()
    return next((item for item in reversed(scope.items) if item.type.kind in kinds), None)


def member(
    scope: Scope, subject: p.Value, name: nodes.Name, span: Span, index: p.Value | None = None
) -> p.Value:
    """`subject.name`. Of a list, it is that of each item, and lists of cards run together."""
    if subject.type == t.TEXT:
        subject = scope.cards_from(subject, t.CARD) or subject
    found = _member(scope, subject, name, span, index)
    # What is not known could be one thing or a list, and so could its parts.
    return p.Constant(span, t.ANY, None) if subject.type == t.ANY else found


def _member(
    scope: Scope, subject: p.Value, name: nodes.Name, span: Span, index: p.Value | None
) -> p.Value:
    checker, text, kind = scope.checker, name.text, subject.type.kind
    if kind == "list":
        item = p.Variable("", subject.type.element, span)
        value = member(scope, local(item, subject.span), name, span, index)
        return each(item, subject, value, span)
    if (kind, text) == ("player", "team"):
        scope.routine.needs.add("teams")
        return p.Operation(span, t.TEAM, "team_of", (subject,))
    if (kind, text) == ("team", "members"):
        return p.Operation(span, t.PLAYERS, "members", (subject,))
    part, owner = checker.part(name), _owner(scope, name)
    if (kind, text, part) == ("player", "deck", None) and checker.program.deck_lists:
        return checker.effects.cards.deck(span, subject)
    if owner is None and kind == "any" and text in ("team", "members"):
        return subject
    if owner is None:
        return _no_member(scope, subject, name)
    if (owner, kind) == ("team", "player"):
        subject = p.Operation(subject.span, t.TEAM, "team_of", (subject,))
    elif kind not in (owner, "any"):
        advice = f"each {owner} has a `{text}`; put a {owner} before the dot"
        return scope.mismatch(subject, f"a {owner}", advice)
    if isinstance(part, nodes.Zone | nodes.Track):
        return _place(scope, part, name, subject, index, span)
    if text in checker.effects.cards.fields:
        return checker.effects.cards.field(scope, subject, text, span)
    printed = _as_printed(scope, subject, name, span)
    return checker.effects.lasting.current(
        scope, part.name.text if part else text, printed, subject
    )


def _as_printed(scope: Scope, subject: p.Value, name: nodes.Name, span: Span) -> p.Value:
    """A field, a define or a card's track, before any lasting effect."""
    checker, text, part = scope.checker, name.text, scope.checker.part(name)
    if isinstance(part, nodes.CardTrack):
        reader = checker.effects.card_tracks.track(part).reader
        checker.mention(name, part, reader.result)
        return p.Use(span, reader.result, reader, (*scope.inherit_needs(reader, span), subject))
    if isinstance(part, nodes.Define | nodes.CardDefine):
        routine = checker.routine(part, (), span)
        checker.mention(name, part, routine.result)
        if part.name.text in checker.program.columns:
            return p.Field(span, routine.result, subject, part.name.text)
        return p.Use(span, routine.result, routine, (*scope.inherit_needs(routine, span), subject))
    if part:
        checker.mention(name, part, checker.fields[text])
    return p.Field(span, checker.fields[text], subject, text)


def _no_member(scope: Scope, subject: p.Value, name: nodes.Name) -> p.Value:
    checker, kind = scope.checker, subject.type.kind
    if kind not in ("card", "player", "team", "any"):
        return scope.mismatch(subject, "a card, a player or a team", "only those have parts")
    if isinstance(part := checker.part(name), nodes.Zone | nodes.Track | nodes.Define):
        advice = f"write just `{name.text}`, or declare it `per player`"
        label = Label(part.name.span, "declared here")
        return checker.refuse("whose", f"there is only one `{name.text}`", name.span, advice, label)
    if name.text in checker.rules.unread:
        return p.Constant(name.span, t.ANY, None)
    owners = {"card": ("card",), "any": ("card", "player", "team")}.get(kind, (kind, "team"))
    known = [
        text
        for text in map(
            p.own_name, (*checker.parts, *checker.fields, *checker.effects.cards.fields)
        )
        if _owner(scope, name.but(text=text)) in owners
    ]
    if kind == "card":
        column = checker.program.deck.fields.get(name.text)
        declaration = f"card {name.text}: {column.kind if column else 'number'}"
        advice = f"if the deck has such a column, declare it: `{declaration}`"
        return checker.unknown(name, "card field", known, advice)
    known += ["members" if kind == "team" else "team"]
    advice = (
        f"each {kind} has {listed(known[:12], 'and')}; to add to those, declare it `per {kind}`"
    )
    advice = "check the spelling, or declare it" if kind == "any" else advice
    return checker.unknown(name, "zone, track or define", known, advice)


def each(item: p.Variable, items: p.Value, value: p.Value, span: Span) -> p.Value:
    values = p.Each(span, t.list_of(value.type), item, items, value, None)
    if value.type.kind == "list":
        return p.Operation(span, value.type.plain, "joined", (values,))
    return value if value.type == t.ANY else values


def _place(
    scope: Scope,
    part: nodes.Zone | nodes.Track,
    name: nodes.Name,
    owner: p.Value | None,
    index: p.Value | None,
    span: Span,
) -> p.Value:
    slot = scope.checker.slot(part, span)
    scope.checker.mention(name, part, slot.type)
    scope.routine.needs.add("table")
    place = p.Zone if isinstance(part, nodes.Zone) else p.Track
    if index or not slot.row:
        return place(span, slot.type, slot.name, owner, index)
    number = p.Variable("", t.NUMBER, span)
    numbers = p.Operation(span, t.NUMBERS, "range", (p.Constant(span, t.NUMBER, 1), slot.row))
    return each(
        number, numbers, place(span, slot.type, slot.name, owner, local(number, span)), span
    )


def is_row(scope: Scope, name: nodes.Name) -> bool:
    part = scope.checker.part(name)
    return isinstance(part, nodes.Zone | nodes.Track) and part.row is not None


def takes(scope: Scope, part: nodes.Define | nodes.Phase, given: int, span: Span) -> bool:
    if given == len(part.parameters):
        return True
    names = ", ".join(parameter.text for parameter in part.parameters)
    advice = f"write `{part.name.text}({names})`" if names else f"write just `{part.name.text}`"
    wanted = f"{len(part.parameters)} value{'' if len(part.parameters) == 1 else 's'}"
    message = f"`{part.name.text}` takes {wanted} in brackets, but is given {given}"
    scope.checker.refuse(
        "wrong-arguments", message, span, advice, Label(part.name.span, "declared here")
    )
    return False


def with_cards(scope: Scope, part: nodes.Part, given: tuple[p.Value, ...]) -> tuple[p.Value, ...]:
    """A parameter has no written type, so "AS" is tried as a text, a card, and a list of cards."""

    def ways(value: p.Value) -> list[p.Value]:
        text = str(value.value) if isinstance(value, p.Constant) and value.type == t.TEXT else ""
        if not scope.names_cards(text):
            return [value]
        cards = (scope.named_cards(text, value.span, kind) for kind in (t.CARD, t.CARDS))
        return [value, *dict.fromkeys(cards)]

    mixes = list(islice(product(*map(ways, given)), limits.USES_OF_ONE_PART))
    sound = (mix for mix in mixes if scope.checker.is_sound(part, tuple(v.type for v in mix)))
    return next(sound, mixes[-1]) if len(mixes) > 1 else given


def use(
    scope: Scope, part: nodes.Define, name: nodes.Name, arguments: tuple[p.Value, ...], span: Span
) -> p.Value:
    scope.checker.mention(name, part)
    if not takes(scope, part, len(arguments), span):
        return p.Constant(span, t.ANY, None)
    arguments = with_cards(scope, part, arguments)
    routine = scope.checker.routine(part, tuple(value.type for value in arguments), span)
    scope.checker.mention(name, part, routine.result)
    return p.Use(span, routine.result, routine, scope.inherit_needs(routine, span) + arguments)


def offered(
    scope: Scope, names: tuple[nodes.Name, ...], is_race: bool = False
) -> tuple[p.Routine, ...]:
    """The actions that these actions and choices come to, each once.

    In a race, each is given one more thing than it asks for: the player who was first.
    """
    given = (t.PLAYER,) if is_race else ()
    actions = []
    for key, span in actions_in(scope, names).items():
        actions.append(scope.checker.routine(scope.checker.parts[key], given, span))
        scope.routine.depth = max(scope.routine.depth, actions[-1].depth + 1)
    scope.routine.needs.add("table")
    return tuple(actions)


def actions_in(scope: Scope, names: tuple[nodes.Name, ...]) -> dict[str, Span]:
    """Each one's key among the parts, and where it is first named."""
    actions: dict[str, Span] = {}
    seen: set[str] = set()
    waiting = list(reversed(names))
    while waiting:
        name = waiting.pop()
        part = scope.checker.find(name, "action", nodes.Action, nodes.Choice)
        if isinstance(part, nodes.Choice) and part.name.text not in seen:
            seen.add(part.name.text)
            waiting += reversed(part.offers)
        elif isinstance(part, nodes.Action):
            actions.setdefault(part.name.text, name.span)
    return actions
