"""Poses an armature of your own in place of a built-in body. Rigify's human metarig stands for it here.

blender --background --python-exit-code 1 --python examples/own_rig.py -- OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

(output,) = (Path(word).resolve() for word in sys.argv[sys.argv.index("--") + 1 :])
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

bpy.ops.preferences.addon_enable(module="rigify")
bpy.ops.object.armature_human_metarig_add()  # type: ignore[attr-defined]
rig = bpy.context.object

# Which bone was taken for each joint. For a rig with other names, edit the file and give it back as `path`.
print(*pigraph.map_bones(rig, save=output / "bones.json").report, sep="\n")

print(*pigraph.snapshot("Someone sits on a couch", rig=rig).report, sep="\n")
bpy.ops.wm.save_as_mainfile(filepath=str(output / "rig.blend"))
