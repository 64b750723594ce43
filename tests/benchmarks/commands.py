"""Whole commands, from the start of the process to its end (on Linux)."""

import resource
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from benchmarks.timing import display, memory_mb, table, timed, unseen
from PIL import Image

# The command, and then its own account of its memory. The system's would include the parent's.
REPORTING = """
import atexit, runpy
atexit.register(lambda: print(open("/proc/self/status").read()))
runpy.run_module("salgui", run_name="__main__")
"""


def write_study(folder, count):
    """Write photographs of 1024×768 that all differ, and t.csv with 100 fixations on each."""
    photos, rng, names = unseen(1024, 768), np.random.default_rng(0), []
    for number in range(count):
        names.append(f"{number}.jpg")
        Image.fromarray(np.roll(photos[number % 3], number, axis=1)).save(folder / names[-1])
    lines = (f"{name},{x},{y}\n" for name in names for x, y in rng.integers(0, 768, (100, 2)))
    (folder / "t.csv").write_text("image,x,y\n" + "".join(lines))
    return names


def once(folder, line):
    """Seconds, cores kept busy, and megabytes at the peak."""
    command = [sys.executable, "-c", REPORTING, *line.split()]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    ms, done = timed(
        partial(subprocess.run, command, cwd=folder, check=True, capture_output=True, text=True)
    )
    busy = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return ms / 1000, 1000 * busy / ms, memory_mb(done.stdout)


def rows(folder):
    batch = " ".join(write_study(folder, 100))
    Image.fromarray(unseen(6000, 4000)[1]).save(folder / "large.jpg")
    Image.fromarray(display(48)).save(folder / "items.png")
    many = "--vary block-size=4:64:30 --vary blur=1:30:30"
    for title, line in {
        "`salgui --help`": "--help",
        "`salgui map`, 1024×768": "map 0.jpg -o map.npy",
        "`salgui map`, 24 megapixels": "map large.jpg -o map.npy",
        "The same with `--model itti`": "map large.jpg -o map.npy --model itti",
        "`salgui map`, 100 images of 1024×768": f"map {batch} -o maps",
        "`salgui popout`, 48 items": "popout items.png",
        "`salgui popout`, a photograph of 24 megapixels": "popout large.jpg",
        "`salgui evaluate`, those 100 images, three models": "evaluate . --table t.csv",
        "`salgui sweep`, 16 sizes": "sweep 0.jpg --vary block-size=4:64:16 --score peak",
        "`salgui sweep`, 900 settings": f"sweep 0.jpg {many} --score peak",
        "`salgui generate`": "generate -o set{}",
        "`salgui generate`, 200 displays": "generate --count 200 -o sets{}",
        "`salgui render`, 1024×768": "render 0.jpg -o view.png",
    }.items():
        runs = [once(folder, line.format(number)) for number in range(3)]
        seconds, cores, memory = np.median(runs, axis=0)
        yield title, f"{seconds:.2f} s", f"{cores:.1f}", f"{memory:.0f} MB"


def main():
    with TemporaryDirectory() as folder:
        table(["Command", "Time", "Cores busy", "Peak memory"], rows(Path(folder)))
