"""Ask the user, and leave the event loop running."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

Answer = QMessageBox.StandardButton
Then = Callable[[], object]


def ask(window: QWidget, text: str, steps: Mapping[Answer, Then], usual: Answer) -> None:
    """Offer a button for each of the steps, and Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, "salgui", text, Answer.Cancel, window)
    for answer in steps:
        box.addButton(answer)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(usual)
    box.finished.connect(lambda chosen: steps.get(Answer(chosen), int)())
    box.finished.connect(box.deleteLater)
    box.open()
