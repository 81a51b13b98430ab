"""What the benchmarks of whole shots share: their options, one timed and judged snapshot, and a contact sheet."""

from __future__ import annotations

import argparse
import re
import tempfile
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
from PIL import Image, ImageDraw, ImageFont

import pigraph

from .judged import empty_scene, faults, quiet

COLUMNS, SIZE = 5, (360, 270)  # pixels
CAPTION, LINE = 46, 58  # pixels under each picture, and letters in one of its three lines


@dataclass(frozen=True)
class Shot:
    faults: list[str]  # the judge's, or the refusal
    seconds: float | None = None  # None if it was refused
    objects: int = 0  # the furniture and props that were added
    report: tuple[str, ...] = ()


def _pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from error


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--only", type=_pattern, default="", metavar="PATTERN", help="a pattern for the rows to run")
    parser.add_argument("--model", type=Path, metavar="FILE", help="in place of the starter")
    parser.add_argument("--sheet", type=Path, metavar="FILE.jpg", help="save a contact sheet from the scene's camera")
    return parser


class Shots:
    """Stages each text in an empty scene. Only `pigraph.snapshot` is timed."""

    def __init__(self, model: Path | None, sheet: Path | None) -> None:
        if sheet and (sheet.suffix.lower() not in (".jpg", ".jpeg", ".png") or not sheet.parent.is_dir()):
            raise SystemExit(f"{sheet}: a sheet is a .jpg or .png file in a folder that exists.")
        try:
            pigraph.parse("stand-floor", model)
        except pigraph.PiGraphError as error:
            raise SystemExit(str(error)) from error
        self.model, self.sheet = model, sheet
        self.tiles: list[Image.Image] = []

    def stage(self, text: str, seed: int) -> Shot:
        empty_scene()
        return self.add(text, seed)

    def add(self, text: str, seed: int, fitted: bool = False) -> Shot:
        """To the open scene."""
        start = time.perf_counter()
        try:
            staged = pigraph.snapshot(text, seed=seed, model=self.model, fitted=fitted)
        except pigraph.PiGraphError as error:
            return Shot([f"refused: {error}"])
        except Exception as error:  # one crash is one failure, and must not cost the rest of a long run
            return Shot([f"CRASHED: {error!r}"])
        return Shot([], time.perf_counter() - start, len(staged.objects), staged.report)

    def judge(self, text: str, spec: str, seed: int) -> Shot:
        shot = self.stage(text, seed)
        if shot.seconds is not None:
            shot.faults.extend(faults(spec))
        self.show(f"{text} (seed {seed})", shot)
        return shot

    def show(self, label: str, shot: Shot) -> None:
        if self.sheet:
            self.tiles.append(_tile(None if shot.seconds is None else _picture(), label, shot.faults))

    def save(self) -> None:
        if not self.sheet or not self.tiles:
            return
        width, height = self.tiles[0].size
        sheet = Image.new("RGB", (COLUMNS * width, -(-len(self.tiles) // COLUMNS) * height), "white")
        for number, tile in enumerate(self.tiles):
            sheet.paste(tile, (number % COLUMNS * width, number // COLUMNS * height))
        sheet.save(self.sheet, quality=88)
        print(f"Wrote {self.sheet}")


def _picture() -> Image.Image:
    scene: Any = bpy.context.scene
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "FXAA"
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 1.3
    scene.display.shading.show_cavity = True
    with tempfile.TemporaryDirectory() as folder, quiet():
        scene.render.filepath = f"{folder}/shot.png"
        bpy.ops.render.render(write_still=True)
        return Image.open(scene.render.filepath).convert("RGB")


def _tile(picture: Image.Image | None, label: str, found: list[str]) -> Image.Image:
    tile = Image.new("RGB", (SIZE[0], SIZE[1] + CAPTION), "white")
    if picture:
        tile.paste(picture)
    lines = [(line, "black") for line in textwrap.wrap(label, LINE, max_lines=2)]
    lines += [(line, "red") for line in textwrap.wrap("; ".join(found), LINE, max_lines=3 - len(lines))]
    draw, font = ImageDraw.Draw(tile), ImageFont.load_default(12)
    for number, (line, colour) in enumerate(lines):
        draw.text((3, SIZE[1] + 1 + 14 * number), line, colour, font)
    return tile
