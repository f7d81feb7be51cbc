"""Runs cardrules in a real pseudo-terminal, and keeps the screen that a person would see."""

import os
import shlex
import sys

import pexpect
import pyte

# prompt_toolkit turns on bracketed paste as it starts to read, and shows the cursor once drawn.
READY = r"(?s)\x1b\[\?2004h.*?\x1b\[\?25h"
WIPE_SCROLLBACK = "\x1b[3J"


class Terminal:
    def __init__(self, arguments, columns=80, rows=24, ready=READY, **environment):
        self.screen = pyte.HistoryScreen(columns, rows, history=10_000)
        self._stream, self._ready = pyte.Stream(self.screen), ready
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "NO_COLOR")
        }
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "cardrules_cli", *shlex.split(arguments)],
            env=inherited | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | environment,
            dimensions=(rows, columns),
            encoding="utf-8",
            timeout=120,
        )
        self.process.delaybeforesend = None
        self.written, self.status = "", None
        self.wait()

    def wait(self):
        """Until the next prompt, or the end."""
        has_ended = self.process.expect([self._ready, pexpect.EOF])
        fresh = self.process.before + ("" if has_ended else self.process.after)
        self.written += fresh
        self._stream.feed(fresh)
        if has_ended:
            self.status = self.process.wait()
        return self.text

    def press(self, keys):
        self.process.send(keys)
        return self.wait()

    def type(self, line=""):
        return self.press(line + "\r")

    @property
    def lines(self):
        return [line.rstrip() for line in self.screen.display]

    @property
    def text(self):
        return "\n".join(self.lines).rstrip()

    @property
    def prompt(self):
        return self.lines[self.screen.cursor.y]

    @property
    def since_wipe(self):
        """All that could be on the screen or in its scrollback."""
        return self.written.rpartition(WIPE_SCROLLBACK)[2]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.close(force=True)
