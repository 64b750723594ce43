import csv

import pytest
from driving import choose, click, control, drag, type_into
from planted import plant
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from salgui.files.review import read_review


@pytest.fixture
def window(show, qtbot, tmp_path):
    plant(tmp_path / "set", 8, (512, 384), faults=())
    (tmp_path / "set" / "005.jpg").write_bytes(b"")
    window = show("one-bar")
    choose(window, "audit_folder", tmp_path / "set")
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    return window


def names(window):
    return [row.trial.name for row in window.docks.panels["audit_table"].table.rows]


def test_it_opens_on_an_example_with_its_five_faults(show):
    window = show("cat", "audit")
    assert window.docks.panels["audit_table"].caption.text().startswith("Problems in 5 of 24")
    assert "pops out by size" in window.docks.panels["audit_display"].text.toPlainText()
    assert window.state.scene.stimulus.name == "Cat"
    assert not window.state.past


def test_the_table_sorts_and_filters(window):
    panel = window.docks.panels["audit_table"]
    assert names(window)[:2] == ["005.jpg", "000.png"]
    panel.table.horizontalHeader().setSortIndicator(
        list(panel.table.columns).index("items"), Qt.SortOrder.DescendingOrder
    )
    assert (names(window)[:3], names(window)[-1]) == (["004.png", "006.png", "007.png"], "005.jpg")
    assert panel.table.item(0, 0).text() == "004.png"
    QTest.keyClicks(panel.words, "RED")
    assert names(window) == ["004.png", "000.png"]


def test_a_review_from_the_keyboard_is_saved_and_exported(window, tmp_path):
    panel = window.docks.panels["audit_table"]
    panel.table.selectRow(0)
    for key in "rkn":
        QTest.keyClick(window.focusWidget(), key)
    QTest.keyClicks(window.focusWidget(), "<b>dim")
    window.wait_until_idle()
    assert "Note: <b>dim" in window.docks.panels["audit_display"].text.toPlainText()
    choose(window, "export_audit", tmp_path / "kept.csv", "without the rejected")
    choose(window, "export_audit", tmp_path / "all.csv", "Results")
    window.close()
    saved = {
        name: (each.decision, each.note) for name, each in read_review(tmp_path / "set").items()
    }
    assert saved == {"005.jpg": ("reject", ""), "000.png": ("keep", ""), "001.png": ("", "<b>dim")}
    with (
        (tmp_path / "kept.csv").open() as kept,
        (tmp_path / "all.csv").open(encoding="utf-8") as full,
    ):
        assert [row[0][2] for row in csv.reader(kept)][1:] == list("0123467")
        assert [row["decision"] for row in csv.DictReader(full)][::5] == ["kept", "rejected"]


def test_a_row_opens_in_the_lab_less_the_ignored_region(window):
    table, view = window.docks.panels["audit_table"], window.docks.panels["audit_display"].view
    table.table.selectRow(1)
    window.wait_until_idle()
    x, y, _ = window.jobs["audit"].row.measured.target
    click(view.marking)
    drag(view, (x - 20, y - 20), (x, y), (x + 20, y + 20))
    window.wait_until_idle()
    assert "no item at the stated" in window.docks.panels["audit_display"].text.toPlainText()
    table.table.setFocus()
    QTest.keyClick(table.table, Qt.Key.Key_Return)
    window.wait_until_idle()
    assert (window.docks.current, window.state.scene.stimulus.name) == ("lab", "000.png")
    assert window.docks.panels["editor"].caption.text().startswith("Nothing pops out")


def test_an_expectation_and_the_screen_change_the_results(window):
    choices = control(window, "audit.expect").lists["both"]
    assert choices.currentText() == "Auto: does not pop out"
    QTest.keyClick(choices, Qt.Key.Key_Down)
    window.commands["viewing"].trigger()
    type_into(control(window, "viewing.screen_cm").entry, "20")
    type_into(control(window, "viewing.distance_cm").entry, "57,3")
    window.docks.panels["audit_table"].table.selectRow(1)
    window.wait_until_idle()
    assert names(window)[:3] == ["002.png", "005.jpg", "006.png"]
    assert " px (1." in window.docks.panels["audit_display"].text.toPlainText()
    window.docks.switch("asymmetry")
    window.wait_until_idle()
    assert control(window, "asymmetry.block_size").unit.text() == "(px, 0.69°)"  # 20 of 576 px
