"""One small file of each format, by the product's own writers. All that they hold is synthetic."""

from dataclasses import replace

import numpy as np
import trimesh

import pigraph
from pigraph.learning.action_plots.events import Event
from pigraph.learning.action_plots.labels import write_labels
from pigraph.learning.action_plots.model import learn_plots
from pigraph.learning.action_plots.training import Settings
from pigraph.learning.body.builtin import builtin
from pigraph.learning.gestures.files import read_schema
from pigraph.learning.gestures.layering import layered
from pigraph.learning.gestures.learning import with_gestures
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.gestures.places import Setting
from pigraph.learning.language.word_files import write_words
from pigraph.learning.locomotion.building import learn_graph
from pigraph.learning.locomotion.stance import Stance
from pigraph.learning.locomotion.stepping import standing
from pigraph.learning.model import save_model, with_gaits
from pigraph.learning.progress import finish
from pigraph.learning.starter.plots import scripted_plot
from pigraph.learning.video.cues import Attention, cues_of, verb_of
from pigraph.learning.video.watcher import Watcher
from pigraph.tests.locomotion.clips import clip
from pigraph.tests.staged import learned, sitting_down
from pigraph.tests.synthetic_tracks import FPS, bvh
from pigraph.tests.video.sightings import moving_a_cup

FEATURES = 12  # in place of a pretrained network's hundreds
EVENTS = (Event("move", ("cup",), 0), Event("open", ("book",), 0), Event("open", ("book",), 1))
JOB = """version = 1
sentences = ["She sits on a stool", "He zorps"]
rooms = [""]
libraries = [""]
bodies = ["girl"]
seeds = { first = 7, count = 2 }
model = ""
words = "words.txt"
render_samples = 1
keep_blend = false
timeout = 500

[cameras]
named = []
count = 1
size = [32, 24]
lens = 35
pitch = [5, 20]
swing = [-30, 30]
fill = [0.7, 0.8]
"""
INDEX = "file,category,name,author,licence\nblock.obj,stool,Block,A. Joiner,CC0\n"


def write_files(folder, scratch):
    """The plot, the grasps and the bone map are there already: they are saved from the .blend."""
    write_words(folder / "words.txt", {"chesterfield": "couch", "flop down": "sit"})
    (folder / "plot.txt").write_text("# Tea\n1. Pour the bottle into the cup\n2. drink cup; turn on phone\n")
    write_labels([(event, 0.1) for event in EVENTS], folder / "labels" / "tea.csv")
    (folder / "library").mkdir()
    (folder / "library" / "index.csv").write_text(INDEX)
    block = trimesh.creation.box((0.4, 0.4, 0.45)).apply_translation((0, 0, 0.225))
    block.export(folder / "library" / "block.obj", header=None)
    _write_gesture(folder / "gesture.json", scratch)
    save_model(_model(read_schema(folder / "gesture.json")), folder / "model.pigraph")
    _write_batch(folder)


def _write_gesture(path, scratch):
    man = builtin("man")
    pose = replace(standing(man, Stance(np.zeros(2), 0.0)), fps=FPS)
    (scratch / "loop.bvh").write_text(bvh(layered(starter_gestures()["circle"], man, pose, Setting()).motion))
    pigraph.learn_gesture(scratch / "loop.bvh", out=path, name="loop")


def _model(schema):
    rng, model = np.random.default_rng(0), replace(learned(sitting_down()), hung={"whiteboard": 1.5})
    plots = finish(learn_plots([scripted_plot(rng) for _ in range(3)], settings=Settings(members=1, updates=60)))
    model = with_gaits(replace(model, plots=plots, watcher=_watcher(rng)), finish(learn_graph([clip("out and halt")])))
    return with_gestures(model, [schema])


def _watcher(rng):
    import torch

    from pigraph.learning.video.vision.temporal import Lesson, learn_segmenter

    torch.set_num_threads(1)  # a network this small is slower with more
    attention = Attention(moving_a_cup())
    looks = np.c_[rng.normal(size=(len(attention.seen), FEATURES)), np.ones(len(attention.seen))]
    segmenter = finish(learn_segmenter([Lesson(cues_of(attention), looks, [*map(verb_of, attention.guess)])]))
    states = {"book": np.linspace(-1, 1, FEATURES + 1)}
    return Watcher("synthetic", replace(segmenter, members=segmenter.members[:1]), states)


def _write_batch(folder):
    """Stopped half way, with one sample made and one refused. No picture of a body is kept."""
    (folder / "job.toml").write_text(JOB)
    pigraph.batch(folder / "job.toml", folder / "batch", workers=0, limit=2)
    for path in (*(folder / "batch").rglob("*.png"), *(folder / "batch").rglob("openpose.json")):
        path.unlink()
    (folder / "batch" / ".drafts").rmdir()
