"""A Take as Blender data: meshes, materials, objects and keys."""
