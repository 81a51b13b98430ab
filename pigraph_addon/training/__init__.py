"""Learning in Blender: imported tracks, their markers, taught poses and model files."""
