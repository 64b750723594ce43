"""Read images. Files and the clipboard take the same path, through Qt."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
from PIL import BmpImagePlugin, GifImagePlugin, ImageFile, JpegImagePlugin, PngImagePlugin
from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QImage, QImageIOHandler, QImageReader, QPixelFormat

from salgui.models.compute import strips
from salgui.models.pixels import MAX_PIXELS, as_float, as_rgb, check_size
from salgui.stimuli.stimulus import Picture

_heard: ContextVar[list[str] | None] = ContextVar("heard", default=None)
_other_handler: Any = None
_DAMAGE = ("premature end", "bad huffman", "bad arithmetic", "instead of rst")
_STRICT_READERS: dict[str, Callable[[Path], ImageFile.ImageFile]] = {
    "bmp": BmpImagePlugin.BmpImageFile,
    "gif": GifImagePlugin.GifImageFile,
    "jpeg": JpegImagePlugin.JpegImageFile,
    "png": PngImagePlugin.PngImageFile,
}


def suffixes() -> list[str]:
    return sorted(bytes(name.data()).decode() for name in QImageReader.supportedImageFormats())


def _listen(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if (heard := _heard.get()) is not None:
        heard.append(message)
    elif _other_handler:
        _other_handler(kind, context, message)
    else:
        print(message, file=sys.stderr)


@contextmanager
def _complaints() -> Iterator[list[str]]:
    """Collect what Qt's decoders log on this thread, their only sign of damaged JPEG data.

    The handler stays, since removing it while another thread logs crashes PySide.
    """
    global _other_handler
    if (previous := qInstallMessageHandler(_listen)) is not _listen:
        _other_handler = previous
    heard: list[str] = []
    token = _heard.set(heard)
    try:
        yield heard
    finally:
        _heard.reset(token)


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def _check_whole(path: Path, kind: str) -> None:
    """Qt fills in the missing part of a truncated BMP, GIF or JPEG. Pillow notices it."""
    try:
        with _STRICT_READERS[kind](path) as image:
            if kind == "png":
                image.verify()  # before libpng prints its own complaint
            else:
                image.draft("L", (1, 1))
                image.load()
    except (OSError, SyntaxError, ValueError) as error:
        raise ValueError(f"the image is truncated or damaged ({error})") from None


def _reader(path: Path) -> QImageReader:
    with path.open("rb") as file:  # for Python's own account of a missing or forbidden file
        if not file.read(1):
            raise ValueError("the file is empty")
    QImageReader.setAllocationLimit(MAX_PIXELS * 16 // 2**20 + 1)
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    if not reader.canRead():
        raise ValueError("it is not an image in a known format, such as PNG, JPEG or TIFF")
    check_size(reader.size().height(), reader.size().width())
    return reader


def image_shape(path: Path) -> tuple[int, int]:
    """The upright (H, W), from the file's header."""
    with _naming(path), _complaints():
        reader = _reader(path)
        size, turned = (
            reader.size(),
            reader.transformation() & QImageIOHandler.Transformation.TransformationRotate90,
        )
        if size.isEmpty():
            raise ValueError("the image is truncated or damaged")
    return (size.width(), size.height()) if turned else (size.height(), size.width())


def _decode(path: Path) -> QImage:
    with _complaints() as heard:
        reader = _reader(path)
        if (kind := bytes(reader.format().data()).decode()) in _STRICT_READERS:
            _check_whole(path, kind)
        image = reader.read()
    damage = [text for text in heard if any(sign in text.lower() for sign in _DAMAGE)]
    if image.isNull() or damage:
        detail = (damage or heard or [reader.errorString()])[0]
        raise ValueError(f"the image is truncated, damaged or of an unsupported kind ({detail})")
    return image


def pixels_of(image: QImage, background: float = 0.5) -> np.ndarray:
    """A QImage's RGB values at their own depth, with transparency laid over a grey."""
    check_size(image.height(), image.width())
    dtype: type[np.generic]
    if image.pixelFormat().typeInterpretation() == QPixelFormat.TypeInterpretation.FloatingPoint:
        layout, dtype = QImage.Format.Format_RGBA32FPx4, np.float32
    elif image.depth() > 32 or image.format() == QImage.Format.Format_Grayscale16:
        layout, dtype = QImage.Format.Format_RGBA64, np.uint16
    elif image.hasAlphaChannel():
        layout, dtype = QImage.Format.Format_RGBA8888, np.uint8
    else:
        layout, dtype = QImage.Format.Format_RGB888, np.uint8
    height, width = image.height(), image.width()
    depth = 3 if layout == QImage.Format.Format_RGB888 else 4
    stored, parts = np.empty((height, width, depth), dtype), strips(height, max(width, 1), 2**20)
    for rows in parts:  # because Qt holds the GIL while it converts
        part = image.copy(0, rows.start, width, rows.stop - rows.start).convertToFormat(layout)
        lines = np.frombuffer(part.constBits(), dtype).reshape(part.height(), -1)
        stored[rows] = lines[:, : width * depth].reshape(-1, width, depth)
    if depth == 3 or as_float(stored[..., 3].min()) >= 1:
        return as_rgb(stored[..., :3])
    blended = np.empty((height, width, 3), np.float32)
    for rows in parts:
        colour, alpha = as_float(stored[rows, :, :3]), as_float(stored[rows, :, 3:])
        blended[rows] = (colour - background) * alpha + background
    return as_rgb(blended)


def read_pixels(path: str | os.PathLike[str], background: float = 0.5) -> np.ndarray:
    with _naming(path):
        return pixels_of(_decode(Path(path)), background)


def read_picture(path: Path) -> Picture:
    return Picture(path.name, read_pixels(path), path)


def read_image(path: str | os.PathLike[str], *, background: float = 0.5) -> np.ndarray:
    """Read an image, upright and at its full depth, as float32 (H, W, 3) in [0, 1].

    Parameters
    ----------
    path : str or Path
        A PNG, JPEG, TIFF, BMP, WebP, GIF or PNM file. The content decides, not the name.
    background : float
        The grey that shows through transparent pixels, from 0 to 1.

    Raises
    ------
    OSError
        If the file cannot be opened.
    ValueError
        If it is no image, is damaged, or has more than 200 megapixels.
    """
    if not 0 <= background <= 1:
        raise ValueError(f"background must be from 0 to 1, not {background!r}")
    return as_float(read_pixels(path, background))
