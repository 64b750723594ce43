"""Inputs and clocks that the benchmarks share."""

import time

import numpy as np
from PIL import Image

from salgui.files.samples import load_sample


def photograph(width, height, name="astronaut"):
    pixels = load_sample(name).pixels
    return np.asarray(Image.fromarray(pixels).resize((width, height), Image.Resampling.BICUBIC))


def median_ms(work, seconds=1.0):
    """The median of repeated runs, after one that warms up."""
    work()
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times))


def table(headings, rows):
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
