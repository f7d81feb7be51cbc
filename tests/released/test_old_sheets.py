"""A save of version 1 or 2 holds a sheet's text, so how those read a sheet can never change.

`old_sheets.json` has the digests that 0.2 gave without and with its guesses, or null for a refusal.
"""

import hashlib
import json
import re
from pathlib import Path

import pytest

from cardrules.decks import columns, numbers
from cardrules.decks.guessing import fixed
from cardrules.loading.files import Files
from released.old_sheets import digest, sheets


@pytest.mark.parametrize("version", [1, 2])
def test_a_sheet_in_an_old_save_is_read_as_it_was(version):
    digests = json.loads(Path(__file__).with_name("old_sheets.json").read_text())[str(version)]
    assert sum(map(bool, digests)) > 200
    for (name, text), expected in zip(sheets(len(digests)), digests, strict=True):
        if expected:
            files = Files.from_stored({"version": version, "files": [{"name": name, "text": text}]})
            assert digest(files.deck(files.sources[0], [])) == expected, text


def test_no_word_of_a_fixed_guess_has_changed():
    """To take another heading or cell, add it to a guess that is not in `fixed.py`."""
    patterns = [each for each in vars(fixed).values() if isinstance(each, re.Pattern)]
    patterns += [*fixed.NAMES, columns.NEARLY_A_NUMBER, numbers.COPIES, numbers.YEAR]
    words = sorted([*(each.pattern for each in patterns), *fixed.LOW, *fixed.HIGH])
    assert hashlib.sha256("\n".join(words).encode()).hexdigest()[:12] == "5c178a147b27"
