"""Whole commands, from the start of the process to its end."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from benchmarks.timing import median_ms, photograph, table
from PIL import Image

from salgui.cli import main as main_command


def rows(folder):
    small = photograph(1024, 768)
    batch = [f"{number}.jpg" for number in range(100)]
    for name in batch:
        Image.fromarray(small).save(folder / name)
    Image.fromarray(photograph(6000, 4000)).save(folder / "large.jpg")
    places = np.random.default_rng(0).integers(0, 768, (100, 2))
    (folder / "t.csv").write_text(
        "image,x,y\n" + "".join(f"{n},{x},{y}\n" for n in batch for x, y in places)
    )
    main_command(["generate", "-o", str(folder / "set")])
    for title, arguments in {
        "`salgui --help`": ["--help"],
        "`salgui map`, 1024×768": ["map", "0.jpg", "-o", "map.npy"],
        "`salgui map`, 24 megapixels": ["map", "large.jpg", "-o", "map.npy"],
        "`salgui map`, 100 images of 1024×768": ["map", *batch, "-o", "maps"],
        "`salgui popout`, 48 items": ["popout", "set/images/colour_jittered_0.png"],
        "`salgui evaluate`, those 100 images, three models": ["evaluate", ".", "--table", "t.csv"],
        "`salgui render`, 1024×768": ["render", "0.jpg", "-o", "view.png"],
    }.items():
        command = [sys.executable, "-m", "salgui", *arguments]
        run = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
        yield title, f"{median_ms(run) / 1000:.2f} s"


def main():
    with TemporaryDirectory() as folder:
        table(["Command", "Time"], rows(Path(folder)))
