"""`cardrules explain`"""

from pathlib import Path

import pytest


@pytest.mark.parametrize(("language", "heading"), [("en", "Moves:"), ("cy", "Symudiadau:")])
def test_the_texts_follow_the_options(run, language, heading):
    output = run(f"explain gin --set knock_limit=7 --set target=333 --lang {language}").output
    assert heading in output and "knock_limit = 7" in output
    assert output.count("333") == 2 and "100" not in output


def test_a_file_with_no_texts(run, game, snapshot):
    assert run(f"explain {game()}").output == snapshot


def test_a_variant_says_what_differs(run, game):
    game(
        "option luck = 1\naction wait\nadd wait to turn\n"
        'text en:\n    about game "Luck is {luck}."\n'
    )
    Path("variant.cardrules").write_text(
        'language 1\ngame "Smaller" extends "game.cardrules"\n'
        "replace option luck = 5\nremove wait\naction rest\nadd rest to turn\n"
        'text en:\n    about game "Rest at will."\n    about rest "Do nothing."\n'
    )
    output = run("explain variant.cardrules").output
    assert "Cards: 52.\n\nRest at will.\n" in output
    assert "Small, except where this differs:\n  Luck is 5." in output
    assert output.partition("What differs from Small:\n")[2].partition("\n\n")[0].split("\n") == [
        "  luck = 5 (Before: 1)",
        "  New: rest: Do nothing.",
        "  Gone: wait",
    ]


def test_a_variant_with_no_texts_shows_its_own_lines(run, game):
    Path("variant.cardrules").write_text(
        f'language 1\ngame "Smaller" extends "{game()}"\nafter lay:\n    add 1 to my.laid\n'
    )
    output = run("explain variant.cardrules").output
    assert "from Small:\n  Changed:\n    after lay:\n        add 1 to my.laid\n\n" in output


def test_describing_an_option_does_not_explain_a_variants_rules(run, game):
    Path("variant.cardrules").write_text(
        f'language 1\ngame "Smaller" extends "{game()}"\noption more = 1, "A bonus."\n'
        "after lay:\n    add more to my.laid\n"
    )
    assert "add more to my.laid" in run("explain variant.cardrules").output


def test_a_saved_variant_with_its_own_deck_still_says_what_differs(run):
    Path("pets.csv").write_text("name,Speed\nCat,3\nDog,4\nEel,1\nFox,5\n")
    Path("pets.cardrules").write_text(
        'language 1\ngame "Pets" extends trumps\nreplace deck "pets.csv"\n'
    )
    run("play pets.cardrules --seed 2 --save pets.json", "quit")
    assert "What differs from Trumps" in run("resume pets.json", "rules").output


def test_a_text_that_depends_on_the_players_says_how_many_it_is_for(run):
    told = " ".join(run("explain crazy-eights").output.split())
    assert "start the discards. (This is for 2 playing.)" in told
    assert told.count("This is for") == 1


def test_an_action_called_play_is_not_the_main_block(run):
    Path("v.cardrules").write_text(
        'language 1\ngame "V" extends crazy_eights\nafter play:\n    say "Ha!"\n'
    )
    output = run("explain v.cardrules").output
    assert output.count("Changed:") == 1 and '    after play:\n        say "Ha!"\n' in output


def test_a_variant_never_passes_off_its_bases_words_as_its_own(run):
    Path("v.cardrules").write_text(
        'language 1\ngame "V" extends gin\n'
        "# Aces are high,\n# so Q K A is a run.\n"
        "card height = 14 if rank is A else number\n"
        "replace meld run: 3 or more, same suit, consecutive height\n"
        'after take:\n    say "Aha."\n'
    )
    for language, note in (("cy", "Yn y gwreiddiol"), ("en", "In the original")):
        output = run(f"explain v.cardrules --lang {language}").output
        assert output.count(note) == 1
    assert "take: (This variant changes it.) In the original: Take the top" in output
    own, _, inherited = output.partition("Gin Rummy, except where this differs:")
    assert "ace low" in inherited and "ace low" not in own
    assert "New: Aces are high, so Q K A is a run.\n    card height = 14 if" in own


def test_categories_run_no_way_where_the_rules_pay_no_heed(run):
    assert "highest wins" not in run("explain lowest-wins-trumps").output


def test_who_starts_is_told_in_the_rules_and_between_people(run, game):
    name = game('text en:\n    about players "The youngest starts."\n')
    assert "The youngest starts." in run(f"explain {name}").output
    assert run(f"play {name} --players Nia,Huw", "FIRST").output.count("The youngest starts.") == 1
    assert "youngest" not in run(f"play {name}").output


def test_the_categories_are_listed_as_they_were_read(run):
    Path("d.csv").write_text(
        "name,Price (lower wins),Speed (mph),Note\nA,£3,1,x\nB,£4,2,y\n", "utf-8"
    )
    listed = "Categories:\n  Price (£): The lowest wins.\n  Speed (mph): The highest wins.\n\n"
    assert listed in run("explain trumps --deck d.csv").output


def test_a_currency_sign_goes_before_its_number(run):
    Path("d.csv").write_text("name,Price\nA,£3\nB,£4\n", "utf-8")
    assert "Price £3." in run("play trumps --deck d.csv --players random,random").output


@pytest.mark.parametrize(("cell", "shown"), [("£3.5", "£3.50"), ("835.714285714", "835.71")])
def test_a_price_has_its_pence_and_a_long_decimal_is_rounded(run, cell, shown):
    Path("d.csv").write_text(f"name,Price\nA,{cell}\nB,{cell[0]}1\n", "utf-8")
    assert f"Price {shown}." in run("play trumps --deck d.csv --players random,random").output
