"""The user's library, opened as a Catalog."""

from __future__ import annotations

from pathlib import Path

from ..learning.catalog.library import Catalog


def open_catalog(library: Path | str | None) -> Catalog:
    return Catalog(None if library is None else Path(library))
