"""A camera's view in lines and flat tones, on the CPU.

Rays are cast through a coarse grid. Only the cells whose corners differ are halved, down to the pixel, so the work
goes with the length of the lines and not with the area of the picture.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from bpy.types import Object, Scene
from PIL import Image

from ...learning.arrays import Bools, Floats, Ints, dot, unit
from ..reading.shapes import world_matrix
from ..scene import in_metres
from .rays import Eye, Layer, Samples, corners_of, eye_of, sampled
from .seams import seams_seen
from .solids import PERSON, PROP, SCAN, SET, Reader, Solid
from .tones import INK

Cells = TypeVar("Cells", Bools, Ints)

PANEL_PIXELS = 1280 * 720  # at any aspect ratio
COARSEST = 4  # pixels between the first rays
UNNOTICED = 0.6  # pixels by which someone may breathe, and not be drawn again
MOST_FACES = 4_000_000  # instances cost Blender no memory, but would ours; those that look smallest are left out
MOST_LAYERS = 12  # of things that move; further ones share a layer
LIGHT = unit(np.array([-0.5, 0.0, 0.62]))  # towards the lamp, in the camera's frame, before it is raised
RAISED = 0.75
# By kind of surface: the set, a scan, a prop, a person. Set by eye.
SHADE_UNDER = np.array([(0.5, 0.12), (0.9, 0.2), (0.3, -1), (0.1, -1)], np.float32)  # cosines to the lamp
SHADES = np.array([(1, 0.93, 0.85), (1, 0.93, 0.83), (1, 0.88, 0.88), (1, 0.88, 0.88)], np.float32)
STEP = np.array([0.002, 0.05, 0.002, 0.004], np.float32)  # m off a surface that make an outline, beside STEP_PIXELS
STEP_PIXELS = 1.5
LEVEL = 0.7  # the least rise of the normal of what is drawn as a floor or a top
CREASE = np.cos(np.radians([28, 50, 45, 48])).astype(np.float32)
_INKS = np.array([(0.46, 0.3, 0.14), (0.5, 0.25, 0), (0.85, 0.3, 0), (0.8, 0.3, 0)], np.float32)
OUTLINE_INK, CREASE_INK, PAINT_INK = _INKS.T
NIB = (0.25, 0.8, 0.25)  # how a line spreads over three pixels
SEAM_INK = 0.24
FINGER, FAINTEST = 0.0045, 0.42  # m of a pixel past which lines lighten, or a far hand would be a blot; and how far
FIGURE_INK = 1.4  # round a person: more than covers a pixel, so the line is bolder


class Easel:
    """Draws one scene. What stands still is made ready once, and a held view is redrawn only where it changed."""

    def __init__(self, tints: dict[str, int]) -> None:
        self._reader = Reader(tints)
        self._origin: Floats | None = None
        self._layers: dict[tuple[Solid, ...], Layer] = {}
        self._last: tuple[Eye, dict[Layer, Floats], Image.Image] | None = None

    def draw(self, camera: Object, size: tuple[int, int]) -> Image.Image:
        """The context's scene at its current frame. The very same picture comes back if nothing in view changed."""
        if self._origin is None:
            self._origin = in_metres(world_matrix(camera))[:3, 3]
        eye = eye_of(camera, self._origin)
        slack = 0 if eye.parallel else UNNOTICED * eye.span[0] / size[0]
        solids = self._reader.solids(eye.transform[:3, 3] + self._origin, slack)
        groups = _groups(solids, eye, self._origin)
        self._layers = {group: self._layers.get(group) or Layer(group, self._origin) for group in groups}
        seen = dict(_in_view(eye, self._layers.values()))
        if self._last and self._last[0].same_as(eye) and self._last[2].size == size:
            _, before, picture = self._last
            if changed := [window for layer, window in (before | seen).items() if (layer in before) != (layer in seen)]:
                picture = _redrawn(picture, eye, seen, np.vstack(changed))
        else:
            picture = _picture(eye, list(seen.items()), size)
        self._last = eye, seen, picture
        return picture


def picture_size(scene: Scene, pixels: int = PANEL_PIXELS) -> tuple[int, int]:
    """At the scene's aspect ratio, in square pixels. Both are even, as a video needs."""
    render = scene.render
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    height = max(2 * round(np.sqrt(pixels / aspect) / 2), 4)
    return max(2 * round(min(height * aspect, pixels / 4) / 2), 4), height


def _groups(solids: Sequence[Solid], eye: Eye, origin: Floats) -> list[tuple[Solid, ...]]:
    """All that stands still, and then each moving thing that is in view."""
    if sum(len(solid.form.mesh.faces) for solid in solids) > MOST_FACES:
        boxes = np.array([corners_of(solid, origin) for solid in solids])
        gaps = np.linalg.norm(boxes.mean(axis=1) - eye.transform[:3, 3], axis=1)
        order = np.argsort(gaps / (np.ptp(boxes, axis=1).max(axis=1) + 1e-9), kind="stable")
        counts = np.array([len(solids[number].form.mesh.faces) for number in order])
        solids = [solids[number] for number in np.sort(order[np.cumsum(counts) - counts < MOST_FACES])]
    moving = [(s,) for s in solids if s.restless and eye.window(corners_of(s, origin)) is not None]
    groups = [tuple(s for s in solids if not s.restless), *moving[:MOST_LAYERS]]
    return [group for group in (*groups, tuple(solid for (solid,) in moving[MOST_LAYERS:])) if group]


def _in_view(eye: Eye, layers: Iterable[Layer]) -> list[tuple[Layer, Floats]]:
    return [(layer, window) for layer in layers if (window := eye.window(layer.corners)) is not None]


def _redrawn(picture: Image.Image, eye: Eye, layers: Iterable[Layer], corners: Floats) -> Image.Image:
    """Anew round the corners (n, 2). The patch lies on the whole picture's grid, and its rim is not used."""
    size, cells = np.array(picture.size), corners.clip(0, 1) * picture.size // COARSEST
    inner = (COARSEST * np.array([cells.min(axis=0) - 1, cells.max(axis=0) + 2], int)).clip(0, size)
    low, high = (inner + np.array([[-2], [2]]) * COARSEST).clip(0, size)
    part = replace(eye, corner=eye.corner + eye.span * low / size, span=eye.span * (high - low) / size)
    patch, copy = _picture(part, _in_view(part, layers), tuple((high - low).tolist())), picture.copy()
    copy.paste(patch.crop(tuple((inner - low).ravel().tolist())), tuple(inner[0].tolist()))
    return copy


class _Grid:
    """The rays that have been cast through the corners of pixels, which are numbered row after row."""

    def __init__(self, eye: Eye, layers: Sequence[tuple[Layer, Floats]], size: tuple[int, int]) -> None:
        self._eye, self._layers, self._size = eye, layers, size
        self.width, self.height = (-(-side // COARSEST) * COARSEST + 1 for side in size)
        self._numbers = np.full(self.width * self.height, -1, np.int32)
        self._lamp = unit(eye.transform[:3, :3] @ LIGHT + (0, 0, RAISED)).astype(np.float32)
        self.samples = sampled(eye, [], np.empty((0, 2)))
        self.colours: Ints = np.empty(0, np.int32)

    def at(self, corners: Ints) -> Ints:
        """The sample of each corner."""
        wanted = np.zeros(len(self._numbers), bool)
        wanted[corners[self._numbers[corners] < 0]] = True
        new = np.flatnonzero(wanted)
        self._numbers[new] = len(self.colours) + np.arange(len(new))
        points = np.stack([new % self.width / self._size[0], new // self.width / self._size[1]], axis=1)
        found = sampled(self._eye, self._layers, points)
        self.samples = Samples._make(map(np.concatenate, zip(self.samples, found, strict=True)))
        self.colours = np.concatenate([self.colours, _shaded(found, self._lamp)])
        return self._numbers[corners]

    def ink(self, first: Ints, second: Ints) -> Floats:
        """How strong a line runs between two samples."""
        a, b = self.samples.only(first), self.samples.only(second)
        kinds, between = np.maximum(a.kinds, b.kinds), b.points - a.points
        pixel = np.float32(self._eye.span[0] / self._size[0]) * (
            1 if self._eye.parallel else np.minimum(a.depths, b.depths)
        )
        steps = np.maximum(np.abs(dot(between, a.planes)), np.abs(dot(between, b.planes)))
        scanned = np.flatnonzero(kinds == SCAN)  # whose faces point anywhere
        steps[scanned] = np.abs(dot(between[scanned], a.normals[scanned] + b.normals[scanned])) / 2
        apart = a.wholes != b.wholes
        outline = apart | ((steps > STEP[kinds] + STEP_PIXELS * pixel) & (a.wholes >= 0))
        ink = np.maximum(CREASE_INK[kinds] * (dot(a.normals, b.normals) < CREASE[kinds]), OUTLINE_INK[kinds] * outline)
        ink = np.maximum(ink, PAINT_INK[kinds] * (a.paints != b.paints))
        ink = np.where(apart & (kinds == PERSON), np.float32(FIGURE_INK), ink)
        return np.where(kinds >= PROP, ink * np.clip(FINGER / pixel, FAINTEST, 1), ink)


def _picture(eye: Eye, layers: Sequence[tuple[Layer, Floats]], size: tuple[int, int]) -> Image.Image:
    grid, step = _Grid(eye, layers, size), COARSEST
    busy: Bools = np.ones((grid.height // step, grid.width // step), bool)
    colours: Ints = np.zeros(busy.shape, np.int32)
    while True:
        rows, columns = np.nonzero(busy)
        offsets = np.array([[0], [1], [grid.width], [grid.width + 1]])
        corners = grid.at(step * (rows * grid.width + columns + offsets))
        tones = grid.colours[corners]
        colours[rows, columns] = tones[0] if step > 1 else _mean(tones)
        inks = grid.ink(corners[0], corners[3]), grid.ink(corners[1], corners[2])
        if step == 1:
            break
        busy[rows, columns] = (inks[0] + inks[1] > 0) | (tones[1:] != tones[0]).any(axis=0)
        busy = _widened(busy) if step == COARSEST else busy  # a thin thing slips between some of the first rays
        busy, colours, step = _doubled(busy), _doubled(colours), step // 2
    ink = 0.6 * np.maximum(*inks) + 0.2 * (inks[0] + inks[1])
    specks, tones = _specks(grid, rows, columns, corners, ink)
    ink[specks], colours[rows[specks], columns[specks]] = 0, tones
    _inked(colours, rows, columns, ink, seams_seen(eye, layers, size))
    pixels = colours[: size[1], : size[0]].astype("<i4").tobytes()
    return Image.frombytes("RGB", size, pixels, "raw", "RGBX")


def _shaded(samples: Samples, lamp: Floats) -> Ints:
    light, limits = samples.normals @ lamp, SHADE_UNDER.take(samples.kinds, axis=0)
    # A scanned floor ripples, and would be blotched if it lay near the edge of a shade.
    light = np.where(samples.kinds == SCAN, np.where(samples.normals[:, 2] > LEVEL, 1, np.minimum(light, LEVEL)), light)
    bands = ((light < limits[:, 0]).astype(np.int8) + (light < limits[:, 1])) * (samples.wholes >= 0)
    return _joined(_split(samples.paints) * SHADES[samples.kinds, bands][:, None])


def _specks(grid: _Grid, rows: Ints, columns: Ints, corners: Ints, ink: Floats) -> tuple[Ints, Ints]:
    """The pixels where a ray fell into a crack of the set, which is alike on both sides of it; and the tone there."""
    wholes = grid.samples.wholes[corners]
    some = np.flatnonzero(
        (ink > PAINT_INK[SET]) & (grid.samples.kinds[corners[0]] == SET) & (wholes == wholes[0]).all(0)
    )
    down, across = np.array([[-1], [2], [-1], [2]]) + rows[some], np.array([[-1], [2], [2], [-1]]) + columns[some]
    wider = grid.at(down.clip(0, grid.height - 1) * grid.width + across.clip(0, grid.width - 1))
    plain = (grid.ink(wider[0], wider[1]) == 0) | (grid.ink(wider[2], wider[3]) == 0)
    tones = np.sort(grid.colours[wider], axis=0)
    plain &= tones[1] == tones[3]
    return some[plain], tones[3, plain]


def _inked(colours: Ints, rows: Ints, columns: Ints, ink: Floats, seams: Floats) -> None:
    """Lay the lines on, spread a little so that they are smooth."""
    cover, lined = np.zeros(np.add(colours.shape, 2), np.float32), ink > 0
    rows, columns, ink = rows[lined], columns[lined], ink[lined]
    for (down, across), share in np.ndenumerate(np.outer(NIB, NIB)):
        cover[rows + down, columns + across] += share * ink
    parts, wholes = np.modf(seams.astype(np.float32).clip(0) + 0.5)
    places, flat = wholes.astype(np.int32) @ np.array([1, cover.shape[1]], np.int32), cover.reshape(-1)
    for down, across in np.ndindex(2, 2):
        at, share = places + down * cover.shape[1] + across, np.abs(parts - (1 - across, 1 - down))
        flat[at] = np.maximum(flat[at], SEAM_INK * np.sqrt(share[:, 0] * share[:, 1]))
    where = np.nonzero(cover[1:-1, 1:-1] > 0)
    under = _split(colours[where])
    colours[where] = _joined(under + np.minimum(cover[1:-1, 1:-1][where], 1)[:, None] * (255 * np.array(INK) - under))


def _mean(colours: Ints) -> Ints:
    """Of four packed colours (4, n). Red and blue are summed together, since green's byte keeps them apart."""
    return np.asarray(sum(((colours & mask).sum(axis=0) >> 2) & mask for mask in (0xFF00FF, 0x00FF00)))


def _split(colours: Ints) -> Floats:
    return colours.astype("<i4").view(np.uint8).reshape(-1, 4).astype(np.float32)[:, :3]


def _joined(channels: Floats) -> Ints:
    red, green, blue = np.rint(channels).astype(np.int32).T
    return np.asarray(red | green << 8 | blue << 16)


def _widened(cells: Bools) -> Bools:
    padded = np.pad(cells, 1)
    return np.asarray(cells | padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:])


def _doubled(cells: Cells) -> Cells:
    return cells.repeat(2, axis=1).repeat(2, axis=0)
