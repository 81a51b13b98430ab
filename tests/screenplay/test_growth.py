import sys
from itertools import islice, product

import pytest

from pigraph.learning.screenplay.reading import script_of


def names():
    return ("".join(letters) + "O" for letters in product("BDGKLMNP", "AEIOU", "BDGKLMNP", "AEIOU", "VZ"))


def new_people(count):
    scene = "INT. CAFE - DAY\n\n{0} (30s) enters. She waves at the waiter. He nods. A man sits.\n\n{0}\nHello.\n\n"
    return "".join(map(scene.format, islice(names(), count)))


def one_scene(count):
    return "MARA (30s), THEO (40s) and ANN (20s) wave. They shake hands. She picks up a cup.\n\n" * count


def lines_run(text):
    """A measure of work that is the same on any machine."""
    count, earlier = 0, sys.gettrace()

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        script_of(text)
    finally:
        sys.settrace(earlier)
    return count


@pytest.mark.parametrize("script", [new_people, one_scene])
def test_the_work_is_in_proportion_to_the_length(script):
    script_of(script(1))  # which loads the words
    assert lines_run(script(120)) < 6.1 * lines_run(script(20))
