"""Whether a cut through an item graph is a popout, and how to say so."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from salgui.models.popout import Popout
from salgui.stimuli.item_nodes import SIZE_STEP
from salgui.stimuli.measure import ELONGATED, shape_of
from salgui.stimuli.nodes import Nodes

FEATURES = ("colour", "orientation", "size", "shape")
LEAST_ITEMS = 4
MOST_FIGURE = 0.25
LEAST_REPELLING = 0.9
LEAST_ATTRACTING = 0.8
NO_DIFFERENCE = 0.05  # a margin


@dataclass(frozen=True, eq=False)
class Finding:
    """One feature's best candidate for a figure.

    Attributes
    ----------
    members : bool array
        The candidate, as one value per item.
    difference : float
        What at least 90% of its edges to the ground differ by.
    needed : float
        The difference from which edges repel.
    attracting : float
        The share of the ground's edges that attract.
    """

    feature: str
    members: np.ndarray
    difference: float
    needed: float
    attracting: float

    @property
    def margin(self) -> float:
        """The difference in multiples of the one needed. Popout takes more than 1."""
        return self.difference / self.needed

    @property
    def obstacle(self) -> str:
        """What keeps the candidate from popping out, or ""."""
        if self.margin <= 1:
            return "too faint" if self.margin > NO_DIFFERENCE else "no difference"
        if self.members.mean() > MOST_FIGURE:
            return "too many"
        return "mixed ground" if self.attracting < LEAST_ATTRACTING else ""

    @property
    def pops_out(self) -> bool:
        return not self.obstacle

    @property
    def rank(self) -> tuple[bool, float]:
        """Popouts by their margin, and below them misses by how near they come."""
        if self.pops_out:
            return True, self.margin
        fewness = MOST_FIGURE / max(float(self.members.mean()), 1e-9)
        return False, min(self.margin, 1) * min(fewness, 1) * min(
            self.attracting / LEAST_ATTRACTING, 1
        )


def assess(nodes: Nodes, differences: np.ndarray, cut: Popout, needed: float) -> Finding:
    """Judge the two sides of a cut by the signs of the edges across it and within the ground."""
    compared = nodes.compared(cut.problem.graph)
    first, second = (ends[compared] for ends in cut.problem.graph.ends())
    differences = differences[compared]

    def finding(members: np.ndarray) -> Finding:
        across = np.sort(differences[members[first] != members[second]])
        ground = differences[~members[first] & ~members[second]]
        weakest = across[int(round(across.size * (1 - LEAST_REPELLING), 6))] if across.size else 0
        attracting = (ground < needed).mean() if ground.size else 0
        return Finding(nodes.feature, members, float(weakest), needed, float(attracting))

    # Among many items a ripple in the ground can outweigh one outlier at Otsu's threshold.
    # Repulsion still gives that outlier the other sign.
    positive = cut.vector > 0
    sides = [cut.vector > cut.threshold, positive if positive.mean() < 0.5 else ~positive]
    candidates = [finding(side) for side in sides]
    if popping := [each for each in candidates if each.pops_out]:
        return popping[0]
    # An item too faint to repel is not cut off, yet it is the near miss that people ask about.
    ends = np.concatenate([first, second])
    totals, edges = (np.bincount(ends, w, len(positive)) for w in (np.tile(differences, 2), None))
    oddest = finding(np.arange(len(positive)) == (totals / np.maximum(edges, 1)).argmax())
    return max(candidates + [oddest] * (not oddest.pops_out), key=lambda each: each.rank)


def amount(feature: str, difference: float) -> str:
    """A difference in the unit that people know it by."""
    if feature == "size":
        return f"{math.expm1(difference * SIZE_STEP):.0%}"
    text = f"{difference:.{int(difference < 20)}f}"
    return text + {"colour": " ΔE", "orientation": "°", "shape": " steps"}[feature]


def _floored(share: float) -> float:
    """So that a value just short of a limit does not print as the limit."""
    return math.floor(100 * share) / 100


def _name(items: np.ndarray) -> str:
    if len(items) > 4:
        return f"a set of {len(items)} items"
    *others, last = (f"({item['x']:.0f}, {item['y']:.0f})" for item in items)
    return f"the items at {', '.join(others)} and {last}" if others else f"the item at {last}"


def _may_touch(items: np.ndarray, members: np.ndarray) -> bool:
    """Whether the figure has the area of several items but not the shape of one."""
    forms = shape_of(items)
    odd = np.linalg.norm(forms[members] - np.median(forms, axis=0), axis=1) > 0.16
    return bool((odd & (items["area"][members] > 1.5 * np.median(items["area"]))).any())


def _caveat(items: np.ndarray, findings: Sequence[Finding]) -> str:
    members, tilts = findings[0].members, items["moments"][:, 0]
    if _may_touch(items, members):
        return " It may be several items that touch."
    mixed = abs(tilts[~members].mean()) < 0.7 * abs(tilts[~members]).mean() > 0.7 * ELONGATED
    if mixed and [each.feature for each in findings] == ["shape"]:
        return (
            " The other items are turned every way, which this measure ignores and people do not."
        )
    return ""


def _popout(items: np.ndarray, findings: Sequence[Finding]) -> str:
    best, *others = findings
    verb = "pop" if 1 < best.members.sum() <= 4 else "pops"
    least = "at least " * bool(best.members.sum() > 1)
    change = abs(np.median(items["lab"][best.members], axis=0) - np.median(items["lab"], axis=0))
    detail = " (lightness)" * bool(best.feature == "colour" and change[0] > 2 * change[1:].sum())
    also = f", and also by {' and '.join(each.feature for each in others)}" if others else ""
    text = (
        f"{_name(items[best.members])} {verb} out by {best.feature}{detail}, with a difference of "
        f"{least}{amount(best.feature, best.difference)}: {best.margin:.1f} times the "
        f"{amount(best.feature, best.needed)} needed{also}."
    )
    return text[0].upper() + text[1:] + _caveat(items, findings)


def _miss(items: np.ndarray, best: Finding) -> str:
    if best.obstacle == "no difference":
        return f"Nothing pops out: none of the {len(items)} items differs from all those around it."
    difference, needed = (amount(best.feature, each) for each in (best.difference, best.needed))
    closest = f"{_name(items[best.members])}, with a difference of {difference} in {best.feature}"
    reasons = {
        "too faint": f"{closest}: {_floored(best.margin):.2f} of the {needed} needed",
        "too many": f"a grouping by {best.feature}: {best.members.sum()} of the {len(items)} items "
        f"differ from the rest by {difference}, but a figure holds at most a quarter",
        "mixed ground": f"{closest}, but the rest are mixed: "
        f"{_floored(best.attracting):.0%} of their edges attract, "
        f"where {LEAST_ATTRACTING:.0%} must",
    }
    return f"Nothing pops out. Closest came {reasons[best.obstacle]}."


def sentence(items: np.ndarray, findings: Sequence[Finding], detected: bool) -> str:
    """The verdict in words, for findings in falling rank."""
    if len(items) < LEAST_ITEMS:
        found = {0: "are no items", 1: "is only one item"}.get(
            len(items), f"are only {len(items)} items"
        )
        touching = " Items that touch count as one." * bool(detected and len(items))
        return f"Nothing pops out: there {found}, and a verdict needs {LEAST_ITEMS}.{touching}"
    figures: dict[bytes, list[Finding]] = {}
    for finding in findings:
        if finding.pops_out:
            figures.setdefault(finding.members.tobytes(), []).append(finding)
    return " ".join(_popout(items, each) for each in figures.values()) or _miss(items, findings[0])
