"""What the window says about itself: the status bar, and a notice over the docks."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar, QWidget

from salgui.gui.widgets.basics import button, label, row
from salgui.gui.widgets.steady import Steady

_LONG_MS = 400


class StatusBar(QStatusBar):
    """Readings on the left. On the right, the last result's time or a way to stop long work."""

    def __init__(self, busy: Callable[[], bool], stop: QAction) -> None:
        super().__init__(sizeGripEnabled=False)
        self._busy = busy
        self.reading, self.timing = label(), label(role="muted")
        self.timing.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.restyle()
        self.progress = QProgressBar(maximum=0, textVisible=False)
        self.progress.setFixedSize(110, 10)
        self.stop = button("Stop", "link", "Stop computing (Esc)")
        self.stop.setFixedHeight(self.fontMetrics().height())
        self.stop.clicked.connect(stop.trigger)
        self.invitation = button("New here? Take the first lesson ›", "link")
        self.invitation.setFixedHeight(self.fontMetrics().height())
        self.setContentsMargins(6, 0, 6, 0)
        self.addWidget(Steady(self.reading), 1)
        for widget in (self.invitation, self.progress, self.stop, self.timing):
            self.addPermanentWidget(widget)
        self._watch = QTimer(self, interval=_LONG_MS)
        self._watch.timeout.connect(self._look)
        self._show_progress(False)

    def restyle(self) -> None:
        """Only a label of fixed size leaves the window's layout alone when its text changes."""
        self.timing.setFixedSize(self.fontMetrics().size(0, "computed in 00000 ms"))

    def work_started(self) -> None:
        if not self._watch.isActive():
            self._watch.start()

    def show_time(self, seconds: float) -> None:
        self.timing.setText(f"computed in {1000 * seconds:.{int(seconds < 0.01)}f} ms")
        self._show_progress(False)
        self._watch.start()

    def show_share(self, done: int, total: int) -> None:
        self.progress.setMaximum(total if done < total else 0)
        self.progress.setValue(done)

    def _look(self) -> None:
        self._show_progress(self._busy())
        if not self._busy():
            self._watch.stop()
            self.progress.setMaximum(0)

    def _show_progress(self, visible: bool) -> None:
        self.progress.setVisible(visible)
        self.stop.setVisible(visible)


class Notice(QFrame):
    """News that belongs to no panel. It blocks nothing. A problem stays until it is dismissed."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.setProperty("role", "notice")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dismiss = button("Dismiss", "link", icon="close", side=16)
        dismiss.clicked.connect(self.hide)
        layout = row(self.text, dismiss, spacing=12)
        layout.setContentsMargins(14, 10, 10, 10)
        self.setLayout(layout)
        self._fade = QTimer(self, singleShot=True)
        self._fade.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, problem: bool = True, seconds: float = 8) -> None:
        self.setProperty("problem", problem)
        self.style().polish(self)
        self.text.setText(text)
        self.setVisible(bool(text))
        self.place()
        self._fade.stop()
        if not problem:
            self._fade.start(round(1000 * seconds))

    def place(self) -> None:
        width = min(720, self._window.width() - 40)
        self.setGeometry((self._window.width() - width) // 2, 72, width, self.heightForWidth(width))
        self.raise_()
