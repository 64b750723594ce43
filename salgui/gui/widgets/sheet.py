"""A widget that paints itself, to the screen and into figures alike."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from salgui.gui import theme

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_UNCLIPPED = Qt.TextFlag.TextDontClip.value


class Sheet(QWidget):
    posed: QSize | None = None  # its size in a figure, of which Qt and its layouts need not know

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def size(self) -> QSize:
        return self.posed or super().size()

    def width(self) -> int:
        return self.size().width()

    def height(self) -> int:
        return self.size().height()

    def rect(self) -> QRect:
        return QRect(QPoint(), self.size())

    @property
    def line(self) -> int:
        """The height of a line of text: the unit of every length that should grow with the type."""
        return self.fontMetrics().height()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 130)

    def figure_width(self) -> float:
        """The least width at which it is legible in a figure."""
        return max(24 * self.line, self.minimumWidth())

    def figure_height(self, width: float) -> float:
        """The height that suits a width in a figure."""
        shape = min(max(self.height() / max(self.width(), 1), 0.4), 1.2)
        return max(width * shape, self.minimumSizeHint().height(), self.minimumHeight())

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)


def write(
    painter: QPainter, box: QRectF, text: str, align: Qt.AlignmentFlag = CENTRE, muted: bool = False
) -> None:
    painter.setPen(theme.colour("muted" if muted else "text"))
    painter.drawText(box, align.value | _UNCLIPPED, text)


def write_upwards(painter: QPainter, box: QRectF, text: str, muted: bool = False) -> None:
    painter.save()
    painter.translate(box.bottomLeft())
    painter.rotate(-90)
    write(painter, QRectF(0, 0, box.height(), box.width()), text, muted=muted)
    painter.restore()
