"""Video from Blender and the command: the process that watches it, and its results."""
