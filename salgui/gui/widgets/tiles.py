"""Small titled pictures, packed as large as they fit."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from salgui.gui.widgets.basics import number, smaller
from salgui.gui.widgets.colours import MAGNITUDE, ColourScale
from salgui.gui.widgets.sheet import Sheet, write


def fit(image: QImage, box: QRectF) -> QRectF:
    """The largest rectangle of the image's shape at the top centre of a box."""
    size = QSizeF(image.size()).scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
    return QRectF(box.center().x() - size.width() / 2, box.top(), size.width(), size.height())


class Tiles(Sheet):
    """Maps, each coloured as a share of its own peak."""

    def __init__(self) -> None:
        super().__init__()
        self.scale = ColourScale(MAGNITUDE, self)
        self.maps: dict[str, np.ndarray] = {}
        self.setFont(smaller(self.font()))
        self.scale.changed.connect(self.update)

    def show_maps(self, maps: dict[str, np.ndarray]) -> None:
        self.maps = maps
        self.update()

    def figure_width(self) -> float:
        return 15 * self.line

    def figure_height(self, width: float) -> float:
        if not self.maps:
            return 0
        rows, columns = next(iter(self.maps.values())).shape
        across = min(len(self.maps), max(2, int(width / self.line / 10)))
        return math.ceil(len(self.maps) / across) * (
            width / across * min(rows / columns, 1.6) + self.line + 4
        )

    def paint(self, painter: QPainter) -> None:
        if not self.maps:
            return
        line, count = self.fontMetrics().height() + 2, len(self.maps)
        height, width = next(iter(self.maps.values())).shape

        def zoom(columns: int) -> float:
            rows = math.ceil(count / columns)
            return min(
                (self.width() / columns - 4) / width, (self.height() / rows - line - 2) / height
            )

        columns = max(range(1, count + 1), key=zoom)
        across, down = self.width() / columns, max(zoom(columns), 0) * height + line + 2
        top = (self.height() - down * math.ceil(count / columns)) / 2
        metrics = self.fontMetrics()
        peaks = [f"{title}, peak {number(values.max(), 2)}" for title, values in self.maps.items()]
        roomy = max(map(metrics.horizontalAdvance, peaks)) < across - 6
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for index, (title, values) in enumerate(self.maps.items()):
            cell = QRectF(
                index % columns * across + 2, top + index // columns * down, across - 4, line
            )
            low, high = min(values.min(), 0), values.max()
            text = peaks[index] if roomy else title
            write(painter, cell, metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(across)))
            image = self.scale.image((values - low) / ((high - low) or 1))
            painter.drawImage(fit(image, cell.adjusted(0, line, 0, down - line - 2)), image)
