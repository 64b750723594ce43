"""A control for each kind of parameter, built from its declaration."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from functools import partial
from itertools import combinations
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon, QMouseEvent, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QColorDialog,
    QComboBox,
    QFormLayout,
    QSlider,
    QStyle,
    QToolButton,
    QWidget,
)

from salgui.gui.state import State
from salgui.gui.widgets.basics import button, column, label, number, row, smaller
from salgui.gui.widgets.entry import Entry, slider_stops
from salgui.models.fields import (
    Boxes,
    ByName,
    Choice,
    Colour,
    Number,
    Points,
    Spec,
    Subset,
    Switch,
    Text,
)


class Control(QWidget):
    """Shows one field of the scene, and edits it. `compact` fits it into a panel's tool row."""

    def __init__(self, state: State, group: str, name: str, compact: bool) -> None:
        super().__init__()
        self._state, self._group, self._name, self.compact = state, group, name, compact
        parameters = state.scene.group(group)
        self.spec = spec = parameters.specs()[name]
        self._default = getattr(type(parameters), name)
        self._automatic: Any = None
        self._value: Any = None
        self.setObjectName(f"{group}.{name}")
        self.setToolTip(f"<p>{spec.help}</p>")
        self.title = label(spec.label)
        self.tag = label(role="muted")
        back = "automatic" if self._default is None else "its default"
        self.reset = button(f"Reset {spec.label} to {back}", "link", icon="reset")
        self.reset.clicked.connect(lambda: self.edit(self._default))
        self.setLayout(self.build(spec))
        self.refresh()
        state.changed_in(group).connect(self._follow)

    def build(self, spec: Any) -> QBoxLayout:
        raise NotImplementedError

    def display(self, value: Any) -> None:
        raise NotImplementedError

    @property
    def value(self) -> Any:
        return getattr(self._state.scene.group(self._group), self._name)

    @property
    def changed(self) -> bool:
        return self.value != self._default

    def edit(self, value: Any) -> None:
        self._state.edit(self._group, **{self._name: value})
        self.refresh()

    def set_automatic(self, value: Any) -> None:
        """Say what "automatic" comes to for the current stimulus."""
        if value != self._automatic:
            self._automatic = value
            self.refresh()

    def _follow(self) -> None:
        if self.value != self._value:
            self.refresh()

    def refresh(self) -> None:
        value = self._value = self.value
        self.reset.setEnabled(self.changed)
        self.tag.setText(self.spec.unset if value is None else "")
        if (shown := self._automatic if value is None else value) is not None:
            self.display(shown)


class Slider(QSlider):
    """A slider whose every drag, from the press on, is one step of undo."""

    def __init__(self, state: State) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._state = state

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        self._state.hold(True)
        # Bring the handle to the mouse, unless it is there already.
        handle, span, x = 14, self.width() - 14, round(event.position().x())
        if abs(x - handle / 2 - span * self.value() / self.maximum()) > handle / 2:
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x - handle // 2, span))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._state.hold(False)


class NumberControl(Control):
    def build(self, spec: Number) -> QBoxLayout:
        self.stops = slider_stops(spec)
        self._shown = self.stops[0]
        self.slider = Slider(self._state)
        self.slider.setMaximum(len(self.stops) - 1)
        self.slider.setPageStep(max(1, len(self.stops) // 10))
        self.slider.setAccessibleName(spec.label)
        self.slider.valueChanged.connect(lambda index: self.edit(self.stops[index]))
        self.entry = Entry(spec)
        self.entry.entered.connect(self.edit)
        self.entry.stepped.connect(self._step)
        self.unit = label(role="muted")
        self.set_unit(spec.unit)
        if spec.angle:
            self._state.changed.connect(self._show_degrees)
        if self.compact:
            return row(self.title, self.slider, self.entry, self.reset)
        heading = row(self.title, self.unit, None, self.tag, self.entry, self.reset)
        return column(heading, self.slider, spacing=0)

    def take_range(self, spec: Number) -> None:
        """Slide through another parameter's values."""
        self.stops = [each for each in slider_stops(spec) if each < float("inf")]
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(self.stops) - 1)
        self.set_unit(spec.unit)
        self.refresh()

    def set_unit(self, unit: str) -> None:
        self.unit.setText(unit and f"({unit})")

    def _show_degrees(self) -> None:
        scene = self._state.scene
        degrees = scene.viewing.size(self._shown, scene.stimulus.shape[1])
        self.set_unit("px" if degrees is None else f"px, {number(degrees, 2)}°")

    def _step(self, steps: int) -> None:
        below = bisect_right(self.stops, self._shown) - 1
        index = steps + (below if steps > 0 else bisect_left(self.stops, self._shown))
        if 0 <= index < len(self.stops):
            self.edit(self.stops[index])

    def display(self, value: float) -> None:
        self._shown = value
        self.entry.show_value(value)
        with QSignalBlocker(self.slider):
            self.slider.setValue(bisect_left(self.stops, value))
        if getattr(self.spec, "angle", False):
            self._show_degrees()

    def refresh(self) -> None:
        super().refresh()
        if self._value is None and self._automatic is None:
            self.entry.show_value("")


class SwitchControl(Control):
    def build(self, spec: Switch) -> QBoxLayout:
        self.box = QCheckBox(spec.label)
        self.box.clicked.connect(self.edit)
        return row(self.box) if self.compact else row(self.box, None, self.tag, self.reset)

    def display(self, value: bool) -> None:
        self.box.setChecked(value)


class ColourControl(Control):
    def build(self, spec: Colour) -> QBoxLayout:
        self.entry = Entry(spec)
        self.entry.entered.connect(self.edit)
        self.swatch = button("", "toggle", "Choose a colour")
        self.swatch.setCheckable(False)
        self.swatch.setFixedWidth(32)
        self.swatch.clicked.connect(self._choose)
        return row(self.title, None, self.tag, self.swatch, self.entry, self.reset)

    def _choose(self) -> None:
        before, dialog = self.value, QColorDialog(QColor(self.entry.text()), self)
        self._state.hold(True)
        dialog.currentColorChanged.connect(lambda colour: self.edit(colour.name()))
        dialog.rejected.connect(lambda: self.edit(before))
        dialog.finished.connect(lambda: self._state.hold(False))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def display(self, value: str) -> None:
        patch = QPixmap(32, 32)
        patch.fill(value)
        self.swatch.setIcon(QIcon(patch))
        self.entry.show_value(value)


class PointsControl(Control):
    def build(self, spec: Points) -> QBoxLayout:
        self.count = label()
        return row(self.title, None, self.count, self.reset)

    def display(self, value: tuple) -> None:
        self.count.setText(str(len(value)))


class ListControl(Control):
    def build(self, spec: Choice) -> QBoxLayout:
        self._options = list(spec.options)
        self.list = QComboBox()
        self.list.addItems(list(spec.options.values()))
        self.list.setAccessibleName(spec.label)
        self.list.activated.connect(lambda index: self.edit(self._options[index]))
        if self.compact:
            return row(self.title, self.list)
        self.list.setMinimumWidth(self.fontMetrics().averageCharWidth() * 14 + 30)
        self.list.setMaxVisibleItems(20)
        if not spec.options:  # a long name must not widen the form
            self.list.setFixedWidth(self.fontMetrics().averageCharWidth() * 15 + 30)
            self.list.setFont(smaller(self.font()))
        return row(self.title, None, self.tag, self.list, self.reset)

    def display(self, value: Any) -> None:
        self.list.setCurrentIndex(self._options.index(value) if value in self._options else -1)


class ColumnControl(ListControl):
    """A choice among names that only the data can tell."""

    def build(self, spec: Any) -> QBoxLayout:
        return super().build(Choice(spec.label, spec.help, {}))

    def set_options(self, options: list[str]) -> None:
        if options != self._options:
            self._options = options
            self.list.clear()
            self.list.addItems(options)
            self.list.view().setMinimumWidth(self.list.view().sizeHintForColumn(0) + 30)
            self.list.setCurrentIndex(-1)
            self.refresh()


class ToggleControl(Control):
    """A row of buttons: one of a few options, or any of them."""

    def build(self, spec: Choice | Subset) -> QBoxLayout:
        self._several = isinstance(spec, Subset)
        self.toggles: dict[Any, QToolButton] = {}
        self.presets: dict[str, QToolButton] = {}
        for option, text in spec.options.items():
            self.toggles[option] = toggle = button(
                text, "toggle", icon=option if spec.icons else "", side=24
            )
            toggle.setToolTip(f"<p><b>{text}</b><br>{spec.help}</p>")
            toggle.clicked.connect(partial(self._toggle, option))
        for text, options in spec.presets.items() if isinstance(spec, Subset) else ():
            self.presets[text] = button(text, "link", f"Select {text.lower()}")
            self.presets[text].clicked.connect(partial(self._choose, options))
        heading = row(self.title, None, *self.presets.values(), self.reset, spacing=0)
        return column(heading, row(*self.toggles.values(), spacing=2))

    def _choose(self, options: tuple[Any, ...]) -> None:
        self.edit(options)

    def _toggle(self, option: Any) -> None:
        self.edit(set(self.value) ^ {option} if self._several else option)

    def display(self, value: Any) -> None:
        for option, toggle in self.toggles.items():
            toggle.setChecked(option in value if self._several else option == value)


class ByNameControl(Control):
    """A list to choose from for each of the names that the data bring."""

    def build(self, spec: ByName) -> QBoxLayout:
        self._options: dict[Any, str] = dict(spec.each.options)
        if isinstance(spec.each, Subset):
            self._options = {
                chosen: ", ".join(map(self._options.__getitem__, chosen)).capitalize() or "Nothing"
                for size in range(len(self._options) + 1)
                for chosen in combinations(self._options, size)
            }
        self.lists: dict[str, QComboBox] = {}
        self._rows = QFormLayout(verticalSpacing=2, horizontalSpacing=6)
        self.title.setProperty("role", "heading")
        layout = column(row(self.title, None, self.reset))
        layout.addLayout(self._rows)
        return layout

    def set_names(self, automatic: Mapping[str, str]) -> None:
        """Give each name, with what its automatic value comes to."""
        if list(automatic) != list(self.lists):
            while self._rows.rowCount():
                self._rows.removeRow(0)
            self.lists = {name: self._add(name) for name in automatic}
            self.refresh()
        for name, text in automatic.items():
            self.lists[name].setItemText(0, f"Auto: {text}" if text else "Auto")

    def _add(self, name: str) -> QComboBox:
        metrics, choices = self.fontMetrics(), QComboBox(minimumContentsLength=8)
        choices.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        choices.addItems(["", *self._options.values()])
        choices.setFont(smaller(self.font()))
        choices.setAccessibleName(f"{self.spec.label}: {name}")
        choices.activated.connect(partial(self._choose, name.casefold()))
        short = metrics.elidedText(
            name or "(none)", Qt.TextElideMode.ElideMiddle, 6 * metrics.height()
        )
        self._rows.addRow(label(short), choices)
        return choices

    def _choose(self, name: str, index: int) -> None:
        values = {key: each for key, each in self.value if key != name}
        self.edit(values | ({name: list(self._options)[index - 1]} if index else {}))

    def display(self, value: tuple) -> None:
        values, options = dict(value), [None, *self._options]
        for name, choices in self.lists.items():
            choices.setCurrentIndex(options.index(values.get(name.casefold(), values.get("*"))))


def _kind(spec: Spec, listed: bool) -> type[Control]:
    if isinstance(spec, Choice) and (listed or (len(spec.options) > 3 and not spec.icons)):
        return ListControl
    kinds: dict[type[Spec], type[Control]] = {
        Number: NumberControl,
        Switch: SwitchControl,
        Colour: ColourControl,
        Points: PointsControl,
        Boxes: PointsControl,
        ByName: ByNameControl,
        Text: ColumnControl,
    }
    return kinds.get(type(spec), ToggleControl)


def control(state: State, group: str, name: str, compact: bool = False) -> Control:
    parameters = type(state.scene.group(group))
    listed = compact or getattr(parameters, name) is None
    return _kind(parameters.specs()[name], listed)(state, group, name, compact)
