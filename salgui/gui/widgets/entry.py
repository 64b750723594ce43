"""Exact entry of a number, and the values that its slider stops at."""

import html
import math

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QToolTip

from salgui.gui.widgets.basics import number
from salgui.models.fields import Number, Spec


def slider_stops(spec: Number) -> list[float]:
    low, high = spec.span
    if spec.log:
        spread = np.geomspace(low, high, round(40 * math.log10(high / low)) + 1)
        stops = {float(f"{round(value) if spec.integer else value:.2g}") for value in spread}
        stops |= {0.0} if spec.low == 0 else set()
        stops |= {math.inf} if spec.infinite else set()
        return sorted(stops)
    steps = round(high - low) if spec.integer else 200
    return np.linspace(low, high, steps + 1).round(9).tolist()


class Entry(QAbstractSpinBox):
    """A box for a number or a colour, which shows significant digits and knows ∞.

    It says why it refuses a value.
    """

    entered = Signal(object)
    stepped = Signal(int)

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self._spec, self._text = spec, ""
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setAccessibleName(spec.label)
        self.editingFinished.connect(self._commit)
        self.restyle()

    def restyle(self) -> None:
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("#dddddd") + 12)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 6)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def show_value(self, value: float | str) -> None:
        if (
            text := value
            if isinstance(value, str)
            else number(value, 12 if isinstance(value, int) else 5)
        ) != self._text:
            self._text = text
            self.lineEdit().setText(text)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self._belongs_to_window(event):
            event.ignore()
            return False
        return super().event(event)

    def _belongs_to_window(self, event: QKeyEvent) -> bool:
        """Pasting an image, undo and redo work even while the cursor is in here."""
        key = QKeySequence.StandardKey
        if event.matches(key.Paste):
            data = QApplication.clipboard().mimeData()
            return bool(data and (data.hasImage() or data.hasUrls()))
        return self.text() == self._text and (event.matches(key.Undo) or event.matches(key.Redo))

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
