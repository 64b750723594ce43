"""What the popout views show."""

from dataclasses import dataclass
from weakref import finalize

import numpy as np
from scipy.ndimage import gaussian_filter

from salgui.models import popout
from salgui.models.interaction import weigh
from salgui.models.parameters import INTERACTIONS, SPECTRUM_SIZE, PopoutParameters
from salgui.scene import graphs
from salgui.scene.cache import stage
from salgui.scene.graphs import Source
from salgui.scene.image import pixels, reductions
from salgui.scene.items import has_items
from salgui.scene.scene import Scene
from salgui.scene.verdict import strongest_feature
from salgui.stimuli.nodes import WORKING_SIDE, Nodes, suits_pixels
from salgui.stimuli.stimulus import Display

_MOST_DRAWN_EDGES = 400
_AROUND = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)])
_resolved: dict[int, tuple[Source, PopoutParameters]] = {}  # by the id of each living scene


def _source(scene: Scene) -> Source:
    stimulus, kind, feature = scene.stimulus, scene.graph.graph, scene.graph.feature
    if kind is None and isinstance(stimulus, Display):
        kind = "lattice" if isinstance(stimulus.source, str) and feature is None else "items"
    elif kind is None and has_items(stimulus, scene.graph):
        kind = "items"
    elif kind is None:
        kind = "pixels" if suits_pixels(pixels(stimulus)) else "superpixels"
    if kind == "items" and feature is None:
        feature = strongest_feature(scene)
    choice = scene.graph.edited(graph=kind, feature=feature or "colour")
    return Source(stimulus, choice, scene.asymmetry if kind == "blocks" else None)


@dataclass(frozen=True, eq=False)
class Setting:
    """The nodes, and the parameters with every automatic one filled in."""

    nodes: Nodes
    parameters: PopoutParameters


def resolve(scene: Scene) -> tuple[Source, PopoutParameters]:
    if (found := _resolved.get(id(scene))) is None:  # every popout view asks
        source = _source(scene)
        found = _resolved[id(scene)] = source, graphs.resolved(source, scene.popout)
        finalize(scene, _resolved.pop, id(scene), None)
    return found


@stage
def _setting(source: Source, parameters: PopoutParameters) -> Setting:
    return Setting(graphs.nodes(source), parameters)


def setting(scene: Scene) -> Setting:
    return _setting(*resolve(scene))


def contour(field: np.ndarray, level: float) -> np.ndarray:
    """Marching squares, as (n, 2, 2) segments of (row, column).

    scikit-image goes on to chain the segments in Python, which takes longer than a frame.
    """
    above = field > level
    first = above[:-1, :-1]
    mixed = (first != above[:-1, 1:]) | (first != above[1:, :-1]) | (first != above[1:, 1:])
    cells = np.column_stack(np.divmod(np.flatnonzero(mixed), mixed.shape[1]))
    corners = cells[:, None] + _AROUND
    values = field[corners[..., 0], corners[..., 1]]
    # A cell has two or four crossed sides, so successive crossings pair up.
    cell, side = np.nonzero((values[:, :-1] > level) != (values[:, 1:] > level))
    start, end = values[cell, side], values[cell, side + 1]
    along = ((level - start) / (end - start))[:, None] * np.diff(_AROUND, axis=0)[side]
    return (corners[cell, side] + along).reshape(-1, 2, 2)


def outline(mask: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The boundary of a mask that covers an image, as (n, 2, 2) segments in its coordinates."""
    if not mask.any():
        return np.empty((0, 2, 2))
    zoom = max(1, WORKING_SIDE // max(mask.shape))
    used = (np.flatnonzero(mask.any(axis=axis)) for axis in (1, 0))
    box = tuple(slice(each[0], each[-1] + 1) for each in used)
    fine = np.pad(mask[box].repeat(zoom, axis=0).repeat(zoom, axis=1).astype(np.float32), 2)
    corner, step = (
        zoom * np.array([side.start for side in box]),
        np.divide(shape, mask.shape) / zoom,
    )
    return ((contour(gaussian_filter(fine, 0.7), 0.3) + corner - 1.5) * step - 0.5)[..., ::-1]


@stage
def _region(source: Source, figure: bytes) -> tuple[np.ndarray, np.ndarray]:
    """The mask and outline of a figure, which most steps of a drag leave as they were."""
    mask = np.frombuffer(figure + b"\0", bool).take(graphs.nodes(source).labels)
    return mask, outline(mask, source.stimulus.shape)


@dataclass(frozen=True, eq=False)
class Solution:
    """A cut, with its vector in order, and its figure as a mask over the stimulus."""

    setting: Setting
    cut: popout.Popout
    ordered: np.ndarray
    shape: tuple[int, int]
    mask: np.ndarray
    outline: np.ndarray

    @property
    def by_label(self) -> np.ndarray:
        """The vector's value for each of the nodes' labels. That of −1 is the threshold."""
        return np.append(self.cut.vector, self.cut.threshold)


@stage
def _solution(source: Source, parameters: PopoutParameters) -> Solution:
    cut = graphs.cut(source, parameters)
    region = _region(source, cut.figure.tobytes())
    return Solution(
        _setting(source, parameters), cut, np.sort(cut.vector), source.stimulus.shape, *region
    )


def solution(scene: Scene) -> Solution:
    return _solution(*resolve(scene))


@stage
def _spectrum(source: Source, parameters: PopoutParameters) -> np.ndarray:
    return popout.spectrum(
        graphs.problem(source, parameters), parameters.balanced, SPECTRUM_SIZE + 1
    )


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
    source, parameters = resolve(scene)
    values, index = (
        _spectrum(source, parameters.edited(eigenvector=1)),
        parameters.eigenvector - 1,
    )
    return Spectrum(values[:SPECTRUM_SIZE], index, popout.gap_at(values, index))


@dataclass(frozen=True, eq=False)
class Comparison:
    picture: tuple[np.ndarray, ...]
    solutions: list[Solution]


def comparison(scene: Scene) -> Comparison:
    """Attraction and hat without δ, then both with it; at δ = 0 the default δ stands in."""
    source, parameters = resolve(scene)
    solutions = [
        _solution(source, parameters.edited(interaction=interaction, delta=delta, eigenvector=1))
        for delta in (0.0, parameters.delta or PopoutParameters.delta)
        for interaction in INTERACTIONS
    ]
    return Comparison(reductions(scene.stimulus), solutions)


@stage
def _histogram(source: Source, radius: float | None) -> tuple[np.ndarray, ...]:
    found, (_, differences) = (
        graphs.nodes(source),
        graphs.edges(source, PopoutParameters(radius=radius)),
    )
    # The range ignores the chosen σ, so that the axis stands still during a drag.
    top = (
        found.period / 2
        if found.period
        else max(1.05 * differences.max(initial=0), 4 * found.sigma1)
    )
    return np.histogram(differences, 60, (0, top))


@dataclass(frozen=True, eq=False)
class Profile:
    """The weight as a function of the difference, and how often each difference occurs."""

    setting: Setting
    differences: np.ndarray
    weights: np.ndarray
    counts: np.ndarray
    bin_edges: np.ndarray
    repelling: int


@stage
def _profile(source: Source, parameters: PopoutParameters) -> Profile:
    counts, bin_edges = _histogram(source, parameters.radius)
    differences = bin_edges[-1] * np.linspace(0, 1, 160) ** 2  # dense where a narrow hat bends
    actual = graphs.problem(source, parameters).weights
    repelling = int(np.count_nonzero(actual < 0))
    curve = weigh(differences, parameters)
    return Profile(_setting(source, parameters), differences, curve, counts, bin_edges, repelling)


def profile(scene: Scene) -> Profile:
    source, parameters = resolve(scene)
    return _profile(source, parameters.edited(eigenvector=1, balanced=False))


@dataclass(frozen=True, eq=False)
class Star:
    """A node's edges: how many attract and repel, and as many as can be told apart when drawn."""

    centre: np.ndarray
    attracting: int
    repelling: int
    segments: np.ndarray
    differences: np.ndarray
    weights: np.ndarray


@stage
def _star(source: Source, parameters: PopoutParameters, node: int) -> Star:
    (graph, differences), centres = graphs.edges(source, parameters), graphs.nodes(source).centres
    edges, others = graph.edges_at(node)
    weights = graphs.problem(source, parameters).weights[edges]
    drawn = slice(None, None, len(edges) // _MOST_DRAWN_EDGES + 1)
    segments = np.stack(np.broadcast_arrays(centres[node], centres[others[drawn]]), axis=1)
    if (items := graphs.nodes(source).items) is not None:  # which the lines must not hide
        along = segments[:, 1] - segments[:, 0]
        clear = 1.2 * items["radius"][node] / np.maximum(np.hypot(*along.T), 1e-9)
        segments[:, 0] += along * np.minimum(clear, 0.9)[:, None]
    counts = int((weights > 0).sum()), int((weights < 0).sum())
    return Star(centres[node], *counts, segments, differences[edges[drawn]], weights[drawn])


def star(scene: Scene) -> Star | None:
    """The edges of the node that the user has pointed at, if there is one."""
    if scene.view.inspect_x is None and scene.view.selected is None:
        return None
    source, parameters = resolve(scene)
    found = graphs.nodes(source)
    if scene.view.selected is not None and found.ids is not None:
        node = int(next(iter(np.flatnonzero(found.ids == scene.view.selected)), -1))
    else:
        node = found.at(scene.stimulus.shape, *scene.inspected)
    return None if node < 0 else _star(source, parameters, node)
