import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.body.builtin import BODIES, builtin
from pigraph.learning.body.probes import probes_of
from pigraph.pigraph_addon.characters.rigs import read_rig


def staged(body="woman", text="sit-chair"):
    bpy.ops.wm.read_homefile(use_empty=True)
    person = pigraph.snapshot(text, body=body).people[0]
    return person, person.children[0]


def read(person):
    bpy.context.view_layer.update()
    return read_rig(person).character


@pytest.mark.parametrize("body", BODIES)
def test_a_person_who_was_only_moved_is_known_as_the_built_in_body(body):
    person, _ = staged(body, "stand-floor")
    person.location, person.rotation_euler.z = (3, -2, 0), 1
    assert probes_of(read(person)) is probes_of(builtin(body))


def reshaped(person, mesh):
    mesh.data.vertices[100].co.x += 0.002


def repainted(person, mesh):
    mesh.vertex_groups["calf_l"].add([int(builtin("woman").skin.mesh.vertices[:, 2].argmax())], 0.5, "REPLACE")


def repainted_at_rest(person, mesh):
    repainted(person, mesh)
    person.data.pose_position = "REST"


def padded(person, mesh):
    mesh.modifiers.new("Padding", "DISPLACE").strength = 0.01


def enlarged(person, mesh):
    person.scale = (1.1, 1.1, 1.1)


def given_a_hat(person, mesh):
    bpy.ops.mesh.primitive_cube_add(size=0.2)
    bpy.context.object.parent, bpy.context.object.parent_type, bpy.context.object.parent_bone = person, "BONE", "head"


@pytest.mark.parametrize("change", [reshaped, repainted, repainted_at_rest, padded, enlarged, given_a_hat])
def test_a_change_to_the_body_is_read_and_then_known_until_the_next(change):
    person, mesh = staged()
    change(person, mesh)
    changed, own = read(person), builtin("woman").skin
    assert (
        changed.skin.weights.shape != own.weights.shape
        or np.abs(changed.skin.mesh.vertices - own.mesh.vertices).max() > 1e-3
        or np.abs(changed.skin.weights - own.weights).max() > 0.1
    )
    assert read(person).skin is changed.skin
    mesh.data.vertices[7].co.z += 0.002
    assert read(person).skin is not changed.skin
