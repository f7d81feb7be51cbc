"""The faces of one game's cards, in one language."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from cardrules.decks.limits import PICTURE_BYTES
from cardrules.decks.pictures import Picture, UnusablePicture, read_picture
from cardrules.decks.standard import RANKS, WORDS
from cardrules.faces.back import back
from cardrules.faces.contents import NO_SCORE, DeckContents
from cardrules.faces.illustrated import Art, IllustratedFace
from cardrules.faces.lettering import SANS
from cardrules.faces.photographs import HEADER_BYTES, aspect_of
from cardrules.faces.standard import joker_face, standard_face
from cardrules.faces.svg import HEIGHT, SUITS, WHITE, WIDTH, rect, tag
from cardrules.wording.narration import Narrator


class Faces:
    """A card is given by its place in the deck. `folder` takes the place of the deck's own."""

    def __init__(
        self, narrator: Narrator, folder: Path | None = None, ink_saving: bool = False
    ) -> None:
        self.narrator, self.deck = narrator, narrator.code.deck
        self.folder = folder or self.deck.folder
        self.ink_saving = ink_saving
        # The cards drawn so far at full size that had more text than fits.
        self.shortened: set[int] = set()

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

    def face(self, card: int, picture_url: str | None = None, small: bool = False) -> str:
        if self.is_plain:
            rank, suit = self._rank_and_suit(card)
            if rank == "joker":
                return _card("face plain", joker_face(self.spoken(card), small, self.ink_saving))
            return _card("face plain", standard_face(rank, suit, small, self.ink_saving))
        art = None
        if picture_url:
            header = self._read(card, HEADER_BYTES)
            art = Art(picture_url, aspect_of(header) if header else None)
        face = IllustratedFace(self._contents.of(card), art, self.ink_saving)
        if small:
            return _card("face", face.small())
        drawn = face.full(self._contents.longest_story, self.narrator.gettext("lowest wins"))
        if face.is_cut:
            self.shortened.add(card)
        return _card("face", drawn)

    def back(self) -> str:
        return _card("back", back(self.narrator.title(), self.ink_saving))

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
        contents = self._contents.of(card)
        scores = [
            f"{score.label} {_('no score') if score.number == NO_SCORE else score.number}"
            + f" {score.unit}" * bool(score.unit)
            + f" ({_('lowest wins')})" * score.lower_wins
            for score in contents.scores
        ]
        facts = ", ".join([*contents.tags, *scores])
        return f"{contents.name}: {facts}" if facts else contents.name

    def picture(self, card: int) -> Picture | None:
        """None if the card has no picture that can be used."""
        return self._read(card)

    def _read(self, card: int, most_bytes: int = PICTURE_BYTES) -> Picture | None:
        written = self.deck.cards[card].picture
        try:
            if written and self.folder:
                return read_picture(self.folder, written, most_bytes, self.deck.store)
            return None
        except UnusablePicture:
            return None

    def _rank_and_suit(self, card: int) -> tuple[str, str]:
        values = self.deck.cards[card].values
        return str(values["rank"]), str(values["suit"])


def _card(classes: str, drawn: str) -> str:
    return tag(
        "svg",
        rect(0, 0, WIDTH, HEIGHT, WHITE, rx=34, class_="paper"),
        drawn,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        class_=classes,
        font_family=SANS,
        aria_hidden="true",
    )
