"""Whole batches of small pictures, with real Blenders and a real Dask cluster on loopback."""

import json
import shutil
import socket
import subprocess
import sys

import bpy
import numpy as np
import psutil
import pytest
from PIL import Image
from pycocotools.coco import COCO

import pigraph
from pigraph.benchmarks.loopback import cluster, differences, family, kill, samples_in, start_batch, wait_for
from pigraph.benchmarks.silhouettes import agreement
from pigraph.learning.batches import folder
from pigraph.learning.batches.job import read_plan
from pigraph.learning.batches.orders import Delivery, order_of
from pigraph.pigraph_addon.batches import process as batch_process
from pigraph.pigraph_addon.cli import run
from pigraph.tests.scenes import add, box, own, scene

__all__ = ["scene"]
pytestmark = pytest.mark.xdist_group("batches")
SENTENCES = ["She sits on a chair, reading a book", "=zorp() ../../x", "Two men sit on the couch", "He stands"]
SMALL = {"sentences": SENTENCES, "seeds": 3, "render_samples": 1, "cameras.count": 2, "cameras.size": [96, 72]}
GOOD, BAD = 18, 6
FILES = {f"{name}.png" for name in ("image", "depth", "normals", "instances", "parts", "openpose")}


def job_in(place, **changes):
    settings = SMALL | {key.replace("__", "."): value for key, value in changes.items()}
    (place / "job.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
    return place / "job.toml"


def records(out):
    return {path.parent: json.loads(path.read_text()) for path in sorted(out.glob("samples/*/*/sample.json"))}


def picture(sample, name):
    return np.array(Image.open(sample / f"{name}.png"))


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    place = tmp_path_factory.mktemp("a bätch")
    return pigraph.batch(job_in(place, keep_blend=True), place / "out", workers=0)


@pytest.fixture
def copy(serial, tmp_path):
    return shutil.copytree(serial.path, tmp_path / "out")


def test_a_refused_sentence_is_recorded_and_stops_nothing(serial):
    assert (serial.made, serial.kept, serial.failed, serial.left) == (GOOD, 0, BAD, 0)
    failures = [json.loads(path.read_text()) for path in serial.path.glob("failed/*")]
    assert len(failures) == BAD and all("zorp" in each["cause"] and each["refused"] for each in failures)
    assert all(
        {p.name for p in sample.iterdir()} == FILES | {"sample.json", "openpose.json"}
        for sample in records(serial.path)
    )
    assert not [each for each in psutil.Process().children() if "batches.worker" in " ".join(each.cmdline())]


def test_pycocotools_reads_both_files(serial):
    people, things = (COCO(str(serial.path / name)) for name in ("keypoints.json", "instances.json"))
    assert (len(people.imgs), len(people.anns)) == (GOOD, 24)
    assert {each["name"] for each in things.cats.values()} == {"person", "chair", "book", "couch", "floor"}
    for line in map(json.loads, (serial.path / "index.jsonl").read_text().splitlines()):
        sample = serial.path / line["folder"]
        assert serial.path / people.imgs[line["image_id"]]["file_name"] == sample / "image.png"
        mask = sum(people.annToMask(each) for each in people.imgToAnns[line["image_id"]])
        assert np.array_equal(mask > 0, picture(sample, "parts") > 0) and 0.4 < line["quality"] <= 1


def test_masks_and_keypoints_land_on_the_rendered_bodies(serial):
    for sample in list(records(serial.path))[::3]:
        overlap, labelled, on_body = agreement(sample, f"Sample {sample.name[-1]}")
        assert overlap > 0.99 and on_body == labelled >= 15


def test_the_camera_takes_depth_back_to_the_floor_and_keypoints_to_their_pixels(serial):
    for sample, record in records(serial.path).items():
        lens, pose = (np.array(record["camera"][name]) for name in ("intrinsics", "camera_to_world"))
        depth = picture(sample, "depth") / 1000
        rows, columns = np.nonzero((picture(sample, "instances") == 1) & (depth > 0))
        local = (
            np.c_[columns + 0.5, rows + 0.5, np.ones(len(rows))] @ np.linalg.inv(lens).T * depth[rows, columns, None]
        )
        assert np.abs(local @ pose[2, :3] + pose[2, 3]).max() < 0.002
        up = (picture(sample, "normals")[rows, columns] / 127.5 - 1) * (1, -1, -1) @ pose[2, :3]
        assert up.min() > 0.98
        person = record["people"][0]
        points, projected = (
            np.reshape(person["keypoints"], (-1, 3)),
            (person["keypoints_3d"] - pose[:3, 3]) @ pose[:3, :3] @ lens.T,
        )
        assert np.abs(projected[:, :2] / projected[:, 2:] - points[:, :2])[points[:, 2] > 0].max() < 0.05


def test_contacts_name_the_region_and_the_object(serial):
    for record in records(serial.path).values():
        nouns = {each["id"]: each["category"] for each in record["objects"]}
        touched = {(c["region"].split("_")[0], nouns[c["object"]]) for c in record["people"][0]["contacts"]}
        expected = {"She": {("hips", "chair"), ("hand", "book")}, "Two": {("hips", "couch")}, "He": {("toes", "floor")}}
        assert touched >= expected[record["sentence"].split()[0]] and ("head", "floor") not in touched


def test_a_cluster_gives_the_serial_files_though_a_worker_and_the_run_are_killed(serial, tmp_path):
    job, out = job_in(tmp_path), tmp_path / "out"
    with cluster(2) as running:
        first = start_batch(job, out, "--scheduler", running.address)
        wait_for(lambda: samples_in(out) or first.poll() is not None)
        kill(first)
        before, second = samples_in(out), start_batch(job, out, "--scheduler", running.address)
        wait_for(lambda: len(samples_in(out)) > len(before) or second.poll() is not None)
        kill(running.workers[0])
        midway, said = len(samples_in(out)), second.communicate()[0].decode()
        assert len(family(running.workers[1])) == 1
    assert 0 < len(before) < midway < GOOD and f"made: {GOOD - len(before)}. Done before: {len(before)}." in said
    assert before.items() <= samples_in(out).items() and differences(serial.path, out) == []


def test_local_workers_make_only_what_is_missing(serial, copy, tmp_path):
    shutil.rmtree(next(iter(records(copy))))
    ended = start_batch(job_in(tmp_path), copy)
    said = ended.communicate()[0]
    assert ended.returncode == 0 and f"made: 1. Done before: {GOOD - 1}." in said.decode()
    assert f"Refused before: {BAD}." in said.decode() and differences(serial.path, copy) == []


def test_a_job_may_grow_and_its_shards_add_up(copy, tmp_path):
    job = job_in(tmp_path, sentences=SENTENCES[::-1], seeds=50, cameras__count=3)
    parts = [pigraph.batch(job, copy, shard=(number, 3), limit=0, retry=True) for number in (1, 2, 3)]
    assert sum(part.kept for part in parts) == GOOD and sum(part.left for part in parts) == 4 * 50 * 3 - GOOD
    assert min(part.left for part in parts) > 120


def test_other_settings_or_changed_files_are_not_mixed_in(copy, tmp_path):
    with pytest.raises(pigraph.PiGraphError, match=r"was made with cameras.size = \[96, 72\]"):
        pigraph.batch(job_in(tmp_path, cameras__size=[64, 64]), copy)
    (tmp_path / "den.ply").write_text("one")
    pigraph.batch(job := job_in(tmp_path, rooms=["den.ply"]), copy, limit=0)
    (tmp_path / "den.ply").write_text("other")
    with pytest.raises(pigraph.PiGraphError, match=r"before den\.ply changed"):
        pigraph.batch(job, copy)
    (copy / "batch.json").unlink()
    with pytest.raises(pigraph.PiGraphError, match="Choose another folder"):
        pigraph.batch(job, copy)


def test_a_blender_that_is_killed_is_replaced(serial, tmp_path):
    going = start_batch(job_in(tmp_path), out := tmp_path / "out", "--workers", "0", "--limit", "3")
    wait_for(lambda: samples_in(out) or going.poll() is not None)
    family(going)[1].kill()
    assert "made: 4. " in going.communicate()[0].decode()
    assert not [name for name in differences(serial.path, out) if (out / name).exists() and "samples" in name]


def test_a_blender_is_replaced_after_its_shift(tmp_path, monkeypatch):
    monkeypatch.setattr(batch_process, "SHIFT", 2)
    plan, waiting = read_plan(job_in(tmp_path, sentences=SENTENCES[1])), []
    for asked in plan:
        assert batch_process.fulfil(order_of(plan, asked, (0,))).samples[0].refused
        waiting.append(
            [each.pid for each in psutil.Process().children() if "batches.worker" in " ".join(each.cmdline())]
        )
    batch_process.dismiss()
    assert list(map(len, waiting)) == [1, 0, 1] and waiting[0] != waiting[2]


def test_a_scene_that_takes_too_long_is_recorded_and_tried_again(copy, tmp_path):
    shutil.rmtree(lost := next(iter(records(copy))))
    late = pigraph.batch(job_in(tmp_path, timeout=0.01), copy, workers=0)
    assert late.made == 0 and "timeout of 0.01 s" in (copy / "failed" / f"{lost.name}.json").read_text()
    assert pigraph.batch(job_in(tmp_path), copy, limit=0).left == 1


def test_a_sample_that_cannot_be_written_whole_does_not_appear(tmp_path):
    (asked,) = read_plan(job_in(tmp_path, sentences="a", seeds=1))
    with pytest.raises(pigraph.PiGraphError, match="cannot be written"):
        folder.Folder(tmp_path).store(Delivery(asked, {0: {"image.png": b"1", "x" * 300: b"2"}}))
    assert not samples_in(tmp_path) and not any(tmp_path.glob(".drafts/*"))


def test_an_artists_set_with_its_own_cameras_and_units(scene, tmp_path):
    scene.unit_settings.scale_length = 0.01
    own("Cube.014", "couch", scale=(100,) * 3)
    box("Screen", (500, 1, 500), location=(0, -150, 0)).hide_set(True)
    lens = bpy.data.cameras.new("Main")
    lens.lens, lens.shift_x, lens.shift_y, lens.clip_end = 30, 0.1, -0.05, 1e4
    add("Main", lens, location=(0, -400, 100), rotation_euler=(np.pi / 2, 0, 0))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "set.blend"))
    (tmp_path / "broken.ply").write_text("ply")
    rooms, cameras = ["set.blend", "broken.ply"], {"cameras__named": ["Main", "Mian"], "cameras__count": 1}
    job = job_in(tmp_path, sentences="He sits on the couch", rooms=rooms, seeds=1, keep_blend=True, **cameras)
    done = pigraph.batch(job, tmp_path / "out", workers=0)
    assert (done.made, done.failed) == (2, 4) and any("Did you mean 'Main'" in line for line in done.report)
    for (sample, record), camera in zip(records(done.path).items(), ("Main", "Sample 2"), strict=True):
        assert {"Cube.014": "couch"}.items() <= {each["name"]: each["category"] for each in record["objects"]}.items()
        overlap, labelled, on_body = agreement(sample, camera)
        assert overlap > 0.99 and on_body == labelled == 17
    sample, record = next(iter(records(done.path).items()))
    assert np.array(record["camera"]["camera_to_world"])[:3, 3] == pytest.approx((0, -4, 1))
    assert 3000 < np.median(picture(sample, "depth")[picture(sample, "parts") > 0]) < 4500


def test_a_scans_couch_has_a_mask_of_its_own(data, tmp_path):
    rooms = [str(data / "rooms" / "gates381.ply")]
    job = job_in(tmp_path, sentences="He sits on the couch", rooms=rooms, seeds=1, cameras__count=1)
    ((_, record),) = records(pigraph.batch(job, tmp_path / "out", workers=0).path).items()
    couch = next(each for each in record["objects"] if each["category"] == "couch")
    assert 0.05 < couch["area"] / (96 * 72) < 0.6
    assert couch["id"] in {each["object"] for each in record["people"][0]["contacts"]}


def test_a_generated_room_is_seen_from_inside_and_has_what_the_sentence_needs(tmp_path):
    job = job_in(tmp_path, sentences="He writes on a whiteboard", rooms__place="bedroom", seeds=1, cameras__count=4)
    made = records(pigraph.batch(job, tmp_path / "out", workers=0).path)
    assert len(made) == 4
    for sample, record in made.items():
        assert {"wall", "whiteboard"} <= {each["category"] for each in record["objects"]}
        assert record["room"] == "bedroom" and record["quality"] > 0.5 and (picture(sample, "depth") > 0).mean() > 0.9


def test_one_body_wears_many_colours(serial):
    alone = [sample for sample, record in records(serial.path).items() if record["sentence"] == "He stands"]
    chests = np.array([np.median(picture(each, "image")[picture(each, "parts") == 3], axis=0) for each in alone])
    assert len({tuple(np.argsort(colour)) for colour in chests}) >= 2


def test_without_dask_one_process_does_the_work(tmp_path):
    job, code = job_in(tmp_path), "import sys; sys.modules['distributed'] = None; import pigraph.__main__"
    command = [sys.executable, "-c", code, "batch", job, "--out", tmp_path / "out", "--limit", "1"]
    assert "needs Dask" in subprocess.run([*command, "--workers", "2"], capture_output=True, text=True).stderr
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Dask is missing" in said and "made: 2." in said


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--shard 3/2", "one of so many"), ("--workers -1", "from zero up"), ("--workers 1 --scheduler x", "one of them")],
)
def test_bad_flags_write_nothing(tmp_path, capsys, flags, cause):
    assert run(["batch", str(job_in(tmp_path)), "--out", str(tmp_path / "out"), *flags.split()]) == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("pigraph.pigraph_addon.batches.cluster.CONNECTING", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(pigraph.PiGraphError, match=r"--scheduler tcp://127.* cannot be reached"):
            pigraph.batch(job_in(tmp_path), tmp_path / "out", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert not (tmp_path / "out").exists()
