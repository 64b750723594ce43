"""Pictures inside saved files, without loss."""

import math
import zlib
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any

import numpy as np

from salgui.files.output import replacing
from salgui.models.pixels import check_size
from salgui.stimuli.stimulus import Picture

_PIECE = 3 * 2**18
_TYPES = {"uint8": "u1", "uint16": "<u2", "float32": "<f4"}


def pack(picture: Picture) -> dict[str, Any]:
    kind = picture.pixels.dtype.name
    data = zlib.compress(picture.pixels.astype(_TYPES[kind], copy=False).data, 1)
    height, width = picture.shape
    # In pieces, since Python would hold up the window while it encodes one long text.
    pieces = [b64encode(data[n : n + _PIECE]).decode() for n in range(0, len(data), _PIECE)]
    return {"width": width, "height": height, "type": kind, "rgb_zlib": pieces}


def unpack(packed: dict[str, Any]) -> np.ndarray:
    shape, dtype = (packed["height"], packed["width"], 3), np.dtype(_TYPES[packed["type"]])
    if not all(type(each) is int and each > 0 for each in shape):
        raise ValueError("an image has no size")
    check_size(*shape[:2])
    size, reader = math.prod(shape) * dtype.itemsize, zlib.decompressobj()
    try:
        data = reader.decompress(b"".join(map(b64decode, packed["rgb_zlib"])), size + 1)
    except zlib.error as error:
        raise ValueError(f"an image cannot be unpacked ({error})") from None
    if len(data) != size or not reader.eof:
        raise ValueError("an image is incomplete")
    return np.frombuffer(data, dtype).reshape(shape)


def shelve(folder: Path, picture: Picture) -> dict[str, Any]:
    """Keep a picture beside a file that is rewritten often, so that it is written only once."""
    if not (path := folder / f"{picture.digest}.npy").exists():
        with replacing(path) as file:
            np.save(file, picture.pixels)
    return {"beside": path.name}


def unshelve(folder: Path, packed: dict[str, Any]) -> np.ndarray:
    return np.load(folder / Path(packed["beside"]).name, allow_pickle=False)
