import numpy as np
from scipy.spatial.transform import Rotation

from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.probes import probes_of
from pigraph.learning.body.rotations import from_angles

ANGLES = np.random.default_rng(0).normal(size=(2, 3, joints.COUNT, 3)) / 2
ROOT = np.array([0.3, -2, 1])


def test_angles_are_a_swing_after_a_roll():
    angles = np.vstack([np.zeros(3), (0, 0, 3), (1e-12, 0, 0), 3 * ANGLES[0, 0]])
    turns = Rotation.from_rotvec(angles * (1, 1, 0)) * Rotation.from_rotvec(angles * (0, 0, 1))
    assert np.allclose(from_angles(angles), turns.as_matrix(), atol=1e-12)


def test_one_pose_is_placed_as_it_is_among_many():
    skeleton, probes = builtin("girl").skeleton, probes_of(builtin("girl"))
    many, one = skeleton.forward(ROOT, from_angles(ANGLES)), skeleton.forward(ROOT, from_angles(ANGLES[1, 2]))
    for among, alone in zip((*many, *probes.placed(*many)), (*one, *probes.placed(*one)), strict=True):
        assert np.allclose(among[1, 2], alone, atol=1e-12)


def test_each_vertex_goes_to_the_weighted_mean_of_where_its_joints_take_it():
    body = builtin("girl")
    skeleton, skin = body.skeleton, body.skin
    positions, turns = skeleton.forward(ROOT, from_angles(ANGLES[0, 0]))
    offsets = skin.mesh.vertices[:, None] - skeleton.heads[skin.joints]
    each = np.einsum("vkab,vkb->vka", (turns @ skeleton.bind.swapaxes(1, 2))[skin.joints], offsets)
    expected = np.einsum("vk,vka->va", skin.weights, each + positions[skin.joints])
    assert np.allclose(body.surface(positions, turns).vertices, expected, atol=1e-12)
