"""The block inspector: one block under each element of D4."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

import salgui.scene as stages
from salgui.gui import theme
from salgui.gui.state import State
from salgui.gui.widgets.basics import column, row, smaller
from salgui.gui.widgets.colours import GREY, MAGNITUDE, ColourBar, ColourScale
from salgui.gui.widgets.controls import control
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.sheet import LEFT, RIGHT, Sheet, write
from salgui.models.parameters import ELEMENTS

NAMES = ("identity", *ELEMENTS)
_GAP = 8


class Transforms(Sheet):
    """Eight pairs of σM and |M − σM|, and the average of the differences."""

    def __init__(self, values: ColourScale, differences: ColourScale) -> None:
        super().__init__()
        self._values, self._differences = values, differences
        self.block: stages.asymmetry.Inspection | None = None
        self.setFont(smaller(self.font()))
        values.changed.connect(self.update)
        differences.changed.connect(self.update)

    def show_block(self, block: stages.asymmetry.Inspection) -> None:
        self.block = block
        low, high = float(block.transformed.min()), float(block.transformed.max())
        self._values.suggest(*((low, high) if high - low > 1e-6 else (min(low, 0), 1)))
        self._differences.suggest(0, float(block.differences.max()))
        self.update()

    def figure_width(self) -> float:
        return 3 * (self.fontMetrics().horizontalAdvance("antitranspose 0.000") + _GAP) + _GAP

    def figure_height(self, width: float) -> float:
        return 3 * (((width - _GAP) / 3 - _GAP) / 2 + self.line + 3)

    def paint(self, painter: QPainter) -> None:
        if (block := self.block) is None:
            return
        metrics = self.fontMetrics()
        line = metrics.height()

        def side_with(columns: int) -> float:
            width = (self.width() - _GAP) / columns - _GAP - 2
            return min(width / 2, self.height() / math.ceil(9 / columns) - line - 3)

        columns = max((2, 3, 5), key=side_with)
        side = max(int(side_with(columns)), 4)
        needed = metrics.horizontalAdvance("antitranspose 0.000")
        cell = min(max(2 * side + 2, needed), (self.width() - _GAP) // columns - _GAP)
        left = (self.width() - columns * (cell + _GAP) + _GAP) // 2
        top = (self.height() - math.ceil(9 / columns) * (side + line + 3)) // 2

        size, boxes = block.transformed.shape[1], []
        before = self._values.image(block.transformed.reshape(-1, size))
        after = self._differences.image(np.vstack([*block.differences, block.average]))

        def tile(x: float, y: float, strip: QImage, index: int) -> None:
            boxes.append(QRectF(x, y + line, side, side))
            painter.drawImage(boxes[-1], strip, QRectF(0, index * size, size, size))

        values = [*(each := block.values), each.mean()]
        for index, name in enumerate((*NAMES, "average")):
            x = left + index % columns * (cell + _GAP)
            y = top + index // columns * (side + line + 3)
            heading, value = QRectF(x, y, cell, line), f"{values[index]:.3f}"
            room = cell - metrics.horizontalAdvance(f" {value}")
            fits = metrics.horizontalAdvance(name) <= room
            write(painter, heading, name if fits else f"{name[:5]}.", LEFT, muted=True)
            write(painter, heading, value, RIGHT)
            x += (cell - 2 * side - 2) // 2
            if name in NAMES:
                tile(x, y, before, index)
            else:
                write(painter, QRectF(x, y + line, side, side), "⅛ Σ", muted=True)
            tile(x + side + 2, y, after, index)
        painter.setPen(theme.colour("border"))
        painter.drawRects(boxes)


class InspectorPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        values, differences = ColourScale(GREY, self), ColourScale(MAGNITUDE, self)
        self.sheet = Transforms(values, differences)
        tools = [control(state, "view", f"inspect_{n}", compact=True) for n in ("channel", "scale")]
        bars = column(ColourBar(values, "σM"), ColourBar(differences, "|M−σM|"))
        self.arrange(row(self.sheet, bars), row(*tools, None, spacing=12), caption_lines=1)
        self.setToolTip("Click the stimulus or a map to inspect the block there.")
        self.need(lambda scene: stages.asymmetry.inspection(scene), self._draw, follows=True)

    def _draw(self, block: stages.asymmetry.Inspection) -> None:
        self.sheet.show_block(block)
        self.caption.setText(
            f"Block row {block.row}, column {block.column}: σM, |M − σM| and its mean."
        )
