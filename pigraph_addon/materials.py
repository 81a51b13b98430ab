"""A Material as a Blender material, with procedural grain or a picture that is packed into the file."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..learning.catalog.libraries.looks import Painted
from ..learning.catalog.palette import linear
from ..learning.geometry.mesh import Material

CONTENT_PROPERTY = "pigraph_material"  # on each material made here: what it was made from
GRAIN_ATTRIBUTE = "pigraph_grain"  # on a mesh: the coordinates of its grain in metres, which runs along Z
MEAN_PROPERTY = "pigraph_mean"  # on an image made here: its mean linear colour and alpha, for the solid view
UNSEEN = 0.5  # the brightness of a picture that cannot be decoded
GLOW = 0.6  # of its own colour, which a screen or a bulb gives off: it shows in shadow, and lights little else
LIT_DIFFUSE = 0.45  # the share of its colour that it still reflects, so that lamps do not burn it white


@dataclass(frozen=True)
class Grain:
    """Noise in a surface's brightness. Set by eye, for a camera two to five metres away."""

    across: float  # cycles a metre
    along: float
    contrast: float  # the share by which the brightness swings either way
    sheen: float = 0.0
    specular: float = 0.5


GRAINS = {
    "fabric": Grain(210, 210, 0.15, sheen=0.12, specular=0.15),
    "leather": Grain(14, 14, 0.12),
    "wood": Grain(55, 2.5, 0.3, specular=0.4),
    "skin": Grain(45, 45, 0.035, specular=0.35),
    "hair": Grain(260, 14, 0.45, specular=0.25),
}


def blender_material(material: Material) -> bpy.types.Material:
    """The Blender material made earlier from equal content, or a new one. Nothing is looked up by name."""
    numbers = (*material.colour, material.roughness, material.metallic)
    content = " ".join([material.name, material.finish, *(f"{number:.4f}" for number in numbers)])
    if isinstance(material, Painted):
        content += f" {material.opacity:.3f} {_digest(material.picture)}"
    for existing in bpy.data.materials:
        if existing.get(CONTENT_PROPERTY) == content and existing.library is None:
            return existing
    made = bpy.data.materials.new(material.name)
    made[CONTENT_PROPERTY] = content
    made.diffuse_color = (*material.colour, 1.0)
    made.roughness, made.metallic = material.roughness, material.metallic
    _shade(made, material)
    return made


def node_tree(owner: bpy.types.Material | bpy.types.World) -> bpy.types.NodeTree:
    """The default nodes of a new material or world, which Blender 4 makes only on request."""
    if owner.node_tree is None:
        owner.use_nodes = True
    assert owner.node_tree is not None
    return owner.node_tree


def _shade(made: bpy.types.Material, material: Material) -> None:
    tree = node_tree(made)
    shader: Any = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = (*material.colour, 1.0)
    shader.inputs["Roughness"].default_value = material.roughness
    shader.inputs["Metallic"].default_value = material.metallic
    if isinstance(material, Painted):
        shader.inputs["Alpha"].default_value = made.diffuse_color[3] = material.opacity
        _paint(made, shader, material)
    if material.finish == "lit":
        shader.inputs["Base Color"].default_value = (*(LIT_DIFFUSE * channel for channel in material.colour), 1.0)
        shader.inputs["Emission Color"].default_value = (*material.colour, 1.0)
        shader.inputs["Emission Strength"].default_value = GLOW
        # Sampled as lamps, a screen's many faces would take the few samples that the real lamps need.
        if cycles := getattr(made, "cycles", None):  # its add-on may be switched off
            cycles.emission_sampling = "NONE"
    if grain := GRAINS.get(material.finish):
        shader.inputs["Sheen Weight"].default_value = grain.sheen
        shader.inputs["Sheen Tint"].default_value = (*(channel**0.4 for channel in material.colour), 1.0)
        shader.inputs["Specular IOR Level"].default_value = grain.specular
        tree.links.new(_grained_colour(tree, material, grain), shader.inputs["Base Color"])


def _paint(made: bpy.types.Material, shader: Any, material: Painted) -> None:  # noqa: ANN401 (no kinds of node)
    if not material.picture:
        return
    if (image := _image(material)) is None:
        made.diffuse_color[:3] = shader.inputs["Base Color"].default_value[:3] = [UNSEEN * c for c in material.colour]
        return
    *mean, alpha = image[MEAN_PROPERTY]
    made.diffuse_color[:3] = np.multiply(mean, material.colour).tolist()
    tree = node_tree(made)
    texture: Any = tree.nodes.new("ShaderNodeTexImage")
    texture.image, texture.location = image, (-600, 300)
    colour = texture.outputs["Color"]
    if min(material.colour) < 1:
        tint: Any = tree.nodes.new("ShaderNodeVectorMath")
        tint.operation, tint.location, tint.inputs[1].default_value = "MULTIPLY", (-280, 300), material.colour
        tree.links.new(colour, tint.inputs[0])
        colour = tint.outputs[0]
    tree.links.new(colour, shader.inputs["Base Color"])
    if alpha < 1:  # leaves and wickerwork are cut out of their pictures
        tree.links.new(texture.outputs["Alpha"], shader.inputs["Alpha"])


def _image(material: Painted) -> bpy.types.Image | None:
    """The image made earlier from equal bytes, or a new one. None if Blender cannot decode them."""
    content = _digest(material.picture)
    for existing in bpy.data.images:
        if existing.get(CONTENT_PROPERTY) == content and existing.library is None:
            return existing
    image: Any = bpy.data.images.new(material.name, 1, 1)
    image.pack(data=material.picture, data_len=len(material.picture))
    image.source = "FILE"
    if not (count := len(image.pixels)):
        bpy.data.images.remove(image)
        return None
    pixels = np.empty(count, np.float32)
    image.pixels.foreach_get(pixels)
    mean = pixels.reshape(-1, image.channels).mean(axis=0, dtype=float)
    colour = np.resize(mean[:3], 3)
    image[CONTENT_PROPERTY] = content
    image[MEAN_PROPERTY] = [*(colour.tolist() if image.is_float else linear(colour)), float([*mean, 1, 1, 1][3])]
    made: bpy.types.Image = image
    return made


def _digest(picture: bytes) -> str:
    return hashlib.blake2b(picture, digest_size=12).hexdigest()


def _grained_colour(tree: bpy.types.NodeTree, material: Material, grain: Grain) -> bpy.types.NodeSocket:
    """The output of a chain of nodes: coordinates, stretch, noise, brightness, colour."""
    kinds = ("Attribute", "Mapping", "TexNoise", "MapRange", "HueSaturation")
    nodes: list[Any] = [tree.nodes.new(f"ShaderNode{kind}") for kind in kinds]
    place, stretch, noise, swing, colour = nodes
    for column, node in enumerate(nodes):
        node.location = (200 * (column - len(nodes)) - 200, 300)
    place.attribute_name = GRAIN_ATTRIBUTE
    stretch.inputs["Scale"].default_value = (grain.across, grain.across, grain.along)
    noise.inputs["Scale"].default_value = 1.0
    noise.inputs["Roughness"].default_value = 0.65
    # Nearly all of the noise lies between a quarter and three quarters.
    for socket, value in zip(swing.inputs[1:5], (0.25, 0.75, 1 - grain.contrast, 1 + grain.contrast), strict=True):
        socket.default_value = value
    colour.inputs["Color"].default_value = (*material.colour, 1.0)
    tree.links.new(place.outputs["Vector"], stretch.inputs["Vector"])
    tree.links.new(stretch.outputs[0], noise.inputs["Vector"])
    tree.links.new(noise.outputs[0], swing.inputs[0])
    tree.links.new(swing.outputs[0], colour.inputs["Value"])
    output: bpy.types.NodeSocket = colour.outputs[0]
    return output
