"""The manual, the About box, and the report of an unexpected error."""

import logging
import platform
import sys
import traceback
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Qt, QUrl, Signal, qVersion
from PySide6.QtGui import QFontDatabase, QImage, QTextDocument
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QLayout,
    QListWidget,
    QMessageBox,
    QPlainTextEdit,
    QTextBrowser,
    QWidget,
)

from salgui.gui import theme
from salgui.gui.widgets.basics import column, label, row

PAGES = {
    "workspaces": "Workspaces",
    "lab": "Stimulus Lab",
    "evaluation": "Evaluation and sweeps",
    "audit": "Audit",
    "lessons": "Scenes and lessons",
    "figures": "Figures and data",
    "models": "Models",
    "interfaces": "Command line and Python",
    "files": "Files and limits",
    "performance": "Performance",
}
_PAGE_OF = {"evaluate": "evaluation", "sweep": "evaluation", "lesson": "lessons"}
_ABOUT = """<h3>salgui {}</h3><p>An explorer for two models of what catches the eye.</p>
<p>Ali Alsam, Puneet Sharma and Anette Wrålsen,
<i>Asymmetry as a Measure of Visual Saliency</i>, SCIA 2013.</p>
<p>Stella X. Yu and Jianbo Shi, <i>Understanding Popout through Repulsion</i>,
CVPR 2001.</p>
<p>The sample photographs come with scikit-image.</p>"""


def _window_around(dialog: QDialog, title: str, layout: QLayout) -> None:
    dialog.setWindowTitle(title)
    dialog.setLayout(layout)
    dialog.setContentsMargins(10, 10, 10, 10)


class _Reader(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not found:
            return found
        width, smooth = self.viewport().width() - 40, Qt.TransformationMode.SmoothTransformation
        return QImage.fromData(found).scaledToWidth(width, smooth)


class Manual(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.pages, self.text = QListWidget(), _Reader()
        self.pages.addItems(list(PAGES.values()))
        self.pages.setFixedWidth(self.pages.sizeHintForColumn(0) + 20)
        self.pages.currentRowChanged.connect(self._turn)
        self.text.document().setDocumentMargin(14)
        self.text.setOpenExternalLinks(True)
        _window_around(self, "salgui manual", row(self.pages, self.text))
        self.resize((window.size() * 0.9).boundedTo(QSize(1100, 900)))

    def _turn(self, index: int) -> None:
        path = files("salgui.docs") / f"{list(PAGES)[index]}.md"
        self.text.setSource(QUrl.fromLocalFile(str(path)))

    def open_on(self, workspace: str) -> None:
        self.show()
        self.raise_()
        page = _PAGE_OF.get(workspace, workspace)
        self.pages.setCurrentRow(list(PAGES).index(page) if page in PAGES else 0)


def show_manual(window: QWidget, workspace: str) -> None:
    (window.findChild(Manual) or Manual(window)).open_on(workspace)


def show_about(window: QWidget) -> None:
    box = QMessageBox(window, text=_ABOUT.format(version("salgui")))
    box.setWindowTitle("About salgui")
    box.setIconPixmap(theme.icon("salgui").pixmap(64))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


class ErrorReport(QDialog):
    """It blocks nothing, and further errors join the first."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.text = QPlainTextEdit(readOnly=True, maximumBlockCount=2000)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.last = ""
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy = buttons.addButton("&Copy the Report", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText(self.text.toPlainText()))
        buttons.rejected.connect(self.reject)
        words = "salgui met an error of its own. Your work is still there, and you can go on."
        _window_around(
            self, "Unexpected error", column(label(words), self.text, buttons, spacing=8)
        )
        self.resize(760, 420)

    def add(self, report: str) -> None:
        if report != self.last:  # an error in painting comes with every frame
            self.last = report
            system = f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
            self.text.appendPlainText(f"salgui {version('salgui')}, {system}\n{report}")
            self.show()


class Reporter(QObject):
    """Shows every error that no code expected, from whichever thread, and logs it as well."""

    _raised = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        log = logging.getLogger("salgui")
        log.addFilter(self._hear)
        sys.excepthook = lambda *error: log.error("Unexpected error", exc_info=error[1])

    def _hear(self, record: logging.LogRecord) -> bool:
        if record.exc_info:
            report = "".join(traceback.format_exception(record.exc_info[1]))
            self._raised.emit(report.replace(str(Path.home()), "~"))
        return True

    def _show(self, report: str) -> None:
        (self._window.findChild(ErrorReport) or ErrorReport(self._window)).add(report)
