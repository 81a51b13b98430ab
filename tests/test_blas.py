import bpy
import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

import pigraph
from pigraph.learning.blas import one_thread
from pigraph.learning.progress import Progress, finish
from pigraph.tests.scenes import scene

__all__ = ["scene"]


@pytest.fixture
def threads():
    """Gives the threads of numpy's library, which the caller has set to two."""
    found = ThreadpoolController().select(user_api="blas")
    own = [library for library in found.lib_controllers if "numpy" in library.filepath]
    if not own:
        pytest.skip("this numpy has no library whose threads can be set")
    with found.limit(limits=2):
        yield lambda: own[0].num_threads


def test_steps_have_one_thread_and_the_callers_come_back_after_an_error(threads):
    seen = []

    def steps():
        seen.append(threads())
        yield Progress(0, "")
        raise pigraph.PiGraphError("No.")

    with pytest.raises(pigraph.PiGraphError):
        finish(steps())
    assert (seen, threads()) == ([1], 2)


def test_blocks_may_end_in_any_order(threads):
    first, second = one_thread(), one_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    meanwhile = threads()
    second.__exit__(None, None, None)
    assert (meanwhile, threads()) == (1, 2)


def test_a_snapshot_and_a_refit_do_their_algebra_on_one_thread(scene, threads, monkeypatch):
    seen, inverse = set(), np.linalg.inv
    monkeypatch.setattr(np.linalg, "inv", lambda matrix: seen.add(threads()) or inverse(matrix))
    pigraph.snapshot("sit-chair")
    bpy.data.objects["Chair"].location.x += 0.5
    pigraph.refit()
    assert (seen, threads()) == ({1}, 2)
