"""A video's first frame in place of an area's editor, with points drawn over it."""

from __future__ import annotations

from pathlib import Path
from typing import Any, cast

import blf
import bpy
import gpu
from bpy.types import Area, Image, Region
from gpu_extras.batch import batch_for_shader

from ...learning.errors import PiGraphError
from ...learning.video.job import VIDEOS, files_in

Point = tuple[float, float]
ORANGE, BLACK = (1.0, 0.6, 0.1, 1.0), (0.0, 0.0, 0.0, 1.0)
ARM, LETTERS = 9, 18  # pixels at a UI scale of one: of a point's cross, and of its number


def first_frame(source: Path) -> Image:
    """Of a video, or of a folder's first. Blender turns a phone's video upright, as the watcher does."""
    if source.is_dir():
        if not (videos := files_in(source, VIDEOS)):
            raise PiGraphError(f"{source}: holds no video.")
        source = videos[0]
    if not source.is_file():
        raise PiGraphError(f"{source}: no such file or folder.")
    refusal = PiGraphError(f"{source}: Blender cannot show it. If it is a video, type the corners.")
    try:
        image = bpy.data.images.load(str(source))
    except RuntimeError as error:
        raise refusal from error
    image.source = "MOVIE"
    if not image.size[0]:
        bpy.data.images.remove(image)
        raise refusal
    return image


class FrameView:
    """Closing it gives the area its editor back, and removes the image."""

    def __init__(self, area: Area, image: Image) -> None:
        self.points: list[Point] = []  # pixels from the picture's top left
        self.pointer: Point | None = None
        self.area, self._image, self._size, self._editor = area, image, tuple(image.size), area.ui_type
        area.ui_type = "IMAGE_EDITOR"
        self._space = cast(Any, area.spaces.active)
        self._earlier, self._space.image = self._space.image, image
        user = self._space.image_user
        user.frame_duration, user.frame_start, user.frame_offset = 1, 1, 0
        self._handler = bpy.types.SpaceImageEditor.draw_handler_add(self._draw, (), "WINDOW", "POST_PIXEL")

    @property
    def region(self) -> Region:
        return next(region for region in self.area.regions if region.type == "WINDOW")

    def fit(self) -> None:
        """Only once the area has been drawn does it know its size."""
        with bpy.context.temp_override(area=self.area, region=self.region):
            bpy.ops.image.view_all(fit_view=True)

    def under(self, x: int, y: int) -> Point | None:
        """From the window's pixels. A point may be beyond the picture, as a table's corner may."""
        region = self.region
        if not (0 <= x - region.x < region.width and 0 <= y - region.y < region.height):
            return None
        across, up = region.view2d.region_to_view(x - region.x, y - region.y)
        return across * self._size[0], (1 - up) * self._size[1]

    def close(self) -> None:
        bpy.types.SpaceImageEditor.draw_handler_remove(self._handler, "WINDOW")
        self._space.image = self._earlier
        self.area.header_text_set(None)
        self.area.ui_type = self._editor
        bpy.data.images.remove(self._image)

    def _draw(self) -> None:
        context: Any = bpy.context
        if context.area != self.area or not self.points:
            return
        (width, height), scale = self._size, context.preferences.system.ui_scale
        spots = [
            context.region.view2d.view_to_region(x / width, 1 - y / height, clip=False)
            for x, y in (*self.points, *filter(None, [self.pointer]))
        ]
        ends, arm = [end for at in range(1, len(spots)) for end in spots[at - 1 : at + 1]], ARM * scale
        blf.size(0, LETTERS * scale)
        for number, (x, y) in enumerate(spots[: len(self.points)], 1):
            ends += [(x - arm, y), (x + arm, y), (x, y - arm), (x, y + arm)]
            for colour, shift in ((BLACK, 1), (ORANGE, 0)):
                blf.color(0, *colour)
                blf.position(0, x + arm + shift, y + arm - shift, 0)
                blf.draw(0, str(number))
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        lines = batch_for_shader(shader, "LINES", {"pos": [(x, y, 0) for x, y in ends]})
        gpu.state.blend_set("ALPHA")
        shader.uniform_float("viewportSize", (context.region.width, context.region.height))
        for colour, thickness in ((BLACK, 4), (ORANGE, 2)):
            shader.uniform_float("lineWidth", thickness * scale)
            shader.uniform_float("color", colour)
            lines.draw(shader)
        gpu.state.blend_set("NONE")
