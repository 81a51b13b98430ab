"""The basketball example of Sukthankar et al. (2004): from where, nearest the basket, can B shoot before A gets there?

blender --background --python-exit-code 1 --python examples/basketball.py -- MOCAP OUTPUT_FOLDER

MOCAP holds files of the CMU motion capture database at any depth, as BVH or ASF/AMC. B dribbles as its subject 06 does,
and A runs as subject 16. It saves both models, the court with the maps on it, and a picture.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bl_ext.user_default import pigraph

# Each clip's new name. Only a name can say that it shows dribbling, which the legs cannot tell from walking.
DRIBBLES = {"06_01": "walk"} | {f"06_{number:02}": f"dribble {number}" for number in range(2, 6)}
RUNS = {f"16_{number:02}": f"16_{number:02}" for number in range(8, 59)}  # and the walks, which have the stops
BASKET, ATTACKER, DEFENDER = (0.0, 5.5), (-1.5, 0.0, 3.0), (5.5, 2.0, -1.6)  # m, and a heading in radians
TO_SHOOT = 0.5  # s by which B must be first
context: Any = bpy.context


def learned(clips: dict[str, str], player: str) -> Path:
    with tempfile.TemporaryDirectory() as folder:
        for clip, name in clips.items():
            for path in sorted(arguments.mocap.rglob(f"{clip}.[ab][mv][ch]"))[:1]:
                shutil.copy(path, Path(folder, name + path.suffix))
                for skeleton in path.parent.glob(f"{clip[:2]}.asf"):
                    shutil.copy(skeleton, folder)
        if not any(Path(folder).iterdir()):
            sys.exit(f"{arguments.mocap} has none of the CMU clips {', '.join(clips)}.")
        return Path(pigraph.learn(folder, out=output / f"{player}.pigraph").path)


def paint(*names: str) -> None:
    black: Any = bpy.data.materials.new("Black")
    black.diffuse_color = (0, 0, 0, 1)
    if black.node_tree:  # from Blender 5 on, a new material has nodes
        black.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = black.diffuse_color
    for name in names:
        context.scene.objects[name].data.materials.append(black)


def render(objects: tuple[Any, ...], path: Path) -> None:
    """From above, in even light. An overlay is left out of renders until that is changed."""
    for each in objects:
        each.hide_render = each.users_collection[0].hide_render = False
    corners = np.concatenate([each.bound_box for each in objects])[:, :2]
    scene, (width, depth) = context.scene, np.ptp(corners, axis=0) + 1
    bpy.ops.object.camera_add(location=(*(corners.min(axis=0) + corners.max(axis=0)) / 2, 10))
    scene.camera, scene.world = context.object, bpy.data.worlds.new("White")
    scene.camera.data.type, scene.camera.data.ortho_scale, scene.world.color = "ORTHO", width, (1, 1, 1)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 12, False
    scene.cycles.max_bounces = 0
    scene.render.resolution_x, scene.render.resolution_y = 1200, int(1200 * depth / width)
    scene.view_settings.view_transform, scene.render.filepath = "Standard", str(path)
    bpy.ops.render.render(write_still=True)


parser = argparse.ArgumentParser(prog="blender --background --python basketball.py --")
parser.add_argument("mocap", type=Path)
parser.add_argument("output", type=Path)
arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])
output = arguments.output.resolve()
output.mkdir(parents=True, exist_ok=True)

attacker = {"name": "B", "start": ATTACKER, "behaviour": "dribble", "model": learned(DRIBBLES, "B")}
defender = {"name": "A", "start": DEFENDER, "behaviour": "run", "model": learned(RUNS, "A")}

# Not read_factory_settings, which would also turn the extension off.
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.mesh.primitive_plane_add(size=60)
context.object.name = "Floor"
bpy.ops.mesh.primitive_torus_add(location=(*BASKET, 3.05), major_radius=0.23, minor_radius=0.04)
context.object.name = "Basket"
found = pigraph.cost_map(**attacker, rival=defender, exemplars=48)
b, a = found.maps
away = np.linalg.norm(b.grid.places - BASKET, axis=-1)
for how, free in (("plain distance", b.distances < a.distances), ("cost maps", b.seconds + TO_SHOOT < a.seconds)):
    shot = b.grid.places[free][away[free].argmin()]
    print(
        f"By {how}, B shoots from ({shot[0]:.1f}, {shot[1]:.1f}), {away[free].min():.1f} m from the basket."
        f" B is there in {b.seconds_to(shot):.1f} s, and A in {a.seconds_to(shot):.1f} s."
    )
print(*found.report, sep="\n")

bpy.ops.mesh.primitive_uv_sphere_add(location=(*shot, 0.2), radius=0.2)
context.object.name = "Ball"
paint("Basket", "Ball")
render(found.objects, output / "basketball.png")
bpy.ops.wm.save_as_mainfile(filepath=str(output / "basketball.blend"))
