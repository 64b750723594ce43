"""File dialogs that leave the event loop running."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget


def _open(dialog: QFileDialog, chosen: Callable[[Path], None]) -> None:
    # For a typed folder Qt selects the folder on show too, and then never emits fileSelected.
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[-1])))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def ask_file(
    window: QWidget, title: str, start: str, kinds: str, chosen: Callable[[Path], None]
) -> None:
    dialog = QFileDialog(window, title, start, f"{kinds};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    _open(dialog, chosen)


def ask_folder(window: QWidget, title: str, chosen: Callable[[Path], None]) -> None:
    dialog = QFileDialog(window, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    _open(dialog, chosen)


def ask_to_save(
    window: QWidget, title: str, kinds: Mapping[str, str], chosen: Callable[[Path, str], None]
) -> None:
    """`kinds` maps each kind of file to its suffix. The dialog asks before it replaces a file."""
    filters = {f"{kind} (*.{suffix})": kind for kind, suffix in kinds.items()}
    dialog = QFileDialog(window, title, "", ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda each: dialog.setDefaultSuffix(kinds[filters[each]]))
    _open(dialog, lambda path: chosen(path, filters[dialog.selectedNameFilter()]))
