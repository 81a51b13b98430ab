"""The Contact Surface Graph: the surfaces of a mesh or cloud that a body could rest on, and how far apart they are."""

from .graph import SurfaceGraph, graph_of, surface_graph
from .voxelization import voxelize
from .voxels import Voxels

__all__ = ["SurfaceGraph", "Voxels", "graph_of", "surface_graph", "voxelize"]
