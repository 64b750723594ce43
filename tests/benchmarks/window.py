"""Response times, stalls and memory in a real 1920×1080 window. Each case has its own process.

Words after the module's name choose among the cases: python -m benchmarks.window popout
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from benchmarks.timing import memory_mb, photograph, table
from driving import control
from PIL import Image
from planted import plant
from PySide6.QtCore import QEventLoop, Qt, QTimer

from salgui.files.samples import load_sample
from salgui.files.scenes import write_scene
from salgui.gui.app import application
from salgui.gui.window import Window
from salgui.gui.workspaces import WORKSPACES
from salgui.scene.scene import Scene
from salgui.scene.study import DataSource
from salgui.stimuli.stimulus import Picture


def photo(width=1024, height=768):
    return Scene(Picture("", photograph(width, height, "coffee")))


def large():
    return photo(6000, 4000)


def pixels():
    return photo(128, 128).edited("graph", graph="pixels", resolution=128)


def bars():
    return Scene(load_sample("scattered-bars"))


def items():
    return Scene(load_sample("search-orientation")).edited("display", set_size=400, noise=0.05)


def turning():
    return Scene(load_sample("search-absent")).pointing_at(0, 0, 20)


def seen():
    from salgui.scene import image

    return Scene(Picture("", image.pixels(items().stimulus)))


@contextmanager
def opened(scene, workspace):
    application()
    window = Window(scene, workspace=workspace)
    window.resize(1920, 1080)
    window.show()
    window.wait_until_idle()
    try:
        yield window
    finally:
        window.close()
        window.shutdown()


def positions(slider, steps):
    """No position comes twice, so the cache cannot answer."""
    spread = np.unique(np.linspace(0, slider.maximum(), steps).astype(int))
    return spread[spread != slider.value()].tolist()


def drag(scene, workspace, name, steps=40, first=0):
    """From a slider's event to the painted main result."""
    with opened(scene(), workspace) as window:
        app, slider, times = application(), control(window, name).slider, []
        for position in positions(slider, steps)[first:]:
            start = time.perf_counter()
            slider.setValue(position)
            while window.updater.lanes[0].busy:
                app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            app.processEvents()
            times.append(1000 * (time.perf_counter() - start))
            window.wait_until_idle()
    return [f"{each:.0f} ms" for each in np.percentile(times, [50, 95])]


def stall(scene, workspace, job):
    """The longest gap between the ticks of a 1 ms timer."""
    with tempfile.TemporaryDirectory() as folder, opened(scene(), workspace) as window:
        os.environ["XDG_CACHE_HOME"] = folder
        start, ticks = job(window, Path(folder)), [time.perf_counter()]
        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        start()
        window.wait_until_idle()
        ticks.append(time.perf_counter())
        timer.stop()
        problems = [each.problem for each in window.docks.visible_panels() if each.problem]
        assert not problems, problems
        notice = window.notice
        assert not (notice.isVisible() and notice.property("problem")), notice.text.text()
    return [f"{1000 * np.diff(ticks).max():.0f} ms", f"{ticks[-1] - ticks[0]:.1f} s"]


# Each job prepares itself, and returns what starts it.


def sliding(name, window, folder):
    """Sixty moves a second, whether or not the last has been answered."""
    slider = control(window, name).slider

    def start():
        loop = QEventLoop()
        for position in positions(slider, 100)[1:]:
            slider.setValue(position)
            QTimer.singleShot(16, loop.quit)
            loop.exec()

    return start


def switching(workspace, window, folder):
    return partial(window.docks.switch, workspace)


def commanding(name, window, folder):
    return window.commands[name].trigger


def opening(name, window, folder):
    scene = large()
    Image.fromarray(scene.stimulus.pixels).save(folder / "large.jpg")
    write_scene(folder / "large.salgui", scene)
    return partial(window.opener.open_path, folder / name)


def evaluating(window, folder):
    rng, rows = np.random.default_rng(0), ["image,x,y"]
    for index in range(60):
        Image.fromarray(np.roll(window.state.scene.stimulus.pixels, index, 1)).save(
            folder / f"{index}.jpg"
        )
        rows += [f"{index}.jpg,{x},{y}" for x, y in rng.integers(0, 768, (100, 2))]
    (folder / "fixations.csv").write_text("\n".join(rows))
    return partial(window.state.set, replace(window.state.scene, data=DataSource(folder)))


def auditing(window, folder):
    plant(folder, 60, faults=())
    return partial(window.auditor.open, folder)


def sweeping(window, folder):
    return partial(window.state.edit, "sweep", first_steps=15, second_steps=15)


def saving(window, folder):
    window.keeper.paths["scene"] = folder / "scene.salgui"
    return partial(window.keeper.save, "scene")


def exporting(name, window, folder):
    from salgui.files.arrays import write_arrays
    from salgui.gui.figures.commands import views_of
    from salgui.gui.figures.formats import write_animation, write_figure
    from salgui.gui.figures.options import FigureOptions
    from salgui.gui.figures.studio import Slide, Studio

    path, scene = folder / name, window.state.scene
    studio = Studio(window, views_of(window), FigureOptions())
    slide = Slide("finish", "blur", scene.finish.specs()["blur"], 0, 50, 24)
    work = {
        "figure": lambda: write_figure(path, *studio.figure()),
        "animation": lambda: write_animation(path, studio.frames(slide, lambda *_: None), 8),
    }.get(path.stem, lambda: write_arrays(path, scene, path.stem))
    return partial(window.exporter.start, work)


BLOCK, SIGMA = "asymmetry.block_size", "popout.sigma1"
DRAGS = {
    "Asymmetry, 1024×768: every block size": (photo, "asymmetry", BLOCK, 127),
    "Asymmetry, 1024×768: blur": (photo, "asymmetry", "finish.blur"),
    "Asymmetry, 24 megapixels: block size": (large, "asymmetry", BLOCK, 20),
    "Popout, 144 bars: σ1": (bars, "popout", SIGMA),
    "Popout, 400 items: σ1": (items, "popout", SIGMA),
    "Popout, superpixels: σ1": (photo, "popout", SIGMA),
    "Popout, 128×128 pixels: δ > 0": (pixels, "popout", "popout.delta", 16, 1),
    "Feasibility: δ": (bars, "feasibility", "feasibility.delta"),
    "Feasibility: x": (bars, "feasibility", "feasibility.x"),
    "Lab, 400 items: feature contrast": (items, "lab", "display.contrast"),
    "Lab, 48 items: turning one": (turning, "lab", "item.orientation"),
    "Lab, an image of 400 items: threshold": (seen, "lab", "graph.threshold"),
}
STALLS = {
    "Dragging block size, 1024×768": (photo, "asymmetry", partial(sliding, BLOCK)),
    "Dragging block size, 24 megapixels": (large, "asymmetry", partial(sliding, BLOCK)),
    "Dragging block size beside Itti–Koch": (photo, "itti", partial(sliding, BLOCK)),
    "Dragging σ1, 128×128 pixels": (pixels, "popout", partial(sliding, SIGMA)),
    "Dragging δ of the planes": (bars, "feasibility", partial(sliding, "feasibility.delta")),
    "Dragging contrast, 400 items": (items, "lab", partial(sliding, "display.contrast")),
    **{
        f"Switching to {each.title} for the first time": (
            photo,
            "asymmetry",
            partial(switching, name),
        )
        for name, each in WORKSPACES.items()
        if name != "asymmetry"
    },
    "Beginning a lesson": (photo, "asymmetry", partial(commanding, "lesson_symmetries")),
    "Changing the theme": (photo, "asymmetry", partial(commanding, "dark")),
    "Beginning to present": (photo, "asymmetry", partial(commanding, "present")),
    "Opening an image, 24 megapixels": (photo, "asymmetry", partial(opening, "large.jpg")),
    "Opening a scene, 24 megapixels": (photo, "asymmetry", partial(opening, "large.salgui")),
    "Evaluating 60 images": (photo, "evaluate", evaluating),
    "Sweeping 225 settings": (photo, "sweep", sweeping),
    "Auditing 60 displays": (photo, "audit", auditing),
    "Saving a scene, 24 megapixels": (large, "asymmetry", saving),
    "Exporting a PNG": (photo, "asymmetry", partial(exporting, "figure.png")),
    "Exporting an SVG, 400 items": (items, "popout", partial(exporting, "figure.svg")),
    "Exporting a PDF, 24 megapixels": (large, "asymmetry", partial(exporting, "figure.pdf")),
    "Exporting a GIF of 24 frames": (photo, "asymmetry", partial(exporting, "animation.gif")),
    "Exporting maps as MAT, 24 megapixels": (large, "asymmetry", partial(exporting, "maps.mat")),
    "Exporting a graph as NPZ, 128×128": (pixels, "popout", partial(exporting, "graph.npz")),
}


def with_memory(measure, *case):
    return [*measure(*case), f"{memory_mb() * 2**20 / 1e9:.2f} GB"]


def rows(measure, cases, words):
    for title, case in cases.items():
        if not words or any(each.lower() in title.lower() for each in words):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                yield title, *process.submit(with_memory, measure, *case).result()


LAUNCH = """
import os, time
from salgui.cli import main
from salgui.gui.{module} import {kind} as Kind
usual = Kind.{method}
def painted(self, *arguments):
    usual(self, *arguments)
    self.repaint()
    print(time.time(), flush=True)
    os._exit(0)
Kind.{method} = painted
main([])
"""


def launch(first_run):
    """From the start of the process. On the very first run, no kernel has been compiled."""
    place = (
        ("window", "Window", "_begin")
        if first_run
        else ("workspaces.asymmetry", "MapView", "draw_map")
    )
    program = LAUNCH.format(**dict(zip(("module", "kind", "method"), place, strict=True)))
    times = []
    for _ in range(6):
        with tempfile.TemporaryDirectory() as folder:
            fresh = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", *["NUMBA_CACHE_DIR"] * first_run]
            environment, start = {**os.environ, **dict.fromkeys(fresh, folder)}, time.time()
            environment.pop("PYTHONDONTWRITEBYTECODE", None)
            times.append(
                float(subprocess.check_output([sys.executable, "-c", program], env=environment))
                - start
            )
    return [f"{np.median(times[1:]):.2f} s"]


LAUNCHES = {
    "Launch to the first painted result": (False,),
    "Launch to the window, on the very first run": (True,),
}


def main(words=()):
    table(["Slider", "Median", "95th percentile", "Peak memory"], rows(drag, DRAGS, words))
    table(["Start", "Time"], (row[:2] for row in rows(launch, LAUNCHES, words)))
    table(["During", "Longest stall", "Of", "Peak memory"], rows(stall, STALLS, words))


if __name__ == "__main__":
    main(sys.argv[1:])
