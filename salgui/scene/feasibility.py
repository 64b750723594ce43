"""The stages of the feasibility analysis."""

from dataclasses import dataclass
from math import inf

import numpy as np

from salgui.models import feasibility
from salgui.models.parameters import INTERACTIONS, PLANE_EXTENT, PopoutParameters
from salgui.models.popout import mean_weights
from salgui.models.published import outline
from salgui.scene import graphs, popout
from salgui.scene.cache import stage
from salgui.scene.image import table
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Display

SAMPLES = 560
_X = ((np.arange(SAMPLES) + 0.5) / SAMPLES * 2 - 1) * PLANE_EXTENT
_Y = _X[:, None]


@stage
def _feasible(criterion: str, delta: float, z: int) -> np.ndarray:
    return feasibility.feasible_plane(_X, z, delta, criterion)


@stage
def _bounds(criterion: str, delta: float, z: int) -> np.ndarray:
    """The published outline within the plane, as (n, 2, 2) segments. For δ = ∞ they are dashes."""
    pieces = []
    for line in outline(criterion, delta, z, PLANE_EXTENT):
        along = np.r_[0, np.hypot(*np.diff(line, axis=0).T).cumsum()]
        even = np.arange(0, along[-1], 0.05)
        points = np.column_stack([np.interp(even, along, each) for each in line.T])
        pieces.append(np.stack([points[:-1], points[1:]], axis=1)[:: 5 if delta else 1])
    segments = np.concatenate(pieces)
    return segments[abs(segments).max(axis=2).min(axis=1) < PLANE_EXTENT]


@dataclass(frozen=True, eq=False)
class Plane:
    """The Region at each [y, x], and the published bounds as segments, by their δ."""

    regions: np.ndarray
    published: dict[float, np.ndarray]


@stage
def _plain_regions(criterion: str, z: int) -> np.ndarray:
    plain = _feasible(criterion, 0, z)
    return feasibility.regions(_X, _Y, z, plain, plain)


def _regions(criterion: str, delta: float, z: int) -> np.ndarray:
    now, regions = _feasible(criterion, delta, z), _plain_regions(criterion, z).copy()
    plain = _feasible(criterion, 0, z)
    rows, columns = at = np.divmod(np.flatnonzero(now != plain), SAMPLES)
    regions[at] = feasibility.regions(_X[columns], _X[rows], z, plain[at], now[at])
    return regions


@stage
def _planes(criterion: str, delta: float) -> dict[int, Plane]:
    # Bounds are published for δ = 0 and δ = ∞. In between, both are of interest.
    known = [delta] if delta in (0, inf) else [0, inf]
    return {
        z: Plane(
            _regions(criterion, delta, z),
            {each: _bounds(criterion, each, z) for each in known},
        )
        for z in (1, -1)
    }


def planes(scene: Scene) -> dict[int, Plane]:
    chosen = scene.feasibility
    return _planes(chosen.criterion, chosen.delta if chosen.criterion == "normalized" else 0)


_four_nodes = stage(feasibility.four_nodes)


def four_nodes(scene: Scene) -> feasibility.FourNodes:
    return _four_nodes(scene.feasibility)


@dataclass(frozen=True)
class Marks:
    """The stimulus's (x, y, z) under each interaction, and whether its figure was known."""

    points: dict[str, tuple[float, float, int]]
    known_figure: bool


@stage
def _marks(source: graphs.Source, parameters: PopoutParameters) -> Marks:
    stimulus, ids = source.stimulus, graphs.nodes(source).ids
    known = False
    if isinstance(stimulus, Display) and ids is not None:
        items = table(stimulus).items
        figure = np.isin(ids, items["id"][items["figure"]])
        known = bool(figure.any())
    if not known:
        figure = graphs.cut(source, parameters).figure
    points = {}
    for interaction in INTERACTIONS if figure.any() else ():
        problem = graphs.problem(source, parameters.edited(interaction=interaction))
        x, y, z = np.nan_to_num(mean_weights(problem.graph, problem.weights, figure))
        if z:
            points[interaction] = float(x / abs(z)), float(y / abs(z)), int(np.sign(z))
    return Marks(points, known)


def marks(scene: Scene) -> Marks:
    try:
        return _marks(*popout.resolve(scene))
    except ValueError:  # the planes hold without a stimulus, and the cut's panel gives the cause
        return Marks({}, False)
