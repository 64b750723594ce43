"""Vary one or two parameters, and score each setting."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from salgui.analysis import gaze
from salgui.analysis.axes import Axis, as_label, check_axes
from salgui.analysis.evaluation import bootstrap, mean_of
from salgui.analysis.metrics import METRICS, Truth
from salgui.analysis.pacing import paced
from salgui.files.tables import as_csv
from salgui.models.compute import checkpoint, stream, threads_for
from salgui.scene import popout
from salgui.scene.cache import forgetting
from salgui.scene.reach import overlap
from salgui.scene.saliency import model_map
from salgui.scene.scene import Scene
from salgui.scene.study import CUT_SCORES, SCORES, SWEPT
from salgui.scene.verdict import verdict
from salgui.stimuli.stimulus import Display

THUMBNAIL_SIDE = 160
Cell = tuple[int, ...]


def scene_at(scene: Scene, axes: tuple[Axis, ...], cell: Cell) -> Scene:
    for axis, index in zip(axes, cell, strict=True):
        scene = scene.edited(axis.group, **{axis.name: axis.values[index]})
    return scene


def _exactly(scene: Scene, axes: tuple[Axis, ...], cell: Cell) -> Scene:
    """A cell's scene, unless one σ had to push the other away from what was asked for."""
    asked = {"sigma1": scene.popout.sigma1, "sigma2": scene.popout.sigma2}
    asked |= {
        axis.name: axis.values[n] for axis, n in zip(axes, cell, strict=True) if axis.name in asked
    }
    if None not in asked.values() and asked["sigma2"] <= asked["sigma1"]:  # type: ignore[operator]
        raise ValueError("settings whose sigma2 is not above sigma1")
    return scene_at(scene, axes, cell)


def usual_score(scene: Scene, names: list[str]) -> str:
    groups = {SWEPT[name][0] for name in names}
    whole = scene.sweep.whole_set
    if groups & {"asymmetry", "finish"}:
        with suppress(ValueError, OSError):  # of the data set, which its own panel reports
            if whole or (
                "display" not in groups
                and (entry := gaze.shown_entry(scene))
                and len(entry.fixations)
            ):
                return "auc"
        return "peak"
    known = "display" in groups or isinstance(scene.stimulus, Display)
    return "overlap" if known and not whole else "separation"


def _measure(scene: Scene, score: str, truth: Truth | None) -> float:
    if score == "overlap":
        return overlap(scene)
    if score == "separation":
        return popout.solution(scene).cut.separation
    if score == "margin":
        return next((each.margin for each in verdict(scene).findings), np.nan)
    result = model_map(scene, scene.sweep.model)
    return METRICS[score](result.values, truth) if truth else result.peak


def picture(scene: Scene, score: str) -> np.ndarray:
    """What the score is about: the model's map, or the eigenvector about its threshold."""
    if score not in CUT_SCORES:
        return model_map(scene, scene.sweep.model).values
    solution = popout.solution(scene)
    values = (solution.by_label - solution.cut.threshold).astype(np.float32)
    return (values / (abs(values).max() or 1)).take(solution.setting.nodes.labels)


@dataclass(frozen=True, eq=False)
class Sweep:
    """`scores` has one axis per parameter. On a data set it is the mean over the choosing half,
    and `held_out` that of the other half, with its interval along a last axis.
    """

    axes: tuple[Axis, ...]
    score: str
    scores: np.ndarray
    held_out: np.ndarray | None
    thumbnails: dict[Cell, np.ndarray]
    problems: tuple[str, ...]
    done: int
    total: int

    @property
    def best(self) -> Cell | None:
        if np.isnan(self.scores).all():
            return None
        place = np.nanargmax(-self.scores if self.score == "kl" else self.scores)
        return tuple(map(int, np.unravel_index(place, self.scores.shape)))

    def describe(self) -> str:
        if (best := self.best) is None:
            return "No setting has a score."
        setting = ", ".join(a.setting(i) for a, i in zip(self.axes, best, strict=True))
        extreme = "lowest" if self.score == "kl" else "highest"
        text = f"{SCORES[self.score]} is {extreme} at {setting}: {self.scores[best]:.3f}"
        if self.held_out is None:
            return f"{text}."
        mean, low, high = self.held_out[best]
        interval = "" if np.isnan(low) else f" [{low:.3f}, {high:.3f}]"
        return f"{text} on the choosing half and {mean:.3f}{interval} on the other."

    def as_csv(self) -> str:
        halves = [] if self.held_out is None else ["_held_out", "_held_out_low", "_held_out_high"]
        rows: list[list[object]] = [
            [*(a.name for a in self.axes), *(self.score + end for end in ["", *halves]), "best"]
        ]
        for cell in np.ndindex(self.scores.shape):
            values = [a.values[i] for a, i in zip(self.axes, cell, strict=True)]
            held = [] if self.held_out is None else self.held_out[cell].tolist()
            setting = [each if type(each) in (int, float) else as_label(each) for each in values]
            rows.append([*setting, float(self.scores[cell]), *held, as_label(cell == self.best)])
        return as_csv(rows)


def _check(scene: Scene, axes: tuple[Axis, ...], score: str) -> None:
    check_axes(axes)
    for axis in axes:
        if axis.group == "display" and (scene.sweep.whole_set or score in METRICS):
            raise ValueError(f"varying {axis.name} makes new displays, which have no fixations")
        moves = {"popout": score in CUT_SCORES, "finish": score not in CUT_SCORES, "display": True}
        uses_blocks = (
            scene.graph.graph == "blocks"
            if score in CUT_SCORES
            else scene.sweep.model == "asymmetry"
        )
        if not moves.get(axis.group, uses_blocks):
            raise ValueError(
                f"varying {axis.name} has no effect on this model's {score}: choose another"
            )


def sweep(
    scene: Scene, axes: tuple[Axis, ...], report_every: float = np.inf, thumbnails: bool = False
) -> Iterator[Sweep]:
    """Yield the sweep every so many seconds, and when it is complete."""
    score, whole = (
        scene.sweep.score or usual_score(scene, [axis.name for axis in axes]),
        scene.sweep.whole_set,
    )
    _check(scene, axes, score)
    shape = tuple(len(axis.values) for axis in axes)
    cells, entries = list(np.ndindex(shape)), gaze.scorable(scene) if whole else []
    truth = gaze.shown_truth(scene) if score in METRICS and not whole else None
    if whole and (len(entries) < 2 or score == "overlap"):
        raise ValueError(
            "a sweep on a data set needs one with two images or more, and a score other than "
            "overlap"
        )
    if score in METRICS and not (whole or truth):
        raise ValueError(f"the score {score} needs fixations on this stimulus")
    pictures, problems, failures = {}, list[str](), dict[Cell, set[str]]()
    scores = np.full((max(len(entries), 1), *shape), np.nan)
    # Seeded, so that the halves are the same in every sweep of a data set.
    choosing = np.random.default_rng(0).permutation(len(scores)) % 2 == 0

    def measured(shown: Scene, cell: Cell, known: Truth | None) -> float:
        checkpoint()
        try:
            return _measure(_exactly(shown, axes, cell), score, known if score in METRICS else None)
        except ValueError as error:
            failures.setdefault(cell, set()).add(str(error))
            return np.nan

    def on_stimulus(cell: Cell) -> tuple[float, np.ndarray | None]:
        value = np.nan if whole else measured(scene, cell, truth)
        if not (thumbnails and (whole or np.isfinite(value))):
            return value, None
        return value, gaze.thumbnail(picture(scene_at(scene, axes, cell), score), THUMBNAIL_SIDE)

    def steps() -> Iterator[None]:
        wanted = cells if thumbnails or not whole else []
        results = stream(on_stimulus, wanted, threads_for(scene.stimulus.shape))
        for cell, (value, thumbnail) in zip(wanted, results, strict=True):
            scores[(0, *cell)] = value
            if thumbnail is not None:
                pictures[cell] = thumbnail
            yield None
        rows = gaze.over_images(
            scene, entries, lambda shown, _, known: [measured(shown, c, known) for c in cells]
        )
        for index, row in enumerate(rows):
            if isinstance(row, str):
                problems.append(row)
            else:
                scores[index] = np.reshape(row, shape)
            yield None

    total = len(entries) + len(cells) * (thumbnails or not whole)

    def so_far(done: int) -> Sweep:
        held_out = bootstrap(scores[~choosing]) if whole else None
        failed = (text for cell in cells for text in sorted(failures.get(cell, ())))
        trouble = tuple(dict.fromkeys([*failed, *problems]))
        return Sweep(
            axes, score, mean_of(scores[choosing]), held_out, dict(pictures), trouble, done, total
        )

    with forgetting():
        yield from map(so_far, paced(steps(), total, report_every))
    if (result := so_far(total)).problems and np.isnan(scores).all():
        raise ValueError(result.problems[0])
    yield result
