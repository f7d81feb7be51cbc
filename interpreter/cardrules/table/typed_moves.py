"""Works out which move a person means, however they shorten it and in any of the languages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from operator import contains
from typing import Any, NamedTuple
from unicodedata import combining, normalize

from cardrules.base.decimals import exact
from cardrules.base.languages import available
from cardrules.base.problems import printable
from cardrules.decks.standard import SUIT_SIGNS
from cardrules.engine.marks import marks_on
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.runtime.moves import IllegalMove, Move
from cardrules.table.marks import MarkingNarrator
from cardrules.table.menu import entry_for, menu_of, what_to_type, without_copies
from cardrules.wording.move_text import legal_move, move_of, shape_of
from cardrules.wording.narration import Narrator

_LISTED = 6
# With more ways than this to finish a pick of several cards, the person is asked to type it.
_MOST_WAYS = 12
# No move has more words, and every way of dividing them up is tried.
_MOST_WORDS = 32
_PLAIN = str.maketrans({sign: suit[0] for suit, sign in SUIT_SIGNS.items()})
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,18})?")


def folded(text: str) -> str:
    """Without case, accents or punctuation, and with a letter for each suit sign."""
    letters = "".join(sign for sign in normalize("NFKD", text) if not combining(sign))
    letters = re.sub("['’]", "", letters.casefold().translate(_PLAIN))
    return " ".join(re.findall(r"(?<![^ ])-?[0-9]+(?:\.[0-9]+)?(?![^ ])|[^\W_]+", letters))


class Ambiguous(IllegalMove):
    """The words fit each of these moves."""

    def __init__(self, message: str, moves: list[Move]) -> None:
        super().__init__(message)
        self.moves = moves


class _Unfinished(IllegalMove):
    """The words start a move that has too many endings to offer."""


class Vocabulary:
    """The ways of writing each thing of one kind."""

    def __init__(self, spellings: Iterable[tuple[str, Any]]) -> None:
        self._things: dict[str, list[Any]] = {}
        for spelling, thing in spellings:
            self._things.setdefault(folded(spelling), []).append(thing)

    def exactly(self, phrase: str) -> list[Any]:
        return list(dict.fromkeys(self._things.get(phrase, [])))

    def meanings(self, phrase: str) -> list[Any]:
        """What it names outright, or else all that have a word which starts so."""
        # A number is not the start of a longer one: 1 is not 10♥.
        start = re.compile(rf"(?<![^ ]){re.escape(phrase)}" + "(?![0-9])" * phrase.isdigit())
        starting = (things for name, things in self._things.items() if start.search(name))
        return self.exactly(phrase) or list(dict.fromkeys(one for all in starting for one in all))


class Reading(NamedTuple):
    """One way to take some words: an action, and what each of its first picks might be.

    For a pick of several cards, it holds what each of those cards might be.
    """

    action: str
    picks: list[list[Any]]
    is_exact: bool
    has_verb: bool

    def fits(self, move: Move) -> bool:
        pairs = zip(move.values, self.picks, strict=False)
        return move.action == self.action and all(value in meant for value, meant in pairs)


class MoveReader:
    def __init__(self, narrator: Narrator) -> None:
        self._narrator, self._code = narrator, narrator.code
        languages = {*available(), *self._code.program.wordings} - {""}
        self._narrators = [Narrator(self._code, code, narrator.names) for code in sorted(languages)]
        self._vocabularies: dict[t.Type, Vocabulary] = {}
        # "and", as the menu writes it in a list of cards.
        self._joiners = {folded(narrator.join_words(["", ""])) for narrator in self._narrators}
        self._verbs = self._labelled(self._code.program.actions)

    def read(self, state: State, text: str, by_number: bool = True) -> Move:
        """Raises `IllegalMove`, with the reason, unless the text means just one legal move.

        With `by_number`, a bare number is a place in the menu. Otherwise it is a rank or an amount.
        """
        legal, text = state.moves(), text.strip()
        if by_number and re.fullmatch("[0-9]{1,9}", text):
            return self._numbered(legal, int(text))
        if text in legal:
            return legal[legal.index(text)]  # type: ignore[arg-type]
        offered = [action.name for action in state.code.decisions[state.step].actions]
        words = _words_in(text)
        readings = list(self._readings(words, offered))
        # A name in full is never taken for the start of another, even when it is not legal.
        readings = [reading for reading in readings if reading.is_exact] or readings
        for has_verb in (True, False):
            some = [reading for reading in readings if reading.has_verb == has_verb]
            if moves := self._meant(state, some):
                return self._only(state, moves)
        self._refuse_numbers(words, offered, by_number)
        return legal_move(state, self._spelt_out(text, readings, offered), self._narrator)

    def _meant(self, state: State, readings: list[Reading]) -> list[Move]:
        """The legal moves that fit. If there are none, an open pick's refusal is raised."""
        actions = {action.name: action for action in state.code.decisions[state.step].actions}
        found: list[Move] = []
        refusals: list[IllegalMove] = []
        for reading in readings:
            action = actions.get(reading.action)
            try:
                if action and action.picks and action.picks[-1].is_open:
                    found += self._open_moves(state, action, reading)
                else:
                    found += filter(reading.fits, state.moves())
            except IllegalMove as refusal:
                refusals.append(refusal)
        if refusals and (not found or isinstance(refusals[0], _Unfinished)):
            raise refusals[0]
        return list(dict.fromkeys(found))

    def _open_moves(self, state: State, action: p.Routine, reading: Reading) -> list[Move]:
        """For an action that ends with several cards or an amount, which may not be listed."""
        narrator, before = self._narrator, reading.picks[: len(action.picks) - 1]
        picks = [
            pick
            for pick in state.open_picks()
            if pick.action is action and all(map(contains, before, pick.values))
        ]
        if len(reading.picks) < len(action.picks):
            moves = list(filter(reading.fits, state.moves()))
            # Where no cards at all will do, to name none is to pick none.
            bare = [move for move in moves if move.values[-1] == ()]
            if bare and len(reading.picks) == len(action.picks) - 1:
                return bare
            if len(moves) > _MOST_WAYS or not all(x.is_listed for x in picks):
                shape = narrator.gettext("Write it as: {shape}")
                wanted = what_to_type(picks[0], narrator)
                raise _Unfinished(f"{shape.format(shape=shape_of(action, narrator))} ({wanted})")
            return moves
        # With no legal move that starts so, the rules are asked just for their reason.
        starts = [(pick.values, pick.items) for pick in picks] or [
            (tuple(m[0] for m in before), [])
        ]
        moves, refusal = [], None
        for values, items in starts:
            last = reading.picks[-1]
            try:
                picked = self._among(last, items) if action.picks[-1].size else last[0]
                moves.append(move_of(state, action, [*values, picked], narrator))
            except IllegalMove as error:
                refusal = error
        if refusal and not moves:
            raise refusal
        return moves

    def _among(self, meanings: list[list[int]], items: list[int]) -> list[int]:
        """A different one of the items for each name. `7 7` will do for the only two sevens."""
        alike, picked = self._code.alike, list[int]()
        for at, meant in enumerate(meanings):
            kinds = {alike[card] for card in meant}
            free = [card for card in items if alike[card] in kinds and card not in picked]
            if len({alike[card] for card in free}) > 1 and len(free) > meanings[at:].count(meant):
                names = ", ".join(dict.fromkeys(map(self._narrator.card, free[:_LISTED])))
                raise IllegalMove(self._narrator.gettext("Which one: {moves}?").format(moves=names))
            picked.append(next((card for card in free if card in meant), (free or meant)[0]))
        return picked

    def read_several(self, state: State, text: str, by_number: bool = True) -> list[Move]:
        """One move, or several cards on one line as a move each. Each must be legal now."""
        try:
            return [self.read(state, text, by_number)]
        except Ambiguous:
            raise
        except IllegalMove:
            phrases = self._card_phrases(state, text, by_number)
            if len(phrases) < 2:
                raise
        moves: list[Move] = []
        for phrase in phrases:
            moves.append(self._another_copy(state, self.read(state, phrase, by_number), moves))
        return moves

    def _another_copy(self, state: State, move: Move, made: list[Move]) -> Move:
        """A name that is typed twice means two copies, if there are two."""
        text = entry_for(move, self._narrator).text
        copies = (each for each in state.moves() if entry_for(each, self._narrator).text == text)
        return next((each for each in copies if each not in made), move) if move in made else move

    def _card_phrases(self, state: State, text: str, by_number: bool) -> list[str]:
        """Cuts `pass 5d 6d` into `pass 5d` and `pass 6d`. Empty unless it starts with a card."""
        offered = [move.action for move in state.moves() if self._types(move.action) == [t.CARD]]
        words, cards, verb = _words_in(text), self._vocabulary(t.CARD), ""
        if by_number and all(map(str.isdigit, words)):
            return words
        for cut in range(len(words)):
            head = _head(words, cut)
            if set(self._verbs.meanings(head)).intersection(offered) and not cards.exactly(head):
                verb = head
        names = self._names(words[len(verb.split()) :], 2 if verb else 1) if offered else []
        return [f"{verb} {name}" for name in names]

    def _names(self, words: list[str], enough: int) -> list[str]:
        """Cuts words into the names of cards. After `enough` names, a wrong one is refused."""
        cards, names = self._vocabulary(t.CARD), []
        while words:
            # The longest name in full, or else one word that starts a name.
            cuts = (cut for cut in reversed(range(len(words))) if cards.exactly(_head(words, cut)))
            name = _head(words, next(cuts, 0))
            if cards.meanings(name) and (cards.exactly(name) or name not in self._joiners):
                names.append(name)
            elif len(names) >= enough and name not in self._joiners:
                unknown = self._narrator.gettext('There is no card called "{word}".')
                raise IllegalMove(unknown.format(word=printable(name[:40]))) from None
            elif name not in self._joiners:
                return []
            words = words[len(name.split()) :]
        return names

    def _refuse_numbers(self, words: list[str], offered: list[str], by_number: bool) -> None:
        """Where a number was typed for a menu that has none, or along with a verb."""
        _, cards = self._narrator.gettext, self._vocabulary(t.CARD)
        named = [name for name in self._verbs.meanings(_head(words, 0) or "?") if name in offered]
        rest, types = words[bool(named) :], [self._types(name) for name in named or offered]
        if not (rest and all(map(str.isdigit, rest))) or any(t.NUMBER in each for each in types):
            return
        if not by_number and all(len(each) < 2 for each in types):
            raise IllegalMove(_("No move has that number. Type a card's letter, or its name."))
        if named and types == [[t.CARD]] and not cards.meanings(rest[0]):
            raise IllegalMove(_("To choose from the menu, type just the number."))

    def actions_named(self, text: str) -> set[str]:
        """Those whose full name it starts with."""
        words = _words_in(text)
        return {
            name for cut in range(len(words)) for name in self._verbs.exactly(_head(words, cut))
        }

    def names_a_move(self, state: State, text: str) -> bool:
        """Whether it starts with the full name of an action that is legal now."""
        named = self.actions_named(text)
        return any(move.action in named for move in state.moves())

    def cards(self, text: str) -> list[int]:
        return self._vocabulary(t.CARD).meanings(folded(text)) if folded(text) else []

    def _numbered(self, legal: list[Move], number: int) -> Move:
        if not 1 <= number <= len(legal):
            message = self._narrator.gettext("The moves are numbered from 1 to {last}.")
            raise IllegalMove(message.format(last=len(legal)))
        return legal[number - 1]

    def _only(self, state: State, moves: list[Move]) -> Move:
        """Of two copies of a card either will do, unless they lie apart or are marked apart."""
        picked = {card for move in moves for card in entry_for(move, self._narrator).cards}
        narrator = MarkingNarrator(self._narrator, state.zones, marks_on(state, picked))
        texts = [each.text for each in without_copies(menu_of(moves, narrator), narrator.kinds)]
        if len(texts) > 1:
            listed = ", ".join(texts[:_LISTED] + ["…"] * (len(texts) > _LISTED))
            raise Ambiguous(
                self._narrator.gettext("Which one: {moves}?").format(moves=listed), moves
            )
        return moves[0]

    def _readings(self, words: list[str], offered: list[str]) -> Iterator[Reading]:
        for cut in range(len(words)):
            verb = _head(words, cut)
            for action in self._verbs.meanings(verb):
                for picks, is_exact in self._picks(words[cut + 1 :], self._types(action)):
                    yield Reading(action, picks, is_exact and bool(self._verbs.exactly(verb)), True)
        for action in offered if words else ():
            for picks, is_exact in self._picks(words, self._types(action)):
                yield Reading(action, picks, is_exact, False)

    def _picks(self, words: list[str], types: list[t.Type]) -> Iterator[tuple[list[Any], bool]]:
        if not words:
            yield [], True
        elif types and types[0].kind == "list":
            cards, names = self._vocabulary(t.CARD), self._names(words, len(words))
            if names:
                yield [list(map(cards.meanings, names))], all(map(cards.exactly, names))
            return
        for cut in range(len(words)) if types else ():
            meant, is_exact = self._values(_head(words, cut), types[0])
            for rest, are_exact in self._picks(words[cut + 1 :], types[1:]) if meant else ():
                yield [meant, *rest], is_exact and are_exact

    def _values(self, phrase: str, type: t.Type) -> tuple[list[Any], bool]:
        if type == t.NUMBER:
            return [exact(Fraction(phrase))] if _NUMBER.fullmatch(phrase) else [], True
        vocabulary = self._vocabulary(type)
        return vocabulary.meanings(phrase), bool(vocabulary.exactly(phrase))

    def _types(self, action: str) -> list[t.Type]:
        picks = self._code.program.actions[action].picks
        return [t.CARDS if pick.size else pick.variable.type for pick in picks]

    def _vocabulary(self, type: t.Type) -> Vocabulary:
        if type not in self._vocabularies:
            self._vocabularies[type] = self._gathered(type)
        return self._vocabularies[type]

    def _gathered(self, type: t.Type) -> Vocabulary:
        code = self._code
        if type.kind == "word":
            return self._labelled(code.program.words[type.name].words)
        if type == t.CATEGORY:
            return self._labelled(code.deck.categories)
        things = {t.CARD: range(code.deck_size), t.PLAYER: code.everyone, t.TEAM: set(code.team_of)}
        return Vocabulary(
            (spelling, thing)
            for thing in things.get(type, ())
            for spelling in (
                self._word(type, thing),
                *(narrator.value(type, thing) for narrator in self._narrators),
                *(code.deck.cards[thing].names.values() if type == t.CARD else ()),
            )
        )

    def _labelled(self, names: Iterable[str]) -> Vocabulary:
        return Vocabulary(
            (spelling, name)
            for name in names
            for spelling in (name, *(narrator.label(name) for narrator in self._narrators))
        )

    def _word(self, type: t.Type, value: Any) -> str:
        """As it stands in a move's text."""
        if type == t.CARD:
            return self._code.card_ids[int(value)]
        if type == t.NUMBER:
            return self._narrator.number(value)
        return str(value + 1 if type in (t.PLAYER, t.TEAM) else value)

    def _spelt_out(self, text: str, readings: list[Reading], offered: list[str]) -> str:
        """The move that was meant, in the engine's words, so that it can say what is wrong."""
        for action, picks, _, _ in readings:
            if (
                action in offered
                and t.CARDS not in self._types(action)
                and all(len(meant) == 1 or readings[0].is_exact for meant in picks)
            ):
                firsts = (meant[0] for meant in picks)
                return " ".join([action, *map(self._word, self._types(action), firsts)])
        verb, _, rest = text.partition(" ")
        actions = [name for name in self._verbs.meanings(folded(verb) or "?") if name in offered]
        if not actions:
            return text
        # Several words are one unknown name, unless the first is a name in itself.
        words = rest.split()
        is_one_name = self._types(actions[0]) == [t.CARD] and not (
            words and self._vocabulary(t.CARD).exactly(folded(words[0]))
        )
        return f"{actions[0]} {'-'.join(words) if is_one_name else rest}"


def _words_in(text: str) -> list[str]:
    return folded(text).split()[:_MOST_WORDS]


def _head(words: list[str], last: int) -> str:
    return " ".join(words[: last + 1])
