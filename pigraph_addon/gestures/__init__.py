"""Gestures in Blender: keying them over a person's action, and capturing them."""
