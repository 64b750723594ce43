"""Exact entry of a number, and the values that its slider stops at."""

import html
import math

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QToolTip

from salgui.gui.widgets.basics import number
from salgui.models.fields import Number


def slider_stops(spec: Number) -> list[float]:
    low, high = spec.slider or (spec.low, spec.high)
    if spec.log:
        spread = np.geomspace(low, high, round(40 * math.log10(high / low)) + 1)
        stops = {float(f"{value:.2g}") for value in spread}
        stops |= {0.0} if spec.low == 0 else set()
        stops |= {math.inf} if spec.infinite else set()
        return sorted(stops)
    steps = round(high - low) if spec.integer else 200
    return np.linspace(low, high, steps + 1).round(9).tolist()


class NumberEntry(QAbstractSpinBox):
    """A spin box that shows significant digits and knows ∞. It says why it refuses a value."""

    entered = Signal(float)
    stepped = Signal(int)

    def __init__(self, spec: Number) -> None:
        super().__init__()
        self._spec, self._text = spec, ""
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setAccessibleName(spec.label)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0.00000") + 12)
        self.editingFinished.connect(self._commit)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 6)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def show_value(self, value: float) -> None:
        if (text := number(value, 5)) != self._text:
            self._text = text
            self.lineEdit().setText(text)

    def event(self, event: QEvent) -> bool:
        # Paste opens an image, even while the cursor is in here.
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste):
            data = QApplication.clipboard().mimeData()
            if data and (data.hasImage() or data.hasUrls()):
                event.ignore()
                return False
        return super().event(event)

    def stepBy(self, steps: int) -> None:
        self.stepped.emit(steps)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flag = QAbstractSpinBox.StepEnabledFlag
        return flag.StepUpEnabled | flag.StepDownEnabled

    def _commit(self) -> None:
        typed = self.text()
        if typed == self._text:
            return
        self.lineEdit().setText(self._text)
        try:
            self.entered.emit(self._spec.parse(typed))
        except ValueError as error:
            below = self.mapToGlobal(QPoint(0, self.height() // 2))
            QToolTip.showText(below, f"<p>{self._spec.label} {html.escape(str(error))}.</p>", self)
