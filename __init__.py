"""PiGraph stages people in Blender."""
