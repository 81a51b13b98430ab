"""Teaches an action by a pose, and stages it from a sentence, in a Blender with the extension.

blender --background --python-exit-code 1 --python examples/teach_and_stage.py -- OUTPUT_FOLDER
"""

import argparse
import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

parser = argparse.ArgumentParser(prog="blender --background --python teach_and_stage.py --")
parser.add_argument("output", type=Path)
output = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []).output.resolve()
model = output / "mine.pigraph"

# Start from someone who sits, and change the pose as you would by hand.
bpy.ops.wm.read_homefile(use_empty=True)
(teacher,) = pigraph.snapshot("A man sits on a stool").people
teacher.pose.bones["upperarm_r"].rotation_quaternion = (0.5, 0.86, 0, 0)
print(*pigraph.teach("volunteer", model).report, sep="\n")

bpy.ops.wm.read_homefile(use_empty=True)
pigraph.snapshot("A girl volunteers on a stool", model=model)
pigraph.another_take()
bpy.ops.wm.save_as_mainfile(filepath=str(output / "snapshot.blend"))
