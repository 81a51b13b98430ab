"""The file of a user's own grasps. Its fields are those of grasps.toml, with each shape written out."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from ..body.hand import DIGITS
from ..errors import PiGraphError
from ..io.drafts import write_text
from ..io.text import read_json
from ..io.typed import Between, Items, fault, from_json, with_repeats_marked
from .grasps import HOLD, Grasp, grasp_of

FORMAT, VERSION = "pigraph grasps", 1
_PLAIN = ("use", "both", "mirrored", "piece")  # written only where they are not the default
Number = Annotated[float, Between(-1e6, 1e6)]
Triple = Annotated[tuple[Number, ...], Items(3, 3)]
TwoTriples = Annotated[tuple[Triple, ...], Items(2, 2)]


@dataclass(frozen=True)
class _Row:
    name: str
    on: tuple[str, ...]
    fingers: Triple
    palm: Triple
    away: Triple
    shape: Annotated[tuple[Triple, ...], Items(15, 15)]
    touching: Annotated[tuple[Literal["palm", "thumb", "index", "middle", "ring", "pinky"], ...], Items(1)]
    spot: Triple | None = None
    use: tuple[str, ...] = (HOLD,)
    turns: Annotated[tuple[Number, ...], Items(1)] | None = None
    pushes: TwoTriples | None = None
    swung: TwoTriples | None = None
    both: bool = False
    mirrored: bool = True
    serves: tuple[str, ...] = ()
    piece: str = ""
    own: bool = True


def read_grasps(path: Path | str) -> tuple[Grasp, ...]:
    document = read_json(path, with_repeats_marked)
    try:
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise fault("format", f"is not {FORMAT!r}.")
        if (version := from_json(int, document.get("version"), "version")) <= VERSION:
            rows = from_json(tuple[_Row, ...], document.get("grasps"), "grasps")
            return tuple(_grasp(row, f"grasps[{number}]") for number, row in enumerate(rows))
    except PiGraphError as error:
        raise PiGraphError(f"{path}: is no file of grasps: {error}") from None
    raise PiGraphError(f"{path}: was written by a newer PiGraph (version {version}).")


def _grasp(row: _Row, where: str) -> Grasp:
    given = {key: value for key, value in vars(row).items() if value is not None}
    words = {key: [word.strip().lower() for word in given[key]] for key in ("on", "use", "serves")}
    try:
        return grasp_of(given | words | {"own": True})
    except ValueError as error:
        raise fault(where, f"{error}.") from error


def write_grasps(path: Path | str, grasps: Sequence[Grasp]) -> None:
    rows = [
        {"name": grasp.name, "on": grasp.on, "serves": grasp.serves, "shape": np.degrees(grasp.shape).round(2).tolist()}
        | {name: getattr(grasp, name).round(4).tolist() for name in ("fingers", "palm", "away", "spot")}
        | {"touching": [digit for digit, touches in zip(DIGITS, grasp.touching, strict=True) if touches]}
        | ({} if grasp.turns is None else {"turns": np.degrees(grasp.turns).round(2).tolist()})
        | {name: each.round(4).tolist() for name in ("pushes", "swung") if (each := getattr(grasp, name)) is not None}
        | {name: each for name in _PLAIN if (each := getattr(grasp, name)) != getattr(_Row, name)}
        for grasp in grasps
    ]
    write_text(path, json.dumps({"format": FORMAT, "version": VERSION, "grasps": rows}) + "\n")
