"""Every later version must still pass what each release stored here."""

import json
from pathlib import Path

import pytest

import cardrules
from released import freezing

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.txt"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def test_there_is_a_release():
    assert RELEASES


@each_release
def test_no_name_flag_or_field_has_gone(release):
    promised = (release / "surface.txt").read_text(encoding="utf-8").splitlines()
    assert sorted(set(promised) - set(freezing.surface())) == []


@each_release
def test_its_rule_files_and_decks_play_as_they_did(release):
    expected = json.loads((release / "results.json").read_text(encoding="utf-8"))
    assert freezing.results(release / "rules") == expected


@each_release
def test_its_records_open(release):
    records = [json.loads(path.read_bytes()) for path in (release / "records").iterdir()]
    assert len(records) == len(freezing.RECORDED)
    for record in records:
        assert freezing.standing(cardrules.restore(record)) == record["standing"]
