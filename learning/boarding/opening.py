"""A scene's first frame: the props and their states, where everyone is, and what they have in hand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..body import joints
from ..body.rotations import to_angles
from ..catalog.working import Prop
from ..errors import PiGraphError
from ..geometry.mesh import Mesh
from ..geometry.room import Placed
from ..geometry.scenery import world_bounds
from ..locomotion.stance import Stance
from ..locomotion.stepping import standing
from ..manipulation.timeline import BlockedError, Contact
from ..pigraphs.spots import middle_of, piece_box
from ..screenplay import script
from ..screenplay.script import Role, ScriptBeat, ScriptScene, noun_of
from ..sets.setting import Setting
from ..settling.passages import Passage
from ..story.arriving import beside
from ..story.blocking import Mark
from ..take import Performance
from .company import Company, Player
from .grips import InHand, gripped
from .handling import AT_A_THING, Hands
from .items import Holder, Item, joint_frames
from .moving import spots
from .posing import OPENING, is_going, is_in_hand, is_pose

HANDLED = (*AT_A_THING, script.DRINK, script.CALL, script.HANG_UP, script.GIVE, "grasp", "read", "use")
IN_USE = {"read": ("book", "phone", "letter"), "use": ("phone",), "call": ("phone",), "drink": ("cup", "bottle")}
ARM_HIGH, SOME_WAY = 1.05, 3.0  # m at which a rigid door is touched; and from which someone first goes somewhere
_GETS_DOWN = re.compile(r"\bdown\b|\b(takes?|taking|took) \w+ seats?\b", re.IGNORECASE)


def with_props_in_hand(scene: ScriptScene) -> ScriptScene:
    """Someone who is found sitting and reading has the book already."""
    cast = []
    for role in scene.cast:
        own = [beat for beat in scene.beats if beat.actor == role.name]
        found = [beat for n, beat in enumerate(own) if all(each.together for each in own[1 : n + 1])]
        first = {beat.object: beat for beat in reversed(scene.beats)}
        keys = [
            b.object for b in found if b.verb in IN_USE and noun_of(b.object) in IN_USE[b.verb] and first[b.object] is b
        ]
        cast.append(replace(role, brings=tuple(dict.fromkeys((*role.brings, *keys * role.present)))))
    return replace(scene, cast=tuple(cast))


def items_of(scene: ScriptScene, setting: Setting) -> dict[str, Item]:
    """By key. What is only looked at or sat on is furniture."""
    things, items = {thing.part.name: thing for thing in setting.room.things}, dict[str, Item]()
    for key, prop in setting.brought.items():
        items[key] = Item(
            key, _face_down(prop) if prop.part.category == "phone" else prop, np.eye(4), _state(key, prop, scene.beats)
        )
    for key, name in setting.names.items():
        verbs = {beat.verb for beat in scene.beats if key == beat.object}
        if key not in items and name in things and (name in setting.props or verbs & {*AT_A_THING[-3:]}):
            thing = things[name]
            prop = setting.props.get(name) or Prop(thing.part)
            prop = _pressable(prop, thing, setting) if verbs & {*AT_A_THING[-3:]} else prop
            shift = thing.part.mesh.vertices[0] - prop.part.mesh.vertices[0]  # a vessel's axis is its prop's origin
            transform = thing.transform.copy()
            transform[:3, 3] += transform[:3, :3] @ shift
            if (
                prop.part.category == "phone"
                and thing in setting.added
                and verbs & {script.CALL, script.PICK_UP, "use"}
            ):
                prop = _face_down(prop)
            state = max(_state(key, prop, scene.beats), name in setting.opened)
            same = next((item for item in items.values() if item.name == name), None)
            items[key] = same or Item(name, prop, transform, state, new=thing in setting.added)
    return items


def _state(key: str, prop: Prop, beats: Sequence[ScriptBeat]) -> float:
    """As its first beat needs it: full unless it is filled, and open if it is read or closed."""
    telling = (script.POUR, script.DRINK, script.OPEN, script.CLOSE, "read", "type", "use")
    verb = next((beat.verb for beat in beats if beat.object == key and beat.verb in telling), "")
    if prop.cavity is not None:
        return float(prop.part.category != "bowl" and verb != script.POUR)
    return float(verb in (script.CLOSE, "read", "type", "use"))


def _face_down(prop: Prop) -> Prop:
    """So that the hand that takes it from above has the screen free."""
    mesh = prop.part.mesh
    vertices = mesh.bounds.sum(axis=0) * (1, 0, 1) + mesh.vertices * (-1, 1, -1)
    return replace(prop, part=replace(prop.part, mesh=Mesh(vertices, mesh.faces)), light=None)


def _pressable(prop: Prop, thing: Placed, setting: Setting) -> Prop:
    """A rigid thing is pressed at its switch or its handle, or else on its front."""
    if prop.button is not None or prop.hinge or prop.part.category in ("book", "laptop", "bottle", "cup"):
        return prop
    boxes = (piece_box(prop.part, name, np.zeros(3)) for name in ("switch", "handle"))
    low, high = box = next((box for box in boxes if box is not None), prop.part.mesh.bounds)
    height = setting.room.floor + ARM_HIGH - world_bounds(thing)[0, 2]
    point = box[:, 0].mean(), low[1], np.clip(height, 0.75 * low[2] + 0.25 * high[2], 0.25 * low[2] + 0.75 * high[2])
    return replace(prop, button=np.array([point, (0, -1, 0)]))


def open_scene(company: Company, scene: ScriptScene, wings: Mapping[str, Stance]) -> None:
    """Those in a pose are placed first, so that the others can face them."""
    company.beat, company.coming = ScriptBeat(OPENING, "", ""), scene.beats
    poses = {name: _first_pose(company, player) for name, player in company.players.items()}
    for role in sorted(scene.cast, key=lambda role: poses[role.name] is None):
        player, mark = company.players[role.name], poses[role.name]
        _bring(company, player, role)
        if mark and mark.pose:
            player.reel.pass_into(bare(mark.pose), Passage(mark.pose.motion))
            take_tools(company, player, mark.pose, -np.inf)
        else:
            start = _start(company, player) if player.present else wings[role.name]
            player.reel.add(standing(player.character, start, company.plan(player).ground))


def _first_pose(company: Company, player: Player) -> Mark | None:
    """Someone who is there, and is first said to sit, is seen sitting; unless they sit down."""
    own = [beat for beat in company.coming if beat.actor == player.name]
    if mark := company.poses.get(f"{OPENING} {player.name}"):
        return mark
    if not (player.present and own and is_pose(company, own[0])):
        return None
    return None if _GETS_DOWN.search(own[0].clause or own[0].source) else company.poses.get(own[0].id)


def _start(company: Company, player: Player) -> Stance:
    """At what they first handle, some way from where they first go, or else by the others."""
    beat = company.next_of(player)
    try:
        if (
            beat
            and (beat.verb in HANDLED or is_in_hand(company, beat))
            and (goals := Hands(company, player).goals([beat]))
        ):
            return goals[0]
        if beat and beat.verb == "stand" and beat.object in company.setting.names:
            return (
                beside(company.thing(beat.object), company.plan(player), None, company.taken(player))
                or spots(company, player)
            )[0]
        if beat and beat.object and beat.object not in company.players and not is_in_hand(company, beat):
            far = is_going(company, beat) or is_pose(company, beat)
            return spots(company, player, middle_of(company.thing(beat.object)), SOME_WAY if far else 1.0)[0]
    except PiGraphError:
        pass  # the beat will say why
    return spots(company, player)[0]


def _bring(company: Company, player: Player, role: Role) -> None:
    for key in (key for key in role.brings if key in company.setting.brought):
        item = company.items[key]
        uses = {beat.verb for beat in company.coming if key in (beat.object, beat.second)}
        try:
            held = player.fitting.taking(item, player.free[:1], uses, company.rng(key)) if player.free else None
        except BlockedError:
            held = None
        if held and set(held.grips) <= set(player.free):
            _give(player, held, -np.inf)
        else:
            del company.items[key]
            player.reel.notes.append(f"{player.name} cannot bring the {item.noun} as well, so it is left out.")


def _give(player: Player, held: InHand, frame: float) -> None:
    """It is in the hand from that frame."""
    item, holder = held.item, Holder(player.name, f"hand_{held.side}")
    item.offset, item.holder, item.seen = np.linalg.inv(held.grips[held.side].frame), holder, (frame, np.inf)
    item.first = item.transform, item.state, holder
    player.has([*player.held, held])
    if frame < 0 and not (item.tool and player.reel.pose):
        player.move(player.fitting.carrying(held), 0, 0.0)


def bare(pose: Performance) -> Performance:
    """Without what it holds, which is an Item here."""
    return replace(pose, held={}, added=())


def tools_of(pose: Performance) -> Iterator[tuple[Placed, str]]:
    """What a pose holds, each with its joint."""
    return ((each, pose.held[each.part.name]) for each in pose.added if each.part.name in pose.held)


def take_tools(company: Company, player: Player, pose: Performance, frame: float) -> None:
    """Those that they do not have yet, from that frame."""
    body = pose.motion.joints(pose.character.skeleton)
    for thing, joint in tools_of(pose):
        name, side = f"{thing.part.category} of {player.name}", joint[-1] if joint[-1] in joints.SIDES else ""
        if any(each.item.tool and each.item.name.startswith(name) for each in player.held):
            continue
        name += f" {len(company.items)}" * (name in company.items)
        item = company.items[name] = Item(name, Prop(thing.part), thing.transform, tool=True)
        if side in player.free:
            shape = to_angles(pose.motion.rotations[0, player.fitting.place.hand(side).fingers])
            grip = Contact(joint_frames(*body, f"hand_{side}")[0], shape, shape, np.zeros(3))
            _give(player, gripped(item, thing.transform, {side: grip}), frame)
        else:
            item.offset, item.holder = (
                np.linalg.inv(joint_frames(*body, joint)[0]) @ thing.transform,
                Holder(player.name, joint),
            )
            item.first, item.seen = (item.transform, 0.0, item.holder), (frame, np.inf)
