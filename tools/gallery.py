"""Renders the README's picture: `python -m pigraph.tools.gallery docs/images/gallery.jpg`."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from PIL import Image

import pigraph

from ..benchmarks.judged import empty_scene
from ..pigraph_addon.studio import render_still

SHOTS = (
    ("sit-couch | sit-couch", None, 2),
    ("sit-armchair", "old_man", 3),
    ("lie-couch", "woman", 5),
    ("sit-stool", "girl", 1),
    ("lie-bed", "boy", 8),
    ("sit-chair", "old_woman", 6),
)
COLUMNS, SIZE = 3, (640, 520)


def shot(text: str, body: str | None, seed: int) -> Image.Image:
    empty_scene()
    staged = pigraph.snapshot(text, seed=seed, body=body)
    with tempfile.TemporaryDirectory() as folder:
        render_still(Path(folder, "shot.png"), [*staged.people, *staged.objects], 0.0, SIZE)
        return Image.open(Path(folder, "shot.png")).convert("RGB")


def main() -> None:
    sheet = Image.new("RGB", (COLUMNS * SIZE[0], len(SHOTS) // COLUMNS * SIZE[1]))
    for number, arguments in enumerate(SHOTS):
        sheet.paste(shot(*arguments), (number % COLUMNS * SIZE[0], number // COLUMNS * SIZE[1]))
    sheet.save(sys.argv[1], quality=88)


if __name__ == "__main__":
    main()
