"""Draw a display, with anti-aliased edges."""

import numpy as np

from salgui.models.compute import kernel
from salgui.models.pixels import frozen
from salgui.stimuli.stimulus import Display

BAR_WIDTH = 0.18  # of its length


@kernel
def _paint(canvas: np.ndarray, geometry: np.ndarray, colours: np.ndarray) -> None:
    height, width, _ = canvas.shape
    for item in range(len(geometry)):
        cx, cy, size, angle = geometry[item]
        sin, cos, reach = np.sin(angle), np.cos(angle), 0.6 * size + 1
        for y in range(max(int(cy - reach), 0), min(int(cy + reach) + 1, height)):
            for x in range(max(int(cx - reach), 0), min(int(cx + reach) + 1, width)):
                across, along = (x - cx) * cos + (y - cy) * sin, (x - cx) * sin - (y - cy) * cos
                outside = max(abs(across) - BAR_WIDTH * size / 2, abs(along) - size / 2)
                cover = min(0.5 - outside, 1.0)
                if cover > 0:
                    for c in range(3):
                        canvas[y, x, c] = (
                            canvas[y, x, c] * (1 - cover) + colours[item, c] * cover + 0.5
                        )


def render(display: Display) -> np.ndarray:
    """The display as uint8 (H, W, 3)."""
    height, width = display.shape
    canvas = np.tile(np.array(display.background, np.uint8), (height, width, 1))
    items = display.items
    geometry = np.column_stack(
        [items["x"], items["y"], items["size"], np.radians(items["orientation"])]
    )
    _paint(canvas, geometry, items["colour"].copy())
    return frozen(canvas)
