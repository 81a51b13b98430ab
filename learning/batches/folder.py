"""The folder of a batch. What is in it is the only record of what is done, so a run that is killed resumes."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..errors import PiGraphError
from ..io.drafts import unwritable, write_text
from ..io.text import read_json
from .job import VERSION, Plan, located
from .orders import Delivery, Failure

SETTINGS, RECORD = "batch.json", "sample.json"
LISTS = ("index.jsonl", "keypoints.json", "instances.json")
ABANDONED = 3600  # s; a younger draft may be another run's


@dataclass(frozen=True)
class Folder:
    root: Path

    def sample(self, name: str) -> Path:
        """They are spread over 256 folders, since a hundred thousand in one are slow to list."""
        return self.root / "samples" / name[:2] / name

    def failure(self, name: str) -> Path:
        return self.root / "failed" / f"{name}.json"

    def is_refused(self, name: str) -> bool:
        with suppress(PiGraphError, KeyError, TypeError):
            return self.failure(name).exists() and bool(read_json(self.failure(name))["refused"])
        return False

    def samples(self) -> Iterator[Path]:
        for group in sorted((self.root / "samples").glob("??")):
            yield from sorted(group.glob("*-*"))

    def settings_for(self, plan: Plan) -> dict[str, Any]:
        """What to `claim` it with. Samples that were made in another way are never mixed with a job's own."""
        settings, path = _settings(plan), self.root / SETTINGS
        if path.exists():
            return _agreed(read_json(path), settings, path, any(self.samples()))
        if taken := [name for name in ("samples", *LISTS) if (self.root / name).exists()]:
            raise PiGraphError(f"{self.root}: has `{taken[0]}`, but no {SETTINGS}. Choose another folder.")
        return settings

    def claim(self, settings: dict[str, Any]) -> None:
        write_text(self.root / SETTINGS, json.dumps({"version": VERSION, **settings}, indent=1))
        for draft in (self.root / ".drafts").glob("*"):
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > ABANDONED:
                    shutil.rmtree(draft)

    def store(self, delivery: Delivery) -> None:
        """Each sample appears whole, by one rename, or not at all."""
        scene, draft = delivery.scene, self.root / ".drafts" / uuid.uuid4().hex
        try:
            if delivery.blend:
                _fill(draft, {"scene": delivery.blend})
                (self.root / "scenes").mkdir(exist_ok=True)
                (draft / "scene").replace(self.root / "scenes" / f"{scene.id}.blend")
            for camera, files in delivery.samples.items():
                name = scene.sample(camera)
                if isinstance(files, Failure):
                    record = {"id": name, **asdict(scene), **asdict(files)}
                    write_text(self.failure(name), json.dumps(record, indent=1, ensure_ascii=False))
                else:
                    _fill(draft / name, files)
                    _move(draft / name, self.sample(name))
                    self.failure(name).unlink(missing_ok=True)
        except OSError as error:
            raise unwritable(self.root, error) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _fill(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True)
    for name, content in files.items():
        with (folder / Path(name).name).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # or after a power cut, a sample that counts as done may hold empty files


def _move(draft: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.rename(target)
    except OSError:
        if not target.is_dir():  # else another run has made the same sample meanwhile
            raise


def _settings(plan: Plan) -> dict[str, Any]:
    """All that shapes a sample and is not in its name."""
    job = plan.job
    cameras = {f"cameras.{name}": value for name, value in asdict(plan.job.cameras).items() if name != "count"}
    fixed = {**cameras, "render_samples": job.render_samples, "model": job.model, "words": job.words}
    paths = {name: path for name in plan.inputs if (path := located(plan.home, name)) and path.is_file()}
    return {"settings": json.loads(json.dumps(fixed)), "files": {name: _digest(path) for name, path in paths.items()}}


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise PiGraphError(f"{path}: cannot be read: {error.strerror or error}.") from error


def _agreed(earlier: Any, now: dict[str, Any], path: Path, begun: bool) -> dict[str, Any]:  # noqa: ANN401 (JSON)
    try:
        if earlier["version"] > VERSION:
            raise PiGraphError(f"{path}: was written by a newer PiGraph.")
        before = {part: dict(earlier[part]) for part in now}
    except (KeyError, TypeError, ValueError) as error:
        raise PiGraphError(f"{path}: is damaged, or is not PiGraph's.") from error
    if not begun:
        return now
    for name, value in now["settings"].items():
        if (was := before["settings"].get(name, value)) != value:
            raise PiGraphError(f"{path.parent}: was made with {name} = {json.dumps(was)}. Choose another folder.")
    for name, digest in now["files"].items():
        if before["files"].get(name, digest) != digest:
            raise PiGraphError(f"{path.parent}: was made before {name} changed. Rename that, or choose another folder.")
    return {part: before[part] | now[part] for part in now}
