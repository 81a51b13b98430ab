import json
import subprocess
import sys

import bpy
import pytest
import trimesh

from pigraph.pigraph_addon.cli import run
from pigraph.tests.scenes import own, save_recording
from pigraph.tools.mixamo_rig import build_mixamo_rig


def python(folder, *words):
    return subprocess.run([sys.executable, *words], cwd=folder, capture_output=True, text=True, timeout=120)


def categories(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return sorted(source["pigraph_category"] for source in bpy.data.objects if "pigraph_category" in source)


def test_a_process_opens_a_scene_with_scripts_off_and_prints_only_its_report(tmp_path):
    own("Sofa", "couch")
    script = bpy.data.texts.new("start.py")
    script.write("open('ran', 'w')")
    script.use_module = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "set.blend"))
    done = python(tmp_path, "-m", "pigraph", "snapshot", "sit-couch", "--scene", "set.blend", "--out", "new/é 1.blend")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == ["Man: sit-couch, used Sofa.", f"Wrote {tmp_path / 'new' / 'é 1.blend'}"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["new", "set.blend", "é 1.blend"]
    assert categories(tmp_path / "new" / "é 1.blend") == ["floor", "person"]
    assert bpy.context.scene.camera


def test_a_process_refuses_in_one_line(tmp_path):
    (tmp_path / "bad.blend").write_bytes(b"BLENDER-v405" + bytes(50))
    done = python(tmp_path, "-m", "pigraph", "snapshot", "sit-couch", "--scene", "bad.blend", "--out", "a.blend")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert done.stderr.startswith("pigraph: bad.blend: ")


def test_parse_inspect_and_learn_never_load_blender(tmp_path):
    save_recording(tmp_path)
    code = """
import sys, pigraph.learning.errors
assert not {"numpy", "bpy"} & set(sys.modules)
from pigraph.pigraph_addon.cli import run
for line in ("learn . --out m.pigraph", "parse sit-couch+read-book|stand-floor", "inspect den_take1.csv --json",
             "inspect m.pigraph --json"):
    assert run(line.split()) == 0
assert "bpy" not in sys.modules
"""
    done = python(tmp_path, "-c", code)
    assert done.stderr == ""
    *_, first, second, track, model = done.stdout.splitlines()
    assert (first, second) == ("read-book+sit-couch", "stand-floor")
    assert [json.loads(track)[key] for key in ("frames", "fps", "bodies")] == [20, 10, 1]
    assert json.loads(model)["actions"] == ["perch-chair"]


def test_import_show_and_a_scan_as_the_scene(tmp_path, monkeypatch):
    save_recording(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert run(["import", "den.ply", "den_take1.csv", "--out", "a.blend"]) == 0
    assert categories(tmp_path / "a.blend") == ["person"]
    assert len(bpy.context.scene.timeline_markers) == 2
    assert run(["snapshot", "sit-chair", "--scene", "den.ply", "--out", "a.blend"]) == 0
    assert categories(tmp_path / "a.blend") == ["person"]
    assert run(["show", "lie-bed", "--histograms", "h.png"]) == 0
    assert (tmp_path / "h.png").read_bytes().startswith(b"\x89PNG")


def test_a_rig_that_has_been_through_fbx_sits(tmp_path):
    build_mixamo_rig()
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "actor.fbx"))
    words = ["--scene", str(tmp_path / "actor.fbx"), "--rig", "Armature", "--out", str(tmp_path / "a.blend")]
    assert run(["snapshot", "sit-chair", *words]) == 0
    assert categories(tmp_path / "a.blend") == ["chair", "floor"]
    rig = bpy.data.objects["Armature"]
    assert 0.4 < (rig.matrix_world @ rig.pose.bones["mixamorig:Hips"].head).z < 0.7


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "COMMAND"),
        ("snapshot sit-couch", "--out X.blend or --render X.png"),
        ("snapshot sit-couch --seed x --out old.blend", "--seed"),
        ("snapshot fly-couch --out old.blend", "fly"),
        ("snapshot sit-couch --out old.blend --render old.blend/a.png", "is not a folder"),
        ("snapshot sit-couch --out notes.txt", "must end in .blend"),
        ("snapshot sit-couch --out new/a.blend --scene notes.txt", "notes.txt: is not a scene"),
        ("snapshot sit-couch --out new/a.blend --near 1,2", "neither X,Y,Z"),
        ("snapshot sit-couch --out new/a.blend --up y", "--up is for a scan"),
        ("analyze sit --scene notes.txt --places old.blend", "must end in .json"),
        ("import notes.txt --out old.blend", "notes.txt: is not a track"),
        ("learn . --out m.pigraph", "holds no recording"),
        ("inspect gone.ply", "gone.ply"),
    ],
)
def test_a_refusal_is_one_line_and_touches_no_file(tmp_path, monkeypatch, capsys, line, cause):
    monkeypatch.chdir(tmp_path)
    for name in ("old.blend", "notes.txt"):
        (tmp_path / name).write_text("old")
    assert run(line.split()) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.blend": "old", "notes.txt": "old"}


def test_a_scan_is_taken_as_the_flags_say_and_analyze_prints_or_writes_its_places(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    room = trimesh.load(save_recording(tmp_path, x=-1.0)[0], process=False)
    trimesh.Trimesh(room.vertices[:, (1, 2, 0)] * (-100, -100, 100), room.faces).export("odd.ply")
    scene = ["--scene", "odd.ply", "--up", "-y", "--units", "cm", "--floor", "0"]
    assert run(["analyze", "sit-chair", *scene]) == 0
    printed = capsys.readouterr()
    best = json.loads(printed.out)["places"][0]["position"]
    assert 0.4 < best[2] < 0.7
    assert "odd.ply" in printed.err
    assert run(["analyze", "sit-chair", *scene, "--places", "a.json", "--picture", "a.png", "--out", "a.blend"]) == 0
    assert (tmp_path / "a.json").read_text() == printed.out
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    near = ",".join(map(str, (best[0] - 0.01, *best[1:])))
    assert run(["snapshot", "sit-chair", *scene, "--on", "odd", "--near", near, "--fitted", "--out", "b.blend"]) == 0
    assert "fitted over odd/" in capsys.readouterr().out
