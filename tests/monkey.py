"""Drive the real window through seeded random actions, and quit in the middle of a job.

Usage: python tests/monkey.py SEED ACTIONS. Any error, hang or stale view gives a status above 0.
"""

import faulthandler
import gc
import logging
import os
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from datasets import make_table_set
from driving import operate, type_into
from PIL import Image
from planted import plant
from PySide6.QtCore import QEvent, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QDialog, QMessageBox, QTableView

from salgui.files.samples import PHOTOGRAPHS, SEARCH_DISPLAYS, load_sample
from salgui.files.scenes import write_scene
from salgui.gui.app import application
from salgui.gui.widgets import controls
from salgui.gui.widgets.sheet import Sheet
from salgui.gui.window import Window
from salgui.scene import cache
from salgui.scene.scene import Scene
from salgui.stimuli.bars import BARS

HANG_SECONDS = 180
TYPED = "0", "1", "2", "-1", "1e-9", "1e9", "inf", "nan", "", "x", "0,5", "128"
_KEYS = "Left Right Up Down PageDown PageUp Return Space K R H F"
KEYS = [Qt.Key[f"Key_{each}"] for each in _KEYS.split()]


def make_files(folder):
    rng = np.random.default_rng(0)
    shapes = {"dot": (1, 1), "strip": (7, 3000), "noise": (90, 120, 3)}
    for name, shape in shapes.items():
        Image.fromarray(rng.integers(0, 256, shape, np.uint8)).save(folder / f"{name}.png")
    Image.new("RGB", (200, 150), "grey").save(folder / "blank.png")
    (folder / "cut.png").write_bytes((folder / "noise.png").read_bytes()[:900])
    (folder / "misnamed.jpg").write_text("no image")
    (folder / "empty.salgui").touch()
    write_scene(folder / "saved.salgui", Scene(load_sample("search-size")).with_item_at(9, 9))
    make_table_set(folder / "study")
    plant(folder / "set", 4, (320, 240), faults=())
    return [*sorted(folder.iterdir()), folder / "missing.png"]


class Monkey:
    def __init__(self, window, files, seed):
        self.window, self.files, self.random = window, files, random.Random(seed)

    def any(self, kind, where=None):
        panels = where or self.window.docks.visible_panels()
        found = [each for panel in panels for each in panel.findChildren(kind)]
        usable = [each for each in found if each.isVisible() and each.isEnabled()]
        return self.random.choice(usable) if usable else None

    def slide(self):
        if each := self.any(controls.NumberControl):
            top = each.slider.maximum()
            each.slider.setValue(
                self.random.choice([0, top, *self.random.choices(range(top + 1), k=4)])
            )

    def type(self):
        if each := self.any(controls.NumberControl):
            type_into(each.entry, self.random.choice(TYPED))

    def choose(self):
        if each := self.any(controls.ListControl):
            each.list.activated.emit(
                self.random.randrange(each.list.count())
            ) if each.list.count() else None
        if each := self.any(controls.SwitchControl):
            operate(each)

    def press(self):
        if each := self.any(QAbstractButton):
            each.click()

    def select_nothing(self):
        self.window.state.edit("asymmetry", **{self.random.choice(["elements", "scales"]): ()})
        self.check()
        self.window.state.undo()

    def cross_sigmas(self):
        self.window.state.edit("popout", sigma2=self.random.uniform(1, 40))
        self.window.state.edit("popout", sigma1=self.random.uniform(20, 80))

    def drag(self):
        if each := self.any(Sheet) if self.random.random() < 0.9 else self.any(QTableView):
            each = each.viewport() if isinstance(each, QTableView) else each
            start, end = (
                QPoint(
                    self.random.randint(1, max(each.width(), 1)),
                    self.random.randint(1, max(each.height(), 1)),
                )
                for _ in range(2)
            )
            end = self.random.choice([start, end])
            QTest.mousePress(each, Qt.MouseButton.LeftButton, pos=start)
            QTest.mouseMove(each, end)
            QTest.mouseRelease(each, Qt.MouseButton.LeftButton, pos=end)
            QTest.keyClick(each, self.random.choice(KEYS))

    def command(self):
        name = self.random.choice(
            [each for each in self.window.commands if each not in ("quit", "stop")]
        )
        self.window.commands[name].trigger()

    def travel(self):
        self.window.commands[self.random.choice(["undo", "undo", "redo"])].trigger()

    def dock(self):
        dock = self.random.choice(list(self.window.docks.docks.values()))
        if dock.isVisible() or "lesson" in dock.objectName():
            self.random.choice([dock.close, lambda: dock.setFloating(not dock.isFloating())])()
        else:
            dock.show()

    def open(self):
        if self.random.random() < 0.5:
            self.window.opener.open_path(self.random.choice(self.files))
        else:
            self.window.opener.open_sample(
                self.random.choice([*PHOTOGRAPHS, *BARS, *SEARCH_DISPLAYS])
            )

    def stop(self):
        self.window.stop()
        self.window.commands["resume"].trigger()

    def start_over(self):
        """Or a few huge values would slow all that follows."""
        self.window.state.set(
            Scene(self.window.state.scene.stimulus).showing(load_sample("one-bar"))
        )
        self.window.docks.reset()

    def act(self):
        weights = {
            self.slide: 28, self.type: 5, self.choose: 8, self.press: 12, self.drag: 12,
            self.command: 12, self.travel: 6, self.dock: 4, self.open: 5, self.cross_sigmas: 2,
            self.stop: 2, self.start_over: 2, self.select_nothing: 0.3,
        }  # fmt: skip
        self.random.choices(list(weights), list(weights.values()))[0]()
        QTest.qWait(self.random.choice([0, 0, 1, 5]))
        self.dismiss()

    def dismiss(self):
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible():
                discard = isinstance(dialog, QMessageBox) and dialog.button(
                    QMessageBox.StandardButton.Discard
                )
                discard.click() if discard else dialog.reject()
        application().sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def check(self):
        self.window.wait_until_idle()
        self.dismiss()
        self.window.wait_until_idle()
        seen = self.window.docks.visible_panels()
        stale = [
            name for name, each in self.window.docks.panels.items() if each in seen and each.stale
        ]
        assert not stale, f"out of date: {stale}"


def memory():
    """The resident MB apart from the bounded cache, where Linux tells it."""
    cache.results.clear()
    gc.collect()
    status = Path("/proc/self/statm")
    return (
        int(status.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 2**20
        if status.exists()
        else 0
    )


def main(seed, actions, folder):
    for kind in ("CACHE", "CONFIG", "DATA"):
        os.environ[f"XDG_{kind}_HOME"] = str(folder / kind)
    app, errors, log = application(), [], logging.getLogger("salgui")
    log.addFilter(lambda record: errors.append(record) or True)
    sys.excepthook = lambda *error: log.error("Unexpected error", exc_info=error[1])
    (folder / "files").mkdir()
    settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)
    window = Window(Scene(load_sample("cat")), settings)
    monkey = Monkey(window, make_files(folder / "files"), seed)
    window.show()
    for done in range(1, actions + 1):
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        monkey.act()
        if done % 50 == 0:
            monkey.check()
        if done % max(actions // 10, 1) == 0:
            print(f"{done} actions, {memory()} MB, {len(app.allWidgets())} widgets", flush=True)
    monkey.start_over()
    window.docks.switch("sweep")
    window.state.edit("sweep", first_steps=20, second_steps=20)
    while not window.jobs["sweep"].lane.busy:
        QTest.qWait(1)
    QTimer.singleShot(0, window.close)
    answering = QTimer(interval=10, timeout=monkey.dismiss)
    answering.start()
    status = app.exec()
    window.shutdown()
    faulthandler.cancel_dump_traceback_later()
    return status or bool(errors)


if __name__ == "__main__":
    faulthandler.enable()
    with TemporaryDirectory() as scratch:
        sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), Path(scratch)))
