# mypy: disable-error-code="valid-type"
"""What the From Video panel's fields hold, as `scene.pigraph.video`.

The Python that watches is not among them: a .blend may not choose a program to be run.
"""

from pathlib import Path

import bpy
from bpy.props import EnumProperty, FloatProperty, IntVectorProperty, StringProperty

from ..fields import RELATIVE

GUESS, CORNERS, BOARD = "GUESS", "CORNERS", "BOARD"


class PiGraphVideo(bpy.types.PropertyGroup):
    path: StringProperty(
        name="Video",
        description="A video of a hand at a table, from a still camera; or a folder of them, to learn a model from",
        subtype="FILE_PATH",
        options=RELATIVE,
    )
    out: StringProperty(
        name="Output",
        description="The folder for the results. With none, one beside the video, named after it",
        subtype="DIR_PATH",
        options=RELATIVE,
    )
    ground: EnumProperty(
        name="Table",
        description="How places on the table are measured",
        items=[
            (GUESS, "Guess", "Roughly, from the usual sizes of things"),
            (CORNERS, "Corners", "From the table's four corners and its size"),
            (BOARD, "Checkerboard", "From a checkerboard that lies on the table"),
        ],
    )
    corners: StringProperty(
        name="Corners", description="Four of X,Y in pixels from the upright video's top left, going round the table"
    )
    first_side: FloatProperty(
        name="1 to 2 (m)", description="From the first corner to the second", default=1.2, min=0.05, max=10, step=1
    )
    second_side: FloatProperty(
        name="2 to 3 (m)", description="From the second corner to the third", default=0.8, min=0.05, max=10, step=1
    )
    checkerboard: IntVectorProperty(
        name="Board", description="Its inner corners along each side", size=2, default=(9, 6), min=3, max=50
    )
    square: FloatProperty(name="Square (mm)", description="The side of a square", default=25, min=3, max=300, step=100)
    calibration: StringProperty(
        name="Lens Photos",
        description="A folder of photos of a checkerboard from the same camera, to take out its lens's distortion",
        subtype="DIR_PATH",
        options=RELATIVE,
    )
    states: StringProperty(
        name="States",
        description="A folder of example pictures of things in each state, such as a full cup and an empty one",
        subtype="DIR_PATH",
        options=RELATIVE,
    )
    until: FloatProperty(name="Until (s)", description="Where to stop. At zero, all is watched", min=0, step=50)
    detector: StringProperty(name="Detector", description="A COCO detector: its name on the model hub, or its folder")

    def source(self) -> Path | None:
        return _full(self.path)

    def folder(self) -> Path | None:
        """Where the results go."""
        if (source := self.source()) is None:
            return None
        return _full(self.out) or source.parent / f"{source.name if source.is_dir() else source.stem}_pigraph"


def _full(path: str) -> Path | None:
    return Path(bpy.path.abspath(path)).absolute() if path.strip() else None
