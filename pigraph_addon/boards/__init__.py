"""Storyboards in Blender: staging a script, correcting it, and drawing and writing its boards."""
