"""Score the models on every image, and sum that up with intervals."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from salgui.analysis import gaze
from salgui.analysis.metrics import (
    FALSE_POSITIVE_RATES,
    METRICS,
    Truth,
    area_under_roc,
    paper_samples,
    roc_curve,
    top_share,
)
from salgui.analysis.pacing import paced
from salgui.files.datasets import Dataset, Entry
from salgui.files.errors import explain
from salgui.models.compute import checkpoint
from salgui.scene.scene import Scene

RESAMPLES = 2000


def mean_of(values: np.ndarray) -> np.ndarray:
    """The mean along the first axis of what is not NaN."""
    count = np.isfinite(values).sum(axis=0)
    return np.divide(
        np.nansum(values, axis=0), count, out=np.full(count.shape, np.nan), where=count > 0
    )


def bootstrap(values: np.ndarray) -> np.ndarray:
    """The mean over the first axis, and its 95% percentile interval, along a new last axis."""
    flat, result = values.reshape(len(values), -1), np.full((3, *values.shape[1:]), np.nan)
    result[0] = mean_of(values)
    rng, known, filled = np.random.default_rng(0), np.isfinite(flat), np.nan_to_num(flat)
    if len(values) > 1:
        means = []
        for _ in range(RESAMPLES // 100):  # in parts, so that memory stays small
            times = rng.multinomial(len(flat), np.full(len(flat), 1 / len(flat)), 100).astype(float)
            count = times @ known
            means.append(
                np.divide(times @ filled, count, out=count * 0 + result[0].ravel(), where=count > 0)
            )
        result[1:] = np.percentile(np.concatenate(means), [2.5, 97.5], axis=0).reshape(
            2, *values.shape[1:]
        )
    return np.moveaxis(result, 0, -1)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Scores for the images done so far.

    `scores` is [image, model, metric]. `areas` [truth, model] and `curves` [truth, model, rate] are
    means under the paper's protocol, where truth 0 is the fixations and the others the models.
    """

    dataset: Dataset
    models: tuple[str, ...]
    entries: tuple[Entry, ...]
    scores: np.ndarray
    areas: np.ndarray
    curves: np.ndarray
    problems: tuple[str, ...]
    done: int
    total: int
    summary: dict[tuple[str, ...], np.ndarray]
    parameters: dict[str, Any]

    def images_for(self, models: tuple[str, ...]) -> int:
        """How many images all of these models have a map for."""
        columns = [self.models.index(each) for each in models]
        return int(np.isfinite(self.scores[:, columns]).any(axis=2).all(axis=1).sum())


def summarise(models: tuple[str, ...], scores: np.ndarray) -> dict[tuple[str, ...], np.ndarray]:
    """[metric, (mean, low, high)] for each model, and for each pair's paired difference."""
    if not len(scores):
        return {}
    pairs = list(combinations(range(len(models)), 2))
    differences = [scores[:, [a]] - scores[:, [b]] for a, b in pairs]
    keys = [(each,) for each in models] + [(models[a], models[b]) for a, b in pairs]
    return dict(zip(keys, bootstrap(np.concatenate([scores, *differences], axis=1)), strict=True))


def evaluate(scene: Scene, report_every: float = np.inf) -> Iterator[Evaluation]:
    """Yield the evaluation every so many seconds, and when it is complete."""
    entries, models = gaze.scorable(scene), gaze.model_names(scene)
    size, found = len(models), gaze.dataset(scene)
    parameters = {**asdict(scene.asymmetry), **asdict(scene.finish)}
    parameters["density_sigma"] = scene.evaluation.density_sigma

    def score(shown: Scene, entry: Entry, truth: Truth) -> tuple[np.ndarray, np.ndarray, list[str]]:
        scores, maps, problems = np.full((size, len(METRICS)), np.nan), {}, []
        for index, (model, folder) in enumerate(models.items()):
            try:
                maps[index] = gaze.map_of(shown, entry.name, model, folder)
            except (ValueError, OSError) as error:
                problems.append(explain(error))
                continue
            for place, metric in enumerate(METRICS.values()):
                checkpoint()
                scores[index, place] = metric(maps[index], truth)
        samples = {0: truth.samples}
        if size > 1:
            samples |= {
                n + 1: paper_samples(top_share(each), truth.seed) for n, each in maps.items()
            }
        rocs = np.full((size + 1, size, 1 + len(FALSE_POSITIVE_RATES)), np.nan)
        for row, places in samples.items():
            for column, values in maps.items():
                taken = [values.take(each) for each in places]
                rocs[row, column] = area_under_roc(*taken), *roc_curve(*taken)
        return scores, rocs, problems

    scored: list[Entry] = []
    problems: list[str] = []
    rows = [np.empty((0, size, len(METRICS)))]
    sums, counts = np.zeros((2, size + 1, size, 1 + len(FALSE_POSITIVE_RATES)))

    def so_far(done: int) -> Evaluation:
        means = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
        scores = np.concatenate(rows)
        trouble = (*found.unreadable, *problems)
        return Evaluation(
            found,
            (*models,),
            (*scored,),
            scores,
            means[..., 0],
            means[..., 1:],
            trouble,
            done,
            len(entries),
            summarise((*models,), scores),
            parameters,
        )

    def steps() -> Iterator[None]:
        nonlocal found, sums, counts, problems
        for index, result in enumerate(gaze.over_images(scene, entries, score)):
            if isinstance(result, str):
                problems.append(result)
                lost = Counter({"of unreadable images": len(entries[index].fixations)})
                readable = tuple(each for each in found.entries if each is not entries[index])
                found = replace(found, entries=readable, dropped=Counter(found.dropped) + lost)
            else:
                scored.append(entries[index])
                rows.append(result[0][None])
                sums += np.nan_to_num(result[1])
                counts += np.isfinite(result[1])
                problems += result[2]
            yield

    yield from map(so_far, paced(steps(), len(entries), report_every))
    yield so_far(len(entries))
