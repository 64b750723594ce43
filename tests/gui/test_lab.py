import numpy as np
import pytest
from driving import changed, click, control, drag, looks, operate, spot, type_into
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QColorDialog, QFileDialog, QInputDialog, QSpinBox

import salgui
from salgui.files.samples import load_sample
from salgui.gui import state
from salgui.gui.workspaces.editor import KNOB_REACH
from salgui.scene.image import pixels, table
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Picture


@pytest.fixture
def lab(show):
    return show("search-absent", "lab")


def item(window, index=10):
    window.wait_until_idle()
    return table(window.state.scene.stimulus).items[index]


def verdict(window):
    window.wait_until_idle()
    return window.docks.panels["editor"].caption.text()


def select(window, x, y):
    view = window.docks.panels["editor"].view
    click(view, spot(view, x, y))
    window.wait_until_idle()
    return view


def test_turning_one_bar_makes_it_pop_out_and_is_one_step(lab):
    x, y, size = item(lab)[["x", "y", "size"]].item()
    view, reach = select(lab, x, y), KNOB_REACH * size / 2
    assert verdict(lab).startswith("Nothing pops out")
    assert not lab.commands["undo"].isEnabled()
    before = looks(lab)
    drag(view, (x, y - reach), (x + 20, y - reach), (x + 100, y - 100))
    assert item(lab)["orientation"] == pytest.approx(45, abs=2)
    assert verdict(lab).startswith(f"The item at ({x:.0f}, {y:.0f}) pops out by orientation")
    assert changed(before, looks(lab)) == {"editor", "margins", "hat", "saliency"}
    lab.commands["undo"].trigger()
    assert (item(lab)["orientation"], lab.commands["undo"].isEnabled()) == (0, False)
    lab.commands["redo"].trigger()
    assert "pops out by orientation" in verdict(lab)


def test_an_item_can_be_resized_moved_and_nudged(lab):
    x, y, size = item(lab)[["x", "y", "size"]].item()
    view = select(lab, x, y)
    drag(view, (x + KNOB_REACH * size / 2, y), (x + 40, y), (x + KNOB_REACH * 15, y))
    assert item(lab)["size"] == pytest.approx(30, abs=4)
    assert "pops out by size" in verdict(lab)
    drag(view, (x, y), (x + 15, y), (x + 40, y - 30))
    moved = item(lab)
    assert (moved["x"], moved["y"]) == pytest.approx((x + 40, y - 30), abs=3)
    QTest.keyClick(view, Qt.Key.Key_Right)
    assert item(lab)["x"] == pytest.approx(moved["x"] + 1)
    assert len(lab.state.past) == 3


def test_an_item_outside_the_image_is_left_out_but_can_be_brought_back(lab):
    select(lab, item(lab)["x"], item(lab)["y"])
    type_into(control(lab, "item.x").entry, "3000")
    assert "47 items" in verdict(lab)
    assert "outside the image" in verdict(lab)
    click(control(lab, "item.x").reset)
    assert "48 items" in verdict(lab)


def test_recolouring_is_live_and_one_step(lab):
    select(lab, item(lab)["x"], item(lab)["y"])
    click(control(lab, "item.colour").swatch)
    dialog = lab.findChild(QColorDialog)
    for name in ("#00ff00", "#ff0000"):
        dialog.setCurrentColor(QColor(name))
    assert "pops out by colour" in verdict(lab)
    dialog.accept()
    assert (item(lab)["colour"].tolist(), len(lab.state.past)) == ([255, 0, 0], 1)


def test_items_can_be_deleted_and_added(lab):
    view = select(lab, item(lab)["x"], item(lab)["y"])
    QTest.keyClick(lab.windowHandle(), Qt.Key.Key_Delete)
    QTest.qWait(200)  # a button's shortcut plays its click
    assert "47 items" in verdict(lab)
    click(lab.docks.panels["item_controls"].add)
    assert len(salgui.find_popout(pixels(lab.state.scene.stimulus)).items) == 48
    QTest.mouseClick(
        view,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.ControlModifier,
        spot(view, 30, 400),
    )
    assert (item(lab, -1)["x"], item(lab, -1)["y"]) == pytest.approx((30, 400), abs=3)
    assert "49 items" in verdict(lab)


def test_a_drag_of_a_slider_is_one_step_and_undo_works_from_an_entry(lab, qtbot):
    noise = control(lab, "display.noise")
    QTest.mousePress(noise.slider, Qt.MouseButton.LeftButton, pos=QPoint(60, 8))
    for x in (80, 100, 120):
        QTest.mouseMove(noise.slider, QPoint(x, 8))
    QTest.mouseRelease(noise.slider, Qt.MouseButton.LeftButton, pos=QPoint(120, 8))
    assert lab.state.scene.display.noise > 0.3
    noise.entry.setFocus()
    qtbot.waitUntil(noise.entry.hasFocus)
    QTest.keySequence(lab.windowHandle(), QKeySequence(QKeySequence.StandardKey.Undo))
    assert (lab.state.scene.display.noise, lab.state.past) == (0, [])


def test_undo_keeps_only_so_many_bytes_of_pictures(lab, monkeypatch):
    monkeypatch.setattr(state, "MOST_BYTES", 100_000)
    for grey in range(10):
        lab.state.set(Scene(Picture("", np.full((100, 100), grey, np.uint8))))
    assert [each.stimulus.pixels[0, 0, 0] for each in lab.state.past] == [6, 7, 8]


def test_a_detected_item_can_be_left_out_and_brought_back(show):
    display = load_sample("search-colour")
    (target,) = table(display).items[table(display).items["figure"]]
    window = show(Scene(Picture("mine.png", pixels(display))), "lab")
    form = window.docks.panels["item_controls"]
    assert form.status.text().startswith("48 items found")
    select(window, target["x"], target["y"])
    click(form.delete)
    assert verdict(window).startswith("Nothing pops out: none of the 47")
    click(control(window, "graph.remove").reset)
    assert "pops out by colour" in verdict(window)


def test_a_photograph_gets_no_verdict_until_a_display_is_generated(show):
    window = show("cat", "lab")
    assert verdict(window).startswith("There is no verdict")
    click(window.docks.panels["display_controls"].generate)
    assert "pops out by colour" in verdict(window)
    window.commands["undo"].trigger()
    assert window.state.scene.stimulus.name == "Cat"


def test_a_click_on_a_node_draws_its_edges_and_marks_them_on_the_hat(show):
    window = show("one-bar", "popout")
    cut, hat, before = window.docks.panels["cut"], window.docks.panels["hat"], looks(window)
    click(cut.view, spot(cut.view, 360, 216))
    assert changed(before, looks(window)) == {"cut", "hat"}
    assert "0 attract and 20 repel" in hat.caption.text()
    assert hat.edges.points[:, 0] == pytest.approx(np.full(20, 45), abs=8)
    assert len(cut.star.repelling.segments) == 20


def test_a_click_on_the_map_breaks_its_value_down(show):
    window = show()
    view, panel = window.docks.panels["saliency"].view, window.docks.panels["breakdown"]
    click(view, spot(view, 170, 110))
    window.wait_until_idle()
    value = float(view.map.at(*window.state.scene.inspected))
    assert f"Shares of {value:.3g} at" in panel.caption.text()
    assert [sum(each.values()) for each in panel.sheet.rows] == pytest.approx([1, 1, 1])


def test_the_grid_shift_is_computed_only_when_its_tab_is_in_front(show):
    window = show("one-bar")
    panel = window.docks.panels["grid_shift"]
    assert panel.stale
    window.docks.docks["grid_shift"].raise_()
    before = looks(window)
    assert "16 offsets" in panel.caption.text()
    operate(control(window, "asymmetry.block_size"))
    assert "grid_shift" in changed(before, looks(window))


def test_export_writes_the_edited_display_and_a_set_beside_earlier_ones(lab, tmp_path):
    (tmp_path / "displays-1").mkdir()
    select(lab, item(lab)["x"], item(lab)["y"])
    operate(control(lab, "item.orientation"))
    click(lab.docks.panels["display_controls"].export)
    number = lab.findChild(QInputDialog)
    type_into(number.findChild(QSpinBox), "3")
    folder = lab.findChild(QFileDialog)
    folder.setDirectory(str(tmp_path))
    folder.accept()
    lab.wait_until_idle()
    first, *others = sorted((tmp_path / "displays-2/images").iterdir())
    assert len(others) == 2
    assert np.array_equal(np.rint(salgui.read_image(first) * 255), pixels(lab.state.scene.stimulus))
    assert lab.notice.text.text().endswith("displays-2")
