"""What is selected when a script calls in."""

import bpy

import pigraph


def test_a_script_may_remove_the_selected_cube_and_stage_at_once(scene):
    bpy.ops.mesh.primitive_cube_add()
    bpy.data.objects.remove(bpy.context.object)
    pigraph.snapshot("A woman sits on the couch")
    assert {"Woman", "Couch"} <= set(scene.objects.keys())
