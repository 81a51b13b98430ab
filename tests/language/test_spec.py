import pytest

from pigraph.learning.errors import PiGraphError
from pigraph.learning.language.spec import parse


def test_a_spec_gives_each_persons_pairs():
    people = parse(" Sit-Sofa + read:book+sit-couch | stand-Coffee Table ")
    assert [person.actions for person in people] == [["read-book", "sit-couch"], ["stand-coffeetable"]]


@pytest.mark.parametrize(
    ("text", "cause"), [(" | ", "empty"), ("sit", "'sit'"), ("sit-couch+", "''"), ("a" * 10_001, "10,000")]
)
def test_what_is_not_a_spec_is_refused_with_the_cause(text, cause):
    with pytest.raises(PiGraphError, match=cause):
        parse(text)
