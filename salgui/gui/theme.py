"""The light and dark looks: colours, style sheet and icons."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from string import Template

import pyqtgraph as pg
from PySide6.QtCore import QDir, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget


@dataclass(frozen=True)
class Theme:
    window: str
    base: str
    header: str
    border: str
    text: str
    muted: str
    accent: str
    tint: str
    veil: str
    # Okabe and Ito's colours, which stay apart under colour blindness.
    repulsion: str
    attraction: str = "#e69f00"
    gained: str = "#009e73"
    lost: str = "#cc79a7"
    warning: str = "#d55e00"
    # The two ends of the diverging colour map.
    figure: str = "#c445e6"
    ground: str = "#3c9d4e"


THEMES = {
    "light": Theme(
        window="#eff0f3",
        base="#ffffff",
        header="#e0e2e8",
        border="#bfc3cc",
        text="#1c1e24",
        muted="#555b68",
        accent="#3b5bdb",
        tint="#d8e0fb",
        veil="rgba(255, 255, 255, 235)",
        repulsion="#0072b2",
    ),
    "dark": Theme(
        window="#2a2c33",
        base="#1c1e23",
        header="#383b45",
        border="#50545f",
        text="#e8e9ed",
        muted="#a9aebb",
        accent="#8ba3ff",
        tint="#36426e",
        veil="rgba(28, 30, 35, 235)",
        repulsion="#3d9fdc",
        warning="#ff9147",
    ),
}

_current = THEMES["light"]
_magnification = 1.0
_in_figure = False


def current() -> Theme:
    return _current


def in_figure() -> bool:
    """Whether what is being painted goes into a figure, and not to the screen."""
    return _in_figure


@contextmanager
def figure(name: str) -> Iterator[None]:
    """Paint for a figure in the "light" or the "dark" look, whichever the window has."""
    global _current, _in_figure
    before, _current, _in_figure = _current, THEMES[name], True
    try:
        yield
    finally:
        _current, _in_figure = before, False


_parse_colour = cache(pg.mkColor)


def colour(name: str) -> QColor:
    """One of the theme's colours by its name, or any other as "k", "w" or "#rrggbbaa"."""
    return _parse_colour(getattr(_current, name, name))


def pen(name: str, width: float = 1) -> QPen:
    """A pen whose width grows with the type."""
    return QPen(colour(name), width * _magnification)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    for colour, roles in [
        (theme.text, [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]),
        (theme.base, [role.Base, role.HighlightedText, role.ToolTipBase]),
        (theme.window, [role.AlternateBase]),
        (theme.accent, [role.Highlight, role.Accent, role.Link]),
        (theme.muted, [role.PlaceholderText]),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText, role.Highlight, role.Accent):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.border))
    return palette


def apply(name: str) -> None:
    """Switch to "light", "dark" or "system". Widgets that hold colours have a `restyle` method."""
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = THEMES.get(name, THEMES["dark" if dark else "light"])
    if theme is _current and app.styleSheet():
        return
    _current = theme
    QDir.setSearchPaths("icons", [str(files("salgui.icons"))])
    app.setPalette(_palette(theme))
    _renew_style_sheet()
    _restyle()


def _renew_style_sheet() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = (files("salgui.resources") / "style.qss").read_text("utf-8")
    # Replacing a sheet takes Qt three times as long as removing it and setting another.
    app.setStyleSheet("")
    app.setStyleSheet(Template(sheet).safe_substitute(asdict(_current)))


def magnification() -> float:
    return _magnification


def magnify(factor: float) -> None:
    """Scale all type and lines, as for a projector. 1 is the system's size."""
    global _magnification
    ratio, _magnification = factor / _magnification, factor
    if ratio == 1:
        return
    # A font that a widget was given no longer follows the application's.
    given = Qt.WidgetAttribute.WA_SetFont
    own = {each: each.font() for each in QApplication.allWidgets() if each.testAttribute(given)}
    usual = QApplication.font()
    for font in (usual, *own.values()):
        font.setPointSizeF(font.pointSizeF() * ratio)
    QApplication.setFont(usual)
    _renew_style_sheet()  # or the widgets that it has styled keep their fonts
    for widget, font in own.items():
        widget.setFont(font)
    _restyle()


def reserve_lines(widget: QWidget, lines: int) -> None:
    """Keep room for some lines of text, at any size of type."""
    widget.setProperty("lines", lines)
    widget.setMinimumHeight(lines * widget.fontMetrics().lineSpacing() + 8)


def _restyle() -> None:
    for widget in QApplication.allWidgets():
        for holder in (widget, *widget.actions()):
            if isinstance(holder, QAction | QAbstractButton) and holder.property("icon_name"):
                set_icon(holder, holder.property("icon_name"))
        if lines := widget.property("lines"):
            reserve_lines(widget, lines)
        if hasattr(widget, "restyle"):
            widget.restyle()


@cache
def _drawing(name: str, colour: str) -> QSvgRenderer:
    source = (files("salgui.icons") / f"{name}.svg").read_text("utf-8")
    return QSvgRenderer(source.replace("currentColor", colour).encode())


@cache
def _icon(name: str, colour: str) -> QIcon:
    renderer = _drawing(name, colour)
    result = QIcon()
    for side in (16, 24, 48, 96):
        for mode, opacity in ((QIcon.Mode.Normal, 1), (QIcon.Mode.Disabled, 0.2)):
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            result.addPixmap(pixmap, mode)
    return result


def icon(name: str) -> QIcon:
    return _icon(name, _current.text)


def paint_icon(painter: QPainter, name: str, box: QRectF) -> None:
    """Draw an icon: as lines in a figure, and from its quicker pixmaps on the screen."""
    if _in_figure:
        _drawing(name, _current.text).render(painter, box)
    else:
        icon(name).paint(painter, box.toRect())


def set_icon(holder: QAction | QAbstractButton, name: str) -> None:
    """Give an action or a button an icon that follows the theme."""
    holder.setProperty("icon_name", name)
    holder.setIcon(icon(name))
