"""The nodes of a graph, and those that any image has: superpixels, pixels and D4 blocks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL import Image

from salgui.models.asymmetry import BlockValues
from salgui.models.colour import to_lab
from salgui.models.graph import Graph, check_nodes, complete_graph, lattice_graph, radius_graph
from salgui.models.parameters import AsymmetryParameters
from salgui.models.pixels import as_bytes, as_float

WORKING_SIDE = 256


@dataclass(frozen=True, eq=False)
class Nodes:
    """Nodes with their features, and the σ1 and radius that suit them.

    `labels` covers the stimulus at a working resolution and names the node at each place, or −1.
    `centres` are the nodes' (x, y) in the stimulus, and `connect` joins them, given a radius.
    Where there are `classes`, nodes are compared only within one, and those of class 0 with none.
    With a period, a node of class k has k-fold symmetry. `items` are what the nodes stand for.
    """

    kind: str
    feature: str
    features: np.ndarray
    labels: np.ndarray
    centres: np.ndarray
    connect: Callable[[float], Graph]
    unit: str
    sigma1: float
    radius: float
    period: float | None = None
    classes: np.ndarray | None = None
    items: np.ndarray | None = None

    @property
    def ids(self) -> np.ndarray | None:
        return None if self.items is None else self.items["id"]

    def compared(self, graph: Graph) -> np.ndarray:
        """For each edge, whether its two nodes can be compared."""
        if self.classes is None:
            return np.ones(graph.edge_count, bool)
        first, second = (self.classes[ends] for ends in graph.ends())
        return (first == second) & (first > 0)

    def differences(self, graph: Graph) -> np.ndarray:
        differences = graph.differences(self.features, self.period)
        if self.classes is None:
            return differences
        if self.period:
            differences *= 2 / np.maximum(self.classes[graph.ends()[0]], 2)
        return differences * self.compared(graph)

    def at(self, shape: tuple[int, int], x: float, y: float) -> int:
        """The node at a point of a stimulus of `shape`, or −1."""
        place = (np.array([y, x]) + 0.5) / shape * self.labels.shape
        return int(self.labels[tuple(place.astype(int).clip(0, np.subtract(self.labels.shape, 1)))])


def within(places: np.ndarray) -> Callable[[float], Graph]:
    # Nodes at exactly the radius are neighbours, whatever the rounding of their places.
    return lambda radius: radius_graph(places, radius + 1e-9)


def fitted(shape: tuple[int, ...], side: int) -> tuple[int, int]:
    """The (H, W) of an image reduced until neither exceeds `side`."""
    factor = min(1.0, side / max(shape[:2]))
    return max(1, round(shape[0] * factor)), max(1, round(shape[1] * factor))


def reduced(pixels: np.ndarray, side: int) -> np.ndarray:
    """The image averaged down to at most `side`, as float RGB."""
    if max(pixels.shape[:2]) <= side:
        return as_float(pixels)
    size = fitted(pixels.shape, side)[::-1]
    return as_float(
        np.asarray(Image.fromarray(as_bytes(pixels)).resize(size, Image.Resampling.BOX))
    )


def suits_pixels(pixels: np.ndarray) -> bool:
    """Whether an image is small and synthetic, or too small to have superpixels."""
    height, width, _ = pixels.shape
    if max(height, width) > WORKING_SIDE:
        return False
    return height * width <= 32 * 32 or Image.fromarray(as_bytes(pixels)).getcolors(32) is not None


def _lab(rgb: np.ndarray, feature: str) -> np.ndarray:
    if feature not in ("colour", "lightness"):
        raise ValueError(
            f"only items have {feature}: choose colour or lightness, or the item graph"
        )
    return to_lab(rgb)[..., : 1 if feature == "lightness" else 3]


def _centres(grid: tuple[int, ...], shape: tuple[int, ...]) -> np.ndarray:
    """The (2, H, W) x and y, in an image of `shape`, of the cells of a grid that covers it."""
    y, x = np.indices(grid[:2]) + 0.5
    return np.stack([x * shape[1] / grid[1], y * shape[0] / grid[0]]) - 0.5


def pixel_nodes(pixels: np.ndarray, side: int, feature: str) -> Nodes:
    lab = _lab(reduced(pixels, side), feature)
    height, width, depth = lab.shape
    return Nodes(
        "pixels",
        feature,
        lab.reshape(-1, depth),
        np.arange(height * width).reshape(height, width),
        _centres(lab.shape, pixels.shape).reshape(2, -1).T,
        partial(lattice_graph, height, width),
        "ΔE",
        sigma1=10,
        radius=3,
    )


def superpixel_nodes(pixels: np.ndarray, count: int, feature: str) -> Nodes:
    """SLIC superpixels, all connected, with σ1 at the 30th percentile of their differences."""
    from skimage.segmentation import slic

    rgb = reduced(pixels, WORKING_SIDE)
    lab, labels = _lab(rgb, feature), slic(rgb, count, start_label=0)
    flat = labels.ravel()
    areas = np.bincount(flat)

    def means(planes: np.ndarray) -> np.ndarray:
        return np.column_stack([np.bincount(flat, plane.ravel()) / areas for plane in planes])

    features, centres = means(np.moveaxis(lab, -1, 0)), means(_centres(rgb.shape, pixels.shape))
    connect = within(centres / math.sqrt(pixels[..., 0].size / len(areas)))
    differences = complete_graph(len(areas)).differences(features)
    sigma1 = max(2.0, float(np.percentile(differences, 30)) if differences.size else 0)
    return Nodes("superpixels", feature, features, labels, centres, connect, "ΔE", sigma1, math.inf)


def block_nodes(
    measured: BlockValues, chosen: AsymmetryParameters, shape: tuple[int, int]
) -> Nodes:
    """The blocks of one scale, whose features are their D4 values in percent."""
    grid = measured.grid
    check_nodes(grid.y.count * grid.x.count)
    values = [
        measured.of(c, element).ravel() for c in chosen.channels for element in chosen.elements
    ]
    # The distance is then the root mean square over the elements, however many are selected.
    features = 100 * np.column_stack(values).astype(float) / math.sqrt(len(chosen.elements))
    xs, ys = _centres(fitted(shape, max(2 * WORKING_SIDE, grid.x.count, grid.y.count)), shape)
    rows, columns = (
        np.searchsorted(axis.edges()[1:-1], places)
        for axis, places in ((grid.y, ys[:, 0]), (grid.x, xs[0]))
    )
    middles = [(edges[:-1] + edges[1:]) / 2 for edges in (grid.x.edges(), grid.y.edges())]
    return Nodes(
        "blocks",
        "D4 values",
        features,
        rows[:, None] * grid.x.count + columns,
        np.stack(np.meshgrid(*middles), axis=-1).reshape(-1, 2),
        partial(lattice_graph, grid.y.count, grid.x.count),
        "%",
        sigma1=max(0.5, 0.7 * math.sqrt(features.var(axis=0).sum())),
        radius=6,
    )
