"""The faces of one game's cards, in one language."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cardrules.base.colours import BLUE
from cardrules.decks.limits import PICTURE_BYTES
from cardrules.decks.pictures import PUT_IT_BESIDE, Picture, UnusablePicture, read_picture
from cardrules.decks.standard import RANKS, WORDS
from cardrules.faces import markup
from cardrules.faces.back import back, pictured_back
from cardrules.faces.contents import NO_SCORE, Back, Contents, DeckContents
from cardrules.faces.icons import Icons
from cardrules.faces.illustrated import Art, Style
from cardrules.faces.lettering import SANS
from cardrules.faces.photographs import HEADER_BYTES, aspect_of
from cardrules.faces.rules_face import RulesFace
from cardrules.faces.scores_face import ScoresFace
from cardrules.faces.standard import joker_face, standard_face
from cardrules.faces.svg import SUITS, WHITE, Shape, rect, tag
from cardrules.wording.narration import Narrator

# Gives a picture no larger than it need be to cover this share of a card.
Scaler = Callable[[Picture, float], Picture]
# An icon's share of a card, and its most bytes once scaled, since each use of it holds a copy.
ICON_SHARE, ICON_BYTES = 0.15, 100_000
# The cards that are looked at to see how much room the deck's texts need.
MOST_MEASURED = 200
USUAL_SHAPE = Shape()


class Faces:
    """A card is given by its place in the deck. `folder` takes the place of the deck's own."""

    def __init__(
        self,
        narrator: Narrator,
        folder: Path | None = None,
        ink_saving: bool = False,
        shape: Shape = USUAL_SHAPE,
        scaler: Scaler | None = None,
    ) -> None:
        self.narrator, self.deck = narrator, narrator.code.deck
        self.folder = folder or self.deck.folder
        self.ink_saving, self.shape, self._scaler = ink_saving, shape, scaler
        icons = Icons(lambda name: self._data_url(name, ICON_SHARE, ICON_BYTES))
        self._style = Style(shape, ink_saving, icons, narrator.gettext("lowest wins"))
        # The cards drawn so far at full size that had more text than fits.
        self.shortened: set[int] = set()
        # By name, the pictures that have been put into drawings, and why others could not be. The
        # deck's own notes tell of its cards' missing pictures.
        self.used: set[str] = set()
        self.unusable: dict[str, UnusablePicture] = {}

    @cached_property
    def is_plain(self) -> bool:
        """Whether every card is a joker, or has a rank, a suit and nothing more to show."""
        cards = self.deck.cards
        return (
            {"rank", "suit"} <= set(self.deck.fields) <= {*WORDS, "number"}
            and not any(card.picture or card.about for card in cards)
            and all(
                card.values["rank"] == "joker"
                or (card.values["rank"] in RANKS and card.values["suit"] in SUITS)
                for card in cards
            )
        )

    @cached_property
    def _contents(self) -> DeckContents:
        return DeckContents(self.narrator)

    @cached_property
    def _wordy(self) -> Contents:
        """A card with more text than nine in ten, so that a few long ones do not cramp the rest."""
        count = len(self.deck.cards)
        cards = list(map(self._contents.of, range(0, count, count // MOST_MEASURED + 1)))
        cards.sort(key=lambda card: len(card.rules + card.flavour) + 20 * card.rules.count("\n"))
        return cards[(len(cards) - 1) * 9 // 10]

    def face(self, card: int, picture_url: str | None = None, small: bool = False) -> str:
        if self.is_plain:
            (rank, suit), style = self._rank_and_suit(card), (self.shape, small, self.ink_saving)
            if rank == "joker":
                return self._card("face plain", joker_face(self.spoken(card), *style))
            return self._card("face plain", standard_face(rank, suit, *style))
        art = None
        if picture_url:
            header = self._read(self.deck.cards[card].picture, HEADER_BYTES)
            art = Art(picture_url, aspect_of(header) if header else None)
        has_rows = self._contents.roles.has_score_rows
        face = (ScoresFace if has_rows else RulesFace)(self._contents.of(card), art, self._style)
        if small:
            return self._card("face", face.small(has_rows))
        drawn = face.full(self._wordy)
        if face.is_cut:
            self.shortened.add(card)
        return self._card("face", drawn)

    def whole_face(self, card: int) -> str:
        """With its picture inside it. As an `<image>`, even an SVG runs and fetches nothing."""
        return self.face(card, self._data_url(self.deck.cards[card].picture, 1))

    def back_of(self, card: int | None) -> Back:
        """With no card, the back that all share. A table shows only that, as it tells nothing."""
        return self._contents.back(card, Back(BLUE, self.narrator.title()))

    def back(self, card: int | None = None) -> str:
        colour, words, picture = self.back_of(card)
        if url := self._data_url(picture, 1):
            return self._card("back", pictured_back(url, self.shape))
        if picture:
            self.unusable.setdefault(picture, UnusablePicture("cannot be opened", PUT_IT_BESIDE))
        return self._card("back", back(colour, words, self.shape, self.ink_saving))

    def rules_text(self, card: int) -> str:
        """In plain words, with the card's own numbers in its gaps. A story is no rules."""
        return "" if self.is_plain else self._said(self._contents.rules(card))

    def _said(self, text: str) -> str:
        return markup.spoken(markup.paragraphs(text, self._style.icons.has))

    def spoken(self, card: int) -> str:
        """What a screen reader should say for the card."""
        _ = self.narrator.gettext
        if self.is_plain:
            rank, suit = self._rank_and_suit(card)
            if rank == "joker":
                return self.narrator.card(card)
            names = {"A": _("Ace"), "J": _("Jack"), "Q": _("Queen"), "K": _("King")}
            said = _("{rank} of {suit}")
            return said.format(rank=names.get(rank, rank), suit=self.narrator.label(suit))
        contents, name = self._contents.of(card), self.narrator.card(card)
        scores = [
            f"{score.label} {_('no score') if score.number == NO_SCORE else score.number}"
            + f" {score.unit}" * bool(score.unit)
            + f" ({_('lowest wins')})" * score.lower_wins
            for score in (*contents.costs, *contents.scores)
        ]
        facts = ", ".join([*contents.kinds, *contents.tags, *scores])
        told = self._said(". ".join(filter(None, [facts, contents.rules])))
        # A name that was made from the card's text would only repeat it.
        name = self._said(name) if contents.name or self.deck.has_names else ""
        return ": ".join(filter(None, [name, told]))

    def picture(self, card: int) -> Picture | None:
        """None if the card has no picture that can be used."""
        return self._read(self.deck.cards[card].picture)

    def _read(self, name: str, most_bytes: int = PICTURE_BYTES) -> Picture | None:
        with suppress(UnusablePicture):
            if name and self.folder:
                return read_picture(self.folder, name, most_bytes, self.deck.store)
        return None

    def _data_url(self, name: str, share: float, most_bytes: int = PICTURE_BYTES) -> str | None:
        try:
            picture = self._read(name)
            picture = self._scaler(picture, share) if picture and self._scaler else picture
        except UnusablePicture as error:
            self.unusable[name], picture = error, None
        if picture and len(picture.data) > most_bytes:
            advice = f"keep it under {most_bytes:,} bytes"
            self.unusable[name], picture = UnusablePicture("is too large for an icon", advice), None
        if picture is None:
            return None
        self.used.add(name)
        return f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}"

    def _rank_and_suit(self, card: int) -> tuple[str, str]:
        values = self.deck.cards[card].values
        return str(values["rank"]), str(values["suit"])

    def _card(self, classes: str, drawn: str) -> str:
        box = self.shape.box
        return tag(
            "svg",
            rect(*box, WHITE, rx=None if self.shape.bleed else 34, class_="paper"),
            drawn,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=" ".join(f"{round(each, 2):g}" for each in box),
            class_=classes,
            font_family=SANS,
            aria_hidden="true",
        )
