"""Puts values and events into words, in one language."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from cardrules.base.decimals import CURRENCIES, Number, as_score, plain
from cardrules.base.languages import catalogue
from cardrules.base.masks import cards_in
from cardrules.compiler.queries import evaluate
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.knowledge import events
from cardrules.knowledge.belief import as_json, fields_of, json_fields
from cardrules.runtime.layout import Layout, Place
from cardrules.runtime.values import Stage
from cardrules.runtime.watcher import UNTOLD

# Some languages have another "and" before a vowel. In Welsh, 1, 8 and the teens start with one.
_STARTS_WITH_VOWEL = re.compile(r"[aeiouwyâêîôûŵŷ]|(1[1-9]?|8\d?)\b", re.IGNORECASE)


class Narrator:
    def __init__(self, code: Layout, language: str = "en", names: Sequence[str] = ()) -> None:
        self.code, self.language, self.names = code, language, names
        words = catalogue(language)
        self.gettext, self.ngettext = words.gettext, words.ngettext
        wordings = code.program.wordings
        self._wordings = [wordings[key] for key in (language, "en", "") if key in wordings]

    @property
    def kinds(self) -> list[int]:
        """For each card, the first that a table need not tell from it."""
        return self.code.alike

    @property
    def unmarked(self) -> Narrator:
        """One that names each card as it is printed."""
        return self

    def title(self) -> str:
        return self._label("game") or self.code.program.title

    def _label(self, name: str) -> str | None:
        return next(
            (wording.labels[name] for wording in self._wordings if name in wording.labels), None
        )

    def label(self, name: str) -> str:
        """What to call a part, a word or a category."""
        field = self.code.deck.fields.get(name)
        from_deck = field and (field.labels.get(self.language) or field.labels.get(""))
        return self._label(name) or from_deck or self.gettext(p.own_name(name).replace("_", " "))

    def is_unlabelled(self, track: str) -> bool:
        """A track whose label is empty, in any language, is not for the players to look at."""
        wordings = self.code.program.wordings.values()
        return any(wording.labels.get(track) == "" for wording in wordings)

    def about(self, name: str) -> str | None:
        for wording in self._wordings:
            if text := wording.about.get(name):
                return self.text(text, evaluate(self.code, text))
        return None

    def player(self, seat: int) -> str:
        if seat < len(self.names):
            return self.names[seat]
        return self.gettext("Player {number}").format(number=seat + 1)

    def card(self, card: int | None) -> str:
        if card is None or card == events.HIDDEN:
            return self.gettext("a hidden card")
        names, ids = self.code.deck.cards[card].names, self.code.card_ids
        if names[""] != "Joker" or self.language in names:
            return names.get(self.language) or names[""]
        # Jokers that the rules tell apart have their numbers.
        kinds = {first for first, id in zip(self.code.alike, ids, strict=True) if id[:5] == "JOKER"}
        return self.gettext("Joker") + f" {ids[card][5:]}" * (len(kinds) > 1)

    def count(self, cards: int) -> str:
        return self.ngettext("{count} card", "{count} cards", cards).format(count=cards)

    def cards(self, cards: Sequence[int | None]) -> str:
        names = [self.card(card) for card in cards if card is not None and card != events.HIDDEN]
        hidden = len(cards) - len(names)
        # "5♦ 6♦" needs no commas, but "One Two" would read as one card.
        if all(len(name) <= 3 and not (name[1:] and name.isalpha()) for name in names):
            names = [" ".join(names)] * bool(names)
        if hidden:
            names.append(self.count(hidden))
        return self.join_words(names)

    def join_words(self, words: Sequence[str]) -> str:
        if len(words) < 2:
            return words[0] if words else self.gettext("nothing")
        most, last = ", ".join(words[:-1]), words[-1]
        if _STARTS_WITH_VOWEL.match(last):
            return self.gettext("{most} and {vowel}").format(most=most, vowel=last)
        return self.gettext("{most} and {last}").format(most=most, last=last)

    def number(self, number: Number | float | None, category: str = "") -> str:
        if number is None:
            return self.gettext("no score")
        if category and (as_written := self.code.deck.written(category, plain(number))):
            return as_written
        number = plain(number)
        if not category:
            return (
                str(number) if isinstance(number, int) else f"{number:.6f}".rstrip("0").rstrip(".")
            )
        unit = self.code.deck.fields[category].unit
        text = as_score(number, unit)
        return unit + text if unit in CURRENCIES else f"{text} {unit}".rstrip()

    def value(self, type: t.Type, value: Any) -> str:
        if value is UNTOLD:
            return self.card(None) if type == t.CARD else self.gettext("a secret")
        if value is None:
            return self.gettext("nobody") if type == t.PLAYER else self.gettext("nothing")
        match type.kind:
            case "list" if type.element == t.CARD:
                return self.cards(value)
            case "list" if type.element.kind == "list" and value:
                return " · ".join(self.value(type.element, item) for item in value)
            case "list" if not value:
                return self.value(type.element, None)
            case "list":
                return self.join_words([self.value(type.element, item) for item in value])
            case "card":
                return self.card(value)
            case "player":
                return self.player(value)
            case "team":
                seats = [seat for seat, team in enumerate(self.code.team_of) if team == value]
                return self.value(t.PLAYERS, seats)
            case "number":
                return self.number(*value) if isinstance(value, tuple) else self.number(value)
            case "truth":
                return self.gettext("yes") if value else self.gettext("no")
            case "word" | "category":
                return self.label(value)
            case "reason":
                stages = list(map(self._stage, value)) or [self.gettext("unopposed")]
                return ": ".join(filter(None, [", ".join(stages[:-1]), stages[-1]]))
        return str(value)

    def _stage(self, stage: Stage) -> str:
        def words(values: list[Any]) -> list[str]:
            return list(dict.fromkeys(self.value(stage.type, value) for value in values))

        kept, dropped = words(stage.kept), words(stage.dropped)
        if stage.type == t.NOTHING:
            return self.gettext("by order")
        if len(stage.kept) == 1:
            said = self.gettext("{winner} beats {losers}").format(
                winner=kept[0], losers=self.join_words(dropped)
            )
        elif len(kept) == 1:
            said = self.gettext("{value} each").format(value=kept[0])
        else:
            said = self.gettext("{values} cancel out").format(values=self.join_words(kept))
        return f"{self.label(stage.field)} {said}" if stage.field else said

    def text(self, text: p.Text, values: Sequence[Any]) -> str:
        found = (wording.translations.get(text.original) for wording in self._wordings)
        pieces = []
        for part in next(filter(None, found), text.wording):
            if isinstance(part, p.Hole):
                hole, value = text.values[part.number], values[part.number]
                part = _form(part, value) if part.forms else self.value(hole.type, value)
            pieces.append(part)
        return "".join(pieces)

    def place(self, place: Place) -> str:
        """A zone or a track: "hand (Player 2)"."""
        name = self.label(place.name)
        if place.position is not None:
            name += f" {place.position + 1}"
        if place.owner is None:
            return name
        return f"{name} ({self.value(t.Type(place.slot.owner), place.owner)})"

    def move(self, action: str, kinds: Sequence[str], values: Sequence[Any]) -> str:
        words = [
            self.card(value)
            if kind == "card"
            else self.gettext("a secret")
            if value is None
            else self.value(t.of_kind(kind), value)
            for kind, value in zip(kinds, values, strict=True)
        ]
        return f"{self.label(action)} {', '.join(words)}".rstrip()

    def facts(self, fields: dict[str, list[Any]]) -> str:
        """What a card's fields can be, as in "colour red, number not 1"."""
        said = []
        for name, values in fields.items():
            others = [x for x in dict.fromkeys(self.code.column(name)) if x not in values]
            if len(others) < len(values):
                words = self.gettext("not {values}").format(values=self._one_of(others))
            else:
                words = self._one_of(values)
            said.append(f"{self.label(name)} {words}")
        return ", ".join(said)

    def _one_of(self, values: list[Any]) -> str:
        types = {bool: t.TRUTH, str: t.CATEGORY}
        return "/".join(self.value(types.get(type(x), t.NUMBER), x) for x in values)

    def pointed_out(self, event: events.PointedOut) -> str:
        if event.places:
            text = self.ngettext(
                "Pointed out in {zone}: card {places} ({facts})",
                "Pointed out in {zone}: cards {places} ({facts})",
                event.passing,
            )
        else:
            text = self.gettext("Pointed out in {zone}: {count} of {out_of} ({facts})")
        return text.format(
            zone=self.place(self.code.zones[event.zone]),
            count=event.passing,
            out_of=event.out_of,
            places=self.join_words([str(place + 1) for place in event.places]),
            facts=self.facts(fields_of(self.code, event.mask)) or self.cards(cards_in(event.mask)),
        )

    def event(self, event: events.Event) -> str:
        _, zones = self.gettext, self.code.zones
        match event:
            case events.Moved():
                seat, action, kinds, values, _manner = event.as_made
                return f"{self.player(seat)}: {self.move(action, kinds, values)}"
            case events.CardsWent(cards, sources, target):
                is_from_one = len(sources) == 1 and sources[0] < len(zones.places)
                source = self.place(zones[sources[0]]) if is_from_one else _("the table")
                went = _("From {source} to {target}: {cards}")
                return went.format(
                    source=source, target=self.place(zones[target]), cards=self.cards(cards)
                )
            case events.Shuffled(zone):
                return _("Shuffled: {zone}").format(zone=self.place(zones[zone]))
            case events.Shown(cards, zone):
                return _("Shown from {zone}: {cards}").format(
                    zone=self.place(zones[zone]), cards=self.cards(cards)
                )
            case events.Rolled(type, value):
                return _("Rolled: {value}").format(value=self.value(type, value))
            case events.PointedOut():
                return self.pointed_out(event)
            case events.Noted(track, is_secret=True):
                return self.place(self.code.tracks[track]) + ": " + _("a secret")
            case events.Noted(track, value):
                place = self.code.tracks[track]
                return f"{self.place(place)}: {self.value(place.slot.type, value)}"
            case events.Said(text, values):
                return self.text(text, values)
            case events.Ended(_outcome, winners):
                if not winners:
                    return _("The game is over, and nobody wins.")
                won = self.ngettext(
                    "{winners} wins the game.", "{winners} win the game.", len(winners)
                )
                return won.format(winners=self.value(t.PLAYERS, winners))

    def as_json(self, event: events.Event) -> dict[str, Any]:
        code = self.code
        found: dict[str, Any]
        named = len(code.zones.places)
        match event:
            case events.Moved(seat, action, kinds, values):
                args = [
                    as_json(code, t.of_kind(kind), value)
                    for kind, value in zip(kinds, values, strict=True)
                ]
                found = {"kind": "move", "seat": seat, "action": action, "args": args}
            case events.CardsWent(cards, sources, target):
                found = {"kind": "cards", "cards": as_json(code, t.CARDS, cards)}
                found["from"] = [
                    code.zones[zone].as_json("zone") for zone in sources if zone < named
                ]
                found["to"] = code.zones[target].as_json("zone")
            case events.Shuffled(zone):
                found = {"kind": "shuffle", **code.zones[zone].as_json("zone")}
            case events.Shown(cards, zone):
                found = {
                    "kind": "show",
                    "cards": as_json(code, t.CARDS, cards),
                    **code.zones[zone].as_json("zone"),
                }
            case events.Noted(track, value):
                place = code.tracks[track]
                found = {
                    "kind": "track",
                    **place.as_json("track"),
                    "value": as_json(code, place.slot.type, value),
                } | ({"secret": True} if event.is_secret else {})
            case events.Rolled(type, value):
                found = {"kind": "roll", "value": as_json(code, type, value)}
            case events.PointedOut(zone, mask, passing, _, places):
                found = {"kind": "point", **code.zones[zone].as_json("zone"), "count": passing}
                found |= {"positions": list(places), "fields": json_fields(fields_of(code, mask))}
            case events.Said():
                found = {"kind": "say"}
            case events.Ended(outcome, winners):
                found = {"kind": "end", "outcome": outcome, "winners": list(winners)}
        return found | {"text": self.event(event)}


def _form(hole: p.Hole, value: Any) -> str:
    number = value[0] if isinstance(value, tuple) else value
    forms = dict(hole.forms)
    return forms.get(number, forms[None])
