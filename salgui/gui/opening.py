"""Every way in for a stimulus: the file dialog, recent files, drops, the clipboard and samples."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QObject, QSettings, Qt, Signal
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from salgui.files.folders import IMAGE_SUFFIXES, list_folder
from salgui.files.images import pixels_of, read_picture, suffixes
from salgui.files.places import SCENE_SUFFIX
from salgui.files.samples import PHOTOGRAPHS, SEARCH_DISPLAYS, load_sample
from salgui.files.tables import SUFFIXES as TABLE_SUFFIXES
from salgui.gui.dialogs import ask_file, ask_folder
from salgui.gui.worker import Failure, Lane, Task
from salgui.scene.scene import Scene
from salgui.scene.study import DataSource, ImportParameters
from salgui.stimuli.bars import BARS
from salgui.stimuli.recipes import DISPLAYS
from salgui.stimuli.stimulus import Picture, Stimulus

if TYPE_CHECKING:
    from salgui.gui.window import Window

MOST_RECENT = 10


class Opener(QObject):
    """Reads off the GUI thread. Until that has succeeded, the current stimulus stays."""

    started = Signal()
    data_opened = Signal()
    reported = Signal(str)  # why the last attempt failed, or "" after a success

    def __init__(self, window: Window, settings: QSettings | None) -> None:
        super().__init__(window)
        self._state = state = window.state
        self._settings, self._window, self.lane = settings, window, Lane(self)
        self._folder = state.scene.data.folder if state.scene.data else None
        self.samples_menu = QMenu("&Samples", window)
        for name, (title, _) in PHOTOGRAPHS.items():
            self.samples_menu.addAction(title, partial(self.open_sample, name))
        self.samples_menu.addSeparator()
        for title, samples in {
            "&Bar Lattices": {name: bars.title for name, bars in BARS.items()},
            "&Search Displays": {
                name: DISPLAYS[each.kind] for name, each in SEARCH_DISPLAYS.items()
            },
        }.items():
            menu = self.samples_menu.addMenu(title)
            for name, text in samples.items():
                menu.addAction(text, partial(self.open_sample, name))
        self.recent_menu = QMenu("Open &Recent", window)
        self._list_recent()

    def _load(self, read: Callable[[], Stimulus], path: Path | None = None) -> None:
        self.lane.submit([Task(read, partial(self._loaded, path))])
        self.started.emit()

    def _loaded(self, path: Path | None, result: Stimulus | Failure) -> None:
        if isinstance(result, Failure):
            self.reported.emit(f"Could not open {result.message}")
            return
        self.reported.emit("")
        self._window.keeper.show_opened(self._state.scene.showing(result))
        if path:
            self.remember(path)

    def open_path(self, path: Path) -> None:
        if path.is_dir() or path.suffix.lower() in TABLE_SUFFIXES:
            source = (path, None) if path.is_dir() else (path.parent, path)
            auditing = self._window.docks.current == "audit"
            (self._window.auditor.open if auditing else self.open_data)(*source)
        elif path.suffix.lower() == SCENE_SUFFIX:
            self._window.keeper.open(path)
        else:
            self._load(partial(read_picture, path), path)

    def browse(self, path: Path) -> None:
        """Show one of the data set's images, which is no recent file."""
        self._load(partial(read_picture, path))

    def open_sample(self, name: str) -> None:
        self._load(partial(load_sample, name))

    def last_folder(self) -> Path:
        return next((Path(each).parent for each in self._recent()), Path.cwd())

    def ask(self) -> None:
        patterns = " ".join(f"*.{each} *.{each.upper()}" for each in suffixes())
        kinds = f"Images, scenes and lessons ({patterns} *{SCENE_SUFFIX})"
        ask_file(self._window, "Open", str(self.last_folder()), kinds, self.open_path)

    def open_data(self, folder: Path, table: Path | None = None) -> None:
        def read() -> Scene:
            from salgui.analysis.gaze import with_data

            # A table with no images beside it belongs to the folder that was opened before it.
            apart = table and earlier and not list_folder(folder, IMAGE_SUFFIXES).paths
            inside = table and earlier and table.is_relative_to(earlier)
            return with_data(
                fresh, DataSource(earlier if earlier and (apart or inside) else folder, table)
            )

        def done(result: Scene | Failure) -> None:
            if isinstance(result, Failure):
                self.reported.emit(f"Could not open {result.message}")
                return
            self.reported.emit("")
            scene = self._state.scene.showing(result.stimulus)
            self._window.keeper.show_opened(
                replace(scene, data=result.data, importing=result.importing, map_folders=())
            )
            self.data_opened.emit()
            if result.data and result.data.folder == folder:
                self.remember(table or folder)

        earlier, fresh = self._folder, replace(self._state.scene, importing=ImportParameters())
        self._folder = earlier if table else folder
        self.lane.submit([Task(read, done)])
        self.started.emit()

    def ask_data(self) -> None:
        ask_folder(self._window, "Open a data set, or a folder of images", self.open_data)

    def ask_table(self) -> None:
        kinds = f"Tables ({' '.join(f'*{each}' for each in TABLE_SUFFIXES)})"
        title, start = "Open a fixation table", str(self._folder or "")
        ask_file(
            self._window,
            title,
            start,
            kinds,
            lambda path: self.open_data(path.parent, path),
        )

    def ask_maps(self) -> None:
        def add(folder: Path) -> None:
            others = [each for each in self._state.scene.map_folders if each.folder != folder]
            added = DataSource(folder)
            self._state.set(replace(self._state.scene, map_folders=(*others, added)))

        ask_folder(self._window, "Add a folder of saliency maps", add)

    def take_drops_on(self, widget: QWidget) -> None:
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # which the events of a drag also are
            return False
        if event.mimeData().hasUrls() or event.mimeData().hasImage():
            # Accepting a proposed move would let the source delete its file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            if event.type() == QEvent.Type.Drop:
                self.receive(event.mimeData(), "Dropped image")
        return True

    def paste(self) -> None:
        self.receive(QApplication.clipboard().mimeData(), "Pasted image")

    def receive(self, data: QMimeData | None, name: str) -> None:
        """Open what was dropped or pasted: a file if there is one, or else the image itself."""
        paths = [url.toLocalFile() for url in data.urls() if url.isLocalFile()] if data else []
        image = data.imageData() if data and not paths else None
        if paths:
            self.open_path(Path(paths[0]))
        elif isinstance(image, QImage) and not image.isNull():
            self._load(lambda: Picture(name, pixels_of(image)))
        else:
            self.reported.emit(
                "There is no image there. Copy or drag an image, or a file on this computer."
            )

    def _recent(self) -> list[str]:
        stored = self._settings.value("recent", [], list) if self._settings else []
        return (
            [each for each in stored if isinstance(each, str)] if isinstance(stored, list) else []
        )

    def remember(self, path: Path) -> None:
        if self._settings:
            names = dict.fromkeys([str(path.absolute()), *self._recent()])
            self._settings.setValue("recent", list(names)[:MOST_RECENT])
            self._list_recent()

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for name in self._recent():
            self.recent_menu.addAction(name.replace("&", "&&"), partial(self.open_path, Path(name)))
        self.recent_menu.setEnabled(not self.recent_menu.isEmpty())
