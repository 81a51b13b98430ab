"""The library under the add-on. It never imports bpy or mathutils."""
