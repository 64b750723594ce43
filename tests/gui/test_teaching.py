import numpy as np
import pytest
from driving import answer, choose, click, control, operate, spot
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea

from salgui.files.scenes import read_saved
from salgui.gui import theme
from salgui.gui.workspaces.symmetry import motion
from salgui.models.d4 import TRANSFORMS
from salgui.models.parameters import ELEMENTS
from salgui.scene.lesson import LESSONS

Key = Qt.Key


def press(window, key):
    QTest.keyClick(window.focusWidget() or window, key)
    window.wait_until_idle()


def begin(window, name):
    window.commands[f"lesson_{name}"].trigger()
    window.wait_until_idle()
    return window


def shown(window):
    return {name for name, dock in window.docks.docks.items() if dock.isVisible()}


@pytest.mark.parametrize("name", LESSONS)
def test_a_clicker_goes_through_every_step(show, name):
    window = begin(show("one-bar"), name)
    assert window.course.lesson.title == LESSONS[name]
    for step in window.course.lesson.steps:
        assert window.state.scene == step.scene
        assert shown(window) == {"lesson_controls", *(n for row in step.panels for n in row)}
        assert not any(panel.problem or panel.stale for panel in window.docks.visible_panels())
        assert (
            not window.docks.panels["lesson_controls"]
            .findChild(QScrollArea)
            .verticalScrollBar()
            .maximum()
        )
        press(window, Key.Key_PageDown)
    press(window, Key.Key_PageUp)
    assert window.course.step is window.course.lesson.steps[-2]


def test_the_offer_blocks_nothing_and_is_made_until_it_is_taken(show):
    window = show()
    click(window.status.invitation)
    window.wait_until_idle()
    assert window.course.lesson.title == LESSONS["symmetries"]
    assert not show().status.invitation.isVisible()


def test_painting_changes_the_block_and_one_key_resets_it(show):
    window = begin(show(), "symmetries")
    press(window, Key.Key_PageDown)
    view, sheet = window.docks.panels["paint"].view, window.docks.panels["transform"].sheet
    click(view, spot(view, 0, 7))
    window.wait_until_idle()
    assert sheet.block.values[4] == pytest.approx(2 / 64)
    press(window, Key.Key_R)
    assert sheet.block.values[4] == 0
    assert window.close()


@pytest.mark.parametrize("element", ELEMENTS)
def test_an_animation_ends_where_its_element_leads(element):
    block = np.arange(9).reshape(3, 3)
    for y, x in np.ndindex(3, 3):
        assert motion(element, 0).map(QPointF(x, y)) == QPointF(x, y)
        end = motion(element, 1).map(QPointF(x - 1, y - 1))
        assert TRANSFORMS[element](block)[round(end.y()) + 1, round(end.x()) + 1] == block[y, x]


def test_a_class_guesses_first_in_a_presentation(show, qtbot):
    window = begin(show("one-bar"), "friends")
    usual = window.font().pointSizeF()
    press(window, Key.Key_F11)
    assert (window.isFullScreen(), window.toolbar.isVisible()) == (True, False)
    assert window.docks.panels["cut"].font().pointSizeF() >= 1.5 * usual
    press(window, Key.Key_PageDown)
    assert shown(window) == {"lesson_controls", "stimulus"}
    panel, seen = window.docks.panels["stimulus"], []
    QTest.keyClick(window, Key.Key_F)
    for phase in ("fixation", "flash", "blank"):
        assert panel.phase == phase
        seen.append(panel.view.picture.levels[0].std() > 10)
        panel._timer.timeout.emit()
    assert seen == [False, True, False]
    press(window, Key.Key_PageDown)
    assert (window.course.index, "cut" in shown(window)) == (1, True)
    press(window, Key.Key_Escape)
    assert (window.isFullScreen(), window.toolbar.isVisible(), theme.magnification()) == (
        False,
        True,
        1,
    )


def test_a_lecturer_builds_reorders_and_saves_a_lesson(show, tmp_path):
    window = show("one-bar", "popout")
    operate(control(window, "popout.delta"))
    first = window.state.scene
    window.commands["add_step"].trigger()
    editor = window.docks.panels["lesson_editing_controls"]
    editor.title.selectAll()
    QTest.keyClicks(editor.title, "<b>Bars")
    window.docks.switch("asymmetry")
    window.opener.open_sample("cat")
    window.wait_until_idle()
    window.commands["add_step"].trigger()
    editor.panels.entries["wall"].setCheckState(Qt.CheckState.Checked)
    editor.sliders.entries["finish.blur"].setCheckState(Qt.CheckState.Checked)
    click(editor.buttons["up"])
    assert not window.close()
    answer(window, "Cancel")
    choose(window, "save", tmp_path / "mine")
    cat, bars = read_saved(tmp_path / "mine.salgui").lesson.steps
    assert (bars.scene, bars.words.title, bars.controls) == (first, "<b>Bars", ("popout.delta",))
    assert (cat.scene.stimulus.name, cat.controls) == ("Cat", ("finish.blur",))
    assert cat.panels == (("overlay", "saliency"), ("wall",))
    assert window.close()


def test_a_new_lesson_does_not_take_the_last_ones_file(show, tmp_path):
    window = begin(show("one-bar"), "repulsion")
    choose(window, "save_lesson", tmp_path / "first")
    window.commands["new_lesson"].trigger()
    choose(window, "save", tmp_path / "second")
    assert [len(read_saved(each).lesson.steps) for each in sorted(tmp_path.glob("*.salgui"))] == [
        4,
        1,
    ]


def test_edits_from_a_workspace_are_not_lost_in_a_lesson(show):
    window = begin(show("one-bar", "popout"), "repulsion")
    window.docks.switch("popout")
    operate(control(window, "popout.sigma1"))
    edited = window.state.scene
    window.commands["lesson"].trigger()
    for leave in (window.close, window.course.forward):
        leave()
        answer(window, "Cancel")
    assert (window.isVisible(), window.state.scene, window.course.index) == (True, edited, 0)
    for command in ("edit_lesson", "show_lesson"):
        window.commands[command].trigger()
    answer(window, "Yes")
    assert window.course.step.scene == edited
