"""A place for a label whose text changes with every result."""

from PySide6.QtCore import QCoreApplication, QEvent, QSize
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget


class Steady(QWidget):
    """Tells the layouts around it of a new text only if that needs another height.

    A bare label has the whole window laid out again, which takes a sixth of a frame.
    """

    def __init__(self, label: QLabel) -> None:
        super().__init__()
        self._label, self._needed = label, (0, 0)
        label.setParent(self)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(label.wordWrap())
        self.setSizePolicy(policy)

    def widget(self) -> QLabel:
        return self._label

    def sizeHint(self) -> QSize:
        return QSize(0, self._label.minimumHeight() or self._label.fontMetrics().height())

    def heightForWidth(self, width: int) -> int:
        return max(self._label.heightForWidth(width), self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._label.resize(self.size())
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show, QEvent.Type.Resize):
            needed = self.sizeHint().height(), self.heightForWidth(self.width())
            if needed != self._needed:
                self._needed = needed
                self.updateGeometry()
                if event.type() == QEvent.Type.LayoutRequest:  # before the text is painted
                    QCoreApplication.sendPostedEvents(self.parent(), event.type())
        return super().event(event)
