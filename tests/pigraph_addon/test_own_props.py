import bpy
import numpy as np
from mathutils import Matrix
from scipy.spatial import cKDTree

import pigraph
from pigraph.tests.scenes import surface


def test_a_prop_that_only_the_scene_has_is_held_as_a_copy_and_the_original_stays(tmp_path):
    shown = pigraph.snapshot("grasp-bottle", body="man")
    (torch,) = shown.objects
    torch["pigraph_category"] = "torch"
    pigraph.teach("wave-torch", model := tmp_path / "mine.pigraph", shown.people[0])
    torch.parent, torch.matrix_world = None, Matrix.Translation((3, 0, 0))
    bpy.context.view_layer.update()
    before = surface(torch)
    staged = pigraph.snapshot("A girl waves a torch", model=model)
    (copy,) = staged.objects
    assert copy.data == torch.data
    assert copy.parent == staged.people[0]
    assert cKDTree(surface(staged.people[0].children[0])).query(surface(copy))[0].min() < 0.01
    assert surface(copy)[:, 2].min() > 0.4
    np.testing.assert_array_equal(surface(torch), before)
