import threading

import pytest
from driving import control, looks, operate
from numpy.testing import assert_array_equal
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QScrollArea

from salgui.cli import windows
from salgui.files.samples import PHOTOGRAPHS
from salgui.gui.workspaces import WORKSPACES
from salgui.models.compute import checkpoint
from salgui.stimuli.bars import BARS
from salgui.stimuli.recipes import DISPLAYS


def drop(window, *paths, onto=None):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPointF(600, 200),
            actions,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.ShiftModifier,
        )
        QApplication.sendEvent(onto or window, event)
    assert event.dropAction() == Qt.DropAction.CopyAction
    window.wait_until_idle()


def test_the_command_line_knows_every_workspace():
    assert tuple(WORKSPACES) == windows.WORKSPACES


@pytest.mark.parametrize("workspace", WORKSPACES)
def test_each_workspace_opens_with_results_and_fits_a_small_screen(show, workspace):
    window = show(workspace=workspace)
    assert window.minimumSizeHint().width() <= 1280
    assert window.minimumSizeHint().height() <= 690
    for panel in window.docks.visible_panels():
        assert not panel.stale
        assert not panel.message.isVisible()
        assert not any(
            each.verticalScrollBar().isVisible() for each in panel.findChildren(QScrollArea)
        )


def test_a_dropped_file_opens_and_is_remembered(show, png, noise):
    window = show()
    drop(window, png)
    assert_array_equal(window.state.scene.stimulus.pixels, noise)
    assert window.docks.panels["saliency"].view.map.levels[0].shape == (45, 70)
    later = show()
    (action,) = later.opener.recent_menu.actions()
    action.trigger()
    later.wait_until_idle()
    assert later.windowTitle().startswith("noise.png (70×45)")


def test_a_floating_dock_takes_drops_too(show, png):
    window = show()
    window.docks.docks["saliency"].setFloating(True)
    drop(window, png, onto=window.docks.docks["saliency"])
    assert window.state.scene.stimulus.name == "noise.png"


def test_the_open_dialog(show, png):
    window = show()
    window.commands["open"].trigger()
    dialog = window.findChild(QFileDialog)
    dialog.selectFile(str(png))
    dialog.accept()
    window.wait_until_idle()
    assert window.state.scene.stimulus.name == "noise.png"


def test_paste_opens_an_image_even_from_a_number_entry(show, png, noise, qtbot):
    window = show()
    window.commands["paste"].trigger()
    assert "no image" in window.notice.text.text()
    QApplication.clipboard().setImage(QImage(str(png)))
    entry = control(window, "finish.blur").entry
    entry.setFocus()
    qtbot.waitUntil(entry.hasFocus)
    QTest.keySequence(window.windowHandle(), QKeySequence(QKeySequence.StandardKey.Paste))
    window.wait_until_idle()
    QApplication.clipboard().clear()
    assert_array_equal(window.state.scene.stimulus.pixels, noise)
    assert not window.notice.isVisible()


def test_a_bad_file_is_explained_and_the_stimulus_stays(show, tmp_path):
    window = show()
    scene, path = window.state.scene, tmp_path / "<b>notes.png"
    path.write_text("not a picture")
    drop(window, path)
    assert window.state.scene is scene
    assert window.notice.isVisible()
    assert "<b>notes.png: it is not an image" in window.notice.text.text()
    assert window.notice.text.textFormat() == Qt.TextFormat.PlainText


def test_every_shared_image_opens_or_is_refused(show, data):
    window = show(workspace="popout")
    for path in sorted((data / "images").iterdir()):
        drop(window, path)
        bad = path.name.startswith("bad_")
        assert (window.notice.isVisible(), window.state.scene.stimulus.name != path.name) == (
            bad,
            bad,
        )
        assert not any(panel.problem for panel in window.docks.visible_panels())


def test_every_sample_opens_from_the_menu(show):
    window = show(workspace="popout")
    actions = window.opener.samples_menu.findChildren(QAction)
    samples = [each for each in actions if each.text() and "&" not in each.text()]
    assert len(samples) == len(PHOTOGRAPHS) + len(BARS) + len(DISPLAYS)
    for action in samples:
        action.trigger()
        window.wait_until_idle()
        assert window.state.scene.stimulus.name == action.text()
        assert not any(panel.problem for panel in window.docks.visible_panels())


def test_layouts_persist_for_each_workspace_until_they_are_reset(show):
    first = show()
    first.docks.docks["wall"].close()
    first.docks.docks["inspector"].setFloating(True)
    first.commands["popout"].trigger()
    first.wait_until_idle()
    first.docks.docks["spectrum"].close()
    first.close()
    window = show()
    docks = window.docks.docks
    assert [docks[name].isVisible() for name in ("hat", "spectrum", "inspector")] == [
        True,
        False,
        False,
    ]
    window.commands["asymmetry"].trigger()
    window.wait_until_idle()
    assert (docks["wall"].isVisible(), docks["inspector"].isFloating()) == (False, True)
    window.commands["reset_layout"].trigger()
    assert (docks["wall"].isVisible(), docks["inspector"].isFloating()) == (True, False)


def test_leaving_a_workspace_before_its_panels_are_built_keeps_both_layouts(show):
    window = show()
    window.docks.docks["wall"].close()
    for name in "popout", "lab":
        window.commands[name].trigger()
        assert window.docks.busy
    for name, missing in ("popout", set()), ("asymmetry", {"wall"}), ("lab", set()):
        window.commands[name].trigger()
        window.wait_until_idle()
        shown = {key for key, dock in window.docks.docks.items() if dock.isVisible()}
        assert shown == WORKSPACES[name].panels - missing


def test_a_closed_dock_costs_nothing_and_catches_up_when_it_returns(show):
    window = show()
    dock, panel = window.docks.docks["wall"], window.docks.panels["wall"]
    dock.close()
    operate(control(window, "asymmetry.block_size"))
    window.wait_until_idle()
    assert panel.stale
    dock.toggleViewAction().trigger()
    window.wait_until_idle()
    assert not panel.stale


def test_damaged_settings_fall_back_to_the_defaults(show, settings):
    for key in ("theme", "workspace", "geometry", "recent", "layouts/asymmetry"):
        settings.setValue(key, "nonsense")
    assert set(looks(show())) == {"overlay", "saliency", "wall", "inspector", "breakdown"}


@pytest.mark.parametrize("workspace", WORKSPACES)
def test_the_theme_reaches_every_view(show, workspace):
    window = show("one-bar", workspace)
    for name, dark in {"dark": True, "light": False}.items():
        window.commands[name].trigger()
        assert {image.pixelColor(0, 0).lightness() < 128 for image in looks(window).values()} == {
            dark
        }


def test_long_work_runs_off_the_gui_thread_is_marked_and_can_be_stopped(show, qtbot):
    window, threads = show(), []

    def endless(scene):
        threads.append(threading.current_thread())
        while scene.finish.blur:
            checkpoint()

    panel = window.docks.panels["saliency"]
    panel.need(endless, lambda _: None)
    operate(control(window, "finish.blur"))
    qtbot.waitUntil(lambda: window.status.stop.isVisible() and panel.badge.isVisible())
    window.status.stop.click()
    window.wait_until_idle()
    assert threading.main_thread() not in threads
    assert panel.badge.text().startswith("Stopped")
    control(window, "finish.blur").reset.click()
    window.wait_until_idle()
    assert not panel.badge.isVisible()


def test_views_follow_during_a_drag_and_end_on_its_last_value(show):
    window, drawn, gate = show(), [], threading.Event()

    def held(scene):
        gate.wait(5)
        return scene.asymmetry.block_size

    window.docks.panels["overlay"].need(held, drawn.append)
    slider = control(window, "asymmetry.block_size").slider
    for size in (30, 40, 50):
        slider.setValue(size - 2)
    gate.set()
    window.wait_until_idle()
    assert drawn == [30, 50]
