"""Find the items in an image of things on a plain background."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from salgui.models.colour import distance_from, to_lab
from salgui.models.compute import checkpoint, kernel, share
from salgui.stimuli.contrast import signed_blur
from salgui.stimuli.measure import MEASURED, Survey, measure, nearest_others, shape_of

_PLAIN_WITHIN = 4  # ΔE, which lets through JPEG's noise and a dither
_PLAIN_SHARE = 0.4
_LEAST_PIXELS = 8
_LEAST_FILL = 50
_LEAST_MASS = 0.05
_CORE = 0.8
_AROUND = np.ones((3, 3))


def background_of(rgb: np.ndarray) -> tuple[np.ndarray, bool]:
    """The background colour of a uint8 image, and whether it is plain."""
    height, width, _ = rgb.shape
    # Seeded random places, since any regular sample could fall in with a lattice.
    y, x = np.random.default_rng(0).random((2, 10_000))
    sample = rgb[(y * height).astype(int), (x * width).astype(int)]
    middle = sample[np.maximum(abs(x - 0.5), abs(y - 0.5)) < 0.25]
    edge = np.concatenate([rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1]])

    def share(pixels: np.ndarray, colour: np.ndarray) -> float:
        return float((distance_from(pixels, colour) < _PLAIN_WITHIN).mean())

    median, rim = (np.median(each, axis=0).round() for each in (sample, edge))
    # Where items crowd, the median is their colour. The gaps between them still match the rim.
    if share(edge, median) < 0.5 and share(edge, rim) > 0.95 and share(middle, rim) > 0.15:
        return rim, True
    return median, share(sample, median) >= _PLAIN_SHARE


def contrast_with(rgb: np.ndarray, background: np.ndarray) -> np.ndarray:
    """The blurred Lab distance from the background, negated where under 0.4 of its peak nearby.

    That second rule puts an item's edge at the same place whatever its contrast, and drops the
    ringing that JPEG leaves around it.
    """
    distances = distance_from(rgb, background)
    checkpoint()
    return signed_blur(distances)


def _medians(owner: np.ndarray, colours: np.ndarray, count: int) -> np.ndarray:
    """The median of each owner's uint8 colours, channel by channel."""
    sizes = np.bincount(owner, minlength=count)
    keys = owner.astype(np.min_scalar_type(max(count, 256) << 8)) << 8
    middles = np.cumsum(sizes) - (sizes + 1) // 2
    return np.column_stack([np.sort(keys | each)[middles] & 255 for each in colours.T])


@kernel
def _survey_gaps(
    gaps: np.ndarray, contrast: np.ndarray, threshold: float, facts: np.ndarray
) -> None:
    """For each gap: its first flat index, its size, and how much of it is background."""
    gap = start = plain = 0
    for i in range(gaps.size + 1):
        if i == gaps.size or gaps[i] != gap:
            facts[0, gap] = facts[0, gap] if facts[1, gap] else start
            facts[1, gap] += i - start
            facts[2, gap] += plain
            if i == gaps.size:
                break
            gap, start, plain = gaps[i], i, 0
        plain += abs(contrast[i]) <= threshold


@kernel
def _list_pixels(labels: np.ndarray, found: np.ndarray, inside: np.ndarray) -> None:
    """Each labelled pixel's owner, x and y, and whether it is three pixels from any edge."""
    (height, width), count = labels.shape, 0
    for y in range(height):
        for x in range(width):
            if labels[y, x]:
                found[0, count], found[1, count], found[2, count] = labels[y, x] - 1, x, y
                inside[count] = (
                    3 <= x < width - 3
                    and 3 <= y < height - 3
                    and min(labels[y - 3, x], labels[y + 3, x], labels[y, x - 3], labels[y, x + 3])
                    > 0
                )
                count += 1


@kernel
def _weigh_pixels(
    owner: np.ndarray, strength: np.ndarray, inside: np.ndarray, totals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's weight, and whether it is in its region's core. Fills in the totals."""
    size, mass, peak, inner, first = totals[0], totals[1], totals[2], totals[3], totals[4]
    for i in range(owner.size):
        n = owner[i]
        first[n] = first[n] if size[n] else i
        size[n], mass[n], inner[n] = size[n] + 1, mass[n] + strength[i], inner[n] + inside[i]
        peak[n] = max(peak[n], strength[i])
    weight, core = np.empty(owner.size), np.empty(owner.size, np.bool_)
    for i in range(owner.size):
        n = owner[i]
        # The core of a thick item is its inside, whose colour may not be its outline's.
        core[i] = inside[i] if inner[n] > 0.4 * size[n] else strength[i] >= _CORE * peak[n]
        weight[i] = 1 if core[i] else min(strength[i] / (_CORE * peak[n]), 1)
    return weight, core


def _enclosing(
    labels: np.ndarray, firsts: np.ndarray, gaps: np.ndarray, gap_firsts: np.ndarray
) -> np.ndarray:
    """For regions that begin at the flat indices `firsts`, the one around each, or −1."""
    width = labels.shape[1]
    # Above a region's first pixel lies what surrounds it. That holds for a gap as for an item.
    wall = labels.ravel()[np.maximum(gap_firsts - width, 0)].astype(int) - 1
    wall[np.concatenate([[0], gaps[0], gaps[-1], gaps[:, 0], gaps[:, -1]])] = -1
    return np.where(firsts >= width, wall[gaps.ravel()[firsts - width]], -1)


@dataclass(frozen=True, eq=False)
class Regions:
    """Connected regions as MEASURED, with their masses and the id around each, or −1."""

    items: np.ndarray
    mass: np.ndarray
    within: np.ndarray


def find_regions(rgb: np.ndarray, contrast: np.ndarray, threshold: float) -> Regions:
    mask = contrast > threshold
    gaps, labels = np.empty((2, *mask.shape), np.int32)
    both = [(~mask, None, gaps), (mask, _AROUND, labels)]
    share(lambda each: ndimage.label(*each), both)
    gap_firsts, gap_sizes, plain = facts = np.zeros((3, gaps.max() + 1), int)
    _survey_gaps(gaps.ravel(), contrast.ravel(), float(threshold), facts)
    # A gap with no background in it is no gap, but the paler fill within a strong outline.
    if (filled := (plain == 0) & (gap_sizes >= _LEAST_FILL))[1:].any():
        mask |= filled[gaps]
        ndimage.label(mask, _AROUND, labels)
    checkpoint()
    if not (count := int(labels.max())):
        return Regions(np.empty(0, MEASURED), np.empty(0), np.empty(0, int))
    owner, x, y = found = np.empty((3, np.count_nonzero(mask)), np.int32)
    _list_pixels(labels, found, inside := np.empty(len(owner), bool))
    places = y * labels.shape[1] + x
    sizes, mass, *_, first = totals = np.zeros((5, count))
    weight, core = _weigh_pixels(owner, abs(contrast.take(places)), inside, totals)
    items, colours = measure(owner, x, y, weight), rgb.reshape(-1, 3).take(places[core], axis=0)
    items["lab"] = to_lab(_medians(owner[core], colours, count) / 255)
    border = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    items["clipped"][border[border > 0] - 1] = True
    within = _enclosing(labels, places[first.astype(int)], gaps, gap_firsts)
    large = sizes >= _LEAST_PIXELS
    return Regions(items[large], mass[large], within[large])


def _odd(items: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether each item differs from the typical other one in colour or shape."""
    own, usual = (
        np.column_stack([each["lab"] / 10, shape_of(each) / 0.08]) for each in (items, others)
    )
    return np.linalg.norm(own - np.median(usual, axis=0), axis=1) > 1.5


def _all_alike(items: np.ndarray) -> bool:
    turned = abs(items["moments"][:, 0] - items["moments"][0, 0]) > 0.2
    return not (_odd(items, items) | turned).any() and np.ptp(np.log(items["gyration"])) < 0.12


def _fixation_mark(items: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """A small dot or an upright cross at the exact centre, unlike the other items."""
    off_centre = np.hypot(items["x"] - (shape[1] - 1) / 2, items["y"] - (shape[0] - 1) / 2)
    symmetric = (abs(items["moments"][:, :2]) < 0.15).all(axis=1)
    cross = items["moments"][:, 2].real > 0.5
    # A cross is often a typed plus sign, which sits a little off.
    central = symmetric & (off_centre < np.where(cross, max(shape) / 100, max(shape) / 1000) + 1.5)
    if not central.any() or central.all():
        return central & (items["radius"] < 0.04 * max(shape))
    others = items[~central]
    size = items["gyration"] / np.median(others["gyration"])
    spacing = np.median(nearest_others(others)[0])
    lone = off_centre[~central].min() > 1.2 * spacing
    # The more it looks like a mark, the larger it may be.
    odd = _odd(items, others)
    return central & (size < np.select([odd & cross, odd & lone, odd | lone], [3, 0.9, 0.6], 0.5))


def _typical(mass: np.ndarray) -> float:
    """The median by mass, which neither a swarm of specks nor a few giants can move."""
    ordered = np.sort(mass)
    votes = np.cumsum(np.minimum(ordered, ordered[-4:][0]))
    return ordered[np.searchsorted(votes, votes[-1] / 2)]


def choose_items(
    regions: Regions,
    shape: tuple[int, ...],
    keep_mark: bool = False,
    removed: tuple[tuple[float, float], ...] = (),
) -> Survey:
    """Decide which regions are items, and say why any others are not."""
    items, within = regions.items, regions.within
    kept, notes = np.ones(len(items), bool), []

    def leave_out(which: np.ndarray, note: str = "") -> None:
        if (kept & which).any() and note:
            notes.append(note)
        kept[which] = False

    if not len(items):
        return Survey(items, items)
    typical = _typical(regions.mass)
    # A speck is faint as well as small.
    contrast = regions.mass / items["area"]
    strong = (items["area"] >= 30) & (contrast > 0.6 * contrast[regions.mass == typical][0])
    solid = strong | (regions.mass >= _LEAST_MASS * typical)
    leave_out(~solid)
    # A frame is regular, and either holds most of the items or is a band along the border.
    ids, counts = np.unique(within[kept], return_counts=True)
    holds = np.isin(items["id"], ids[counts >= max(4, kept.sum() / 2)])
    band = items["clipped"] & (items["radius"] > 0.4 * min(shape[:2])) & (kept.sum() > 4)
    regular = abs(items["moments"][:, 1]) < 0.02
    leave_out(regular & (holds | band), "A frame around the items was left out.")
    inner = np.isin(within, items["id"][kept]) & kept
    mark = np.zeros(len(items), bool)
    if not keep_mark:
        mark[kept & ~inner] = _fixation_mark(items[kept & ~inner], shape)
        leave_out(mark, "The mark at the centre was left out as a fixation mark.")
    outer = np.isin(items["id"], within[inner]) & kept
    if outer.sum() >= 4 and _all_alike(items[outer]):
        leave_out(outer, "Identical outlines around the items were left out.")
    else:
        leave_out(inner, "Marks inside the items were left out.")
    listed = kept | mark
    for x, y in removed:
        beyond = np.where(
            listed, np.hypot(items["x"] - x, items["y"] - y) / (items["radius"] + 2), np.inf
        )
        leave_out(beyond == min(beyond.min(), 1))
    return Survey(items[kept], items[listed & ~kept], tuple(notes))


def look_like_items(items: np.ndarray) -> bool:
    """Whether regions are of comparable size, unlike the fragments of a photograph."""
    if len(items) < 2:
        return True
    sizes = items["area"] / np.median(items["area"])
    return bool(sizes.mean() < 2.5 or (abs(np.log(sizes)) < 0.25).mean() >= 0.75)
