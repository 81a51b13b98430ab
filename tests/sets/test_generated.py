import numpy as np
import pytest

from pigraph.learning.catalog.decor import DECOR
from pigraph.learning.geometry.rays import cast
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.scenery import Scenery, world_bounds
from pigraph.learning.locomotion.stance import Stance, ahead_of
from pigraph.learning.sets.places import KINDS, place_of

from .scenes import SUPPER, WORK, check_ways, dressed, faults, performed, things_of


def place(setting, key):
    return things_of(setting)[setting.names[key]].transform[:3, 3]


@pytest.mark.parametrize(
    ("heading", "kind", "hour"),
    [
        ("INT. ANN'S KITCHEN - NIGHT", "kitchen", "night"),
        ("INT. FARM HOUSE - BEDROOM - DAWN", "bedroom", "dusk"),
        ("INT. KITCHEN OF THE FLAT", "kitchen", "day"),
        ("int. night club -- day", "cafe", "day"),
        ("INT./EXT. HOTEL LOBBY NIGHT", "hall", "night"),
        ("EXT. OFFICE - LATE AFTERNOON", "outdoors", "day"),
        ("ESTHER'S STUDY", "office", "day"),
        ("INT. SUBMARINE", "room", "day"),
        ("", "room", "day"),
    ],
)
def test_a_heading_names_a_place_and_an_hour(heading, kind, hour):
    assert place_of(heading)[1:] == (kind, hour)


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_every_place_holds_a_busy_scene(seed, kind):
    heading = "EXT. PARK" if kind == "outdoors" else f"INT. {kind}"
    setting = dressed(heading, f"{WORK}; ANN exit; {SUPPER}", seed, brings=("orange",))
    assert not setting.notes
    assert {setting.names[key] for key in ("bottle", "cup", "bowl", "phone", "microwave", "lightswitch")} == {
        *setting.props
    }
    assert list(setting.brought) == ["orange"] and "orange" not in setting.names
    assert not faults(setting)
    check_ways(setting)


def test_walls_hide_the_wings_of_a_large_cast():
    setting = dressed("INT. BEDROOM", "; ".join(f"P{n} enter" for n in range(8)))
    eyes = np.array([(x, y, 1.6) for x in (-1.5, 0, 1.5) for y in (-2, 0, 1.5)])
    assert setting.entrance.screened and len(setting.entrance.wings) == 8
    for wing in setting.entrance.wings:
        lines = np.append(wing.place, 1.6) - eyes
        lengths = np.linalg.norm(lines, axis=1)
        assert (cast(Scenery(setting.room), eyes, lines / lengths[:, None], 20).distance < lengths).all()
    check_ways(setting)


def test_more_needs_and_another_hour_move_nothing():
    before = dressed("INT. KITCHEN - DAY", SUPPER, 3)
    after = dressed(
        "INT. KITCHEN - NIGHT", f"{SUPPER}; CAT enter; CAT write whiteboard; CAT sit armchair; CAT call phone", 3
    )
    for name, thing in things_of(before).items():
        if thing.part.category not in ("poster", "clock"):
            assert np.allclose(things_of(after)[name].transform, thing.transform), name
    assert sum(lamp.watts for lamp in after.lamps) < sum(lamp.watts for lamp in before.lamps)


@pytest.mark.parametrize("seed", range(3))
def test_props_lie_together_within_reach(seed):
    setting = dressed(
        "INT. KITCHEN", SUPPER.replace("BOB putinto", "BOB walk table; BOB putinto"), seed, brings=("orange",)
    )
    things, table = things_of(setting), things_of(setting)[setting.names["table"]]
    for key in ("bottle", "cup", "bowl"):
        stance = setting.stances[setting.names[key]]
        assert things[setting.names[key]].support == table.part.name
        assert np.linalg.norm(place(setting, key)[:2] - stance.place) < 0.68
        probes = place(setting, key) + np.outer([0.14, 0.26], np.append(-ahead_of(stance.heading), 0)) + (0, 0, 0.05)
        hits = cast(Scenery(Room((table,))), probes, np.tile([0.0, 0, -1], (2, 1)), 0.1)
        assert np.isfinite(hits.distance).tolist() == [True, False]
    assert 0.24 < np.linalg.norm(place(setting, "bottle") - place(setting, "cup")) < 0.5
    assert np.cos(setting.stances["Bowl"].heading - setting.stances["Bottle"].heading) < 0.7


def test_a_thing_lies_where_it_is_taken_from():
    setting = dressed("INT. KITCHEN", "ANN pickup orange bowl; ANN pickup cup counter; ANN pickup key.7 fridge")
    things = things_of(setting)
    assert things["Orange"].support == "Bowl" and things["Cup"].support == setting.names["counter"]
    assert setting.notes == ("The scene has no key: there is no model of one.",)
    assert not faults(setting)


@pytest.mark.parametrize("seed", range(3))
def test_a_book_is_on_the_shelf(seed):
    setting = dressed("INT. STUDY", "ANN pickup book bookcase", seed)
    assert things_of(setting)["Book"].support == setting.names["bookcase"]
    assert not faults(setting)


def test_all_who_sit_have_a_seat():
    setting = dressed("INT. KITCHEN", "; ".join(f"P{n} sit chair table" for n in range(6)))
    assert len(set(setting.seats.values())) == 6
    assert not faults(setting)


def test_a_prop_starts_open_only_if_it_is_shut_first():
    setting = dressed("INT. KITCHEN", "ANN close microwave; ANN open laptop; ANN close laptop")
    assert setting.opened == {"Microwave"}
    assert things_of(setting)["Laptop"].part is setting.props["Laptop"].part


@pytest.mark.parametrize(
    ("heading", "lines", "spec"),
    [
        ("INT. OFFICE", WORK, "sit-chair+type-keyboard"),
        ("INT. BEDROOM", WORK, "sit-chair+type-keyboard"),
        ("INT. OFFICE", WORK, "stand-floor+write-whiteboard"),
        ("INT. LOUNGE", "ANN sit couch; ANN look tv", "sit-couch+look-tv"),
        ("INT. BEDROOM", "ANN lie bed", "lie-bed"),
        ("INT. CAFE", "ANN sit chair table; ANN drink cup", "sit-chair"),
        ("EXT. PARK", "ANN sit couch", "sit-couch"),
    ],
)
def test_poses_need_no_more_furniture(heading, lines, spec):
    assert performed(dressed(heading, lines), spec)


@pytest.mark.parametrize("start", range(4))
def test_whatever_has_a_model_finds_a_place(start):
    nouns = [noun for noun in DECOR if noun not in ("sidetable", "wallcupboard", "bench", "rug")][start::4]
    setting = dressed("INT. HALL", "; ".join(f"ANN touch {noun}" for noun in nouns), start)
    assert set(setting.names) == set(nouns)
    assert not faults(setting)


def test_the_room_is_built_on_the_floor_at_a_marked_door():
    door = Stance(np.array([5.0, -2.0]), 1.0)
    setting = dressed("INT. KITCHEN", SUPPER, room=Room(floor=2.0), door=door)
    things = things_of(setting)
    assert np.allclose(things["Door"].transform[:3, 3], (5, -2, 2)) and np.isclose(things["Door"].heading, 1)
    assert abs(world_bounds(things["Table"])[0, 2] - 2) < 0.002
    assert not faults(setting)
    check_ways(setting)


def test_a_desk_on_which_something_is_put_down_gets_no_computer():
    def on_the_desk(lines):
        setting = dressed("INT. OFFICE", f"ANN walk desk; {lines}")
        return {thing.part.category for thing in setting.room.things if thing.support == setting.names["desk"]}

    assert "keyboard" in on_the_desk("ANN wait") - on_the_desk("ANN pickup book; ANN putdown book desk")
