"""Work the real widgets as a user would."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox, QWidget

from salgui.gui.widgets import controls


def control(window, name):
    return next(each for each in window.findChildren(QWidget, name) if each.isVisible())


def click(widget, position=None):
    place = widget.rect().center() if position is None else position
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=place)


def spot(view, x, y):
    """Where a point of a view's coordinates is in its widget."""
    return view.to_widget(QPointF(x, y)).toPoint()


def drag(view, *points):
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=spot(view, *points[0]))
    for point in points[1:]:
        QTest.qWait(15)
        QTest.mouseMove(view, spot(view, *point))
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=spot(view, *points[-1]))


def type_into(entry, text):
    entry.setFocus()
    entry.selectAll()
    QTest.keyClicks(entry, text)
    QTest.keyClick(entry, Qt.Key.Key_Return)


def operate(widget):
    """Change any control by one gesture."""
    if isinstance(widget, controls.NumberControl):
        low = widget.slider.value() < widget.slider.maximum() / 2
        QTest.keyClick(widget.slider, Qt.Key.Key_PageUp if low else Qt.Key.Key_PageDown)
    elif isinstance(widget, controls.ColourControl):
        type_into(widget.entry, "FF00ff")
    elif isinstance(widget, controls.SwitchControl):
        QTest.keyClick(widget.box, Qt.Key.Key_Space)
    elif isinstance(widget, controls.ListControl):
        last = widget.list.currentIndex() == widget.list.count() - 1
        QTest.keyClick(widget.list, Qt.Key.Key_Up if last else Qt.Key.Key_Down)
    else:
        toggles = list(widget.toggles.values())
        click(next((each for each in toggles if not each.isChecked()), toggles[0]))


def _below_tools(panel):
    tools = [each.height() for each in panel.children() if each.property("screen_only")]
    return panel.grab(panel.rect().adjusted(0, sum(tools), 0, 0)).toImage()


def looks(window):
    """What each open view shows, once the window has caught up."""
    window.wait_until_idle()
    return {
        name: _below_tools(panel)
        for name, panel in window.docks.panels.items()
        if panel in window.docks.visible_panels() and not name.endswith("controls")
    }


def changed(before, after):
    return {name for name in before if before[name] != after[name]}


def choose(window, command, path, kind=None):
    if command:
        window.commands[command].trigger()
    dialog = next(each for each in window.findChildren(QFileDialog) if each.isVisible())
    if kind:
        dialog.selectNameFilter(next(each for each in dialog.nameFilters() if kind in each))
    dialog.setDirectory(str(path.parent))
    dialog.findChild(QLineEdit, "fileNameEdit").setText(path.name)
    dialog.accept()
    window.wait_until_idle()


def answer(window, button):
    box = next(each for each in window.findChildren(QMessageBox) if each.isVisible())
    box.button(QMessageBox.StandardButton[button]).click()
    window.wait_until_idle()
