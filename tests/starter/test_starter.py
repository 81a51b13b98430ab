import ast
from dataclasses import replace
from pathlib import Path

import pigraph.learning
from pigraph.learning.beat import spec_of
from pigraph.learning.starter import STARTER_FILE, starter_model
from pigraph.learning.starter.perform import recordings
from pigraph.learning.starter.script import read_scripts
from pigraph.tests.staged import learned


def test_the_committed_model_holds_every_scripted_action_and_says_that_it_is_synthetic():
    assert set(starter_model().pigraphs) == {spec_of(script.actions) for script in read_scripts()}
    assert "synthetic" in starter_model().notes[0]
    assert STARTER_FILE.stat().st_size < 2_000_000


def test_learning_from_a_performed_script_finds_the_contacts_that_it_asks_for():
    script = next(s for s in read_scripts() if spec_of(s.actions) == "sit-chair" and "hands-on-thighs" in s.name)
    (posture,) = learned(*recordings(replace(script, takes=1))).pigraphs["sit-chair"].postures
    found = {(contact.region, contact.target) for contact in posture.contacts}
    assert found >= {("hips", "chair"), ("toes_l", "floor"), ("hand_l", "thigh_l"), ("hand_r", "thigh_r")}


def test_no_code_that_learns_or_generates_names_a_verb():
    verbs, root = {script.actions[0].verb for script in read_scripts()}, Path(pigraph.learning.__file__).parent
    for path in [
        *root.glob("*.py"),
        *(root / "pigraphs").glob("*.py"),
        *(root / "body").rglob("*.py"),
    ]:
        words = {node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)}
        assert not words & verbs, path
