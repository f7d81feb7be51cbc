"""What every card has without a column: `name`, `owner`, `holder` and `created`; and `create`.

No card is ever really made. Spare copies of each card that a `create` names are laid out with the
deck, in a zone of their own, and `create` moves some from there.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from cardrules.base import limits
from cardrules.base.problems import Span, closest
from cardrules.check.builder import Builder
from cardrules.check.effects.scripts import Script, all_cards, every_line
from cardrules.check.effects.zones import holder_of
from cardrules.check.scope import Checker, Scope
from cardrules.check.values import of_type, value
from cardrules.decks.deck import Card
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

NAME = t.word("name")
_COLUMNS = {"name": (NAME, "name"), "owner": (t.PLAYER, p.OWNER), "created": (t.TRUTH, p.CREATED)}


class Cards:
    def __init__(self, checker: Checker, scripts: list[Script]) -> None:
        self._checker, self._is_name_used = checker, False
        deck = checker.rules.settings.get("deck")
        self._is_sheet = isinstance(deck, nodes.Deck) and deck.reference.text != "standard"
        self._creates = [x for x in every_line(checker, scripts) if isinstance(x, nodes.Create)]
        wanted = {
            "name": self._is_sheet,
            "owner": bool(checker.program.deck_lists),
            "holder": True,
            "created": True,
        }
        taken = {*checker.parts, *checker.fields, *checker.word_sets}
        # Whatever the rules themselves call by one of these names keeps it.
        self.fields = {name for name, is_wanted in wanted.items() if is_wanted} - taken
        if self._creates:
            self._lay_out_spares()

    @cached_property
    def _by_name(self) -> dict[str, Card]:
        """The first card of each name, by that and by its id."""
        firsts: dict[str, Card] = {}
        found: dict[str, Card] = {}
        for card in all_cards(self._checker):
            first = firsts.setdefault(card.names[""], card)
            for text in (card.id, *card.names.values()):
                found.setdefault(_folded(text), first)
        return found

    def _named(self, text: str, span: Span) -> Card | None:
        if _folded(text) not in self._by_name:
            meant = closest(text, {card.names[""] for card in self._by_name.values()})
            advice = f'did you mean "{meant}"?' if meant else "give it a row in the sheet"
            self._checker.refuse("unknown-card", f"no card is called `{text}`", span, advice)
        return self._by_name.get(_folded(text))

    def name(self, text: str, span: Span) -> p.Value:
        """A card's name as a value, which is the id of its first copy."""
        card = self._named(text, span)
        return p.Constant(span, NAME if card else t.ANY, card.id if card else None)

    def field(self, scope: Scope, card: p.Value, name: str, span: Span) -> p.Value:
        checker = self._checker
        if name == "holder":
            scope.routine.needs.add("table")
            parts = [x for x in checker.parts.values() if isinstance(x, nodes.Zone)]
            open = [checker.slot(x, span) for x in parts if x.seen_by == "all" and not x.top_only]
            return holder_of(Builder(checker, span), card, *open)
        self._is_name_used |= name == "name"
        type, column = _COLUMNS[name]
        return p.Field(span, type, card, column)

    def deck(self, span: Span, owner: p.Value | None = None) -> p.Value:
        """Every card that is not a created one, or all that a player brought."""
        b = Builder(self._checker, span)
        cards = b.call("deck", t.CARDS)
        if self._creates:
            cards = b.where(cards, lambda x: b.test("not", p.Field(span, t.TRUTH, x, p.CREATED)))
        if owner:
            cards = b.where(
                cards, lambda x: b.test("is", p.Field(span, t.PLAYER, x, p.OWNER), owner)
            )
        return cards

    def spares(self, span: Span) -> p.Value:
        """The rules can name this zone before any card creates another."""
        slot = p.Slot(p.SPARES, span, "table", p.Visibility(), t.zone(p.SPARES), is_internal=True)
        self._checker.program.zones.setdefault(p.SPARES, slot)
        return p.Zone(span, slot.type, p.SPARES, None, None)

    def _lay_out_spares(self) -> None:
        checker, program = self._checker, self._checker.program
        self.spares(self._creates[0].span)
        for line in self._creates:
            if (card := self._named(_text_of(line.card), line.card.span)) and (
                card.id not in program.created
            ):
                program.created.append(card.id)
                copies = (f"{card.id}-{copy}" for copy in range(2, limits.SPARES))
                checker.card_ids |= {card.id, *copies}

    def create(self, scope: Scope, line: nodes.Create) -> list[p.Statement]:
        """A created card belongs to the player whose zone it is made in, or else to `me`."""
        checker, b = self._checker, Builder(self._checker, line.span)
        count = of_type(scope, line.count, t.NUMBER) if line.count else b.number(1)
        zone = scope.a_zone(value(scope, line.zone, t.zone("any")))
        card, spares = self._by_name.get(_folded(_text_of(line.card))), self.spares(b.span)
        if not card:
            return []
        owner = zone.owner if isinstance(zone, p.Zone) else None

        def is_one(spare: p.Value) -> p.Value:
            tests = [
                b.test("is", p.Field(b.span, t.TEXT, spare, p.COPY_OF), b.constant(t.TEXT, card.id))
            ]
            if checker.program.deck_lists:
                player = owner if owner and owner.type == t.PLAYER else scope.actor(b.span)
                tests.append(b.test("is", p.Field(b.span, t.PLAYER, spare, p.OWNER), player))
            return b.all_of(tests)

        left = b.where(spares, is_one)
        named = b.where(b.call("deck", t.CARDS), is_one)
        move = p.Move(b.span, b.call("first", t.CARDS, count, left), zone, False)
        return [
            *b.when(b.test("below", b.count(left), count), [b.fault("no_spares", named)]),
            *checker.effects.moves.around(scope, move),
        ]

    def finish(self) -> None:
        """Gives the cards their names, if any line asks."""
        checker, program = self._checker, self._checker.program
        if not self._is_name_used:
            return
        firsts = {card.id: card for card in self._by_name.values()}
        program.words["name"] = p.Words(tuple(firsts))
        for language, words in program.wordings.items():
            for id in firsts.keys() - checker.parts.keys() - checker.word_sets.keys():
                words.labels[id] = firsts[id].names.get(language) or firsts[id].names[""]
        ids = {card.names[""]: id for id, card in firsts.items()}

        def named(card: Card) -> Card:
            return replace(card, derived={**card.derived, "name": ids[card.names[""]]})

        program.change_decks(lambda deck: deck.changed(named))


def _text_of(name: nodes.Name | nodes.Number | nodes.Quoted) -> str:
    return str(name.value) if isinstance(name, nodes.Number) else name.text


def _folded(name: str) -> str:
    """`Fire_Bolt`, `fire-bolt` and "Fire Bolt" are one name."""
    return name.casefold().replace("_", " ").replace("-", " ")
