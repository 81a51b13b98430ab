"""A Material as a Blender material, with procedural grain or a picture that is packed into the file."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...learning.catalog.libraries.looks import Painted
from ...learning.catalog.palette import linear
from ...learning.geometry.mesh import Material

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
    return blender_materials([material])[0]


def blender_materials(materials: Iterable[Material]) -> list[bpy.types.Material]:
    """The same for several. Of the new ones of one grain, the first is copied, which is quicker than adding nodes."""
    known = {each.get(CONTENT_PROPERTY): each for each in list(bpy.data.materials)[::-1] if _is_ours(each)}
    firsts: dict[str, bpy.types.Material] = {}
    found = []
    for material in materials:
        if (content := _content(material)) not in known:
            alike = material.finish in GRAINS and not isinstance(material, Painted)
            if alike and material.finish in firsts:
                made: Any = firsts[material.finish].copy()
                made.name = material.name
                _tint(made, material)
            else:
                _shade(made := bpy.data.materials.new(material.name), material)
            if alike:
                firsts.setdefault(material.finish, made)
            made[CONTENT_PROPERTY], known[content] = content, made
        found.append(known[content])
    return found


def remove_unused(materials: Iterable[bpy.types.Material]) -> None:
    """Those of them that were made here and that nothing has any more, with their pictures."""
    gone = [each for each in materials if _is_ours(each) and not each.users]
    nodes = (node for each in gone if each.node_tree for node in each.node_tree.nodes)
    pictures = {picture for node in nodes if (picture := getattr(node, "image", None))}
    bpy.data.batch_remove(gone)
    bpy.data.batch_remove([each for each in pictures if each.get(MEAN_PROPERTY) is not None and not each.users])


def _is_ours(material: bpy.types.Material) -> bool:
    return isinstance(material.get(CONTENT_PROPERTY), str) and material.library is None


def _content(material: Material) -> str:
    numbers = (*material.colour, material.roughness, material.metallic)
    content = " ".join([material.name, material.finish, *(f"{number:.4f}" for number in numbers)])
    return content + (f" {material.opacity:.3f} {_digest(material.picture)}" if isinstance(material, Painted) else "")


def node_tree(owner: bpy.types.Material | bpy.types.World) -> bpy.types.NodeTree:
    """The default nodes of a new material or world, which Blender 4 makes only on request."""
    if owner.node_tree is None:
        owner.use_nodes = True
    assert owner.node_tree is not None
    return owner.node_tree


def _node(tree: bpy.types.NodeTree, kind: str) -> Any:  # noqa: ANN401 (no kinds of node)
    return next(node for node in tree.nodes if node.type == kind)


def _tint(made: bpy.types.Material, material: Material) -> None:
    """Sets all in which two plain materials of one finish differ."""
    colour, tree = (*material.colour, 1.0), node_tree(made)
    made.diffuse_color, made.roughness, made.metallic = colour, material.roughness, material.metallic
    inputs = _node(tree, "BSDF_PRINCIPLED").inputs
    inputs["Base Color"].default_value = colour
    inputs["Roughness"].default_value = material.roughness
    inputs["Metallic"].default_value = material.metallic
    if material.finish in GRAINS:
        inputs["Sheen Tint"].default_value = (*(channel**0.4 for channel in material.colour), 1.0)
        _node(tree, "HUE_SAT").inputs["Color"].default_value = colour


def _shade(made: bpy.types.Material, material: Material) -> None:
    tree = node_tree(made)
    shader, grain = _node(tree, "BSDF_PRINCIPLED"), GRAINS.get(material.finish)
    grained = grain and _grained_colour(tree, grain)
    _tint(made, material)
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
    if grain and grained:
        shader.inputs["Sheen Weight"].default_value = grain.sheen
        shader.inputs["Specular IOR Level"].default_value = grain.specular
        tree.links.new(grained, shader.inputs["Base Color"])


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


def _grained_colour(tree: bpy.types.NodeTree, grain: Grain) -> bpy.types.NodeSocket:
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
    tree.links.new(place.outputs["Vector"], stretch.inputs["Vector"])
    tree.links.new(stretch.outputs[0], noise.inputs["Vector"])
    tree.links.new(noise.outputs[0], swing.inputs[0])
    tree.links.new(swing.outputs[0], colour.inputs["Value"])
    output: bpy.types.NodeSocket = colour.outputs[0]
    return output
