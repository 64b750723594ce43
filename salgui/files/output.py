"""Write results without ever leaving half a file."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write to a new file, which takes the place of `path` once it is complete."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("x+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def write_map(path: Path, values: np.ndarray) -> None:
    """Write a map as float32 data (.npy, .tif), or as a grey picture from 0 to its peak (.png)."""
    suffix = path.suffix.lower()
    with replacing(path) as file:
        if suffix == ".npy":
            np.save(file, values)
        elif suffix == ".png":
            grey = np.rint(values / (values.max() or 1) * 255).astype(np.uint8)
            Image.fromarray(grey).save(file, "PNG", compress_level=1)
        else:
            Image.fromarray(values).save(file, "TIFF")
