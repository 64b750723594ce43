"""Panels are built when they are first needed."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping

from PySide6.QtWidgets import QDockWidget

from salgui.gui.widgets.panel import Panel

_TURN = 0.008  # seconds


class Panels(dict[str, Panel]):
    """The panels that exist so far. Asking for another builds it, and puts it into its dock."""

    def __init__(
        self, makers: Mapping[str, Callable[[], Panel]], docks: Mapping[str, QDockWidget]
    ) -> None:
        self._makers, self._docks = makers, docks
        self._begun: dict[str, Iterator[None]] = {}

    def _steps(self, name: str) -> Iterator[None]:
        if name not in self._begun:
            self._begun[name] = self._build(name)
        return self._begun[name]

    def _build(self, name: str) -> Iterator[None]:
        try:
            panel = self._makers[name]()
            yield
            self._docks[name].setWidget(panel)
            yield from panel.build()
            panel.ensurePolished()
            yield
            self[name] = panel
        finally:  # after a failure it is begun anew
            self._begun.pop(name, None)

    def __missing__(self, name: str) -> Panel:
        for _ in self._steps(name):
            pass
        return self[name]

    def prepare(self, names: Iterable[str]) -> None:
        """Go on building these for half a frame."""
        deadline = time.monotonic() + _TURN
        for _ in (step for name in names for step in self._steps(name)):
            if time.monotonic() > deadline:
                break
