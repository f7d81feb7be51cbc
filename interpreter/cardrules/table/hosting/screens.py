"""One connection to a table: whose eyes it looks through, what is on it, and what is selected.

A device with one seat always sees as that seat. One that is passed round sees as an onlooker:

    an unread result                    the public view of it
    one of its seats is to move         the public view, with a cover, or if that seat has no
                                        secrets, with its choice
    that player lifts the cover         their own view, until their turn is over
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from cardrules.api.match import state_of
from cardrules.base.problems import RulesError
from cardrules.knowledge import events
from cardrules.table.buttons import Buttons, race_json
from cardrules.table.hosting.requests import Device, Json
from cardrules.table.hosting.table import Table
from cardrules.table.hosting.talk import moment_json, talk_json
from cardrules.table.hosting.views import Views, outcome_json
from cardrules.table.scene import Scene
from cardrules.table.selection import Selection
from cardrules.table.viewpoints import Moment, Viewpoint, with_nothing_hidden

# The story is told from no further back than so many events.
STORY_EVENTS = 1000


class Sight(NamedTuple):
    """What decides a view. While it stays the same, there is nothing new to send."""

    # Whose knowledge is drawn, who sits nearest, and for whom there is a cover.
    viewer: int | None
    seat: int | None
    cover: int | None
    # How many results have been read, and how many wait.
    read: int
    unread: int
    waiting: tuple[int, ...] = ()
    cursor: str = ""
    names: tuple[str, ...] = ()
    shows_all: bool = False
    is_race: bool = False


class Screen:
    def __init__(self, device: Device, table: Table) -> None:
        self.device, self._table = device, table
        self.sight: Sight | None = None
        self.buttons: Buttons | None = None
        self.room: Json = {}
        # The seat whose cover is up, and whether it stays up out of turn, until they put it back.
        self.lifted: int | None = None
        self.lingers = self.shows_all = False
        # Which of its seats moved last, and the key of the decision that it wants a hint for.
        self.last_mover: int | None = None
        self.hint_for = ""
        # An onlooker's count of results read. A player's is kept with the table.
        self._read: int | None = None
        self._showing = 0
        self._views: Views | None = None
        self._story: object = None
        # How many of the viewer's events have been told in words, and shown as cards that move.
        self._told = self._flown = 0
        self._has_faces: set[int] = set()
        self._named: set[int] = set()
        self._piles: dict[int, object] = {}

    @property
    def read(self) -> int:
        results = self._table.session.results()
        self._read = min(results if self._read is None else self._read, results)
        return self._table.record.read.get(self.device.digest, self._read)

    def mark_read(self, number: int, with_the_rest: bool) -> None:
        """Only the result that is on the screen can be, so a double tap skips none."""
        session, marks = self._table.session, self._table.record.read
        if self.sight and self.sight.unread and number == self._showing:
            self._read = session.results() if with_the_rest else number
            if self.device.digest in marks:
                marks[self.device.digest] = self._read

    def _sight_now(self) -> Sight:
        table, session, read = self._table, self._table.session, self.read
        own, unread = table.seats_of(self.device), session.results() - read
        waiting = () if unread else tuple(session.waiting_as_seen_by(own))
        if self._table.is_passing_for() in own:
            waiting = ()
        if is_race := not unread and self._table.is_racing():
            waiting = ()
        if unread or is_race or self.lifted not in (own if self.lingers else waiting):
            self.lifted, self.lingers = None, False
        due = next((seat for seat in waiting if seat in own), None)
        viewer = seat = own[0] if len(own) == 1 else self.lifted
        cover = None
        if table.is_trial and seat is None:
            viewer = seat = self.sight.seat if due is None and self.sight else due
        elif seat is None and due is not None:
            seat, cover = (None, due) if session.has_secrets(due) else (due, None)
        cursor = f"{table.record.deal}.{session.cursor(viewer)}.{seat}"
        names = tuple(session.narrator(self.device.language).names)
        return Sight(
            viewer, seat, cover, read, unread, waiting, cursor, names, self.shows_all, is_race
        )

    def new_view(self, views: Views) -> Json | None:
        """None if nothing has changed for this screen: any message could tell of a secret pick."""
        if views is not self._views:
            self._read = None if self._views is None else 0
            self._views, self.lifted, self._has_faces = views, None, set()
        sight, before = self._sight_now(), self.sight
        if sight == before:
            return None
        session, language = self._table.session, self.device.language
        narrator, now = session.narrator(language), session.viewpoint(sight.viewer)
        moment = session.moment(sight.viewer, sight.read) if sight.unread else None
        eyes = moment.eyes if moment else now
        outcome = None if moment else session.result()
        result = outcome and outcome_json(outcome, eyes, narrator)
        drawn = with_nothing_hidden(eyes, session.match, sight.read) if sight.shows_all else eyes
        scene = self._scene(drawn, sight, moment)
        self.sight, self._named, self._showing = sight, set(), moment.number if moment else 0
        self._choose(scene, sight, before, views)
        teller = session.teller(language)
        if moment:
            talk = moment_json(
                moment, session.results() - moment.number, teller, narrator, self._ids
            )
        else:
            talk = talk_json(eyes, session.end_of_results(sight.viewer), teller, narrator)
            said = [*scene.statuses, result and result["reason"]]
            talk["remarks"] = [each for each in talk["remarks"] if each["text"] not in said]
        news = self._news(views, eyes, moment, sight)
        view = {
            "is": "view",
            "deal": self._table.record.deal,
            "seat": sight.seat,
            "cursor": sight.cursor,
            "plain": views.faces(language).is_plain,
            "piles": self._changed_piles(views, scene, drawn, news["restart"]),
            "tracks": views.tracks(scene, narrator),
            "partners": views.partners(sight.seat),
            "statuses": scene.statuses,
            "category": scene.category,
            "fields": views.fields(),
            "waiting": sight.waiting,
            "result": result,
            "cover": sight.cover,
            "lifted": self.lifted is not None,
            "showsAll": sight.shows_all,
            "choice": self._choice_json(sight),
        }
        if fresh := sorted(self._named - self._has_faces):
            cards = narrator.code.card_ids
            view["faces"] = {cards[card]: views.face(card, narrator) for card in fresh}
            self._has_faces.update(fresh)
        return view | talk | news

    def _choice_json(self, sight: Sight) -> Json | None:
        session = self._table.session
        if sight.is_race:
            narrator, seats = (
                session.narrator(self.device.language),
                self._table.seats_of(self.device),
            )
            return race_json(state_of(session.match), seats, narrator)
        if self.buttons is None:
            return None
        # A move may name a card that lies in no pile, as a guess does.
        self._named.update(self.buttons.selection.cards(self.buttons.targets))
        return self.buttons.as_json()

    def _scene(self, eyes: Viewpoint, sight: Sight, moment: Moment | None) -> Scene:
        """A fault in a status must not hide the table."""
        session = self._table.session
        scenes = session.scenes(sight.viewer, self.device.language)
        if moment:
            return scenes.at_result(moment._replace(eyes=eyes))
        since = session.end_of_results(sight.viewer)
        if sight.seat is not None and sight.seat in sight.waiting:
            try:
                return scenes.now(eyes, session.state_to_move(sight.seat), since)
            except RulesError as error:
                self._table.fault = error.problems
        return scenes.now(eyes, since=since)

    def _choose(self, scene: Scene, sight: Sight, before: Sight | None, views: Views) -> None:
        """A half-made choice survives whatever leaves this seat's own decision as it was."""
        session, language, seat = self._table.session, self.device.language, sight.seat
        earlier, self.buttons = self.buttons, None
        if seat is not None and seat in sight.waiting:
            state, belief = session.state_to_move(seat), session.viewpoint(seat).belief
            is_plain = views.faces(language).is_plain
            selection = Selection(state, belief, session.narrator(language), is_plain)
            if earlier and before and before.cursor == sight.cursor:
                selection.chosen = earlier.selection.chosen
            self.buttons = Buttons(selection, scene, len(self._table.seats_of(self.device)) > 1)

    def _news(self, views: Views, eyes: Viewpoint, moment: Moment | None, sight: Sight) -> Json:
        session, language = self._table.session, self.device.language
        story, end = (views, session.undos, sight.viewer), moment.end if moment else eyes.logged
        news: Json = {"restart": story != self._story}
        if news["restart"]:
            self._story, self._told = story, max(end - STORY_EVENTS, 0)
            # Somebody who comes before the first move sees the cards dealt.
            is_fresh = not any(isinstance(event, events.Moved) for event in reversed(eyes.log))
            self._flown = 0 if is_fresh and self.lifted is None else eyes.logged
            news["back"] = views.faces(language).back()
        happened = eyes.events(self._flown)
        news["lines"] = session.teller(language).lines(eyes._replace(logged=end), self._told)
        news["transfers"] = views.transfers(happened, self._ids)
        news["rolled"] = any(isinstance(event, events.Rolled) for event in happened)
        self._told, self._flown = end, eyes.logged
        return news

    def _changed_piles(
        self, views: Views, scene: Scene, eyes: Viewpoint, is_whole: bool
    ) -> list[Json | None]:
        """None for each that is as it was."""
        found: list[Json | None] = []
        self._piles = {} if is_whole else self._piles
        lying = [(pile.zone, pile, area.seats) for area in scene.areas for pile in area.piles]
        for zone, pile, seats in sorted(lying):
            category, sight = views.category_of(pile, eyes), eyes.sight[pile.zone]
            if self._piles.get(zone) == (drawn := (pile, category, sight)):
                found.append(None)
                continue
            self._piles[zone] = drawn
            data = views.pile(pile, seats, sight, self.device.language, self._ids)
            found.append(data | {"category": category} if category else data)
        return found

    def _ids(self, cards: Iterable[int | None]) -> list[str | None]:
        listed, ids = list(cards), self._table.session.narrator().code.card_ids
        self._named.update(card for card in listed if card is not None)
        return [None if card is None else ids[card] for card in listed]
