"""Makes a site's files: the page as it is served, Python for the browser, and the games."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Mapping
from hashlib import sha256
from html import escape
from pathlib import Path

from cardrules.base import languages
from cardrules.gallery.gallery import Gallery
from cardrules.gallery.published import PublishedGallery
from cardrules.gallery.tiles import Tiles
from cardrules_cli.publishing import packs
from cardrules_cli.web.page_files import POLICY, page_files

_HEAD = f"""<meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="{POLICY}" />
    <meta name="referrer" content="no-referrer" />
    <link rel="manifest" href="manifest.json" />
    <link rel="apple-touch-icon" href="static/icon.png" />"""
# A browser runs no scripts from a folder on its own disk.
_NOT_STARTED = """<div id="page">
      <p class="not-started">
        This page works only from a web host. Put its whole folder on one.
        <span lang="cy">
          Dim ond o weinydd gwe y mae'r dudalen hon yn gweithio. Rhowch ei ffolder gyfan ar un.
        </span>
      </p>"""


def site_files(
    title: str, games: Mapping[str, bytes], runtime: Mapping[str, bytes]
) -> dict[str, bytes]:
    """By path. With no `games`, it has the bundled ones and the workshop."""
    files = page_files() | _gallery_files(games) | _python_files(games, runtime)
    page = files["index.html"].decode().replace("<html ", "<html data-published ")
    page = page.replace('<meta charset="utf-8" />', _HEAD).replace('<div id="page">', _NOT_STARTED)
    files["index.html"] = page.replace("<title>cardrules", f"<title>{escape(title)}").encode()
    files["manifest.json"] = _manifest(title)
    files["licences.txt"] = packs.licences(
        "cardrules", *packs.NEEDED.values(), *packs.SELDOM_NEEDED.values()
    )
    # A service worker sees only what is at or under its own folder. It is renewed when it changes.
    version = sha256(b"".join(files.values())).hexdigest()[:12]
    script = files.pop("static/offline.js")
    settings = f"self.site = {json.dumps({'version': version, 'files': list(files)})};\n"
    files["offline.js"] = settings.encode() + script
    # Without this, GitHub Pages would run the site through Jekyll.
    return files | {".nojekyll": b""}


def _gallery_files(games: Mapping[str, bytes]) -> dict[str, bytes]:
    """What the first page shows before Python is up."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "pictures").mkdir()
        for name, data in games.items():
            (folder / name).write_bytes(data)
        gallery = PublishedGallery(folder) if games else Gallery(folder, str)
        tiles = Tiles(gallery)
        files = {f"covers/{key}.svg": tiles.cover(key).encode() for key in gallery.games()}
        for language in languages.available():
            home = {"mayStart": True, "isHost": not games, "games": tiles.all(language)}
            files[f"gallery-{language}.json"] = json.dumps(home).encode()
    return files


def _python_files(games: Mapping[str, bytes], runtime: Mapping[str, bytes]) -> dict[str, bytes]:
    pyodide = dict(runtime)
    contents = {
        "interpreter": pyodide.pop("pyodide.asm.wasm"),
        "pyodide": packs.joined(pyodide),
        "library": packs.joined(packs.modules("cardrules", "cardrules_games", *packs.NEEDED)),
        "games": packs.joined({f"/games/{name}": data for name, data in games.items()}),
    }
    if not games:
        contents["extras"] = packs.joined(packs.modules(*packs.SELDOM_NEEDED))
    packed = {name: packs.compressed(name, data) for name, data in contents.items()}
    index = {name: {"path": path, "size": len(data)} for name, (path, data) in packed.items()}
    return dict(packed.values()) | {"packs.json": json.dumps(index).encode()}


def _manifest(title: str) -> bytes:
    """It lets the site go on a home screen."""
    icon = {"src": "static/icon.png", "sizes": "512x512", "type": "image/png"}
    colours = dict.fromkeys(("theme_color", "background_color"), "#0d2b22")
    manifest = {"name": title, "start_url": "./", "display": "standalone", "icons": [icon]}
    return json.dumps(manifest | colours).encode()
