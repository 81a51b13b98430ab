"""The models of a set. Each is drawn by its own name, so that no other thing changes it."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field, replace

import numpy as np

from ..catalog import states
from ..catalog.decor import DECOR, decor
from ..catalog.generate import STYLES, generate
from ..catalog.library import Catalog
from ..catalog.pieces import grounded
from ..catalog.working import Prop
from ..geometry.mesh import Look, Material, Mesh, joined
from ..geometry.normals import components
from ..geometry.room import Labels, Part
from ..geometry.transforms import to_world
from ..manipulation.laying import made_handy
from .habits import HUNG

HINGED = ("microwave", "lightswitch", "laptop", "book", "phone")  # a library's model of these would have no states
ON_END = ("pen", "marker")  # they are generated as they are held
HANGING = 0.15  # m; a deeper model of what belongs on a wall is one that stands
HANDY_SHELF = 1.05  # m above the floor
# The styles that a part is drawn from, where the others do not suit every use.
SUITED = {
    "chair": ("slat_back", "upholstered", "shell"),
    "couch": ("rolled_arm", "mid_century", "boxy"),
    "table": ("dining", "oval"),
    "desk": ("writing", "studio"),
    "stool": ("low_round", "square"),
    "bed": ("double", "upholstered"),
    "monitor": ("office",),
    "cup": ("mug",),
}


@dataclass(frozen=True)
class Workshop:
    catalog: Catalog
    seed: int
    place: str = ""
    props: dict[bytes, Prop] = field(default_factory=dict)  # by the key of a part that was made whole, its pieces

    def draws(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed % 2**63, zlib.crc32(f"{self.place}/{purpose}".encode())])

    def can_make(self, noun: str) -> bool:
        return noun in DECOR or noun in self.catalog.categories

    def make(self, noun: str, name: str = "", style: str | None = None, state: float = 0.0) -> Part:
        """The library's model if it has one. Things of one noun and name are alike, as a table's chairs are."""
        rng = self.draws(f"{noun}/{name}")
        if noun in self.catalog.categories and noun not in HINGED:
            part = self.catalog.retrieve(noun, self.draws(f"{noun}/{name}"))
            on_legs = noun in HUNG and np.ptp(part.mesh.bounds[:, 1]) > HANGING
            if (part.credit and not on_legs) or noun not in STYLES:
                return replace(part, name=noun.capitalize())
        if noun in DECOR:
            return decor(noun, rng)
        style = style or (str(rng.choice(SUITED[noun])) if noun in SUITED else None)
        if noun not in states.NOUNS:
            part = generate(noun, rng, style)
            lying = Mesh(grounded(part.mesh.vertices[:, [0, 2, 1]] * (1, 1, -1)), part.mesh.faces)
            return replace(part, mesh=lying) if noun in ON_END else _with_a_gap(part) if noun == "bookcase" else part
        prop = made_handy(states.working(noun, rng, style))
        part = whole(prop, state)
        self.props[part.key] = prop
        return part


def _with_a_gap(bookcase: Part) -> Part:
    """Without the books on the right of the shelf that is handiest, so that a script's book can lie there."""
    assert bookcase.labels and bookcase.look
    vertices, faces = bookcase.mesh.vertices, bookcase.mesh.faces
    labels = np.array(bookcase.labels.names)[bookcase.labels.vertex_pieces]
    shells = components(len(vertices), faces[:, :2].ravel(), faces[:, 1:].ravel())
    x, _, z = (np.bincount(shells, axis)[shells] / np.bincount(shells)[shells] for axis in vertices.T)
    shelves = np.unique(z[labels == "bookcase:shelf"].round(3))
    handy = np.abs(shelves[:-1] - HANDY_SHELF).argmin()
    gone = np.isin(labels, ("bookcase:books", "bookcase:print")) & (x > 0) & (np.searchsorted(shelves, z) == handy + 1)
    kept = ~gone[faces[:, 0]]
    return replace(
        bookcase,
        mesh=Mesh(vertices[~gone], (np.cumsum(~gone) - 1)[faces[kept]]),
        labels=replace(bookcase.labels, vertex_pieces=bookcase.labels.vertex_pieces[~gone]),
        look=replace(bookcase.look, face_materials=bookcase.look.face_materials[kept]),
    )


def whole(prop: Prop, state: float) -> Part:
    """A prop as one rigid part, shut or open."""
    swing = prop.hinge.swung(np.array([state]))[0] if prop.hinge else np.eye(4)
    moving = [part for part in (prop.leaf, prop.light if state else None) if part]
    parts = [prop.part, *(replace(p, mesh=Mesh(to_world(swing, p.mesh.vertices), p.mesh.faces)) for p in moving)]
    names, materials, pieces, slots = list[str](), list[Material](), [], []
    for part in parts:
        assert part.labels and part.look
        pieces.append(part.labels.vertex_pieces + len(names))
        slots.append(part.look.face_materials + len(materials))
        names += part.labels.names
        materials += part.look.materials
    assert prop.part.look
    look = Look(tuple(materials), np.concatenate(slots), prop.part.look.crease)
    labels = Labels(tuple(names), np.concatenate(pieces))
    return replace(prop.part, mesh=joined([part.mesh for part in parts]), labels=labels, look=look)
