"""A synthetic performance whose true pose is known, and writers of it in each track format."""

import json
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import INDEX
from pigraph.learning.body.limits import RELAXED
from pigraph.learning.body.motion import Motion
from pigraph.learning.body.rotations import from_angles, to_quaternions
from pigraph.learning.io import kinect
from pigraph.learning.io.json_tracks import AZURE_JOINTS

FRAMES, FPS = 24, 30
TIMES = np.arange(FRAMES) / FPS
Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
LIMBS = {"hip": "thigh", "knee": "calf", "ankle": "foot", "shoulder": "upperarm", "elbow": "lowerarm", "wrist": "hand"}
COCO = {f"{word}_{name}": f"{joint}_{word[0]}" for word in ("left", "right") for name, joint in LIMBS.items()}
_SENSOR = {
    **LIMBS,
    **{"spinebase": "pelvis", "spinemid": "spine_02", "spineshoulder": "spine_03", "neck": "neck_01", "head": "head"},
    **{"pelvis": "pelvis", "spinenavel": "spine_01", "spinechest": "spine_03", "clavicle": "clavicle", "foot": "ball"},
    **{"hand": "middle_01", "handtip": "middle_01", "thumb": "thumb_03"},
}
SEATED = {"thigh": (-80, -8, 0), "calf": (75, 0, 0), "upperarm": (-30, -15, -20), "lowerarm": (-70, 0, 0)}


def performance(end=SEATED):
    """The built-in man stands for half of the frames, then moves to a pose given in degrees for his left side."""
    skeleton, share = builtin("man").skeleton, np.clip(np.linspace(-1.2, 1.2, FRAMES), 0, 1)
    angles = np.tile(RELAXED, (FRAMES, 1, 1))
    for prefix, degrees in end.items():
        for joint in np.flatnonzero(joints.named(prefix)):
            mirror = (1, -1, -1) if joints.NAMES[joint].endswith("_r") else 1
            angles[:, joint] += share[:, None] * np.radians(degrees) * mirror
    angles[:, 0, 2] += 0.7
    ankle = skeleton.forward(np.zeros(3), from_angles(angles))[0][:, INDEX["foot_l"]]
    root = np.array([1, 2, skeleton.heads[INDEX["foot_l"], 2]]) - ankle
    return Motion(root, to_quaternions(from_angles(angles)), FPS)


@cache
def truth():
    """(T, J, 3): where the man's joints are as he sits down."""
    return performance().joints(builtin("man").skeleton)[0]


def pick(positions, names):
    return positions[:, [INDEX[name] for name in names]]


def sensor_points(names):
    """The truth under the joint names of Kinect or Azure Kinect. The face is left unseen."""
    points = np.full((FRAMES, len(names), 3), np.nan)
    for column, name in enumerate(names):
        word = name.lower().replace("_", "")
        side = "_l" if word.endswith("left") else "_r" if word.endswith("right") else ""
        if joint := _SENSOR.get(word.removesuffix("left").removesuffix("right")):
            points[:, column] = truth()[:, INDEX[joint + side]]
    return points


def camera():
    """Sensor space to the room's, for a sensor 1.4 m up that looks 15 degrees down."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_euler("xz", (105, 170), degrees=True).as_matrix(), (0.5, -1, 1.4)
    return matrix


def in_sensor(names=kinect.JOINTS):
    return (sensor_points(names) - camera()[:3, 3]) @ camera()[:3, :3]


def joint_csv(positions=None, times=TIMES, names=tuple(COCO)):
    positions = pick(truth(), COCO.values()) if positions is None else positions
    header = ",".join(["time", *(f"{name}_{axis}" for name in names for axis in "xyz")])
    rows = (
        ",".join(f"{value:.6f}" for value in (time, *row.ravel())) for time, row in zip(times, positions, strict=True)
    )
    return "\n".join([header, *rows]) + "\n"


def kinect_csv(states=2):
    values = np.concatenate([in_sensor(), np.broadcast_to(states, (FRAMES, 25))[..., None]], axis=2)
    rows = (
        [str(9 * 10**10 + round(time * 1e7)), *(f"{v:g}" for v in row.ravel())]
        for time, row in zip(TIMES, values, strict=True)
    )
    return "".join(",".join(row) + "\n" for row in rows)


def two_people():
    """(frame, id, positions in sensor space): a second person comes for frames 6 to 11, and nobody is in frame 15."""
    second = in_sensor() + np.array([1.0, 0, 0]) @ camera()[:3, :3]
    rows = [(frame, 2**63 + 2, second[frame]) for frame in range(6, 12)]
    rows += [(frame, 2**63 + 1, in_sensor()[frame]) for frame in range(FRAMES) if frame != 15]
    return sorted(rows, key=lambda row: row[0])


def pigraphs_json(**changes):
    skeletons = [
        {
            "trackingId": body,
            "timestamp": 10**12 + round(frame / FPS * 1e7),
            "jointPositions": points.tolist(),
            "jointConfidences": [1] * 25,
        }
        for frame, body, points in two_people()
    ]
    return json.dumps({"id": "x", "camera": camera().ravel().tolist(), "skeletons": skeletons} | changes)


def azure_json():
    points = np.nan_to_num(in_sensor(AZURE_JOINTS) * (-1000, -1000, 1000))
    frames = [
        {"timestamp_usec": 500 + round(time * 1e6), "bodies": [{"body_id": 3, "joint_positions": row.tolist()}]}
        for time, row in zip(TIMES, points, strict=True)
    ]
    frames[0]["bodies"] = []
    return json.dumps({"frames": frames})


def ntu_skeleton():
    lines, rows = [str(FRAMES)], two_people()
    for frame in range(FRAMES):
        here = [row for row in rows if row[0] == frame]
        lines.append(str(len(here)))
        for _, body, points in here:
            lines += [f"{body} 0 1 1 1 1 0 0.1 0.2 2", "25"]
            lines += [f"{x:.5f} {y:.5f} {z:.5f} 1 2 3 4 1 0 0 0 2" for x, y, z in points]
    return "\n".join(lines) + "\n"


def bvh(motion=None, axes=None, linear=Y_UP * 100, order="ZXY"):
    """The man's rig in his own rest pose; or, with `axes` (J, 3, 3), with each bone's axes turned and no human rest."""
    skeleton, scale = builtin("man").skeleton, np.linalg.norm(linear[0])
    positions, turns = (motion or performance()).joints(skeleton)
    axes = linear / scale @ skeleton.bind if axes is None else axes
    world, lines, columns = linear / scale @ turns @ axes.swapaxes(1, 2), [], [positions[:, 0] @ linear.T]

    def write(joint, parent):
        offset = axes[parent] @ skeleton.offsets[joint] * scale if joint else (5, 5, 5)
        channels = ("3" if joint else "6 Xposition Yposition Zposition") + "".join(f" {a}rotation" for a in order)
        lines.extend([f"{'JOINT' if joint else 'ROOT'} {joints.NAMES[joint]}", "{"])
        lines.extend(["OFFSET {:.5f} {:.5f} {:.5f}".format(*offset), f"CHANNELS {channels}"])
        local = world[:, parent].swapaxes(1, 2) @ world[:, joint] if joint else world[:, 0]
        columns.append(Rotation.from_matrix(local).as_euler(order, degrees=True))
        for child in np.flatnonzero(joint == joints.PARENTS):
            write(child, joint)
        if joint not in joints.PARENTS:
            lines.extend(
                [
                    "End Site",
                    "{",
                    "OFFSET {:.5f} {:.5f} {:.5f}".format(*axes[joint] @ skeleton.bones[joint] * scale),
                    "}",
                ]
            )
        lines.append("}")

    write(0, -1)
    rows = (" ".join(f"{value:.4f}" for value in row) for row in np.hstack(columns))
    return "\n".join(["HIERARCHY", *lines, "MOTION", f"Frames: {len(positions)}", "Frame Time: 0.033333", *rows]) + "\n"


WRITERS = {
    "named.csv": joint_csv,
    "kinect.csv": kinect_csv,
    "pigraphs.json": pigraphs_json,
    "azure.json": azure_json,
    "ntu.skeleton": ntu_skeleton,
    "rig.bvh": bvh,
}


@cache
def sample(name):
    return WRITERS[name]()


def saved(folder, name, text=None):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(sample(name) if text is None else text, encoding="utf-8")
    return path


def acclaim(motion=None, linear=Y_UP * 100):
    """An ASF and an AMC of the man, with random axes. A bone ends at its first child; links reach the others."""
    skeleton, turn = builtin("man").skeleton, linear / np.linalg.norm(linear[0])
    positions, turns = (motion or performance()).joints(skeleton)
    world, rng = turn @ turns @ skeleton.bind.swapaxes(1, 2) @ turn.T, np.random.default_rng(0)
    names, ends = ["root", *joints.NAMES[1:]], skeleton.tails.copy()
    for joint in range(joints.COUNT - 1, 0, -1):
        ends[joints.PARENTS[joint]] = skeleton.heads[joint]
    ends[0] = skeleton.heads[0]
    bones, hierarchy = [], []
    values = {
        "root": np.c_[positions[:, 0] @ linear.T, Rotation.from_matrix(world[:, 0]).as_euler("xyz", degrees=True)]
    }

    def add(name, parent, vector, more):
        direction = "direction {:.7f} {:.7f} {:.7f}".format(*turn @ vector / np.linalg.norm(vector))
        bones.append(
            f" begin\n  name {name}\n  {direction}\n  length {np.linalg.norm(linear @ vector):.6f}\n{more} end\n"
        )
        hierarchy.append(f"  {parent} {name}\n")
        return name

    for joint, parent in enumerate(joints.PARENTS[1:], 1):
        above, gap, angles = names[parent], skeleton.heads[joint] - ends[parent], rng.integers(-90, 90, 3)
        above = add(f"link{joint}", above, gap, "") if gap.any() else above
        add(
            names[joint],
            above,
            ends[joint] - skeleton.heads[joint],
            "  axis {} {} {} XYZ\n  dof rx ry rz\n".format(*angles),
        )
        axes = Rotation.from_euler("xyz", angles, degrees=True).as_matrix()
        local = axes.T @ world[:, parent].swapaxes(1, 2) @ world[:, joint] @ axes
        values[names[joint]] = Rotation.from_matrix(local).as_euler("xyz", degrees=True)
    head = ":version 1.10\n:units\n  angle deg\n:root\n  order TX TY TZ RX RY RZ\n  axis XYZ\n  position 0 0 0\n"
    frames = (
        f"{frame + 1}\n"
        + "".join(f"{name} {' '.join(f'{v:.4f}' for v in own[frame])}\n" for name, own in values.items())
        for frame in range(len(positions))
    )
    asf = f"{head}:bonedata\n{''.join(bones)}:hierarchy\n begin\n{''.join(hierarchy)} end\n"
    return asf, f":FULLY-SPECIFIED\n:DEGREES\n:SAMPLES-PER-SECOND {FPS}\n" + "".join(frames)


def saved_acclaim(folder, name="01_take.amc", motion=None):
    asf, amc = acclaim(motion)
    saved(folder, name.partition("_")[0] + ".asf", asf)
    return saved(folder, name, amc)
