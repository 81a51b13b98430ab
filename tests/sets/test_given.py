from dataclasses import replace

import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.catalog.blocks import blocks
from pigraph.learning.catalog.generate import generate
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.geometry.transforms import to_world, upright
from pigraph.learning.locomotion.stance import Stance
from pigraph.learning.screenplay.reading import read_script
from pigraph.learning.sets.dressing import dress
from pigraph.pigraph_addon.camera.set_lamps import add_lamps
from pigraph.pigraph_addon.reading.rooms import read_set

from .scenes import SUPPER, WORK, check_ways, dressed, faults, performed, things_of


def made(noun, x=0.0, y=0.0, heading=0.0, z=0.0, support="floor", style=None):
    part = replace(generate(noun, np.random.default_rng(1), style), name=f"My {noun}")
    return Placed(part, upright(np.array([x, y, z]), heading), support)


def studio(turn=0.0):
    """Plain slabs with a gap at (1.5, 2.5), a table, and a mug on it."""
    slabs = [((0.1, 5), (-2.5, 0)), ((0.1, 5), (2.5, 0)), ((5, 0.1), (0, -2.5)), ((3.5, 0.1), (-0.75, 2.5))]
    slabs.append(((0.5, 0.1), (2.25, 2.5)))
    walls = [Placed(Part(f"W{n}", blocks((*size, 2.5), (*at, 1.25)), "wall")) for n, (size, at) in enumerate(slabs)]
    table = made("table", -0.6, style="dining")
    things = (*walls, table, made("cup", -0.5, 0.25, z=table.part.mesh.bounds[1, 2], support="My table", style="mug"))
    return Room(tuple(replace(thing, transform=upright(np.zeros(3), turn) @ thing.transform) for thing in things))


@pytest.mark.parametrize("turn", [0.0, 0.5])
def test_a_set_gets_only_what_it_lacks(turn):
    room = studio(turn)
    setting = dressed("INT. KITCHEN", SUPPER, room=room, brings=("orange",), mentioned=("couch",))
    assert {thing.part.category for thing in setting.added} == {"lightswitch", "counter", "microwave", "bottle", "bowl"}
    assert all(any(thing.part.category in note for note in setting.notes) for thing in setting.added)
    assert setting.names["cup"] == "My cup" and setting.props["My cup"].cavity is not None
    assert things_of(setting)["Lightswitch"].support.startswith("W")
    for thing in room.things:
        now = things_of(setting)[thing.part.name]
        assert np.allclose(
            to_world(now.transform, now.part.mesh.vertices), to_world(thing.transform, thing.part.mesh.vertices)
        )
    gap = to_world(upright(np.zeros(3), turn), np.array([1.5, 2.5, 0]))[:2]
    assert np.linalg.norm(setting.entrance.wings[0].place - gap) < 0.3
    assert not (setting.lamps or setting.entrance.screened or faults(setting))
    check_ways(setting)


def test_a_marked_door_is_the_entrance():
    door = Stance(np.array([1.8, -1.8]), np.pi)
    setting = dressed("", WORK, room=studio(), door=door)
    assert np.allclose(setting.entrance.wings[0].place, door.place)
    assert setting.entrance.inside.place[1] > door.place[1] + 0.6
    assert things_of(setting)["Keyboard"].support == "My table"
    assert performed(setting, "sit-chair+type-keyboard")


def test_a_set_with_no_walls_gets_a_piece_of_one():
    setting = dressed("", "ANN sit couch; ANN look tv; BOB enter; BOB switch lightswitch", room=Room((made("couch"),)))
    assert [thing.part.category for thing in setting.added] == ["wall", "lightswitch", "tvstand", "tv"]
    assert performed(setting, "sit-couch+look-tv") and not faults(setting)
    check_ways(setting)


def test_both_scripts_fit_a_scanned_room(data):
    bpy.ops.wm.read_homefile(use_empty=True)
    pigraph.import_scan(data / "rooms/living_room.ply")
    room = read_set().room
    for name in ("kitchen", "office"):
        scene = read_script(data / f"scripts/{name}.fountain").scenes[0]
        setting = dress(scene, room, Catalog(), None, 0)
        keys = {key for beat in scene.beats for key in (beat.object, beat.second) if key.islower()}
        assert keys <= {*setting.names, *setting.brought}
        assert not faults(setting)
        check_ways(setting)
    assert performed(setting, "sit-chair+type-keyboard") and performed(setting, "stand-floor+write-whiteboard")


def test_lamps_light_alike_in_any_unit():
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.unit_settings.scale_length = 0.01
    lamps = dressed("INT. HALL").lamps
    for lamp, added in zip(lamps, add_lamps(lamps, bpy.context.scene.collection), strict=True):
        assert np.allclose(added.location, 100 * lamp.place, atol=0.01)
        assert added.data.energy == pytest.approx(1e4 * lamp.watts, rel=1e-4)
