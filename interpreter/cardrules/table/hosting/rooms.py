"""Who is at a table, and what is being asked of them: see `Room` in static/wire.d.ts."""

from __future__ import annotations

from cardrules.table.hosting.requests import Device, Json
from cardrules.table.hosting.table import Question, Table
from cardrules.table.hosting.texts import problem_json
from cardrules.table.players import HUMAN
from cardrules.wording.narration import Narrator


def room_json(table: Table, device: Device) -> Json:
    record, narrator = table.record, table.session.narrator(device.language)

    def seat_json(seat: int, holder: str) -> Json:
        kind = "you" if holder == device.digest else "other" if holder else "nobody"
        kind = kind if table.session.players[seat].kind == HUMAN else "bot"
        return {"name": narrator.player(seat), "holder": kind, "present": holder in table.present}

    # A fault's words can name a hidden card, so only the owner of the files reads them.
    fault = [problem_json(problem, True) for problem in table.fault if device.is_owner]
    source = {"game": record.game, "deck": record.deck, "version": record.version}
    return {
        "is": "room",
        "title": narrator.title(),
        "seats": [seat_json(seat, holder) for seat, holder in enumerate(record.holders)],
        "started": record.is_started,
        "host": table.is_host(device),
        "code": record.code,
        "trial": table.is_trial,
        "asking": table.question and _question_json(table.question, table, device, narrator),
        "lost": table.lost_seat(device),
        "unsaved": table.is_unsaved,
        "fault": fault if table.fault else None,
        "source": source if device.is_owner and record.version else None,
    }


def _question_json(question: Question, table: Table, device: Device, narrator: Narrator) -> Json:
    _, undo = narrator.gettext, question.undo
    words = [
        _("{player} asks to take back their last move.")
        if undo
        else _("{player} asks for a rematch.")
    ]
    if undo and undo.crosses_a_move:
        words.append(_("The moves made since would go back too."))
    if undo and undo.shows_a_card:
        words.append(_("Somebody would be left knowing a hidden card."))
    holders = enumerate(table.record.holders)
    return {
        "what": "undo" if undo else "rematch",
        "text": " ".join(words).format(player=narrator.player(question.seat)),
        "waiting": [n for n, each in holders if each in question.unanswered and n != question.seat],
        "you": device.digest in question.unanswered,
    }
