"""The commands, as actions in the menus and the toolbar."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from salgui.gui import theme
from salgui.gui.help import show_about, show_manual
from salgui.gui.workspaces import WORKSPACES
from salgui.scene.lesson import LESSONS

if TYPE_CHECKING:
    from salgui.gui.window import Window

Key = QKeySequence.StandardKey
Run = Callable[[], object]


class Commands(dict[str, QAction]):
    """The window's actions by name."""

    def __init__(self, window: Window) -> None:
        self._window, bar = window, window.menuBar()
        self._unlisted, self._shown = QMenu(window), QActionGroup(window)
        file, edit = bar.addMenu("&File"), bar.addMenu("&Edit")
        export = self._file(file)
        self._edit(edit)
        self |= window.exporter.add_commands(export, edit)
        bar.addMenu(window.opener.samples_menu)
        self.lessons = bar.addMenu("&Lessons")
        self._lessons(self.lessons)
        self._view(bar.addMenu("&View"))
        menu = bar.addMenu("&Help")
        self.add(menu, "help", "&Manual", self._help, Key.HelpContents, "F1")
        self.add(menu, "about", "&About salgui", partial(show_about, window))
        self["about"].setMenuRole(QAction.MenuRole.AboutRole)
        window.addActions(list(self.values()))  # so that their keys work without the menu bar

    def add(self, menu: QMenu, name: str, text: str, run: Run, *keys: str | Key) -> QAction:
        self[name] = action = menu.addAction(text)
        action.triggered.connect(lambda: run())
        bound = [
            QKeySequence.keyBindings(k) if isinstance(k, Key) else [QKeySequence(k)] for k in keys
        ]
        action.setShortcuts(
            list({each.toString(): each for group in bound for each in group}.values())
        )
        return action

    def _one_of(
        self,
        menu: QMenu,
        group: QActionGroup,
        titles: Mapping[str, str],
        choose: Callable[[str], object],
    ) -> None:
        for name, title in titles.items():
            group.addAction(self.add(menu, name, title, partial(choose, name))).setCheckable(True)

    def _help(self) -> None:
        window = self._window
        show_manual(window, "lesson" if window.presenter.teaching else window.docks.current or "")

    def _file(self, menu: QMenu) -> QMenu:
        window, add = self._window, partial(self.add, menu)
        opener, keeper, auditor, exporter = (
            window.opener,
            window.keeper,
            window.auditor,
            window.exporter,
        )
        add("open", "&Open…", opener.ask, Key.Open)
        menu.addMenu(opener.recent_menu)
        add("paste", "&Paste Image", opener.paste, Key.Paste)
        add("recover", "Reco&ver Session", window.recovery.recover)
        menu.addSeparator()
        add("save", "&Save", keeper.save_shown, Key.Save)
        add(
            "save_as",
            "Save Scene &As…",
            partial(keeper.save, "scene", anew=True),
            Key.SaveAs,
            "Ctrl+Shift+S",
        )
        export = menu.addMenu("&Export")
        menu.addSeparator()
        add("open_data", "Open &Data Set…", opener.ask_data, "Ctrl+Shift+O")
        add("open_table", "Open Fixation &Table…", opener.ask_table)
        add("add_maps", "Add Folder of &Maps…", opener.ask_maps)
        menu.addSeparator()
        add("audit_folder", "A&udit Folder…", auditor.ask_folder, "Ctrl+Shift+A")
        add("audit_table", "Open &Conditions Table…", auditor.ask_table)
        menu.addSeparator()
        add("quit", "&Quit", window.close, Key.Quit).setMenuRole(QAction.MenuRole.QuitRole)
        export.addSeparator()
        add = partial(self.add, export)
        add("export_scores", "&Scores…", partial(exporter.ask_scores, window.jobs["evaluation"]))
        add("export_sweep", "S&weep…", partial(exporter.ask_sweep, window.jobs["sweep"]))
        add("export_audit", "A&udit…", auditor.ask_export)
        add("export", "&Displays…", exporter.ask, "Ctrl+E")
        self.add(self._unlisted, "open_audited", "", auditor.open_row)
        return export

    def _edit(self, menu: QMenu) -> None:
        window, add = self._window, partial(self.add, menu)
        add("undo", "&Undo", window.state.undo, Key.Undo)
        add("redo", "&Redo", window.state.redo, Key.Redo, "Ctrl+Shift+Z")
        menu.addSeparator()
        add("pin", "&Pin This Scene", window.pin, "Ctrl+Shift+P")
        menu.addSeparator()
        add("copy_python", "Copy as P&ython", partial(window.keeper.copy, "python"))
        add("copy_command", "Copy as &Command", partial(window.keeper.copy, "command"))

    def _lessons(self, menu: QMenu) -> None:
        window, add = self._window, partial(self.add, menu)
        course, keeper, presenter = window.course, window.keeper, window.presenter
        for number, (name, title) in enumerate(LESSONS.items(), 1):
            add(f"lesson_{name}", f"&{number}  {title}", partial(keeper.open_shipped, name))
        add("open_lesson", "&Open Lesson…", keeper.ask_open)
        menu.addSeparator()
        add(
            "present",
            "&Present",
            lambda: presenter.present(not presenter.presenting),
            Key.FullScreen,
            "F11",
            "Shift+F5",
        )
        self._shown.addAction(
            add("lesson", "Back to the &Lesson", presenter.return_to_lesson, "Ctrl+L")
        )
        add("next_step", "&Next Step", course.forward, "PgDown")
        add("previous_step", "Pre&vious Step", lambda: course.go(course.index - 1), "PgUp")
        add("reset_step", "&Reset Step", lambda: course.go(course.index), "R")
        add("hide_results", "&Hide Results", lambda: course.hide(not course.hidden), "H", "B", ".")
        add("flash", "&Flash the Stimulus", presenter.flash, "F")
        menu.addSeparator()
        add("new_lesson", "Ne&w Lesson", partial(keeper.close_lesson, presenter.add_step))
        add("add_step", "&Add This Scene as a Step", presenter.add_step, "Ctrl+Shift+L")
        add("edit_lesson", "&Edit Lesson", partial(presenter.return_to_lesson, True))
        add("save_lesson", "&Save Lesson As…", partial(keeper.save_lesson, anew=True))
        add("close_lesson", "&Close Lesson", keeper.close_lesson)
        done = partial(presenter.return_to_lesson, False)
        self.add(self._unlisted, "show_lesson", "", partial(keeper.settle_step, done))
        for name in ("present", "lesson", "hide_results"):
            self[name].setCheckable(True)

    def _view(self, menu: QMenu) -> None:
        window, add, viewport = self._window, partial(self.add, menu), self._window.state.viewport

        def zoom(factor: float) -> None:
            viewport.look(viewport.zoom * factor, viewport.centre)

        titles = {name: workspace.title for name, workspace in WORKSPACES.items()}
        self._one_of(menu, self._shown, titles, window.docks.switch)
        for index, name in enumerate(WORKSPACES, 1):
            self[name].setShortcut(QKeySequence(f"Ctrl+{index}"))
        menu.addSeparator()
        docks = [dock for name, dock in window.docks.docks.items() if "lesson" not in name]
        docks.sort(key=lambda dock: dock.windowTitle())
        menu.addMenu("&Panels").addActions([dock.toggleViewAction() for dock in docks])
        add("viewing", "Sizes in &Degrees…", partial(window.docks.reveal, "viewing_controls"))
        add("reset_layout", "&Reset Layout", window.docks.reset)
        menu.addSeparator()
        add("zoom_in", "Zoom &In", partial(zoom, 1.5), Key.ZoomIn, "Ctrl+=")
        add("zoom_out", "Zoom &Out", partial(zoom, 1 / 1.5), Key.ZoomOut)
        add("fit", "&Fit", viewport.look, "Ctrl+0")
        menu.addSeparator()
        themes = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}
        self._one_of(menu.addMenu("&Theme"), QActionGroup(menu), themes, window.choose_theme)
        menu.addSeparator()
        add("stop", "&Stop Computing", window.escape, "Esc")
        add("resume", "Compute &Again", window.updater.update, "F5")


def build_toolbar(window: Window, commands: Commands) -> QToolBar:
    toolbar = QToolBar("Workspaces", movable=False, iconSize=QSize(18, 18))
    toolbar.setObjectName("toolbar")
    toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    toolbar.toggleViewAction().setVisible(False)
    theme.set_icon(commands["open"], "open")
    toolbar.addAction(commands["open"])
    for name, menu in {"samples": window.opener.samples_menu, "lessons": commands.lessons}.items():
        action = toolbar.addAction(name.capitalize())
        action.setMenu(menu)
        theme.set_icon(action, name)
        button = toolbar.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    toolbar.addSeparator()
    for name in WORKSPACES:
        theme.set_icon(commands[name], name)
        commands[name].setIconVisibleInMenu(False)
        toolbar.addAction(commands[name])
    return toolbar
