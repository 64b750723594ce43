"""The stages of the popout model."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter
from skimage.measure import find_contours

from salgui.models import popout
from salgui.models.eigen import Problem, pose
from salgui.models.graph import Graph
from salgui.models.interaction import weigh
from salgui.models.parameters import INTERACTIONS, SPECTRUM_SIZE, PopoutParameters
from salgui.scene.cache import stage
from salgui.scene.image import pixels, reductions
from salgui.scene.scene import Scene
from salgui.stimuli import nodes
from salgui.stimuli.nodes import Nodes
from salgui.stimuli.parameters import GraphParameters
from salgui.stimuli.stimulus import Display, Stimulus


@stage
def _nodes(stimulus: Stimulus, choice: GraphParameters) -> Nodes:
    if choice.graph in (None, "lattice") and isinstance(stimulus, Display) and stimulus.lattice:
        return nodes.lattice_nodes(stimulus, stimulus.lattice)
    if choice.graph == "lattice":
        raise ValueError("this image is no bar lattice: choose another graph, or a bar sample")
    image = pixels(stimulus)
    if choice.graph == "pixels" or (choice.graph is None and nodes.suits_pixels(image)):
        return nodes.pixel_nodes(image, choice.resolution, choice.feature)
    return nodes.superpixel_nodes(image, choice.superpixels, choice.feature)


@dataclass(frozen=True, eq=False)
class Setting:
    """The nodes, and the parameters with every automatic one filled in."""

    nodes: Nodes
    parameters: PopoutParameters


@stage
def _setting(stimulus: Stimulus, choice: GraphParameters, parameters: PopoutParameters) -> Setting:
    found = _nodes(stimulus, choice)
    return Setting(found, parameters.resolved(found.sigma1, found.radius, found.kind != "lattice"))


def setting(scene: Scene) -> Setting:
    return _setting(scene.stimulus, scene.graph, scene.popout)


@stage
def _edges(stimulus: Stimulus, choice: GraphParameters, radius: float) -> tuple[Graph, np.ndarray]:
    found = _nodes(stimulus, choice)
    graph = found.graph(radius)
    return graph, graph.differences(found.features, found.period)


def weights(scene: Scene, interaction: str) -> tuple[Graph, np.ndarray]:
    parameters = setting(scene).parameters.edited(interaction=interaction)
    graph, differences = _edges(scene.stimulus, scene.graph, parameters.radius or 0)
    return graph, weigh(differences, parameters)


@stage
def _problem(stimulus: Stimulus, choice: GraphParameters, parameters: PopoutParameters) -> Problem:
    graph, differences = _edges(stimulus, choice, parameters.radius or 0)
    return pose(graph, weigh(differences, parameters), parameters.delta, parameters.uniform_delta)


def outline(mask: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The boundary of a mask that covers an image, as (n, 2, 2) segments in its coordinates."""
    zoom = max(1, nodes.WORKING_SIDE // max(mask.shape))
    fine = mask.repeat(zoom, axis=0).repeat(zoom, axis=1)
    smooth = np.pad(gaussian_filter(fine.astype(np.float32), 0.7), 1)
    step = np.divide(shape, fine.shape)
    lines = [((line - 0.5) * step - 0.5)[:, ::-1] for line in find_contours(smooth, 0.45)]
    segments = [np.stack([line[:-1], line[1:]], axis=1) for line in lines]
    return np.concatenate([np.empty((0, 2, 2)), *segments])


@stage
def _region(
    stimulus: Stimulus, choice: GraphParameters, figure: bytes
) -> tuple[np.ndarray, np.ndarray]:
    """The mask and outline of a figure, which most steps of a drag leave as they were."""
    mask = np.frombuffer(figure + b"\0", bool)[_nodes(stimulus, choice).labels]
    return mask, outline(mask, stimulus.shape)


@dataclass(frozen=True, eq=False)
class Solution:
    """A cut, also as pictures over the stimulus: the vector, the figure and its outline."""

    setting: Setting
    cut: popout.Popout
    ordered: np.ndarray
    shape: tuple[int, int]
    picture: np.ndarray
    mask: np.ndarray
    outline: np.ndarray


@stage
def _solution(
    stimulus: Stimulus, choice: GraphParameters, parameters: PopoutParameters
) -> Solution:
    chosen = _setting(stimulus, choice, parameters)
    problem = _problem(stimulus, choice, replace(parameters, eigenvector=1, balanced=False))
    cut = popout.cut(problem, (-1,), parameters.balanced, parameters.eigenvector - 1)
    # A label of −1 picks the appended value.
    picture = np.append(cut.vector, cut.threshold).astype(np.float32)[chosen.nodes.labels]
    region = _region(stimulus, choice, cut.figure.tobytes())
    return Solution(
        chosen,
        cut,
        np.sort(cut.vector),
        stimulus.shape,
        picture,
        *region,
    )


def solution(scene: Scene) -> Solution:
    return _solution(scene.stimulus, scene.graph, setting(scene).parameters)


@stage
def _spectrum(
    stimulus: Stimulus, choice: GraphParameters, parameters: PopoutParameters
) -> np.ndarray:
    problem = _problem(stimulus, choice, replace(parameters, balanced=False))
    return popout.spectrum(problem, parameters.balanced, SPECTRUM_SIZE + 1)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The leading eigenvalues, the index of the one shown, and its gap to the nearest other."""

    values: np.ndarray
    index: int
    gap: float

    @property
    def distinct(self) -> bool:
        return self.values.size > 0 and self.gap >= popout.LEAST_GAP


def spectrum(scene: Scene) -> Spectrum:
    parameters = setting(scene).parameters
    values = _spectrum(scene.stimulus, scene.graph, replace(parameters, eigenvector=1))
    index = parameters.eigenvector - 1
    return Spectrum(values[:SPECTRUM_SIZE], index, popout.gap_at(values, index))


@dataclass(frozen=True, eq=False)
class Comparison:
    picture: tuple[np.ndarray, ...]
    solutions: list[Solution]


def comparison(scene: Scene) -> Comparison:
    """Attraction and hat without δ, then both with it; at δ = 0 the default δ stands in."""
    parameters = setting(scene).parameters
    solutions = [
        _solution(
            scene.stimulus,
            scene.graph,
            parameters.edited(interaction=interaction, delta=delta, eigenvector=1),
        )
        for delta in (0.0, parameters.delta or PopoutParameters.delta)
        for interaction in INTERACTIONS
    ]
    return Comparison(reductions(scene.stimulus), solutions)


@stage
def _histogram(
    stimulus: Stimulus, choice: GraphParameters, radius: float
) -> tuple[np.ndarray, ...]:
    found, (_, differences) = _nodes(stimulus, choice), _edges(stimulus, choice, radius)
    # The range ignores the chosen σ, so that the axis stands still during a drag.
    top = found.period / 2 if found.period else max(differences.max(initial=0), 4 * found.sigma1)
    return np.histogram(differences, 60, (0, top))


@dataclass(frozen=True, eq=False)
class Profile:
    """The weight as a function of the difference, and how often each difference occurs."""

    setting: Setting
    differences: np.ndarray
    weights: np.ndarray
    counts: np.ndarray
    bin_edges: np.ndarray
    repelling: float


@stage
def _profile(stimulus: Stimulus, choice: GraphParameters, parameters: PopoutParameters) -> Profile:
    counts, bin_edges = _histogram(stimulus, choice, parameters.radius or 0)
    differences = bin_edges[-1] * np.linspace(0, 1, 160) ** 2  # dense where a narrow hat bends
    actual = _problem(stimulus, choice, parameters).weights
    repelling = np.count_nonzero(actual < 0) / max(actual.size, 1)
    chosen = _setting(stimulus, choice, parameters)
    return Profile(
        chosen, differences, weigh(differences, parameters), counts, bin_edges, repelling
    )


def profile(scene: Scene) -> Profile:
    parameters = replace(setting(scene).parameters, eigenvector=1, balanced=False)
    return _profile(scene.stimulus, scene.graph, parameters)
