"""Furnishes a snapshot with your own models: a folder, a .blend or a Sweet Home 3D library.

blender --background --python-exit-code 1 --python examples/library.py -- LIBRARY OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

library, output = (Path(word).resolve() for word in sys.argv[sys.argv.index("--") + 1 :])
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

staged = pigraph.snapshot("An old man sits in an armchair and watches TV", library=library)
print(*staged.report, sep="\n")
print("Added:", ", ".join(thing.name for thing in staged.objects))
bpy.ops.wm.save_as_mainfile(filepath=str(output / "furnished.blend"))
