"""No bundled game or library lacks anything in Welsh."""

import pytest

from cardrules.analysis.review import review
from cardrules.base import bundled
from cardrules.base.tree import walk
from cardrules.syntax import nodes
from sweeps import sweep

FILES = bundled.games() | bundled.libraries()
LABELLED = nodes.Zone, nodes.Track, nodes.Action, nodes.Option, nodes.Ending, nodes.Meld


@pytest.fixture(scope="module", params=sweep(FILES))
def program(request):
    return review(FILES[request.param], play=False).program


def entries(tree, language, kind):
    blocks = [line for line in tree.declarations if isinstance(line, nodes.Texts)]
    found = (
        entry for block in blocks if block.language.text == language for entry in block.entries
    )
    return {entry.name.text for entry in found if isinstance(entry, kind)}


def written(program, language, kind):
    return getattr(program.wordings.get(language), kind, {})


def title(program):
    """Players never meet a library by its name."""
    return [] if program.rules.is_library else ["game"]


def named(program, *kinds):
    return {name for name, part in program.rules.parts.items() if isinstance(part, kinds)}


@pytest.mark.slow
def test_the_title_and_every_part_that_players_meet_has_a_label(program):
    explained = set(written(program, "en", "about")) & named(program, nodes.Phase)
    off_the_table = {name for name, label in written(program, "en", "labels").items() if not label}
    wanted = {*title(program), *named(program, *LABELLED), *explained} - off_the_table
    assert wanted - set(written(program, "cy", "labels")) == set()


def test_every_text_of_the_rules_is_translated(program):
    rules = program.rules
    hooks = [hook for hooks in rules.hooks.values() for hook in hooks]
    parts = [part for part in rules.parts.values() if not isinstance(part, nodes.Option)]
    spoken = walk(*parts, *hooks, *rules.settings.values())
    texts = {node.text for node in spoken if isinstance(node, nodes.Template)}
    assert texts - set(written(program, "cy", "translations")) == set()


def test_every_action_ending_and_option_is_explained_in_both_languages(program):
    wanted = {*title(program), *named(program, nodes.Action, nodes.Ending, nodes.Option)}
    assert wanted - {*written(program, "en", "about"), *written(program, "", "about")} == set()
    assert wanted - set(written(program, "cy", "about")) == set()


def test_a_file_that_explains_a_part_in_english_does_so_in_welsh(program):
    """Otherwise a variant's Welsh would go on describing its base."""
    for tree in program.rules.trees.values():
        assert entries(tree, "en", nodes.About) - entries(tree, "cy", nodes.About) == set()


def test_no_welsh_move_is_the_start_of_another(program):
    labels = [written(program, "cy", "labels")[name] for name in named(program, nodes.Action)]
    assert [label for label in labels if sum(other.startswith(label) for other in labels) > 1] == []
