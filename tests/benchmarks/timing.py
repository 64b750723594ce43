"""Inputs and clocks that the benchmarks share."""

import time
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image

from salgui.files.images import read_pixels
from salgui.files.samples import load_sample
from salgui.scene.image import pixels
from salgui.stimuli.recipes import DisplayParameters
from salgui.stimuli.stimulus import Display

BESIDE = ["Work", "salgui", "Beside", "Its time", "Ratio"]


def _resized(image, width, height):
    return np.asarray(Image.fromarray(image).resize((width, height), Image.Resampling.BICUBIC))


def photograph(width, height, name="astronaut"):
    return _resized(load_sample(name).pixels, width, height)


def unseen(width, height):
    """Three of scikit-image's photographs that nothing was tuned on."""
    paths = (
        files("skimage") / "data" / n for n in ("rocket.jpg", "motorcycle_left.png", "ihc.png")
    )
    return [_resized(read_pixels(path), width, height) for path in paths]


def display(count):
    """An image of a search display with one bar that is tilted."""
    return pixels(Display(DisplayParameters("orientation", set_size=count, noise=0.05, seed=7_001)))


def memory_mb(status=None):
    """The peak in Linux's status of a process, by default this one."""
    status = status or Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def median_ms(work, seconds=1.0):
    """The median of repeated runs, after one that warms up."""
    work()
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < deadline:
        times.append(timed(work)[0])
    return float(np.median(times))


def mean_ms(work, inputs, seconds=1.0):
    """The mean over the inputs of each one's median."""
    return np.mean([median_ms(partial(work, each), seconds / len(inputs)) for each in inputs])


def timed(work, *arguments):
    """The milliseconds of a single run, and its result."""
    start = time.perf_counter()
    result = work(*arguments)
    return 1000 * (time.perf_counter() - start), result


def duration(ms):
    return f"{ms / 1000:.2f} s" if ms >= 1000 else f"{ms:.{int(ms < 100)}f} ms"


def beside(work, ours, peer, theirs):
    """A row under BESIDE."""
    return work, duration(ours), peer, duration(theirs), f"{theirs / ours:.1f}×"


def table(headings, rows):
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
