"""Write a drawing as PNG, SVG or PDF, on any thread.

Qt holds the GIL while it compresses a picture, which would freeze the window for seconds. So it
writes a placeholder, whose width is the picture's number, and the pixels are put in afterwards.
"""

import base64
import io
import math
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QTransform
from PySide6.QtSvg import QSvgGenerator

from salgui.files.output import replacing
from salgui.gui.figures.page import Drawing
from salgui.gui.figures.recording import Picture, Shape, Words, apply, array_of
from salgui.models.compute import checkpoint, strips

MOST_PIXELS = 120_000_000
INCH = 25.4
# Viewers blur what they enlarge, so anything coarser is enlarged here, by repeating its pixels.
_COARSE_DPI, _FINE_DPI = 150, 600


def _extent(picture: Picture) -> np.ndarray:
    """Its height and width on the page."""
    to, target = picture.style.transform, picture.target
    down, across = math.hypot(to.m21(), to.m22()), math.hypot(to.m11(), to.m12())
    return np.abs([down * target.height(), across * target.width()])


def _pixels(picture: Picture, enough: np.ndarray) -> np.ndarray:
    """As RGB or RGBA. A map is thinned to `enough` rows and columns, but a photograph never is."""
    if (colouring := picture.colouring) is None:
        return picture.values
    down, across = np.maximum(picture.values.shape // np.maximum(enough, 1), 1).astype(int)
    values = picture.values[down // 2 :: down, across // 2 :: across]
    return np.concatenate([array_of(colouring(values[rows])) for rows in strips(*values.shape)])


def _for_print(picture: Picture, drawing: Drawing) -> np.ndarray:
    inches = _extent(picture) * drawing.millimetres / drawing.size.width() / INCH
    pixels = _pixels(picture, _FINE_DPI * inches)
    for axis in (1, 0):
        if pixels.shape[axis] < _COARSE_DPI * inches[axis]:
            times = math.ceil(min(_FINE_DPI * inches[axis], 4000) / pixels.shape[axis])
            pixels = pixels.repeat(times, axis)
    return pixels


def _as_pillow(pixels: np.ndarray) -> Image.Image:
    image = Image.new("RGBA"[: pixels.shape[2]], pixels.shape[1::-1], None)
    for rows in strips(*pixels.shape[:2]):  # each holds the GIL
        image.paste(Image.fromarray(pixels[rows]), (0, rows.start))
    return image


def _replay(
    drawing: Drawing, device: QPaintDevice, zoom: float, draw: Callable[[QPainter, Picture], None]
) -> None:
    page = QTransform.fromScale(zoom, zoom)
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        if not isinstance(device, QImage):
            painter.fillRect(QRectF(0, 0, device.width(), device.height()), drawing.background)
        for mark in drawing.marks:
            checkpoint()
            apply(painter, mark, page)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not isinstance(mark, Picture))
            if isinstance(mark, Shape):
                painter.drawPath(mark.path)
            elif isinstance(mark, Words):
                painter.setFont(mark.font)
                painter.drawText(mark.start, mark.text)
            else:
                draw(painter, mark)


def pixel_size(drawing: Drawing, dpi: float) -> QSize:
    return (drawing.size * (drawing.millimetres / INCH * dpi / drawing.size.width())).toSize()


def as_image(drawing: Drawing, dpi: float) -> QImage:
    size = pixel_size(drawing, dpi)
    if size.width() * size.height() > MOST_PIXELS or max(size.width(), size.height()) >= 2**15:
        raise ValueError(
            f"{size.width():,}×{size.height():,} pixels are too many: "
            "lower the width or the resolution, or choose PDF"
        )
    zoom, image = size.width() / drawing.size.width(), QImage(size, QImage.Format.Format_RGB32)
    if image.isNull():
        raise MemoryError
    np.frombuffer(image.bits(), np.uint32)[:] = QColor(drawing.background).rgb()

    def draw(painter: QPainter, picture: Picture) -> None:
        height, width = wanted = np.maximum(np.rint(zoom * _extent(picture)), 1).astype(int)
        source = _as_pillow(_pixels(picture, wanted))
        sharp = width >= 2.5 * source.width
        kind = Image.Resampling.NEAREST if sharp else Image.Resampling.HAMMING
        data = source.resize((width, height), kind).convert("RGBA")
        step, target = picture.target.height() / height, picture.target
        for rows in strips(height, width, 2**21):
            band = data.crop((0, rows.start, width, rows.stop)).toqimage()
            top = target.top() + rows.start * step
            painter.drawImage(
                QRectF(target.left(), top, target.width(), band.height() * step), band
            )

    _replay(drawing, image, zoom, draw)
    image.setDotsPerMeterX(round(1000 * dpi / INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def _with_placeholders(drawing: Drawing, device: QPaintDevice, zoom: float) -> list[Picture]:
    pictures = []

    def draw(painter: QPainter, picture: Picture) -> None:
        pictures.append(picture)
        placeholder = QImage(len(pictures), 1, QImage.Format.Format_RGB32)
        placeholder.fill(0xFF336699)
        painter.drawImage(picture.target, placeholder)

    _replay(drawing, device, zoom, draw)
    return pictures


def _write_png(file: BinaryIO, drawing: Drawing, dpi: float) -> None:
    encoded = QBuffer()
    as_image(drawing, dpi).save(encoded, "PNG")  # type: ignore[call-overload]
    file.write(encoded.data().data())


def _write_svg(file: BinaryIO, drawing: Drawing, dpi: float) -> None:
    encoded, svg, size = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), drawing.size
    svg.setOutputDevice(encoded)
    svg.setSize(QSize(math.ceil(size.width()), math.ceil(size.height())))
    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
    svg.setTitle("salgui figure")
    # Words get numbers for placeholders too, or Qt would break them up wherever the script changes.
    marks = [
        replace(m, text=str(n)) if isinstance(m, Words) else m for n, m in enumerate(drawing.marks)
    ]
    words = {str(n): m.text for n, m in enumerate(drawing.marks) if isinstance(m, Words)}
    pictures = _with_placeholders(replace(drawing, marks=marks), svg, 1)
    text, width = bytes(encoded.data().data()).decode(), drawing.millimetres
    paper = f'<svg width="{width:g}mm" height="{width * size.height() / size.width():.2f}mm"'
    text = re.sub(r'<svg width="[^"]*" height="[^"]*"', paper, text, count=1)
    text = re.sub(r"<g [^>]*>\s*</g>\s*", "", text)
    text = re.sub(r'font-family="([^"]*)"', r'''font-family="'\1', Verdana, sans-serif"''', text)
    text = re.sub(r"(?<=>)\d+(?=</text>)", lambda n: escape(words[n[0]]), text)
    first, *rest = re.split(r'(?<=xlink:href="data:image/png;base64,)([^"]*)', text)
    file.write(first.encode())
    for placeholder, after in zip(rest[::2], rest[1::2], strict=True):
        checkpoint()
        number = Image.open(io.BytesIO(base64.b64decode(placeholder))).width
        _as_pillow(_for_print(pictures[number - 1], drawing)).save(png := io.BytesIO(), "PNG")
        png.seek(0)
        while chunk := png.read(3 * 2**18):
            file.write(base64.b64encode(chunk))
        file.write(after.encode())


def _pdf_image(pixels: np.ndarray, more: str) -> Iterator[bytes]:
    height, width, depth = pixels.shape
    packer, packed = zlib.compressobj(4), []
    for rows in strips(height, width):
        checkpoint()
        packed.append(packer.compress(np.diff(pixels[rows], axis=1, prepend=np.uint8(0)).tobytes()))
    packed.append(packer.flush())
    yield (
        f"<< /Type /XObject /Subtype /Image /Width {width} /Height {height} /BitsPerComponent 8 "
        f"/ColorSpace /Device{'RGB' if depth == 3 else 'Gray'} {more}/Filter /FlateDecode "
        f"/DecodeParms << /Predictor 2 /Colors {depth} /Columns {width} >> "
        f"/Length {sum(map(len, packed))} >>\nstream\n"
    ).encode()
    yield from packed
    yield b"\nendstream"


def _write_pdf(file: BinaryIO, drawing: Drawing, dpi: float) -> None:
    encoded = QBuffer()
    encoded.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf, points = QPdfWriter(encoded), round(drawing.millimetres / INCH * 72)
    paper = QSizeF(points, math.ceil(points * drawing.size.height() / drawing.size.width()))
    pdf.setPageSize(
        QPageSize(paper, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    pdf.setResolution(72)
    pdf.setCreator("salgui")
    pictures = _with_placeholders(drawing, pdf, points / drawing.size.width())
    file.write(data := bytes(encoded.data().data()))
    if not pictures:
        return
    # An update at the end of a PDF file replaces the objects whose numbers it repeats.
    trailer, previous = re.findall(rb"trailer\s*<<(.*?)>>\s*startxref\s*(\d+)", data, re.DOTALL)[-1]
    count, places = int(re.findall(rb"/Size (\d+)", trailer)[0]), {}

    def add(number: int, pixels: np.ndarray, more: str = "") -> None:
        places[number] = file.tell()
        file.writelines([b"%d 0 obj\n" % number, *_pdf_image(pixels, more), b"\nendobj\n"])

    placeholder = rb"\n(\d+) 0 obj\s*<<\s*/Type /XObject\s*/Subtype /Image\s*/Width (\d+)"
    for number, width in re.findall(placeholder, data):
        pixels, mask = _for_print(pictures[int(width) - 1], drawing), ""
        if pixels.shape[2] == 4:
            add(count, pixels[..., 3:])
            mask, count = f"/SMask {count} 0 R ", count + 1
        add(int(number), pixels[..., :3], mask)
    start, trailer = file.tell(), re.sub(rb"/Size \d+", b"/Size %d" % count, trailer)
    file.write(b"xref\n0 1\n0000000000 65535 f \n")
    file.writelines(b"%d 1\n%010d 00000 n \n" % each for each in sorted(places.items()))
    file.write(b"trailer\n<<%b/Prev %b\n>>\nstartxref\n%d\n%%%%EOF\n" % (trailer, previous, start))


def write_figure(path: Path, drawing: Drawing, dpi: float) -> None:
    write = {".png": _write_png, ".svg": _write_svg, ".pdf": _write_pdf}[path.suffix.lower()]
    with replacing(path) as file:
        write(file, drawing, dpi)


def write_animation(path: Path, frames: list[Image.Image], fps: float) -> None:
    gif = path.suffix.lower() == ".gif"
    if gif:  # one palette for all, or the colours would flicker
        sample = np.concatenate([np.asarray(f)[::3, ::3] for f in frames[:: len(frames) // 6 + 1]])
        palette = Image.fromarray(sample).quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=200)
        frames = [each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames]
    with replacing(path) as file:
        kind, rest = "GIF" if gif else "PNG", frames[1:]
        frames[0].save(file, kind, save_all=True, append_images=rest, duration=1000 / fps, loop=0)
