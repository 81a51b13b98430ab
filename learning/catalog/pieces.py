"""Labelled pieces, and how they become one Part."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..geometry.mesh import Look, Material, Mesh
from ..geometry.room import Labels, Part
from .palette import shaded
from .shapes import piping
from .solid import Solid

CREASE = np.radians(75)  # the facets of a five-sided cord meet at 72 degrees, and a sawn end at 90


@dataclass(frozen=True, eq=False)
class Piece:
    label: str  # the part's own name, such as `seat`
    solid: Solid
    material: Material
    continued: bool = False  # more of the piece before it, in another material


Style = Callable[[np.random.Generator], Iterable[Piece]]


def pieces(label: str, material: Material, *solids: Solid) -> Iterator[Piece]:
    """One piece for each solid."""
    return (Piece(label, solid, material) for solid in solids)


def moved(made: Iterable[Piece], move: Callable[[Solid], Solid]) -> Iterator[Piece]:
    """The pieces, all moved alike."""
    return (replace(piece, solid=move(piece.solid)) for piece in made)


def piped(label: str, cloth: Material, *solids: Solid) -> Iterator[Piece]:
    """Upholstered pieces, with a slightly darker cord sewn into their seams."""
    yield from pieces(label, cloth, *solids)
    yield from pieces("trim", shaded(cloth, "piping", 0.72), *(cord for solid in solids for cord in piping(solid)))


def grounded(vertices: Floats) -> Floats:
    """The vertices, moved to stand on z = 0 with their bounds centred in x and y."""
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    moved: Floats = vertices - np.append((low + high)[:2] / 2, low[2])
    return moved


def assemble(category: str, made: Iterable[Piece]) -> Part:
    """The pieces as one grounded, labelled and coloured Part."""
    part = gathered(category, made)
    # In Blender's precision, so that the part has the same key when it is read back, and keeps what was derived.
    vertices = grounded(part.mesh.vertices).astype(np.float32).astype(float) + 0.0
    return replace(part, mesh=Mesh(vertices, part.mesh.faces))


def gathered(category: str, made: Iterable[Piece]) -> Part:
    """The pieces as one labelled and coloured Part, where they are."""
    parts = list(made)
    sizes = [len(piece.solid.vertices) for piece in parts]
    starts = np.cumsum([0, *sizes[:-1]])
    mesh = Mesh(
        np.vstack([piece.solid.vertices for piece in parts]),
        np.vstack([piece.solid.faces + start for piece, start in zip(parts, starts, strict=True)]),
    )
    names = tuple(f"{category}:{piece.label}" for piece in parts if not piece.continued)
    labels = Labels(names, np.repeat(np.cumsum([not piece.continued for piece in parts]) - 1, sizes))
    materials = tuple(dict.fromkeys(piece.material for piece in parts))
    slots = np.repeat([materials.index(piece.material) for piece in parts], [len(piece.solid.faces) for piece in parts])
    return Part(category.capitalize(), mesh, category, labels, Look(materials, slots, CREASE))
