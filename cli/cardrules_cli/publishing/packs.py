"""The site's large files. Each is gzipped already, since not every web host compresses."""

from __future__ import annotations

import gzip
import json
from collections.abc import Mapping
from hashlib import sha256
from importlib import import_module, metadata
from pathlib import Path

from cardrules_cli.publishing.runtime import VERSION

# What the library needs in order to play, as modules with their distributions. Each runs as pure
# Python. chardet is large and is only for a sheet in an old encoding, so it is fetched when needed.
NEEDED = {"lark": "lark", "polib": "polib", "yaml": "PyYAML"}
SELDOM_NEEDED = {"chardet": "chardet"}
_NOT_FOR_BROWSERS = (".pyc", ".so", ".pyd", ".pyi", ".pyx", ".c", ".rs")


def compressed(name: str, data: bytes) -> tuple[str, bytes]:
    """Its path in the site, and its bytes. The path changes with the content, for caches."""
    return f"python/{name}-{sha256(data).hexdigest()[:12]}.bin", gzip.compress(data, 6, mtime=0)


def joined(files: Mapping[str, bytes]) -> bytes:
    """A line of JSON with each file's path and size, and then the files. packs.js splits it."""
    sizes = json.dumps({path: len(data) for path, data in files.items()})
    return b"".join([sizes.encode(), b"\n", *files.values()])


def modules(*names: str) -> dict[str, bytes]:
    """The files of these installed modules and packages, by their paths in the browser."""
    files = {}
    for name in names:
        module = import_module(name)
        if not hasattr(module, "__path__"):
            files[f"/program/{name}.py"] = Path(str(module.__file__)).read_bytes()
            continue
        root = Path(module.__path__[0])
        for path in sorted(root.rglob("*")):
            if path.is_file() and not path.name.endswith(_NOT_FOR_BROWSERS):
                files[f"/program/{name}/{path.relative_to(root).as_posix()}"] = path.read_bytes()
    return files


def licences(*distributions: str) -> bytes:
    """The notices that must go with the code that the site carries."""
    texts = [
        f"Pyodide {VERSION} is under the Mozilla Public License 2.0. Its source is at\n"
        "https://github.com/pyodide/pyodide. It holds Python, which is under the licence at\n"
        "https://docs.python.org/3/license.html.\n"
    ]
    for name in distributions:
        notices = (
            file.read_text(encoding="utf-8")
            for file in metadata.files(name) or ()
            if file.name.upper().startswith(("LICEN", "COPYING"))
        )
        texts.append("\n".join([f"{name} {metadata.version(name)}\n", *notices]))
    return f"\n{'-' * 80}\n".join(texts).encode()
