"""Learns from a folder of recordings and seats a person with what was learned, in a Blender with the extension.

blender --background --python-exit-code 1 --python examples/learn_and_stage.py -- RECORDINGS OUTPUT_FOLDER
"""

import argparse
import sys
from pathlib import Path

import bpy
from bl_ext.user_default import pigraph

parser = argparse.ArgumentParser(prog="blender --background --python learn_and_stage.py --")
parser.add_argument("recordings", type=Path)
parser.add_argument("output", type=Path)
arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])
output = arguments.output.resolve()
output.mkdir(parents=True, exist_ok=True)

pigraph.learn(arguments.recordings, out=output / "learned.pigraph")

# Not read_factory_settings, which would also turn the extension off.
bpy.ops.wm.read_homefile(use_empty=True)
pigraph.snapshot("sit-couch", model=output / "learned.pigraph")
bpy.ops.wm.save_as_mainfile(filepath=str(output / "snapshot.blend"))
