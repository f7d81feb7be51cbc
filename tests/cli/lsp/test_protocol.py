"""The server as an editor meets it: a real process, and a real client."""

import asyncio
import subprocess
import sys

import pytest

from cardrules.analysis.review import review
from cardrules.base import bundled

pytest_lsp = pytest.importorskip("pytest_lsp")
from lsprotocol import types as lsp  # noqa: E402

pytestmark = pytest.mark.asyncio(loop_scope="module")
SERVER = pytest_lsp.ClientServerConfig([sys.executable, "-m", "cardrules_cli", "lsp"])

BASE = """language 1
game "Base"
players 2
deck "cards.csv"
use "lib.cardrules"

option target = 3, "The *score* that wins."
card speed: number

zone stock: hidden, starts full
zone hand per player: seen by owner
# Points so far.
track sgôr per player = 0

action lay(card from my.hand):
    let worth = card.speed
    add worth to my.sgôr
    move card to table

play:
    do deal
    as seat(1):
        choose lay

phase deal:
    deal 1 from stock to each hand

ending done:
    winners players where sgôr at least target
"""
LIBRARY = 'language 1\nlibrary "Table"\nzone table: seen by all\n'
DECK = "name,speed,weight\nHare,9,2\nSnail,1,1\n"
VARIANT = """language 1
game "Variant" extends "base.cardrules"
replace option target = 5
after lay:
    move my.hand to table
"""


@pytest_lsp.fixture(config=SERVER, scope="module", loop_scope="module")
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


class Tab:
    """A file open in the editor."""

    def __init__(self, client, uri):
        self.client, self.uri, self.version = client, uri, 0
        self.id = lsp.TextDocumentIdentifier(uri)

    async def type(self, text):
        """Replaces the text, and gives the problems that are shown for it."""
        self.text, self.version = text, self.version + 1
        self.client.diagnostics.pop(self.uri, None)
        if self.version == 1:
            item = lsp.TextDocumentItem(self.uri, "cardrules", 1, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        else:
            document = lsp.VersionedTextDocumentIdentifier(self.version, self.uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(
                lsp.DidChangeTextDocumentParams(document, [change])
            )
        return await self.problems()

    async def problems(self):
        """The next that are sent, unasked."""
        async with asyncio.timeout(30):
            while self.uri not in self.client.diagnostics:
                await asyncio.sleep(0.005)
        return list(self.client.diagnostics.pop(self.uri))

    def place(self, marked):
        """Where the `|` is, in UTF-16."""
        before = self.text[: self.text.index(marked.replace("|", "")) + marked.index("|")]
        units = len(before.rpartition("\n")[2].encode("utf-16-le")) // 2
        return lsp.Position(before.count("\n"), units)

    def edited(self, edit):
        def offset(position):
            lines = self.text.split("\n")
            start = lines[position.line].encode("utf-16-le")[: 2 * position.character]
            return len("\n".join([*lines[: position.line], start.decode("utf-16-le")]))

        start, end = offset(edit.range.start), offset(edit.range.end)
        return self.text[:start] + edit.new_text + self.text[end:]

    async def complete(self, marked):
        params = lsp.CompletionParams(self.id, self.place(marked))
        return {it.label: it for it in await self.client.text_document_completion_async(params)}

    async def hover(self, marked):
        params = lsp.HoverParams(self.id, self.place(marked))
        found = await self.client.text_document_hover_async(params)
        return found and found.contents.value

    async def definition(self, marked):
        params = lsp.DefinitionParams(self.id, self.place(marked))
        found = await self.client.text_document_definition_async(params)
        return found and (found.uri.rpartition("/")[2], found.range.start.line + 1)

    async def format(self):
        params = lsp.DocumentFormattingParams(self.id, lsp.FormattingOptions(2, False))
        return list(await self.client.text_document_formatting_async(params))

    def close(self):
        if self.version:
            self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.id))
            self.version = 0


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "gêmau da"
    folder.mkdir()
    for name, text in {"base.cardrules": BASE, "lib.cardrules": LIBRARY, "cards.csv": DECK}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def base(client, folder):
    return Tab(client, (folder / "base.cardrules").as_uri())


@pytest.fixture
def variant(client, folder):
    return Tab(client, (folder / "variant.cardrules").as_uri())


async def test_problems_come_and_go_as_you_type_and_are_those_of_check(base, folder):
    assert await base.type(BASE) == []
    wrong = BASE.replace("to table", "to tabel").replace("as seat(1)", "as 1")
    shown = await base.type(wrong)
    (folder / "base.cardrules").write_text(wrong, encoding="utf-8")
    checked = review(folder / "base.cardrules").problems
    assert [(each.code, each.range.start.line + 1) for each in shown] == [
        (problem.code, problem.line) for problem in checked
    ]
    assert {"unknown-name", "wrong-type"} <= {each.code for each in shown}
    assert await base.type(BASE) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_a_quick_fix_lands_right_after_wide_letters_and_odd_line_breaks(base, line_end):
    right = BASE.replace(
        "    move card", '    # \x0c\u2028\n    say "ŵ 🂡😀 {target}"\n    move card'
    )
    right = right.replace("\n", line_end)
    [shown] = await base.type(right.replace("{target}", "{tagret}"))
    assert shown.range == lsp.Range(base.place("|tagret"), base.place("tagret|"))
    params = lsp.CodeActionParams(base.id, shown.range, lsp.CodeActionContext([shown]))
    [fix] = await base.client.text_document_code_action_async(params)
    assert base.edited(*fix.edit.changes[base.uri]) == right
    await base.type(right)
    assert await base.definition("😀 {|target}") == ("base.cardrules", 7)


async def test_a_variant_follows_unsaved_edits_of_its_library(variant, client, folder):
    assert await variant.type(VARIANT) == []
    library = Tab(client, (folder / "lib.cardrules").as_uri())
    await library.type(LIBRARY + "define broken = 1 + yes\n")
    shown = next(each for each in await variant.problems() if each.code == "wrong-type")
    assert shown.range.start == variant.place('|"base.cardrules"')
    assert shown.message.startswith("lib.cardrules:4: ")
    assert shown.related_information[0].location.uri == library.uri
    library.close()
    assert await variant.problems() == []


async def test_a_problem_in_a_deck_shows_at_the_deck_line(base, folder):
    await base.type(BASE)
    deck = folder / "cards.csv"
    deck.write_text(DECK.replace("9", "fast"))
    change = lsp.FileEvent(deck.as_uri(), lsp.FileChangeType.Changed)
    base.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([change]))
    [shown] = await base.problems()
    assert shown.range.start == base.place('|"cards.csv"')
    assert shown.message.startswith("cards.csv:2: ")


async def test_a_problem_that_a_variant_causes_shows_at_its_cause(variant):
    [shown] = await variant.type(VARIANT + "remove sgôr\n" + "replace ending done:\n  winners []\n")
    assert shown.range.start.line == variant.place("|remove").line


@pytest.mark.parametrize(
    ("typed", "offered", "not_offered"),
    [
        ("move card to my.|", "hand sgôr team", "stock speed lay move"),
        ("move card to my.sg|", "sgôr", "stock"),
        ("add card.|", "speed weight", "hand sgôr"),
        ("add top(my.hand).|", "speed", "hand"),
        ("add seat(1).|", "hand", "speed"),
        ("move card to |", "table stock my worth card", "lay deal move outcome"),
        ("move card |", "to where", "table move"),
        ("if count(|", "stock players count", "lay"),
        ("|", "move let shuffle", "zone stock"),
        ("do |", "deal", "lay stock"),
        ("choose |", "lay", "deal stock"),
        ('say "ŵ {my.|', "hand", "stock"),
        ('say "{|', "target worth", "move"),
        ('say "the |', "", "stock move"),
        ("# my.|", "", "hand"),
        ("stop\nbefore lay:\n    add card.|", "speed", "hand"),
        ("stop\nzo|", "zone action", "move stock"),
        ("stop\nzone pile: |", "hidden seen", "stock move"),
        ("stop\ncard |", "weight", "speed stock"),
        ("stop\nuse |", "duels", "stock"),
        ('stop\nexample "a":\n    moves "l|', "lay", "stock"),
        ("for each_one in stock:\n        stop\n    show |", "worth", "each_one"),
    ],
)
async def test_completion_in_a_half_typed_line(base, typed, offered, not_offered):
    await base.type(BASE)
    await base.type(BASE.replace("move card to table", typed.replace("|", "")))
    labels = set(await base.complete(f"my.sgôr\n    {typed}"))
    assert set(offered.split()) <= labels
    assert not set(not_offered.split()) & labels


async def test_completing_a_column_of_the_deck_declares_it(base):
    await base.type(BASE.replace("card.speed", "card.weight"))
    [edit] = (await base.complete("card.|weight"))["weight"].additional_text_edits
    problems = await base.type(base.edited(edit))
    assert [each for each in problems if each.severity == lsp.DiagnosticSeverity.Error] == []


async def test_it_keeps_working_when_even_the_first_lines_are_broken(variant):
    await variant.type(VARIANT)
    assert await variant.type(VARIANT.replace(' "base.cardrules"', ""))
    assert "hand" in await variant.complete("my.|hand")
    assert await variant.definition("to ta|ble") == ("lib.cardrules", 3)


async def test_hover(base):
    await base.type(BASE)
    option = await base.hover("least tar|get")
    assert "option: a number" in option and r"The \*score\* that wins." in option
    track = await base.hover("my.sgô|r")
    assert "track per player: a number" in track and "Points so far." in track
    assert "variable: a card" in await base.hover("move |card")
    assert "zone per player: a list of cards" in await base.hover("zone ha|nd")
    assert "The player in that seat" in await base.hover("se|at(1)")
    assert await base.hover("de|al 1") is await base.hover("pla|yers 2") is None
    await base.type(BASE.replace("to table", "to"))
    assert "variable: a number" in await base.hover("add wor|th")


async def test_definitions_are_found_across_files(variant):
    await variant.type(VARIANT)
    assert await variant.definition("my.|hand") == ("base.cardrules", 11)
    assert await variant.definition("to table|") == ("lib.cardrules", 3)
    assert await variant.definition("after l|ay") == ("base.cardrules", 15)
    assert await variant.definition("option t|arget") == ("base.cardrules", 7)
    assert await variant.definition('"ba|se.') == ("base.cardrules", 1)
    assert await variant.definition("mo|ve") is None


async def test_a_file_that_was_never_saved_can_build_on_a_bundled_game(client):
    tab = Tab(client, "untitled:Untitled-1")
    assert await tab.type('language 1\ngame "A" extends gin\nreplace aim count(stock)\n') == []
    lines = bundled.games()["gin"].read_text(encoding="utf-8").split("\n")
    name, line = await tab.definition("st|ock")
    assert name == "gin.cardrules" and lines[line - 1].startswith("zone stock")


async def test_the_outline_skips_only_what_is_broken(base):
    await base.type(BASE.replace("do deal", "do ("))
    symbols = await base.client.text_document_document_symbol_async(
        lsp.DocumentSymbolParams(base.id)
    )
    names = "Base players deck target speed stock hand sgôr lay deal done"
    assert [symbol.name for symbol in symbols] == names.split()
    assert (symbols[8].detail, symbols[8].range.end.line) == ("action", 17)


async def test_formatting(base):
    await base.type(BASE.replace("    ", "\t").replace(" = ", "=") + "#🂡  ")
    assert base.edited(*await base.format()) == BASE + "#🂡\n"
    for untouched in (BASE, BASE.replace("players 2", "players   (")):
        await base.type(untouched)
        assert await base.format() == []


async def test_a_request_right_behind_a_burst_of_edits_sees_the_last(base):
    await base.type(BASE)
    for version in range(2, 20):
        base.text = BASE.replace("= 3", f"=  {version}")
        change = lsp.TextDocumentContentChangeWholeDocument(base.text)
        document = lsp.VersionedTextDocumentIdentifier(version, base.uri)
        base.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
    assert base.edited(*await base.format()) == BASE.replace("= 3", "= 19")


async def test_without_the_extra_it_says_what_to_install():
    script = "import sys; sys.modules['pygls'] = None; import cardrules_cli.main as m; m.main()"
    result = subprocess.run([sys.executable, "-c", script, "lsp"], capture_output=True, text=True)
    assert result.returncode == 1 and "cardrules[lsp]" in result.stderr
