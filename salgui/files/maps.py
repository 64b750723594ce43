"""Read saliency maps that were made elsewhere."""

from pathlib import Path

import numpy as np
from PIL import Image

from salgui.files.folders import IMAGE_SUFFIXES, Folder, list_folder
from salgui.files.images import read_pixels
from salgui.models.pixels import as_float, check_size


def list_maps(folder: Path) -> Folder:
    found = list_folder(folder, IMAGE_SUFFIXES | {".npy", ".mat"})
    if not found.paths:
        raise ValueError(f"{folder}: it holds no maps")
    return found


def _values(path: Path) -> np.ndarray:
    suffix = path.suffix.lower()
    try:
        if suffix == ".npy":
            return np.load(path, mmap_mode="r")
        if suffix == ".mat":
            from scipy.io import loadmat

            arrays = [each for each in loadmat(path).values() if np.ndim(each) == 2]
            return max(arrays, key=np.size)
        if suffix in (".tif", ".tiff"):  # of any range and depth, unlike an image
            import tifffile

            return tifffile.imread(path)
    except Exception as error:  # each library has its own kinds
        raise ValueError(f"{path}: it cannot be read as a map ({error})") from None
    return as_float(read_pixels(path))


def read_map(maps: Folder, image: str, shape: tuple[int, int]) -> np.ndarray:
    """The map with an image's name, as float32 at the image's size."""
    path = maps.find(image, same_folder=True)
    if path is None:
        raise ValueError(f"{maps.root}: there is no map for {image}")
    values = np.atleast_2d(np.squeeze(_values(path)))
    if (
        values.ndim == 3
        and values.shape[2] in (3, 4)
        and (values[..., :3] == values[..., :1]).all()
    ):
        values = values[..., 0]
    if values.ndim != 2 or not values.size or values.dtype.kind not in "buif":
        raise ValueError(f"{path}: a map must hold one number per pixel, not colours")
    check_size(*values.shape)
    values = np.array(values, np.float32)
    if not np.isfinite(values).all():
        raise ValueError(f"{path}: the map holds NaN or infinite values")
    if values.shape == shape:
        return values
    return np.array(Image.fromarray(values).resize(shape[::-1], Image.Resampling.BILINEAR))
