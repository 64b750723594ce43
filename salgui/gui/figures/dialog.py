"""Ask what goes into a figure or an animation, and at what size."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from salgui.gui.figures.options import STEPS, USUAL_STEPS, FigureOptions
from salgui.gui.widgets.basics import label, row
from salgui.gui.widgets.entry import Entry
from salgui.models.fields import Choice, Number, Spec

Slider = tuple[str, str, Number]  # a group, a name and its declaration


class FigureDialog(QDialog):
    """With `sliders`, it asks for an animation. `panels` maps titles to the names of docks."""

    def __init__(
        self,
        window: QWidget,
        panels: Mapping[str, list[str]],
        options: FigureOptions,
        sliders: Mapping[str, Slider] | None = None,
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Export animation" if sliders else "Export figure")
        self._panels, self.options, self._sliders = panels, options, sliders or {}
        self._form = QFormLayout(self)
        self.what, self.slider = QComboBox(), QComboBox()
        self.what.addItems(list(panels))
        self._form.addRow("Show", self.what)
        self.entries: dict[str, Entry] = {}
        self.range: dict[str, float] = {"steps": USUAL_STEPS}
        if sliders:
            self.slider.addItems(list(sliders))
            self._form.addRow("Slider", self.slider)
            self._add_range("steps", STEPS)
            self._take_slider()
        for name, spec in FigureOptions.specs().items():
            if sliders or name != "fps":
                self._add_option(name, spec)
        self.pixels = label(role="muted")
        self._form.addRow(self.pixels)
        kind = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kind.Save | kind.Cancel)
        buttons.button(kind.Save).setText("Save…")
        self._form.addRow(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.what.currentIndexChanged.connect(self._refresh)
        self.slider.currentIndexChanged.connect(self._take_slider)
        self.finished.connect(self.deleteLater)
        self._refresh()

    @property
    def names(self) -> list[str]:
        return self._panels[self.what.currentText()]

    @property
    def chosen_slider(self) -> Slider:
        return self._sliders[self.slider.currentText()]

    def _add_entry(self, name: str, spec: Number, title: str, place: int = -1) -> Entry:
        self.entries[name] = entry = Entry(spec)
        entry.setToolTip(spec.help)
        self._form.insertRow(place, title, row(entry, label(spec.unit, "muted"), None))
        return entry

    def _add_range(self, name: str, spec: Number, title: str = "", place: int = -1) -> None:
        def take(value: float) -> None:
            self.range[name] = value
            entry.show_value(value)

        entry = self._add_entry(name, spec, title or spec.label, place)
        entry.entered.connect(take)
        take(self.range[name])

    def _take_slider(self) -> None:
        spec = self.chosen_slider[2]
        self.range["start"], self.range["end"] = spec.span
        for place, (name, title) in enumerate({"start": "From", "end": "To"}.items(), 2):
            if name in self.entries:
                self._form.removeRow(place)
            self._add_range(name, spec, title, place)
        order = [self.slider, *map(self.entries.__getitem__, ("start", "end", "steps"))]
        for before, after in pairwise(order):
            self.setTabOrder(before, after)

    def _add_option(self, name: str, spec: Spec) -> None:
        def edit(value: Any) -> None:
            self.options = self.options.edited(**{name: value})
            self._refresh()

        value = getattr(self.options, name)
        if isinstance(spec, Number):
            self._add_entry(name, spec, spec.label).entered.connect(edit)
        elif isinstance(spec, Choice):
            choices, keys = QComboBox(), list(spec.options)
            choices.addItems(list(spec.options.values()))
            choices.setCurrentIndex(keys.index(value))
            choices.activated.connect(lambda index: edit(keys[index]))
            self._form.addRow(spec.label, choices)
        else:
            box = QCheckBox(spec.label)
            box.setToolTip(spec.help)
            box.setChecked(value)
            box.toggled.connect(edit)
            self._form.addRow("", box)

    def _refresh(self) -> None:
        width, dpi = self.options.resolved(len(self.names), animated=bool(self._sliders))
        for name, value in {"width": width, "dpi": dpi, "fps": self.options.fps}.items():
            if name in self.entries:
                self.entries[name].show_value(value)
        subject = "It" if self._sliders else "A PNG"
        self.pixels.setText(f"{subject} will be {round(width / 25.4 * dpi):,} pixels wide.")
