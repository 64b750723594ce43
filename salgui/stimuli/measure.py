"""What is measured of an item, whether it was found in an image or is known."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.spatial import KDTree

from salgui.models.colour import to_lab
from salgui.models.compute import kernel
from salgui.stimuli.generate import ITEM, ItemTable
from salgui.stimuli.render import coverage

# `moments` are m_k = Σr²e^{ikθ}/Σr² for k = 2, 3, 4, with θ clockwise from upright.
# `gyration` is the radius of gyration and `radius` that of the smallest circle around the centre.
MEASURED = np.dtype(
    [
        ("id", int),
        ("x", float),
        ("y", float),
        ("area", float),
        ("gyration", float),
        ("radius", float),
        ("moments", complex, 3),
        ("lab", float, 3),
        ("clipped", bool),
    ]
)
ELONGATED = 0.2


@dataclass(frozen=True, eq=False)
class Survey:
    """The items of a stimulus as arrays of MEASURED, and what was left out of them."""

    items: np.ndarray
    left_out: np.ndarray
    notes: tuple[str, ...] = ()


@kernel
def _sums(owner: np.ndarray, x: np.ndarray, y: np.ndarray, weight: np.ndarray, count: int) -> tuple:
    """Each item's area, centre, Σr², greatest r, and Σr²e^{ikθ}."""
    area, centre = np.zeros(count), np.zeros(count, np.complex128)
    for i in range(owner.size):
        area[owner[i]] += weight[i]
        centre[owner[i]] += weight[i] * complex(x[i], y[i])
    for n in range(count):
        centre[n] /= area[n]
    spread, radius, moments = np.zeros(count), np.zeros(count), np.zeros((count, 3), np.complex128)
    for i in range(owner.size):
        n = owner[i]
        offset = complex(centre[n].imag - y[i], x[i] - centre[n].real)
        square = offset.real**2 + offset.imag**2
        spread[n], radius[n] = spread[n] + weight[i] * square, max(radius[n], np.sqrt(square))
        turn, term = offset * (1 / max(np.sqrt(square), 1e-9)), weight[i] * offset * offset
        for k in range(3):
            moments[n, k] += term
            term *= turn
    return area, centre, spread, radius, moments


def measure(owner: np.ndarray, x: np.ndarray, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The geometry of items numbered from 0, given the owner and weight of each of their pixels."""
    items = np.zeros(owner.max(initial=-1) + 1, MEASURED)
    owner, x, y = (np.ascontiguousarray(each, np.int32) for each in (owner, x, y))
    area, centre, spread, radius, moments = _sums(owner, x, y, weight, len(items))
    spread = np.maximum(spread / area, 1e-9)
    items["id"], items["area"] = np.arange(len(items)), area
    items["x"], items["y"] = centre.real, centre.imag
    items["moments"] = moments / (area * spread)[:, None]
    items["gyration"], items["radius"] = np.sqrt(spread), radius + 0.5
    return items


def centres_of(items: np.ndarray) -> np.ndarray:
    return np.column_stack([items["x"], items["y"]])


def nearest_others(items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item's distance to its nearest neighbour, and that one's index."""
    centres = centres_of(items)
    gaps, nearest = KDTree(centres).query(centres, [2])
    return gaps[:, 0], nearest[:, 0]


def shape_of(items: np.ndarray) -> np.ndarray:
    """(n, 4): |m2|, |m3|, |m4| and area/2πg², none of which changes with rotation or size."""
    fill = items["area"] / (2 * np.pi * items["gyration"] ** 2)
    return np.column_stack([abs(items["moments"]), fill])


def orientation_of(items: np.ndarray) -> np.ndarray:
    return np.degrees(np.angle(items["moments"][:, 0])) / 2


def turn_of(items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item's k, and arg(m_k)/2 in degrees. k is 2 if it is elongated, 3 for a triangle,
    4 for a square or a cross, and 0 if turning it changes little."""
    sizes = abs(items["moments"])
    which = np.where(sizes[:, 0] > ELONGATED, 0, 1 + sizes[:, 1:].argmax(axis=1))
    chosen = items["moments"][np.arange(len(items)), which]
    return (which + 2) * (abs(chosen) > ELONGATED), np.degrees(np.angle(chosen)) / 2


_MODEL_SIZE = 64


@lru_cache(512)
def _model(shape: str, rounding: float) -> np.ndarray:
    item = np.zeros(1, ITEM)
    item["shape"], item["rounding"], item["size"] = shape, rounding, _MODEL_SIZE
    item["x"] = item["y"] = 39.5
    cover = coverage((80, 80), item)
    y, x = np.nonzero(cover)
    return measure(0 * x, x, y, cover[y, x] / 255)


def _overlap(items: np.ndarray) -> bool:
    if len(items) < 2:
        return False
    gaps, nearest = nearest_others(items)
    # Even two parallel bars that lie this close all but merge.
    return bool((gaps < 0.5 * (items["radius"] + items["radius"][nearest])).any())


def survey_known(table: ItemTable, keep_mark: bool) -> Survey:
    """Measure each shape once, upright and large, then turn and scale that to every item."""
    known = table.items
    kinds = zip(known["shape"].tolist(), known["rounding"].round(2).tolist(), strict=True)
    items = np.frombuffer(b"".join(_model(*kind).tobytes() for kind in kinds), MEASURED).copy()
    scale = known["size"] / _MODEL_SIZE
    items["area"] *= scale**2
    items["gyration"] *= scale
    items["moments"] *= np.exp(1j * np.outer(np.radians(known["orientation"]), (2, 3, 4)))
    items["id"], items["x"], items["y"] = known["id"], known["x"], known["y"]
    items["radius"], items["lab"] = known["size"] / 2, to_lab(known["colour"] / 255)
    mark = known["mark"] & (not keep_mark)
    unseen = (known["x"] > table.shape[1]) | (known["y"] > table.shape[0])
    shown = items[~mark & ~unseen]
    notes = {
        "Items outside the image were left out.": unseen.any(),
        "Some items overlap, which the verdict ignores.": _overlap(shown),
    }
    return Survey(shown, items[mark], tuple(text for text, applies in notes.items() if applies))
