"""`cardrules advise`"""

from __future__ import annotations

import json
from collections.abc import Iterator

import click

from cardrules import Match, restore
from cardrules.analysis.positions import example_match
from cardrules.api.match import rulebook_of, state_of
from cardrules.base.problems import printable
from cardrules.bots.advice import Advice, advise
from cardrules.bots.kinds import WORK
from cardrules.engine.state import State
from cardrules.table.hints import distinct
from cardrules.table.menu import entry_for
from cardrules.wording.narration import Narrator
from cardrules_cli.arguments import tell_guesses
from cardrules_cli.game_list import find_game
from cardrules_cli.table import setup
from cardrules_cli.table.plain import write


@click.command("advise")
@click.argument("file", required=False)
@click.option(
    "--example", metavar="WORDS", help="FILE is a game, and this is in an example's title."
)
@click.option("--after", type=click.IntRange(0), metavar="N", help="Go back to just after move N.")
@click.option("--level", type=click.Choice(list(WORK)), default="bot", help="Who thinks about it.")
@click.option("--seed", type=int, default=0, help="Another seed gives other samples.")
@setup.language_option
@click.option("--json", "as_json", is_flag=True, help="Print the moves as JSON.")
def command(
    file: str | None,
    example: str | None,
    after: int | None,
    level: str,
    seed: int,
    lang: str | None,
    as_json: bool,
) -> None:
    """Rank the moves in a saved game or an example.

    With no FILE, it is the latest saved game. The advice is for whoever is to move, and uses only
    what that player knows. A figure is the change in the `aim` that the move should bring.

    \b
    Example:
      cardrules advise friday.json --after 12
    """
    if example is None:
        session, _, notices = setup.open_game(file, prefer_unfinished=True)
        match, players, language = _rewound(session.match, after), session.players, session.language
    elif file is None:
        raise click.UsageError("name the game that has the example")
    else:
        try:
            match, players, language, notices = (
                example_match(find_game(file), example, after),
                [],
                None,
                [],
            )
        except ValueError as error:
            raise click.ClickException(printable(str(error))) from None
        tell_guesses(rulebook_of(match).program.deck.notes)
    if match.to_move is None:
        raise click.ClickException("this game is over; go back to a move with --after N")
    seat = match.seat(match.to_move)
    ranked = advise(seat, level, seed)
    for notice in notices:
        click.echo(printable(notice), err=True)
    if as_json:
        click.echo(json.dumps({"seat": seat.number, "moves": [each._asdict() for each in ranked]}))
    else:
        narrator = setup.narrator_for(state_of(match).code, players, lang, language)
        write(list(_lines(ranked, state_of(seat.sample()), narrator)))


def _rewound(match: Match, after: int | None) -> Match:
    if after is None:
        return match
    record = match.record()
    if after > len(record["moves"]):
        raise click.BadParameter(f"it has only {len(record['moves'])} moves", param_hint="--after")
    return restore(record | {"moves": record["moves"][:after]})


def _lines(ranked: list[Advice], sample: State, narrator: Narrator) -> Iterator[str]:
    _ = narrator.gettext
    yield _("To move: {player}. The best move is first.").format(
        player=narrator.player(sample.to_move or 0)
    )
    ranked = distinct(ranked, narrator)
    names = [entry_for(each.move, narrator).text for each in ranked]
    width = max(map(len, names))
    for name, each in zip(names, ranked, strict=True):
        figures = _("not tried") if each.estimate is None else f"{each.estimate:+8.2f}"
        if each.margin:
            figures += f" ± {each.margin:.2f}"
        if each.chance is not None:
            figures += "  " + _("{share} of the time").format(share=f"{each.chance:.0%}")
        yield f"  {name:{width}}  {figures}"
        for tip in sample.tips(each.move):
            yield f"      {narrator.text(*tip)}"
    yield _("A figure is what the move should add to this player's aim.")
    if any(each.margin for each in ranked):
        yield _("A move within its ± of the first may be just as good.")
