"""What each script of examples/ is given, and what it must leave. install.py runs them, and a test misses none."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from ..tools.environment import ROOT

FOLDER = ROOT / "examples"
DATA, VIDEO = "PIGRAPH_TEST_DATA", "PIGRAPH_VIDEO_PYTHON"


class Run(NamedTuple):
    leaves: tuple[str, ...]  # files of its output folder
    given: str = ""  # a path in the test data
    needs: tuple[str, ...] = ()  # variables, besides that of the data

    def unset(self) -> list[str]:
        return [name for name in (*[DATA] * bool(self.given), *self.needs) if not os.environ.get(name)]

    def arguments(self, output: Path) -> list[Path]:
        return [Path(os.environ[DATA], self.given).resolve(), output] if self.given else [output]


RUNS = {
    "basketball.py": Run(("basketball.png", "basketball.blend"), "mocap"),
    "cost_map.py": Run(("costs.blend",)),
    "gestures.py": Run(("gestures.blend",)),
    "learn_and_stage.py": Run(("learned.pigraph", "snapshot.blend"), "i3db"),
    "library.py": Run(("furnished.blend",), "furniture"),
    "own_rig.py": Run(("bones.json", "rig.blend")),
    "scanned_room.py": Run(("sitting.png", "places.json", "room.blend"), "rooms/living_room.ply"),
    "snapshot.py": Run(("snapshot.blend",)),
    "storyboard.py": Run(("boards.pdf", "scene.blend")),
    "tabletop.py": Run(("plot.json", "tabletop.blend")),
    "teach_and_stage.py": Run(("mine.pigraph", "snapshot.blend")),
    "video.py": Run(("plot.json", "annotated.mp4", "scene.blend"), "video/ms_gpt4v_sample.mp4", (VIDEO,)),
    "walking.py": Run(("walk.bvh", "walk.blend")),
}
