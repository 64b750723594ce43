"""Draw items, with anti-aliased edges."""

from functools import partial

import numpy as np

from salgui.models.compute import kernel, share, strips
from salgui.models.pixels import frozen
from salgui.stimuli.generate import ItemTable
from salgui.stimuli.recipes import SHAPES

_BAR, _DISC, _SQUARE, _TRIANGLE, _RING, _CROSS, _T, _L = range(len(SHAPES))


@kernel
def _outside(shape: float, u: float, v: float) -> float:
    """How far (u right, v up) is outside a shape that fits the unit circle; negative within."""

    def box(across: float, along: float, half_width: float, half_height: float) -> float:
        return max(abs(across) - half_width, abs(along) - half_height)

    if shape == _BAR:
        return box(u, v, 0.18, 1.0)
    if shape == _DISC:
        return np.sqrt(u * u + v * v) - 1
    if shape == _SQUARE:
        return box(u, v, 0.707, 0.707)
    if shape == _TRIANGLE:
        return max(-v, 0.866 * abs(u) + 0.5 * v) - 0.5
    if shape == _RING:
        return abs(np.sqrt(u * u + v * v) - 0.88) - 0.12
    if shape == _CROSS:
        return min(box(u, v, 0.15, 1.0), box(u, v, 1.0, 0.15))
    if shape == _T:
        return min(box(u, v, 0.12, 0.707), box(u, v - 0.587, 0.707, 0.12))
    return min(box(u + 0.587, v, 0.12, 0.707), box(u, v + 0.587, 0.707, 0.12))


@kernel
def _paint(
    canvas: np.ndarray, geometry: np.ndarray, colours: np.ndarray, top: int, bottom: int
) -> None:
    width = canvas.shape[1]
    for item in range(len(geometry)):
        cx, cy, radius, angle, shape, rounding = geometry[item]
        sin, cos, reach = np.sin(angle) / radius, np.cos(angle) / radius, 1.05 * radius + 2
        for y in range(max(int(cy - reach), top), min(int(cy + reach) + 1, bottom)):
            for x in range(max(int(cx - reach), 0), min(int(cx + reach) + 1, width)):
                u, v = (x - cx) * cos + (y - cy) * sin, (x - cx) * sin - (y - cy) * cos
                outside = _outside(shape, u, v)
                if rounding:
                    outside += rounding * (np.sqrt(u * u + v * v) - 0.707 - outside)
                cover = min(0.5 - outside * radius, 1.0)
                if cover > 0:
                    for c in range(3):
                        canvas[y, x, c] = (
                            canvas[y, x, c] * (1 - cover) + colours[item, c] * cover + 0.5
                        )


def _draw(
    shape: tuple[int, int], background: int, items: np.ndarray, colours: np.ndarray
) -> np.ndarray:
    canvas = np.full((*shape, 3), background, np.uint8)
    codes = (items["shape"][:, None] == np.array(list(SHAPES))).argmax(axis=1)
    angles = np.radians(items["orientation"])
    geometry = np.column_stack(
        [items["x"], items["y"], items["size"] / 2, angles, codes, items["rounding"]]
    )
    paint = partial(_paint, canvas, geometry, np.array(colours, np.uint8))
    share(lambda rows: paint(rows.start, rows.stop), strips(*shape, 200_000))
    return frozen(canvas)


def render(table: ItemTable) -> np.ndarray:
    """The display as uint8 (H, W, 3)."""
    return _draw(table.shape, table.background, table.items, table.items["colour"])


def coverage(shape: tuple[int, int], items: np.ndarray) -> np.ndarray:
    """How much of each pixel the items cover, from 0 to 255."""
    return _draw(shape, 0, items, np.full((len(items), 3), 255))[..., 0]
