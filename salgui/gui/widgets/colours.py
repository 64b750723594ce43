"""Colour scales, and the bar that shows and locks one."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QFormLayout, QFrame, QSizePolicy, QWidget

from salgui.gui import theme
from salgui.gui.widgets.basics import button, column, number, smaller
from salgui.gui.widgets.entry import Entry
from salgui.gui.widgets.sheet import Sheet
from salgui.models.fields import Number
from salgui.models.ticks import round_ticks

MAGNITUDE, SIGNED, GREY = "inferno", "CET-D2", "CET-L1"


@cache
def _table(name: str) -> list[int]:
    colours = pg.colormap.get(name).getLookupTable(nPts=256, mode="qcolor")
    return [colour.rgba() for colour in colours]


def indexed_image(indices: np.ndarray, table: list[int]) -> QImage:
    """Colour uint8 (H, W) indices, in a format that is quick to draw."""
    data, (height, width) = np.ascontiguousarray(indices), indices.shape
    image = QImage(data.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(table)
    if table[0] >> 24 == 255:  # opaque, so drawing it needs no blending
        return image.convertToFormat(QImage.Format.Format_RGB32)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _steps(low: float, high: float, values: np.ndarray) -> np.ndarray:
    steps = np.subtract(values, low, dtype=np.float32)
    steps *= 256 / (high - low)
    return steps.clip(0, 255, out=steps).astype(np.uint8)


def _coloured(table: list[int], low: float, high: float, values: np.ndarray) -> QImage:
    return indexed_image(_steps(low, high, values), table)


def _labelled(colours: np.ndarray, labels: np.ndarray) -> QImage:
    image = QImage(labels.shape[1], len(labels), QImage.Format.Format_RGB32)
    colours.take(
        labels, out=np.frombuffer(image.bits(), np.uint32).reshape(labels.shape), mode="wrap"
    )
    return image


class ColourScale(QObject):
    """A colour map with its limits, which follow the data unless they are locked."""

    changed = Signal()

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self.table = _table(name)
        self.limits = self._suggested = (0.0, 1.0)
        self.locked = False

    def suggest(self, low: float, high: float) -> None:
        self._suggested = (low, high if high - low > 1e-9 else low + 1)
        if not self.locked and self.limits != self._suggested:
            self.lock(False)

    def lock(self, locked: bool, limits: tuple[float, float] | None = None) -> None:
        self.locked = locked
        self.limits = (limits or self.limits) if locked else self._suggested
        self.changed.emit()

    def colouring(self) -> Callable[[np.ndarray], QImage]:
        """`image` with the limits as they are now, which any thread may call."""
        return partial(_coloured, self.table, *self.limits)

    def labelling(self, values: np.ndarray) -> Callable[[np.ndarray], QImage]:
        """The same for an image of indices into `values`, each of which is coloured only once."""
        return partial(_labelled, np.array(self.table, np.uint32)[_steps(*self.limits, values)])

    def colour(self, value: float) -> QColor:
        low, high = self.limits
        return QColor(self.table[int(min(max((value - low) * 256 / (high - low), 0), 255))])

    def image(self, values: np.ndarray) -> QImage:
        return self.colouring()(values)


class Ramp(Sheet):
    """The colours of a scale, with their numbers."""

    clicked = Signal()

    def __init__(self, scale: ColourScale, title: str) -> None:
        super().__init__()
        self.scale, self._title = scale, title
        self._ramp = indexed_image(np.arange(256, dtype=np.uint8)[::-1, None], scale.table)
        self.setAccessibleName(title)
        self.setToolTip(f"The colour scale of {title}. Click to set its limits.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setFont(smaller(self.font()))
        scale.changed.connect(self.update)

    def sizeHint(self) -> QSize:
        wide = self.fontMetrics().horizontalAdvance
        return QSize(max(wide("−0.000") + self.line + 7, wide(self._title) + 4), 60)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def figure_width(self) -> float:
        return self.sizeHint().width()

    def figure_height(self, width: float) -> float:
        return 6 * self.line

    def paint(self, painter: QPainter) -> None:
        line, (low, high) = self.line, self.scale.limits
        bar = QRectF(3, 1.8 * line, round(0.75 * line), self.height() - 2.3 * line)
        painter.drawImage(bar, self._ramp)
        painter.setPen(
            theme.colour("text" if self.hasFocus() and not theme.in_figure() else "border")
        )
        painter.drawRect(bar)
        painter.setPen(theme.colour("muted"))
        painter.drawText(QPointF(2, line), self._title)
        room = bar.height() / line
        for tick in round_ticks(low, high, int(min(max(room / 2, min(room, 5), 3), 8))):
            y = bar.bottom() - (tick - low) / (high - low) * bar.height()
            painter.drawLine(QPointF(bar.right(), y), QPointF(bar.right() + 2, y))
            painter.drawText(QPointF(bar.right() + 5, y + line / 3), number(tick, 5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.clicked.emit()
        else:
            event.ignore()


class ColourBar(QWidget):
    def __init__(self, scale: ColourScale, title: str) -> None:
        super().__init__()
        self._scale = scale
        self.ramp = Ramp(scale, title)
        self.lock = button("Lock the colour limits", "link", icon="unlocked")
        self.lock.setCheckable(True)
        self.lock.setProperty("screen_only", True)
        self.setLayout(column(self.ramp, self.lock, spacing=0))
        self.setContentsMargins(2, 0, 0, 3)
        self.popup = QFrame(self, Qt.WindowType.Popup, frameShape=QFrame.Shape.StyledPanel)
        form = QFormLayout(self.popup)
        self.high, self.low = (Entry(Number(name, "", -1e6, 1e6)) for name in ("Top", "Bottom"))
        for entry in (self.high, self.low):
            form.addRow(entry.accessibleName(), entry)
        self.high.entered.connect(lambda value: self._set_limits(scale.limits[0], value))
        self.low.entered.connect(lambda value: self._set_limits(value, scale.limits[1]))
        self.ramp.clicked.connect(self._open)
        self.lock.clicked.connect(scale.lock)
        scale.changed.connect(self._refresh)
        self._refresh()

    def _open(self) -> None:
        self.popup.move(self.mapToGlobal(QPoint(-self.popup.sizeHint().width(), 0)))
        self.popup.show()
        self.high.setFocus()
        self.high.selectAll()

    def _set_limits(self, low: float, high: float) -> None:
        if high - low > 1e-9:
            self._scale.lock(True, (low, high))

    def _refresh(self) -> None:
        self.low.show_value(self._scale.limits[0])
        self.high.show_value(self._scale.limits[1])
        name = "locked" if self._scale.locked else "unlocked"
        if self.lock.property("icon_name") != name:
            self.lock.setChecked(self._scale.locked)
            theme.set_icon(self.lock, name)
