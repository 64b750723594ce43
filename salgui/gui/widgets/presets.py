"""The choice among the asymmetry model's presets."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QWidget

from salgui.gui.state import State
from salgui.gui.widgets.basics import label, row
from salgui.scene.presets import presets


class PresetChooser(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._groups = [
            {key: each[key] for key in ("asymmetry", "finish")} for each in presets().values()
        ]
        self.list = QComboBox(placeholderText="Custom")
        self.list.addItems([each["title"] for each in presets().values()])
        self.list.setAccessibleName("Preset")
        self.setToolTip("Sets every parameter of the asymmetry model, and what is done afterwards.")
        self.setLayout(row(label("Preset"), None, self.list))
        self.list.activated.connect(
            lambda index: state.set(replace(state.scene, **self._groups[index]))
        )
        state.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        now = {"asymmetry": self._state.scene.asymmetry, "finish": self._state.scene.finish}
        self.list.setCurrentIndex(self._groups.index(now) if now in self._groups else -1)
