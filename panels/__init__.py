"""The PiGraph tab of the 3D viewport's sidebar. It draws, and does nothing else."""

from __future__ import annotations

from typing import Any

import bpy

from .people import PIGRAPH_PT_people
from .sidebar import PIGRAPH_PT_learn, PIGRAPH_PT_model, PIGRAPH_PT_report, PIGRAPH_PT_stage, PIGRAPH_PT_teach
from .tabletop import PIGRAPH_PT_tabletop, PIGRAPH_PT_tabletop_options, PIGRAPH_UL_steps

CLASSES: tuple[Any, ...] = (
    PIGRAPH_UL_steps,
    PIGRAPH_PT_stage,
    PIGRAPH_PT_people,
    PIGRAPH_PT_tabletop,
    PIGRAPH_PT_tabletop_options,
    PIGRAPH_PT_report,
    PIGRAPH_PT_teach,
    PIGRAPH_PT_learn,
    PIGRAPH_PT_model,
)


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)


def unregister() -> None:
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
