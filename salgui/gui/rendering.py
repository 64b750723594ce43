"""Draw a workspace into a file, with no display."""

import os
import sys
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from salgui.files.scenes import Layout
from salgui.gui.app import application
from salgui.gui.figures.commands import views_of
from salgui.gui.figures.options import FigureOptions
from salgui.gui.figures.studio import Studio
from salgui.gui.layouts import show_layout
from salgui.gui.window import Window
from salgui.gui.worker import Failure, Task
from salgui.scene.scene import Scene


def _show_only(window: Window, names: Sequence[str]) -> None:
    docks = window.docks.docks
    for name in names:
        if name not in docks or name.endswith("controls"):
            known = ", ".join(each for each in docks if not each.endswith("controls"))
            raise ValueError(f"--panel must be among {known}, not {name!r}")
    for dock in docks.values():
        dock.hide()
    shown = [docks[name] for name in names]
    for dock in shown:
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock, Qt.Orientation.Horizontal)
        dock.show()
    window.resizeDocks(
        shown, [window.width() // len(shown)] * len(shown), Qt.Orientation.Horizontal
    )


def render(
    scene: Scene,
    layout: Layout,
    panels: Sequence[str],
    options: FigureOptions,
    write: Callable[[Studio], None],
) -> None:
    """Open a window out of sight, and have `write` draw some panels or the workspace's views."""
    if sys.platform == "linux" and QApplication.instance() is None:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    window = Window(scene, workspace=layout.workspace)
    try:
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.setFixedSize(1600, 900)
        window.show()
        QApplication.processEvents()
        show_layout(window, layout)
        if panels:
            _show_only(window, panels)
        window.wait_until_idle()
        studio, outcome = Studio(window, panels or views_of(window), options), list[object]()
        window.exporter.lane.submit([Task(lambda: write(studio), outcome.append)])
        window.wait_until_idle()
        if isinstance(outcome[0], Failure):
            raise ValueError(outcome[0].message)
    finally:
        window.close()
        window.shutdown()
        window.deleteLater()
