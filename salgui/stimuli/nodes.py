"""Turn a stimulus into the nodes of a graph: bars, superpixels or pixels."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from salgui.models.compute import kernel
from salgui.models.graph import Graph, complete_graph, lattice_graph, radius_graph
from salgui.models.pixels import as_bytes, as_float
from salgui.stimuli.stimulus import Display, Lattice

WORKING_SIDE = 256


@dataclass(frozen=True, eq=False)
class Nodes:
    """Nodes with their features, and the σ1 and radius that suit them.

    `labels` covers the stimulus at a working resolution and names the node at each place.
    `places` are the nodes' (x, y) in units of their spacing; pixels need none.
    """

    kind: str
    features: np.ndarray
    labels: np.ndarray
    places: np.ndarray | None
    unit: str
    sigma1: float
    radius: float
    period: float | None = None

    def graph(self, radius: float) -> Graph:
        if self.places is None:
            height, width = self.labels.shape
            return lattice_graph(height, width, radius)
        # Bars at exactly the radius are neighbours, whatever the rounding of their places.
        return radius_graph(self.places, radius + 1e-9)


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
    from skimage.color import rgb2lab

    return rgb2lab(rgb).astype(float)[..., : 1 if feature == "lightness" else 3]


def pixel_nodes(pixels: np.ndarray, side: int, feature: str) -> Nodes:
    lab = _lab(reduced(pixels, side), feature)
    height, width, depth = lab.shape
    labels = np.arange(height * width).reshape(height, width)
    return Nodes("pixels", lab.reshape(-1, depth), labels, None, "ΔE", sigma1=10, radius=3)


def superpixel_nodes(pixels: np.ndarray, count: int, feature: str) -> Nodes:
    """SLIC superpixels, all connected, with σ1 at the 30th percentile of their differences."""
    from skimage.segmentation import slic

    rgb = reduced(pixels, WORKING_SIDE)
    labels = slic(rgb, count, start_label=0)
    flat, lab = labels.ravel(), _lab(rgb, feature)
    areas = np.bincount(flat)

    def means(planes: np.ndarray) -> np.ndarray:
        return np.column_stack([np.bincount(flat, plane.ravel()) / areas for plane in planes])

    features = means(np.moveaxis(lab, -1, 0))
    places = means(np.indices(labels.shape)[::-1]) / math.sqrt(areas.mean())
    differences = complete_graph(len(areas)).differences(features)
    sigma1 = max(2.0, float(np.percentile(differences, 30)) if differences.size else 0)
    return Nodes("superpixels", features, labels, places, "ΔE", sigma1, radius=math.inf)


@kernel
def _nearest(centres: np.ndarray, reach: float, labels: np.ndarray) -> None:
    height, width = labels.shape
    least = np.full((height, width), reach * reach)
    for node in range(len(centres)):
        cx, cy = centres[node]
        for y in range(max(int(cy - reach), 0), min(int(cy + reach) + 2, height)):
            for x in range(max(int(cx - reach), 0), min(int(cx + reach) + 2, width)):
                distance = (x - cx) ** 2 + (y - cy) ** 2
                if distance < least[y, x]:
                    least[y, x], labels[y, x] = distance, node


def territories(shape: tuple[int, int], centres: np.ndarray, reach: float) -> np.ndarray:
    """Label each place with the nearest of the (x, y) centres within `reach`, or −1."""
    labels = np.full(fitted(shape, 288), -1)
    factor = max(labels.shape) / max(shape)
    _nearest((centres + 0.5) * factor - 0.5, reach * factor, labels)
    return labels


def lattice_nodes(display: Display, lattice: Lattice) -> Nodes:
    items = display.items
    centres = np.column_stack([items["x"], items["y"]])
    return Nodes(
        "lattice",
        items["orientation"][:, None],
        territories(display.shape, centres, 0.72 * lattice.spacing),
        centres / lattice.spacing,
        "°",
        lattice.sigma1,
        lattice.radius,
        period=180,
    )
