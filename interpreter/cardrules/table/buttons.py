"""A selection as the page's `Choice`: a prompt, rows of options, and a button for each action."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from cardrules.base.decimals import plain
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.runtime.moves import Move
from cardrules.table.menu import entry_words, what_to_type
from cardrules.table.reasons import items_of, why_not
from cardrules.table.scene import Scene
from cardrules.table.selection import Moves, Selection
from cardrules.table.spots import Spot, is_card, zone_at
from cardrules.table.unasked import race_moves
from cardrules.wording.move_text import legal_move
from cardrules.wording.narration import Narrator

Json = dict[str, Any]
# A longer row of options has only the legal ones.
MOST_OPTIONS = 20


class Buttons:
    """The rows and the buttons stay the same for the whole decision. Only their words change."""

    def __init__(self, selection: Selection, scene: Scene, is_shared: bool = False) -> None:
        """If the device `is_shared`, the prompt says whose move it is."""
        self._whose = f"{selection.narrator.player(selection.seat)}: " * is_shared
        self.selection, self._scene, self._narrator = selection, scene, selection.narrator
        ways, spots = selection.ways, selection.spots
        self._legal = list(dict.fromkeys(way.action for way in ways))
        self._named = [each for each in selection.actions if not selection.is_tapped_out(each)]
        # Doing nothing comes first, so a move keeps its place whether or not one may pass.
        self._named.sort(key=lambda action: bool(action.body or action.picks))
        rows = {row["values"][0]["spot"]: row for each in self._legal for row in self._rows(each)}
        self._options = list(rows.values())
        items = (spots.card(card) for way in ways if way.open for card in way.open.items)
        sources = filter(None, map(spots.source, self._legal))
        used = dict.fromkeys((*(spot for way in ways for spot in way.spots), *items, *sources))
        self.targets = [spot for spot in used if is_card(spot) or zone_at(spot) is not None]
        # If one pick has to be made so many times, and nothing else is on offer.
        [only, *others] = selection.actions
        is_fixed = selection.taps[only].repeats and not others
        self._times = selection.rehearsal.most_in_a_row(only) if is_fixed else 0
        self._is_ordered = self._times > 1 and selection.taps[only].is_ordered

    def as_json(self) -> Json:
        selection = self.selection
        piles = selection.by_pile()
        following = list(dict.fromkeys([*selection.following(), *piles]))
        return {
            "prompt": (self._whose + self._prompt(following)).removesuffix(": "),
            "chosen": list(selection.chosen),
            "ordered": self._is_ordered,
            "next": following,
            "instant": [x for x in following if len(piles.get(x, ())) == 1 or selection.instant(x)],
            "targets": self.targets,
            "options": self._options,
            "buttons": list(map(self._button, self._named)),
        }

    def suggest(self, text: str) -> Json:
        """Selects a hinted move, unless one tap makes it. Gives what to mark for it."""
        selection = self.selection
        move = legal_move(selection.state, text, self._narrator)
        spots, source = selection.spots.of_move(move), selection.spots.source(move.routine)
        selection.chosen = list(dict.fromkeys(spots)) if move.routine in self._named else []
        is_amount = bool(move.values) and move.routine.picks[-1].is_amount
        return {
            "action": move.action,
            "spots": [*spots, source] if source else spots,
            "amount": plain(move.values[-1]) if is_amount else None,
        }

    def _prompt(self, following: list[Spot]) -> str:
        selection, narrator, _ = self.selection, self._narrator, self._narrator.gettext
        declared = [self._scene.prompts.get(action.name) for action in self._legal]
        if any(declared):
            return " ".join(dict.fromkeys(filter(None, declared)))
        opens = [way.open for way in selection.ways if way.open and way.open.kind == "cards"]
        if self._times > 1:
            asked = _("Choose {cards}, in order.") if self._is_ordered else _("Choose {cards}.")
            return asked.format(cards=narrator.count(self._times))
        if opens and len(selection.ways) == 1 and opens[0].most:
            return _("Choose {cards}.").format(cards=what_to_type(opens[0], narrator))
        needs_a_place = any(zone_at(x) is not None for way in selection.ways for x in way.spots)
        if selection.chosen and needs_a_place and any(zone_at(x) is not None for x in following):
            return _("Now tap where it goes.")
        if any(spot.startswith("category:") for way in selection.ways for spot in way.spots):
            return _("Choose a category.")
        if not any(map(is_card, self.targets)):
            return _("Tap a place on the table.") if needs_a_place else ""
        if not all(action.picks for action in self._legal):
            return _("Choose a card, or press a button.")
        if any(action.picks[-1].size for action in self._legal):
            return _("Choose one or more cards.")
        is_tapped_out = all(action not in self._named for action in self._legal)
        return _("Tap a card to play it.") if is_tapped_out else _("Choose a card.")

    def _rows(self, action: p.Routine) -> Iterator[Json]:
        """One for each pick with nothing on the table to tap, and for players and categories."""
        selection, narrator = self.selection, self._narrator
        ways = [way for way in selection.ways if way.action is action]
        has_cards = any("card" in pick.kind for pick in action.picks)
        for at, pick in enumerate(action.picks[: len(ways[0].values)]):
            spots = {way.values[at]: way.spots[at] for way in ways}
            first, earlier = ways[0].spots[at], ways[0].values[:at]
            if is_card(first) or zone_at(first) is not None:
                continue
            every = [] if has_cards else items_of(selection.state, action, earlier)
            if len(every) <= MOST_OPTIONS:
                spots = {x: selection.spots.of(action, (*earlier, x))[at] for x in every} | spots
            values = [
                {"spot": spot, "label": narrator.value(pick.variable.type, value)}
                for value, spot in spots.items()
            ]
            if len(values) > 1:
                yield {"label": narrator.label(action.name), "values": values}

    def _button(self, action: p.Routine) -> Json:
        selection, narrator, _ = self.selection, self._narrator, self._narrator.gettext
        verb = self._scene.buttons.get(action.name) or narrator.label(action.name)
        button = _button(action.name, verb, [])
        button["amount"] = self._widest(action)
        if action.name in selection.looks.confirmed:
            button["confirm"] = _("{move}: are you sure?").format(move=button["label"])
        if self._would_drop_cards(action):
            return button | {"reason": _("First play what you have chosen, or put it back.")}
        ready = selection.ready(action, selection.chosen)
        if len(ready) == 1:
            return button | self._made(ready[0], button["label"])
        fitting = [way for way in selection.fitting(selection.chosen) if way.action is action]
        has_cards = any(map(is_card, selection.chosen))
        takes_several = bool(action.picks and action.picks[-1].size)
        if ready and not selection.chosen:
            return button | {"reason": _("Make your choice first.")}
        if ready:
            return button | {"reason": _("Choose the rest of the move first.")}
        lacks_a_card = all(
            any(is_card(x) and x not in selection.chosen for x in way.spots) for way in fitting
        )
        if fitting and has_cards and lacks_a_card:
            return button | {"reason": _("Choose the rest of the move first.")}
        if fitting and not (takes_several and has_cards):
            return button | {"reason": _("Choose a card first.")}
        is_for_it = selection.claims[action].issuperset(selection.chosen)
        if action in self._legal and not (is_for_it or (has_cards and self._takes_cards(action))):
            return button | {"reason": _("That does not go with what you have chosen.")}
        reason = self._refusal(action)
        return button | {"reason": reason, "refused": True}

    def _would_drop_cards(self, action: p.Routine) -> bool:
        """Whether it is a move such as a pass, which could be taken to play the selected cards."""
        selection = self.selection
        is_a_pass = action in self._legal and not (action.picks or selection.spots.source(action))
        return is_a_pass and any(map(is_card, selection.chosen))

    def _widest(self, action: p.Routine) -> Json | None:
        """The range of its amount over all its legal ways, so that a slider never comes late."""
        ways = (way.open for way in self.selection.ways if way.action is action)
        if not (picks := [pick for pick in ways if pick and pick.kind == "amount"]):
            return None
        return {
            "fewest": plain(min(x.fewest for x in picks)),
            "most": plain(max(x.most for x in picks)),
        }

    def _takes_cards(self, action: p.Routine) -> bool:
        return any("card" in pick.kind for pick in action.picks)

    def _refusal(self, action: p.Routine) -> str:
        selection, narrator, _ = self.selection, self._narrator, self._narrator.gettext
        cards = selection.cards(selection.chosen)
        kinds = [pick.kind for pick in action.picks]
        if "cards" not in kinds and len(cards) > kinds.count("card") > 0:
            most = narrator.count(kinds.count("card"))
            return _("That is too many: {cards} at most.").format(cards=most)
        chosen = selection.chosen if self._takes_cards(action) else []
        if reason := why_not(selection.state, action, chosen, narrator):
            return reason
        if action.picks and not items_of(selection.state, action, []):
            return _("There is nothing to do that with now.")
        if self._takes_cards(action) and not cards:
            return _("No card allows that now. Choose one to see why.")
        return _("That move is not allowed now.")

    def _made(self, moves: Moves, verb: str) -> Json:
        narrator, [move, *_] = self._narrator, moves
        if move.values and move.routine.picks[-1].is_amount:
            ways = (way.open for way in self.selection.ways if way.action is move.routine)
            pick = next(each for each in ways if each and each.values == move.values[:-1])
            amount = {"fewest": plain(pick.fewest), "most": plain(pick.most)}
            label = f"{verb} {self._picked(move, len(pick.values))}".rstrip()
            return {"label": label, "moves": [move.rpartition(" ")[0]], "amount": amount}
        if self._times > 1 and len(moves) < self._times:
            words = narrator.gettext("{some} of {all}").format(some=len(moves), all=self._times)
        else:
            words = (
                narrator.count(len(moves)) if moves[1:] else self._picked(move, len(move.values))
            )
        return {"label": f"{verb} {words}".rstrip(), "moves": list(map(str, moves))}

    def _picked(self, move: Move, picks: int) -> str:
        """Its first picks in words. A place on the table goes by its name and its number."""
        narrator, targets = self._narrator, self.selection.taps[move.routine].targets
        words = []
        for pick, value, target in zip(
            move.routine.picks[:picks], move.values, targets, strict=False
        ):
            text = narrator.value(pick.variable.type, value)
            if pick.size:
                text = narrator.count(len(value)) if len(value) > 3 else text * bool(value)
            words.append(f"{narrator.label(target.zone.name)} {text}" if target else text)
        return ", ".join(filter(None, words))


def race_json(state: State, seats: Sequence[int], narrator: Narrator) -> Json | None:
    """A button for each call of each of these seats. If there are several, it bears the name."""
    buttons = []
    for seat in seats:
        for move in race_moves(state, seat):
            label = " ".join([narrator.label(move.action), *entry_words(move, narrator)[1:]])
            label = f"{narrator.player(seat)}: {label}" if seats[1:] else label
            buttons.append(_button(str(move), label, [str(move)]))
    lists = ("chosen", "next", "instant", "targets", "options")
    choice = {"prompt": narrator.gettext("Be first!"), "ordered": False, "buttons": buttons}
    return choice | {name: [] for name in lists} if buttons else None


def _button(action: str, words: str, moves: list[str]) -> Json:
    usual = {"reason": "", "refused": False, "confirm": "", "amount": None}
    return {"action": action, "label": words[:1].upper() + words[1:], "moves": moves} | usual
