"""From a stimulus to a graph, and from a graph to its cut."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from salgui.models import popout
from salgui.models.eigen import Problem, pose
from salgui.models.graph import Graph
from salgui.models.interaction import weigh
from salgui.models.parameters import AsymmetryParameters, PopoutParameters
from salgui.scene.asymmetry import block_values
from salgui.scene.cache import key_of, stage
from salgui.scene.image import pixels
from salgui.scene.items import is_display, survey
from salgui.stimuli.bars import BARS
from salgui.stimuli.item_nodes import Arrangement, arrangement, item_nodes, lattice_nodes
from salgui.stimuli.nodes import Nodes, block_nodes, pixel_nodes, superpixel_nodes
from salgui.stimuli.parameters import GraphParameters
from salgui.stimuli.stimulus import Display, Stimulus

_DISC = np.dtype([("x", float), ("y", float), ("radius", float)])


@dataclass(frozen=True)
class Source:
    """All that the nodes depend on. Nothing in `choice` is automatic any more."""

    stimulus: Stimulus
    choice: GraphParameters
    blocks: AsymmetryParameters | None = None

    @property
    def digest(self) -> Hashable:
        return key_of(self.stimulus), self.choice, self.blocks


@stage
def _arrangement(discs: bytes, shape: tuple[int, int], neighbours: int) -> Arrangement:
    """By the items' places and radii, which a change of colour or angle leaves as they were."""
    return arrangement(np.frombuffer(discs, _DISC), shape, neighbours)


@stage
def nodes(source: Source) -> Nodes:
    stimulus, choice, feature = source.stimulus, source.choice, source.choice.feature or "colour"
    if source.blocks:
        source.blocks.require_selection()
        measured = block_values(stimulus, source.blocks, source.blocks.scales[0])
        return block_nodes(measured, source.blocks, stimulus.shape)
    if choice.graph == "items":
        items = survey(stimulus, choice).items
        discs = items[["x", "y", "radius"]].astype(_DISC).tobytes()
        return item_nodes(items, _arrangement(discs, stimulus.shape, choice.neighbours), feature)
    if choice.graph == "lattice":
        if not is_display(stimulus):
            raise ValueError("this image is no bar lattice: choose another graph, or a bar sample")
        name = stimulus.source if isinstance(stimulus, Display) else None
        sigma1 = BARS[name].sigma1 if isinstance(name, str) else 10
        return lattice_nodes(survey(stimulus, choice).items, stimulus.shape, sigma1)
    if choice.graph == "pixels":
        return pixel_nodes(pixels(stimulus), choice.resolution, feature)
    return superpixel_nodes(pixels(stimulus), choice.superpixels, feature)


def resolved(source: Source, parameters: PopoutParameters) -> PopoutParameters:
    found = nodes(source)
    if found.kind == "items":  # which are joined to their nearest, whatever the radius
        parameters = parameters.edited(radius=None)
    return parameters.resolved(found.sigma1, found.radius, found.kind != "lattice")


@stage
def _edges(source: Source, radius: float) -> tuple[Graph, np.ndarray]:
    graph = nodes(source).connect(radius)
    return graph, nodes(source).differences(graph)


def edges(source: Source, parameters: PopoutParameters) -> tuple[Graph, np.ndarray]:
    """The graph, and the difference across each of its edges."""
    return _edges(source, parameters.radius or 0)


@stage
def _problem(source: Source, parameters: PopoutParameters) -> Problem:
    graph, differences = edges(source, parameters)
    return pose(graph, weigh(differences, parameters), parameters.delta, parameters.uniform_delta)


def problem(source: Source, parameters: PopoutParameters) -> Problem:
    return _problem(source, parameters.edited(eigenvector=1, balanced=False))


@stage
def cut(source: Source, parameters: PopoutParameters) -> popout.Popout:
    posed = problem(source, parameters)
    return popout.cut(posed, (-1,), parameters.balanced, parameters.eigenvector - 1)
