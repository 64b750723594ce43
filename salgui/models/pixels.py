"""The one policy for image arrays: RGB, as uint8, uint16, or float32 in [0, 1]."""

import numpy as np
from numpy.typing import ArrayLike

MAX_PIXELS = 200_000_000


def check_size(height: int, width: int) -> None:
    if height * width > MAX_PIXELS:
        raise ValueError(
            f"the image has {width}×{height} pixels; the limit is {MAX_PIXELS // 10**6} megapixels"
        )


def as_rgb(image: ArrayLike) -> np.ndarray:
    """Check an image and return it as a contiguous, read-only (H, W, 3) array."""
    pixels = np.asarray(image)
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3) or not pixels.size:
        raise ValueError(f"the image must be grey (H, W) or RGB (H, W, 3), not {np.shape(image)}")
    check_size(*pixels.shape[:2])
    dtype = pixels.dtype.newbyteorder("=")
    if dtype.kind in "fb":
        low, high = float(pixels.min()), float(pixels.max())
        if not np.isfinite([low, high]).all():
            raise ValueError("the image holds NaN or infinite values")
        if low < -1e-6 or high > 1 + 1e-6:
            raise ValueError(f"a float image must lie in [0, 1], not in [{low:g}, {high:g}]")
        dtype = np.dtype(np.float32)
    elif dtype not in (np.uint8, np.uint16):
        raise ValueError(f"the image must be uint8, uint16 or float, not {dtype}")
    if pixels.shape[2] == 1:
        pixels = np.broadcast_to(pixels, (*pixels.shape[:2], 3))
    return frozen(np.ascontiguousarray(pixels, dtype))


def white(pixels: np.ndarray) -> float:
    """The value that stands for 1."""
    return 1.0 if pixels.dtype.kind == "f" else 256.0**pixels.itemsize - 1


def as_float(pixels: np.ndarray) -> np.ndarray:
    return np.divide(pixels, white(pixels), dtype=np.float32)


def as_bytes(pixels: np.ndarray) -> np.ndarray:
    if pixels.dtype == np.uint8:
        return pixels
    return (pixels * np.float32(255 / white(pixels)) + np.float32(0.5)).astype(np.uint8)


def frozen(array: np.ndarray) -> np.ndarray:
    """A read-only view, which leaves the caller's array as it was."""
    view = array.view()
    view.flags.writeable = False
    return view
