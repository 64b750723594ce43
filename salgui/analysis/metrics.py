"""How well a saliency map predicts the fixations on one image."""

from collections.abc import Callable

import numpy as np

from salgui.models.finish import blur

POSITIVE_SHARE = 0.2
SAMPLES = 500
FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)
_EPSILON = 2.2204e-16  # MATLAB's eps, as in the benchmark's KL


def area_under_roc(positives: np.ndarray, negatives: np.ndarray) -> float:
    """The chance that a positive is above a negative, a tie counting half."""
    if not positives.size or not negatives.size:
        return np.nan
    ordered = np.sort(negatives, axis=None)
    ranks = np.searchsorted(ordered, positives, "left") + np.searchsorted(
        ordered, positives, "right"
    )
    return float(ranks.mean() / (2 * ordered.size))


def roc_curve(positives: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    """The true positive rate at each of FALSE_POSITIVE_RATES."""
    if not positives.size or not negatives.size:
        return np.full(FALSE_POSITIVE_RATES.shape, np.nan)
    thresholds = np.unique(np.concatenate([positives, negatives]))[::-1]
    hits, alarms = (
        np.r_[0, 1 - np.searchsorted(np.sort(each), thresholds) / each.size]
        for each in (positives, negatives)
    )
    return np.interp(FALSE_POSITIVE_RATES, alarms, hits)


def top_share(values: np.ndarray) -> np.ndarray:
    """The paper's binary map: the top 20% by area, but never where the map has all but vanished."""
    rank = min(int(values.size * (1 - POSITIVE_SHARE)), values.size - 1)
    low, high = values.min(), values.max()
    return (values >= np.partition(values, rank, axis=None)[rank]) & (
        values > low + 1e-5 * (high - low)
    )


def paper_samples(binary: np.ndarray, seed: int) -> list[np.ndarray]:
    """The flat indices of 500 positive pixels and of 500 negative ones."""
    rng, classes = np.random.default_rng(seed), (np.flatnonzero(binary), np.flatnonzero(~binary))
    return [each[rng.choice(each.size, min(SAMPLES, each.size), replace=False)] for each in classes]


def _total(values: np.ndarray) -> float:
    return float(values.sum())  # pairwise, so float32 stays accurate


def _distribution(values: np.ndarray) -> np.ndarray:
    """Scaled to a sum of 1, after lifting any negative values. Zeros become uniform."""
    if (low := values.min()) < 0:
        values = values - low
    total = _total(values)
    return values / total if total > 0 else np.full_like(values, 1 / values.size)


def _standardised(values: np.ndarray) -> np.ndarray:
    """With a mean of 0 and a standard deviation of 1. A flat map becomes zeros."""
    low, high = values.min(), values.max()
    if low == high:
        return np.zeros_like(values)
    centred = (values - low) / (high - low)
    centred -= _total(centred) / values.size
    centred /= np.sqrt(_total(centred * centred) / values.size)
    return centred


class Truth:
    """Where people looked on one image, and on the others scaled to its size: (n, 2) x and y."""

    def __init__(
        self,
        shape: tuple[int, int],
        fixations: np.ndarray,
        others: np.ndarray,
        sigma: float,
        seed: int,
    ) -> None:
        self.fixations, self.others, self.seed = fixations, others, seed
        counts = np.zeros(shape, np.float32)
        np.add.at(counts, (fixations[:, 1], fixations[:, 0]), 1)
        self.density = _distribution(blur(counts, sigma))
        self.standardised = _standardised(self.density)
        self.binary = top_share(self.density)
        self.samples = paper_samples(self.binary, seed)


def _at(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    return values[places[:, 1], places[:, 0]]


def _divergence(values: np.ndarray, truth: Truth) -> float:
    ratio = truth.density / (_distribution(values) + np.float32(_EPSILON))
    return _total(truth.density * np.log(ratio + np.float32(_EPSILON)))


METRICS: dict[str, Callable[[np.ndarray, Truth], float]] = {
    "roc_paper": lambda values, truth: area_under_roc(*map(values.take, truth.samples)),
    "auc": lambda values, truth: area_under_roc(_at(values, truth.fixations), values),
    "sauc": lambda values, truth: area_under_roc(
        _at(values, truth.fixations), _at(values, truth.others)
    ),
    "nss": lambda values, truth: float(_at(_standardised(values), truth.fixations).mean()),
    "cc": lambda values, truth: _total(_standardised(values) * truth.standardised) / values.size,
    "sim": lambda values, truth: _total(np.minimum(_distribution(values), truth.density)),
    "kl": _divergence,
}
