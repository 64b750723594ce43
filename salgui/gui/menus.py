"""The commands, as actions in the menus and the toolbar."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from salgui.gui import theme
from salgui.gui.workspaces import WORKSPACES

if TYPE_CHECKING:
    from salgui.gui.window import Window

Key = QKeySequence.StandardKey


def _add(menu: QMenu, text: str, run: Callable[[], object], *keys: str | Key) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: run())
    bound = [QKeySequence.keyBindings(k) if isinstance(k, Key) else [QKeySequence(k)] for k in keys]
    action.setShortcuts(list({each.toString(): each for group in bound for each in group}.values()))
    return action


def _one_of(
    menu: QMenu, titles: Mapping[str, str], choose: Callable[[str], None]
) -> dict[str, QAction]:
    group = QActionGroup(menu)
    actions = {name: _add(menu, title, partial(choose, name)) for name, title in titles.items()}
    for action in actions.values():
        action.setCheckable(True)
        group.addAction(action)
    return actions


def build_menus(window: Window) -> dict[str, QAction]:
    """Fill the menu bar, and return the actions by name."""
    opener, viewport, bar = window.opener, window.state.viewport, window.menuBar()
    actions = {}

    def zoom(factor: float) -> None:
        viewport.look(viewport.zoom * factor, viewport.centre)

    file = bar.addMenu("&File")
    actions["open"] = _add(file, "&Open…", opener.ask, Key.Open)
    file.addMenu(opener.recent_menu)
    actions["paste"] = _add(file, "&Paste Image", opener.paste, Key.Paste)
    file.addSeparator()
    actions["open_data"] = _add(file, "Open &Data Set…", opener.ask_data, "Ctrl+Shift+O")
    actions["open_table"] = _add(file, "Open Fixation &Table…", opener.ask_table)
    actions["add_maps"] = _add(file, "Add Folder of &Maps…", opener.ask_maps)
    file.addSeparator()
    actions["audit_folder"] = _add(
        file, "&Audit Folder…", window.auditor.ask_folder, "Ctrl+Shift+A"
    )
    actions["audit_table"] = _add(file, "Open &Conditions Table…", window.auditor.ask_table)
    actions["export_audit"] = _add(file, "Export A&udit…", window.auditor.ask_export)
    actions["open_audited"] = _add(QMenu(window), "Open in the Lab", window.auditor.open_row)
    file.addSeparator()
    exporter, jobs = window.exporter, window.jobs
    actions["export_scores"] = _add(
        file, "Export &Scores…", partial(exporter.ask_scores, jobs["evaluation"])
    )
    actions["export_sweep"] = _add(
        file, "Export S&weep…", partial(exporter.ask_sweep, jobs["sweep"])
    )
    actions["export"] = _add(file, "&Export Displays…", window.exporter.ask, "Ctrl+E")
    file.addSeparator()
    actions["quit"] = _add(file, "&Quit", window.close, Key.Quit)
    edit = bar.addMenu("&Edit")
    actions["undo"] = _add(edit, "&Undo", window.state.undo, Key.Undo)
    actions["redo"] = _add(edit, "&Redo", window.state.redo, Key.Redo, "Ctrl+Shift+Z")
    edit.addSeparator()
    actions["pin"] = _add(edit, "&Pin This Scene", window.pin, "Ctrl+Shift+P")
    actions |= exporter.add_commands(file, edit)
    bar.addMenu(opener.samples_menu)

    view = bar.addMenu("&View")
    titles = {name: workspace.title for name, workspace in WORKSPACES.items()}
    actions |= _one_of(view, titles, window.docks.switch)
    for index, name in enumerate(WORKSPACES, 1):
        actions[name].setShortcut(QKeySequence(f"Ctrl+{index}"))
    view.addSeparator()
    view.addMenu("&Panels").addActions([d.toggleViewAction() for d in window.docks.docks.values()])
    actions["viewing"] = _add(
        view, "Sizes in &Degrees…", window.docks.docks["viewing_controls"].show
    )
    actions["reset_layout"] = _add(view, "&Reset Layout", window.docks.reset)
    view.addSeparator()
    actions["zoom_in"] = _add(view, "Zoom &In", partial(zoom, 1.5), Key.ZoomIn, "Ctrl+=")
    actions["zoom_out"] = _add(view, "Zoom &Out", partial(zoom, 1 / 1.5), Key.ZoomOut)
    actions["fit"] = _add(view, "&Fit", viewport.look, "Ctrl+0")
    view.addSeparator()
    themes = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}
    actions |= _one_of(view.addMenu("&Theme"), themes, window.choose_theme)
    view.addSeparator()
    actions["stop"] = _add(view, "&Stop Computing", window.stop, "Esc")
    actions["resume"] = _add(view, "Compute &Again", window.updater.update, "F5")
    return actions


def build_toolbar(window: Window, actions: Mapping[str, QAction]) -> QToolBar:
    toolbar = QToolBar("Workspaces", movable=False, iconSize=QSize(18, 18))
    toolbar.setObjectName("toolbar")
    toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    toolbar.toggleViewAction().setVisible(False)
    samples = QAction("Samples", toolbar)
    samples.setMenu(window.opener.samples_menu)
    for name, action in {"open": actions["open"], "samples": samples}.items():
        theme.set_icon(action, name)
        toolbar.addAction(action)
    button = toolbar.widgetForAction(samples)
    assert isinstance(button, QToolButton)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    toolbar.addSeparator()
    for name in WORKSPACES:
        theme.set_icon(actions[name], name)
        actions[name].setIconVisibleInMenu(False)
        toolbar.addAction(actions[name])
    return toolbar
