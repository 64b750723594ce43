"""How well a cut finds a display's true figure, and the radius that each interaction needs."""

from dataclasses import dataclass, replace

import numpy as np

from salgui.models.compute import checkpoint
from salgui.models.parameters import INTERACTIONS, PopoutParameters
from salgui.scene import graphs, popout
from salgui.scene.cache import stage
from salgui.scene.image import table
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Display

RADII = tuple(range(1, 9))
JOINED = 0.95


def _overlap(source: graphs.Source, parameters: PopoutParameters) -> float:
    if not isinstance(source.stimulus, Display):
        raise ValueError(
            "overlap needs a true figure, which only generated displays and bar samples have"
        )
    ids, items = graphs.nodes(source).ids, table(source.stimulus).items
    if ids is None:
        raise ValueError("overlap is counted in items: choose the item graph or the bar lattice")
    true, found = np.isin(ids, items["id"][items["figure"]]), graphs.cut(source, parameters).figure
    return float((true & found).sum() / (true | found).sum()) if (true | found).any() else 1.0


def overlap(scene: Scene) -> float:
    """The intersection over union of the cut's figure and the true one, counted in nodes."""
    return _overlap(*popout.resolve(scene))


@dataclass(frozen=True, eq=False)
class Reach:
    """At each of the RADII, the number of edges and each interaction's overlap."""

    edges: list[int]
    overlaps: dict[str, list[float]]

    def needed(self, interaction: str) -> int | None:
        """The least radius at which the whole figure is found."""
        found = zip(RADII, self.overlaps[interaction], strict=True)
        return next((radius for radius, each in found if each >= JOINED), None)


@stage
def _reach(source: graphs.Source, parameters: PopoutParameters) -> Reach:
    if source.choice.graph != "lattice":
        raise ValueError("this needs a bar lattice: choose one from the Samples menu")
    result = Reach([], {name: [] for name in INTERACTIONS})
    for radius in RADII:
        checkpoint()
        result.edges.append(len(graphs.edges(source, replace(parameters, radius=radius))[1]))
        for name, overlaps in result.overlaps.items():
            overlaps.append(_overlap(source, parameters.edited(radius=radius, interaction=name)))
    return result


def reach(scene: Scene) -> Reach:
    source, parameters = popout.resolve(scene)
    return _reach(source, parameters.edited(radius=1, interaction="hat", eigenvector=1))
