"""The saliency models side by side."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from salgui.models.attention import attention_order
from salgui.models.finish import finish
from salgui.models.itti import Itti, itti_saliency
from salgui.models.parameters import FinishParameters
from salgui.scene import asymmetry
from salgui.scene.asymmetry import Map
from salgui.scene.cache import stage
from salgui.scene.image import pixels
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Stimulus


@stage
def _itti(stimulus: Stimulus) -> Itti:
    return itti_saliency(pixels(stimulus))


@stage
def _finished_itti(stimulus: Stimulus, afterwards: FinishParameters) -> Map:
    return Map.of(finish(_itti(stimulus).saliency, afterwards))


@stage
def _centre(shape: tuple[int, int]) -> Map:
    return Map.of(finish(np.ones(shape, np.float32), FinishParameters(centre_prior=True)))


def model_map(scene: Scene, model: str) -> Map:
    if model == "centre":
        return _centre(scene.stimulus.shape)
    if model == "itti":
        return _finished_itti(scene.stimulus, scene.finish)
    return asymmetry.saliency(scene)


def conspicuity(scene: Scene) -> Mapping[str, np.ndarray]:
    return _itti(scene.stimulus).coarse


def attention(scene: Scene, model: str) -> np.ndarray:
    return attention_order(model_map(scene, model).values, scene.view.attention)


@dataclass(frozen=True, eq=False)
class Difference:
    """Asymmetry less Itti–Koch, each first divided by its own peak."""

    values: np.ndarray
    reach: float


def difference(scene: Scene) -> Difference:
    first, second = (model_map(scene, model) for model in ("asymmetry", "itti"))
    values = first.values / (first.peak or 1) - second.values / (second.peak or 1)
    return Difference(values, float(max(values.max(), -values.min())))
