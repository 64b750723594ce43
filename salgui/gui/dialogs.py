"""File dialogs that leave the event loop running."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from salgui.gui.questions import Answer, ask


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
            text = f"{whole.name} already exists. Replace it?"
            return ask(window, text, {Answer.Yes: lambda: chosen(whole, selected)}, Answer.Cancel)
        return chosen(whole, selected)

    _open(dialog, named)
