"""Ctrl-C, pipes and Windows' console. Windows itself is stood in for."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from cardrules_cli import console

# Raises a real SIGINT as the program first imports this module.
INTERRUPTING = """
import runpy, signal, sys
# Tests that are run in the background start with it ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
class Finaliser:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
class Finder:
    def find_spec(self, name, *rest):
        if name == {module!r}:
            {how}
sys.meta_path.insert(0, Finder())
sys.argv[1:] = ["play", "gin"]
runpy.run_module("cardrules_cli", run_name="__main__")
"""


@pytest.mark.parametrize(
    ("module", "how"),
    [
        ("click", "signal.raise_signal(signal.SIGINT)"),
        ("cardrules.api.match", "signal.raise_signal(signal.SIGINT)"),
        ("cardrules.api.match", "Finaliser()"),
    ],
)
def test_ctrl_c_while_starting_is_130_with_no_traceback(module, how):
    command = [sys.executable, "-c", INTERRUPTING.format(module=module, how=how)]
    ran = subprocess.run(command, input="", capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.strip()) == (130, "")


def test_a_pipe_is_utf_8_whatever_the_code_page():
    command = [sys.executable, "-m", "cardrules_cli", "play", "gin", "--seed", "1"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    typed = "take\ndiscard 10♥\n".encode()
    output = subprocess.run(command, input=typed, capture_output=True, env=environment).stdout
    assert "Player 1: discard 10♥" in output.decode()


@pytest.mark.parametrize("is_granted", [True, False])
def test_a_windows_console_is_asked_for_escape_codes_and_else_gets_none(monkeypatch, is_granted):
    calls = []

    def get_mode(handle, mode):
        mode.contents.value = 3
        return 1

    kernel = SimpleNamespace(
        GetStdHandle=abs,
        GetConsoleMode=get_mode,
        SetConsoleMode=lambda handle, mode: calls.append((handle.value, mode)) or is_granted,
        FlushConsoleInputBuffer=lambda handle: calls.append(handle.value),
    )
    monkeypatch.setenv("TERM", "")
    monkeypatch.setattr(console, "_is_windows", lambda: True)
    monkeypatch.setattr(console, "_kernel", lambda: kernel)
    for stream in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, stream, SimpleNamespace(isatty=lambda: True))
    console.prepare_streams()
    console.drop_early_keys()
    assert calls == [(11, 7), 10] and console.takes_escape_codes() == is_granted
