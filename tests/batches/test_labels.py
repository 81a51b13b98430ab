import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis.extra.numpy import arrays
from pycocotools import mask as masks

from pigraph.learning.batches import keypoints, openpose
from pigraph.learning.batches.coco import described
from pigraph.learning.batches.samples import Labelled, Person
from pigraph.learning.batches.sighting import HIDDEN, NO_REGION, OUTSIDE, SEEN, Camera, Sight, Surface
from pigraph.learning.body.builtin import BODIES, builtin
from pigraph.learning.body.probes import skin_regions
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.views import looking


def camera_at(heading, height=1.0, focal=200.0):
    transform = np.eye(4)
    transform[:3, :3] = looking(heading, 0.0) * (1, -1, -1)
    transform[:3, 3] = (0, 0, height) - 3 * transform[:3, 2]
    return Camera(transform, np.full(2, focal), np.array([80.0, 100.0]), (160, 200))


def slab(low, high):
    box = trimesh.creation.box(bounds=(low, high))
    normals = box.face_normals[:, None].repeat(3, axis=1)
    return Surface(Mesh(box.vertices, box.faces), normals, np.full(12, 2), np.full(12, NO_REGION))


def points_of(name, camera, *others):
    body = builtin(name)
    mesh, bones = body.skin.mesh, body.skeleton
    regions = skin_regions(body)[mesh.faces[:, 0]]
    sight = Sight([Surface(mesh, mesh.vertex_normals[mesh.faces], np.ones_like(regions), regions), *others], np.ones(3))
    points = keypoints.keypoints(body, mesh.vertices, bones.heads, bones.tails)
    return sight.visibility(camera, points, 1, keypoints.COVERS, keypoints.DEPTHS)


def named(points):
    return dict(zip(keypoints.COCO, points, strict=False))


@settings(derandomize=True, deadline=None, database=None)
@given(arrays(bool, (9, 7)))
def test_a_mask_is_encoded_as_pycocotools_does(small):
    mask = small.repeat(13, axis=0).repeat(11, axis=1)
    ours, theirs = described(mask), masks.encode(np.asfortranarray(mask, np.uint8))
    assert ours["segmentation"] == theirs | {"counts": theirs["counts"].decode()}
    assert (ours["area"], ours["bbox"]) == (masks.area(theirs), masks.toBbox(theirs).tolist())


def test_depth_is_along_the_axis_and_normals_face_the_camera():
    camera = camera_at(0.0)
    met = Sight([slab((-9, 1, -9), (0, 2, 9))], np.ones(3)).through(camera, camera.pixels())
    left, right = np.split(np.arange(160 * 200).reshape(200, 160), 2, axis=1)
    assert met.depths[left] == pytest.approx(4, abs=1e-5)
    assert np.allclose(met.normals[left], (0, 0, -1), atol=1e-5)
    assert (met.objects[left] == 2).all() and not met.objects[right].any() and not met.depths[right].any()


@pytest.mark.parametrize("body", BODIES)
def test_the_face_is_seen_from_the_front_and_not_from_behind(body):
    front, back, side = (named(points_of(body, camera_at(heading))) for heading in (0, np.pi, np.pi / 2))
    assert all(seen == SEEN for name, (*_, seen) in front.items() if "ear" not in name)
    across = [front[name][0] for name in ("right_shoulder", "right_ear", "right_eye", "nose", "left_eye", "left_ear")]
    assert across == sorted(across) and front["nose"][1] > front["left_eye"][1]
    assert {back[name][2] for name in ("nose", "left_eye", "right_eye")} == {HIDDEN}
    assert [side[name][2] for name in ("left_ear", "right_ear", "right_shoulder")] == [SEEN, HIDDEN, HIDDEN]


def test_what_is_behind_a_desk_is_hidden_and_what_is_cropped_is_not_labelled():
    behind = named(points_of("man", camera_at(0), slab((-1, -0.6, 0), (1, -0.5, 0.75))))
    assert [behind[name][2] for name in ("left_hip", "left_knee", "left_ankle")] == [SEEN, HIDDEN, HIDDEN]
    assert named(points_of("man", camera_at(0, 1.5, 600)))["left_knee"].tolist() == [0, 0, OUTSIDE]


def test_openpose_has_its_own_order_a_neck_and_no_hidden_face():
    points = points_of("man", camera_at(0))
    person, coco = openpose.person_of(points), named(points)
    assert person["pose"][[0, 4, 13], :2].tolist() == [
        coco[n][:2].tolist() for n in ("nose", "right_wrist", "left_ankle")
    ]
    assert person["pose"][1, :2] == pytest.approx((coco["left_shoulder"] + coco["right_shoulder"])[:2] / 2)
    assert person["hand_left"][0, :2].tolist() == coco["left_wrist"][:2].tolist()
    picture = openpose.as_picture([person], (160, 200))
    assert picture.getpixel(tuple(coco["right_knee"][:2].astype(int).tolist())) == (0, 255, 255)
    assert not openpose.person_of(points_of("man", camera_at(np.pi)))["pose"][[0, 14, 15]].any()


@pytest.mark.parametrize(
    ("gap", "report", "sound"), [(0.01, "", 1), (0.026, "", 0.5), (0.05, "", 0), (0, "Doubtful", 0.5)]
)
def test_soundness_falls_with_a_fault_or_a_doubt(gap, report, sound):
    person = Person(1, "man", (), None, None, (), {"penetration": 0.002, "gap": gap})
    assert Labelled(None, (), (person,), (report,)).soundness == pytest.approx(sound)
