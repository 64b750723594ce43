"""Draw a workspace into a file, with no display."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QToolBar, QWidget

from salgui.files.output import replacing
from salgui.gui.app import application
from salgui.gui.widgets.form import Form
from salgui.gui.window import Window
from salgui.scene.scene import Scene


def render(scene: Scene, workspace: str, path: Path, size: tuple[int, int], look: str) -> None:
    """Draw a workspace's views, without its controls, to a PNG file."""
    if sys.platform == "linux" and QApplication.instance() is None:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    window = Window(scene, workspace=workspace)
    try:
        window.choose_theme(look)
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        for widget in window.findChildren(QWidget):
            if widget.property("screen_only") or isinstance(widget, QToolBar):
                widget.hide()
        window.menuBar().hide()
        window.statusBar().hide()
        window.setFixedSize(*size)
        window.show()
        window.wait_until_idle()  # the docks must settle first, or their sizes depend on timing
        for dock in window.docks.docks.values():
            dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
            if isinstance(dock.widget(), Form):
                dock.hide()
        window.wait_until_idle()
        for panel in window.docks.visible_panels():
            if panel.problem:
                raise ValueError(panel.problem)
        encoded = QBuffer()
        window.grab().save(encoded, "PNG")
        with replacing(path) as file:
            file.write(encoded.data().data())
    finally:
        window.close()
        window.shutdown()
        window.deleteLater()
