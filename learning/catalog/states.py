"""Props that open, light up and hold a drink, made of the same pieces as the rigid ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..errors import unknown
from ..geometry.mesh import Mesh
from ..geometry.room import Part, Placed
from ..geometry.transforms import upright
from . import cavities
from .fittings import lightswitch
from .generate import STYLES, generate, style_of
from .palette import DRINK
from .pieces import Piece, gathered, moved
from .props import book, bottle, crockery, laptop, microwave, phone
from .solid import Solid, joined
from .working import Hinge, Prop

VESSELS = ("bottle", "cup", "bowl")
LID_GAP = 0.0024  # m: between a closed lid's glass and the base, which clears the keys
DOOR_SWING = np.radians(95)
_PICTURE = ("screen", "picture")
_POURED = {"wine": "Wine", "longneck": "Tea", "water": "Orange"}  # by the style of bottle


def working(noun: str, rng: np.random.Generator, style: str | None = None) -> Prop:
    """A new prop in state 0, with its style, proportions and colours drawn from `rng`."""
    if noun not in _MAKERS:
        raise unknown("object", noun, _MAKERS)
    return _MAKERS[noun](rng, style_of(noun, _STYLES.get(noun, STYLES[noun]), rng, style))


def as_prop(part: Part) -> Prop:
    """A rigid mesh as a prop with no leaf. A vessel is moved in its frame, onto the Z axis: see `standing_prop`."""
    if part.category not in VESSELS:
        on_top = np.array([(*part.mesh.bounds[:, :2].mean(axis=0), part.mesh.bounds[1, 2]), (0, 0, 1)])
        return Prop(part, button=on_top if part.category == "phone" else None)
    centred = replace(part, mesh=Mesh(part.mesh.vertices - (*cavities.axis_of(part.mesh), 0), part.mesh.faces))
    cavity = cavities.measured(centred, deep=part.category == "bottle")
    return Prop(centred, cavity=cavity, drink=None if part.category == "bowl" else DRINK.named("Tea"))


def standing_prop(placed: Placed) -> tuple[Prop, Floats]:
    """A thing of the room as a prop, and the transform that leaves it where it is. Its Track starts from that."""
    prop = as_prop(placed.part)
    return prop, placed.transform @ upright(placed.part.mesh.vertices[0] - prop.part.mesh.vertices[0], 0.0)


def _piece(noun: str, name: str, made: Iterable[Piece]) -> Part:
    return replace(gathered(noun, made), name=name, category=None)


def _split(made: Iterable[Piece], *labels: str) -> tuple[list[Piece], list[Piece]]:
    """The pieces without these labels, and those with."""
    every = list(made)
    return [each for each in every if each.label not in labels], [each for each in every if each.label in labels]


def _bounds(made: Iterable[Piece], *labels: str) -> Floats:
    return joined(*(each.solid for each in made if each.label in labels or not labels)).bounds


def _cup(rng: np.random.Generator, style: str) -> Prop:
    made, (drink,) = _split(crockery.CUPS[style](rng), "drink")
    return Prop(gathered("cup", made), cavity=cavities.of_lathe(made[0].solid, crockery.SIDES), drink=drink.material)


def _bowl(rng: np.random.Generator, style: str) -> Prop:
    made = list(crockery.BOWLS[style](rng))
    return Prop(gathered("bowl", made), cavity=cavities.of_lathe(made[0].solid, crockery.SIDES))


def _bottle(rng: np.random.Generator, style: str) -> Prop:
    made = list(bottle.CLEAR[style](rng))
    cavity = cavities.of_lathe(made[0].solid, bottle.SIDES)
    return Prop(gathered("bottle", made), cavity=cavity, drink=DRINK.named(_POURED[style]))


def _laptop(rng: np.random.Generator, style: str) -> Prop:
    made = list(laptop.STYLES[style](rng))
    first = [each.label for each in made].index("lid")
    base, upper = made[:first], made[first:]
    _, y, z = _bounds(base, "hinge").mean(axis=0)
    glass = next(each.solid for each in upper if each.label == "glass")
    normal = glass.face_vectors[np.linalg.norm(glass.face_vectors, axis=1).argmax()]
    angle = float(np.arccos(-abs(normal[2]) / np.linalg.norm(normal)))
    shift = np.array([_bounds(base, "base")[1, 1] - y, LID_GAP])

    def shut(solid: Solid) -> Solid:
        return solid.at(0, -y, -z).turned(x=angle).at(0, y + shift[0], z + shift[1])

    # The point that closing leaves in place, so that the open lid is where a rigid laptop has it.
    turn = np.array([(np.cos(angle), -np.sin(angle)), (np.sin(angle), np.cos(angle))])
    pivot = np.array([0, *np.add(np.linalg.solve(np.eye(2) - turn, shift), (y, z))])
    lid, picture = _split(moved(upper, shut), *_PICTURE)
    hinge = Hinge(pivot, np.array([-1.0, 0, 0]), angle)
    return Prop(gathered("laptop", base), _piece("laptop", "Lid", lid), hinge, _piece("laptop", "Screen", picture))


def _book(rng: np.random.Generator, style: str) -> Prop:
    lower, upper, pivot = book.halves(rng, style)
    return Prop(gathered("book", lower), _piece("book", "Cover", upper), Hinge(pivot, np.array([0, -1.0, 0]), np.pi))


def _phone(rng: np.random.Generator, style: str) -> Prop:
    made = list(phone.STYLES[style](rng))
    lift = -_bounds(made)[0, 2]
    body, picture = _split(moved(made, lambda solid: solid.at(z=lift)), *_PICTURE)
    button = np.array([(0, -0.02, _bounds(picture)[1, 2]), (0, 0, 1)])
    return Prop(gathered("phone", body), light=_piece("phone", "Screen", picture), button=button)


def _microwave(rng: np.random.Generator, style: str) -> Prop:
    rest, door = _split(microwave.STYLES[style](rng), "door", "window", "handle")
    rest, (body,) = _split(rest, "body")
    proud = _bounds(door, "door")[1, 1] - body.solid.bounds[0, 1] + 0.0005
    door = list(moved(door, lambda solid: solid.at(y=-proud)))
    rest = [*microwave.hollowed(body, _bounds(door, "door")), *rest]
    middle = _bounds([*rest, *door])[:, 1].mean()
    rest, door = (list(moved(made, lambda solid: solid.at(y=-middle))) for made in (rest, door))
    (left, _, low), (_, back, _) = _bounds(door, "door")
    hinge = Hinge(np.array([left, back, low]), np.array([0, 0, -1.0]), DOOR_SWING)
    return Prop(gathered("microwave", rest), _piece("microwave", "Door", door), hinge)


def _lightswitch(rng: np.random.Generator, style: str) -> Prop:
    made = list(lightswitch.STYLES[style](rng))
    low, high = _bounds(made)
    plate, rocker = _split(moved(made, lambda solid: solid.at(0, -(low[1] + high[1]) / 2, -low[2])), "switch")
    paddle, tilt = rocker[0].solid, lightswitch.TILT
    middle = paddle.bounds.mean(axis=0)
    out, up = np.array([0, -np.cos(tilt), -np.sin(tilt)]), np.array([0, -np.sin(tilt), np.cos(tilt)])
    proud, top = ((paddle.vertices - middle) @ np.column_stack([out, up])).max(axis=0)
    button = np.array([middle + proud * out + 0.55 * top * up, out])
    hinge = Hinge(middle, np.array([-1.0, 0, 0]), 2 * tilt)
    return Prop(gathered("lightswitch", plate), _piece("lightswitch", "Rocker", rocker), hinge, button=button)


_MAKERS: dict[str, Callable[[np.random.Generator, str], Prop]] = {
    "bottle": _bottle,
    "bowl": _bowl,
    "cup": _cup,
    "laptop": _laptop,
    "book": _book,
    "phone": _phone,
    "orange": lambda rng, style: Prop(generate("orange", rng, style)),
    "banana": lambda rng, style: Prop(generate("banana", rng, style)),
    "microwave": _microwave,
    "lightswitch": _lightswitch,
}
_STYLES = {"book": tuple(book.BINDINGS), "lightswitch": ("rocker",)}
NOUNS = tuple(_MAKERS)
