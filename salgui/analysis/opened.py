"""Scenes for Python programs."""

from __future__ import annotations

import csv
import io
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

import salgui.analysis as analysis
import salgui.scene as stages
from salgui.files.images import read_picture
from salgui.files.places import SCENE_SUFFIX
from salgui.files.samples import load_sample
from salgui.files.scenes import group_of, read_saved, write_scene
from salgui.models.pixels import as_float
from salgui.scene.parameters import GROUPS
from salgui.scene.scene import Scene
from salgui.scene.study import MODELS
from salgui.stimuli.recipes import DisplayParameters
from salgui.stimuli.stimulus import Display

if TYPE_CHECKING:
    from salgui.models.popout import Popout
    from salgui.scene.verdict import Verdict


@dataclass(frozen=True)
class OpenScene:
    """A scene, whose methods give what the window shows for it."""

    _scene: Scene

    @property
    def image(self) -> np.ndarray:
        """The stimulus as float32 (H, W, 3) in [0, 1]."""
        return as_float(stages.image.pixels(self._scene.stimulus))

    @property
    def parameters(self) -> dict[str, dict[str, Any]]:
        return {name: asdict(self._scene.group(name)) for name in GROUPS}

    def saliency(self, model: str = "asymmetry") -> np.ndarray:
        """The map of "asymmetry", "itti" or "centre"."""
        if model not in MODELS:
            raise ValueError(f"model must be among {', '.join(MODELS)}, not {model!r}")
        return stages.saliency.model_map(self._scene, model).values.copy()

    def cut(self) -> Popout:
        """The Popout workspace's solution, with one value per node."""
        cut = stages.popout.solution(self._scene).cut
        return replace(cut, vector=cut.vector.copy(), figure=cut.figure.copy())

    def verdict(self) -> Verdict:
        return stages.verdict.verdict(self._scene)

    def evaluate(self) -> dict[str, Any]:
        """The scores against fixations, as `salgui evaluate --json` prints them."""
        return analysis.reports.as_dict(next(analysis.evaluation.evaluate(self._scene)))

    def sweep(self) -> list[dict[str, str]]:
        """The rows of the sweep's CSV file."""
        result = next(analysis.sweep.sweep(self._scene, analysis.axes.axes_of(self._scene)))
        return list(csv.DictReader(io.StringIO(result.as_csv())))

    def audit(self) -> list[dict[str, Any]]:
        """A row for each display of the scene's audit."""
        result = next(analysis.audit.run.audit(self._scene))
        return list(analysis.audit.summary.summarise(result).figures.values())

    def save(self, path: str | os.PathLike[str]) -> None:
        write_scene(Path(path), self._scene)


def open_scene(
    path: str | os.PathLike[str] | None = None,
    *,
    sample: str | None = None,
    display: dict[str, Any] | None = None,
    **groups: dict[str, Any],
) -> OpenScene:
    """Open a saved scene, or make one of an image, a sample or a generated display.

    Parameters
    ----------
    path : str or Path
        A .salgui file, or an image.
    sample : str
        The name of a built-in stimulus, in place of `path`.
    display : dict
        The parameters of a generated display, in place of `path`.
    **groups : dict
        Parameters to change, by their group in a scene file.

    Examples
    --------
    >>> scene = open_scene(sample="one-bar", popout=dict(delta=0))
    >>> int(scene.cut().figure.sum())
    1
    """
    if [path, sample, display].count(None) != 2:
        raise ValueError("give one of path, sample and display")
    if unknown := groups.keys() - GROUPS.keys():
        raise ValueError(f"the groups are {', '.join(GROUPS)}; not {min(unknown)!r}")
    if path is None:
        scene = Scene(
            load_sample(sample) if sample else Display(group_of(DisplayParameters, display or {}))
        )
    elif Path(path).suffix.lower() == SCENE_SUFFIX:
        scene = read_saved(Path(path)).scene
    else:
        scene = Scene(read_picture(Path(path)))
    changed: dict[str, Any] = {
        name: group_of(GROUPS[name], asdict(scene.group(name)) | values)
        for name, values in groups.items()
    }
    return OpenScene(replace(scene, **changed))
