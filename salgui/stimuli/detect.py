"""Find the items in an image of things on a plain background."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from salgui.models.colour import distance_from, to_lab
from salgui.models.compute import checkpoint
from salgui.stimuli.measure import MEASURED, Survey, measure, nearest_others, shape_of

_PLAIN_WITHIN = 4  # ΔE, which lets through JPEG's noise and a dither
_PLAIN_SHARE = 0.4
_LEAST_PIXELS = 8
_LEAST_FILL = 50
_LEAST_MASS = 0.05
_CORE = 0.8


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
    contrast = ndimage.gaussian_filter(distance_from(rgb, background), 0.7, radius=2)
    checkpoint()
    return np.negative(
        contrast, out=contrast, where=contrast <= 0.4 * ndimage.maximum_filter(contrast, 9)
    )


def _medians(owner: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The median uint8 value of each owner."""
    sizes = np.bincount(owner, minlength=count)
    return np.sort(owner.astype(np.int64) << 8 | values)[np.cumsum(sizes) - (sizes + 1) // 2] & 255


def _enclosing(labels: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """For regions that begin at the flat indices `firsts`, the one around each, or −1."""
    gaps, count = ndimage.label(labels == 0)
    width = labels.shape[1]
    # Above a region's first pixel lies what surrounds it. That holds for a gap as for an item.
    closed = np.ones(count + 1, bool)
    closed[np.concatenate([[0], gaps[0], gaps[-1], gaps[:, 0], gaps[:, -1]])] = False
    around = np.where(firsts >= width, gaps.ravel()[firsts - width], 0)
    wall = np.full(count + 1, -1)
    if closed[around].any():
        places = np.flatnonzero(closed[gaps])
        holes, begins = np.unique(gaps.ravel()[places], return_index=True)
        wall[holes] = labels.ravel()[places[begins] - width] - 1
    return wall[around]


@dataclass(frozen=True, eq=False)
class Regions:
    """Connected regions as MEASURED, with their masses and the id around each, or −1."""

    items: np.ndarray
    mass: np.ndarray
    within: np.ndarray


def find_regions(rgb: np.ndarray, contrast: np.ndarray, threshold: float) -> Regions:
    mask = contrast > threshold
    # A gap with no background in it is no gap, but the paler fill within a strong outline.
    gaps, count = ndimage.label(~mask)
    is_open = np.zeros(count + 1, bool)
    is_open[gaps[abs(contrast) <= threshold]] = is_open[0] = True
    if not is_open.all():
        mask |= (~is_open & (np.bincount(gaps.ravel()) >= _LEAST_FILL))[gaps]
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    places = np.flatnonzero(labels)
    if not count:
        return Regions(np.empty(0, MEASURED), np.empty(0), np.empty(0, int))
    owner, strength = labels.ravel()[places].astype(np.intp) - 1, abs(contrast.ravel()[places])
    peak = np.zeros(count, np.float32)
    np.maximum.at(peak, owner, strength)
    core = strength >= _CORE * peak[owner]
    # The core of a thick item is its inside, whose colour may not be its outline's.
    y, x = np.divmod(places, labels.shape[1])
    padded, inside = np.pad(mask, 3), np.ones(len(places), bool)
    for down, right in ((3, 0), (3, 6), (0, 3), (6, 3)):
        inside &= padded[y + down, x + right]
    thick = (np.bincount(owner, inside) > 0.4 * np.bincount(owner))[owner]
    core = np.where(thick, inside, core)
    items = measure(owner, x, y, np.maximum(np.minimum(strength / (_CORE * peak[owner]), 1), core))
    colours = rgb.reshape(-1, 3)[places[core]]
    items["lab"] = to_lab(
        np.column_stack([_medians(owner[core], c, count) for c in colours.T]) / 255
    )
    items["clipped"][
        owner[(x == 0) | (y == 0) | (x == labels.shape[1] - 1) | (y == len(labels) - 1)]
    ] = True
    # Regions are numbered in the order in which they begin.
    firsts = places[np.searchsorted(np.maximum.accumulate(owner), np.arange(count))]
    large = np.bincount(owner) >= _LEAST_PIXELS
    return Regions(
        items[large], np.bincount(owner, strength)[large], _enclosing(labels, firsts)[large]
    )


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
