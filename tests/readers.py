"""A small file for each reader of text, with how it is read and what that should give."""

import json
import struct
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import trimesh

from pigraph.learning.action_plots.files import read_plot
from pigraph.learning.action_plots.labels import read_events
from pigraph.learning.catalog.libraries.reading import read_models
from pigraph.learning.catalog.listing import list_library
from pigraph.learning.errors import PiGraphError
from pigraph.learning.gestures.files import read_schema
from pigraph.learning.io.bone_maps import read_map
from pigraph.learning.io.interactions import ranges_path, read_ranges
from pigraph.learning.io.scans import find_scan, read_scan
from pigraph.learning.io.tracks import read_track_file
from pigraph.learning.language.word_files import read_words
from pigraph.learning.locomotion.library import words_of
from pigraph.learning.manipulation.grasp_files import read_grasps
from pigraph.learning.screenplay.reading import read_script


class Sample(NamedTuple):
    text: str
    read: Callable  # of the file's path
    expected: object
    beside: dict = {}  # noqa: RUF012 (other files, by name)


def pretty(value):
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


def named(path, name):
    return next(each for each in path.parent.iterdir() if each.name.lower() == name)


def track(path):
    """Frames, rate, and the first joint's name and last place."""
    file = read_track_file(path)
    return [(file.frames, round(file.fps), t.names[0], t.positions[-1, 0].round(3).tolist()) for t in file.tracks]


def scan(path):
    mesh = read_scan(path).mesh
    return mesh.vertices.tolist(), mesh.faces.tolist()


def labels(path):
    found = read_scan(named(path, "den.obj")).labels
    return found and (found.names, found.vertex_pieces.tolist())


def listed(path):
    found = list_library(path.parent, None, None).models
    return sorted((kind, e.path.name, e.name, e.author) for kind, entries in found.items() for e in entries)


def library_model(path):
    listing = list_library(path if path.suffix.lower() == ".sh3f" else path.parent, None, None)
    part = next(read_models(next(iter(listing.models.values())), listing.root, None))
    if isinstance(part, PiGraphError):
        raise part
    return part.mesh.vertices.round(3).tolist(), [
        (m.name, m.colour) for m in (part.look.materials if part.look else ())
    ]


def plot(path):
    found = read_plot(path)
    return [item.noun for item in found.items], [(step.action, step.objects, step.duration) for step in found.steps]


def gesture(path):
    found = read_schema(path)
    return found.name, found.hand, [segment.path.hold for segment in found.segments]


def script(path):
    return [
        (s.heading, [(b.actor, b.verb, b.speech and b.speech.text) for b in s.beats]) for s in read_script(path).scenes
    ]


PLACES = ((0.5, 1.25, 2), (0.75, 1.25, 2), (1.5, -1.25, 2.5))  # of every joint, in three frames
CORNERS, FACES = [[0, 0, 0], [1.5, 0, 0], [0, 2.25, 0], [0, 0, 0.5]], [[0, 1, 2], [0, 1, 3]]
ROWS = "".join("{} {} {}\n".format(*corner) for corner in CORNERS)
OBJ = "# café\n" + "".join(f"v {row}\n" for row in ROWS.splitlines()) + "f 1 2 3\nf 1 2 4\n"
PAINTED, MTL = "mtllib look.mtl\nusemtl café\n" + OBJ, "newmtl café\nKd 0.25 0.5 1\n"
CATALOG = "name#1=Café chair\nmodel#1=/m/a.OBJ\nwidth#1=150\ndepth#1=50\nheight#1=225\n"
BVH = """HIERARCHY
ROOT Hüfte
{
 OFFSET 0 0 0
 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
 JOINT Knie
 {
  OFFSET 0 -0.5 0
  CHANNELS 3 Zrotation Xrotation Yrotation
  End Site
  {
   OFFSET 0 -0.5 0
  }
 }
}
MOTION
Frames: 3
Frame Time: 0.1
""" + "".join("{} {} {} 0 0 0 0 45.5 0\n".format(*place) for place in PLACES)
ASF = """# café
:units
 angle deg
:root
 order TX TY TZ RX RY RZ
:bonedata
 begin
  name arm
  direction 1 0 0
  length 0.5
  axis 0 0 90 XYZ
  dof rx
 end
:hierarchy
 begin
  root arm
 end
"""
AMC = ":FULLY-SPECIFIED\n" + "".join(
    "{}\nroot {} {} {} 0 0 0\narm 9.5\n".format(n, *p) for n, p in enumerate(PLACES, 1)
)
NTU = "3\n" + "".join(
    "1\n7 0 1 1 1 1 0 0.1 0.2 2\n25\n" + "{} {} {} 1 2 3 4 1 0 0 0 2\n".format(*place) * 25 for place in PLACES
)
SKELETONS = [{"trackingId": 7, "timestamp": n * 10**6, "jointPositions": [p] * 25} for n, p in enumerate(PLACES)]
AZURE = [{"timestamp_usec": n * 10**5, "bodies": [{"joint_positions": [p] * 32}]} for n, p in enumerate(PLACES)]
PLY = "ply\nformat ascii 1.0\ncomment café\nelement vertex 4\n" + "".join(f"property float {a}\n" for a in "xyz")
PLY += f"element face 2\nproperty list uchar int vertex_indices\nend_header\n{ROWS}3 0 1 2\n3 0 1 3\n"
GROUPS = {"segGroups": [{"label": "Canapé:Seat", "segments": [7]}]}
SEGMENTS = {"segIndices": [7, 7, 7, 2]}
GRASP = {"name": "à moi", "on": ["cup"], "fingers": [0, 1, 0], "palm": [1, 0, 0], "away": [0, 0, 1.5]}
GRASP |= {"touching": ["thumb", "index"], "shape": [[0, 0, 90]] * 15}
LAST = list(PLACES[-1])

TABLES = {
    "named.csv": Sample(
        "time,Hüfte_x,Hüfte_y,Hüfte_z\n" + "".join("{},{},{},{}\n".format(n / 10, *p) for n, p in enumerate(PLACES)),
        track,
        [(3, 10, "Hüfte", LAST)],
    ),
    "kinect.csv": Sample(
        "".join(f"{n * 10**6}" + ",{},{},{},2".format(*p) * 25 + "\n" for n, p in enumerate(PLACES)),
        track,
        [(3, 10, "SpineBase", LAST)],
    ),
    "den.xyz": Sample("x,y,z\n" + ROWS.replace(" ", ","), scan, (CORNERS, [])),
    "den.interactions.txt": Sample(
        "0.5-3,stand:floor\n3.5-12,sit:canapé|read:book\n",
        lambda path: [each[:3] for each in read_ranges(ranges_path(path.with_name("den.csv")))],
        [(0.5, 3, (("stand", "floor"),)), (3.5, 12, (("sit", "canapé"), ("read", "book")))],
    ),
    "labels.csv": Sample(
        "frame_num,action_label,hand_state,obj_state\n0,move hand,free,N/A\n30,use cup,free,1\n59,use cup,free,1\n",
        read_events,
        [(("move", ("hand",), -1), 0.5), (("use", ("cup",), 1), 0.5)],
    ),
    "words.csv": Sample(
        "word,meaning\ncanapé,couch\nflop down,sit\n", read_words, {"canapé": "couch", "flop down": "sit"}
    ),
    "index.csv": Sample(
        "file,category,name,author\na.obj,couch,Big sofa,René\nb.obj,chair,Seat,\n",
        listed,
        [("chair", "b.obj", "Seat", ""), ("couch", "a.obj", "Big sofa", "René")],
        {"a.obj": OBJ, "b.obj": OBJ},
    ),
    "clips index.csv": Sample(
        "file,description\n01_01,walk\n01_02,café run\n",
        lambda path: words_of(path.with_name("01_02.bvh")).removeprefix(path.parent.name).split()[:2],
        ["café", "run"],
    ),
}
SAMPLES = TABLES | {
    "take.bvh": Sample(BVH, track, [(3, 10, "Hüfte", LAST)]),
    "take.amc": Sample(AMC, track, [(3, 120, "root", LAST)], {"take.asf": ASF}),
    "take.asf": Sample(ASF, lambda path: track(named(path, "take.amc")), [(3, 120, "root", LAST)], {"take.amc": AMC}),
    "take.skeleton": Sample(NTU, track, [(3, 30, "SpineBase", LAST)]),
    "pigraphs.json": Sample(pretty({"id": "café", "skeletons": SKELETONS}), track, [(3, 10, "SpineBase", LAST)]),
    "azure.json": Sample(pretty({"frames": AZURE}), track, [(3, 10, "PELVIS", LAST)]),
    "den.ply": Sample(PLY, scan, (CORNERS, FACES)),
    "den.obj": Sample(OBJ, scan, (CORNERS, FACES)),
    "den.pcd": Sample(
        f"# café\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS 4\nDATA ascii\n{ROWS}", scan, (CORNERS, [])
    ),
    "den.pts": Sample(f"4\n{ROWS}", scan, (CORNERS, [])),
    "den.segs.json": Sample(pretty(SEGMENTS | GROUPS), labels, (("canapé:seat",), [0, 0, 0, -1]), {"den.obj": OBJ}),
    "den.aggregation.json": Sample(
        pretty(GROUPS), labels, (("canapé:seat",), [0, 0, 0, -1]), {"den.obj": OBJ, "den.segs.json": pretty(SEGMENTS)}
    ),
    "scenes.json": Sample(
        pretty({"scenes": [{"id": "café", "mesh": "den.obj"}]}),
        lambda path: getattr(find_scan(path.parent, "café"), "name", None),
        "den.obj",
        {"den.obj": OBJ},
    ),
    "chair.obj": Sample(PAINTED, library_model, (CORNERS, [("café", (0.25, 0.5, 1))]), {"look.mtl": MTL}),
    "look.mtl": Sample(MTL, library_model, (CORNERS, [("café", (0.25, 0.5, 1))]), {"chair.obj": PAINTED}),
    "plot.txt": Sample(
        "# café\npour bottle cup\ndrink cup\n",
        plot,
        (["bottle", "cup"], [("pour", ("bottle", "cup"), None), ("drink", ("cup",), None)]),
    ),
    "plot.json": Sample(
        pretty(
            {
                "items": [{"name": "thé", "noun": "cup", "state": 1, "position": [0.25, 0.5]}],
                "steps": [{"action": "drink", "objects": ["thé"], "duration": 2.5, "hand": "left"}],
            }
        ),
        plot,
        (["cup"], [("drink", ("thé",), 2.5)]),
    ),
    "gesture.json": Sample(
        pretty({"name": "olé", "hand": "left", "segments": [{"path": {"end": {"body": "nose"}, "hold": 0.5}}]}),
        gesture,
        ("olé", "left", [0.5]),
    ),
    "bones.json": Sample(
        pretty({"version": 1, "bones": {"pelvis": "Hüfte", "head": None}}), read_map, {"pelvis": "Hüfte", "head": None}
    ),
    "words.txt": Sample("canapé = couch\nflop down = sit\n", read_words, {"canapé": "couch", "flop down": "sit"}),
    "grasps.json": Sample(
        pretty({"format": "pigraph grasps", "version": 1, "grasps": [GRASP]}),
        lambda path: [(g.name, g.on, g.touching.sum(), np.degrees(g.shape[0, 2])) for g in read_grasps(path)],
        [("à moi", ("cup",), 2, 90)],
    ),
    "tea.fountain": Sample(
        "INT. CAFÉ - DAY\n\nZOË sits on the couch.\n\nZOË\nOlé.\n\nShe stands up.\n",
        script,
        [("INT. CAFÉ - DAY", [("ZOË", "sit", None), ("ZOË", "say", "Olé."), ("ZOË", "standup", None)])],
    ),
}


def edited_glb(edit):
    """A small GLB, whose JSON has been through `edit`."""
    content = trimesh.Trimesh(CORNERS, FACES, process=False).export(file_type="glb")
    (length,) = struct.unpack_from("<I", content, 12)
    description = json.loads(content[20 : 20 + length])
    edit(description)
    text, rest = json.dumps(description).encode(), content[20 + length :]
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest


def read(folder, name, content, called=None):
    """What the reader of a sample makes of these bytes in its place."""
    folder.mkdir(exist_ok=True)
    for other, text in SAMPLES[name].beside.items():
        (folder / other).write_text(text, "utf-8")
    (path := folder / (called or name)).write_bytes(content)
    return SAMPLES[name].read(path)
