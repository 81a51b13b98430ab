"""The base of the robot cup."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..geometry.mesh import Look, Mesh, joined
from ..geometry.room import Labels
from .palette import ALLOY, CASING, PLASTIC, TINT
from .pieces import Piece, gathered
from .shapes import box, lathe
from .working import Prop

WHEEL = 0.011  # m: its radius
DECK = 0.024  # m above the table


def wheeled(prop: Prop) -> Prop:
    """A vessel, DECK higher, on a round base with a wheel at either side and a skid. It drives along -Y."""
    part, noun = prop.part, prop.part.category or "cup"
    foot = part.mesh.vertices[part.mesh.vertices[:, 2] < 0.01, :2]
    radius = max(float(np.linalg.norm(foot, axis=1).max()), 0.032)
    chassis = lathe([(radius - 0.004, 0.004), (radius, 0.007), (radius, DECK - 0.002), (radius - 0.002, DECK)])
    tyre = lathe([(WHEEL - 0.001, -0.003), (WHEEL, -0.002), (WHEEL, 0.002), (WHEEL - 0.001, 0.003)], 20)
    hub = lathe([(0.55 * WHEEL, -0.006), (0.55 * WHEEL, 0.0035)], 12)
    base = gathered(
        noun,
        [
            Piece("base", chassis, CASING.named("White")),
            *(
                Piece("wheel", each, material)
                for solid, material in ((tyre, PLASTIC.named("Graphite")), (hub, ALLOY.named("Silver")))
                for each in solid.turned(y=np.pi / 2).at(radius + 0.003, 0, WHEEL).pair()
            ),
            Piece("skid", lathe([(0.002, 0), (0.005, 0.005)], 10).at(y=0.7 * radius), ALLOY.named("Silver")),
            Piece("trim", box((0.016, 0.004, 0.004), 0.001).at(0, 0.001 - radius, 0.015), TINT.named("Blue")),
        ],
    )
    assert base.labels
    assert base.look
    own = part.labels or Labels((), np.full(len(part.mesh.vertices), -1))
    look = part.look or Look((CASING.named("Putty"),), np.zeros(len(part.mesh.faces), int))
    whole = replace(
        part,
        mesh=joined([Mesh(part.mesh.vertices + np.array([0, 0, DECK]), part.mesh.faces), base.mesh]),
        labels=Labels(
            own.names + base.labels.names, np.r_[own.vertex_pieces, base.labels.vertex_pieces + len(own.names)]
        ),
        look=Look(
            look.materials + base.look.materials,
            np.r_[look.face_materials, base.look.face_materials + len(look.materials)],
            look.crease,
        ),
    )
    return replace(prop, part=whole, cavity=None if prop.cavity is None else prop.cavity + np.array([0, DECK]))
