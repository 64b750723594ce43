"""Start the application."""

import os
import signal
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from salgui.gui import theme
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
