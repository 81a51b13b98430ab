"""Finds where one can sit in a scanned room, shows its contact surfaces, and seats someone there.

blender --background --python-exit-code 1 --python examples/scanned_room.py -- SCAN OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

scan, output = (Path(word).resolve() for word in sys.argv[sys.argv.index("--") + 1 :])
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

print(*pigraph.import_scan(scan).report, sep="\n")

found = pigraph.analyze("sit", picture=output / "sitting.png", places=output / "places.json")
for place in found.places[:3]:
    print(f"{place['score']:.2f}: a {place['noun']} at {place['position']}")
pigraph.show_surfaces()

print(*pigraph.snapshot("A man sits on the couch").report, sep="\n")
bpy.ops.wm.save_as_mainfile(filepath=str(output / "room.blend"))
