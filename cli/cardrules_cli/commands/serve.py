"""`cardrules serve`"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from cardrules.base import bundled
from cardrules.base.problems import printable
from cardrules.loading.files import Files
from cardrules_cli.console import is_terminal
from cardrules_cli.game_list import find_game

if TYPE_CHECKING:
    from cardrules.table.hosting.lobby import Lobby

_EVERY_ADDRESS = ("0.0.0.0", "::")


def _url(ctx: click.Context, param: click.Parameter, given: str | None) -> str | None:
    if given is None:
        return None
    try:
        parts = urlsplit(given.lower())
        name, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    if parts.scheme not in ("http", "https") or not name or parts.path.strip("/"):
        raise click.BadParameter("give an address with no path, such as https://cards.example.org")
    return _origin(parts.scheme, name, port)


def _origin(scheme: str, name: str, port: int | None) -> str:
    """As a browser writes it, which is with no port if that is the scheme's own."""
    is_usual = port in (None, {"http": 80, "https": 443}[scheme])
    return f"{scheme}://{f'[{name}]' if ':' in name else name}{'' if is_usual else f':{port}'}"


@click.command("serve")
@click.argument("served", metavar="[GAME|FOLDER]", required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="By default 8642, or the next that is free.",
)
@click.option("--no-browser", is_flag=True, help="Print the link, and do not open it.")
@click.option("--share", is_flag=True, help="Let other devices on the network join.")
@click.option("--host", metavar="ADDRESS", help="Listen on this address alone.")
@click.option("--url", callback=_url, help="The address that players use, if a proxy is in front.")
@click.option("--open", "is_open", is_flag=True, help="Let anybody who can join start tables too.")
def command(
    served: str | None,
    port: int | None,
    no_browser: bool,
    share: bool,
    host: str | None,
    url: str | None,
    is_open: bool,
) -> None:
    """Play in the browser, with a phone for each player.

    It offers the bundled games, and the rule files and decks in FOLDER, which by default is this
    one. With GAME, it opens at that game. Games made in the workshop go in FOLDER, or if none is
    given, in your own data folder.

    \b
    Example:
      cardrules serve --share
    """
    import threading
    import webbrowser

    from cardrules.gallery.gallery import Gallery
    from cardrules.table.save_files import saves_folder
    from cardrules_cli.web import access, server
    from cardrules_cli.web.app import make_app
    from cardrules_cli.web.room import Services
    from cardrules_cli.web.workers import Workers

    is_folder = served is not None and os.path.isdir(served)
    game = None if served is None or is_folder else _path_of(served)
    is_bundled = game in bundled.games().values()
    host = host or ("0.0.0.0" if share else "127.0.0.1")
    try:
        listener = server.listen(host, port)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        message = f"cannot listen on {host}, port {port or server.USUAL_PORT}: {reason}"
        raise click.ClickException(printable(f"{message}; try another --port or --host")) from None
    port = listener.getsockname()[1]
    is_everywhere = host in _EVERY_ADDRESS
    here = url or _origin("http", "127.0.0.1" if is_everywhere else host, port)
    folder, is_shared = (
        server.tables_folder(port),
        bool(share or url or not access.is_loopback(host)),
    )
    token = access.host_token(folder)
    site = access.Site(here, folder, token, is_shared, is_open, is_everywhere and not url)
    workshop = None if is_folder else saves_folder().with_name("games")
    gallery = Gallery(Path("." if is_bundled else game or served or "."), site.signature, workshop)
    app = make_app(Services(site, gallery, Workers()))

    page = "" if game is None else f"game/{game.stem if is_bundled else gallery.key_of(game)}"
    link = f"{here}/{page}#host={token}"
    click.echo(f"Open this link to play. It makes you the host, so keep it to yourself:\n  {link}")
    click.echo(printable(f"Games that you make are kept in {gallery.workshop.absolute()}"))
    if not is_shared:
        click.echo("Only this computer can join. For phones, add --share.")
    elif joins := site.addresses():
        click.echo(f"Others join at {joins[0]}")
        if joins[1:]:
            click.echo(f"If a phone cannot connect, try {' or '.join(joins[1:])}")
    else:
        click.echo("This computer is on no network, so nobody else can join yet.")
    click.echo("Games are saved as they are played. Ctrl-C stops the server.")
    if not no_browser:
        threading.Thread(target=app.state.requests.tiles.prepare, daemon=True).start()
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    try:
        server.run(app, listener)
    finally:
        _save_at_last(app.state.rooms.lobby)


def _save_at_last(lobby: Lobby) -> None:
    """Says that every move is saved only if it is. A person at the keyboard can try again."""
    while unsaved := lobby.save_all():
        for table in unsaved:
            who, cause = ", ".join(table.record.names), table.trouble and table.trouble.strerror
            message = (
                f"error: the latest moves of {table.record.title} ({who}) are not saved: {cause}"
            )
            click.echo(printable(message), err=True)
        if not (is_terminal(sys.stdin) and click.confirm("Try again?", default=True, err=True)):
            raise click.exceptions.Exit(1)
    click.echo("Every move is saved.")


def _path_of(game: str) -> Path:
    """A file with mistakes in it is served too: the page shows them."""
    game, files = find_game(game), Files()
    if os.path.isfile(game) and game.lower().endswith(bundled.RULE_SUFFIXES):
        return Path(game)
    path = files.paths[files.given(game, "game")]
    return next((each for each in bundled.games().values() if each.samefile(path)), path)
