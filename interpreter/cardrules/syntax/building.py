"""Turns Lark's tree into ours. No Lark tree goes any further."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import lark

from cardrules.base import limits
from cardrules.base.problems import Span, refusal
from cardrules.base.tree import Placed
from cardrules.syntax import nodes, quoting
from cardrules.syntax.face_line import face_line
from cardrules.syntax.gallery_line import gallery_line
from cardrules.syntax.tokens import Token

_LAYOUT = ("NEWLINE", "INDENT", "DEDENT")


class _Built(NamedTuple):
    value: Any
    span: Span
    depth: int


class _Trait(NamedTuple):
    span: Span
    name: str
    value: Any


class Builder:
    def __init__(self, tokens: list[Token], parse_value: quoting.ParseValue) -> None:
        self._tokens = tokens
        self._parse_value = parse_value

    def build(self, tree: lark.Tree[lark.Token]) -> Placed:
        """Children come first and nothing recurses, so any depth is safe to refuse."""
        built: dict[int, _Built] = {}
        for subtree in tree.iter_subtrees():
            spans, values, words, depth = [], [], [], 0
            for child in subtree.children:
                if isinstance(child, lark.Token):
                    token = self._tokens[child.start_pos or 0]
                    if token.kind not in _LAYOUT:
                        spans.append(token.span)
                        words.append(token)
                elif child is None:
                    values.append(None)
                else:
                    value, span, below = built[id(child)]
                    spans.append(span)
                    values.append(value)
                    depth = max(depth, below)
            span = spans[0].through(spans[-1])
            value = self._node(str(subtree.data), span, values, words)
            depth += isinstance(value, nodes.Expr | nodes.Key)
            if depth > limits.EXPRESSION_DEPTH:
                message = f"this value has more than {limits.EXPRESSION_DEPTH} levels"
                raise refusal("limit", message, span, "give pieces of it names, with `define`")
            built[id(subtree)] = _Built(value, span, depth)
        node: Placed = built[id(tree)].value
        return node

    def _node(self, rule: str, span: Span, values: list[Any], words: list[Token]) -> Any:
        match rule:
            case "name":
                return _name(span, words[0].text)
            case "number":
                return _number(span, words[0].text)
            case "quoted":
                return nodes.Quoted(span, quoting.unquote(span, words))
            case "template":
                return quoting.template(span, words, self._parse_value)
            case "binary":
                return nodes.Binary(span, " ".join(word.text for word in words), *values)
            case "unary":
                return nodes.Unary(span, words[0].text, *values)
            case "players":
                return nodes.Players(span, _keyword(words), values[0], values[1] or values[0])
            case "teams" | "aim" | "scores" | "effects":
                return nodes.Formula(span, _keyword(words), *values)
            case "play":
                return nodes.Play(span, _keyword(words), (), *values)
            case "is_a":
                kind = "card" if words[-1].text == "a card" else "player"
                return nodes.IsA(span, values[0], kind)  # type: ignore[arg-type]
            case "in_play":
                return nodes.InPlay(span, _keyword(words).but(text="effects work"), *values)
            case "keyword":
                return " ".join(word.text for word in words)
            case "table_words":
                return nodes.TableLine(span, words[0].text, (values[0],), False, *values[1:])
            case "listed_deck":
                return nodes.ListedDeck(span, _keyword(words), tuple(values))
            case "deck":
                return _deck(span, _keyword(words), values)
        return _RULES[rule](span, *values)


def _keyword(words: list[Token]) -> nodes.Name:
    return nodes.Name(words[0].span, words[0].text)


def _name(span: Span, text: str) -> nodes.Name:
    if len(text) > limits.NAME_LENGTH:
        message = f"this name is longer than {limits.NAME_LENGTH} letters"
        raise refusal("limit", message, span, "shorten it")
    return nodes.Name(span, text)


def _number(span: Span, text: str) -> nodes.Number:
    if len(text) > 30 or float(text) > limits.NUMBER:
        raise refusal("limit", "this number is too big", span, f"keep within {limits.NUMBER:,}")
    return nodes.Number(span, float(text) if "." in text else int(text))


def _word(word: nodes.Name | nodes.Number) -> nodes.Name:
    return word if isinstance(word, nodes.Name) else nodes.Name(word.span, str(word.value))


def _traits(traits: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for trait in traits:
        if not isinstance(trait, _Trait):
            trait = _Trait(trait.span, type(trait).__name__, trait)
        if trait.name in found:
            message = "this repeats or contradicts something earlier on the line"
            raise refusal("syntax", message, trait.span, "keep only one of the two")
        found[trait.name] = trait.value
    return found


def _deck(span: Span, name: nodes.Name, values: list[Any]) -> nodes.Deck:
    others = tuple(each for each in values if isinstance(each, nodes.OtherDeck))
    reference, keep, *rest = values[len(others) :]
    traits = _traits(rest)
    copies, jokers, spares, lists = map(traits.get, ("copies", "jokers", "spares", "Words"))
    return nodes.Deck(span, name, reference, keep, copies, jokers, spares, lists, others)


def _option(span: Span, name: nodes.Name, default: Any, *given: Any) -> nodes.Option:
    traits = _traits(given)
    low, high = traits.get("bounds", (None, None))
    words, about = traits.get("Words"), traits.get("Template")
    return nodes.Option(span, name, default, low, high, words, "asked" in traits, about)


def _zone(span: Span, name: nodes.Name, row: Any, owner: Any, *given: Any) -> nodes.Zone:
    traits = _traits(given)
    if "seen" not in traits:
        advice = "add `hidden`, `seen by all`, `seen by owner`, or `top seen by …`"
        raise refusal("syntax", f"nothing says who sees `{name.text}`", span, advice)
    seen_by, top_only = traits["seen"]
    layout = traits.get("sorted"), traits.get("grouped"), "full" in traits, traits.get("shown")
    return nodes.Zone(span, name, row, owner or "table", seen_by, top_only, *layout)


def _meld(span: Span, name: nodes.Name, size: Any, *given: _Trait) -> nodes.Meld:
    same = tuple(trait.value for trait in given if trait.name == "same")
    also = tuple(trait.value for trait in given if trait.name == "also")
    traits = _traits(trait for trait in given if trait.name not in ("same", "also"))
    run = traits.get("consecutive"), "wrapping" in traits, also
    wild, wilds = traits.get("wild", (None, None))
    return nodes.Meld(span, name, size[0], size[1], same, *run, wild, wilds)


def _named_for(opening: str, subjects: list[Any]) -> nodes.Name:
    words = [each.text if isinstance(each, nodes.Quoted) else _word(each).text for each in subjects]
    span = subjects[0].span.through(subjects[-1].span)
    return nodes.Name(span, f"{opening} {' or '.join(words)}")


def _effect(span: Span, *values: Any) -> nodes.Effect:
    *subjects, body = values
    return nodes.Effect(span, _named_for("when", subjects), tuple(subjects), body)


def _card_effects(span: Span, column: nodes.Name | None, *values: Any) -> nodes.CardEffects:
    *subjects, cell = values
    name = _named_for(f"effects {column.text} of" if column else "effects of", subjects)
    return nodes.CardEffects(span, name, column, tuple(subjects), cell)


def _cell(span: Span, *lines: Any) -> nodes.Cell:
    plain = tuple(line for line in lines if not isinstance(line, nodes.Ability))
    return nodes.Cell(span, plain, tuple(x for x in lines if isinstance(x, nodes.Ability)))


def _branches(span: Span, test: nodes.Expr, body: nodes.Block, *rest: Any) -> nodes.If:
    if len(rest) > limits.EXPRESSION_DEPTH:
        message = f"this `if` has more than {limits.EXPRESSION_DEPTH} branches"
        raise refusal("limit", message, test.span, "split it into several")
    first = nodes.Branch(span.through(body[-1].span), test, body)
    return nodes.If(span, (first, *rest[:-1]), rest[-1] or ())


_RULES: dict[str, Callable[..., Any]] = {
    "inner": lambda span, value: value,
    "placeholder": lambda span, value: value,
    "bracketed": lambda span, value: value.but(span=span),
    "several": lambda span, *values: values,
    "language": nodes.Language,
    "game": lambda span, title, base: nodes.Title(span, title, False, base),
    "library": lambda span, title: nodes.Title(span, title, True, None),
    "use": nodes.Use,
    "gallery": gallery_line,
    "detail": nodes.Detail,
    "replace": nodes.Replace,
    "remove": nodes.Remove,
    "addition": nodes.Addition,
    "before": lambda span, name, body: nodes.Hook(span, "before", name, body),
    "after": lambda span, name, body: nodes.Hook(span, "after", name, body),
    "copies": lambda span, count: _Trait(span, "copies", count),
    "jokers": lambda span, count: _Trait(span, "jokers", count),
    "spares": lambda span, count: _Trait(span, "spares", count),
    "other_deck": nodes.OtherDeck,
    "option": _option,
    "bounds": lambda span, low, high: _Trait(span, "bounds", (low, high)),
    "asked": lambda span: _Trait(span, "asked", True),
    "negative_number": lambda span, number: nodes.Number(span, -number.value),
    "require": nodes.Require,
    "card_fields": lambda span, names, kind, blank: nodes.CardFields(
        span, tuple(nodes.CardField(span, name, kind, blank) for name in names)
    ),
    "card_define": nodes.CardDefine,
    "card_order": lambda span, name, *items: nodes.CardDefine(
        span, name, nodes.InOrder(items[0].span.through(items[-1].span), items)
    ),
    "listed_card": lambda span, count, name, *values: nodes.ListedCard(span, count, name, values),
    "one_of": lambda span, *words: nodes.Words(span, tuple(map(_word, words)), False),
    "beats": lambda span, *words: nodes.Words(span, tuple(map(_word, words)), True),
    "list_of": lambda span, *words: nodes.WordList(span, tuple(map(_word, words)), False),
    "list_of_named": nodes.ListOf,
    "meld": _meld,
    "meld_size": lambda span, least, most: (least, most or least),
    "open_meld_size": lambda span, least: (least, None),
    "same": lambda span, name: _Trait(span, "same", name),
    "consecutive": lambda span, name: _Trait(span, "consecutive", name),
    "wrapping": lambda span: _Trait(span, "wrapping", True),
    "also": lambda span, value, other: _Trait(span, "also", nodes.Also(span, value, other)),
    "some_wild": lambda span, most, name: _Trait(span, "wild", (name, most)),
    "any_wild": lambda span, name: _Trait(span, "wild", (name, None)),
    "zone": _zone,
    "per_player": lambda span: "player",
    "per_team": lambda span: "team",
    "hidden": lambda span: _Trait(span, "seen", ("nobody", False)),
    "seen": lambda span, audience: _Trait(span, "seen", (audience, False)),
    "top_seen": lambda span, audience: _Trait(span, "seen", (audience, True)),
    "sorted": lambda span, keys: _Trait(span, "sorted", keys or ()),
    "grouped": lambda span, name: _Trait(span, "grouped", name),
    "starts_full": lambda span: _Trait(span, "full", True),
    "everyone": lambda span: "all",
    "its_owner": lambda span: "owner",
    "its_team": lambda span: "team",
    "the_others": lambda span: "others",
    "shown_as": lambda span, name: _Trait(span, "shown", name),
    "track_with_start": lambda span, name, row, owner, start: nodes.Track(
        span, name, row, owner or "table", start, None, "all"
    ),
    "track_with_kind": lambda span, name, row, owner, kind, seen_by: nodes.Track(
        span, name, row, owner or "table", None, kind, seen_by or "all"
    ),
    "card_track_with_start": lambda span, name, start, zones: nodes.CardTrack(
        span, name, start, None, zones or ()
    ),
    "card_track_with_kind": lambda span, name, kind, zones: nodes.CardTrack(
        span, name, None, kind, zones or ()
    ),
    "define": lambda span, name, parameters, owner, value: nodes.Define(
        span, name, parameters or (), owner or "table", value
    ),
    "ranking": nodes.Ranking,
    "action": lambda span, name, picks, body: nodes.Action(span, name, picks or (), body),
    "bare_action": lambda span, name, picks: nodes.Action(span, name, picks or (), ()),
    "pick": lambda span, name, items: nodes.Pick(span, name, items, ()),
    "sized_pick": lambda span, size, name, items: nodes.Pick(span, name, items, (size,)),
    "ranged_pick": lambda span, low, high, name, items: nodes.Pick(span, name, items, (low, high)),
    "tip": nodes.Tip,
    "effect": _effect,
    "card_effects": _card_effects,
    "cell": _cell,
    "trigger": lambda span, event, zones, test, body: nodes.Trigger(
        span, zones or (), test, body, event
    ),
    "replacement": lambda span, event, zones, test, body: nodes.Replacement(
        span, zones or (), test, body, event
    ),
    "lasting": nodes.Lasting,
    "named_event": lambda span, mine, name, stage: nodes.NamedEvent(
        span, bool(mine), name, stage or "ends"
    ),
    "move_event": lambda span, mover, origin, goal: nodes.MoveEvent(
        span, "this" if mover == "it" else mover, origin, goal
    ),
    "spot": lambda span, mine, zone: nodes.Spot(span, bool(mine), zone),
    "choice": nodes.Choice,
    "phase": lambda span, name, parameters, body: nodes.Phase(span, name, parameters or (), body),
    "ending": lambda span, name, after, body: nodes.Ending(span, name, after or (), body),
    "status": nodes.Status,
    "face": lambda span, *lines: nodes.Face(span, lines),
    "face_line": face_line,
    "table": lambda span, *lines: nodes.Table(span, lines),
    "table_role": lambda span, no, role, names: nodes.TableLine(
        span, role, names, bool(no), None, None
    ),
    "table_highlight": lambda span, names, test: nodes.TableLine(
        span, "highlight", names, False, None, test
    ),
    "table_no_highlight": lambda span, _, names: nodes.TableLine(
        span, "highlight", names, True, None, None
    ),
    "texts": lambda span, language, *entries: nodes.Texts(span, language, entries),
    "label": lambda span, word, text: nodes.Label(span, _word(word), text),
    "about": nodes.About,
    "translation": nodes.Translation,
    "example": lambda span, title, *steps: nodes.Example(span, title, steps),
    "examples": lambda span, *steps: nodes.ExampleTable(span, steps),
    "example_players": nodes.ExamplePlayers,
    "example_option": nodes.Setting,
    "example_card": lambda span, id, *values: nodes.ExampleCard(span, id, values),
    "card_value": nodes.Setting,
    "stack": nodes.Stack,
    "rolls": lambda span, *faces: nodes.Rolls(span, faces),
    "given": nodes.Given,
    "moves": lambda span, *moves: nodes.Moves(span, moves),
    "refused": nodes.Refused,
    "expect": nodes.Expect,
    "move": lambda span, cards, zone: nodes.Move(span, cards, zone, False),
    "move_under": lambda span, cards, zone: nodes.Move(span, cards, zone, True),
    "move_anywhere": nodes.MoveAnywhere,
    "create": nodes.Create,
    "deal": nodes.Deal,
    "deal_all": lambda span, source, zone, first: nodes.Deal(span, None, source, zone, first),
    "shuffle": nodes.Shuffle,
    "show": nodes.Show,
    "swap": nodes.Swap,
    "roll": nodes.Roll,
    "point_out": nodes.PointOut,
    "say": nodes.Say,
    "set": lambda span, target, value, until: nodes.Change(span, "set", target, value, until),
    "add": lambda span, value, target, until: nodes.Change(span, "add", target, value, until),
    "subtract": lambda span, value, target, until: nodes.Change(
        span, "subtract", target, value, until
    ),
    "let": nodes.Let,
    "give": nodes.Give,
    "stop": lambda span: nodes.Give(span, None),
    "leave": nodes.Leave,
    "choose": lambda span, offers: nodes.Choose(span, offers, "once", None),
    "may_choose": lambda span, offers: nodes.Choose(span, offers, "may", None),
    "choose_until_done": lambda span, offers, test: nodes.Choose(span, offers, "until done", test),
    "unchosen": nodes.Otherwise,
    "choose_target": lambda span, pick: nodes.ChooseTarget(span, pick, False),
    "may_choose_target": lambda span, pick: nodes.ChooseTarget(span, pick, True),
    "answer": lambda span, offers, and_so_on: nodes.Answer(span, offers, bool(and_so_on)),
    "race": nodes.Race,
    "carry_out": nodes.CarryOut,
    "reverse": nodes.Reverse,
    "skip": nodes.Skip,
    "must": nodes.Must,
    "guard": nodes.Guard,
    "when": nodes.When,
    "winners": nodes.Winners,
    "branches": _branches,
    "else_if": nodes.Branch,
    "repeat": nodes.Repeat,
    "times": nodes.Times,
    "for_each": nodes.For,
    "each_player": nodes.EachPlayer,
    "turns": nodes.Turns,
    "acting": nodes.As,
    "among": nodes.Among,
    "together": nodes.Together,
    "run": lambda span, name, arguments: nodes.Run(span, name, arguments or ()),
    "range": nodes.Range,
    "conditional": nodes.Conditional,
    "best": lambda span, items, keys: nodes.Ranked(span, "best", items, keys),
    "sort": lambda span, items, keys: nodes.Ranked(span, "sort", items, keys),
    "higher": lambda span, value: nodes.Key(span, "higher", value),
    "lower": lambda span, value: nodes.Key(span, "lower", value),
    "better": lambda span, value: nodes.Key(span, "better", value),
    "named_key": lambda span, name: nodes.Key(span, "named", name),
    "where": nodes.Where,
    "member": nodes.Member,
    "index": nodes.Index,
    "call": nodes.Call,
    "can": nodes.Can,
    "chose": nodes.Chose,
    "items": lambda span, *items: nodes.Items(span, items),
    "each_of": nodes.EachOf,
}
