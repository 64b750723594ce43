"""From a slider's event to the painted main result, in a real 1920×1080 window."""

import time

import numpy as np
from benchmarks.timing import photograph, table
from driving import control
from PySide6.QtCore import QEventLoop

from salgui.files.samples import load_sample
from salgui.gui.app import application
from salgui.gui.window import Window
from salgui.scene import cache, image
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Picture


def drag(scene, workspace, name, steps=40):
    app = application()
    cache.results.clear()
    window = Window(scene, workspace=workspace)
    window.resize(1920, 1080)
    window.show()
    window.wait_until_idle()
    slider = control(window, name).slider
    times = []
    # No position comes twice, so the cache cannot answer.
    for position in np.unique(np.linspace(1, slider.maximum() - 1, steps).astype(int)):
        if position == slider.value():
            continue
        start = time.perf_counter()
        slider.setValue(position)
        while window.updater.lanes[0].busy:
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        app.processEvents()
        times.append(1000 * (time.perf_counter() - start))
        window.wait_until_idle()
    window.close()
    window.shutdown()
    return [f"{each:.0f} ms" for each in np.percentile(times, [50, 95])]


def rows():
    photo = Scene(Picture("", photograph(1024, 768)))
    large = Scene(Picture("", photograph(6000, 4000)))
    bars = Scene(load_sample("scattered-bars"))
    pixels = Scene(Picture("", photograph(128, 128))).edited(
        "graph", graph="pixels", resolution=128
    )
    items = Scene(load_sample("search-orientation")).edited("display", set_size=400, noise=0.05)
    turning = Scene(load_sample("search-absent")).pointing_at(0, 0, 20)
    seen = Scene(Picture("", image.pixels(items.stimulus)))
    for title, *case in [
        ("Asymmetry, 1024×768: block size", photo, "asymmetry", "asymmetry.block_size"),
        ("Asymmetry, 1024×768: blur", photo, "asymmetry", "finish.blur"),
        ("Asymmetry, 24 megapixels: block size", large, "asymmetry", "asymmetry.block_size", 15),
        ("Popout, 144 bars: σ1", bars, "popout", "popout.sigma1"),
        ("Popout, superpixels: σ1", photo, "popout", "popout.sigma1"),
        ("Popout, 128×128 pixels: δ", pixels, "popout", "popout.delta", 8),
        ("Popout, 400 items: σ1", items, "popout", "popout.sigma1"),
        ("Lab, 400 items: feature contrast", items, "lab", "display.contrast"),
        ("Lab, 48 items: turning one", turning, "lab", "item.orientation"),
        ("Lab, an image of 400 items: threshold", seen, "lab", "graph.threshold"),
        ("Feasibility: δ", bars, "feasibility", "feasibility.delta"),
        ("Feasibility: x", bars, "feasibility", "feasibility.x"),
    ]:
        yield title, *drag(*case)


def main():
    table(["Slider", "Median", "95th percentile"], rows())
