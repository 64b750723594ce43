"""A panel of controls."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QWidget

from salgui.gui import theme
from salgui.gui.state import State
from salgui.gui.widgets.basics import column, holding
from salgui.gui.widgets.controls import Control, control
from salgui.gui.widgets.panel import Panel


class Form(Panel):
    """A column of parts: "group" for all its controls, "group.name" for one, or any widget.

    `top` is a row that stays in place while the column scrolls.
    """

    def __init__(
        self, state: State, *parts: str | QWidget | QBoxLayout, top: QBoxLayout | None = None
    ) -> None:
        super().__init__(state)
        self.controls: dict[str, Control] = {}
        self._parts, self._width = parts, 0.0
        self._rows = column(spacing=4)
        self._rows.setContentsMargins(10, 4, 8, 4)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidget(holding(self._rows))
        area.setBackgroundRole(QPalette.ColorRole.Base)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.arrange(area, top)

    def build(self) -> Iterator[None]:
        for part in self._parts:
            if isinstance(part, QBoxLayout):
                self._rows.addLayout(part)
            elif isinstance(part, QWidget):
                self._rows.addWidget(part)
            else:
                group, _, only = part.partition(".")
                for name in [only] if only else self.state.scene.group(group).specs():
                    self.controls[name] = added = control(self.state, group, name)
                    self._rows.addWidget(added)
                    added.ensurePolished()
                    added.sizeHint()  # which it keeps, and which takes a while
                    yield
        self._rows.addStretch()
        width = max(self._rows.totalMinimumSize().width() + 16, 20 * self.fontMetrics().height())
        self._width = width / theme.magnification()
        self.restyle()

    def restyle(self) -> None:
        self.setMinimumWidth(width := round(self._width * theme.magnification()))
        self.setMaximumWidth(width * 5 // 4)

    def _cover(self, badge: str, message: str) -> None:
        """Never cover the controls, which are the way out of a problem."""
