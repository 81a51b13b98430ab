"""The panels as PNG files: their names, drawing them, and telling one that the artist has since changed."""

from __future__ import annotations

import itertools
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from ....learning.progress import Progress, Steps
from .panels import Panel

# Each panel's `Software`, with its name: a copy that the artist made or painted on has not both.
MAKER = "PiGraph panel"


def writing_pictures(panels: Sequence[Panel], paths: Sequence[Path], tints: dict[str, int]) -> Steps[None]:
    from PIL.PngImagePlugin import PngInfo

    from ...drawing.easel import Easel, picture_size
    from .named import camera_called, frame_kept, in_scene

    for name, some in itertools.groupby(enumerate(panels), lambda each: each[1].scene):
        easel = Easel(tints)
        with frame_kept(name):
            for number, panel in some:
                yield Progress(number / len(panels), f"Drawing panel {number + 1} of {len(panels)}")
                with in_scene(name) as scene:
                    scene.frame_set(panel.frame)
                    picture = easel.draw(camera_called(panel.camera), picture_size(scene))
                notes = PngInfo()
                notes.add_text("Software", _mark(picture.tobytes(), _picture_name(panel, number, len(panels))))
                picture.save(paths[number], pnginfo=notes, compress_level=2)


def _mark(pixels: bytes, name: str) -> str:
    return f"{MAKER} {zlib.crc32(pixels, zlib.crc32(name.encode())):08x}"


def is_as_drawn(path: Path) -> bool:
    """Whether it is a panel of an earlier run that was neither renamed nor drawn on."""
    from PIL import Image

    try:
        with Image.open(path) as picture:
            mark = str(picture.info.get("Software"))
            return mark.startswith(MAKER) and mark == _mark(picture.tobytes(), path.name)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False


def picture_names(panels: Sequence[Panel]) -> list[str]:
    return [_picture_name(panel, number, len(panels)) for number, panel in enumerate(panels)]


def _picture_name(panel: Panel, number: int, count: int) -> str:
    return f"{number + 1:0{max(len(str(count)), 3)}}_scene-{_plain(panel.number)}_shot-{_plain(panel.shot)}.png"


def _plain(text: str) -> str:
    return re.sub(r"[^0-9A-Za-z]+", "-", text).strip("-")[:12]
