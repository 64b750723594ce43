"""How well a saliency map predicts the fixations on one image."""

from collections.abc import Callable

import numpy as np

from salgui.models.compute import kernel
from salgui.models.finish import blur

POSITIVE_SHARE = 0.2
SAMPLES = 500
FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)
_EPSILON = 2.2204e-16  # MATLAB's eps, as in the benchmark's KL
_BINS = 8192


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


def _ranked(values: np.ndarray, rank: int) -> np.floating:
    """The value at a place in sorted order. A sample usually narrows the search to 4%."""
    sample, place = np.sort(values[::101]), rank // 101
    low, high = sample.take([place - len(sample) // 50, place + len(sample) // 50], mode="clip")
    below = values < low
    near, left = values[(values <= high) ^ below], rank - int(np.count_nonzero(below))
    if not 0 <= left < near.size:
        near, left = values, rank
    return np.partition(near, left)[left]


def top_share(values: np.ndarray) -> np.ndarray:
    """The paper's binary map: the top 20% by area, but never where the map has all but vanished."""
    rank = min(int(values.size * (1 - POSITIVE_SHARE)), values.size - 1)
    low, high = values.min(), values.max()
    floor = np.nextafter(low + 1e-5 * (high - low), np.inf, dtype=values.dtype)
    return values >= max(_ranked(values.ravel(), rank), floor)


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


@kernel
def _mean(values: np.ndarray) -> float:
    """Counted from the first value, so that a flat map's is exact."""
    flat, total = values.ravel(), 0.0
    for i in range(flat.size):
        total += flat[i] - flat[0]
    return flat[0] + total / flat.size


@kernel
def _covariance(first: np.ndarray, second: np.ndarray) -> float:
    a, b, mean_a, mean_b, total = first.ravel(), second.ravel(), _mean(first), _mean(second), 0.0
    for i in range(a.size):
        total += (a[i] - mean_a) * (b[i] - mean_b)
    return total / a.size


def _deviation(values: np.ndarray) -> float:
    """The standard deviation. A flat map's counts as infinite, so that its scores are 0."""
    return _covariance(values, values) ** 0.5 or np.inf


@kernel
def _area_against_map(ordered: np.ndarray, values: np.ndarray) -> float:
    """`area_under_roc` for sorted positives, without sorting all the pixels.

    The positives' range is cut into bins. Only a pixel whose bin holds some needs a search.
    """
    low, flat = float(ordered[0]), values.ravel()
    rate = (_BINS - 4) / max(float(ordered[-1]) - low, 1e-100)

    def bin_of(value: float) -> np.uint32:
        return np.uint32(min(max((value - low) * rate + 2.5, 0.0), _BINS - 1.0))

    before, lost = np.zeros(_BINS + 1, np.int32), 0
    for value in ordered:
        before[bin_of(value) + 1] += 1
    before = np.cumsum(before)
    for i in range(flat.size):
        value, place = flat[i], bin_of(flat[i])
        left, right = before[place], before[place + 1]
        lost += 2 * left
        if left < right:
            near = ordered[left:right]
            lost += np.searchsorted(near, value) + np.searchsorted(near, value, "right")
    return 1 - lost / (2 * ordered.size * flat.size)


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
        self.deviation = _deviation(self.density)
        self.binary = top_share(self.density)
        self.samples = paper_samples(self.binary, seed)


def _at(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    return values[places[:, 1], places[:, 0]]


def _auc(values: np.ndarray, truth: Truth) -> float:
    positives = np.sort(_at(values, truth.fixations))
    return _area_against_map(positives, values) if positives.size else np.nan


def _nss(values: np.ndarray, truth: Truth) -> float:
    return float((_at(values, truth.fixations) - np.float64(_mean(values))).mean()) / _deviation(
        values
    )


def _correlation(values: np.ndarray, truth: Truth) -> float:
    return _covariance(values, truth.density) / (_deviation(values) * truth.deviation)


def _similarity(values: np.ndarray, truth: Truth) -> float:
    shares = _distribution(values)
    return _total(np.minimum(shares, truth.density, out=shares))


def _divergence(values: np.ndarray, truth: Truth) -> float:
    terms = _distribution(values)
    terms += _EPSILON
    np.divide(truth.density, terms, out=terms)
    terms += _EPSILON
    return _total(np.multiply(np.log(terms, out=terms), truth.density, out=terms))


METRICS: dict[str, Callable[[np.ndarray, Truth], float]] = {
    "roc_paper": lambda values, truth: area_under_roc(*map(values.take, truth.samples)),
    "auc": _auc,
    "sauc": lambda values, truth: area_under_roc(
        _at(values, truth.fixations), _at(values, truth.others)
    ),
    "nss": _nss,
    "cc": _correlation,
    "sim": _similarity,
    "kl": _divergence,
}
