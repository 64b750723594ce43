"""Where an asymmetry value comes from: its parts, and the place of the grid."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter

import salgui.scene as stages
from salgui.gui import theme
from salgui.gui.state import State
from salgui.gui.widgets.basics import number, row, smaller
from salgui.gui.widgets.colours import MAGNITUDE, ColourBar, ColourScale
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.sheet import Sheet, write
from salgui.gui.workspaces.asymmetry import MapView
from salgui.models.parameters import CHANNELS, SCALES

if TYPE_CHECKING:
    from salgui.scene.breakdown import Breakdown, GridShift


class Shares(Sheet):
    """Three rows of bars: the value's share from each channel, each scale and each element."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[dict] = []
        self.setFont(smaller(self.font()))

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 8 * self.line)

    def figure_width(self) -> float:
        return 18 * self.line

    def figure_height(self, width: float) -> float:
        return 12 * self.line

    def paint(self, painter: QPainter) -> None:
        line = self.fontMetrics().height()
        step = min(self.height() / 3, 6 * line)
        for index, shares in enumerate(self.rows):
            width, tall = (self.width() - 12) / len(shares), step - line - 8
            for place, (name, share) in enumerate(shares.items()):
                cell = QRectF(6 + place * width + 1, index * step + 3, width - 2, tall)
                painter.fillRect(cell, QColor(theme.current().window))
                filled = cell.adjusted(0, tall * (1 - share / (max(shares.values()) or 1)), 0, 0)
                painter.fillRect(filled, QColor(theme.current().tint))
                write(painter, cell, f"{share:.0%}")
                below = QRectF(cell.left(), cell.bottom() + 1, cell.width(), line + 3)
                if title := CHANNELS.get(name) or SCALES.get(name):
                    write(
                        painter, below, title if name in CHANNELS else f"scale {title}", muted=True
                    )
                else:
                    spot = QRectF(0, 0, line + 3, line + 3)
                    spot.moveCenter(below.center())
                    theme.paint_icon(painter, name, spot)


class BreakdownPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.sheet = Shares()
        self.arrange(self.sheet, caption_lines=1)
        self.setToolTip(
            "The share of each channel, scale and element, before blur, fade and prior."
        )
        self.need(lambda scene: stages.breakdown.breakdown(scene), self._draw, follows=True)

    def _draw(self, result: Breakdown) -> None:
        chosen, total = result.parameters, result.parts.sum()
        groups = {(1, 2): chosen.channels, (0, 2): chosen.scales, (0, 1): chosen.elements}
        self.sheet.rows = [
            dict(zip(names, result.parts.sum(axes) / (total or 1), strict=True))
            for axes, names in groups.items()
        ]
        self.sheet.update()
        self.caption.setText(f"Shares of {number(total)} at ({result.x}, {result.y}).")


class GridShiftPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        scales = ColourScale(MAGNITUDE, self), ColourScale(MAGNITUDE, self)
        self.mean, self.spread = (MapView(state, scale) for scale in scales)
        bars = ColourBar(scales[0], "mean"), ColourBar(scales[1], "SD")
        self.arrange(row(self.mean, bars[0], self.spread, bars[1]), caption_lines=2)
        self.need(lambda scene: stages.breakdown.grid_shift(scene), self._draw, follows=True)

    def _draw(self, result: GridShift) -> None:
        self.mean.draw_map(result.mean)
        self.spread.draw_map(result.spread)
        self.caption.setText(
            f"The map's mean and standard deviation over {result.count} offsets of the grid. "
            "A peak that the mean lacks, or that is no larger than the SD, comes from the grid."
        )

    def read_out(self, x: int, y: int) -> dict[str, str]:
        mean, spread = self.mean.map.at(x, y), self.spread.map.at(x, y)
        if mean is None or spread is None:
            return {}
        return {"over offsets": f"{number(float(mean))} ± {number(float(spread), 2)}"}
