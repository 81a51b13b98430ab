"""What is remembered of a library between runs. It is JSON, and losing it costs only time."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import PiGraphError
from ...io.drafts import write_text

VERSION = 2  # raise it when a model would be read, stood up or measured differently


class Index:
    """Facts about each file of one library, which hold for as long as the file's size and times stay the same."""

    def __init__(self, library: Path, cache: Path | None, files: Collection[Path]) -> None:
        """With no `cache` folder, or one inside the library, nothing is kept on disk."""
        library = library.resolve()
        name = hashlib.blake2b(bytes(library), digest_size=12).hexdigest()
        self._file = cache / f"{name}.json" if cache and not cache.resolve().is_relative_to(library) else None
        earlier = self._read()
        self._stamps = {file: _stamp(file) for file in files}
        self._facts: dict[str, dict[str, Any]] = {stamp: earlier.get(stamp, {}) for stamp in self._stamps.values()}
        self._changed = bool(earlier.keys() - self._facts.keys())

    def stamp(self, file: Path) -> str:
        return self._stamps[file]

    def get(self, file: Path, key: str) -> Any:  # noqa: ANN401 (JSON is open-ended)
        return self._facts[self._stamps[file]].get(key)

    def put(self, file: Path, key: str, fact: object) -> None:
        self._facts[self._stamps[file]][key] = json.loads(json.dumps(fact))  # as the next run will find it
        self._changed = True

    def save(self) -> None:
        """Whole or not at all. The first line is a digest of the rest, so that no damage goes unnoticed."""
        if self._file is None or not self._changed:
            return
        self._changed = False
        text = json.dumps({stamp: facts for stamp, facts in self._facts.items() if facts})
        with suppress(PiGraphError):
            write_text(self._file, f"{_digest(text)}\n{text}")

    def _read(self) -> dict[str, dict[str, Any]]:
        with suppress(OSError, ValueError):
            digest, _, text = self._file.read_text("ascii").partition("\n") if self._file else ("", "", "")
            if digest == _digest(text):
                return dict(json.loads(text))
        return {}


def _digest(text: str) -> str:
    return hashlib.blake2b(f"{VERSION} {text}".encode(errors="backslashreplace"), digest_size=12).hexdigest()


def _stamp(file: Path) -> str:
    """A .gltf keeps its geometry in the .bin files beside it."""
    facts: list[object] = [file.absolute()]
    with suppress(OSError):
        for each in [file, *(sorted(file.parent.glob("*.bin")) if file.suffix.lower() == ".gltf" else ())]:
            facts += [(stat := each.stat()).st_size, stat.st_mtime_ns, stat.st_ctime_ns]
    return _digest(repr(facts))
