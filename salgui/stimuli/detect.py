"""Find the items in an image of things on a plain background."""

from dataclasses import dataclass

import numpy as np

from salgui.models.colour import distance_from, to_lab
from salgui.models.compute import checkpoint, kernel
from salgui.stimuli.contrast import signed_blur
from salgui.stimuli.measure import MEASURED, Survey, measure, nearest_others, shape_of
from salgui.stimuli.runs import Runs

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
def _has_background(starts: np.ndarray, contrast: np.ndarray, threshold: float) -> np.ndarray:
    """For each run."""
    found = np.zeros(starts.size - 1, np.bool_)
    for run in range(found.size):
        for i in range(starts[run], starts[run + 1]):
            if abs(contrast[i]) <= threshold:
                found[run] = True
                break
    return found


@kernel
def _list_pixels(
    mask: np.ndarray, starts: np.ndarray, owners: np.ndarray, found: np.ndarray, inside: np.ndarray
) -> None:
    """Each masked pixel's owner, x and y, and whether it is three pixels from any edge."""
    (height, width), count = mask.shape, 0
    for run in range(owners.size):
        y, left = divmod(starts[run], width)
        for x in range(left, starts[run + 1] - y * width if mask[y, left] else 0):
            found[0, count], found[1, count], found[2, count] = owners[run], x, y
            inside[count] = (
                3 <= x < width - 3
                and 3 <= y < height - 3
                and mask[y - 3, x] & mask[y + 3, x] & mask[y, x - 3] & mask[y, x + 3]
            )
            count += 1


@kernel
def _weigh_pixels(
    owner: np.ndarray, strength: np.ndarray, inside: np.ndarray, totals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's weight, and whether it is in its region's core. Fills in the totals."""
    size, mass, peak, inner = totals[0], totals[1], totals[2], totals[3]
    for i in range(owner.size):
        n = owner[i]
        size[n], mass[n], inner[n] = size[n] + 1, mass[n] + strength[i], inner[n] + inside[i]
        peak[n] = max(peak[n], strength[i])
    weight, core = np.empty(owner.size), np.empty(owner.size, np.bool_)
    for i in range(owner.size):
        n = owner[i]
        # The core of a thick item is its inside, whose colour may not be its outline's.
        core[i] = inside[i] if inner[n] > 0.4 * size[n] else strength[i] >= _CORE * peak[n]
        weight[i] = 1 if core[i] else min(strength[i] / (_CORE * peak[n]), 1)
    return weight, core


@dataclass(frozen=True, eq=False)
class Regions:
    """Connected regions as MEASURED, with their masses and the id around each, or −1."""

    items: np.ndarray
    mass: np.ndarray
    within: np.ndarray


def find_regions(rgb: np.ndarray, contrast: np.ndarray, threshold: float) -> Regions:
    mask = contrast > threshold
    runs = Runs(mask)
    # A gap with no background in it is no gap, but the paler fill within a strong outline.
    plain = runs.totals(_has_background(runs.starts, contrast.ravel(), float(threshold)))
    filled = ((plain == 0) & (runs.totals(runs.lengths) >= _LEAST_FILL))[runs.parts]
    if (filled & ~runs.masked).any():
        mask |= filled.repeat(runs.lengths).reshape(mask.shape)
        runs = Runs(mask)
    checkpoint()
    regions = runs.masked[runs.firsts]
    if not (count := int(regions.sum())):
        return Regions(np.empty(0, MEASURED), np.empty(0), np.empty(0, int))
    ids = np.cumsum(regions) - 1
    owner, x, y = found = np.empty((3, np.count_nonzero(mask)), np.int32)
    _list_pixels(mask, runs.starts, ids[runs.parts], found, inside := np.empty(len(owner), bool))
    places = y * mask.shape[1] + x
    sizes, mass, *_ = totals = np.zeros((4, count))
    weight, core = _weigh_pixels(owner, abs(contrast.take(places)), inside, totals)
    items, colours = measure(owner, x, y, weight), rgb.reshape(-1, 3).take(places[core], axis=0)
    items["lab"] = to_lab(_medians(owner[core], colours, count) / 255)
    clipped, around = runs.clipped(), runs.surrounding()
    items["clipped"], gaps = clipped[regions], around[regions]
    within = np.where(clipped[gaps], -1, ids[around[gaps]])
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
