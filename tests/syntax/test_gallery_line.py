import pytest

from cardrules.base import languages
from cardrules.base.problems import Source
from cardrules.syntax import nodes
from cardrules.syntax.formatting import formatted
from cardrules.syntax.gallery_line import families
from cardrules.syntax.parser import parse


def test_a_gallery_line_is_read_and_laid_out():
    source = Source("", 'gallery  age 6 ,level easy,minutes 10,family "Year 4", featured 2\n')
    (line,) = parse(source)[0].declarations
    assert [each.value.span.text for each in line.details] == ["6", "easy", "10", '"Year 4"', "2"]
    tidy = 'gallery age 6, level easy, minutes 10, family "Year 4", featured 2\n'
    assert formatted(source) == tidy


@pytest.mark.parametrize(
    ("details", "said"),
    [
        ("agee 6", "did you mean `age`?"),
        ("age 0", "from 1 to 99"),
        ("age 6.5", "whole number"),
        ("age six", "whole number"),
        ("age 6+", "gallery age 6, level easy"),
        ("age 6, age 7", "given twice"),
        ("level simple", "`easy`, `medium` or `hard`"),
        ("family trikcs", "did you mean `tricks`?"),
        ("family homework", 'family "Year 4"'),
        ('family " "', "from 1 to 40 letters"),
    ],
)
def test_a_wrong_detail_is_explained(details, said):
    (problem,) = parse(Source("", f"gallery {details}\n"))[1]
    assert said in f"{problem.message} {problem.help}"


def test_gallery_is_still_a_name():
    tree, problems = parse(Source("", "zone gallery: hidden\nplay:\n    shuffle gallery\n"))
    assert (problems, tree.declarations[0].name.text) == ([], "gallery")
    assert not any(isinstance(line, nodes.Gallery) for line in tree.declarations)


def test_each_family_has_a_label_in_every_language():
    assert all(set(labels) == set(languages.available()) for labels in families().values())
