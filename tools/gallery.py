"""Renders the README's picture: `python -m pigraph.tools.gallery docs/images/gallery.jpg`."""

from __future__ import annotations

import argparse
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import Object
from mathutils import Matrix
from PIL import Image, ImageDraw, ImageFont

import pigraph

from ..benchmarks.judged import empty_scene, quiet
from ..learning.arrays import Floats
from ..learning.body.joints import SIDES
from ..learning.geometry.sightlines import Blockers, marks_at
from ..learning.geometry.views import looking
from ..pigraph_addon.camera.framing import SENSOR_HEIGHT
from ..pigraph_addon.camera.stills import render_still
from ..pigraph_addon.camera.subjects import SKIN, read_subject
from ..pigraph_addon.characters.figures import read_figure
from ..pigraph_addon.scene import scene

SHOTS = (  # a sentence and its seed
    ("A woman sits on the couch and reads a book.", 0),
    ("He types on a keyboard and looks at the monitor.", 1),
    ("An old woman writes on the whiteboard.", 1),
    ("An old man sits on a stool and drinks from a mug.", 0),
    ("She leans on the desk and makes a phone call.", 2),
    ("In an armchair, feet up on a stool, he watches TV.", 2),
    ("Lying on the floor, a girl writes in a notebook.", 0),
    ("Gran and Theo sit on the sofa. He checks his phone.", 0),
    ("A boy sits on the bed, using a laptop.", 2),
)
COLUMNS = 3
SIZE, HAND_SIZE = (640, 480), (400, 400)  # pixels, as are the next three
CAPTION, TYPE, GUTTER = 72, 23, 6
LINE = 54  # characters of a caption
PAPER, INK = "#f6f5f2", "#26262a"
SAMPLES, HAND_SAMPLES = 8, 3
QUALITY = 86
HAND_DISTANCE, HAND_FIELD = 0.6, 0.34  # metres from a hand, and across its picture
ASIDE = 0.15  # the cost of a close-up at right angles to the shot, where hiding the whole hand costs one


def rendered(people: Sequence[Object], size: tuple[int, int], samples: int) -> Image.Image:
    """What the scene's camera sees."""
    with tempfile.TemporaryDirectory() as folder, quiet():
        render_still(Path(folder, "shot.png"), people, 0.0, size, samples)
        with Image.open(Path(folder, "shot.png")) as image:
            return image.convert("RGB")


def close_ups(people: Sequence[Object]) -> Iterator[tuple[str, Image.Image]]:
    """A name and a picture for each hand. It moves the scene's camera."""
    camera: Any = scene().camera
    blockers, towards = read_subject(people).blockers, np.array(camera.matrix_world)[:3, 2]
    camera.data.lens = SENSOR_HEIGHT * HAND_DISTANCE / HAND_FIELD
    for number, person in enumerate(people, 1):
        for side, hand in zip(SIDES, read_figure(person).hands, strict=True):
            camera.matrix_world = Matrix(_clear_view(blockers, hand, towards).tolist())
            yield f"person{number}_{side}", rendered(people, HAND_SIZE, HAND_SAMPLES)


def captioned(picture: Image.Image, sentence: str) -> Image.Image:
    tile = Image.new("RGB", (picture.width, picture.height + CAPTION), PAPER)
    tile.paste(picture)
    middle, font = (picture.width / 2, picture.height + CAPTION / 2), ImageFont.load_default(TYPE)
    ImageDraw.Draw(tile).multiline_text(middle, textwrap.fill(sentence, LINE), INK, font, "mm", align="center")
    return tile


def sheet_of(tiles: Sequence[Image.Image]) -> Image.Image:
    across, down = tiles[0].width + GUTTER, tiles[0].height
    sheet = Image.new("RGB", (COLUMNS * across - GUTTER, -(-len(tiles) // COLUMNS) * down), PAPER)
    for number, tile in enumerate(tiles):
        sheet.paste(tile, (number % COLUMNS * across, number // COLUMNS * down))
    return sheet


def _clear_view(blockers: Blockers, hand: Floats, towards: Floats) -> Floats:
    """(4, 4): a camera that sees most of a hand's joints, from as near to the side `towards` as it can."""
    headings, pitches = np.meshgrid(np.radians(np.arange(0, 360, 20)), np.radians([10, 30, 55]))
    rotations = looking(headings.ravel(), pitches.ravel())
    places = hand.mean(axis=0) + HAND_DISTANCE * rotations[..., 2]
    best = np.argmin(blockers.hidden(marks_at(hand, 1.0, SKIN), places) - ASIDE * rotations[..., 2] @ towards)
    transform = np.eye(4)
    transform[:3, :3], transform[:3, 3] = rotations[best], places[best]
    return transform


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the picture to write")
    parser.add_argument("--hands", type=Path, metavar="FOLDER", help="also write a close-up of every hand here")
    arguments = parser.parse_args()
    if arguments.hands:
        arguments.hands.mkdir(parents=True, exist_ok=True)
    tiles = []
    for number, (sentence, seed) in enumerate(SHOTS, 1):
        empty_scene()
        staged = pigraph.snapshot(sentence, seed=seed)
        print(f"{number}. {sentence} (seed {seed})", *staged.report, sep="\n   ", flush=True)
        tiles.append(captioned(rendered(staged.people, SIZE, SAMPLES), sentence))
        for name, picture in close_ups(staged.people) if arguments.hands else ():
            picture.save(arguments.hands / f"shot{number}_{name}.png")
    sheet_of(tiles).save(arguments.out, quality=QUALITY, optimize=True)


if __name__ == "__main__":
    main()
