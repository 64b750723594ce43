"""What a panel lays over its view: a badge in the corner, and a message in place of a result."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QWidget

from salgui.gui.widgets.basics import label


class Cover(QWidget):
    """It is in no layout and never hides, for either would have the whole window laid out again."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.message, self.badge = label(role="message", wrap=True), label(role="badge")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for each in (self.message, self.badge):
            each.setParent(self)
        self.say("", "", QRect())

    def say(self, badge: str, message: str, view: QRect) -> None:
        corner = QRect()
        for widget, text in ((self.badge, badge), (self.message, message)):
            widget.setText(text)
            widget.setVisible(bool(text))
        if badge:
            self.badge.setWordWrap(False)
            size = self.badge.sizeHint()
            if size.width() > view.width():
                self.badge.setWordWrap(True)
                size = QSize(view.width(), self.badge.heightForWidth(view.width()))
            corner.setSize(size)
            corner.moveBottomRight(view.bottomRight())
        self.setGeometry(view if message else corner)
        self.message.setGeometry(self.rect())
        self.badge.setGeometry(corner.translated(-self.pos()))
