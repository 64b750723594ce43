"""Whole commands, from the start of the process to its end."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import median_ms, photograph, table
from PIL import Image


def rows(folder):
    small = photograph(1024, 768)
    batch = [f"{number}.jpg" for number in range(100)]
    for name in batch:
        Image.fromarray(small).save(folder / name)
    Image.fromarray(photograph(6000, 4000)).save(folder / "large.jpg")
    for title, arguments in {
        "`salgui --help`": ["--help"],
        "`salgui map`, 1024×768": ["map", "0.jpg", "-o", "map.npy"],
        "`salgui map`, 24 megapixels": ["map", "large.jpg", "-o", "map.npy"],
        "`salgui map`, 100 images of 1024×768": ["map", *batch, "-o", "maps"],
        "`salgui render`, 1024×768": ["render", "0.jpg", "-o", "view.png"],
    }.items():
        command = [sys.executable, "-m", "salgui", *arguments]
        run = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
        yield title, f"{median_ms(run) / 1000:.2f} s"


def main():
    with TemporaryDirectory() as folder:
        table(["Command", "Time"], rows(Path(folder)))
