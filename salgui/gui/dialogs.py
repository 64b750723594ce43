"""File dialogs that leave the event loop running."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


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


def _confirm(window: QWidget, title: str, path: Path, then: Callable[[], None]) -> None:
    answer = QMessageBox.StandardButton
    text = f"{path.name} already exists.\nDo you want to replace it?"
    box = QMessageBox(QMessageBox.Icon.Warning, title, text, answer.Yes | answer.No, window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(answer.No)
    box.accepted.connect(then)
    box.finished.connect(box.deleteLater)
    box.open()


def ask_to_save(
    window: QWidget,
    title: str,
    kinds: Mapping[str, str],
    chosen: Callable[[Path, str], None],
    start: str = "",
) -> None:
    """`kinds` maps each kind of file to its suffix. The user is asked before a file is replaced.

    A name that ends in one of the suffixes decides the kind. Any other gets the chosen kind's.
    """
    filters = {f"{kind} (*.{suffix})": kind for kind, suffix in kinds.items()}
    dialog = QFileDialog(window, title, start, ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

    def named(path: Path) -> None:
        selected = filters[dialog.selectedNameFilter()]
        for kind in (selected, *kinds):
            if path.name.lower().endswith(f".{kinds[kind]}"):
                return chosen(path, kind)
        # The dialog has asked only about the name as it was typed.
        whole = path.with_name(f"{path.name}.{kinds[selected]}")
        if os.path.lexists(whole):
            return _confirm(window, title, whole, lambda: chosen(whole, selected))
        return chosen(whole, selected)

    _open(dialog, named)
