"""The seats and beds of Sweet Home 3D's libraries, chosen by their names and tags and never by their shapes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..learning.catalog.libraries.entry import Entry
from ..learning.catalog.libraries.sweet_home import list_sweet_home, read_sweet_home
from ..learning.catalog.pieces import grounded
from ..learning.geometry.mesh import Mesh
from ..learning.geometry.room import Part
from .outside import outside_folder

SEATS = ("chair", "armchair", "stool", "couch", "bench", "bed")
# A set, and baby, gym, pool and camping gear.
LEFT_OUT = ("Armchair ottoman", "Crib", "Abdominal bench", "Air mattress", "Hammock", "Sleeping bag")
MISTRANSLATED = {"Little bank": "bench", "Wood bank": "bench"}


def sweet_home_entries(folder: Path | None = None) -> Iterator[Entry]:
    """Every model of the .sh3f files in the folder, which by default is the one that PIGRAPH_SH3D names."""
    for path in sorted((folder or outside_folder("PIGRAPH_SH3D")).rglob("*.sh3f")):
        for entry in list_sweet_home(path, path.name):
            if isinstance(entry, Entry):
                yield replace(entry, category=MISTRANSLATED.get(entry.name, entry.category))


def is_seat(entry: Entry) -> bool:
    return entry.category in SEATS and entry.name not in LEFT_OUT


def is_no_seat(entry: Entry) -> bool:
    """What is left out is neither."""
    return entry.category not in SEATS


def bare_part(entry: Entry) -> Part:
    """Standing on z = 0 and facing -Y, with no labels and no look. Its name is unique."""
    mesh = read_sweet_home(entry).mesh
    used, faces = np.unique(mesh.faces, return_inverse=True)
    name = f"{entry.path.stem}_{Path(entry.member).stem}"
    return Part(name, Mesh(grounded(mesh.vertices[used]), faces.reshape(-1, 3)), entry.category, credit=entry.credit)


def sweet_home_seats(folder: Path | None = None) -> list[Part]:
    return [bare_part(entry) for entry in sweet_home_entries(folder) if is_seat(entry)]


def sweet_home_models(folder: Path | None = None) -> Iterator[Part]:
    """The seats, and all that is none."""
    return (bare_part(entry) for entry in sweet_home_entries(folder) if is_seat(entry) or is_no_seat(entry))
