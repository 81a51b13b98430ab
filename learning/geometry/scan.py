"""A scanned place, and the Room that it stands for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..beat import plain_word
from .cache import by_content
from .floor import bottom, floor_height
from .frames import own_frame
from .mesh import Mesh
from .pieces import by_majority, submesh
from .room import FLOOR, Labels, Part, Placed, Room
from .transforms import to_local

# metres: a scan with no floor whose lowest point is in this range, as a desk's top is, keeps its own zero
ZERO_IS_GROUND = (-0.05, 1.2)

# What other data sets call the things that the PiGraphs nouns name.
SYNONYMS = {
    **dict.fromkeys(("sofa", "settee", "loveseat", "sectional", "sofabed"), "couch"),
    **dict.fromkeys(("officechair", "deskchair", "diningchair", "swivelchair", "foldingchair"), "chair"),
    **dict.fromkeys(("sofachair", "loungechair", "recliner", "reclinerchair"), "armchair"),
    **dict.fromkeys(("diningtable", "kitchentable"), "table"),
    **dict.fromkeys(("bookshelf", "bookshelves"), "bookcase"),
    **dict.fromkeys(("ground", "flooring"), FLOOR),
    "barstool": "stool",
    "bedsidetable": "nightstand",
    "television": "tv",
    "telephone": "phone",
}


@dataclass(frozen=True, eq=False)
class Scan:
    """Metres, Z up. Vertices are in the file's order, which its labels count on."""

    name: str
    mesh: Mesh
    labels: Labels | None = None
    piece_objects: tuple[int, ...] = ()  # for each of labels.names; pieces with one id are one object
    colours: Floats | None = None  # (V, 3), sRGB from 0 to 1
    notes: tuple[str, ...] = ()  # what was odd or assumed, for the user
    floor: float | None = None  # its height, where that is known and need not be looked for


def noun_of(label: str) -> str:
    """The category that a label names: `Sofa:Seat` is `couch`."""
    noun = plain_word(label.partition(":")[0])
    return SYNONYMS.get(noun, noun)


def plain_label(label: str) -> str:
    """A label as the model spells it: `Sofa: Arm Rest` is `couch:armrest`."""
    part = plain_word(label.partition(":")[2])
    return f"{noun_of(label)}:{part}" if part else noun_of(label)


def room_of(scan: Scan) -> Room:
    """Each labelled object as a part in its own frame; the floor and the unlabelled rest in the scan's frame."""
    parts = list(_parts(scan))
    floor = _floor(scan, parts) if scan.floor is None else scan.floor
    return Room(tuple(Placed(p) if p.category in (FLOOR, None) else _in_own_frame(p, floor) for p in parts), floor)


def _parts(scan: Scan) -> Iterator[Part]:
    if scan.labels is None:
        yield Part(scan.name, scan.mesh)
        return
    names = [plain_label(name) for name in scan.labels.names]
    objects: dict[tuple[str, int], list[int]] = {}
    for piece, (name, owner) in enumerate(zip(names, scan.piece_objects, strict=True)):
        objects.setdefault((noun_of(name), 0 if noun_of(name) == FLOOR else owner), []).append(piece)
    vertex_pieces = scan.labels.vertex_pieces
    face_pieces = by_majority(scan.mesh.faces, vertex_pieces)
    seen: Counter[str] = Counter()
    for (noun, _), pieces in objects.items():
        mesh, own_pieces = _take(scan.mesh, vertex_pieces, face_pieces, pieces)
        if len(mesh.vertices):
            seen[noun] += 1
            name = noun if seen[noun] == 1 else f"{noun}.{seen[noun]}"
            yield Part(name, mesh, noun, Labels(tuple(names[piece] for piece in pieces), own_pieces))
    rest, _ = _take(scan.mesh, vertex_pieces, face_pieces, [-1])
    if len(rest.vertices):
        yield Part(f"{scan.name} (unlabelled)", rest)


def _take(mesh: Mesh, vertex_pieces: Ints, face_pieces: Ints, pieces: list[int]) -> tuple[Mesh, Ints]:
    """Some pieces as a mesh, and each of its vertices' index into `pieces`, which are in rising order."""
    vertices, faces = np.isin(vertex_pieces, pieces), np.isin(face_pieces, pieces)
    taken, old = submesh(mesh, vertices, faces)
    # A corner borrowed from a neighbouring object takes the piece of a face that needs it.
    borrowed = np.zeros(len(old), np.intp)
    borrowed[taken.faces] = face_pieces[faces, None]
    return taken, np.searchsorted(pieces, np.where(vertices[old], vertex_pieces[old], borrowed))


@by_content(maxsize=16)
def floor_of(part: Part) -> float | None:
    return floor_height(part.mesh)


def _floor(scan: Scan, parts: list[Part]) -> float:
    """What is labelled as furniture is never taken for the floor."""
    kinds = {part.category: part for part in parts}
    if FLOOR in kinds:
        found = floor_of(kinds[FLOOR])
        return float(np.median(kinds[FLOOR].mesh.vertices[:, 2])) if found is None else found
    if None in kinds and (found := floor_of(kinds[None])) is not None:
        return found
    lowest = bottom(scan.mesh)
    return 0.0 if ZERO_IS_GROUND[0] <= lowest <= ZERO_IS_GROUND[1] else lowest


def _in_own_frame(part: Part, floor: float) -> Placed:
    frame = own_frame(part.mesh, floor)
    mesh = Mesh(to_local(frame, part.mesh.vertices), part.mesh.faces)
    return Placed(Part(part.name, mesh, part.category, part.labels), frame)
