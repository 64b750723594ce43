"""Labels and buttons in the application's style."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QKeySequence
from PySide6.QtWidgets import QBoxLayout, QLabel, QPushButton, QSizePolicy, QToolButton, QWidget

from salgui.gui import theme


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label whose text is never read as markup. Its role selects a rule of the style sheet."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


def button(text: str, role: str, tip: str = "", icon: str = "", side: int = 14) -> QToolButton:
    result = QToolButton()
    result.setText(text)
    result.setProperty("role", role)
    result.setToolTip(tip or text)
    result.setAccessibleName(text)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        theme.set_icon(result, icon)
        result.setIconSize(QSize(side, side))
    if role == "toggle":
        result.setCheckable(True)
        result.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return result


def push(text: str, tip: str, key: Qt.Key | None = None) -> QPushButton:
    result = QPushButton(text)
    result.setToolTip(tip)
    if key:
        result.setShortcut(QKeySequence(key))
    return result


def _box(direction: QBoxLayout.Direction, parts: tuple, spacing: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def row(*parts: QWidget | QBoxLayout | None, spacing: int = 4) -> QBoxLayout:
    """Parts side by side. None is stretching space."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing)


def column(*parts: QWidget | QBoxLayout | None, spacing: int = 2) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing)


def holding(layout: QBoxLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def smaller(font: QFont) -> QFont:
    result = QFont(font)
    result.setPointSizeF(0.9 * font.pointSizeF())
    return result


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def number(value: float, digits: int = 3) -> str:
    """A number as people write it, with ∞ and a true minus sign."""
    text = f"{float(f'{value:.{digits}g}') + 0.0:.12g}"
    return text.replace("inf", "∞").replace("-", "−")
