"""A test of every bundled game takes a fixed dozen in the quick run, and the rest in CI."""

import pytest

from cardrules.base import bundled

# Between them, these have every kind of zone, pick and secret.
DOZEN = (
    *("gin", "trumps", "brwydro", "hearts", "go-fish", "scopa"),
    *("golf", "klondike", "bridge", "holdem", "pig", "oklahoma-gin"),
)


def sweep(cases=None, quick=DOZEN):
    """For `parametrize`: the cases, or the bundled games' names. All but `quick` are slow."""
    return [
        pytest.param(case, marks=[pytest.mark.slow] * (case not in quick))
        for case in (bundled.games() if cases is None else cases)
    ]
