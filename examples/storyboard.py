"""Stages the screenplay beside this file, changes one shot, and writes the boards.

blender --background --python-exit-code 1 --python examples/storyboard.py -- OUTPUT_FOLDER
"""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

(output,) = (Path(word).resolve() for word in sys.argv[sys.argv.index("--") + 1 :])
output.mkdir(parents=True, exist_ok=True)
bpy.ops.wm.read_homefile(use_empty=True)

# With motion="full", people move between these key poses.
boarded = pigraph.storyboard(Path(__file__).with_name("tea.fountain"), motion="keys")
for beat in boarded.beats:
    print(f"{beat.number}. {beat.character}: {beat.text}")

pigraph.revise_beat(1, shot="medium")
print(*pigraph.save_storyboard(output).files, sep="\n")
