"""Items as the nodes of a graph, one graph for each feature."""

from dataclasses import dataclass

import numpy as np

from salgui.models.compute import kernel
from salgui.models.graph import Graph, nearest_graph
from salgui.stimuli.measure import centres_of, nearest_others, shape_of, turn_of
from salgui.stimuli.nodes import Nodes, fitted, within

# Size and shape are counted in these steps, so that a σ1 of 10 suits every feature.
SIZE_STEP, SHAPE_STEP = 0.012, 0.008
UNITS = {
    "colour": "ΔE",
    "lightness": "ΔE",
    "orientation": "°",
    "size": "1.2% steps",
    "shape": "shape steps",
}


@kernel
def _nearest(centres: np.ndarray, reaches: np.ndarray, labels: np.ndarray) -> None:
    height, width = labels.shape
    least = np.full((height, width), np.float32(1))
    for node in range(len(centres)):
        cx, cy, reach = centres[node, 0], centres[node, 1], reaches[node]
        for y in range(max(int(cy - reach), 0), min(int(cy + reach) + 2, height)):
            for x in range(max(int(cx - reach), 0), min(int(cx + reach) + 2, width)):
                distance = ((x - cx) ** 2 + (y - cy) ** 2) / reach**2
                if distance < least[y, x]:
                    least[y, x], labels[y, x] = distance, node


@dataclass(frozen=True, eq=False)
class Arrangement:
    """What an item graph has apart from its features: places, territories and neighbours."""

    centres: np.ndarray
    labels: np.ndarray
    graph: Graph


def _territories(shape: tuple[int, int], centres: np.ndarray, reaches: np.ndarray) -> np.ndarray:
    labels = np.full(fitted(shape, 576), -1, np.int32)
    factor = max(labels.shape) / max(shape)
    _nearest((centres + 0.5) * factor - 0.5, np.maximum(reaches * factor, 1), labels)
    return labels


def _node_centres(items: np.ndarray) -> np.ndarray:
    if not len(items):
        raise ValueError("there are no items to make a graph of")
    return centres_of(items)


def arrangement(items: np.ndarray, shape: tuple[int, int], neighbours: int) -> Arrangement:
    centres = _node_centres(items)
    labels = _territories(shape, centres, 1.25 * items["radius"] + max(shape) / 150)
    return Arrangement(centres, labels, nearest_graph(centres, neighbours))


def item_nodes(items: np.ndarray, placed: Arrangement, feature: str) -> Nodes:
    # The image's border changes the form of an item that it cuts.
    classes = None if feature in ("colour", "lightness") else ~items["clipped"]
    if feature == "orientation":
        folds, angles = turn_of(items)
        features, classes = angles[:, None], folds * ~items["clipped"]
    elif feature == "size":
        features = np.log(items["gyration"])[:, None] / SIZE_STEP
    elif feature == "shape":
        features = shape_of(items) / SHAPE_STEP
    else:
        features = items["lab"][:, : 1 if feature == "lightness" else 3]
    return Nodes(
        "items",
        feature,
        features,
        placed.labels,
        placed.centres,
        lambda radius: placed.graph,
        UNITS[feature],
        sigma1=10,
        radius=0,
        period=180 if feature == "orientation" else None,
        classes=classes,
        items=items,
    )


def lattice_nodes(items: np.ndarray, shape: tuple[int, int], sigma1: float) -> Nodes:
    """Items by their orientation, joined within a radius that is counted in their usual spacing."""
    centres = _node_centres(items)
    folds, angles = turn_of(items)
    gaps, _ = nearest_others(items)
    spacing = float(np.clip(np.median(gaps), 1, max(shape)))
    return Nodes(
        "lattice",
        "orientation",
        angles[:, None],
        _territories(shape, centres, np.full(len(items), 0.72 * spacing)),
        centres,
        within(centres / spacing),
        "°",
        sigma1,
        radius=2.5,
        period=180,
        classes=folds,
        items=items,
    )
