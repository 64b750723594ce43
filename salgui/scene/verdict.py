"""Does anything pop out? The same answer for the window, the command line and Python."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from salgui.models.interaction import crossing
from salgui.models.parameters import PopoutParameters
from salgui.scene import graphs
from salgui.scene.cache import forgetting, stage
from salgui.scene.items import is_display, survey
from salgui.scene.scene import Scene
from salgui.stimuli.measure import ELONGATED, MEASURED, orientation_of
from salgui.stimuli.parameters import GraphParameters
from salgui.stimuli.stimulus import Picture, Stimulus
from salgui.stimuli.verdict import FEATURES, LEAST_ITEMS, NO_DIFFERENCE, Finding, assess, sentence


@dataclass(frozen=True, eq=False)
class Verdict:
    """What pops out, and why.

    Attributes
    ----------
    sentence : str
        The verdict in words, and what was left out.
    graph : str
        "items", or "superpixels" for an image that is no display. That has no findings.
    items : structured array
        The items, with fields such as "x", "y" and "area".
    findings : tuple of Finding
        Each feature's best candidate, with its `margin`; the strongest comes first.
    """

    sentence: str
    graph: str
    items: np.ndarray
    left_out: np.ndarray
    findings: tuple[Finding, ...] = ()
    cut: np.ndarray | None = None

    @property
    def pops_out(self) -> bool:
        return any(each.pops_out for each in self.findings)

    @property
    def figure(self) -> np.ndarray:
        """For each item, whether it pops out. For each superpixel, whether the cut takes it."""
        if self.cut is not None:
            return self.cut
        members = [each.members for each in self.findings if each.pops_out]
        return np.any([np.zeros(len(self.items), bool), *members], axis=0)

    def as_dict(self) -> dict[str, Any]:
        """The verdict in plain types, as `salgui popout --json` prints it."""
        items, best = self.items, self.findings[0] if self.findings else None
        oriented = abs(items["moments"][:, 0]) > ELONGATED
        columns = {
            "x": items["x"].round(2),
            "y": items["y"].round(2),
            "figure": self.figure,
            "area": items["area"].round(1),
            "lab": items["lab"].round(1) + 0.0,
            "orientation": np.where(oriented, orientation_of(items).round(1) + 0.0, np.array(None)),
        }
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return {
            "pops_out": self.pops_out,
            "verdict": self.sentence,
            "graph": self.graph,
            "feature": best and best.feature,
            "margin": best and round(best.margin, 3),
            "features": {
                each.feature: {
                    "pops_out": each.pops_out,
                    "margin": round(each.margin, 3),
                    "obstacle": each.obstacle or None,
                    "items": np.flatnonzero(each.members).tolist(),
                }
                for each in self.findings
            },
            "items": [dict(zip(columns, row, strict=True)) for row in rows],
        }


@stage
def _largest_differences(stimulus: Stimulus, choice: GraphParameters) -> dict[str, float]:
    sources = {each: graphs.Source(stimulus, choice.edited(feature=each)) for each in FEATURES}
    edges = {name: graphs.edges(each, PopoutParameters()) for name, each in sources.items()}
    return {name: float(differences.max(initial=0)) for name, (_, differences) in edges.items()}


def _contest(
    stimulus: Stimulus, choice: GraphParameters, parameters: PopoutParameters
) -> tuple[PopoutParameters, float, list[str]]:
    """The resolved parameters, the difference that repels, and the features worth a cut."""
    chosen = graphs.resolved(
        graphs.Source(stimulus, choice.edited(feature=FEATURES[0])), parameters
    )
    assert chosen.sigma1
    assert chosen.sigma2
    needed, largest = crossing(chosen.sigma1, chosen.sigma2), _largest_differences(stimulus, choice)
    return chosen, needed, [each for each in FEATURES if largest[each] >= NO_DIFFERENCE * needed]


def _findings(
    stimulus: Stimulus, choice: GraphParameters, parameters: PopoutParameters, count: int
) -> Iterator[Finding]:
    chosen, needed, differing = _contest(stimulus, choice, parameters)
    for feature in FEATURES:
        if feature in differing:
            source = graphs.Source(stimulus, choice.edited(feature=feature))
            _, differences = graphs.edges(source, chosen)
            yield assess(graphs.nodes(source), differences, graphs.cut(source, chosen), needed)
        else:
            yield Finding(feature, np.zeros(count, bool), 0.0, needed, 1.0)


@stage
def _verdict(stimulus: Stimulus, choice: GraphParameters, parameters: PopoutParameters) -> Verdict:
    found = survey(stimulus, choice)
    count = len(found.items)
    findings = [*_findings(stimulus, choice, parameters, count)] if count >= LEAST_ITEMS else []
    findings.sort(key=lambda each: (each.rank, each.members.any()), reverse=True)
    text = " ".join([sentence(found.items, findings, isinstance(stimulus, Picture)), *found.notes])
    return Verdict(text, "items", found.items, found.left_out, tuple(findings))


_NO_DISPLAY = Verdict(
    "There is no verdict: this image does not show items on a plain background.",
    "superpixels",
    np.empty(0, MEASURED),
    np.empty(0, MEASURED),
)


def _case(scene: Scene) -> tuple[Stimulus, GraphParameters, PopoutParameters]:
    parameters = scene.popout.edited(interaction="hat", eigenvector=1)
    if scene.graph.graph not in (None, "items", "lattice"):  # its σ is in another graph's unit
        parameters = parameters.edited(sigma1=None, sigma2=None)
    return scene.stimulus, scene.graph.edited(graph="items", feature=None), parameters


def verdict(scene: Scene) -> Verdict:
    """Judge the items by the hat's leading vector, whichever graph and vector are on show."""
    if scene.graph.graph != "items" and not is_display(scene.stimulus):
        return _NO_DISPLAY
    return _verdict(*_case(scene))


def strongest_feature(scene: Scene) -> str:
    """Of an item graph. Where the items differ in one feature alone, that takes no cut."""
    stimulus, choice, _ = case = _case(scene)
    if len(survey(stimulus, choice).items) < LEAST_ITEMS:
        return FEATURES[0]
    *_, differing = _contest(*case)
    return differing[0] if len(differing) == 1 else _verdict(*case).findings[0].feature


def full_verdict(scene: Scene) -> Verdict:
    """The verdict for output that has no other views: a photograph's comes with its cut."""
    if scene.graph.graph not in (None, "items", "superpixels"):
        raise ValueError(f"the graph must be items or superpixels, not {scene.graph.graph}")
    if scene.graph.graph != "superpixels" and (found := verdict(scene)) is not _NO_DISPLAY:
        return found
    source = graphs.Source(scene.stimulus, scene.graph.edited(graph="superpixels"))
    nodes, cut = graphs.nodes(source), graphs.cut(source, graphs.resolved(source, scene.popout))
    items = np.zeros(len(nodes.centres), MEASURED)
    (items["x"], items["y"]), items["lab"] = nodes.centres.T, nodes.features
    items["area"] = (
        np.bincount(nodes.labels.ravel()) * np.prod(scene.stimulus.shape) / nodes.labels.size
    )
    text = (
        f"By colour, {cut.figure.sum()} of the image's {len(items)} superpixels are figure and the "
        "rest ground. It does not look like a search display; the item graph would treat it as one."
    )
    return replace(_NO_DISPLAY, sentence=text, items=items, cut=cut.figure)


def find_popout(image: ArrayLike, **options: Any) -> Verdict:
    """Find the items of a search display, and say whether any of them pop out.

    Colour, orientation, size and shape each get a graph that joins an item to its eight nearest.
    A figure pops out if it holds at most a quarter of the items, 90% of its edges to the ground
    repel, and 80% of the ground's edges attract.

    Parameters
    ----------
    image : (H, W) or (H, W, 3) array
        uint8, uint16, or float in [0, 1].
    **options
        `threshold`, `keep_centre`, `remove` and `neighbours` shape the items and their graph;
        `graph="items"` insists on items in an image that does not look like a display.
        `sigma1`, `sigma2` and `delta` are those of `solve_popout`; a σ1 of 10 suits every feature.

    Returns
    -------
    Verdict
        With `pops_out`, `sentence`, `items`, `figure` and `findings`.

    Examples
    --------
    >>> image = np.zeros((90, 120, 3))
    >>> image[np.ix_(np.arange(90) % 30 // 10 == 1, np.arange(120) % 30 // 10 == 1)] = 0, 1, 0
    >>> image[40:50, 70:80] = 1, 0, 0
    >>> found = find_popout(image)
    >>> found.findings[0].feature, found.items["x"][found.figure].round(1).tolist()
    ('colour', [74.5])
    """
    about_graph = GraphParameters.specs().keys()
    if unknown := options.keys() - about_graph - PopoutParameters.specs().keys():
        raise ValueError(f"unknown options: {', '.join(sorted(unknown))}")
    choice = GraphParameters(**{k: v for k, v in options.items() if k in about_graph})
    parameters = PopoutParameters(**{k: v for k, v in options.items() if k not in about_graph})
    with forgetting():
        return full_verdict(Scene(Picture("", np.asarray(image)), graph=choice, popout=parameters))
