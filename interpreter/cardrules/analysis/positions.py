"""The position that an `example` comes to, as a match that can be asked about or played on."""

from __future__ import annotations

from cardrules.api.match import Match, PathLike
from cardrules.base.problems import RulesError
from cardrules.check.game import check
from cardrules.ir import program as p
from cardrules.knowledge.to_belief import as_seen
from cardrules.loading.files import Files


def example_match(game: PathLike, title: str, moves: int | None = None) -> Match:
    """The example with these words in its title, after so many of its moves.

    By default it stops at the last place where somebody is to move. Each seat knows what it can see
    once the table is set, and what it has seen since.
    """
    # Imported here, so that playing a game does not wait for it.
    from cardrules.analysis.examples import Examples

    files = Files()
    program, problems = check(files.given(game, "game"), files, examples=True)
    errors = [problem for problem in problems if problem.stops_play]
    if program is None or errors:
        raise RulesError(errors)
    example, examples = _titled(program.examples, title), Examples(program, files)
    rulebook, state = examples.start(example)
    found, made, is_rigged = None, 0, False
    for step in [*example.steps, None]:
        if step is None or isinstance(step, p.Make):
            if is_rigged:
                state, is_rigged = as_seen(state), False
            if state.to_move is not None and moves in (None, made):
                found = state.copy()
            made += step is not None
        if step is not None:
            examples.take(state, step)
            is_rigged |= isinstance(step, p.Given | p.Do)
    if found is None:
        when = "" if moves is None else f" after {moves} of its {made} moves"
        raise ValueError(f'in the example "{example.title}", nobody is to move{when}')
    return Match(rulebook, found)


def _titled(examples: list[p.Example], title: str) -> p.Example:
    exact = [example for example in examples if example.title == title]
    alike = exact[:1] or [each for each in examples if title.casefold() in each.title.casefold()]
    if len(alike) == 1:
        return alike[0]
    titles = "; ".join(f'"{example.title}"' for example in alike or examples)
    if alike:
        raise ValueError(f'several examples have "{title}" in their title: {titles}')
    raise ValueError(f'no example has "{title}" in its title. There are: {titles or "none"}')
