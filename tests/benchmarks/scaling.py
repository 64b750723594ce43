"""Time and memory at ten times the usual size. Each case has a process of its own (on Linux)."""

import ctypes
import io
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from benchmarks.commands import write_study
from benchmarks.timing import display, duration, median_ms, memory_mb, table, unseen
from skimage.color import rgb2lab

import salgui
from salgui.cli import main as command


def photograph(times, width=1024, height=768):
    return unseen(round(width * times**0.5), round(height * times**0.5))[1]


def asymmetry(times):
    return partial(salgui.asymmetry_saliency, photograph(times))


def itti(times):
    return partial(salgui.itti_saliency, photograph(times))


def verdict(times):
    return partial(salgui.find_popout, np.tile(display(48), (2, 5, 1) if times > 1 else 1))


def nodes(times, **options):
    side = round(256 * times**0.5)
    pictures = [rgb2lab(each) for each in unseen(side, side)]

    def run():
        for each in pictures:
            salgui.solve_popout(each, radius=3, **options)

    return run


def flat(times):
    """A figure on a flat ground, whose eigenvalues crowd the most as it grows."""
    side = round(256 * times**0.5)
    y, x = np.mgrid[:side, :side] / side
    triangle = 35.0 * ((y < 0.8) & (abs(x - 0.55) < (y - 0.2) / 2))
    return partial(salgui.solve_popout, triangle, radius=3, saturate=True)


def disc(times):
    """Without noise. Its top vectors run along its edge, and are the slowest to settle."""
    side = round(256 * times**0.5)
    y, x = np.mgrid[:side, :side] / side
    return partial(salgui.solve_popout, 30.0 * (np.hypot(x - 0.45, y - 0.5) < 0.25), radius=3)


def texture(times):
    """One odd patch, whose eigenvalue stands as far from the rest at any size."""
    side = round(256 * times**0.5)
    angles = np.random.default_rng(0).normal(0, 8, (side, side))
    angles[40:44, 50:54] += 45
    return partial(salgui.solve_popout, angles, radius=3, period=180, saturate=True)


def edges(times):
    radius = 9.55 if times > 1 else 3  # 292 neighbours, and 28
    return partial(salgui.solve_popout, rgb2lab(photograph(1, 256, 256)), radius=radius)


def maps(times):
    return partial(command, ["map", *write_study(Path(), int(20 * times)), "-o", "maps"])


def evaluation(times):
    write_study(Path(), int(20 * times))
    return partial(command, ["evaluate", ".", "--table", "t.csv"])


CASES = {
    "Asymmetry: pixels, from 1024×768": asymmetry,
    "Itti–Koch: pixels, from 1024×768": itti,
    "`find_popout`: pixels and items, from 48 in 1024×768": verdict,
    "Popout: pixels of a texture with one figure, from 256×256": texture,
    "Popout: pixels of a flat figure, from 256×256": flat,
    "Popout: pixels of a disc without noise, from 256×256": disc,
    "Popout: pixels of three photographs, from 256×256": nodes,
    "The same, attraction with δ = 0": partial(nodes, delta=0, interaction="attraction"),
    "Popout on 256×256: edges, from radius 3": edges,
    "`map`: images, from 20": maps,
    "`evaluate`: images, from 20": evaluation,
}


def measured(case, times):
    """The milliseconds, and the megabytes that the first run adds at its peak."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        for size in 0.7, times:  # the first loads the kernels
            with TemporaryDirectory() as folder, chdir(folder):
                run = case(size)
                ctypes.CDLL(None).malloc_trim(0)
                Path("/proc/self/clear_refs").write_text("5")  # resets the peak
                before = memory_mb()
                run()
                if size == times:
                    peak = memory_mb() - before
                    return median_ms(run, 0.5), peak


def rows():
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for title, case in CASES.items():
            (a, small), (b, large) = (pool.submit(measured, case, n).result() for n in (1, 10))
            memory = f"{small:.0f} → {large:.0f} MB", f"{large / small:.1f}×"
            yield title, f"{duration(a)} → {duration(b)}", f"{b / a:.1f}×", *memory


def main():
    table(["Ten times as many", "Time", "Ratio", "Added memory", "Ratio"], rows())
