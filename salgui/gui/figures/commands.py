"""The window's commands for figures, animations and arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QImage, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QProgressBar, QProgressDialog

from salgui.gui.figures.dialog import FigureDialog, Slider
from salgui.gui.figures.options import ANIMATIONS, FIGURES, FigureOptions
from salgui.gui.widgets.controls import NumberControl
from salgui.gui.widgets.form import Form
from salgui.models.fields import Number

if TYPE_CHECKING:
    from salgui.gui.window import Window

WHOLE = "The whole workspace"
_NO_VIEW = "There is no view to draw: open one from View ▸ Panels."


def views_of(window: Window) -> list[str]:
    """The names of the panels in view, but for the controls."""
    seen = window.docks.visible_panels()
    return [
        name
        for name in window.docks.docks
        if (panel := window.docks.panels.get(name)) in seen
        and not isinstance(panel, Form)
        and not (panel and panel.property("screen_only"))
    ]


class _Blocker(QProgressDialog):
    """Keeps the user from editing the scene while an animation moves it."""

    def __init__(self, window: Window) -> None:
        super().__init__("Drawing the animation…", "Stop", 0, 0, window)
        self.setWindowTitle("Export")
        self.setBar(bar := QProgressBar())  # its own setValue would run the event loop
        self._bar = bar
        self.canceled.connect(window.exporter.lane.stop)
        window.exporter.progressed.connect(self._advance)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.show()

    def _advance(self, done: int, total: int) -> None:
        self._bar.setMaximum(total)
        self._bar.setValue(done)


class FigureCommands(QObject):
    def __init__(self, window: Window, file: QMenu, edit: QMenu) -> None:
        super().__init__(window)
        self._window, self._exporter, self._options = window, window.exporter, FigureOptions()
        self.actions: dict[str, QAction] = {}
        commands: list[tuple[QMenu, str, str, Callable[[], None], str]] = [
            (file, "export_figure", "&Figure…", self.ask_figure, "Ctrl+Shift+E"),
            (file, "export_animation", "A&nimation…", self.ask_animation, ""),
            (file, "export_maps", "&Maps…", partial(self.ask_arrays, "maps"), ""),
            (
                file,
                "export_graph",
                "&Graph and Eigenvectors…",
                partial(self.ask_arrays, "graph"),
                "",
            ),
            (edit, "copy_figure", "Copy &Workspace as Figure", self.copy, "Ctrl+Shift+F"),
        ]
        first = file.actions()[0]
        edit.addSeparator()
        for menu, name, text, run, key in commands:
            self.actions[name] = action = QAction(text, self)
            menu.insertAction(first, action)  # or at the end of a menu that lacks it
            action.setShortcut(QKeySequence(key))
            action.triggered.connect(lambda _=False, run=run: run())
        self.copy_menu = edit.addMenu("Copy Pane&l as Figure")
        self.copy_menu.aboutToShow.connect(self._list_panels)
        for name, dock in window.docks.docks.items():
            dock.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            dock.customContextMenuRequested.connect(partial(self._offer, name))

    def _title(self, name: str) -> str:
        return self._window.docks.docks[name].windowTitle()

    def _list_panels(self) -> None:
        self.copy_menu.clear()
        for name in views_of(self._window):
            self.copy_menu.addAction(self._title(name), partial(self.copy, [name]))

    def _offer(self, name: str, place: QPoint) -> None:
        dock = self._window.docks.docks[name]
        menu = QMenu(dock)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if name in views_of(self._window):
            menu.addAction("&Copy This Panel", partial(self.copy, [name]))
            menu.addAction("&Export This Panel…", partial(self.ask_figure, name))
            menu.addAction("&Animate This Panel…", partial(self.ask_animation, name))
        for title, (control, _) in self._sliders().items():
            if control.isAncestorOf(dock.childAt(place) or dock):
                menu.addAction("Animate This &Slider…", partial(self.ask_animation, None, title))
        menu.addSeparator()
        menu.addActions([self.actions[each] for each in ("copy_figure", "export_figure")])
        menu.popup(dock.mapToGlobal(place))

    def _sliders(self) -> dict[str, tuple[NumberControl, Slider]]:
        found = {}
        for panel in self._window.docks.visible_panels():
            for control in panel.findChildren(NumberControl):
                group, _, name = control.objectName().partition(".")
                spec = self._window.state.scene.group(group).specs()[name]
                usable = control.isVisible() and control.isEnabled() and group != "sweep"
                if usable and isinstance(spec, Number):
                    title = spec.label if spec.label not in found else f"{spec.label} ({group})"
                    found[title] = control, (group, name, spec)
        return dict(sorted(found.items(), key=lambda each: each[1][0].compact))

    def _ask(
        self, name: str | None, sliders: dict[str, Slider], then: Callable[[FigureDialog], None]
    ) -> FigureDialog | None:
        if not (views := views_of(self._window)):
            self._exporter.reported.emit(_NO_VIEW, True)
        if not views or not self._exporter.free():
            return None
        panels = {WHOLE: views} | {self._title(each): [each] for each in views}
        dialog = FigureDialog(self._window, panels, self._options, sliders)
        dialog.what.setCurrentText(self._title(name) if name else WHOLE)

        def accepted() -> None:
            self._options = dialog.options
            then(dialog)

        dialog.accepted.connect(accepted)
        dialog.open()
        return dialog

    def _stem(self, names: Sequence[str]) -> str:
        return names[0] if len(names) == 1 else self._window.docks.current or "figure"

    def ask_figure(self, name: str | None = None) -> None:
        self._ask(name, {}, self._save_figure)

    def _save_figure(self, dialog: FigureDialog) -> None:
        from salgui.gui.figures.formats import write_figure
        from salgui.gui.figures.studio import Studio

        studio = Studio(self._window, dialog.names, dialog.options)
        self._exporter.save(
            FIGURES, self._stem(dialog.names), lambda path, _: write_figure(path, *studio.figure())
        )

    def copy(self, names: Sequence[str] | None = None) -> None:
        from salgui.gui.figures.formats import as_image
        from salgui.gui.figures.studio import Studio

        def copied(image: QImage) -> str:
            QApplication.clipboard().setImage(image)
            return f"Copied a figure of {image.width():,}×{image.height():,} pixels."

        if not (names := names or views_of(self._window)):
            self._exporter.reported.emit(_NO_VIEW, True)
        elif self._exporter.free():
            studio = Studio(self._window, names, self._options)
            self._exporter.start(lambda: as_image(*studio.figure()), copied)

    def ask_animation(self, name: str | None = None, slider: str = "") -> None:
        if not (sliders := {title: each for title, (_, each) in self._sliders().items()}):
            self._exporter.reported.emit("There is no slider in view to animate.", True)
        elif dialog := self._ask(name, sliders, self._save_animation):
            dialog.slider.setCurrentText(slider)

    def _save_animation(self, dialog: FigureDialog) -> None:
        from salgui.gui.figures.formats import write_animation
        from salgui.gui.figures.studio import Slide, Studio

        start, end, steps = map(dialog.range.__getitem__, ("start", "end", "steps"))
        slide, lane = Slide(*dialog.chosen_slider, start, end, int(steps)), self._exporter.lane
        studio, fps = Studio(self._window, dialog.names, dialog.options), dialog.options.fps

        def write(path: Path, _: str) -> None:
            progress = lane.call(partial(_Blocker, self._window))
            try:
                frames = studio.frames(slide, self._exporter.progressed.emit)
            finally:
                lane.post(progress.deleteLater)
            write_animation(path, frames, fps)

        self._exporter.save(ANIMATIONS, slide.name, write)

    def ask_arrays(self, which: str) -> None:
        scene = self._window.state.scene

        def write(path: Path, _: str) -> None:
            from salgui.files.arrays import write_arrays

            write_arrays(path, scene, which)

        self._exporter.save({"NumPy": "npz", "MATLAB": "mat"}, which, write)
