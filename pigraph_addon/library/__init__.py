"""The user's library of models, and the second Blender that reads it."""
