"""A screen of whole lines and no drawing, for pipes and screen readers."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator, Sequence
from textwrap import fill

import click

from cardrules.base.problems import printable
from cardrules.table.faces import has_pips, rules_on, telling_fields
from cardrules.table.menu import Entry, entry_words, what_to_type
from cardrules.table.scene import Area, Pile, card_words, stacks_of
from cardrules.wording.narration import Narrator
from cardrules_cli.console import drop_early_keys, is_terminal, takes_escape_codes
from cardrules_cli.table.keys import Keys, spelt_entries
from cardrules_cli.table.screen import WIPE, Display, Heading

_LONGEST_LINE = 1_000
_EXAMPLE_CARDS = 2


class PlainScreen:
    def __init__(self, narrator: Narrator) -> None:
        self.narrator = narrator

    @property
    def is_live(self) -> bool:
        return is_terminal(sys.stdin)

    def show(self, view: Display) -> None:
        self.read_out(view.news)
        if view.scene:
            self.read_out(["", *in_words(view, self.narrator)])

    def remark(self, line: str) -> None:
        self.read_out([line])

    def read_out(self, lines: Sequence[str]) -> None:
        write(lines)

    def turn_page(self) -> None:
        """Nothing is ever held back for another page."""

    def ask(self, prompt: str, completions: Sequence[str] = ()) -> str:
        return read_line(prompt)

    def race(self, prompt: str, seconds: float) -> str | None:
        if not self.is_live:
            return read_line(prompt) or None
        from cardrules_cli.table.keyboard import key_within

        click.echo(printable(prompt))
        return key_within(seconds)

    def wipe(self) -> None:
        if self.is_live:
            drop_early_keys()
            blank = "\n" * shutil.get_terminal_size().lines
            click.echo(WIPE if takes_escape_codes() else blank, nl=False)

    def close(self, lines: Sequence[str]) -> None:
        self.read_out(lines)


def read_line(prompt: str) -> str:
    """Raises `EOFError` at the end of input."""
    click.echo(printable(prompt), nl=False)
    line = sys.stdin.readline() if sys.stdin else ""
    typed = line.strip()[:_LONGEST_LINE]
    if not line or not is_terminal(sys.stdin):
        click.echo(printable(typed))
    if not line:
        raise EOFError
    return typed


def write(lines: Sequence[str]) -> None:
    """Lines are broken between words for a terminal, and left whole for a pipe."""
    width = max(shutil.get_terminal_size().columns, 20) if is_terminal(sys.stdout) else None
    for line in lines:
        text = printable(line) + ":" * isinstance(line, Heading)
        indent = " " * (len(text) - len(text.lstrip()) + 2 * text.startswith(" "))
        click.echo(fill(text, width, subsequent_indent=indent) if width else text)


def in_words(view: Display, narrator: Narrator) -> Iterator[str]:
    """The whole table and the menu, with nothing left out."""
    narrator = view.narrator(narrator)
    if scene := view.scene:
        for area in (*scene.others, scene.middle, scene.own):
            if area and (area.tracks or area.piles):
                yield from _area(area, narrator)
        yield from scene.statuses
    if view.menu:
        yield Heading(narrator.gettext("Moves"))
        entries = [_offer(entry, view.keys) for entry in spelt_entries(view.menu, view.picks)]
        across = max(1, 76 // (max(map(len, entries), default=0) + 2))
        for first in range(0, len(entries), across):
            yield "  " + "  ".join(entries[first : first + across])
        yield from (f"  {verb}: {advice}" for verb, advice in typed_offers(view, narrator))


def typed_offers(view: Display, narrator: Narrator) -> Iterator[tuple[str, str]]:
    """The verb of each action that has too many ways to list, and what to type for it."""
    _, done = (
        narrator.gettext,
        {entry.move.action for entry in spelt_entries(view.menu, view.picks)},
    )
    for pick in view.picks:
        if pick.action.name not in done:
            done.add(pick.action.name)
            ways = [entry for entry in view.menu if entry.move.action == pick.action.name]
            example = min(ways, key=lambda entry: abs(len(entry.cards) - _EXAMPLE_CARDS))
            before = [
                narrator.label("card").upper()
                if earlier.kind == "card"
                else " / ".join(dict.fromkeys(entry_words(way.move, narrator)[at] for way in ways))
                for at, earlier in enumerate(pick.action.picks[:-1])
            ]
            wanted = "; ".join([*before, what_to_type(pick, narrator)])
            advice = _("type {what}, as in: {example}")
            yield example.verb, advice.format(what=wanted, example=example.text)


def _offer(entry: Entry, keys: Keys) -> str:
    key = keys.of(entry) or " ".join(keys.cards.get(card, "") for card in entry.cards)
    return f"{key}) {entry.text}" if key.strip() else entry.text


def card_in_words(card: int, narrator: Narrator, copies: int = 1) -> str:
    scores = ", ".join(f"{label} {value}" for _, label, value in telling_fields(card, narrator))
    name = narrator.card(card) + f" ×{copies}" * (copies > 1)
    told = ". ".join(filter(None, [scores, rules_on(card, narrator)]))
    return f"{name}: {told}" if told else name


def _area(area: Area, narrator: Narrator) -> Iterator[str]:
    yield Heading(area.name or narrator.gettext("On the table"))
    if area.tracks:
        yield "  " + "; ".join(f"{label}: {value}" for label, value, *_ in area.tracks)
    for pile in area.piles:
        if has_pips(narrator.code.deck) or pile.row or not pile.seen:
            yield f"  {pile.name}: {_pile(pile, narrator)}"
        else:
            count = narrator.count(pile.size)
            yield f"  {pile.name}: {', '.join(filter(None, [count, pile.note]))}"
            for card, copies in stacks_of(pile.seen, narrator.kinds).items():
                yield f"    {card_in_words(card, narrator, copies)}"
        yield from (f"    {line}" for line in facts_in_words(pile, narrator))


def facts_in_words(pile: Pile, narrator: Narrator) -> list[str]:
    """A line for each place of a pile of which something has been pointed out."""
    return [
        f"{place}: {facts or '?' if card is None else narrator.card(card)}"
        for place, (card, facts) in enumerate(zip(pile.cards, pile.facts, strict=False), 1)
        if facts or pile.is_hand
    ]


def _place(place: Pile, narrator: Narrator) -> str:
    if place.shown_as == "column" and place.size:
        backs = [f"({narrator.count(place.backs)})"] * bool(place.backs)
        return " ".join([*backs, *map(narrator.card, place.seen)])
    if place.seen:
        return narrator.card(place.seen[0])
    return narrator.gettext("a hidden card") if place.backs else narrator.gettext("nothing")


def _pile(pile: Pile, narrator: Narrator) -> str:
    if pile.row:
        return ", ".join(f"{place.position}: {_place(place, narrator)}" for place in pile.row)
    if not pile.seen:
        return narrator.count(pile.backs)
    words = card_words(pile, narrator.card)
    if pile.backs:
        words.append(narrator.gettext("and {count} more").format(count=pile.backs))
    return " ".join(words) + (f" ({pile.note})" if pile.note else "")
