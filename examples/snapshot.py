"""Poses someone from a sentence, and corrects the result as an artist would.

blender --background --python-exit-code 1 --python examples/snapshot.py -- OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

(output,) = (Path(word).resolve() for word in sys.argv[sys.argv.index("--") + 1 :])
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

staged = pigraph.snapshot("A woman sits on a chair and reads a book", seed=1)
print(*staged.report, sep="\n")

pigraph.another_take()
(woman,) = pigraph.edit_beat(text="A woman sits on a chair and drinks from a cup", left_handed=True).people

# She follows her chair, in the same pose.
chair = next(thing for thing in bpy.data.objects if thing.get("pigraph_category") == "chair")
chair.location.x += 0.5
pigraph.refit(woman)

# She looks at a point, and nothing may change her any more.
pigraph.pin(woman, "eyes", at=(1.5, -2.0, 1.2))
pigraph.lock(woman)
bpy.ops.wm.save_as_mainfile(filepath=str(output / "snapshot.blend"))
