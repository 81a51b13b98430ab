"""Rebuilds the starter model: performs the scripted demonstrations, and learns from them as from any recordings."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import chain

from ..learning.beat import spec_of
from ..learning.model import Model, learn_model, load_model, save_model
from ..learning.progress import finish
from ..learning.recording import Recording
from ..learning.starter import GAITS_FILE, STARTER_FILE
from ..learning.starter.gaits import learned_gaits
from ..learning.starter.perform import furnished_rooms, recordings
from ..learning.starter.plots import learned_plots
from ..learning.starter.script import Script, read_scripts


def performed(script: Script) -> list[Recording]:
    takes = list(recordings(script))
    print(f"{len(takes)} of {script.takes}  {spec_of(script.actions)}  {script.name}", flush=True)
    return takes


def learned_from(scripts: Sequence[Script]) -> Model:
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        takes = (take for each in pool.map(performed, scripts) for take in each)
        model = finish(learn_model(chain(furnished_rooms(), takes), sum(script.takes for script in scripts)))
    return replace(model, notes=("Learned from synthetic demonstrations.", *model.notes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pigraphs", action="store_true", help="relearn the PiGraphs too, which takes longest")
    parser.add_argument("--gaits", action="store_true", help="relearn the motion graph alone")
    arguments = parser.parse_args()
    gaits, relearn = learned_gaits(), arguments.pigraphs
    save_model(Model({}, {}, ("Learned from synthetic clips.", *gaits.notes), gaits=gaits), GAITS_FILE)
    print(*gaits.notes, sep="\n")
    if arguments.gaits:
        return
    model = learned_from(read_scripts()) if relearn else replace(load_model(STARTER_FILE), plots=None)
    save_model(replace(model, plots=learned_plots()), STARTER_FILE)
    print("\n".join(model.notes) if relearn else "Relearned the action plots.")


if __name__ == "__main__":
    main()
