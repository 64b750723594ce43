import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings

from salgui.files.samples import load_sample
from salgui.gui.app import application
from salgui.gui.window import Window
from salgui.scene.scene import Scene


@pytest.fixture
def settings(tmp_path):
    return QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)


@pytest.fixture
def show(qtbot, qapp, settings, caplog):
    """Open real 1280×720 windows, and check that they leave no thread and logged no error."""
    application()
    windows = []

    def show(stimulus="cat", workspace=None, wait=True):
        scene = stimulus if isinstance(stimulus, Scene) else Scene(load_sample(stimulus))
        window = Window(scene, settings, workspace)
        windows.append(window)
        window.showNormal()
        window.resize(1280, 720)
        qtbot.waitActive(window)
        if wait:
            qapp.processEvents()
            window.wait_until_idle()
        return window

    yield show
    for window in windows:
        window.close()
        window.shutdown()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    assert not [each for each in threading.enumerate() if each.name.startswith("salgui-lane")]
    assert not caplog.get_records("call")
