"""A pinned scene and the live one."""

from dataclasses import dataclass

import numpy as np

from salgui.analysis.axes import as_label
from salgui.analysis.sweep import usual_score
from salgui.scene import popout
from salgui.scene.asymmetry import Map
from salgui.scene.image import reductions
from salgui.scene.saliency import model_map
from salgui.scene.scene import Scene
from salgui.scene.study import CUT_SCORES, SWEPT_GROUPS


@dataclass(frozen=True, eq=False)
class Side:
    """A stimulus, with either its saliency map or its cut."""

    picture: tuple[np.ndarray, ...]
    map: Map | None
    solution: popout.Solution | None


@dataclass(frozen=True, eq=False)
class Pair:
    sides: tuple[Side, ...]
    shown: str
    differences: str


def _differences(pinned: Scene, live: Scene) -> str:
    changes = []
    if pinned.stimulus.name != live.stimulus.name:
        changes.append(f"{pinned.stimulus.name} → {live.stimulus.name}")
    for group in (*SWEPT_GROUPS, "graph"):
        for name, spec in pinned.group(group).specs().items():
            values = [getattr(each.group(group), name) for each in (pinned, live)]
            if values[0] != values[1]:
                before, after = ("auto" if each is None else as_label(each) for each in values)
                changes.append(f"{spec.label} {before} → {after}")
    return f"{'; '.join(changes)}." if changes else "The parameters are the same."


def pair(scene: Scene) -> Pair:
    score = scene.sweep.score or usual_score(scene, scene.sweep.names)
    shown = scene.view.compare or ("cut" if score in CUT_SCORES else scene.sweep.model)
    cut = shown == "cut"
    sides = tuple(
        Side(
            reductions(each.stimulus),
            None if cut else model_map(each, shown),
            popout.solution(each) if cut else None,
        )
        for each in (scene.pinned or scene, scene)
    )
    return Pair(sides, shown, _differences(scene.pinned or scene, scene))
