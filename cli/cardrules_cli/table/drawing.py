"""Lays a view out to fit the terminal: in pictures where there is room, and else in words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from cardrules.facts.looks import looks
from cardrules.table.faces import rules_on
from cardrules.table.menu import Entry, entry_words, numbers_by_card
from cardrules.table.scene import Area, Pile, Scene, stacks_of
from cardrules.wording.narration import Narrator
from cardrules_cli.table.keys import cards_on_offer, drawn_cards, spelt_entries
from cardrules_cli.table.pictures import (
    ACCENT,
    QUIET,
    SELECTED,
    Painter,
    Picture,
    fitted,
    flowed,
    inked,
    width_of,
)
from cardrules_cli.table.plain import card_in_words, facts_in_words, typed_offers
from cardrules_cli.table.screen import Display, Heading

# If the news does not all fit, it gets this many rows before any picture is given up for it.
_NEWS_ROWS = 5
_FEWEST_ON_A_PAGE = 3
# A pile in words, which is not the one being chosen from, is cut short after so many rows.
_PILE_ROWS = 2


class Roominess(NamedTuple):
    middle_pictures: bool
    own_pictures: bool
    gaps: bool


_ROOMIEST_FIRST = (
    Roominess(True, True, True),
    Roominess(True, True, False),
    Roominess(False, True, False),
    Roominess(False, False, False),
)


class Drawing(NamedTuple):
    rows: Picture
    has_all_the_news: bool
    # Where the next page of a long list starts.
    next_page: int


def wrapped(lines: Iterable[str], console: Console, style: str = "") -> Picture:
    rows: Picture = []
    for line in lines:
        indent = min(len(line) - len(line.lstrip(" ")), console.width // 4)
        text = inked(line.lstrip(), f"bold {ACCENT}" if isinstance(line, Heading) else style)
        pieces = text.wrap(console, max(console.width - indent - 2 * bool(indent), 1))
        rows += [
            Text(" " * (indent + 2 * bool(n and indent))) + piece for n, piece in enumerate(pieces)
        ]
    return rows


class Drawer:
    def __init__(self, view: Display, narrator: Narrator, console: Console) -> None:
        narrator = view.narrator(narrator)
        self._view, self._narrator, self._console = view, narrator, console
        self._width, self._is_detailed = console.width, False
        reached = {option.card for option in view.keys.options}
        keys = {card: key for card, key in view.keys.cards.items() if card in reached}
        self._selected = view.selected.card if view.selected else None
        category = view.scene and view.scene.category
        self._painter = Painter(narrator, self._width, category, keys, self._selected)
        self._listed = None if self._painter.has_pips else _pile_to_list(view)
        listed = self._listed.seen if self._listed else []
        # What is typed to pick each card that has a key beside it.
        self._numbers = keys if view.keys.is_lettered else numbers_by_card(view.menu, listed)

    def drawing(self, remarks: Sequence[str], page: int | None) -> Drawing:
        """With no page, a long list opens at the first card that can be chosen."""
        news = wrapped(self._view.news, self._console)
        foot = wrapped(remarks, self._console, "bold yellow")
        if self._selected is not None and (rules := rules_on(self._selected, self._narrator)):
            foot += wrapped([rules], self._console, ACCENT)
        # The title and the prompt take a row each.
        room = self._console.height - 2 - len(foot)
        menu, next_page, kept = self._menu(), 0, min(len(news), _NEWS_ROWS)
        # The player's own cards stay as pictures for longest. With none, those in the middle do.
        holds = bool(
            self._view.scene is None or (self._view.scene.own and self._view.scene.own.piles)
        )
        kept_as_pictures = (
            r for r in _ROOMIEST_FIRST if (r.own_pictures if holds else r.middle_pictures)
        )
        tries = [(each, len(news)) for each in kept_as_pictures]
        for roominess, wanted in (*tries, *((each, kept) for each in _ROOMIEST_FIRST)):
            above, long = self._table(roominess)
            gap = [Text()] * (roominess.gaps and bool(above))
            if len(above + long + menu + gap) + wanted <= room:
                break
        else:
            if len(long) > len(menu):
                first = self._first_choice() if page is None else page
                cards, next_page = self._page(long[1:], room - kept - len(above + menu) - 1, first)
                long = long[:1] + cards
            else:
                menu, next_page = self._page(menu, room - kept - len(above + long), page or 0)
        table = above + long + gap
        cut = max(0, len(news) - max(0, room - len(table + menu)))
        return Drawing([self.title(), *table, *news[cut:], *menu, *foot], not cut, next_page)

    def title(self) -> Text:
        _ = self._narrator.gettext
        left = Text.assemble(("── ", QUIET), inked(self._narrator.title(), "bold"), " ")
        right = inked(f" {_('help')} · {_('rules')} · {_('hint')} · {_('quit')} ──", QUIET)
        rule = Text("─" * (self._width - left.cell_len - right.cell_len), QUIET)
        return fitted(Text.assemble(left, rule, right) if rule else left, self._width)

    def _first_choice(self) -> int:
        cards = drawn_cards(self._listed, self._narrator) if self._listed else []
        if self._selected in cards:
            return max(0, cards.index(self._selected) - 1)
        return next((row for row, card in enumerate(cards) if card in self._numbers), 0)

    def _page(self, rows: Picture, room: int, first: int) -> tuple[Picture, int]:
        size = max(room - 1, _FEWEST_ON_A_PAGE)
        if len(rows) <= size + 1:
            return rows, 0
        first = min(first, len(rows) - size)
        last = first + size
        where = self._narrator.gettext("{first}–{last} of {count}. Press Enter for more.")
        footer = inked(where.format(first=first + 1, last=last, count=len(rows)), QUIET)
        return [*rows[first:last], fitted(footer, self._width)], last % len(rows)

    def _table(self, roominess: Roominess) -> tuple[Picture, Picture]:
        """The table, and under it the list of cards that may have to be paged."""
        scene, rows, self._is_detailed = self._view.scene, Picture(), roominess.middle_pictures
        if scene is None:
            return rows, []
        if roominess.middle_pictures:
            scene = _with_plays_in_the_middle(scene, self._narrator)
        gap, was_brief = [Text()] * roominess.gaps, False
        for area in scene.others:
            more = self._area(area, pictures=False)
            # Teams that have only a score share a line.
            is_brief = len(area.seats) > 1 and not area.piles and len(more) == 1
            if is_brief and was_brief and rows[-1].cell_len + more[0].cell_len + 5 <= self._width:
                more = [Text.assemble(rows.pop(), " " * 5, more[0])]
            rows, was_brief = rows + more, is_brief
        if middle := self._area(scene.middle, roominess.middle_pictures):
            rows += (gap if rows else []) + middle
        if scene.own:
            own = self._area(scene.own, roominess.own_pictures and self._painter.has_pips)
            rows += gap + own
        rows += wrapped(scene.statuses, self._console, f"bold {ACCENT}")
        if self._listed is None:
            return rows, []
        listed = self._listed
        if roominess.own_pictures and not self._numbers.keys() & set(listed.seen):
            return rows + self._painter.pile(listed), []
        return rows, self._listing(listed)

    def _listing(self, pile: Pile) -> Picture:
        """In columns, or if they are too many for the screen, in words."""
        title = f"{pile.name} ({pile.size}) {pile.note}".rstrip()
        rows = self._painter.listing(pile.seen, title, self._numbers, self._is_detailed)
        if width_of(rows) <= self._width:
            return rows
        marks = {card: f"{number}) " for card, number in self._numbers.items()}
        lines = [
            f" {marks.get(card, '')}{card_in_words(card, self._narrator, count)}"
            for card, count in stacks_of(pile.seen, self._narrator.kinds).items()
        ]
        return [inked(title, QUIET), *wrapped(lines, self._console)]

    def _area(self, area: Area, pictures: bool) -> Picture:
        rows = self._tracks_and_piles(area, pictures)
        for pile in area.piles:
            rows += wrapped(
                (f"  {pile.name} {line}" for line in facts_in_words(pile, self._narrator)),
                self._console,
            )
        return rows

    def _tracks_and_piles(self, area: Area, pictures: bool) -> Picture:
        piles = [pile for pile in area.piles if pile is not self._listed]
        is_own = self._view.scene is not None and area is self._view.scene.own
        name = [inked(area.name, "bold green" if is_own else "bold")] if area.name else []
        groups = [name, *(self._track(track.label, track.text) for track in area.tracks)]
        if self._is_detailed and (in_play := [pile for pile in piles if self._is_in_play(pile)]):
            rest = area._replace(piles=[pile for pile in area.piles if pile not in in_play])
            lists = (row for pile in in_play for row in self._listing(pile))
            return [*self._tracks_and_piles(rest, pictures), *lists]
        if pictures and not area.name and piles:
            tracks = [fitted(Text(" ").join(group), self._width) for group in groups if group]
            for track in tracks:
                track.rstrip()
            beside = [[Text(), *tracks[first : first + 4]] for first in range(0, len(tracks), 4)]
            return flowed([*map(self._painter.pile, piles), *beside], self._width, 3)
        if pictures:
            return self._words(groups) + self._piles(piles, pictures=True)
        return self._words([*groups, *(self._in_brief(pile, is_own) for pile in piles)])

    def _is_in_play(self, pile: Pile) -> bool:
        """Whether it is spread out for all to see, and some card's rules or marks must be read."""
        has_rules = self._narrator.code.deck.has_rules_text or pile.marks
        return bool(has_rules and pile.is_public and pile.seen and pile.shown_as != "pile")

    def _piles(self, piles: Sequence[Pile], pictures: bool) -> Picture:
        if pictures:
            return flowed(map(self._painter.pile, piles), self._width, 3)
        return [row for pile in piles for row in self._words([self._painter.in_a_line(pile)])]

    def _track(self, label: str, value: str) -> list[Text]:
        first, *rest = value.split(" ") if len(value) > self._width // 3 else [value]
        return [Text.assemble(inked(f"{label}:", QUIET), " ", inked(first)), *map(inked, rest)]

    def _in_brief(self, pile: Pile, in_full: bool) -> list[Text]:
        words, used = self._painter.in_a_line(pile), 0
        for count, word in enumerate(words):
            used += word.cell_len + 1
            if used > (_PILE_ROWS - 0.5) * self._width and not (in_full or pile.row):
                return [*words[:count], Text(f"… ({pile.size})", QUIET)]
        return words

    def _words(self, groups: Iterable[list[Text]]) -> Picture:
        """Groups of words, run together over as many rows as they need."""
        rows: Picture = []
        for group in groups:
            for number, word in enumerate(group):
                space = " " if number else "   "
                if rows and rows[-1].cell_len + len(space) + word.cell_len <= self._width:
                    rows[-1] = Text.assemble(rows[-1], space, word)
                else:
                    rows.append(Text.assemble("  " * bool(rows), word))
        return rows

    def _menu(self) -> Picture:
        rows: Picture = []
        view = self._view
        by_verb = groupby(spelt_entries(view.menu, view.picks), lambda entry: entry.verb)
        offers = [self._offer(verb, list(entries)) for verb, entries in by_verb]
        for verb, advice in typed_offers(view, self._narrator):
            offers.append([inked(f"{verb}: ", "bold"), *_quiet_words(advice)])
        for offer in offers:
            more = self._words([offer])
            if rows and len(more) == 1 and rows[-1].cell_len + more[0].cell_len < self._width - 1:
                rows[-1] = Text.assemble(rows[-1], "  ", more[0])
            else:
                rows += more
        return rows

    def _offer(self, verb: str, entries: list[Entry]) -> list[Text]:
        """The moves of one action."""
        _, heading = self._narrator.gettext, inked(f"{verb}: ", "bold")
        keys = self._view.keys
        by_card = all(e.card in self._numbers and e.number not in keys.entries for e in entries)
        if by_card and keys.is_lettered:
            return [heading, *self._how_to_pick(entries)]
        if by_card:
            if not entries[0].after_card:
                return [heading, inked(_("type a number or a name from the list") + " ", QUIET)]
            first = (entry for entry in entries if entry.card == entries[0].card)
            pattern = [self._keyed(entry, entry.picked) for entry in first]
            return [heading, *pattern, inked(_("and so on down the list") + " ", QUIET)]
        if entries[0].after_card and not any(map(keys.of, entries)):
            picks = zip(
                *(entry_words(entry.move, self._narrator) for entry in entries), strict=True
            )
            choices = "; ".join(" / ".join(dict.fromkeys(words)) for words in picks)
            return [
                heading,
                *_quiet_words(_("type one of each: {choices}").format(choices=choices)),
            ]
        if len(entries) == 1:
            return [self._keyed(entries[0], entries[0].text)]
        return [heading, *(self._keyed(entry, entry.picked) for entry in entries)]

    def _how_to_pick(self, entries: list[Entry]) -> list[Text]:
        """For an action whose cards have their keys under them."""
        cards = list(dict.fromkeys(entry.card for entry in entries if entry.card is not None))
        # An action that takes only some of the cards on offer says which.
        if len(cards) < len(self._numbers):
            names = (f"{self._numbers[card]}) {self._narrator.card(card)} " for card in cards)
            return list(map(inked, names))
        advice = self._narrator.gettext("type a card's letter or name, or use ← → and Enter")
        return _quiet_words(advice)

    def _keyed(self, entry: Entry, words: str) -> Text:
        key, selected = self._view.keys.of(entry), self._view.selected
        style = SELECTED if selected and selected.entry == entry.number else ""
        return Text.assemble((f"{key}) " if key else "", ACCENT), inked(words, style), " ")


def _quiet_words(text: str) -> list[Text]:
    return [inked(word, QUIET) for word in f"{text} ".split(" ")]


def _pile_to_list(view: Display) -> Pile | None:
    """Of cards with scores: those being chosen from, or else the most that the player holds."""
    if view.scene is None or view.scene.own is None:
        return None
    offered = cards_on_offer(view.menu, view.picks)
    own = [pile for pile in view.scene.own.piles if pile.seen]
    chosen_from = [pile for pile in own + view.scene.middle.piles if offered & set(pile.seen)]
    return max(chosen_from or own, key=lambda pile: len(pile.seen), default=None)


def _with_plays_in_the_middle(scene: Scene, narrator: Narrator) -> Scene:
    def is_played(pile: Pile) -> bool:
        return narrator.code.zones[pile.zone].name in looks(narrator.code.program).facing

    played = []
    for area in scene.others:
        played += [
            pile._replace(label=f"{area.name}: {pile.label}")
            for pile in area.piles
            if is_played(pile)
        ]
    others = [
        area._replace(piles=[pile for pile in area.piles if not is_played(pile)])
        for area in scene.others
    ]
    return scene._replace(
        others=others, middle=scene.middle._replace(piles=scene.middle.piles + played)
    )
