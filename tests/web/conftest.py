import pytest

from cardrules.table.hosting import table
from served import HOST, Device, running


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One server for a whole file of tests. Every deal has the seed 3."""
    folder = tmp_path_factory.mktemp("served")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder / ".data"))
        patch.setattr(table, "new_seed", lambda: 3)
        with running(folder) as (url, rooms):
            yield folder, url, rooms


@pytest.fixture
def folder(site):
    return site[0]


@pytest.fixture
def url(site):
    return site[1]


@pytest.fixture
def rooms(site):
    return site[2]


@pytest.fixture
def host(url):
    device = Device(url, HOST)
    yield device
    device.leave()


@pytest.fixture(scope="module")
def browser():
    # Imported here, since the tests that need no browser run without Playwright.
    from browser import chromium

    with chromium() as browser:
        yield browser
