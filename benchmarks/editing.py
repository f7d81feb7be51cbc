"""How long the language server takes to answer an edit, from the keystroke to its problems.

A real `cardrules lsp` is sent a new line, a letter at a time, in the middle of a game. Then it is
sent as many edits that leave the game correct, which cost most, since every check then runs.
CPU time is the server's own, and needs Linux.

    python benchmarks/editing.py [GAME]    # by default, the longest bundled game
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from cardrules.base import bundled

LINE = '    say "{count(players)} are playing, with {count(deck)} cards."'


class Editor:
    def __init__(self, path):
        command = [sys.executable, "-m", "cardrules_cli", "lsp"]
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.document = {"uri": path.as_uri(), "version": 0}
        self.ask("initialize", {"capabilities": {}}, id=1)
        opened = self.document | {"languageId": "cardrules", "text": path.read_text("utf-8")}
        self.ask("textDocument/didOpen", {"textDocument": opened})

    def ask(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()
        headers = list(iter(self.server.stdout.readline, b"\r\n"))
        return json.loads(self.server.stdout.read(int(headers[0].split()[1])))

    def cpu(self):
        threads = Path(f"/proc/{self.server.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def edit(self, text):
        """Milliseconds of CPU and of waiting, and whether an error was shown."""
        self.document["version"] += 1
        change = {"textDocument": self.document, "contentChanges": [{"text": text}]}
        cpu, clock = self.cpu(), time.perf_counter()
        shown = self.ask("textDocument/didChange", change)["params"]["diagnostics"]
        waited = time.perf_counter() - clock
        return 1000 * (self.cpu() - cpu), 1000 * waited, any(it["severity"] == 1 for it in shown)


def main():
    games = bundled.games()
    name = sys.argv[1] if sys.argv[1:] else max(games, key=lambda name: games[name].stat().st_size)
    text = games[name].read_text("utf-8")
    above, play, below = text.partition("\nplay:\n")
    typings = {
        "half-typed": [LINE[:end] for end in range(5, len(LINE))],
        "correct": [f'{LINE} "{number}"' for number in range(5, len(LINE))],
    }
    print(f"{name}, {len(text.splitlines())} lines")
    editor = Editor(games[name])
    for kind, lines in typings.items():
        cpu, waited, errors = zip(
            *(editor.edit(f"{above}{play}{line}\n{below}") for line in lines), strict=True
        )
        assert set(errors) == {kind == "half-typed"}
        print(
            f"{len(lines)} {kind} edits: CPU median {statistics.median(cpu):.0f} ms, "
            f"most {max(cpu):.0f} ms; waiting median {statistics.median(waited):.0f} ms"
        )
    editor.server.stdin.close()
    editor.server.wait()


if __name__ == "__main__":
    main()
