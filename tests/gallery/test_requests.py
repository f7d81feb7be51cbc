"""The gallery and the set-up form, with no server."""

import json
from hashlib import sha256

import pytest

import cardrules
from cardrules.base import bundled
from cardrules.gallery.form import renewed
from cardrules.gallery.gallery import Gallery, GameRequest
from cardrules.gallery.requests import Requests
from cardrules.table.hosting.requests import Device, Refusal

HIGH_CARD = """language 1
game "High Card"
players 2 to 4
deck standard
option hand_size = 2, from 1 to 9
option spare = 1
zone stock: hidden, starts full
zone hand per player: seen by owner
zone pile: seen by all
define dealt = hand_size + count(players)
action lay(card from my.hand):
    move card to pile
play:
    shuffle stock
    deal dealt from stock to each hand
    turns:
        choose lay
ending laid:
    when count(pile) above spare
    winners players
text en:
    about game "Lay one of your {dealt} cards. Everybody wins."
"""


@pytest.fixture
def requests(tmp_path):
    return Requests(Gallery(tmp_path, lambda path: sha256(path.encode()).hexdigest()))


@pytest.fixture
def ask(requests):
    def ask(name, language="en", **request):
        return requests.answer(name, request, Device("device", True, language))

    return ask


@pytest.fixture
def save(tmp_path, requests):
    def save(text=HIGH_CARD, name="high.cardrules"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return requests.gallery.key_of(tmp_path / name)

    return save


def tiles(ask, language="en"):
    return {game["title"]: game for game in ask("home", language)["games"]}


def test_it_opens_with_the_featured_and_every_bundled_game_can_be_filtered(ask):
    games = ask("home")["games"]
    assert [game["key"] for game in games if game["featured"]] == ["trumps", "brwydro", "gin"]
    assert [game["featured"] for game in games[:4]] == [True, True, True, False]
    assert {game["key"] for game in games} == set(bundled.games())
    for game in (*games, *ask("home", "cy")["games"]):
        assert all(game[name] for name in ("players", "age", "level", "minutes", "family")), game
        assert game["about"].endswith((".", "!")), game
    assert tiles(ask, "cy")["Trympiau"]["family"] == "Y cerdyn gorau sy'n ennill"


def test_a_folders_games_are_listed_with_what_they_inherit(ask, save, requests, tmp_path):
    save(HIGH_CARD + 'gallery age 6, minutes 5, family "Year 2", featured 9\n')
    save('language 1\ngame "Mine" extends "high.cardrules"\ngallery age 9\n', "mine.cardrules")
    save("gaem", "mangled.cardrules")
    save('language 1\nlibrary "Shared"\n', "shared.cardrules")
    games = tiles(ask)
    facts = [games["Mine"][name] for name in ("age", "minutes", "family", "featured", "players")]
    assert facts == [9, 5, "Year 2", False, (2, 4)]
    assert (
        list(games)[3] == "High Card"
        and games["High Card"]["about"] == "Lay one of your 4 cards. Everybody wins."
    )
    assert games["mangled.cardrules"]["own"] and not {"Shared", "shared.cardrules"} & set(games)
    assert str(tmp_path) not in json.dumps(games)
    for title, cards in (("Mine", 3), ("mangled.cardrules", 0), ("Hearts", 3)):
        assert requests.tiles.cover(games[title]["key"]).count('<svg width="84"') == cards
    save(HIGH_CARD + "gallery minutes 55\n")
    assert tiles(ask)["Mine"]["minutes"] == 55


def test_how_to_play_is_for_the_players_chosen_and_in_their_words(ask, save):
    setup = ask("setup", game=save(), players=4, options={"hand_size": "3"})
    assert setup["about"].startswith("Lay one of your 7 cards.")
    terms = [term for section in setup["rules"] for term, _ in section["entries"]]
    assert {"lay", "hand size (3)"} <= set(terms)
    assert "terfyn oedi (100)" in json.dumps(ask("setup", "cy", game="go-fish")["rules"])


@pytest.mark.parametrize("given", ["0", "10", "2.5", "off", "?"])
def test_a_bad_number_is_told_on_its_field_and_the_rest_stands(given, ask, save):
    setup = ask("setup", game=save(), options={"hand_size": given, "spare": "2"})
    advice = "Give a whole number. The least is 1. The most is 9."
    assert [option["problem"] for option in setup["options"]] == [advice, ""]
    assert (setup["counts"], setup["problems"]) == ([2, 3, 4], [])


def test_house_rules_that_cannot_be_played_say_why(ask):
    setup = ask("setup", game="brwydro", options={"squad_size": "9"})
    assert "squad" in setup["problems"][0]["message"] and setup["options"] and setup["counts"]


def test_a_deck_fits_only_if_the_game_can_be_played_with_it(ask, save):
    sheet = save("name,size\nA,1\nB,2\n", "class.csv")
    save("", "~$class.xlsx")
    own = [deck["label"] for deck in ask("setup", game="trumps")["decks"] if deck["own"]]
    assert own == ["class.csv"]
    tried = [("trumps", sheet), ("trumps", "dinosaurs"), ("trumps", "chwedlau"), ("gin", sheet)]
    fits = [ask("deck", game=game, deck=deck)["fits"] for game, deck in tried]
    assert fits == [True, True, False, False]


def test_house_rules_download_as_a_variant(ask, tmp_path):
    variant = ask("variant", game="trumps", deck="dinosaurs", options={"round_limit": "7"})
    (tmp_path / variant["file"]).write_text(variant["text"], encoding="utf-8")
    game = cardrules.load(tmp_path / variant["file"])
    assert game.options["round_limit"] == 7 and "allosaurus" in game.cards


def test_a_failing_example_is_told_to_a_page_that_opens_after_the_save(ask, save):
    game = save(HIGH_CARD + 'example "wrong":\n    expect count(pile) is 5\n')
    found = ask("changes", game=game, version="none")
    assert 24 in [problem["line"] for problem in found["problems"]]
    assert ask("changes", game=game, version=found["version"])["problems"] == []


def test_in_a_new_deal_the_files_new_value_wins_and_other_house_rules_are_named(save, requests):
    wish = GameRequest(save(), None, {"hand_size": "3", "spare": "4"})
    dealt = requests.gallery.rulebook(wish)
    save(HIGH_CARD.replace("hand_size = 2", "hand_size = 5") + "\n")
    wish, note = renewed(requests.gallery, wish, dealt, "en")
    assert requests.gallery.rulebook(wish).options == {"hand_size": 5, "spare": 4}
    assert note == "Your house rules still apply. spare: 4"


def test_the_page_to_print_has_the_deck_and_choices_asked_for(ask):
    found = ask("print", "cy", game="trumps", deck="dinosaurs", paper="letter", backs="on")
    assert found["file"] == "trumps.html"
    assert all(words in found["html"] for words in ("Allosaurus", "215.9mm", 'lang="cy"'))
    with pytest.raises(Refusal, match="cannot read"):
        ask("print", game="trumps", paper="a0")
