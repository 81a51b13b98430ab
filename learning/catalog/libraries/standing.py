"""Brings a model to metres, Z up and front -Y, as far as its format and its category's usual size and shape tell."""

from __future__ import annotations

import itertools
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import PiGraphError
from ...geometry.mesh import Mesh
from ...geometry.transforms import about_z
from .usual import Example, Samples, described, examples, samples_of

LONGEST = 12.0  # m: no furniture is longer, and a mug measured in millimetres is
Y_UP_TO_Z_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
# An export with its scale applied twice is a hundred times too small.
UNITS = {0.01: "centimetres", 0.001: "millimetres", 0.0254: "inches", 100.0: "hundreds of metres"}
ODD_SIZE = np.log(3.0)  # from the usual length, within which a model is believed to be in metres
OTHER_UNIT = np.log(2.0)  # and within which it must come in another unit
INCH_DOUBT = 0.25  # added to that miss, as a small chair in centimetres is likelier than a large one in inches
LAID_DOWN = frozenset({"book", "notebook", "phone", "pen", "marker"})  # modelled any way up, whatever the format
HANDLED = "cup"  # has no front, and is turned to have its handle where the hand expects it
THIN = 0.05  # of the longest side, added to each, as the thickness of a sheet says little
PROPORTION_WEIGHT, CREST_WEIGHT = 0.35, 0.5  # against the form's
ALIKE = 0.6  # the most that a model may be unlike its category and still be turned to suit it
SURE = 0.12  # how much more like its category a turned model must be
ON_ZERO = 0.01  # of its size: a model whose lowest point is this near to zero was made standing there


def unit_of(where: Path, mesh: Mesh, category: str, stated: bool) -> float:
    """Metres to one of the file's units. If a catalog has `stated` the size, it is only checked."""
    length = float(np.ptp(mesh.bounds, axis=0).max())
    usual = np.array([example.size.max() for example in examples(category, kin=False)])
    if not len(usual):
        if length > LONGEST:
            raise PiGraphError(f"{where}: is {length:,.0f} units long, so it is not in metres.")
        return 1.0

    def miss(scale: float) -> float:
        return float(np.abs(np.log(length * scale / usual)).min()) + INCH_DOUBT * (UNITS.get(scale) == "inches")

    if miss(1.0) < ODD_SIZE and length <= LONGEST:
        return 1.0
    if not stated and miss(best := min(UNITS, key=miss)) < OTHER_UNIT:
        return best
    measure = "m" if stated else "units"
    raise PiGraphError(f"{where}: is {length:,.2f} {measure} long, and a {category} is about {usual.mean():.2f} m.")


def turn_of(mesh: Mesh, category: str, up_known: bool, front_known: bool) -> Floats:
    """(3, 3): the quarter turns that stand the model up and face it to -Y. In doubt it stays as it is."""
    size = np.ptp(mesh.bounds, axis=0)
    if category in LAID_DOWN:
        return _by_proportions(size, category)
    _, on_y, on_z = np.abs(mesh.bounds[0]) < ON_ZERO * size.max()
    ups = [np.eye(3)] if up_known or on_z > on_y else [Y_UP_TO_Z_UP] if on_y > on_z else [np.eye(3), Y_UP_TO_Z_UP]
    if (front_known and category != HANDLED) or not (usual := examples(category)):
        return ups[0]
    samples = samples_of(mesh)
    turns = [np.rint(about_z(quarter * np.pi / 2)) @ up for up in ups for quarter in range(4)]
    shapes, proportions = np.array([_unlikeness(samples, turn, usual) for turn in turns]).T
    # Another heading is a further guess, so it has to be surer than another up axis. A bare box stays as it is.
    aside, tipped = np.arange(len(turns)) % 4 > 0, np.arange(len(turns)) >= 4
    better = (shapes < shapes[0] - SURE / 4) & ((shapes < ALIKE) | ~aside)
    costs = np.where(better, shapes + proportions + SURE * (aside + 0.75 * tipped), np.inf)
    costs[0] = shapes[0] + proportions[0]
    best: Floats = turns[int(costs.argmin())]
    return best


def _unlikeness(samples: Samples, turn: Floats, usual: list[Example]) -> tuple[float, float]:
    """To the nearest example: of the shape within its box, and of the box."""
    own = described(Samples(samples.points @ turn.T, samples.normals @ turn.T))
    misses = [
        (
            float(1 - own.form @ each.form + CREST_WEIGHT * np.linalg.norm(own.crest - each.crest)),
            PROPORTION_WEIGHT * _disproportion(own.size, each.size),
        )
        for each in usual
    ]
    return min(misses, key=sum)


def _by_proportions(size: Floats, category: str) -> Floats:
    """A small flat or long thing has no form to go by. What faced the front is turned to face up."""
    lying = Y_UP_TO_Z_UP.T
    tips = [np.eye(3), lying, lying @ np.rint(about_z(np.pi / 2))]
    turns = [np.rint(about_z(angle)) @ tip for angle, tip in itertools.product((0, np.pi / 2), tips)]
    misses = [min(_disproportion(np.abs(turn) @ size, each.size) for each in examples(category)) for turn in turns]
    best: Floats = turns[int(np.argmin(misses + SURE * (np.arange(len(turns)) > 0)))]
    return best


def _disproportion(size: Floats, usual: Floats) -> float:
    return float(np.std(np.log((size / size.max() + THIN) / (usual / usual.max() + THIN))))


def assumed(scale: float, turn: Floats) -> list[str]:
    """What was taken for granted, in words that follow `was`."""
    said = [f"taken to be in {UNITS[scale]}"] if scale != 1 else []
    if turn[2, 2] != 1:
        return [*said, "taken to have Y up" if turn[2, 1] == 1 else "laid down"]
    return said + ["turned to face the front"] * int(turn[0, 0] != 1)
