"""A panel of controls."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QScrollArea

from salgui.gui.state import State
from salgui.gui.widgets.basics import column, holding, label
from salgui.gui.widgets.controls import Control, control
from salgui.gui.widgets.panel import Panel


class Form(Panel):
    """A control for every field of some parameter groups, each group under its heading."""

    def __init__(self, state: State, headings: dict[str, str]) -> None:
        super().__init__(state)
        self.controls: dict[str, Control] = {}
        layout = column(spacing=5)
        layout.setContentsMargins(10, 4, 8, 6)
        for group, heading in headings.items():
            if heading:
                layout.addWidget(label(heading, "heading"))
            for name in state.scene.group(group).specs():
                self.controls[name] = control(state, group, name)
                layout.addWidget(self.controls[name])
        layout.addStretch()
        content = holding(layout)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidget(content)
        area.setBackgroundRole(QPalette.ColorRole.Base)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        width = max(content.minimumSizeHint().width() + 16, 20 * self.fontMetrics().height())
        self.setMinimumWidth(width)
        self.setMaximumWidth(width * 5 // 4)
        self.arrange(area)

    def _say(self, text: str | None) -> None:
        """Never cover the controls, which are the way out of a problem."""
