"""What a file holds, without opening Blender."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..learning.action_plots.files import describe_plot, is_plot_file, is_text_plot
from ..learning.io.scans import describe_scan, is_scan
from ..learning.io.tracks import describe_track
from .outputs import MODEL_SUFFIX


def inspect(path: Path | str) -> dict[str, Any]:
    """Plain values that describe a track, a scan, an action plot, a gesture or a model. `kind` says which it is."""
    path = Path(path)
    if path.suffix.lower() == MODEL_SUFFIX:
        from .model_files import open_model

        model = open_model(path)
        plots = {"plot_actions": sorted(model.plots.actions), "events": sum(model.plots.counts)} if model.plots else {}
        graph = model.gaits
        gaits = {"gaits": list(graph.gaits), "clips": [clip.name for clip in graph.clips]} if graph else {}
        parts = plots | gaits | ({"gestures": list(model.gestures)} if model.gestures else {})
        return {"kind": "model", "actions": list(model.pigraphs), **parts, "notes": list(model.notes)}
    if path.suffix.lower() == ".json":
        from ..learning.gestures.files import read_schema
        from ..learning.gestures.learning import describe_schema, is_schema_file

        if is_schema_file(path):
            return describe_schema(read_schema(path))
    if is_plot_file(path) or is_text_plot(path):
        return describe_plot(path)
    return describe_scan(path) if is_scan(path) else describe_track(path)
