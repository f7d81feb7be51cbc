"""Before play, asks for the options that the rules want the players to agree on."""

from __future__ import annotations

from collections.abc import Collection

from cardrules import RulesError
from cardrules.api.rulebook import Rulebook
from cardrules.check.options import read_option
from cardrules.ir import types as t
from cardrules.ir.program import Setting
from cardrules.table.explanation import option_in_words
from cardrules.table.typed_moves import folded
from cardrules.wording.narration import Narrator
from cardrules_cli.table.requests import help_page, request_in
from cardrules_cli.table.rules_text import rules_text
from cardrules_cli.table.screen import Display, Screen


def agreed(rulebook: Rulebook, settled: Collection[str], screen: Screen) -> Rulebook:
    """Raises `EOFError` if they leave instead."""
    for name, option in rulebook.program.options.items():
        if option.asked and name not in settled:
            rulebook = _agreed_on(option, rulebook, screen)
    return rulebook


def _agreed_on(option: Setting, rulebook: Rulebook, screen: Screen) -> Rulebook:
    narrator, name = screen.narrator, option.name
    _, words = narrator.gettext, _words(option, narrator)
    choices = _choices(option, list(words), narrator)
    advice = _("Type {choices}, or press Enter to leave it as it is.").format(choices=choices)
    screen.show(Display([*filter(None, [narrator.about(name)]), advice]))
    prompt = f"{narrator.label(name)} [{option_in_words(rulebook.options[name], narrator)}]: "
    spellings = {folded(label): word for label, word in words.items()}
    while text := screen.ask(prompt, list(words)):
        try:
            options = rulebook.options | {
                name: read_option(option, spellings.get(folded(text), text))
            }
            chosen = Rulebook(rulebook.program, rulebook.files, options, rulebook.deck_file)
            chosen.code(narrator.code.players)
            return chosen
        except RulesError as error:
            screen.remark(error.problems[0].message)
        except ValueError:
            refusal = _("That is not one of the choices: {choices}.").format(choices=choices)
            _answer(text, refusal, rulebook, screen)
    return rulebook


def _answer(text: str, refusal: str, rulebook: Rulebook, screen: Screen) -> None:
    request = request_in(text)
    match request and request.name:
        case None:
            screen.remark(refusal)
        case "quit":
            raise EOFError
        case "help":
            screen.read_out(help_page(screen.narrator))
        case "rules":
            screen.read_out(rules_text(rulebook, screen.narrator))
        case _:
            screen.remark(screen.narrator.gettext("The game has not started yet."))


def _words(option: Setting, narrator: Narrator) -> dict[str, str]:
    """The words that the option can be, by their labels."""
    _ = narrator.gettext
    if option.words:
        return {narrator.label(word): word for word in option.words}
    if option.type == t.TRUTH:
        return {_("yes"): "yes", _("no"): "no"}
    return {_("off"): "off"} if option.default == "off" else {}


def _choices(option: Setting, words: list[str], narrator: Narrator) -> str:
    _ = narrator.gettext
    if option.type != t.NUMBER:
        return " / ".join(words)
    if option.low is not None and option.high is not None:
        number = _("a number from {low} to {high}").format(low=option.low, high=option.high)
    elif option.low is not None:
        number = _("a number from {low} up").format(low=option.low)
    else:
        number = _("a number")
    return " / ".join([number, *words])
