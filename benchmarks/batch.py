"""Batches: on a real cluster beside a serial run, with kills; and a long one, for its memory and its keypoints."""

from __future__ import annotations

import argparse
import json
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from pycocotools.coco import COCO
from scipy.ndimage import binary_dilation

from .judged import quiet
from .loopback import cluster, differences, family, kill, samples_in, start_batch, wait_for
from .outside import outside_folder
from .silhouettes import agreement

EXAMPLE = Path(__file__).parents[1] / "examples" / "batch.toml"
SENTENCES = (
    "Someone sits on the couch",
    "Someone sits on a chair, reading a book",
    "Someone stands, drinking from a cup",
    "Someone lies on the couch",
    "Two people sit on the sofa",
)
CAMERAS, CHECKED = 4, 50


def timed(job: Path, out: Path, *flags: str) -> float:
    began, run = time.perf_counter(), start_batch(job, out, *flags)
    if run.wait():
        raise SystemExit(run.communicate()[1].decode())
    return time.perf_counter() - began


def on_a_cluster(job: Path, scratch: Path) -> None:
    serial = scratch / "serial"
    one = timed(job, serial, "--workers", "1")
    count = len(samples_in(serial))
    print(f"one worker    {count} samples in {one:.0f} s: {3600 * count / one:.0f} an hour a core", flush=True)
    with cluster(2) as running:
        two = timed(job, out := scratch / "two", "--scheduler", running.address)
        rate = f"{1800 * count / two:.0f} an hour a core, {one / two:.2f} times as fast"
        print(f"two workers   {two:.0f} s: {rate}; files that differ: {len(differences(serial, out))}", flush=True)
        run = start_batch(job, out := scratch / "killed", "--scheduler", running.address)
        wait_for(lambda: len(samples_in(out)) >= count / 4)
        kill(run)
        before, run = samples_in(out), start_batch(job, out, "--scheduler", running.address)
        wait_for(lambda: len(samples_in(out)) >= count / 2)
        kill(running.workers[0])
        midway, report = len(samples_in(out)), run.communicate()[0].decode().splitlines()[0]
    again = sum(samples_in(out)[name] != written for name, written in before.items())
    print(f"the run killed at {len(before)} and resumed, and a worker killed at {midway}. {report}")
    print(f"written again: {again}; files that differ: {len(differences(serial, out))}")


def at_length(samples: int, scratch: Path) -> None:
    """Small pictures, since it is their number that matters. Half of them are in a real scan."""
    rooms, seeds = ["", str(outside_folder("PIGRAPH_TEST_DATA") / "rooms" / "living_room.ply")], samples // 40
    settings = {"sentences": SENTENCES, "rooms": rooms, "seeds": seeds, "render_samples": 1, "keep_blend": True}
    settings |= {"cameras.count": CAMERAS, "cameras.size": [192, 144]}
    (job := scratch / "job.toml").write_text("".join(f"{key} = {json.dumps(each)}\n" for key, each in settings.items()))
    run, sizes, blenders = start_batch(job, out := scratch / "long", "--workers", "1"), [], set[int]()
    while run.poll() is None:
        with suppress(psutil.NoSuchProcess):
            processes = family(run)
            blenders |= {each.pid for each in processes if "batches.worker" in " ".join(each.cmdline())}
            sizes.append((len(samples_in(out)), sum(each.memory_info().rss for each in processes) / 1e6))
        time.sleep(1)
    print(run.communicate()[0].decode(), f"Blenders started: {len(blenders)}", sep="")
    done, megabytes = np.transpose(sizes)
    for low in range(0, samples, step := samples // 10):
        own = megabytes[(done > low) & (done < low + step)]
        print(f"samples {low:4} to {low + step:4}: all processes hold {np.median(own):.0f} MB, at most {own.max():.0f}")
    check_keypoints(out)


def check_keypoints(out: Path) -> None:
    with quiet():
        coco = COCO(str(out / "keypoints.json"))
    on_mask = []
    for annotation in coco.anns.values():
        points, mask = np.reshape(annotation["keypoints"], (-1, 3)), coco.annToMask(annotation)
        x, y = np.minimum(points[points[:, 2] == 2, :2], np.array(mask.shape[::-1]) - 1).astype(int).T
        on_mask += binary_dilation(mask, np.ones((3, 3)))[y, x].tolist()
    print(f"pycocotools: {len(coco.imgs)} images, {len(coco.anns)} people")
    print(f"visible keypoints within a pixel of their person's mask: {sum(on_mask)} of {len(on_mask)}")
    folders = sorted(out.glob("samples/*/*"))
    some = [folders[n] for n in np.random.default_rng(0).permutation(len(folders))[:CHECKED]]
    overlaps, labelled, on_body = np.transpose([agreement(each, f"Sample {each.name.split('-')[1]}") for each in some])
    print(f"against Cycles, {len(some)} samples: mask overlap {overlaps.mean():.4f}, at least {overlaps.min():.4f}")
    print(f"keypoints within a pixel of the rendered body: {on_body.sum():.0f} of {labelled.sum():.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--job", type=Path, default=EXAMPLE)
    parser.add_argument("--long", type=int, metavar="SAMPLES", help="a multiple of 40")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new one, in which the results stay")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := arguments.keep or Path(scratch)).mkdir(exist_ok=not arguments.keep)
        if arguments.long:
            at_length(arguments.long, folder)
        else:
            on_a_cluster(arguments.job, folder)


if __name__ == "__main__":
    main()
