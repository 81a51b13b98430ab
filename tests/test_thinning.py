import numpy as np
import pytest

from pigraph.pigraph_addon.writing.thinning import needed, needed_of_each


@pytest.mark.parametrize("count", [1, 2, 3, 200])
def test_lines_between_the_kept_keys_stay_within_each_channels_own_tolerance(count):
    rng, frames, limits = np.random.default_rng(count), np.arange(count), (0.05, 1.0, 5.0)
    channels = [rng.normal(size=(count, width)).cumsum(axis=0) for width in (4, 1, 3)]
    for rows, within, kept in zip(channels, limits, needed_of_each(channels, limits), strict=True):
        lines = np.column_stack([np.interp(frames, kept, column) for column in rows[kept].T])
        assert np.linalg.norm(lines - rows, axis=1).max() <= within
        assert np.array_equal(kept, needed(rows, within))
        assert (kept[0], kept[-1]) == (0, count - 1)


def test_only_the_ends_and_the_corner_of_two_straight_lines_are_kept():
    assert needed(np.abs(np.arange(30.0) - 11)[:, None], 1e-6).tolist() == [0, 11, 29]
    assert needed_of_each([], []) == []
