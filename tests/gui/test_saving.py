import logging
import shutil
import sys

import pytest
from driving import answer, choose, control, operate
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QMessageBox

from salgui.files import output
from salgui.files.places import data_folder
from salgui.files.scenes import read_saved
from salgui.gui.help import PAGES, ErrorReport, Manual, Reporter
from salgui.gui.recovery import abandoned
from salgui.gui.widgets.colours import Ramp
from salgui.gui.worker import Task


@pytest.fixture
def edited(show):
    shutil.rmtree(data_folder(), ignore_errors=True)
    window = show("cat")
    operate(control(window, "asymmetry.block_size"))
    return window


def test_a_scene_comes_back_with_its_layout(show, edited, tmp_path):
    edited.docks.panels["saliency"].findChild(Ramp).scale.lock(True, (0.1, 0.3))
    edited.docks.switch("popout")
    edited.wait_until_idle()
    edited.docks.docks["spectrum"].close()
    edited.state.viewport.look(3, QPointF(40, 50))
    choose(edited, "save", tmp_path / "mine")
    assert not edited.isWindowModified()
    other = show("one-bar", "asymmetry")
    choose(other, "open", tmp_path / "mine.salgui")
    assert (other.state.scene, other.docks.current) == (edited.state.scene, "popout")
    assert (other.state.viewport.zoom, other.state.viewport.centre) == (3, QPointF(40, 50))
    assert other.docks.panels["overlay"].findChild(Ramp).scale.limits == (0.1, 0.3)
    assert not other.commands["undo"].isEnabled()
    assert [other.docks.docks[name].isVisible() for name in ("hat", "spectrum")] == [True, False]


def test_closing_asks_only_about_edits(show, edited, tmp_path):
    assert not edited.close()
    answer(edited, "Cancel")
    assert edited.isVisible()
    edited.close()
    answer(edited, "Save")
    choose(edited, None, tmp_path / "mine")
    assert not edited.isVisible()
    assert read_saved(tmp_path / "mine.salgui").scene == edited.state.scene
    browsing = show()
    browsing.opener.open_sample("coins")
    browsing.wait_until_idle()
    browsing.state.point_at(5, 5)
    assert browsing.close()


def test_a_full_disk_loses_neither_the_file_nor_the_edits(edited, tmp_path, monkeypatch):
    choose(edited, "save", path := tmp_path / "mine.salgui")
    before = path.read_bytes()
    operate(control(edited, "finish.blur"))

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(output.os, "fsync", full)
    edited.close()
    answer(edited, "Save")
    assert edited.isVisible()
    assert "No space left" in edited.notice.text.text()
    assert (path.read_bytes(), [*tmp_path.glob("*.part")]) == (before, [])


def test_a_damaged_scene_leaves_the_window_as_it_was(edited, tmp_path):
    (tmp_path / "bad.salgui").write_text('{"format": "salgui scene", "version": 1}')
    before = edited.state.scene
    choose(edited, "open", tmp_path / "bad.salgui")
    assert "damaged" in edited.notice.text.text()
    assert edited.state.scene is before


def test_the_last_scene_returns_after_a_crash(show, edited, qtbot):
    qtbot.waitUntil(lambda: any(data_folder().glob("sessions/*/*.salgui")))
    assert not abandoned()  # while its window lives
    edited.recovery._lock.unlock()  # as the end of its process would
    window = show("one-bar")
    window.recovery.offer(automatic=True)
    window.wait_until_idle()
    assert (window.state.scene, window.isWindowModified()) == (edited.state.scene, True)
    window.close()
    answer(window, "Discard")
    window.shutdown()
    assert not abandoned()


def test_copying_fills_the_clipboard(edited):
    size = edited.state.scene.asymmetry.block_size
    for command, text in {
        "copy_python": f"block_size={size}",
        "copy_command": f"-size={size}",
    }.items():
        edited.commands[command].trigger()
        edited.wait_until_idle()
        assert text in QApplication.clipboard().text()


def test_help_opens_at_the_workspace_and_about_cites_the_papers(show):
    window = show("one-bar", "lab")
    window.commands["help"].trigger()
    manual = window.findChild(Manual)
    assert manual.text.toPlainText().lower().startswith("stimulus lab")
    for row in range(len(PAGES)):
        manual.pages.setCurrentRow(row)
        assert len(manual.text.toPlainText()) > 1000
    window.commands["about"].trigger()
    assert all(name in window.findChild(QMessageBox).text() for name in ("Wrålsen", "Yu"))


def test_an_unexpected_error_gives_a_report_and_the_window_lives_on(show, monkeypatch, caplog):
    window = show()
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(logging.getLogger("salgui"), "filters", [])
    Reporter(window).install()
    window.opener.lane.submit([Task(lambda: 1 / 0, lambda failure: [][0])])
    window.wait_until_idle()
    window.findChild(ErrorReport).copy.click()
    assert all(
        each in QApplication.clipboard().text() for each in ("ZeroDivisionError", "IndexError")
    )
    operate(control(window, "finish.blur"))
    window.wait_until_idle()
    assert not any(panel.stale for panel in window.docks.visible_panels())
    caplog.clear()
