# mypy: disable-error-code="valid-type"
"""What the Tabletop panel's fields hold, as `scene.pigraph.tabletop`: the options, and the list of steps."""

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)
from bpy.types import Context

from ...pigraph_addon.video.segment_times import with_end

if TYPE_CHECKING:
    from ...learning.action_plots.plot import Step

AUTO = "auto"
_HANDS = [(AUTO, "Either Hand", "Whichever suits"), ("left", "Left Hand", ""), ("right", "Right Hand", "")]


def _actions(owner: object, context: Context, typed: str) -> list[str]:
    from ...learning.action_plots.actions import RULES

    return list(RULES)


def _things(context: Any, nouns: tuple[str, ...]) -> list[str]:  # noqa: ANN401 (the scene's own property)
    """Those of the plot that are of these nouns, and then the nouns of which it has none."""
    from ...learning.action_plots.actions import kind_of

    items = {}
    with suppress(KeyError, TypeError, ValueError):
        items = {
            item["name"]: kind_of(item["noun"]) for item in json.loads(context.scene.pigraph.tabletop.plot)["items"]
        }
    return [*(name for name, noun in items.items() if noun in nouns), *(n for n in nouns if n not in items.values())]


def _any_thing(owner: object, context: Context, typed: str) -> list[str]:
    from ...learning.action_plots.actions import NOUNS

    return _things(context, tuple(NOUNS))


def _first(row: "PiGraphStep", context: Context, typed: str) -> list[str]:
    from ...learning.action_plots.actions import MOVE
    from ...learning.action_plots.plot import HAND

    return _things(context, row.nouns(0)) + [HAND] * (row.action == MOVE)


def _second(row: "PiGraphStep", context: Context, typed: str) -> list[str]:
    return _things(context, row.nouns(1))


def _suit(row: "PiGraphStep", context: Context) -> None:
    """Another action takes another time, unless that was measured, and perhaps other things."""
    if not row.id_data.pigraph.tabletop.measured:  # type: ignore[union-attr]
        row.duration = 0
    for field, search in (("first", _first), ("second", _second)):
        if getattr(row, field) not in (fitting := search(row, context, "")):
            setattr(row, field, next(iter(fitting), ""))


class PiGraphStep(bpy.types.PropertyGroup):
    action: StringProperty(name="Action", default="idle", search=_actions, update=_suit)
    first: StringProperty(name="Object", description="What the hand takes. A new name adds a thing", search=_first)
    second: StringProperty(name="Target", description="What that is used on", search=_second)
    duration: FloatProperty(name="Seconds", description="At zero, the model chooses", min=0, max=3600, soft_max=10)
    hand: EnumProperty(name="Hand", items=_HANDS)
    position: FloatVectorProperty(name="Position", description="Where the thing is left, if it is placed", size=2)
    placed: BoolProperty(name="Placed")
    frame: IntProperty(name="Frame", description="Where it began when it was played")
    played: BoolProperty(name="Played")
    chance: FloatProperty(name="Chance", description="Of a step that may come next")

    def nouns(self, role: int) -> tuple[str, ...]:
        from ...learning.action_plots.actions import RULES

        roles = RULES[self.action].roles if self.action in RULES else ()
        return roles[role].nouns if role < len(roles) else ()

    def step(self) -> "Step":
        from ...learning.action_plots.plot import Step

        names = (name.strip() for role, name in enumerate((self.first, self.second)) if self.nouns(role))
        hand = None if self.hand == AUTO else self.hand
        position = (round(self.position[0], 6), round(self.position[1], 6)) if self.placed else None
        return Step(self.action, tuple(filter(None, names)), round(self.duration, 3) or None, (), position, hand)

    def take(self, step: "Step") -> None:
        self.action = step.action
        self.first, self.second, *_ = *step.objects, "", ""
        self.duration, self.hand = step.duration or 0, step.hand or AUTO
        self.position, self.placed = step.position or (0, 0), step.position is not None


def _boundary(name: str, after: int, description: str) -> Any:  # noqa: ANN401 (a property)
    """The time at which the chosen step begins, or with `after` at 1 the next one."""

    def time(given: "PiGraphTabletop") -> float:
        return sum(given.durations()[: given.index + after])

    def move(given: "PiGraphTabletop", time: float) -> None:
        if 0 <= (at := given.index + after - 1) < len(given.steps):
            for row, seconds in zip(given.steps, with_end(given.durations(), at, time), strict=True):
                row.duration = seconds

    return FloatProperty(name=name, description=description, min=0, step=10, get=time, set=move, options=set())


class PiGraphTabletop(bpy.types.PropertyGroup):
    count: IntProperty(name="Steps", description="How many steps to generate", default=20, min=1, max=500, soft_max=60)
    seed: IntProperty(name="Seed", description="The same seed in the same scene gives the same result", min=0)
    objects: StringProperty(name="Objects", description="What is on the table, such as: bottle=2, cup=5, book")
    at: EnumProperty(
        name="At",
        items=[
            (AUTO, "What Is There", "Or else a new table"),
            *((n, n.title(), "") for n in ("table", "desk", "counter")),
        ],
    )
    posture: EnumProperty(
        name="Posture",
        items=[
            (AUTO, "As Suits", "Standing only at a counter"),
            ("seated", "Seated", ""),
            ("standing", "Standing", ""),
        ],
    )
    hand: EnumProperty(name="Hand", description="The only one that works, where one is enough", items=_HANDS)
    hands_only: BoolProperty(name="Hands Only", description="Show nothing else of the body")
    robot: BoolProperty(name="Robot Cup", description="Add a cup that drives to where it will be wanted")
    own_grasps: BoolProperty(name="My Grasps", description="Try the grasps that you have saved first", default=True)
    more: IntProperty(name="More", description="How many steps Continue adds", default=5, min=1, max=100)
    heated: StringProperty(name="Thing", description="Whose places to show", default="cup", search=_any_thing)
    steps: CollectionProperty(type=PiGraphStep)
    index: IntProperty(name="Step")
    likely: CollectionProperty(type=PiGraphStep)
    plot: StringProperty(name="Plot", description="As JSON: the plot that the list was filled from")
    play: StringProperty(name="Animation", description="The id of the animation that the list last showed")
    measured: BoolProperty(name="Measured", description="The list's times and places were read off a video")
    video: StringProperty(name="Video", description="The one that the list was found in")
    seconds: FloatProperty(name="Seconds", description="How much of it was watched")
    partial: BoolProperty(name="Partial", description="It was not watched to its end")
    start: _boundary("Start", 0, "Seconds into the video. The step before ends there, and no other moves")
    end: _boundary("End", 1, "Seconds into the video. The next step begins there, and no other moves")

    def durations(self) -> list[float]:
        return [round(row.duration, 3) for row in self.steps]

    def forget_video(self) -> None:
        self.video, self.seconds, self.partial = "", 0, False
