"""Has a second Blender read .blend, FBX and glTF models, so that nothing of them touches the open file."""

from __future__ import annotations

import json
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...learning.catalog.libraries.entry import Asset, Entry, Interrupted
from ...learning.catalog.libraries.looks import Mapped, Painted, coloured
from ...learning.errors import PiGraphError
from ...learning.geometry.mesh import Look, Mesh
from ...learning.geometry.room import Part
from ...learning.io.surfaces import MOST_ELEMENTS
from ..second_blender import start_worker

WORKER = Path(__file__).with_name("worker.py")
PATIENCE = 120.0  # s for one file


class BlenderLoader:
    def assets(self, files: Sequence[Path]) -> Iterator[list[Asset] | PiGraphError]:
        for answer in _answers([{"path": str(file), "task": "list", "most": MOST_ELEMENTS} for file in files]):
            yield answer if isinstance(answer, PiGraphError) else [Asset(*asset) for asset in answer["assets"]]

    def models(self, entries: Sequence[Entry], root: Path) -> Iterator[Part | PiGraphError]:
        common = {"task": "read", "root": str(root), "most": MOST_ELEMENTS}
        jobs = [{"path": str(entry.path), "member": entry.member, **common} for entry in entries]
        for entry, answer in zip(entries, _answers(jobs), strict=True):
            yield answer if isinstance(answer, PiGraphError) else _part(entry.name, answer)


def _answers(jobs: list[dict[str, Any]]) -> Iterator[dict[str, Any] | PiGraphError]:
    """A file that crashes Blender costs only itself: another Blender goes on with the next."""
    with tempfile.TemporaryDirectory(prefix="pigraph-") as scratch:
        for number, job in enumerate(jobs):
            answer = Path(scratch, f"{number}.json")
            if not answer.exists() and not Path(scratch, f"{number}.begun").exists():
                _run(Path(scratch), list(enumerate(jobs))[number:])
            if not answer.exists():
                yield Interrupted(f"{job['path']}: Blender crashed, hung or did not start when it was to read it.")
            elif "error" in (said := json.loads(answer.read_text("ascii"))):
                yield PiGraphError(
                    f"{job['path']}{'/' * bool(job.get('member'))}{job.get('member', '')}: {said['error']}."
                )
            elif job["task"] == "read":
                with np.load(answer.with_suffix(".npz"), allow_pickle=False) as arrays:
                    said |= dict(arrays)
                yield said
            else:
                yield said


def _run(scratch: Path, jobs: list[tuple[int, dict[str, Any]]]) -> None:
    (scratch / "jobs").write_text(json.dumps(jobs), "ascii")
    if not (worker := start_worker(WORKER, scratch)):
        return
    try:
        begun, deadline = 0, time.monotonic() + PATIENCE
        while worker.poll() is None and time.monotonic() < deadline:
            time.sleep(0.02)
            while begun < len(jobs) and (scratch / f"{jobs[begun][0]}.begun").exists():
                begun, deadline = begun + 1, time.monotonic() + PATIENCE
    finally:
        worker.kill()
        worker.wait()


def _part(name: str, said: dict[str, Any]) -> Part:
    materials = tuple(
        Painted(title, tuple(colour), roughness, metallic, "plain", said[f"picture{number}"].tobytes(), opacity)
        for number, (title, colour, roughness, metallic, opacity) in enumerate(said["materials"])
    )
    look: Look | None = Mapped(materials, said["slots"].astype(np.intp), uvs=said["uvs"].astype(float))
    if len(said["colours"]):
        look = coloured(name, said["colours"].astype(float))
    elif not any(material.name for material in materials):
        look = None
    return Part(name, Mesh(said["vertices"], said["faces"].astype(np.intp)), look=look)
