import numpy as np
import pytest
from mathutils import Matrix

import pigraph
from pigraph.pigraph_addon.reading.oddities import oddities
from pigraph.pigraph_addon.reading.rooms import read_set
from pigraph.tests.scenes import own


def notes():
    return [note for thing in read_set().room.things for note in oddities(thing.part)]


@pytest.mark.parametrize("scale", [0.01, 100])
def test_furniture_in_another_unit_is_named(scale):
    own("Sofa", "couch", scale=[scale] * 3)
    own("Chair", "chair")
    (note,) = notes()
    assert note.startswith("'Sofa'")
    assert "scale" in note


@pytest.mark.parametrize("turn", [np.pi / 2, np.pi])
def test_only_a_tag_fixes_the_front_of_a_turned_model(turn):
    seat = own("Chair", "chair")
    seat.data.transform(Matrix.Rotation(turn, 4, "Z"))
    assert notes() == []
    seat["pigraph_category"] = "chair"
    assert "-Y" in notes()[0]


def test_the_report_speaks_only_of_furniture_in_use():
    own("Bed", "bed", scale=[0.01] * 3, location=(5, 0, 0))
    seat = own("Perch", "chair")
    seat.data.transform(Matrix.Rotation(np.pi, 4, "Z"))
    seat["pigraph_category"] = "chair"
    report = " ".join(pigraph.snapshot("sit-chair").report)
    assert "'Perch' seems not to face" in report
    assert "Bed" not in report
