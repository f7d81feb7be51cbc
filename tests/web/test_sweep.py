"""Every bundled game and a few others, in real browsers. table_sweep.py says what is checked."""

import shutil
from pathlib import Path

import pytest

import cardrules
from cardrules.base import bundled
from cardrules.table.hosting import screens, views
from cardrules.table.hosting.host import Host
from cardrules_cli.web import limits
from served import key_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
pytest.importorskip("playwright")

import firefox  # noqa: E402
from browser import DESKTOP, PHONE, chromium, open_page  # noqa: E402
from table_sweep import INSPECTING, Sweep, alone  # noqa: E402

RULE_FILES = Path(__file__).with_name("rule_files")
OTHERS = {path.stem: path for path in sorted(RULE_FILES.glob("*.cardrules"))}
# A variant has the table of the game that it extends, so one look at it is enough.
VARIANTS = {name for name, path in bundled.games().items() if path.parent.name == "variants"}
NAMES = ["Nia", "Gwenllian ferch Huw"]
SHORT = {
    "gin": {"target": "1", "knock_limit": "30"},
    "trumps": {"round_limit": "6"},
    "brwydro": {"rounds_to_win": "1"},
}


@pytest.fixture(scope="module", autouse=True)
def quiet_tables(site):
    """The sweep moves for the computer, and taps faster than any person."""
    shutil.copytree(RULE_FILES, site[0], dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Host, "_start_thinking", lambda host: None)
        patch.setattr(Host, "handle", alone(Host.handle))
        patch.setattr(limits, "MESSAGES", (10_000, 10_000.0))
        yield


@pytest.fixture(scope="module")
def pages(site):
    errors, url = [], site[1]
    with chromium() as browser:
        screens = {"phone": PHONE, "desktop": DESKTOP}
        found = {
            name: open_page(browser, url, errors, screen, reduced_motion="reduce")
            for name, screen in screens.items()
        }
        for page in found.values():
            page.evaluate(INSPECTING)
        yield found, errors


@pytest.fixture
def deal(host, rooms):
    """Opens a table on a page, with so many of its seats on that device."""

    def deal(page, name, players, here=1, options=None):
        seats = [{"kind": "here", "name": each} for each in NAMES[:here]]
        seats += [{"kind": "random"}] * (players - here)
        game = key_of(host, title_of(OTHERS[name])) if name in OTHERS else name
        table = host.ask("start", game=game, seats=seats, options=options or {})["table"]
        page.evaluate(f"inspector.visit({table!r}, {host.identity['token']!r})")
        page.evaluate("inspector.look(false)")
        return Sweep(page, rooms.find(table).host, name)

    return deal


@pytest.fixture
def phone(pages):
    found, errors = pages
    errors.clear()
    yield found["phone"]
    assert errors == []


@pytest.fixture
def desktop(pages, phone):
    return pages[0]["desktop"]


def title_of(path):
    return path.read_text(encoding="utf-8").split('game "')[1].partition('"')[0]


def counts_of(name):
    return cardrules.load(OTHERS.get(name, name)).player_counts


def sample(sweep, *gaps):
    """One move by taps after each gap, and the results that lead up to it."""
    for gap in gaps:
        sweep.jump(gap)
        sweep.play(decisions=1, results=2)
    assert sweep.tapped_actions or sweep.looks["result"]


@pytest.mark.parametrize("name", [*bundled.games(), *OTHERS])
def test_a_game_on_a_small_phone_with_the_most_players(name, deal, phone):
    sweep = deal(phone, name, min(counts_of(name)[-1], 8))
    sample(sweep, *((20,) if name in VARIANTS else (0, 9, 30)))


@pytest.mark.parametrize("name", [*bundled.games(), *OTHERS])
def test_a_game_on_a_desktop(name, deal, desktop):
    sweep = deal(desktop, name, counts_of(name)[0])
    sample(sweep, 12)


@pytest.mark.parametrize("name", [*bundled.games(), *OTHERS])
def test_a_game_on_a_phone_that_is_passed_round(name, deal, phone):
    players = next((count for count in counts_of(name) if count > 1), 1)
    sweep = deal(phone, name, players, here=min(players, 2))
    sample(sweep, *((9,) if name in VARIANTS else (0, 17, 200)))


@pytest.mark.parametrize("name", SHORT)
def test_every_moment_of_a_whole_game_on_a_shared_phone(name, deal, phone):
    sweep = deal(phone, name, 2, here=2, options=SHORT[name])
    sweep.play()
    assert sweep.looks["moment"] and sweep.looks["result"]


@pytest.mark.skipif(not firefox.PROGRAM, reason="Firefox is not installed")
def test_whole_games_in_firefox(deal, url):
    with firefox.firefox() as tab:
        tab.goto(url)
        tab.evaluate(INSPECTING.rstrip().rstrip(";"))
        for name, screen in zip(SHORT, (PHONE, DESKTOP, PHONE), strict=True):
            tab.set_viewport_size(screen["viewport"])
            sweep = deal(tab, name, 2, options=SHORT[name])
            sweep.play()
            assert sweep.looks["moment"] and sweep.looks["result"]
        assert tab.errors == []


# Faults that are planted, to show that the sweep can fail


@pytest.mark.parametrize(
    ("selector", "harm", "complaint"),
    [
        (".own .card svg", "it.replaceWith(all('.own svg')[3].cloneNode(true))", "another's face"),
        (".own .slot", "it.remove()", "count is wrong"),
        (".middle .count", "it.textContent = 7", "count is wrong"),
        (".middle [data-zones]", "it.remove()", "a pile is missing"),
        ("[data-track]", "it.textContent = 99", "is drawn as"),
        (".middle .count", "it.style.zIndex = -1", "covered or off the screen"),
        (".own .slot", "it.style.marginLeft = '-200px'", "covered or off the screen"),
        (".commits .move", "it.style.translate = '0 400px'", "cannot be hit"),
        (".commits .move", "it.style.cssText = 'height: 19px; min-height: 0'", "cannot be hit"),
    ],
)
def test_a_fault_in_the_drawing_is_found(selector, harm, complaint, deal, phone):
    sweep = deal(phone, "gin", 2)
    sweep.look()
    phone.evaluate(
        f"""() => {{
            const all = (selector) => document.querySelectorAll(selector);
            const [it] = all({selector!r});
            {harm};
        }}"""
    )
    with pytest.raises(AssertionError, match=complaint):
        sweep.look()


def test_a_view_that_is_not_true_is_found(deal, phone, monkeypatch):
    pile = views.Views.pile
    monkeypatch.setattr(views.Views, "pile", lambda *given: pile(*given) | {"count": 31})
    with pytest.raises(AssertionError, match=r"holds 1 cards|holds 10 cards|count is wrong"):
        deal(phone, "gin", 2).look()


def test_a_hand_that_shows_through_the_cover_is_found(deal, phone, monkeypatch):
    sight = screens.Screen._sight_now
    monkeypatch.setattr(screens.Screen, "_sight_now", lambda x: sight(x)._replace(viewer=1))
    with pytest.raises(AssertionError, match="private"):
        deal(phone, "gin", 2, here=2).look()


def test_a_move_that_no_tap_makes_is_found(deal, phone):
    sweep = deal(phone, "hearts", 4)
    sweep.look()
    phone.evaluate("() => document.querySelector('.own .legal').removeAttribute('data-spots')")
    with pytest.raises(AssertionError, match="no taps make"):
        sweep.tap_a_move()
