"""The main window, which wires the parts together."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray, QEventLoop, QPointF, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from salgui.gui import theme
from salgui.gui.auditing import Auditor
from salgui.gui.docking import Docks
from salgui.gui.exporting import Exporter
from salgui.gui.menus import Commands, build_toolbar
from salgui.gui.opening import Opener
from salgui.gui.presenting import Presenter
from salgui.gui.recovery import Recovery
from salgui.gui.saving import Keeper
from salgui.gui.state import State
from salgui.gui.status import Notice, StatusBar
from salgui.gui.updater import Updater
from salgui.gui.widgets.panel import Panel
from salgui.gui.workspaces import PANELS, WORKSPACES, Shared
from salgui.scene.scene import Scene

HINT = "Drop or paste an image to open it. Scroll to zoom, drag to pan, double-click to fit."


class Window(QMainWindow):
    """Without `settings`, the window starts from its defaults and remembers nothing."""

    begun = Signal()  # the first workspace is in place

    def __init__(
        self, scene: Scene, settings: QSettings | None = None, workspace: str | None = None
    ) -> None:
        super().__init__()
        self._settings = settings
        self._theme = self._recall("theme", ["system", *theme.THEMES])
        self._first_workspace = workspace or self._recall("workspace", list(WORKSPACES))
        theme.apply(self._theme)
        self.state = State(scene, self)
        self._shared = shared = Shared(self.state)
        self.jobs, self.course = shared.jobs, shared.course
        panels = {
            name: (title, partial(self._adopt, make)) for name, (title, make) in PANELS.items()
        }
        self.docks = Docks(self, panels, WORKSPACES, settings)
        self.updater = Updater(self.state, self.docks.visible_panels, [*self.jobs.values()], self)
        self.opener = Opener(self, settings)
        self.exporter = Exporter(self.state, self)
        self.auditor = Auditor(self, shared.audit)
        self.keeper, self.presenter = Keeper(self), Presenter(self)
        self.recovery = Recovery(self, active=settings is not None)
        workers = self.opener, self.exporter, self.keeper
        self._lanes = (*self.updater.lanes, *(each.lane for each in workers))
        self._may_close = settings is None
        self._settling = QTimer(self, singleShot=True, interval=1500)
        self._cursor: QPointF | None = None
        self.commands = Commands(self)
        self.status = StatusBar(lambda: self.busy, self.commands["stop"])
        self.notice = Notice(self)
        self.toolbar = build_toolbar(self, self.commands)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        for widget in (self, *self.docks.docks.values()):
            self.opener.take_drops_on(widget)
        self.commands[self._theme].setChecked(True)
        self._connect()
        self.describe_scene()
        self._read_out(None)
        self.setFocus()
        self.status.invitation.setVisible(bool(settings and not settings.contains("invited")))
        if settings:
            self._place(settings.value("geometry"))

    def _place(self, geometry: object) -> None:
        if isinstance(geometry, QByteArray) and self.restoreGeometry(geometry):
            return
        room = self.screen().availableSize()
        self.resize(room * 0.9)
        if room.height() < 900:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _recall(self, key: str, options: list[str]) -> str:
        stored = self._settings.value(key) if self._settings else None
        return str(stored) if stored in options else options[0]

    def _connect(self) -> None:
        self.docks.visibility_changed.connect(self.updater.update_soon)
        self.course.changed.connect(self.describe_scene)
        self.course.entered.connect(self._stop_inviting)
        self.status.invitation.clicked.connect(self.commands["lesson_symmetries"].trigger)
        self.docks.arranged.connect(self.notice.place)
        self.updater.started.connect(self.status.work_started)
        self.updater.timed.connect(self.status.show_time)
        self.opener.started.connect(self.status.work_started)
        self.opener.reported.connect(self.notice.say)
        self.exporter.started.connect(self.status.work_started)
        self.exporter.progressed.connect(self.status.show_share)
        self.exporter.reported.connect(self.notice.say)
        self.updater.timed.connect(self._read_again)
        self.state.changed.connect(self.describe_scene)
        self.state.viewport.pointed.connect(self._read_out)
        self.opener.data_opened.connect(lambda: self.docks.switch("evaluate"))
        for job in self.jobs.values():
            job.progressed.connect(self.status.show_share)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def _adopt(self, make: Callable[[Shared], Panel]) -> Panel:
        panel = make(self._shared)
        panel.asked_to_open.connect(self.opener.browse)
        panel.hinted.connect(self.status.reading.setText)
        panel.commanded.connect(lambda name: self.commands[name].trigger())
        return panel

    def _stop_inviting(self) -> None:
        self.status.invitation.hide()
        if self._settings:
            self._settings.setValue("invited", True)

    def pin(self) -> None:
        about = {"asymmetry": "asymmetry", "itti": "itti", "popout": "cut", "lab": "cut"}
        scene = self.state.scene.edited("view", compare=about.get(self.docks.current or ""))
        self.state.set(scene.pinning(scene))
        self.docks.reveal("pinned")

    def choose_theme(self, name: str) -> None:
        self._theme = name
        theme.apply(name)
        if self._settings:
            self._settings.setValue("theme", name)

    def _follow_system(self) -> None:
        theme.apply(self._theme)

    def describe_scene(self) -> None:
        stimulus = self.state.scene.stimulus
        path, (height, width) = self.keeper.paths["scene"], stimulus.shape
        name = (path or stimulus).name.replace("[*]", "[*][*]")
        angles = [self.state.scene.viewing.size(each, width) for each in (width, height)]
        degrees = f", {angles[0]:.1f}°×{angles[1]:.1f}°" if angles[0] else ""
        self.setWindowTitle(f"{name} ({width}×{height}{degrees})[*] – salgui")
        unsaved = self.keeper.unsaved("scene") or self.keeper.unsaved("lesson")
        if unsaved != self.isWindowModified():  # or Qt tells the window system anew
            self.setWindowModified(unsaved)
        self.commands["undo"].setEnabled(bool(self.state.past))
        self.commands["redo"].setEnabled(bool(self.state.future))

    def _read_out(self, point: QPointF | None) -> None:
        self._cursor = point
        if point is None:
            self.status.reading.setText(HINT)
            return
        x, y = round(point.x()), round(point.y())
        readings, scene = {"x": str(x), "y": str(y)}, self.state.scene
        height, width = scene.stimulus.shape
        out = math.hypot(x - (width - 1) / 2, y - (height - 1) / 2)
        if (degrees := scene.viewing.eccentricity(out, width)) is not None:
            readings["eccentricity"] = f"{degrees:.1f}°"
        for panel in self.docks.visible_panels():
            readings |= panel.read_out(x, y)
        self.status.reading.setText("   ·   ".join(map(" ".join, readings.items())))

    def _read_again(self) -> None:
        if self._cursor is not None:
            self._read_out(self._cursor)

    @property
    def busy(self) -> bool:
        return self.docks.busy or self.updater.busy or any(lane.busy for lane in self._lanes)

    def escape(self) -> None:
        if self.presenter.presenting:
            self.presenter.present(False)
        else:
            self.stop()

    def settle(self) -> None:
        """The window is about to be resized, and its docks are to keep their shares."""
        self._settling.start()

    def stop(self) -> None:
        self.notice.hide()
        self.opener.lane.stop()
        self.exporter.lane.stop()
        self.updater.stop()

    def wait_until_idle(self) -> None:
        """Run the event loop until every visible panel shows the current scene."""
        QApplication.processEvents()
        while self.busy:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()

    def showEvent(self, event: QShowEvent) -> None:
        if self.docks.current is None:
            self.settle()
            # Once the window is up, or a floating dock would open behind it.
            QTimer.singleShot(0, self, self._begin)

    def _begin(self) -> None:
        if self.docks.current is None:
            self.docks.switch(self._first_workspace)
            self.begun.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.place()
        # A window opens small and is then maximised. Its docks would never regain their shares.
        if self._settling.isActive():
            self.docks.restore()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.presenter.present(False)
        self.docks.save()
        if self._settings:
            self._settings.setValue("geometry", self.saveGeometry())
        if not self._may_close and (self.keeper.unsaved("scene") or self.keeper.unsaved("lesson")):
            event.ignore()
            self.keeper.confirm(self._close_anyway)
        else:
            self._may_close = True
            self.stop()

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def shutdown(self) -> None:
        """Wait for the worker threads, which must end before the objects that they signal."""
        for job in self.jobs.values():
            job.stop()
        for lane in self._lanes:
            lane.shutdown()
        self.recovery.end(regular=self._may_close)
