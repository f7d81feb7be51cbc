import gc
import os

import pytest

# Many tests start the program. Without cached bytecode, each start would compile all of its source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Bots learn a game for a moment, and not for seconds. A test of their strength asks for more.
os.environ["CARDRULES_TRAINING"] = "2"
# As in the program: reading rules makes many objects and frees few, so collecting often is wasted.
gc.set_threshold(100_000)


def pytest_addoption(parser):
    parser.addoption(
        "--complete",
        action="store_true",
        help="fail a test that is skipped for want of a package or a program, as CI does",
    )


def fail_if_skipped(report, node):
    """A skip is expected only where a test does not apply: its reason then starts with "it has"."""
    if report.skipped and node.config.getoption("complete") and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not reason.startswith("it has"):
            report.outcome, report.longrepr = "failed", f"skipped, under --complete: {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return fail_if_skipped((yield), collector)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return fail_if_skipped((yield), item)
