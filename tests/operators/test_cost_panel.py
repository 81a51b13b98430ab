import bpy
import numpy as np
import pytest

import pigraph
from pigraph.pigraph_addon.cli import run
from pigraph.tests.operators.test_operators import settings
from pigraph.tests.scenes import add, box, reopen, state, surface

__all__ = ["settings"]
QUICK = {"reach": 2.5, "exemplars": 8}


def drawn(name):
    return surface(bpy.data.objects[name])


def test_the_maps_lie_side_by_side_round_the_furniture_and_replace_the_last(scene, tmp_path):
    scene.unit_settings.scale_length, scene.cursor.location = 0.01, (100, 0, 0)
    scene.cursor.rotation_euler.z = 1.0
    box("Crate", (100, 100, 100), location=(-50, 0, 0))
    first = pigraph.cost_map(**QUICK).maps[0]
    costs, distances = drawn("Cost map"), drawn("Distance map")
    assert (*first.start.place, first.start.heading) == pytest.approx((1, 0, 1))
    assert 0 < costs[:, 2].min() < costs[:, 2].max() < 0.05
    assert np.abs(costs[:, :2] - (-0.5, 0)).max(axis=1).min() > 0.5
    assert costs[:, 0].max() == pytest.approx(3.5, abs=0.15)
    assert distances[:, 0].min() > costs[:, 0].max()
    reopen(tmp_path)
    assert np.array_equal(pigraph.cost_map(**QUICK).maps[0].seconds, first.seconds)
    assert sorted(bpy.data.objects.keys()) == ["Cost map", "Crate", "Distance map", "Legend"]
    assert not bpy.data.curves


def test_a_person_races_a_rival_and_plans_are_ranked():
    person = pigraph.add_figure(body="girl")
    person.location, person.rotation_euler.z = (-1.5, 0, 0), np.pi / 2
    box("Tall closet", (1, 1, 2.2), location=(0.5, 2, 0))
    rival, plans = (
        {"start": (2, 0), "behaviour": "sneak"},
        ["rival: Tall closet", "sneak 0,-1 > run to Tall closet", "1,0"],
    )
    found = pigraph.cost_map(person, "run", rival=rival, goal="Tall closet", plans=plans, **QUICK)
    assert found.maps[0].start.place == pytest.approx((-1.5, 0), abs=0.1)
    assert found.maps[0].start.heading == pytest.approx(np.pi / 2, abs=0.1)
    assert list(found.arrivals) == [person.name, "B"]
    assert list(found.plans) == [plans[2], plans[0], plans[1]]
    assert found.report[0].startswith(f"First at the goal: {person.name} (")
    assert drawn("Routes")[:, 1].min() < -0.9


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"behaviour": "fly"}, "behaviour 'fly'.*walk"),
        ({"start": "Nobody"}, "object 'Nobody'"),
        ({"start": (20, 0)}, "start.*is in 'Block'"),
        ({"start": (1, 2, 3, 4)}, "not an object"),
        ({"speed": 0}, "speed 0"),
        ({"body": "giant"}, "giant"),
        ({"seed": -1}, "seed -1"),
        ({"reach": float("nan")}, "reach nan"),
        ({"exemplars": 1}, "exemplars"),
        ({"rival": {"pace": 2}}, "'pace'.*speed"),
        ({"plans": "rival: 1,1"}, "no rival"),
        ({"plans": "1,1 >"}, "leads nowhere"),
        ({"plans": "swim Block"}, "behaviour 'swim'"),
        ({"plans": "run Blokc"}, "Did you mean 'Block'"),
        ({"plans": [(1, 2)]}, "as text"),
        ({"plans": "1,1|" * 50}, "more than 40 legs"),
    ],
)
def test_a_refusal_leaves_the_scene_alone(arguments, words):
    box("Block", (6, 6, 1), location=(20, 0, 0))
    before = state()
    with pytest.raises(pigraph.PiGraphError, match=words):
        pigraph.cost_map(**arguments)
    assert state() == before


def test_the_button_draws_what_the_fields_say_and_the_cross_clears_it(settings):
    given, settings.costs.exemplars = settings.costs, 8
    given.reach, given.agent.behaviour, given.goal = 2, "run", add("Flag", location=(0, -2, 0))
    assert bpy.ops.pigraph.cost_map() == {"FINISHED"}
    assert "First at the goal: A" in settings.report
    assert "A can run" in settings.report
    bpy.ops.pigraph.clear_overlays()
    assert bpy.data.objects.keys() == ["Flag"]
    given.compare, given.rival.behaviour = True, "fly"
    with pytest.raises(RuntimeError, match="'fly'"):
        bpy.ops.pigraph.cost_map()


def test_the_command_saves_the_maps(tmp_path, capsys):
    words = ["costs", "--start", "-1,0", "--reach", "2", "--exemplars", "8", "--goal", "1,0"]
    assert run([*words, "--out", str(tmp_path / "a.blend")]) == 0
    assert capsys.readouterr().out.startswith("First at the goal: A")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert drawn("Cost map")[:, 0].min() == pytest.approx(-3, abs=0.15)
    assert run(["costs", "--rival-speed", "9"]) == 2
