"""A panel of controls."""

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
        rows: list[QWidget | QBoxLayout] = []
        for part in parts:
            if not isinstance(part, str):
                rows.append(part)
                continue
            group, _, only = part.partition(".")
            for name in [only] if only else state.scene.group(group).specs():
                self.controls[name] = control(state, group, name)
                rows.append(self.controls[name])
        layout = column(*rows, spacing=4)
        layout.setContentsMargins(10, 4, 8, 4)
        layout.addStretch()
        content = holding(layout)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidget(content)
        area.setBackgroundRole(QPalette.ColorRole.Base)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        width = max(content.minimumSizeHint().width() + 16, 20 * self.fontMetrics().height())
        self._width = width / theme.magnification()
        self.restyle()
        self.arrange(area, top)

    def restyle(self) -> None:
        self.setMinimumWidth(width := round(self._width * theme.magnification()))
        self.setMaximumWidth(width * 5 // 4)

    def _cover(self, badge: str, message: str) -> None:
        """Never cover the controls, which are the way out of a problem."""
