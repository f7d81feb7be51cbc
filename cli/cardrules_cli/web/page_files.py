"""The page's own files, which are the same whether they are served or published."""

from __future__ import annotations

import json
from pathlib import Path

from cardrules.base import languages

STATIC = Path(__file__).parent / "static"
# Only the site's own files. The server adds to `connect-src`, which so comes last.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "frame-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; connect-src 'self'"
)
# Named here because Windows can have `.js` registered as plain text, which no browser will run.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}


def page_files() -> dict[str, bytes]:
    """By their paths from the page's address."""
    paths = (path for path in sorted(STATIC.iterdir()) if path.suffix in _TYPES)
    files = {f"static/{path.name}": path.read_bytes() for path in paths}
    files["index.html"] = files.pop("static/index.html")
    files["words.json"] = _words(b"".join(files.values()).decode(errors="replace"))
    return files


def media_type(path: str) -> str:
    return _TYPES[Path(path).suffix]


def _words(scripts: str) -> bytes:
    """For each language, those of its messages that the scripts mention."""
    words = {
        language: {
            message: forms[0]
            for message, forms in getattr(languages.catalogue(language), "forms", {}).items()
            if json.dumps(message, ensure_ascii=False) in scripts
        }
        for language in languages.available()
    }
    return json.dumps(words, ensure_ascii=False).encode()
