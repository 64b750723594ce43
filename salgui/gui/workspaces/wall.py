"""The wall of feature maps."""

from __future__ import annotations

import math
from itertools import product

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QStackedWidget

import salgui.scene as stages
from salgui.gui import theme
from salgui.gui.state import State
from salgui.gui.widgets.basics import button, column, holding, label, number, row, smaller
from salgui.gui.widgets.canvas import ARROWS
from salgui.gui.widgets.colours import MAGNITUDE, ColourBar, ColourScale
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.sheet import RIGHT, Sheet, write
from salgui.gui.workspaces.asymmetry import MapView
from salgui.models.parameters import CHANNELS, ELEMENTS, SCALES

Key = tuple[str, int, str]
_GAP, _GROUP_GAP = 2, 6


def describe(channel: str, scale: int, element: str) -> str:
    return f"{CHANNELS[channel]}, scale {SCALES[scale]}, {element}"


class Mosaic(Sheet):
    """A row for each element, and a column for each channel and scale."""

    chosen = Signal(object)
    hovered = Signal(str)

    def __init__(self, scale: ColourScale) -> None:
        super().__init__()
        self._scale = scale
        self._wall: stages.asymmetry.Wall | None = None
        self._strip: QImage | None = None
        self._current = 0
        self.setFont(smaller(self.font()))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip("Click a map to enlarge it.")
        scale.changed.connect(self._recolour)

    def show_wall(self, wall: stages.asymmetry.Wall) -> None:
        self._wall = wall
        self._scale.suggest(0, wall.peak)
        self._recolour()

    def _recolour(self) -> None:
        self._strip = None
        self.update()

    @property
    def _icon(self) -> int:
        return self.line + 4

    def _margins(self) -> tuple[int, int]:
        names = max(map(self.fontMetrics().horizontalAdvance, ELEMENTS))
        return names + self._icon + 12, 2 * self.line + 4

    def figure_width(self) -> float:
        return self._margins()[0] + 18 * self.line

    def figure_height(self, width: float) -> float:
        if self._wall is None:
            return 0
        (left, top), (groups, columns, rows, tall, wide) = self._margins(), self._wall.tiles.shape
        across = (width - left - (groups - 1) * _GROUP_GAP) / (groups * columns) - _GAP
        down = min(across * tall / wide + _GAP, width / rows)
        return top + 2 + rows * max(math.ceil(down), self._icon)

    def tiles(self) -> dict[Key, QRectF]:
        """Where each map is, in the order of the wall's array."""
        if self._wall is None:
            return {}
        chosen, metrics = self._wall.parameters, self.fontMetrics()
        groups, columns, rows, height, width = self._wall.tiles.shape
        left, top = self._margins()
        across = (self.width() - left - (groups - 1) * _GROUP_GAP) / (groups * columns)
        down = (self.height() - top - 2) / rows
        size = QSizeF(width, height).scaled(
            across - _GAP, down - _GAP, Qt.AspectRatioMode.KeepAspectRatio
        )
        # Close the tiles up, as far as their labels allow.
        widest = max(map(metrics.horizontalAdvance, CHANNELS.values()))
        across = int(min(across, max(size.width() + _GAP, widest / columns)))
        down = int(min(down, max(size.height() + _GAP, self._icon)))
        size = QSizeF(max(int(size.width()), 1), max(int(size.height()), 1))
        left += (self.width() - left - groups * (columns * across + _GROUP_GAP) + _GROUP_GAP) // 2
        top += (self.height() - top - rows * down) // 2
        places = product(range(groups), range(columns), range(rows))
        keys = product(chosen.channels, chosen.scales, chosen.elements)
        return {
            key: QRectF(
                (g * columns + c) * across + g * _GROUP_GAP + left, r * down + top, *size.toTuple()
            )
            for key, (g, c, r) in zip(keys, places, strict=True)
        }

    def paint(self, painter: QPainter) -> None:
        if self._wall is None:
            return
        height, width = self._wall.tiles.shape[-2:]
        if self._strip is None:
            self._strip = self._scale.image(self._wall.tiles.reshape(-1, width))
        tiles, chosen, line = self.tiles(), self._wall.parameters, self.fontMetrics().height()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for index, ((channel, scale, element), box) in enumerate(tiles.items()):
            painter.drawImage(box, self._strip, QRectF(0, index * height, width, height))
            above = QRectF(box.left(), box.top() - line - 1, box.width(), line)
            if element == chosen.elements[0]:
                tight = box.width() < self.fontMetrics().horizontalAdvance("1/16") + 2
                write(painter, above, f"/{scale}" if tight else SCALES[scale], muted=True)
                if scale == chosen.scales[0]:
                    above.setRight(tiles[channel, chosen.scales[-1], element].right())
                    write(painter, above.translated(0, -line), CHANNELS[channel])
            if (channel, scale) == (chosen.channels[0], chosen.scales[0]):
                spot = QRectF(0, 0, self._icon, self._icon)
                spot.moveCenter(QPointF(box.left() - 3 - self._icon / 2, box.center().y()))
                theme.paint_icon(painter, element, spot)
                write(painter, QRectF(0, box.top(), spot.left() - 3, box.height()), element, RIGHT)
        if (self.hasFocus() or self.underMouse()) and not theme.in_figure():
            painter.setPen(theme.pen("accent", 2))
            painter.drawRect(list(tiles.values())[self._current % len(tiles)])

    def _move_to(self, index: int) -> Key:
        keys = list(self.tiles())
        if index % len(keys) != self._current:
            self._current = index % len(keys)
            self.update()
        self.hovered.emit(describe(*keys[self._current]))
        return keys[self._current]

    def _pick(self, event: QMouseEvent) -> Key | None:
        hits = (i for i, box in enumerate(self.tiles().values()) if box.contains(event.position()))
        return next(map(self._move_to, hits), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pick(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (key := self._pick(event)):
            self.chosen.emit(key)

    def leaveEvent(self, event: object) -> None:
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self._wall and key in ARROWS:
            right, down = ARROWS[key]
            self._move_to(self._current + right * self._wall.tiles.shape[2] + down)
        elif self._wall and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.chosen.emit(self._move_to(self._current))
        else:
            event.ignore()


class WallPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        thumbnails, single = ColourScale(MAGNITUDE, self), ColourScale(MAGNITUDE, self)
        self.mosaic = Mosaic(thumbnails)
        self.view = MapView(state, single)
        self.title = label()
        self.back = button("‹ All maps", "link", "Back to the wall (Backspace)")
        self.back.setShortcut(QKeySequence(Qt.Key.Key_Backspace))
        self.back.setProperty("screen_only", True)
        heading = row(self.back, None, self.title, None)
        heading.setContentsMargins(6, 3, 6, 0)
        self.pages = QStackedWidget()
        self.pages.addWidget(holding(row(self.mosaic, ColourBar(thumbnails, "value"))))
        self.pages.addWidget(holding(column(heading, row(self.view, ColourBar(single, "value")))))
        self.arrange(self.pages)
        self.mosaic.chosen.connect(self._enlarge)
        self.mosaic.hovered.connect(self.hinted)
        self.back.clicked.connect(lambda: state.edit("view", enlarge=None))
        self.need(lambda scene: stages.asymmetry.wall(scene), self.mosaic.show_wall, follows=True)
        self.need(lambda scene: stages.asymmetry.enlarged_map(scene), self._draw_enlarged)
        self.need(lambda scene: stages.asymmetry.inspected_box(scene), self.view.mark_block)

    def _enlarge(self, key: Key) -> None:
        channel, scale, element = key
        self.state.edit("view", inspect_channel=channel, inspect_scale=scale, enlarge=element)

    def _draw_enlarged(self, result: tuple[Key, stages.asymmetry.Map] | None) -> None:
        self.pages.setCurrentIndex(result is not None)
        if result:
            self.title.setText(describe(*result[0]))
            self.view.draw_map(result[1])

    def read_out(self, x: int, y: int) -> dict[str, str]:
        value = self.view.map.at(x, y) if self.view.isVisible() else None
        return {} if value is None else {"feature map": number(float(value), 4)}
