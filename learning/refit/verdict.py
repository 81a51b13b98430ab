"""What is wrong with a refitted pose, in the user's words."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, unit
from ..body.goals.collision import KeepApart, depths
from ..body.pose import Posed
from ..body.skeleton import FORWARD
from ..geometry.transforms import about_z
from ..pigraphs.penetration import penetration
from ..pigraphs.setting import Setting
from ..pigraphs.snapshot import AFLOAT, DEEP, PROP_DEEP
from .settle import Settled
from .task import Task
from .ties import AT_WORK

KEPT, FORCED = 0.008, 0.025  # m from its pin in the end; and when only led there, if the pin is to blame for a fault
EYES_KEPT, WATCHING = np.radians([3, 7])  # by which the face may turn short, of a pin and of anything else
ASKANCE = np.radians(100)  # from the way that the hips face
SELF_DEEP = 0.008  # m of a limb in the body, beyond what gives
CONTORTED = 260.0  # squared spreads from the pose that it was
UNCHANGED = 0.003  # m of gap, and radians of the head's turn


class Verdict(NamedTuple):
    penetration: float  # m
    gap: float  # m, under what carries the person
    fault: str | None  # why it cannot be shown
    doubts: tuple[str, ...]  # what it no longer touches or sees

    @property
    def sound(self) -> bool:
        return not (self.fault or self.doubts)


def verdict_on(task: Task, settled: Settled) -> Verdict:
    posed = settled.posed
    sunk = [depths(task.scenery, prop.probes, posed.balls(prop.probes))[0].max() for prop in task.was.props]
    depth = max(penetration(posed, Setting(task.scenery.room)), max(sunk, default=-DEEP) + DEEP - PROP_DEEP)
    gap = min((task.rest(tie, 1).gap(posed) for tie in task.supports), default=0.0 if task.pins else np.inf)
    cut = max(_overlap(goal, posed) - _overlap(goal, task.start) for goal in task.apart)
    faults = {
        f"the body is {depth * 100:.0f} cm inside something": depth > DEEP,
        f"the body is {min(gap, 1) * 100:.0f} cm off its support": gap > AFLOAT,
        "a limb passes through the body": cut > SELF_DEEP,
        "the body is contorted": settled.strain > CONTORTED,
    }
    fault = next((words for words, holds in faults.items() if holds), None)
    return Verdict(float(depth), float(gap), _unkept(task, settled, fault) or fault, _doubts(task, posed))


def is_unchanged(task: Task) -> bool:
    """Whether the pose meets the room, as it has been carried, just as it did."""
    start, look = task.start, task.look
    slid = [np.abs(task.move_of(tie) - task.carry).max() for tie in task.ties if task.is_followed(tie)]
    gaps = [task.rest(tie, 1).gap(start) - tie.gap for tie in task.ties if not task.is_followed(tie)]
    misses = [*slid, *gaps, *(pin.miss(start) for pin in task.pins), look.excess(start) if look else 0]
    return bool(max(misses) < UNCHANGED)


def _unkept(task: Task, settled: Settled, fault: str | None) -> str | None:
    """A pin that is missed, or that the body had to be forced to."""
    for pin in task.pins:
        name, short = pin.part.replace("_", " "), settled.shortfalls.get(pin.part, 0.0)
        missed = pin.miss(settled.posed) > KEPT
        if (missed or fault) and (depth := -task.scenery.nearest(pin.target[None], 0).distance[0]) > KEPT:
            return f"the pin of the {name} is {depth * 100:.0f} cm inside something"
        if missed or (fault and short > FORCED):
            return f"the pin of the {name} is {max(short, pin.miss(settled.posed)) * 100:.0f} cm out of reach"
    look = task.look
    if look and look.joint is None and look.thing is None and (excess := look.excess(settled.posed)) > EYES_KEPT:
        return f"the pin of the eyes is {np.degrees(excess):.0f} degrees further round than they can turn"
    return None


def _doubts(task: Task, posed: Posed) -> tuple[str, ...]:
    asked = [tie for tie in task.ties if task.is_asked(tie)]
    far = [tie for tie in asked if task.rest(tie, 1).gap(posed) > max(tie.gap + AFLOAT / 2, AFLOAT)]
    lost = {tie.thing for tie in asked} - {tie.thing for tie in asked if tie not in far}
    lost |= {tie.thing for tie in far if task.is_work(tie) and task.rest(tie, 1).gap(posed) > AT_WORK}
    doubts = [f"{name} cannot be reached" for name in sorted(lost)]
    look = task.look
    if (
        look
        and look.thing
        and (look.excess(posed) > WATCHING or _is_behind(task, look.target) or look.is_blocked(posed, task.scenery))
    ):
        doubts.append(f"{look.thing} cannot be seen")
    return tuple(doubts)


def _is_behind(task: Task, point: Floats) -> bool:
    """No one watches a thing over their shoulder for long."""
    pose = task.start.pose
    line = unit((point - pose.root) * (1, 1, 0))
    return not task.lying and bool(line @ about_z(pose.heading) @ FORWARD < np.cos(ASKANCE))


def _overlap(goal: KeepApart, posed: Posed) -> float:
    return float(-goal.terms(posed).errors.min(initial=0) / goal.weight)
