"""Animates a written plot at a table, asks what may follow, and lets the model go on.

blender --background --python-exit-code 1 --python examples/tabletop.py -- OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

(output,) = (Path(word).resolve() for word in sys.argv[sys.argv.index("--") + 1 :])
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

begun = pigraph.tabletop(plot="pour bottle cup; drink cup", objects={"cup": 2, "book": 1})
for action, chance in pigraph.next_actions()[:3]:
    print(f"{chance:.0%}: {action}")

print(*pigraph.tabletop(steps=4, plot=begun.plot).report, sep="\n")
pigraph.save_plot(output / "plot.json")
bpy.ops.wm.save_as_mainfile(filepath=str(output / "tabletop.blend"))
