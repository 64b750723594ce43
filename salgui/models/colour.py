"""CIE Lab under D65. Compiled, because every pixel of a display passes through it."""

import numpy as np

from salgui.models.compute import kernel, share, strips
from salgui.models.pixels import frozen

# sRGB to XYZ, each row divided by the white point so that greys have a = b = 0.
_TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
_TO_XYZ /= _TO_XYZ.sum(axis=1, keepdims=True)


def _linear(values: np.ndarray) -> np.ndarray:
    return np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4, values / 12.92)


_LINEAR = _linear(np.arange(256) / 255)


@kernel
def _lab(r: float, g: float, b: float) -> tuple[float, float, float]:
    def bent(row: int) -> float:
        value = _TO_XYZ[row, 0] * r + _TO_XYZ[row, 1] * g + _TO_XYZ[row, 2] * b
        return np.cbrt(value) if value > 0.008856 else 7.787 * value + 16 / 116

    x, y, z = bent(0), bent(1), bent(2)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


@kernel
def _convert(colours: np.ndarray) -> None:
    for i in range(len(colours)):
        colours[i, 0], colours[i, 1], colours[i, 2] = _lab(
            colours[i, 0], colours[i, 1], colours[i, 2]
        )


def to_lab(rgb: np.ndarray) -> np.ndarray:
    """Lab for (…, 3) sRGB in [0, 1]."""
    colours = np.ascontiguousarray(_linear(rgb.astype(float)))
    _convert(colours.reshape(-1, 3))
    return colours


@kernel
def _distances(rgb: np.ndarray, reference: np.ndarray, out: np.ndarray) -> None:
    # A display has few colours, so a small table of those seen lately answers for most pixels.
    colours, distances = np.full(4096, -1, np.int32), np.empty(4096, np.float32)
    for i in range(len(out)):
        r, g, b = rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]
        colour, slot = r << 16 | g << 8 | b, (r * 289 + g * 17 + b) & 4095
        if colours[slot] != colour:
            light, red, yellow = _lab(_LINEAR[r], _LINEAR[g], _LINEAR[b])
            square = (light - reference[0]) ** 2 + (red - reference[1]) ** 2
            colours[slot], distances[slot] = colour, np.sqrt(square + (yellow - reference[2]) ** 2)
        out[i] = distances[slot]


def distance_from(rgb: np.ndarray, colour: np.ndarray) -> np.ndarray:
    """The Lab distance of each uint8 pixel from one uint8 colour, as float32."""
    out, reference = np.empty(rgb.shape[:-1], np.float32), to_lab(colour / 255)
    pixels, flat = frozen(np.ascontiguousarray(rgb).reshape(-1, 3)), out.reshape(-1)
    share(lambda part: _distances(pixels[part].ravel(), reference, flat[part]), strips(out.size, 1))
    return out


def from_lch(lightness: np.ndarray, chroma: np.ndarray, hue: np.ndarray) -> np.ndarray:
    """uint8 (n, 3) sRGB for Lab in polar form, with the hue in degrees."""
    y, angle = (np.clip(lightness, 0, 100) + 16) / 116, np.radians(hue)
    bent = np.column_stack([y + chroma * np.cos(angle) / 500, y, y - chroma * np.sin(angle) / 200])
    xyz = np.where(bent**3 > 0.008856, bent**3, (bent - 16 / 116) / 7.787)
    linear = np.einsum("ij,nj->ni", np.linalg.inv(_TO_XYZ), xyz).clip(0, 1)
    rgb = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    return np.rint(255 * rgb).astype(np.uint8)
