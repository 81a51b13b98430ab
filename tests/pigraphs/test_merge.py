import numpy as np
import pytest

from pigraph.benchmarks.by_hand import example
from pigraph.learning.beat import Action
from pigraph.learning.model import learn_model
from pigraph.learning.pigraphs.merge import merged, merged_priors
from pigraph.learning.progress import finish
from pigraph.learning.recording import ActionRange, Recording


def learned(*verbs):
    span = ActionRange(0, 0, (Action("use", "chair"),))
    recordings = [Recording(verb, (example(verb).capture,), example(verb).room, (span,)) for verb in verbs]
    return finish(learn_model(recordings, len(verbs))).pigraphs["use-chair"]


def test_merging_gives_what_learning_all_the_ranges_together_does():
    joined = merged(learned("swivel", "swivel"), learned("straddle"))
    whole = learned("swivel", "swivel", "straddle")
    assert (joined.ranges, joined.frames) == (whole.ranges, whole.frames) == (3, 3)
    for name in ("joint_weights", "coactivation", "joint_histograms", "bone_histograms"):
        np.testing.assert_allclose(getattr(joined, name), getattr(whole, name), atol=1e-9)
    np.testing.assert_array_equal(joined.volume > 0, whole.volume > 0)  # learning clips the sum, so they may differ
    assert joined.nouns.keys() == whole.nouns.keys()
    np.testing.assert_allclose(joined.nouns["chair"], whole.nouns["chair"])
    for ours, theirs in zip(joined.links, whole.links, strict=True):
        assert (ours.node, ours.label, ours.frequency) == (theirs.node, theirs.label, pytest.approx(theirs.frequency))
    for ours, theirs in zip(joined.postures, whole.postures, strict=True):
        assert ours.weight == pytest.approx(theirs.weight)
        np.testing.assert_allclose(ours.angles, theirs.angles, atol=1e-6)


def test_priors_are_mixed_only_where_both_have_one():
    first, second = {"cup": {"desk": 1.0}, "desk": {"floor": 1.0}}, {"cup": {"table": 1.0}, "tv": {"floor": 1.0}}
    assert merged_priors(first, second, 0.25) == first | second | {"cup": {"desk": 0.75, "table": 0.25}}
