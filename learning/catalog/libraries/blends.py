"""The models in .blend files: their marked assets, or else the whole file, or else its objects."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...errors import PiGraphError
from ...geometry.scan import noun_of
from ...io.text import read_text
from .entry import Asset, Entry, Interrupted, Loader
from .index import Index
from .names import category_of, known_category

CATALOGS = "blender_assets.cats.txt"


def list_blends(files: Sequence[Entry], root: Path, index: Index, loader: Loader) -> Iterator[Entry | PiGraphError]:
    """Each of `files` stands for a whole file. Blender opens only those that the index does not know."""
    unseen = [file.path for file in files if index.get(file.path, "assets") is None]
    for path, found in zip(unseen, loader.assets(unseen) if unseen else (), strict=True):
        if isinstance(found, Interrupted):
            yield found
        else:
            index.put(path, "assets", str(found) if isinstance(found, PiGraphError) else found)
    for file in files:
        if isinstance(known := index.get(file.path, "assets"), str):
            yield PiGraphError(known)
        elif known is not None:
            yield from _models(file, [Asset(*asset) for asset in known], root)


def _models(file: Entry, assets: list[Asset], root: Path) -> list[Entry]:
    """A file that is named as a chair is one chair, whatever its parts are called."""
    places = [file.path.stem, *reversed(file.path.relative_to(root).parts[:-1])]
    if marked := [asset for asset in assets if asset.marked]:
        catalogs = _catalogs(file.path, root)
        return [_entry(file, a, [*a.tags, *reversed(catalogs.get(a.catalog, ())), *places]) for a in marked]
    named = [asset for asset in assets if asset.category or known_category([asset.member.partition("/")[2]])]
    return [file] if known_category(places) or not named else [_entry(file, asset, []) for asset in named]


def _entry(file: Entry, asset: Asset, hints: list[str]) -> Entry:
    name = asset.member.partition("/")[2]
    category = noun_of(asset.category) or category_of([name, *hints], name)
    source = f"{file.source}/{asset.member}"
    return replace(
        file,
        category=category,
        name=name,
        source=source,
        member=asset.member,
        author=asset.author,
        licence=asset.licence,
    )


def _catalogs(file: Path, root: Path) -> dict[str, list[str]]:
    """Each catalog's path by its UUID, from the nearest definition above the file."""
    for folder in file.parents[: len(file.relative_to(root).parts)]:
        with suppress(PiGraphError):
            if (folder / CATALOGS).is_file() and (folder / CATALOGS).resolve().is_relative_to(root.resolve()):
                rows = (line.strip().split(":") for line in read_text(folder / CATALOGS).split("\n"))
                return {row[0].lower(): row[1].split("/") for row in rows if len(row) > 1}
    return {}
