"""Start the application."""

import os
import signal
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from salgui.files.places import SCENE_SUFFIX
from salgui.files.scenes import Saved
from salgui.gui import theme
from salgui.gui.help import Reporter
from salgui.gui.window import Window
from salgui.gui.workspaces import WORKSPACES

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


def run(saved: Saved, source: Path | None, asked: bool) -> int:
    """Open the window. Unless the user `asked` for something, a crashed session comes back."""
    displays = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
    if sys.platform == "linux" and not displays & {*os.environ}:
        raise ValueError("there is no display for the window; `salgui render` draws without one")
    app, settings = application(), QSettings()
    known = saved.layout.workspace if saved.layout.workspace in WORKSPACES else None
    window = Window(saved.scene, settings, known)
    Reporter(window).install()

    def begin() -> None:
        if source:
            window.opener.remember(source)
        document = source if source and source.suffix.lower() == SCENE_SUFFIX else None
        if saved.lesson or saved.layout.docks or document:
            window.keeper.show(saved, document)
        if settings.status() != QSettings.Status.NoError:
            text = f"The settings in {settings.fileName()} are damaged, or cannot be written."
            window.notice.say(f"{text} Where they fail, salgui uses its defaults.")
        window.recovery.offer(automatic=not asked)

    window.begun.connect(begin)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: app.exit())
    window.show()
    try:
        return app.exec()
    finally:
        window.shutdown()
