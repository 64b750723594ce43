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
def drafting(path: Path) -> Iterator[Path]:
    """An unused name beside `path` to write under. It is cleared away, and errors name `path`."""
    draft = path.resolve().with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield draft
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        elif draft.exists():
            draft.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write to a new file, which takes the place of `path` once it is complete."""
    target = path.resolve()
    with drafting(path) as draft:
        with draft.open("x+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)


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
