import pytest

from pigraph.tests.promises.surface import broken, function_lines, surface


def test_all_that_was_released_is_still_there(release, registered):
    released = (release / "surface.txt").read_text().splitlines()
    for line in ("pigraph.snapshot has seed=0", "pigraph.beats()[].pins", "pigraph batch needs --out"):
        assert line in released
    assert "scene.pigraph.gesture.segments.curvature may be high, saved as 2" in released
    assert broken(released, surface()) == []


@pytest.mark.parametrize(
    ("now", "compatible"),
    [
        (lambda text, seed=0, body=None: 0, True),
        (lambda text="", seed=0: 0, True),
        (lambda text: 0, False),
        (lambda words, seed=0: 0, False),
        (lambda text, seed=1: 0, False),
        (lambda text, seed: 0, False),
        (lambda text, body=None, seed=0: 0, False),
        (lambda text, *, seed=0: 0, False),
        (lambda text, seed=0, *, body: 0, False),
    ],
)
def test_only_a_change_that_breaks_a_caller_is_a_broken_promise(now, compatible):
    released = [*function_lines("stage", lambda text, seed=0: 0)]
    new = function_lines("another", lambda needed: 0)
    assert (not broken(released, [*function_lines("stage", now), *new])) == compatible
