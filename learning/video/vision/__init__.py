"""What needs the packages of the extra `video`. It runs in a process of its own, and never inside Blender."""
