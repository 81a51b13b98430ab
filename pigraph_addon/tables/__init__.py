"""Tabletop animations in the open scene: their plots, keys and camera."""
