"""How strongly a saliency model favours the target of a display."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from salgui.models.attention import attention_shifts
from salgui.models.compute import checkpoint
from salgui.scene import study
from salgui.scene.saliency import model_map
from salgui.scene.scene import Scene

MODELS = {name: title for name, title in study.MODELS.items() if name != "centre"}
SCORES = {"rank": "Rank", "gsi": "GSI", "ratio": "Max ratio", "shifts": "Shifts"}
MOST_SHIFTS = 100
# In quarters of a block: each quarter comes twice on either axis.
OFFSETS = [(x, y) for x in range(4) for y in range(4) if (x + y) % 2 == 0]
_NOTHING = 1e-6


@dataclass(frozen=True, eq=False)
class Footprints:
    """The flat pixel indices of the target and of each distractor.

    Attention covers a disc of radius `focus`, and never goes where `ignored` is set.
    """

    target: np.ndarray
    distractors: Sequence[np.ndarray]
    focus: float
    ignored: np.ndarray | None


def _shifts(values: np.ndarray, where: Footprints) -> float | str:
    step = max(1, int(where.focus / 8))
    coarse = values[::step, ::step]
    if where.ignored is not None:
        coarse = coarse * ~where.ignored[::step, ::step]
    y, x = np.divmod(where.target[:: len(where.target) // 500 + 1], values.shape[1])
    # A peak is on the target if it is nearer to it than a neighbouring item's peak could be.
    reach = max(where.focus - np.hypot(x - x.mean(), y - y.mean()).max(), step, where.focus / 4)
    peaks = islice(attention_shifts(coarse, where.focus / step), MOST_SHIFTS)
    for count, (column, row) in enumerate(peaks, 1):
        if np.hypot(x - column * step, y - row * step).min() <= reach:
            return count
    return f"attention does not reach the target in {MOST_SHIFTS} shifts"


def score_map(values: np.ndarray, where: Footprints) -> dict[str, float | str]:
    """Each score, or why it is undefined.

    With T and D the mean saliency on the target and on all distractors, GSI = (T − D)/(T + D).
    The rank orders the items by their mean, and the ratio is max on T over max on D.
    """
    if values.max() < _NOTHING:
        return dict.fromkeys(SCORES, "the map is blank")
    scores = {"shifts": _shifts(values, where)}
    if not where.distractors:
        return dict.fromkeys(SCORES, "there are no distractors") | scores
    target, others = values.take(where.target), values.take(np.concatenate(where.distractors))
    sizes = np.array([len(each) for each in where.distractors])
    sums = np.add.reduceat(others, np.cumsum(sizes) - sizes, dtype=float)
    t, d = float(target.mean(dtype=float)), sums.sum() / sizes.sum()
    blank = "the map is zero on the items"
    return scores | {
        "rank": 1 + int((sums / sizes > t + _NOTHING).sum()) if t + d > _NOTHING else blank,
        "gsi": float((t - d) / (t + d)) if t + d > _NOTHING else blank,
        "ratio": float(target.max() / others.max())
        if others.max() > _NOTHING
        else "the map is zero on the distractors",
    }


def _over_offsets(scene: Scene) -> Iterator[np.ndarray]:
    chosen, side = scene.asymmetry, scene.asymmetry.block_size
    for x, y in OFFSETS[1:]:
        checkpoint()
        shifted = replace(
            chosen,
            offset_x=(chosen.offset_x + x * side // 4) % side,
            offset_y=(chosen.offset_y + y * side // 4) % side,
        )
        yield model_map(replace(scene, asymmetry=shifted), "asymmetry").values


def score_models(scene: Scene, where: Footprints) -> dict[str, float | str]:
    """By MODEL_SCORE, and asymmetry_SCORE_sd for the standard deviation over grid offsets."""
    found = {model: score_map(model_map(scene, model).values, where) for model in MODELS}
    shifted = [found["asymmetry"], *(score_map(each, where) for each in _over_offsets(scene))]
    scores = {f"{model}_{score}": found[model][score] for model in MODELS for score in SCORES}
    for score in SCORES:
        values = [each[score] for each in shifted]
        reason = next((f"at some offset {v}" for v in values if isinstance(v, str)), None)
        scores[f"asymmetry_{score}_sd"] = reason or float(np.std(np.array(values)))
    return scores
