import json
import re
from pathlib import Path

import jsonschema
import pytest

import pigraph
from pigraph.learning.gestures.files import json_schema, read_schema, schema_from_json, schema_to_json, write_schema
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.starter import GESTURES_FOLDER

DOCS = Path(pigraph.__file__).parent / "docs"
DESCRIBED = json.loads((DOCS / "gesture.schema.json").read_text())


def with_path(**fields):
    return {"segments": [{"head": {"motion": "nod"}}, {"path": {"end": [0, 0.3, 0]} | fields}]}


MISTYPED = [
    ({}, "segments: is missing"),
    ({"segments": []}, "segments: has 0 items"),
    (with_path() | {"hand": "rigth"}, "hand: Unknown word 'rigth'. Did you mean 'right'"),
    (with_path() | {"version": 2}, "version: 2 is of a newer PiGraph"),
    (with_path() | {"locations": {"a": {"frame": "hip"}}}, "locations.a.frame: Unknown"),
    (with_path(hold=-1), "segments[1].path.hold: -1 is not between"),
    (with_path(hold="long"), 'segments[1].path.hold: should be a number, not "long"'),
    (with_path(hold=True), "segments[1].path.hold: should be a number"),
    (with_path(repeat=1.5), "segments[1].path.repeat: should be a whole number"),
    (with_path(end=[1, 2]), "segments[1].path.end.at: has 2 items, and needs 3"),
    (with_path(duraton=1), "segments[1].path.duraton: Unknown field 'duraton'. Did you mean 'duration'"),
    (with_path(touches=[{"place": [0, 0, None]}]), "segments[1].path.touches[0].place.at[2]: should be"),
]
SENSELESS = [
    (with_path(hold=float("nan")), "segments[1].path.hold: nan is not between"),
    (with_path(end="nowhere"), "segments[1].path.end: Unknown location 'nowhere'"),
    (with_path(data="wave"), "segments[1].path.data: Unknown snippet"),
    (with_path(type="curved", end=None), "segments[1].path.end: is missing"),
    (with_path(curvature="high"), "segments[1].path.curvature: is only for"),
    (with_path(touches=[{"place": [0, 1, 0]}]), "segments[1].path.touches[0].offset: is missing"),
    (
        with_path(duration=1, touches=[{"place": [0, 1, 0], "offset": 2}]),
        "segments[1].path.touches[0].offset: 2 is not",
    ),
    (with_path(end=None, touches=[{"place": [0, 1, 0], "zone": {}}]), "segments[1].path.touches[0].zone: needs"),
    (with_path() | {"start": 2, "end": 1}, "end: 1 is not after the start"),
    (with_path() | {"constraint": {"ratio": 2}}, "constraint.ratio: needs both hands"),
    (with_path(orientation={"end": {"palm": "up", "fingers": "down"}}), "segments[1].path.orientation.end: the palm"),
    (with_path(orientation={"end": {"palm": "in", "fingers": [2, 0, 0]}}), "segments[1].path.orientation.end: the"),
    ({"segments": [{}]}, "segments: none moves"),
]


@pytest.mark.parametrize(("document", "message"), MISTYPED + SENSELESS)
def test_a_refusal_begins_with_the_fields_path(document, message):
    with pytest.raises(pigraph.PiGraphError, match="^" + re.escape(message)):
        schema_from_json(document)


def test_the_json_schema_is_current_and_agrees_with_the_reader():
    assert json_schema() == DESCRIBED, "write laid_out(json_schema()) to docs/gesture.schema.json"
    jsonschema.Draft202012Validator.check_schema(DESCRIBED)
    validator = jsonschema.Draft202012Validator(DESCRIBED)
    assert not any(validator.is_valid(document) for document, _ in MISTYPED)
    for file in GESTURES_FOLDER.glob("*.json"):
        validator.validate(json.loads(file.read_text()))


def test_the_manual_names_every_field_and_its_example_is_valid():
    manual = (DOCS / "gestures.md").read_text()
    fields = {name for each in (DESCRIBED, *DESCRIBED["$defs"].values()) for name in each["properties"]}
    assert {name for name in fields if f"`{name}`" not in manual} == set()
    for example in re.findall(r"```json\n(.*?)```", manual, re.DOTALL):
        assert schema_from_json(json.loads(example)).segments


def test_every_starter_gesture_comes_back_from_a_file(tmp_path):
    for name, schema in starter_gestures().items():
        write_schema(schema, tmp_path / "own.json")
        assert read_schema(tmp_path / "own.json") == schema, name


def test_a_field_that_is_typed_twice_is_not_dropped_in_silence(tmp_path):
    (file := tmp_path / "twice.json").write_text('{"segments": [{"path": {"end": "rest", "hold": 1, "hold": 2}}]}')
    with pytest.raises(pigraph.PiGraphError, match=r"segments\[0\].path.hold: is given twice"):
        read_schema(file)


def test_a_file_names_its_gesture_and_is_named_in_a_refusal(tmp_path):
    (file := tmp_path / "bow.json").write_text(json.dumps(with_path()), encoding="utf-16")
    assert schema_to_json(read_schema(file))["name"] == "bow"
    file.write_text(json.dumps(with_path(hold=-1)))
    with pytest.raises(pigraph.PiGraphError, match=r"bow.json: segments\[1\].path.hold"):
        read_schema(file)
