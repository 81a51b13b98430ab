import pytest

from pigraph.learning.errors import PiGraphError
from pigraph.learning.language import spec
from pigraph.learning.language.parsing import parse


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Sit-Sofa + read:book+sit-couch | stand-Coffee Table ", [["read-book", "sit-couch"], ["stand-coffeetable"]]),
        ("look_tv-restfeet_stool-sit_chair | lie_bed", [["look-tv", "restfeet-stool", "sit-chair"], ["lie-bed"]]),
        ("sit-coffee_table", [["sit-coffeetable"]]),
        ("sit_coffee_table", [["sit-coffeetable"]]),
        ("sit \N{EN DASH} easy chair", [["sit-armchair"]]),
        ("sit-couch, watch-telly hold-mug", [["grasp-cup", "look-tv", "sit-couch"]]),
        ("pickup-bottle+flick-switch", [["grasp-bottle", "switch-lightswitch"]]),
        ("juggle-torch+flick-coin", [["flick-coin", "juggle-torch"]]),
    ],
)
def test_a_spec_gives_each_persons_pairs(text, expected):
    assert [person.actions for person in parse(text)] == expected


def test_a_spec_of_actions_to_learn_keeps_its_verbs():
    assert spec.parse("perch-sofa")[0].actions == ["perch-couch"]


@pytest.mark.parametrize(
    ("text", "cause"), [(" | ", "empty"), ("sit-", "'sit-'"), ("sit-couch+read", "'read'"), ("a" * 10_001, "10,000")]
)
def test_a_broken_spec_is_refused_with_the_cause(text, cause):
    with pytest.raises(PiGraphError, match=cause):
        parse(text)


def test_the_papers_interactions_are_read(data):
    for row in (data / "pigraphs/test-isets.csv").read_text().splitlines()[1:]:
        name = row.split(",")[1]
        assert parse(name)[0].actions == sorted(pair.replace("_", "-") for pair in name.split("-"))
