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
    data = picture.pixels.astype(_TYPES[kind], copy=False).reshape(-1).view(np.uint8)
    height, width = picture.shape
    # In pieces, since Python would hold up the window while it joins or encodes one long text.
    packer = zlib.compressobj(1)
    packed = [packer.compress(data[n : n + _PIECE].data) for n in range(0, data.size, _PIECE)]
    pieces = [b64encode(each).decode() for each in (*packed, packer.flush()) if each]
    return {"width": width, "height": height, "type": kind, "rgb_zlib": pieces}


def unpack(packed: dict[str, Any]) -> np.ndarray:
    shape, dtype = (packed["height"], packed["width"], 3), np.dtype(_TYPES[packed["type"]])
    if not all(type(each) is int and each > 0 for each in shape):
        raise ValueError("an image has no size")
    check_size(*shape[:2])
    data, filled = np.empty(math.prod(shape) * dtype.itemsize, np.uint8), 0
    reader = zlib.decompressobj()
    try:
        for piece in packed["rgb_zlib"]:
            part = np.frombuffer(reader.decompress(b64decode(piece), data.size - filled + 1), "u1")
            if (filled := filled + part.size) > data.size:
                break
            data[filled - part.size : filled] = part
    except zlib.error as error:
        raise ValueError(f"an image cannot be unpacked ({error})") from None
    if filled != data.size or not reader.eof:
        raise ValueError("an image is incomplete")
    return data.view(dtype).reshape(shape)


def shelve(folder: Path, picture: Picture) -> dict[str, Any]:
    """Keep a picture beside a file that is rewritten often, so that it is written only once."""
    if not (path := folder / f"{picture.digest}.npy").exists():
        with replacing(path) as file:
            np.save(file, picture.pixels)
    return {"beside": path.name}


def unshelve(folder: Path, packed: dict[str, Any]) -> np.ndarray:
    return np.load(folder / Path(packed["beside"]).name, allow_pickle=False)
