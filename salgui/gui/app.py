"""Start the application: on screen, or unseen to draw a workspace into a file."""

import os
import signal
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QBuffer, QSettings, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QToolBar, QWidget

from salgui.files.output import replacing
from salgui.gui import theme
from salgui.gui.widgets.form import Form
from salgui.gui.window import Window
from salgui.scene.scene import Scene

_collector = None


def application() -> QApplication:
    """The QApplication, set up for salgui."""
    global _collector
    app = QApplication.instance() or QApplication(["salgui"])
    assert isinstance(app, QApplication)
    if _collector is None:
        # Python's own collector may run on a worker thread, and would destroy Qt objects there.
        _collector = GarbageCollector(interval=1.0)
        # Every callback from Qt waits for the GIL, by default up to 5 ms each.
        sys.setswitchinterval(0.0002)
        app.setOrganizationName("salgui")
        app.setApplicationName("salgui")
        app.setStyle("Fusion")
        app.setWindowIcon(theme.icon("salgui"))
    return app


def run(scene: Scene, workspace: str | None, source: Path | None) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & {
        *os.environ
    }:
        raise ValueError("there is no display for the window; `salgui render` draws without one")
    app = application()
    window = Window(scene, QSettings(), workspace)
    if source:
        window.opener.remember(source)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    try:
        return app.exec()
    finally:
        window.shutdown()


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
